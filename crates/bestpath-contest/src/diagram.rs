//! A small case as data for a picture: what each cell shows, where a path starts and ends, and the best paths.

use bestpath::{Cell, Offset, Place};
use serde::Serialize;

use crate::layout::MAX_DETAILED_SIZE;
use crate::solved::Solved;
use crate::spec::contains;

#[derive(Serialize)]
pub struct Diagram {
    pub rows: usize,
    pub cols: usize,
    /// What the input has in each cell, row after row. A cell that a triangle lacks has nothing.
    pub labels: Vec<Option<String>>,
    pub walls: Vec<bool>,
    /// Where a path may start or end in any cell, no cell is listed.
    pub starts: Vec<Cell>,
    pub ends: Vec<Cell>,
    /// The way that a path faces at its start, and the way that it must face at its end.
    pub headings: [Option<Offset>; 2],
    /// The best path for each goal.
    pub paths: Vec<Vec<Cell>>,
}

impl Diagram {
    /// Returns `None` if the case is too large to show cell by cell.
    pub fn of(solved: &Solved) -> Option<Self> {
        let Solved { spec, instance, grid, best, .. } = solved;
        let size @ (rows, cols) = instance.size;
        if rows > MAX_DETAILED_SIZE.0 || cols > MAX_DETAILED_SIZE.1 {
            return None;
        }
        let cells = || (0..rows * cols).map(|index| (index / cols, index % cols));
        let label = |cell @ (row, col): Cell| match &instance.characters {
            _ if spec.format.lacks((row, col)) => None,
            _ if !spec.format.has_grid() => Some(String::new()),
            Some(characters) => Some(char::from(characters[row * cols + col]).into()),
            None => grid.get(cell).map(|value| value.to_string()),
        };
        let cells_of = |places: &[Place]| {
            let is_named =
                |cell| places.iter().any(|place| *place != Place::Any && contains(place, cell, size));
            cells().filter(|&cell| is_named(cell) && !grid.is_wall(cell)).collect()
        };
        Some(Self {
            rows,
            cols,
            labels: cells().map(label).collect(),
            walls: cells().map(|cell| grid.is_wall(cell)).collect(),
            starts: cells_of(&instance.starts),
            ends: cells_of(&instance.ends),
            headings: [instance.stated.heading, instance.stated.end_heading].map(|way| way.map(|way| way.0)),
            paths: best.iter().map(|best| best.path().cells().collect()).collect(),
        })
    }
}
