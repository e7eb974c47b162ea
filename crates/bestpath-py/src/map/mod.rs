//! A map and its jobs.

mod gdal;
mod input;
mod results;
mod stored;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use bestpath_base::{memory, threads};
use bestpath_io::Error;
use bestpath_io::read::ReadOptions;
use bestpath_io::write::report::fewer_routes_note;
use bestpath_io::write::{Batch, OutputFile, by_extension};
use bestpath_map::{
    Amount, Class, Classes, Diagnostics, JobOptions, Matrix, PlaceInput, Point, RasterFile, SurfaceQuery,
    VectorFile, read_slope_table, slope_table, system_named,
};
pub use gdal::PythonGdal;
use gdal::with_thread_state;
use input::{Place, Settings, Source, Table, load_rasters};
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
pub use results::{Areas, Route, Sites};
use stored::StoredRaster;

use crate::arrays::{Array, elements, to_array};
use crate::errors::{raise, raise_for_file, to_exception};
use crate::read::{options, texts};
use crate::work::{FEW_CELLS, detached, interruptible};

#[pyclass(frozen, module = "bestpath._native")]
pub struct Map {
    pub map: bestpath_map::Map,
    /// The files that no result may replace.
    inputs: Vec<PathBuf>,
    threads: usize,
}

/// A result with its notes and its warnings.
type WithDiagnostics<T> = (T, Vec<String>, Vec<String>);
/// A score as JSON, its line's vertices as columns and rows, and the best route.
type Scored = (String, Vec<Point>, Option<Route>);
type Object<'py> = Bound<'py, PyAny>;

fn with_diagnostics<T>(result: T, diagnostics: &Diagnostics) -> WithDiagnostics<T> {
    (result, texts(&diagnostics.notes), texts(&diagnostics.warnings))
}

pub fn parse_levels(levels: &[String]) -> PyResult<Vec<Amount>> {
    levels.iter().map(|level| level.parse().map_err(to_exception)).collect()
}

