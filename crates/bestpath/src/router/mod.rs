//! Many routes on one grid.

mod landmarks;
mod owned;

use std::sync::Mutex;

use bestpath_base::{memory, threads};
use owned::OwnedGrid;

use crate::engines::subgoals::{self, Board, Index, Outcome, Scratch};
use crate::input::landmarks::Landmarks;
use crate::input::range::{InputRange, SumBounds};
use crate::input::{CheckedProblem, clearance};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::offsets::{MOST_TRACED_MOVES, Offsets};
use crate::model::place::Place;
use crate::model::rules::Rules;
use crate::options::Options;
use crate::plan::verified;
use crate::planner::{self, Engine};
use crate::result::solution::{Method, Solution};
use crate::solve::{self, Answer};
use crate::verify::Verifier;

/// Finds cheapest routes between cells of one grid, much faster than solving each from nothing.
///
/// It keeps its own copy of the grid, and several threads may query it at once. Each total is the one that
/// [`Problem::solve`](crate::Problem::solve) gives, and each path is verified.
///
/// ```
/// use bestpath::{Goal, Grid, Number, Options, Router, Rules};
///
/// let (grid, options) = (Grid::new(&[1, 1, 1, 1, 5, 1], 2, 3)?, Options::new());
/// let mut router = Router::new(grid, &Rules::new(Goal::Min), &options)?;
/// assert_eq!(router.route((1, 0), (1, 2), &options)?.map(|route| route.total()), Some(Number::Int(5)));
///
/// router.update(&[((0, 1), f64::NAN.into())])?;
/// assert_eq!(router.totals(&[((1, 0), (1, 2))], &options)?, [Some(Number::Int(7))]);
/// # Ok::<(), bestpath::Error>(())
/// ```
pub struct Router {
    /// Its paths start and end anywhere.
    rules: Rules,
    values: OwnedGrid,
    heights: Option<OwnedGrid>,
    prices: Vec<(Offsets, OwnedGrid)>,
    ground: GridAnalysis,
    /// Only a router on even ground has this, and an update drops it.
    index: Option<Index>,
    /// They stay true for as long as no route gets cheaper.
    landmarks: Option<Landmarks>,
    /// The memory of earlier searches, for whichever thread comes next.
    scratches: Mutex<Vec<Scratch>>,
}

/// What one pass over the grid finds out.
struct GridAnalysis {
    /// The walls with the clearance. It is empty without one.
    walls: Vec<bool>,
    /// An engine for any two cells.
    engine: Engine,
    range: InputRange,
    bounds: SumBounds,
    /// It is there if the subgoal engine applies.
    board: Option<Board>,
}

impl Router {
    /// Prepares a grid, which takes as long as some 20 to 30 fields do.
    ///
    /// The goal must be min, the total a sum, and no step may gain. The rules may have any moves, a spacing, weights,
    /// prices, wrapping, rise limits and costs, a clearance and a turn cost, but no start and no end.
    pub fn new(grid: Grid, rules: &Rules, options: &Options) -> Result<Self, Error> {
        let mut router = Self::unindexed(grid, rules)?;
        router.rebuild(options)?;
        Ok(router)
    }

    /// As [`new`](Self::new), but it only copies the grid. Until [`rebuild`](Self::rebuild), queries are as fast as
    /// single solves are.
    pub fn unindexed(grid: Grid, rules: &Rules) -> Result<Self, Error> {
        rules.check_on(&grid)?;
        check(&grid, rules)?;
        let (rules, values) = (
            Rules { starts: vec![Place::Any], ends: vec![Place::Any], ..rules.clone() },
            OwnedGrid::of(&grid)?,
        );
        let heights = grid.heights.map(OwnedGrid::of).transpose()?;
        let prices = grid
            .prices
            .iter()
            .map(|(moves, prices)| Ok((moves.clone(), OwnedGrid::of(prices)?)))
            .collect::<Result<_, Error>>()?;
        let ground = GridAnalysis::of(grid, &rules)?;
        Ok(Self {
            rules,
            values,
            heights,
            prices,
            ground,
            index: None,
            landmarks: None,
            scratches: Mutex::default(),
        })
    }

    /// Prepares the grid again, which restores the full speed after [updates](Self::update).
    pub fn rebuild(&mut self, options: &Options) -> Result<(), Error> {
        (self.index, self.landmarks) = (None, None);
        let GridAnalysis { walls, engine, range, board, .. } = &self.ground;
        (self.index, self.landmarks) = self.with_grid(&self.values, |grid| match (board, engine) {
            (Some(board), _) => Ok((Index::new(board, grid.len(), options)?, None)),
            (_, Engine::Tiles(_)) if range.values.highest <= 0.0 || !self.rules.cost.counts_values() => {
                Ok((None, Some(landmarks::choose(clearance::apply(grid, walls), &self.rules, options)?)))
            }
            _ => Ok((None, None)),
        })?;
        Ok(())
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.values.shape
    }

