//! The planner's choice, as a caller sees it.

use crate::engines::layers::Settling;
use crate::input::CheckedProblem;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::np_hard::Strategy;
use crate::options::Options;
use crate::planner::{self, Engine};
use crate::result::solution::{Method, Solution};
use crate::solve::{self, Answer};
use crate::verify::Verifier;
use crate::{engines, np_hard};

/// Which method a problem will get, and why.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub(crate) engine: Engine,
    /// Only an NP-hard problem has one.
    pub(crate) strategy: Option<Strategy>,
    method: Method,
    stray: Option<Cell>,
    closed: bool,
}

impl Plan {
    pub(crate) fn new(problem: &CheckedProblem) -> Result<Self, Error> {
        if problem.rules.is_closed() {
            let open = problem.rules.without_route();
            return Ok(Self { closed: true, ..Self::new(&problem.with(problem.grid, &open))? });
        }
        let (engine, mut strategy) = (planner::for_path(problem)?, None);
        let method = match engine {
            Engine::Rows { moves, orientation } => engines::rows::method(moves, orientation),
            Engine::Acyclic(_) => Method::Acyclic,
            Engine::Dial(_) => Method::DijkstraBuckets,
            Engine::Subgoals(_) => Method::Subgoals,
            Engine::Tiles(_) => Method::DijkstraTiles,
            Engine::Dijkstra(_) => Method::Dijkstra,
            Engine::Layers(_, Settling::Tiles(_)) => Method::DijkstraTiles,
            Engine::Layers(_, Settling::Dijkstra) => Method::Dijkstra,
            Engine::Layers(_, Settling::Topological) => Method::Acyclic,
            Engine::Parity { .. } => Method::Parity,
            Engine::NpHard(range) => strategy.insert(Strategy::new(problem, range)?).likely_method(),
        };
        Ok(Self {
            engine,
            strategy,
            method,
            stray: strategy.and_then(|_| np_hard::stray_cell(problem)),
            closed: false,
        })
    }

    /// The best open path of the problem for which this plan was made.
    pub(crate) fn solve(
        &self,
        problem: &CheckedProblem,
        options: &Options,
    ) -> Result<Option<Solution>, Error> {
        let answer = match self.strategy {
            Some(strategy) => strategy.solve(problem, options)?,
            None => solve::best_path(problem, self.engine, options)?,
        };
        verified(problem, answer)
    }

    /// The method that will run first. Another may finish the work, above all on an NP-hard problem, and
    /// the solution names that one.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Why that method applies, in words for a person.
    pub fn reason(&self) -> &'static str {
        match self.method {
            Method::Rows => "every move advances one row or column",
            Method::Scans => "one of up, down, left and right is never used",
            Method::Acyclic => "the moves cannot lead back to a cell",
            Method::Dijkstra | Method::DijkstraBuckets | Method::DijkstraTiles | Method::Labels => {
                "no step gains, so a detour never pays"
            }
            Method::Subgoals => "all open cells cost the same, so a best path bends only at walls",
            Method::Parity | Method::Cover => "every cell gains and there are no walls",
            Method::Frontier => "NP-hard, but the grid is narrow",
            Method::Junctions => "NP-hard, but few corridors cross the grid",
            Method::Walks => "NP-hard, but few cells gain",
            Method::Windows => "NP-hard: detours can pay, and the grid is wide",
            Method::Search => "NP-hard: detours can pay, and the moves go every way",
        }
    }

    /// Whether the problem is NP-hard in general, so that the time limit applies and the result may
    /// be only bounded.
    pub fn is_hard(&self) -> bool {
        self.strategy.is_some()
    }

    /// Whether [`Problem::surface`](crate::Problem::surface) works.
    pub fn has_surface(&self) -> bool {
        !self.closed && !matches!(self.engine, Engine::Parity { .. } | Engine::NpHard(_))
    }

    /// The first cell of a stray value that alone makes the problem NP-hard, such as a -1 among
    /// costs. It is often a no-data value that should be a wall.
    pub fn stray(&self) -> Option<Cell> {
        self.stray
    }
}

/// Has the verifier confirm an engine's answer.
pub(crate) fn verified(problem: &CheckedProblem, answer: Option<Answer>) -> Result<Option<Solution>, Error> {
    answer.map(|answer| answer.verified_by(&Verifier::of(problem))).transpose()
}
