//! One tile with its surroundings, copied out where vectors can work on it.
//!
//! It is held twice, upright and transposed, so that all four ways are sweeps over rows. A step belongs
//! to the sweep that it mostly points along, and a sweep redoes only the rows that have news before them.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};
use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::super::Route;
use super::super::links::LEVEL;
use super::schedule::{SEEDED, Wake};
use crate::engines::strip::{Strip, Tap, WIDTH};
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::offsets::{LONGEST, Offset};
use crate::result::links::{FIRST_ARC, UNREACHED};
use crate::sys::memory;
use crate::task::load::{Lane, load_patch};
use crate::task::stencil::{Stencil, Step};
use crate::task::totals::Total;

pub(super) const SIDE: usize = WIDTH;
/// A bit for each row.
const ALL: u32 = (1 << SIDE) - 1;
const PITCH: usize = SIDE + 2 * LONGEST;
/// The odd end keeps sheets from lying whole pages apart, where the processor confuses their places.
const SHEET: usize = PITCH * PITCH + 136;

/// Where a cell of the tile or its surroundings is in a sheet.
#[inline(always)]
fn place(row: isize, col: isize) -> usize {
    (row + LONGEST as isize) as usize * PITCH + (col + LONGEST as isize) as usize
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Sheet([f64; SHEET]);

/// A step, as one of the two views has it.
struct Move {
    offset: Offset,
    /// From the place that it enters to the one that it leaves.
    source: usize,
    tap: Tap,
}

impl Move {
    fn new(step: &Step, transposed: bool) -> Self {
        let view = |(down, right): Offset| if transposed { (right, down) } else { (down, right) };
        let delta = |(down, right): Offset| (down * PITCH as isize + right) as usize;
        let tap = Tap::new(step, |plane, cell| delta(view(cell)).wrapping_add(plane * SHEET));
        Self { offset: view(step.offset), source: delta(view(step.offset)).wrapping_neg(), tap }
    }

    #[inline(always)]
    fn offer<S: Simd>(&self, simd: S, totals: &[f64], gains: &[f64], at: usize, worst: bool) -> Strip<S> {
        Strip::load(simd, totals, at.wrapping_add(self.source)).after(self.tap.gain(simd, gains, at), worst)
    }
}

/// The moves that go down, or up, in one view.
struct Way {
    moves: Vec<Move>,
    /// So many of the first are this sweep's own. The rest count only where they come from another tile.
    own: usize,
}

/// A stencil, laid out on the sheets.
pub(super) struct Taps {
    /// By view, and then down and up.
    ways: [[Way; 2]; 2],
    /// Upright, in the stencil's order.
    all: Vec<Move>,
    /// How far the surroundings go.
    halo: usize,
}

impl Taps {
    pub fn new(stencil: &Stencil) -> Self {
        let moves = |transposed| stencil.steps.iter().map(move |step| Move::new(step, transposed));
        let way = |transposed, sign| {
            let mut moves: Vec<Move> =
                moves(transposed).filter(|step| step.offset.0.signum() == sign).collect();
            let is_own = |step: &Move| step.offset.0.abs() >= step.offset.1.abs();
            moves.sort_by_key(|step| !is_own(step));
            Way { own: moves.partition_point(is_own), moves }
        };
        let ways = [false, true].map(|transposed| [1, -1].map(|sign| way(transposed, sign)));
        Self { ways, all: moves(false).collect(), halo: stencil.span().0.max(stencil.span().1).max(1) }
    }

    /// The rows that a change in these rows is news to: below them, and above them.
    #[inline(always)]
    fn after(&self, rows: u32) -> [u32; 2] {
        let (mut below, mut above) = (rows << 1, rows >> 1);
        for _ in 1..self.halo {
            (below, above) = (below | below << 1, above | above >> 1);
        }
        [below & ALL, above]
    }

    /// The rows that steps from outside can enter: at the top, and at the bottom.
    #[inline(always)]
    fn rims(&self) -> [u32; 2] {
        [ALL >> (SIDE - self.halo), (ALL << (SIDE - self.halo)) & ALL]
    }
}

pub(super) struct Patch<'a> {
    route: &'a Route<'a, f64>,
    taps: &'a Taps,
    /// The tile's first cell.
    corner: Cell,
    /// For each view, the totals and then the gains of each plane.
    views: [Vec<Sheet>; 2],
}

