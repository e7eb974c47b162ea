//! Settles a stage a tile at a time, with vectors and threads.
//!
//! As in [Dijkstra's search by tiles](crate::engines::dijkstra), a schedule hands out the tile with the best offer.
//! The thread that takes it locks the tile's block, and `sweep` relaxes all its layers in place until nothing changes.
//! The offers that leave the tile are then written into the blocks of its neighbours. A thread holds only one lock at
//! a time, so threads cannot wait for each other in a circle.
//!
//! Applies to: a grid that does not wrap and has no deadlines, where no step gains.

mod gains;
mod sweep;

use std::sync::{Mutex, MutexGuard, PoisonError};

use bestpath_base::simd::{Isa, widest};
use bestpath_base::{memory, threads};
use sweep::{Sweeper, Sweeps};

use super::crossings::Crossings;
use super::store::{Block, Pool, SIDE, Store};
use super::{Drops, LayerSearch, Settling, Wanted};
use crate::engines::dijkstra::schedule::{self, Report, Schedule, Stop};
use crate::engines::dijkstra::{MOST_THREADS, Tiling};
use crate::graph::automaton::stage::Stage;
use crate::graph::totals::Total;
use crate::input::load::Accumulator;
use crate::model::error::Error;

/// With more bundles of edges, a thread's buffers would outgrow the cache.
const MOST_BUNDLES: usize = 1024;
/// So many visits to the layer of a tile are over before a second thread has started.
const SINGLE_THREAD_VISITS: usize = 200;

/// Only `f64` has the tiles.
pub(crate) trait LayersOnTiles: Total {
    fn tiles<'a>(_: &'a LayerSearch<'a, Self>) -> Option<Box<dyn TileEngine<Self> + 'a>> {
        None
    }
}

impl LayersOnTiles for i128 {}

impl LayersOnTiles for f64 {
    fn tiles<'a>(search: &'a LayerSearch<'a, Self>) -> Option<Box<dyn TileEngine<Self> + 'a>> {
        let Settling::Tiles(isa) = search.settling else { return None };
        // A vector comparison cannot tell which of two equal totals belongs to the stage in hand.
        let needs_ties = search.drops != Drops::Dominated && search.automaton.stages.has_counter();
        (!isa.is_scalar() && !needs_ties && search.automaton.bundles.len() <= MOST_BUNDLES)
            .then(|| Box::new(Tiles { search, isa, sweeps: Sweeps::new(search), sweepers: Vec::new() }) as _)
    }
}

pub(crate) trait TileEngine<T> {
    /// As `Scalar::settle`. It returns `false` if it has run out of budget, and the scalar search must go on.
    fn settle(&mut self, store: &mut Store<T>, stage: Stage, floor: f64) -> Result<bool, Error>;

    /// As `Scalar::cross`.
    fn cross(
        &mut self,
        store: &Store<T>,
        stage: Stage,
        tile: usize,
        floor: f64,
        crossings: &mut Crossings<T>,
    ) -> Result<(), Error>;
}

struct Tiles<'a> {
    search: &'a LayerSearch<'a, f64>,
    isa: Isa,
    sweeps: Sweeps,
    /// One for each thread.
    sweepers: Vec<Sweeper<'a>>,
}

/// What the threads of a stage share.
struct Shared<'a, 'b, 's> {
    blocks: Vec<Mutex<&'b mut Block<'s, f64>>>,
    pool: &'b Mutex<Pool<'s, f64>>,
    sweeps: &'a Sweeps,
    stage: Stage,
    floor: f64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Tiles<'_> {
    fn ensure_first_sweeper(&mut self) -> Result<(), Error> {
        if self.sweepers.is_empty() {
            self.sweepers.push(Sweeper::new(self.search, self.isa, &self.sweeps)?);
        }
        Ok(())
    }
}

