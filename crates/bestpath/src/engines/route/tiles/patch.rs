//! One tile with its surroundings, copied out where vectors can work on it.
//!
//! It is held twice, upright and transposed, so that all four ways are sweeps over rows.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Simd;

use super::super::Route;
use super::super::links::LEVEL;
use super::Worker;
use super::round::Rim;
use super::schedule::{SEEDED, Turn, Visit, Wake};
use super::sheet::{ALL, PITCH, SIDE, Sheet, place, transpose, transpose_halo};
use super::sweep::{Taps, link};
use crate::engines::strip::Strip;
use crate::model::element::with_slice;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::offsets::LONGEST;
use crate::sys::memory;
use crate::sys::simd::{prefetch_far, widest};
use crate::task::load::{Lane, load_patch};
use crate::task::stencil::Plane;
use crate::task::totals::{Total, Totals};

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
    fn place(&mut self, (down, across): (usize, usize)) {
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
    fn cells(&self) -> (Range<usize>, Range<usize>) {
        self.within(0)
    }

    #[inline(always)]
    fn place_of(&self, (row, col): Cell) -> usize {
        place(row as isize - self.corner.0 as isize, col as isize - self.corner.1 as isize)
    }

    #[inline(always)]
    fn total(&self, cell: Cell) -> f64 {
        self.views[0][0].0[self.place_of(cell)]
    }

    /// Whether any of the tile's packed totals is set.
    fn is_reached(&self, totals: &[f64]) -> bool {
        let ((mut rows, cols), width) = (self.cells(), self.route.graph.stencil.shape.1);
        rows.any(|row| {
            totals[row * width..][cols.clone()].iter().fold(0, |any, total| any | total.to_bits()) != 0
        })
    }

    /// Asks for the memory of a tile that may come next, whose rows the processor cannot foresee.
    #[inline(always)]
    fn expect<T>(&self, (down, across): (usize, usize), totals: &[T]) {
        let (stencil, left) = (self.route.graph.stencil, across * SIDE);
        let (height, width) = stencil.shape;
        let rows = (down * SIDE).saturating_sub(1)..height.min(down * SIDE + SIDE + 1);
        for first in rows.clone().map(|row| row * width + left) {
            for index in [first.wrapping_sub(1), first + 5, first + 11, first + SIDE] {
                prefetch_far(totals, index);
            }
        }
        for Plane { grid, .. } in stencil.planes.iter().filter(|plane| plane.grid.layout.col_stride != 0) {
            with_slice!(grid.data, values => for first in rows.clone().map(|row| grid.layout.index((row, left))) {
                for index in [first.wrapping_sub(1), first + SIDE / 2, first + SIDE] {
                    prefetch_far(values, index);
                }
            });
        }
    }

    /// Writes to the pages of the tile's surroundings without changing them. A fresh page that is read
    /// first is mapped twice, and the second time stops the other threads.
    #[inline(always)]
    fn claim(&self, totals: &[AtomicU64]) {
        let ((rows, cols), width) = (self.within(self.taps.halo), self.route.graph.stencil.shape.1);
        for row in [rows.start, rows.end - 1] {
            let _ =
                totals[row * width + cols.start].compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
        }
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
            copy(&totals[row * graph.stencil.shape.1..][cols.clone()], out, |total, out| {
                *out = read(total).packed()
            });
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
    fn load<S: Simd, T>(&mut self, simd: S, totals: &[T], read: impl Fn(&T) -> f64) {
        self.load_upright(totals, read);
        let (halo, [upright, transposed]) = (self.taps.halo as isize, &mut self.views);
        for (from, to) in upright.iter().zip(transposed) {
            transpose(simd, from, to, ALL, ALL);
            transpose_halo(from, to, halo);
        }
    }

    /// Relaxes the tile until no step improves it, given the `sides` that have news. Returns the rows and
    /// the columns that changed, and how many moves were tried on a row.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, sides: u8) -> ([u32; 2], usize) {
        let taps = self.taps;
        let (seeded, rims) = (if sides & SEEDED == 0 { 0 } else { ALL }, taps.rims());
        let news = |side: usize| (u32::from(sides >> side & 1) * rims[side % 2]) | seeded;
        let (mut pending, mut waiting) = ([news(0), news(1)], [news(2), news(3)]);
        let (mut changed, mut work, mut view) = ([seeded; 2], 0, 0);
        let [mut own, mut other] = self.views.each_mut();
        while pending != [0; 2] || waiting != [0; 2] {
            let (totals, gains) = split(own);
            let (mut rows, mut cols) = (0, 0);
            for (up, way) in taps.ways[view].iter().enumerate() {
                let todo = std::mem::take(&mut pending[up]);
                if todo == 0 {
                    continue;
                }
                let swept = if up == 0 {
                    way.sweep::<S, false>(simd, taps, totals, gains, todo)
                } else {
                    way.sweep::<S, true>(simd, taps, totals, gains, todo)
                };
                let improved = swept.rows;
                (cols, work) = (cols | swept.cols, work + swept.work);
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
    fn store(&self, totals: &[AtomicU64], changed: u32) {
        let ((rows, cols), width) = (self.cells(), self.route.graph.stencil.shape.1);
        for row in rows.filter(|row| changed >> (row - self.corner.0) & 1 == 1) {
            let new = &self.views[0][0].0[self.place_of((row, cols.start))..];
            let store =
                |(total, new): (&AtomicU64, &f64)| total.store(new.packed().to_bits(), Ordering::Relaxed);
            match totals[row * width..][cols.clone()].first_chunk::<SIDE>() {
                Some(whole) => whole.iter().zip(&new[..SIDE]).for_each(store),
                None => totals[row * width..][cols.clone()].iter().zip(new).for_each(store),
            }
        }
    }

    /// What the changed rows and columns offer to the tiles below, above, to the right and to the left.
    #[inline(always)]
    fn offers<S: Simd>(&mut self, simd: S, changed: [u32; 2]) -> [Wake; 4] {
        let (mut wakes, worst) = ([Wake::NONE; 4], self.route.graph.stencil.takes_worst());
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
    fn link<S: Simd>(&mut self, simd: S, totals: &[f64], band: &mut [u16]) -> usize {
        self.load_upright(totals, |&total| total);
        let (stencil, (rows, cols)) = (self.route.graph.stencil, self.cells());
        let (totals, gains) = split(&mut self.views[0]);
        let mut level = 0;
        for (row, out) in (0..rows.len()).zip(band.chunks_mut(stencil.shape.1)) {
            let codes = link(simd, self.route, &self.taps.all, totals, gains, place(row as isize, 0));
            level += codes.iter().filter(|&&code| code == LEVEL).count();
            match out[cols.clone()].first_chunk_mut() {
                Some(whole) => *whole = codes,
                None => out[cols.clone()].copy_from_slice(&codes[..cols.len()]),
            }
        }
        level
    }
}

impl Worker for Patch<'_> {
    fn visit(&mut self, totals: &[AtomicU64], turn: Turn) -> Visit {
        widest!(self.route.isa, simd => visit(simd, self.route, self, totals, turn))
    }

    fn link_slab(&mut self, totals: &Totals<f64>, band: usize, codes: &mut [u16]) -> usize {
        let (route, mut level) = (self.route, 0);
        for across in 0..route.graph.stencil.shape.1.div_ceil(SIDE) {
            self.place((band, across));
            self.expect((band, across + 1), &totals.packed);
            if self.is_reached(&totals.packed) {
                level += widest!(route.isa, simd => self.link(simd, &totals.packed, codes));
                if let Some(rim) = Rim::of(route.graph, self.cells()) {
                    rim.link(totals, codes, &mut level);
                }
            }
        }
        level
    }
}

#[inline(always)]
fn visit<S: Simd>(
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
        others: rim.map_or(Vec::new(), |rim| rim.send(totals)),
        end,
        work,
    }
}

/// The length of a row with the usual surroundings is spelled out, so that its loop is unrolled.
#[inline(always)]
fn copy<T>(from: &[T], to: &mut [f64], each: impl Fn(&T, &mut f64)) {
    const USUAL: usize = SIDE + 2;
    let done = if from.len() >= USUAL { USUAL } else { 0 };
    if done > 0 {
        from[..USUAL].iter().zip(&mut to[..USUAL]).for_each(|(from, to)| each(from, to));
    }
    from[done..].iter().zip(&mut to[done..]).for_each(|(from, to)| each(from, to));
}