#[inline(always)]
fn split(view: &mut [Sheet]) -> (&mut [f64], &[f64]) {
    let (totals, gains) = view.split_at_mut(1);
    (&mut totals[0].0, bytemuck::cast_slice(gains))
}

impl<'a> Patch<'a> {
    pub fn new(route: &'a Route<'a, f64>, taps: &'a Taps) -> Result<Self, Error> {
        let view = || memory::zeroed(1 + route.graph.stencil.planes.len());
        Ok(Self { route, taps, corner: (0, 0), views: [view()?, view()?] })
    }

    #[inline(always)]
    pub fn place(&mut self, (down, across): (usize, usize)) {
        self.corner = (down * SIDE, across * SIDE);
    }

    /// The tile's rows and columns, and so many more on each side, as far as the grid has them.
    #[inline(always)]
    fn within(&self, more: usize) -> (Range<usize>, Range<usize>) {
        let along = |first: usize, side: usize| first.saturating_sub(more)..side.min(first + SIDE + more);
        let (rows, cols) = self.route.graph.stencil.shape;
        (along(self.corner.0, rows), along(self.corner.1, cols))
    }

    #[inline(always)]
    pub fn cells(&self) -> (Range<usize>, Range<usize>) {
        self.within(0)
    }

    #[inline(always)]
    fn place_of(&self, (row, col): Cell) -> usize {
        place(row as isize - self.corner.0 as isize, col as isize - self.corner.1 as isize)
    }

    #[inline(always)]
    pub fn total(&self, cell: Cell) -> f64 {
        self.views[0][0].0[self.place_of(cell)]
    }

    /// Whether any of the tile's packed totals is set.
    pub fn is_reached(&self, totals: &[f64]) -> bool {
        let ((mut rows, cols), width) = (self.cells(), self.route.graph.stencil.shape.1);
        rows.any(|row| {
            totals[row * width..][cols.clone()].iter().fold(0, |any, total| any | total.to_bits()) != 0
        })
    }

    /// Fills the upright view. `read` gives a packed total.
    #[inline(always)]
    fn load_upright<T>(&mut self, totals: &[T], read: impl Fn(&T) -> f64) {
        let (halo, Route { graph, extent, .. }) = (self.taps.halo, self.route);
        let (rows, cols) = self.within(halo);
        let first = self.place_of((rows.start, cols.start));
        if rows.len().min(cols.len()) < SIDE + 2 * halo {
            let used = place(-(halo as isize), -(halo as isize))
                ..place((SIDE + halo - 1) as isize, (SIDE + halo) as isize);
            self.views[0].iter_mut().for_each(|sheet| sheet.0[used.clone()].fill(f64::NONE));
        }
        let (own, planes) = self.views[0].split_at_mut(1);
        for (row, out) in rows.clone().zip(own[0].0[first..].chunks_mut(PITCH)) {
            for (out, total) in out.iter_mut().zip(&totals[row * graph.stencil.shape.1..][cols.clone()]) {
                *out = read(total).packed();
            }
        }
        for (index, (sheet, plane)) in planes.iter_mut().zip(&graph.stencil.planes).enumerate() {
            let walls = if index == 0 { extent.values.walls } else { extent.prices.walls };
            load_patch(
                &plane.grid,
                plane.negate,
                walls,
                (rows.clone(), cols.clone()),
                &mut sheet.0[first..],
                PITCH,
            );
        }
    }

