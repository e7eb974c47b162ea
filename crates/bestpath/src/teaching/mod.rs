//! The working of a solve, for lessons and for programs that must follow the same rules.

mod states;

pub use states::SearchState;

use crate::engines::rows::{RowEngine, Table};
use crate::graph::step::{Step, steps};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::offsets::Offset;
use crate::model::route::RouteRules;
use crate::options::Options;
use crate::planner::Engine;
use crate::problem::Problem;

/// The working of a rule that never moves up, for teaching. Each table goes row after row, with
/// NaN where no path leads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScanTables {
    /// The best total on entering each cell from the row above, or starting there.
    pub entry: Vec<f64>,
    /// The best total after running right.
    pub from_left: Vec<f64>,
    /// The best total after running left.
    pub from_right: Vec<f64>,
    /// The better of the two.
    pub best: Vec<f64>,
}

/// What a move adds to a total, with every option of the rules worked in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepRule {
    /// The move.
    pub offset: Offset,
    /// The cells that must be open, counted from the one entered, each with the factor of its value.
    pub cells: Vec<(Offset, f64)>,
    /// Added under min and subtracted under max, as the turn costs are.
    pub price: f64,
    /// The turn cost after each of the moves. It is empty if turns are free.
    pub turns: Vec<f64>,
}

impl Problem<'_> {
    /// The working of the search alone would leave out what these options do around it.
    fn check_no_route_options(&self) -> Result<(), Error> {
        match self.rules().route == RouteRules::default() {
            true => Ok(()),
            false => Err(Error::Rules("the working cannot be shown with a clearance, a nearest cell, a closed path or a straight line".into())),
        }
    }

    /// The tables that the row engine fills. If another engine solves this problem, the error is
    /// [`Error::NoSurface`].
    pub fn scan_tables(&self) -> Result<ScanTables, Error> {
        self.check_no_route_options()?;
        let Engine::Rows { moves, orientation } = self.plan().engine else { return Err(Error::NoSurface) };
        let wanted = [Table::Entry, Table::FromLeft, Table::FromRight, Table::Best];
        let ([entry, from_left, from_right, best], _) =
            RowEngine::new(&self.checked, moves, orientation)?.tables(wanted, false, &Options::new())?;
        Ok(ScanTables { entry, from_left, from_right, best })
    }

    /// What each move that fits on the grid adds to a total. The grid must have no prices, metric or slope cost, and the rules
    /// no state and none on the rise.
    pub fn step_rules(&self) -> Result<Vec<StepRule>, Error> {
        self.check_no_route_options()?;
        let (grid, rules) = (self.grid(), self.rules());
        if self.checked.features().intersects(
            Features::MAP | Features::VOLUME | Features::RISE | Features::DEADLINE | Features::STATE,
        ) || !grid.prices.is_empty()
        {
            return Err(Error::Rules(
                "steps that depend on a state, a rise, a deadline, a map or a grid of prices cannot be listed".into(),
            ));
        }
        let steps = steps(rules, &grid, false)?;
        let rule = |step: &Step| {
            let mut cells: Vec<(Offset, f64)> = Vec::new();
            for (cell, factor) in
                step.pairs.iter().flat_map(|pair| pair.cells.map(|cell| (cell, pair.factor)))
            {
                match cells.iter_mut().find(|known| known.0 == cell) {
                    Some(known) => known.1 += factor,
                    None => cells.push((cell, factor)),
                }
            }
            let before = if rules.turn_cost.to_f64() > 0.0 { &steps[..] } else { &[] };
            let turns =
                before.iter().map(|before| rules.turn_charge(&grid, before.offset, step.offset)).collect();
            StepRule { offset: step.offset, cells, price: step.price, turns }
        };
        Ok(steps.iter().map(rule).collect())
    }
}
