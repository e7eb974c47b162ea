//! An NP-hard search that goes on from the path of an earlier one, as the web page's does.

use std::time::Duration;

use bestpath::{Cell, Goal, Grid, Options, Problem, Rules};

#[test]
fn a_search_goes_on_from_a_known_path_only_if_it_is_valid() {
    const SIDE: usize = 31;
    // Nearly every cell gains, so a snake through all of them beats what a search finds in no time.
    let values: Vec<i32> = (0..SIDE * SIDE).map(|index| if index % 7 == 3 { -1 } else { 9 }).collect();
    let along = |row: usize| (0..SIDE).map(move |col| (row, if row % 2 == 1 { SIDE - 1 - col } else { col }));
    let snake: Vec<Cell> = (0..SIDE).flat_map(along).collect();
    let rules = Rules::new(Goal::Max);
    let problem = Problem::new(Grid::new(&values, SIDE, SIDE).unwrap(), &rules).unwrap();
    let total_from = |path: &[Cell]| {
        let options = Options::new().with_time_limit(Duration::ZERO).with_known_path(path);
        problem.solve_with(&options).unwrap().unwrap().total()
    };
    let whole = problem.verify(snake.iter().copied()).unwrap();
    assert!(total_from(&[]) < whole);
    assert_eq!(total_from(&snake), whole);
    assert_eq!(total_from(&snake[1..]), total_from(&[]));
}