    #[inline(always)]
    pub fn load<S: Simd, T>(&mut self, simd: S, totals: &[T], read: impl Fn(&T) -> f64) {
        self.load_upright(totals, read);
        let (halo, [upright, transposed]) = (self.taps.halo as isize, &mut self.views);
        for (from, to) in upright.iter().zip(transposed) {
            transpose(simd, from, to, ALL, ALL);
            for ring in 1..=halo {
                for line in [-ring, SIDE as isize - 1 + ring] {
                    for along in -ring..SIDE as isize + ring {
                        to.0[place(along, line)] = from.0[place(line, along)];
                        to.0[place(line, along)] = from.0[place(along, line)];
                    }
                }
            }
        }
    }

    /// Relaxes the tile until no step improves it, given the `sides` that have news. Returns the rows and
    /// the columns that changed, and how many moves were tried on a row.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, sides: u8) -> ([u32; 2], usize) {
        let (taps, worst) = (self.taps, self.route.graph.stencil.takes_worst());
        let (seeded, rims) = (if sides & SEEDED == 0 { 0 } else { ALL }, taps.rims());
        let news = |side: usize| (u32::from(sides >> side & 1) * rims[side % 2]) | seeded;
        let (mut pending, mut waiting) = ([news(0), news(1)], [news(2), news(3)]);
        let (mut changed, mut work, mut view) = ([seeded; 2], 0, 0);
        let [mut own, mut other] = self.views.each_mut();
        while pending != [0; 2] || waiting != [0; 2] {
            let (totals, gains) = split(own);
            let (mut rows, mut cols) = (0, 0);
            for (up, way) in taps.ways[view].iter().enumerate() {
                let (mut todo, mut improved) = (std::mem::take(&mut pending[up]), 0);
                while todo != 0 {
                    let row = if up == 0 { todo.trailing_zeros() } else { todo.ilog2() };
                    let moves = if rims[up] >> row & 1 == 1 { &way.moves } else { &way.moves[..way.own] };
                    let at = place(row as isize, 0);
                    let old = Strip::load(simd, totals, at);
                    let mut best = old;
                    for step in moves {
                        best = best.or_better(step.offer(simd, totals, gains, at, worst));
                    }
                    (todo, work) = (todo ^ 1 << row, work + moves.len());
                    let better = best.above(old).bits();
                    if better != 0 {
                        best.store(totals, at);
                        (todo, improved, cols) =
                            (todo | taps.after(1 << row)[up], improved | 1 << row, cols | better);
                    }
                }
                pending[1 - up] |= taps.after(improved)[1 - up];
                rows |= improved;
            }
            transpose(simd, &own[0], &mut other[0], rows, cols);
            let [right, left] = taps.after(cols);
            (changed[view], changed[1 - view]) = (changed[view] | rows, changed[1 - view] | cols);
            (pending, waiting) = ([waiting[0] | right, waiting[1] | left], pending);
            (own, other, view) = (other, own, 1 - view);
        }
        (changed, work)
    }

    #[inline(always)]
    pub fn store(&self, totals: &[AtomicU64], changed: u32) {
        let ((rows, cols), width) = (self.cells(), self.route.graph.stencil.shape.1);
        for row in rows.filter(|row| changed >> (row - self.corner.0) & 1 == 1) {
            let new = &self.views[0][0].0[self.place_of((row, cols.start))..];
            for (total, new) in totals[row * width..][cols.clone()].iter().zip(new) {
                total.store(new.packed().to_bits(), Ordering::Relaxed);
            }
        }
    }

    /// What the changed rows and columns offer to the tiles below, above, to the right and to the left.
    #[inline(always)]
    pub fn offers<S: Simd>(&mut self, simd: S, changed: [u32; 2]) -> [Wake; 4] {
        let (mut wakes, worst) =
            ([Wake { total: f64::NONE, tiles: [false; 3] }; 4], self.route.graph.stencil.takes_worst());
        for (side, wake) in wakes.iter_mut().enumerate() {
            let (view, up) = (side / 2, side % 2);
            let rows = changed[view] & self.taps.rims()[1 - up];
            if rows == 0 {
                continue;
            }
            let (totals, gains) = split(&mut self.views[view]);
            // A bit for each column that is improved, from that which is LONGEST before the tile.
            let (mut best, mut cols) = (Strip::none(simd), 0u32);
            for step in &self.taps.ways[view][up].moves {
                let (down, right) = step.offset;
                let sources = if up == 0 { SIDE as isize - down..SIDE as isize } else { 0..-down };
                for row in sources.filter(|row| rows >> row & 1 == 1) {
                    let at = place(row + down, right);
                    let offer = step.offer(simd, totals, gains, at, worst);
                    let better = offer.above(Strip::load(simd, totals, at));
                    best = better.pick(best.or_better(offer), best);
                    cols |= better.bits() << (LONGEST as isize + right);
                }
            }
            // The tiles at the corners are woken from above or below.
            let corner = |cols: u32| view == 0 && cols != 0;
            let tiles = [
                corner(cols << (SIDE + LONGEST)),
                cols >> LONGEST & ALL != 0,
                corner(cols >> (SIDE + LONGEST)),
            ];
            *wake = Wake { total: best.best(), tiles };
        }
        wakes
    }

    /// Sets the tile's codes in its band of rows, and returns how many it left as [`LEVEL`].
    #[inline(always)]
    pub fn link<S: Simd>(&mut self, simd: S, totals: &[f64], band: &mut [u16]) -> usize {
        self.load_upright(totals, |&total| total);
        let (stencil, (rows, cols)) = (self.route.graph.stencil, self.cells());
        let (totals, gains) = split(&mut self.views[0]);
        let (mut level, mut lanes) = (0, [0.0; SIDE]);
        for (row, out) in (0..rows.len()).zip(band.chunks_mut(stencil.shape.1)) {
            let at = place(row as isize, 0);
            let own = Strip::load(simd, totals, at);
            let mut codes = Strip::code(simd, LEVEL);
            for (number, step) in self.taps.all.iter().enumerate().rev() {
                let uphill = Strip::load(simd, totals, at.wrapping_add(step.source)).above(own);
                let tight = step.offer(simd, totals, gains, at, stencil.takes_worst()).equals(own);
                codes = uphill.and(tight).pick(Strip::code(simd, FIRST_ARC + number as u16), codes);
            }
            let needless = Strip::splat(simd, self.route.floor.max(f64::MIN)).above(own);
            needless.pick(Strip::code(simd, UNREACHED), codes).store(&mut lanes, 0);
            let codes = lanes.map(|code| code.to_bits() as u16);
            level += codes.iter().filter(|&&code| code == LEVEL).count();
            match out[cols.clone()].first_chunk_mut() {
                Some(whole) => *whole = codes,
                None => out[cols.clone()].copy_from_slice(&codes[..cols.len()]),
            }
        }
        level
    }
}

/// Copies the squares of four by four cells in which some of the `rows` meet some of the `cols`.
#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &Sheet, to: &mut Sheet, rows: u32, cols: u32) {
    for top in [0, 4, 8, 12] {
        for left in [0, 4, 8, 12] {
            if rows >> top & 15 == 0 || cols >> left & 15 == 0 {
                continue;
            }
            let (source, target) = (&from.0[place(top, left)..], &mut to.0[place(left, top)..]);
            let (a, b) =
                (f64x4::from_slice(simd, &source[..4]), f64x4::from_slice(simd, &source[PITCH..][..4]));
            let (c, d) = (
                f64x4::from_slice(simd, &source[2 * PITCH..][..4]),
                f64x4::from_slice(simd, &source[3 * PITCH..][..4]),
            );
            let ((low_ac, high_ac), (low_bd, high_bd)) = (a.interleave(c), b.interleave(d));
            let ((first, second), (third, fourth)) = (low_ac.interleave(low_bd), high_ac.interleave(high_bd));
            for (row, line) in [first, second, third, fourth].iter().enumerate() {
                line.store_slice(&mut target[row * PITCH..][..4]);
            }
        }
    }
}
