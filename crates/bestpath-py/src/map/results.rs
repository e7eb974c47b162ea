//! What a map's jobs give and take, as objects that Python holds.

use bestpath_map::{Area, Site};
use pyo3::prelude::*;

use super::stored::{StoredRoute, StoredSite};

#[pyclass(frozen, module = "bestpath._native")]
pub struct Sites(pub Vec<Site>);

#[pyclass(frozen, module = "bestpath._native")]
pub struct Route(pub bestpath_map::Route);

#[pyclass(frozen, module = "bestpath._native")]
pub struct Areas(pub Vec<Area>);

#[pymethods]
impl Sites {
    #[new]
    fn restore(sites: Vec<StoredSite>) -> PyResult<Self> {
        sites.into_iter().map(StoredSite::load).collect::<PyResult<_>>().map(Self)
    }

    fn state(&self) -> Vec<StoredSite> {
        self.0.iter().cloned().map(StoredSite::of).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|site| site.name.clone()).collect()
    }
}

#[pymethods]
impl Route {
    #[new]
    fn restore(route: StoredRoute) -> PyResult<Self> {
        route.load().map(Self)
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<StoredRoute<'py>> {
        StoredRoute::of(py, &self.0)
    }
}

#[pymethods]
impl Areas {
    /// The text of each one's GeoJSON feature.
    fn features(&self) -> Vec<String> {
        self.0.iter().map(|area| area.feature().to_string()).collect()
    }
}
