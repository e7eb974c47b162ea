//! Many small grids in one array.

use bestpath::{BatchItem, Cell, Error, Number, Options, Solution};
use bestpath_base::memory;
use pyo3::prelude::*;

use crate::arrays::{Array, Arrays, cells, cells_to_array, grid, to_array};
use crate::errors::raise;
use crate::rules::Rules;
use crate::work::interruptible;

/// The solutions of a batch. A path becomes an array only when it is asked for.
#[pyclass(frozen, module = "bestpath._native")]
pub struct Batch {
    solutions: Vec<Option<Solution>>,
    /// The shape of each grid with its padding.
    shape: (usize, usize),
}

#[pymethods]
impl Batch {
    /// In `arrays` the `count` grids lie one below the other. `lists` are their starts, ends and shapes.
    #[new]
    fn new(
        py: Python,
        arrays: Arrays,
        count: usize,
        lists: [Option<Array>; 3],
        rules: &Rules,
        time_limit: f64,
        threads: usize,
    ) -> PyResult<Self> {
        // The paths are allocated by code that cannot report a failure.
        memory::check(1024 * count as u128).map_err(raise)?;
        let list = |list: &Option<Array>| {
            list.as_ref().map_or(Ok(Vec::new()), |list| cells(list).map(Vec::from_iter))
        };
        let (starts, ends, shapes): (Vec<Cell>, _, _) =
            (list(&lists[0])?, list(&lists[1])?, list(&lists[2])?);
        let all = grid(&arrays)?;
        let shape = (all.shape().0 / count.max(1), all.shape().1);
        let time_limit =
            std::time::Duration::try_from_secs_f64(time_limit).unwrap_or(std::time::Duration::MAX);
        let options = Options::new().with_threads(threads).with_time_limit(time_limit);
        let solutions = rules.with_extra_grids(py, |extra| {
            let item = |index: usize| -> Result<BatchItem, Error> {
                let (top, (rows, cols)) = (index * shape.0, shapes.get(index).copied().unwrap_or(shape));
                let grid = all.window(top..top + rows, 0..cols)?;
                Ok(BatchItem::new(
                    extra.attach_to(grid),
                    starts.get(index).copied(),
                    ends.get(index).copied(),
                ))
            };
            let (items, rules) =
                ((0..count).map(item).collect::<Result<Vec<_>, _>>().map_err(raise)?, &rules.rules);
            interruptible(py, |cancel| bestpath::solve_batch(&items, rules, &options.with_cancel(cancel)))?
                .map_err(raise)
        })?;
        Ok(Self { solutions, shape })
    }

    /// Each total, whether it is proven, and the masks one below the other.
    fn results<'py>(&self, py: Python<'py>) -> PyResult<[Bound<'py, PyAny>; 3]> {
        let (count, (rows, cols)) = (self.solutions.len(), self.shape);
        let totals = self
            .solutions
            .iter()
            .map(|found| found.as_ref().map(Solution::total).map_or(f64::NAN, Number::to_f64));
        let proven = self.solutions.iter().map(|found| found.as_ref().is_none_or(Solution::is_optimal));
        let mut masks: Vec<u8> = memory::zeroed(count * rows * cols).map_err(raise)?;
        for (mask, found) in masks.chunks_mut(rows * cols).zip(&self.solutions) {
            if let Some(found) = found {
                for (row, col) in found.path().cells() {
                    mask[row * cols + col] = 1;
                }
            }
        }
        Ok([
            to_array(py, totals.collect(), (count, 1))?,
            to_array(py, proven.collect(), (count, 1))?,
            to_array(py, masks, (count * rows, cols))?,
        ])
    }

    fn path<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(Some(found)) = self.solutions.get(index) else { return Ok(None) };
        cells_to_array(py, found.path().cells()).map(Some)
    }
}