    /// Lends `work` the grid as it is now, without the clearance.
    pub fn look<T>(&self, work: impl FnOnce(Grid) -> Result<T, Error>) -> Result<T, Error> {
        self.with_grid(&self.values, work)
    }

    fn with_grid<T>(
        &self,
        values: &OwnedGrid,
        work: impl FnOnce(Grid) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let prices = self
            .prices
            .iter()
            .map(|(moves, prices)| Ok((moves.clone(), prices.grid()?)))
            .collect::<Result<Vec<_>, Error>>()?;
        let heights = self.heights.as_ref().map(OwnedGrid::grid).transpose()?;
        work(Grid { prices: &prices, heights: heights.as_ref(), ..values.grid()? })
    }

    /// The cheapest route, or `None` if there is no path. It is an error if either cell is off the grid or is a wall.
    pub fn route(&self, start: Cell, end: Cell, options: &Options) -> Result<Option<Solution>, Error> {
        self.look(|given| {
            let grid = self.check_query(given, start, end)?;
            if let Some(board) = &self.ground.board {
                let mut scratch =
                    self.scratches.lock().ok().and_then(|mut spare| spare.pop()).unwrap_or_default();
                let outcome = subgoals::solve(
                    (board, self.index.as_ref()),
                    [start, end],
                    self.ground.range.values.highest,
                    &mut scratch,
                    options,
                );
                if let Ok(mut spare) = self.scratches.lock() {
                    spare.push(scratch);
                }
                match outcome? {
                    Outcome::Found(found) => {
                        let (starts, ends) = ([start.into()], [end.into()]);
                        let verifier = Verifier::new(&grid, &self.rules, false).between(&starts, &ends);
                        let answer = Answer {
                            found,
                            method: Method::Subgoals,
                            bounds: self.ground.bounds,
                            upper_bound: None,
                        };
                        return answer.verified_by(&verifier).map(Some);
                    }
                    Outcome::NoPath => return Ok(None),
                    Outcome::TooLong => {}
                }
            }
            let rules = self.between(start, end);
            let problem = CheckedProblem::new(grid, &rules)?.with_landmarks(self.landmarks.as_ref());
            verified(&problem, solve::best_path(&problem, self.ground.engine, options)?)
        })
    }

    fn between(&self, start: Cell, end: Cell) -> Rules {
        Rules { starts: vec![Place::signed(start)], ends: vec![Place::signed(end)], ..self.rules.clone() }
    }

    /// Returns the grid with the clearance, or the error that a problem between these cells would give.
    fn check_query<'a>(&'a self, given: Grid<'a>, start: Cell, end: Cell) -> Result<Grid<'a>, Error> {
        let grid = clearance::apply(given, &self.ground.walls);
        if [start, end].into_iter().any(|cell| grid.open_value(cell, true).is_none()) {
            let rules = self.between(start, end);
            CheckedProblem::new(given, &rules)?;
            clearance::walls(&given, &rules)?;
        }
        Ok(grid)
    }

    /// The total of the cheapest route for each start and end, or `None` where there is no path. The queries are shared
    /// among the threads. An error names the index of its query.
    pub fn totals(&self, queries: &[(Cell, Cell)], options: &Options) -> Result<Vec<Option<Number>>, Error> {
        const PER_JOB: usize = 8;
        self.look(|given| {
            let check = |(index, &(start, end))| {
                self.check_query(given, start, end)
                    .map(drop)
                    .map_err(|error| Error::Rules(format!("query {index}: {error}")))
            };
            queries.iter().enumerate().try_for_each(check)
        })?;
        let (mut totals, one_thread) =
            (memory::filled(queries.len(), None)?, options.without_progress().with_threads(1));
        threads::chunks(&mut vec![(); options.threads()], &mut totals, PER_JOB, |(), job, totals| {
            for (total, &(start, end)) in totals.iter_mut().zip(&queries[job * PER_JOB..]) {
                *total = self.route(start, end, &one_thread)?.map(|route| route.total());
            }
            if options.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
        })?;
        Ok(totals)
    }

