//! A problem as the engines get it, and the means to read its grid.

pub(crate) mod clearance;
pub(crate) mod distance;
pub(crate) mod endpoints;
pub(crate) mod landmarks;
pub(crate) mod load;
pub(crate) mod orientation;
pub(crate) mod padding;
pub(crate) mod range;

use std::borrow::Cow;

use crate::input::endpoints::{Endpoints, check_shape, wall_error};
use crate::input::landmarks::Landmarks;
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::rules::Rules;
use crate::result::path::Path;

/// A grid and rules that are known to go together, with the endpoints resolved.
///
/// Every engine maximises *gain*, which is the value under max and its negation under min.
#[derive(Clone, Debug)]
pub(crate) struct CheckedProblem<'a> {
    pub grid: Grid<'a>,
    pub rules: &'a Rules,
    pub starts: Endpoints,
    pub ends: Endpoints,
    /// They give lower bounds for this grid and these rules, so no other problem may inherit them.
    pub landmarks: Option<&'a Landmarks>,
    exact: bool,
    features: Features,
}

impl<'a> CheckedProblem<'a> {
    pub fn new(grid: Grid<'a>, rules: &'a Rules) -> Result<Self, Error> {
        rules.check_on(&grid)?;
        check_shape(rules, grid.shape())?;
        if let Some(error) = wall_error(rules, &grid, 0, grid.rows - 1) {
            return Err(error);
        } else if rules.is_closed() {
            rules.check_closed_places(&grid)?;
        }
        let resolve = |places| Endpoints::on(places, &grid, rules.minimises());
        Ok(Self::between(grid, rules, resolve(rules.starts())?, resolve(rules.ends())?))
    }

    /// A problem with the same endpoints, on another grid of this shape and under other rules.
    pub fn with<'b>(&self, grid: Grid<'b>, rules: &'b Rules) -> CheckedProblem<'b> {
        CheckedProblem::between(grid, rules, self.starts.clone(), self.ends.clone())
    }

    fn between(grid: Grid<'a>, rules: &'a Rules, starts: Endpoints, ends: Endpoints) -> Self {
        let (exact, features) = (rules.is_exact_on(&grid), Features::of(rules, &grid));
        Self { grid, rules, starts, ends, landmarks: None, exact, features }
    }

    pub fn with_landmarks(self, landmarks: Option<&'a Landmarks>) -> Self {
        Self { landmarks, ..self }
    }

    /// This problem with the `walls` of its clearance, which may be empty.
    pub fn cleared<'b>(&'b self, walls: &'b [bool]) -> Cow<'b, CheckedProblem<'b>> {
        match walls {
            [] => Cow::Borrowed(self),
            _ => Cow::Owned(CheckedProblem { grid: clearance::apply(self.grid, walls), ..self.clone() }),
        }
    }

    pub fn features(&self) -> Features {
        self.features
    }

    /// Whether totals are integers.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The gain of a cell, unless it is a wall.
    pub fn gain(&self, cell: Cell) -> Option<Number> {
        let minimises = self.rules.minimises();
        self.grid.open_value(cell, minimises).map(|value| value.negate_if(minimises))
    }

    /// The open cell of a set, if the set has exactly one.
    pub fn sole(&self, set: &Endpoints) -> Option<Cell> {
        let mut open = set.cells().filter(|&cell| self.gain(cell).is_some());
        let first = open.next()?;
        open.all(|cell| cell == first).then_some(first)
    }
}

/// A path, and the gain that its engine claims for it.
#[derive(Debug)]
pub(crate) struct Found {
    pub path: Path,
    pub gain: Number,
}
