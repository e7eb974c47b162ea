//! Relaxes one tile of a volume.
//!
//! The tile and a halo of one cell are copied out as lines of sixteen cells. A line that has changed makes its
//! offers to itself and to the eight lines around it. The halo takes offers too, but only to show which other
//! tiles must be queued.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bestpath_base::memory;
use bestpath_base::simd::{prefetch_far, widest};
use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;

use super::super::Dijkstra;
use super::super::predecessors::PLATEAU;
use super::Worker;
use super::schedule::{Assignment, Report, SideOffer};
use super::sweep::{TileStep, predecessor_codes};
use super::tiling::Tiling;
use crate::graph::stencil::Stencil;
use crate::graph::totals::{Total, Totals};
use crate::graph::vector::{F64x16, SmallStep, WIDTH};
use crate::input::load::{Accumulator, load_rectangle};
use crate::model::error::Error;
use crate::model::offsets::{Offset, span};

/// The number of slices, and of lines in each slice, with the halo. A set of lines fits in 128 bits.
const SIDE: usize = 10;
const LINES: usize = SIDE * SIDE;
/// Walls lie between two lines.
const PITCH: usize = WIDTH + 8;
const BUFFER_LEN: usize = LINES * PITCH + 8;
/// In a volume with fewer rows in a slice, two moves can have the same offset on the grid.
const LOWEST: usize = 3;

/// The lines of the tile itself, without the halo.
const INNER: u128 = {
    let (mut lines, mut slice) = (0, 1);
    while slice < SIDE - 1 {
        lines |= ((1 << (SIDE - 1)) - 2) << (slice * SIDE);
        slice += 1;
    }
    lines
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct TileBuffer([f64; BUFFER_LEN]);

#[inline(always)]
fn place(line: usize) -> usize {
    line * PITCH + 8
}

/// The moves that lead from a line to one of those around it.
struct Group {
    /// From the one line's number to the other's.
    lines: usize,
    /// The lines from which these moves are tried: those where the line left or the line entered is inner.
    from: u128,
    /// Each move, with its shift: 0 to the left, 1 straight, or 2 to the right.
    moves: Vec<(usize, TileStep)>,
}

/// A stencil's steps, sorted by the line that they lead to.
pub(super) struct Steps3d {
    pub tiling: Tiling,
    /// In the stencil's order.
    all: Vec<TileStep>,
    along: Vec<(usize, TileStep)>,
    groups: Vec<Group>,
}

impl Steps3d {
    /// Whether these are unit moves in a volume.
    pub fn applies(stencil: &Stencil) -> bool {
        matches!(stencil.grid().inner_sides, &[height] if height >= LOWEST)
            && stencil.steps.iter().all(|step| span(&step.parts) == 1)
    }

    pub fn new(stencil: &Stencil) -> Self {
        let sides = [0, 1, 2].map(|axis| stencil.grid().sides()[axis]);
        let height = sides[1] as isize;
        let split_rows = |down: isize| ((down + 1).div_euclid(height), (down + 1).rem_euclid(height) - 1);
        let lines = |(deeper, lower): Offset| deeper * SIDE as isize + lower;
        let lay = |step| {
            TileStep::in_buffers(step, BUFFER_LEN, |(down, right)| {
                (lines(split_rows(down)) * PITCH as isize + right) as usize
            })
        };
        let toward = |way: Offset| -> Vec<_> {
            let steps = stencil.steps.iter().filter(|step| split_rows(step.offset.0) == way);
            steps.map(|step| ((step.offset.1 + 1) as usize, lay(step))).collect()
        };
        let group = |way: Offset| {
            let stays = |index: usize, by: isize| index.wrapping_add_signed(by) < SIDE;
            let from = (0..LINES).filter(|&line| stays(line / SIDE, way.0) && stays(line % SIDE, way.1));
            let useful =
                from.filter(|&line| (INNER >> line | INNER >> line.wrapping_add_signed(lines(way))) & 1 == 1);
            Group { lines: lines(way) as usize, from: useful.map(|line| 1 << line).sum(), moves: toward(way) }
        };
        let directions = (0..9).map(|way| (way / 3 - 1, way % 3 - 1)).filter(|&way| way != (0, 0));
        Self {
            tiling: Tiling { sides, tile: [SIDE - 2, SIDE - 2, WIDTH - 2] },
            all: stencil.steps.iter().map(lay).collect(),
            along: toward((0, 0)),
            groups: directions.map(group).filter(|group| !group.moves.is_empty()).collect(),
        }
    }
}

/// The part of the volume that a tile and its halo cover.
struct Window {
    corner: [usize; 3],
    spans: [Range<usize>; 3],
    height: usize,
}

impl Window {
    #[inline(always)]
    fn of(tiling: Tiling, tile: (usize, usize)) -> Self {
        let corner = tiling.corner(tile);
        let span = |axis: usize| {
            corner[axis].saturating_sub(1)..tiling.sides[axis].min(corner[axis] + tiling.tile[axis] + 1)
        };
        Self { corner, spans: [span(0), span(1), span(2)], height: tiling.sides[1] }
    }

    /// The lane of its first column.
    #[inline(always)]
    fn lane(&self) -> usize {
        usize::from(self.corner[2] == 0)
    }

    /// For each slice, its first line's number and its rows on the grid.
    #[inline(always)]
    fn slices(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let rows = &self.spans[1];
        self.spans[0].clone().map(move |slice| {
            let line = (slice + 1 - self.corner[0]) * SIDE + rows.start + 1 - self.corner[1];
            (line, slice * self.height + rows.start..slice * self.height + rows.end)
        })
    }

    /// Each line's number, and its row on the grid.
    #[inline(always)]
    fn lines(&self) -> impl Iterator<Item = (usize, usize)> {
        self.slices().flat_map(|(line, rows)| (line..).zip(rows))
    }

    /// The tile's own columns, which begin at lane 1.
    #[inline(always)]
    fn own(&self) -> Range<usize> {
        self.corner[2]..self.spans[2].end.min(self.corner[2] + WIDTH - 2)
    }

    /// Copies the packed totals of a row into the lanes that the window has.
    #[inline(always)]
    fn copy<T>(&self, row: &[T], read: impl Fn(&T) -> f64, lanes: &mut [f64]) {
        let (from, each) =
            (&row[self.spans[2].clone()], |(from, to): (&T, &mut f64)| *to = read(from).packed());
        match from.first_chunk::<WIDTH>() {
            Some(whole) => whole.iter().zip(&mut lanes[..WIDTH]).for_each(each),
            None => from.iter().zip(&mut lanes[self.lane()..]).for_each(each),
        }
    }
}

pub(super) struct Tile3d<'a> {
    search: &'a Dijkstra<'a, f64>,
    steps: &'a Steps3d,
    /// The totals, and then the gains of each plane of the stencil.
    buffers: Vec<TileBuffer>,
}

