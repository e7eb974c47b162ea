//! Turns the places that a user gives into cells.

mod cover;
mod locate;
mod shapes;
mod snap;
mod vector;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bestpath::Cell;
use bestpath::internal::memory;
use bestpath_io::read::{Message, Raster, ReadOptions, read_file};
use bestpath_io::{Error, quote};

use crate::frame::{Frame, spell};
use crate::layers::Layer;
use crate::table::text_of;
use crate::{Map, Point, Remarks};
use vector::{Feature, Stated, Vectors};

/// A place as a user gives it.
#[derive(Debug)]
pub enum Given {
    Point(Point),
    File(PathBuf),
    /// Its cells other than 0 and walls count.
    Raster(Box<Raster>),
    /// GeoJSON text. Unless it names a system, its coordinates are read as a bare point's are.
    Shapes(String),
    /// All of some places as one site.
    Named(String, Vec<Given>),
}

/// A point, a feature, or the cells of a raster that have one value.
#[derive(Clone, Debug)]
pub struct Site {
    /// Its own name, or else its coordinates as they were typed, or its label.
    pub name: String,
    /// Whether it was given as bare coordinates.
    pub typed: bool,
    /// Its value in a raster, or its number from 1.
    pub label: f64,
    /// The open ones, in order. There is at least one.
    pub cells: Vec<Cell>,
}

impl Given {
    /// `X,Y`, or else the name of a file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let pair = text.trim().trim_start_matches('(').trim_end_matches(')').split_once(',');
        match pair.and_then(|(x, y)| number(x).zip(number(y))) {
            Some(point) => Ok(Self::Point(point)),
            None if Path::new(text).exists() => Ok(Self::File(text.into())),
            None => Err(Error::invalid(format!(
                "{} is neither a point X,Y, such as 618000,3399000 or -71.06,42.36, nor a file that exists",
                quote(text)
            ))),
        }
    }
}

/// Gathers the sites that play one role, such as "start".
struct Gatherer<'a> {
    map: &'a Map,
    role: &'a str,
    remarks: &'a mut Remarks,
    sites: Vec<Site>,
}

impl Map {
    pub fn sites(&self, role: &str, places: Vec<Given>, remarks: &mut Remarks) -> Result<Vec<Site>, Error> {
        let mut gatherer = Gatherer { map: self, role, remarks, sites: Vec::new() };
        places.into_iter().try_for_each(|place| gatherer.add(place))?;
        if gatherer.sites.is_empty() {
            Err(Error::invalid(format!("no {role} is given")))
        } else {
            Ok(gatherer.sites)
        }
    }
}

