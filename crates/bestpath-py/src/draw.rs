//! Draws a grid or a map, with its paths, as PNG or SVG.

use std::path::PathBuf;
use std::slice::from_ref;

use bestpath::{Cell, Grid};
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::draw::{Annotation, ImageFormat, Picture, RouteMarks};
use bestpath_io::write::OutputFile;
use bestpath_map::{Chart, Point};
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;

use crate::arrays::{Array, Arrays, elements, grid};
use crate::errors::{raise, raise_for_file, to_exception};
use crate::map::{Map, Route, Sites, parse_levels};
use crate::rules::Rules;
use crate::work::detached;

#[derive(FromPyObject)]
pub enum Subject<'py> {
    Grid(GridSubject<'py>),
    Map(MapSubject<'py>),
    Profile(ProfileSubject<'py>),
}

#[derive(FromPyObject)]
pub struct MapSubject<'py> {
    map: PyRef<'py, Map>,
    sites: Vec<PyRef<'py, Sites>>,
    routes: Vec<PyRef<'py, Route>>,
    /// The positions of a line that was scored, and its total if it is valid.
    scored: Option<(Vec<Point>, Option<f64>)>,
    totals: Option<Array<'py>>,
    toward: bool,
    levels: Vec<String>,
    /// The best total, if the totals are those of a corridor.
    best: Option<f64>,
    title: String,
}

#[derive(FromPyObject)]
pub struct ProfileSubject<'py> {
    map: PyRef<'py, Map>,
    route: PyRef<'py, Route>,
    title: String,
}

#[derive(FromPyObject)]
pub struct GridSubject<'py> {
    /// Holds the grid or, if `photo` is set, rows of red, green and blue bytes.
    arrays: Arrays<'py>,
    photo: bool,
    path: Array<'py>,
    sources: Option<Array<'py>>,
    wrap: Option<String>,
    caption: String,
    /// For a path with state or a clearance, its rules and its own grid, on which the annotations are found.
    problem: Option<(PyRef<'py, Rules>, Arrays<'py>)>,
    /// The broken walls, which a pickled solution knows even without its problem.
    broken: Option<Array<'py>>,
    /// The routes after the first.
    alternatives: Vec<Array<'py>>,
    /// The vertices of each straight line.
    lines: Vec<Array<'py>>,
}

/// The content of a PNG or an SVG file.
#[pyfunction]
pub fn picture(py: Python, subject: Subject, svg: bool) -> PyResult<Vec<u8>> {
    let format = if svg { ImageFormat::Svg } else { ImageFormat::Png };
    render(py, &subject, format)?.map_err(to_exception)
}

#[pyfunction]
pub fn save_picture(py: Python, subject: Subject, file: PathBuf) -> PyResult<()> {
    let raise = |error| raise_for_file(Some(&file), error);
    let format = ImageFormat::of(&file).map_err(raise)?;
    let output = detached(py, || OutputFile::create(&file, &[]))?.map_err(raise)?;
    let content = render(py, &subject, format)?.map_err(raise)?;
    detached(py, || output.commit(|out| out.write_all(&content)))?.map_err(raise)
}

fn cells(array: &Array) -> PyResult<Vec<Cell>> {
    memory::collect(crate::arrays::cells(array)?).map_err(raise)
}

/// The content of a picture file, or the error that drawing it gave.
type Drawn = PyResult<Result<Vec<u8>, Error>>;

fn render(py: Python, subject: &Subject, format: ImageFormat) -> Drawn {
    match subject {
        Subject::Grid(subject) => render_grid(py, subject, format),
        Subject::Map(subject) => render_map(py, subject, format),
        Subject::Profile(ProfileSubject { map, route, title }) => {
            let (map, route) = (&map.map, &route.0);
            detached(py, || map.draw_profile(route, title, format))
        }
    }
}

fn render_map(py: Python, given: &MapSubject, format: ImageFormat) -> Drawn {
    let totals = given.totals.as_ref().map(|totals| given.map.values(totals)).transpose()?;
    let routes: Vec<_> = given.routes.iter().map(|route| &route.0).collect();
    let sites: Vec<_> = given.sites.iter().flat_map(|sites| sites.0.iter().cloned()).collect();
    let levels = &parse_levels(&given.levels)?;
    let subject = match (totals, given.best, &given.scored) {
        (Some(totals), Some(best), _) => bestpath_map::Subject::Corridor { totals, best },
        (Some(totals), None, _) => bestpath_map::Subject::Surface { totals, toward: given.toward, levels },
        (None, _, Some((positions, total))) => {
            bestpath_map::Subject::Score { positions, total: *total, best: routes.first().copied() }
        }
        (None, _, None) => bestpath_map::Subject::Routes(&routes),
    };
    let (map, chart) = (&given.map.map, Chart { subject, sites: &sites, title: &given.title });
    detached(py, || map.draw(&chart, format))
}

fn render_grid(py: Python, subject: &GridSubject, format: ImageFormat) -> Drawn {
    let (path, sources) = (cells(&subject.path)?, subject.sources.as_ref().map(cells).transpose()?);
    let picture = match (subject.photo, subject.arrays.0.shape()) {
        (true, &[rows, samples]) => {
            Picture::of_photo(elements(&subject.arrays.0)?, (rows, samples / 3)).map_err(to_exception)?
        }
        _ => Picture::new(grid(&subject.arrays)?),
    };
    let wrap = subject.wrap.as_deref().map(str::parse).transpose().map_err(raise)?;
    let (mut annotations, mut walls) = (None, None);
    if let Some((rules, arrays)) = &subject.problem {
        if rules.rules.has_state() {
            let found = Annotation::all(&grid(arrays)?, &rules.rules, std::iter::empty());
            annotations = Some(found.map_err(to_exception)?);
        }
        // A field shows its totals, and the cells that the clearance closes have none.
        if rules.rules.clearance() > 0.0 && sources.is_none() {
            let find = |grids: &[Grid]| grids[0].walls_with_clearance(&rules.rules).map_err(raise);
            walls = Some((grid(arrays)?, rules.with_grids(py, from_ref(arrays), find)?));
        }
    }
    let searched =
        walls.as_ref().map(|(grid, walls)| grid.with_wall_mask(walls)).transpose().map_err(raise)?;
    let [alternatives, lines] = [&subject.alternatives, &subject.lines]
        .map(|all| all.iter().map(cells).collect::<PyResult<Vec<_>>>());
    let (alternatives, lines) = (&alternatives?, &lines?);
    if let Some(broken) = &subject.broken {
        annotations
            .get_or_insert_default()
            .extend(cells(broken)?.into_iter().map(|cell| (cell, Annotation::BrokenWall)));
    }
    let picture = picture.with_annotations(annotations.as_deref()).with_marks(RouteMarks {
        searched,
        alternatives,
        lines,
    });
    let picture =
        picture.with_cells(&path).with_wrap(wrap.unwrap_or_default()).with_caption(&subject.caption);
    let picture = sources.as_ref().map_or(picture, |sources| picture.with_sources(sources));
    detached(py, || picture.render(format))
}