impl<'a> Tile3d<'a> {
    pub fn new(search: &'a Dijkstra<'a, f64>, steps: &'a Steps3d) -> Result<Self, Error> {
        Ok(Self {
            search,
            steps,
            buffers: memory::filled(
                1 + search.graph.stencil.planes.len(),
                TileBuffer([f64::NONE; BUFFER_LEN]),
            )?,
        })
    }

    #[inline(always)]
    fn split(&mut self) -> (&mut [f64], &[f64]) {
        let (totals, gains) = self.buffers.split_at_mut(1);
        (&mut totals[0].0, bytemuck::cast_slice(gains))
    }

    /// Prefetches a tile that comes next.
    #[inline(always)]
    fn prefetch<T>(&self, tile: (usize, usize), totals: &[T]) {
        let (window, grid) = (Window::of(self.steps.tiling, tile), self.search.graph.stencil.grid());
        let (bytes, size) = grid.data.bytes();
        for (_, row) in window.lines() {
            let cell = (row, window.spans[2].start);
            for along in [0, WIDTH / 2, WIDTH - 1] {
                prefetch_far(totals, row * grid.cols + cell.1 + along);
            }
            for along in [0, WIDTH - 1] {
                prefetch_far(bytes, (grid.layout.index(cell) + along) * size);
            }
        }
    }

