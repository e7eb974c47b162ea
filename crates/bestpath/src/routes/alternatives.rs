//! Several good routes that really differ.
//!
//! This is the penalty method. The cells near the earlier routes become dearer, and the search runs again. The penalty
//! grows until half of the new route lies elsewhere, and [`Plateaus`] improve a route that is poor. For a fan that is
//! free to start and end elsewhere, those cells become walls instead, so that its routes are wholly separate. Each route
//! is then verified on the true costs.
//!
//! Time: one distance transform and one to nine searches for each route. Memory: 17 bytes a cell beside the search,
//! and two fields while a poor route is improved.

use bestpath_base::memory;

use super::plateaus::Plateaus;
use crate::input::CheckedProblem;
use crate::input::distance::{TOLERANCE, squared_distances};
use crate::input::endpoints::Endpoints;
use crate::input::load::{ValueRange, all_gains};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::offsets::Offsets;
use crate::model::place::Place;
use crate::model::route::{check_distance, clash};
use crate::model::rules::Rules;
use crate::options::Options;
use crate::plan::Plan;
use crate::result::path::Path;
use crate::result::solution::Solution;
use crate::verify::Verifier;

/// The penalties that are tried in turn, as multiples of what a cell of the best route costs.
const PENALTIES: [f64; 4] = [0.25, 1.0, 4.0, 16.0];
/// A route that is within this share of the best total is not worth more searches.
const GOOD_ENOUGH: f64 = 0.2;
/// A route that is not within this share is worth the slower search for plateaus.
const POOR: f64 = 0.35;
/// The most searches that are spent on improving a route.
const MORE_SEARCHES: usize = 4;
/// So many of the longest plateaus are tried.
const PLATEAUS: usize = 256;
/// A better route can push earlier ones out of the list, so the list takes up to this many rounds for each route.
const ROUNDS: usize = 4;

pub(crate) fn check(problem: &CheckedProblem, plan: Plan, count: usize, apart: f64) -> Result<(), Error> {
    check_distance("the distance by which alternatives are apart", apart)?;
    if count == 0 {
        Err(Error::Rules(
            "the number of alternatives must be 1 or more, since it includes the best route".into(),
        ))
    } else if let Some(cost) = (problem.features() & Features::NO_SUM).step_option() {
        Err(clash("a search for alternatives", cost))
    } else if problem.features().contains(Features::MAP) && problem.rules.state.looks_at_cells() {
        // On a map the penalties change the values, which these rules would then no longer recognise.
        Err(clash("a search for alternatives on a map", "keys, visits, a state machine or spending by value"))
    } else if !plan.has_surface() && !problem.rules.is_closed() {
        Err(Error::Rules(
            "alternatives need steps that never gain (min with values >= 0, max with values <= 0), or moves that cannot \
             go round in a circle"
                .into(),
        ))
    } else {
        Ok(())
    }
}

/// Up to `count` routes in the order of their totals, of which `best` is the first.
pub(crate) fn find(
    problem: &CheckedProblem,
    best: Solution,
    (count, apart): (usize, f64),
    options: &Options,
) -> Result<Vec<Solution>, Error> {
    let (mut routes, mut displaced, mut longest) = (vec![best], Vec::<Solution>::new(), Vec::new());
    let mut search = None;
    for _ in 0..count.saturating_mul(ROUNDS) {
        if routes.len() == count {
            break;
        }
        let near = near(problem, &routes, apart)?;
        let search = match &mut search {
            Some(search) => search,
            first => first.insert(Detours::new(problem, &routes[0], &near)?),
        };
        let next =
            match displaced.iter().position(|route| is_apart(route.path.cells(), &near, problem.grid.cols)) {
                Some(index) => Some(displaced.remove(index)),
                None => search.next(&near, options)?,
            };
        let Some(next) = next else { break };
        // A route that beats earlier ones takes their place. They come back if they are apart from it too.
        let place = 1 + routes[1..].partition_point(|route| !problem.rules.prefers(next.total, route.total));
        if place < routes.len() && routes.len() > longest.len() {
            longest.clone_from(&routes);
        }
        displaced.extend(routes.drain(place..));
        routes.push(next);
    }
    Ok(if longest.len() > routes.len() { longest } else { routes })
}

/// Flags the cells of the routes, and those that are less than `apart` from one.
fn near(problem: &CheckedProblem, routes: &[Solution], apart: f64) -> Result<Vec<bool>, Error> {
    let cells = routes.iter().flat_map(|route| route.path.cells());
    let least = (apart * apart * (1.0 - TOLERANCE)).max(f64::MIN_POSITIVE);
    let distances = squared_distances(&problem.grid, problem.rules, cells, apart)?;
    Ok(memory::collect(distances.iter().map(|&distance| distance < least))?)
}

/// Whether at most half of the cells are `near`.
fn is_apart(cells: impl Iterator<Item = Cell>, near: &[bool], cols: usize) -> bool {
    cells.map(|(row, col)| if near[row * cols + col] { -1 } else { 1 }).sum::<i64>() >= 0
}

