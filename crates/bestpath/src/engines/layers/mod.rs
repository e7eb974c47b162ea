//! Best paths under the rules with state, and with a turn cost.
//!
//! The search runs on the product of the grid and the [automaton](crate::graph::automaton). It takes the stages in
//! order, and does three things with each:
//!
//! 1. It writes the stage's *seeds* into the `store`. They are the starts, or offers from earlier stages.
//! 2. It relaxes the steps that stay within the stage until no total changes. `tiles` does that with vectors and
//!    threads, and `scalar` one state at a time. Rounded addition is monotone, so both get the same bits.
//! 3. It collects the `crossings`: the steps that lead to later stages, whose seeds they become.
//!
//! Once an end is reached, its total is a *floor*, and worse totals are not needed. Paths are read off the totals
//! afterwards, by `trace`.
//!
//! Applies to: sums on a grid, where no step gains or no path can loop. Time and memory: O(states that are reached
//! and not dominated), at 8 bytes a state.

mod crossings;
mod endings;
mod foresight;
mod order;
mod scalar;
mod store;
mod tiles;
mod trace;

#[cfg(test)]
mod tests;

use bestpath_base::memory;
use bestpath_base::simd::Isa;
use crossings::{Crossings, Seed, Waiting};
use order::TopologicalOrder;
pub(crate) use order::has_cycle_of_stays;
use scalar::Scalar;
pub(crate) use store::State;
use store::{Address, Block, Layout, Store};
pub(crate) use tiles::LayersOnTiles;
pub(crate) use trace::{Reached, Tracer};

use crate::engines::rest_bound::RestBound;
use crate::engines::tour_bound::TourBound;
use crate::graph::Graph;
use crate::graph::automaton::Automaton;
use crate::graph::automaton::stage::{Effect, Stage};
use crate::graph::totals::{Total, Totals};
use crate::input::endpoints::Endpoints;
use crate::input::range::InputRange;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::Options;
use crate::result::solution::Method;

/// If a stage has changed fewer states than this in an average tile, the next stage is not worth the tiles.
const SPARSE_TILE: usize = 12;
/// A bound is summed in another order than a total, so rounding may set them apart. It cannot do so by this share of
/// a sum of costs, even over a billion steps.
pub(crate) const BOUND_TOLERANCE: f64 = 1e-6;

/// How the states of a stage are settled.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Settling {
    /// By tiles, where no step gains.
    Tiles(Isa),
    Dijkstra,
    Topological,
}

/// The cells where the best total is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// The best of these.
    Ends(&'a Endpoints, Pruning<'a>),
    /// Each cell whose total is no worse than this floor.
    Cells(f64),
}

/// Lets a search for the best end leave out the states that cannot lead there.
#[derive(Clone, Copy)]
pub(crate) struct Pruning<'a> {
    pub rest: Option<&'a RestBound>,
    pub tour: Option<&'a TourBound>,
    /// An end with a worse total is not wanted.
    pub floor: f64,
}

impl Pruning<'_> {
    pub const NONE: Self = Self { rest: None, tour: None, floor: f64::NEG_INFINITY };
}

/// Which states the search may drop, because a state of an earlier stage dominates them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Drops {
    Dominated,
    /// A count of the best paths needs the states that tie.
    StrictlyWorse,
    /// A count of all paths needs all.
    Nothing,
}

#[derive(Clone, Copy)]
pub(crate) struct LayerSearch<'a, T> {
    pub graph: &'a Graph<'a, T>,
    pub automaton: &'a Automaton,
    pub range: InputRange,
    pub settling: Settling,
    pub wanted: Wanted<'a>,
    pub drops: Drops,
    /// [`TILE_BUDGET`](crate::engines::dijkstra::TILE_BUDGET), except in tests.
    pub budget: usize,
    pub options: &'a Options<'a>,
}

/// What a search leaves behind.
pub(crate) struct Searched<'a, T> {
    pub store: Store<'a, T>,
    /// If ends were wanted, the states where a path can end, each with its final total. Those that cannot count are
    /// left out. The best comes first, except under [`Drops::Nothing`].
    pub ends: Vec<(State, T)>,
    /// If cells were wanted, the best final total of each.
    pub totals: Totals<T>,
    /// For each of those totals, the stage and the layer of its state.
    pub best_states: Vec<[u32; 2]>,
    pub method: Method,
}

impl<'a, T: LayersOnTiles> LayerSearch<'a, T> {
    /// Searches, and lends the result to `then`.
    pub fn run<R>(&self, then: impl FnOnce(Searched<T>) -> Result<R, Error>) -> Result<R, Error> {
        let layout = Layout::new(self.graph.stencil.shape, self.automaton.layers())?;
        let mut slabs = layout.slabs();
        let searched = self
            .check_layers_fit(layout)
            .and_then(|()| Store::new(layout, &mut slabs))
            .and_then(|store| self.search(store));
        then(searched.map_err(|error| match error {
            Error::OutOfMemory { .. } if self.graph.stencil.rules.has_state() => {
                self.automaton.too_many_states().unwrap_or(error)
            }
            error => error,
        })?)
    }

