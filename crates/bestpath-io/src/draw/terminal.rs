//! A picture as text.

use bestpath::Cell;

use super::Picture;
use super::annotations::{self, Annotation};
use super::heatmap::{self, Heatmap, Rgb, WALL};

/// The room that a text picture has, in characters, and whether it may use colour.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub width: usize,
    pub height: usize,
    pub colour: bool,
}

// Parameters of the terminal's "select graphic rendition" code.
const PLAIN: &str = "";
const DIM: &str = "2";
const VISITED: &str = "1";
const ARROW: &str = "1;33";
const START: &str = "1;32";
const END: &str = "1;35";
const LANDMARK: &str = "1;36";

pub fn render(picture: &Picture, screen: Screen) -> String {
    let mut text = super::printable(picture.caption);
    text.extend((!text.is_empty()).then_some('\n'));
    let all = [picture.marked_cells(), picture.all_annotations()].concat();
    text += &detailed(picture, &all, screen).unwrap_or_else(|| overview(picture, &all, screen));
    let legend: Vec<_> =
        annotations::kinds(&all).map(|kind| format!("{} {}", kind.letter(), kind.name())).collect();
    if legend.is_empty() { text } else { format!("{text}({})\n", legend.join(", ")) }
}

/// The values with arrows between them, the start in `( )` and the end in `[ ]`, if that fits.
fn detailed(picture: &Picture, annotations: &[(Cell, Annotation)], screen: Screen) -> Option<String> {
    let (rows, cols) = picture.grid.shape();
    if rows > screen.height.div_ceil(2) || cols > screen.width / 4 {
        return None;
    }
    let mut labels: Vec<_> =
        heatmap::labels(&picture.grid).into_iter().map(|label| label.unwrap_or("#".into())).collect();
    for (label, &character) in labels.iter_mut().zip(picture.characters.unwrap_or_default()) {
        *label = char::from(character).into();
    }
    let steps = || picture.positions().zip(picture.positions().skip(1)).filter(|(from, to)| from != to);
    let is_long = |(from, to)| {
        let (down, right) = picture.step(from, to);
        down.abs().max(right.abs()) > 1
    };
    // An arrow only reaches a neighbour, so a path with longer steps has its cells numbered.
    let is_numbered = steps().any(is_long);
    // The letters of a cell's annotations follow its value.
    let mut letters = vec![String::new(); labels.len()];
    annotations
        .iter()
        .rev()
        .for_each(|&((row, col), annotation)| letters[row * cols + col].push(annotation.letter()));
    for (number, (_, (row, col))) in (1..).zip(steps().take_while(|_| is_numbered)) {
        if (row as usize) < rows && (col as usize) < cols {
            letters[row as usize * cols + col as usize] += &format!("@{number}");
        }
    }
    let labels: Vec<String> =
        labels.iter().zip(&letters).map(|(label, letters)| format!("{label}{letters}")).collect();
    let width = labels.iter().map(String::len).max()?;
    let cell_size = width + 3;
    if cols * cell_size + 1 > screen.width {
        return None;
    }
    // Each value has a gap on all sides, so that a step off the grid can be shown too.
    let mut page = vec![vec![(' ', PLAIN); cols * cell_size + 3]; 2 * rows + 1];
    let put = |page: &mut Vec<Vec<_>>, (row, col): (usize, usize), style, [open, close]: [char; 2]| {
        let text = format!("{:>1$}{close}", format!("{open}{}", labels[row * cols + col]), width + 1);
        for (slot, letter) in page[2 * row + 1][col * cell_size + 1..].iter_mut().zip(text.chars()) {
            *slot = (
                letter,
                if !letter.is_ascii_digit() && letters[row * cols + col].contains(letter) {
                    LANDMARK
                } else {
                    style
                },
            );
        }
    };
    let on_grid =
        |(row, col): (isize, isize)| Some((row as usize, col as usize)).filter(|c| c.0 < rows && c.1 < cols);
    let background = if picture.positions().next().is_some() { DIM } else { PLAIN };
    (0..rows * cols).for_each(|i| put(&mut page, (i / cols, i % cols), background, [' '; 2]));
    for (from, to) in steps() {
        let (row, col) = on_grid(from)?;
        put(&mut page, (row, col), VISITED, [' '; 2]);
        if is_long((from, to)) {
            continue;
        }
        let step = picture.step(from, to);
        let x = col * cell_size + [0, width + 1, cell_size][(step.1 + 1) as usize];
        let slot = &mut page[(2 * row + 1).wrapping_add_signed(step.0)][x];
        *slot = (crossing(slot.0, arrow(step)), ARROW);
    }
    let (start, end) =
        (picture.positions().next().and_then(on_grid), picture.positions().last().and_then(on_grid));
    for (cell, style, brackets) in [(end, END, ['[', ']']), (start, START, ['(', ')'])] {
        cell.into_iter().for_each(|cell| put(&mut page, cell, style, brackets));
    }
    let margin = usize::from(page.iter().all(|line| line[0].0 == ' '));
    let lines: Vec<_> = page.iter().map(|line| paint(&line[margin..], screen.colour)).collect();
    let legend = if is_numbered { "(@n: step n lands here)\n" } else { "" };
    Some(format!("{}\n{legend}", lines.join("\n").trim_matches('\n')))
}

