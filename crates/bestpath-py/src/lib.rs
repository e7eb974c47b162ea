//! `bestpath._native`. The Python package checks and converts what users pass, and documents it.

mod arrays;
mod batch;
mod draw;
mod errors;
mod field;
mod map;
mod read;
mod router;
mod rules;
mod solution;
mod solve;
mod stream;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::draw::{picture, save_picture};
    #[pymodule_export]
    use crate::field::{Field, totals_from};
    #[pymodule_export]
    use crate::map::{Areas, Map, Route, Sites};
    #[pymodule_export]
    use crate::read::read;
    #[pymodule_export]
    use crate::router::Router;
    #[pymodule_export]
    use crate::rules::Rules;
    #[pymodule_export]
    use crate::solve::{alternatives, solve};
    #[pymodule_export]
    use crate::stream::Stream;

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        bestpath_map::set_gdal(Box::new(crate::map::PythonGdal));
        Ok(())
    }

    /// Runs a command line, and returns its exit code. `again` starts a fresh process that does the same.
    #[pyo3::pyfunction]
    fn command(words: Vec<std::ffi::OsString>, again: Vec<std::ffi::OsString>) -> u8 {
        bestpath_cli::run_hosted(&words, again)
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
