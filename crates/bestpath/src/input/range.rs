//! How large a problem's numbers are. That decides the type in which they can be summed, and how far
//! rounding can take a result from the truth.

use crate::input::load::{Accumulator, ValueRange, infinite_cell};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::Grid;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, JumpPower, Rules};
use crate::model::slope::{STEEPEST_EXPONENT, Walk};

/// The ranges of the gains in a grid, and in its grids of prices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InputRange {
    pub values: ValueRange,
    pub prices: ValueRange,
    /// It is empty unless steps read heights.
    pub heights: ValueRange,
}

impl From<ValueRange> for InputRange {
    fn from(values: ValueRange) -> Self {
        Self { values, prices: ValueRange::EMPTY, heights: ValueRange::EMPTY }
    }
}

impl InputRange {
    /// Reads the grids once.
    pub fn of(grid: Grid, rules: &Rules) -> Result<Self, Error> {
        let mut range = Self::from(ValueRange::of(grid, rules.minimises())?);
        if rules.breaks_walls() && range.values.walls {
            let gain = rules.broken_wall_gain();
            range.values = range.values.joined(ValueRange { lowest: gain, highest: gain, walls: true });
        }
        for &(_, prices) in grid.prices {
            range.prices = range.prices.joined(ValueRange::of(prices, true)?);
        }
        if Features::of(rules, &grid).intersects(Features::RISE) {
            range.heights = ValueRange::of(*grid.heights(), false)?;
        }
        range.checked(&grid, rules)
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            values: self.values.joined(other.values),
            prices: self.prices.joined(other.prices),
            heights: self.heights.joined(other.heights),
        }
    }

    /// Fails on an infinite gain or a negative price, and names its cell.
    pub fn checked(self, grid: &Grid, rules: &Rules) -> Result<Self, Error> {
        if self.values.highest == f64::INFINITY {
            return Err(infinite_cell(grid, 0, rules.minimises()));
        }
        // Where the values only mark walls, two of them are still added up. Rises are always worked out in `f64`,
        // which must not round integers.
        let rise_cost = rules.rise_cost.0.to_f64().max(rules.rise_cost.1.to_f64());
        if !rules.cost.counts_values() && self.values.magnitude() > f64::LIMIT {
            return Err(Error::Overflow);
        } else if grid.heights().is_integer()
            && self.heights.magnitude() * rise_cost.max(1.0) >= 2f64.powi(52)
        {
            return Err(Error::Rules(
                "overflow: a height, times the rise cost, reaches 2^52, so a rise may not be exact; scale the heights down, or \
                 make a huge no-data value a wall".into(),
            ));
        }
        for (moves, prices) in grid.prices.iter().filter(|_| self.prices.highest > 0.0) {
            let mut open = prices.cells().filter_map(|cell| Some((cell, prices.open_value(cell, true)?)));
            if let Some((cell, price)) = open.find(|(_, price)| price.to_f64() < 0.0) {
                return Err(Error::Rules(format!(
                    "the price of {moves} at {} is {price}, but a price must be 0 or more; \
                     to bar a step, use a wall or inf",
                    grid.cell_name(cell)
                )));
            }
        }
        Ok(self)
    }
}

/// Bounds on the terms of the sum along any path of a problem.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SumBounds {
    /// The most cells that a path has.
    pub cells: f64,
    /// The most that the terms of one step gain.
    pub gain: f64,
    /// The most that the terms of one step lose.
    pub loss: f64,
}

impl SumBounds {
    pub fn of(rules: &Rules, grid: &Grid, range: InputRange) -> Self {
        let longest = grid.metric.map_or(1.0, |metric| metric.all_lengths().fold(0.0, f64::max));
        // No formula multiplies a cost by more than Tobler's can.
        let multiplies =
            grid.slope_cost.is_some_and(|slope| !matches!(slope.rule.walk, Walk::Level | Walk::Langmuir(_)));
        Self::new(
            rules,
            grid.shape(),
            range,
            longest * if multiplies { STEEPEST_EXPONENT.exp() } else { 1.0 },
        )
    }