    fn search<'s>(&self, store: Store<'s, T>) -> Result<Searched<'s, T>, Error> {
        let (stages, cells) = (self.automaton.stages, self.graph.stencil.grid().len());
        let (mut floor, field_cells) = match self.wanted {
            Wanted::Cells(floor) => (floor, cells),
            Wanted::Ends(_, pruning) => (pruning.floor, 0),
        };
        let order = matches!(self.settling, Settling::Topological)
            .then(|| TopologicalOrder::new(self.graph, self.automaton, self.options));
        let mut searched = Searched {
            store,
            ends: Vec::new(),
            totals: Totals::new(field_cells)?,
            best_states: memory::zeroed(field_cells)?,
            method: if order.is_some() { Method::Acyclic } else { Method::Dijkstra },
        };
        let (mut scalar, mut tiles) = (Scalar::new(self, order.transpose()?), T::tiles(self));
        let most_states = cells.saturating_mul(self.automaton.layers()).saturating_mul(stages.count());
        let mut meter = self.options.meter(most_states, 1 << 14);
        let (mut waiting, mut is_sparse) = (self.first_seeds(searched.store.layout)?, false);
        let mut waiting_seeds: usize = waiting.values().flatten().map(Vec::len).sum();

        while let Some((stage, seeds)) = waiting.pop_first() {
            let store = &mut searched.store;
            waiting_seeds -= seeds.iter().map(Vec::len).sum::<usize>();
            if !self.begin(store, stage, seeds, floor)? {
                continue;
            }
            if let Some(tiles) = tiles.as_mut().filter(|_| !is_sparse)
                && tiles.settle(store, stage, floor)?
            {
                searched.method = Method::DijkstraTiles;
            } else {
                scalar.settle(store, stage, &mut floor, &mut meter)?;
            }
            let open = store.open_tiles()?;
            open.iter().try_for_each(|&tile| self.note_endings(&mut searched, stage, tile))?;
            if let Some(&(_, best)) = searched.ends.first().filter(|_| searched.method != Method::Acyclic) {
                floor = best.to_f64();
            }
            if stages.is_single() {
                break;
            }

            let (store, changed) = (&searched.store, searched.store.count_changed(&open));
            let mut crossings = Crossings::new(stages, stage, self.drops != Drops::Nothing);
            is_sparse = changed < SPARSE_TILE * open.len();
            for tile in open {
                match &mut tiles {
                    Some(tiles) if !is_sparse => tiles.cross(store, stage, tile, floor, &mut crossings)?,
                    _ => scalar.cross(store, stage, tile, floor, &mut crossings)?,
                }
            }
            waiting_seeds += crossings
                .deliver(&mut waiting, |later, effect| self.floor_for_seeds(later, effect, floor))?;
            meter.tick(changed)?;
            let bytes = waiting_seeds * size_of::<Seed<T>>() + 100 * waiting.len();
            let foreseen =
                if floor == f64::NEG_INFINITY { self.foreseen_bytes(store, &waiting, changed) } else { 0 };
            store.layout.check_size(store.finished_bytes + bytes as u64 + foreseen)?;
        }
        Ok(searched)
    }
}

impl<T: Total> LayerSearch<'_, T> {
    fn first_seeds(&self, layout: Layout) -> Result<Waiting<T>, Error> {
        let mut waiting = Waiting::new();
        for (cell, total) in self.graph.starts() {
            for stage in self.automaton.stages.first(self.automaton.cell_effect(cell)) {
                let seeds = &mut waiting.entry(stage).or_insert_with(|| vec![Vec::new()])[0];
                for (layer, charge) in self.automaton.entries.iter().enumerate() {
                    let Some(charge) = *charge else { continue };
                    memory::push(
                        seeds,
                        Seed { address: layout.address(cell, layer), total: total - T::from_sample(charge) },
                    )?;
                }
            }
        }
        Ok(waiting)
    }

    /// Begins a stage, and says whether any of its seeds is needed.
    fn begin(
        &self,
        store: &mut Store<T>,
        stage: Stage,
        seeds: Vec<Vec<Seed<T>>>,
        floor: f64,
    ) -> Result<bool, Error> {
        let mut seeds = seeds.into_iter().flatten().filter(|seed| seed.total.to_f64() >= floor).peekable();
        if seeds.peek().is_none() {
            return Ok(false);
        }
        let is_dominated =
            store.stages.last().is_some_and(|&last| self.automaton.stages.dominates(last, stage));
        store.begin(stage, is_dominated && self.drops != Drops::Nothing)?;
        for Seed { address: Address { tile, slot }, total } in seeds {
            let block = &mut store.blocks[tile as usize];
            if self.improves(block, slot as usize, total) {
                block.open(tile as usize, &store.pool)?;
                block.set(slot as usize, total);
                block.best_seed = block.best_seed.larger(total);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn improves(&self, block: &Block<T>, slot: usize, offer: T) -> bool {
        offer > block.get(slot)
            || (self.drops == Drops::StrictlyWorse && offer == block.get(slot) && !block.is_changed(slot))
    }

    /// Whether a path that has this total in a cell may still end with a total that is no worse than the floor.
    #[inline(always)]
    fn is_promising(&self, cell: Cell, total: T, floor: f64) -> bool {
        match self.wanted {
            Wanted::Ends(_, Pruning { rest: Some(rest), .. }) => {
                total.to_f64() + rest.at(cell) >= floor * (1.0 + BOUND_TOLERANCE)
            }
            _ => total.to_f64() >= floor,
        }
    }

    /// The worst total that is needed of a seed which enters a `later` stage by a step with this effect.
    fn floor_for_seeds(&self, later: Stage, effect: Effect, floor: f64) -> f64 {
        match self.wanted {
            Wanted::Ends(_, Pruning { tour: Some(tour), .. }) if effect.marks() != 0 => {
                let rest = tour.after(later.marks, effect.marks());
                if rest == f64::NEG_INFINITY { f64::INFINITY } else { floor * (1.0 + BOUND_TOLERANCE) - rest }
            }
            _ => floor,
        }
    }
}
