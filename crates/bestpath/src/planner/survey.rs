//! The facts about a problem on which the planner decides.
//!
//! Reading a whole grid takes about as long as the fastest engines do. So each fact is worked out only when
//! the planner first asks for it.

use crate::engines::acyclic::Order;
use crate::engines::layers::has_cycle_of_stays;
use crate::graph::stencil::Stencil;
use crate::graph::totals::{EXACT_BELOW, Total};
use crate::graph::{Graph, Sources};
use crate::input::CheckedProblem;
use crate::input::load::Accumulator;
use crate::input::orientation::Orientation;
use crate::input::range::{InputRange, SumBounds};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::Cell;
use crate::model::moves::Moves;

pub(super) struct Survey<'a> {
    pub problem: &'a CheckedProblem<'a>,
    pub features: Features,
    backward: bool,
    stencil: Option<Stencil<'a>>,
    range: Option<InputRange>,
    detour_can_pay: Option<bool>,
}

impl<'a> Survey<'a> {
    pub fn new(problem: &'a CheckedProblem<'a>, wanted: Features, backward: bool) -> Self {
        let features = problem.features() | wanted;
        Self { problem, features, backward, stencil: None, range: None, detour_can_pay: None }
    }

    /// The moves, and a view of the grid in which none of them goes up. On a grid of one row or one column,
    /// the moves that cannot fit are left out if that is what it takes.
    pub fn never_upward(&self) -> Option<(Moves, Orientation)> {
        let ((rows, cols), moves) = (self.problem.grid.shape(), self.problem.rules.moves());
        let fitting = |step @ (down, right)| {
            if (rows == 1 && down != 0) || (cols == 1 && right != 0) { (0, 0) } else { step }
        };
        [moves, moves.map(fitting)].into_iter().find_map(|moves| Some((moves, Orientation::of(moves)?)))
    }

    pub fn stencil(&mut self) -> Result<&Stencil<'a>, Error> {
        Ok(match &mut self.stencil {
            Some(stencil) => stencil,
            unknown => unknown.insert(Stencil::new(self.problem, self.backward)?),
        })
    }

    /// Reads the grids, and fails if a total may overflow.
    pub fn range(&mut self) -> Result<InputRange, Error> {
        if let Some(range) = self.range {
            return Ok(range);
        }
        let CheckedProblem { grid, rules, .. } = self.problem;
        let range = InputRange::of(*grid, rules)?;
        if self.features.step_option().is_some() {
            SumBounds::of(rules, grid, range).check(self.problem.is_exact())?;
            self.check_deadlines(range)?;
        } else if range.values.magnitude() * grid.len() as f64 > f64::LIMIT {
            return Err(Error::Overflow);
        }
        Ok(*self.range.insert(range))
    }

    /// Deadlines are compared as floats, which must not round an integer total across one.
    fn check_deadlines(&self, range: InputRange) -> Result<(), Error> {
        let CheckedProblem { grid, rules, .. } = self.problem;
        let near = EXACT_BELOW..=2.0 * SumBounds::of(rules, grid, range).magnitude();
        let Some(deadlines) = grid.deadlines.filter(|_| self.problem.is_exact() && !near.is_empty()) else {
            return Ok(());
        };
        let is_near = |&cell: &Cell| {
            deadlines.open_value(cell, false).is_some_and(|time| near.contains(&time.to_f64().abs()))
        };
        grid.cells().find(is_near).map_or(Ok(()), |cell| {
            Err(Error::Rules(format!(
                "the deadline at {} is above 2^53, where it cannot be compared exactly with such large totals; scale both down",
                grid.cell_name(cell)
            )))
        })
    }

    /// Whether a path cannot come back to a state even if it may visit a cell again.
    pub fn never_returns(&mut self) -> Result<bool, Error> {
        Ok(!has_cycle_of_stays(self.problem.rules)? && Order::never_returns(self.stencil()?))
    }

    /// Whether some step gains, or for a count costs nothing.
    pub fn detour_can_pay(&mut self) -> Result<bool, Error> {
        if let Some(known) = self.detour_can_pay {
            return Ok(known);
        }
        let (problem, range, counts) =
            (self.problem, self.range()?, super::needs_costly_steps(self.features));
        let most_gain = SumBounds::of(problem.rules, &problem.grid, range).gain;
        let can_pay = !self.features.intersects(Features::NO_SUM) && (counts || most_gain > 0.0) && {
            let is_wide = problem.is_exact() && most_gain >= EXACT_BELOW;
            let any_step_gains = if is_wide { any_step_gains::<i128> } else { any_step_gains::<f64> };
            any_step_gains(problem, self.stencil()?, counts)
        };
        Ok(*self.detour_can_pay.insert(can_pay))
    }
}

/// It may have to try every step on the grid.
fn any_step_gains<T: Total>(problem: &CheckedProblem, stencil: &Stencil, or_is_free: bool) -> bool {
    Graph::<T>::new(stencil, Sources::Places(&problem.starts))
        .any_step(|gain| gain > T::zeroed() || (or_is_free && gain == T::zeroed()))
}
