//! Walks a path by the definitions of the rules, and adds up its total.
//!
//! Every path that an engine finds comes through here before a caller sees it. The verifier shares no cost formula
//! with the engines, so a fault in one of the two shows as a difference between them.

mod dense;
pub(crate) mod geometry;
pub(crate) mod line;
mod moves;
mod state;
mod sums;
mod total;
mod visited;
mod walk;

use bestpath_base::memory;
use visited::Visited;
use walk::{Walk, Walked};

use crate::input::range::SumBounds;
use crate::input::{CheckedProblem, Found};
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::place::Place;
use crate::model::rules::Rules;
use crate::model::wrap::Wrap;
use crate::result::path::Path;
use crate::result::solution::History;
use crate::result::violation::{Violation, ViolationKind};

/// A step, and how many times in a row it is taken.
type Run = (Offset, usize);

/// The engines and the verifier compute exponentials and angles differently, and agree to this share.
const FORMULA_TOLERANCE: f64 = 1e-10;

pub(crate) struct Verifier<'a> {
    grid: &'a Grid<'a>,
    pub rules: &'a Rules,
    exact: bool,
    pub starts: &'a [Place],
    pub ends: &'a [Place],
    /// A total with which the path begins, in place of the value of its first cell.
    pub initial_total: Option<f64>,
}

impl<'a> Verifier<'a> {
    /// The rules must have been checked on the grid. Totals are integers if they are `exact`.
    pub fn new(grid: &'a Grid<'a>, rules: &'a Rules, exact: bool) -> Self {
        Self { grid, rules, exact, starts: rules.starts(), ends: rules.ends(), initial_total: None }
    }

    pub fn between(self, starts: &'a [Place], ends: &'a [Place]) -> Self {
        Self { starts, ends, ..self }
    }

    pub fn of(problem: &'a CheckedProblem<'a>) -> Self {
        Self::new(&problem.grid, problem.rules, problem.is_exact())
    }

    /// Checks an engine's path and the gain that it claims. The total that is returned is the verifier's, so
    /// its last digits do not depend on the engine.
    pub fn confirm(&self, found: &Found, bounds: SumBounds) -> Result<Number, Error> {
        let (path, claimed) = (&found.path, found.gain.negate_if(self.rules.minimises()).checked()?);
        if self.checks_revisits() {
            memory::check(Visited::bytes(self.grid.len(), path.cell_count()) as u128)?;
        }
        let total = match dense::total(self, path) {
            Some(total) => total,
            None => self.walk_found(path)?.total,
        };
        let cells = path.cell_count() as f64;
        let size = total.to_f64().abs() + self.initial_total.map_or(0.0, f64::abs);
        let mut tolerance = 4.0 * (SumBounds { cells, ..bounds }.rounding(size.into()) + f64::MIN_POSITIVE);
        if self.grid.slope_cost.is_some() || self.rules.turn_cost.to_f64() > 0.0 {
            tolerance += FORMULA_TOLERANCE * (size + cells * self.rules.turn_cost.to_f64());
        }
        if total != claimed && (self.exact || (total.to_f64() - claimed.to_f64()).abs() > tolerance) {
            return Err(Error::Internal(format!("the path's total is {total}, not {claimed}")));
        }
        total.checked()
    }

    /// Checks a path that an engine found under other costs, and gives its total under these.
    pub fn total(&self, path: &Path) -> Result<Number, Error> {
        self.walk_found(path)?.total.checked()
    }

    /// The states, the spending and the broken walls of an engine's path, if the rules have state.
    pub fn history(&self, path: &Path) -> Result<Option<Box<History>>, Error> {
        if self.rules.has_state() { Ok(self.walk_found(path)?.history) } else { Ok(None) }
    }

    fn walk_found(&self, path: &Path) -> Result<Walked, Error> {
        // An engine rounds its sums differently, so it may see a total just in time that is just too late here.
        let grace = if self.exact { 0.0 } else { FORMULA_TOLERANCE };
        self.walk(path.start(), &mut path.runs(), grace, path.cell_count())
            .map_err(|fault| Error::Internal(fault.to_string()))
    }

    /// The total of a list of cells, or the first rule that it breaks.
    pub fn walk_cells(&self, cells: &mut dyn Iterator<Item = Cell>) -> Result<Number, Violation> {
        let empty = Violation { step: 0, cell: (0, 0), kind: ViolationKind::Empty, name: String::new() };
        let (start, wrap) = (cells.next().ok_or(empty)?, self.rules.searched_wrap());
        let step =
            |from: &mut Cell, to| Some((wrap.between(self.grid.shape(), std::mem::replace(from, to), to), 1));
        // A walk that wraps would take a cell beyond the edge for one on the other side, so such a cell ends the list.
        let (mut steps, mut outside) = (0, None);
        let inside = cells.take_while(|&cell| {
            (steps, outside) = (steps + 1, Some(cell).filter(|&cell| !self.grid.contains(cell)));
            outside.is_none()
        });
        let walked = self.walk(start, &mut inside.scan(start, step), 0.0, 0);
        match outside {
            Some(cell) => {
                Err(Violation { step: steps, cell, kind: ViolationKind::OffGrid, name: String::new() })
            }
            None => Ok(walked?.total),
        }
    }

    fn walk(
        &self,
        start: Cell,
        runs: &mut dyn Iterator<Item = Run>,
        grace: f64,
        least_cells: usize,
    ) -> Result<Walked, Violation> {
        Walk::new(self, start, grace, least_cells).finish(self, runs)
    }

    /// A fan advances with every step, and a path with state may come back.
    fn checks_revisits(&self) -> bool {
        let only_advances = self.rules.is_fan() || self.rules.offsets.iter().flatten().all(|&part| part >= 0);
        (!only_advances || self.rules.wrap != Wrap::None) && !self.rules.has_state()
    }
}

fn is_in(places: &[Place], grid: &Grid, rules: &Rules, (row, col): Cell) -> bool {
    let last = (grid.rows - 1, grid.cols - 1);
    places.iter().any(|place| match place {
        Place::Top => row == 0,
        Place::Bottom => row == last.0,
        Place::Left => col == 0,
        Place::Right => col == last.1,
        Place::Any => true,
        Place::Value(value) => {
            grid.open_value((row, col), rules.minimises()).is_some() && grid.stores((row, col), *value)
        }
        Place::Mask { cells, .. } => cells.binary_search(&(row, col)).is_ok(),
        _ => place.named_cell(last) == Some((row as i64, col as i64)),
    })
}
