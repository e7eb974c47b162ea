//! The NP-hard problems: some step gains, and the moves can go round in a circle.
//!
//! The rest of the solver uses only [`Strategy`] and [`stray_cell`]. In the other direction, the methods here
//! state easier problems and hand them to the planner, as any caller would.
//!
//! Every method improves one shared *incumbent*, which is the best path and the best upper bound so far. The solver
//! therefore has a valid answer whenever time runs out.

mod anneal;
mod bands;
mod branch;
mod colours;
mod cover;
mod detours;
mod first_path;
mod frontier;
mod grid_graph;
mod incumbent;
mod junctions;
mod lagrangian;
mod path_edges;
mod prune;
mod restricted;
mod search;
mod smooth_max;
mod walks;
mod windows;

#[cfg(test)]
mod tests;

use first_path::FirstPath;
use grid_graph::GridGraph;
use incumbent::{Clock, Incumbent};

use crate::input::load::ValueRange;
use crate::input::{CheckedProblem, Found};
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::rules::Cost;
use crate::options::Options;
use crate::result::path::Path;
use crate::result::solution::Method;
use crate::solve::Answer;
use crate::verify::Verifier;

/// The methods to try on a problem, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    methods: &'static [Method],
    range: ValueRange,
    /// Whether the frontier method has a fair chance to finish.
    is_narrow: bool,
}

impl Strategy {
    pub fn new(problem: &CheckedProblem, range: ValueRange) -> Result<Self, Error> {
        // Exact totals are promised up to 2^62, and the extra 0.1% allows for the rounding of the magnitude.
        if problem.is_exact() && range.magnitude() * problem.grid.len() as f64 > 2f64.powi(62) * 1.001 {
            return Err(Error::Overflow);
        }
        let all_gain = problem.rules.cost == Cost::Cells && range.lowest >= 0.0 && !range.walls;
        let joins_two_cells = || {
            problem
                .sole(&problem.starts)
                .zip(problem.sole(&problem.ends))
                .is_some_and(|(start, end)| start != end)
        };
        let methods: &[Method] = match problem.rules.moves() {
            Moves::FOUR if all_gain && joins_two_cells() => {
                &[Method::Cover, Method::Frontier, Method::Junctions, Method::Windows]
            }
            Moves::FOUR => &[Method::Frontier, Method::Walks, Method::Junctions, Method::Windows],
            _ => &[Method::Walks, Method::Search],
        };
        Ok(Self { methods, range, is_narrow: problem.grid.rows.min(problem.grid.cols) <= frontier::WIDE })
    }

    /// The first method that is likely to do more than give up.
    pub fn likely_method(self) -> Method {
        match self.methods {
            [Method::Frontier, ..] if !self.is_narrow => Method::Windows,
            [Method::Walks, next, ..] => *next,
            methods => methods[0],
        }
    }

    /// The best path that the time limit allows, or `None` if it is proven that there is no path.
    pub fn solve(self, problem: &CheckedProblem, options: &Options) -> Result<Option<Answer>, Error> {
        Ok(run(problem, self.methods, options)?.map(|Outcome { found, method, bound }| Answer {
            upper_bound: bound,
            ..Answer::best(problem, found, method, self.range)
        }))
    }
}

/// The first cell with a positive gain, if all such cells have the same value. That value may be a no-data code that
/// the user forgot to declare.
pub(crate) fn stray_cell(problem: &CheckedProblem) -> Option<Cell> {
    let gain = |cell| problem.gain(cell).filter(|gain| gain.to_f64() > 0.0);
    let mut gaining = problem.grid.cells().filter_map(|cell| Some((cell, gain(cell)?)));
    let (first, value) = gaining.next()?;
    // Under max, many equal positive values are more likely the data than a code for missing data.
    let most = if problem.rules.minimises() { usize::MAX } else { problem.grid.len() / 100 };
    gaining.enumerate().all(|(more, (_, other))| other == value && more < most).then_some(first)
}

/// The best path found and the method that ran last. `bound` is an upper bound, or `None` if the path is optimal.
struct Outcome {
    found: Found,
    method: Method,
    bound: Option<Number>,
}

/// Runs `methods` in turn until the path is proven optimal or time is up.
fn run(problem: &CheckedProblem, methods: &[Method], options: &Options) -> Result<Option<Outcome>, Error> {
    let clock = Clock::start(options, problem.grid.len());
    let mut graph = GridGraph::new(problem)?;
    // Only the heuristics profit from a good first path. `Cover` builds its own.
    let warm_start =
        methods[0] != Method::Cover && matches!(methods.last(), Some(Method::Windows | Method::Search));
    let Some(FirstPath { mut incumbent, least_loss, seed_path }) =
        first_path::find(problem, &graph, clock, warm_start)?
    else {
        return Ok(None);
    };
    if Verifier::of(problem).walk_cells(&mut options.known_path.iter().copied()).is_ok() {
        incumbent.offer(&graph, graph.indexes(options.known_path.iter().copied())?);
    }
    if warm_start {
        allow_early_stop(restricted::four_moves(problem, &graph, &mut incumbent))?;
    }

    let symmetric = problem.rules.moves().map(|(down, right)| (-down, -right)) == problem.rules.moves();
    // A grid without walls has no dead end, so pruning a large one would waste time.
    let mut pruned =
        symmetric && problem.grid.len() >= restricted::MANY_CELLS && graph.open == problem.grid.len();
    for &method in methods {
        if !incumbent.keep_going(1.0) {
            break;
        }
        incumbent.method = method;
        let mut attempt = || {
            if method != Method::Cover && !std::mem::replace(&mut pruned, true) {
                prune::prune(&mut graph, symmetric, clock)?;
                incumbent.offer_bound(first_path::bound(&graph, least_loss));
            }
            match method {
                _ if !incumbent.keep_going(1.0) => Ok(()),
                Method::Cover => colours::solve(&graph, &mut incumbent),
                Method::Frontier => frontier::solve(&graph, &mut incumbent),
                Method::Junctions => junctions::solve(&graph, &mut incumbent),
                Method::Walks => walks::solve(&graph, &mut incumbent),
                Method::Windows => windows::solve(problem, &graph, &mut incumbent),
                _ => search::solve(problem, &graph, symmetric, seed_path.as_deref(), &mut incumbent),
            }
        };
        allow_early_stop(attempt())?;
    }
    if problem.is_exact() && incumbent.gain > incumbent.bound {
        let Incumbent { gain, bound, .. } = incumbent;
        return Err(Error::Internal(format!("a path gains {gain}, past the bound {bound}")));
    }
    let cell = |&index: &u32| graph.cell(index as usize);
    let path = Path::from_cells(cell(&incumbent.path[0]), incumbent.path[1..].iter().map(cell))?;
    let bound = (!incumbent.is_proven()).then_some(incumbent.bound);
    Ok(Some(Outcome { found: Found { path, gain: incumbent.gain }, method: incumbent.method, bound }))
}

/// Ignores running out of memory or time, since the incumbent still holds a valid path and a true bound.
fn allow_early_stop(result: Result<(), Error>) -> Result<(), Error> {
    match result {
        Err(Error::OutOfMemory { .. } | Error::Cancelled) => Ok(()),
        other => other,
    }
}
