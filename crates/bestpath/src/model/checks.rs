//! Which options go together, and what follows from them.

use crate::model::error::Error;
use crate::model::fold::{Stride, spell};
use crate::model::grid::Grid;
use crate::model::number::Number;
use crate::model::offsets::{self, Offset};
use crate::model::rules::{Cost, Rules};
use crate::model::wrap::Wrap;

/// Weights, prices and turn costs are kept as `f64`.
const LARGEST_AMOUNT: i128 = 1 << 53;

impl Rules {
    /// Checks that the options go together. Making a problem or a stream does this too; call it to
    /// fail before reading a large grid.
    pub fn check(&self) -> Result<(), Error> {
        for (what, amounts) in [("weight", &self.weights), ("price", &self.prices)] {
            for &(offset, amount) in amounts {
                self.check_move(what, offset)?;
                check_amount(format_args!("the {what} of {}", offsets::name(offset)), amount)?;
            }
        }
        for Stride { parts, weight, price, .. } in self.strides() {
            check_amount(format_args!("the weight of {}", spell(parts, ":")), *weight)?;
            check_amount(format_args!("the price of {}", spell(parts, ":")), *price)?;
        }
        let flat = [self.spacing.0, self.spacing.1];
        let spacing = self.fold.as_ref().map_or(&flat[..], |fold| &fold.spacing);
        let is_long = self.long.is_some() || self.strides().iter().any(|stride| stride.span() > 1);
        check_amount(format_args!("the turn cost"), self.turn_cost)?;
        let jump_cost = self.jump_cost.to_f64();
        let jumps = self.reach != 1 || jump_cost > 0.0;
        let is_length = |side: f64| (1e-100..=1e100).contains(&side);
        let fault = if !(jump_cost >= 0.0 && jump_cost.is_finite()) {
            "the jump cost must be a finite number, 0 or more"
        } else if self.fold.is_some() && (self.turn_cost.to_f64() > 0.0 || self.wrap != Wrap::None) {
            "a volume takes no turn cost and no wrapping"
        } else if jumps && !self.is_fan() {
            "a reach or a jump cost needs a fan of moves: seam, ridge, UL,U,UR or UL,L,DL"
        } else if self.reach > 1 && self.cost != Cost::Cells {
            "a reach above 1 needs the cost model \"cells\""
        } else if self.reach > 1 && !self.cut_corners {
            "a reach above 1 jumps over cells, so it needs corner cutting to be allowed"
        } else if !spacing.iter().all(|&side| is_length(side)) {
            "the spacing must be above 0: from 1e-100 to 1e100"
        } else if spacing.iter().any(|&side| side != 1.0) && self.cost != Cost::Distance {
            "a spacing needs the cost model \"distance\", since no other has lengths"
        } else if is_long && !self.cut_corners && self.cost != Cost::Distance {
            "a long move jumps over cells, so it needs corner cutting to be allowed, or the cost model \"distance\""
        } else {
            return self.check_extras(None);
        };
        Err(Error::Rules(fault.into()))
    }

    /// Checks the options that go with a grid or depend on its shape.
    pub(crate) fn check_on(&self, grid: &Grid) -> Result<(), Error> {
        self.check()?;
        if let Some(fold) = &self.fold {
            let mut shapes = grid.prices.iter().map(|(_, prices)| prices.shape()).chain([grid.shape()]);
            if shapes.any(|shape| shape != fold.shape()) {
                return Err(Error::Shape(format!(
                    "the values and prices must be {}",
                    spell(&fold.sides, " x ")
                )));
            }
            return self.check_extras(Some(grid));
        }
        for (index, (moves, prices)) in grid.prices.iter().enumerate() {
            self.check_extras(Some(grid))?;
            for &offset in moves.as_slice() {
                self.check_move("price", offset)?;
                if grid.prices[..index].iter().any(|(earlier, _)| earlier.as_slice().contains(&offset)) {
                    return Err(Error::Rules(format!(
                        "{} has two grids of prices; give it one",
                        offsets::name(offset)
                    )));
                }
            }
            if let ((rows, cols), true) = (prices.shape(), prices.shape() != grid.shape()) {
                return Err(Error::Shape(format!(
                    "the prices of {moves} are {rows} x {cols}, but the grid is {} x {}",
                    grid.rows, grid.cols
                )));
            }
        }
        if self.wrap != Wrap::None {
            for &offset @ (down, right) in self.offsets().as_slice() {
                let sides = [
                    (self.wrap.rows(), grid.rows, down, "rows"),
                    (self.wrap.cols(), grid.cols, right, "columns"),
                ];
                if let Some((_, side, by, lines)) =
                    sides.iter().find(|(wraps, side, by, _)| *wraps && *side <= 2 * by.unsigned_abs())
                {
                    return Err(Error::Rules(format!(
                        "wrapping needs more than {} {lines} for the move {}, but the grid has {side}",
                        2 * by.abs(),
                        offsets::name(offset)
                    )));
                }
            }
        }
        Ok(())
    }

