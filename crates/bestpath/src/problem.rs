//! A grid with its rules: plans, solves and verifies.

use crate::engines::rows::RowEngine;
use crate::engines::{dijkstra, hard, parity};
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::rules::Rules;
use crate::plan::{Engine, Plan};
use crate::result::solution::Solution;
use crate::result::violation::Violation;
use crate::sys::memory;
use crate::task::options::Options;
use crate::task::rounding::rounding;
use crate::task::{Found, Task};
use crate::verify::{self, verify, verify_cells};

/// A grid and its rules, checked and planned.
///
/// ```
/// use bestpath::{Cost, Goal, Grid, Method, Moves, Problem, Rules};
///
/// // The cheapest route around a lake of NaN.
/// let lake = f64::NAN;
/// let terrain = [1.0, 1.0,  1.0,
///                2.0, lake, 1.0,
///                2.0, 2.0,  1.0];
/// let rules = Rules::new(Goal::Min).with_moves(Moves::EIGHT).with_cost(Cost::Distance);
/// let problem = Problem::new(Grid::new(&terrain, 3, 3)?, &rules)?;
/// assert_eq!(problem.plan().method(), Method::Dijkstra);
///
/// let route = problem.solve()?.expect("the lake leaves a way");
/// assert_eq!(route.path().cells().collect::<Vec<_>>(), [(0, 0), (0, 1), (1, 2), (2, 2)]);
/// assert_eq!(problem.verify(route.path().cells()), Ok(route.total()));
/// # Ok::<(), bestpath::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub(crate) task: Task<'a>,
    plan: Plan,
}

impl<'a> Problem<'a> {
    /// Checks the rules against the grid and picks a method. That reads the grid once, unless the
    /// moves alone decide.
    pub fn new(grid: Grid<'a>, rules: &'a Rules) -> Result<Self, Error> {
        let task = Task::new(grid, rules)?;
        Ok(Self { plan: Plan::new(&task)?, task })
    }

    /// The grid.
    pub fn grid(&self) -> Grid<'a> {
        self.task.grid
    }

    /// The rules.
    pub fn rules(&self) -> &'a Rules {
        self.task.rules
    }

    /// The method that will run, and why.
    pub fn plan(&self) -> Plan {
        self.plan
    }

    /// The cell where every path starts, if there is exactly one open start.
    pub fn sole_start(&self) -> Option<Cell> {
        self.task.sole(&self.task.starts)
    }

    /// Solves with the default [`Options`].
    pub fn solve(&self) -> Result<Option<Solution>, Error> {
        self.solve_with(&Options::new())
    }

    /// Finds the best path, or on an NP-hard problem the best that the time limit allows.
    /// `None` means that no path exists, which is always proven.
    ///
    /// An integer total is exact. It is refused with [`Error::Overflow`] only if it, or the largest
    /// value plus the dearest jump times the number of cells, reaches 2⁶².
    pub fn solve_with(&self, options: &Options) -> Result<Option<Solution>, Error> {
        let task = &self.task;
        let (mut method, mut bound) = (self.plan.method(), None);
        let found = match self.plan.engine {
            Engine::Rows { moves, frame } => RowEngine::new(task, moves, frame)?.solve(options)?,
            Engine::Dijkstra(spread) => dijkstra::solve(task, spread, options)?.zip(Some(spread)),
            Engine::Parity { spread, start } => Some((parity::solve(task, spread, start, options)?, spread)),
            Engine::Hard(methods, spread) => hard::solve(task, methods, options)?.map(|outcome| {
                (method, bound) = (outcome.method, outcome.bound);
                (outcome.found, spread)
            }),
        };
        let Some((found, spread)) = found else { return Ok(None) };
        let total = self.checked_total(&found)?;
        let bound = bound.map_or(total, |gain| gain.negate_if(task.rules.minimises()));
        let rounding = rounding(task.rules, task.grid.shape(), spread, total);
        Ok(Some(Solution { path: found.path, total, bound, method, rounding }))
    }

    /// Re-walks an engine's path. A float total is the verifier's, so it does not depend on the engine.
    fn checked_total(&self, found: &Found) -> Result<Number, Error> {
        let claimed = found.gain.negate_if(self.task.rules.minimises()).checked()?;
        // The snake is a fixed pattern, and walking it can take longer than reading the grid did.
        if self.task.is_exact() && matches!(self.plan.engine, Engine::Parity { .. }) {
            return Ok(claimed);
        }
        memory::check(verify::memory_for(&self.task.grid, self.task.rules, found.path.cell_count()))?;
        let total = verify(&self.task.grid, self.task.rules, found.path.start(), &mut found.path.runs());
        let total = total.map_err(|violation| Error::Internal(violation.to_string()))?;
        if self.task.is_exact() && total != claimed {
            return Err(Error::Internal(format!("the path's total is {total}, not {claimed}")));
        }
        total.checked()
    }

    /// The best total from any start to every cell, row after row, with NaN where no path leads.
    /// The ends play no part. Integer totals beyond 2⁵³ are rounded.
    ///
    /// ```
    /// use bestpath::{Goal, Grid, Moves, Options, Problem, Rules};
    ///
    /// let rules = Rules::new(Goal::Max).with_moves(Moves::MONOTONE);
    /// let problem = Problem::new(Grid::new(&[1, 2, 3, 4], 2, 2)?, &rules)?;
    /// assert_eq!(problem.surface(&Options::new())?, [1.0, 3.0, 4.0, 8.0]);
    /// # Ok::<(), bestpath::Error>(())
    /// ```
    pub fn surface(&self, options: &Options) -> Result<Vec<f64>, Error> {
        match self.plan.engine {
            Engine::Rows { moves, frame } => {
                RowEngine::new(&self.task, moves, frame)?.tables([3], options).map(|[best]| best)
            }
            Engine::Dijkstra(spread) => dijkstra::surface(&self.task, spread, options),
            Engine::Parity { .. } | Engine::Hard(..) => Err(Error::NoSurface),
        }
    }

    /// Walks any path under the rules, and returns its total or the first rule that it breaks.
    pub fn verify(&self, path: impl IntoIterator<Item = Cell>) -> Result<Number, Violation> {
        verify_cells(&self.task.grid, self.task.rules, &mut path.into_iter())
    }
}
