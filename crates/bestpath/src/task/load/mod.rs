//! Turns rows of any type and layout into gains in an accumulator type.
//!
//! Types, layouts, goals and kinds of wall meet here, so that an engine which reads rows in order is
//! written for none of them.

mod gather;
mod lane;
mod patch;

use std::ops::Range;

use gather::{Band, gather};
pub(crate) use lane::Lane;
pub(crate) use patch::load_patch;

use crate::model::element::{Element, Sample, with_slice};
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::number::Number;
use crate::model::walls::Walls;
use crate::sys::memory;
use crate::sys::simd::widest;
use crate::sys::simd::{Isa, vectorized};

/// Narrow grids are loaded several rows at a time, up to this many cells.
const BLOCK_CELLS: usize = 2048;
/// So many, where a row is shorter than a vector.
const NARROW_BLOCK_CELLS: usize = 6144;
/// Reading across the memory order takes this many bytes from each line of the grid at a visit.
const BAND_DEPTH: usize = 512;
/// The band stays in cache if it is no larger than this.
const BAND_BYTES: usize = 4 << 20;

/// The gains of some open cells. With no open cell, `lowest` is above `highest`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub lowest: f64,
    pub highest: f64,
    pub walls: bool,
}

impl Spread {
    pub const EMPTY: Self = Self { lowest: f64::INFINITY, highest: f64::NEG_INFINITY, walls: false };

    /// The spread of a whole grid.
    pub fn of(grid: Grid, negate: bool) -> Result<Self, Error> {
        let along_memory = if runs_across_memory(&grid) { grid.transposed() } else { grid };
        let mut loader = Loader::new(along_memory, negate, Isa::current());
        let mut all = Self::EMPTY;
        let mut scratch = memory::zeroed::<f64>(loader.block_height() * along_memory.cols)?;
        for rows in loader.blocks() {
            let scratch = &mut scratch[..rows.len() * along_memory.cols];
            all = all.joined(
                with_slice!(along_memory.data, values => loader.load_from(values, rows, scratch, false))?,
            );
        }
        Ok(all)
    }

    pub fn joined(self, other: Self) -> Self {
        let (lowest, highest) = (self.lowest.min(other.lowest), self.highest.max(other.highest));
        Self { lowest, highest, walls: self.walls | other.walls }
    }

    pub fn magnitude(&self) -> f64 {
        self.highest.max(-self.lowest).max(0.0)
    }
}

/// The error for the first cell of infinite gain in a block whose first row is row `first`.
pub(crate) fn infinite_cell(block: &Grid, first: usize, negate: bool) -> Error {
    let value = if negate { f64::NEG_INFINITY } else { f64::INFINITY };
    match block.cells().find(|&cell| block.get(cell) == Some(Number::Float(value)) && !block.is_wall(cell)) {
        Some((row, col)) => Error::Infinite { cell: (first + row, col), value },
        None => Error::Overflow,
    }
}

fn runs_across_memory(grid: &Grid) -> bool {
    grid.rows > 1 && grid.layout.row_stride.unsigned_abs() < grid.layout.col_stride.unsigned_abs()
}

pub(crate) struct Loader<'a> {
    grid: Grid<'a>,
    negate: bool,
    isa: Isa,
    /// A copy of `band_rows`, in the grid's own type, where they are not consecutive in the grid.
    band: Vec<u64>,
    band_rows: Range<usize>,
    wall_flags: Vec<bool>,
}

impl<'a> Loader<'a> {
    pub fn new(grid: Grid<'a>, negate: bool, isa: Isa) -> Self {
        Self { grid, negate, isa, band: Vec::new(), band_rows: 0..0, wall_flags: Vec::new() }
    }

