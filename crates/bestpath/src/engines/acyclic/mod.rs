//! Best paths when no path can loop: dynamic programming in topological order.
//!
//! The states are taken in an order in which every step goes forward, and each takes the best of its incoming
//! edges. Moves both ways along one axis count too, once their headings keep a path from turning back.
//!
//! Applies to: any values, walls and endpoints. Time: O(cells × edges). Memory: 2 bytes a state for the
//! predecessors, and 8 more where the totals are kept.

mod both_ends;
mod order;
mod relax;
mod rows;
mod scalar;
mod window;

#[cfg(test)]
mod tests;

use bestpath_base::simd::Isa;
pub(crate) use both_ends::meet_in_the_middle;
pub(crate) use order::Order;
pub(crate) use rows::ByRows;

use crate::graph::Graph;
use crate::graph::totals::Totals;
use crate::input::endpoints::Endpoints;
use crate::input::range::InputRange;
use crate::model::error::Error;
use crate::options::Options;
use crate::result::predecessors::Predecessors;

pub(crate) struct Acyclic<'a, T> {
    pub graph: &'a Graph<'a, T>,
    pub order: Order,
    pub ends: Option<&'a Endpoints>,
    pub keeps_totals: bool,
    /// If set, the sweep stops after this row of the view.
    pub last_row: Option<usize>,
    pub isa: Isa,
    pub options: &'a Options<'a>,
}

pub(crate) struct Swept<T> {
    /// They may be left empty unless the sweep keeps them.
    pub totals: Totals<T>,
    pub predecessors: Predecessors,
    /// The totals of the row after which it stopped.
    pub last: Vec<T>,
    /// The best total at an end, and its state.
    pub end: Option<(T, usize)>,
    /// The grids are read during the sweep, so the caller must check afterwards that the totals fit their type.
    pub range: InputRange,
}

impl<T: ByRows> Acyclic<'_, T> {
    pub fn sweep(&self) -> Result<Swept<T>, Error> {
        T::sweep(self)?.map_or_else(|| scalar::sweep(self), Ok)
    }
}
