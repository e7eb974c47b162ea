//! Which options go together, and whether they give exact totals.

use crate::model::axes::join;
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::Grid;
use crate::model::number::Number;
use crate::model::offsets::{MOST_MOVES, Offsets, move_name};
use crate::model::rules::{Cost, Rules};
use crate::model::state::NO_BUDGET;

/// Weights, prices and turn costs are kept as `f64`, which holds every integer up to this.
const LARGEST_AMOUNT: i128 = 1 << 53;

impl Rules {
    /// Checks that the options go together. Making a problem or a stream does this too; call it to
    /// fail before reading a large grid.
    pub fn check(&self) -> Result<(), Error> {
        for (what, amounts) in [("weight", &self.weights), ("price", &self.prices)] {
            for (moves, amount) in amounts {
                self.check_are_moves(what, moves)?;
                check_amount(format_args!("the {what} of {moves}"), *amount)?;
            }
        }
        check_amount(format_args!("the turn cost"), self.turn_cost)?;
        check_amount(format_args!("the cost of a rise"), self.rise_cost.0)?;
        check_amount(format_args!("the cost of a drop"), self.rise_cost.1)?;
        self.check_state()?;
        let axes = self.offsets.axes();
        if !self.spacing.is_empty() && self.spacing.len() != axes {
            return Err(Error::Rules(format!("the spacing needs {axes} numbers")));
        }
        let features = Features::of_rules(self);
        let has = |feature| features.intersects(feature);
        let fault = if !(0.0..f64::INFINITY).contains(&self.jump_cost.to_f64()) {
            "the jump cost must be a finite number, 0 or more"
        } else if !(self.rise.0..=self.rise.1).contains(&self.rise.0) {
            "the lowest rise must not be above the highest; write the lower limit first"
        } else if has(Features::STEEPEST) && !self.minimises() {
            "the cost model \"steepest\" needs the goal min"
        } else if has(Features::VOLUME) && has(Features::TURN_COST | Features::WRAP) {
            "a volume takes no turn cost and no wrapping"
        } else if has(Features::LAYERS) && self.offsets.iter().len() > MOST_MOVES {
            "a turn cost or a rule with state takes at most 64 moves"
        } else if has(Features::JUMPS) && !self.is_fan() {
            "a reach or a jump cost needs a fan of moves: seam, ridge, UL,U,UR or UL,L,DL"
        } else if self.reach > 1 && self.cost != Cost::Cells {
            "a reach above 1 needs the cost model \"cells\""
        } else if self.reach > 1 && !self.cut_corners {
            "a reach above 1 jumps over cells, so it needs corner cutting to be allowed"
        } else if !self.spacing.iter().copied().all(is_length) {
            "the spacing must be above 0: from 1e-100 to 1e100"
        } else if self.spacing.iter().any(|&side| side != 1.0)
            && !has(Features::DISTANCE)
            && !self.measures_distances()
        {
            "a spacing needs the cost model \"distance\", since no other has lengths, or else a clearance"
        } else if has(Features::LONG_MOVES) && !self.cut_corners && self.jumps_walls() {
            "a long move jumps over cells, so it needs corner cutting to be allowed, the cost model \"distance\", or a ban on jumping over walls"
        } else {
            return check_step_options(features).and_then(|()| self.check_route(features));
        };
        Err(Error::Rules(fault.into()))
    }

    /// Also checks the options that come with a grid or depend on its shape.
    pub(crate) fn check_on(&self, grid: &Grid) -> Result<(), Error> {
        self.check()?;
        if self.offsets.axes() != grid.axes() {
            return Err(Error::Rules(format!("each move needs {} parts", grid.axes())));
        }
        let features = Features::of(self, grid);
        check_step_options(features)?;
        self.check_route(features)?;
        self.check_price_grids(grid)?;
        for (what, other) in
            [("heights", grid.heights), ("deadlines", grid.deadlines), ("amounts to spend", grid.spends)]
        {
            other.map_or(Ok(()), |other| check_same_shape(format_args!("the {what}"), other, grid))?;
        }
        if grid.spends.is_some() && self.state.budget.is_none() {
            return Err(Error::Rules(NO_BUDGET.into()));
        } else if features.contains(Features::DEADLINE) && !(self.minimises() && self.cost.is_sum()) {
            return Err(Error::Rules("a deadline needs the goal min, and a cost model that is a sum".into()));
        } else if features.contains(Features::MAP) {
            self.check_map(grid, features)?;
        }
        self.check_wrap(grid)
    }

    pub(crate) fn check_are_moves(&self, what: &str, named: &Offsets) -> Result<(), Error> {
        let Some(stray) = named.iter().find(|parts| !self.offsets.contains(parts)) else { return Ok(()) };
        let moves = &self.offsets;
        let among = if named.iter().len() > 1 { format!(" (of {named})") } else { String::new() };
        Err(Error::Rules(format!(
            "{}{among} has a {what}, but is not one of the moves {moves}",
            move_name(stray)
        )))
    }

    fn check_price_grids(&self, grid: &Grid) -> Result<(), Error> {
        for (index, (moves, prices)) in grid.prices.iter().enumerate() {
            self.check_are_moves("price", moves)?;
            let is_taken =
                |parts: &&[isize]| grid.prices[..index].iter().any(|(earlier, _)| earlier.contains(parts));
            if let Some(parts) = moves.iter().find(is_taken) {
                return Err(Error::Rules(format!(
                    "{} has two grids of prices; give it one",
                    move_name(parts)
                )));
            }
            check_same_shape(format_args!("the prices of {moves}"), prices, grid)?;
        }
        Ok(())
    }