    /// Returns the lines that have a total.
    #[inline(always)]
    fn load<S: Simd, T>(&mut self, simd: S, window: &Window, totals: &[T], read: impl Fn(&T) -> f64) -> u128 {
        let (Dijkstra { graph, range, isa, .. }, mut reached) = (self.search, 0);
        if window.spans.iter().map(Range::len).product::<usize>() < LINES * WIDTH {
            self.buffers.iter_mut().for_each(|buffer| buffer.0.fill(f64::NONE));
        }
        let own = &mut self.buffers[0].0;
        for (line, row) in window.lines() {
            window.copy(&totals[row * graph.stencil.shape.1..], &read, &mut own[place(line)..]);
            reached |= u128::from(F64x16::load(simd, own, place(line)).above(F64x16::none(simd)).bits() != 0)
                << line;
        }
        let planes = self.buffers[1..].iter_mut().zip(&graph.stencil.planes).enumerate();
        for (index, (buffer, plane)) in planes.filter(|_| reached != 0) {
            let walls = graph.stencil.may_have_walls(index, range);
            for (line, rows) in window.slices() {
                let out = &mut buffer.0[place(line) + window.lane()..];
                load_rectangle(
                    *isa,
                    &plane.grid,
                    plane.negate,
                    walls,
                    (rows, window.spans[2].clone()),
                    out,
                    PITCH,
                );
            }
        }
        reached
    }

    /// Sweeps forth and back until no line is `dirty`. Returns the lines that changed, and the number of row relaxations.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, mut dirty: u128) -> (u128, usize) {
        let (steps, bottleneck) = (self.steps, self.search.graph.stencil.is_bottleneck());
        let (totals, gains) = self.split();
        let (mut changed, mut work, mut line, mut forth) = (0, 0, 0, true);
        while dirty != 0 {
            let ahead = if forth { dirty >> line << line } else { dirty & ((2 << line) - 1) };
            if ahead == 0 {
                forth = !forth;
                continue;
            }
            line = if forth { ahead.trailing_zeros() } else { ahead.ilog2() } as usize;
            let (bit, at) = (1 << line, place(line));
            let mut own = F64x16::load(simd, totals, at);
            let mut sources = own.shifts(simd);
            let along = if INNER & bit == 0 { &[][..] } else { &steps.along };
            loop {
                let best = offers(simd, along, &sources, own, gains, at, bottleneck);
                work += along.len();
                if best.above(own).bits() == 0 {
                    break;
                }
                (own, sources, changed) = (best, best.shifts(simd), changed | bit);
            }
            own.store(totals, at);
            let mut improved = 0;
            for group in &steps.groups {
                if group.from & bit != 0 {
                    let target = line.wrapping_add(group.lines);
                    let old = F64x16::load(simd, totals, place(target));
                    let best = offers(simd, &group.moves, &sources, old, gains, place(target), bottleneck);
                    best.store(totals, place(target));
                    improved |= u128::from(best.above(old).bits() != 0) << target;
                }
            }
            (dirty, changed, work) =
                (dirty & !bit | improved & INNER, changed | improved, work + steps.all.len());
        }
        (changed, work)
    }

    /// Stores the tile's own totals. Returns the best offer to each of the 27 tiles around this one, itself included.
    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, window: &Window, totals: &[AtomicU64], changed: u128) -> [f64; 27] {
        let (own, width) = (&self.buffers[0].0, self.search.graph.stencil.shape.1);
        let (mut offers, mut lanes) = ([f64::NONE; 27], [f64::NONE; WIDTH]);
        let third = |index: usize| usize::from(index > 0) + usize::from(index == SIDE - 1);
        for (line, row) in window.lines().filter(|(line, _)| changed >> line & 1 == 1) {
            let (new, row) = (F64x16::load(simd, own, place(line)), &totals[row * width..]);
            lanes.fill(f64::NONE);
            window.copy(row, |total| f64::from_bits(total.load(Relaxed)), &mut lanes);
            new.above(F64x16::load(simd, &lanes, 0)).pick(new, F64x16::none(simd)).store(&mut lanes, 0);
            let offers = &mut offers[third(line / SIDE) * 9 + third(line % SIDE) * 3..][..3];
            (offers[0], offers[2]) = (offers[0].larger(lanes[0]), offers[2].larger(lanes[WIDTH - 1]));
            if INNER >> line & 1 == 1 {
                for (total, new) in row[window.own()].iter().zip(&own[place(line) + 1..]) {
                    total.store(new.packed().to_bits(), Relaxed);
                }
            } else {
                offers[1] = lanes[1..WIDTH - 1].iter().fold(offers[1], |best, &offer| best.larger(offer));
            }
        }
        offers
    }

    #[inline(always)]
    fn relax<S: Simd>(
        &mut self,
        simd: S,
        totals: &[AtomicU64],
        Assignment { tile, next, first, .. }: Assignment,
    ) -> Report {
        let (tiling, window) = (self.steps.tiling, Window::of(self.steps.tiling, tile));
        if first {
            self.prefetch(tile, totals);
        }
        let reached = self.load(simd, &window, totals, |total| f64::from_bits(total.load(Relaxed)));
        if let Some(next) = next {
            self.prefetch(next, totals);
        }
        let (changed, work) = self.settle(simd, reached);
        let beside = |way: usize| {
            let bands = tiling.counts()[1];
            (tile.0 + way / 9 * bands + way / 3 % 3 - bands - 1, tile.1 + way % 3 - 1)
        };
        let offers = self.store(simd, &window, totals, changed).into_iter().enumerate();
        let others = offers.filter(|(_, offer)| offer.is_real()).map(|(way, offer)| (beside(way), offer));

        let (mut end, own) = (f64::NONE, &self.buffers[0].0);
        let rows = window.spans[0].start * window.height..window.spans[0].end * window.height;
        if let Some(ends) = self.search.ends.filter(|ends| ends.next_row(rows.start) < rows.end) {
            for (line, row) in window.lines().filter(|(line, _)| INNER >> line & 1 == 1) {
                let lanes = ends.in_span(row, window.own()).map(|col| col + 1 - window.corner[2]);
                end = lanes.fold(end, |end, lane| end.larger(own[place(line) + lane]));
            }
        }
        Report { offers: [SideOffer::NONE; 4], others: others.collect(), end, work }
    }

    #[inline(always)]
    fn set_codes<S: Simd>(&mut self, simd: S, window: &Window, totals: &[f64], slab: &mut [u16]) -> usize {
        let (search, steps, mut on_plateau) = (self.search, self.steps, 0);
        let reached = self.load(simd, window, totals, |&total| total) & INNER;
        let ((totals, gains), top) = (self.split(), window.corner[0] * window.height);
        for (line, row) in window.lines().filter(|(line, _)| reached >> line & 1 == 1) {
            let codes = predecessor_codes(simd, search, &steps.all, totals, gains, place(line));
            let codes = &codes[1..][..window.own().len()];
            on_plateau += codes.iter().filter(|&&code| code == PLATEAU).count();
            slab[(row - top) * search.graph.stencil.shape.1..][window.own()].copy_from_slice(codes);
        }
        on_plateau
    }
}

