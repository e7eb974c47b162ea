//! Checks a line of straight segments, and integrates the values along it.

use bestpath_base::Sum;

use super::geometry::{cost_on_map, height_along, right_angles, stretch_cost};
use super::moves::within;
use crate::model::grid::{Cell, Grid};
use crate::model::offsets::Offset;
use crate::model::rules::Rules;
use crate::model::state::TURN_TOLERANCE;

/// The integral along a line, or `None` if it meets a wall, turns too sharply, or is barred by a slope.
pub(crate) fn line_total(grid: &Grid, rules: &Rules, vertices: &[Cell]) -> Option<f64> {
    grid.open_value(*vertices.first()?, true)?;
    let (mut total, mut heading) = (Sum::default(), rules.state.heading);
    for pair in vertices.windows(2) {
        let step = rules.wrap.between(grid.shape(), pair[0], pair[1]);
        let degrees =
            heading.replace(step).map_or(0.0, |before| 90.0 * right_angles(grid, rules, before, step));
        if step == (0, 0) || rules.state.max_turn.is_some_and(|limit| degrees > limit + TURN_TOLERANCE) {
            return None;
        }
        total += segment_total(grid, rules, pair[0], step)?;
    }
    Some(total.value())
}

/// The integral along one segment. It is cut at each centre that it passes, so that a run of steps by one move costs
/// the same as a segment as it does in a path.
pub(crate) fn segment_total(grid: &Grid, rules: &Rules, from: Cell, (down, right): Offset) -> Option<f64> {
    if rules.offsets.as_slice().contains(&(down, right)) {
        return part_total(grid, rules, from, (down, right));
    }
    let (mut count, mut rest) = (down.abs(), right.abs());
    while rest > 0 {
        (count, rest) = (rest, count % rest);
    }
    let mut total = Sum::default();
    for done in 0..count {
        let step = (down / count, right / count);
        total += part_total(
            grid,
            rules,
            rules.wrap.step(grid.shape(), from, (done * step.0, done * step.1)),
            step,
        )?;
    }
    Some(total.value())
}

/// The integral along a move, or between two centres with no other centre between them.
fn part_total(grid: &Grid, rules: &Rules, from: Cell, step: Offset) -> Option<f64> {
    let is_move = rules.offsets.as_slice().contains(&step);
    let (pieces, mut total, mut touched_walls) = (step.0.abs().max(step.1.abs()), Sum::default(), 0);
    for (offset, enters, leaves) in cells_met(step) {
        let cell = rules.wrap.step(grid.shape(), from, offset);
        if enters == leaves && rules.cut_corners {
            // Unless it is a move, the part passes at most one corner. Two walls there are a gap that only a move may use.
            touched_walls += u8::from(!is_move && grid.open_value(cell, true).is_none());
            if touched_walls == 2 && !rules.has_move_along(step) {
                return None;
            }
            continue;
        }
        let value = grid.open_value(cell, true)?.to_f64();
        if is_move {
            total += (leaves - enters) * value;
            continue;
        }
        let (height, width) = rules.spacing();
        let by_spacing = || (step.0 as f64 * height).hypot(step.1 as f64 * width);
        let length = grid.metric.map_or_else(by_spacing, |metric| metric.length_in_row(cell.0, step));
        let Some(slope) = grid.slope_cost else {
            total += (leaves - enters) * length * value;
            continue;
        };
        // The slope is constant along each of the equal pieces, and a cell can hold parts of two.
        let count = pieces as f64;
        for piece in (enters * count) as isize..pieces.min((leaves * count).ceil() as isize) {
            let share = leaves.min((piece + 1) as f64 / count) - enters.max(piece as f64 / count);
            let [before, after] =
                [piece, piece + 1].map(|done| height_along(slope, rules, from, step, (done, pieces)));
            if share > 0.0 {
                total += share * count * stretch_cost(&slope.rule, value, length / count, after? - before?)?;
            }
        }
    }
    let total = if is_move { cost_on_map(grid, rules, from, step, total.value())? } else { total.value() };
    total.is_finite().then_some(total)
}

/// The cells that a segment meets, with the times from 0 to 1 at which it enters and leaves each. The two times are
/// equal where it only touches a corner.
fn cells_met((down, right): Offset) -> impl Iterator<Item = (Offset, f64, f64)> {
    (0..=down.abs()).flat_map(move |row| {
        let (from, until) = within(row, down);
        let across = right.abs() as f64;
        let cols = (from * across).floor() as isize..=right.abs().min((until * across).ceil() as isize);
        cols.filter_map(move |col| {
            let (enters, leaves) = within(col, right);
            let (enters, leaves) = (from.max(enters), until.min(leaves));
            (enters <= leaves).then_some(((row * down.signum(), col * right.signum()), enters, leaves))
        })
    })
}
