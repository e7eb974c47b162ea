//! A good path under any moves, by simulated annealing.
//!
//! Each step cuts a few cells out of the path, and a short search finds the best other route across the gap. If every
//! move has an opposite, a step may instead reverse a part of the path (a 2-opt move).
//!
//! Applies to: anything. Time: as long as it is given. Memory: 16 bytes a cell.

use bestpath_base::memory;
use fastrand::Rng;

use super::grid_graph::{DIRECTIONS, GridGraph, TERMINALS};
use crate::model::error::Error;

/// Stands for a missing neighbour. Index 0 is in the border, so it is never on a path.
const NONE: u32 = 0;
const FORWARD: usize = 1;
/// The most cells that a step cuts out, expands while it bridges the gap, and reverses.
const MAX_CUT: usize = 6;
const MAX_EXPANSIONS: usize = 20;
const MAX_REVERSED: usize = 100;

pub(super) struct Annealer<'a> {
    graph: &'a GridGraph,
    symmetric: bool,
    scale: f64,
    rng: Rng,
    /// The path as a doubly linked list: each cell's predecessor and successor. A `heading` indexes this array.
    neighbours: [Vec<u32>; 2],
    /// The path's cells in any order, for sampling. `places` holds each cell's position in that list plus one, or 0
    /// for a free cell.
    members: Vec<u32>,
    places: Vec<u32>,
    terminals: [usize; 2],
    /// The cells that were cut out, the route being tried, and the best one so far.
    cut: Vec<usize>,
    route: Vec<usize>,
    best_route: Vec<usize>,
}

/// A gap in the path, to be bridged in the given `heading`. If `to` is `None`, the gap is at the path's end, and the
/// route may stop at any terminal.
struct Gap {
    heading: usize,
    to: Option<usize>,
    longest: usize,
    expansions: usize,
    best: f64,
}

impl<'a> Annealer<'a> {
    pub fn new(graph: &'a GridGraph, symmetric: bool, seed: u64) -> Result<Self, Error> {
        let table = || memory::zeroed(graph.len());
        let (mut members, cut, route, best_route) = <(Vec<u32>, _, _, _)>::default();
        memory::reserve(&mut members, graph.len())?;
        let (neighbours, places, rng) = ([table()?, table()?], table()?, Rng::with_seed(seed));
        let (scale, terminals) = (graph.scale(), [0; 2]);
        Ok(Self {
            graph,
            symmetric,
            scale,
            rng,
            neighbours,
            members,
            places,
            terminals,
            cut,
            route,
            best_route,
        })
    }

    /// Anneals `path` for `steps` steps while the `temperature`, in typical gains, falls to zero. If time runs out
    /// first, it returns the path as it stands.
    pub fn anneal(
        &mut self,
        path: &[u32],
        temperature: f64,
        steps: usize,
        keep_going: impl Fn() -> bool,
    ) -> Result<Vec<u32>, Error> {
        self.members.drain(..).for_each(|index| self.places[index as usize] = 0);
        let cells = || path.iter().map(|&index| index as usize);
        cells().for_each(|index| self.occupy(index));
        self.link(FORWARD, None, cells(), None);
        for step in 0..steps {
            if step % 1024 == 1023 && !keep_going() {
                break;
            }
            // The step may lose up to `slack`, so a larger loss is accepted less often.
            let chance = self.rng.f64();
            let slack =
                temperature * self.scale * (1.0 - step as f64 / steps as f64) * chance / (1.1 - chance);
            let heading = usize::from(self.rng.bool());
            let from = self.members[self.rng.usize(..self.members.len())] as usize;
            if self.symmetric && step % 2 == 0 {
                self.reverse(heading, from, slack)
            } else {
                self.reroute(heading, from, slack)
            }
        }
        let cells = std::iter::successors(Some(self.terminals[0]), |&index| self.next(FORWARD, index));
        Ok(memory::collect(cells.map(|index| index as u32))?)
    }

    fn next(&self, heading: usize, index: usize) -> Option<usize> {
        Some(self.neighbours[heading][index]).filter(|&next| next != NONE).map(|next| next as usize)
    }

    fn occupy(&mut self, index: usize) {
        self.members.push(index as u32);
        self.places[index] = self.members.len() as u32;
    }

    fn release(&mut self, index: usize) {
        let place = std::mem::take(&mut self.places[index]);
        self.members.swap_remove(place as usize - 1);
        if let Some(&moved) = self.members.get(place as usize - 1) {
            self.places[moved as usize] = place;
        }
    }

