//! Everything about a problem except its grid.

use std::str::FromStr;

use crate::model::error::{Error, not_a};
use crate::model::grid::Grid;
use crate::model::metric::MapMetric;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::offsets::{Offset, Offsets};
use crate::model::place::Place;
use crate::model::route::RouteRules;
use crate::model::state::StateRules;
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
    /// The number of steps. Values only mark walls.
    Steps,
    /// The largest absolute [rise](Rules::with_rise) of any step, under min.
    Steepest,
}

impl Cost {
    /// Whether a total is a sum, and not the worst of its parts.
    #[inline]
    pub fn is_sum(self) -> bool {
        !matches!(self, Self::Bottleneck | Self::Steepest)
    }

    /// Whether the values of the cells count in a total.
    pub(crate) fn counts_values(self) -> bool {
        !matches!(self, Self::Steps | Self::Steepest)
    }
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
    pub(crate) offsets: Offsets,
    pub(crate) starts: Vec<Place>,
    pub(crate) ends: Vec<Place>,
    pub(crate) cost: Cost,
    pub(crate) cut_corners: bool,
    pub(crate) reach: usize,
    pub(crate) jump_cost: Number,
    pub(crate) jump_power: JumpPower,
    pub(crate) weights: Vec<(Offsets, Number)>,
    pub(crate) prices: Vec<(Offsets, Number)>,
    pub(crate) turn_cost: Number,
    /// A cell's length along each axis. It is empty for the default, where each is 1.
    pub(crate) spacing: Vec<f64>,
    pub(crate) wrap: Wrap,
    pub(crate) jumps_walls: bool,
    pub(crate) rise: (f64, f64),
    pub(crate) rise_cost: (Number, Number),
    pub(crate) state: StateRules,
    pub(crate) route: RouteRules,
}

