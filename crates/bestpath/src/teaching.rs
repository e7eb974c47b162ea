//! The working of a solve, for lessons and for programs that must follow the same rules.

use crate::engines::rows::RowEngine;
use crate::model::error::Error;
use crate::model::offsets::Offset;
use crate::plan::Engine;
use crate::problem::Problem;
use crate::task::options::Options;
use crate::task::step::{Step, steps};

/// The working of a rule that never moves up, for teaching. Each table goes row after row, with
/// NaN where no path leads.
#[derive(Clone, Debug)]
pub struct ScanTables {
    /// The best total on entering each cell from the row above, or starting there.
    pub entry: Vec<f64>,
    /// The best total after running right.
    pub from_left: Vec<f64>,
    /// The best total after running left.
    pub from_right: Vec<f64>,
    /// The better of the two.
    pub best: Vec<f64>,
}

/// The tables that the row engines compute for a problem.
pub fn scan_tables(problem: &Problem) -> Result<ScanTables, Error> {
    let Engine::Rows { moves, frame } = problem.plan().engine else { return Err(Error::NoSurface) };
    let ([entry, from_left, from_right, best], _) =
        RowEngine::new(&problem.task, moves, frame)?.tables([0, 1, 2, 3], false, &Options::new())?;
    Ok(ScanTables { entry, from_left, from_right, best })
}

/// What a move adds to a total, with every option of the rules worked in.
#[derive(Clone, Debug)]
pub struct StepRule {
    /// The move.
    pub offset: Offset,
    /// The cells that must be open, counted from the one entered, each with the factor of its value.
    pub cells: Vec<(Offset, f64)>,
    /// Added under min and subtracted under max, as the turn costs are.
    pub price: f64,
    /// The turn cost after each of the moves. It is empty if turns are free.
    pub turns: Vec<f64>,
}

/// The moves that fit on a problem's grid.
pub fn step_rules(problem: &Problem) -> Result<Vec<StepRule>, Error> {
    let rules = problem.rules();
    let steps = steps(rules, &problem.grid(), false)?;
    let rule = |step: &Step| {
        let mut cells: Vec<(Offset, f64)> = Vec::new();
        for (cell, factor) in step.pairs.iter().flat_map(|pair| pair.cells.map(|cell| (cell, pair.factor))) {
            match cells.iter_mut().find(|known| known.0 == cell) {
                Some(known) => known.1 += factor,
                None => cells.push((cell, factor)),
            }
        }
        let before = if rules.turn_cost.to_f64() > 0.0 { &steps[..] } else { &[] };
        let turns = before.iter().map(|before| rules.turn(before.offset, step.offset)).collect();
        StepRule { offset: step.offset, cells, price: step.price, turns }
    };
    Ok(steps.iter().map(rule).collect())
}

/// Whether a problem's totals are integers.
pub fn is_exact(problem: &Problem) -> bool {
    problem.task.is_exact()
}
