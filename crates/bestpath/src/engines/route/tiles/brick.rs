//! A tile of a volume with one layer of surroundings, copied out as lines of sixteen cells.
//!
//! A line that has changed makes its offers to itself and the eight lines round it. The surroundings take
//! offers too, but only so that it shows which other bricks must be woken.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;

use super::super::Route;
use super::super::links::LEVEL;
use super::Worker;
use super::schedule::{Turn, Visit, Wake};
use super::sweep::{Move, link};
use super::tiling::Tiling;
use crate::engines::strip::{Strip, WIDTH};
use crate::model::element::with_slice;
use crate::model::error::Error;
use crate::model::fold::Fold;
use crate::model::offsets::Offset;
use crate::sys::memory;
use crate::sys::simd::{prefetch_far, widest};
use crate::task::load::{Lane, load_patch};
use crate::task::stencil::Stencil;
use crate::task::totals::{Total, Totals};

/// The planes, and the lines of each, with the surroundings. A set of lines fits in 128 bits.
const SIDE: usize = 10;
const LINES: usize = SIDE * SIDE;
/// Walls lie between two lines.
const PITCH: usize = WIDTH + 8;
const SHEET: usize = LINES * PITCH + 8;
/// In a lower volume, two moves can have one offset.
const LOWEST: usize = 3;

const INNER: u128 = {
    let (mut lines, mut plane) = (0, 1);
    while plane < SIDE - 1 {
        lines |= ((1 << (SIDE - 1)) - 2) << (plane * SIDE);
        plane += 1;
    }
    lines
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Sheet([f64; SHEET]);

#[inline(always)]
fn place(line: usize) -> usize {
    line * PITCH + 8
}

/// The moves that lead from a line to one of those round it.
struct Group {
    /// From the one line's number to the other's.
    lines: usize,
    /// The lines from which it leads to one of the brick's own, or from those to the surroundings.
    from: u128,
    /// Each with one more than the cells that it goes to the right.
    moves: Vec<(usize, Move)>,
}

/// A stencil, laid out on the sheets.
pub(super) struct Fan {
    pub tiling: Tiling,
    /// In the stencil's order.
    all: Vec<Move>,
    along: Vec<(usize, Move)>,
    groups: Vec<Group>,
}

impl Fan {
    /// `None` unless these are unit moves in a volume.
    pub fn new(stencil: &Stencil, fold: &Fold) -> Option<Self> {
        let sides: [usize; 3] = fold.sides[..].try_into().ok()?;
        if sides[1] < LOWEST || fold.fitting().any(|stride| stride.span() > 1) {
            return None;
        }
        let height = sides[1] as isize;
        let unfold = |down: isize| ((down + 1).div_euclid(height), (down + 1).rem_euclid(height) - 1);
        let lines = |(deeper, lower): Offset| deeper * SIDE as isize + lower;
        let lay = |step| {
            Move::laid(step, SHEET, |(down, right)| (lines(unfold(down)) * PITCH as isize + right) as usize)
        };
        let toward = |way: Offset| -> Vec<_> {
            let steps = stencil.steps.iter().filter(|step| unfold(step.offset.0) == way);
            steps.map(|step| ((step.offset.1 + 1) as usize, lay(step))).collect()
        };
        let group = |way: Offset| {
            let stays = |index: usize, by: isize| index.wrapping_add_signed(by) < SIDE;
            let from = (0..LINES).filter(|&line| stays(line / SIDE, way.0) && stays(line % SIDE, way.1));
            let useful =
                from.filter(|&line| (INNER >> line | INNER >> line.wrapping_add_signed(lines(way))) & 1 == 1);
            Group { lines: lines(way) as usize, from: useful.map(|line| 1 << line).sum(), moves: toward(way) }
        };
        let ways = (0..9).map(|way| (way / 3 - 1, way % 3 - 1)).filter(|&way| way != (0, 0));
        Some(Self {
            tiling: Tiling { sides, tile: [SIDE - 2, SIDE - 2, WIDTH - 2] },
            all: stencil.steps.iter().map(lay).collect(),
            along: toward((0, 0)),
            groups: ways.map(group).filter(|group| !group.moves.is_empty()).collect(),
        })
    }
}

/// The part of the volume that a brick and its surroundings cover.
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

    /// For each plane, its first line's number and its rows on the grid.
    #[inline(always)]
    fn planes(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let rows = &self.spans[1];
        self.spans[0].clone().map(move |plane| {
            let line = (plane + 1 - self.corner[0]) * SIDE + rows.start + 1 - self.corner[1];
            (line, plane * self.height + rows.start..plane * self.height + rows.end)
        })
    }

    /// Each line's number, and its row on the grid.
    #[inline(always)]
    fn lines(&self) -> impl Iterator<Item = (usize, usize)> {
        self.planes().flat_map(|(line, rows)| (line..).zip(rows))
    }

    /// The brick's own columns, which begin at lane 1.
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

pub(super) struct Brick<'a> {
    route: &'a Route<'a, f64>,
    fan: &'a Fan,
    /// The totals, and then the gains of each plane of the stencil.
    sheets: Vec<Sheet>,
}

