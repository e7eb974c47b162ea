//! GDAL and PROJ, by way of the Python module `_bestpath_gis`.

use std::path::Path;
use std::sync::Arc;

use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_map::{Content, Frame, Gdal, Point, Transformer};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::arrays::{Array, elements, to_array};
use crate::errors::raise;

pub struct PythonGdal;

/// Runs `work` on the module. Its exceptions are about the user's files, and become ordinary errors.
fn with_module<T>(work: impl for<'py> FnOnce(&Bound<'py, PyModule>) -> PyResult<T>) -> Result<T, Error> {
    let attached = Python::try_attach(|py| {
        py.import("_bestpath_gis").and_then(|module| work(&module)).map_err(|error| match error
            .is_instance_of::<PyKeyboardInterrupt>(
            py,
        ) {
            true => bestpath::Error::Cancelled.into(),
            false => Error::invalid(error.value(py).to_string()),
        })
    });
    attached.unwrap_or(Err(bestpath::Error::Cancelled.into()))
}

/// Runs `work` on a thread of ours so that all its calls into Python share one thread state. pyproj keeps a context in that
/// state, and crashes if it is used again after the state has ended.
pub fn with_thread_state<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    Python::try_attach(|py| py.detach(work)).unwrap_or(Err(bestpath::Error::Cancelled.into()))
}

fn parts(frame: &Frame) -> ((usize, usize), [f64; 6], Option<&str>) {
    (frame.shape, frame.transform, frame.crs.as_deref())
}

impl Gdal for PythonGdal {
    fn is_installed(&self) -> bool {
        with_module(|module| module.call_method0("is_installed")?.extract()).unwrap_or(false)
    }

    fn read(&self, file: &Path, layer: Option<&str>, raster_only: bool) -> Result<Content, Error> {
        with_module(|module| {
            let content = module.call_method1("read", (file, layer, raster_only))?;
            Ok(match content.cast::<PyBytes>() {
                Ok(bytes) => Content::GeoTiff(memory::copied(bytes.as_bytes()).map_err(raise)?),
                Err(_) => Content::GeoJson(content.extract()?),
            })
        })
    }

    fn warp(&self, values: &[f64], from: &Frame, to: &Frame, resampling: &str) -> Result<Vec<f64>, Error> {
        with_module(|module| {
            let values = to_array(module.py(), memory::copied(values).map_err(raise)?, from.shape)?;
            let warped: Array =
                module.call_method1("warp", (values, parts(from), parts(to), resampling))?.cast_into()?;
            memory::copied(elements(&warped)?).map_err(raise)
        })
    }

    fn transformer(&self, from: &str, to: &str, map: &Frame) -> Result<(Transformer, Option<f64>), Error> {
        let (function, error): (Py<PyAny>, _) =
            with_module(|module| module.call_method1("transformer", (from, to, parts(map)))?.extract())?;
        let convert = move |point: Point| {
            let converted = Python::try_attach(|py| function.call1(py, point)?.extract::<Point>(py))?;
            converted.ok().filter(|(x, y)| x.is_finite() && y.is_finite())
        };
        Ok((Arc::new(convert), error))
    }

    fn writes(&self, file: &Path, is_raster: bool) -> bool {
        with_module(|module| module.call_method1("writes", (file, is_raster))?.extract()).unwrap_or(false)
    }

    fn translate(
        &self,
        content: Content,
        crs: Option<&str>,
        file: &Path,
    ) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let files: Vec<(String, PyBackedBytes)> = with_module(|module| match &content {
            Content::GeoJson(text) => module.call_method1("translate", (text, crs, file))?.extract(),
            Content::GeoTiff(bytes) => {
                module.call_method1("translate", (PyBytes::new(module.py(), bytes), crs, file))?.extract()
            }
        })?;
        files.into_iter().map(|(name, bytes)| Ok((name, memory::copied(&bytes)?))).collect()
    }
}