    /// The moves of a folded grid.
    pub(crate) fn strides(&self) -> &[Stride] {
        self.fold.as_ref().map_or(&[], |fold| &fold.moves)
    }

    fn check_move(&self, what: &str, offset: Offset) -> Result<(), Error> {
        let moves = self.offsets();
        if moves.as_slice().contains(&offset) {
            return Ok(());
        }
        Err(Error::Rules(format!(
            "{} has a {what}, but is not one of the moves {moves}",
            offsets::name(offset)
        )))
    }

    fn check_extras(&self, grid: Option<&Grid>) -> Result<(), Error> {
        let fault = match (self.charge(grid), self.extra(grid)) {
            (Some(charge), _) if self.cost == Cost::Bottleneck => {
                format!("the cost model \"bottleneck\" is no sum, so it does not go with {charge}")
            }
            (_, Some(extra)) if self.reach != 1 || self.jump_cost.to_f64() > 0.0 => {
                format!(
                    "a reach or a jump cost does not go with {extra}; list the jumps as moves, and give them prices"
                )
            }
            _ => return Ok(()),
        };
        Err(Error::Rules(fault))
    }

    pub(crate) fn is_fan(&self) -> bool {
        self.long.is_none() && self.moves.is_fan()
    }

    fn charge(&self, grid: Option<&Grid>) -> Option<&'static str> {
        if self.weights.iter().any(|(_, weight)| weight.to_f64() != 1.0)
            || self.strides().iter().any(|stride| stride.weight.to_f64() != 1.0)
        {
            Some("weights")
        } else if self.prices.iter().any(|(_, price)| price.to_f64() != 0.0)
            || self.strides().iter().any(|stride| stride.price.to_f64() != 0.0)
            || grid.is_some_and(|grid| !grid.prices.is_empty())
        {
            Some("prices")
        } else {
            (self.turn_cost.to_f64() != 0.0).then_some("a turn cost")
        }
    }

    /// The first option that only the engines with a stencil know. Without one, a problem is *plain*,
    /// and may go to any engine. Every field is named here, so that a new one has to be placed.
    pub(crate) fn extra(&self, grid: Option<&Grid>) -> Option<&'static str> {
        let Self {
            goal: _,
            moves: _,
            starts: _,
            ends: _,
            cut_corners: _,
            reach: _,
            jump_cost: _,
            jump_power: _,
            // These three are charges.
            weights: _,
            prices: _,
            turn_cost: _,
            long,
            cost,
            spacing,
            wrap,
            fold,
        } = self;
        let model = match cost {
            Cost::Cells | Cost::Distance => None,
            Cost::Entered => Some("the cost model \"entered\""),
            Cost::Bottleneck => Some("the cost model \"bottleneck\""),
        };
        (fold.as_ref().map(|_| "a volume").or(self.charge(grid)).or(model))
            .or(long.as_ref().map(|_| "long moves"))
            .or((*spacing != (1.0, 1.0)).then_some("a spacing"))
            .or((*wrap != Wrap::None).then_some("wrapping"))
            .or(grid.and_then(|grid| grid.ground).map(|_| "a map"))
    }

    /// Whether totals on this grid are exact integers. It may have to read the grids of prices.
    pub(crate) fn is_exact_on(&self, grid: &Grid) -> bool {
        let whole_turns = || {
            let moves = self.offsets();
            let pairs = moves
                .as_slice()
                .iter()
                .flat_map(|&first| moves.as_slice().iter().map(move |&next| (first, next)));
            // A step straight back would repeat a cell.
            pairs
                .filter(|&(first, next)| first != (-next.0, -next.1))
                .all(|(first, next)| self.turn(first, next).fract() == 0.0)
        };
        let is_whole = |prices: &Grid| {
            prices.is_integer()
                || prices
                    .cells()
                    .filter_map(|cell| prices.open_value(cell, true))
                    .all(|price| price.whole().is_some())
        };
        grid.is_integer()
            && self.cost != Cost::Distance
            && self.jump_cost.whole().is_some()
            && self.weights.iter().chain(&self.prices).all(|(_, amount)| amount.whole().is_some())
            && self.strides().iter().all(|stride| stride.weight.whole().and(stride.price.whole()).is_some())
            && (self.turn_cost.to_f64() == 0.0 || whole_turns())
            && grid.prices.iter().all(|(_, prices)| is_whole(prices))
    }
}

fn check_amount(what: std::fmt::Arguments, amount: Number) -> Result<(), Error> {
    if (0.0..=LARGEST_AMOUNT as f64).contains(&amount.to_f64())
        && amount.whole().is_none_or(|n| n <= LARGEST_AMOUNT)
    {
        return Ok(());
    }
    Err(Error::Rules(format!("{what} is {amount}, but it must be from 0 to {LARGEST_AMOUNT}")))
}
