//! One best path under a budget or a number of breaks, by A* over labels.
//!
//! A *label* is a way to reach a cell in some layer, with its total and with what it has *used*: the amount spent, or the walls broken.
//! Labels are taken in the order of their total plus a [bound](RestBound) on the rest of the way. So of two labels of one
//! state, the earlier has the better total, and the later is of use only if it has used less. This is the bi-objective
//! A* of Hernández and others. Unlike the search by [stages](crate::engines::layers), it heads for the end, and so
//! leaves most states alone.
//!
//! Applies to: any layers with either a budget or breaks, and no keys or visits, where no value gains. Time: O(labels that are
//! better than the end, with their bounds). Memory: 4 bytes a state, and 8 a label.

mod least_use;

use bestpath_base::memory;
use bestpath_base::simd::prefetch;
use least_use::LeastUse;

use crate::engines::radix_heap::RadixHeap;
use crate::engines::rest_bound::RestBound;
use crate::graph::Graph;
use crate::graph::automaton::{Action, Automaton};
use crate::graph::totals::Total;
use crate::input::CheckedProblem;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::Options;
use crate::result::path::Path;

/// Up to this budget, or so many breaks, there are so few stages that the tiles can take them all.
pub(crate) const SMALL_BUDGET: u64 = 16;
/// This many labels take 2 GB.
const MOST_LABELS: usize = 1 << 28;
/// How far ahead among the labels to prefetch.
const AHEAD: usize = 3;
/// The parent of a label with which a path begins, and the layer of one with which it has ended.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Label {
    priority: u64,
    total: f64,
    row: u32,
    col: u32,
    layer: u32,
    used: u32,
    link: Link,
}

/// The index of the label before, among those that were taken, and the action that leads on from it.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    action: u32,
}

pub(crate) enum Outcome {
    Best(Path, f64),
    NoPath,
    /// There are too many labels. The search by stages needs less memory for each.
    GaveUp,
}

struct LabelSearch<'a> {
    problem: &'a CheckedProblem<'a>,
    automaton: &'a Automaton,
    rest: &'a RestBound,
    least_use: LeastUse,
    limit: u32,
    /// If totals are integers, the best bound of any start. A label's priority in the queue is then how far its own bound
    /// is below this one, and after that what it has used.
    top: Option<f64>,
    queue: RadixHeap<Label>,
    /// The labels that have the priority in hand. Taking the newest first leads straight across a plateau.
    current: Vec<Label>,
    priority: u64,
    /// For each state, the least of the limit that a later label must have left in order to be of use.
    must_have_left: Vec<u32>,
}

/// Integer totals, times `limit + 1`, must stay exact in an `f64` if `exact` is set.
pub(crate) fn solve(
    problem: &CheckedProblem,
    graph: &Graph<f64>,
    automaton: &Automaton,
    rest: &RestBound,
    limit: u32,
    options: &Options,
) -> Result<Outcome, Error> {
    let (states, is_small) =
        (problem.grid.len().saturating_mul(automaton.layers()), u64::from(limit) <= SMALL_BUDGET);
    let best_start = graph.starts().map(|(cell, total)| total + rest.at(cell)).fold(f64::MIN, f64::max);
    let mut search = LabelSearch {
        problem,
        automaton,
        rest,
        least_use: if is_small {
            LeastUse::default()
        } else {
            LeastUse::new(problem, graph, automaton, limit, options)?
        },
        limit,
        top: problem.is_exact().then_some(best_start),
        queue: RadixHeap::new(),
        current: Vec::new(),
        priority: 0,
        must_have_left: memory::zeroed(states)?,
    };
    for (cell, total) in graph.starts() {
        search.push(cell, 0, total, 0, Link { parent: NONE, action: 0 })?;
    }
    search.run(graph, options)
}

/// The gain of an action that is the same from every cell. That is so where steps are counted and no wall bars them.
fn fixed_gain(graph: &Graph<f64>, action: &Action) -> Option<f64> {
    let (rules, step) = (graph.stencil.rules, &graph.stencil.steps[action.step?]);
    let is_fixed = rules.breaks_walls() && !rules.cost.counts_values() && graph.stencil.planes.len() == 1;
    (is_fixed && !action.is_conditional()).then(|| -step.price - action.price())
}

