//! Best path when no cell gains: Dijkstra's algorithm with bucket queues.
//!
//! A cheapest walk never repeats a cell, so it is a best path. Costs are the negated gains.
//!
//! Applies to: any moves, walls and endpoints. Time: about O(cells). Memory: 1 or 2 bytes a cell
//! (9 with the distance model), plus the frontier.

mod board;
mod cells;
mod distance;
mod queue;

use board::{Board, Word};
use cells::Reached;
use distance::Queue;
use queue::Ring;

use crate::model::element::with_slice;
use crate::model::error::Error;
use crate::model::rules::Cost;
use crate::sys::memory;
use crate::sys::simd::{Isa, vectorized};
use crate::task::load::Spread;
use crate::task::options::{Options, Pace};
use crate::task::{Found, Task};

/// Cells between two looks at the cancel flag.
const CHECK_EVERY: usize = 1 << 16;

pub(crate) fn solve(task: &Task, spread: Spread, options: &Options) -> Result<Option<Found>, Error> {
    run(task, spread, &mut Watch::new(task, options, Vec::new()))
}

/// The best total at every cell, row after row, and NaN where there is none.
pub(crate) fn surface(task: &Task, spread: Spread, options: &Options) -> Result<Vec<f64>, Error> {
    let mut watch = Watch::new(task, options, memory::filled(task.grid.len(), f64::NAN)?);
    run(task, spread, &mut watch)?;
    Ok(watch.surface)
}

fn run(task: &Task, spread: Spread, watch: &mut Watch) -> Result<Option<Found>, Error> {
    fn found<W: Word>(board: &Board<W>, reached: Reached) -> Result<Option<Found>, Error> {
        reached
            .map(|(end, cost)| Ok(Found { path: board.path_to(end)?, gain: cost.negate_if(true) }))
            .transpose()
    }
    let (dearest, few_moves) = (spread.magnitude(), task.rules.moves.offsets().count() <= 4);
    if task.is_exact() && dearest <= Ring::MAX_SPAN as f64 {
        let mut board = Board::new(task)?;
        let search = if few_moves { cells::small_integers::<4> } else { cells::small_integers::<8> };
        let reached = search(&mut board, dearest as usize, watch)?;
        return found(&board, reached);
    }
    let mut board = Board::new(task)?;
    let reached = with_slice!(task.grid.data, values => match task.rules.cost {
        Cost::Cells if few_moves => cells::any_costs::<_, 4>(&mut board, values, watch),
        Cost::Cells => cells::any_costs::<_, 8>(&mut board, values, watch),
        Cost::Distance => {
            let queue = Queue::new(-spread.highest, dearest);
            vectorized!(Isa::current(), simd => distance::search(simd, &mut board, values, queue, watch))
        }
    })?;
    found(&board, reached)
}

/// What a search does beside searching: it fills the surface, reports progress and can be cancelled.
struct Watch<'a> {
    pace: Pace<'a>,
    /// Empty unless it is wanted.
    surface: Vec<f64>,
    sign: f64,
}

impl<'a> Watch<'a> {
    fn new(task: &Task, options: &'a Options<'a>, surface: Vec<f64>) -> Self {
        let sign = if task.rules.minimises() { 1.0 } else { -1.0 };
        Self { pace: options.pace(task.grid.len(), CHECK_EVERY), surface, sign }
    }

    /// Notes a cell's final cost, and says whether an end should stop the search.
    #[inline(always)]
    fn settle<W: Word>(&mut self, board: &Board<W>, index: usize, cost: f64) -> bool {
        if !self.surface.is_empty() {
            let (row, col) = board.padding.cell(index);
            self.surface[row * board.padding.cols + col] = cost * self.sign + 0.0;
        }
        self.surface.is_empty()
    }
}
