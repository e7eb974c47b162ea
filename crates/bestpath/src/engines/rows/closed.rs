//! The best closed path of a fan with no step option.
//!
//! The first row is repeated below the last, so a closed path leads from a column of the first row to the same column of
//! that copy. One pass for each start would find the best. Three facts save nearly all of those passes:
//!
//! - One pass from many starts at once bounds the closed path of each. A start whose bound is no better than the best
//!   path so far is dropped.
//! - Two paths that cross can swap their crossed parts at no loss. So the best path of one start splits the grid, and
//!   the starts on either side of it need only their own side.
//! - Where the paths on both sides of some starts touch, all the paths between them pass that cell, and three passes find
//!   the best.
//!
//! Applies to: any values, walls, reach and jump cost. Time: O(cells × log(columns)), and on most grids a few passes.
//! Where steps that are measured by distance can gain, or walls leave many starts without a closed path, the grid is not
//! split, and the worst case is a pass for each start. Memory: 8 to 32 bytes a cell, as the totals need.

use std::cmp::Reverse;
use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use bestpath_base::memory;
use bestpath_base::simd::{Isa, vectorized};

use super::RowEngine;
use super::jump::{self, Jump, Segment};
use super::recurrence::Recurrence;
use crate::input::Found;
use crate::input::load::{Accumulator, Loader, ValueRange};
use crate::model::error::Error;
use crate::model::number::Number;
use crate::options::{Options, ProgressMeter};
use crate::result::path::Path;

impl RowEngine<'_> {
    /// The best closed path without its closing step, whose gain counts all the same. The grid has this `range`.
    pub fn solve_closed(&self, range: ValueRange, options: &Options) -> Result<Option<Found>, Error> {
        // A sum runs for up to two laps.
        let largest =
            2.0 * (self.grid.rows + 1) as f64 * self.recurrence.growth(range.magnitude(), self.grid.cols);
        match self.problem.is_exact() {
            true if largest <= i32::LIMIT => self.solve_closed_in::<i32>(range, options),
            true if largest <= i128::LIMIT => self.solve_closed_in::<i128>(range, options),
            false if largest <= f64::LIMIT => self.solve_closed_in::<f64>(range, options),
            _ => Err(Error::Overflow),
        }
    }

    fn solve_closed_in<T: Accumulator>(
        &self,
        range: ValueRange,
        options: &Options,
    ) -> Result<Option<Found>, Error> {
        let (rows, cols) = self.grid.shape();
        let mut gains = memory::zeroed::<T>(rows * cols + 2)?;
        Loader::new(self.grid, self.recurrence.negate, self.isa).load_all(&mut gains[1..])?;
        let ends = self.orientation.endpoints(&self.problem.ends)?;
        let mut search = ClosedSearch {
            rows,
            cols,
            gains,
            totals: memory::zeroed((rows + 1) * (cols + 2))?,
            is_end: memory::collect((0..cols).map(|col| ends.contains((rows - 1, col))))?,
            recurrence: self.recurrence,
            paths_can_uncross: !self.recurrence.distance || range.highest <= 0.0,
            sources: memory::zeroed(cols)?,
            stack: Vec::new(),
            best: (T::NONE, Vec::new()),
            has_branched: false,
            isa: self.isa,
            meter: options.meter(rows * cols * (2 + cols.ilog2() as usize), 1 << 20),
        };
        memory::reserve(&mut search.stack, cols)?;
        let starts = memory::collect((0..cols).filter(|&col| self.starts.contains((0, col))))?;
        search.branch(starts, [&memory::zeroed(rows + 1)?, &memory::filled(rows + 1, cols - 1)?])?;

        let (gain, columns) = search.best;
        let Some(gain) = gain.real() else { return Ok(None) };
        let cell = |row: usize| self.orientation.original(rows, (row, columns[row]));
        Ok(Some(Found { path: Path::from_cells(cell(0), (1..rows).map(cell))?, gain }))
    }
}

/// The first and the last of some starts.
type Span = (usize, usize);
/// The first and the last column that a path may have in each row, the repeated one included.
type Corridor<'a> = [&'a [usize]; 2];

struct ClosedSearch<'a, T> {
    rows: usize,
    cols: usize,
    /// Row after row, with one spare entry at either end.
    gains: Vec<T>,
    /// Row after row, with one spare entry at either end of each row. Only the columns of the latest pass are valid.
    totals: Vec<T>,
    is_end: Vec<bool>,
    recurrence: Recurrence,
    paths_can_uncross: bool,
    sources: Vec<u32>,
    stack: Vec<Segment>,
    /// The gain of the best closed path so far, and its column in each row.
    best: (T, Vec<usize>),
    has_branched: bool,
    isa: Isa,
    meter: ProgressMeter<'a>,
}

