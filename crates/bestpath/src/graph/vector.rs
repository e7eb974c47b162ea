//! Evaluates a step into sixteen cells of a row at once: the vector twin of `Graph::offer`.
//!
//! The gains of all planes lie in one buffer, with a border of walls around the grid. A wall is minus infinity,
//! and so is the gain of a barred step.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::graph::map_cost::{MapCost, Real};
use crate::graph::rise::Rise;
use crate::graph::stencil::PlaneCell;
use crate::graph::step::Step;
use crate::input::load::Accumulator;
use crate::model::offsets::Offset;

pub(crate) const WIDTH: usize = 16;

/// A pair of cells as indexes into the buffer, counted from the first of the sixteen cells.
#[derive(Clone, Copy, Debug)]
struct Term {
    places: [usize; 2],
    factor: f64,
}

/// A step whose cells are given as indexes into a buffer.
#[derive(Clone, Debug)]
pub(crate) struct VectorStep {
    first: Term,
    more: Vec<Term>,
    map_cost: Option<MapCost<usize>>,
    rise: Option<Rise<usize>>,
    price: f64,
    /// Whether it has one pair, whose factor is not 0, and no map cost or rise.
    simple: bool,
}

/// A step that is small enough to stay in registers.
pub(crate) trait SmallStep: Copy {
    /// As [`VectorStep::gain`].
    fn gain<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> F64x16<S>;
}

/// A step with one pair of cells.
#[derive(Clone, Copy)]
pub(crate) struct SimpleStep(Term, f64);

impl SmallStep for SimpleStep {
    #[inline(always)]
    fn gain<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> F64x16<S> {
        self.0.of(simd, gains, at) - self.1
    }
}

/// A step that reads up to three single cells, as one with a grid of prices does. Each has its index and its factor.
#[derive(Clone, Copy)]
pub(crate) struct PricedStep([(usize, f64); 3], f64);

impl PricedStep {
    /// As [`VectorStep::gain`], but a barred step may give NaN.
    #[inline(always)]
    pub fn gain<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> F64x16<S> {
        let [first, second, third] = self.0;
        F64x16::load(simd, gains, at.wrapping_add(first.0)) * first.1
            + F64x16::load(simd, gains, at.wrapping_add(second.0)) * second.1
            + F64x16::load(simd, gains, at.wrapping_add(third.0)) * third.1
            - self.1
    }
}

/// A simple step with a limit on its rise.
#[derive(Clone, Copy)]
pub(crate) struct LimitedStep(SimpleStep, Rise<usize>);

impl SmallStep for LimitedStep {
    #[inline(always)]
    fn gain<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> F64x16<S> {
        self.1.limit(
            self.0.gain(simd, gains, at),
            F64x16::none(simd),
            #[inline(always)]
            |place| F64x16::load(simd, gains, at.wrapping_add(place)),
        )
    }
}

impl VectorStep {
    /// `place` gives the relative index of a cell of a plane. A negative one wraps around.
    pub fn new(step: &Step, place: impl Fn(usize, Offset) -> usize) -> Self {
        let simple = matches!(step.pairs[..], [only] if only.factor > 0.0)
            && step.map_cost.is_none()
            && step.rise.is_none();
        let rise = step.rise.map(|rise| rise.map(|PlaneCell { plane, cell }| place(plane, cell)));
        let (first, map_cost) = (
            Term { places: [0; 2], factor: 0.0 },
            step.map_cost.as_ref().map(|cost| cost.map(|PlaneCell { plane, cell }| place(plane, cell))),
        );
        let mut vector = Self {
            first,
            more: vec![first; step.pairs.len() - 1],
            map_cost,
            rise,
            price: step.price,
            simple,
        };
        vector.relocate(step, place);
        vector
    }

    #[inline(always)]
    pub fn simple(&self) -> Option<SimpleStep> {
        self.simple.then_some(SimpleStep(self.first, self.price))
    }

    #[inline(always)]
    pub fn priced(&self) -> Option<PricedStep> {
        let terms = || std::iter::once(&self.first).chain(&self.more);
        let is_small = self.more.len() < 3 && terms().all(|term| term.places[0] == term.places[1]);
        // A spare term reads the first cell again, and adds nothing.
        let mut cells = [(self.first.places[0], 0.0); 3];
        cells.iter_mut().zip(terms()).for_each(|(cell, term)| *cell = (term.places[0], 2.0 * term.factor));
        (is_small && self.map_cost.is_none() && self.rise.is_none()).then_some(PricedStep(cells, self.price))
    }

    pub fn limited(&self) -> Option<LimitedStep> {
        let is_small = self.more.is_empty() && self.first.factor > 0.0 && self.map_cost.is_none();
        let rise = self.rise.filter(|rise| is_small && rise.is_free())?;
        Some(LimitedStep(SimpleStep(self.first, self.price), rise))
    }

    /// Whether the gain is so slow to compute that a caller should first check if it can matter.
    #[inline(always)]
    pub fn is_slow(&self) -> bool {
        self.map_cost.is_some()
    }

    /// Gives the pairs of the same step new indexes.
    #[inline]
    pub fn relocate(&mut self, step: &Step, place: impl Fn(usize, Offset) -> usize) {
        for (term, pair) in std::iter::once(&mut self.first).chain(&mut self.more).zip(&step.pairs) {
            *term = Term { places: pair.cells.map(|cell| place(pair.plane, cell)), factor: pair.factor };
        }
    }

