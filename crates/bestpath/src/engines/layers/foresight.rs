//! Foresees that a search will not fit in memory, so that it can fail at once and not after minutes.
//!
//! Both estimates are made only where no other rule could keep the search small.

use super::crossings::Waiting;
use super::store::{Layout, Store};
use super::{LayerSearch, Settling, Wanted};
use crate::engines::dijkstra::Dijkstra;
use crate::graph::Graph;
use crate::graph::totals::Total;
use crate::model::error::Error;
use crate::model::features::Features;

const LIMITING: Features =
    Features::BUDGET.union(Features::BREAKS).union(Features::DEADLINE).union(Features::MACHINE);

impl<T: Total> LayerSearch<'_, T> {
    fn features(&self) -> Features {
        Features::of(self.graph.stencil.rules, self.graph.stencil.grid())
    }

    /// Fails if the layers of a run do not fit for the cells that the same search reaches without any state.
    pub(super) fn check_layers_fit(&self, layout: Layout) -> Result<(), Error> {
        let (stencil, features) = (self.graph.stencil, self.features());
        let bytes = |cells: usize| cells as u64 * (layout.layers * size_of::<T>()) as u64;
        let is_unhindered = features.contains(Features::RUN)
            && !features.intersects(LIMITING | Features::KEYS)
            && (!self.range.values.walls
                || stencil.rules.state.run.is_some_and(|(shortest, _)| shortest <= 1));
        if !is_unhindered
            || matches!(self.settling, Settling::Topological)
            || layout.check_size(bytes(stencil.grid().len())).is_ok()
        {
            return Ok(());
        }
        let (ends, floor) = match self.wanted {
            Wanted::Ends(ends, _) => (Some(ends), f64::NEG_INFINITY),
            Wanted::Cells(floor) => (None, floor),
        };
        let (graph, options) =
            (&Graph::<f64>::new(stencil, self.graph.sources), &self.options.without_progress());
        let totals = Dijkstra { ends, floor, ..Dijkstra::new(graph, self.range, options) }.run()?.0;
        let at_ends =
            ends.iter().flat_map(|ends| ends.cells()).map(|cell| totals.get(stencil.state(cell, 0)));
        let floor = at_ends.fold(floor.max(f64::MIN), f64::max);
        layout.check_size(bytes((0..totals.packed.len()).filter(|&state| totals.get(state) >= floor).count()))
    }

    /// The memory that the places to visit will take, if the first stage has just `changed` so many states. Each set of
    /// them is a stage that is about as large.
    pub(super) fn foreseen_bytes(&self, store: &Store<T>, waiting: &Waiting<T>, changed: usize) -> u64 {
        match store.stages[..] {
            [first]
                if !self.features().intersects(LIMITING)
                    && self.graph.stencil.is_symmetric()
                    && !self.graph.stencil.rules.only_rises_or_drops() =>
            {
                ((changed * size_of::<T>()) as u64)
                    << self.automaton.stages.free_visits(first, waiting.keys().copied())
            }
            _ => 0,
        }
    }
}