    /// The runs of rows that [`load`](Self::load) takes.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (rows, height) = (self.grid.rows, self.block_height());
        (0..rows).step_by(height).map(move |first| first..rows.min(first + height))
    }

    fn block_height(&self) -> usize {
        (if self.grid.cols <= 4 { NARROW_BLOCK_CELLS } else { BLOCK_CELLS } / self.grid.cols)
            .clamp(1, self.grid.rows)
    }

    /// The memory of the row after `rows`, for a kernel to prefetch while it computes. It is empty
    /// unless each block is one row that is read in place.
    pub fn upcoming(&self, rows: &Range<usize>) -> &'a [u8] {
        let grid = self.grid;
        if rows.end == grid.rows || self.block_height() > 1 || grid.layout.col_stride != 1 {
            return &[];
        }
        with_slice!(grid.data, values => bytemuck::cast_slice(&values[grid.layout.index((rows.end, 0))..][..grid.cols]))
    }

    /// Calls `visit` with the first row, the gains and the spread of every block.
    pub fn each_block<T: Lane>(
        &mut self,
        mut visit: impl FnMut(usize, &[T], Spread) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut gains = memory::zeroed(self.block_height() * self.grid.cols)?;
        for rows in self.blocks() {
            let gains = &mut gains[..rows.len() * self.grid.cols];
            let spread = self.load(rows.clone(), gains)?;
            visit(rows.start, gains, spread)?;
        }
        Ok(())
    }

    /// Fills `out` with the gains of a block, row after row, and [`Lane::NONE`] for walls. Gains
    /// that `T` cannot hold come out wrong, which the spread reveals.
    pub fn load<T: Lane>(&mut self, rows: Range<usize>, out: &mut [T]) -> Result<Spread, Error> {
        with_slice!(self.grid.data, values => self.load_from(values, rows, out, true))
    }

    /// Unless it `converts`, only the spread is of use.
    fn load_from<S: Element, T: Lane>(
        &mut self,
        values: &[S],
        rows: Range<usize>,
        out: &mut [T],
        converts: bool,
    ) -> Result<Spread, Error> {
        if S::FLOAT && !T::FLOAT {
            return Err(Error::Internal("floats were loaded as integers".into()));
        }
        let Self { grid, negate, isa, .. } = *self;
        let consecutive =
            grid.layout.col_stride == 1 && (rows.len() == 1 || grid.layout.row_stride == grid.cols as isize);
        let source = if consecutive {
            &values[grid.layout.index((rows.start, 0))..][..out.len()]
        } else {
            let offset = self.fill_band(values, &rows)?;
            &bytemuck::cast_slice(&self.band)[offset..][..out.len()]
        };

        let (mut low, mut high) = match (converts, negate) {
            (false, _) => vectorized!(isa, _ => keys(source)),
            // These are the usual floats, and the one case that is not bound by memory.
            _ if S::FLOAT && size_of::<S>() == 4 && size_of::<T>() == 8 => {
                widest!(isa, _ => widen(source, out, negate))
            }
            (_, true) => vectorized!(isa, _ => convert(source, out, T::negated)),
            (_, false) => vectorized!(isa, _ => convert(source, out, |gain| gain)),
        };
        let listed = grid.walls::<S>(negate);
        let finite = |key| S::from_key(key).as_f64().is_finite();
        let in_range = |wall: S| S::from_key(low) <= wall && wall <= S::from_key(high);
        let mut walls = false;
        if grid.mask.is_some() || !finite(low) || !finite(high) || listed.values().any(in_range) {
            let flags = &mut self.wall_flags;
            masked(&grid, rows, flags)?;
            vectorized!(isa, _ => {
                for wall in listed.values() {
                    flag(source, flags, |value| Walls::is(Some(wall), value));
                }
                (low, high) = place_walls(source, flags, out, (low, high));
            });
            if !flags.contains(&false) {
                return Ok(Spread { walls: true, ..Spread::EMPTY });
            }
            walls = flags.contains(&true);
        }
        let (low, high) = (S::from_key(low).as_f64(), S::from_key(high).as_f64());
        let (lowest, highest) = if negate { (-high, -low) } else { (low, high) };
        Ok(Spread { lowest, highest, walls })
    }

    /// Makes sure that the band holds `rows`, and returns where they start in it.
    fn fill_band<S: Sample>(&mut self, values: &[S], rows: &Range<usize>) -> Result<usize, Error> {
        let (grid, block) = (self.grid, self.block_height());
        // Rows a power of two apart would all fall into the same cache sets.
        let pitch = if block == 1 { grid.cols + 64 / size_of::<S>() } else { grid.cols };
        if !self.band_rows.contains(&rows.start) {
            let wanted = BAND_DEPTH.min(BAND_BYTES / pitch) / size_of::<S>();
            let height =
                if runs_across_memory(&grid) { wanted.max(1).next_multiple_of(block) } else { block };
            self.band_rows = rows.start..grid.rows.min(rows.start + height);
            let words = (self.band_rows.len() * pitch * size_of::<S>()).div_ceil(8);
            if self.band.len() < words {
                self.band = memory::zeroed(words)?;
            }
            let Grid { layout, rows, cols, .. } = grid.slice_rows(self.band_rows.clone());
            gather(
                self.isa,
                values,
                Band { layout, rows, cols, pitch },
                bytemuck::cast_slice_mut(&mut self.band),
            );
        }
        Ok((rows.start - self.band_rows.start) * pitch)
    }
}