    /// Links `from`, the `cells` and `to` in that order. Where `from` or `to` is `None`, the path ends.
    fn link(
        &mut self,
        heading: usize,
        from: Option<usize>,
        cells: impl Iterator<Item = usize>,
        to: Option<usize>,
    ) {
        let mut last = from;
        for next in cells.map(Some).chain([to]) {
            for (side, cell, other) in [(heading, last, next), (1 - heading, next, last)] {
                if let Some(cell) = cell {
                    self.neighbours[side][cell] = other.map_or(NONE, |other| other as u32);
                    if other.is_none() {
                        self.terminals[side] = cell;
                    }
                }
            }
            last = next;
        }
    }

    fn reroute(&mut self, heading: usize, from: usize, slack: f64) {
        self.cut.clear();
        let (mut last, mut lost, length) = (from, 0.0, self.rng.usize(..=MAX_CUT));
        let to = loop {
            let Some(next) = self.next(heading, last) else { break None };
            lost += self.graph.gain_between(last, next);
            if self.cut.len() == length {
                break Some(next);
            }
            self.cut.push(next);
            last = next;
        };
        (0..self.cut.len()).for_each(|i| self.release(self.cut[i]));
        let longest = self.cut.len() + self.rng.usize(1..=3);
        let mut gap = Gap { heading, to, longest, expansions: MAX_EXPANSIONS, best: lost - slack };
        self.best_route.clone_from(&self.cut);
        let (here, there) = (self.graph.cell(from), self.graph.cell(to.unwrap_or(from)));
        let away = (there.0 as isize - here.0 as isize, there.1 as isize - here.1 as isize);
        self.bridge(&mut gap, from, away, 0.0);
        let route = std::mem::take(&mut self.best_route);
        route.iter().for_each(|&index| self.occupy(index));
        self.link(heading, Some(from), route.iter().copied(), to);
        self.best_route = route;
    }

    /// Extends the route from `last` by depth-first search in random order, and keeps the best route that closes the
    /// gap. `away` is the offset from `last` to the far side of the gap.
    fn bridge(&mut self, gap: &mut Gap, last: usize, away: (isize, isize), gain: f64) {
        let graph = self.graph;
        if gap.to.is_none() && graph.has(last, TERMINALS[gap.heading]) {
            self.consider(gap, gain);
        }
        let first = self.rng.u8(..) as usize;
        for direction in (0..8).map(|turn| (first + turn * 3) % 8) {
            let next = graph.step(last, direction);
            let away = (away.0 - DIRECTIONS[direction].0, away.1 - DIRECTIONS[direction].1);
            let to_go = if gap.to.is_some() { away.0.unsigned_abs().max(away.1.unsigned_abs()) } else { 1 };
            let open = to_go == 0
                || (gap.expansions > 0 && self.route.len() + to_go <= gap.longest && self.places[next] == 0);
            let (tail, arc) = if gap.heading == FORWARD { (last, direction) } else { (next, direction ^ 1) };
            if !open || !graph.has_arc(tail, arc) {
                continue;
            }
            let gain = gain + graph.step_gain_f64(last, direction);
            if to_go == 0 {
                self.consider(gap, gain);
            } else {
                gap.expansions -= 1;
                self.route.push(next);
                self.places[next] = u32::MAX;
                self.bridge(gap, next, away, gain);
                self.places[next] = 0;
                self.route.pop();
            }
        }
    }

    fn consider(&mut self, gap: &mut Gap, gain: f64) {
        if gain >= gap.best && self.route != self.cut {
            gap.best = gain;
            self.best_route.clone_from(&self.route);
        }
    }

    /// Turns `a b ... c d` into `a c ... b d`, where `c` is a neighbour of `a`.
    fn reverse(&mut self, heading: usize, a: usize, slack: f64) {
        let graph = self.graph;
        let direction = self.rng.usize(..graph.directions);
        let c = graph.step(a, direction);
        if !graph.has_arc(a, direction) || self.places[c] == 0 {
            return;
        }
        let (Some(b), Some(d)) = (self.next(heading, a), self.next(heading, c)) else { return };
        let closing = graph.direction(b, d);
        if b == c || graph.step(b, closing) != d || !graph.has_arc(b, closing) {
            return;
        }
        let change = graph.step_gain_f64(a, direction) + graph.step_gain_f64(b, closing)
            - graph.gain_between(a, b)
            - graph.gain_between(c, d);
        // The step into `c` replaces the step into `b`, but both cells stay on the path, so their visits cancel.
        if change + graph.visit_gain(b) - graph.visit_gain(c) < -slack {
            return;
        }
        let mut reversed = std::mem::take(&mut self.cut);
        reversed.clear();
        let onward = std::iter::successors(Some(b), |&index| self.next(heading, index));
        reversed.extend(onward.take_while(|&index| index != d).take(MAX_REVERSED));
        if reversed.last() == Some(&c) {
            self.link(heading, Some(a), reversed.iter().rev().copied(), Some(d));
        }
        self.cut = reversed;
    }
}
