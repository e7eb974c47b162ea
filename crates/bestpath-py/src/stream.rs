//! The total of a grid that comes in blocks.

use std::sync::{Mutex, PoisonError};

use bestpath::Error;
use bestpath_io::write::report::rounding_warning;
use pyo3::prelude::*;

use crate::arrays::{Arrays, grid, to_number};
use crate::errors::raise;
use crate::rules::Rules;
use crate::work::detached;

#[pyclass(frozen, module = "bestpath._native")]
pub struct Stream {
    rules: bestpath::Rules,
    /// It begins with the first block, which gives the width.
    begun: Mutex<Option<bestpath::Stream>>,
}

#[pymethods]
impl Stream {
    #[new]
    fn new(rules: &Rules) -> PyResult<Self> {
        match rules.can_stream() {
            true => Ok(Self { rules: rules.rules.clone(), begun: Mutex::new(None) }),
            false => Err(raise(Error::NotStreamable)),
        }
    }

    fn push(&self, py: Python, block: Arrays) -> PyResult<()> {
        let block = grid(&block)?;
        let push = || match &mut *self.begun.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(stream) => stream.push(block),
            begun => begun.insert(bestpath::Stream::new(&self.rules, block.shape().1)?).push(block),
        };
        detached(py, push)?.map_err(raise)
    }

    /// The total, and perhaps a warning.
    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Option<(Bound<'py, PyAny>, Option<String>)>> {
        let finish = || match self.begun.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(stream) => stream.finish_with_rounding(),
            None => Err(Error::Shape("the grid needs at least one row".into())),
        };
        detached(py, finish)?
            .map_err(raise)?
            .map(|(total, rounding)| Ok((to_number(py, total)?, rounding_warning(total, rounding))))
            .transpose()
    }
}
