//! Reads one path off the totals, from its end.
//!
//! The step before is the first whose offer is the very total that the state has, and that comes from a
//! better one. On level ground, where steps cost nothing or rounding absorbs them, there is none, and
//! following equal totals could go round in a circle. So that is crossed by a search of its own.
//!
//! The end's own level may be only partly settled. So every total that is no better counts as the
//! end's, and the path depends on the better ones alone.

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::result::path::Path;
use crate::sys::memory;
use crate::sys::simd::prefetch;
use crate::task::endpoints::Endpoints;
use crate::task::graph::Graph;
use crate::task::options::{Options, Pace};
use crate::task::stencil::Arc;
use crate::task::totals::{Total, Totals};

/// A cell and a heading.
type State = (Cell, usize);

/// In `onward`: the search began here.
const ROOT: u8 = u8::MAX;
/// How far ahead in a wave to prefetch.
const AHEAD: usize = 8;

struct Tracer<'a, T> {
    graph: &'a Graph<'a, T>,
    totals: &'a Totals<T>,
    /// No total counts as worse than this.
    floor: T,
    pace: Pace<'a>,
    /// For each state that a search has passed, one more than the step that leads back toward its root.
    onward: Vec<u8>,
    /// The source that is nearest to the first level ground, once that has come.
    anchor: Option<Option<Cell>>,
}

/// The best path to a state, from there back to its source.
pub(crate) fn trace<T: Total>(
    graph: &Graph<T>,
    totals: &Totals<T>,
    end: usize,
    options: &Options,
) -> Result<Path, Error> {
    let (stencil, mut tracer) = (graph.stencil, Tracer::new(graph, totals, totals.get(end), options));
    let mut state = stencil.locate(end);
    let mut path = Path::wrapping(state.0, stencil.rules.wrap, stencil.shape);
    while !tracer.begins(state) {
        tracer.expect(state, 4);
        let (uphill, level);
        let arcs = match tracer.uphill(state) {
            Some(arc) => {
                uphill = [arc];
                &uphill[..]
            }
            None => {
                level = tracer.cross_level(state)?;
                &level
            }
        };
        for arc in arcs {
            let (down, right) = stencil.steps[arc.step].offset;
            path.go((-down, -right), 1)?;
            state = (path.end(), arc.from);
        }
    }
    Ok(path)
}

/// Of the paths whose worst cell is `total`, one with the fewest steps. No one tree holds those.
pub(crate) fn fewest_steps<T: Total>(
    graph: &Graph<T>,
    totals: &Totals<T>,
    ends: &Endpoints,
    total: T,
    options: &Options,
) -> Result<Path, Error> {
    let stencil = graph.stencil;
    let is_good = |cell| totals.get(stencil.state(cell, 0)) >= total;
    let roots = ends.cells().filter(|&cell| is_good(cell)).map(|cell| (cell, 0));
    let passes = |cell, arc: &Arc, before| {
        let step = &stencil.steps[arc.step];
        before >= total
            && ((step.pairs.len() == 1 && step.gates.is_empty()) || graph.step_gain(step, cell).is_some())
    };
    let (start, arcs) =
        Tracer::new(graph, totals, T::NONE, options)
            .breadth_first(roots, passes, |_, (cell, _)| graph.start(cell).is_some())?;
    let mut path = Path::wrapping(start, stencil.rules.wrap, stencil.shape);
    arcs.iter().try_for_each(|arc| path.go(stencil.steps[arc.step].offset, 1))?;
    Ok(path)
}

impl<'a, T: Total> Tracer<'a, T> {
    fn new(graph: &'a Graph<'a, T>, totals: &'a Totals<T>, floor: T, options: &Options<'a>) -> Self {
        Self {
            graph,
            totals,
            floor,
            pace: options.without_progress().pace(totals.packed.len(), 1 << 16),
            onward: Vec::new(),
            anchor: None,
        }
    }

    #[inline(always)]
    fn total(&self, (cell, heading): State) -> T {
        self.totals.get(self.graph.stencil.state(cell, heading)).larger(self.floor)
    }

    #[inline]
    fn begins(&self, state: State) -> bool {
        state.1 == 0 && self.graph.start(state.0) == Some(self.total(state))
    }

