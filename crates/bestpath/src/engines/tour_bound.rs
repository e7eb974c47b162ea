//! A bound on the rest of the way that knows which keys and visits are still to come.
//!
//! The grid is contracted to a small graph. Its vertices are the keys, the places to visit, the doors, the starts and
//! the ends, each taken as one point. An edge is the best way from one to another that passes no door, with every other
//! rule with state left out. Dynamic programming over the sets of keys and visits, as Held and Karp have it for the
//! travelling salesman, then gives the best total from each vertex on. Where each place is one cell and there is no
//! other rule with state, that bound is exact.
//!
//! Applies to: problems where no value gains. Time: a search for each vertex, and O(sets × vertices²).

use bestpath_base::{memory, threads};

use crate::engines::radix_heap::RadixHeap;
use crate::graph::Graph;
use crate::graph::automaton::Automaton;
use crate::graph::totals::Total;
use crate::input::CheckedProblem;
use crate::input::load::Accumulator;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::Options;

/// With fewer keys and visits, searching all their sets takes less time than the bound does.
const FEWEST_MARKS: u32 = 6;

/// The vertices are numbered so: each key or visit by its bit, then the door of each key, the starts, and the ends.
pub(crate) struct TourBound {
    marks: usize,
    /// For each set of keys and visits, the most that the rest of the way gains from each of them and from the starts.
    rest: Vec<f64>,
}

impl TourBound {
    /// It is `None` where it would not pay.
    pub fn new(
        problem: &CheckedProblem,
        graph: &Graph<f64>,
        automaton: &Automaton,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        if automaton.stages.mark_count() < FEWEST_MARKS {
            return Ok(None);
        }
        let (keys, marks) =
            (problem.rules.keys().len(), problem.rules.keys().len() + problem.rules.visits().len());
        let mut places = vec![Vec::new(); marks + keys];
        for cell in problem.grid.cells() {
            let effect = automaton.cell_effect(cell);
            let vertices = u32::from(effect.marks()) | u32::from(effect.doors()) << marks;
            (0..32 - vertices.leading_zeros() as usize)
                .filter(|vertex| vertices >> vertex & 1 == 1)
                .try_for_each(|vertex| memory::push(&mut places[vertex], cell))?;
        }
        places.extend([memory::collect(problem.starts.cells())?, memory::collect(problem.ends.cells())?]);
        let is_door = |vertex| (marks..marks + keys).contains(&vertex);
        let edges = threads::try_map(options.threads(), places.len() - 1, |from| {
            let totals = search(graph, automaton, &places[from], options)?;
            let best = |to: usize| {
                // A cell of a door is entered only as that door, unless the way may have begun there.
                let reached =
                    places[to].iter().map(|&cell| (cell, totals[cell.0 * problem.grid.cols + cell.1]));
                let usable = reached.filter(|&(cell, total)| {
                    is_door(to) || total == 0.0 || automaton.cell_effect(cell).doors() == 0
                });
                usable.map(|(_, total)| total).fold(f64::NONE, f64::larger)
            };
            Ok::<_, Error>((0..places.len()).map(best).collect::<Vec<f64>>())
        })?;
        Self::from_edges(&edges, keys, marks).map(Some)
    }

    fn from_edges(edges: &[Vec<f64>], keys: usize, marks: usize) -> Result<Self, Error> {
        let (starts, ends, visits) = (marks + keys, marks + keys + 1, (1 << marks) - (1 << keys));
        let (mut rest, mut best) =
            (memory::filled((marks + 1) << marks, f64::NONE)?, vec![f64::NONE; edges.len()]);
        for set in (0..1usize << marks).rev() {
            // The way goes on to an end or to a new mark, either at once or through some open doors.
            for (best, edges) in best.iter_mut().zip(edges) {
                let new = (0..marks).filter(|mark| set >> mark & 1 == 0);
                let onward = new.map(|mark| edges[mark] + rest[(set | 1 << mark) * (marks + 1) + mark]);
                *best =
                    onward.fold(if set & visits == visits { edges[ends] } else { f64::NONE }, f64::larger);
            }
            // Dijkstra's algorithm takes the open doors from the one with the best way on.
            let mut doors: Vec<usize> =
                (0..keys).filter(|key| set >> key & 1 == 1).map(|key| marks + key).collect();
            while let Some(index) =
                (0..doors.len()).max_by(|&a, &b| best[doors[a]].total_cmp(&best[doors[b]]))
            {
                let door = doors.swap_remove(index);
                let onward = best[door];
                best.iter_mut()
                    .zip(edges)
                    .for_each(|(best, edges)| *best = best.larger(edges[door] + onward));
            }
            let row = &mut rest[set * (marks + 1)..][..=marks];
            row[..marks].copy_from_slice(&best[..marks]);
            row[marks] = best[starts];
        }
        Ok(Self { marks, rest })
    }

    /// The bound for a path that has collected a `set` of keys and visits, and stands on those in `here`. If that is
    /// none, the path is at its start.
    pub fn after(&self, set: u16, here: u16) -> f64 {
        self.rest[usize::from(set) * (self.marks + 1) + self.marks.min(here.trailing_zeros() as usize)]
    }
}

/// The best gain from some cells to every cell, by Dijkstra's algorithm. A way may enter a door, but ends there.
fn search(
    graph: &Graph<f64>,
    automaton: &Automaton,
    sources: &[Cell],
    options: &Options,
) -> Result<Vec<f64>, Error> {
    let (stencil, mut queue, mut batch) = (graph.stencil, RadixHeap::new(), Vec::new());
    let mut totals = memory::filled(stencil.grid().len(), f64::NONE)?;
    let (index, mut meter) =
        (|(row, col): Cell| row * stencil.shape.1 + col, options.without_progress().meter(1, 1 << 14));
    for &cell in sources {
        totals[index(cell)] = 0.0;
        queue.push(0f64.rank(0.0), (0.0, cell))?;
    }
    while queue.pop(&mut batch, |(total, _): (f64, Cell)| Some(total.rank(0.0)))?.is_some() {
        for &(total, cell) in &batch {
            if total < totals[index(cell)] {
                continue;
            }
            for step in &stencil.steps {
                if let Some(to) = stencil.at(cell, step.offset).filter(|&to| totals[index(to)] < total)
                    && let Some(offer) = graph
                        .step_gain(step, to)
                        .map(|gain| total + gain)
                        .filter(|&offer| offer > totals[index(to)])
                {
                    totals[index(to)] = offer;
                    if automaton.cell_effect(to).doors() == 0 {
                        queue.push(offer.rank(0.0), (offer, to))?;
                    }
                }
            }
            meter.tick(1)?;
        }
    }
    Ok(totals)
}
