//! Relaxes one tile of a grid.
//!
//! The tile and its halo are copied into two *views*, one upright and one transposed. Steps that go mostly down
//! or up are relaxed in the upright view, and steps that go mostly sideways in the transposed one. So in all
//! four directions, a sweep works on whole rows.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bestpath_base::memory;
use bestpath_base::simd::{prefetch_far, widest};
use fearless_simd::Simd;

use super::super::Dijkstra;
use super::super::predecessors::PLATEAU;
use super::Worker;
use super::buffer::{ALL, PITCH, SIDE, TileBuffer, load_planes, place, transpose, transpose_halo};
use super::rest::Rest;
use super::schedule::{ALL_DIRTY, Assignment, Report, SideOffer};
use super::sweep::{Steps2d, predecessor_codes};
use super::wrapped::WrappedEdge;
use crate::graph::stencil::Plane;
use crate::graph::totals::{Total, Totals};
use crate::graph::vector::F64x16;
use crate::input::load::Accumulator;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::offsets::LONGEST;

pub(super) struct Tile2d<'a> {
    search: &'a Dijkstra<'a, f64>,
    steps: &'a Steps2d,
    rest: Option<Rest<'a>>,
    /// The tile's first cell.
    corner: Cell,
    /// For each view, the totals and then the gains of each plane.
    views: [Vec<TileBuffer>; 2],
}

#[inline(always)]
fn split(view: &mut [TileBuffer]) -> (&mut [f64], &[f64]) {
    let (totals, gains) = view.split_at_mut(1);
    (&mut totals[0].0, bytemuck::cast_slice(gains))
}

impl<'a> Tile2d<'a> {
    pub fn new(search: &'a Dijkstra<'a, f64>, steps: &'a Steps2d) -> Result<Self, Error> {
        let view = || memory::zeroed(1 + search.graph.stencil.planes.len());
        Ok(Self { search, steps, rest: Rest::of(search), corner: (0, 0), views: [view()?, view()?] })
    }

    #[inline(always)]
    fn move_to(&mut self, (down, across): (usize, usize)) {
        self.corner = (down * SIDE, across * SIDE);
    }

