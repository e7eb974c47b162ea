//! Mazes with one character for each cell, and perhaps a start and an end.

use bestpath::Cell;

use super::cells::{Block, GridBuilder};
use super::fields::normalise;
use super::legend::Legend;
use super::lines::LineReader;
use super::number::{Value, is_value};
use super::sample::Sample;
use super::table::ragged_row;
use crate::Error;
use crate::error::quote;
use crate::read::{About, Cause, Choice, Format, Hint, Message, Raster, ReadOptions};

/// What stands above a maze's rows.
pub struct Heading {
    lines: u64,
    /// The whole numbers that stand on lines of their own.
    sizes: Vec<usize>,
    /// Whether all those numbers are on the first line.
    sizes_on_first_line: bool,
}

fn legend(options: &ReadOptions) -> Legend {
    Legend::new("SE.", "#", true, options)
}

/// Detects a maze, unless the user has named the format, and returns what stands above its rows.
pub fn find(sample: &Sample, options: &ReadOptions) -> Option<Heading> {
    let is_forced = options.format.map_or(options.implies_maze(), |format| format == Format::Chars);
    let legend = legend(options);
    let texts: Vec<_> = sample.texts.iter().map(|(_, text)| trimmed(text, &legend)).collect();
    let width = texts.last().map_or(0, |text| text.chars().count());
    let sizes =
        |text: &str| text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>();
    // A line that is as wide as the map, or mostly made of its characters, is never a title.
    let is_row = |text: &&str| {
        let (is_spaced, as_wide) =
            (text.contains(' ') && legend.get(' ').is_none(), text.chars().count() == width);
        let letters = || text.chars().filter(|&letter| letter != ' ');
        let is_mostly_known =
            2 * letters().filter(|&letter| legend.get(letter).is_some()).count() > letters().count();
        let is_table = text.contains([',', ';', '|', '\t', '"'])
            || is_spaced && text.contains(|c: char| c.is_ascii_digit());
        (is_mostly_known || as_wide && !is_spaced) && (!is_table || is_forced && as_wide)
    };
    let is_size =
        |text: &&str| text.chars().count() != width && sizes(text).is_some_and(|sizes| sizes.len() < 3);
    let skipped = usize::from(options.header == Choice::Yes);
    let start = match options.header {
        Choice::No => 0,
        _ => {
            (skipped..texts.len()).find(|&i| is_row(&texts[i]) && !is_size(&texts[i])).unwrap_or(texts.len())
        }
    };
    let rows = &texts[start..];
    let is_maze = || rows.iter().rev().all(is_row) && cannot_be_numbers(rows);
    (is_forced || options.format.is_none() && is_maze()).then(|| Heading {
        lines: start.checked_sub(1).map_or(0, |last| sample.texts[last].0),
        sizes: texts[..start].iter().skip(skipped).filter_map(|text| sizes(text)).flatten().take(3).collect(),
        sizes_on_first_line: texts[..start].iter().skip(1).all(|text| sizes(text).is_none()),
    })
}

/// Whether the rows cannot be a map of digits or a column of numbers, even one with a name or a typo.
fn cannot_be_numbers(rows: &[&str]) -> bool {
    let has = |part: &str| rows.iter().any(|row| row.contains(part));
    let (numbers, words): (Vec<&str>, Vec<&str>) = rows.iter().partition(|row| is_value(row));
    let maze_rows: Vec<_> = words.iter().filter(|row| row.contains(['.', 'S', 'E'])).collect();
    let Some(typical) = maze_rows.get(maze_rows.len() / 2) else { return false };
    let width = typical.chars().count();
    let is_rectangle = 2 * rows.iter().filter(|row| row.chars().count() == width).count() > rows.len();
    let number_has = |marks: &[char]| numbers.iter().any(|number| number.contains(marks));
    // One word such as `SE` or `S10` may be the name of a column of numbers that fit 64 bits.
    let is_named_column =
        words.len() == 1 && !numbers.is_empty() && !typical.contains(['.', '#']) && width <= 19;
    let has_maze_marks = has("S") && has("E") || !number_has(&['.']) && (has("..") || has("S"));
    // A minus sign, a decimal comma and `nan` occur only in numbers.
    is_rectangle
        && !number_has(&['-', ',', 'n', 'N'])
        && (has("#") && width > 1 || has_maze_marks && !is_named_column)
}

