//! A solution as Python has it.

use std::io;

use bestpath::{Cell, Error, Offsets, Solution, Wrap};
use bestpath_base::memory;
use bestpath_io::write::report::rounding_warning;
use bestpath_io::write::write_moves;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrays::{cells_to_array, to_array, to_number};
use crate::errors::raise;

/// All that is worked out without the GIL.
pub struct Spelled {
    solution: Solution,
    path: Vec<isize>,
    moves: Vec<u8>,
}

impl Spelled {
    pub fn new(
        solution: Solution,
        moves: Option<&Offsets>,
        wrap: Wrap,
        with_start: bool,
    ) -> Result<Self, Error> {
        let (found, mut path) = (solution.path(), Vec::new());
        memory::reserve(&mut path, found.cell_count())?;
        if wrap == Wrap::None {
            let (mut row, mut col) = (found.start().0 as isize, found.start().1 as isize);
            path.push([row, col]);
            for ((down, right), count) in found.runs() {
                path.extend((1..count as isize + 1).map(|i| [row + i * down, col + i * right]));
                (row, col) = (row + count as isize * down, col + count as isize * right);
            }
        } else {
            path.extend(found.cells().map(|(row, col)| [row as isize, col as isize]));
        }
        let mut text = FallibleWriter(Vec::new());
        moves
            .map_or(Ok(()), |moves| write_moves(&mut text, found, moves, with_start))
            .map_err(|error| error.downcast().unwrap_or_else(|error| Error::Internal(error.to_string())))?;
        Ok(Self { solution, path: path.into_flattened(), moves: text.0 })
    }

    /// The first members of a `Solution`, those about its state, those about its route, and perhaps a warning.
    pub fn into_tuple(self, py: Python) -> PyResult<Bound<PyAny>> {
        py.check_signals()?;
        memory::taken(1024).map_err(raise)?;
        let Self { solution, path, moves } = self;
        let fields = (
            to_number(py, solution.total())?,
            to_number(py, solution.bound())?,
            solution.is_optimal(),
            solution.method().to_string(),
            // Unlike a conversion, this reports a lack of memory.
            PyString::from_bytes(py, moves.trim_ascii_end())?,
            to_array(py, path, (solution.path().cell_count(), 2))?,
        );
        let array = |cells: &[Cell]| cells_to_array(py, cells.iter().copied());
        let state = (solution.states(), solution.spent(), solution.broken().map(array).transpose()?);
        let route = (solution.reached(), solution.line().map(array).transpose()?, solution.line_total());
        (fields, state, route, rounding_warning(solution.total(), solution.rounding())).into_bound_py_any(py)
    }
}

/// Bytes whose growth can fail.
struct FallibleWriter(Vec<u8>);

impl io::Write for FallibleWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        memory::reserve(&mut self.0, bytes.len()).map_err(|error| io::Error::other(Error::from(error)))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
