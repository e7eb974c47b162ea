//! An NP-hard search that goes on from the path of an earlier one, as the web page's does.

use std::time::Duration;

use bestpath::{Cell, Goal, Grid, Options, Problem, Rules};

#[test]
fn a_search_goes_on_from_a_known_path_only_if_it_is_valid() {
    let (rules, mut random, mut helped) = (Rules::new(Goal::Max), fastrand::Rng::with_seed(1), 0);
    for _ in 0..20 {
        let values: Vec<i32> = (0..7 * 7).map(|_| random.i32(-9..=9)).collect();
        let problem = Problem::new(Grid::new(&values, 7, 7).unwrap(), &rules).unwrap();
        let solve = |limit, path: &[Cell]| {
            problem.solve_with(&Options::new().with_time_limit(limit).with_known_path(path)).unwrap().unwrap()
        };
        let (best, hasty) = (solve(Duration::MAX, &[]), solve(Duration::ZERO, &[]));
        let path: Vec<_> = best.path().cells().collect();
        assert_eq!(solve(Duration::ZERO, &path).total(), best.total());
        assert_eq!(solve(Duration::ZERO, &path[1..]).total(), hasty.total());
        helped += usize::from(hasty.total() < best.total());
    }
    assert!(helped > 0, "every search found the best path in no time, so this tests nothing");
}
