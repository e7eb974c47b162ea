//! Lessons that work through a learner's own input.

mod coaster;
mod descent;
pub mod method;
mod outline;
mod preset_steps;
mod robot;
pub mod steps;
mod tables;
mod trace;

use anyhow::Result;
use bestpath::{Cell, Grid};

use crate::language::Language;
use crate::layout::{MAX_DETAILED_SIZE, align, draw_arrows};
use crate::preset::Preset;
use crate::say;
use crate::solved::Solved;
use crate::spec::Spec;

/// The method, the state, the recurrence and the complexity, which do not depend on an input.
pub fn summary(spec: &Spec, language: Language) -> Result<Vec<String>> {
    let mut parts = Vec::new();
    for goal in 0..spec.rules.len() {
        let mut fresh = outline::teach(spec, goal, language)?;
        fresh.retain(|part| !parts.contains(part));
        parts.extend(fresh);
    }
    Ok(parts)
}

/// A lesson on one case, and its best paths.
pub fn teach(solved: &Solved, language: Language) -> Result<String> {
    let (spec, (rows, cols), (most_rows, most_cols)) = (solved.spec, solved.grid.shape(), MAX_DETAILED_SIZE);
    if spec.about.solution.is_some() {
        return Ok(say!(
            language,
            "This problem's answers come from its author's program, so there is no lesson.\n",
            "이 문제의 답은 출제자의 프로그램이 구하므로, 풀이는 제공하지 않습니다.\n"
        ));
    }
    let in_full = is_worked_in_full(&solved.grid, spec.output.plus);
    let mut parts = match spec.preset {
        Some(Preset::Coaster) => coaster::teach(solved, in_full, language),
        Some(Preset::Robot) => robot::teach(solved, in_full, language)?,
        Some(Preset::Descent) => descent::teach(solved, in_full, language)?,
        None => teach_any(solved, in_full, language)?,
    };
    if rows > most_rows || cols > most_cols {
        parts.push(say!(
            language,
            "This is a summary. Up to {most_rows} rows and {most_cols} columns are worked in full.\n",
            "요약만 보여 줍니다. {most_rows}행 {most_cols}열까지는 풀이 과정을 모두 보여 줍니다.\n"
        ));
    } else if !in_full {
        parts.push(say!(
            language,
            "This is a summary, because the values are too large for the tables.\n",
            "값이 표에 담기에 너무 커서 요약만 보여 줍니다.\n"
        ));
    }
    parts.push(draw_arrows(&solved.pictures(language), rows, language));
    Ok(parts.join("\n"))
}

fn teach_any(solved: &Solved, in_full: bool, language: Language) -> Result<Lesson> {
    let mut lesson = Lesson::new();
    for goal in 0..solved.rules.len() {
        let fresh: Vec<_> = outline::teach(solved.spec, goal, language)?
            .into_iter()
            .filter(|part| !lesson.contains(part))
            .collect();
        lesson.extend(fresh);
        if in_full {
            lesson.extend(tables::teach(solved, goal, language)?);
        }
    }
    Ok(lesson)
}

fn is_worked_in_full(grid: &Grid, plus: i64) -> bool {
    let (rows, cols) = grid.shape();
    // The engines' tables come as f64, which holds integers up to 2^53.
    rows <= MAX_DETAILED_SIZE.0
        && cols <= MAX_DETAILED_SIZE.1
        && cells(grid).map(|cell| value(grid, cell).abs()).sum::<i128>() + i128::from(plus.abs()) < 1 << 53
}

/// Paragraphs and tables, each ending in a newline.
type Lesson = Vec<String>;

fn row_label(row: usize, language: Language) -> String {
    say!(language, "row {row}", "{row}행")
}

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let (rows, cols) = grid.shape();
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

fn value(grid: &Grid, cell: Cell) -> i128 {
    grid.get(cell).and_then(|number| number.as_i64()).unwrap_or_default().into()
}

/// A table with a labelled line for each row.
fn labelled_rows(rows: usize, language: Language, row_of: impl Fn(usize) -> Vec<String>) -> String {
    align(&(0..rows).map(|row| (row_label(row, language), row_of(row))).collect::<Vec<_>>())
}

/// A row of the input, as cells of a table.
fn input_row(grid: &Grid, row: usize) -> Vec<String> {
    (0..grid.shape().1).map(|col| value(grid, (row, col)).to_string()).collect()
}

/// A row of an engine's table, with a dot where no path leads.
fn table_row(table: &[f64], cols: usize, row: usize) -> Vec<String> {
    table[row * cols..][..cols]
        .iter()
        .map(|&total| table_entry(total).unwrap_or_else(|| ".".into()))
        .collect()
}

/// A total with at most three decimals, unless it is NaN.
fn table_entry(total: f64) -> Option<String> {
    // Adding 0 turns a negated 0 into a plain one.
    (!total.is_nan())
        .then(|| (if total.fract() == 0.0 { total } else { (total * 1e3).round() / 1e3 } + 0.0).to_string())
}