impl Gatherer<'_> {
    fn add(&mut self, place: Given) -> Result<(), Error> {
        match place {
            Given::Point(point) => {
                self.add_vectors(
                    Vectors { features: vec![Feature::at(point, None)], stated: Stated::Nothing },
                    None,
                )?;
                self.sites
                    .last_mut()
                    .into_iter()
                    .for_each(|site| (site.name, site.typed) = (spell(point), true));
                Ok(())
            }
            Given::File(file) => self.add_file(&file).map_err(|error| error.in_file(&file)),
            Given::Raster(raster) => self.add_raster(*raster),
            Given::Shapes(text) => {
                let Vectors { features, stated } = vector::geojson(&text)?;
                let stated = if matches!(stated, Stated::LikelyLonlat) { Stated::Nothing } else { stated };
                self.add_vectors(Vectors { features, stated }, None)
            }
            Given::Named(name, places) => {
                let parts =
                    self.map.sites(&format!("{} {}", self.role, quote(&name)), places, self.remarks)?;
                self.push(Some(name), None, memory::collect(parts.into_iter().flat_map(|part| part.cells))?)
            }
        }
    }

    fn push(&mut self, name: Option<String>, label: Option<f64>, mut cells: Vec<Cell>) -> Result<(), Error> {
        cells.sort_unstable();
        cells.dedup();
        let label = label.unwrap_or(self.sites.len() as f64 + 1.0);
        Ok(memory::push(
            &mut self.sites,
            Site { name: name.unwrap_or_else(|| label.to_string()), typed: false, label, cells },
        )?)
    }

    fn add_file(&mut self, file: &Path) -> Result<(), Error> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let vectors = match extension.as_str() {
            "geojson" | "json" => Some(vector::geojson(&text_of(file)?)?),
            "shp" => Some(shapes::read(file)?),
            "csv" | "tsv" | "txt" => vector::csv(&text_of(file)?, self.map.frame.crs.is_some())?,
            "gpkg" | "kml" | "kmz" | "gpx" | "gml" | "fgb" | "zip" | "dbf" | "shx" => {
                return Err(Error::invalid(
                    "places are read from GeoJSON, a Shapefile's .shp, CSV or a raster; convert this file with \
                     ogr2ogr places.geojson FILE",
                ));
            }
            _ => None,
        };
        if let Some(vectors) = vectors {
            return self.add_vectors(vectors, Some(file));
        }
        let raster = read_file(file, &ReadOptions::default());
        let fits = raster.as_ref().is_ok_and(|raster| raster.shape == self.map.shape());
        if matches!(extension.as_str(), "csv" | "tsv") && !fits {
            return Err(Error::invalid(
                "a table of places needs a header with the columns x and y, or lon and lat",
            ));
        }
        let raster = raster?;
        let named = |message: &Message| Message::from(format!("{}: ", file.display())) + message.clone();
        self.remarks.warnings.extend(raster.about.warnings.iter().map(named));
        self.add_raster(raster)
    }

    fn add_raster(&mut self, raster: Raster) -> Result<(), Error> {
        let (role, cols, is_open) = (self.role, raster.shape.1, self.map.open_cells()?);
        if let Some(how) = self.map.frame.difference(&Frame::of(&raster)) {
            return Err(Error::invalid(format!(
                "the raster of the {role} does not line up with the map: {how}; put both on one grid with gdalwarp"
            )));
        }
        let (mut groups, mut numbers, mut stored) = (Vec::<(f64, Vec<Cell>)>::new(), HashMap::new(), Ok(()));
        Layer::new(raster, &[])?.for_each(|index, value| {
            if value != 0.0 && !value.is_nan() && stored.is_ok() {
                let (cell, number) =
                    ((index / cols, index % cols), *numbers.entry(value.to_bits()).or_insert(groups.len()));
                if number == groups.len() {
                    stored = memory::taken(256).and_then(|()| memory::push(&mut groups, (value, Vec::new())));
                }
                if stored.is_ok() && is_open(cell) {
                    stored = memory::push(&mut groups[number].1, cell);
                }
            }
        });
        stored?;
        groups.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((value, _)) = groups.iter().find(|(_, cells)| cells.is_empty()) {
            self.remarks.warnings.push(
                format!("a {role} that lies wholly on walls is left out, such as that of value {value}")
                    .into(),
            );
        }
        groups.retain(|(_, cells)| !cells.is_empty());
        if groups.is_empty() {
            return Err(Error::invalid(format!(
                "the raster of the {role} has nothing but 0 and no-data on the map's open cells"
            )));
        }
        groups.into_iter().try_for_each(|(value, cells)| self.push(None, Some(value), cells))
    }

    fn add_vectors(&mut self, vectors: Vectors, file: Option<&Path>) -> Result<(), Error> {
        if vectors.features.is_empty() {
            return Err(Error::invalid(format!("there is no feature for the {}", self.role)));
        }
        let locator = locate::Locator::new(self.map, &vectors, file, self.remarks)?;
        let several = vectors.features.len() > 1;
        for (number, feature) in (1..).zip(vectors.features) {
            let subject = match &feature.name {
                Some(name) => format!("the {} {}", self.role, quote(name)),
                None if several => format!("the {} number {number}", self.role),
                None => format!("the {}", self.role),
            };
            let cells = locator.cells(&feature, &subject, self.remarks)?;
            self.push(feature.name, None, cells)?;
        }
        Ok(())
    }
}
