//! Best paths on several small grids at once, with one grid in each lane of a vector.
//!
//! On one grid, each total waits for the one to its left, which leaves most of the processor idle. The grids of a batch
//! are independent, so the same cell of all of them is worked out together. A path is read off the table afterwards.
//!
//! Applies to: moves among R, D and DR, a sum of cells with any weights, one start and one end, any values and walls.
//! Time: O(cells). Memory: 16 bytes for each cell of each lane.

use bestpath_base::memory;
use bestpath_base::simd::{Isa, prefetch_far, vectorized};
use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::input::Found;
use crate::input::load::{Accumulator, Loader, ValueRange};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, Rules};
use crate::result::path::Path;

pub(crate) const LANES: usize = 8;
/// A larger grid would not stay in the cache, and has engines of its own that are as fast.
const MOST_CELLS: usize = 1 << 18;
/// Of paths that tie, the one whose last step comes first here is taken.
const MOVES: [Offset; 3] = [(1, 1), (1, 0), (0, 1)];

type Totals = [f64; LANES];

pub(crate) fn applies(grid: &Grid, rules: &Rules) -> bool {
    (Features::WEIGHTS | Features::ENTERED).contains(Features::of(rules, grid))
        && rules.offsets.as_slice().iter().all(|step| MOVES.contains(step))
        && rules.offsets.iter().all(|parts| rules.weight_of(parts) > 0.0)
        && grid.len() <= MOST_CELLS
}

/// The buffers, which are used again for the next grids.
#[derive(Default)]
pub(crate) struct Lanes {
    /// For each lane, its gains row after row.
    gains: [Vec<f64>; LANES],
    /// It has one more row and one more column in front, which no path reaches.
    table: Vec<Totals>,
    /// For each lane, the steps of its path.
    steps: [Vec<[i8; 2]>; LANES],
    pitch: usize,
    /// What each move multiplies a gain by, and 0 or minus infinity for whether it is allowed.
    moves: [(f64, f64); 3],
}

impl Lanes {
    /// Fills the table for up to [`LANES`] grids, each with its start, and returns the range of each grid.
    pub fn fill(&mut self, grids: &[(Grid, Cell)], rules: &Rules) -> Result<[ValueRange; LANES], Error> {
        let (rows, cols) =
            grids.iter().fold((0, 0), |(rows, cols), (grid, _)| (grid.rows.max(rows), grid.cols.max(cols)));
        let (mut ranges, isa) = ([ValueRange::EMPTY; LANES], Isa::current());
        for gains in self.gains.iter_mut().filter(|gains| gains.len() < rows * cols) {
            *gains = memory::zeroed(rows * cols)?;
        }
        for (((grid, _), gains), range) in grids.iter().zip(&mut self.gains).zip(&mut ranges) {
            let mut loader = Loader::new(*grid, rules.minimises(), isa);
            for block in loader.blocks() {
                *range = range.joined(
                    loader.load(block.clone(), &mut gains[block.start * grid.cols..block.end * grid.cols])?,
                );
            }
            // A narrower grid's rows are spread out. What lies beyond a grid does not matter, since no move leads back from there.
            for row in (1..grid.rows).rev().filter(|_| grid.cols < cols) {
                gains.copy_within(row * grid.cols..(row + 1) * grid.cols, row * cols);
            }
        }
        self.pitch = cols + 1;
        if self.table.len() < (rows + 1) * self.pitch {
            self.table = memory::zeroed((rows + 1) * self.pitch)?;
        }
        self.moves = MOVES.map(|(down, right)| match rules.offsets.contains(&[down, right]) {
            true => (rules.weight_of(&[down, right]), 0.0),
            false => (1.0, f64::NONE),
        });
        let mut starts: Vec<_> = grids.iter().enumerate().map(|(lane, &(_, start))| (start, lane)).collect();
        starts.sort_unstable();
        let counts_start = rules.cost == Cost::Cells;
        // The next grids of a batch most often follow these in memory.
        let upcoming = grids.last().map_or(&[][..], |(grid, _)| {
            let (bytes, size) = grid.data.bytes();
            &bytes[grid.layout.index((grid.rows - 1, grid.cols - 1)) * size..]
        });
        if self.moves == [(1.0, 0.0); 3] {
            vectorized!(isa, simd => self.sweep::<_, true>(simd, rows, &starts, counts_start, upcoming));
        } else {
            vectorized!(isa, simd => self.sweep::<_, false>(simd, rows, &starts, counts_start, upcoming));
        }
        Ok(ranges)
    }

