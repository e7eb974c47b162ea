//! Everything about a problem except its grid.

use std::str::FromStr;

use crate::model::error::Error;
use crate::model::fold::{Fold, spell};
use crate::model::grid::Cell;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::offsets::{Offset, Offsets};
use crate::model::place::Place;
use crate::model::wrap::Wrap;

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
    /// The integral of the values along the straight lines between the cells' centres. Between
    /// neighbours, that is the step's length times the mean of its two cells.
    Distance,
    /// The sum of the visited cells but the first.
    Entered,
    /// The worst visited cell: the highest under min, and the lowest under max.
    Bottleneck,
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
    /// In place of `moves`, where some move goes past a neighbour.
    pub(crate) long: Option<Offsets>,
    pub(crate) starts: Vec<Place>,
    pub(crate) ends: Vec<Place>,
    pub(crate) cost: Cost,
    pub(crate) cut_corners: bool,
    pub(crate) reach: usize,
    pub(crate) jump_cost: Number,
    pub(crate) jump_power: JumpPower,
    pub(crate) weights: Vec<(Offset, Number)>,
    pub(crate) prices: Vec<(Offset, Number)>,
    pub(crate) turn_cost: Number,
    pub(crate) spacing: (f64, f64),
    pub(crate) wrap: Wrap,
    /// Where the grid stands for an array of more dimensions.
    pub(crate) fold: Option<Box<Fold>>,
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
            long: None,
            weights: Vec::new(),
            prices: Vec::new(),
            turn_cost: Number::Int(0),
            spacing: (1.0, 1.0),
            wrap: Wrap::None,
            fold: None,
        }
    }

    /// Sets the moves. A [fan](Moves::is_fan) runs from side to side unless told otherwise.
    #[must_use]
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, long: None, ..self }
    }

    /// Sets moves of any length.
    #[must_use]
    pub fn with_offsets(self, offsets: Offsets) -> Self {
        Self { moves: offsets.directions(), long: offsets.is_long().then_some(offsets), ..self }
    }

    /// Multiplies what the cost model gives for these moves by `weight`, which is 0 or more.
    #[must_use]
    pub fn with_weight(mut self, moves: impl Into<Offsets>, weight: impl Into<Number>) -> Self {
        set(&mut self.weights, &moves.into(), weight.into());
        self
    }

    /// Charges each step by these moves: the price is added under min and subtracted under max.
    /// For prices that differ from cell to cell, see [`Grid::with_prices`](crate::Grid::with_prices).
    #[must_use]
    pub fn with_price(mut self, moves: impl Into<Offsets>, price: impl Into<Number>) -> Self {
        set(&mut self.prices, &moves.into(), price.into());
        self
    }

    /// Charges so much for each right angle between one step and the next, and less for a part of one.
    #[must_use]
    pub fn with_turn_cost(self, cost: impl Into<Number>) -> Self {
        Self { turn_cost: cost.into(), ..self }
    }

    /// Sets a cell's height and width, for [`Cost::Distance`].
    #[must_use]
    pub fn with_spacing(self, height: f64, width: f64) -> Self {
        Self { spacing: (height, width), ..self }
    }

    /// Joins opposite sides. Such a side must be longer than twice the longest move along it.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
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

    /// The moves, or the directions of long ones.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// The moves, long or not.
    pub fn offsets(&self) -> Offsets {
        self.long.clone().unwrap_or_else(|| self.moves.into())
    }

    /// A cell's height and width.
    pub fn spacing(&self) -> (f64, f64) {
        self.spacing
    }

    /// Which sides are joined.
    pub fn wrap(&self) -> Wrap {
        self.wrap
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
            _ if self.long.is_some() => &[Place::TopLeft, Place::BottomRight],
            Moves::SEAM => &[Place::Top, Place::Bottom],
            Moves::UPWARD => &[Place::Bottom, Place::Top],
            Moves::RIDGE => &[Place::Left, Place::Right],
            Moves::LEFTWARD => &[Place::Right, Place::Left],
            _ => &[Place::TopLeft, Place::BottomRight],
        }
    }

    pub(crate) fn minimises(&self) -> bool {
        self.goal == Goal::Min
    }

    /// A cell as its user counts it.
    pub(crate) fn spell(&self, cell: Cell) -> String {
        spell(&self.fold.as_ref().map_or(vec![cell.0, cell.1], |fold| fold.unfold(cell)), ",")
    }

    /// Likewise for an error's cell.
    pub(crate) fn explain(&self, error: Error) -> Error {
        match &self.fold {
            Some(fold) => fold.explain(error),
            None => error,
        }
    }

    pub(crate) fn weight(&self, offset: Offset) -> f64 {
        get(&self.weights, offset).unwrap_or(1.0)
    }

    pub(crate) fn price(&self, offset: Offset) -> f64 {
        get(&self.prices, offset).unwrap_or(0.0)
    }

    /// What it costs to take one step after another.
    pub(crate) fn turn(&self, first: Offset, second: Offset) -> f64 {
        let (along, aside) =
            (first.0 * second.0 + first.1 * second.1, (first.0 * second.1 - first.1 * second.0).abs());
        // Multiples of half a right angle must be exact, whatever the platform's arctangent.
        let right_angles = match along.signum() as f64 {
            ahead if aside == 0 || along == 0 => 1.0 - ahead,
            ahead if aside == along.abs() => 1.0 - ahead / 2.0,
            _ => (aside as f64).atan2(along as f64) / std::f64::consts::FRAC_PI_2,
        };
        self.turn_cost.to_f64() * right_angles
    }
}

/// Replaces the moves, their charges and the spacing.
pub fn folded(rules: Rules, fold: Fold) -> Rules {
    Rules { fold: Some(Box::new(fold)), ..rules }
}

/// What [`folded`] set.
pub fn fold_of(rules: &Rules) -> Option<&Fold> {
    rules.fold.as_deref()
}

fn set(amounts: &mut Vec<(Offset, Number)>, moves: &Offsets, amount: Number) {
    amounts.retain(|(offset, _)| !moves.as_slice().contains(offset));
    amounts.extend(moves.as_slice().iter().map(|&offset| (offset, amount)));
}

fn get(amounts: &[(Offset, Number)], offset: Offset) -> Option<f64> {
    amounts.iter().find(|entry| entry.0 == offset).map(|entry| entry.1.to_f64())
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
            "entered" => Ok(Self::Entered),
            "bottleneck" => Ok(Self::Bottleneck),
            _ => Err(Error::Rules(format!(
                "{text:?} is not a cost model; use cells, entered, distance or bottleneck"
            ))),
        }
    }
}
