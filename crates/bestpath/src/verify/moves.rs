//! What the rules say of each move, worked out without the stencil.

use crate::model::fold::{FLAT, offset_of};
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, Rules};

pub(super) struct Move<'a> {
    offset: Offset,
    /// How far it goes along each axis.
    parts: Vec<isize>,
    pub weight: f64,
    pub price: f64,
    pub prices: Option<&'a Grid<'a>>,
    /// The cells that its line meets, counted from the first, with the length in each. That is 0 at a
    /// corner that it only touches, and those are listed only where corners may not be cut.
    pub line: Vec<(Offset, f64)>,
}

impl<'a> Move<'a> {
    pub fn all(rules: &Rules, grid: &Grid<'a>) -> Vec<Self> {
        let Some(fold) = &rules.fold else {
            return rules
                .offsets()
                .as_slice()
                .iter()
                .map(|&offset| Self::flat(rules, grid, offset))
                .collect();
        };
        let axes = fold.axes();
        let moves = fold.fitting().map(|stride| Self {
            offset: offset_of(&stride.parts, &axes),
            parts: stride.parts.clone(),
            weight: stride.weight.to_f64(),
            price: stride.price.to_f64(),
            prices: stride.priced.map(|index| &grid.prices[index].1),
            line: line(rules, &stride.parts, &axes, Some(&fold.spacing)),
        });
        moves.collect()
    }

    fn flat(rules: &Rules, grid: &Grid<'a>, offset: Offset) -> Self {
        let amount = |amounts: &[(Offset, Number)]| {
            amounts.iter().rfind(|entry| entry.0 == offset).map(|entry| entry.1.to_f64())
        };
        let prices = grid.prices.iter().find(|(moves, _)| moves.as_slice().contains(&offset));
        let (parts, spacing) = (vec![offset.0, offset.1], [rules.spacing.0, rules.spacing.1]);
        Self {
            offset,
            weight: amount(&rules.weights).unwrap_or(1.0),
            price: amount(&rules.prices).unwrap_or(0.0),
            prices: prices.map(|(_, prices)| prices),
            // On the ground, a step's length depends on where it is.
            line: line(rules, &parts, &FLAT, grid.ground.is_none().then_some(&spacing)),
            parts,
        }
    }

    /// Whether this is the move of a `step` between two cells.
    #[inline]
    pub fn joins(&self, rules: &Rules, step: Offset, from: Cell, to: Cell) -> bool {
        self.offset == step
            && rules.fold.as_ref().is_none_or(|fold| {
                let apart = fold
                    .backwards(to)
                    .zip(fold.backwards(from))
                    .map(|(to, from)| to as isize - from as isize);
                apart.eq(self.parts.iter().rev().copied())
            })
    }
}

/// Without a spacing, its length is 1.
fn line(rules: &Rules, parts: &[isize], axes: &[Offset], spacing: Option<&[f64]>) -> Vec<(Offset, f64)> {
    if rules.cost != Cost::Distance && rules.cut_corners {
        return Vec::new();
    }
    let sides = spacing.map(|spacing| parts.iter().zip(spacing).map(|(&part, side)| side * part as f64));
    let length = sides.map_or(1.0, |sides| sides.fold(0.0, f64::hypot));
    // Each cell of the box between the ends, and from when to when the line is in it.
    let mut cells = vec![((0, 0), 0f64, 1f64)];
    for (&far, axis) in parts.iter().zip(axes) {
        let spread = |&((row, col), from, until): &(Offset, f64, f64)| {
            (far.min(0)..=far.max(0)).map(move |index| {
                let (enters, leaves) = within(index, far);
                ((row + index * axis.0, col + index * axis.1), from.max(enters), until.min(leaves))
            })
        };
        cells = cells.iter().flat_map(spread).collect();
    }
    let met =
        cells.into_iter().filter(|(_, from, until)| until > from || (until == from && !rules.cut_corners));
    met.map(|(cell, from, until)| (cell, (until - from) * length)).collect()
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
