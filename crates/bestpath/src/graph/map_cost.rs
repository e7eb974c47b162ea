//! The part of a step's cost that depends on where the step lies on a map: its length and its slope.

use std::ops::{Add, Div, Mul, Sub};

use crate::graph::slope::stretch_gain;
use crate::graph::stencil::{HEIGHTS, PlaneCell};
use crate::model::grid::Grid;
use crate::model::offsets::{Offset, span};
use crate::model::slope::{Climb, SlopeRule};

/// `P` says where to read a number. The scalar engines use a [`PlaneCell`], and the vector engines an
/// index into a buffer.
#[derive(Clone, Debug)]
pub(crate) struct MapCost<P> {
    length: Length<P>,
    slope: Option<Slope<P>>,
}

#[derive(Clone, Copy, Debug)]
enum Length<P> {
    Fixed(f64),
    At(P),
}

#[derive(Clone, Debug)]
struct Slope<P> {
    rule: SlopeRule,
    /// The height at which the step begins.
    start: P,
    /// The height at the end of each of the step's equal pieces.
    profile: Vec<Interpolation<P>>,
}

/// A height that lies this `share` of the way between the centres of two cells.
#[derive(Clone, Copy, Debug)]
struct Interpolation<P> {
    cells: [P; 2],
    share: f64,
}

impl MapCost<PlaneCell> {
    /// `None` unless the cost of this move varies over the grid. `length` is the move's length in the first
    /// row, and `origin` the cell that the move leaves, counted from the cell that the search enters.
    pub(super) fn new(grid: &Grid, offset: Offset, length: f64, origin: Offset) -> Option<Self> {
        let at = |plane, (row, col): Offset| PlaneCell { plane, cell: (origin.0 + row, origin.1 + col) };
        let slope = grid.slope_cost.map(|slope| {
            let pieces =
                if slope.rule.climb == Climb::Along { span(&[offset.0, offset.1]) as isize } else { 1 };
            let end_of = |piece: isize| {
                // One of the two parts is a multiple of `pieces`, so at most one has a remainder.
                let (down, right) = (offset.0 * piece, offset.1 * piece);
                let (near, rest) = ((down / pieces, right / pieces), (down % pieces, right % pieces));
                let far = (near.0 + rest.0.signum(), near.1 + rest.1.signum());
                let share = (rest.0 + rest.1).abs() as f64 / pieces as f64;
                Interpolation { cells: [at(HEIGHTS, near), at(HEIGHTS, far)], share }
            };
            Slope {
                rule: slope.rule.clone(),
                start: at(HEIGHTS, (0, 0)),
                profile: (1..=pieces).map(end_of).collect(),
            }
        });
        let first_table = HEIGHTS + usize::from(slope.is_some());
        let length = match grid.metric.and_then(|metric| metric.table_of(offset)) {
            Some(table) => Length::At(at(first_table + table, offset.min((0, 0)))),
            None if slope.is_some() => Length::Fixed(length),
            None => return None,
        };
        Some(Self { length, slope })
    }
}

impl<P: Copy> MapCost<P> {
    /// The same cost, with each place to read from translated.
    pub fn map<Q>(&self, translate: impl Fn(P) -> Q) -> MapCost<Q> {
        let length = match self.length {
            Length::Fixed(length) => Length::Fixed(length),
            Length::At(place) => Length::At(translate(place)),
        };
        let height = |height: &Interpolation<P>| Interpolation {
            cells: height.cells.map(&translate),
            share: height.share,
        };
        let slope = self.slope.as_ref().map(|Slope { rule, start, profile }| Slope {
            rule: rule.clone(),
            start: translate(*start),
            profile: profile.iter().map(height).collect(),
        });
        MapCost { length, slope }
    }

    /// The gain of a step along which the `mean` gain is as given. It is minus infinity if the step is barred.
    #[inline(always)]
    pub fn gain<R: Real>(&self, mean: R, splat: impl Fn(f64) -> R, read: impl Fn(P) -> R) -> R {
        let length = match self.length {
            Length::Fixed(length) => splat(length),
            Length::At(place) => read(place),
        };
        let mut gain = mean * length;
        if let Some(Slope { rule, start, profile }) = &self.slope {
            let piece = if profile.len() > 1 { length / splat(profile.len() as f64) } else { length };
            let mut before = read(*start);
            gain = splat(0.0);
            for &Interpolation { cells: [near, far], share } in profile {
                let near = read(near);
                let after = if share > 0.0 { near + (read(far) - near) * share } else { near };
                gain = gain + stretch_gain(rule, mean, piece, after - before);
                before = after;
            }
        }
        // Walls are minus infinity. Arithmetic on them can give plus infinity or NaN, which also bar the step.
        gain.if_below(f64::INFINITY, gain, splat(f64::NEG_INFINITY))
    }
}

/// One number or a vector of them. A formula that is written on this trait gives both the same bits.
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
    /// Applies a function that has no vector form.
    fn each(self, function: impl Fn(f64) -> f64) -> Self;
}

impl Real for f64 {
    #[inline(always)]
    fn if_below(self, limit: f64, then: Self, otherwise: Self) -> Self {
        if self < limit { then } else { otherwise }
    }

    #[inline(always)]
    fn each(self, function: impl Fn(f64) -> f64) -> Self {
        function(self)
    }
}
