//! The types in which totals are accumulated.

use std::ops::{Add, Div, Mul, Sub};

use bestpath_base::Sum;

use crate::model::element::Sample;
use crate::model::number::Number;

/// An accumulator type.
///
/// A wall is loaded as [`NONE`](Self::NONE), and a total that no path reaches starts there too. Such
/// a total drifts as values are added to it, but while real totals stay within ±[`LIMIT`](Self::LIMIT)
/// it stays below `NONE / 2`. Totals are never left below `NONE`, so adding a wall cannot wrap.
pub(crate) trait Accumulator:
    bytemuck::Pod
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Into<Number>
    + Send
{
    const FLOAT: bool;
    const NONE: Self;
    const LIMIT: f64;

    /// An `as` cast, so the caller checks the range.
    fn from_sample<S: Sample>(sample: S) -> Self;
    /// An `as` cast, so the caller checks the range.
    fn from_number(number: Number) -> Self;
    fn to_f64(self) -> f64;
    fn negated(self) -> Self;
    /// It has no branch, so one loop serves both goals.
    fn negated_if(self, negate: bool) -> Self;
    /// Whether this is an actual gain or total, and not a wall or unreached.
    fn is_real(self) -> bool;

    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    fn real(self) -> Option<Number> {
        self.is_real().then(|| self.into())
    }
}

macro_rules! integer_accumulator {
    ($($type:ty: $cast:ident),*) => {$(
        impl Accumulator for $type {
            const FLOAT: bool = false;
            const NONE: Self = Self::MIN / 2;
            // Just under a quarter of the range, which leaves room for the rounding of the f64 budget.
            const LIMIT: f64 = Self::MAX as f64 * 0.24;

            #[inline(always)]
            fn from_sample<S: Sample>(sample: S) -> Self {
                sample.$cast()
            }
            fn from_number(number: Number) -> Self {
                match number {
                    Number::Int(n) => n as Self,
                    Number::Float(x) => x as Self,
                }
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn negated(self) -> Self {
                self.wrapping_neg()
            }
            #[inline(always)]
            fn negated_if(self, negate: bool) -> Self {
                let mask = -Self::from(negate);
                (self ^ mask).wrapping_sub(mask)
            }
            #[inline(always)]
            fn is_real(self) -> bool {
                self > Self::NONE / 2
            }
        }
    )*};
}
integer_accumulator!(i32: as_i32, i64: as_i64, i128: as_i128);

impl Accumulator for f64 {
    const FLOAT: bool = true;
    const NONE: Self = Self::NEG_INFINITY;
    const LIMIT: f64 = Self::MAX * 0.24;

    #[inline(always)]
    fn from_sample<S: Sample>(sample: S) -> Self {
        sample.as_f64()
    }
    #[inline(always)]
    fn from_number(number: Number) -> Self {
        number.to_f64()
    }
    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }
    #[inline(always)]
    fn negated(self) -> Self {
        -self
    }
    #[inline(always)]
    fn negated_if(self, negate: bool) -> Self {
        Self::from_bits(self.to_bits() ^ u64::from(negate) << 63)
    }
    #[inline(always)]
    fn is_real(self) -> bool {
        self > Self::NONE
    }
}

impl Accumulator for Sum {
    const FLOAT: bool = true;
    const NONE: Self = Self { rounded: f64::NONE, dropped: 0.0 };
    const LIMIT: f64 = f64::LIMIT;

    #[inline(always)]
    fn from_sample<S: Sample>(sample: S) -> Self {
        sample.as_f64().into()
    }
    #[inline(always)]
    fn from_number(number: Number) -> Self {
        number.to_f64().into()
    }
    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.rounded
    }
    #[inline(always)]
    fn negated(self) -> Self {
        Self { rounded: -self.rounded, dropped: -self.dropped }
    }
    #[inline(always)]
    fn negated_if(self, negate: bool) -> Self {
        Self { rounded: self.rounded.negated_if(negate), dropped: self.dropped.negated_if(negate) }
    }
    #[inline(always)]
    fn is_real(self) -> bool {
        self.rounded.is_real()
    }
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        let dropped = std::hint::select_unpredictable(other > self, other.dropped, self.dropped);
        Self { rounded: self.rounded.larger(other.rounded), dropped }
    }
}
