//! Everything about a problem except its grid.

use std::str::FromStr;

use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::place::Place;

/// Whether the best total is the largest or the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// The largest total.
    Max,
    /// The smallest total.
    Min,
}

/// What a path's total counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cost {
    /// The sum of the visited cells, both ends included.
    #[default]
    Cells,
    /// For each step, its length (1 or √2) times the mean of its two cells.
    Distance,
}

/// How the cost of a sideways jump grows with its width k.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JumpPower {
    /// The cost times k.
    #[default]
    Linear,
    /// The cost times k².
    Squared,
}

/// The goal, moves, endpoints and cost model: a problem without its grid.
///
/// ```
/// use bestpath::{Goal, JumpPower, Moves, Place, Rules};
///
/// // Follow a tone through a spectrogram, from row 40 of the first column.
/// let rules = Rules::new(Goal::Max)
///     .with_moves(Moves::RIDGE)
///     .with_start(Place::Cell(40, 0))
///     .with_reach(8)
///     .with_jump_cost(0.5, JumpPower::Squared);
/// assert_eq!(rules.ends(), [Place::Right]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub(crate) goal: Goal,
    pub(crate) moves: Moves,
    starts: Vec<Place>,
    ends: Vec<Place>,
    pub(crate) cost: Cost,
    pub(crate) cut_corners: bool,
    pub(crate) reach: usize,
    pub(crate) jump_cost: Number,
    pub(crate) jump_power: JumpPower,
}

impl Rules {
    /// Four moves from the top-left to the bottom-right cell, summing the cells visited.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            moves: Moves::FOUR,
            starts: Vec::new(),
            ends: Vec::new(),
            cost: Cost::Cells,
            cut_corners: true,
            reach: 1,
            jump_cost: Number::Int(0),
            jump_power: JumpPower::Linear,
        }
    }

    /// Sets the moves. A [fan](Moves::is_fan) runs from side to side unless told otherwise.
    #[must_use]
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Adds a place to start from. The first call replaces the default.
    #[must_use]
    pub fn with_start(mut self, place: impl Into<Place>) -> Self {
        self.starts.push(place.into());
        self
    }

    /// Adds a place to end at. The first call replaces the default.
    #[must_use]
    pub fn with_end(mut self, place: impl Into<Place>) -> Self {
        self.ends.push(place.into());
        self
    }

    /// Sets the cost model.
    #[must_use]
    pub fn with_cost(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    /// With `false`, a diagonal step needs both cells beside it to be open.
    #[must_use]
    pub fn with_corner_cutting(self, cut_corners: bool) -> Self {
        Self { cut_corners, ..self }
    }

    /// Lets a fan's step land up to `reach` cells sideways, over walls too. `usize::MAX` means anywhere.
    #[must_use]
    pub fn with_reach(self, reach: usize) -> Self {
        Self { reach, ..self }
    }

    /// Charges a fan's sideways steps: the cost is added under min and subtracted under max.
    #[must_use]
    pub fn with_jump_cost(self, cost: impl Into<Number>, jump_power: JumpPower) -> Self {
        Self { jump_cost: cost.into(), jump_power, ..self }
    }

    /// The goal.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The moves.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// The cost model.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The places to start from, or the default if none was added.
    pub fn starts(&self) -> &[Place] {
        if self.starts.is_empty() { &self.default_places()[..1] } else { &self.starts }
    }

    /// The places to end at, or the default if none was added.
    pub fn ends(&self) -> &[Place] {
        if self.ends.is_empty() { &self.default_places()[1..] } else { &self.ends }
    }

    fn default_places(&self) -> &'static [Place; 2] {
        match self.moves {
            Moves::SEAM => &[Place::Top, Place::Bottom],
            Moves::UPWARD => &[Place::Bottom, Place::Top],
            Moves::RIDGE => &[Place::Left, Place::Right],
            Moves::LEFTWARD => &[Place::Right, Place::Left],
            _ => &[Place::TopLeft, Place::BottomRight],
        }
    }

    /// Checks that the options go together. Making a problem or a stream does this too; call it to
    /// fail before reading a large grid.
    pub fn check(&self) -> Result<(), Error> {
        let jump_cost = self.jump_cost.to_f64();
        let fault = if !(jump_cost >= 0.0 && jump_cost.is_finite()) {
            "the jump cost must be a finite number, 0 or more"
        } else if (self.reach != 1 || jump_cost > 0.0) && !self.moves.is_fan() {
            "a reach or a jump cost needs a fan of moves: seam, ridge, UL,U,UR or UL,L,DL"
        } else if self.reach > 1 && self.cost != Cost::Cells {
            "a reach above 1 needs the cost model \"cells\""
        } else if self.reach > 1 && !self.cut_corners {
            "a reach above 1 jumps over cells, so it needs corner cutting to be allowed"
        } else {
            return Ok(());
        };
        Err(Error::Rules(fault.into()))
    }

    pub(crate) fn minimises(&self) -> bool {
        self.goal == Goal::Min
    }

    /// Whether totals on this grid are exact integers.
    pub(crate) fn is_exact_on(&self, grid: &Grid) -> bool {
        grid.is_integer() && self.cost == Cost::Cells && self.jump_cost.whole().is_some()
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "max" => Ok(Self::Max),
            "min" => Ok(Self::Min),
            _ => Err(Error::Rules(format!("{text:?} is not a goal; use max or min"))),
        }
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "cells" => Ok(Self::Cells),
            "distance" => Ok(Self::Distance),
            _ => Err(Error::Rules(format!("{text:?} is not a cost model; use cells or distance"))),
        }
    }
}