    fn check_map(&self, grid: &Grid, features: Features) -> Result<(), Error> {
        if let Some(slope) = grid.slope_cost {
            slope.rule.check()?;
            check_same_shape(format_args!("the heights"), &slope.heights, grid)?;
        }
        let fault = match grid.metric {
            _ if !self.minimises() || self.cost != Cost::Distance => {
                "a metric or a slope cost needs the goal min and the cost model \"distance\""
            }
            _ if features.intersects(Features::VOLUME | Features::WEIGHTS | Features::RISE)
                || !grid.prices.is_empty() =>
            {
                "a metric or a slope cost does not go with a volume, weights, grids of prices or rules on the rise"
            }
            Some(_) if features.contains(Features::SPACING) => {
                "a metric takes the place of a spacing; give one of them"
            }
            Some(metric) if !metric.all_lengths().all(is_length) => {
                "a metric's lengths must be from 1e-100 to 1e100"
            }
            Some(metric)
                if metric.tables.first().is_some_and(|table| {
                    table.lengths.len() != grid.rows
                        || self.wrap.rows()
                        || self.offsets.as_slice().iter().any(|&offset| metric.table_of(offset).is_none())
                }) =>
            {
                "a metric by row must be made for these moves and this grid's rows, which must not wrap"
            }
            _ => return Ok(()),
        };
        Err(Error::Rules(fault.into()))
    }

    /// On a shorter side, two different moves would lead to the same cell.
    fn check_wrap(&self, grid: &Grid) -> Result<(), Error> {
        for &(down, right) in self.offsets.as_slice() {
            let sides = [
                (self.wrap.rows(), grid.rows, down, "rows"),
                (self.wrap.cols(), grid.cols, right, "columns"),
            ];
            for (wraps, side, part, lines) in sides {
                if wraps && side <= 2 * part.unsigned_abs() {
                    return Err(Error::Rules(format!(
                        "wrapping needs more than {} {lines} for the move {}, but the grid has {side}",
                        2 * part.abs(),
                        move_name(&[down, right])
                    )));
                }
            }
        }
        Ok(())
    }

    /// Whether totals on this grid are exact integers. It may have to read the grids of prices.
    pub(crate) fn is_exact_on(&self, grid: &Grid) -> bool {
        let turns_are_whole = || {
            let moves = || self.offsets.as_slice().iter().copied();
            let turns = moves()
                .chain(self.state.heading)
                .flat_map(|first| moves().chain(self.state.end_heading).map(move |next| (first, next)));
            // Only a path that may repeat a cell can turn straight back.
            turns
                .filter(|&(first, next)| self.has_state() || first != (-next.0, -next.1))
                .all(|(first, next)| self.turn_charge(grid, first, next).fract() == 0.0)
        };
        let are_whole = |prices: &Grid| {
            let mut open = prices.cells().filter_map(|cell| prices.open_value(cell, true));
            prices.is_integer() || open.all(|price| price.whole().is_some())
        };
        let rises_count = Features::of_rules(self).intersects(Features::RISE_COST | Features::STEEPEST);
        (grid.is_integer() || !self.cost.counts_values())
            && (!rises_count || grid.heights().is_integer())
            && self.rise_cost.0.whole().and(self.rise_cost.1.whole()).is_some()
            && self.cost != Cost::Distance
            && self.jump_cost.whole().is_some()
            && self.weights.iter().chain(&self.prices).all(|(_, amount)| amount.whole().is_some())
            && (self.turn_cost.to_f64() == 0.0 || turns_are_whole())
            && self.state.transitions.iter().all(|transition| transition.price.whole().is_some())
            && grid.prices.iter().all(|(_, prices)| are_whole(prices))
    }
}

fn check_step_options(features: Features) -> Result<(), Error> {
    if let Some(charge) = (features & (Features::CHARGES | Features::STATE)).step_option()
        && let Some(model) = (features & Features::NO_SUM).step_option()
    {
        Err(Error::Rules(format!("{model} is no sum, so it does not go with {charge}")))
    } else if let Some(option) = features.step_option()
        && features.contains(Features::JUMPS)
    {
        Err(Error::Rules(format!(
            "a reach or a jump cost does not go with {option}; list the jumps as moves, and give them prices"
        )))
    } else {
        Ok(())
    }
}

fn check_same_shape(what: std::fmt::Arguments, other: &Grid, grid: &Grid) -> Result<(), Error> {
    if other.shape() == grid.shape() {
        return Ok(());
    }
    let [theirs, own] = [other, grid].map(|grid| join(&grid.sides(), " x "));
    Err(Error::Shape(format!("{what} are {theirs}, but the grid is {own}; give them the grid's shape")))
}

fn is_length(length: f64) -> bool {
    (1e-100..=1e100).contains(&length)
}

pub(crate) fn check_amount(what: std::fmt::Arguments, amount: Number) -> Result<(), Error> {
    if (0.0..=LARGEST_AMOUNT as f64).contains(&amount.to_f64())
        && amount.whole().is_none_or(|n| n <= LARGEST_AMOUNT)
    {
        return Ok(());
    }
    Err(Error::Rules(format!("{what} is {amount}, but it must be from 0 to {LARGEST_AMOUNT}")))
}
