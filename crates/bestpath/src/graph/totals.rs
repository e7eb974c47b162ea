//! The best total of each state.

use std::ops::Range;

use bestpath_base::memory;

use crate::input::load::Accumulator;
use crate::model::error::Error;

/// An `f64` holds every integer below this.
pub(crate) const EXACT_BELOW: f64 = (1u64 << 53) as f64;
/// Totals this far below [`EXACT_BELOW`] stay exact when a few more terms are added to them.
pub(crate) const SAFELY_EXACT: f64 = EXACT_BELOW / 4.0;

/// A key that is higher the better the total is.
#[inline(always)]
pub(crate) fn priority(total: f64) -> u64 {
    !total.rank(0.0)
}

/// A type in which the graph engines sum: `f64`, or `i128` where an integer problem outgrows `f64`.
pub(crate) trait Total: Accumulator + Sync {
    /// What two open cells add to a step.
    fn of_pair(a: Self, b: Self, factor: f64) -> Self;
    /// The stored form, in which [`Accumulator::NONE`] is all zero bits. It is its own inverse.
    fn packed(self) -> Self;
    /// A key for a priority queue, which rises as the total falls below `top`.
    fn rank(self, top: Self) -> u64;
}

impl Total for f64 {
    #[inline(always)]
    fn of_pair(a: Self, b: Self, factor: f64) -> Self {
        (a + b) * factor
    }
    #[inline(always)]
    fn packed(self) -> Self {
        Self::from_bits(self.to_bits() ^ Self::NONE.to_bits())
    }
    #[inline(always)]
    fn rank(self, _: Self) -> u64 {
        let bits = (0.0 - self).to_bits();
        bits ^ ((bits.cast_signed() >> 63).cast_unsigned() | 1 << 63)
    }
}

impl Total for i128 {
    /// In an integer problem, a pair is one cell twice or has a factor of 0.
    fn of_pair(a: Self, _: Self, factor: f64) -> Self {
        a * (2.0 * factor) as Self
    }
    fn packed(self) -> Self {
        self ^ Self::NONE
    }
    fn rank(self, top: Self) -> u64 {
        (top - self).try_into().unwrap_or(u64::MAX)
    }
}

/// The totals are stored [packed](Total::packed), so fresh memory means "not reached". A search then touches
/// only the pages of the states that it reaches.
pub(crate) struct Totals<T> {
    pub packed: Vec<T>,
    /// No state outside this range is reached.
    pub reached: Range<usize>,
}

impl<T: Total> Totals<T> {
    pub fn new(states: usize) -> Result<Self, Error> {
        Ok(Self { packed: memory::zeroed(states)?, reached: 0..states })
    }

    #[inline(always)]
    pub fn get(&self, state: usize) -> T {
        self.packed[state].packed()
    }

    #[inline(always)]
    pub fn set(&mut self, state: usize, total: T) {
        self.packed[state] = total.packed();
    }
}