    #[inline]
    fn uphill(&self, state: State) -> Option<&'a Arc> {
        let number = self.graph.uphill(self.totals, state, self.total(state))?;
        Some(&self.graph.stencil.arcs[state.1][number])
    }

    /// Asks for the totals so many rows above and below, which the processor does not foresee.
    #[inline(always)]
    fn expect(&self, (cell, heading): State, rows: usize) {
        let stencil = self.graph.stencil;
        let (state, apart) = (stencil.state(cell, heading), stencil.state((rows, 0), 0));
        for index in [state.wrapping_sub(apart), state.wrapping_add(apart)] {
            prefetch(&self.totals.packed, index);
        }
    }

    #[inline]
    fn is_shore(&self, state: State) -> bool {
        self.begins(state) || self.uphill(state).is_some()
    }

    /// The arcs that lead back from a state to where its level ground ends.
    fn cross_level(&mut self, from: State) -> Result<Vec<&'a Arc>, Error> {
        let (graph, level) = (self.graph, self.total(from));
        let passes =
            |cell, arc: &Arc, before| before == level && graph.offer(level, arc, cell) == Some(level);
        if let Some(arcs) = self.head_for_source(from, passes)? {
            return Ok(arcs);
        }
        let (_, mut arcs) = self.breadth_first([from].into_iter(), passes, Self::is_shore)?;
        arcs.reverse();
        Ok(arcs)
    }

    /// Open ground needs no search: each step can lead nearer to the nearest source.
    fn head_for_source(
        &mut self,
        mut state: State,
        passes: impl Fn(Cell, &Arc, T) -> bool,
    ) -> Result<Option<Vec<&'a Arc>>, Error> {
        let (graph, mut arcs) = (self.graph, Vec::new());
        let nearest = || {
            graph
                .starts()
                .map(|(cell, _)| cell)
                .min_by_key(|&cell| graph.stencil.squared_distance(cell, state.0))
        };
        let Some(anchor) = *self.anchor.get_or_insert_with(nearest) else { return Ok(None) };
        while !self.is_shore(state) {
            let (cell, heading) = state;
            let ways =
                graph.stencil.arcs[heading].iter().filter_map(|arc| Some((arc, graph.before(cell, arc)?)));
            let nearer = ways.filter(|&(arc, before)| {
                graph.stencil.squared_distance(before, anchor) < graph.stencil.squared_distance(cell, anchor)
                    && passes(cell, arc, self.total((before, arc.from)))
                    && graph.cell_gain(before).is_some()
            });
            let Some((arc, before)) =
                nearer.min_by_key(|&(_, before)| graph.stencil.squared_distance(before, anchor))
            else {
                return Ok(None);
            };
            memory::push(&mut arcs, arc)?;
            state = (before, arc.from);
        }
        Ok(Some(arcs))
    }

    /// Searches against the steps that pass, given the cell that they enter and the total before.
    /// Returns the first cell that is a goal, and the arcs from there to a root. Straight moves come
    /// first, which keeps the path straight.
    fn breadth_first(
        &mut self,
        roots: impl Iterator<Item = State>,
        passes: impl Fn(Cell, &Arc, T) -> bool,
        is_goal: impl Fn(&Self, State) -> bool,
    ) -> Result<(Cell, Vec<&'a Arc>), Error> {
        let (graph, stencil) = (self.graph, self.graph.stencil);
        if self.onward.is_empty() {
            self.onward = memory::zeroed(self.totals.packed.len())?;
        }
        let (mut wave, mut next) = (memory::collect(roots)?, Vec::new());
        wave.iter().for_each(|&(cell, heading)| self.onward[stencil.state(cell, heading)] = ROOT);
        while !wave.is_empty() {
            for (position, &(cell, heading)) in wave.iter().enumerate() {
                if let Some(&soon) = wave.get(position + AHEAD) {
                    self.expect(soon, 0);
                    self.expect(soon, 1);
                }
                if is_goal(self, (cell, heading)) {
                    return Ok((cell, self.to_root((cell, heading))?));
                }
                let (state, inner) = (stencil.state(cell, heading), stencil.is_inner(cell));
                for arc in &stencil.arcs[heading] {
                    if let Some(before) = stencil.source(state, cell, inner, arc)
                        && self.onward[before] == 0
                        && passes(cell, arc, self.totals.get(before).larger(self.floor))
                        && let Some(there) = graph.before(cell, arc)
                    {
                        self.onward[before] = arc.step as u8 + 1;
                        memory::push(&mut next, (there, arc.from))?;
                    }
                }
            }
            self.pace.tick(wave.len())?;
            std::mem::swap(&mut wave, &mut next);
            next.clear();
        }
        Err(Error::Internal("a total has no path".into()))
    }

    fn to_root(&self, (mut cell, mut heading): State) -> Result<Vec<&'a Arc>, Error> {
        let (stencil, mut arcs) = (self.graph.stencil, Vec::new());
        loop {
            let step = usize::from(self.onward[stencil.state(cell, heading)]) - 1;
            let Some(arc) = stencil.arcs.iter().flatten().find(|arc| (arc.step, arc.from) == (step, heading))
            else {
                return Ok(arcs);
            };
            memory::push(&mut arcs, arc)?;
            (cell, heading) =
                (stencil.rules.wrap.step(stencil.shape, cell, stencil.steps[step].offset), arc.to);
        }
    }
}
