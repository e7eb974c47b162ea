//! A stencil's steps into sixteen cells of a row at once: the vector twin of `Graph::offer`.
//!
//! The gains lie in one buffer, with walls around the grid. A wall is minus infinity, and so is what
//! a barred step gains.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::model::ground::Real;
use crate::model::offsets::Offset;
use crate::task::load::Lane;
use crate::task::relief::Relief;
use crate::task::step::Step;

pub(super) const WIDTH: usize = 16;

/// A pair's cells as places in the buffer, counted from the strip's own.
#[derive(Clone, Copy, Debug)]
struct Term {
    places: [usize; 2],
    factor: f64,
}

/// A step, laid out on a buffer.
#[derive(Clone, Debug)]
pub(super) struct Tap {
    first: Term,
    more: Vec<Term>,
    relief: Option<Relief<usize>>,
    price: f64,
    /// Whether it has one pair, whose factor is not 0, and no relief.
    simple: bool,
}

/// A tap that is small enough to stay in registers.
#[derive(Clone, Copy)]
pub(super) struct SimpleTap(Term, f64);

impl SimpleTap {
    #[inline(always)]
    pub fn gain<S: Simd>(self, simd: S, gains: &[f64], at: usize) -> Strip<S> {
        self.0.of(simd, gains, at) - self.1
    }
}

impl Tap {
    /// `place` finds a cell of a plane. It may wrap around zero.
    pub fn new(step: &Step, place: impl Fn(usize, Offset) -> usize) -> Self {
        let simple = matches!(step.pairs[..], [only] if only.factor > 0.0) && step.relief.is_none();
        let (first, relief) = (
            Term { places: [0; 2], factor: 0.0 },
            step.relief.map(|relief| relief.map(|(plane, cell)| place(plane, cell))),
        );
        let mut tap =
            Self { first, more: vec![first; step.pairs.len() - 1], relief, price: step.price, simple };
        tap.lay(step, place);
        tap
    }

    pub fn simple(&self) -> Option<SimpleTap> {
        self.simple.then_some(SimpleTap(self.first, self.price))
    }

    /// Whether its gain takes long enough to be worth asking first if it is needed.
    #[inline(always)]
    pub fn is_slow(&self) -> bool {
        self.relief.is_some()
    }

    /// Lays the pairs of the same step out anew.
    #[inline]
    pub fn lay(&mut self, step: &Step, place: impl Fn(usize, Offset) -> usize) {
        for (term, pair) in std::iter::once(&mut self.first).chain(&mut self.more).zip(&step.pairs) {
            *term = Term { places: pair.cells.map(|cell| place(pair.plane, cell)), factor: pair.factor };
        }
    }

    /// What the step gains into the strip that begins `at` a place.
    #[inline(always)]
    pub fn gain<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> Strip<S> {
        let mut sum = self.first.of(simd, gains, at);
        if !self.simple {
            for term in &self.more {
                sum = sum + term.of(simd, gains, at);
            }
            if let Some(relief) = &self.relief {
                sum = relief.gain(
                    sum,
                    #[inline(always)]
                    |length| Strip::splat(simd, length),
                    #[inline(always)]
                    |place| Strip::load(simd, gains, at.wrapping_add(place)),
                );
            }
            // A wall times 0 is NaN.
            sum = sum.above(Strip::none(simd)).pick(sum, Strip::none(simd));
        }
        sum - self.price
    }
}

impl Term {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, gains: &[f64], at: usize) -> Strip<S> {
        let near = Strip::load(simd, gains, at.wrapping_add(self.places[0]));
        (near + Strip::load(simd, gains, at.wrapping_add(self.places[1]))) * self.factor
    }
}

#[derive(Clone, Copy)]
pub(super) struct Strip<S: Simd>(f64x8<S>, f64x8<S>);

/// Some of a strip's cells.
#[derive(Clone, Copy)]
pub(super) struct Chosen<S: Simd>(fearless_simd::mask64x8<S>, fearless_simd::mask64x8<S>);

impl<S: Simd> Strip<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(f64x8::splat(simd, value), f64x8::splat(simd, value))
    }

    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self::splat(simd, f64::NONE)
    }

    /// A link's code in every lane, as the bits of a float.
    #[inline(always)]
    pub fn code(simd: S, code: u16) -> Self {
        Self::splat(simd, f64::from_bits(code.into()))
    }

    #[inline(always)]
    pub fn load(simd: S, buffer: &[f64], at: usize) -> Self {
        // A place is far below the top of its range, so this is one comparison and not two.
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

    /// This strip moved one cell to the right, and one to the left. It lies `at` a place in the buffer,
    /// which gives the cell that comes in.
    #[inline(always)]
    pub fn aside(self, simd: S, buffer: &[f64], at: usize) -> [Self; 2] {
        let (before, after) = (f64x8::splat(simd, buffer[at - 1]), f64x8::splat(simd, buffer[at + WIDTH]));
        [
            Self(before.slide::<7>(self.0), self.0.slide::<7>(self.1)),
            Self(self.0.slide::<1>(self.1), self.1.slide::<1>(after)),
        ]
    }

    /// This strip moved one cell to the left, not at all, and one to the right, between walls.
    #[inline(always)]
    pub fn shifts(self, simd: S) -> [Self; 3] {
        let wall = Self::none(simd).0;
        [
            Self(self.0.slide::<1>(self.1), self.1.slide::<1>(wall)),
            self,
            Self(wall.slide::<7>(self.0), self.0.slide::<7>(self.1)),
        ]
    }

    /// These totals after a step that has this `gain`, summed or else taking the `worst`.
    #[inline(always)]
    pub fn after(self, gain: Self, worst: bool) -> Self {
        if worst { Self(self.0.min(gain.0), self.1.min(gain.1)) } else { self + gain }
    }

    #[inline(always)]
    pub fn above(self, other: Self) -> Chosen<S> {
        Chosen(self.0.simd_gt(other.0), self.1.simd_gt(other.1))
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Chosen<S> {
        Chosen(self.0.simd_eq(other.0), self.1.simd_eq(other.1))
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
        impl<S: Simd> std::ops::$name for Strip<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<S: Simd> std::ops::$name<f64> for Strip<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other), self.1.$method(other))
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Real for Strip<S> {
    #[inline(always)]
    fn if_below(self, limit: f64, then: Self, otherwise: Self) -> Self {
        Self::splat(self.0.simd, limit).above(self).pick(then, otherwise)
    }
}

impl<S: Simd> Chosen<S> {
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }

    #[inline(always)]
    pub fn pick(self, chosen: Strip<S>, rest: Strip<S>) -> Strip<S> {
        Strip(self.0.select(chosen.0, rest.0), self.1.select(chosen.1, rest.1))
    }

    /// One for each cell, the first lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        (self.0.to_bitmask() | self.1.to_bitmask() << 8) as u32
    }
}
