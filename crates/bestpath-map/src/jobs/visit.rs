//! The best route that passes every one of some sites.

use std::slice::from_ref;

use bestpath::{Place, Problem};
use bestpath_io::Error;

use super::order::{Costs, MOST_PROVEN};
use super::{JobOptions, Route};
use crate::{Footprint, Map, Site};

/// The totals between the sites are summed in another order than a route's, and agree to this share.
const ROUNDING: f64 = 1e-9;
/// Each takes a search over the whole map.
const MOST_SITES: usize = 2000;

impl Map {
    /// `None` if no route is found. Its order is proven to be the best for up to 15 sites.
    pub fn tour(
        &self,
        from: &[Site],
        sites: &[Site],
        to: &[Site],
        job: JobOptions,
    ) -> Result<Option<Route>, Error> {
        if sites.len() > MOST_SITES {
            return Err(Error::invalid(format!(
                "a route can visit up to {MOST_SITES} sites, not {}",
                sites.len()
            )));
        } else if self.or_nearest() {
            return Err(Error::invalid(
                "a route that visits sites must reach its end, so it cannot stop at the nearest cell",
            ));
        }
        self.refuse_turn_limit()?;
        let mut all = sites.to_vec();
        for end in [from, to] {
            all.push(Site {
                footprint: Footprint::union(end.iter().map(|site| site.footprint.clone()))?,
                ..Site::default()
            });
        }
        let costs = Costs { totals: &self.matrix(&all, false, job)?.totals, stops: sites.len() };
        let in_order = |order: &[usize]| {
            let via = Vec::from_iter(order.iter().map(|&site| vec![sites[site].clone()]));
            let visits = order.iter().map(|&site| sites[site].name.clone()).collect();
            Ok::<_, Error>(self.route(from, &via, to, job)?.map(|route| Route { visits, ..route }))
        };
        let order = costs.order();
        let Some(route) = in_order(&order)? else { return Ok(None) };
        // A route may enter a large site at one cell and leave it at another, which the totals between sites leave out.
        if sites.len() <= MOST_PROVEN && route.total <= costs.total(&order) * (1.0 + ROUNDING) {
            return Ok(Some(route));
        }
        match self.order_of_areas(from, sites, to, job)? {
            Some(order) => in_order(&order),
            None => Ok(Some(Route { is_optimal: false, ..route })),
        }
    }

    /// The best order by the solver's own rule for visits, unless that takes too much memory or would charge other turns.
    fn order_of_areas(
        &self,
        from: &[Site],
        sites: &[Site],
        to: &[Site],
        job: JobOptions,
    ) -> Result<Option<Vec<usize>>, Error> {
        if sites.len() > MOST_PROVEN || self.rules.turn_cost().to_f64() > 0.0 {
            return Ok(None);
        }
        let places: Vec<Place> =
            sites.iter().map(|site| self.union(from_ref(site), job)).collect::<Result<_, _>>()?;
        let rules = self.rules.clone().with_start(self.union(from, job)?).with_end(self.union(to, job)?);
        let rules = places.into_iter().fold(rules, bestpath::Rules::with_visit);
        let best = match self
            .with_grid(|grid| job.search(0, 1, |options| Problem::new(grid, &rules)?.solve_with(options)))
        {
            Err(Error::Grid(bestpath::Error::TooManyStates(_) | bestpath::Error::OutOfMemory { .. }))
            | Ok(None) => return Ok(None),
            Err(error) => return Err(error),
            Ok(Some(best)) => best,
        };
        let mut arrivals = Vec::new();
        for (index, site) in sites.iter().enumerate() {
            let runs = self.runs(from_ref(site), job.cancel)?;
            let holds = |at: usize| {
                runs.get(runs.partition_point(|run| run.end <= at)).is_some_and(|run| run.start <= at)
            };
            arrivals
                .push((best.path().cells().position(|(row, col)| holds(row * self.shape().1 + col)), index));
        }
        arrivals.sort_unstable();
        Ok(Some(arrivals.into_iter().map(|(_, index)| index).collect()))
    }
}
