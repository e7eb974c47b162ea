//! Each method forced onto small grids, against the frontier engine, which the integration tests
//! check against brute force.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::*;
use crate::model::grid::Grid;
use crate::model::place::Place;
use crate::model::rules::{Goal, Rules};
use crate::options::Progress;

/// The gain and the bound that `method` reaches alone. Its path is verified.
fn run(problem: &CheckedProblem, method: Method, limit: Duration) -> Option<(f64, f64)> {
    let outcome =
        super::run(problem, &[method], &Options::new().with_time_limit(limit).with_threads(1)).unwrap()?;
    let total = crate::verify::Verifier::of(problem).walk_cells(&mut outcome.found.path.cells()).unwrap();
    assert!((total.to_f64() - outcome.found.gain.to_f64()).abs() < 1e-9);
    Some((total.to_f64(), outcome.bound.unwrap_or(total).to_f64()))
}

fn optimum(problem: &CheckedProblem) -> Option<f64> {
    let (gain, bound) = run(problem, Method::Frontier, Duration::MAX)?;
    assert_eq!(gain, bound);
    Some(gain)
}

#[test]
fn no_bound_is_beaten_by_the_optimum() {
    let mut rng = fastrand::Rng::with_seed(1);
    let walls = [Number::Int(3), Number::Int(7)];
    for _ in 0..300 {
        let (rows, cols) = (rng.usize(2..8), rng.usize(2..20));
        let (low, high) = rng.choice([(-9, 9), (0, 9), (-30, 10), (-30, 4), (-100, 100)]).unwrap();
        let values: Vec<i32> = (0..rows * cols).map(|_| rng.i32(low..=high)).collect();
        let grid = Grid::new(&values, rows, cols).unwrap().with_wall_values(&walls[..rng.usize(..=2)]);
        let mut place = || match rng.u8(..6) {
            0 => Place::Any,
            1 => Place::Left,
            2 => Place::Bottom,
            _ => (rng.usize(..rows), rng.usize(..cols)).into(),
        };
        let rules = Rules::new(Goal::Max).with_start(place()).with_end(place());
        let rules = rules.with_cost(if rng.u8(..4) == 0 { Cost::Distance } else { Cost::Cells });
        let Ok(problem) = CheckedProblem::new(grid, &rules) else { continue };
        let Some(best) = optimum(&problem) else { continue };
        let (gain, bound) = run(&problem, Method::Junctions, Duration::MAX).unwrap();
        assert!(
            (gain - best).abs() < 1e-9 && gain == bound,
            "junctions: {gain}, {best}, {bound} on {problem:?}"
        );
        for method in [Method::Windows, Method::Search, Method::Walks] {
            let (gain, bound) = run(&problem, method, Duration::from_millis(5)).unwrap();
            assert!(
                gain <= best + 1e-9 && best <= bound + 1e-9,
                "{method}: {gain}, {best}, {bound} on {problem:?}"
            );
        }
    }
}

/// On long grids the beam overflows for several rounds, so a floor that is too high would cut the best path off.
#[test]
fn alternating_sweeps_keep_the_optimum() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..60 {
        let (rows, cols, high) = (rng.usize(5..9), rng.usize(10..30), rng.i32(50..=100));
        let values: Vec<i32> = (0..rows * cols).map(|_| rng.i32(-100..=high)).collect();
        let rules = Rules::new(Goal::Max);
        let problem = CheckedProblem::new(Grid::new(&values, rows, cols).unwrap(), &rules).unwrap();
        let best = optimum(&problem).unwrap();
        assert_eq!(run(&problem, Method::Junctions, Duration::MAX), Some((best, best)), "{problem:?}");
    }
}

#[test]
fn the_anytime_methods_climb_from_the_first_path_to_the_optimum() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (method, (rows, cols)) in [(Method::Windows, (9, 24)), (Method::Search, (5, 7))] {
        let mut climbed = 0.0;
        for _ in 0..4 {
            let values: Vec<i32> = (0..rows * cols).map(|_| rng.i32(-100..=100)).collect();
            let rules = Rules::new(Goal::Max);
            let problem = CheckedProblem::new(Grid::new(&values, rows, cols).unwrap(), &rules).unwrap();
            let best = optimum(&problem).unwrap();
            climbed += best - run(&problem, method, Duration::ZERO).unwrap().0;

            // The limit only ends a run that fails.
            let reached = AtomicBool::new(false);
            let watch =
                |now: Progress| reached.store(now.total.map(Number::to_f64) == Some(best), Ordering::Relaxed);
            let options = Options::new().with_time_limit(Duration::from_secs(300)).with_threads(1);
            let outcome =
                super::run(&problem, &[method], &options.with_cancel(&reached).with_progress(&watch));
            assert_eq!(outcome.unwrap().unwrap().found.gain.to_f64(), best, "{method}");
        }
        assert!(climbed > 100.0, "{method} began at the top");
    }
}

