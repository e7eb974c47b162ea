//! Dijkstra's algorithm, one state at a time. It is the twin of the tiles, and what they fall back on.

use super::Route;
use super::queue::Radix;
use crate::model::error::Error;
use crate::sys::memory;
use crate::task::stencil::{Arc, Stencil};
use crate::task::totals::{Total, Totals};

/// States between two looks at the cancel flag.
const CHECK_EVERY: usize = 1 << 14;

/// The arcs out of each heading, with their numbers among those into the next.
pub(super) fn leaving(stencil: &Stencil) -> Vec<Vec<(Arc, u16)>> {
    let mut leaving = vec![Vec::new(); stencil.headings()];
    for (&arc, number) in stencil.arcs.iter().flat_map(|arcs| arcs.iter().zip(0..)) {
        leaving[arc.from].push((arc, number));
    }
    leaving
}

pub(super) fn totals<T: Total>(
    &Route { graph, ends, mut floor, aim, options, .. }: &Route<T>,
) -> Result<Totals<T>, Error> {
    let (stencil, leaving) = (graph.stencil, leaving(graph.stencil));
    let mut totals = Totals::<T>::new(stencil.states()?)?;
    let mut settled = memory::zeroed::<u64>(totals.packed.len().div_ceil(64))?;
    let is_settled = |settled: &[u64], state: usize| settled[state / 64] >> (state % 64) & 1 == 1;
    let (mut queue, mut batch) = (Radix::new(), Vec::new());
    let top =
        if T::FLOAT { T::NONE } else { graph.starts().fold(T::NONE, |top, (_, total)| top.larger(total)) };
    for (cell, total) in graph.starts() {
        totals.set(stencil.state(cell, 0), total);
        queue.push(total.rank(top), stencil.state(cell, 0) as u32)?;
    }

    let (mut pace, mut last) = (options.pace(totals.packed.len(), CHECK_EVERY), u64::MAX);
    // Entries hold no key, which keeps a wide frontier small.
    while let Some(rank) = queue.pop(&mut batch, |state| {
        (!is_settled(&settled, state as usize)).then(|| totals.get(state as usize).rank(top))
    })? {
        if rank > last {
            break;
        }
        for state in batch.iter().map(|&state| state as usize) {
            if is_settled(&settled, state) {
                continue;
            }
            settled[state / 64] |= 1 << (state % 64);
            let ((cell, heading), total) = (stencil.locate(state), totals.get(state));
            if total.to_f64() < floor || (aim == Some(cell) && rank < u64::MAX) {
                return Ok(totals);
            } else if rank == u64::MAX && !stencil.takes_worst() {
                // From here on the queue cannot tell totals apart.
                return Err(Error::Overflow);
            } else if ends.is_some_and(|ends| ends.contains(cell)) {
                (last, floor) = (rank, total.to_f64());
            }
            let inner = stencil.is_inner(cell);
            for (arc, _) in &leaving[heading] {
                let Some(next) =
                    stencil.target(state, cell, inner, arc).filter(|&next| !is_settled(&settled, next))
                else {
                    continue;
                };
                let to = stencil.rules.wrap.step(stencil.shape, cell, stencil.steps[arc.step].offset);
                let known = totals.get(next);
                if let Some(offer) = graph.offer(total, arc, to).filter(|&offer| offer > known) {
                    totals.set(next, offer);
                    if !known.is_real() || queue.slot(known.rank(top)) != queue.slot(offer.rank(top)) {
                        queue.push(offer.rank(top), next as u32)?;
                    }
                }
            }
            pace.tick(1)?;
        }
    }
    Ok(totals)
}