#[pymethods]
impl Map {
    /// The sources are the costs and the elevations. `threads` is 0 for all cores.
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "they are those of the Python class")]
    fn open(
        py: Python,
        sources: [Option<Source>; 2],
        transform: Option<[f64; 6]>,
        walls: Option<Array>,
        settings: Settings,
        slope_file: Option<PathBuf>,
        reading: Vec<(String, String)>,
        threads: usize,
    ) -> PyResult<WithDiagnostics<Self>> {
        let files =
            sources.iter().flatten().filter_map(Source::file).chain(settings.files()).chain(slope_file);
        let inputs = files.filter_map(|file| std::path::absolute(file).ok()).collect();
        let (settings, reading) = (settings.load()?, options(&reading).map_err(to_exception)?);
        let reading = ReadOptions { helpers: threads::count(threads) - 1, ..reading };
        settings.check(sources[0].is_some(), sources[1].is_some()).map_err(to_exception)?;
        let mut diagnostics = Diagnostics::default();
        let [costs, elevation] = load_rasters(py, sources, transform, walls, reading, &mut diagnostics)?;
        let map = detached(py, || bestpath_map::Map::new(costs, elevation, settings, &mut diagnostics))?;
        Ok(with_diagnostics(Self { map: map.map_err(to_exception)?, inputs, threads }, &diagnostics))
    }

    /// The costs, the elevations, and the files that no result may replace.
    fn state<'py>(&self, py: Python<'py>) -> PyResult<([Option<StoredRaster<'py>>; 2], Vec<OsString>)> {
        let rasters = detached(py, || self.map.rasters())?.map_err(to_exception)?;
        let [costs, elevation] =
            rasters.map(|raster| raster.map(|raster| StoredRaster::of(py, raster)).transpose());
        Ok(([costs?, elevation?], self.inputs.iter().map(OsString::from).collect()))
    }

    /// The map's notes and warnings were given when it was first made, and are not repeated.
    #[staticmethod]
    fn restore(
        py: Python,
        rasters: [Option<StoredRaster>; 2],
        inputs: Vec<PathBuf>,
        classes: Vec<(f64, f64, f64, String)>,
        settings: Settings,
        threads: usize,
    ) -> PyResult<Self> {
        let [costs, elevation] = rasters.map(|raster| raster.map(StoredRaster::load).transpose());
        let (costs, elevation, settings) = (costs?, elevation?, settings.load()?);
        let map =
            detached(py, || bestpath_map::Map::new(costs, elevation, settings, &mut Diagnostics::default()))?;
        let classes = classes.into_iter().map(|(low, high, cost, name)| Class { low, high, cost, name });
        let mut map = map.map_err(to_exception)?;
        map.name_costs(Classes::new(classes.collect()).map_err(to_exception)?);
        Ok(Self { map, inputs, threads })
    }

    /// The lowest and the highest value of each class, its cost and its name.
    fn classes(&self) -> Vec<(f64, f64, f64, &str)> {
        self.map.classes().iter().map(|class| (class.low, class.high, class.cost, &*class.name)).collect()
    }

    #[staticmethod]
    fn check_crs(text: &str) -> PyResult<()> {
        system_named(text).map(drop).map_err(to_exception)
    }

    /// The rows of a slope table, with their grades as fractions.
    #[staticmethod]
    fn slope_rows(table: Table<[f64; 2]>) -> PyResult<Vec<Point>> {
        let walk = match table {
            Table::File(file) => read_slope_table(&file),
            Table::Entries(rows) => slope_table(rows),
        };
        let bestpath::Walk::Table(rows) = walk.map_err(to_exception)? else { return Ok(Vec::new()) };
        Ok(rows.iter().map(|&row| row.into()).collect())
    }

    fn total_of(&self, amount: &str) -> PyResult<f64> {
        amount.parse().and_then(|amount| self.map.total_of(&amount)).map_err(to_exception)
    }

    fn frame(&self) -> ((usize, usize), [f64; 6], Option<String>) {
        (self.map.shape(), self.map.transform(), self.map.crs())
    }

    /// Without a `role`, they are the ends of a route.
    fn sites(&self, py: Python, role: Option<&str>, places: Vec<Place>) -> PyResult<WithDiagnostics<Sites>> {
        let (places, mut diagnostics) = (Place::load_all(places)?, Diagnostics::default());
        let is_quick = matches!(places[..], [PlaceInput::Point(_)]);
        let locate = |cancel: Option<&AtomicBool>| match role {
            Some(role) => self.map.sites(role, places, cancel, &mut diagnostics),
            None => self.map.ends(places, cancel, &mut diagnostics),
        };
        let sites = if is_quick {
            detached(py, || locate(None))
        } else {
            interruptible(py, |cancel| with_thread_state(|| locate(Some(cancel))))
        };
        let sites = sites?.map_err(to_exception)?;
        Ok(with_diagnostics(Sites(sites), &diagnostics))
    }

    fn routes(
        &self,
        py: Python,
        start: &Sites,
        via: Vec<PyRef<Sites>>,
        end: &Sites,
        each: bool,
    ) -> PyResult<Vec<Option<Route>>> {
        let via: Vec<_> = via.iter().map(|stop| stop.0.clone()).collect();
        let found = self.run(py, |job| match each {
            true => self.map.routes(&start.0, &via, &end.0, job),
            false => self.map.route(&start.0, &via, &end.0, job).map(|route| vec![route]),
        })?;
        Ok(found.into_iter().map(|route| route.map(Route)).collect())
    }

    fn tour(&self, py: Python, start: &Sites, visit: &Sites, end: &Sites) -> PyResult<Option<Route>> {
        Ok(self.run(py, |job| self.map.tour(&start.0, &visit.0, &end.0, job))?.map(Route))
    }

    /// The routes, and a note if there are fewer than `count`.
    fn alternatives(
        &self,
        py: Python,
        start: &Sites,
        end: &Sites,
        count: usize,
        apart: f64,
    ) -> PyResult<(Vec<Route>, Option<String>)> {
        let found = self.run(py, |job| self.map.alternatives(&start.0, &end.0, (count, apart), job))?;
        let note = fewer_routes_note(found.len(), count, apart);
        Ok((found.into_iter().map(Route).collect(), note))
    }

    /// The route would have to pass one site of each of `via`, and all of `visit`.
    fn why_no_route(
        &self,
        py: Python,
        start: &Sites,
        via: Vec<PyRef<Sites>>,
        visit: Option<&Sites>,
        end: &Sites,
    ) -> PyResult<String> {
        let each = visit.iter().flat_map(|visit| &visit.0).map(|site| vec![site.clone()]);
        let stops: Vec<_> = via.iter().map(|stop| stop.0.clone()).chain(each).collect();
        self.run(py, |job| self.map.why_no_route(&start.0, &stops, &end.0, job))
    }

    fn no_route(&self) -> String {
        self.map.no_route()
    }

    /// The routes, and perhaps a warning.
    fn network(&self, py: Python, sites: &Sites, tree_only: bool) -> PyResult<(Vec<Route>, Option<String>)> {
        let network = self.run(py, |job| self.map.network(&sites.0, tree_only, job))?;
        let warning = network.warning();
        Ok((network.routes.into_iter().map(Route).collect(), warning))
    }

    fn density<'py>(&self, py: Python<'py>, routes: Vec<PyRef<Route>>) -> PyResult<Object<'py>> {
        let routes: Vec<_> = routes.iter().map(|route| &route.0).collect();
        to_array(py, self.run(py, |_| self.map.density(&routes))?, self.map.shape())
    }

    fn score(&self, py: Python, line: Vec<Place>) -> PyResult<WithDiagnostics<Scored>> {
        let (line, mut diagnostics) = (Place::load_all(line)?, Diagnostics::default());
        let score = self.run(py, |job| self.map.score(self.map.read_line(line, &mut diagnostics)?, job))?;
        let report = self.map.report_score(&score).map_err(to_exception)?.to_string();
        Ok(with_diagnostics((report, score.positions, score.best.map(Route)), &diagnostics))
    }

    fn zones(&self, py: Python, totals: Array, levels: Vec<String>, limit: Option<f64>) -> PyResult<Areas> {
        let (levels, totals) = (parse_levels(&levels)?, self.values(&totals)?);
        self.run(py, |_| self.map.zones(totals, &levels, limit)).map(Areas)
    }

    fn catchments(&self, py: Python, sites: &Sites, toward: bool, limit: Option<f64>) -> PyResult<Areas> {
        let query = SurfaceQuery { sites: &sites.0, toward, limit };
        self.run(py, |job| self.map.catchments(&self.map.tree(query, job)?, &sites.0, job)).map(Areas)
    }

    fn slip_note(&self, routes: Vec<PyRef<Route>>) -> Option<String> {
        self.map.slip_note(routes.iter().map(|route| &route.0), "cut_corners=False")
    }

    fn coordinates<'py>(&self, py: Python<'py>, route: &Route) -> PyResult<Object<'py>> {
        let points = self.map.coordinates(&route.0).map_err(to_exception)?;
        let flat = memory::collect(points.iter().flat_map(|&(x, y)| [x, y])).map_err(raise)?;
        to_array(py, flat, (points.len(), 2))
    }

    /// A route as the text of a GeoJSON feature.
    fn feature(&self, route: &Route) -> PyResult<String> {
        Ok(self.map.feature(&route.0).map_err(to_exception)?.to_string())
    }

    /// The ascent, the descent and the steepest grade.
    fn climbing(&self, route: &Route) -> PyResult<[Option<f64>; 3]> {
        let climbing = self.map.climbing(&route.0).map_err(to_exception)?;
        Ok([climbing.ascent, climbing.descent, climbing.max_grade])
    }

    /// The distance, the height and the total at each vertex.
    fn profile<'py>(&self, py: Python<'py>, route: &Route) -> PyResult<Object<'py>> {
        let points = self.map.profile(&route.0).map_err(to_exception)?;
        let flat =
            points.iter().flat_map(|point| [point.distance, point.height.unwrap_or(f64::NAN), point.total]);
        to_array(py, memory::collect(flat).map_err(raise)?, (points.len(), 3))
    }

    fn totals<'py>(
        &self,
        py: Python<'py>,
        sites: &Sites,
        toward: bool,
        limit: Option<f64>,
    ) -> PyResult<Object<'py>> {
        let query = SurfaceQuery { sites: &sites.0, toward, limit };
        to_array(py, self.run(py, |job| self.map.totals(query, job))?, self.map.shape())
    }

    fn nearest_and_direction<'py>(
        &self,
        py: Python<'py>,
        sites: &Sites,
        toward: bool,
        limit: Option<f64>,
    ) -> PyResult<[Object<'py>; 2]> {
        let (nearest, direction) = self.run(py, |job| {
            let tree = self.map.tree(SurfaceQuery { sites: &sites.0, toward, limit }, job)?;
            Ok((self.map.nearest(&tree, &sites.0, job)?, self.map.direction(&tree)?))
        })?;
        Ok([to_array(py, nearest, self.map.shape())?, to_array(py, direction, self.map.shape())?])
    }

    fn corridor<'py>(
        &self,
        py: Python<'py>,
        start: &Sites,
        end: &Sites,
        within: Option<f64>,
    ) -> PyResult<Option<(f64, Object<'py>)>> {
        let found = self.run(py, |job| self.map.corridor(&start.0, &end.0, within, job))?;
        found.map(|found| Ok((found.best, to_array(py, found.totals, self.map.shape())?))).transpose()
    }

    fn matrix<'py>(
        &self,
        py: Python<'py>,
        sites: &Sites,
        with_routes: bool,
    ) -> PyResult<(Object<'py>, Vec<Route>)> {
        let Matrix { names, totals, routes } =
            self.run(py, |job| self.map.matrix(&sites.0, with_routes, job))?;
        Ok((to_array(py, totals, (names.len(), names.len()))?, routes.into_iter().map(Route).collect()))
    }

    fn save_raster(&self, py: Python, values: Array, file: PathBuf) -> PyResult<()> {
        let values = self.values(&values)?;
        self.save(py, &file, |inputs| {
            let mut batch = Batch::default();
            RasterFile::create(&file, inputs)?.fit(&self.map)?.write(
                &mut batch,
                &self.map,
                values,
                self.threads,
            )?;
            batch.commit()
        })
    }

    fn save_routes(
        &self,
        py: Python,
        routes: Vec<PyRef<Route>>,
        file: PathBuf,
    ) -> PyResult<WithDiagnostics<()>> {
        let routes: Vec<_> = routes.iter().map(|route| &route.0).collect();
        self.save_vectors(py, &file, VectorFile::for_routes, |file, batch| {
            file.write_routes(batch, &self.map, &routes, self.threads)
        })
    }

    fn save_areas(&self, py: Python, areas: &Areas, file: PathBuf) -> PyResult<WithDiagnostics<()>> {
        self.save_vectors(py, &file, VectorFile::for_areas, |file, batch| {
            file.write_areas(batch, &self.map, &areas.0)
        })
    }

    fn save_matrix(&self, py: Python, sites: &Sites, totals: Array, file: PathBuf) -> PyResult<()> {
        let totals = memory::collect(elements(&totals)?.iter().copied()).map_err(raise)?;
        let matrix = Matrix { names: sites.names(), totals, routes: Vec::new() };
        self.save(py, &file, |inputs| {
            by_extension(&file, &[("csv", ())])?;
            OutputFile::create(&file, inputs)?.commit(|out| matrix.write(out))
        })
    }
}

