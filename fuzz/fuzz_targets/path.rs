//! Parses, verifies and draws a user's path. Also parses the text as moves, a place, a number and a list of queries.
#![no_main]

use bestpath::{Goal, Grid, Moves, Number, Place, Problem, Rules};
use bestpath_io::draw::{ImageFormat, Picture};
use bestpath_io::read::{parse_path, parse_queries};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (text.parse::<bestpath::Offsets>(), text.parse::<Place>(), text.parse::<Number>());
    let _ = parse_queries(text, (20, 30));
    let grid = Grid::new(&[3, 1, 4, 1, 5, 9], 2, 3).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT, Moves::SEAM, Moves::RIDGE] {
        let rules = Rules::new(Goal::Min).with_moves(moves);
        let problem = Problem::new(grid, &rules).unwrap();
        if let Ok(cells) = parse_path(text, &rules, grid.shape(), problem.sole_start()) {
            let _ = problem.verify(cells.iter().copied());
            Picture::new(grid).with_cells(&cells).with_caption(text).render(ImageFormat::Svg).unwrap();
        }
    }
});