    /// Gives some cells new values. NaN makes a wall, and a number opens one. An error names the index of its change, and
    /// leaves the router as it was.
    ///
    /// It takes one quick pass over the grid. Later queries stay exact but may be slower, until [`rebuild`](Self::rebuild).
    pub fn update(&mut self, changes: &[(Cell, Number)]) -> Result<(), Error> {
        let (rows, cols) = self.shape();
        let blame = |index: usize, cause: String| Error::Rules(format!("change {index}: {cause}"));
        if let Some(index) = changes.iter().position(|&((row, col), _)| row >= rows || col >= cols) {
            let (row, col) = changes[index].0;
            let cause = format!(
                "the cell {},{} is off the grid, whose cells run from 0,0 to {},{}",
                row as isize,
                col as isize,
                rows - 1,
                cols - 1
            );
            return Err(blame(index, cause));
        }
        let (values, ground) = self.changed(changes).map_err(|error| match self.culprit(changes, error) {
            (_, error @ Error::OutOfMemory { .. }) => error,
            (index, error) => blame(index, error.to_string()),
        })?;

        let (old, sets_heights) = (
            self.values.grid()?,
            self.heights.is_none() && Features::of_rules(&self.rules).intersects(Features::RISE),
        );
        let is_no_cheaper = |&(cell, value): &(Cell, Number)| {
            let is_wall = value.to_f64().is_nan() || value.to_f64() == f64::INFINITY;
            is_wall
                || old.open_value(cell, true).is_some_and(|old| {
                    value.to_f64() == old.to_f64() || value.to_f64() > old.to_f64() && !sets_heights
                })
        };
        self.landmarks.take_if(|_| !changes.iter().all(is_no_cheaper));
        (self.values, self.ground, self.index) = (values, ground, None);
        Ok(())
    }

    /// The grid as it would be after these changes, if the rules allow it.
    fn changed(&self, changes: &[(Cell, Number)]) -> Result<(OwnedGrid, GridAnalysis), Error> {
        let mut values = self.values.copy()?;
        changes.iter().try_for_each(|&(cell, value)| values.set(cell, value))?;
        let ground = self.with_grid(&values, |grid| GridAnalysis::of(grid, &self.rules))?;
        Ok((values, ground))
    }

    /// Given the `error` of all the changes, finds one that is refused although those before it are not, and its own error.
    ///
    /// A value alone does not tell, since a price can make up for a negative one, and opening a wall can expose another cell.
    fn culprit(&self, changes: &[(Cell, Number)], mut error: Error) -> (usize, Error) {
        let (mut allowed, mut refused) = (0, changes.len());
        while refused - allowed > 1 && !matches!(error, Error::OutOfMemory { .. }) {
            let middle = allowed.midpoint(refused);
            match self.changed(&changes[..middle]) {
                Ok(_) => allowed = middle,
                Err(own) => (refused, error) = (middle, own),
            }
        }
        (allowed, error)
    }
}

impl GridAnalysis {
    fn of(given: Grid, rules: &Rules) -> Result<Self, Error> {
        let walls = clearance::walls(&given, rules)?;
        let grid = clearance::apply(given, &walls);
        let problem = CheckedProblem::new(grid, rules)?;
        // A search with a limit gets an engine that stops early, if any such engine applies.
        let (engine, range) = match planner::choose(&problem, Features::FIELD | Features::LIMIT, false) {
            Ok(engine @ (Engine::Tiles(range) | Engine::Dijkstra(range) | Engine::Layers(range, _))) => {
                (engine, range)
            }
            Ok(_) | Err(Error::NoSurface) => return Err(step_gains(&grid)),
            Err(error) => return Err(error),
        };
        let is_even = subgoals::suits(&problem, range.values);
        let (board, bounds) =
            (is_even.then(|| Board::new(grid, rules)).transpose()?, SumBounds::of(rules, &grid, range));
        Ok(Self { walls, engine, range, bounds, board })
    }
}

fn step_gains(grid: &Grid) -> Error {
    // A price may make up for a value that is only a little below 0, so the lowest one is named.
    let negative = grid
        .cells()
        .filter_map(|cell| Some((cell, grid.open_value(cell, true).filter(|value| value.to_f64() < 0.0)?)))
        .min_by(|a, b| a.1.to_f64().total_cmp(&b.1.to_f64()));
    let culprit = negative
        .map_or("some value".into(), |((row, col), value)| format!("the value {value} at {row},{col}"));
    Error::Rules(format!(
        "{culprit} lets a step gain, which a router does not allow; use values from 0, and make a wall of missing data"
    ))
}

fn check(grid: &Grid, rules: &Rules) -> Result<(), Error> {
    let (features, route) = (Features::of(rules, grid), rules.route);
    let refused = Features::STATE | Features::DEADLINE | Features::NO_SUM | Features::VOLUME | Features::MAP;
    let options = [
        (!rules.minimises(), "the goal max"),
        (!rules.starts.is_empty() || !rules.ends.is_empty(), "a start or an end among the rules"),
        (features.contains(Features::JUMPS), "a reach or a jump cost"),
        (rules.offsets.iter().len() > MOST_TRACED_MOVES, "so many moves"),
    ];
    match options
        .into_iter()
        .find_map(|(is_set, name)| is_set.then_some(name))
        .or(route.single_path_option())
        .or((features & refused).step_option())
    {
        Some(option) => Err(Error::Rules(format!(
            "{option} does not go with many queries on one grid; solve for each path instead"
        ))),
        None => Ok(()),
    }
}
