//! A path, stored as straight runs.

use std::collections::HashMap;

use bestpath_base::memory;

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::wrap::Wrap;

/// The cells that a path visits, in order. It has at least one.
///
/// Equal steps in a row are stored once, so a snake over a million cells takes a few kilobytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    start: Cell,
    end: Cell,
    cells: usize,
    runs: Vec<Run>,
    /// The grid's shape matters only where it wraps.
    wrap: Option<(Wrap, (usize, usize))>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    step: (i32, i32),
    count: u32,
}

impl Path {
    pub(crate) fn new(start: Cell) -> Self {
        Self { start, end: start, cells: 1, runs: Vec::new(), wrap: None }
    }

    /// A path by steps that are not (0, 0). Whether a step begins a run is hard to predict, so nothing branches on it.
    pub(crate) fn from_steps(start: Cell, steps: &[[i8; 2]]) -> Result<Self, Error> {
        let count = steps.len().min(1) + steps.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let (mut runs, mut end) = (memory::filled(count, Run { step: (0, 0), count: 0 })?, start);
        let (mut before, mut begun, mut length) = ([0; 2], 0, 0);
        for &step @ [down, right] in steps {
            let goes_on = u32::from(step == before);
            (before, begun, length) = (step, begun + 1 - goes_on as usize, length * goes_on + 1);
            runs[begun - 1] = Run { step: (down.into(), right.into()), count: length };
            end = advance(end, (down.into(), right.into()), 1);
        }
        Ok(Self { start, end, cells: steps.len() + 1, runs, wrap: None })
    }

    pub(crate) fn wrapping(start: Cell, wrap: Wrap, shape: (usize, usize)) -> Self {
        Self { wrap: (wrap != Wrap::None).then_some((wrap, shape)), ..Self::new(start) }
    }

    /// Cuts out whatever lies between two visits to one cell.
    pub(crate) fn without_loops(self) -> Result<Self, Error> {
        memory::check(128 * self.cells as u128)?;
        let last: HashMap<Cell, usize> = self.cells().zip(0..).collect();
        if last.len() == self.cells {
            return Ok(self);
        }
        let steps = self.runs().flat_map(|(step, count)| std::iter::repeat_n(step, count));
        let mut path = Self { wrap: self.wrap, ..Self::new(self.start) };
        for (place, step) in steps.enumerate() {
            if last[&path.end] == place {
                path.go(step, 1)?;
            }
        }
        Ok(path)
    }

    #[inline]
    fn advance(&self, cell: Cell, step: (isize, isize), count: usize) -> Cell {
        match self.wrap {
            None => advance(cell, step, count),
            Some((wrap, shape)) => wrap.step(shape, cell, (step.0 * count as isize, step.1 * count as isize)),
        }
    }

    pub(crate) fn from_cells(start: Cell, rest: impl IntoIterator<Item = Cell>) -> Result<Self, Error> {
        let mut path = Self::new(start);
        for (row, col) in rest {
            path.go((row as isize - path.end.0 as isize, col as isize - path.end.1 as isize), 1)?;
        }
        Ok(path)
    }

    /// The path through at least one cell, on a grid of this `shape`. Each step goes the short way round.
    pub(crate) fn through(cells: &[Cell], wrap: Wrap, shape: (usize, usize)) -> Result<Self, Error> {
        let mut path = Self::wrapping(cells[0], wrap, shape);
        cells.windows(2).try_for_each(|pair| path.go(wrap.between(shape, pair[0], pair[1]), 1))?;
        Ok(path)
    }

    /// Takes `step` `count` times. A grid's sides fit an `i32`, so steps and runs on it do too.
    #[inline]
    pub(crate) fn go(&mut self, step: (isize, isize), count: usize) -> Result<(), Error> {
        self.end = self.advance(self.end, step, count);
        self.cells += count;
        let run = Run { step: (step.0 as i32, step.1 as i32), count: count as u32 };
        match self.runs.last_mut() {
            Some(last) if last.step == run.step => last.count += run.count,
            _ if count > 0 => memory::push(&mut self.runs, run)?,
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn reversed(mut self) -> Self {
        self.runs.reverse();
        self.runs.iter_mut().for_each(|run| run.step = (-run.step.0, -run.step.1));
        Self { start: self.end, end: self.start, ..self }
    }

    /// The first cell.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The last cell.
    pub fn end(&self) -> Cell {
        self.end
    }

    /// How many cells the path visits.
    pub fn cell_count(&self) -> usize {
        self.cells
    }

    /// The cells from first to last.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let (mut cell, mut run, mut taken) = (self.start, 0, 0);
        (0..self.cells).map(move |_| {
            let Some(&Run { step: (down, right), count }) = self.runs.get(run) else { return cell };
            // The end of a run is hard to predict, so nothing branches on it.
            let goes_on = u32::from(taken + 1 < count);
            (run, taken) = (run + 1 - goes_on as usize, (taken + 1) * goes_on);
            let next = self.advance(cell, (down as isize, right as isize), 1);
            std::mem::replace(&mut cell, next)
        })
    }

    /// The steps as (row, column) offsets, each with the number of times it is taken in a row. On a
    /// grid that wraps, a step may lead off one side and onto the other.
    pub fn runs(&self) -> impl Iterator<Item = ((isize, isize), usize)> + '_ {
        self.runs.iter().map(|run| ((run.step.0 as isize, run.step.1 as isize), run.count as usize))
    }
}

#[inline]
pub(crate) fn advance((row, col): Cell, (down, right): (isize, isize), count: usize) -> Cell {
    (row.wrapping_add_signed(down * count as isize), col.wrapping_add_signed(right * count as isize))
}
