//! One pass down the rows, in the narrowest accumulator that is proven to hold the totals so far.

use std::ops::Range;

use super::kernels::Kernels;
use super::lanes::{Lanes, best_of};
use super::recurrence::Recurrence;
use super::trail::Trail;
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::sum::Sum;
use crate::sys::simd::Isa;
use crate::task::endpoints::Endpoints;
use crate::task::load::{Lane, Loader, Spread, infinite_cell};
use crate::task::options::Options;

/// Cells between two looks at the cancel flag.
const CHECK_EVERY: usize = 1 << 18;

enum AnyLanes {
    I32(Lanes<i32>),
    I64(Lanes<i64>),
    I128(Lanes<i128>),
    F64(Lanes<f64>),
    Compensated(Lanes<Sum>),
}

macro_rules! with_lanes {
    ($any:expr, $lanes:ident => $body:expr) => {
        match $any {
            AnyLanes::I32($lanes) => $body,
            AnyLanes::I64($lanes) => $body,
            AnyLanes::I128($lanes) => $body,
            AnyLanes::F64($lanes) => $body,
            AnyLanes::Compensated($lanes) => $body,
        }
    };
}

/// Called after each row with its number, to copy out the tables that it wants.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(usize, &dyn Tables);

/// The tables of the row just finished.
pub(super) trait Tables {
    /// Visits table `index`: the entry, the scan from the left, the one from the right, or the best.
    fn visit(&self, index: usize, visit: &mut dyn FnMut(usize, Number));
}

impl<T: Kernels> Tables for Lanes<T> {
    fn visit(&self, index: usize, visit: &mut dyn FnMut(usize, Number)) {
        let table = self.scans().get(index).copied().unwrap_or(self.totals());
        table
            .iter()
            .enumerate()
            .filter(|(_, total)| total.is_real())
            .for_each(|(col, &t)| visit(col, t.into()));
    }
}

pub(crate) struct Pass {
    lanes: AnyLanes,
    book: Book,
}

/// The part of a pass that does not depend on the accumulator type.
struct Book {
    recurrence: Recurrence,
    isa: Isa,
    /// The next row.
    row: usize,
    starts: Endpoints,
    ends: Endpoints,
    /// The column that ties between ends lean toward.
    anchor: usize,
    best: Option<(Number, Cell)>,
    trail: Trail,
    spread: Spread,
}

impl Pass {
    /// The pass can give a path if it is told the number of `rows`.
    pub fn new(
        recurrence: Recurrence,
        isa: Isa,
        (rows, cols): (Option<usize>, usize),
        starts: Endpoints,
        ends: Endpoints,
    ) -> Result<Self, Error> {
        let anchor = starts.single().map_or(0, |(_, col)| col);
        let book = Book {
            recurrence,
            isa,
            row: 0,
            starts,
            ends,
            anchor,
            best: None,
            spread: Spread::EMPTY,
            trail: Trail::new(&recurrence, rows, cols)?,
        };
        Ok(Self { lanes: AnyLanes::I32(Lanes::new(recurrence, isa, cols)?), book })
    }

    /// How many rows have been pushed.
    pub fn rows(&self) -> usize {
        self.book.row
    }

    /// The gains that have been pushed.
    pub fn spread(&self) -> Spread {
        self.book.spread
    }

    /// Sums in `f64` from here on. A pass that gives no path for the verifier to add up must be
    /// `compensated`, and then makes the same choices.
    pub fn use_floats(&mut self, compensated: bool) -> Result<(), Error> {
        if !matches!(self.lanes, AnyLanes::F64(_) | AnyLanes::Compensated(_)) {
            self.lanes = with_lanes!(&self.lanes, lanes => match compensated {
                true => AnyLanes::Compensated(lanes.widened()?),
                false => AnyLanes::F64(lanes.widened()?),
            });
            self.book.best = self.book.best.map(|(total, cell)| (total.to_f64().into(), cell));
        }
        Ok(())
    }

    /// Advances over all rows of `grid`.
    pub fn push(&mut self, grid: Grid, options: &Options) -> Result<(), Error> {
        self.push_watched(grid, options, None)
    }

    pub(super) fn push_watched(
        &mut self,
        grid: Grid,
        options: &Options,
        mut watcher: Option<Watcher>,
    ) -> Result<(), Error> {
        let mut loader = Loader::new(grid, self.book.recurrence.negate, self.book.isa);
        let mut pace = options.pace(grid.len(), CHECK_EVERY);
        for rows in loader.blocks() {
            self.load(&mut loader, &grid, rows.clone())?;
            with_lanes!(&mut self.lanes, lanes => self.book.advance(lanes, rows.len(), loader.upcoming(&rows), &mut watcher));
            pace.tick(rows.len() * grid.cols)?;
        }
        Ok(())
    }

