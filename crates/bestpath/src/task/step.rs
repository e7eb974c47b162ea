//! One model of a step, whatever the options.
//!
//! A step gains a sum of `(gain[a] + gain[b]) * factor` over a few pairs of cells
//! near it, less a price. A line is symmetric, so its cells come in pairs. A single cell is paired with
//! itself, a grid of prices is one more plane of gains, and cells that only have to be open have a
//! factor of 0. A wall in any pair bars the step. On a map, that sum may be only the mean cost, which
//! the step's *relief* turns into its gain. In a folded array, its *gates* keep it from crossing a fold.

use crate::model::error::Error;
use crate::model::fold::{FLAT, Fold, offset_of};
use crate::model::grid::Grid;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, JumpPower, Rules};
use crate::result::links::FIRST_ARC;
use crate::sys::memory;
use crate::task::line::Line;
use crate::task::relief::Relief;
use crate::task::totals::EXACT_BELOW;

/// A fan's jumps each become a step, and their links must fit 16 bits.
const WIDEST_REACH: usize = (u16::MAX - FIRST_ARC) as usize / 2 - 1;

/// Its cells are counted from the one that the search enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub plane: usize,
    pub cells: [Offset; 2],
    pub factor: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub offset: Offset,
    pub pairs: Vec<Pair>,
    pub relief: Option<Relief<(usize, Offset)>>,
    pub price: f64,
    pub gates: Vec<Gate>,
}

/// A step's part along one of the axes that are folded into the rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    /// From one index of that axis to the next.
    rows: usize,
    side: usize,
    part: isize,
}

impl Gate {
    /// Whether the step can come into a row from within the array.
    #[inline]
    pub fn admits(&self, row: usize) -> bool {
        (row / self.rows % self.side).wrapping_add_signed(-self.part) < self.side
    }
}

/// A move with all that the rules say of it.
struct Move<'a> {
    parts: &'a [isize],
    axes: &'a [Offset],
    spacing: &'a [f64],
    weight: f64,
    price: f64,
    priced: Option<usize>,
}

/// The steps of the moves that fit on the grid. They run against the moves if `backward`.
pub(crate) fn steps(rules: &Rules, grid: &Grid, backward: bool) -> Result<Vec<Step>, Error> {
    match &rules.fold {
        Some(fold) => folded_steps(rules, grid, fold, backward),
        None => flat_steps(rules, grid, backward),
    }
}

fn flat_steps(rules: &Rules, grid: &Grid, backward: bool) -> Result<Vec<Step>, Error> {
    let fits = |&((down, right), _): &(Offset, f64)| {
        down.unsigned_abs() < grid.rows && right.unsigned_abs() < grid.cols
    };
    memory::collect(priced_moves(rules, grid)?.into_iter().filter(fits).map(|(offset, price)| {
        let (parts, spacing) = (&[offset.0, offset.1], &[rules.spacing.0, rules.spacing.1]);
        let priced = grid.prices.iter().position(|(moves, _)| moves.as_slice().contains(&offset));
        let way = Move { parts, axes: &FLAT, spacing, weight: rules.weight(offset), price, priced };
        Step::new(rules, grid, way, backward)
    }))
}

fn folded_steps(rules: &Rules, grid: &Grid, fold: &Fold, backward: bool) -> Result<Vec<Step>, Error> {
    let (axes, sign) = (&fold.axes(), if backward { -1 } else { 1 });
    memory::collect(fold.fitting().map(|stride| {
        let (parts, weight, price) = (&stride.parts, stride.weight.to_f64(), stride.price.to_f64());
        let way = Move { parts, axes, spacing: &fold.spacing, weight, price, priced: stride.priced };
        // The grid's own edges bound the first axis and the last.
        let inner = (1..parts.len() - 1).filter(|&axis| parts[axis] != 0);
        let gate = |axis: usize| Gate {
            rows: axes[axis].0 as usize,
            side: fold.sides[axis],
            part: sign * parts[axis],
        };
        Step { gates: inner.map(gate).collect(), ..Step::new(rules, grid, way, backward) }
    }))
}