/// Converts every value, and returns the lowest and highest key.
#[inline(always)]
fn convert<S: Sample, T: Lane>(source: &[S], out: &mut [T], sign: impl Fn(T) -> T) -> (S::Key, S::Key) {
    let (mut low, mut high) = (source[0].key(), source[0].key());
    for (gain, &value) in out.iter_mut().zip(source) {
        (low, high) = (low.min(value.key()), high.max(value.key()));
        *gain = sign(T::from_sample(value));
    }
    (low, high)
}

/// The same in two loops. One would take only as many values at a time as the wider type has lanes.
#[inline(always)]
fn widen<S: Sample, T: Lane>(source: &[S], out: &mut [T], negate: bool) -> (S::Key, S::Key) {
    let sign = T::from_sample(if negate { -1 } else { 1 });
    for (gain, &value) in out.iter_mut().zip(source) {
        *gain = sign * T::from_sample(value);
    }
    keys(source)
}

#[inline(always)]
fn keys<S: Sample>(source: &[S]) -> (S::Key, S::Key) {
    source.iter().fold((source[0].key(), source[0].key()), |(low, high), value| {
        (low.min(value.key()), high.max(value.key()))
    })
}

/// Sets `flags` to the grid's mask over `rows`.
fn masked(grid: &Grid, rows: Range<usize>, flags: &mut Vec<bool>) -> Result<(), Error> {
    let cells = rows.len() * grid.cols;
    flags.clear();
    memory::reserve(flags, cells)?;
    let Some((mask, layout)) = grid.mask else {
        flags.resize(cells, false);
        return Ok(());
    };
    for row in rows {
        if layout.col_stride == 1 {
            flags.extend_from_slice(&mask[layout.index((row, 0))..][..grid.cols]);
        } else {
            flags.extend((0..grid.cols).map(|col| mask[layout.index((row, col))]));
        }
    }
    Ok(())
}

#[inline(always)]
fn flag<S: Sample>(source: &[S], flags: &mut [bool], is_wall: impl Fn(S) -> bool) {
    for (flag, &value) in flags.iter_mut().zip(source) {
        *flag |= is_wall(value);
    }
}

/// Overwrites the flagged gains, and narrows the range of keys to the other cells.
#[inline(always)]
fn place_walls<S: Sample, T: Lane>(
    source: &[S],
    flags: &[bool],
    out: &mut [T],
    (floor, ceiling): (S::Key, S::Key),
) -> (S::Key, S::Key) {
    let (mut low, mut high) = (ceiling, floor);
    for ((gain, &value), &wall) in out.iter_mut().zip(source).zip(flags) {
        *gain = if wall { T::NONE } else { *gain };
        low = low.min(if wall { ceiling } else { value.key() });
        high = high.max(if wall { floor } else { value.key() });
    }
    (low, high)
}
