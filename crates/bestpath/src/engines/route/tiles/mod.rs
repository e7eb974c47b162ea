//! The totals of a route, a tile at a time.
//!
//! Dijkstra's order waits on a cache miss and a mispredicted branch for every cell. Here the tile with
//! the best waiting offer is copied out with its surroundings and relaxed with vectors until nothing
//! changes, and then wakes the tiles that its edge improves. Any number of threads can do that at once.
//!
//! Applies to: steps that have one heading, on a grid that is not thin.

mod patch;
mod round;
mod schedule;
mod sheet;
mod sweep;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use patch::Patch;
use round::Rim;
use schedule::{SEEDED, Schedule, Turn, Visit};
use sheet::SIDE;
use sweep::Taps;

use super::Route;
use crate::model::error::Error;
use crate::model::offsets::LONGEST;
use crate::sys::simd::widest;
use crate::sys::threads;
use crate::task::load::Lane;
use crate::task::totals::{Total, Totals};

/// On a grid with a shorter side, most of a tile would lie outside it.
const THINNEST: usize = 2;
/// A search that ends within so many visits is over before a thread has started.
const VISITS_ALONE: usize = 200;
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

fn applies(route: &Route<f64>) -> bool {
    let stencil = route.graph.stencil;
    let (span, (rows, cols)) = (stencil.span(), stencil.shape);
    stencil.headings() == 1
        && !route.isa.is_plain()
        && span.0.max(span.1) <= LONGEST
        && rows.min(cols) >= THINNEST
}

fn patches<'a>(route: &'a Route<'a, f64>, taps: &'a Taps, count: usize) -> Result<Vec<Patch<'a>>, Error> {
    (0..count.min(MOST_THREADS)).map(|_| Patch::new(route, taps)).collect()
}

impl Tiled for f64 {
    fn totals(route: &Route<Self>) -> Result<Option<Totals<Self>>, Error> {
        if !applies(route) {
            return Ok(None);
        }
        let (stencil, taps) = (route.graph.stencil, Taps::new(route.graph.stencil));
        let (mut totals, mut schedule) = (Totals::new(stencil.states()?)?, Schedule::new(route)?);
        for (cell, total) in route.graph.starts() {
            totals.set(stencil.state(cell, 0), total);
            schedule.seed((cell.0 / SIDE, cell.1 / SIDE), total)?;
        }
        let (shared, schedule) = (shared(&mut totals.packed), Mutex::new(schedule));
        let work = |patch: &mut Patch, visits| {
            schedule::work(
                &schedule,
                visits,
                |turn| widest!(route.isa, simd => visit(simd, route, patch, shared, turn)),
            );
        };
        work(&mut Patch::new(route, &taps)?, VISITS_ALONE);
        if !schedule.lock().is_ok_and(|schedule| schedule.is_over()) {
            threads::each(&mut patches(route, &taps, route.options.threads())?, |patch| {
                work(patch, usize::MAX)
            });
        }
        let bands = schedule.into_inner().unwrap_or_else(PoisonError::into_inner).finish()?;
        let state = |band: usize| stencil.state((stencil.shape.0.min(band * SIDE), 0), 0);
        Ok(bands.map(|bands| Totals { reached: state(bands.start)..state(bands.end), ..totals }))
    }

    fn link_uphill(
        route: &Route<Self>,
        totals: &Totals<Self>,
        codes: &mut [u16],
    ) -> Result<Option<usize>, Error> {
        if !applies(route) {
            return Ok(None);
        }
        let (taps, cols) = (Taps::new(route.graph.stencil), route.graph.stencil.shape.1);
        let threads = if codes.len() < VISITS_ALONE * SIDE * SIDE { 1 } else { route.options.threads() };
        let level = AtomicUsize::new(0);
        threads::chunks(&mut patches(route, &taps, threads)?, codes, SIDE * cols, |patch, band, codes| {
            for across in (0..cols.div_ceil(SIDE)).filter(|_| totals.reached.contains(&(band * SIDE * cols)))
            {
                patch.place((band, across));
                patch.expect((band, across + 1), &totals.packed);
                if patch.is_reached(&totals.packed) {
                    let mut left = widest!(route.isa, simd => patch.link(simd, &totals.packed, codes));
                    if let Some(rim) = Rim::of(route.graph, patch.cells()) {
                        rim.link(totals, codes, &mut left);
                    }
                    level.fetch_add(left, Ordering::Relaxed);
                }
            }
            if route.options.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
        })?;
        Ok(Some(level.into_inner()))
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

#[inline(always)]
fn visit<S: fearless_simd::Simd>(
    simd: S,
    route: &Route<f64>,
    patch: &mut Patch,
    totals: &[AtomicU64],
    Turn { tile, sides, next, first, fresh }: Turn,
) -> Visit {
    if first {
        patch.expect(tile, totals);
    }
    patch.place(tile);
    if fresh {
        patch.claim(totals);
    }
    let rim = Rim::of(route.graph, patch.cells());
    let sides = if rim.as_ref().is_some_and(|rim| rim.receive(totals)) { sides | SEEDED } else { sides };
    patch.load(simd, totals, |total| f64::from_bits(total.load(Ordering::Relaxed)));
    if let Some(next) = next {
        patch.expect(next, totals);
    }
    let (changed, work) = patch.settle(simd, sides);
    patch.store(totals, changed[0]);
    let (rows, cols) = patch.cells();
    let mut end = f64::NONE;
    if let Some(ends) = route.ends.filter(|ends| ends.next_row(rows.start) < rows.end) {
        for row in rows {
            end = ends.in_span(row, cols.clone()).fold(end, |end, col| end.larger(patch.total((row, col))));
        }
    }
    Visit {
        offers: patch.offers(simd, changed),
        round: rim.map_or(Vec::new(), |rim| rim.send(totals)),
        end,
        work,
    }
}
