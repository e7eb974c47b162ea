//! The order in which to visit some stops, given the costs between them.

/// Up to so many stops, the best order is found.
pub const MOST_PROVEN: usize = 15;

/// The costs between the stops, a start and an end. The start has the index after the last stop's, and the end the next.
pub struct Costs<'a> {
    /// From each to each, row after row, with NaN where there is no route.
    pub totals: &'a [f64],
    pub stops: usize,
}

impl Costs<'_> {
    fn between(&self, from: usize, to: usize) -> f64 {
        self.totals[from * (self.stops + 2) + to].min(f64::INFINITY)
    }

    pub fn total(&self, order: &[usize]) -> f64 {
        let from = [self.stops].into_iter().chain(order.iter().copied());
        from.zip(order.iter().copied().chain([self.stops + 1])).map(|(from, to)| self.between(from, to)).sum()
    }

    /// The best order of up to [`MOST_PROVEN`] stops, and otherwise a good one.
    pub fn order(&self) -> Vec<usize> {
        if self.stops <= MOST_PROVEN { self.best_order() } else { self.good_order() }
    }

    /// The dynamic programme of Held and Karp.
    fn best_order(&self) -> Vec<usize> {
        let members = |set: usize| (0..self.stops).filter(move |stop| set >> stop & 1 == 1);
        // For each set of stops and each of them, the least cost from the start through the set to that one.
        let mut least = vec![0.0; self.stops << self.stops];
        let best_last = |least: &[f64], set: usize, next: usize| {
            let offers =
                members(set).map(|last| (least[set * self.stops + last] + self.between(last, next), last));
            offers.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        for (set, last) in (1..1 << self.stops).flat_map(|set| members(set).map(move |last| (set, last))) {
            least[set * self.stops + last] = best_last(&least, set ^ 1 << last, last)
                .map_or(self.between(self.stops, last), |best| best.0);
        }
        let (mut order, mut set, mut next) = (Vec::new(), (1 << self.stops) - 1, self.stops + 1);
        while let Some((_, last)) = best_last(&least, set, next) {
            order.insert(0, last);
            (set, next) = (set ^ 1 << last, last);
        }
        order
    }

    /// Inserts each stop where it costs least. Then it reverses stretches and moves single stops, for as long as that helps.
    fn good_order(&self) -> Vec<usize> {
        let mut tour = vec![self.stops, self.stops + 1];
        let detour = |tour: &[usize], at: usize, stop| {
            self.between(tour[at - 1], stop) + self.between(stop, tour[at])
                - self.between(tour[at - 1], tour[at])
        };
        let insert = |tour: &mut Vec<usize>, stop| {
            let added = |at: usize| detour(tour, at, stop).min(f64::INFINITY);
            tour.insert((1..tour.len()).min_by(|&a, &b| added(a).total_cmp(&added(b))).unwrap_or(1), stop);
        };
        (0..self.stops).for_each(|stop| insert(&mut tour, stop));
        let mut before = f64::INFINITY;
        while let total = self.total(&tour[1..=self.stops])
            && total < before * (1.0 - 1e-12)
        {
            before = total;
            for first in 1..=self.stops {
                // What the stretch from `first` costs more when it is walked backward.
                let mut extra = 0.0;
                for last in first + 1..=self.stops {
                    extra +=
                        self.between(tour[last], tour[last - 1]) - self.between(tour[last - 1], tour[last]);
                    let ends = |a: usize, b: usize| {
                        self.between(tour[first - 1], tour[a]) + self.between(tour[b], tour[last + 1])
                    };
                    if ends(last, first) + extra < ends(first, last) {
                        tour[first..=last].reverse();
                        extra = -extra;
                    }
                }
            }
            for stop in 0..self.stops {
                tour.retain(|&own| own != stop);
                insert(&mut tour, stop);
            }
        }
        tour[1..=self.stops].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn least_of_all_orders(costs: &Costs, order: &mut [usize], placed: usize) -> f64 {
        let with = |next| {
            order.swap(placed, next);
            let least = least_of_all_orders(costs, order, placed + 1);
            order.swap(placed, next);
            least
        };
        (placed..costs.stops).map(with).reduce(f64::min).unwrap_or_else(|| costs.total(order))
    }

    #[test]
    fn the_best_order_is_that_of_brute_force_and_the_good_one_is_near() {
        let (mut rng, mut excess) = (fastrand::Rng::with_seed(1), 0.0);
        for round in 0..200 {
            let stops = 1 + round % 7;
            let points: Vec<_> = (0..stops + 2).map(|_| (rng.f64(), rng.f64())).collect();
            let uphill = |&(x, y): &(f64, f64)| {
                points.iter().map(move |to| (to.0 - x).hypot(to.1 - y) + (to.1 - y).max(0.0))
            };
            let costs = Costs { totals: &points.iter().flat_map(uphill).collect::<Vec<_>>(), stops };
            let least = least_of_all_orders(&costs, &mut Vec::from_iter(0..stops), 0);
            assert!((costs.total(&costs.best_order()) - least).abs() < 1e-12);
            excess += costs.total(&costs.good_order()) / least - 1.0;
        }
        assert!((-1e-9..2.0).contains(&excess), "{excess}");
    }
}
