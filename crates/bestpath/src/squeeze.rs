//! Finds where a path slips between two walls that touch at a corner.

use crate::graph::line::Line;
use crate::model::grid::{Cell, Grid};
use crate::model::offsets::{Offset, span};
use crate::model::rules::Rules;
use crate::result::path::Path;

impl Path {
    /// The first two walls between which this path slips diagonally, where they touch at a corner.
    ///
    /// A slanted line of walls looks closed but is not, unless [corner cutting](Rules::with_corner_cutting)
    /// is turned off. `grid` and `rules` are those that gave the path. Steps that jump over cells are
    /// not looked at, and nor is any step under a reach above 1 or with breaks.
    pub fn slips_between(&self, grid: &Grid, rules: &Rules) -> Option<[Cell; 2]> {
        slip(grid, rules, self.start(), self.runs())
    }
}

impl Grid<'_> {
    /// The same as [`Path::slips_between`], for a path that is given by its cells.
    /// This is for map routes, and is no part of the public API.
    #[doc(hidden)]
    pub fn slip_along(&self, rules: &Rules, cells: &[Cell]) -> Option<[Cell; 2]> {
        let steps = cells.windows(2).map(|pair| (rules.wrap.between(self.shape(), pair[0], pair[1]), 1));
        slip(self, rules, *cells.first()?, steps)
    }
}

fn slip(
    grid: &Grid,
    rules: &Rules,
    mut from: Cell,
    runs: impl Iterator<Item = (Offset, usize)>,
) -> Option<[Cell; 2]> {
    if rules.reach > 1 || rules.state.breaks.is_some() || grid.axes() > 2 {
        return None;
    }
    let step = |cell, offset| rules.wrap.step(grid.shape(), cell, offset);
    let is_wall = |&cell: &Cell| grid.open_value(cell, rules.minimises()).is_none();
    for (offset @ (down, right), count) in runs {
        let corners = match span(&[down, right]) {
            _ if down == 0 || right == 0 => &[][..],
            1 => &[[(down, 0), (0, right)]],
            _ if rules.jumps_walls() => &[],
            _ => &Line::of(&[down, right], &[(1, 0), (0, 1)], true).touched,
        };
        for _ in 0..count {
            let mut beside = corners.iter().map(|pair| pair.map(|cell| step(from, cell)));
            if let Some(mut walls) = beside.find(|pair| pair.iter().all(is_wall)) {
                walls.sort_unstable();
                return Some(walls);
            }
            from = step(from, offset);
        }
    }
    None
}
