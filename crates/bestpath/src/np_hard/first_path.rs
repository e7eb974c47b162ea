//! A first path and a first bound, from the problem with every positive gain set to zero.
//!
//! With only the losses left, Dijkstra finds the path that loses least, or proves that there is no
//! path. No path can do better than to lose that little and still collect every gain.

use bestpath_base::memory;

use super::grid_graph::{GridGraph, OPEN};
use super::incumbent::{Clock, Incumbent};
use super::restricted::{self, MANY_CELLS};
use crate::input::{CheckedProblem, Found};
use crate::model::element::Element;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::number::Number;
use crate::model::rules::{Cost, Goal, Rules};
use crate::options::Options;

pub(super) struct FirstPath<'a> {
    pub incumbent: Incumbent<'a>,
    /// The gain of the path that loses least, or 0 if that search was skipped. It is never positive.
    pub least_loss: Number,
    /// On a small grid, the path that annealing starts from. It is short, which leaves it room to grow.
    pub seed_path: Option<Vec<u32>>,
}

/// Returns `None` if there is no path. With `warm_start`, the problems with fewer moves are solved first. Once they
/// give a path, the time limit may interrupt everything else.
pub(super) fn find<'a>(
    problem: &CheckedProblem,
    graph: &GridGraph,
    clock: Clock<'a>,
    warm_start: bool,
) -> Result<Option<FirstPath<'a>>, Error> {
    let narrow = if warm_start { restricted::without_one_direction(problem, clock)? } else { None };
    let least = match &narrow {
        None => least_loss(problem, graph, &clock.options.without_progress())?,
        // On a large grid with a path that gains, the least loss would tighten the bound too little to be worth a
        // search.
        Some(found) if clock.expired() || problem.grid.len() >= MANY_CELLS && found.gain.to_f64() > 0.0 => {
            None
        }
        Some(_) => least_loss(problem, graph, &clock.until_expired())
            .or_else(|error| super::allow_early_stop(Err(error)).map(|()| None))?,
    };
    let loss = least.as_ref().map_or(zero(problem), |found| found.gain);
    let mut paths = least.iter().chain(&narrow).map(|found| graph.indexes(found.path.cells()));
    let Some(first) = paths.next() else { return Ok(None) };
    let mut incumbent = Incumbent::new(clock, graph, first?, bound(graph, loss), problem.rules.minimises());
    let seed_path = (problem.grid.len() < MANY_CELLS).then(|| memory::copied(&incumbent.path)).transpose()?;
    for path in paths {
        incumbent.offer(graph, path?);
    }
    Ok(Some(FirstPath { incumbent, least_loss: loss, seed_path }))
}

fn zero(problem: &CheckedProblem) -> Number {
    if problem.is_exact() { 0.into() } else { 0.0.into() }
}

fn least_loss(
    problem: &CheckedProblem,
    graph: &GridGraph,
    options: &Options,
) -> Result<Option<Found>, Error> {
    // If no cell loses, any path will do, and the cheap integer search finds one on a float grid too.
    if graph.gains.iter().all(|&gain| gain >= 0.0) {
        let found =
            search(problem, graph, |_| 0i8, 1, problem.rules.clone().with_cost(Cost::Cells), options)?;
        Ok(found.map(|found| Found { gain: zero(problem), ..found }))
    } else if problem.is_exact() {
        search(problem, graph, |index| graph.exact[index].min(0), 1, problem.rules.clone(), options)
    } else {
        search(problem, graph, |index| graph.gains[index].min(0.0), 1.0, problem.rules.clone(), options)
    }
}

/// The path that loses least under `rules`, where `loss` gives each open cell a value of at most 0. `wall` is any
/// positive value of the same type.
pub(super) fn search<T: Element>(
    problem: &CheckedProblem,
    graph: &GridGraph,
    loss: impl Fn(usize) -> T,
    wall: T,
    mut rules: Rules,
    options: &Options,
) -> Result<Option<Found>, Error> {
    let mut losses = memory::filled(graph.len(), wall)?;
    graph.cells_with(OPEN).for_each(|index| losses[index] = loss(index));
    let walls = [wall.into()];
    let grid = Grid::strided(&losses, problem.grid.shape(), graph.index((0, 0)), (graph.width as isize, 1))?;
    rules.goal = Goal::Max;
    restricted::best_path(&problem.with(grid.with_wall_values(&walls), &rules), options)
}

/// The bound, given the gain of the path that loses least. Floats are rounded outward, since the
/// gains and the loss may cancel.
pub(super) fn bound(graph: &GridGraph, least_loss: Number) -> Number {
    match (all_gains(graph), least_loss) {
        (Number::Float(gains), Number::Float(loss)) => {
            (gains + loss + (gains - loss) * 4.0 * f64::EPSILON).into()
        }
        (gains, loss) => Number::sum([gains, loss]),
    }
}

/// The most that all the gaining cells can add to a path.
pub(super) fn all_gains(graph: &GridGraph) -> Number {
    let longest = if graph.distance && graph.directions == 8 { std::f64::consts::SQRT_2 } else { 1.0 };
    if graph.exact.is_empty() {
        Number::sum(graph.gains.iter().map(|gain| (gain.max(0.0) * longest).into()))
    } else {
        graph.exact.iter().map(|&gain| gain.max(0)).sum::<i64>().into()
    }
}
