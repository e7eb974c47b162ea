//! One pass down the rows, in the narrowest accumulator that is proven to hold the totals so far.

use std::ops::Range;

use bestpath_base::Sum;
use bestpath_base::simd::Isa;

use super::kernels::Kernels;
use super::predecessors::PredecessorBits;
use super::recurrence::Recurrence;
use super::rolling::{RollingRows, best_of};
use crate::input::endpoints::Endpoints;
use crate::input::load::{Accumulator, Loader, ValueRange, infinite_cell};
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::options::Options;

/// Cells between two looks at the cancel flag.
const CHECK_EVERY: usize = 1 << 18;

enum AnyRows {
    I32(RollingRows<i32>),
    I64(RollingRows<i64>),
    I128(RollingRows<i128>),
    F64(RollingRows<f64>),
    Compensated(RollingRows<Sum>),
}

macro_rules! with_rows {
    ($any:expr, $rolling:ident => $body:expr) => {
        match $any {
            AnyRows::I32($rolling) => $body,
            AnyRows::I64($rolling) => $body,
            AnyRows::I128($rolling) => $body,
            AnyRows::F64($rolling) => $body,
            AnyRows::Compensated($rolling) => $body,
        }
    };
}

/// Called after each row with its number, to copy out the tables that it wants.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(usize, &dyn Tables);

/// The totals of a row at one stage of its work.
#[derive(Clone, Copy)]
pub(crate) enum Table {
    /// On entering the row from above.
    Entry,
    /// After the scan from the left.
    FromLeft,
    /// After the scan from the right.
    FromRight,
    /// The better of the two scans.
    Best,
}

/// The tables of the row just finished.
pub(super) trait Tables {
    /// Visits each reached column of a table, with its total.
    fn visit(&self, table: Table, visit: &mut dyn FnMut(usize, Number));
}

impl<T: Kernels> Tables for RollingRows<T> {
    fn visit(&self, table: Table, visit: &mut dyn FnMut(usize, Number)) {
        let table = self.scans().get(table as usize).copied().unwrap_or(self.totals());
        let reached = table.iter().enumerate().filter(|(_, total)| total.is_real());
        reached.for_each(|(col, &total)| visit(col, total.into()));
    }
}

pub(crate) struct Pass {
    rolling: AnyRows,
    state: PassState,
}

/// The part of a pass that does not depend on the accumulator type.
struct PassState {
    recurrence: Recurrence,
    isa: Isa,
    /// The next row.
    row: usize,
    starts: Endpoints,
    ends: Endpoints,
    /// Of several ends that tie, the one nearest to this column wins.
    anchor: usize,
    best: Option<(Number, Cell)>,
    predecessors: PredecessorBits,
    range: ValueRange,
}

impl Pass {
    /// The pass keeps the predecessors, and so can give a path, only if it is told the number of `rows`.
    pub fn new(
        recurrence: Recurrence,
        isa: Isa,
        (rows, cols): (Option<usize>, usize),
        starts: Endpoints,
        ends: Endpoints,
    ) -> Result<Self, Error> {
        let anchor = starts.single().map_or(0, |(_, col)| col);
        let state = PassState {
            recurrence,
            isa,
            row: 0,
            starts,
            ends,
            anchor,
            best: None,
            range: ValueRange::EMPTY,
            predecessors: PredecessorBits::new(&recurrence, rows, cols)?,
        };
        Ok(Self { rolling: AnyRows::I32(RollingRows::new(recurrence, isa, cols)?), state })
    }

    /// How many rows have been pushed.
    pub fn rows(&self) -> usize {
        self.state.row
    }

    /// The range of the gains that have been pushed.
    pub fn range(&self) -> ValueRange {
        self.state.range
    }