/// Improves the `best` totals of the line at the index `at`, by some moves from the three shifts of another line.
#[inline(always)]
fn offers<S: Simd>(
    simd: S,
    moves: &[(usize, TileStep)],
    sources: &[F64x16<S>; 3],
    mut best: F64x16<S>,
    gains: &[f64],
    at: usize,
    bottleneck: bool,
) -> F64x16<S> {
    for (shift, step) in moves {
        let gain = match step.vector.simple() {
            Some(simple) => simple.gain(simd, gains, at),
            None => step.vector.gain(simd, gains, at),
        };
        best = best.or_better(sources[*shift].after(gain, bottleneck));
    }
    best
}

impl Worker for Tile3d<'_> {
    fn visit(&mut self, totals: &[AtomicU64], assignment: Assignment) -> Report {
        widest!(self.search.isa, simd => self.relax(simd, totals, assignment))
    }

    fn set_predecessors(&mut self, totals: &Totals<f64>, slab: usize, codes: &mut [u16]) -> usize {
        let (tiling, mut on_plateau) = (self.steps.tiling, 0);
        let [_, bands, count] = tiling.counts();
        for tile in
            (slab * bands..(slab + 1) * bands).flat_map(|band| (0..count).map(move |across| (band, across)))
        {
            on_plateau += widest!(self.search.isa, simd => self.set_codes(simd, &Window::of(tiling, tile), &totals.packed, codes));
        }
        on_plateau
    }
}