    /// The tile's rows and columns, and so many more on each side, as far as the grid has them.
    #[inline(always)]
    fn within(&self, more: usize) -> (Range<usize>, Range<usize>) {
        let along = |first: usize, side: usize| first.saturating_sub(more)..side.min(first + SIDE + more);
        let (rows, cols) = self.search.graph.stencil.shape;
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

    /// Whether any of the tile's totals is set. They are [packed](Total::packed), so 0 means not reached.
    fn is_reached(&self, totals: &[f64]) -> bool {
        let ((mut rows, cols), width) = (self.cells(), self.search.graph.stencil.shape.1);
        rows.any(|row| {
            totals[row * width..][cols.clone()].iter().fold(0, |any, total| any | total.to_bits()) != 0
        })
    }

    /// Prefetches a tile that may come next, since the processor cannot predict its rows.
    #[inline(always)]
    fn prefetch<T>(&self, (down, across): (usize, usize), totals: &[T]) {
        let (stencil, left) = (self.search.graph.stencil, across * SIDE);
        let (height, width) = stencil.shape;
        let rows = (down * SIDE).saturating_sub(1)..height.min(down * SIDE + SIDE + 1);
        for first in rows.clone().map(|row| row * width + left) {
            for index in [first.wrapping_sub(1), first + 5, first + 11, first + SIDE] {
                prefetch_far(totals, index);
            }
        }
        for Plane { grid, .. } in stencil.planes.iter().filter(|plane| plane.grid.layout.col_stride != 0) {
            let (bytes, size) = grid.data.bytes();
            for first in rows.clone().map(|row| grid.layout.index((row, left))) {
                for index in [first.wrapping_sub(1), first + SIDE / 2, first + SIDE] {
                    prefetch_far(bytes, index.wrapping_mul(size));
                }
            }
        }
    }

    /// Writes to the pages of the tile's halo without changing them. A fresh page that is read
    /// first is mapped twice, and the second time stops the other threads.
    #[inline(always)]
    fn touch_pages(&self, totals: &[AtomicU64]) {
        let ((rows, cols), width) = (self.within(self.steps.halo), self.search.graph.stencil.shape.1);
        for row in [rows.start, rows.end - 1] {
            let _ =
                totals[row * width + cols.start].compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
        }
    }

    /// Fills the upright view. `read` gives a packed total.
    #[inline(always)]
    fn load_upright<T>(&mut self, totals: &[T], read: impl Fn(&T) -> f64) {
        let (halo, Dijkstra { graph, range, isa, .. }) = (self.steps.halo, self.search);
        let (rows, cols) = self.within(halo);
        let first = self.place_of((rows.start, cols.start));
        if rows.len().min(cols.len()) < SIDE + 2 * halo {
            let used = place(-(halo as isize), -(halo as isize))
                ..place((SIDE + halo - 1) as isize, (SIDE + halo) as isize);
            self.views[0].iter_mut().for_each(|buffer| buffer.0[used.clone()].fill(f64::NONE));
        }
        let (own, planes) = self.views[0].split_at_mut(1);
        for (row, out) in rows.clone().zip(own[0].0[first..].chunks_mut(PITCH)) {
            copy(&totals[row * graph.stencil.shape.1..][cols.clone()], out, |total, out| {
                *out = read(total).packed()
            });
        }
        load_planes(*isa, (graph.stencil, range), (rows, cols), planes, first);
    }

    #[inline(always)]
    fn load<S: Simd, T>(&mut self, simd: S, totals: &[T], read: impl Fn(&T) -> f64) {
        self.load_upright(totals, read);
        let (halo, [upright, transposed]) = (self.steps.halo as isize, &mut self.views);
        for (from, to) in upright.iter().zip(transposed) {
            transpose(simd, from, to, ALL, ALL);
            transpose_halo(from, to, halo);
        }
    }

    /// Relaxes the tile until no step improves it, given the `sides` through which offers have come. Returns
    /// the rows and the columns that changed, and the number of row relaxations.
    ///
    /// Sets of rows are bit masks. `pending` holds the rows that the downward and the upward sweep of the view in
    /// hand must relax, and `waiting` the same for the other view.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, sides: u8) -> ([u32; 2], usize) {
        let steps = self.steps;
        let (all_dirty, outer_rows) = (if sides & ALL_DIRTY == 0 { 0 } else { ALL }, steps.outer_rows());
        let dirty = |side: usize| (u32::from(sides >> side & 1) * outer_rows[side % 2]) | all_dirty;
        let (mut pending, mut waiting) = ([dirty(0), dirty(1)], [dirty(2), dirty(3)]);
        let (mut changed, mut work, mut view) = ([all_dirty; 2], 0, 0);
        let [mut own, mut other] = self.views.each_mut();
        while pending != [0; 2] || waiting != [0; 2] {
            let (totals, gains) = split(own);
            let (mut rows, mut cols) = (0, 0);
            for (up, sweep) in steps.sweeps[view].iter().enumerate() {
                let todo = std::mem::take(&mut pending[up]);
                if todo == 0 {
                    continue;
                }
                let swept = if up == 0 {
                    sweep.run::<S, false>(simd, steps, totals, gains, todo)
                } else {
                    sweep.run::<S, true>(simd, steps, totals, gains, todo)
                };
                let improved = swept.rows;
                (cols, work) = (cols | swept.cols, work + swept.work);
                pending[1 - up] |= steps.reached_from(improved)[1 - up];
                rows |= improved;
            }
            transpose(simd, &own[0], &mut other[0], rows, cols);
            let [right, left] = steps.reached_from(cols);
            (changed[view], changed[1 - view]) = (changed[view] | rows, changed[1 - view] | cols);
            (pending, waiting) = ([waiting[0] | right, waiting[1] | left], pending);
            (own, other, view) = (other, own, 1 - view);
        }
        (changed, work)
    }

