//! Reads grids.

use std::path::PathBuf;

use bestpath_io::read::{Message, Raster, ReadOptions, read_bytes, read_file};
use bestpath_io::with_values;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{cells_to_array, to_array};
use crate::errors::raise_for_file;
use crate::work::interruptible_read;

/// Reads a file's content or the file at a path. Returns the values, their mask, whether they were
/// text, the notes, the warnings, and a maze's starts and ends.
#[pyfunction]
pub fn read<'py>(source: &Bound<'py, PyAny>, settings: Vec<(String, String)>) -> PyResult<Bound<'py, PyAny>> {
    let py = source.py();
    let content = source.cast::<PyBytes>().ok().map(|bytes| bytes.as_bytes());
    let path: Option<PathBuf> = content.is_none().then(|| source.extract()).transpose()?;
    let options = options(&settings).map_err(|error| raise_for_file(path.as_deref(), error))?;
    let load = |options: &ReadOptions| {
        let raster = match &path {
            Some(path) => read_file(path, options),
            None => read_bytes(content.unwrap_or_default(), options),
        }?;
        Ok((raster.wall_flags()?, raster))
    };
    let (walls, Raster { values, shape, column_major, about, .. }) =
        interruptible_read(py, &options, load)?.map_err(|error| raise_for_file(path.as_deref(), error))?;
    let stored_shape = if column_major { (shape.1, shape.0) } else { shape };
    let transposed = |array: Bound<'py, PyAny>| if column_major { array.getattr("T") } else { Ok(array) };
    let values = transposed(with_values!(values, values => to_array(py, values, stored_shape))?)?;
    let [notes, warnings] = [&about.notes, &about.warnings_as_stored()].map(|messages| texts(messages));
    let is_text = !about.format.has_own_type();
    let [starts, ends] = [about.starts, about.ends].map(|cells| cells_to_array(py, cells));
    let marks = (starts?, ends?);
    (values, transposed(to_array(py, walls, stored_shape)?)?, is_text, notes, warnings, marks)
        .into_bound_py_any(py)
}

pub fn options(settings: &[(String, String)]) -> Result<ReadOptions, bestpath_io::Error> {
    let mut options = ReadOptions::default();
    settings.iter().try_for_each(|(name, text)| options.set(name, text)).map(|()| options)
}

pub fn texts(messages: &[Message]) -> Vec<String> {
    messages.iter().map(Message::to_string).collect()
}
