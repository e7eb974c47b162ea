//! Which tile comes next: the one with the best offer waiting.

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bestpath_base::memory;
use bytemuck::{Pod, Zeroable};

use super::buffer::SIDE;
use super::tiling::Tiling;
use crate::graph::totals::priority;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::{Options, ProgressMeter};

/// The four low bits of `sides` stand for offers through the top, the bottom, the left and the right. This bit
/// means that any cell may have changed, as when the tile holds a source.
pub(crate) const ALL_DIRTY: u8 = 16;
/// This bit marks the first visit to a row of tiles.
const FRESH: u8 = 32;
/// Work is counted in row relaxations. Copying a tile in and out takes as long as this many.
const VISIT: usize = 200;
/// The budget begins with the allowance of so many tiles, since a few tiles may take much more than the rest.
const SPARE_TILES: usize = 64;
/// A thread takes up to this many tiles at a time, which spares the lock and lets it prefetch.
const BATCH: usize = 8;
/// It takes only one tile for each so many that wait, which keeps the search near the best order.
const FRONT_PER_TILE: usize = 12;
/// How long a thread waits when the others have all the tiles.
const PAUSE: Duration = Duration::from_micros(30);

/// What a tile offers across one of its sides.
#[derive(Clone, Copy)]
pub(crate) struct SideOffer {
    /// The best offer, less any part of the rest of the way that is sure to come.
    pub total: f64,
    /// Which of the three tiles on that side it improves.
    pub tiles: [bool; 3],
}

impl SideOffer {
    pub const NONE: Self = Self { total: f64::NEG_INFINITY, tiles: [false; 3] };
}

/// A tile to visit, by its row and column among the tiles.
pub(crate) struct Assignment {
    pub tile: (usize, usize),
    /// The sides through which its offers come.
    pub sides: u8,
    /// The tile that comes after, if that is known.
    pub next: Option<(usize, usize)>,
    /// Whether this tile is the first of its batch, and so has not been prefetched.
    pub first: bool,
    /// Whether no tile in its row has been visited.
    pub fresh: bool,
}

/// What came of visiting a tile.
pub(crate) struct Report {
    /// Downward, upward, to the right and to the left.
    pub offers: [SideOffer; 4],
    /// Any other offers, with their tiles: those that wrap around the grid, or leave a tile of a volume or of layers.
    pub others: Vec<((usize, usize), f64)>,
    /// The best total of an end in it.
    pub end: f64,
    /// The number of row relaxations.
    pub work: usize,
}

impl Default for Report {
    fn default() -> Self {
        Self { offers: [SideOffer::NONE; 4], others: Vec::new(), end: f64::NEG_INFINITY, work: 0 }
    }
}

/// When a search may stop.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// If set, the search stops as soon as this cell is settled.
    pub target: Option<Cell>,
    /// Totals that are worse than this are not needed.
    pub floor: f64,
    /// The search gives up after so many row relaxations for each tile that it has reached.
    pub budget: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct Tile {
    /// The priority of the best offer that waits, or 0 if none does.
    priority: u64,
    /// Where the offers come from.
    sides: u8,
    /// 1 while a thread visits the tile. This and the next are integers so that zeroed memory is a valid tile.
    running: u8,
    /// 1 once it has been visited.
    reached: u16,
}

pub(crate) struct Schedule<'a> {
    across: usize,
    tiles: Vec<Tile>,
    /// Whether each row of tiles has been visited.
    bands: Vec<bool>,
    /// A priority, the nearness to the target, and the tile. An entry is stale unless its tile still has that priority.
    waiting: BinaryHeap<(u64, u32, u32)>,
    /// The tile that holds the search's target. Breaking ties toward it crosses a plateau without filling it.
    target: Option<(usize, usize)>,
    running: usize,
    /// The first and the last tile that has been queued.
    woken: (usize, usize),
    /// An offer with a lower priority is not needed.
    floor: u64,
    /// What each tile that is reached adds to the work that may still be done.
    allowance: i64,
    /// The work that may still be done.
    credit: i64,
    meter: ProgressMeter<'a>,
    failure: Option<Error>,
}

impl<'a> Schedule<'a> {
    pub fn new(tiling: Tiling, stop: Stop, options: &Options<'a>) -> Result<Self, Error> {
        let [deep, high, across] = tiling.counts();
        let count = deep * high * across;
        let allowance = (stop.budget * (tiling.cells() / (SIDE * SIDE))) as i64;
        Ok(Self {
            across,
            tiles: memory::zeroed(count)?,
            bands: memory::zeroed(deep * high)?,
            waiting: BinaryHeap::new(),
            target: stop.target.map(|cell| tiling.tile_of(cell)),
            running: 0,
            woken: (usize::MAX, 0),
            floor: priority(stop.floor),
            allowance,
            credit: allowance * SPARE_TILES as i64,
            // A tile is visited about twice.
            meter: options.meter(2 * count, (1 << 17) / tiling.cells()),
            failure: None,
        })
    }

