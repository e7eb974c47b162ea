//! Rules files. Rules that are accepted must solve a small grid, or be refused with a proper error.
#![no_main]

use std::time::Duration;

use bestpath::{Error, Grid, Options, Problem};
use bestpath_io::rules::{NoArrays, TomlFile};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(spec) = TomlFile::rules(file).and_then(|file| file.rule_spec(&[])) else { return };
    let Ok(rules) = spec.rules(&NoArrays) else { return };
    let (values, walls) = ([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 0, 8, 0, 7, 9, 3, 2, 3, 8, 4], [9.into()]);
    let grid = Grid::new(&values, 4, 5).unwrap().with_wall_values(&walls);
    let options = Options::new().with_time_limit(Duration::from_millis(2)).with_threads(1);
    let solved = Problem::new(grid, &rules).and_then(|problem| problem.solve_with(&options));
    assert!(!matches!(solved, Err(Error::Internal(_))), "{solved:?}");
});
