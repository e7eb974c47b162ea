//! How large a problem's numbers get, and so how far rounding can take a result from the truth.

use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::ground::Ground;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, JumpPower, Rules};
use crate::task::load::{Lane, Spread, infinite_cell};

/// The gains of a grid's open cells, and those of its grids of prices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub values: Spread,
    pub prices: Spread,
    /// The most by which the ground multiplies a step's cost.
    pub stretch: f64,
}

impl From<Spread> for Extent {
    fn from(values: Spread) -> Self {
        Self { values, prices: Spread::EMPTY, stretch: 1.0 }
    }
}

impl Extent {
    /// Reads the grids once.
    pub fn of(grid: Grid, rules: &Rules) -> Result<Self, Error> {
        let mut extent = Self::from(Spread::of(grid, rules.minimises())?);
        extent.stretch = grid.ground.map_or(1.0, Ground::stretch);
        for &(_, prices) in grid.prices {
            extent.prices = extent.prices.joined(Spread::of(prices, true)?);
        }
        extent.checked(&grid, rules)
    }

    /// Fails on an infinite gain or a negative price, and names its cell.
    pub fn checked(self, grid: &Grid, rules: &Rules) -> Result<Self, Error> {
        if self.values.highest == f64::INFINITY {
            return Err(rules.explain(infinite_cell(grid, 0, rules.minimises())));
        }
        for (moves, prices) in grid.prices.iter().filter(|_| self.prices.highest > 0.0) {
            let mut open = prices.cells().filter_map(|cell| Some((cell, prices.open_value(cell, true)?)));
            if let Some((cell, price)) = open.find(|(_, price)| price.to_f64() < 0.0) {
                let (of, cell) = (
                    if rules.fold.is_some() { String::new() } else { format!(" of {moves}") },
                    rules.spell(cell),
                );
                return Err(Error::Rules(format!(
                    "the price{of} at {cell} is {price}, but a price must be 0 or more; \
                     to bar a step, use a wall or inf"
                )));
            }
        }
        Ok(self)
    }
}

/// What any path of a problem keeps within.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The most cells that it has.
    pub cells: f64,
    /// The most that the terms of one step gain.
    pub gain: f64,
    /// The most that they lose.
    pub loss: f64,
}

impl Scale {
    pub(crate) fn new(rules: &Rules, (rows, cols): (usize, usize), extent: Extent) -> Self {
        let moves = rules.offsets();
        let moves = moves.as_slice();
        let advance = |part: fn(&Offset) -> isize| moves.iter().all(|step| part(step) * part(&moves[0]) > 0);
        let (cells, across) = if advance(|step| step.0) && !rules.wrap.rows() {
            (rows as f64, cols)
        } else if advance(|step| step.1) && !rules.wrap.cols() {
            (cols as f64, rows)
        } else {
            (rows as f64 * cols as f64, 0)
        };
        // No step is longer than its two parts together.
        let length = |(down, right): Offset| match rules.cost {
            Cost::Distance => down.abs() as f64 * rules.spacing.0 + right.abs() as f64 * rules.spacing.1,
            _ => 1.0,
        };
        let most = |amount: &dyn Fn(Offset) -> f64, least| {
            moves.iter().map(|&step| amount(step)).fold(least, f64::max)
        };
        let (mut factor, mut price) =
            (most(&|step| rules.weight(step) * length(step), 1.0), most(&|step| rules.price(step), 0.0));
        for (fold, stride) in
            rules.fold.iter().flat_map(|fold| fold.fitting().map(move |stride| (fold, stride)))
        {
            let sides = stride.parts.iter().zip(&fold.spacing).map(|(part, side)| part.abs() as f64 * side);
            let length = if rules.cost == Cost::Distance { sides.sum() } else { 1.0 };
            (factor, price) = (factor.max(stride.weight.to_f64() * length), price.max(stride.price.to_f64()));
        }
        let factor = factor * extent.stretch;
        let width = rules.reach.min(across) as f64;
        let jump = rules.jump_cost.to_f64()
            * if rules.jump_power == JumpPower::Squared { width * width } else { width };
        let charges = jump + price + extent.prices.magnitude() + 2.0 * rules.turn_cost.to_f64();
        let (gain, loss) =
            (factor * extent.values.highest.max(0.0), factor * (-extent.values.lowest).max(0.0) + charges);
        Self { cells: if rules.cost == Cost::Bottleneck { 0.0 } else { cells }, gain, loss }
    }

    /// No sum along a path is larger in size.
    pub(crate) fn magnitude(self) -> f64 {
        self.cells.max(1.0) * self.gain.max(self.loss)
    }

    /// Fails if a sum may not fit the widest type that there is for it.
    pub(crate) fn check(self, exact: bool) -> Result<Self, Error> {
        if self.magnitude() <= if exact { i128::LIMIT } else { f64::LIMIT } {
            Ok(self)
        } else {
            Err(Error::Overflow)
        }
    }

    /// The most by which a path can beat one that was found best, with this `total`.
    ///
    /// A sum of n terms is off by at most n ε/2 times the sum of their sizes, and that holds for the path
    /// that lost too. Both have about the same total, so all that one of them loses it must also gain:
    /// the smaller of the two limits the sizes.
    pub(crate) fn rounding(self, total: Number) -> f64 {
        let Number::Float(total) = total else { return 0.0 };
        4.0 * self.cells * f64::EPSILON * (total.abs() + 2.0 * self.cells * self.gain.min(self.loss))
    }
}
