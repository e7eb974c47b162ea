//! The routes between neighbouring sites, all from one search.
//!
//! The search gives each cell its nearest site. The best route within two such catchments leaves the first for the last
//! time by some step. Before that step and after it, it can do no better than the search. So it is the cheapest of the
//! steps between the two, with the totals at its ends. A cheapest tree over all sites lies among these routes (Mehlhorn, 1988).

use std::collections::BTreeMap;

use bestpath::{Cell, Grid, PathTree, Search};
use bestpath_base::memory;
use bestpath_io::Error;

use super::{JobOptions, Route};
use crate::{Map, Site, Ways};

#[derive(Debug)]
pub struct Network {
    /// In the order of their sites.
    pub routes: Vec<Route>,
    /// Into how many groups the sites fall, with no route from one to another.
    pub groups: usize,
}

/// The total of the best route between two sites, and the step at which it goes from the first one's catchment to the second's.
type Crossing = (f64, [Cell; 2]);

impl Map {
    /// With `tree_only`, it keeps just the cheapest routes that join all the sites.
    pub fn network(&self, sites: &[Site], tree_only: bool, job: JobOptions) -> Result<Network, Error> {
        self.refuse_turns("a network")?;
        if sites.len() < 2 {
            return Err(Error::invalid("a network needs at least two sites"));
        }
        let rules = self.rules.clone().with_start(self.union(sites, job)?);
        self.with_slope(Ways::Both, self.settings.max_grade, |grid| {
            let tree = job.search(0, 1, |options| Search::from_starts(grid, &rules).tree(options))?;
            let mut crossings = Vec::from_iter(self.crossings(grid, &tree, sites, job)?);
            // This is Kruskal's algorithm.
            crossings.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
            let (mut group_of, mut groups) = (Vec::from_iter(0..sites.len()), sites.len());
            crossings.retain(|&(pair, _)| {
                let [one, other] = pair.map(|site| find(&mut group_of, site));
                (group_of[one], groups) = (other, groups - usize::from(one != other));
                one != other || !tree_only
            });
            crossings.sort_by_key(|&(pair, _)| pair);
            let route = |(pair, (total, step)): ([usize; 2], Crossing)| {
                let lost = || bestpath::Error::Internal("a cell of a catchment has no route".into());
                let [first, second] =
                    step.map(|cell| tree.path(grid, &rules, &[cell.into()])?.ok_or_else(lost));
                let (first, second) = (first?, second?);
                let mut cells = memory::collect(first.path().cells().chain(second.path().cells()))?;
                cells[first.path().cell_count()..].reverse();
                cells.dedup();
                let [from, to] = pair.map(|site| sites[site].name.clone());
                self.finish(Route { from, to, ways: Ways::Both, ..Route::new(total, cells) }, job)
            };
            Ok(Network { routes: crossings.into_iter().map(route).collect::<Result<_, Error>>()?, groups })
        })
    }

    fn crossings(
        &self,
        grid: Grid,
        tree: &PathTree,
        sites: &[Site],
        job: JobOptions,
    ) -> Result<BTreeMap<[usize; 2], Crossing>, Error> {
        let (nearest, totals, (rows, cols)) =
            (self.nearest_indexes(tree, sites, job)?, tree.totals(), self.shape());
        let mut best = BTreeMap::<[usize; 2], Crossing>::new();
        // A step costs the same both ways, so half of the moves find every crossing.
        let moves =
            Vec::from_iter(self.rules.offsets().as_slice().iter().copied().filter(|&step| step > (0, 0)));
        for (row, step) in (0..rows)
            .flat_map(|row| moves.iter().map(move |&step| (row, step)))
            .filter(|&(row, step)| row + (step.0 as usize) < rows)
        {
            self.rasteriser(job.cancel).check_cancel()?;
            let [own, other] = [row, row + step.0 as usize].map(|row| &nearest[row * cols..][..cols]);
            for (col, &site) in own.iter().enumerate() {
                if site < 0 || other.get(col.wrapping_add_signed(step.1)) == Some(&site) {
                    continue;
                }
                let to = self.rules.wrap().step((rows, cols), (row, col), step);
                let Some(&neighbour) =
                    other.get(to.1).filter(|&&neighbour| neighbour >= 0 && neighbour != site)
                else {
                    continue;
                };
                let (pair, cells) = if site < neighbour {
                    ([site, neighbour], [(row, col), to])
                } else {
                    ([neighbour, site], [to, (row, col)])
                };
                let (pair, ends) =
                    (pair.map(|site| site as usize), totals[row * cols + col] + totals[to.0 * cols + to.1]);
                let known = best.get(&pair).map_or(f64::INFINITY, |crossing| crossing.0);
                if ends < known
                    && let Some(cost) = grid.segment_costs(&self.rules, &cells)?[0]
                    && ends + cost < known
                {
                    memory::taken(256)?;
                    best.insert(pair, (ends + cost, cells));
                }
            }
        }
        // Sites that share a cell are joined there for nothing.
        for (index, site) in sites.iter().enumerate() {
            for cell in self.open_cells(&self.runs(std::slice::from_ref(site), job.cancel)?)? {
                let owner = nearest[cell.0 * cols + cell.1] as usize;
                if owner != index {
                    best.insert([owner, index], (0.0, [cell; 2]));
                }
            }
        }
        Ok(best)
    }

    /// How many of the routes cross each cell.
    pub fn density(&self, routes: &[&Route]) -> Result<Vec<f64>, Error> {
        let mut counts = memory::zeroed(self.shape().0 * self.shape().1)?;
        for route in routes {
            self.crossed_cells(route)?.into_iter().flatten().for_each(|index| counts[index] += 1.0);
        }
        Ok(counts)
    }
}

impl Network {
    pub fn warning(&self) -> Option<String> {
        (self.groups > 1)
            .then(|| format!("the sites fall into {} groups, with no route from one to another", self.groups))
    }
}

/// The site that stands for a site's group, in a union-find structure.
fn find(group_of: &mut [usize], mut site: usize) -> usize {
    while group_of[site] != site {
        (group_of[site], site) = (group_of[group_of[site]], group_of[site]);
    }
    site
}