impl<'a> Brick<'a> {
    pub fn new(route: &'a Route<'a, f64>, fan: &'a Fan) -> Result<Self, Error> {
        Ok(Self {
            route,
            fan,
            sheets: memory::filled(1 + route.graph.stencil.planes.len(), Sheet([f64::NONE; SHEET]))?,
        })
    }

    #[inline(always)]
    fn split(&mut self) -> (&mut [f64], &[f64]) {
        let (totals, gains) = self.sheets.split_at_mut(1);
        (&mut totals[0].0, bytemuck::cast_slice(gains))
    }

    /// Asks for the memory of a brick that comes next.
    #[inline(always)]
    fn expect<T>(&self, tile: (usize, usize), totals: &[T]) {
        let (window, grid) = (Window::of(self.fan.tiling, tile), self.route.graph.stencil.planes[0].grid);
        for (_, row) in window.lines() {
            let cell = (row, window.spans[2].start);
            for along in [0, WIDTH / 2, WIDTH - 1] {
                prefetch_far(totals, row * grid.cols + cell.1 + along);
            }
            with_slice!(grid.data, values => for along in [0, WIDTH - 1] {
                prefetch_far(values, grid.layout.index(cell) + along);
            });
        }
    }

    /// Returns the lines that have a total.
    #[inline(always)]
    fn load<S: Simd, T>(&mut self, simd: S, window: &Window, totals: &[T], read: impl Fn(&T) -> f64) -> u128 {
        let (Route { graph, extent, .. }, mut reached) = (self.route, 0);
        if window.spans.iter().map(Range::len).product::<usize>() < LINES * WIDTH {
            self.sheets.iter_mut().for_each(|sheet| sheet.0.fill(f64::NONE));
        }
        let own = &mut self.sheets[0].0;
        for (line, row) in window.lines() {
            window.copy(&totals[row * graph.stencil.shape.1..], &read, &mut own[place(line)..]);
            reached |=
                u128::from(Strip::load(simd, own, place(line)).above(Strip::none(simd)).bits() != 0) << line;
        }
        let planes = self.sheets[1..].iter_mut().zip(&graph.stencil.planes).enumerate();
        for (index, (sheet, plane)) in planes.filter(|_| reached != 0) {
            let walls = if index == 0 { extent.values.walls } else { extent.prices.walls };
            for (line, rows) in window.planes() {
                let out = &mut sheet.0[place(line) + window.lane()..];
                load_patch(&plane.grid, plane.negate, walls, (rows, window.spans[2].clone()), out, PITCH);
            }
        }
        reached
    }