impl LabelSearch<'_> {
    #[inline(always)]
    fn state(&self, (row, col): Cell, layer: u32) -> usize {
        (row * self.problem.grid.cols + col) * self.automaton.layers() + layer as usize
    }

    /// Whether a label that has used so much can still be needed.
    #[inline(always)]
    fn is_needed(&self, cell: Cell, layer: u32, used: u32) -> bool {
        used <= self.limit
            && self.limit - used >= self.must_have_left[self.state(cell, layer)]
            && self.limit - used >= self.least_use.at(cell)
    }

    #[inline(always)]
    fn push(&mut self, cell: Cell, layer: u32, total: f64, used: u32, link: Link) -> Result<(), Error> {
        let bound = total + self.rest.at(cell);
        let priority = match self.top {
            _ if bound == f64::NEG_INFINITY => return Ok(()),
            Some(top) => ((top - bound) * (f64::from(self.limit) + 1.0) + f64::from(used)) as i64 as u64,
            // Rounding may let a bound rise a little, but the queue's priorities must not fall.
            None => bound.rank(0.0).max(self.priority),
        };
        let label = Label { priority, total, row: cell.0 as u32, col: cell.1 as u32, layer, used, link };
        if priority == self.priority {
            Ok(memory::push(&mut self.current, label)?)
        } else {
            self.queue.push(priority, label)
        }
    }

    fn run(&mut self, graph: &Graph<f64>, options: &Options) -> Result<Outcome, Error> {
        let (automaton, mut taken) = (self.automaton, Vec::<Link>::new());
        let mut meter =
            options.meter(self.must_have_left.len().saturating_mul(self.limit as usize + 1), 1 << 14);
        let fixed_gains: Vec<_> = automaton.actions.iter().map(|action| fixed_gain(graph, action)).collect();
        loop {
            let Some(Label { total, row, col, layer, used, link, .. }) = self.current.pop() else {
                match self.queue.pop(&mut self.current, |label| Some(label.priority))? {
                    Some(priority) => self.priority = priority,
                    None => return Ok(Outcome::NoPath),
                }
                continue;
            };
            let cell = (row as usize, col as usize);
            if let Some(soon) = self.current.get(self.current.len().wrapping_sub(AHEAD)) {
                for row in [soon.row.wrapping_sub(1), soon.row, soon.row + 1] {
                    let index =
                        (row as usize).wrapping_mul(self.problem.grid.cols).wrapping_add(soon.col as usize);
                    prefetch(&self.must_have_left, index.wrapping_mul(automaton.layers()));
                    prefetch(&automaton.effects, index);
                }
            }
            if layer == NONE {
                return Ok(Outcome::Best(self.path(cell, link, &taken)?, total));
            } else if !self.is_needed(cell, layer, used) {
                continue;
            } else if taken.len() == MOST_LABELS {
                return Ok(Outcome::GaveUp);
            }
            let (state, parent) = (self.state(cell, layer), taken.len() as u32);
            self.must_have_left[state] = self.limit - used + 1;
            memory::push(&mut taken, link)?;
            for &(bundle, turn) in &automaton.outgoing[layer as usize] {
                let bundle = &automaton.bundles[bundle];
                let action = &automaton.actions[bundle.action];
                let Some(to) = graph.stencil.at(cell, action.offset) else { continue };
                // The first test is the cheapest, and most steps fail it.
                if self.limit - used >= self.must_have_left[self.state(to, bundle.to as u32)]
                    && let Some(more) = automaton.effect(action, cell, to).counted()
                    && self.is_needed(to, bundle.to as u32, used + more)
                    && let Some(gain) =
                        fixed_gains[bundle.action].or_else(|| automaton.gain(graph, action, cell, to))
                    && let Some(total) = graph.sum(total, turn, gain, to)
                {
                    self.push(
                        to,
                        bundle.to as u32,
                        total,
                        used + more,
                        Link { parent, action: bundle.action as u32 },
                    )?;
                }
            }
            // The last turn has a cost, so an ended path takes its place in the queue like any other.
            if self.problem.ends.contains(cell)
                && let Some(charge) = automaton.exits[layer as usize]
                && graph.cell_gain(cell).is_some()
            {
                self.push(cell, NONE, total - charge, used, link)?;
            }
            meter.tick(1)?;
        }
    }

    fn path(&self, end: Cell, mut link: Link, taken: &[Link]) -> Result<Path, Error> {
        let mut path = Path::wrapping(end, self.problem.rules.wrap, self.problem.grid.shape());
        while link.parent != NONE {
            let (down, right) = self.automaton.actions[link.action as usize].offset;
            path.go((-down, -right), 1)?;
            link = taken[link.parent as usize];
        }
        Ok(path.reversed())
    }
}
