//! Metrics, slope costs, the angles of turns, and slipping between walls.

use bestpath::{
    Cell, Climb, Cost, Error, Goal, Grid, MapMetric, Moves, Number, Offset, Offsets, Options, Problem, Rules,
    Search, SlopeCost, Walk, Wrap,
};

fn by_distance(moves: &str) -> Rules {
    Rules::new(Goal::Min).with_cost(Cost::Distance).with_offsets(moves.parse().unwrap())
}

fn total(grid: Grid, rules: &Rules) -> Option<f64> {
    Problem::new(grid, rules).unwrap().solve().unwrap().map(|best| best.total().to_f64())
}

/// The seconds of a step over cells of 10 m, with heights that are interpolated between four centres.
fn seconds(heights: &[Vec<f64>], walk: &Walk, climb: Climb, from: Cell, step: Offset) -> f64 {
    let pieces = if climb == Climb::Ends { 1 } else { step.0.abs().max(step.1.abs()) };
    let height = |piece: isize| {
        let [y, x] = [(from.0, step.0), (from.1, step.1)]
            .map(|(at, by)| at as f64 + (by * piece) as f64 / pieces as f64);
        let mix = |at: f64, of: &dyn Fn(usize) -> f64| {
            of(at as usize) * (1.0 - at.fract()) + of(at.ceil() as usize) * at.fract()
        };
        mix(y, &|row| mix(x, &|col| heights[row][col]))
    };
    let run = 10.0 * (step.0 as f64).hypot(step.1 as f64) / pieces as f64;
    let time = |rise: f64| match walk {
        Walk::Tobler => run / (6.0 / 3.6 * (-3.5 * (rise / run + 0.05).abs()).exp()),
        _ if rise >= 0.0 => 1.72 * run + 6.0 * rise,
        _ => 1.72 * run + 1.9998 * if rise / run < -0.2125 { -rise } else { rise },
    };
    (0..pieces).map(|piece| time(height(piece + 1) - height(piece))).sum()
}

