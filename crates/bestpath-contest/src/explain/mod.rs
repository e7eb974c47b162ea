//! Lessons that work through a learner's own input.

mod coaster;
mod descent;
mod robot;

use anyhow::Result;
use bestpath::{Cell, Grid};

use crate::grade::Reference;
use crate::page::{IN_FULL, arrows, best_paths};
use crate::preset::Preset;

/// The lesson on an input, ending with its best paths.
pub fn explain(reference: &Reference) -> Result<String> {
    let (rows, cols) = reference.grid.shape();
    let too_large = rows > IN_FULL.0 || cols > IN_FULL.1;
    // The engines' tables come as f64, which holds integers up to 2^53.
    let magnitude = || cells(&reference.grid).map(|cell| value(&reference.grid, cell).abs()).sum::<i128>();
    let in_full = !too_large && magnitude() < 1 << 53;
    let mut lesson = match reference.preset {
        Preset::Coaster => coaster::teach(reference, in_full),
        Preset::Robot => robot::teach(reference, in_full)?,
        Preset::Descent => descent::teach(reference, in_full)?,
    };
    if too_large {
        let (most_rows, most_cols) = IN_FULL;
        lesson.push(format!(
            "This is a summary. Up to {most_rows} rows and {most_cols} columns are worked in full.\n"
        ));
    } else if !in_full {
        lesson.push("This is a summary, because the values are too large for the tables.\n".into());
    }
    lesson.push(arrows(&best_paths(reference), rows));
    Ok(format!("{}, {rows} x {cols}\n\n{}", reference.preset, lesson.join("\n")))
}

/// Paragraphs and tables, each ending in a newline.
type Lesson = Vec<String>;

/// Breaks prose into lines.
fn paragraph(prose: &str) -> String {
    const WIDTH: usize = 90;
    let (mut text, mut line_start) = (String::new(), 0);
    for word in prose.split_whitespace() {
        if text.len() - line_start + word.len() >= WIDTH {
            text.push('\n');
            line_start = text.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text += word;
    }
    text + "\n"
}

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let (rows, cols) = grid.shape();
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

fn value(grid: &Grid, cell: Cell) -> i128 {
    grid.get(cell).and_then(|number| number.as_i64()).unwrap_or_default().into()
}

/// A row of the input, as cells of a table.
fn input_row(grid: &Grid, row: usize) -> Vec<String> {
    (0..grid.shape().1).map(|col| value(grid, (row, col)).to_string()).collect()
}

/// A row of an engine's table, with a dot where no path leads.
fn table_row(table: &[f64], cols: usize, row: usize) -> Vec<String> {
    let label = |&total: &f64| if total.is_nan() { ".".into() } else { (total as i64).to_string() };
    table[row * cols..][..cols].iter().map(label).collect()
}
