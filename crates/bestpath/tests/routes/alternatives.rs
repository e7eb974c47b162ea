use bestpath::{MapMetric, Options, SlopeCost, Walk};

use super::*;

/// Checks what is promised of every list, and gives the least share of a route that lies apart from the earlier ones.
#[track_caller]
fn check(ground: &Ground, problem: &Problem, routes: &[Solution], apart: f64) -> f64 {
    let (rules, mut least) = (problem.rules(), 1f64);
    assert_eq!(routes.first(), problem.solve().unwrap().as_ref());
    for (index, route) in routes.iter().enumerate().skip(1) {
        assert_eq!(problem.verify(route.path().cells()), Ok(route.total()));
        let behind =
            (total(route) - total(&routes[index - 1])) * if rules.goal() == Goal::Min { 1.0 } else { -1.0 };
        assert!(behind > -1e-9 && is_close(route.bound().to_f64(), total(&routes[0])));
        assert_eq!(route.reached(), routes[0].reached());
        let earlier: Vec<_> = routes[..index].iter().flat_map(|route| route.path().cells()).collect();
        let is_far = |&cell: &Cell| {
            earlier.iter().all(|&other| cell != other && ground.distance(rules, cell, other) >= apart)
        };
        least =
            least.min(route.path().cells().filter(is_far).count() as f64 / route.path().cell_count() as f64);
    }
    assert!(least >= 0.5);
    least
}

#[test]
fn alternatives_are_valid_and_apart_under_any_rules() {
    let (mut rng, mut later) = (Rng::with_seed(1), 0);
    for _ in 0..1200 {
        let mut ground = Ground::random(&mut rng, (12, 14), 6);
        let prices = Ground::random(&mut rng, ground.shape, 2);
        let rules = match rng.u8(..8) {
            0 => Rules::new(Goal::Max).with_moves(Moves::DTW),
            1 => Rules::new(Goal::Min).with_cost(Cost::Distance).with_straightening(true),
            _ => random_rules(&mut rng, &ground),
        };
        ground.values[1] = 20;
        let start = if rng.bool() { Place::Cell(0, 1) } else { Place::Value(20.into()) };
        let rules = rules.with_start(start).with_end((10, 8)).with_or_nearest(true);
        let is_priced = !rules.straightens() && rng.u8(..4) == 0;
        let priced = [(Offsets::new([rules.offsets().as_slice()[0]]).unwrap(), prices.grid())];
        let problem =
            Problem::new(ground.grid().with_prices(&priced[..usize::from(is_priced)]), &rules).unwrap();
        let (count, apart) = (rng.usize(1..6), pick(&mut rng, &[0.0, 1.5, 2.0, 3.0]));
        let routes = problem.alternatives(count, apart, &Options::new()).unwrap();
        assert!(routes.len() <= count);
        check(&ground, &problem, &routes, apart);
        routes
            .iter()
            .filter(|_| rules.straightens())
            .for_each(|route| lines::check_line(&ground, &rules, route));
        later += routes.len().saturating_sub(1);
    }
    assert!(later > 1000, "{later}");
}

#[test]
fn a_fan_gives_separate_paths_one_after_another() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let (ground, apart) = (Ground::random(&mut rng, (8, 30), 5), pick(&mut rng, &[1.0, 2.5, 4.0]));
        let rules = Rules::new(pick(&mut rng, &[Goal::Min, Goal::Max]))
            .with_moves(Moves::SEAM)
            .with_closed(rng.bool());
        let rules = rules.with_reach(rng.usize(1..3)).with_jump_cost(rng.i32(0..2), Default::default());
        let problem = Problem::new(ground.grid(), &rules).unwrap();
        let routes = problem.alternatives(usize::MAX, apart, &Options::new()).unwrap();
        assert!(routes.len() > 1 && check(&ground, &problem, &routes, apart) == 1.0);
        for index in 1..=routes.len() {
            let earlier = || routes[..index].iter().flat_map(|route| route.path().cells());
            let is_near = |cell| earlier().any(|other| ground.distance(&rules, cell, other) < apart);
            let walls: Vec<_> = ground.cells().map(is_near).collect();
            let expected = solve(ground.grid().with_wall_mask(&walls).unwrap(), &rules).unwrap();
            assert_eq!(routes.get(index).map(total), expected.as_ref().map(total));
        }
    }
}

#[test]
fn routes_share_a_bridge_and_keep_their_own_lines() {
    let mut ground = Ground { shape: (41, 81), values: vec![1; 41 * 81] };
    (0..41).filter(|&row| row != 20).for_each(|row| ground.values[row * 81 + 40] = 99);
    let rules = Rules::new(Goal::Min).with_moves(Moves::EIGHT).with_cost(Cost::Distance);
    let rules = rules.with_start((20, 0)).with_end((20, 80)).with_straightening(true);
    let problem = Problem::new(ground.grid(), &rules).unwrap();
    let routes = problem.alternatives(3, 8.0, &Options::new()).unwrap();
    check(&ground, &problem, &routes, 8.0);
    assert!(routes.len() == 3 && total(&routes[2]) < 1.5 * total(&routes[0]));
    assert!(
        routes[1..].iter().all(|route| route.line().unwrap().iter().any(|cell| cell.0.abs_diff(20) >= 6))
    );
    assert_eq!(problem.alternatives(3, 30.0, &Options::new()).unwrap().len(), 1);
}

#[test]
fn on_a_map_routes_are_apart_in_metres() {
    let (heights, metric) =
        (Ground::random(&mut Rng::with_seed(3), (31, 60), 0), MapMetric::affine([0.0, 30.0], [30.0, 0.0]));
    let slope = SlopeCost::new(Walk::LANGMUIR, heights.grid());
    let grid = Grid::new(&[0; 31 * 60], 31, 60).unwrap().with_metric(&metric).with_slope_cost(&slope);
    let rules = Rules::new(Goal::Min).with_moves(Moves::EIGHT).with_cost(Cost::Distance).with_max_turn(45.0);
    let rules = rules.with_start((15, 0)).with_end((15, 59));
    let problem = Problem::new(grid, &rules).unwrap();
    let routes = problem.alternatives(3, 150.0, &Options::new()).unwrap();
    assert_eq!(routes.len(), 3);
    check(&heights, &problem, &routes, 5.0);
}

#[test]
fn values_of_both_signs_give_whole_routes() {
    let mut rng = fastrand::Rng::with_seed(5);
    let rules = Rules::new(Goal::Min).with_moves(bestpath::Moves::MONOTONE);
    for _ in 0..300 {
        let side = rng.usize(3..7);
        let values: Vec<i32> = (0..side * side).map(|_| rng.i32(-9..10)).collect();
        let problem = Problem::new(Grid::new(&values, side, side).unwrap(), &rules).unwrap();
        for route in problem.alternatives(3, 1.0, &Options::new()).unwrap() {
            assert_eq!(problem.verify(route.path().cells()), Ok(route.total()));
        }
    }
}
