//! Which tile comes next: the one with the best offer waiting.

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

use super::super::Route;
use super::sheet::SIDE;
use super::tiling::Tiling;
use crate::model::error::Error;
use crate::sys::memory;
use crate::task::options::Pace;
use crate::task::totals::Total;

/// Among a tile's sides, after the top, bottom, left and right: it holds a source.
pub(super) const SEEDED: u8 = 16;
/// And after that: it is the first of its row of tiles.
const FRESH: u8 = 32;
/// Work is counted in moves tried on a row. Copying a tile in and out is worth this many.
const VISIT: usize = 200;
/// A few tiles may be much worse than the rest.
const GRACE: usize = 64;
/// A thread takes up to this many tiles at a time, which spares the lock and lets it prefetch,
const BATCH: usize = 8;
/// but only one for each so many that wait, which keeps it near the best order.
const FRONT_PER_TILE: usize = 12;
/// How long a thread waits when the others have all the tiles.
const NAP: Duration = Duration::from_micros(30);

/// What a tile offers across one of its sides.
#[derive(Clone, Copy)]
pub(super) struct Wake {
    /// The best offer.
    pub total: f64,
    /// Which of the three tiles on that side it improves.
    pub tiles: [bool; 3],
}

impl Wake {
    pub const NONE: Self = Self { total: f64::NEG_INFINITY, tiles: [false; 3] };
}

/// A tile to visit, by its row and column among the tiles.
pub(super) struct Turn {
    pub tile: (usize, usize),
    /// Where its offers come from.
    pub sides: u8,
    /// The tile that comes after, if that is known.
    pub next: Option<(usize, usize)>,
    /// Whether this one was not announced so.
    pub first: bool,
    /// Whether no tile in its row has been visited.
    pub fresh: bool,
}

/// What came of visiting a tile.
pub(super) struct Visit {
    /// Downward, upward, to the right and to the left.
    pub offers: [Wake; 4],
    /// Any other offers, with their tiles: those that lead round the grid, or out of a brick.
    pub others: Vec<((usize, usize), f64)>,
    /// The best total of an end in it.
    pub end: f64,
    pub work: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Tile {
    /// Of the best offer that waits; 0 if none does.
    promise: u64,
    /// Where the offers come from.
    sides: u8,
    running: u8,
    reached: u16,
}

/// It is higher the better the total is.
fn promise(total: f64) -> u64 {
    !total.rank(0.0)
}

pub(super) struct Schedule<'a> {
    across: usize,
    tiles: Vec<Tile>,
    /// Whether each row of tiles has been visited.
    bands: Vec<bool>,
    /// A promise, the nearness to the aim, and the tile. It is stale unless the tile still has that promise.
    waiting: BinaryHeap<(u64, u32, u32)>,
    /// The tile that holds the route's aim. Heading for it crosses level ground without filling it.
    aim: Option<(usize, usize)>,
    running: usize,
    /// The first and the last tile that was woken.
    woken: (usize, usize),
    /// No tile is needed for a lower promise.
    floor: u64,
    /// What each tile that is reached adds to the work that may still be done.
    allowance: isize,
    credit: isize,
    pace: Pace<'a>,
    failure: Option<Error>,
}

impl<'a> Schedule<'a> {
    pub fn new(route: &Route<'a, f64>, tiling: Tiling) -> Result<Self, Error> {
        let [deep, high, across] = tiling.counts();
        let count = deep * high * across;
        let allowance = (route.budget
            * route.graph.stencil.steps.len().max(4)
            * (tiling.cells() / (SIDE * SIDE))) as isize;
        Ok(Self {
            across,
            tiles: memory::zeroed(count)?,
            bands: memory::zeroed(deep * high)?,
            waiting: BinaryHeap::new(),
            aim: route.aim.map(|cell| tiling.tile_of(cell)),
            running: 0,
            woken: (usize::MAX, 0),
            floor: promise(route.floor),
            allowance,
            credit: allowance * GRACE as isize,
            // A tile is visited about twice.
            pace: route.options.pace(2 * count, (1 << 17) / tiling.cells()),
            failure: None,
        })
    }

    pub fn seed(&mut self, (down, across): (usize, usize), total: f64) -> Result<(), Error> {
        self.wake(down * self.across + across, SEEDED, promise(total))
    }

    #[inline]
    fn wake(&mut self, index: usize, side: u8, promise: u64) -> Result<(), Error> {
        let tile = &mut self.tiles[index];
        (tile.sides, self.woken) = (tile.sides | side, (self.woken.0.min(index), self.woken.1.max(index)));
        if promise > tile.promise {
            tile.promise = promise;
            if tile.running == 0 {
                return self.queue(index);
            }
        }
        Ok(())
    }

