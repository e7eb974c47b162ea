//! Draws pictures.

use std::path::PathBuf;

use bestpath::Cell;
use bestpath::internal::memory;
use bestpath_io::Error;
use bestpath_io::draw::{ImageFormat, Picture};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::{Arrays, grid};
use crate::errors::{raise, raise_for_file};
use crate::work::detached;

/// A grid, a path on it and a caption.
type Subject<'py> = (Arrays<'py>, PyReadonlyArray2<'py, isize>, String);

/// The content of a PNG file.
#[pyfunction]
pub fn picture(py: Python, subject: Subject) -> PyResult<Vec<u8>> {
    draw(py, &subject, |picture| picture.render(ImageFormat::Png))?
        .map_err(|error| raise_for_file(None, error))
}

#[pyfunction]
pub fn save_picture(py: Python, subject: Subject, file: PathBuf) -> PyResult<()> {
    draw(py, &subject, |picture| picture.save(&file))?.map_err(|error| raise_for_file(Some(&file), error))
}

fn draw<T: Send>(
    py: Python,
    (arrays, path, caption): &Subject,
    finish: impl FnOnce(Picture) -> Result<T, Error> + Send,
) -> PyResult<Result<T, Error>> {
    let (grid, path) = (grid(arrays)?, path.as_array());
    let mut cells: Vec<Cell> = Vec::new();
    memory::reserve(&mut cells, path.nrows()).map_err(raise)?;
    detached(py, || {
        cells.extend(path.rows().into_iter().map(|cell| (cell[0] as usize, cell[1] as usize)));
        finish(Picture::new(grid).with_cells(&cells).with_caption(caption))
    })
}
