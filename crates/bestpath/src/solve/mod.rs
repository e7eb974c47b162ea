//! Runs the exact engine that the planner has chosen.

mod count;
mod graph;
mod layers;
pub(crate) mod surface;

use graph::GraphSolver;
use layers::LayerSolver;
use surface::Surface;

use crate::engines::rows::{self, RowEngine, Table};
use crate::engines::subgoals::{self, Board, Outcome, Scratch};
use crate::engines::{dial, parity};
use crate::graph::Sources;
use crate::input::load::ValueRange;
use crate::input::range::SumBounds;
use crate::input::{CheckedProblem, Found};
use crate::model::error::Error;
use crate::model::number::Number;
use crate::options::Options;
use crate::planner::Engine;
use crate::result::count::Count;
use crate::result::path::Path;
use crate::result::solution::{Method, Solution};
use crate::result::tree_links::TreeLinks;
use crate::verify::Verifier;

/// A path that has not been verified yet.
pub(crate) struct Answer {
    pub found: Found,
    /// The method that really ran.
    pub method: Method,
    pub bounds: SumBounds,
    /// Unless the path is proven to be the best, a gain that no path can beat.
    pub upper_bound: Option<Number>,
}

impl Answer {
    /// A best path of a problem whose grid has this `range`.
    pub fn best(problem: &CheckedProblem, found: Found, method: Method, range: ValueRange) -> Self {
        Self {
            found,
            method,
            bounds: SumBounds::of(problem.rules, &problem.grid, range.into()),
            upper_bound: None,
        }
    }

    pub fn verified_by(self, verifier: &Verifier) -> Result<Solution, Error> {
        let Self { found, method, bounds, upper_bound } = self;
        let (total, history) = (verifier.confirm(&found, bounds)?, verifier.history(&found.path)?);
        let bound = upper_bound.map_or(total, |gain| gain.negate_if(verifier.rules.minimises()));
        let rounding = bounds.rounding(total);
        Ok(Solution { path: found.path, total, bound, method, rounding, history, reached: true, line: None })
    }

    /// A best path whose gain may have been summed in `f64`, even if it is `exact`.
    pub fn summed(path: Path, gain: Number, exact: bool, method: Method, bounds: SumBounds) -> Self {
        let gain = match gain {
            Number::Float(whole) if exact => Number::Int(whole as i128),
            gain => gain,
        };
        Self { found: Found { path, gain }, method, bounds, upper_bound: None }
    }
}

/// The result of a search for a field.
pub(crate) struct FieldData {
    pub surface: Surface,
    pub links: Option<TreeLinks>,
    pub method: Method,
    pub bounds: SumBounds,
    /// Whether totals are integers.
    pub exact: bool,
}

/// Calls a method with a graph in `f64`, and again in `i128` if an integer problem outgrows that.
macro_rules! widening {
    ($solver:ident.$method:ident($($argument:expr),*)) => {
        match $solver.$method(&$solver.graph::<f64>(), $($argument),*) {
            Err(Error::Overflow) if $solver.exact => $solver.$method(&$solver.graph::<i128>(), $($argument),*),
            result => result,
        }
    };
}
use widening;

/// The best path, or `None` if there is no path.
pub(crate) fn best_path(
    problem: &CheckedProblem,
    engine: Engine,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    let starts = Sources::Places(&problem.starts);
    let answer = |found, method, range| Answer::best(problem, found, method, range);
    Ok(match engine {
        Engine::Rows { moves, orientation } => RowEngine::new(problem, moves, orientation)?
            .solve(options)?
            .map(|(found, range)| answer(found, rows::method(moves, orientation), range)),
        Engine::Dial(range) => {
            dial::solve(problem, range, options)?.map(|found| answer(found, Method::DijkstraBuckets, range))
        }
        Engine::Subgoals(range) => {
            let ends = [&problem.starts, &problem.ends].map(|cells| cells.single().unwrap_or_default());
            let board = Board::new(problem.grid, problem.rules)?;
            match subgoals::solve(
                (&board, None),
                ends,
                range.values.highest,
                &mut Scratch::default(),
                options,
            )? {
                Outcome::Found(found) => Some(answer(found, Method::Subgoals, range.values)),
                Outcome::NoPath => None,
                Outcome::TooLong => best_path(problem, Engine::Tiles(range), options)?,
            }
        }
        Engine::Parity { range, start } => {
            Some(answer(parity::solve(problem, range, start, options)?, Method::Parity, range))
        }
        Engine::Layers(range, settling) => {
            LayerSolver::new(problem, (range, settling), starts, false, options)?.solve()?
        }
        _ => GraphSolver::new(problem, engine, starts, false, options)?.solve(false)?.0,
    })
}

/// The best total at every cell and, if asked, the best path from the same search.
pub(crate) fn surface(
    problem: &CheckedProblem,
    engine: Engine,
    with_path: bool,
    options: &Options,
) -> Result<(Option<Answer>, Vec<f64>), Error> {
    let starts = Sources::Places(&problem.starts);
    match engine {
        Engine::Rows { moves, orientation } => {
            let ([surface], found) =
                RowEngine::new(problem, moves, orientation)?.tables([Table::Best], with_path, options)?;
            let method = rows::method(moves, orientation);
            Ok((found.map(|(found, range)| Answer::best(problem, found, method, range)), surface))
        }
        Engine::Acyclic(_) | Engine::Tiles(_) | Engine::Dijkstra(_) if with_path => {
            GraphSolver::new(problem, engine, starts, false, options)?.solve(true)
        }
        _ => {
            let answer = if with_path { best_path(problem, engine, options)? } else { None };
            Ok((
                answer,
                field(problem, engine, (starts, false), f64::NEG_INFINITY, false, options)?.surface.totals,
            ))
        }
    }
}

/// The totals of the cells whose gain is at least `floor` and, if asked, their paths. A `backward` search runs against
/// the moves.
pub(crate) fn field(
    problem: &CheckedProblem,
    engine: Engine,
    (sources, backward): (Sources, bool),
    floor: f64,
    with_paths: bool,
    options: &Options,
) -> Result<FieldData, Error> {
    match engine {
        Engine::Layers(range, settling) => {
            LayerSolver::new(problem, (range, settling), sources, backward, options)?.field(floor, with_paths)
        }
        _ => GraphSolver::new(problem, engine, sources, backward, options)?.field(floor, with_paths),
    }
}

/// The number of best paths, or of all paths.
pub(crate) fn count(
    problem: &CheckedProblem,
    engine: Engine,
    only_best: bool,
    options: &Options,
) -> Result<Count, Error> {
    let starts = Sources::Places(&problem.starts);
    match engine {
        Engine::Layers(range, settling) => {
            LayerSolver::new(problem, (range, settling), starts, false, options)?.count(only_best)
        }
        _ => GraphSolver::new(problem, engine, starts, false, options)?.count(only_best),
    }
}
