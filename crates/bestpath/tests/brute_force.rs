//! Every engine against trying every path.

mod common;

use bestpath::{Goal, Moves, Options, Place, Problem, Stream};
use common::{Case, all_move_sets, close};
use fastrand::Rng;

fn check(case: &Case) {
    let rules = case.rules();
    let problem = Problem::new(case.grid(), &rules).unwrap();
    let surface = case.brute_surface();
    let expected = case.best_end(&surface);

    let solution = problem.solve().unwrap_or_else(|error| panic!("{error}: {case:?}"));
    let total = solution.as_ref().map(|solution| solution.total().to_f64());
    assert!(close(total, expected), "{solution:?}, not {expected:?}: {case:?}");
    if let Some(solution) = solution {
        assert!(solution.is_optimal(), "{solution:?}: {case:?}");
        assert_eq!(problem.verify(solution.path().cells()), Ok(solution.total()));
    }

    assert_eq!(problem.surface(&Options::new()).is_ok(), problem.plan().has_surface());
    for (found, expected) in problem.surface(&Options::new()).into_iter().flatten().zip(surface) {
        assert!(close(Some(found).filter(|total| !total.is_nan()), expected), "surface: {case:?}");
    }

    let has_mask = case.walls.contains(&true);
    if Stream::supports(&rules) {
        let mut stream = Stream::new(&rules, case.cols).unwrap();
        for (values, walls) in case.values.chunks(2 * case.cols).zip(case.walls.chunks(2 * case.cols)) {
            let block = bestpath::Grid::new(values, values.len() / case.cols, case.cols).unwrap();
            stream.push(if has_mask { block.with_wall_mask(walls).unwrap() } else { block }).unwrap();
        }
        assert!(close(stream.finish().unwrap().map(|total| total.to_f64()), expected), "stream: {case:?}");
    }
}

#[test]
fn all_move_sets_goals_endpoints_walls_and_costs() {
    let mut rng = Rng::with_seed(1);
    for moves in all_move_sets() {
        for _ in 0..60 {
            let shape =
                rng.choice([(1, 1), (1, 5), (5, 1), (2, 2), (2, 5), (5, 2), (3, 3), (3, 4), (4, 3)]).unwrap();
            check(&Case::random(&mut rng, shape, moves));
        }
    }
}

#[test]
fn fans_with_reach_and_jump_costs() {
    let mut rng = Rng::with_seed(2);
    for moves in all_move_sets().filter(|moves| moves.is_fan()) {
        for _ in 0..400 {
            let shape = (rng.usize(1..=5), rng.usize(1..=5));
            check(&Case::random(&mut rng, shape, moves));
        }
    }
}

#[test]
fn the_contest_rules_on_all_small_shapes() {
    let mut rng = Rng::with_seed(3);
    for shape in (1..=6).flat_map(|rows| (1..=6).map(move |cols| (rows, cols))).filter(|(r, c)| r * c <= 25) {
        for _ in 0..20 {
            check(&Case::plain(&mut rng, shape, (-100, 100), Goal::Max, Moves::SWEEP));
            check(&Case::plain(&mut rng, shape, (-100, 100), Goal::Min, Moves::MONOTONE));
            for goal in [Goal::Max, Goal::Min] {
                let seam = Case::plain(&mut rng, shape, (0, 9), goal, Moves::SEAM);
                check(&Case { starts: vec![Place::Top], ends: vec![Place::Bottom], ..seam });
            }
            let corners = [Place::TopLeft, Place::TopRight, Place::BottomLeft, Place::BottomRight];
            let (from, (values, goal)) =
                (rng.usize(..4), rng.choice([((0, 30), Goal::Max), ((-999, -1), Goal::Min)]).unwrap());
            let coaster = Case::plain(&mut rng, shape, values, goal, Moves::FOUR);
            check(&Case {
                starts: vec![corners[from].clone()],
                ends: vec![corners[3 - from].clone()],
                ..coaster
            });
        }
    }
}

#[test]
fn four_moves_on_any_terrain() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..600 {
        let shape = rng.choice([(4, 4), (4, 5), (5, 4), (3, 7), (7, 3), (2, 9), (5, 5)]).unwrap();
        check(&Case::random(&mut rng, shape, Moves::FOUR));
    }
}

#[test]
fn mostly_losing_cells_where_only_the_bounds_cut_the_search() {
    let mut rng = Rng::with_seed(5);
    let sets: Vec<Moves> = all_move_sets().collect();
    let mut tried = 0;
    while tried < 4000 {
        let (shape, moves) = (rng.choice([(3, 3), (2, 4), (3, 4), (2, 6)]).unwrap(), sets[rng.usize(..255)]);
        let mut case = Case::random(&mut rng, shape, moves);
        case.values.fill_with(|| rng.choice([-7, -3, -1, 1, 2, 5, 9, 30, 90]).unwrap());
        (case.goal, case.cut_corners) = (Goal::Min, case.cut_corners && rng.bool());
        if !moves.is_fan() && moves.offsets().count() <= 5 && case.is_hard() {
            check(&case);
            tried += 1;
        }
    }
}

#[test]
fn a_path_may_cut_the_corner_of_a_cell_that_no_path_can_use() {
    let moves = Moves::UL | Moves::DR | Moves::R | Moves::U;
    let mut case = Case::plain(&mut Rng::with_seed(0), (3, 3), (0, 0), Goal::Min, moves);
    (case.values, case.starts, case.cut_corners) =
        (vec![-1, 5, 9, 2, -1, 1, -3, 9, 1], vec![Place::BottomLeft], false);
    assert_eq!(case.total(), Some(-2.0));
}
