//! Paths and tables as text, for `judge` and `explain`.

use bestpath::Goal;
use bestpath_io::draw::{Picture, Screen};

use crate::grade::Reference;
use crate::preset::Size;

/// Fixed, so that a report reads the same wherever it is pasted.
const WIDTH: usize = 100;
const OVERVIEW_HEIGHT: usize = 14;
const GAP: usize = 6;

/// The most rows and columns that are shown cell by cell.
pub const IN_FULL: Size = (20, 12);

/// A picture and a caption for each path that the problem asks for.
pub fn best_paths<'a>(reference: &'a Reference) -> Vec<(Picture<'a>, String)> {
    let goals = reference.preset.goals();
    (goals.iter().zip(&reference.best))
        .map(|(goal, best)| {
            let name = match goal {
                _ if !best.is_optimal() => "best path found",
                _ if goals.len() == 1 => "best path",
                Goal::Max => "maximum",
                Goal::Min => "minimum",
            };
            (Picture::new(reference.grid).with_path(best.path()), format!("{name}: {}", best.total()))
        })
        .collect()
}

/// Pictures of a grid with this many rows as arrows, each under its caption.
pub fn arrows(pictures: &[(Picture, String)], rows: usize) -> String {
    let height = if rows <= IN_FULL.0 { 2 * IN_FULL.0 } else { OVERVIEW_HEIGHT };
    let screen = Screen { width: WIDTH, height, colour: false };
    let texts: Vec<_> =
        pictures.iter().map(|(picture, caption)| picture.with_caption(caption).to_text(screen)).collect();
    side_by_side(&texts)
}

/// Blocks of lines in a row, or one below another where they are too wide for that.
pub fn side_by_side(texts: &[String]) -> String {
    let width =
        texts.iter().flat_map(|text| text.lines()).map(|line| line.chars().count()).max().unwrap_or(0) + GAP;
    if width * texts.len() > WIDTH + GAP {
        return texts.join("\n");
    }
    let mut columns: Vec<_> = texts.iter().map(|text| text.lines()).collect();
    let height = columns.iter().map(|lines| lines.clone().count()).max().unwrap_or(0);
    (0..height)
        .map(|_| {
            let line: String =
                columns.iter_mut().map(|lines| format!("{:width$}", lines.next().unwrap_or(""))).collect();
            format!("{}\n", line.trim_end())
        })
        .collect()
}

/// Lines of cells, aligned to the right, after a label on each line.
pub fn align(lines: &[(String, Vec<String>)]) -> String {
    let label_width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let width = 2 + lines.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(0);
    (lines.iter())
        .map(|(label, cells)| {
            let cells: String = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
            format!("{}\n", format!("{label:label_width$}{cells}").trim_end())
        })
        .collect()
}