impl Rules {
    /// Four moves from the top-left to the bottom-right cell, summing the cells visited.
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            offsets: Moves::FOUR.into(),
            starts: Vec::new(),
            ends: Vec::new(),
            cost: Cost::Cells,
            cut_corners: true,
            reach: 1,
            jump_cost: Number::Int(0),
            jump_power: JumpPower::Linear,
            weights: Vec::new(),
            prices: Vec::new(),
            turn_cost: Number::Int(0),
            spacing: Vec::new(),
            wrap: Wrap::None,
            jumps_walls: true,
            rise: (f64::NEG_INFINITY, f64::INFINITY),
            rise_cost: (Number::Int(0), Number::Int(0)),
            state: StateRules::default(),
            route: RouteRules::default(),
        }
    }

    /// Sets the moves. A [fan](Moves::is_fan) runs from side to side unless told otherwise.
    #[must_use]
    pub fn with_moves(self, moves: Moves) -> Self {
        self.with_offsets(moves.into())
    }

    /// Sets moves of any length.
    #[must_use]
    pub fn with_offsets(self, offsets: Offsets) -> Self {
        Self { offsets, ..self }
    }

    /// Multiplies what the cost model gives for these moves by `weight`, which is 0 or more.
    #[must_use]
    pub fn with_weight(mut self, moves: impl Into<Offsets>, weight: impl Into<Number>) -> Self {
        set(&mut self.weights, moves.into(), weight.into());
        self
    }

    /// Charges each step by these moves: the price is added under min and subtracted under max.
    /// For prices that differ from cell to cell, see [`Grid::with_prices`](crate::Grid::with_prices).
    #[must_use]
    pub fn with_price(mut self, moves: impl Into<Offsets>, price: impl Into<Number>) -> Self {
        set(&mut self.prices, moves.into(), price.into());
        self
    }

    /// Charges so much for each right angle between one step and the next, and less for a part of one.
    /// Angles are measured with the spacing, or with the grid's metric.
    #[must_use]
    pub fn with_turn_cost(self, cost: impl Into<Number>) -> Self {
        Self { turn_cost: cost.into(), ..self }
    }

    /// Sets a cell's height and width, for [`Cost::Distance`] or a [clearance](Self::with_clearance).
    #[must_use]
    pub fn with_spacing(self, height: f64, width: f64) -> Self {
        self.with_axis_spacing(if (height, width) == (1.0, 1.0) { Vec::new() } else { vec![height, width] })
    }

    /// Sets a cell's length along each axis of an [array](Grid::with_axes), for [`Cost::Distance`].
    #[must_use]
    pub fn with_axis_spacing(self, spacing: Vec<f64>) -> Self {
        Self { spacing, ..self }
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

    /// With `false`, a wall on the line of a long move bars it under every cost model, as it always does under
    /// [`Cost::Distance`].
    #[must_use]
    pub fn with_wall_jumping(self, jumps_walls: bool) -> Self {
        Self { jumps_walls, ..self }
    }

    /// Allows a step only if its *rise*, the height entered less the height left, is from `lowest` to `highest`.
    /// An infinity means no limit. The heights are the grid's values, unless it has [others](Grid::with_heights).
    ///
    /// If the limits exclude 0, no path can loop, so the problem is solved exactly whatever its values.
    #[must_use]
    pub fn with_rise(self, lowest: f64, highest: f64) -> Self {
        Self { rise: (lowest, highest), ..self }
    }

    /// Charges a step so much for each unit that it [rises](Self::with_rise), and so much for each that it drops.
    #[must_use]
    pub fn with_rise_cost(self, up: impl Into<Number>, down: impl Into<Number>) -> Self {
        Self { rise_cost: (up.into(), down.into()), ..self }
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
    #[inline]
    pub fn moves(&self) -> Moves {
        self.offsets.directions()
    }

    /// The moves, long or not.
    pub fn offsets(&self) -> Offsets {
        self.offsets.clone()
    }

    /// A cell's height and width.
    pub fn spacing(&self) -> (f64, f64) {
        (self.spacing_along(0), self.spacing_along(1))
    }

    /// Whether a diagonal step may pass the corner of a wall.
    pub fn cuts_corners(&self) -> bool {
        self.cut_corners
    }

    /// Whether a long move may jump over a wall.
    pub fn jumps_walls(&self) -> bool {
        self.jumps_walls && self.cost != Cost::Distance
    }

    /// The lowest and the highest rise of a step.
    pub fn rise(&self) -> (f64, f64) {
        self.rise
    }

    /// The costs of a unit of height up, and of one down.
    pub fn rise_cost(&self) -> (Number, Number) {
        self.rise_cost
    }

    /// How far sideways a fan's step may land.
    pub fn reach(&self) -> usize {
        self.reach
    }

    /// What a fan's sideways steps cost, and how that grows with their width.
    pub fn jump_cost(&self) -> (Number, JumpPower) {
        (self.jump_cost, self.jump_power)
    }

    /// The weights that were set, with their moves.
    pub fn weights(&self) -> &[(Offsets, Number)] {
        &self.weights
    }

    /// The prices that were set, with their moves.
    pub fn prices(&self) -> &[(Offsets, Number)] {
        &self.prices
    }

    /// What a turn by a right angle costs.
    pub fn turn_cost(&self) -> Number {
        self.turn_cost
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
        match self.moves() {
            _ if !self.is_fan() => &[Place::TopLeft, Place::BottomRight],
            Moves::SEAM => &[Place::Top, Place::Bottom],
            Moves::UPWARD => &[Place::Bottom, Place::Top],
            Moves::RIDGE => &[Place::Left, Place::Right],
            _ => &[Place::Right, Place::Left],
        }
    }

    pub(crate) fn minimises(&self) -> bool {
        self.goal == Goal::Min
    }

    /// Whether a total is better than another of the same kind.
    pub(crate) fn prefers(&self, total: Number, other: Number) -> bool {
        if self.minimises() { total < other } else { total > other }
    }

    /// Whether the limits on the rise exclude 0, so that no path can loop.
    pub(crate) fn only_rises_or_drops(&self) -> bool {
        self.rise.0 > 0.0 || self.rise.1 < 0.0
    }

    pub(crate) fn is_fan(&self) -> bool {
        !self.offsets.is_long() && self.moves().is_fan()
    }

    pub(crate) fn spacing_along(&self, axis: usize) -> f64 {
        self.spacing.get(axis).copied().unwrap_or(1.0)
    }

    pub(crate) fn weight_of(&self, parts: &[isize]) -> f64 {
        get(&self.weights, parts).unwrap_or(1.0)
    }

    pub(crate) fn price_of(&self, parts: &[isize]) -> f64 {
        get(&self.prices, parts).unwrap_or(0.0)
    }

    /// The turn cost of taking the `second` step right after the `first`.
    pub(crate) fn turn_charge(&self, grid: &Grid, first: Offset, second: Offset) -> f64 {
        self.turn_cost.to_f64() * self.right_angles(grid.metric, first, second)
    }

    /// The angle between two steps, in right angles.
    pub(crate) fn right_angles(&self, metric: Option<&MapMetric>, first: Offset, second: Offset) -> f64 {
        let (height, width) = self.spacing();
        let [down, right] = metric.map_or([[0.0, height], [width, 0.0]], |metric| metric.basis);
        let [a, b] =
            [first, second].map(|step| [0, 1].map(|i| step.0 as f64 * down[i] + step.1 as f64 * right[i]));
        // The cross product is taken in whole cells first, so that it is exactly 0 for parallel steps.
        let cell_area = down[0] * right[1] - down[1] * right[0];
        let cross = ((first.0 * second.1 - first.1 * second.0) as f64 * cell_area).abs();
        let dot = a[0] * b[0] + a[1] * b[1];
        // Multiples of half a right angle must be exact, whatever the platform's arctangent gives.
        match dot.signum() {
            _ if dot == 0.0 => 1.0,
            ahead if cross == 0.0 => 1.0 - ahead,
            ahead if cross == dot.abs() => 1.0 - ahead / 2.0,
            _ => cross.atan2(dot) / std::f64::consts::FRAC_PI_2,
        }
    }
}

/// Sets the amount of some moves, which thereby lose any amount that they had.
fn set(amounts: &mut Vec<(Offsets, Number)>, moves: Offsets, amount: Number) {
    amounts.retain_mut(|(earlier, _)| {
        let kept: Vec<_> = earlier.iter().filter(|parts| !moves.contains(parts)).map(Vec::from).collect();
        !kept.is_empty() && Offsets::with_axes(earlier.axes(), &kept).map(|kept| *earlier = kept).is_ok()
    });
    amounts.push((moves, amount));
}

fn get(amounts: &[(Offsets, Number)], parts: &[isize]) -> Option<f64> {
    amounts.iter().find(|(moves, _)| moves.contains(parts)).map(|(_, amount)| amount.to_f64())
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "max" => Ok(Self::Max),
            "min" => Ok(Self::Min),
            _ => Err(not_a(text, "goal; use max or min")),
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
            "steps" => Ok(Self::Steps),
            "steepest" => Ok(Self::Steepest),
            _ => Err(not_a(text, "cost model; use cells, entered, distance, bottleneck, steps or steepest")),
        }
    }
}
