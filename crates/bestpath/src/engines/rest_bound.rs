//! A bound on what the rest of the way from a cell to an end can gain, for a search with state.
//!
//! It is the best total if the rules with state are left out, since those only bar steps or charge for them. Breaks are the
//! exception, so with breaks every wall counts as open here.

use crate::engines::dijkstra::Dijkstra;
use crate::graph::stencil::{Stencil, VALUES};
use crate::graph::step::Step;
use crate::graph::totals::Totals;
use crate::graph::{Graph, Sources};
use crate::input::CheckedProblem;
use crate::input::range::InputRange;
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::options::Options;

/// No value may gain, so the bound is 0 or less.
pub(crate) enum RestBound {
    /// Where all cells cost the same, the fewest steps to the one end give a good bound for free.
    Distance {
        end: Cell,
        /// The most rows and columns together that a step spans, and the most of either.
        reach: [usize; 2],
        best_gain: f64,
    },
    /// The totals of a search from the ends. It stopped at a start, and no later total is better than that one's.
    Searched { totals: Totals<f64>, cols: usize, at_start: f64 },
}

impl RestBound {
    /// The bound by distance, where it applies.
    pub fn by_distance(problem: &CheckedProblem, stencil: &Stencil, range: InputRange) -> Option<Self> {
        let (steps, value, end) = (&stencil.steps, range.values.highest, problem.ends.single()?);
        let is_even = range.values.lowest == value || !problem.rules.cost.counts_values();
        (is_even && value.is_finite() && !problem.features().intersects(Features::WRAP | Features::MAP)).then(
            || {
                let gain = |step: &Step| {
                    let pairs = step.pairs.iter().filter(|pair| pair.plane == VALUES);
                    pairs.map(|pair| 2.0 * value * pair.factor).sum::<f64>() - step.price
                };
                let spans =
                    || steps.iter().map(|step| (step.offset.0.unsigned_abs(), step.offset.1.unsigned_abs()));
                let reach = [spans().map(|(a, b)| a + b).max(), spans().map(|(a, b)| a.max(b)).max()];
                let best_gain = steps.iter().map(gain).reduce(f64::max).unwrap_or(0.0);
                Self::Distance { end, reach: reach.map(|reach| reach.unwrap_or(1)), best_gain }
            },
        )
    }

    pub fn by_search(problem: &CheckedProblem, range: InputRange, options: &Options) -> Result<Self, Error> {
        let timeless = problem.with(Grid { deadlines: None, ..problem.grid }, problem.rules);
        let stencil = Stencil::new(&timeless, true)?;
        let (graph, options) =
            (&Graph::<f64>::new(&stencil, Sources::Places(&problem.ends)), &options.without_progress());
        let search = Dijkstra { ends: Some(&problem.starts), ..Dijkstra::new(graph, range, options) };
        let (totals, cols) = (search.run()?.0, problem.grid.cols);
        let at_starts = problem.starts.cells().map(|(row, col)| totals.get(row * cols + col));
        Ok(Self::Searched { at_start: at_starts.fold(f64::NEG_INFINITY, f64::max), totals, cols })
    }

    #[inline(always)]
    pub fn at(&self, (row, col): Cell) -> f64 {
        match *self {
            Self::Distance { end, reach, best_gain } => {
                let (rows, cols) = (row.abs_diff(end.0), col.abs_diff(end.1));
                let steps = match reach {
                    [1, _] => rows + cols,
                    _ => (rows + cols).div_ceil(reach[0]).max(rows.max(cols).div_ceil(reach[1])),
                };
                best_gain * steps as i64 as f64
            }
            Self::Searched { ref totals, cols, at_start } => totals.get(row * cols + col).max(at_start),
        }
    }
}
