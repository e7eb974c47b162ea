//! On grids too large for brute force, different routes to one answer must agree.

mod common;

use std::collections::VecDeque;

use bestpath::{Cost, Element, Goal, Grid, JumpPower, Moves, Options, Place, Problem, Rules, Solution};
use common::{Case, all_move_sets, close};
use fastrand::Rng;

/// Bellman-Ford over the oracle's own steps. It is right wherever no cycle gains.
fn relaxed(case: &Case) -> Option<f64> {
    let mut best: Vec<_> = case.cells().map(|cell| case.start_total(cell)).collect();
    let mut queue: VecDeque<_> = case.cells().collect();
    let mut queued = vec![true; best.len()];
    while let Some(cell) = queue.pop_front() {
        queued[cell.0 * case.cols + cell.1] = false;
        let Some(total) = best[cell.0 * case.cols + cell.1] else { continue };
        for (next, more) in case.steps(cell) {
            let index = next.0 * case.cols + next.1;
            if case.better(best[index], total + more) != best[index] {
                best[index] = Some(total + more);
                if !std::mem::replace(&mut queued[index], true) {
                    queue.push_back(next);
                }
            }
        }
    }
    case.best_end(&best)
}

fn costs_only(mut case: Case) -> Case {
    let sign = if case.goal == Goal::Min { 1 } else { -1 };
    case.values.iter_mut().for_each(|value| *value = value.abs() * sign);
    case
}

#[test]
fn every_engine_matches_relaxation_where_no_cell_gains() {
    let mut rng = Rng::with_seed(1);
    for moves in all_move_sets().chain([Moves::FOUR, Moves::EIGHT].repeat(60)) {
        let shape = (rng.usize(5..30), rng.usize(5..30));
        let case = costs_only(Case::random(&mut rng, shape, moves));
        assert!(close(case.total(), relaxed(&case)), "{case:?}");
    }
}

#[test]
fn far_jumps_match_a_plain_loop() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let shape = (rng.usize(2..8), rng.usize(10..90));
        let mut case = Case::random(&mut rng, shape, Moves::SEAM);
        (case.cost, case.cut_corners) = (Cost::Cells, true);
        case.reach = rng.choice([2, 12, 13, 14, 20, 64, 512, usize::MAX]).unwrap();
        case.jump_cost = rng.choice([0.0, 1.0, 7.0, 0.03, 1000.0]).unwrap();
        case.add_walls(rng.choice([0.0, 0.2, 0.9]).unwrap(), &mut rng);
        assert!(close(case.total(), relaxed(&case)), "{case:?}");
    }
}

#[test]
fn flipping_or_transposing_keeps_the_total() {
    let mut rng = Rng::with_seed(3);
    for moves in all_move_sets().chain([Moves::SEAM, Moves::SWEEP].repeat(30)) {
        let shape = (rng.usize(2..50), rng.usize(2..50));
        let case = Case::random(&mut rng, shape, moves);
        let case = if case.is_hard() { costs_only(case) } else { case };
        for how in 0..3 {
            assert!(close(case.total(), case.reflected(how).total()), "{how}: {case:?}");
        }
    }
}

fn in_every_layout<T: Element + Default>(case: &Case, convert: impl Fn(i64) -> T) -> Vec<Solution> {
    let (rows, cols) = (case.rows as isize, case.cols as isize);
    let layouts =
        [(cols, 1), (1, rows), (-cols, -1), (-1, rows + 3), (1, -rows), (4 * cols, 2), (cols + 5, 1)];
    let solve = |(down, right): (isize, isize)| {
        let origin = ((1 - rows) * down.min(0) + (1 - cols) * right.min(0)) as usize;
        let mut values = vec![T::default(); 4 * (case.rows + 5) * (case.cols + 5)];
        for ((row, col), &value) in case.cells().zip(&case.values) {
            values[origin.wrapping_add_signed(row as isize * down + col as isize * right)] = convert(value);
        }
        let grid = Grid::strided(&values, (case.rows, case.cols), origin, (down, right)).unwrap();
        Problem::new(grid.with_wall_mask(&case.walls).unwrap(), &case.rules()).unwrap().solve().unwrap()
    };
    layouts.into_iter().filter_map(solve).collect()
}

