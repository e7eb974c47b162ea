//! What an engine is given, and what it gives back.

pub(crate) mod endpoints;
pub(crate) mod extent;
pub(crate) mod frame;
pub(crate) mod graph;
pub(crate) mod line;
pub(crate) mod load;
pub(crate) mod options;
pub(crate) mod padding;
pub(crate) mod relief;
pub(crate) mod stencil;
pub(crate) mod step;
pub(crate) mod totals;

use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::rules::Rules;
use crate::result::path::Path;
use crate::task::endpoints::{Endpoints, check_shape, find_wall};

/// A problem with its endpoints checked and resolved.
///
/// Engines always maximise *gain*: the value under max, and its negation under min.
#[derive(Clone, Debug)]
pub(crate) struct Task<'a> {
    pub grid: Grid<'a>,
    pub rules: &'a Rules,
    pub starts: Endpoints,
    pub ends: Endpoints,
    exact: bool,
}

impl<'a> Task<'a> {
    pub fn new(grid: Grid<'a>, rules: &'a Rules) -> Result<Self, Error> {
        rules.check_on(&grid)?;
        check_shape(rules, grid.shape())?;
        if let Some(error) = find_wall(rules, &grid, 0, grid.rows - 1) {
            return Err(rules.explain(error));
        }
        let (starts, ends) =
            (Endpoints::new(rules.starts(), grid.shape())?, Endpoints::new(rules.ends(), grid.shape())?);
        Ok(Self { grid, rules, starts, ends, exact: rules.is_exact_on(&grid) })
    }

    /// The same endpoints on another grid of this shape, under other rules.
    pub fn like<'b>(&self, grid: Grid<'b>, rules: &'b Rules) -> Task<'b> {
        Task {
            grid,
            rules,
            starts: self.starts.clone(),
            ends: self.ends.clone(),
            exact: rules.is_exact_on(&grid),
        }
    }

    /// Whether it has only the options that every engine knows.
    pub fn is_plain(&self) -> bool {
        self.rules.extra(Some(&self.grid)).is_none()
    }

    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The gain of an open cell.
    pub fn gain(&self, cell: Cell) -> Option<Number> {
        let minimises = self.rules.minimises();
        self.grid.open_value(cell, minimises).map(|value| value.negate_if(minimises))
    }

    /// The one open cell of a set, if it has exactly one.
    pub fn sole(&self, set: &Endpoints) -> Option<Cell> {
        let mut open = set.cells().filter(|&cell| self.gain(cell).is_some());
        let first = open.next()?;
        open.all(|cell| cell == first).then_some(first)
    }
}

/// A path and the gain that the engine claims for it.
#[derive(Debug)]
pub(crate) struct Found {
    pub path: Path,
    pub gain: Number,
}
