//! The cells under the straight line of a step.

use crate::model::offsets::Offset;

/// Cells are counted from the one that the step leaves.
pub(crate) struct Line {
    /// The cells that it runs through, in order, each with its share of the length.
    pub crossed: Vec<(Offset, f64)>,
    /// At each corner that it runs through, the two cells that it only touches.
    pub touched: Vec<[Offset; 2]>,
}

impl Line {
    pub fn of((down, right): Offset) -> Self {
        // In these units of time, the line meets every border at a whole number.
        let (per_row, per_col) = (2 * right.abs().max(1), 2 * down.abs().max(1));
        let end = per_row * per_col / 2;
        let first = |moves: isize, period: isize| if moves == 0 { end } else { period / 2 };
        let (mut next_row, mut next_col) = (first(down, per_row), first(right, per_col));
        let (mut line, mut cell, mut now) = (Self { crossed: Vec::new(), touched: Vec::new() }, (0, 0), 0);
        loop {
            let until = next_row.min(next_col).min(end);
            line.crossed.push((cell, (until - now) as f64 / end as f64));
            if until == end {
                return line;
            }
            let (below, beside) = (cell.0 + down.signum(), cell.1 + right.signum());
            if next_row == next_col {
                line.touched.push([(below, cell.1), (cell.0, beside)]);
            }
            if next_row == until {
                (cell.0, next_row) = (below, next_row + per_row);
            }
            if next_col == until {
                (cell.1, next_col) = (beside, next_col + per_col);
            }
            now = until;
        }
    }
}
