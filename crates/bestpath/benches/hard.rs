//! Times and gaps on NP-hard problems: `cargo bench --bench hard -- [PART OF A NAME]...`.
//!
//! The library verifies every path, so a row that prints is a checked answer.

mod terrains;

use std::time::{Duration, Instant};

use bestpath::{Cost, Goal, Grid, Moves, Options, Place, Problem, Rules, Solution};
use fastrand::Rng;
use terrains::{WALL, maze, uniform, with_walls};

fn solve(values: &[i32], rows: usize, rules: &Rules, seconds: u64) -> Option<(Solution, f64)> {
    let (walls, started) = ([WALL.into()], Instant::now());
    let grid = Grid::new(values, rows, values.len() / rows).unwrap().with_wall_values(&walls);
    let options = Options::new().with_time_limit(Duration::from_secs(seconds));
    let solution = Problem::new(grid, rules).unwrap().solve_with(&options).unwrap()?;
    Some((solution, started.elapsed().as_secs_f64()))
}

fn is_wanted(name: &str) -> bool {
    let filters: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
}

/// Runs the first seed whose grid has a path.
fn row(
    name: &str,
    (rows, cols): (usize, usize),
    rules: &Rules,
    seconds: u64,
    make: impl Fn(&mut Rng, usize) -> Vec<i32>,
) {
    let name = format!("{rows}x{cols} {name}");
    if is_wanted(&name) {
        let attempt = |seed| solve(&make(&mut Rng::with_seed(seed), rows * cols), rows, rules, seconds);
        let (solution, time) = (1..).find_map(attempt).unwrap();
        let (total, bound) = (solution.total().to_f64(), solution.bound().to_f64());
        let gap = 100.0 * (bound - total) / bound.abs();
        println!("| {name} | {} | {time:.3} s | {total:.0} | {bound:.0} | {gap:.2}% |", solution.method());
    }
}

fn positive_grids_between_random_cells() {
    let mut rng = Rng::with_seed(1);
    let (trials, mut proven, mut slowest) = (5000, 0, 0.0f64);
    for _ in 0..trials {
        let (rows, cols) = (rng.usize(20..=60), rng.usize(20..=60));
        let [start, end] = [(); 2].map(|()| (rng.usize(..rows), rng.usize(..cols)));
        let rules = Rules::new(Goal::Max).with_start(start).with_end(end);
        let (solution, time) = solve(&uniform(&mut rng, rows * cols, 1, 999), rows, &rules, 1).unwrap();
        if solution.is_optimal() {
            (proven, slowest) = (proven + 1, slowest.max(time));
        }
    }
    println!(
        "\nSides 20 to 60, 1..999, random endpoints: {proven} of {trials} proven, the slowest in {slowest:.4} s"
    );
}

fn main() {
    let corners = Rules::new(Goal::Max);
    let between =
        |start: (usize, usize), end: (usize, usize)| corners.clone().with_start(start).with_end(end);
    let anywhere = corners.clone().with_start(Place::Any).with_end(Place::Any);
    let eight = corners.clone().with_moves(Moves::EIGHT);
    let signed = |rng: &mut Rng, cells| uniform(rng, cells, -100, 100);
    let positive = |rng: &mut Rng, cells| uniform(rng, cells, 1, 999);
    let blocked = |share| {
        move |rng: &mut Rng, cells| {
            let values = positive(rng, cells);
            with_walls(rng, values, share)
        }
    };

    println!("| Grid | Method | Time | Total | Bound | Gap |\n|---|---|---|---|---|---|");
    for shape in [(20, 12), (12, 20), (200, 12), (20, 14), (100_000, 3), (1_000_000, 3)] {
        row("narrow, -100..100", shape, &corners, 10, signed);
    }
    row("narrow, inner endpoints", (20, 12), &between((4, 5), (14, 7)), 10, signed);
    row("narrow, any endpoints", (20, 12), &anywhere, 10, signed);
    row("1..999, inner endpoints", (1000, 1000), &between((300, 200), (611, 871)), 10, positive);
    for side in [16, 20] {
        row("square, -100..100", (side, side), &corners, 10, signed);
    }
    for side in [2000, 4000] {
        row("huge, -100..100", (side, side), &corners, 10, signed);
    }
    row("huge, in 3 s, -100..100", (4000, 4000), &corners, 3, signed);
    row("huge, 8 moves, -100..100", (2000, 2000), &eight, 10, signed);
    row("huge, inner endpoints, -100..100", (2000, 2000), &between((300, 200), (1611, 871)), 10, signed);
    row("huge, 1..999, 10% walls", (2000, 2000), &corners, 10, blocked(0.1));
    for (side, seconds) in [(100, 5), (1000, 90)] {
        row("wide, -100..100", (side, side), &corners, seconds, signed);
        row("wide, 1..999, 10% walls", (side, side), &corners, seconds, blocked(0.1));
    }
    row("1..999, 30% walls", (100, 100), &corners, 5, blocked(0.3));
    row("maze", (101, 101), &corners, 5, |rng, _| maze(rng, 101, 0.0));
    row("maze with a tenth of its walls open", (101, 101), &corners, 5, |rng, _| maze(rng, 101, 0.1));
    row("mostly negative, -100..50", (100, 100), &corners, 5, |rng, cells| uniform(rng, cells, -100, 50));
    row("mostly negative, -100..10", (100, 100), &corners, 5, |rng, cells| uniform(rng, cells, -100, 10));
    row("any endpoints, -100..100", (100, 100), &anywhere, 5, signed);
    for side in [5, 7, 100] {
        row("8 moves, -100..100", (side, side), &eight, 5, signed);
        row(
            "8 moves, distance, -100..100",
            (side, side),
            &eight.clone().with_cost(Cost::Distance),
            5,
            signed,
        );
    }
    if is_wanted("random endpoints") {
        positive_grids_between_random_cells();
    }
}