/// Two characters for each block of cells: its shade or colour, and the way the path leaves it.
fn overview(picture: &Picture, annotations: &[(Cell, Annotation)], screen: Screen) -> String {
    const SHADES: [char; 4] = [' ', '·', '░', '▒'];
    let (rows, cols) = picture.grid.shape();
    let room = (screen.height.saturating_sub(2).max(1), (screen.width / 2).max(1));
    let block = rows.div_ceil(room.0).max(cols.div_ceil(room.1));
    // Blocks stay square, unless that would leave a sliver of a map.
    let limit = |side: usize, room: usize| side.div_ceil(block).max(room.min(8));
    let heatmap = Heatmap::new(&picture.grid, (limit(rows, room.0), limit(cols, room.1)));
    let mut markers = vec![None; heatmap.shape.0 * heatmap.shape.1];
    let mut mark = |(row, col): (usize, usize), letter| markers[row * heatmap.shape.1 + col] = Some(letter);
    let block_of = |position| heatmap.locate(&picture.grid, position).0;
    let mut positions = picture.positions();
    if let Some(start) = positions.next() {
        let end = positions.fold(start, |from, to| {
            let (here, there, (down, right)) = (block_of(from), block_of(to), picture.step(from, to));
            if here != there {
                mark(
                    here,
                    arrow((
                        down.signum() * isize::from(here.0 != there.0),
                        right.signum() * isize::from(here.1 != there.1),
                    )),
                );
            }
            to
        });
        mark(block_of(end), 'E');
        mark(block_of(start), 'S');
    }

    let (indexes, mut letters) = (heatmap.indexes(), vec![None; markers.len()]);
    for &((row, col), annotation) in annotations {
        let (row, col) = block_of((row as isize, col as isize));
        let block = row * heatmap.shape.1 + col;
        // A block with some clearance in it must not hide a wall, or suggest that the path enters the clearance.
        if annotation != Annotation::Clearance || (markers[block].is_none() && indexes[block] != WALL) {
            letters[block] = Some(annotation.letter());
        }
    }

    let styles: Vec<_> =
        heatmap.scale.palette().into_iter().map(|fill| format!("48;5;{}", nearest(fill))).collect();
    let line: Vec<_> = (indexes.into_iter().zip(markers).zip(letters))
        .flat_map(|((index, mark), letter)| match (mark.or(letter), screen.colour) {
            (Some(_), _) => [mark, letter].map(|letter| (letter.unwrap_or(' '), "1;38;5;231;48;5;16")),
            (None, true) => [(if index == WALL { '#' } else { ' ' }, &*styles[usize::from(index)]); 2],
            (None, false) => [(if index == WALL { '#' } else { SHADES[usize::from(index) / 64] }, PLAIN); 2],
        })
        .collect();
    let mut text: String =
        line.chunks(2 * heatmap.shape.1).map(|line| paint(line, screen.colour) + "\n").collect();
    if heatmap.block != (1, 1) {
        text += &format!("(each mark stands for {} x {} cells)\n", heatmap.block.0, heatmap.block.1);
    }
    text
}

fn arrow((down, right): (isize, isize)) -> char {
    [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']][(down + 1) as usize][(right + 1) as usize]
}

/// What a gap shows when a second step passes through it.
fn crossing(old: char, new: char) -> char {
    match new {
        _ if old == ' ' || old == new => new,
        '←' | '→' => '↔',
        '↑' | '↓' => '↕',
        _ => '╳',
    }
}

/// The nearest entry in the colour cube of a 256-colour terminal.
fn nearest(colour: Rgb) -> u8 {
    let level = |value: u8| if value < 48 { 0 } else { (value.max(75) - 35) / 40 };
    16 + colour.into_iter().fold(0, |code, value| code * 6 + level(value))
}

fn paint(line: &[(char, &str)], colour: bool) -> String {
    let mut text = String::new();
    for run in line.chunk_by(|a, b| a.1 == b.1) {
        let (letters, style): (String, _) = (run.iter().map(|&(letter, _)| letter).collect(), run[0].1);
        text += &if colour && style != PLAIN { format!("\x1b[{style}m{letters}\x1b[0m") } else { letters };
    }
    text.trim_end().to_owned()
}
