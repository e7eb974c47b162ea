//! The totals of a route, a tile at a time.
//!
//! Dijkstra's order waits on a cache miss and a mispredicted branch for every cell. Here the tile with
//! the best waiting offer is copied out with its surroundings and relaxed with vectors until nothing
//! changes, and then wakes the tiles that its edge improves. Any number of threads can do that at once.
//!
//! Applies to: steps that have one heading, on a grid that is not thin; and unit steps in a volume, whose
//! tiles are bricks.

mod brick;
mod patch;
mod round;
mod schedule;
mod sheet;
mod sweep;
mod tiling;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use brick::{Brick, Fan};
use patch::Patch;
use schedule::{Schedule, Turn, Visit};
use sweep::Taps;
use tiling::Tiling;

use super::Route;
use crate::model::error::Error;
use crate::model::offsets::LONGEST;
use crate::sys::threads;
use crate::task::totals::{Total, Totals};

/// On a grid with a shorter side, most of a tile would lie outside it.
const THINNEST: usize = 2;
/// A search that visits no more cells than this is over before a thread has started.
const CELLS_ALONE: usize = 51_200;
/// More would mostly wait for the schedule.
const MOST_THREADS: usize = 8;

/// The fast paths of an accumulator type. `None` leaves the work to the plain twin.
pub(crate) trait Tiled: Total {
    fn totals(_: &Route<Self>) -> Result<Option<Totals<Self>>, Error> {
        Ok(None)
    }

    /// Links each state that has a better one before it, and counts the others.
    fn link_uphill(_: &Route<Self>, _: &Totals<Self>, _codes: &mut [u16]) -> Result<Option<usize>, Error> {
        Ok(None)
    }
}

impl Tiled for i128 {}

/// What one thread needs to work on tiles.
trait Worker: Send {
    /// Relaxes a tile.
    fn visit(&mut self, totals: &[AtomicU64], turn: Turn) -> Visit;
    /// Sets the codes of one [slab](Tiling::slab), and returns how many it left level.
    fn link_slab(&mut self, totals: &Totals<f64>, slab: usize, codes: &mut [u16]) -> usize;
}

type Recruit<'a> = dyn Fn() -> Result<Box<dyn Worker + 'a>, Error> + 'a;

/// Does `work` with the kind of tile that suits the route, if one does.
fn on_tiles<T>(
    route: &Route<f64>,
    work: impl for<'a> FnOnce(Tiling, &'a Recruit<'a>) -> Result<Option<T>, Error>,
) -> Result<Option<T>, Error> {
    let stencil = route.graph.stencil;
    let (span, (rows, cols)) = (stencil.span(), stencil.shape);
    if stencil.headings() > 1 || route.isa.is_plain() || rows.min(cols) < THINNEST {
        return Ok(None);
    }
    match stencil.rules.fold.as_deref().filter(|fold| fold.sides.len() > 2) {
        Some(fold) => match Fan::new(stencil, fold) {
            Some(fan) => work(fan.tiling, &|| Ok(Box::new(Brick::new(route, &fan)?))),
            None => Ok(None),
        },
        None if span.0.max(span.1) <= LONGEST => {
            let (tiling, taps) =
                (Tiling { sides: [1, rows, cols], tile: [1, sheet::SIDE, sheet::SIDE] }, Taps::new(stencil));
            work(tiling, &|| Ok(Box::new(Patch::new(route, &taps)?)))
        }
        None => Ok(None),
    }
}

fn crew<'a>(recruit: &Recruit<'a>, count: usize) -> Result<Vec<Box<dyn Worker + 'a>>, Error> {
    (0..count.min(MOST_THREADS)).map(|_| recruit()).collect()
}

impl Tiled for f64 {
    fn totals(route: &Route<Self>) -> Result<Option<Totals<Self>>, Error> {
        on_tiles(route, |tiling, recruit| {
            let stencil = route.graph.stencil;
            let (mut totals, mut schedule) = (Totals::new(stencil.states()?)?, Schedule::new(route, tiling)?);
            for (cell, total) in route.graph.starts() {
                totals.set(stencil.state(cell, 0), total);
                schedule.seed(tiling.tile_of(cell), total)?;
            }
            let (shared, schedule) = (shared(&mut totals.packed), Mutex::new(schedule));
            let work = |worker: &mut dyn Worker, visits| {
                schedule::work(&schedule, visits, |turn| worker.visit(shared, turn));
            };
            work(&mut *recruit()?, CELLS_ALONE / tiling.cells());
            if !schedule.lock().is_ok_and(|schedule| schedule.is_over()) {
                threads::each(&mut crew(recruit, route.options.threads())?, |worker| {
                    work(&mut **worker, usize::MAX)
                });
            }
            let bands = schedule.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?;
            Ok(bands.map(|bands| Totals { reached: tiling.states(bands), ..totals }))
        })
    }

    fn link_uphill(
        route: &Route<Self>,
        totals: &Totals<Self>,
        codes: &mut [u16],
    ) -> Result<Option<usize>, Error> {
        on_tiles(route, |tiling, recruit| {
            let threads = if codes.len() < CELLS_ALONE { 1 } else { route.options.threads() };
            let (level, size, reached) = (AtomicUsize::new(0), tiling.slab(), &totals.reached);
            threads::chunks(&mut crew(recruit, threads)?, codes, size, |worker, slab, codes| {
                if slab * size < reached.end && reached.start < (slab + 1) * size {
                    level.fetch_add(worker.link_slab(totals, slab, codes), Ordering::Relaxed);
                }
                if route.options.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
            })?;
            Ok(Some(level.into_inner()))
        })
    }
}

/// A tile is written only by the thread that visits it. Another may meanwhile read a total that is out
/// of date, but that only delays the news, which comes through the schedule.
#[allow(unsafe_code)]
fn shared(totals: &mut [f64]) -> &[AtomicU64] {
    assert!(totals.as_ptr().cast::<AtomicU64>().is_aligned());
    // SAFETY: the types have one size and take any bits, and the borrow is exclusive. Converting the
    // vector instead would touch every page, which is most of the time of a short route on a huge grid.
    unsafe { std::slice::from_raw_parts(totals.as_mut_ptr().cast(), totals.len()) }
}
