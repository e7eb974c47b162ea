//! The totals at every cell: from or to some sites, or between them.

use bestpath::{PathTree, Search};
use bestpath_base::memory;
use bestpath_io::Error;

use super::JobOptions;
use crate::{Map, Site};

/// A route's total is summed in another order at each of its cells, so it varies by up to this share.
const ROUNDING: f64 = 1e-11;

/// Which totals a surface holds.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceQuery<'a> {
    pub sites: &'a [Site],
    /// Whether they are those of going to the sites, and not of coming from them.
    pub toward: bool,
    pub limit: Option<f64>,
}

#[derive(Debug)]
pub struct Corridor {
    /// The total of the best route.
    pub best: f64,
    pub totals: Vec<f64>,
}

impl Map {
    fn with_search<T>(
        &self,
        query: SurfaceQuery,
        job: JobOptions,
        run: impl FnOnce(Search) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if query.limit.is_some_and(|limit| limit.is_nan() || limit < 0.0) {
            return Err(Error::invalid("the limit must be 0 or more"));
        }
        let place = self.union(query.sites, job)?;
        let rules = self.rules.clone().with_start(place.clone()).with_end(place);
        self.with_grid(|grid| {
            let search =
                if query.toward { Search::to_ends(grid, &rules) } else { Search::from_starts(grid, &rules) };
            run(query.limit.map_or(search, |limit| search.with_limit(limit)))
        })
    }

    /// Row after row, with NaN where no route leads or past the limit.
    pub fn totals(&self, query: SurfaceQuery, job: JobOptions) -> Result<Vec<f64>, Error> {
        self.with_search(query, job, |search| job.search(0, 1, |options| search.totals(options)))
    }

    /// The totals, with the shortest-path tree that gives their routes.
    pub fn tree(&self, query: SurfaceQuery, job: JobOptions) -> Result<PathTree, Error> {
        self.with_search(query, job, |search| job.search(0, 1, |options| search.tree(options)))
    }

    /// The label of the site that each cell's route joins it to. Where sites overlap, the first counts.
    pub fn nearest(&self, tree: &PathTree, sites: &[Site], job: JobOptions) -> Result<Vec<f64>, Error> {
        // Collecting in place reuses the memory of the indexes.
        let label = |index: isize| sites.get(index as usize).map_or(f64::NAN, |site| site.label);
        Ok(self.nearest_indexes(tree, sites, job)?.into_iter().map(label).collect())
    }

    /// The same as indexes among the sites, with -1 for none.
    pub(super) fn nearest_indexes(
        &self,
        tree: &PathTree,
        sites: &[Site],
        job: JobOptions,
    ) -> Result<Vec<isize>, Error> {
        let mut owners = memory::filled(tree.sources().len(), -1)?;
        let sources_before =
            |index| tree.sources().partition_point(|(row, col)| row * self.shape().1 + col < index);
        for (index, site) in sites.iter().enumerate().rev() {
            for run in self.runs(std::slice::from_ref(site), job.cancel)? {
                owners[sources_before(run.start)..sources_before(run.end)].fill(index as isize);
            }
        }
        Ok(tree
            .nearest()?
            .into_iter()
            .map(|source| owners.get(source as usize).copied().unwrap_or(-1))
            .collect())
    }

    /// The first step from each cell toward its site, in degrees anticlockwise from the x axis.
    pub fn direction(&self, tree: &PathTree) -> Result<Vec<f64>, Error> {
        // Without a position, north is the top of the picture.
        let t = self.geobox.georeference.map_or([0.0, 1.0, 0.0, 0.0, 0.0, -1.0], |place| place.transform);
        let angle = |(down, right): (isize, isize)| {
            let (down, right) = (down as f64, right as f64);
            let degrees = (right * t[4] + down * t[5]).atan2(right * t[1] + down * t[2]).to_degrees();
            ((down as isize, right as isize), degrees.rem_euclid(360.0) + 0.0)
        };
        let angles: Vec<_> = self.rules.offsets().as_slice().iter().copied().map(angle).collect();
        let at = |cell| {
            let step = tree.step_toward_source(cell)?;
            angles.iter().find(|entry| entry.0 == step).map(|entry| entry.1)
        };
        let ((rows, cols), mut directions) = (tree.shape(), Vec::new());
        memory::reserve(&mut directions, rows * cols)?;
        (0..rows).for_each(|row| directions.extend((0..cols).map(|col| at((row, col)).unwrap_or(f64::NAN))));
        Ok(directions)
    }

    /// The best total by way of each cell, if it is `within` so many percent of the best of all.
    pub fn corridor(
        &self,
        from: &[Site],
        to: &[Site],
        within: Option<f64>,
        job: JobOptions,
    ) -> Result<Option<Corridor>, Error> {
        if within.is_some_and(|percent| percent.is_nan() || percent < 0.0) {
            return Err(Error::invalid("a corridor's width must be 0 percent or more"));
        }
        self.refuse_turns("a corridor")?;
        let leg = |index, query| {
            self.with_search(query, job, |search| job.search(index, 2, |options| search.totals(options)))
        };
        let mut totals = leg(0, SurfaceQuery { sites: from, toward: false, limit: None })?;
        let best = self.least_total(&totals, to, job)?;
        if best.is_nan() {
            return Ok(None);
        }
        let limit = within
            .filter(|percent| percent.is_finite())
            .map(|percent| best * (1.0 + percent / 100.0 + ROUNDING));
        for (total, rest) in totals.iter_mut().zip(leg(1, SurfaceQuery { sites: to, toward: true, limit })?) {
            *total =
                Some(*total + rest).filter(|&sum| sum <= limit.unwrap_or(f64::INFINITY)).unwrap_or(f64::NAN);
        }
        Ok(Some(Corridor { best, totals }))
    }

    /// The least total at any cell of the sites, or NaN if none has one.
    pub(super) fn least_total(&self, totals: &[f64], sites: &[Site], job: JobOptions) -> Result<f64, Error> {
        let runs = self.runs(sites, job.cancel)?;
        Ok(runs.into_iter().flat_map(|run| &totals[run]).copied().fold(f64::NAN, f64::min))
    }
}
