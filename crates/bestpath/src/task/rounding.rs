//! How far rounding can take a float result from the truth.

use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::rules::{Cost, JumpPower, Rules};
use crate::task::load::Spread;

/// The most by which a path can beat one that was found best, with this `total`, on a grid of this
/// shape and `spread`.
///
/// A sum of n terms is off by at most n ε/2 times the sum of their sizes, and that holds for the path
/// that lost too. Both have about the same total, so all that one of them loses it must also gain:
/// the smaller of the two kinds of step limits the sizes.
pub(crate) fn rounding(rules: &Rules, (rows, cols): (usize, usize), spread: Spread, total: Number) -> f64 {
    let Number::Float(total) = total else { return 0.0 };
    let (cells, across) = match rules.moves {
        moves if Moves::SEAM.contains(moves) || Moves::UPWARD.contains(moves) => (rows as f64, cols),
        moves if Moves::RIDGE.contains(moves) || Moves::LEFTWARD.contains(moves) => (cols as f64, rows),
        _ => (rows as f64 * cols as f64, 0),
    };
    let length = if rules.cost == Cost::Distance { std::f64::consts::SQRT_2 } else { 1.0 };
    let width = rules.reach.min(across) as f64;
    let jump =
        rules.jump_cost.to_f64() * if rules.jump_power == JumpPower::Squared { width * width } else { width };
    let cancelling = (length * spread.highest).min(length * (-spread.lowest).max(0.0) + jump).max(0.0);
    2.0 * (cells + 1.0) * f64::EPSILON * (total.abs() + 2.0 * cells * cancelling)
}
