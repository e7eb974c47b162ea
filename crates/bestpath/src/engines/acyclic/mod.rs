//! Best paths when the steps cannot lead back to a state.
//!
//! The states are then taken in an order in which every step goes forward, and each takes the best of its
//! arcs. Runs both ways along a row count too, once their headings keep them from turning back.
//!
//! Applies to: any values, walls and endpoints. Time: O(cells × arcs). Memory: 2 bytes a state for the
//! links, and 8 for totals that are kept.

mod halves;
mod order;
mod plain;
mod rows;

#[cfg(test)]
mod tests;

pub(crate) use halves::halves;
pub(crate) use order::Order;
pub(crate) use rows::ByRows;

use crate::model::error::Error;
use crate::result::links::Links;
use crate::sys::simd::Isa;
use crate::task::endpoints::Endpoints;
use crate::task::extent::Extent;
use crate::task::graph::Graph;
use crate::task::options::Options;
use crate::task::totals::Totals;

pub(crate) struct Acyclic<'a, T> {
    pub graph: &'a Graph<'a, T>,
    pub order: Order,
    pub ends: Option<&'a Endpoints>,
    /// Whether all totals are wanted.
    pub keep: bool,
    /// The row of the frame after which to stop, if any.
    pub until: Option<usize>,
    pub isa: Isa,
    pub options: &'a Options<'a>,
}

pub(crate) struct Swept<T> {
    /// It may be empty unless it was wanted.
    pub totals: Totals<T>,
    pub links: Links,
    /// The totals of the row after which it stopped.
    pub last: Vec<T>,
    /// The best total at an end, and its state.
    pub end: Option<(T, usize)>,
    /// The grids are read on the way, so it is for the caller to see whether the totals could fit.
    pub extent: Extent,
}

impl<T: ByRows> Acyclic<'_, T> {
    pub fn sweep(&self) -> Result<Swept<T>, Error> {
        T::sweep(self)?.map_or_else(|| plain::sweep(self), Ok)
    }
}
