//! Best paths when no step gains, or when a path's total is its worst cell.
//!
//! A total then never improves along a path, so a best walk has no use for a loop. Rounded addition is
//! monotone, so there is just one set of totals that no step can improve, whatever the order of the work.
//! `tiles` finds it quickly and `plain` under any rules. Paths and links are then read off the totals,
//! so they do not depend on the order either.
//!
//! Applies to: any steps, walls and endpoints. Time: about O(states that are no worse than the end or the
//! limit). Memory: 8 bytes for each of those, and 1 more on level ground.

mod links;
mod plain;
mod queue;
mod tiles;
mod trace;

#[cfg(test)]
mod tests;

pub(crate) use links::links;
pub(crate) use queue::take;
pub(crate) use tiles::Tiled;
pub(crate) use trace::{fewest_steps, trace};

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::sys::simd::Isa;
use crate::task::endpoints::Endpoints;
use crate::task::extent::Extent;
use crate::task::graph::Graph;
use crate::task::options::Options;
use crate::task::totals::Totals;

/// The tiles are given up when they have relaxed more rows than this for each tile that they have reached
/// and each move, which is about what the plain search takes.
pub(crate) const BUDGET: usize = 1500;

/// A search, and where it may stop.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a, T> {
    pub graph: &'a Graph<'a, T>,
    pub extent: Extent,
    /// Totals that are worse than the best of these cells are not needed,
    pub ends: Option<&'a Endpoints>,
    /// and nor are those that are worse than this.
    pub floor: f64,
    /// The one end, if not even the totals that tie with it are needed. They may fill a whole plateau.
    pub aim: Option<Cell>,
    pub budget: usize,
    pub isa: Isa,
    pub options: &'a Options<'a>,
}

impl<T: Tiled> Route<'_, T> {
    /// The totals that are needed are the best ones. The others are no better than they should be.
    pub fn totals(&self) -> Result<Totals<T>, Error> {
        if self.graph.stencil.states()? > u32::MAX as usize {
            return Err(Error::TooLarge {
                limit: u32::MAX as usize / self.graph.stencil.headings(),
                unit: "cells",
            });
        }
        T::totals(self)?.map_or_else(|| plain::totals(self), Ok)
    }
}
