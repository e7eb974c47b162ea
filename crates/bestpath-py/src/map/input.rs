//! A map's rasters, settings and places, as the Python package hands them over.

use std::convert::identity;
use std::path::PathBuf;

use bestpath::{Number, Walk};
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::read::{Georeference, Raster, ReadOptions, read_file};
use bestpath_io::rules::RuleSpec;
use bestpath_map::{
    Class, Classes, Diagnostics, Effect, PlaceInput, Point, read_foreign_raster, split_layer, system_named,
    without_band_option,
};
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{Array, Arrays, flags, raster};
use crate::errors::{raise, raise_about, to_exception};
use crate::rules::rule_spec;
use crate::work::interruptible_read;

#[derive(FromPyObject)]
pub enum Source<'py> {
    File(PathBuf),
    Array(Layer<'py>),
}

#[derive(FromPyObject)]
pub struct Layer<'py> {
    arrays: Arrays<'py>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    scale: f64,
    offset: f64,
    unit: String,
}

#[derive(FromPyObject)]
pub struct Settings<'py> {
    #[pyo3(from_py_with = parse_rules)]
    rules: RuleSpec,
    wall: Vec<WallValue>,
    classes: Option<Table<[f64; 3]>>,
    walk: Option<WalkInput>,
    climb: Option<String>,
    crs: Option<String>,
    lonlat: bool,
    snap: Option<f64>,
    overlays: Vec<Overlay<'py>>,
    max_grade: Option<f64>,
    skip_invalid: bool,
    name_field: Option<String>,
}

#[derive(FromPyObject)]
enum WalkInput {
    Name(String),
    /// Each has a grade as a fraction, and its cost.
    Rows(Vec<[f64; 2]>),
}

#[derive(FromPyObject)]
struct Overlay<'py> {
    name: String,
    places: Vec<Place<'py>>,
    effect: String,
    amount: f64,
    buffer: f64,
}

#[derive(FromPyObject)]
enum WallValue {
    Int(i128),
    Float(f64),
}

#[derive(FromPyObject)]
pub enum Table<Row> {
    File(PathBuf),
    Entries(Vec<Row>),
}

#[derive(FromPyObject)]
pub enum Place<'py> {
    Point(Point),
    Raster(Layer<'py>),
    File(PathBuf),
    Shapes { geojson: String },
    Named { name: String, parts: Vec<Place<'py>> },
}

/// The costs and the elevations. The first of the two that is given gets the `transform` and the `walls`.
pub fn load_rasters(
    py: Python,
    [costs, elevation]: [Option<Source>; 2],
    transform: Option<[f64; 6]>,
    walls: Option<Array>,
    reading: ReadOptions,
    diagnostics: &mut Diagnostics,
) -> PyResult<[Option<Raster>; 2]> {
    let costs = costs.map(|source| source.load(py, &reading, identity, diagnostics)).transpose()?;
    // The band is that of the costs. It is the elevations' only where they are the one raster.
    let elevation = elevation.map(|source| match costs {
        Some(_) => source.load(py, &ReadOptions { band: None, ..reading }, without_band_option, diagnostics),
        None => source.load(py, &reading, identity, diagnostics),
    });
    let elevation = elevation.transpose()?;
    let mut rasters = [costs, elevation];
    if let Some(first) = rasters.iter_mut().flatten().next() {
        if let Some(transform) = transform {
            first.about.georeference = Some(georeference(transform, first.shape.0)?);
        }
        if let Some(walls) = walls {
            if walls.shape() != <[usize; 2]>::from(first.shape) {
                let fault = format!("walls must have the map's shape, {:?}", first.shape);
                return Err(PyValueError::new_err(fault));
            }
            first.add_walls(memory::collect(flags(&walls)?.iter().copied()).map_err(raise)?);
        }
    }
    Ok(rasters)
}

fn georeference(transform: [f64; 6], rows: usize) -> PyResult<Georeference> {
    let fault = || to_exception(Error::invalid("the transform gives the cells no area, or is not finite"));
    Georeference::new(transform, rows).ok_or_else(fault)
}

impl Source<'_> {
    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(file) = self { Some(split_layer(file).0.into()) } else { None }
    }

    /// `reword` changes an error of reading a file.
    fn load(
        &self,
        py: Python,
        options: &ReadOptions,
        reword: fn(Error) -> Error,
        diagnostics: &mut Diagnostics,
    ) -> PyResult<Raster> {
        let file = match self {
            Self::Array(layer) => return layer.load(),
            Self::File(file) => file,
        };
        let raster = interruptible_read(py, options, |options| {
            read_file(file, options).or_else(|error| read_foreign_raster(file, options).unwrap_or(Err(error)))
        })?
        .map_err(|error| to_exception(reword(error).in_file(file)))?;
        diagnostics.notes.extend_from_slice(&raster.about.notes);
        diagnostics.warnings.extend_from_slice(&raster.about.warnings);
        Ok(raster)
    }
}