/// The moves with their prices. A fan has one for each jump.
fn priced_moves(rules: &Rules, grid: &Grid) -> Result<Vec<(Offset, f64)>, Error> {
    let moves = rules.offsets();
    let moves = moves.as_slice();
    if !rules.is_fan() || (rules.reach == 1 && rules.jump_cost.to_f64() == 0.0) {
        return Ok(moves.iter().map(|&offset| (offset, rules.price(offset))).collect());
    }
    let (down, right) = moves[0];
    let reach = rules.reach.min(if down == 0 { grid.rows } else { grid.cols } - 1);
    if reach > WIDEST_REACH {
        return Err(Error::TooLarge { limit: WIDEST_REACH, unit: "cells of reach" });
    }
    // A price is an `f64`.
    if rules.is_exact_on(grid) && rules.jump_cost.to_f64() * (reach as f64).powi(2) >= EXACT_BELOW {
        return Err(Error::Overflow);
    }
    memory::check(512 * reach as u128)?;
    let jump = |aside: isize| {
        let width = aside.abs().pow(if rules.jump_power == JumpPower::Squared { 2 } else { 1 });
        (if down == 0 { (aside, right) } else { (down, aside) }, rules.jump_cost.to_f64() * width as f64)
    };
    Ok(std::iter::once(0).chain((1..=reach as isize).flat_map(|width| [-width, width])).map(jump).collect())
}

impl Step {
    fn new(rules: &Rules, grid: &Grid, way: Move, backward: bool) -> Self {
        let Move { parts, axes, spacing, weight, price, priced } = way;
        let offset = offset_of(parts, axes);
        // Cells come counted from the one that the path leaves.
        let entered = if backward { (0, 0) } else { offset };
        let pair = |plane, cells: [Offset; 2], factor| Pair {
            plane,
            cells: cells.map(|(row, col)| (row - entered.0, col - entered.1)),
            factor,
        };
        let mut pairs = Vec::new();
        let ends = pair(0, [(0, 0), offset], 0.0).cells;
        let relief = grid.ground.and_then(|ground| Relief::of(ground, 1 + grid.prices.len(), offset, ends));
        let line = (rules.cost == Cost::Distance || !rules.cut_corners)
            .then(|| Line::of(parts, axes, !rules.cut_corners));
        match (rules.cost, &line) {
            (Cost::Distance, Some(Line { crossed, .. })) => {
                let length = match grid.ground {
                    _ if relief.is_some() => 1.0,
                    Some(ground) => ground.lengths.of(offset, 0),
                    None => parts
                        .iter()
                        .zip(spacing)
                        .fold(0.0, |length: f64, (&part, side)| length.hypot(part as f64 * side)),
                };
                for (&(near, share), &(far, _)) in
                    crossed.iter().zip(crossed.iter().rev()).take(crossed.len().div_ceil(2))
                {
                    pairs.push(pair(
                        0,
                        [near, far],
                        weight * length * share * if near == far { 0.5 } else { 1.0 },
                    ));
                }
            }
            (Cost::Bottleneck, _) => pairs.push(pair(0, [entered; 2], 0.5)),
            _ => {
                pairs.push(pair(0, [offset; 2], weight / 2.0));
                pairs.extend(backward.then(|| pair(0, [entered; 2], 0.0)));
            }
        }
        let touched = line.iter().flat_map(|line| &line.touched);
        pairs.extend(touched.map(|&cells| pair(0, cells, 0.0)));
        pairs.extend(priced.map(|index| pair(1 + index, [offset; 2], 0.5)));
        Self {
            offset: if backward { (-offset.0, -offset.1) } else { offset },
            pairs,
            relief,
            price,
            gates: Vec::new(),
        }
    }
}
