//! Small problems with wild values under any rules. The library checks each path with its verifier,
//! so an engine's fault shows as an internal error.
#![no_main]

use std::time::Duration;

use bestpath::{Cost, Error, Goal, Grid, JumpPower, Moves, Options, Place, Problem, Rules};

const WILD: [f64; 8] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e30, 1e300, 5e-324, -0.0, 1e-300];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[cols, directions, flags, start, end, reach, jump], cells)) = data.split_first_chunk() else {
        return;
    };
    let (cols, flag) = (usize::from(cols % 24) + 1, |bit: u8| flags >> bit & 1 == 1);
    let rows = cells.len().min(96) / cols;
    let cells = cells[..rows * cols].iter().map(|&byte| byte as i8);
    let floats: Vec<f64> =
        cells.clone().map(|n| WILD.get(n.wrapping_sub(120) as usize).map_or(n.into(), |&x| x)).collect();
    let integers: Vec<i64> = cells.map(|n| i64::from(n) << if n % 5 == 0 { jump % 57 } else { 0 }).collect();
    let grid = if flag(0) { Grid::new(&floats, rows, cols) } else { Grid::new(&integers, rows, cols) };
    let (Ok(grid), walls) = (grid, [7.into()]) else { return };

    let chosen = Moves::EIGHT.offsets().enumerate().filter(|(bit, _)| directions >> bit & 1 == 1);
    let moves =
        chosen.filter_map(|(_, offset)| Moves::toward(offset)).reduce(|a, b| a | b).unwrap_or(Moves::FOUR);
    let place = |byte: u8| match usize::from(byte) {
        i @ 0..5 => [Place::Any, Place::Top, Place::Bottom, Place::Left, Place::Right][i].clone(),
        i => (i / cols % rows, i % cols).into(),
    };
    let mut rules = Rules::new(if flag(1) { Goal::Max } else { Goal::Min })
        .with_moves(moves)
        .with_start(place(start))
        .with_end(place(end))
        .with_cost(if flag(2) { Cost::Distance } else { Cost::Cells })
        .with_corner_cutting(!flag(3));
    if moves.is_fan() {
        let power = if flag(4) { JumpPower::Squared } else { JumpPower::Linear };
        let cost = if flag(5) { WILD[usize::from(jump % 8)] } else { 2f64.powi(i32::from(jump / 2) - 2) };
        rules = rules.with_reach(reach.into()).with_jump_cost(cost, power);
    }
    let Ok(problem) = Problem::new(grid.with_wall_values(&walls), &rules) else { return };
    match problem.solve_with(&Options::new().with_time_limit(Duration::from_millis(5)).with_threads(1)) {
        Ok(Some(solution)) if flag(1) => assert!(solution.total() <= solution.bound()),
        Ok(Some(solution)) => assert!(solution.total() >= solution.bound()),
        result => assert!(!matches!(result, Err(Error::Internal(_))), "{result:?}"),
    }
});
