//! The best route between places, through others in order.

use std::slice::from_ref;

use bestpath::{Cell, Grid, PathTree, Place, Problem, Rules, Search, Solution};
use bestpath_base::memory;
use bestpath_io::Error;

use super::{JobOptions, Line, Route};
use crate::profile::Ground;
use crate::{Map, Site, Ways};

/// The total of a route, and its verified legs.
type Legs = (f64, Vec<Solution>);

impl Map {
    /// `None` if there is no route. It passes through one of the sites of each entry of `via`.
    pub fn route(
        &self,
        from: &[Site],
        via: &[Vec<Site>],
        to: &[Site],
        job: JobOptions,
    ) -> Result<Option<Route>, Error> {
        let found = self.with_grid(|grid| self.legs(grid, from, via, to, job))?;
        found.map(|(total, legs)| self.join(total, &legs, from, to, job)).transpose()
    }

    fn legs(
        &self,
        grid: Grid,
        from: &[Site],
        via: &[Vec<Site>],
        to: &[Site],
        job: JobOptions,
    ) -> Result<Option<Legs>, Error> {
        let stops = [from].into_iter().chain(via.iter().map(Vec::as_slice));
        let stops: Vec<Place> = stops.map(|sites| self.union(sites, job)).collect::<Result<_, _>>()?;
        // Where a stop on the way has several cells, which one is best depends on all the legs.
        if stops[1..].iter().any(|stop| !matches!(stop, Place::Cell(..))) {
            if self.or_nearest() {
                return Err(Error::invalid(
                    "a route can stop at the nearest cell only if each waypoint is one point",
                ));
            }
            return self.trace(grid, &self.trees(grid, from, via, job)?, &stops[0], self.union(to, job)?);
        } else if !via.is_empty() {
            self.refuse_turn_limit()?;
        }
        let mut legs = Vec::new();
        for (index, start) in stops.iter().enumerate() {
            let rules = stops
                .get(index + 1)
                .map_or_else(|| self.rules_to(to, job), |end| Ok(self.rules.clone().with_end(end.clone())))?;
            let rules = rules.with_start(start.clone());
            match job.search(index, stops.len(), |options| Problem::new(grid, &rules)?.solve_with(options))? {
                Some(leg) => legs.push(leg),
                None => return Ok(None),
            }
        }
        Ok(Some((legs.iter().map(|leg| leg.total().to_f64()).sum(), legs)))
    }

    /// The rules of a route that ends at these sites, or as near as it can if the settings allow that.
    fn rules_to(&self, sites: &[Site], job: JobOptions) -> Result<Rules, Error> {
        let cols = self.shape().1;
        let all = || {
            memory::collect(
                self.runs(sites, job.cancel)?.into_iter().flatten().map(|index| (index / cols, index % cols)),
            )
            .map_err(Error::from)
        };
        let end =
            if self.or_nearest() { Place::cells(self.shape(), all()?)? } else { self.union(sites, job)? };
        Ok(self.rules.clone().with_end(end).with_or_nearest(self.or_nearest()))
    }

    /// Up to `count` routes, the best first. At least half of each later one lies `apart` or further from every earlier one.
    pub fn alternatives(
        &self,
        from: &[Site],
        to: &[Site],
        (count, apart): (usize, f64),
        job: JobOptions,
    ) -> Result<Vec<Route>, Error> {
        let rules =
            self.rules_to(to, job)?.with_start(self.union(from, job)?).with_straightening(self.straightens());
        let found = self.with_grid(|grid| {
            job.search(0, 1, |options| Problem::new(grid, &rules)?.alternatives(count, apart, options))
        })?;
        let route = |(rank, found): (usize, &Solution)| {
            let route = self.join(found.total().to_f64(), from_ref(found), from, to, job)?;
            Ok(Route { is_alternative: rank > 0, ..route })
        };
        found.iter().enumerate().map(route).collect()
    }

    /// The best route to each of the sites `to`, from one search.
    pub fn routes(
        &self,
        from: &[Site],
        via: &[Vec<Site>],
        to: &[Site],
        job: JobOptions,
    ) -> Result<Vec<Option<Route>>, Error> {
        self.with_grid(|grid| {
            let (trees, start) = (self.trees(grid, from, via, job)?, self.union(from, job)?);
            let route = |site| {
                let is_open = self.open_cells(&self.runs(from_ref(site), job.cancel)?)?.next().is_some();
                match if is_open {
                    self.trace(grid, &trees, &start, self.union(from_ref(site), job)?)?
                } else {
                    None
                } {
                    Some((total, legs)) => self.join(total, &legs, from, from_ref(site), job).map(Some),
                    None if self.or_nearest() => self.route(from, via, from_ref(site), job),
                    None => Ok(None),
                }
            };
            to.iter().map(route).collect()
        })
    }

    /// Says that there is no route, and names any grade limit.
    pub fn no_route(&self) -> String {
        let limit = self.settings.max_grade.map(|limit| format!(" within a grade of {limit}%"));
        format!("{}{}", super::NO_ROUTE, limit.unwrap_or_default())
    }

