//! What is said of a result: its status, its warnings and its JSON.

use std::fmt::Display;
use std::io::{self, Write};

use bestpath::{Count, Goal, Number, Problem, Solution, Violation};

use super::json;

/// The word for how good a result is.
pub fn status(solution: Option<&Solution>) -> &'static str {
    match solution {
        Some(solution) if solution.is_optimal() => "optimal",
        Some(_) => "bounded",
        None => "no-path",
    }
}

/// What to say where [`Solution::rounding`] may be all that there is to a total.
pub fn rounding_warning(total: Number, rounding: f64) -> Option<String> {
    (rounding > total.to_f64().abs()).then(|| {
        format!(
            "values of both signs cancel, so rounding may hide a path that is better by up to {rounding:.1e}, which is \
             more than the total {total}; make walls of huge values, or use integers, which are exact"
        )
    })
}

/// The JSON of a solve. A count is a string, since it can have any size.
pub fn write_solution(
    out: &mut dyn Write,
    problem: &Problem,
    solution: Option<&Solution>,
    count: Option<&Count>,
) -> io::Result<()> {
    let entries: [(&str, &dyn Display); 7] = [
        ("status", &json::string(status(solution))),
        ("total", &json::number(solution.map(Solution::total))),
        ("bound", &json::number(solution.map(Solution::bound))),
        ("method", &json::string(solution.map_or(problem.plan().method(), Solution::method))),
        ("shape", &json::pair(problem.grid().shape())),
        ("path", &json::Cells(solution.map(Solution::path))),
        ("count", &count.map(json::string).unwrap_or_default()),
    ];
    writeln!(out, "{}", json::Object(&entries[..entries.len() - usize::from(count.is_none())]))
}

/// A valid path beside the best that is known, which may be that path itself.
pub struct Comparison {
    pub total: Number,
    pub best: Number,
    pub bound: Number,
    /// How far `total` is behind `best`, where it is.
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

/// The JSON of a score.
pub fn write_score(out: &mut dyn Write, verdict: &Result<Comparison, Violation>) -> io::Result<()> {
    let (valid, fault) = (verdict.as_ref().ok(), verdict.as_ref().err());
    let or_null = |text: Option<String>| text.unwrap_or("null".into());
    let object = json::Object(&[
        ("valid", &valid.is_some()),
        ("optimal", &or_null(valid.and_then(Comparison::is_optimal).map(|optimal| optimal.to_string()))),
        ("total", &json::number(valid.map(|valid| valid.total))),
        ("best", &json::number(valid.map(|valid| valid.best))),
        ("bound", &json::number(valid.map(|valid| valid.bound))),
        ("fault", &or_null(fault.map(json::string))),
        ("step", &or_null(fault.map(|fault| fault.step.to_string()))),
    ]);
    writeln!(out, "{object}")
}
