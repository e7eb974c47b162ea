//! A bound and a path where few cells gain, from the best *walk*: it may repeat cells, but never turns straight back.
//!
//! Every path is such a walk, and with few gains there are few positive cycles. When the search meets one, the
//! cycle's best cell gets a penalty (a Lagrange multiplier) that cancels the cycle's gain. A path pays each penalty
//! at most once, so the best walk plus all the penalties is an upper bound. That walk is usually a path, or becomes
//! one when its cycles are cut out.
//!
//! Applies to: any moves. Time: that of Dijkstra, a few times over. Memory: 12 bytes for each cell and direction.

use std::collections::BinaryHeap;

use bestpath_base::memory;

use super::grid_graph::{END, GridGraph, START};
use super::incumbent::Incumbent;
use crate::graph::totals::priority;
use crate::model::error::Error;

/// If more than one cell in this many gains, there are too many positive cycles for this method.
const RARITY: usize = 5;
const MAX_STATES: usize = 1 << 25;
const LONGEST_CYCLE: usize = 48;
/// A search that visits each state this often is going around a positive cycle longer than [`LONGEST_CYCLE`].
const MAX_VISITS: usize = 8;
const SEARCHES: usize = 4;
const TIME_SHARE: f64 = 0.5;
const NO_PARENT: u32 = u32::MAX;

/// A state is a cell, and the direction in which it was entered.
struct Walks<'a> {
    graph: &'a GridGraph,
    penalties: Vec<f64>,
    totals: Vec<f64>,
    parents: Vec<u32>,
    heap: BinaryHeap<(u64, u32)>,
}

pub(super) fn solve(graph: &GridGraph, incumbent: &mut Incumbent) -> Result<(), Error> {
    let (states, gaining) =
        (graph.len() * graph.directions, graph.gains.iter().filter(|&&gain| gain > 0.0).count());
    if states > MAX_STATES || RARITY * gaining > graph.open {
        return Ok(());
    }
    incumbent.offer_single_cells(graph);
    let (penalties, totals, parents) =
        (memory::zeroed(graph.len())?, memory::zeroed(states)?, memory::zeroed(states)?);
    let (mut walks, mut previous) =
        (Walks { graph, penalties, totals, parents, heap: BinaryHeap::new() }, 0.0);
    for _ in 0..SEARCHES {
        if !walks.search(incumbent)? {
            break;
        }
        let ends =
            graph.cells_with(END).flat_map(|index| index * graph.directions..(index + 1) * graph.directions);
        let Some(last) = ends.max_by(|&a, &b| walks.totals[a].total_cmp(&walks.totals[b])) else { break };
        let penalties: f64 = walks.penalties.iter().sum();
        let (path, is_whole_walk) = walks.path(last)?;
        path.into_iter().for_each(|path| incumbent.offer(graph, path));

        // The margin allows each step of a path a rounding error in proportion to the largest sum.
        let finite = walks.totals.iter().filter(|total| total.is_finite());
        let largest = finite.fold(penalties, |most, total| total.abs().max(most));
        let bound = walks.totals[last] + penalties + 8.0 * f64::EPSILON * largest * graph.len() as f64;
        if walks.totals[last] == f64::NEG_INFINITY
            || bound < incumbent.gain.to_f64()
            || graph.exact.is_empty() && penalties == 0.0 && is_whole_walk
        {
            incumbent.mark_optimal();
        } else {
            incumbent.offer_bound(bound.into());
        }
        // Totals that were computed before a penalty was set are too high, so a new penalty calls for another search.
        if std::mem::replace(&mut previous, penalties) == penalties {
            break;
        }
    }
    Ok(())
}