#[test]
fn every_type_and_layout_gives_one_path() {
    let mut rng = Rng::with_seed(4);
    for (moves, goal) in [Moves::SEAM, Moves::RIDGE, Moves::SWEEP, Moves::EIGHT, Moves::FOUR]
        .map(|m| (m, Goal::Min))
        .into_iter()
        .chain([(Moves::FOUR, Goal::Max)])
    {
        for shape in [(38, 54), (70, 3), (2, 2100)] {
            let mut case = Case::plain(&mut rng, shape, (0, 127), goal, moves);
            if moves.is_fan() {
                (case.starts, case.ends) = (vec![Place::Top, Place::Left], vec![Place::BottomRight]);
            }
            let expected = case.solve().unwrap().unwrap();
            let all = [
                in_every_layout(&case, |v| v as i8),
                in_every_layout(&case, |v| v as u8),
                in_every_layout(&case, |v| v as i16),
                in_every_layout(&case, |v| v as u16),
                in_every_layout(&case, |v| v as i32),
                in_every_layout(&case, |v| v as u32),
                in_every_layout(&case, |v| v),
                in_every_layout(&case, |v| v as u64),
                in_every_layout(&case, |v| v as f32),
                in_every_layout(&case, |v| v as f64),
            ]
            .concat();
            assert_eq!(all.len(), 70);
            for solution in all {
                assert_eq!(
                    (solution.total().to_f64(), solution.path()),
                    (expected.total().to_f64(), expected.path())
                );
            }
        }
    }
}

#[test]
fn a_large_grid_gives_one_path_on_one_thread_and_two() {
    let mut rng = Rng::with_seed(5);
    for moves in [Moves::SEAM, Moves::SWEEP, Moves::MONOTONE] {
        let case = Case::plain(&mut rng, (800, 700), (-2, 2), Goal::Max, moves);
        let rules = case.rules();
        let problem = Problem::new(case.grid(), &rules).unwrap();
        let [one, two] =
            [1, 2].map(|threads| problem.solve_with(&Options::new().with_threads(threads)).unwrap());
        assert_eq!(one, two);
        // The surface comes from one pass over all rows.
        assert_eq!(one.unwrap().total().to_f64(), *problem.surface(&Options::new()).unwrap().last().unwrap());
    }
}

