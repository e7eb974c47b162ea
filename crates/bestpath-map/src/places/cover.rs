//! The cells that a line touches, and those whose centres lie in a polygon.
//!
//! Points are columns and rows from the top-left corner. They may lie far off the grid.

use std::ops::Range;

use bestpath::internal::memory;
use bestpath::{Cell, Error};

use crate::Point;

/// The indexes from `first` to before `end`, as far as a side has them.
fn span(first: f64, end: f64, side: usize) -> Range<usize> {
    (first as usize).min(side)..(end as usize).min(side)
}

/// The indexes of the cells that an interval passes through. One of no length lies in one cell.
fn crossed(a: f64, b: f64, side: usize) -> Range<usize> {
    let first = a.min(b).floor();
    span(first, a.max(b).ceil().max(first + 1.0), side)
}

fn segments(line: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    line.iter().copied().zip(line.iter().copied().skip(usize::from(line.len() > 1)))
}

fn x_at((a, b): (Point, Point), y: f64) -> f64 {
    a.0 + (b.0 - a.0) * ((y - a.1) / (b.1 - a.1)).clamp(0.0, 1.0)
}

pub fn line(line: &[Point], (rows, cols): (usize, usize), cells: &mut Vec<Cell>) -> Result<(), Error> {
    for (a, b) in segments(line) {
        for row in crossed(a.1, b.1, rows) {
            let (from, to) = if a.1 == b.1 {
                (a.0, b.0)
            } else {
                (x_at((a, b), row as f64), x_at((a, b), row as f64 + 1.0))
            };
            crossed(from, to, cols).try_for_each(|col| memory::push(cells, (row, col)))?;
        }
    }
    Ok(())
}

/// The rings are closed. A centre is inside if an odd number of edges pass to its left.
pub fn area(rings: &[Vec<Point>], (rows, cols): (usize, usize), cells: &mut Vec<Cell>) -> Result<(), Error> {
    let centres = |from: f64, to: f64, side| span((from - 0.5).ceil(), (to - 0.5).ceil(), side);
    let mut crossings = Vec::new();
    for (a, b) in rings.iter().flat_map(|ring| segments(ring)) {
        for row in centres(a.1.min(b.1), a.1.max(b.1), rows) {
            memory::push(&mut crossings, (row, x_at((a, b), row as f64 + 0.5)))?;
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    for &[(row, from), (_, to)] in crossings.as_chunks().0 {
        centres(from, to, cols).try_for_each(|col| memory::push(cells, (row, col)))?;
    }
    Ok(())
}