    /// Steps into the one row of `grid` without counting its cells or running along it.
    pub(super) fn step_into(&mut self, grid: Grid) -> Result<(), Error> {
        self.load(&mut Loader::new(grid, self.book.recurrence.negate, self.book.isa), &grid, 0..1)?;
        with_lanes!(&mut self.lanes, lanes => {
            lanes.discount();
            lanes.enter(0, self.book.row, &mut self.book.trail, &[]);
            lanes.keep_entry();
        });
        Ok(())
    }

    /// Loads a block, widening the accumulator until the block is sure to fit.
    fn load(&mut self, loader: &mut Loader, grid: &Grid, rows: Range<usize>) -> Result<(), Error> {
        let recurrence = self.book.recurrence;
        loop {
            let spread = with_lanes!(&mut self.lanes, lanes => lanes.load(loader, rows.clone())?);
            if spread.highest == f64::INFINITY {
                return Err(infinite_cell(&grid.slice_rows(rows), self.book.row, recurrence.negate));
            }
            self.book.spread = self.book.spread.joined(spread);
            let growth = recurrence.growth(spread.magnitude(), grid.cols) * rows.len() as f64;
            if with_lanes!(&mut self.lanes, lanes => lanes.make_room(growth)) {
                return Ok(());
            }
            self.lanes = match &self.lanes {
                AnyLanes::I32(lanes) => AnyLanes::I64(lanes.widened()?),
                AnyLanes::I64(lanes) => AnyLanes::I128(lanes.widened()?),
                _ => return Err(Error::Overflow),
            };
        }
    }

    /// Also counts `ends` in the last row, for a caller who did not know that it would be the last.
    pub fn end_in_last_row(&mut self, ends: Endpoints) {
        self.book.ends = ends;
        with_lanes!(&self.lanes, lanes => self.book.note_ends(lanes.totals(), self.book.row - 1));
    }

    /// The best gain at an end so far, and that end.
    pub fn best(&self) -> Option<(Number, Cell)> {
        self.book.best
    }

    /// The column where the last rows of two passes add up to the most, and that sum.
    pub(super) fn meet(&self, other: &Self, anchor: usize) -> Option<(Number, usize)> {
        fn in_type<T: Lane>(a: &Pass, b: &Pass, anchor: usize) -> Option<(Number, usize)> {
            let at = |pass: &Pass, col: usize| with_lanes!(&pass.lanes, lanes => lanes.totals()[col].real().map(T::from_number));
            let cols = with_lanes!(&a.lanes, lanes => lanes.totals().len());
            let sums = (0..cols).filter_map(|col| Some((at(a, col)? + at(b, col)?, col)));
            best_of(sums, anchor).map(|(total, col)| (total.into(), col))
        }
        match self.lanes {
            AnyLanes::F64(_) => in_type::<f64>(self, other, anchor),
            _ => in_type::<i128>(self, other, anchor),
        }
    }

    pub(super) fn trail(&self) -> &Trail {
        &self.book.trail
    }
}

impl Book {
    fn advance<T: Kernels>(
        &mut self,
        lanes: &mut Lanes<T>,
        height: usize,
        upcoming: &[u8],
        watcher: &mut Option<Watcher>,
    ) {
        let (first, end) = (self.row, self.row + height);
        let (mut next_start, mut next_end) = (self.starts.next_row(first), self.ends.next_row(first));
        while self.row < end {
            let (row, offset) = (self.row, self.row - first);
            let quiet = row..next_start.min(next_end).min(end);
            if quiet.len() > 1
                && watcher.is_none()
                && lanes.advance_narrow(offset, quiet.clone(), &mut self.trail)
            {
                self.row = quiet.end;
                continue;
            }
            lanes.enter(offset, row, &mut self.trail, upcoming);
            if row == next_start {
                lanes.start(offset, row, self.starts.in_row(row), &mut self.trail);
                next_start = self.starts.next_row(row + 1);
            }
            if self.recurrence.scans() {
                lanes.scan(offset, row, &mut self.trail, upcoming);
            } else {
                lanes.keep_entry();
            }
            if row == next_end {
                self.note_ends(lanes.totals(), row);
                next_end = self.ends.next_row(row + 1);
            }
            if let Some(watcher) = watcher {
                watcher(row, lanes);
            }
            self.row += 1;
        }
    }

    fn note_ends<T: Lane>(&mut self, totals: &[T], row: usize) {
        if let Some((total, col)) = best_of(self.ends.in_row(row).map(|col| (totals[col], col)), self.anchor)
            && self.best.is_none_or(|(best, _)| total.into() > best)
        {
            self.best = Some((total.into(), (row, col)));
        }
    }
}
