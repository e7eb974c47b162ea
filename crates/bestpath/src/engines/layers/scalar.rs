//! Settles a stage one state at a time. It serves every automaton, and is the scalar twin of the tiles.
//!
//! Where no step gains, the queue is ordered by total, which makes this Dijkstra's algorithm. Where no path can
//! loop, it is in topological order, and the values may be anything.

use bestpath_base::memory;

use super::crossings::{Crossings, Seed};
use super::order::TopologicalOrder;
use super::store::{Address, Store};
use super::{LayerSearch, Wanted};
use crate::engines::radix_heap::RadixHeap;
use crate::graph::automaton::stage::{Effect, Stage};
use crate::graph::totals::Total;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::ProgressMeter;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    row: u32,
    col: u32,
    layer: u32,
}

pub(super) struct Scalar<'a, T> {
    search: &'a LayerSearch<'a, T>,
    order: Option<TopologicalOrder>,
    /// No total is better than this.
    top: T,
    queue: RadixHeap<Entry>,
}

impl<'a, T: Total> Scalar<'a, T> {
    pub fn new(search: &'a LayerSearch<'a, T>, order: Option<TopologicalOrder>) -> Self {
        let starts = search.graph.starts().filter(|_| !T::FLOAT);
        let top = starts.fold(T::NONE, |top, (_, total)| top.larger(total));
        Self { search, order, top, queue: RadixHeap::new() }
    }

    #[inline(always)]
    fn key(&self, cell: Cell, layer: usize, total: T) -> u64 {
        self.order.as_ref().map_or_else(|| total.rank(self.top), |order| order.rank(cell, layer))
    }

    #[inline(always)]
    fn push(&mut self, (row, col): Cell, layer: usize, total: T) -> Result<(), Error> {
        let key = self.key((row, col), layer, total);
        self.queue.push(key, Entry { key, row: row as u32, col: col as u32, layer: layer as u32 })
    }

    /// Goes on from the states that the stage has changed so far. An end raises the `floor`.
    pub fn settle(
        &mut self,
        store: &mut Store<T>,
        stage: Stage,
        floor: &mut f64,
        meter: &mut ProgressMeter,
    ) -> Result<(), Error> {
        let (search, layout, mut batch) = (self.search, store.layout, Vec::new());
        let barring = search.automaton.stages.barring_bits(stage);
        self.queue.restart();
        for tile in store.open_tiles()? {
            store.changed(tile).try_for_each(|(cell, layer, total)| self.push(cell, layer, total))?;
        }
        while self.queue.pop(&mut batch, |entry| Some(entry.key))?.is_some() {
            for &Entry { key, row, col, layer } in &batch {
                let (cell, layer) = ((row as usize, col as usize), layer as usize);
                let Address { tile, slot } = layout.address(cell, layer);
                let total = store.blocks[tile as usize].get(slot as usize);
                if key != self.key(cell, layer, total) || !search.is_promising(cell, total, *floor) {
                    continue;
                } else if key == u64::MAX {
                    // The keys of these integer totals have overflowed, so the queue cannot tell them apart.
                    return Err(Error::Overflow);
                } else if self.order.is_none()
                    && matches!(search.wanted, Wanted::Ends(ends, _) if ends.contains(cell))
                    && let Some(ending) = search.ending(stage, cell, layer, total)
                {
                    *floor = floor.max(ending.to_f64());
                }
                each_step(search, cell, layer, |effect, to, next, offer| {
                    let Address { tile, slot } = layout.address(to, next);
                    let (block, slot) = (&mut store.blocks[tile as usize], slot as usize);
                    // Where no step gains, the step's gain need not be read to see that it cannot help.
                    if effect.0 & barring != 0 || (self.order.is_none() && block.get(slot) > total) {
                        return Ok(());
                    }
                    let Some(offer) = offer(total).filter(|&offer| search.improves(block, slot, offer))
                    else {
                        return Ok(());
                    };
                    let is_queued = block.is_changed(slot)
                        && self.key(to, next, block.get(slot)) == self.key(to, next, offer);
                    block.open(tile as usize, &store.pool)?;
                    block.set(slot, offer);
                    if is_queued { Ok(()) } else { self.push(to, next, offer) }
                })?;
                meter.tick(1)?;
            }
        }
        Ok(())
    }

    /// Collects the steps that lead from a tile to later stages.
    pub fn cross(
        &self,
        store: &Store<T>,
        stage: Stage,
        tile: usize,
        floor: f64,
        crossings: &mut Crossings<T>,
    ) -> Result<(), Error> {
        let crossing_bits = self.search.automaton.stages.crossing_bits(stage);
        for (cell, layer, total) in store.changed(tile) {
            each_step(self.search, cell, layer, |effect, to, next, offer| {
                if effect.0 & crossing_bits == 0 {
                    return Ok(());
                }
                let (crossing, address) = (crossings.with(effect), store.layout.address(to, next));
                let known = store.blocks[address.tile as usize].get(address.slot as usize);
                let is_needed = |&total: &T| {
                    self.search.is_promising(to, total, floor) && (!crossing.is_dominated || total >= known)
                };
                match crossing.is_allowed.then(|| offer(total)).flatten().filter(is_needed) {
                    Some(total) => Ok(memory::push(&mut crossing.seeds, Seed { address, total })?),
                    None => Ok(()),
                }
            })?;
        }
        Ok(())
    }
}

/// Calls `visit` for each edge out of a state, with its effect, the cell and the layer that it enters, and a
/// function from the total before it to its offer.
#[inline(always)]
fn each_step<T: Total>(
    search: &LayerSearch<T>,
    cell: Cell,
    layer: usize,
    mut visit: impl FnMut(Effect, Cell, usize, &dyn Fn(T) -> Option<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    let LayerSearch { graph, automaton, .. } = *search;
    for &(bundle, turn) in &automaton.outgoing[layer] {
        let bundle = &automaton.bundles[bundle];
        let action = &automaton.actions[bundle.action];
        if let Some(to) = graph.stencil.at(cell, action.offset) {
            let offer = |total| graph.sum(total, turn, automaton.gain(graph, action, cell, to)?, to);
            visit(automaton.effect(action, cell, to), to, bundle.to, &offer)?;
        }
    }
    Ok(())
}
