//! Solves one grid or many.

use std::slice::from_ref;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bestpath::{Cell, Count, Error, Goal, Grid, Offsets, Options, Problem};
use bestpath_base::{OutOfMemory, memory, threads};
use bestpath_io::write::report::fewer_routes_note;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::arrays::{Arrays, to_array};
use crate::errors::{raise, raise_about};
use crate::rules::Rules;
use crate::solution::Spelled;
use crate::work::{FEW_CELLS, detached, interruptible};

/// What a grid costs before its first cell, in cells.
const SET_UP: usize = 200;

#[derive(Clone, Copy, FromPyObject)]
pub struct Request {
    time_limit: f64,
    /// 0 for all cores.
    threads: usize,
    surface: bool,
    counts: bool,
    /// Whether the count is of all paths, and not only of the best.
    counts_all: bool,
    /// Whether the user has been told why a grid is NP-hard.
    warned: bool,
}

#[allow(clippy::large_enum_variant, reason = "nearly every one is solved")]
enum Outcome {
    Solved(Spelled, Option<Vec<f64>>, Option<Count>),
    NoPath,
    /// It is NP-hard in a way that may be a mistake, such as this stray value.
    Doubtful(Option<Cell>),
}

/// The index of a grid, and its error.
struct Failure(usize, Error);

impl From<OutOfMemory> for Failure {
    fn from(error: OutOfMemory) -> Self {
        Self(0, error.into())
    }
}

/// For each grid a tuple of results; `None` where it has no path; or, where the user should be warned
/// before the search, a list of the stray cell or of none. An error names its grid's number, if it has one.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    arrays: &Bound<'py, PyList>,
    rules: &Rules,
    request: Request,
    numbers: &Bound<'py, PyList>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    // The lists of grids and of results are allocated by code that cannot report a failure.
    memory::check(2048 * arrays.len() as u128).map_err(raise)?;
    let (arrays, numbers): (Vec<Arrays>, Vec<usize>) = (arrays.extract()?, numbers.extract()?);
    let fail = |Failure(index, error)| {
        raise_about(&numbers.get(index).map_or(String::new(), |number| format!("grid {number}: ")), &error)
    };
    rules.with_grids(py, &arrays, |grids| {
        let outcomes = solve_all(py, grids, rules, request)?.map_err(fail)?;
        outcomes.into_iter().zip(grids).map(|(outcome, grid)| outcome.into_object(py, grid.shape())).collect()
    })
}

/// The routes, the best first, and a note if there are fewer than `count`. `threads` is 0 for all cores.
#[pyfunction]
pub fn alternatives<'py>(
    py: Python<'py>,
    arrays: Arrays,
    rules: &Rules,
    count: usize,
    apart: f64,
    threads: usize,
) -> PyResult<(Vec<Bound<'py, PyAny>>, Option<String>)> {
    let found = rules.with_grids(py, from_ref(&arrays), |grids| {
        let (grid, moves, rules) = (grids[0], rules.spelling(), &rules.rules);
        // A broadcast array can be too large even to read through.
        memory::check(cells(&grid) as u128).map_err(raise)?;
        interruptible(py, |cancel| {
            let (problem, options) = (Problem::new(grid, rules)?, Options::new().with_threads(threads));
            let routes = problem.alternatives(count, apart, &options.with_cancel(cancel))?;
            let spell =
                |route| Spelled::new(route, moves.as_ref(), rules.wrap(), problem.sole_start().is_none());
            routes.into_iter().map(spell).collect::<Result<Vec<_>, Error>>()
        })?
        .map_err(raise)
    })?;
    let note = fewer_routes_note(found.len(), count, apart);
    Ok((found.into_iter().map(|route| route.into_tuple(py)).collect::<PyResult<_>>()?, note))
}

fn solve_all(
    py: Python,
    grids: &[Grid],
    rules: &Rules,
    request: Request,
) -> PyResult<Result<Vec<Outcome>, Failure>> {
    let (moves, rules) = (&rules.spelling(), &rules.rules);
    let time_limit = Duration::try_from_secs_f64(request.time_limit).unwrap_or(Duration::MAX);
    let options = Options::new().with_time_limit(time_limit).with_threads(request.threads);
    let mut outcomes = Vec::with_capacity(grids.len());
    let work = grids.iter().fold(0, |sum: usize, grid| sum.saturating_add(SET_UP + cells(grid)));
    if work <= FEW_CELLS && !request.counts {
        let quick = || {
            for (index, &grid) in grids.iter().enumerate() {
                let problem = Problem::new(grid, rules).map_err(|error| Failure(index, error))?;
                if problem.plan().is_hard() {
                    break;
                }
                outcomes
                    .push(finish(&problem, &options, request, moves).map_err(|error| Failure(index, error))?);
            }
            Ok(())
        };
        if let Err(failure) = detached(py, quick)? {
            return Ok(Err(failure));
        }
    }
    let (first, left) = (outcomes.len(), grids.len() - outcomes.len());
    if left == 0 {
        return Ok(Ok(outcomes));
    }
    interruptible(py, |cancel| {
        let threads = threads::count(request.threads);
        let options = options.with_cancel(cancel).with_threads((threads / left).max(1));
        let solve_one = |grid| {
            if cancel.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            // A broadcast array can be too large even to read through. Tracing a path back
            // takes two bits a cell.
            memory::check(cells(&grid) as u128 / 4)?;
            finish(&Problem::new(grid, rules)?, &options, request, moves)
        };
        outcomes.extend(threads::try_map(threads, left, |i| {
            solve_one(grids[first + i]).map_err(|error| Failure(first + i, error))
        })?);
        Ok(outcomes)
    })
}

fn cells(grid: &Grid) -> usize {
    grid.shape().0 * grid.shape().1
}

fn finish(
    problem: &Problem,
    options: &Options,
    request: Request,
    moves: &Option<Offsets>,
) -> Result<Outcome, Error> {
    let (plan, rules) = (problem.plan(), problem.rules());
    let count = request
        .counts
        .then(|| if request.counts_all { problem.count_all(options) } else { problem.count(options) })
        .transpose()?;
    let (solution, surface) = if request.surface {
        problem.solve_with_surface(options).map(|(solution, surface)| (solution, Some(surface)))?
    } else if plan.is_hard() && !request.warned && (plan.stray().is_some() || rules.goal() == Goal::Min) {
        return Ok(Outcome::Doubtful(plan.stray()));
    } else {
        (problem.solve_with(options)?, None)
    };
    let Some(solution) = solution else { return Ok(Outcome::NoPath) };
    Ok(Outcome::Solved(
        Spelled::new(solution, moves.as_ref(), rules.wrap(), problem.sole_start().is_none())?,
        surface,
        count,
    ))
}

impl Outcome {
    fn into_object(self, py: Python, shape: (usize, usize)) -> PyResult<Bound<PyAny>> {
        match self {
            Self::Solved(solution, surface, count) => {
                let surface = surface.map(|surface| to_array(py, surface, shape)).transpose()?;
                (solution.into_tuple(py)?, surface, count.map(|count| PyBytes::new(py, &count.to_le_bytes())))
                    .into_bound_py_any(py)
            }
            Self::NoPath => Ok(py.None().into_bound(py)),
            Self::Doubtful(stray) => Vec::from_iter(stray).into_bound_py_any(py),
        }
    }
}
