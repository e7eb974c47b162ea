//! A bound on what the rest of the way from a cell to an end uses of the budget, or of the breaks.

use bestpath_base::memory;

use crate::engines::radix_heap::RadixHeap;
use crate::graph::Graph;
use crate::graph::automaton::Automaton;
use crate::input::CheckedProblem;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::Options;

/// It ignores the layers, which can only bar steps. The default gives the bound 0 everywhere.
#[derive(Default)]
pub(super) struct LeastUse {
    /// For each cell, the least use. It is above the limit where no path can reach an end within the limit.
    of_cell: Vec<u32>,
    cols: usize,
}

impl LeastUse {
    /// Runs Dijkstra's algorithm from the ends, against the actions.
    pub fn new(
        problem: &CheckedProblem,
        graph: &Graph<f64>,
        automaton: &Automaton,
        limit: u32,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut least =
            Self { of_cell: memory::filled(problem.grid.len(), limit + 1)?, cols: problem.grid.cols };
        let (mut queue, mut batch) = (RadixHeap::new(), Vec::new());
        let mut meter = options.without_progress().meter(problem.grid.len(), 1 << 14);
        let reach = |least: &mut Self, queue: &mut RadixHeap<_>, cell: Cell, used: u32| {
            least.of_cell[cell.0 * least.cols + cell.1] = used;
            queue.push(used.into(), (used, cell))
        };
        problem.ends.cells().try_for_each(|end| reach(&mut least, &mut queue, end, 0))?;
        while queue.pop(&mut batch, |(used, _)| Some(used.into()))?.is_some() {
            for &(used, to) in &batch {
                if used > least.at(to) {
                    continue;
                }
                meter.tick(1)?;
                for action in &automaton.actions {
                    if let Some(from) = graph.stencil.at(to, (-action.offset.0, -action.offset.1))
                        && let Some(more) = automaton.effect(action, from, to).counted()
                        && used + more < least.at(from)
                        && automaton.gain(graph, action, from, to).is_some()
                    {
                        reach(&mut least, &mut queue, from, used + more)?;
                    }
                }
            }
        }
        Ok(least)
    }

    #[inline(always)]
    pub fn at(&self, (row, col): Cell) -> u32 {
        self.of_cell.get(row * self.cols + col).copied().unwrap_or(0)
    }
}