impl Map {
    /// An array with a value for each cell.
    pub fn values<'a>(&self, array: &'a Array) -> PyResult<&'a [f64]> {
        if array.shape() != <[usize; 2]>::from(self.map.shape()) {
            return Err(PyValueError::new_err(format!(
                "the array must have the map's shape, {:?}",
                self.map.shape()
            )));
        }
        elements(array)
    }

    fn run<T: Send>(
        &self,
        py: Python,
        run: impl FnOnce(JobOptions) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (job, (rows, cols)) =
            (JobOptions { threads: self.threads, cancel: None, progress: &|_| {} }, self.map.shape());
        // The threshold is lower than for one search, since a job such as a matrix runs many.
        let outcome = match rows * cols < FEW_CELLS / 64 {
            true => detached(py, || run(job)),
            false => interruptible(py, |cancel| {
                with_thread_state(|| run(JobOptions { cancel: Some(cancel), ..job }))
            }),
        };
        outcome?.map_err(to_exception)
    }

    fn save_vectors(
        &self,
        py: Python,
        path: &Path,
        create: fn(&Path, &[&Path]) -> Result<VectorFile, Error>,
        write: impl FnOnce(VectorFile, &mut Batch) -> Result<(), Error> + Send,
    ) -> PyResult<WithDiagnostics<()>> {
        self.save(py, path, |inputs| {
            let (mut batch, mut diagnostics) = (Batch::default(), Diagnostics::default());
            write(create(path, inputs)?.fit(&self.map, &mut diagnostics)?, &mut batch)?;
            Ok(with_diagnostics(batch.commit()?, &diagnostics))
        })
    }

    fn save<T: Send>(
        &self,
        py: Python,
        file: &Path,
        write: impl FnOnce(&[&Path]) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let inputs: Vec<_> = self.inputs.iter().map(PathBuf::as_path).collect();
        detached(py, || write(&inputs))?.map_err(|error| raise_for_file(Some(file), error))
    }
}