#[test]
fn colours_bound_every_pair_of_endpoints_and_mostly_meet_it() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (mut tried, mut proven) = (0, 0);
    for _ in 0..1500 {
        let (rows, cols) = (rng.usize(2..8), rng.usize(2..10));
        let values: Vec<i32> = (0..rows * cols).map(|_| rng.i32(0..50)).collect();
        let [start, end] = [(); 2].map(|()| (rng.usize(..rows), rng.usize(..cols)));
        if start != end {
            let rules = Rules::new(Goal::Max).with_start(start).with_end(end);
            let problem = CheckedProblem::new(Grid::new(&values, rows, cols).unwrap(), &rules).unwrap();
            let (best, (gain, bound)) =
                (optimum(&problem).unwrap(), run(&problem, Method::Cover, Duration::MAX).unwrap());
            assert!(gain <= best && best <= bound, "{gain}, {best}, {bound} on {problem:?}");
            if rows.min(cols) >= 5 {
                (tried, proven) = (tried + 1, proven + usize::from(gain == bound));
            }
        }
    }
    assert!(proven * 10 > tried * 9, "{proven} of {tried}");
}

#[test]
fn narrower_rules_give_valid_paths_to_start_from() {
    let mut rng = fastrand::Rng::with_seed(4);
    let values: Vec<i32> = (0..330 * 310).map(|_| rng.i32(-100..=100)).collect();
    let (grid, rules, options) =
        (Grid::new(&values, 330, 310).unwrap(), Rules::new(Goal::Max), Options::new());
    let (problem, options) =
        (CheckedProblem::new(grid, &rules).unwrap(), options.with_time_limit(Duration::MAX));
    let graph = GridGraph::new(&problem).unwrap();
    let mut incumbent =
        first_path::find(&problem, &graph, Clock::start(&options, 0), true).unwrap().unwrap().incumbent;

    let sweep = rules.clone().with_moves(Moves::SWEEP);
    assert!(incumbent.gain >= crate::Problem::new(grid, &sweep).unwrap().solve().unwrap().unwrap().total());
    restricted::four_moves(&problem, &graph, &mut incumbent).unwrap();
    let mut cells = incumbent.path.iter().map(|&index| graph.cell(index as usize));
    assert_eq!(crate::verify::Verifier::of(&problem).walk_cells(&mut cells), Ok(incumbent.gain));
    assert!(incumbent.gain >= (18 * 330 * 310).into(), "{}", incumbent.gain);

    let rules = rules.clone().with_moves(Moves::EIGHT);
    let problem = CheckedProblem::new(grid, &rules).unwrap();
    let graph = GridGraph::new(&problem).unwrap();
    let path = restricted::with_diagonals(&graph, &incumbent.path).unwrap();
    let mut cells = path.iter().map(|&index| graph.cell(index as usize));
    assert!(crate::verify::Verifier::of(&problem).walk_cells(&mut cells).unwrap() > incumbent.gain);
}

#[test]
fn walks_agree_with_branch_and_bound_under_any_moves() {
    let (mut rng, mut proven) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..400 {
        let values: Vec<f64> =
            (0..20).map(|_| f64::from(rng.i32(-9..0) + 20 * i32::from(rng.u8(..7) == 0)) / 10.0).collect();
        let moves = Moves::EIGHT
            .map(|step| if values[(7 + 3 * step.0 + step.1) as usize] < -0.75 { (0, 0) } else { step })
            | Moves::D;
        let rules =
            Rules::new(Goal::Max).with_moves(moves).with_cost([Cost::Cells, Cost::Distance][rng.usize(..2)]);
        let rules = if rng.bool() { rules.with_start(Place::Left).with_end(Place::Bottom) } else { rules };
        let problem = CheckedProblem::new(Grid::new(&values, 4, 5).unwrap(), &rules).unwrap();
        let Some((best, _)) = run(&problem, Method::Search, Duration::MAX) else { continue };
        let (gain, bound) = run(&problem, Method::Walks, Duration::MAX).unwrap();
        assert!(gain <= best + 1e-9 && best <= bound + 1e-9, "{gain}, {best}, {bound} on {problem:?}");
        proven += usize::from(gain == bound);
    }
    assert!(proven > 50, "{proven}");
}