impl<T: Accumulator> ClosedSearch<'_, T> {
    /// Looks for a better path from these starts, which are in order.
    fn branch(&mut self, starts: Vec<usize>, corridor: Corridor) -> Result<(), Error> {
        let (Some(&first), Some(&last)) = (starts.first(), starts.last()) else { return Ok(()) };
        self.pass(starts.iter().map(|&col| (col, T::zeroed())), (first, last), corridor)?;
        let mut bounds = memory::collect(starts.iter().map(|&col| (col, self.total(self.rows, col))))?;
        bounds.retain(|&(_, bound)| bound.is_real() && bound > self.best.0);
        let Some(&(middle, _)) = bounds.get(bounds.len() / 2) else { return Ok(()) };
        if corridor[0].iter().zip(corridor[1]).any(|(left, right)| left == right) {
            // Every path passes one cell. A second lap, which goes on from the totals of the first, leads from that cell
            // round to it again, and so passes the best start.
            self.pass(bounds.iter().copied(), (first, last), corridor)?;
            if self.total(self.rows, middle).is_real() {
                self.try_start(self.trace(middle, (first, last), corridor)?[0], corridor)?;
            }
            return Ok(());
        }
        // The most promising start goes first, so that its path rules out many others. After that the halves are even.
        let start = match std::mem::replace(&mut self.has_branched, true) {
            true => middle,
            false => {
                bounds.iter().fold(bounds[0], |best, &other| if other.1 > best.1 { other } else { best }).0
            }
        };
        let divider = self.try_start(start, corridor)?.filter(|_| self.paths_can_uncross);
        for (side, columns) in [(1, 0..start), (0, start + 1..self.cols)] {
            let mut half = corridor;
            half[side] = divider.as_deref().unwrap_or(corridor[side]);
            let open = bounds.iter().filter(|(col, bound)| columns.contains(col) && *bound > self.best.0);
            self.branch(memory::collect(open.map(|&(col, _)| col))?, half)?;
        }
        Ok(())
    }

    /// The best closed path from one start, if it has any. That path is kept if it is the best so far.
    fn try_start(&mut self, start: usize, corridor: Corridor) -> Result<Option<Vec<usize>>, Error> {
        self.pass([(start, T::zeroed())].into_iter(), (start, start), corridor)?;
        let gain = self.total(self.rows, start);
        let path = gain.is_real().then(|| self.trace(start, (start, start), corridor)).transpose()?;
        if let Some(path) = path.as_ref().filter(|_| gain > self.best.0) {
            self.best = (gain, memory::copied(path)?);
        }
        Ok(path)
    }

    fn total(&self, row: usize, col: usize) -> T {
        self.totals[row * (self.cols + 2) + 1 + col]
    }

    /// The columns of a row that a path can pass if it starts and ends within the span.
    fn band(&self, row: usize, (first, last): Span, [left, right]: Corridor) -> Range<usize> {
        let aside = self.recurrence.reach.saturating_mul(row.min(self.rows - row));
        first.saturating_sub(aside).max(left[row])..last.saturating_add(aside).min(right[row]) + 1
    }

    /// Finds the best totals from any of the `starts`, each of which has a total to begin with.
    fn pass(
        &mut self,
        starts: impl Iterator<Item = (usize, T)>,
        span: Span,
        corridor: Corridor,
    ) -> Result<(), Error> {
        let (mut before, cols) = (self.band(0, span, corridor), self.cols);
        self.totals[1..][before.clone()].fill(T::NONE);
        starts.for_each(|(col, total)| self.totals[1 + col] = total);
        for row in 1..=self.rows {
            let band = self.band(row, span, corridor);
            let both = band.start.min(before.start)..band.end.max(before.end);
            let (above, out) = self.totals[(row - 1) * (cols + 2)..].split_at_mut(cols + 2);
            above[both.start..=before.start].fill(T::NONE);
            above[before.end + 1..both.end + 2].fill(T::NONE);
            if row == self.rows {
                before.filter(|&col| !self.is_end[col]).for_each(|col| above[1 + col] = T::NONE);
            }
            let [left, entered] = [row - 1, row % self.rows].map(|row| &self.gains[row * cols..][..cols + 2]);
            if self.recurrence.reach > 1 {
                let recurrence =
                    &Recurrence { reach: self.recurrence.reach.min(both.len() - 1), ..self.recurrence };
                let (sources, stack) = (&mut self.sources[both.clone()], &mut self.stack);
                let both = both.start + 1..both.end + 1;
                let (above, gains, out) = (&above[both.clone()], &entered[both.clone()], &mut out[both]);
                jump::enter(self.isa, Jump { recurrence, above, gains, out, sources, stack });
            } else {
                let padded = band.start..band.end + 2;
                let rows = [&*above, left, entered].map(|row| &row[padded.clone()]);
                UnitSteps::of(&self.recurrence).enter(self.isa, rows, &mut out[1..][band.clone()]);
            }
            self.meter.tick(band.len())?;
            before = band;
        }
        Ok(())
    }

    /// The column in each row of the path that the latest pass found to the column `end`. Ties go to the shorter step.
    fn trace(&self, end: usize, span: Span, corridor: Corridor) -> Result<Vec<usize>, Error> {
        let (mut columns, reach) = (memory::filled(self.rows + 1, end)?, self.recurrence.reach);
        let steps = UnitSteps::<T>::of(&self.recurrence);
        for row in (0..self.rows).rev() {
            let (to, band) = (columns[row + 1], self.band(row, span, corridor));
            let [left, entered] = [row, (row + 1) % self.rows].map(|row| &self.gains[1 + row * self.cols..]);
            let offer = |from: usize, total: T| match from.abs_diff(to) {
                0 => steps.straight(total, left[from], entered[to]),
                1 => steps.diagonal(total, left[from], entered[to], [left[to], entered[from]]),
                width => total - jump::cost(&self.recurrence, steps.jump_cost, width as i64) + entered[to],
            };
            let froms = band.start.max(to.saturating_sub(reach))..band.end.min(to + reach + 1);
            let offers =
                froms.map(|from| (offer(from, self.total(row, from)), Reverse(from.abs_diff(to)), from));
            let best = offers.reduce(|best, other| if other > best { other } else { best });
            columns[row] = best.map_or(to, |(.., from)| from);
        }
        Ok(columns)
    }
}

