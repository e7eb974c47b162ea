//! Solves one grid or many.

use std::io;
use std::num::NonZero;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bestpath::internal::{memory, threads};
use bestpath::{Cell, Error, Grid, Options, Problem, Solution};
use bestpath_io::write::report::rounding_warning;
use bestpath_io::write::write_moves;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrays::{Arrays, grid, to_array, to_number};
use crate::errors::{raise, raise_about};
use crate::rules::Rules;
use crate::work::{detached, interruptible};

/// An exact method gets through this many cells too soon for a thread or a Ctrl-C to matter.
const FEW_CELLS: usize = 1 << 18;
/// What a grid costs before its first cell, in cells.
const SET_UP: usize = 200;

/// All that is worked out without the GIL.
struct Solved {
    solution: Solution,
    path: Vec<isize>,
    moves: String,
    surface: Option<Vec<f64>>,
    stray: Option<Cell>,
}

/// The index of a grid, and its error.
struct Failure(usize, Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(0, error)
    }
}

/// For each grid a tuple of results, or `None` where it has no path. With `numbered`, an error names
/// its grid. `threads` is 0 for all cores.
#[pyfunction]
pub fn solve<'py>(
    py: Python<'py>,
    arrays: Vec<Arrays<'py>>,
    rules: &Rules,
    limits: (f64, usize),
    surface: bool,
    numbered: bool,
) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
    let (seconds, threads) = limits;
    let subject = |index| if numbered { format!("grid {index}: ") } else { String::new() };
    let fail = |Failure(index, error)| raise_about(&subject(index), &error);
    // The lists of grids and of results.
    memory::check(1024 * arrays.len() as u128).map_err(raise)?;
    let grids = arrays.iter().map(grid).collect::<PyResult<Vec<_>>>()?;
    let time_limit = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let options = Options::new().with_time_limit(time_limit).with_threads(threads);
    let rules = &rules.0;

    let mut results = Vec::with_capacity(grids.len());
    if grids.iter().fold(0, |sum: usize, grid| sum.saturating_add(SET_UP + cells(grid))) <= FEW_CELLS {
        let quick = || {
            for (index, &grid) in grids.iter().enumerate() {
                let problem = Problem::new(grid, rules).map_err(|error| Failure(index, error))?;
                if problem.plan().is_hard() {
                    break;
                }
                results.push(finish(&problem, &options, surface).map_err(|error| Failure(index, error))?);
            }
            Ok(())
        };
        detached(py, quick)?.map_err(fail)?;
    }
    let (first, left) = (results.len(), grids.len() - results.len());
    if left > 0 {
        let rest = interruptible(py, |cancel| {
            let threads = NonZero::new(threads).or_else(|| std::thread::available_parallelism().ok());
            let threads = threads.map_or(1, NonZero::get);
            let options = options.with_cancel(cancel).with_threads((threads / left).max(1));
            let solve_one = |grid| {
                if cancel.load(Ordering::Relaxed) {
                    return Err(Error::Cancelled);
                }
                // A broadcast array can be too large even to read through. Tracing a path back
                // takes two bits a cell.
                memory::check(cells(&grid) as u128 / 4)?;
                finish(&Problem::new(grid, rules)?, &options, surface)
            };
            threads::try_map(threads, left, |i| {
                solve_one(grids[first + i]).map_err(|error| Failure(first + i, error))
            })
        });
        results.extend(rest?.map_err(fail)?);
    }
    let results = results.into_iter().zip(&grids);
    results
        .map(|(solved, grid)| solved.map(|solved| solved.into_tuple(py, grid.shape())).transpose())
        .collect()
}

fn cells(grid: &Grid) -> usize {
    grid.shape().0 * grid.shape().1
}

fn finish(problem: &Problem, options: &Options, with_surface: bool) -> Result<Option<Solved>, Error> {
    // The surface comes first, so that a problem without one is refused before a long search.
    let surface = with_surface.then(|| problem.surface(options)).transpose()?;
    let Some(solution) = problem.solve_with(options)? else { return Ok(None) };
    let mut path = Vec::new();
    memory::reserve(&mut path, solution.path().cell_count())?;
    let (mut row, mut col) = (solution.path().start().0 as isize, solution.path().start().1 as isize);
    path.push([row, col]);
    for ((down, right), count) in solution.path().runs() {
        path.extend((1..count as isize + 1).map(|i| [row + i * down, col + i * right]));
        (row, col) = (row + count as isize * down, col + count as isize * right);
    }
    let mut moves = Growing(Vec::new());
    write_moves(&mut moves, solution.path(), problem.rules().moves(), problem.sole_start().is_none())
        .map_err(|error| error.downcast().unwrap_or_else(|error| Error::Internal(error.to_string())))?;
    let Growing(mut moves) = moves;
    moves.truncate(moves.trim_ascii_end().len());
    let moves = String::from_utf8(moves).map_err(|error| Error::Internal(error.to_string()))?;
    Ok(Some(Solved { solution, path: path.into_flattened(), moves, surface, stray: problem.plan().stray() }))
}

/// Bytes whose growth can fail.
struct Growing(Vec<u8>);

impl io::Write for Growing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        memory::reserve(&mut self.0, bytes.len()).map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Solved {
    fn into_tuple(self, py: Python, shape: (usize, usize)) -> PyResult<Bound<PyAny>> {
        py.check_signals()?;
        memory::taken(1024).map_err(raise)?;
        let Self { solution, path, moves, surface, stray } = self;
        let fields = (
            to_number(py, solution.total())?,
            to_number(py, solution.bound())?,
            solution.is_optimal(),
            solution.method().to_string(),
            // Unlike a conversion, this reports a lack of memory.
            PyString::from_bytes(py, moves.as_bytes())?,
            to_array(py, path, (solution.path().cell_count(), 2))?,
            surface.map(|surface| to_array(py, surface, shape)).transpose()?,
        );
        (fields, stray, rounding_warning(solution.total(), solution.rounding())).into_bound_py_any(py)
    }
}
