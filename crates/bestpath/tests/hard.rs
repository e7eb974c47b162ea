//! NP-hard problems too large for brute force.

mod common;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bestpath::{Goal, Grid, Method, Moves, Number, Options, Place, Problem, Progress, Rules};
use common::{Case, close};
use fastrand::Rng;

const UNLIMITED: Duration = Duration::MAX;

#[test]
fn known_optima_lie_between_total_and_bound() {
    let read = |name: &str| {
        std::fs::read_to_string(format!("{}/tests/hard_cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    for line in read("expected.tsv").lines().skip(1) {
        let field: Vec<&str> = line.split('\t').collect();
        let text = read(&format!("{}.txt", field[0]));
        let values: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap_or(i32::MIN)).collect();
        let (rows, walls) = (text.lines().count(), [i32::MIN.into()]);
        let grid = Grid::new(&values, rows, values.len() / rows).unwrap().with_wall_values(&walls);
        let [start, end] = [field[1], field[2]].map(|place| place.parse::<Place>().unwrap());
        let rules = Rules::new(Goal::Max).with_start(start).with_end(end);
        let narrow = rows.min(values.len() / rows) <= 12;
        let options =
            Options::new().with_time_limit(if narrow { UNLIMITED } else { Duration::from_millis(400) });
        let solution = Problem::new(grid, &rules).unwrap().solve_with(&options).unwrap().unwrap();
        let optimum: Number = field[3].parse().unwrap();
        assert!(solution.total() <= optimum && optimum <= solution.bound(), "{line}: {solution:?}");
        assert!(solution.is_optimal() || !narrow, "{line}");
    }
}

#[test]
fn a_long_narrow_grid_is_proven_in_every_orientation() {
    let mut rng = Rng::with_seed(1);
    let mut case = Case::plain(&mut rng, (1500, 4), (-100, 100), Goal::Max, Moves::FOUR);
    (case.starts, case.ends) = (vec![Place::Cell(700, 1), Place::Top], vec![Place::Right]);
    let solution = case.solve().unwrap().unwrap();
    assert!(solution.is_optimal() && solution.method() == Method::Frontier);
    for how in 0..3 {
        assert!(close(case.reflected(how).total(), Some(solution.total().to_f64())));
    }
}

#[test]
fn positive_grids_are_proven_between_any_two_cells() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let shape = (rng.usize(20..=40), rng.usize(20..=40));
        let mut case = Case::plain(&mut rng, shape, (1, 999), Goal::Max, Moves::FOUR);
        [case.starts, case.ends] =
            [(); 2].map(|()| vec![(rng.usize(..shape.0), rng.usize(..shape.1)).into()]);
        assert!(case.solve().unwrap().unwrap().is_optimal(), "{case:?}");
    }
}

#[test]
fn huge_values_stay_exact() {
    let mut rng = Rng::with_seed(3);
    for moves in [Moves::FOUR, Moves::EIGHT] {
        for _ in 0..20 {
            // The large parts are close to a tie, which only the last digits settle.
            let mut case = Case::plain(&mut rng, (3, 4), (-1, 1), Goal::Max, moves);
            let small: Vec<i64> = case.values.iter().map(|_| rng.i64(-9..=9)).collect();
            let with = |factor: i64| {
                case.values.iter().zip(&small).map(|(large, small)| large * factor + small).collect()
            };
            let (modest, huge) = (with(1000), with(1 << 58));
            case.values = modest;
            let best = case.brute().unwrap() as i64;
            let large = (best + 500).div_euclid(1000);
            case.values = huge;
            assert_eq!(
                case.solve().unwrap().unwrap().total(),
                Number::from((large << 58) + best - large * 1000)
            );
        }
    }
}

#[test]
fn no_path_is_proven_even_with_no_time() {
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let mut case = Case::plain(&mut Rng::with_seed(4), (60, 60), (-9, 9), Goal::Max, moves);
        let solve = |case: &Case| {
            Problem::new(case.grid(), &case.rules())
                .unwrap()
                .solve_with(&Options::new().with_time_limit(Duration::ZERO))
        };
        assert!(!solve(&case).unwrap().unwrap().is_optimal());
        case.walls[1800..1860].fill(true);
        assert_eq!(solve(&case), Ok(None));
    }
}

#[test]
fn progress_closes_in_and_cancelling_keeps_the_best_path() {
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let case = Case::plain(&mut Rng::with_seed(5), (50, 50), (-100, 100), Goal::Min, moves);
        let (stop, seen) = (AtomicBool::new(false), Mutex::new(Vec::new()));
        let watch = |progress: Progress| {
            let mut seen = seen.lock().unwrap();
            seen.push((progress.total.unwrap(), progress.bound.unwrap()));
            stop.store(seen.len() >= 3, Ordering::Relaxed);
        };
        let options = Options::new().with_time_limit(UNLIMITED).with_cancel(&stop).with_progress(&watch);
        let solution =
            Problem::new(case.grid(), &case.rules()).unwrap().solve_with(&options).unwrap().unwrap();
        let mut seen = seen.into_inner().unwrap();
        seen.push((solution.total(), solution.bound()));
        assert!(seen.windows(2).all(|pair| pair[1].0 <= pair[0].0 && pair[1].1 >= pair[0].1), "{seen:?}");
        assert!(solution.bound() < solution.total());
    }
}

#[test]
fn a_stray_value_is_named() {
    let stray = |values: &[i32], goal| {
        Problem::new(Grid::new(values, 2, 3).unwrap(), &Rules::new(goal)).unwrap().plan().stray()
    };
    assert_eq!(stray(&[1, 2, 3, -1, -1, 4], Goal::Min), Some((1, 0)));
    assert_eq!(stray(&[1, 2, 3, -1, -2, 4], Goal::Min), None);
    assert_eq!(stray(&[-1, -2, 5, -1, -2, -4], Goal::Max), Some((0, 2)));
    assert_eq!(stray(&[-1, 1, 1, -1, 1, -1], Goal::Max), None);
}

#[test]
fn mazes_of_corridors_are_proven() {
    for (name, optimum) in [("small", 235), ("large", 1349)] {
        let file = format!("{}/tests/hard_cases/maze_{name}.txt", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(file).unwrap();
        let values: Vec<i32> = text.lines().flat_map(str::chars).map(|cell| i32::from(cell != '#')).collect();
        let (rows, walls) = (text.lines().count(), [0.into()]);
        let grid = Grid::new(&values, rows, values.len() / rows).unwrap().with_wall_values(&walls);
        let rules = Rules::new(Goal::Max).with_start(Place::Top).with_end(Place::Bottom);
        let options = Options::new().with_time_limit(UNLIMITED);
        let best = Problem::new(grid, &rules).unwrap().solve_with(&options).unwrap().unwrap();
        assert_eq!((best.total(), best.is_optimal()), (optimum.into(), true));
    }
}
