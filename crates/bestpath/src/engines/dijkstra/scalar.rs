//! Dijkstra's algorithm, one state at a time. It is the scalar twin of the tiles, and takes over if they give up.

use bestpath_base::memory;

use super::Dijkstra;
use crate::engines::radix_heap::RadixHeap;
use crate::graph::totals::{Total, Totals};
use crate::model::error::Error;

/// States between two looks at the cancel flag.
const CHECK_EVERY: usize = 1 << 14;

pub(super) fn totals<T: Total>(
    &Dijkstra { graph, ends, mut floor, target, options, .. }: &Dijkstra<T>,
) -> Result<Totals<T>, Error> {
    let stencil = graph.stencil;
    let mut totals = Totals::<T>::new(stencil.states()?)?;
    let mut settled = memory::zeroed::<u64>(totals.packed.len().div_ceil(64))?;
    let is_settled = |settled: &[u64], state: usize| settled[state / 64] >> (state % 64) & 1 == 1;
    let (mut queue, mut batch) = (RadixHeap::new(), Vec::new());
    let top =
        if T::FLOAT { T::NONE } else { graph.starts().fold(T::NONE, |top, (_, total)| top.larger(total)) };
    for (cell, total) in graph.starts() {
        totals.set(stencil.state(cell, 0), total);
        queue.push(total.rank(top), stencil.state(cell, 0) as u32)?;
    }

    let (mut meter, mut last) = (options.meter(totals.packed.len(), CHECK_EVERY), u64::MAX);
    // An entry is only a state, whose key is looked up in the totals. That keeps a wide frontier small.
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
            let (cell, total) = (stencil.locate(state).0, totals.get(state));
            if total.to_f64() < floor || (target == Some(cell) && rank < u64::MAX) {
                return Ok(totals);
            } else if rank == u64::MAX && !stencil.is_bottleneck() {
                // The keys of these integer totals have overflowed, so the queue cannot tell them apart.
                return Err(Error::Overflow);
            } else if ends.is_some_and(|ends| ends.contains(cell)) {
                (last, floor) = (rank, total.to_f64());
            }
            let inner = stencil.is_inner(cell);
            for edge in &stencil.edges[0] {
                let Some(next) =
                    stencil.head(state, cell, inner, edge).filter(|&next| !is_settled(&settled, next))
                else {
                    continue;
                };
                let to = stencil.rules.wrap.step(stencil.shape, cell, stencil.steps[edge.step].offset);
                let known = totals.get(next);
                if let Some(offer) = graph.offer(total, edge, to).filter(|&offer| offer > known) {
                    totals.set(next, offer);
                    if !known.is_real() || queue.slot(known.rank(top)) != queue.slot(offer.rank(top)) {
                        queue.push(offer.rank(top), next as u32)?;
                    }
                }
            }
            meter.tick(1)?;
        }
    }
    Ok(totals)
}