    #[inline]
    fn queue(&mut self, index: usize) -> Result<(), Error> {
        if self.waiting.len() == self.waiting.capacity() {
            memory::taken(32 * self.waiting.len())?;
            let more = self.waiting.len().max(64);
            memory::attempt(|| self.waiting.try_reserve(more))
                .map_err(|_| Error::OutOfMemory { bytes: 32 * more as u128 })?;
        }
        let (down, across) = (index as u32 / self.across as u32, index as u32 % self.across as u32);
        let away = self.aim.map_or(0, |aim| down.abs_diff(aim.0 as u32) + across.abs_diff(aim.1 as u32));
        self.waiting.push((self.tiles[index].promise, !away, index as u32));
        Ok(())
    }

    fn has_work(&self) -> bool {
        self.failure.is_none()
            && self.credit >= 0
            && self.waiting.peek().is_some_and(|&(promise, ..)| promise >= self.floor)
    }

    pub fn is_over(&self) -> bool {
        self.failure.is_some() || (self.running == 0 && !self.has_work())
    }

    /// The next tile and its sides.
    fn take(&mut self) -> Option<(usize, u8)> {
        while self.has_work() {
            let (promise, _, index) = self.waiting.pop()?;
            let tile = &mut self.tiles[index as usize];
            if promise == tile.promise && tile.running == 0 {
                self.credit += if tile.reached == 0 { self.allowance } else { 0 };
                self.running += 1;
                let Tile { sides, .. } =
                    std::mem::replace(tile, Tile { promise: 0, sides: 0, running: 1, reached: 1 });
                let fresh = !std::mem::replace(&mut self.bands[index as usize / self.across], true);
                return Some((index as usize, sides | (FRESH * u8::from(fresh))));
            }
        }
        None
    }

    fn give_back(&mut self, index: usize, visit: &Visit) -> Result<(), Error> {
        (self.tiles[index].running, self.running) = (0, self.running - 1);
        self.floor = self.floor.max(promise(visit.end) + u64::from(self.aim.is_some()));
        self.credit -= (VISIT + visit.work) as isize;
        if self.tiles[index].promise > 0 {
            self.queue(index)?;
        }
        let across = self.across as isize;
        for (side, (wake, toward)) in visit.offers.iter().zip([across, -across, 1, -1]).enumerate() {
            for (&improved, aside) in wake.tiles.iter().zip(-1..) {
                if improved {
                    self.wake(index.wrapping_add_signed(toward + aside), 1 << side, promise(wake.total))?;
                }
            }
        }
        visit.others.iter().try_for_each(|&(tile, total)| self.seed(tile, total))?;
        self.pace.tick(1)
    }

    /// The rows of tiles that the search has touched, if it kept within its budget.
    pub fn finish(self) -> Result<Option<Range<usize>>, Error> {
        let rows = self.woken.0.min(self.woken.1) / self.across..self.woken.1 / self.across + 1;
        self.failure.map_or(Ok((self.credit >= 0).then_some(rows)), Err)
    }
}

/// Visits tiles until the search is over, or it has made so many `visits`.
pub(super) fn work(schedule: &Mutex<Schedule>, mut visits: usize, mut visit: impl FnMut(Turn) -> Visit) {
    let _guard = Deserter(schedule);
    let (mut taken, mut done) = (Vec::with_capacity(BATCH), Vec::with_capacity(BATCH));
    loop {
        let Ok(mut schedule) = schedule.lock() else { return };
        for ((index, _), visit) in taken.drain(..).zip(done.drain(..)) {
            if let Err(error) = schedule.give_back(index, &visit) {
                schedule.failure = Some(error);
            }
        }
        let wanted = (schedule.waiting.len() / FRONT_PER_TILE).clamp(1, BATCH).min(visits);
        taken.extend(std::iter::from_fn(|| schedule.take()).take(wanted));
        let (across, over) = (schedule.across, schedule.is_over());
        drop(schedule);
        if over || visits == 0 {
            return;
        } else if taken.is_empty() {
            std::thread::sleep(NAP);
        }
        let locate = |&(index, _): &(usize, u8)| (index / across, index % across);
        for (position, tile) in taken.iter().enumerate() {
            done.push(visit(Turn {
                tile: locate(tile),
                sides: tile.1,
                next: taken.get(position + 1).map(locate),
                first: position == 0,
                fresh: tile.1 & FRESH != 0,
            }));
        }
        visits -= taken.len();
    }
}

/// If a thread panics, the others must not wait for its tile.
struct Deserter<'a, 'b>(&'a Mutex<Schedule<'b>>);

impl Drop for Deserter<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut schedule = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            schedule.failure = Some(Error::Internal("a thread failed".into()));
        }
    }
}
