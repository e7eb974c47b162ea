//! A grid with its rules: plans, solves and verifies.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::input::{CheckedProblem, clearance};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::offsets::MOST_TRACED_MOVES;
use crate::model::place::Place;
use crate::model::route::{CLOSED, clash};
use crate::model::rules::{Cost, Rules};
use crate::options::Options;
use crate::plan::{Plan, verified};
use crate::planner::{self, Engine};
use crate::result::count::Count;
use crate::result::path::Path;
use crate::result::solution::Solution;
use crate::result::violation::{Violation, ViolationKind};
use crate::routes::{self, alternatives, nearest, straighten};
use crate::solve;
use crate::verify::Verifier;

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
    /// Its grid is the one that was given, without the clearance.
    pub(crate) checked: CheckedProblem<'a>,
    plan: Plan,
    /// The walls with the clearance. It is empty without one.
    walls: Arc<Vec<bool>>,
    /// The rules whose ends are the nearest reachable cells, once a path has needed them.
    nearest: OnceLock<Option<Box<Rules>>>,
}

impl<'a> Problem<'a> {
    /// Checks the rules against the grid and picks a method. That reads the grid once, unless the
    /// moves alone decide.
    pub fn new(grid: Grid<'a>, rules: &'a Rules) -> Result<Self, Error> {
        let (checked, moves) = (CheckedProblem::new(grid, rules)?, rules.offsets.iter().len());
        if moves > MOST_TRACED_MOVES {
            return Err(Error::Rules(format!(
                "there are {moves} moves; use at most {MOST_TRACED_MOVES}, or a field"
            )));
        }
        let walls = clearance::walls(&grid, rules)?;
        let plan = Plan::new(&checked.cleared(&walls))?;
        Ok(Self { checked, plan, walls: walls.into(), nearest: OnceLock::new() })
    }

