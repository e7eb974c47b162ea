//! What a map adds to a grid of costs: how long each step is on the ground, and how it climbs.

use std::ops::{Add, Div, Mul, Sub};

use crate::model::grid::Grid;
use crate::model::offsets::Offset;

/// Tobler's exponent at a slope of about 100 to 1. A steeper step is barred, which keeps totals finite.
const STEEPEST: f64 = 350.0;

/// It goes with the goal min and the cost model `distance`, and takes the place of a spacing.
#[derive(Clone, Copy, Debug)]
pub struct Ground<'a> {
    /// How long the steps are.
    pub lengths: &'a Lengths,
    /// A way of walking, and the height of every open cell.
    pub walk: Option<(Walk, Grid<'a>)>,
}

/// The length of any step.
#[derive(Clone, Debug, PartialEq)]
pub enum Lengths {
    /// On a plane: the step down one row, and the step right one column, as x and y.
    Flat([[f64; 2]; 2]),
    /// On a globe: for each number of rows and of columns that a move spans, its length by the upper of its rows.
    ByRow(Vec<((usize, usize), Vec<f64>)>),
}

/// How the time of a step depends on its slope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    /// Tobler's hiking function, times the cost.
    Tobler,
    /// Naismith's rule with Langmuir's corrections, plus the cost.
    Langmuir,
}

/// Lays a grid on the ground.
pub fn on_ground<'a>(grid: Grid<'a>, ground: &'a Ground<'a>) -> Grid<'a> {
    Grid { ground: Some(ground), ..grid }
}

impl Ground<'_> {
    /// The most by which a step can cost more than between unit cells.
    pub(crate) fn stretch(&self) -> f64 {
        let longest = match self.lengths {
            Lengths::Flat(axes) => axes.iter().map(|[x, y]| x.hypot(*y)).fold(0.0, f64::max),
            Lengths::ByRow(tables) => tables.iter().flat_map(|(_, table)| table).copied().fold(0.0, f64::max),
        };
        longest * if matches!(self.walk, Some((Walk::Tobler, _))) { STEEPEST.exp() } else { 1.0 }
    }
}

impl Lengths {
    /// The length of a step from a row.
    pub fn of(&self, (down, right): Offset, row: usize) -> f64 {
        match self {
            Self::Flat([below, beside]) => {
                let along = |axis: usize| down as f64 * below[axis] + right as f64 * beside[axis];
                along(0).hypot(along(1))
            }
            Self::ByRow(tables) => {
                let table =
                    tables.iter().find(|(span, _)| *span == (down.unsigned_abs(), right.unsigned_abs()));
                table
                    .and_then(|(_, table)| table.get(row.wrapping_add_signed(down.min(0))).copied())
                    .unwrap_or(f64::NAN)
            }
        }
    }
}

/// One number or a vector of them. A formula that is written on this gives both the same bits.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    fn if_below(self, limit: f64, then: Self, otherwise: Self) -> Self;
}

impl Real for f64 {
    #[inline(always)]
    fn if_below(self, limit: f64, then: Self, otherwise: Self) -> Self {
        if self < limit { then } else { otherwise }
    }
}

impl Walk {
    /// Minus the seconds of a step, given minus the `mean` cost along it. It is not finite if the step is barred.
    #[inline(always)]
    pub(crate) fn gain<R: Real>(self, mean: R, length: R, climb: R) -> R {
        let slope = climb / length;
        match self {
            Self::Tobler => {
                let signed = (slope + 0.05) * 3.5;
                let exponent = signed.if_below(0.0, signed * -1.0, signed);
                // At the top speed of 6 km/h, a metre takes 0.6 s.
                let gain = mean * length * 0.6 * exp(exponent);
                exponent.if_below(STEEPEST, gain, gain + f64::NEG_INFINITY)
            }
            Self::Langmuir => {
                let downhill = slope.if_below(-0.2125, climb * -1.9998, climb * 1.9998);
                (mean + -0.72) * length - slope.if_below(0.0, downhill, climb * 6.0)
            }
        }
    }
}

/// The exponential from 0 to [`STEEPEST`]. The platform's own has no vector twin, and differs between
/// systems. This takes the series of a small part, and squares it back while leaving out the 1.
#[inline(always)]
fn exp<R: Real>(x: R) -> R {
    const HALVINGS: u32 = 10;
    let part = x * (1.0 / f64::from(1 << HALVINGS));
    let mut series = part * (1.0 / 39_916_800.0);
    for factorial in [3_628_800.0, 362_880.0, 40_320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0] {
        series = (series + 1.0 / factorial) * part;
    }
    for _ in 0..HALVINGS {
        series = series * (series + 2.0);
    }
    series + 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_that_of_the_platform() {
        for x in (0..35_000).map(|i| f64::from(i) / 100.0) {
            let most = if x < 10.0 { 2e-14 } else { 1e-11 };
            assert!((exp(x) / x.exp() - 1.0).abs() < most, "{x}");
        }
    }
}