    /// `UNWEIGHTED_DTW` says that all three moves are allowed, and have no weight. The `starts` are sorted, and have their lanes.
    #[inline(always)]
    fn sweep<S: Simd, const UNWEIGHTED_DTW: bool>(
        &mut self,
        simd: S,
        rows: usize,
        mut starts: &[(Cell, usize)],
        counts_start: bool,
        upcoming: &[u8],
    ) {
        let (cols, moves) = (self.pitch - 1, self.moves);
        self.table[..self.pitch].fill([f64::NONE; LANES]);
        for row in 0..rows {
            let (above, own) = self.table[row * self.pitch..][..2 * self.pitch].split_at_mut(self.pitch);
            let gains = self.gains.each_ref().map(|gains| &gains[row * cols..][..cols]);
            own[0] = [f64::NONE; LANES];
            // The row is cut after each start, so that the inner loop need not look for one.
            let mut first = 0;
            loop {
                let start = starts.first().filter(|((start_row, _), _)| *start_row == row);
                let end = start.map_or(cols, |&((_, col), _)| col + 1).min(cols);
                let (mut left, mut diagonal) =
                    (f64x8::from_slice(simd, &own[first]), f64x8::from_slice(simd, &above[first]));
                for col in first..end {
                    prefetch_far(upcoming, (row * cols + col) * LANES * size_of::<f32>());
                    let [a, b, c, d, e, f, g, h] = gains;
                    let gain = f64x8::from_slice(
                        simd,
                        &[a[col], b[col], c[col], d[col], e[col], f[col], g[col], h[col]],
                    );
                    let up = f64x8::from_slice(simd, &above[col + 1]);
                    left = if UNWEIGHTED_DTW {
                        diagonal.max(up).max(left) + gain
                    } else {
                        let (by_diagonal, by_down) = (
                            diagonal + (gain * moves[0].0 + moves[0].1),
                            up + (gain * moves[1].0 + moves[1].1),
                        );
                        by_diagonal.max(by_down).max(left + (gain * moves[2].0 + moves[2].1))
                    };
                    left.store_slice(&mut own[col + 1]);
                    diagonal = up;
                }
                let Some(&((_, col), lane)) = start else { break };
                own[col + 1][lane] = if counts_start { gains[lane][col] } else { 0.0 };
                (first, starts) = (end, &starts[1..]);
            }
        }
    }

    /// The best path of each lane between its two open cells, if it has any. Its gain is a float.
    ///
    /// Each step back waits for the one before. So the lanes take turns, and the processor works on all of them at once.
    pub fn trace(&mut self, ends: [Option<[Cell; 2]>; LANES]) -> Result<[Option<Found>; LANES], Error> {
        let (pitch, moves) = (self.pitch, self.moves);
        let place = |(row, col): Cell| (row + 1) * pitch + col + 1;
        let ends: [_; LANES] =
            std::array::from_fn(|lane| ends[lane].filter(|&[_, end]| self.table[place(end)][lane].is_real()));
        let mut cells = ends.map(|ends| ends.unwrap_or_default());
        self.steps.iter_mut().for_each(Vec::clear);
        while cells.iter().any(|[start, cell]| start != cell) {
            for (lane, [_, cell]) in cells.iter_mut().enumerate().filter(|(_, [start, cell])| start != cell) {
                let (gain, at) = (self.gains[lane][cell.0 * (pitch - 1) + cell.1], place(*cell));
                let is_tight = |step: usize, back: usize| {
                    self.table[at - back][lane] + (gain * moves[step].0 + moves[step].1)
                        == self.table[at][lane]
                };
                let (is_diagonal, is_down) = (is_tight(0, pitch + 1), is_tight(1, pitch));
                let step = [is_diagonal | is_down, is_diagonal | !is_down].map(i8::from);
                *cell = (cell.0 - step[0] as usize, cell.1 - step[1] as usize);
                self.steps[lane].push(step);
            }
        }
        let mut found = [const { None }; LANES];
        for (lane, [start, end]) in
            ends.into_iter().enumerate().filter_map(|(lane, ends)| Some((lane, ends?)))
        {
            self.steps[lane].reverse();
            let path = Path::from_steps(start, &self.steps[lane])?;
            found[lane] = Some(Found { path, gain: Number::Float(self.table[place(end)][lane]) });
        }
        Ok(found)
    }
}
