//! An order of the states of a stage in which every step goes forward, for rules under which no path can loop.

use bestpath_base::memory;

use crate::graph::Graph;
use crate::graph::automaton::Automaton;
use crate::graph::totals::Total;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::machine::STAY;
use crate::model::rules::Rules;
use crate::options::Options;

/// A move leads to a later cell, and a stay to a later layer of the same cell.
pub(super) struct TopologicalOrder {
    cols: usize,
    of_cell: Vec<u32>,
    of_layer: Vec<u32>,
}

impl TopologicalOrder {
    pub fn new<T: Total>(graph: &Graph<T>, automaton: &Automaton, options: &Options) -> Result<Self, Error> {
        let (stencil, cols) = (graph.stencil, graph.stencil.shape.1);
        let of_cell = ranks(stencil.grid().len(), options, |index| {
            stencil.steps.iter().filter_map(move |step| {
                let to = stencil.at((index / cols, index % cols), step.offset)?;
                // Only a rise limit can bar a loop that the moves allow.
                (step.rise.is_none() || graph.step_gain(step, to).is_some()).then_some(to.0 * cols + to.1)
            })
        })?;
        let of_layer = ranks(automaton.layers(), options, |layer| {
            let bundles = automaton.outgoing[layer].iter().map(|&(bundle, _)| &automaton.bundles[bundle]);
            bundles.filter(|bundle| automaton.actions[bundle.action].step.is_none()).map(|bundle| bundle.to)
        })?;
        let (of_cell, of_layer) = of_cell.zip(of_layer).ok_or(Error::Internal("a path can loop".into()))?;
        Ok(Self { cols, of_cell, of_layer })
    }

    #[inline(always)]
    pub fn rank(&self, (row, col): Cell, layer: usize) -> u64 {
        u64::from(self.of_cell[row * self.cols + col]) * self.of_layer.len() as u64
            + u64::from(self.of_layer[layer])
    }
}

/// Whether the stays of the user's machine can lead back to a state.
pub(crate) fn has_cycle_of_stays(rules: &Rules) -> Result<bool, Error> {
    let names = rules.state_names();
    let number = |name: &str| names.partition_point(|&known| known < name);
    let mut stays = vec![Vec::new(); names.len()];
    for stay in rules.state.transitions.iter().filter(|transition| transition.covers(STAY)) {
        stays[number(&stay.state)].push(number(&stay.to));
    }
    Ok(ranks(names.len(), &Options::new(), |state| stays[state].iter().copied())?.is_none())
}

/// The position of each vertex in a topological order, by Kahn's algorithm. It is `None` if there is a cycle.
fn ranks<I: Iterator<Item = usize>>(
    count: usize,
    options: &Options,
    successors: impl Fn(usize) -> I,
) -> Result<Option<Vec<u32>>, Error> {
    if count > u32::MAX as usize {
        return Err(Error::TooLarge { limit: u32::MAX as usize, unit: "cells" });
    }
    // A vertex's entry counts the edges that it waits for, until it gets its rank.
    let mut entries = memory::zeroed::<u32>(count)?;
    let mut meter = options.without_progress().meter(2 * count, 1 << 14);
    for vertex in 0..count {
        successors(vertex).for_each(|next| entries[next] += 1);
        meter.tick(1)?;
    }
    let mut ready = memory::collect((0..count).filter(|&vertex| entries[vertex] == 0))?;
    let mut ranked = 0;
    while let Some(vertex) = ready.pop() {
        meter.tick(1)?;
        (entries[vertex], ranked) = (ranked, ranked + 1);
        for next in successors(vertex) {
            entries[next] -= 1;
            if entries[next] == 0 {
                memory::push(&mut ready, next)?;
            }
        }
    }
    Ok((ranked as usize == count).then_some(entries))
}
