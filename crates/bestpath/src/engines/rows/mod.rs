//! Best path when no move goes up, or when a flip or a transposition makes it so.
//!
//! The best total at a cell depends only on the row above and on its own row, so one pass down the
//! grid finds them all. A large grid is solved from the top and from the bottom, meeting in the middle.
//!
//! Applies to: any values, walls and endpoints. Time: O(cells). Memory: a few rows, plus 2 to 5 bits
//! a cell for the path (32 with a reach above 1).

mod jump;
mod kernels;
mod lanes;
mod pass;
mod rule;
mod scan;
mod step;
mod trail;

#[cfg(test)]
mod tests;

pub(crate) use pass::Pass;
pub(crate) use rule::{Frame, Rule};

use super::threads;
use crate::endpoints::Endpoints;
use crate::load::infinite_cell;
use crate::simd::Isa;
use crate::task::{Found, Task};
use crate::{Error, Grid, Moves, Options, Path, memory};

/// The fewest cells for which a second thread pays. The split depends on the shape alone, so that
/// one thread finds the same path as two.
const SPLIT_FROM: usize = 1 << 19;

/// A task as seen in its frame.
pub(crate) struct Rows<'a> {
    task: &'a Task<'a>,
    frame: Frame,
    grid: Grid<'a>,
    rule: Rule,
    starts: Endpoints,
    isa: Isa,
}

impl<'a> Rows<'a> {
    /// `moves` stands in for the task's moves, and `frame` is its frame.
    pub fn new(task: &'a Task<'a>, moves: Moves, frame: Frame) -> Self {
        let grid = frame.grid(task.grid);
        let rule = Rule::new(task.rules, frame.moves(moves), grid.cols);
        Self { task, frame, grid, rule, starts: frame.endpoints(&task.starts), isa: Isa::current() }
    }

    pub fn solve(&self, options: &Options) -> Result<Option<Found>, Error> {
        self.solve_split(self.grid.len() >= SPLIT_FROM, options).map_err(|error| self.on_grid(error))
    }

    fn solve_split(&self, split: bool, options: &Options) -> Result<Option<Found>, Error> {
        let ends = self.frame.endpoints(&self.task.ends);
        if split
            && self.grid.rows > 1
            && self.starts.is_top_or_on_it()
            && ends.upside_down().is_top_or_on_it()
        {
            return self.meet_in_the_middle(&ends, options);
        }
        let mut pass = self.pass(self.rule, Some(self.grid.rows), self.starts.clone(), ends)?;
        pass.push(self.grid, options)?;
        Ok(pass.best().map(|(gain, end)| Found { path: self.path_to(&pass, end), gain }))
    }

    fn meet_in_the_middle(&self, ends: &Endpoints, options: &Options) -> Result<Option<Found>, Error> {
        let (rows, middle) = (self.grid.rows, self.grid.rows / 2);
        let downward = || {
            let mut pass =
                self.pass(self.rule, Some(middle + 1), self.starts.clone(), Endpoints::default())?;
            pass.push(self.grid.slice_rows(0..middle), options)?;
            pass.step_into(self.grid.slice_rows(middle..middle + 1))?;
            Ok::<_, Error>(pass)
        };
        let upward = || {
            let rule = self.rule.reversed();
            let mut pass = self.pass(rule, Some(rows - middle), ends.upside_down(), Endpoints::default())?;
            pass.push(self.grid.slice_rows(middle..rows).upside_down(), &options.without_progress())?;
            Ok::<_, Error>(pass)
        };
        let mut workers = vec![(); options.threads().min(2)];
        let halves =
            threads::map(&mut workers, &[true, false], |(), &top| if top { downward() } else { upward() });
        let halves = halves.into_iter().collect::<Result<Vec<_>, _>>()?;
        let (upper, lower) = (&halves[0], &halves[1]);
        let anchor = self.starts.single().or(ends.single()).map_or(0, |(_, col)| col);
        Ok(upper.meet(lower, anchor).map(|(gain, col)| {
            let mut path = self.path_to(upper, (middle, col));
            let go =
                |(up, right): (isize, isize), count| path.go(self.frame.original_step((-up, right)), count);
            lower.trail().walk_back((rows - 1 - middle, col), go);
            Found { path, gain }
        }))
    }

    /// The totals at every cell, row after row of the grid and NaN where there is none, in each of
    /// `which` tables: 0 on entering a row, 1 and 2 after its scans, and 3 the best.
    pub fn tables<const N: usize>(
        &self,
        which: [usize; N],
        options: &Options,
    ) -> Result<[Vec<f64>; N], Error> {
        let mut tables = [const { Vec::new() }; N];
        for table in &mut tables {
            *table = memory::filled(self.grid.len(), f64::NAN)?;
        }
        let mut copy = |row: usize, from: &dyn pass::Tables| {
            for (table, index) in tables.iter_mut().zip(which) {
                from.visit(index, &mut |col, gain| {
                    let (row, col) = self.frame.original(self.grid.rows, (row, col));
                    table[row * self.task.grid.cols + col] = gain.negate_if(self.rule.negate).to_f64();
                });
            }
        };
        let mut pass = self.pass(self.rule, None, self.starts.clone(), Endpoints::default())?;
        pass.push_watched(self.grid, options, Some(&mut copy)).map_err(|error| self.on_grid(error))?;
        Ok(tables)
    }

    fn pass(
        &self,
        rule: Rule,
        rows: Option<usize>,
        starts: Endpoints,
        ends: Endpoints,
    ) -> Result<Pass, Error> {
        let mut pass = Pass::new(rule, self.isa, (rows, self.grid.cols), starts, ends)?;
        if !self.task.is_exact() {
            pass.use_floats()?;
        }
        Ok(pass)
    }

    fn path_to(&self, pass: &Pass, end: crate::Cell) -> Path {
        let mut path = Path::new(self.frame.original(self.grid.rows, end));
        pass.trail().walk_back(end, |step, count| path.go(self.frame.original_step(step), count));
        path.reversed()
    }

    /// A pass names cells of its own view.
    fn on_grid(&self, error: Error) -> Error {
        match error {
            Error::Infinite { .. } => infinite_cell(&self.task.grid, 0, self.rule.negate),
            other => other,
        }
    }
}
