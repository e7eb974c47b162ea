//! Best paths when no step gains, or when a path's total is its worst cell.
//!
//! A total then never improves along a path, so a best walk has no use for a loop. The search relaxes steps
//! until none can improve a total. Rounded addition is monotone, so only one set of totals has that property,
//! whatever the order of the work. `scalar` finds it by Dijkstra's algorithm under any rules, and `tiles` finds
//! it faster where it applies. Paths and predecessors are read off the totals afterwards, so they do not depend
//! on the order either.
//!
//! Applies to: any steps, walls and endpoints, where a state is just a cell. Time: about O(states that are no worse than the end or the
//! limit). Memory: 8 bytes for each of those states, and 1 more on a plateau of equal totals.

mod predecessors;
mod scalar;
mod tiles;
mod trace;

#[cfg(test)]
mod tests;

use bestpath_base::simd::Isa;
pub(crate) use predecessors::predecessors;
pub(crate) use tiles::{
    MOST_THREADS, Tiled, Tiling, applies as tiles_apply, buffer, is_fast as tiles_are_fast, schedule,
};
pub(crate) use trace::{fewest_steps, trace};

use crate::graph::Graph;
use crate::graph::totals::Totals;
use crate::input::endpoints::Endpoints;
use crate::input::landmarks::Landmarks;
use crate::input::range::InputRange;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::options::Options;
use crate::result::solution::Method;

/// The tiles give up after so many row relaxations for each move and each tile that they have reached. By
/// then they have taken about as long as the scalar search would.
pub(crate) const TILE_BUDGET: usize = 1500;

/// A search, and where it may stop.
#[derive(Clone, Copy)]
pub(crate) struct Dijkstra<'a, T> {
    pub graph: &'a Graph<'a, T>,
    pub range: InputRange,
    /// Totals that are worse than the best total among these cells are not needed.
    pub ends: Option<&'a Endpoints>,
    /// Totals that are worse than this are not needed.
    pub floor: f64,
    /// If set, the search stops as soon as this cell is settled, even if other cells tie with it.
    pub target: Option<Cell>,
    /// With a target, they let the search head for it.
    pub landmarks: Option<&'a Landmarks>,
    /// [`TILE_BUDGET`], except in tests.
    pub budget: usize,
    /// The tiles are tried first, unless this is [`Isa::Scalar`].
    pub isa: Isa,
    pub options: &'a Options<'a>,
}

impl<'a, T: Tiled> Dijkstra<'a, T> {
    /// A search for every total.
    pub fn new(graph: &'a Graph<'a, T>, range: InputRange, options: &'a Options<'a>) -> Self {
        let (floor, budget, isa) = (f64::NEG_INFINITY, TILE_BUDGET, Isa::current());
        Self { graph, range, ends: None, floor, target: None, landmarks: None, budget, isa, options }
    }

    /// The totals, and the method that found them. Each total that is needed is the best one. The others may
    /// be too low.
    pub fn run(&self) -> Result<(Totals<T>, Method), Error> {
        if self.graph.stencil.states()? > u32::MAX as usize {
            return Err(Error::TooLarge { limit: u32::MAX as usize, unit: "cells" });
        }
        Ok(match T::totals(self)? {
            Some(totals) => (totals, Method::DijkstraTiles),
            None => (scalar::totals(self)?, Method::Dijkstra),
        })
    }
}