impl Walks<'_> {
    fn gain(&self, from: usize, direction: usize) -> f64 {
        self.graph.step_gain_f64(from, direction) - self.penalties[self.graph.step(from, direction)]
    }

    /// Relaxes steps until no total improves. Returns `false` if it gave up.
    fn search(&mut self, incumbent: &mut Incumbent) -> Result<bool, Error> {
        let (graph, directions) = (self.graph, self.graph.directions);
        self.totals.fill(f64::NEG_INFINITY);
        for index in graph.cells_with(START) {
            for direction in graph.arcs_from(index) {
                let total = graph.start_gain(index).to_f64() + self.gain(index, direction);
                self.offer(graph.step(index, direction) * directions + direction, total, NO_PARENT)?;
            }
        }
        let mut taken = 0usize;
        while let Some((key, state)) = self.heap.pop().map(|(key, state)| (key, state as usize)) {
            taken += 1;
            if taken > MAX_VISITS * self.totals.len()
                || taken.is_multiple_of(1 << 14) && !incumbent.keep_going(TIME_SHARE)
            {
                return Ok(false);
            } else if key != priority(self.totals[state]) {
                continue;
            }
            let (index, back) = (state / directions, (state % directions) ^ 1);
            for direction in graph.arcs_from(index).filter(|&direction| direction != back) {
                let next = graph.step(index, direction) * directions + direction;
                if self.totals[next].is_finite()
                    && self.totals[state] + self.gain(index, direction) > self.totals[next]
                {
                    self.penalise_cycle(state, next);
                }
                self.offer(next, self.totals[state] + self.gain(index, direction), state as u32)?;
            }
        }
        Ok(self.totals.iter().all(|&total| total < f64::INFINITY))
    }

    fn offer(&mut self, state: usize, total: f64, parent: u32) -> Result<(), Error> {
        if total > self.totals[state] {
            (self.totals[state], self.parents[state]) = (total, parent);
            if self.heap.len() == self.heap.capacity() {
                memory::check(32 * self.heap.len() as u128)?;
            }
            self.heap.push((priority(total), state as u32));
        }
        Ok(())
    }

    fn back_from(&self, state: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(state), |&state| {
            Some(self.parents[state]).filter(|&parent| parent != NO_PARENT).map(|parent| parent as usize)
        })
    }

    /// If the walk to `last` came through `first`, penalises one cell so that this cycle gains nothing.
    fn penalise_cycle(&mut self, last: usize, first: usize) {
        let Some(length) = self.back_from(last).take(LONGEST_CYCLE).position(|state| state == first) else {
            return;
        };
        let steps = || {
            self.back_from(last)
                .take(length + 1)
                .map(|state| (state / self.graph.directions, state % self.graph.directions))
        };
        let gain = |&(index, direction): &(usize, usize)| {
            self.gain(self.graph.step(index, direction ^ 1), direction)
        };
        let sum: f64 = steps().map(|step| gain(&step)).sum();
        if let Some((index, _)) = steps().max_by(|a, b| gain(a).total_cmp(&gain(b))) {
            // The tiny excess keeps rounding errors from making the cycle positive again.
            self.penalties[index] += sum.max(0.0) + 1e-12 * self.totals[last].abs();
        }
    }

    /// The walk to a state with its cycles cut out, and whether it had none. There is no path if the state was not
    /// reached, or if outdated parents form a cycle.
    fn path(&self, last: usize) -> Result<(Option<Vec<u32>>, bool), Error> {
        let (graph, directions) = (self.graph, self.graph.directions);
        let longest = if self.totals[last].is_finite() { graph.len() } else { 0 };
        let states = memory::collect(self.back_from(last).take(longest))?;
        let Some(&first) = states.last().filter(|&&first| self.parents[first] == NO_PARENT) else {
            return Ok((None, false));
        };
        let start = graph.step(first / directions, (first % directions) ^ 1);
        let (mut path, mut visited) = (Vec::<u32>::new(), memory::zeroed::<bool>(graph.len())?);
        for index in std::iter::once(start).chain(states.iter().rev().map(|state| state / directions)) {
            while visited[index]
                && let Some(undone) = path.pop()
            {
                visited[undone as usize] = false;
            }
            visited[index] = true;
            memory::push(&mut path, index as u32)?;
        }
        let is_whole_walk = path.len() == states.len() + 1;
        Ok((Some(path), is_whole_walk))
    }
}
