//! A grid with its rules: plans, solves and verifies.

use crate::engines::job::{Approach, Job};
use crate::engines::rows::RowEngine;
use crate::engines::{buckets, hard, parity};
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::rules::{Cost, Rules};
use crate::plan::{Engine, Plan, any_step_gains, approach};
use crate::result::count::Count;
use crate::result::solution::Solution;
use crate::result::violation::Violation;
use crate::sys::memory;
use crate::task::extent::{Extent, Scale};
use crate::task::graph::Sources;
use crate::task::load::Spread;
use crate::task::options::Options;
use crate::task::stencil::Stencil;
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
    /// value plus the dearest charge times the number of cells, reaches 2⁶².
    pub fn solve_with(&self, options: &Options) -> Result<Option<Solution>, Error> {
        Ok(self.run(false, options)?.0)
    }

    /// The best path and the [surface](Self::surface), from one search.
    pub fn solve_with_surface(&self, options: &Options) -> Result<(Option<Solution>, Vec<f64>), Error> {
        if self.plan.has_surface() { self.run(true, options) } else { Err(Error::NoSurface) }
    }

    fn run(&self, with_surface: bool, options: &Options) -> Result<(Option<Solution>, Vec<f64>), Error> {
        let task = &self.task;
        let (mut method, mut bound, mut surface) = (self.plan.method(), None, Vec::new());
        let scaled = |(found, spread): (Found, Spread)| {
            (found, Scale::new(task.rules, task.grid.shape(), spread.into()))
        };
        let found = match self.plan.engine {
            Engine::Rows { moves, frame } if with_surface => {
                let found;
                ([surface], found) = RowEngine::new(task, moves, frame)?.tables([3], true, options)?;
                found.map(scaled)
            }
            Engine::Rows { moves, frame } => RowEngine::new(task, moves, frame)?.solve(options)?.map(scaled),
            Engine::General(Approach::Route(Extent { values, .. }))
                if !with_surface && buckets::suits(task, values) =>
            {
                buckets::solve(task, values, options)?.zip(Some(values)).map(scaled)
            }
            Engine::General(approach) => {
                let (found, scale);
                (found, scale, surface) = Job::forward(task, approach, options)?.solve(with_surface)?;
                found.zip(Some(scale))
            }
            Engine::Parity { spread, start } => {
                Some(scaled((parity::solve(task, spread, start, options)?, spread)))
            }
            Engine::Hard(methods, spread) => hard::solve(task, methods, options)?.map(|outcome| {
                (method, bound) = (outcome.method, outcome.bound);
                scaled((outcome.found, spread))
            }),
        };
        let Some((found, scale)) = found else { return Ok((None, surface)) };
        let total = self.checked_total(&found, scale)?;
        let bound = bound.map_or(total, |gain| gain.negate_if(task.rules.minimises()));
        Ok((
            Some(Solution { path: found.path, total, bound, method, rounding: scale.rounding(total) }),
            surface,
        ))
    }

    /// Re-walks an engine's path. A float total is the verifier's, so it does not depend on the engine.
    fn checked_total(&self, found: &Found, scale: Scale) -> Result<Number, Error> {
        let Task { grid, rules, .. } = &self.task;
        let claimed = found.gain.negate_if(rules.minimises()).checked()?;
        // The snake is a fixed pattern, and walking it can take longer than reading the grid did.
        if self.task.is_exact() && matches!(self.plan.engine, Engine::Parity { .. }) {
            return Ok(claimed);
        }
        memory::check(verify::memory_for(grid, rules, found.path.cell_count()))?;
        let total = verify(&self.task, found.path.start(), &mut found.path.runs());
        let total = total.map_err(|violation| Error::Internal(violation.to_string()))?;
        // An engine that overlooked an option would show here.
        let slack =
            Scale { cells: found.path.cell_count() as f64, ..scale }.rounding(total) + f64::MIN_POSITIVE;
        if total != claimed
            && (self.task.is_exact() || (total.to_f64() - claimed.to_f64()).abs() > 4.0 * slack)
        {
            return Err(Error::Internal(format!("the path's total is {total}, not {claimed}")));
        }
        total.checked()
    }

    /// How many paths have the best total. Two paths differ if their sequences of cells do.
    ///
    /// It needs an exact total that is a sum, and moves that cannot lead back to a cell or steps that
    /// all cost more than nothing.
    ///
    /// ```
    /// use bestpath::{Goal, Grid, Moves, Options, Problem, Rules};
    ///
    /// let rules = Rules::new(Goal::Min).with_moves(Moves::MONOTONE);
    /// let problem = Problem::new(Grid::new(&[1; 9], 3, 3)?, &rules)?;
    /// assert_eq!(problem.count(&Options::new())?.to_u128(), Some(6));
    /// # Ok::<(), bestpath::Error>(())
    /// ```
    pub fn count(&self, options: &Options) -> Result<Count, Error> {
        let task = &self.task;
        if !task.is_exact() || task.rules.cost == Cost::Bottleneck {
            return Err(Error::Rules(
                "a count needs an exact sum: integers, the cost model \"cells\" or \"entered\", and whole weights, prices and turn costs".into(),
            ));
        }
        let stencil = Stencil::new(task, false)?;
        match approach(task, &stencil, false)? {
            Ok(Approach::Route(extent)) if any_step_gains(task, &stencil, extent, true) => {}
            Ok(approach) => {
                return Job::new(task, stencil, approach, Sources::Places(&task.starts), options).count();
            }
            Err(_) => {}
        }
        Err(Error::Rules(
            "a count needs moves that cannot go round in a circle, or every step to cost more than 0; \
             otherwise counting is at least NP-hard"
                .into(),
        ))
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
                RowEngine::new(&self.task, moves, frame)?.tables([3], false, options).map(|([best], _)| best)
            }
            Engine::General(approach) => {
                Ok(Job::forward(&self.task, approach, options)?.field(f64::NEG_INFINITY, false)?.0.totals)
            }
            Engine::Parity { .. } | Engine::Hard(..) => Err(Error::NoSurface),
        }
    }

    /// Walks any path under the rules, and returns its total or the first rule that it breaks.
    pub fn verify(&self, path: impl IntoIterator<Item = Cell>) -> Result<Number, Violation> {
        verify_cells(&self.task, &mut path.into_iter())
    }
}
