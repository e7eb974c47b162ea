//! The status, the warnings and the JSON of a result.

use std::io::{self, Write};

use bestpath::{Cell, Count, Number, Offsets, Problem, Rules, Solution};
use serde::Serialize;

use super::json::{self, Cells, Exact};
use crate::quote;

/// The word for how good a result is.
pub fn status(solution: Option<&Solution>) -> &'static str {
    match solution {
        Some(solution) if solution.is_optimal() => "optimal",
        Some(_) => "bounded",
        None => "no-path",
    }
}

/// A warning, if the rounding error ([`Solution::rounding`]) may be larger than the total itself.
pub fn rounding_warning(total: Number, rounding: f64) -> Option<String> {
    (rounding > total.to_f64().abs()).then(|| {
        format!(
            "values of both signs cancel, so rounding may hide a path that is better by up to {rounding:.1e}, which is \
             more than the total {total}; make walls of huge values, or use integers, which are exact"
        )
    })
}

/// Notes on what the rules allow but is seldom meant. `max_turn` and `closed` are those options as the user spells them.
pub fn rule_notes(rules: &Rules, max_turn: &str, closed: &str) -> Vec<String> {
    let unreachable = rules.unreachable_state().map(|state| {
        format!("no transition leads to the state {}; check the spelling of the states", quote(state))
    });
    let unlimited = rules
        .spends_without_budget()
        .then(|| "there is no budget, so what the transitions spend has no limit".into());
    let turn = turn_note(rules).map(|note| format!("with this {max_turn}, {note}"));
    let open = (rules.wraps_along_fan() && !rules.is_closed()).then(|| {
        format!(
            "wrapping a fan along its own direction does not join the path's two ends; for that, use {closed}"
        )
    });
    [turn, unreachable, unlimited, open].into_iter().flatten().collect()
}

/// A note, if some routes were `found`, but fewer than were `wanted`.
pub fn fewer_routes_note(found: usize, wanted: usize, apart: f64) -> Option<String> {
    let advice = if apart > 0.0 { "; a smaller distance may give more" } else { "" };
    (1..wanted)
        .contains(&found)
        .then(|| format!("found only {found} of {wanted} routes that are {apart} apart{advice}"))
}

fn turn_note(rules: &Rules) -> Option<String> {
    let (moves, degrees) = rules.barred_turn(None)?;
    let [first, second] =
        moves.map(|offset| Offsets::new([offset]).map(|one| one.to_string()).unwrap_or_default());
    let enough = (degrees * 100.0).round() / 100.0;
    Some(format!(
        "no path can turn between the neighbouring directions {first} and {second}, which are {enough} degrees apart; \
         allow a larger turn, or use more moves"
    ))
}

#[derive(Serialize)]
struct SolutionReport<'a> {
    status: &'a str,
    total: Option<Exact>,
    bound: Option<Exact>,
    method: String,
    shape: (usize, usize),
    path: Option<Cells<'a>>,
    /// It is a string because a count can have any size.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spent: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<&'a [Cell]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reached: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<&'a [Cell]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line_total: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<Vec<SolutionReport<'a>>>,
}

impl<'a> SolutionReport<'a> {
    fn new(problem: &Problem, solution: Option<&'a Solution>) -> Self {
        Self {
            status: status(solution),
            total: solution.map(Solution::total).map(Exact),
            bound: solution.map(Solution::bound).map(Exact),
            method: solution.map_or(problem.plan().method(), Solution::method).to_string(),
            shape: problem.grid().shape(),
            path: solution.map(Solution::path).map(Cells),
            count: None,
            states: solution.and_then(Solution::states),
            spent: solution.and_then(Solution::spent),
            broken: solution.and_then(Solution::broken),
            reached: problem.rules().or_nearest().then(|| solution.is_some_and(Solution::reached)),
            line: solution.and_then(Solution::line),
            line_total: solution.and_then(Solution::line_total),
            alternatives: None,
        }
    }
}

/// Writes the JSON of `solve`. The first of the `routes` is the best, and all are listed only `as_alternatives`.
pub fn write_solution(
    out: &mut dyn Write,
    problem: &Problem,
    (routes, as_alternatives): (&[Solution], bool),
    count: Option<&Count>,
) -> io::Result<()> {
    let all = routes.iter().map(|route| SolutionReport::new(problem, Some(route)));
    let report = SolutionReport {
        count: count.map(Count::to_string),
        alternatives: as_alternatives.then(|| all.collect()),
        ..SolutionReport::new(problem, routes.first())
    };
    json::write(out, &report).and_then(|()| writeln!(out))
}
