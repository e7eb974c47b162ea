//! The formulas of slope costs, for one number or for a vector of them.

use crate::graph::map_cost::Real;
use crate::model::slope::{
    MINETTI_LOWEST, STEEP_DESCENT, STEEPEST_EXPONENT, STEEPEST_GRADE, SlopeRule, Walk,
};

/// A grade that is at its limit but for rounding is allowed.
const ROUNDING: f64 = 1e-12;

/// Minus the cost of a stretch of one slope, given minus the `mean` value along it. It is not finite if the stretch is barred.
#[inline(always)]
pub(super) fn stretch_gain<R: Real>(rule: &SlopeRule, mean: R, length: R, climb: R) -> R {
    let grade = climb / length;
    let mut gain = one_way(&rule.walk, mean, length, climb, grade);
    if rule.is_symmetric {
        gain = (gain + one_way(&rule.walk, mean, length, climb * -1.0, grade * -1.0)) * 0.5;
    }
    // A missing height makes the grade infinite or NaN, so this bars it even where there is no limit.
    size(grade).if_below(
        rule.max_grade * (1.0 + ROUNDING) + f64::MIN_POSITIVE,
        gain,
        gain + f64::NEG_INFINITY,
    )
}

#[inline(always)]
fn size<R: Real>(number: R) -> R {
    number.if_below(0.0, number * -1.0, number)
}

#[inline(always)]
fn one_way<R: Real>(walk: &Walk, mean: R, length: R, climb: R, grade: R) -> R {
    let level = mean * length;
    let factor = match *walk {
        Walk::Level => return level,
        Walk::Tobler | Walk::ToblerOffPath => {
            let exponent = size((grade + 0.05) * 3.5);
            // At the top speed of 6 km/h on a path, a metre takes 0.6 s.
            let gain = level * if matches!(walk, Walk::Tobler) { 0.6 } else { 1.0 } * exp(exponent);
            return exponent.if_below(STEEPEST_EXPONENT, gain, gain + f64::NEG_INFINITY);
        }
        Walk::Langmuir([flat, up, gentle, steep]) => {
            let downhill = grade.if_below(STEEP_DESCENT, climb * steep, climb * gentle);
            return (mean + -flat) * length - grade.if_below(0.0, downhill, climb * up);
        }
        Walk::Table(ref rows) => return level * grade.each(|grade| look_up(rows, grade)),
        Walk::Naismith => grade.if_below(0.0, grade * 0.0, grade * 6.0) + 0.72,
        Walk::Herzog => polynomial(grade, [1337.8, 278.19, -517.39, -78.199, 93.419, 19.825, 1.64]),
        Walk::LloberaSluckin => polynomial(grade, [14.93, -21.43, 42.37, 17.37, 2.635]),
        Walk::Minetti => {
            const TERMS: [f64; 6] = [280.5, -58.7, -76.8, 51.9, 19.6, 2.5];
            grade.if_below(
                MINETTI_LOWEST,
                grade * (polynomial(MINETTI_LOWEST, TERMS) / MINETTI_LOWEST),
                polynomial(grade, TERMS),
            )
        }
        Walk::Wheeled(critical) => grade * grade * (1.0 / (critical * critical)) + 1.0,
    };
    size(grade).if_below(STEEPEST_GRADE, level * factor, level + f64::NEG_INFINITY)
}

/// Horner's rule. The highest power comes first.
#[inline(always)]
fn polynomial<R: Real, const N: usize>(x: R, terms: [f64; N]) -> R {
    let mut sum = x * terms[0] + terms[1];
    for &term in &terms[2..] {
        sum = sum * x + term;
    }
    sum
}

/// It is not finite where the grade is barred.
#[inline(always)]
fn look_up(rows: &[[f64; 2]], grade: f64) -> f64 {
    let slack = ROUNDING * grade.abs();
    let next = rows.partition_point(|row| row[0] < grade - slack);
    match (rows.get(next.wrapping_sub(1)), rows.get(next)) {
        (_, Some(&[own, cost])) if own <= grade + slack => cost,
        (Some(&[low, before]), Some(&[high, after])) => {
            before + (after - before) * ((grade - low) / (high - low))
        }
        _ => f64::INFINITY,
    }
}

/// The exponential from 0 to [`STEEPEST_EXPONENT`]. The platform's own has no vector form, and differs between
/// systems. This sums the series of exp(x / 1024) - 1, and then doubles the argument ten times.
#[inline(always)]
fn exp<R: Real>(x: R) -> R {
    const HALVINGS: u32 = 10;
    let part = x * (1.0 / f64::from(1 << HALVINGS));
    let mut series = part * (1.0 / 39_916_800.0);
    for factorial in [3_628_800.0, 362_880.0, 40_320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0] {
        series = (series + 1.0 / factorial) * part;
    }
    for _ in 0..HALVINGS {
        series = series * (series + 2.0);
    }
    series + 1.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_that_of_the_platform() {
        for x in (0..35_000).map(|i| f64::from(i) / 100.0) {
            let most = if x < 10.0 { 2e-14 } else { 1e-11 };
            assert!((exp(x) / x.exp() - 1.0).abs() < most, "{x}");
        }
    }
}