/// The offers of the steps that go at most one cell sideways.
#[derive(Clone, Copy)]
struct UnitSteps<T> {
    distance: bool,
    cut_corners: bool,
    diagonals: bool,
    jump_cost: T,
}

impl<T: Accumulator> UnitSteps<T> {
    fn of(recurrence: &Recurrence) -> Self {
        let &Recurrence { distance, cut_corners, reach, jump_cost, .. } = recurrence;
        Self { distance, cut_corners, diagonals: reach > 0, jump_cost: T::from_number(jump_cost) }
    }

    /// `left` and `entered` are the gains of the step's two cells.
    #[inline(always)]
    fn offer(self, total: T, left: T, entered: T, half_length: f64) -> T {
        let gain = if self.distance {
            (left + entered) * T::from_number(Number::Float(half_length))
        } else {
            entered
        };
        (total + gain).larger(T::NONE)
    }

    #[inline(always)]
    fn straight(self, total: T, left: T, entered: T) -> T {
        self.offer(total, left, entered, 0.5)
    }

    #[inline(always)]
    fn diagonal(self, total: T, left: T, entered: T, beside: [T; 2]) -> T {
        let is_open = self.diagonals & (self.cut_corners | (beside[0].is_real() & beside[1].is_real()));
        if is_open { self.offer(total, left, entered, FRAC_1_SQRT_2) - self.jump_cost } else { T::NONE }
    }

    /// The `rows` are the totals above, the gains above and the gains entered. Each has one more entry at either end
    /// than `out` has.
    fn enter(self, isa: Isa, rows: [&[T]; 3], out: &mut [T]) {
        if self.distance || !self.cut_corners || !self.diagonals {
            vectorized!(isa, _ => self.enter_each(rows, out));
        } else {
            // With the flags as constants, the usual rules get a loop that reads no gain above.
            vectorized!(isa, _ => Self { distance: false, cut_corners: true, diagonals: true, ..self }.enter_each(rows, out));
        }
    }

    #[inline(always)]
    fn enter_each(self, [above, left, entered]: [&[T]; 3], out: &mut [T]) {
        let count = out.len();
        let [above, left, entered] = [&above[..count + 2], &left[..count + 2], &entered[..count + 2]];
        for col in 0..count {
            let (to, beside) = (entered[col + 1], left[col + 1]);
            out[col] = self
                .straight(above[col + 1], beside, to)
                .larger(self.diagonal(above[col], left[col], to, [beside, entered[col]]))
                .larger(self.diagonal(above[col + 2], left[col + 2], to, [beside, entered[col + 2]]));
        }
    }
}