    /// The gains of the step into the sixteen cells from the index `at` on.
    #[inline(always)]
    pub fn gain<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> F64x16<S> {
        let mut sum = self.first.of(simd, gains, at);
        if !self.simple {
            for term in &self.more {
                sum = sum + term.of(simd, gains, at);
            }
            if let Some(map_cost) = &self.map_cost {
                sum = map_cost.gain(
                    sum,
                    #[inline(always)]
                    |length| F64x16::splat(simd, length),
                    #[inline(always)]
                    |place| F64x16::load(simd, gains, at.wrapping_add(place)),
                );
            }
            if let Some(rise) = &self.rise {
                sum = sum
                    + rise.gain(
                        #[inline(always)]
                        |limit| F64x16::splat(simd, limit),
                        #[inline(always)]
                        |place| F64x16::load(simd, gains, at.wrapping_add(place)),
                    );
            }
            // A wall times a factor of 0 is NaN, which must become minus infinity again.
            sum = sum.above(F64x16::none(simd)).pick(sum, F64x16::none(simd));
        }
        sum - self.price
    }
}

impl Term {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> F64x16<S> {
        let near = F64x16::load(simd, gains, at.wrapping_add(self.places[0]));
        (near + F64x16::load(simd, gains, at.wrapping_add(self.places[1]))) * self.factor
    }
}

/// Sixteen lanes of `f64`, for consecutive cells of a row.
#[derive(Clone, Copy)]
pub(crate) struct F64x16<S: Simd>(f64x8<S>, f64x8<S>);

/// A flag for each of sixteen lanes.
#[derive(Clone, Copy)]
pub(crate) struct Mask16<S: Simd>(fearless_simd::mask64x8<S>, fearless_simd::mask64x8<S>);

impl<S: Simd> F64x16<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(f64x8::splat(simd, value), f64x8::splat(simd, value))
    }

    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self::splat(simd, f64::NONE)
    }

    /// A predecessor's code in every lane, as the bits of a float.
    #[inline(always)]
    pub fn code(simd: S, code: u16) -> Self {
        Self::splat(simd, f64::from_bits(code.into()))
    }

    #[inline(always)]
    pub fn load(simd: S, buffer: &[f64], at: usize) -> Self {
        // Clearing the top bit tells the compiler that `at + WIDTH` cannot overflow, which saves a check.
        let at = at & (usize::MAX >> 1);
        let (low, high) = buffer[at..at + WIDTH].split_at(WIDTH / 2);
        Self(f64x8::from_slice(simd, low), f64x8::from_slice(simd, high))
    }

    #[inline(always)]
    pub fn store(self, buffer: &mut [f64], at: usize) {
        let (low, high) = buffer[at..at + WIDTH].split_at_mut(WIDTH / 2);
        self.0.store_slice(low);
        self.1.store_slice(high);
    }

    /// These lanes moved one to the right, and one to the left. The lanes were loaded `at` an index of the
    /// buffer, which supplies the value that comes in at the side.
    #[inline(always)]
    pub fn aside(self, simd: S, buffer: &[f64], at: usize) -> [Self; 2] {
        let (before, after) = (f64x8::splat(simd, buffer[at - 1]), f64x8::splat(simd, buffer[at + WIDTH]));
        [
            Self(before.slide::<7>(self.0), self.0.slide::<7>(self.1)),
            Self(self.0.slide::<1>(self.1), self.1.slide::<1>(after)),
        ]
    }

    /// These lanes moved one to the left, not at all, and one to the right. A wall comes in at the side.
    #[inline(always)]
    pub fn shifts(self, simd: S) -> [Self; 3] {
        let wall = Self::none(simd).0;
        [
            Self(self.0.slide::<1>(self.1), self.1.slide::<1>(wall)),
            self,
            Self(wall.slide::<7>(self.0), self.0.slide::<7>(self.1)),
        ]
    }

    /// These totals after a step that has this `gain`, which is added or, for a `bottleneck`, caps them.
    #[inline(always)]
    pub fn after(self, gain: Self, bottleneck: bool) -> Self {
        if bottleneck { Self(self.0.min(gain.0), self.1.min(gain.1)) } else { self + gain }
    }

    #[inline(always)]
    pub fn above(self, other: Self) -> Mask16<S> {
        Mask16(self.0.simd_gt(other.0), self.1.simd_gt(other.1))
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Mask16<S> {
        Mask16(self.0.simd_eq(other.0), self.1.simd_eq(other.1))
    }

    /// In each lane the `offer`, if that is better.
    #[inline(always)]
    pub fn or_better(self, offer: Self) -> Self {
        Self(self.0.max(offer.0), self.1.max(offer.1))
    }

    #[inline(always)]
    pub fn best(self) -> f64 {
        self.0.max(self.1).reduce_max()
    }
}

macro_rules! lane_by_lane {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd> std::ops::$name for F64x16<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<S: Simd> std::ops::$name<f64> for F64x16<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other), self.1.$method(other))
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Real for F64x16<S> {
    #[inline(always)]
    fn if_below(self, limit: f64, then: Self, otherwise: Self) -> Self {
        Self::splat(self.0.simd, limit).above(self).pick(then, otherwise)
    }

    #[inline(always)]
    fn each(self, function: impl Fn(f64) -> f64) -> Self {
        let mut lanes = [0.0; WIDTH];
        self.store(&mut lanes, 0);
        Self::load(self.0.simd, &lanes.map(function), 0)
    }
}

impl<S: Simd> Mask16<S> {
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }

    #[inline(always)]
    pub fn pick(self, chosen: F64x16<S>, rest: F64x16<S>) -> F64x16<S> {
        F64x16(self.0.select(chosen.0, rest.0), self.1.select(chosen.1, rest.1))
    }

    /// A bit for each lane, with the first lane in the lowest bit.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        (self.0.to_bitmask() | self.1.to_bitmask() << 8) as u32
    }
}