/// How the cells near the earlier routes are avoided.
#[derive(Clone, Copy, PartialEq)]
enum Avoidance {
    /// For a fan whose routes need not share a start or an end.
    Walls,
    Values,
    /// For rules that look at the values for more than their sum.
    Prices,
}

/// The search for the routes after the best.
struct Detours<'a> {
    problem: &'a CheckedProblem<'a>,
    /// The problem's rules, with no start or end that depends on the values.
    rules: Rules,
    best: Solution,
    avoidance: Avoidance,
    /// The penalties that are left. One that was too small for a route is too small for the next.
    penalties: Vec<f64>,
    /// The penalty before those.
    too_small: f64,
}

impl<'a> Detours<'a> {
    /// `near` flags the cells near the `best` route.
    fn new(problem: &'a CheckedProblem<'a>, best: &Solution, near: &[bool]) -> Result<Self, Error> {
        let (CheckedProblem { grid, rules, .. }, features) = (problem, problem.features());
        let has_room = |set: &Endpoints| {
            set.cells().any(|cell| !near[cell.0 * grid.cols + cell.1] && problem.gain(cell).is_some())
        };
        let reads_values =
            !rules.cost.counts_values() || features.intersects(Features::RISE | Features::STATE);
        let avoidance =
            if rules.is_fan() && !rules.has_state() && has_room(&problem.starts) && has_room(&problem.ends) {
                Avoidance::Walls
            } else if reads_values && !features.contains(Features::MAP) {
                Avoidance::Prices
            } else {
                Avoidance::Values
            };

        let cells = best.path.cell_count() as f64;
        let values =
            best.path.cells().filter_map(|cell| problem.gain(cell)).map(|gain| gain.to_f64().abs() / cells);
        let usual =
            if avoidance == Avoidance::Prices { best.total.to_f64().abs() / cells } else { values.sum() };
        let largest = if rules.cost.counts_values() {
            ValueRange::of(*grid, rules.minimises())?.magnitude()
        } else {
            0.0
        };
        let usual = [usual, largest / 16.0].into_iter().find(|&size| size > 0.0).unwrap_or(1.0);
        // The last penalty is worth a detour round the whole grid.
        let last = (usual.max(largest) * 16.0 * (grid.rows + grid.cols) as f64).min(1e100).max(usual);
        let penalties = match avoidance {
            Avoidance::Walls => vec![f64::INFINITY],
            _ => PENALTIES.iter().map(|times| times * usual).chain([last]).collect(),
        };

        let fixed = |places: &[Place], set: &Endpoints| match places
            .iter()
            .any(|place| matches!(place, Place::Value(_)))
        {
            true => Ok::<_, Error>(vec![Place::cells(grid.shape(), memory::collect(set.cells())?)?]),
            false => Ok(places.to_vec()),
        };
        let (starts, ends) = (fixed(rules.starts(), &problem.starts)?, fixed(rules.ends(), &problem.ends)?);
        Ok(Self {
            problem,
            rules: Rules { starts, ends, ..(*rules).clone() },
            best: best.clone(),
            avoidance,
            penalties,
            too_small: PENALTIES[0] / 4.0 * usual,
        })
    }

    /// A route of which at most half is `near`, if one is found.
    fn next(&mut self, near: &[bool], options: &Options) -> Result<Option<Solution>, Error> {
        while let Some(&penalty) = self.penalties.first() {
            if let Some(route) = self.attempt(near, penalty, options)? {
                return self.improved(route, near, penalty, options).map(Some);
            }
            self.too_small = self.penalties.remove(0);
        }
        Ok(None)
    }

    /// A penalty that is larger than it need be gives a needless detour, so bisection looks for the least that is enough.
    ///
    /// As the penalty grows, the best path can also leap from an earlier route to one that lies wholly elsewhere. The routes
    /// in between are best under no penalty. So if the route stays poor, the last two searches look for plateaus instead.
    fn improved(
        &self,
        mut route: Solution,
        near: &[bool],
        mut enough: f64,
        options: &Options,
    ) -> Result<Solution, Error> {
        let (best, mut too_small) = (self.best.total.to_f64(), self.too_small);
        let is_within =
            |route: &Solution, share: f64| (route.total.to_f64() - best).abs() <= share * best.abs();
        for searches_left in (1..=MORE_SEARCHES).rev() {
            if self.avoidance == Avoidance::Walls || is_within(&route, GOOD_ENOUGH) {
                break;
            } else if searches_left == 2 && !is_within(&route, POOR) && Plateaus::apply_to(self.problem) {
                // A better route seldom passes through a total that is worse than this one's, and never if no step gains.
                let limit = Some(route.total.to_f64()).filter(|total| total.abs() > best.abs());
                let search = |grid: Grid| Plateaus::new(self.problem, grid, limit, options);
                return self.best_through(&self.penalised(near, self.too_small, search)?, near, route);
            }
            let penalty = too_small.sqrt() * enough.sqrt();
            match self.attempt(near, penalty, options)? {
                Some(other) if self.rules.prefers(other.total, route.total) => {
                    (route, enough) = (other, penalty)
                }
                Some(_) => enough = penalty,
                None => too_small = penalty,
            }
        }
        Ok(route)
    }