impl Layer<'_> {
    fn load(&self) -> PyResult<Raster> {
        let mut raster = raster(&self.arrays)?;
        let about = &mut raster.about;
        about.georeference =
            self.transform.map(|transform| georeference(transform, raster.shape.0)).transpose()?;
        about.system = self.crs.as_deref().map(system_named).transpose().map_err(to_exception)?;
        (about.scale, about.offset, about.unit) = (self.scale, self.offset, self.unit.clone());
        Ok(raster)
    }
}

fn parse_rules(options: &Bound<PyAny>) -> PyResult<RuleSpec> {
    Ok(rule_spec(options.cast()?)?.0)
}

impl Settings<'_> {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let classes = if let Some(Table::File(file)) = &self.classes { Some(file) } else { None };
        let places = self.overlays.iter().flat_map(|overlay| &overlay.places);
        classes.into_iter().chain(places.flat_map(Place::files)).map(|file| split_layer(file).0.into())
    }

    pub fn load(self) -> PyResult<bestpath_map::Settings> {
        let Self {
            rules,
            wall,
            classes,
            walk,
            climb,
            crs,
            lonlat,
            snap,
            overlays,
            max_grade,
            skip_invalid,
            name_field,
        } = self;
        let walls = wall.into_iter().map(|value| match value {
            WallValue::Int(value) => Number::Int(value),
            WallValue::Float(value) => Number::Float(value),
        });
        let classes = classes.map(|table| match table {
            Table::File(file) => Classes::read(&file),
            Table::Entries(entries) => Classes::new(
                entries
                    .into_iter()
                    .map(|[low, high, cost]| Class { low, high, cost, name: String::new() })
                    .collect(),
            ),
        });
        let walk = walk.map(|walk| match walk {
            WalkInput::Name(name) => name.parse(),
            WalkInput::Rows(rows) => Ok(Walk::Table(rows.into())),
        });
        let walk = walk.transpose().map_err(|error| raise_about("walk: ", &error))?;
        let climb =
            climb.map(|name| name.parse()).transpose().map_err(|error| raise_about("climb: ", &error))?;
        let overlay = |Overlay { name, places, effect, amount, buffer }| {
            let effect = match &*effect {
                "set" => Effect::Set(amount),
                "times" => Effect::Times(amount),
                _ => Effect::Barrier,
            };
            Ok(bestpath_map::Overlay { name, places: Place::load_all(places)?, effect, buffer })
        };
        let overlays = overlays.into_iter().map(overlay).collect::<PyResult<_>>()?;
        let (walls, classes) = (walls.collect(), classes.transpose().map_err(to_exception)?);
        Ok(bestpath_map::Settings {
            rules,
            walls,
            classes,
            overlays,
            walk,
            climb,
            max_grade,
            crs,
            lonlat,
            snap,
            skip_invalid,
            name_field,
        })
    }
}

impl Place<'_> {
    fn files(&self) -> Vec<&PathBuf> {
        match self {
            Self::File(file) => vec![file],
            Self::Named { parts, .. } => parts.iter().flat_map(Self::files).collect(),
            _ => Vec::new(),
        }
    }

    pub fn load_all(places: Vec<Self>) -> PyResult<Vec<PlaceInput>> {
        let load = |place| {
            Ok(match place {
                Self::Point(point) => PlaceInput::Point(point),
                Self::Raster(layer) => PlaceInput::Raster(Box::new(layer.load()?)),
                Self::File(file) => PlaceInput::File(file),
                Self::Shapes { geojson } => PlaceInput::Shapes(geojson),
                Self::Named { name, parts } => PlaceInput::Named(name, Self::load_all(parts)?),
            })
        };
        places.into_iter().map(load).collect()
    }
}
