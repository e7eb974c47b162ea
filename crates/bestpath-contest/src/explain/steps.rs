//! A lesson as steps to play, each with a sentence or two.

use anyhow::Result;
use serde::Serialize;

use super::{is_worked_in_full, preset_steps, trace};
use crate::language::Language;
use crate::say;
use crate::solved::Solved;

#[derive(Serialize)]
pub struct Walkthrough {
    /// The title of each table. The first table is the grid itself, and the steps fill the others.
    pub tables: Vec<String>,
    pub steps: Vec<Step>,
}

/// An entry of a table: the table's index, a row and a column.
pub type Entry = (usize, usize, usize);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub text: String,
    /// The entries that this step computes, each with its number. That is NaN if no path leads there.
    pub writes: Vec<(Entry, f64)>,
    /// The entries that it computes them from.
    pub reads: Vec<Entry>,
    /// The queue after this step, if the method has one.
    pub queue: Option<Queue>,
    /// The tables' rows above this one are no longer needed.
    pub kept_from: usize,
    /// How many cells of each best path are drawn.
    pub walked: usize,
    pub chessboard: bool,
}

#[derive(Serialize)]
pub struct Queue {
    /// The first few entries, each with its total.
    pub front: Vec<(Entry, f64)>,
    pub length: usize,
}

impl Walkthrough {
    pub(super) fn new(language: Language) -> Self {
        Self { tables: vec![say!(language, "grid", "격자")], steps: Vec::new() }
    }

    /// Returns the new table's index.
    pub(super) fn add_table(&mut self, title: String) -> usize {
        self.tables.push(title);
        self.tables.len() - 1
    }

    pub(super) fn add(&mut self, step: Step) -> &mut Step {
        let index = self.steps.len();
        self.steps.push(step);
        &mut self.steps[index]
    }
}

/// Returns `None` if the input is too large to show, or is so far beyond the problem's limits that its method fails.
pub fn walk_through(solved: &Solved, language: Language) -> Result<Option<Walkthrough>> {
    match solved.spec.preset {
        _ if !is_worked_in_full(&solved.grid, solved.spec.output.plus) => Ok(None),
        Some(preset) => preset_steps::walk_through(preset, solved, language).map(Some),
        None => trace::walk_through(solved, language),
    }
}
