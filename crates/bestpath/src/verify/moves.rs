//! What the rules say of each move, worked out without the stencil.

use crate::model::grid::Grid;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, Rules};

pub(super) struct Move<'a> {
    pub offset: Offset,
    pub weight: f64,
    pub price: f64,
    pub prices: Option<&'a Grid<'a>>,
    /// The cells that its line meets, counted from the first, with the length in each. That is 0 at a
    /// corner that it only touches, and those are listed only where corners may not be cut.
    pub line: Vec<(Offset, f64)>,
}

impl<'a> Move<'a> {
    pub fn new(rules: &Rules, grid: &Grid<'a>, offset: Offset) -> Self {
        let amount = |amounts: &[(Offset, Number)]| {
            amounts.iter().rfind(|entry| entry.0 == offset).map(|entry| entry.1.to_f64())
        };
        let prices = grid
            .prices
            .iter()
            .find(|(moves, _)| moves.as_slice().contains(&offset))
            .map(|(_, prices)| prices);
        let mut line = Vec::new();
        if rules.cost == Cost::Distance || !rules.cut_corners {
            // On the ground, a step's length depends on where it is.
            let length = if grid.ground.is_some() {
                1.0
            } else {
                (rules.spacing.0 * offset.0 as f64).hypot(rules.spacing.1 * offset.1 as f64)
            };
            let between = |end: isize| end.min(0)..=end.max(0);
            for cell in between(offset.0).flat_map(|row| between(offset.1).map(move |col| (row, col))) {
                let (rows, cols) = (within(cell.0, offset.0), within(cell.1, offset.1));
                let share = rows.1.min(cols.1) - rows.0.max(cols.0);
                if share > 0.0 || (share == 0.0 && !rules.cut_corners) {
                    line.push((cell, share * length));
                }
            }
        }
        Self {
            offset,
            weight: amount(&rules.weights).unwrap_or(1.0),
            price: amount(&rules.prices).unwrap_or(0.0),
            prices,
            line,
        }
    }
}

/// From when to when, between 0 and 1, a line that goes so `far` along an axis is in a row or column.
/// Equal fractions round alike, so a corner shows as a share of exactly 0.
fn within(line: isize, far: isize) -> (f64, f64) {
    if far == 0 {
        return (0.0, 1.0);
    }
    let border = |side: f64| ((line.abs() as f64 + side) / far.abs() as f64).clamp(0.0, 1.0);
    (border(-0.5), border(0.5))
}
