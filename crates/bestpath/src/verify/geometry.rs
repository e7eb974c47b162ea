//! Lengths, slopes and angles, as the manual defines them.

use std::f64::consts::FRAC_PI_2;

use crate::model::grid::{Cell, Grid};
use crate::model::offsets::Offset;
use crate::model::rules::Rules;
use crate::model::slope::{
    Climb, MINETTI_LOWEST, STEEP_DESCENT, STEEPEST_EXPONENT, STEEPEST_GRADE, SlopeCost, SlopeRule, Walk,
};

/// The engines compute a grade differently, so one that they find just within a limit may be this much beyond it here.
const GRADE_TOLERANCE: f64 = 1e-10;

/// The cost of a step along which the grid has this `mean` value, or `None` if the step is barred.
pub(super) fn cost_on_map(grid: &Grid, rules: &Rules, from: Cell, step: Offset, mean: f64) -> Option<f64> {
    let (height, width) = rules.spacing();
    let by_spacing = || (step.0 as f64 * height).hypot(step.1 as f64 * width);
    let length = grid.metric.map_or_else(by_spacing, |metric| metric.length(from.0, step));
    let Some(slope) = grid.slope_cost else { return Some(mean * length) };

    let pieces = if slope.rule.climb == Climb::Ends { 1 } else { step.0.abs().max(step.1.abs()) };
    let height_after = |piece| height_along(slope, rules, from, step, (piece, pieces));
    let cost = |piece| {
        stretch_cost(
            &slope.rule,
            mean,
            length / pieces as f64,
            height_after(piece + 1)? - height_after(piece)?,
        )
    };
    (0..pieces).map(cost).sum::<Option<f64>>().filter(|cost| cost.is_finite())
}

/// The height after some of the equal pieces of a step, unless it is missing.
pub(super) fn height_along(
    SlopeCost { heights, .. }: &SlopeCost,
    rules: &Rules,
    from: Cell,
    step: Offset,
    (piece, pieces): (isize, isize),
) -> Option<f64> {
    let height_at = |(down, right): (i64, i64)| {
        let cell = rules.wrap.step(heights.shape(), from, (down as isize, right as isize));
        Some(heights.open_value(cell, false)?.to_f64()).filter(|height| height.is_finite())
    };
    // Both parts are counted in `1 / pieces` of a cell, and at least one of them is a whole number of cells.
    let (down, right, pieces) = (piece as i64 * step.0 as i64, piece as i64 * step.1 as i64, pieces as i64);
    let inner = height_at((down / pieces, right / pieces))?;
    let outward = |part: i64| part.signum() * (part.abs() + pieces - 1) / pieces;
    let share = (down.abs() % pieces).max(right.abs() % pieces) as f64 / pieces as f64;
    Some(inner + (height_at((outward(down), outward(right)))? - inner) * share)
}

/// The cost of a stretch of one slope, unless it is barred.
pub(crate) fn stretch_cost(rule: &SlopeRule, value: f64, metres: f64, rise: f64) -> Option<f64> {
    let one_way = |rise: f64| metre_cost(&rule.walk, value, rise / metres).filter(|cost| cost.is_finite());
    let is_allowed = (rise / metres).abs() <= rule.max_grade * (1.0 + GRADE_TOLERANCE);
    let cost =
        if rule.is_symmetric { f64::midpoint(one_way(rise)?, one_way(-rise)?) } else { one_way(rise)? };
    is_allowed.then_some(cost * metres)
}

/// The cost of a horizontal metre.
fn metre_cost(walk: &Walk, value: f64, grade: f64) -> Option<f64> {
    let powers =
        |x: f64, terms: &[f64]| (0..).zip(terms).map(|(power, term)| term * x.powi(power)).sum::<f64>();
    let factor = match *walk {
        Walk::Level => return Some(value),
        Walk::Tobler | Walk::ToblerOffPath => {
            let exponent = 3.5 * (grade + 0.05).abs();
            let kilometres_an_hour = 6.0 * (-exponent).exp() * if *walk == Walk::Tobler { 1.0 } else { 0.6 };
            return (exponent < STEEPEST_EXPONENT).then(|| value * 3.6 / kilometres_an_hour);
        }
        Walk::Langmuir([flat, up, gentle, steep]) => {
            let for_the_rise = match grade {
                0.0.. => up,
                STEEP_DESCENT.. => gentle,
                _ => steep,
            };
            return Some(flat + value + for_the_rise * grade);
        }
        Walk::Table(ref rows) => return table_cost(rows, grade).map(|cost| value * cost),
        Walk::Naismith => 3600.0 / 5000.0 + grade.max(0.0) * 3600.0 / 600.0,
        Walk::Herzog => powers(grade, &[1.64, 19.825, 93.419, -78.199, -517.39, 278.19, 1337.8]),
        Walk::LloberaSluckin => powers(grade, &[2.635, 17.37, 42.37, -21.43, 14.93]),
        Walk::Minetti => {
            powers(grade.max(MINETTI_LOWEST), &[2.5, 19.6, 51.9, -76.8, -58.7, 280.5])
                * (grade / MINETTI_LOWEST).max(1.0)
        }
        Walk::Wheeled(critical) => 1.0 + (grade / critical).powi(2),
    };
    (grade.abs() < STEEPEST_GRADE).then_some(value * factor)
}

fn table_cost(rows: &[[f64; 2]], grade: f64) -> Option<f64> {
    let after = rows.partition_point(|row| row[0] <= grade);
    let around = &rows[after.saturating_sub(1)..rows.len().min(after + 1)];
    let between = if let &[[low, first], [high, second]] = around {
        ((high - grade) * first + (grade - low) * second) / (high - low)
    } else {
        f64::NAN
    };
    let own = around
        .iter()
        .find(|row| (row[0] - grade).abs() <= GRADE_TOLERANCE * grade.abs() && row[1].is_finite());
    Some(between).filter(|cost| cost.is_finite()).or(own.map(|row| row[1]))
}

/// The angle between two steps, in right angles.
pub(crate) fn right_angles(grid: &Grid, rules: &Rules, first: Offset, second: Offset) -> f64 {
    let (height, width) = rules.spacing();
    let vector = |(down, right): Offset| match grid.metric.map(|metric| metric.basis) {
        Some([below, beside]) => [0, 1].map(|axis| down as f64 * below[axis] + right as f64 * beside[axis]),
        None => [right as f64 * width, down as f64 * height],
    };
    let ([x1, y1], [x2, y2]) = (vector(first), vector(second));
    let angle = (x1 * y2 - y1 * x2).abs().atan2(x1 * x2 + y1 * y2) / FRAC_PI_2;
    // The total of an integer problem needs the multiples of half a right angle to be exact.
    let nearest_half = (2.0 * angle).round() / 2.0;
    if (angle - nearest_half).abs() < 1e-15 { nearest_half } else { angle }
}