    #[inline(always)]
    fn store(&self, totals: &[AtomicU64], changed: u32) {
        let ((rows, cols), width) = (self.cells(), self.search.graph.stencil.shape.1);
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
    fn offers<S: Simd>(&mut self, simd: S, changed: [u32; 2]) -> [SideOffer; 4] {
        let (mut offers, bottleneck) = ([SideOffer::NONE; 4], self.search.graph.stencil.is_bottleneck());
        for (side, side_offer) in offers.iter_mut().enumerate() {
            let (view, up) = (side / 2, side % 2);
            let rows = changed[view] & self.steps.outer_rows()[1 - up];
            if rows == 0 {
                continue;
            }
            let (totals, gains) = split(&mut self.views[view]);
            // A bit for each column that is improved, beginning LONGEST columns before the tile.
            let (mut best, mut cols) = (F64x16::none(simd), 0u32);
            // For each row from the side inward, a bit for each cell whose offer improves another.
            let mut givers = [0u32; LONGEST];
            for step in &self.steps.sweeps[view][up].moves {
                let (down, right) = step.offset;
                let sources = if up == 0 { SIDE as isize - down..SIDE as isize } else { 0..-down };
                for row in sources.filter(|row| rows >> row & 1 == 1) {
                    let at = place(row + down, right);
                    let offer = step.offer(simd, totals, gains, at, bottleneck);
                    let better = offer.above(F64x16::load(simd, totals, at));
                    best = better.pick(best.or_better(offer), best);
                    cols |= better.bits() << (LONGEST as isize + right);
                    givers[if up == 0 { SIDE - 1 - row as usize } else { row as usize }] |= better.bits();
                }
            }
            // The tiles at the corners get their offers in the upright view only.
            let corner = |cols: u32| view == 0 && cols != 0;
            let tiles = [
                corner(cols << (SIDE + LONGEST)),
                cols >> LONGEST & ALL != 0,
                corner(cols >> (SIDE + LONGEST)),
            ];
            let mut total = best.best();
            if let Some(rest) = &self.rest {
                let mut bound = f64::NONE;
                for (depth, mut bits) in givers.into_iter().enumerate() {
                    while bits != 0 {
                        let (row, col) =
                            (if up == 0 { SIDE - 1 - depth } else { depth }, bits.trailing_zeros() as usize);
                        let (down, right) = if view == 0 { (row, col) } else { (col, row) };
                        let cell = (self.corner.0 + down, self.corner.1 + right);
                        bound = bound
                            .larger(rest.best_final_total(cell, totals[place(row as isize, col as isize)]));
                        bits &= bits - 1;
                    }
                }
                total = total.min(bound);
            }
            *side_offer = SideOffer { total, tiles };
        }
        offers
    }

    /// Sets the tile's codes in its band of rows, and returns how many it left as [`PLATEAU`].
    #[inline(always)]
    fn set_codes<S: Simd>(&mut self, simd: S, totals: &[f64], band: &mut [u16]) -> usize {
        self.load_upright(totals, |&total| total);
        let (stencil, (rows, cols)) = (self.search.graph.stencil, self.cells());
        let (totals, gains) = split(&mut self.views[0]);
        let mut on_plateau = 0;
        for (row, out) in (0..rows.len()).zip(band.chunks_mut(stencil.shape.1)) {
            let codes =
                predecessor_codes(simd, self.search, &self.steps.all, totals, gains, place(row as isize, 0));
            on_plateau += codes.iter().filter(|&&code| code == PLATEAU).count();
            match out[cols.clone()].first_chunk_mut() {
                Some(whole) => *whole = codes,
                None => out[cols.clone()].copy_from_slice(&codes[..cols.len()]),
            }
        }
        on_plateau
    }
}

impl Worker for Tile2d<'_> {
    fn visit(&mut self, totals: &[AtomicU64], assignment: Assignment) -> Report {
        widest!(self.search.isa, simd => visit(simd, self.search, self, totals, assignment))
    }

    fn set_predecessors(&mut self, totals: &Totals<f64>, band: usize, codes: &mut [u16]) -> usize {
        let (search, mut on_plateau) = (self.search, 0);
        for across in 0..search.graph.stencil.shape.1.div_ceil(SIDE) {
            self.move_to((band, across));
            self.prefetch((band, across + 1), &totals.packed);
            if self.is_reached(&totals.packed) {
                on_plateau += widest!(search.isa, simd => self.set_codes(simd, &totals.packed, codes));
                if let Some(border) = WrappedEdge::of(search.graph, self.cells()) {
                    border.set_predecessors(totals, codes, &mut on_plateau);
                }
            }
        }
        on_plateau
    }
}

#[inline(always)]
fn visit<S: Simd>(
    simd: S,
    search: &Dijkstra<f64>,
    tile2d: &mut Tile2d,
    totals: &[AtomicU64],
    Assignment { tile, sides, next, first, fresh }: Assignment,
) -> Report {
    if first {
        tile2d.prefetch(tile, totals);
    }
    tile2d.move_to(tile);
    if fresh {
        tile2d.touch_pages(totals);
    }
    let border = WrappedEdge::of(search.graph, tile2d.cells());
    let sides =
        if border.as_ref().is_some_and(|border| border.receive(totals)) { sides | ALL_DIRTY } else { sides };
    tile2d.load(simd, totals, |total| f64::from_bits(total.load(Ordering::Relaxed)));
    if let Some(next) = next {
        tile2d.prefetch(next, totals);
    }
    let (changed, work) = tile2d.settle(simd, sides);
    tile2d.store(totals, changed[0]);
    let (rows, cols) = tile2d.cells();
    let mut end = f64::NONE;
    if let Some(ends) = search.ends.filter(|ends| ends.next_row(rows.start) < rows.end) {
        for row in rows {
            end = ends.in_span(row, cols.clone()).fold(end, |end, col| end.larger(tile2d.total((row, col))));
        }
    }
    Report {
        offers: tile2d.offers(simd, changed),
        others: border.map_or(Vec::new(), |border| border.send(totals)),
        end,
        work,
    }
}

/// Copies a row. With unit steps its length is known in advance, which lets the compiler unroll the loop.
#[inline(always)]
fn copy<T>(from: &[T], to: &mut [f64], each: impl Fn(&T, &mut f64)) {
    const UNIT_HALO_ROW: usize = SIDE + 2;
    let done = if from.len() >= UNIT_HALO_ROW { UNIT_HALO_ROW } else { 0 };
    if done > 0 {
        from[..UNIT_HALO_ROW].iter().zip(&mut to[..UNIT_HALO_ROW]).for_each(|(from, to)| each(from, to));
    }
    from[done..].iter().zip(&mut to[done..]).for_each(|(from, to)| each(from, to));
}