    /// Sweeps forth and back until no line has news. Returns the lines that changed, and how many moves were tried.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, mut news: u128) -> (u128, usize) {
        let (fan, worst) = (self.fan, self.route.graph.stencil.takes_worst());
        let (totals, gains) = self.split();
        let (mut changed, mut work, mut line, mut forth) = (0, 0, 0, true);
        while news != 0 {
            let ahead = if forth { news >> line << line } else { news & ((2 << line) - 1) };
            if ahead == 0 {
                forth = !forth;
                continue;
            }
            line = if forth { ahead.trailing_zeros() } else { ahead.ilog2() } as usize;
            let (bit, at) = (1 << line, place(line));
            let mut own = Strip::load(simd, totals, at);
            let mut sources = own.shifts(simd);
            let along = if INNER & bit == 0 { &[][..] } else { &fan.along };
            loop {
                let best = offers(simd, along, &sources, own, gains, at, worst);
                work += along.len();
                if best.above(own).bits() == 0 {
                    break;
                }
                (own, sources, changed) = (best, best.shifts(simd), changed | bit);
            }
            own.store(totals, at);
            let mut improved = 0;
            for group in &fan.groups {
                if group.from & bit != 0 {
                    let target = line.wrapping_add(group.lines);
                    let old = Strip::load(simd, totals, place(target));
                    let best = offers(simd, &group.moves, &sources, old, gains, place(target), worst);
                    best.store(totals, place(target));
                    improved |= u128::from(best.above(old).bits() != 0) << target;
                }
            }
            (news, changed, work) =
                (news & !bit | improved & INNER, changed | improved, work + fan.all.len());
        }
        (changed, work)
    }

    /// Stores the brick's own totals. Returns the best offer to each of the 27 bricks round and at this one.
    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, window: &Window, totals: &[AtomicU64], changed: u128) -> [f64; 27] {
        let (own, width) = (&self.sheets[0].0, self.route.graph.stencil.shape.1);
        let (mut offers, mut lanes) = ([f64::NONE; 27], [f64::NONE; WIDTH]);
        let third = |index: usize| usize::from(index > 0) + usize::from(index == SIDE - 1);
        for (line, row) in window.lines().filter(|(line, _)| changed >> line & 1 == 1) {
            let (new, row) = (Strip::load(simd, own, place(line)), &totals[row * width..]);
            lanes.fill(f64::NONE);
            window.copy(row, |total| f64::from_bits(total.load(Relaxed)), &mut lanes);
            new.above(Strip::load(simd, &lanes, 0)).pick(new, Strip::none(simd)).store(&mut lanes, 0);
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
        Turn { tile, next, first, .. }: Turn,
    ) -> Visit {
        let (tiling, window) = (self.fan.tiling, Window::of(self.fan.tiling, tile));
        if first {
            self.expect(tile, totals);
        }
        let reached = self.load(simd, &window, totals, |total| f64::from_bits(total.load(Relaxed)));
        if let Some(next) = next {
            self.expect(next, totals);
        }
        let (changed, work) = self.settle(simd, reached);
        let beside = |way: usize| {
            let bands = tiling.counts()[1];
            (tile.0 + way / 9 * bands + way / 3 % 3 - bands - 1, tile.1 + way % 3 - 1)
        };
        let offers = self.store(simd, &window, totals, changed).into_iter().enumerate();
        let others = offers.filter(|(_, offer)| offer.is_real()).map(|(way, offer)| (beside(way), offer));

        let (mut end, own) = (f64::NONE, &self.sheets[0].0);
        let rows = window.spans[0].start * window.height..window.spans[0].end * window.height;
        if let Some(ends) = self.route.ends.filter(|ends| ends.next_row(rows.start) < rows.end) {
            for (line, row) in window.lines().filter(|(line, _)| INNER >> line & 1 == 1) {
                let lanes = ends.in_span(row, window.own()).map(|col| col + 1 - window.corner[2]);
                end = lanes.fold(end, |end, lane| end.larger(own[place(line) + lane]));
            }
        }
        Visit { offers: [Wake::NONE; 4], others: others.collect(), end, work }
    }

    #[inline(always)]
    fn link<S: Simd>(&mut self, simd: S, window: &Window, totals: &[f64], slab: &mut [u16]) -> usize {
        let (route, fan, mut level) = (self.route, self.fan, 0);
        let reached = self.load(simd, window, totals, |&total| total) & INNER;
        let ((totals, gains), top) = (self.split(), window.corner[0] * window.height);
        for (line, row) in window.lines().filter(|(line, _)| reached >> line & 1 == 1) {
            let codes = link(simd, route, &fan.all, totals, gains, place(line));
            let codes = &codes[1..][..window.own().len()];
            level += codes.iter().filter(|&&code| code == LEVEL).count();
            slab[(row - top) * route.graph.stencil.shape.1..][window.own()].copy_from_slice(codes);
        }
        level
    }
}

/// The `best` totals of the line `at` a place, after some moves from the shifts of a line.
#[inline(always)]
fn offers<S: Simd>(
    simd: S,
    moves: &[(usize, Move)],
    sources: &[Strip<S>; 3],
    mut best: Strip<S>,
    gains: &[f64],
    at: usize,
    worst: bool,
) -> Strip<S> {
    for (shift, step) in moves {
        best = best.or_better(sources[*shift].after(step.tap.gain(simd, gains, at), worst));
    }
    best
}

impl Worker for Brick<'_> {
    fn visit(&mut self, totals: &[AtomicU64], turn: Turn) -> Visit {
        widest!(self.route.isa, simd => self.relax(simd, totals, turn))
    }

    fn link_slab(&mut self, totals: &Totals<f64>, slab: usize, codes: &mut [u16]) -> usize {
        let (tiling, mut level) = (self.fan.tiling, 0);
        let [_, bands, count] = tiling.counts();
        for tile in
            (slab * bands..(slab + 1) * bands).flat_map(|band| (0..count).map(move |across| (band, across)))
        {
            level += widest!(self.route.isa, simd => self.link(simd, &Window::of(tiling, tile), &totals.packed, codes));
        }
        level
    }
}