    /// Says that there is no route and, if only the grade limit is in the way, the least limit that has one.
    pub fn why_no_route(
        &self,
        from: &[Site],
        via: &[Vec<Site>],
        to: &[Site],
        job: JobOptions,
    ) -> Result<String, Error> {
        // Grades are counted in tenths of a percent here.
        let steepest = |tenths: Option<f64>| {
            let found = self.with_slope(Ways::One, tenths.map(|tenths| tenths / 10.0), |grid| {
                self.legs(grid, from, via, to, job)
            })?;
            let Some((_, legs)) = found else { return Ok(None) };
            let climbing = self.climbing(&Route::of_legs(0.0, &legs)?)?;
            Ok::<_, Error>(
                climbing
                    .max_grade
                    .map(|percent| (10.0 * percent).ceil().min(tenths.unwrap_or(f64::INFINITY))),
            )
        };
        let Some(limit) = self.settings.max_grade else { return Ok(super::NO_ROUTE.into()) };
        let Some(mut enough) = steepest(None)? else { return Ok(super::NO_ROUTE.into()) };
        let mut too_low = (10.0 * limit).floor();
        while enough - too_low > 1.0 {
            let middle = f64::midpoint(too_low, enough).floor();
            match steepest(Some(middle))? {
                Some(found) => enough = found,
                None => too_low = middle,
            }
        }
        Ok(format!(
            "no route is within a grade of {limit}%; the least grade that has one is {}%",
            enough / 10.0
        ))
    }

    /// A shortest-path tree for each leg. Each starts from the totals that the previous tree has at the waypoint.
    fn trees(
        &self,
        grid: Grid,
        from: &[Site],
        via: &[Vec<Site>],
        job: JobOptions,
    ) -> Result<Vec<PathTree>, Error> {
        via.iter().try_for_each(|_| self.refuse_turn_limit())?;
        let (rules, count) = (self.rules.clone().with_start(self.union(from, job)?), via.len() + 1);
        let mut trees =
            vec![job.search(0, count, |options| Search::from_starts(grid, &rules).tree(options))?];
        for (index, stop) in via.iter().enumerate() {
            let totals = trees[index].totals();
            let mut initial = memory::filled(totals.len(), f64::NAN)?;
            for run in self.runs(stop, job.cancel)? {
                initial[run.clone()].copy_from_slice(&totals[run]);
            }
            trees.push(job.search(index + 1, count, |options| {
                Search::from_totals(grid, &rules, &initial).tree(options)
            })?);
        }
        Ok(trees)
    }

    /// The total at a place, and the legs that lead there from the `start` of the first tree.
    pub(super) fn trace(
        &self,
        grid: Grid,
        trees: &[PathTree],
        start: &Place,
        mut end: Place,
    ) -> Result<Option<Legs>, Error> {
        let (rules, mut legs) = (self.rules.clone().with_start(start.clone()), Vec::new());
        for tree in trees.iter().rev() {
            let Some(leg) = tree.path(grid, &rules, &[end])? else { return Ok(None) };
            end = leg.path().start().into();
            legs.insert(0, leg);
        }
        Ok(legs.last().map(|last| last.total().to_f64()).map(|total| (total, legs)))
    }

    /// Joins legs into a route, and names the sites at its ends.
    pub(super) fn join(
        &self,
        total: f64,
        legs: &[Solution],
        from: &[Site],
        to: &[Site],
        job: JobOptions,
    ) -> Result<Route, Error> {
        let route = Route::of_legs(total, legs)?;
        let name = |sites: &[Site], cell: Option<&Cell>| {
            let site = cell.map(|&cell| self.site_at(sites, cell)).transpose()?.flatten();
            Ok::<_, Error>(
                site.or(sites.first().filter(|_| sites.len() == 1))
                    .map(|site| site.name.clone())
                    .unwrap_or_default(),
            )
        };
        self.finish(
            Route { from: name(from, route.cells.first())?, to: name(to, route.cells.last())?, ..route },
            job,
        )
    }

    /// Gives a route its straight line, if it should have one, and its length.
    pub(super) fn finish(&self, mut route: Route, job: JobOptions) -> Result<Route, Error> {
        // The cells that a clearance closes are no real walls, so a route may slip between those.
        route.slips_between = self.costs.grid()?.slip_along(&self.rules, &route.cells);
        if self.straightens() && route.line.is_none() {
            let rules =
                self.rules.clone().with_start(Place::Any).with_end(Place::Any).with_straightening(true);
            let straighten = |grid: Grid| {
                let (problem, mut line) = (Problem::new(grid, &rules)?, Line::default());
                for leg in route.legs() {
                    let (vertices, total) =
                        JobOptions { progress: &|_| {}, ..job }
                            .search(0, 1, |options| problem.straighten(leg, options))?;
                    line.vertices.pop();
                    line.vertices.extend(vertices);
                    line.total += total;
                }
                Ok(line)
            };
            route.line = Some(self.with_route_grid(&route, straighten)?);
        }
        let (ground, mut length) = (Ground::of(self)?, bestpath_base::Sum::default());
        route
            .vertices()
            .windows(2)
            .for_each(|pair| length += ground.length(ground.segment(pair[0], pair[1])));
        Ok(Route { length: length.value(), ..route })
    }
}