pub fn read(mut lines: LineReader, heading: &Heading, options: &ReadOptions) -> Result<Raster, Error> {
    let mut about = About::new(Format::Chars);
    about.notes.extend(lines.skip_heading(heading.lines)?);
    let raster = read_rows(lines, &legend(options), about, options)?;
    let (rows, cols) = raster.shape;
    if ![&[][..], &[rows], &[rows, cols], &[cols, rows]].contains(&&heading.sizes[..]) {
        let problem = format!("the map is {rows} x {cols}, which the numbers above it do not say");
        let advice = if heading.sizes_on_first_line {
            Message::from("; if its first line is not a size, use ") + Hint::Header(Choice::Yes)
        } else {
            "; correct or remove them".into()
        };
        return Err(Error::invalid(Message::from(problem) + advice));
    }
    Ok(raster)
}

/// Reads the rest of the input as rows. In the `chars` format, it also records the cells marked S and E.
/// A character that the options name is recorded as that, and is no default start or end.
pub fn read_rows(
    mut lines: LineReader,
    legend: &Legend,
    mut about: About,
    options: &ReadOptions,
) -> Result<Raster, Error> {
    let (mut grid, mut block) = (GridBuilder::new(options), Block::default());
    let (mut rows, mut cols, mut is_spaced, mut after_blank_line, mut has_gap) = (0, 0, false, false, false);
    let ascii: [_; 128] = std::array::from_fn(|code| legend.get(char::from(code as u8)));
    about.named = options.named.iter().map(|&letter| (letter, Vec::new())).collect();
    while let Some((line, number)) = lines.next()? {
        let text = normalise(line);
        let text = trimmed(&text, legend);
        if text.is_empty() {
            after_blank_line |= rows > 0;
            continue;
        }
        has_gap |= after_blank_line;
        // The cells may have one space between them, until a row has none.
        let alternates = || text.chars().skip(1).step_by(2).all(|letter| letter == ' ');
        is_spaced = if rows == 0 { text.contains(' ') && legend.get(' ').is_none() } else { is_spaced }
            && alternates();
        block.truncate(0);
        for (col, letter) in text.chars().step_by(1 + usize::from(is_spaced)).enumerate() {
            let value = ascii.get(letter as usize).map_or_else(|| legend.get(letter), |value| *value);
            let value = value.ok_or_else(|| {
                let problem = format!("{} has no value; give it one with ", quote(&letter.to_string()));
                let problem = Cause::UnknownCharacter { character: letter }.saying(problem);
                Error::at(number, problem + Hint::Legend(letter) + ", a number or wall")
            })?;
            if let Some((_, cells)) =
                about.named.iter_mut().find(|named| named.0 == letter && value != Value::Wall)
            {
                options.reserve(cells, 1)?;
                cells.push((rows, col));
            } else if matches!(letter, 'S' | 'E') && value != Value::Wall && about.format == Format::Chars {
                let marks = if letter == 'S' { &mut about.starts } else { &mut about.ends };
                options.reserve(marks, 1)?;
                marks.push((rows, col));
            }
            block.push(value)?;
        }
        if rows > 0 && block.len() != cols {
            return Err(ragged_row(number, block.len(), cols));
        }
        (rows, cols) = (rows + 1, block.len());
        grid.append(&block)?;
    }
    if rows == 0 {
        return Err(Error::invalid("there are no rows of a map in it"));
    }
    if has_gap {
        about.warn(Cause::MazeGap.saying("a blank line parts the rows, which are read as one map"));
    }
    about.notes.extend(endpoint_note('S', "start", &about.starts));
    about.notes.extend(endpoint_note('E', "end", &about.ends));
    let (values, mask) = grid.finish(cols, cols)?;
    Ok(Raster { mask, ..Raster::new(values, (rows, cols), about) })
}

fn trimmed<'a>(text: &'a str, legend: &Legend) -> &'a str {
    if legend.get(' ').is_some() { text } else { text.trim() }
}

fn endpoint_note(letter: char, role: &str, cells: &[Cell]) -> Option<Message> {
    let place = match cells {
        [] => return None,
        [(row, col)] => format!("{row},{col}"),
        _ => format!("any of {} cells", cells.len()),
    };
    Some(
        Cause::MazeMark { letter, count: cells.len() }
            .saying(format!("{letter} marks the default {role}: {place}")),
    )
}