impl TileEngine<f64> for Tiles<'_> {
    fn settle(&mut self, store: &mut Store<f64>, stage: Stage, floor: f64) -> Result<bool, Error> {
        let (search, layout, (rows, cols)) = (self.search, store.layout, self.search.graph.stencil.shape);
        let quiet = search.options.without_progress();
        let options = if search.automaton.stages.is_single() { search.options } else { &quiet };
        let stop =
            Stop { target: None, floor, budget: search.budget * search.automaton.bundles.len().max(4) };
        let mut schedule =
            Schedule::new(Tiling { sides: [1, rows, cols], tile: [1, SIDE, SIDE] }, stop, options)?;
        for tile in store.open_tiles()? {
            schedule.seed((tile / layout.across, tile % layout.across), store.blocks[tile].best_seed)?;
        }
        self.ensure_first_sweeper()?;
        let blocks = memory::collect(store.blocks.iter_mut().map(Mutex::new))?;
        let shared =
            Shared { blocks, pool: &store.pool, sweeps: &self.sweeps, stage, floor: floor.max(f64::MIN) };
        let (schedule, isa) = (Mutex::new(schedule), self.isa);
        let work = |sweeper: &mut Sweeper, visits| {
            schedule::work(&schedule, visits, |assignment| {
                visit(search, isa, &shared, sweeper, assignment.tile)
            });
        };
        work(&mut self.sweepers[0], SINGLE_THREAD_VISITS.div_ceil(layout.layers));
        if !lock(&schedule).is_over() {
            for _ in self.sweepers.len()..search.options.threads().min(MOST_THREADS) {
                self.sweepers.push(Sweeper::new(search, isa, &self.sweeps)?);
            }
            threads::each(&mut self.sweepers, |sweeper| work(sweeper, usize::MAX));
        }
        Ok(schedule.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?.is_some())
    }

    fn cross(
        &mut self,
        store: &Store<f64>,
        stage: Stage,
        tile: usize,
        floor: f64,
        crossings: &mut Crossings<f64>,
    ) -> Result<(), Error> {
        self.ensure_first_sweeper()?;
        widest!(self.isa, simd => self.sweepers[0].cross(simd, store, stage, tile, floor.max(f64::MIN), crossings))
    }
}

fn visit(
    search: &LayerSearch<f64>,
    isa: Isa,
    shared: &Shared,
    sweeper: &mut Sweeper,
    (down, across): (usize, usize),
) -> Result<Report, Error> {
    let (layout, mut report) = (sweeper.layout, Report::default());
    let tile = down * layout.across + across;
    let mut block = lock(&shared.blocks[tile]);
    report.work = widest!(isa, simd => sweeper.settle(simd, shared.sweeps, &mut block, tile, shared.stage, shared.floor));
    if let Wanted::Ends(ends, _) = search.wanted {
        let endings = search.changed_at(ends, &block, layout, tile);
        let endings =
            endings.filter_map(|(cell, layer, total)| search.ending(shared.stage, cell, layer, total));
        report.end = endings.fold(f64::NONE, f64::larger);
    }
    drop(block);

    for (neighbour, offers) in sweeper.offers.iter_mut().enumerate().filter(|(_, offers)| !offers.is_empty())
    {
        let (down, across) = (down + neighbour / 3 - 1, across + neighbour % 3 - 1);
        let tile = down * layout.across + across;
        let (mut block, mut best) = (lock(&shared.blocks[tile]), f64::NONE);
        for (slot, offer) in offers.drain(..) {
            let cell = || (down * SIDE + slot / SIDE / layout.layers, across * SIDE + slot % SIDE);
            if offer > block.get(slot)
                && (shared.floor == f64::MIN || search.is_promising(cell(), offer, shared.floor))
            {
                block.open(tile, shared.pool)?;
                block.set(slot, offer);
                best = best.larger(offer);
            }
        }
        report.others.extend(best.is_real().then_some(((down, across), best)));
    }
    Ok(report)
}
