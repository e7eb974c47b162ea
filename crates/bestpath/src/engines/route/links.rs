//! Reads every state's link off the totals, as `trace` does for one path.

use super::plain::leaving;
use super::{Route, Tiled};
use crate::model::error::Error;
use crate::result::links::{FIRST_ARC, Links, SOURCE, UNREACHED};
use crate::sys::memory;
use crate::task::graph::Graph;
use crate::task::totals::{Total, Totals};

/// The code of a state that has no better state before it, until it is linked.
pub(super) const LEVEL: u16 = u16::MAX;

pub(crate) fn links<T: Tiled>(route: &Route<T>, totals: &Totals<T>) -> Result<Links, Error> {
    let (graph, stencil) = (route.graph, route.graph.stencil);
    let mut links = stencil.links()?;
    let mut level = match T::link_uphill(route, totals, &mut links.codes)? {
        Some(level) => level,
        None => link_uphill(route, totals, &mut links.codes)?,
    };
    for (cell, total) in graph.starts() {
        let state = stencil.state(cell, 0);
        if total == totals.get(state) && links.codes[state] != UNREACHED {
            level -= usize::from(std::mem::replace(&mut links.codes[state], SOURCE) == LEVEL);
        }
    }
    if level > 0 {
        link_level(route, totals, &mut links.codes)?;
    }
    Ok(links)
}

/// The link of a reached state to a better one, or else [`LEVEL`].
pub(super) fn code<T: Total>(graph: &Graph<T>, totals: &Totals<T>, state: usize) -> u16 {
    let arc = graph.uphill(totals, graph.stencil.locate(state), totals.get(state));
    arc.map_or(LEVEL, |number| FIRST_ARC + number as u16)
}

/// Returns how many states it left as [`LEVEL`].
fn link_uphill<T: Total>(route: &Route<T>, totals: &Totals<T>, codes: &mut [u16]) -> Result<usize, Error> {
    let (mut level, mut pace) = (0, route.options.without_progress().pace(codes.len(), 1 << 15));
    for (state, code) in codes.iter_mut().enumerate() {
        if totals.get(state).is_real() && totals.get(state).to_f64() >= route.floor {
            *code = self::code(route.graph, totals, state);
            level += usize::from(*code == LEVEL);
            pace.tick(1)?;
        }
    }
    Ok(level)
}

/// Floods level ground from its shores, breadth first.
fn link_level<T: Total>(route: &Route<T>, totals: &Totals<T>, codes: &mut [u16]) -> Result<(), Error> {
    let (graph, stencil) = (route.graph, route.graph.stencil);
    let (leaving, mut pace) = (leaving(stencil), route.options.without_progress().pace(codes.len(), 1 << 15));
    let (mut wave, mut next) = (Vec::new(), Vec::new());
    for state in totals.reached.clone().filter(|&state| codes[state] == LEVEL) {
        let (cell, heading) = stencil.locate(state);
        let inner = stencil.is_inner(cell);
        let is_linked = |arc: &&_| {
            stencil
                .source(state, cell, inner, arc)
                .is_some_and(|before| !matches!(codes[before], LEVEL | UNREACHED))
        };
        if let Some(shore) =
            stencil.arcs[heading].iter().filter(is_linked).find_map(|arc| graph.tight(totals, cell, arc))
        {
            memory::push(&mut wave, stencil.locate(shore))?;
        }
        pace.tick(1)?;
    }
    while !wave.is_empty() {
        pace.tick(wave.len())?;
        for (cell, heading) in wave.drain(..) {
            let (state, inner) = (stencil.state(cell, heading), stencil.is_inner(cell));
            for (arc, number) in &leaving[heading] {
                if let Some(after) =
                    stencil.target(state, cell, inner, arc).filter(|&after| codes[after] == LEVEL)
                    && let Some(to) = stencil.at(cell, stencil.steps[arc.step].offset)
                    && graph.offer(totals.get(state), arc, to) == Some(totals.get(after))
                {
                    codes[after] = FIRST_ARC + number;
                    memory::push(&mut next, (to, arc.to))?;
                }
            }
        }
        std::mem::swap(&mut wave, &mut next);
    }
    Ok(())
}
