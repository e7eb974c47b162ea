//! The moves of a rule that never goes up, and the symmetry that makes it so.

use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::rules::{Cost, JumpPower, Rules};
use crate::task::endpoints::Endpoints;

/// A view of the grid in which no move goes up: transposed first, then turned upside down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    transposed: bool,
    upside_down: bool,
}

impl Frame {
    pub const UPRIGHT: Self = Self { transposed: false, upside_down: false };

    /// The choice depends on the moves alone, so that ties fall the same way in every layout.
    pub fn of(moves: Moves) -> Option<Self> {
        [(false, false), (false, true), (true, false), (true, true)]
            .map(|(transposed, upside_down)| Self { transposed, upside_down })
            .into_iter()
            .find(|frame| !frame.moves(moves).intersects(Moves::UPWARD))
    }

    pub fn moves(self, moves: Moves) -> Moves {
        moves.map(|(down, right)| {
            let (down, right) = if self.transposed { (right, down) } else { (down, right) };
            (if self.upside_down { -down } else { down }, right)
        })
    }

    pub(super) fn grid(self, grid: Grid) -> Grid {
        let grid = if self.transposed { grid.transposed() } else { grid };
        if self.upside_down { grid.upside_down() } else { grid }
    }

    pub(super) fn endpoints(self, set: &Endpoints) -> Result<Endpoints, Error> {
        let set = if self.transposed { set.transposed()? } else { set.clone() };
        if self.upside_down { set.upside_down() } else { Ok(set) }
    }

    /// What a step in the view is on the grid.
    #[inline]
    pub(super) fn original_step(self, (down, right): (isize, isize)) -> (isize, isize) {
        let down = if self.upside_down { -down } else { down };
        if self.transposed { (right, down) } else { (down, right) }
    }

    /// Where a cell of the view, which has `rows` rows, is on the grid.
    #[inline]
    pub(super) fn original(self, rows: usize, (row, col): Cell) -> Cell {
        let row = if self.upside_down { rows - 1 - row } else { row };
        if self.transposed { (col, row) } else { (row, col) }
    }
}

/// How a path may enter a cell, seen from that cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recurrence {
    pub(super) from_above: bool,
    pub(super) from_above_left: bool,
    pub(super) from_above_right: bool,
    pub(super) from_left: bool,
    pub(super) from_right: bool,
    pub(super) negate: bool,
    pub(super) distance: bool,
    pub(super) cut_corners: bool,
    /// Below the number of columns.
    pub(super) reach: usize,
    pub(super) jump_cost: Number,
    pub(super) squared: bool,
}

impl Recurrence {
    /// `moves` stands in for the moves of `rules`, and never goes up.
    pub fn new(rules: &Rules, moves: Moves, cols: usize) -> Self {
        let reach = rules.reach.min(cols - 1);
        Self {
            from_above: moves.contains(Moves::D),
            from_above_left: moves.contains(Moves::DR) && reach > 0,
            from_above_right: moves.contains(Moves::DL) && reach > 0,
            from_left: moves.contains(Moves::R) && cols > 1,
            from_right: moves.contains(Moves::L) && cols > 1,
            negate: rules.minimises(),
            distance: rules.cost == Cost::Distance,
            cut_corners: rules.cut_corners,
            reach,
            jump_cost: if reach > 0 { rules.jump_cost } else { Number::Int(0) },
            squared: rules.jump_power == JumpPower::Squared,
        }
    }

    /// The rule for walking the same paths backwards, on the grid upside down.
    pub(super) fn reversed(self) -> Self {
        Self {
            from_above_left: self.from_above_right,
            from_above_right: self.from_above_left,
            from_left: self.from_right,
            from_right: self.from_left,
            ..self
        }
    }

    pub(super) fn scans(&self) -> bool {
        self.from_left || self.from_right
    }

    pub(super) fn diagonals(&self) -> bool {
        self.from_above_left || self.from_above_right
    }

    /// Whether a step depends on the values of the row above, and not only on its totals.
    pub(super) fn looks_back(&self) -> bool {
        self.distance || (self.diagonals() && !self.cut_corners)
    }

    /// The most that one row of gains of this magnitude adds to any sum formed while solving it.
    pub(super) fn growth(&self, magnitude: f64, cols: usize) -> f64 {
        let visited = if self.scans() { cols as f64 } else { 1.0 };
        let widest = (self.reach as f64).powi(if self.squared { 2 } else { 1 });
        // The envelope compares sources that are two reaches apart, hence the 4.
        magnitude * visited * if self.distance { 2.0 } else { 1.0 } + 4.0 * self.jump_cost.to_f64() * widest
    }
}