#[test]
fn walking_times_are_those_of_bellman_and_ford() {
    let (mut rng, no_data) = (fastrand::Rng::with_seed(1), [Number::Int(-1)]);
    for round in 0..300 {
        let (rows, cols) = (rng.usize(1..20), rng.usize(1..20));
        let mut height = |_| if rng.u8(..12) == 0 { f64::NAN } else { 9.0 * rng.f64() };
        let heights: Vec<Vec<f64>> = (0..rows).map(|_| (0..cols).map(&mut height).collect()).collect();
        let (walk, climb) = (
            [Walk::Tobler, Walk::LANGMUIR][round % 2].clone(),
            [Climb::Along, Climb::Along, Climb::Ends][round % 3],
        );
        let start = (rng.usize(..rows), rng.usize(..cols));
        let rules = by_distance(["8", "16", "32", "0:3,4:-2,-3:-3,-1:5"][rng.usize(..4)])
            .with_spacing(10.0, 10.0)
            .with_start(start);

        let mut best = vec![f64::INFINITY; rows * cols];
        best[start.0 * cols + start.1] = 0.0;
        let mut changed = vec![start];
        while !changed.is_empty() {
            for from in std::mem::take(&mut changed) {
                for &step in rules.offsets().as_slice() {
                    let to = Wrap::None.step((rows, cols), from, step);
                    if to.0 < rows && to.1 < cols {
                        let offer =
                            best[from.0 * cols + from.1] + seconds(&heights, &walk, climb, from, step);
                        if offer < best[to.0 * cols + to.1] {
                            best[to.0 * cols + to.1] = offer;
                            changed.push(to);
                        }
                    }
                }
            }
        }

        let stored: Vec<f64> = heights
            .concat()
            .iter()
            .map(|&height| if height.is_nan() && round % 5 == 0 { -1.0 } else { height })
            .collect();
        let heights = Grid::new(&stored, rows, cols).unwrap().with_wall_values(&no_data);
        let (slope, ones) = (SlopeCost::new(walk, heights).with_climb(climb), vec![1u8; rows * cols]);
        let grid = Grid::new(&ones, rows, cols).unwrap().with_slope_cost(&slope);
        let field = Search::from_starts(grid, &rules).run(&Options::new()).unwrap();
        for (index, &expected) in best.iter().enumerate() {
            let found = field
                .path((index / cols, index % cols))
                .unwrap()
                .map_or(f64::INFINITY, |path| path.total().to_f64());
            assert!(
                found == expected || (found / expected - 1.0).abs() < 1e-9,
                "round {round}: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn a_long_move_goes_down_into_a_gorge_unless_only_its_ends_count() {
    let heights = [100, 0, 100, 100, 0, 100];
    let slope = SlopeCost::new(Walk::LANGMUIR, Grid::new(&heights, 2, 3).unwrap());
    let (rules, length) = (by_distance("16").with_spacing(10.0, 10.0), 10.0 * 5f64.sqrt());
    let seconds = |climb| {
        total(Grid::new(&[0; 6], 2, 3).unwrap().with_slope_cost(&slope.clone().with_climb(climb)), &rules)
            .unwrap()
    };
    assert!((seconds(Climb::Along) - (0.72 * length + 199.98 + 600.0)).abs() < 1e-9);
    assert!((seconds(Climb::Ends) - 0.72 * length).abs() < 1e-9);
}

#[test]
fn turns_are_measured_with_the_spacing_or_the_metric() {
    let (grid, rules) = (Grid::new(&[0; 6], 2, 3).unwrap(), by_distance("R,DR").with_turn_cost(90));
    assert_eq!(total(grid, &rules), Some(45.0));
    let by_row =
        MapMetric::by_row(&rules.offsets(), 2, |_, (down, right)| (10.0 * down as f64).hypot(right as f64));
    let rotated = MapMetric::affine([6.0, -8.0], [0.8, 0.6]);
    for degrees in [
        total(grid, &rules.clone().with_spacing(10.0, 1.0)),
        total(grid.with_metric(&by_row.unwrap()), &rules),
        total(grid.with_metric(&rotated), &rules),
    ] {
        assert!((degrees.unwrap() - 10f64.atan().to_degrees()).abs() < 1e-9, "{degrees:?}");
    }
}

#[test]
fn a_map_is_refused_with_rules_that_it_cannot_honour() {
    let (grid, rules) = (Grid::new(&[1; 6], 2, 3).unwrap(), by_distance("16"));
    let (slope, other_shape) =
        (SlopeCost::new(Walk::Tobler, grid), SlopeCost::new(Walk::Tobler, Grid::new(&[1; 6], 3, 2).unwrap()));
    let (flat, unit_moves) = (
        MapMetric::affine([0.0; 2], [1.0, 0.0]),
        MapMetric::by_row(&Moves::EIGHT.into(), 2, |_, _| 1.0).unwrap(),
    );
    for (grid, rules, words) in [
        (grid.with_slope_cost(&slope), Rules::new(Goal::Min), "\"distance\""),
        (grid.with_slope_cost(&slope), rules.clone().with_weight(Moves::D, 2), "weights"),
        (grid.with_slope_cost(&other_shape), rules.clone(), "the heights are 3 x 2"),
        (grid.with_metric(&flat), rules.clone(), "lengths"),
        (grid.with_metric(&unit_moves), rules.clone(), "these moves"),
        (grid.with_metric(&unit_moves), by_distance("8").with_spacing(2.0, 2.0), "spacing"),
    ] {
        let error: Error = Problem::new(grid, &rules).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_path_tells_where_it_slips_between_two_walls() {
    const X: f64 = f64::NAN;
    let slip = |values: &[f64], cols, rules: Rules| {
        let grid = Grid::new(values, values.len() / cols, cols).unwrap();
        Problem::new(grid, &rules).unwrap().solve().unwrap().unwrap().path().slips_between(&grid, &rules)
    };
    let eight = || Rules::new(Goal::Min).with_moves(Moves::EIGHT);
    assert_eq!(slip(&[1., 9., 9., 9., 1., X, 9., X, 1.], 3, eight()), Some([(1, 2), (2, 1)]));
    assert_eq!(slip(&[1., 9., 9., 9., 1., X, 9., 9., 1.], 3, eight()), None);
    assert_eq!(slip(&[1., 1., X, 1., 1., X, 1., 1.], 4, by_distance("1:3")), Some([(0, 2), (1, 1)]));
    let around = eight().with_offsets(Offsets::from(Moves::DL)).with_wrap(Wrap::Cols);
    assert_eq!(slip(&[1., 1., X, X, 1., 1.], 3, around), Some([(0, 2), (1, 0)]));
    assert_eq!(slip(&[1., X, X, 1.], 2, eight().with_offsets("16".parse().unwrap())), Some([(0, 1), (1, 0)]));
}

#[test]
fn alternatives_on_a_map_refuse_rules_that_pick_cells_by_value() {
    let metric = MapMetric::affine([0.0, -1.0], [1.0, 0.0]);
    let grid = Grid::new(&[1, 2, 1, 1], 2, 2).unwrap().with_metric(&metric);
    let rules = by_distance("4").with_visit(bestpath::Place::Value(2.into()));
    let routes = Problem::new(grid, &rules).unwrap().alternatives(2, 1.0, &Options::new());
    assert!(matches!(routes, Err(Error::Rules(text)) if text.contains("on a map")));
}
