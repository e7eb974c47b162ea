//! First paths from problems with fewer moves. Such a path is valid under all the moves, and far quicker to find.

use std::time::Duration;

use bestpath_base::memory;

use super::grid_graph::GridGraph;
use super::incumbent::{Clock, Incumbent};
use crate::input::{CheckedProblem, Found};
use crate::model::error::Error;
use crate::model::moves::Moves;
use crate::options::Options;
use crate::result::solution::Method;
use crate::{planner, solve};

/// On a grid with fewer cells, local search soon beats the paths of [`four_moves`].
pub(super) const MANY_CELLS: usize = 100_000;
/// The share of the time after which [`without_one_direction`] settles for the path that it has.
const RETRY_SHARE: f64 = 0.5;
/// The share of the time for searching with four moves, when the problem has more.
const FOUR_MOVES_SHARE: f64 = 0.7;
/// The search with four moves improves little after this time.
const SECONDS_PER_CELL: f64 = 1e-5;

/// The best path that never goes up, or never left, down or right. Each of these four problems is easy. The time
/// limit applies only once one of them has given a path.
pub(super) fn without_one_direction(problem: &CheckedProblem, clock: Clock) -> Result<Option<Found>, Error> {
    let mut best: Option<Found> = None;
    for direction in [(-1, 0), (0, -1), (1, 0), (0, 1)] {
        let moves = problem
            .rules
            .moves()
            .map(|step| if step.0 * direction.0 + step.1 * direction.1 > 0 { (0, 0) } else { step });
        if moves.offsets().next().is_none() || best.is_some() && clock.used() >= RETRY_SHARE {
            continue;
        }
        let options = if best.is_none() { clock.options.without_progress() } else { clock.until_expired() };
        let rules = problem.rules.clone().with_moves(moves);
        match best_path(&problem.with(problem.grid, &rules), &options) {
            Ok(Some(found)) if best.as_ref().is_none_or(|best| found.gain > best.gain) => best = Some(found),
            other => super::allow_early_stop(other.map(drop))?,
        }
    }
    Ok(best)
}

/// Solves a problem that is not NP-hard, with the engine that the planner chooses.
pub(super) fn best_path(problem: &CheckedProblem, options: &Options) -> Result<Option<Found>, Error> {
    Ok(solve::best_path(problem, planner::for_path(problem)?, options)?.map(|answer| answer.found))
}

/// On a large grid, offers a path that uses only the four straight moves. It comes from `bands` if the problem has
/// just those moves. Otherwise it comes from `windows`, and then gets diagonal steps.
pub(super) fn four_moves(
    problem: &CheckedProblem,
    graph: &GridGraph,
    incumbent: &mut Incumbent,
) -> Result<(), Error> {
    if problem.grid.len() < MANY_CELLS
        || !problem.rules.moves().contains(Moves::FOUR)
        || !incumbent.keep_going(1.0)
    {
        return Ok(());
    } else if problem.rules.moves() == Moves::FOUR {
        return super::bands::solve(graph, incumbent);
    }
    let (rules, options) = (problem.rules.clone().with_moves(Moves::FOUR), incumbent.clock.options);
    let seconds = options.time_limit.as_secs_f64() * (FOUR_MOVES_SHARE - incumbent.clock.used());
    let seconds = seconds.clamp(0.0, SECONDS_PER_CELL * problem.grid.len() as f64);
    let options = options.without_progress().with_time_limit(Duration::from_secs_f64(seconds));
    if let Some(outcome) = super::run(&problem.with(problem.grid, &rules), &[Method::Windows], &options)? {
        incumbent.offer(graph, with_diagonals(graph, &graph.indexes(outcome.found.path.cells())?)?);
    }
    Ok(())
}

/// Improves a path in one pass. It skips a corner cell if the diagonal step gains more, and inserts a free
/// neighbouring cell if that gains more.
pub(super) fn with_diagonals(graph: &GridGraph, path: &[u32]) -> Result<Vec<u32>, Error> {
    let gain = |from: usize, to: usize| {
        let direction = graph.arcs_from(from).find(|&direction| graph.step(from, direction) == to);
        direction.map_or(f64::NEG_INFINITY, |direction| graph.step_gain_f64(from, direction))
    };
    let (mut taken, mut better) = (memory::zeroed::<bool>(graph.len())?, vec![path[0]]);
    path.iter().for_each(|&index| taken[index as usize] = true);
    for (place, to) in path.iter().map(|&index| index as usize).enumerate().skip(1) {
        let from = better[better.len() - 1] as usize;
        if path
            .get(place + 1)
            .is_some_and(|&next| gain(from, next as usize) > gain(from, to) + gain(to, next as usize))
        {
            continue;
        }
        let mut beside = (0..graph.directions).map(|direction| graph.step(from, direction));
        if let Some(free) = beside.find(|&free| {
            !taken[free] && graph.gains[free] > 0.0 && gain(from, free) + gain(free, to) > gain(from, to)
        }) {
            taken[free] = true;
            memory::push(&mut better, free as u32)?;
        }
        memory::push(&mut better, to as u32)?;
    }
    Ok(better)
}
