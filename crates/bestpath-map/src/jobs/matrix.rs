//! The totals between all pairs of some sites.

use std::slice::from_ref;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bestpath_base::{memory, threads};
use bestpath_io::Error;

use super::{JobOptions, Route, SurfaceQuery};
use crate::{Map, Site};

/// Up to this many cells, each thread runs its own searches. On a larger map they share one at a time, to save memory.
const MOST_CELLS_PER_THREAD: usize = 1 << 23;

#[derive(Debug)]
pub struct Matrix {
    pub names: Vec<String>,
    /// From each site, row after row, with NaN where there is no route.
    pub totals: Vec<f64>,
    /// The routes between different sites, in the same order. It is empty unless they were asked for.
    pub routes: Vec<Route>,
}

impl Map {
    pub fn matrix(&self, sites: &[Site], with_routes: bool, job: JobOptions) -> Result<Matrix, Error> {
        // Without slopes a route costs the same both ways, so each search needs only the later sites.
        let (count, symmetric) = (sites.len(), !self.has_elevation());
        let mut totals = memory::zeroed(count.saturating_mul(count))?;
        let searches = count.saturating_sub(usize::from(symmetric));
        let others = |from: usize| (if symmetric { from } else { 0 }..count).filter(move |&to| to != from);
        let (cores, done) = (threads::count(job.threads), AtomicUsize::new(0));
        let search_per_thread = self.shape().0 * self.shape().1 <= MOST_CELLS_PER_THREAD && searches >= cores;
        let rows = threads::try_map(if search_per_thread { cores } else { 1 }, searches, |from| {
            let progress = |share: f64| {
                (job.progress)(
                    (done.load(Relaxed) as f64 + if search_per_thread { 0.0 } else { share })
                        / searches as f64,
                )
            };
            let job =
                JobOptions { threads: if search_per_thread { 1 } else { cores }, progress: &progress, ..job };
            let row = self.row(sites, from, others(from), with_routes, job);
            done.fetch_add(1, Relaxed);
            row
        })?;

        let mut routes = Vec::new();
        for (from, row) in rows.into_iter().enumerate() {
            for (to, (total, route)) in others(from).zip(row) {
                totals[from * count + to] = total;
                if symmetric {
                    totals[to * count + from] = total;
                    if let Some(route) = &route {
                        memory::push(&mut routes, ((to, from), route.reversed()?))?;
                    }
                }
                route.map_or(Ok(()), |route| memory::push(&mut routes, ((from, to), route)))?;
            }
        }
        routes.sort_unstable_by_key(|(pair, _)| *pair);
        let names = sites.iter().map(|site| site.name.clone()).collect();
        Ok(Matrix { names, totals, routes: routes.into_iter().map(|(_, route)| route).collect() })
    }

    fn row(
        &self,
        sites: &[Site],
        from: usize,
        others: impl Iterator<Item = usize>,
        with_routes: bool,
        job: JobOptions,
    ) -> Result<Vec<(f64, Option<Route>)>, Error> {
        let (from, others) = (from_ref(&sites[from]), others.map(|to| from_ref(&sites[to])));
        let query = SurfaceQuery { sites: from, toward: false, limit: None };
        if !with_routes {
            let totals = self.totals(query, job)?;
            return others.map(|to| Ok((self.least_total(&totals, to, job)?, None))).collect();
        }
        let (tree, start) = (self.tree(query, job)?, self.union(from, job)?);
        let entry = |to| {
            // The total is the field's, so that the matrix is the same with and without its routes.
            let total = self.least_total(tree.totals(), to, job)?;
            let found =
                self.with_grid(|grid| self.trace(grid, from_ref(&tree), &start, self.union(to, job)?))?;
            Ok((total, found.map(|(_, legs)| self.join(total, &legs, from, to, job)).transpose()?))
        };
        others.map(entry).collect()
    }
}
