//! The parts of a map and its results as plain dicts, for pickles.
//!
//! The keys are a stored format. Do not rename one, and give a new one a default.

use bestpath::Cell;
use bestpath_base::memory;
use bestpath_io::read::{Definition, GeoKeys, Georeference, Raster, System};
use bestpath_io::with_values;
use bestpath_map::{Footprint, Line, Point, Route, Site, Ways};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::Object;
use crate::arrays::{cells_to_array, raster, to_array};
use crate::errors::raise;

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct StoredRaster<'py> {
    values: Object<'py>,
    walls: Option<Object<'py>>,
    transform: Option<[f64; 6]>,
    corner: Option<Point>,
    system: Option<StoredSystem>,
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct StoredSystem {
    epsg: Option<u32>,
    degrees: bool,
    text: Option<String>,
    /// The directory, the doubles and the text.
    geo_keys: Option<(Vec<u16>, Vec<f64>, String)>,
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct StoredSite {
    name: String,
    typed: bool,
    label: f64,
    /// The start and the end of each run of cells.
    runs: Vec<(usize, usize)>,
    lines: Vec<Vec<Point>>,
    polygons: Vec<Vec<Vec<Point>>>,
    /// A JSON object.
    #[pyo3(default)]
    attributes: String,
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct StoredRoute<'py> {
    total: f64,
    length: f64,
    start: String,
    end: String,
    cells: Object<'py>,
    #[pyo3(default)]
    waypoints: Vec<usize>,
    /// The vertices of its straight line, and their total.
    #[pyo3(default)]
    line: Option<(Vec<Cell>, f64)>,
    #[pyo3(default)]
    visits: Vec<String>,
    #[pyo3(default = true)]
    reached: bool,
    #[pyo3(default = true)]
    optimal: bool,
    #[pyo3(default)]
    two_way: bool,
    #[pyo3(default)]
    alternative: bool,
}

impl<'py> StoredRoute<'py> {
    pub fn of(py: Python<'py>, route: &Route) -> PyResult<Self> {
        let Route {
            total,
            length,
            cells,
            waypoints,
            line,
            from,
            to,
            visits,
            reached,
            is_optimal,
            ways,
            is_alternative,
            ..
        } = route.clone();
        let (cells, line) = (cells_to_array(py, cells)?, line.map(|line| (line.vertices, line.total)));
        Ok(Self {
            total,
            length,
            start: from,
            end: to,
            cells,
            waypoints,
            line,
            visits,
            reached,
            optimal: is_optimal,
            two_way: ways == Ways::Both,
            alternative: is_alternative,
        })
    }

    pub fn load(self) -> PyResult<Route> {
        let Self {
            total,
            length,
            start,
            end,
            cells,
            waypoints,
            line,
            visits,
            reached,
            optimal,
            two_way,
            alternative,
        } = self;
        let cells = memory::collect(crate::arrays::cells(&cells.cast_into()?)?).map_err(raise)?;
        if !waypoints.is_sorted() || waypoints.last().is_some_and(|&last| last >= cells.len()) {
            return Err(PyValueError::new_err(
                "this pickle is damaged: a route's waypoints are not among its cells",
            ));
        }
        let line = line.map(|(vertices, total)| Line { vertices, total });
        Ok(Route {
            length,
            waypoints,
            line,
            from: start,
            to: end,
            visits,
            reached,
            is_optimal: optimal,
            ways: if two_way { Ways::Both } else { Ways::One },
            is_alternative: alternative,
            ..Route::new(total, cells)
        })
    }
}

impl<'py> StoredRaster<'py> {
    pub fn of(py: Python<'py>, Raster { values, shape, mask, about, .. }: Raster) -> PyResult<Self> {
        Ok(Self {
            values: with_values!(values, values => to_array(py, values, shape))?,
            walls: mask.map(|mask| to_array(py, mask, shape)).transpose()?,
            transform: about.georeference.map(|place| place.transform),
            corner: about.georeference.and_then(|place| place.corner),
            system: about.system.map(StoredSystem::of),
        })
    }

    pub fn load(self) -> PyResult<Raster> {
        let walls = self.walls.map(Bound::cast_into).transpose()?;
        let mut raster = raster(&(self.values.cast_into()?, walls))?;
        raster.about.georeference =
            self.transform.map(|transform| Georeference { transform, corner: self.corner });
        raster.about.system = self.system.map(StoredSystem::load);
        // Elevations were converted before they were stored.
        raster.about.unit = "m".into();
        Ok(raster)
    }
}

impl StoredSystem {
    fn of(System { definition, epsg, degrees }: System) -> Self {
        let (text, geo_keys) = match definition {
            Definition::Text(text) => (Some(text), None),
            Definition::GeoKeys(keys) => (None, Some((keys.directory, keys.doubles, keys.ascii))),
            Definition::Unstated => (None, None),
        };
        Self { epsg, degrees, text, geo_keys }
    }

    fn load(self) -> System {
        let definition = match (self.text, self.geo_keys) {
            (Some(text), _) => Definition::Text(text),
            (_, Some((directory, doubles, ascii))) => {
                Definition::GeoKeys(GeoKeys { directory, doubles, ascii })
            }
            _ => Definition::Unstated,
        };
        System { definition, epsg: self.epsg, degrees: self.degrees }
    }
}

impl StoredSite {
    pub fn of(
        Site { name, typed, label, footprint: Footprint { runs, lines, polygons }, attributes }: Site,
    ) -> Self {
        let runs = runs.into_iter().map(|run| (run.start, run.end)).collect();
        Self {
            name,
            typed,
            label,
            runs,
            lines,
            polygons,
            attributes: serde_json::Value::from(attributes).to_string(),
        }
    }

    pub fn load(self) -> PyResult<Site> {
        let Self { name, typed, label, runs, lines, polygons, attributes } = self;
        if !runs.iter().flat_map(|&(start, end)| [start, end]).is_sorted() {
            return Err(PyValueError::new_err("this pickle is damaged: a site's cells are out of order"));
        }
        let runs = memory::collect(runs.into_iter().map(|(start, end)| start..end)).map_err(raise)?;
        Ok(Site {
            name,
            typed,
            label,
            footprint: Footprint { runs, lines, polygons },
            attributes: serde_json::from_str(&attributes).unwrap_or_default(),
        })
    }
}