    /// Switches to sums in `f64`. A stream must be `compensated`, because no verifier will recompute
    /// an accurate total. Compensation does not change which path is best.
    pub fn use_floats(&mut self, compensated: bool) -> Result<(), Error> {
        if !matches!(self.rolling, AnyRows::F64(_) | AnyRows::Compensated(_)) {
            self.rolling = with_rows!(&self.rolling, rolling => match compensated {
                true => AnyRows::Compensated(rolling.widened()?),
                false => AnyRows::F64(rolling.widened()?),
            });
            self.state.best = self.state.best.map(|(total, cell)| (total.to_f64().into(), cell));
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
        let mut loader = Loader::new(grid, self.state.recurrence.negate, self.state.isa);
        let mut meter = options.meter(grid.len(), CHECK_EVERY);
        for rows in loader.blocks() {
            self.load(&mut loader, &grid, rows.clone())?;
            with_rows!(&mut self.rolling, rolling => self.state.advance(rolling, rows.len(), loader.upcoming(&rows), &mut watcher));
            meter.tick(rows.len() * grid.cols)?;
        }
        Ok(())
    }

    /// Steps into the one row of `grid` without counting its cells or running along it.
    pub(super) fn step_into(&mut self, grid: Grid) -> Result<(), Error> {
        self.load(&mut Loader::new(grid, self.state.recurrence.negate, self.state.isa), &grid, 0..1)?;
        with_rows!(&mut self.rolling, rolling => {
            rolling.clear_gains();
            rolling.enter(0, self.state.row, &mut self.state.predecessors, &[]);
            rolling.keep_entry();
        });
        Ok(())
    }

    /// Loads a block, widening the accumulator until the block is sure to fit.
    fn load(&mut self, loader: &mut Loader, grid: &Grid, rows: Range<usize>) -> Result<(), Error> {
        let recurrence = self.state.recurrence;
        loop {
            let range = with_rows!(&mut self.rolling, rolling => rolling.load(loader, rows.clone())?);
            if range.highest == f64::INFINITY {
                return Err(infinite_cell(&grid.slice_rows(rows), self.state.row, recurrence.negate));
            }
            self.state.range = self.state.range.joined(range);
            let growth = recurrence.growth(range.magnitude(), grid.cols) * rows.len() as f64;
            if with_rows!(&mut self.rolling, rolling => rolling.try_grow(growth)) {
                return Ok(());
            }
            self.rolling = match &self.rolling {
                AnyRows::I32(rolling) => AnyRows::I64(rolling.widened()?),
                AnyRows::I64(rolling) => AnyRows::I128(rolling.widened()?),
                _ => return Err(Error::Overflow),
            };
        }
    }

    /// Looks for the best of `ends` in the last row pushed. A stream learns only afterwards which row was the last.
    pub fn end_in_last_row(&mut self, ends: Endpoints) {
        self.state.ends = ends;
        with_rows!(&self.rolling, rolling => self.state.note_ends(rolling.totals(), self.state.row - 1));
    }

    /// The best gain at an end so far, and that end.
    pub fn best(&self) -> Option<(Number, Cell)> {
        self.state.best
    }

    /// The column where the last rows of two passes add up to the most, and that sum.
    pub(super) fn meet(&self, other: &Self, anchor: usize) -> Option<(Number, usize)> {
        fn in_type<T: Accumulator>(a: &Pass, b: &Pass, anchor: usize) -> Option<(Number, usize)> {
            let at = |pass: &Pass, col: usize| with_rows!(&pass.rolling, rolling => rolling.totals()[col].real().map(T::from_number));
            let cols = with_rows!(&a.rolling, rolling => rolling.totals().len());
            let sums = (0..cols).filter_map(|col| Some((at(a, col)? + at(b, col)?, col)));
            best_of(sums, anchor).map(|(total, col)| (total.into(), col))
        }
        match self.rolling {
            AnyRows::F64(_) => in_type::<f64>(self, other, anchor),
            _ => in_type::<i128>(self, other, anchor),
        }
    }

    pub(super) fn predecessors(&self) -> &PredecessorBits {
        &self.state.predecessors
    }
}

impl PassState {
    fn advance<T: Kernels>(
        &mut self,
        rolling: &mut RollingRows<T>,
        height: usize,
        upcoming: &[u8],
        watcher: &mut Option<Watcher>,
    ) {
        let (first, end) = (self.row, self.row + height);
        let (mut next_start, mut next_end) = (self.starts.next_row(first), self.ends.next_row(first));
        while self.row < end {
            let (row, offset) = (self.row, self.row - first);
            let without_ends = row..next_start.min(next_end).min(end);
            if without_ends.len() > 1
                && watcher.is_none()
                && rolling.advance_narrow(offset, without_ends.clone(), &mut self.predecessors)
            {
                self.row = without_ends.end;
                continue;
            }
            rolling.enter(offset, row, &mut self.predecessors, upcoming);
            if row == next_start {
                rolling.start(offset, row, self.starts.in_row(row), &mut self.predecessors);
                next_start = self.starts.next_row(row + 1);
            }
            if self.recurrence.scans() {
                rolling.scan(offset, row, &mut self.predecessors, upcoming);
            } else {
                rolling.keep_entry();
            }
            if row == next_end {
                self.note_ends(rolling.totals(), row);
                next_end = self.ends.next_row(row + 1);
            }
            if let Some(watcher) = watcher {
                watcher(row, rolling);
            }
            self.row += 1;
        }
    }

    fn note_ends<T: Accumulator>(&mut self, totals: &[T], row: usize) {
        if let Some((total, col)) = best_of(self.ends.in_row(row).map(|col| (totals[col], col)), self.anchor)
            && self.best.is_none_or(|(best, _)| total.into() > best)
        {
            self.best = Some((total.into(), (row, col)));
        }
    }
}