    /// The best of a `route` and those routes through the plateaus of which at most half is `near`.
    fn best_through(
        &self,
        plateaus: &Plateaus,
        near: &[bool],
        mut route: Solution,
    ) -> Result<Solution, Error> {
        let CheckedProblem { grid, rules, starts, ends, .. } = self.problem;
        for via in plateaus.longest(PLATEAUS)? {
            let cells = plateaus.cells_through(via)?;
            // Where steps can gain, a route can pass through a total beyond the limit, and is cut off there.
            if !starts.contains(cells[0]) || !ends.contains(cells[cells.len() - 1]) {
                continue;
            }
            // A route must not gain cells that lie apart by running on past an end, or by a loop.
            let runs_on = |pair: &[Cell]| ends.contains(pair[0]) || starts.contains(pair[1]);
            if !is_apart(cells.iter().copied(), near, grid.cols) || cells.windows(2).any(runs_on) {
                continue;
            }
            let path = Path::through(&cells, rules.wrap, grid.shape())?.without_loops()?;
            if path.cell_count() == cells.len() {
                let other = self.on_true_costs(Solution { path, ..route.clone() })?;
                route = if rules.prefers(other.total, route.total) { other } else { route };
            }
        }
        Ok(route)
    }

    /// The route that a penalty gives, with its true total, unless over half of it is `near`.
    fn attempt(&self, near: &[bool], penalty: f64, options: &Options) -> Result<Option<Solution>, Error> {
        let found = self.penalised(near, penalty, |grid| {
            let changed = self.problem.with(grid, &self.rules);
            super::best(&changed, Plan::new(&changed)?, options)
        })?;
        let found = found.filter(|found| is_apart(found.path.cells(), near, self.problem.grid.cols));
        found.map(|found| self.on_true_costs(found)).transpose()
    }

    /// Verifies a route that was found under a penalty, and gives it its total without that.
    fn on_true_costs(&self, found: Solution) -> Result<Solution, Error> {
        let verifier = Verifier::of(self.problem);
        let (total, history) = (verifier.total(&found.path)?, verifier.history(&found.path)?);
        // Only rounding can put a later route ahead of the best.
        let bound = if self.rules.prefers(total, self.best.total) { total } else { self.best.total };
        Ok(Solution { total, bound, history, rounding: self.best.rounding, ..found })
    }

    /// Runs a `search` on the grid with a penalty for each cell that is `near`.
    fn penalised<T>(
        &self,
        near: &[bool],
        penalty: f64,
        search: impl FnOnce(Grid) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (grid, rules) = (self.problem.grid, &self.rules);
        let with_penalty = |grid: Grid, minimises: bool| {
            let (mut values, sign) = (all_gains(grid, minimises)?, if minimises { -1.0 } else { 1.0 });
            values
                .iter_mut()
                .zip(near)
                .for_each(|(gain, &near)| *gain = sign * (*gain - if near { penalty } else { 0.0 }));
            Ok::<_, Error>(values)
        };
        match self.avoidance {
            Avoidance::Walls => {
                let walls = memory::collect(
                    grid.cells().zip(near).map(|(cell, &near)| near || grid.is_masked(cell)),
                )?;
                search(grid.with_wall_mask(&walls)?)
            }
            Avoidance::Values => {
                let values = with_penalty(grid, rules.minimises())?;
                let Grid { data, layout, .. } = Grid::new(&values, grid.rows, grid.cols)?;
                search(Grid { data, layout, mask: None, wall_values: &[], ..grid })
            }
            Avoidance::Prices => {
                let is_free = |parts: &&[isize]| !grid.prices.iter().any(|(moves, _)| moves.contains(parts));
                let free: Vec<_> = rules.offsets.iter().filter(is_free).map(Vec::from).collect();
                let mut given = grid.prices.to_vec();
                if !free.is_empty() {
                    given.push((
                        Offsets::with_axes(grid.axes(), &free)?,
                        Grid::strided(&[0], grid.shape(), 0, (0, 0))?,
                    ));
                }
                let raised = given
                    .iter()
                    .map(|&(_, prices)| with_penalty(prices, true))
                    .collect::<Result<Vec<_>, _>>()?;
                let prices = given.into_iter().zip(&raised);
                let prices =
                    prices.map(|((moves, _), values)| Ok((moves, Grid::new(values, grid.rows, grid.cols)?)));
                search(grid.with_prices(&prices.collect::<Result<Vec<_>, Error>>()?))
            }
        }
    }
}