    /// The grid, as it was given.
    pub fn grid(&self) -> Grid<'a> {
        self.checked.grid
    }

    /// The grid as it is searched, in which the cells that the [clearance](Rules::with_clearance) closes are walls.
    pub fn searched_grid(&self) -> Grid<'_> {
        clearance::apply(self.grid(), &self.walls)
    }

    fn searched(&self) -> Cow<'_, CheckedProblem<'_>> {
        self.checked.cleared(&self.walls)
    }

    /// The rules.
    pub fn rules(&self) -> &'a Rules {
        self.checked.rules
    }

    /// The method that will run, and why.
    pub fn plan(&self) -> Plan {
        self.plan
    }

    /// Whether totals are exact integers. They are if the values and all the charges are whole, and the cost
    /// model is not [`Cost::Distance`].
    pub fn is_exact(&self) -> bool {
        self.checked.is_exact()
    }

    /// The cell where every path starts, if there is exactly one open start.
    pub fn sole_start(&self) -> Option<Cell> {
        self.searched().sole(&self.checked.starts)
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
        let found = self.or_nearest(options, |problem, plan| routes::best(problem, plan, options))?;
        found.map(|(solution, reached)| self.finish(solution, reached, None, options)).transpose()
    }

    /// Up to `count` routes in the order of their totals, the best first. Of each later route, at least half of the cells
    /// lie `apart` or further from every earlier route. That distance is measured as a
    /// [clearance](Rules::with_clearance) is. For a fan, all of the cells do, unless the routes must share a start or an end
    /// or the path has state.
    ///
    /// The later routes are good but not proven best, and their bound is the first one's total. There are fewer than `count`
    /// if no more are found, and none if no path exists. It needs a total that is a sum, and a problem that is not NP-hard.
    ///
    /// ```
    /// use bestpath::{Goal, Grid, Moves, Options, Problem, Rules};
    ///
    /// let rules = Rules::new(Goal::Max).with_moves(Moves::SEAM);
    /// let grid = Grid::new(&[9, 8, 0, 5, 9, 8, 0, 5], 2, 4)?;
    /// let ridges = Problem::new(grid, &rules)?.alternatives(3, 2.0, &Options::new())?;
    /// assert_eq!(ridges.iter().map(|ridge| ridge.path().start()).collect::<Vec<_>>(), [(0, 0), (0, 3)]);
    /// # Ok::<(), bestpath::Error>(())
    /// ```
    pub fn alternatives(&self, count: usize, apart: f64, options: &Options) -> Result<Vec<Solution>, Error> {
        alternatives::check(&self.checked, self.plan, count, apart)?;
        let found = self.or_nearest(options, |problem, plan| {
            let best = routes::best(problem, plan, options)?;
            best.map(|best| alternatives::find(problem, best, (count, apart), options)).transpose()
        })?;
        let (found, reached) = found.unwrap_or_default();
        // The line of a later route stays near that route, or it would straighten into the line of the best.
        let finish =
            |(index, route)| self.finish(route, reached, (index > 0).then_some(apart / 4.0), options);
        found.into_iter().enumerate().map(finish).collect()
    }

    /// The vertices and the total of the [straight line](Rules::with_straightening) of a path that was found in another way, such
    /// as from a field. The path must be valid here, and the rules must ask for such a line.
    pub fn straighten(&self, cells: &[Cell], options: &Options) -> Result<(Vec<Cell>, f64), Error> {
        if !self.rules().straightens() {
            return Err(Error::Rules("these rules do not ask for a straight line".into()));
        }
        let total = self.verify(cells.iter().copied()).map_err(|fault| Error::Rules(fault.to_string()))?;
        let path = Path::through(cells, self.rules().wrap(), self.grid().shape())?;
        let line = straighten::line(&self.searched(), &path, (total.to_f64(), 0.0), None, options)?;
        Ok((line.vertices, line.total))
    }

    /// Does some `work` that finds nothing if no end can be reached. Under [`Rules::with_or_nearest`] it then does the work
    /// again, for the nearest cells. The flag says whether an end was reached.
    fn or_nearest<T>(
        &self,
        options: &Options,
        work: impl Fn(&CheckedProblem, Plan) -> Result<Option<T>, Error>,
    ) -> Result<Option<(T, bool)>, Error> {
        if let Some(found) = work(&self.searched(), self.plan)? {
            return Ok(Some((found, true)));
        }
        let Some(problem) = self.to_nearest(options)? else { return Ok(None) };
        let found = work(&problem, Plan::new(&problem)?)?;
        found
            .map(|found| Some((found, false)))
            .ok_or_else(|| Error::Internal("a reachable cell has no path".into()))
    }

    /// The problem whose ends are the nearest reachable cells, if the rules allow those and no end can be reached.
    fn to_nearest(&self, options: &Options) -> Result<Option<CheckedProblem<'_>>, Error> {
        if self.rules().or_nearest() && self.nearest.get().is_none() {
            let rules = nearest::rules(&self.searched(), self.plan, options)?;
            self.nearest.get_or_init(|| rules.map(Box::new));
        }
        let rules = self.nearest.get().and_then(Option::as_deref);
        rules.map(|rules| CheckedProblem::new(self.searched_grid(), rules)).transpose()
    }

    /// Adds the straight line, which stays within any `leeway` of the path.
    fn finish(
        &self,
        solution: Solution,
        reached: bool,
        leeway: Option<f64>,
        options: &Options,
    ) -> Result<Solution, Error> {
        let line = self.rules().straightens().then(|| {
            straighten::line(
                &self.searched(),
                &solution.path,
                (solution.total.to_f64(), solution.rounding),
                leeway,
                options,
            )
        });
        Ok(Solution { reached, line: line.transpose()?.map(Box::new), ..solution })
    }

    /// The best path and the [surface](Self::surface), from one search.
    pub fn solve_with_surface(&self, options: &Options) -> Result<(Option<Solution>, Vec<f64>), Error> {
        let problem = self.searched();
        let (answer, surface) = solve::surface(&problem, self.surface_engine()?, true, options)?;
        let solution = match verified(&problem, answer)? {
            Some(solution) => Some(self.finish(solution, true, None, options)?),
            None if self.rules().or_nearest() => self.solve_with(options)?,
            None => None,
        };
        Ok((solution, surface))
    }

    fn surface_engine(&self) -> Result<Engine, Error> {
        match self.plan.engine {
            _ if self.rules().is_closed() => Err(clash(CLOSED, "a surface")),
            // Planning again may read the grid again, so an engine that gives a surface is kept.
            engine @ (Engine::Rows { .. }
            | Engine::Acyclic(_)
            | Engine::Tiles(_)
            | Engine::Dijkstra(_)
            | Engine::Layers(..)) => Ok(engine),
            _ if !self.plan.has_surface() => Err(Error::NoSurface),
            _ => planner::choose(&self.searched(), Features::SURFACE, false),
        }
    }

    /// How many paths have the best total. Two paths differ if their sequences of cells do.
    ///
    /// It needs an exact total that is a sum, and moves that cannot lead back to a cell or steps that
    /// all cost more than nothing. Under rules with state, it needs only that the count is finite.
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
        if !self.is_exact() || !self.rules().cost.is_sum() {
            return Err(Error::Rules(
                "a count needs an exact sum: integers, the cost model \"cells\", \"entered\" or \"steps\", and whole weights, prices and turn costs".into(),
            ));
        }
        self.count_paths(Features::COUNT, options)
    }

    /// How many paths there are, whatever their totals. It needs rules under which no path can loop.
    pub fn count_all(&self, options: &Options) -> Result<Count, Error> {
        self.count_paths(Features::COUNT_ALL, options)
    }

    fn count_paths(&self, wanted: Features, options: &Options) -> Result<Count, Error> {
        if self.rules().is_closed() {
            return Err(clash(CLOSED, "a count"));
        }
        let found = self.or_nearest(options, |problem, _| {
            // Which steps are allowed does not depend on the kind of total, but the engine needs a sum.
            let rules = problem.rules.clone();
            let rules = if rules.cost.is_sum() { rules } else { rules.with_cost(Cost::Steps) };
            let problem = problem.with(problem.grid, &rules);
            let engine = planner::choose(&problem, wanted, false)?;
            let count = solve::count(&problem, engine, wanted == Features::COUNT, options)?;
            Ok(Some(count).filter(|count| *count != Count::default()))
        })?;
        Ok(found.unwrap_or_default().0)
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
        Ok(solve::surface(&self.searched(), self.surface_engine()?, false, options)?.1)
    }

    /// Walks any path under the rules, and returns its total or the first rule that it breaks.
    ///
    /// Under [`Rules::with_or_nearest`], a path that stops short of an end takes a search to check, unless the problem has
    /// been solved. If that search fails, for lack of memory say, the path is reported as stopping short.
    pub fn verify(&self, path: impl IntoIterator<Item = Cell>) -> Result<Number, Violation> {
        let problem = self.searched();
        let mut verifier = Verifier::of(&problem);
        let (mut last, mut steps) = (None, 0);
        if self.rules().or_nearest() {
            verifier.ends = &[Place::Any];
        }
        let mut cells = path.into_iter().inspect(|&cell| steps += usize::from(last.replace(cell).is_some()));
        let total = verifier.walk_cells(&mut cells).map_err(|fault| {
            let is_open = self.checked.gain(fault.cell).is_some();
            let kind = if fault.kind == ViolationKind::Wall && is_open {
                ViolationKind::WithinClearance
            } else {
                fault.kind
            };
            Violation { kind, ..fault }
        })?;
        let Some(cell) = last.filter(|&cell| self.rules().or_nearest() && !problem.ends.contains(cell))
        else {
            return Ok(total);
        };
        match self.to_nearest(&Options::new()) {
            Ok(Some(nearest)) if nearest.ends.contains(cell) => Ok(total),
            _ => Err(Violation { step: steps, cell, kind: ViolationKind::BadEnd, name: String::new() }),
        }
    }
}