    /// `map_factor` is the most by which a metric and a slope cost multiply the cost of a step.
    pub fn new(rules: &Rules, (rows, cols): (usize, usize), range: InputRange, map_factor: f64) -> Self {
        let moves = rules.offsets.as_slice();
        let all_advance = |part: fn(&Offset) -> isize| {
            !moves.is_empty() && moves.iter().all(|step| part(step).signum() * part(&moves[0]) > 0)
        };
        let (cells, across) = if all_advance(|step| step.0) && !rules.wrap.rows() {
            (rows as f64, cols)
        } else if all_advance(|step| step.1) && !rules.wrap.cols() {
            (cols as f64, rows)
        } else {
            (rows as f64 * cols as f64, 0)
        };
        let (mut factor, mut price) = (1f64, 0f64);
        for parts in rules.offsets.iter() {
            // No step is longer than its parts together.
            let sides = (0..).zip(parts).map(|(axis, part)| part.abs() as f64 * rules.spacing_along(axis));
            let length = if rules.cost == Cost::Distance { sides.sum() } else { 1.0 };
            (factor, price) = (factor.max(rules.weight_of(parts) * length), price.max(rules.price_of(parts)));
        }
        let (factor, width) = (factor * map_factor, rules.reach.min(across) as f64);
        let jump = rules.jump_cost.to_f64()
            * if rules.jump_power == JumpPower::Squared { width * width } else { width };
        let price = price + rules.state.transitions.iter().map(|one| one.price.to_f64()).fold(0.0, f64::max);
        let turns = if rules.state.end_heading.is_some() { 4.0 } else { 2.0 };
        let charges = jump + price + range.prices.magnitude() + turns * rules.turn_cost.to_f64();
        let rise_cost = rules.rise_cost.0.to_f64().max(rules.rise_cost.1.to_f64());
        // An infinite height is a wall, so it says nothing of the others, which are then taken at their largest.
        let heights = Some(range.heights.magnitude()).filter(|size| size.is_finite()).unwrap_or(1e100);
        let charges = charges + 2.0 * heights * if rules.cost == Cost::Steepest { 1.0 } else { rise_cost };
        let (lowest, highest) = match rules.cost {
            Cost::Steps if rules.minimises() => (-1.0, 0.0),
            Cost::Steps => (0.0, 1.0),
            Cost::Steepest => (0.0, 0.0),
            _ => (range.values.lowest, range.values.highest),
        };
        Self {
            cells: if rules.cost.is_sum() { cells } else { 0.0 },
            gain: factor * highest.max(0.0),
            loss: factor * (-lowest).max(0.0) + charges,
        }
    }

    /// No sum along a path has a larger absolute value.
    pub fn magnitude(self) -> f64 {
        self.cells.max(1.0) * self.gain.max(self.loss)
    }

    /// Fails if a sum may not fit in the widest integer type, or if it is not `exact`, in `f64`.
    pub fn check(self, exact: bool) -> Result<Self, Error> {
        if self.magnitude() <= if exact { i128::LIMIT } else { f64::LIMIT } {
            Ok(self)
        } else {
            Err(Error::Overflow)
        }
    }

    /// The most by which rounding lets another path beat the one that was found best, which has this `total`.
    ///
    /// A sum of n terms is off by at most n ε/2 times the sum of their absolute values. Two rival paths have
    /// about the same total, so whatever one of them loses beyond that total it must also gain. The smaller of
    /// `gain` and `loss` therefore limits the absolute values.
    pub fn rounding(self, total: Number) -> f64 {
        let Number::Float(total) = total else { return 0.0 };
        4.0 * self.cells * f64::EPSILON * (total.abs() + 2.0 * self.cells * self.gain.min(self.loss))
    }
}
