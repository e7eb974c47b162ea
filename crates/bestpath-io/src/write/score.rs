//! How a user's path compares with the best.

use std::io::{self, Write};

use bestpath::{Goal, Number, Solution, Violation};
use serde::Serialize;

use super::json::{self, Exact};

/// Compares a user's valid path with the best one known, which may be the user's.
pub struct Comparison {
    pub total: Number,
    pub best: Number,
    pub bound: Number,
    /// By how much `total` is worse than `best`, if it is worse.
    pub shortfall: Option<Number>,
}

impl Comparison {
    pub fn new(total: Number, found: &Solution, goal: Goal) -> Self {
        let behind = if goal == Goal::Max { total < found.total() } else { total > found.total() };
        let best = if behind { found.total() } else { total };
        let proven = found.is_optimal() || difference(best, found.bound()).is_none();
        Self {
            total,
            best,
            bound: if proven { best } else { found.bound() },
            shortfall: difference(total, best),
        }
    }

    /// `None` where the path is neither beaten nor proven to be the best.
    fn is_optimal(&self) -> Option<bool> {
        (self.shortfall.is_some() || self.best == self.bound).then_some(self.shortfall.is_none())
    }
}

/// How far apart two totals are, unless that is nothing or only rounding.
fn difference(a: Number, b: Number) -> Option<Number> {
    if let (Number::Int(a), Number::Int(b)) = (a, b) {
        return (a != b).then(|| Number::Int(a.saturating_sub(b).saturating_abs()));
    }
    let (a, b) = (a.to_f64(), b.to_f64());
    let is_rounding = (a - b).abs() <= 1e-12 * a.abs().min(b.abs());
    (!is_rounding).then(|| Number::Float((a - b).abs()))
}

#[derive(Serialize)]
struct ScoreReport {
    valid: bool,
    optimal: Option<bool>,
    total: Option<Exact>,
    best: Option<Exact>,
    bound: Option<Exact>,
    fault: Option<String>,
    step: Option<usize>,
}

/// Writes the JSON of `score`.
pub fn write_score(out: &mut dyn Write, verdict: &Result<Comparison, Violation>) -> io::Result<()> {
    let (valid, fault) = (verdict.as_ref().ok(), verdict.as_ref().err());
    let report = ScoreReport {
        valid: valid.is_some(),
        optimal: valid.and_then(Comparison::is_optimal),
        total: valid.map(|valid| Exact(valid.total)),
        best: valid.map(|valid| Exact(valid.best)),
        bound: valid.map(|valid| Exact(valid.bound)),
        fault: fault.map(Violation::to_string),
        step: fault.map(|fault| fault.step),
    };
    json::write(out, &report).and_then(|()| writeln!(out))
}