#[test]
fn a_cheapest_path_on_flat_ground_is_straight() {
    let mut rng = Rng::with_seed(6);
    for moves in all_move_sets() {
        for (down, right) in moves.offsets().filter(|(down, right)| down * right == 0) {
            for (value, cost) in
                [0, 3, 70_000].into_iter().flat_map(|value| [(value, Cost::Cells), (value, Cost::Distance)])
            {
                let mut case = Case::plain(&mut rng, (11, 40), (value, value), Goal::Min, moves);
                let place =
                    |steps: isize| Place::Cell((5 + down * steps) as i64, (25 + right * steps) as i64);
                (case.starts, case.ends, case.cost) = (vec![place(-4)], vec![place(4)], cost);
                if moves.is_fan() && cost == Cost::Cells {
                    (case.reach, case.power) = (rng.choice([1, 3, 30]).unwrap(), JumpPower::Squared);
                }
                let runs: Vec<_> = case.solve().unwrap().unwrap().path().runs().collect();
                assert_eq!(runs, [((down, right), 8)], "{moves} on {value} by {cost:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs BESTPATH_CASES; ./test.sh runs it when that is set"]
fn moving_ai_scenarios() {
    let folder = std::env::var_os("BESTPATH_CASES").expect("BESTPATH_CASES is not set");
    let read =
        |name| std::fs::read_to_string(std::path::Path::new(&folder).join("movingai").join(name)).unwrap();
    let (map, scenarios) = (read("arena.map"), read("arena.map.scen"));
    let lines: Vec<&str> = map.lines().skip(4).collect();
    let mut case =
        Case::plain(&mut Rng::with_seed(0), (lines.len(), lines[0].len()), (1, 1), Goal::Min, Moves::EIGHT);
    case.walls = lines.concat().chars().map(|mark| mark != '.').collect();
    (case.cost, case.cut_corners) = (Cost::Distance, false);
    assert!(scenarios.lines().count() > 100);
    for line in scenarios.lines().skip(1) {
        let field: Vec<f64> = line.split('\t').skip(4).map(|field| field.parse().unwrap()).collect();
        case.starts = vec![Place::Cell(field[1] as i64, field[0] as i64)];
        case.ends = vec![Place::Cell(field[3] as i64, field[2] as i64)];
        assert!((case.total().unwrap() - field[4]).abs() < 0.001, "{line}");
    }
}

#[test]
fn a_route_over_a_wide_range_of_costs_is_as_long_both_ways() {
    let mut rng = Rng::with_seed(7);
    let values: Vec<f32> = (0..700 * 700).map(|_| 10f32.powf(12.0 * rng.f32() - 6.0)).collect();
    let [there, back] =
        [[Place::TopLeft, Place::BottomRight], [Place::BottomRight, Place::TopLeft]].map(|[start, end]| {
            let rules = bestpath::Rules::new(Goal::Min).with_moves(Moves::EIGHT).with_cost(Cost::Distance);
            let total = common::total_of(
                Grid::new(&values, 700, 700).unwrap(),
                &rules.with_start(start).with_end(end),
            );
            total.unwrap().map(|total| total.to_f64())
        });
    assert!(there.is_some() && close(there, back), "{there:?} and {back:?}");
}

/// The library does not re-walk this one path, so this does.
#[test]
fn the_snake_between_corners_has_the_total_that_is_claimed() {
    use Place::*;
    let mut rng = Rng::with_seed(9);
    for (rows, cols) in (2..=13).flat_map(|rows| (2..=13).map(move |cols| (rows, cols))) {
        for (start, end) in
            [(TopLeft, BottomRight), (BottomRight, TopLeft), (TopRight, BottomLeft), (BottomLeft, TopRight)]
        {
            for (goal, values) in [(Goal::Max, (1, 999)), (Goal::Min, (-1 << 40, -1))] {
                let mut case = Case::plain(&mut rng, (rows, cols), values, goal, Moves::FOUR);
                (case.starts, case.ends) = (vec![start.clone()], vec![end.clone()]);
                let rules = case.rules();
                let problem = Problem::new(case.grid(), &rules).unwrap();
                let snake = problem.solve().unwrap().unwrap();
                assert_eq!(snake.method(), bestpath::Method::Parity);
                assert_eq!(problem.verify(snake.path().cells()), Ok(snake.total()), "{case:?}");
            }
        }
    }
}

#[test]
fn every_exact_method_can_be_cancelled() {
    let (values, stop) = (vec![1u8; 1 << 22], true.into());
    for (goal, moves) in [
        (Goal::Max, Moves::FOUR),
        (Goal::Min, Moves::EIGHT),
        (Goal::Min, Moves::FOUR),
        (Goal::Max, Moves::SEAM),
        (Goal::Max, Moves::SWEEP),
    ] {
        let rules = Rules::new(goal).with_moves(moves);
        let problem = Problem::new(Grid::new(&values, 2048, 2048).unwrap(), &rules).unwrap();
        assert_eq!(problem.solve_with(&Options::new().with_cancel(&stop)), Err(bestpath::Error::Cancelled));
    }
}