    pub fn seed(&mut self, (down, across): (usize, usize), total: f64) -> Result<(), Error> {
        self.wake(down * self.across + across, ALL_DIRTY, priority(total))
    }

    #[inline]
    fn wake(&mut self, index: usize, side: u8, priority: u64) -> Result<(), Error> {
        let tile = &mut self.tiles[index];
        (tile.sides, self.woken) = (tile.sides | side, (self.woken.0.min(index), self.woken.1.max(index)));
        if priority > tile.priority {
            tile.priority = priority;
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
        let away =
            self.target.map_or(0, |target| down.abs_diff(target.0 as u32) + across.abs_diff(target.1 as u32));
        self.waiting.push((self.tiles[index].priority, !away, index as u32));
        Ok(())
    }

    fn has_work(&self) -> bool {
        self.failure.is_none()
            && self.credit >= 0
            && self.waiting.peek().is_some_and(|&(priority, ..)| priority >= self.floor)
    }

    pub fn is_over(&self) -> bool {
        self.failure.is_some() || (self.running == 0 && !self.has_work())
    }

    /// The next tile and its sides.
    fn take(&mut self) -> Option<(usize, u8)> {
        while self.has_work() {
            let (priority, _, index) = self.waiting.pop()?;
            let tile = &mut self.tiles[index as usize];
            if priority == tile.priority && tile.running == 0 {
                self.credit += if tile.reached == 0 { self.allowance } else { 0 };
                self.running += 1;
                let Tile { sides, .. } =
                    std::mem::replace(tile, Tile { priority: 0, sides: 0, running: 1, reached: 1 });
                let fresh = !std::mem::replace(&mut self.bands[index as usize / self.across], true);
                return Some((index as usize, sides | (FRESH * u8::from(fresh))));
            }
        }
        None
    }

    fn give_back(&mut self, index: usize, visit: &Report) -> Result<(), Error> {
        (self.tiles[index].running, self.running) = (0, self.running - 1);
        // With a target, even an offer that only ties with its total is not needed.
        self.floor = self.floor.max(priority(visit.end) + u64::from(self.target.is_some()));
        self.credit -= (VISIT + visit.work) as i64;
        if self.tiles[index].priority > 0 {
            self.queue(index)?;
        }
        let across = self.across as isize;
        for (side, (offer, toward)) in visit.offers.iter().zip([across, -across, 1, -1]).enumerate() {
            for (&improved, aside) in offer.tiles.iter().zip(-1..) {
                if improved {
                    self.wake(index.wrapping_add_signed(toward + aside), 1 << side, priority(offer.total))?;
                }
            }
        }
        visit.others.iter().try_for_each(|&(tile, total)| self.seed(tile, total))?;
        self.meter.tick(1)
    }

    /// The rows of tiles that the search has touched, if it kept within its budget.
    pub fn finish(self) -> Result<Option<Range<usize>>, Error> {
        let rows = self.woken.0.min(self.woken.1) / self.across..self.woken.1 / self.across + 1;
        self.failure.map_or(Ok((self.credit >= 0).then_some(rows)), Err)
    }
}

/// Visits tiles until the search is over, or it has made so many `visits`.
pub(crate) fn work(
    schedule: &Mutex<Schedule>,
    mut visits: usize,
    mut visit: impl FnMut(Assignment) -> Result<Report, Error>,
) {
    let _guard = PanicGuard(schedule);
    let (mut taken, mut done) =
        (Vec::with_capacity(BATCH), Vec::<Result<Report, Error>>::with_capacity(BATCH));
    loop {
        let Ok(mut schedule) = schedule.lock() else { return };
        for ((index, _), visit) in taken.drain(..).zip(done.drain(..)) {
            if let Err(error) = visit.and_then(|visit| schedule.give_back(index, &visit)) {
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
            std::thread::sleep(PAUSE);
        }
        let locate = |&(index, _): &(usize, u8)| (index / across, index % across);
        for (position, tile) in taken.iter().enumerate() {
            done.push(visit(Assignment {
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
struct PanicGuard<'a, 'b>(&'a Mutex<Schedule<'b>>);

impl Drop for PanicGuard<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut schedule = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            schedule.failure = Some(Error::Internal("a thread failed".into()));
        }
    }
}
