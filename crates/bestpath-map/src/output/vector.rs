//! A file of routes or of areas.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message};
use bestpath_io::write::{Batch, OutputFile, by_extension, json};
use serde_json::{Value, json};

use crate::crs::{Conversion, Crs};
use crate::gdal::{self, Content};
use crate::geobox::near_longitude;
use crate::{Area, Diagnostics, Map, Point, Route};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    GeoJson,
    Csv,
    Gpx,
    Tiff,
}

const GEOJSON: [(&str, Format); 2] = [("geojson", Format::GeoJson), ("json", Format::GeoJson)];
const FOR_ROUTES: [(&str, Format); 4] =
    [("csv", Format::Csv), ("gpx", Format::Gpx), ("tif", Format::Tiff), ("tiff", Format::Tiff)];

/// A file that is checked before the work and written after it.
pub struct VectorFile {
    pub file: OutputFile,
    /// `None` stands for one of GDAL's.
    format: Option<Format>,
    inputs: Vec<PathBuf>,
}

impl VectorFile {
    pub fn for_routes(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        Self::create(path, inputs, &[&GEOJSON[..], &FOR_ROUTES].concat())
    }

    pub fn for_areas(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        Self::create(path, inputs, &GEOJSON)
    }

    fn create(path: &Path, inputs: &[&Path], formats: &[(&str, Format)]) -> Result<Self, Error> {
        let file = OutputFile::create(path, inputs)?;
        Ok(Self {
            file,
            format: gdal::writer(by_extension(path, formats), path, false)?,
            inputs: inputs.iter().map(PathBuf::from).collect(),
        })
    }

    /// Checks that the format can say where the map lies.
    pub fn fit(self, map: &Map, diagnostics: &mut Diagnostics) -> Result<Self, Error> {
        let is_named = map.settings.lonlat
            || map.geobox.is_degrees()
            || map.geobox.crs.as_ref().is_some_and(|crs| crs.for_geojson().is_some());
        if self.format == Some(Format::GeoJson) && !is_named {
            let text = "the raster has no coordinate system that GeoJSON can name, so a GIS will read the file as longitude \
                        and latitude; name the system with ";
            diagnostics.warnings.push(Message::from(text) + Hint::Crs("N"));
        } else if self.format == Some(Format::Gpx) && !map.settings.lonlat {
            diagnostics.notes.extend(map.to_gpx()?.caveat);
        }
        Ok(self)
    }

    pub fn write_routes(
        self,
        batch: &mut Batch,
        map: &Map,
        routes: &[&Route],
        threads: usize,
    ) -> Result<(), Error> {
        match self.format {
            Some(Format::Csv) => batch.add(self.file, |out| map.write_csv(out, routes)),
            Some(Format::Gpx) => {
                let tracks = map.tracks(routes)?;
                batch.add(self.file, |out| gpx::write(&tracks, out).map_err(io::Error::other))
            }
            Some(Format::Tiff) => {
                let mut numbers = memory::filled(map.shape().0 * map.shape().1, f64::NAN)?;
                for (index, route) in routes.iter().enumerate().rev() {
                    map.crossed_cells(route)?
                        .into_iter()
                        .for_each(|run| numbers[run].fill(index as f64 + 1.0));
                }
                super::RasterFile::tiff(self.file).write(batch, map, &numbers, threads)
            }
            _ => self.write_features(batch, map, routes.iter().map(|route| map.feature(route))),
        }
    }

    pub fn write_areas(self, batch: &mut Batch, map: &Map, areas: &[Area]) -> Result<(), Error> {
        self.write_features(batch, map, areas.iter().map(|area| Ok(area.feature())))
    }

    fn write_features(
        self,
        batch: &mut Batch,
        map: &Map,
        features: impl Iterator<Item = Result<Value, Error>>,
    ) -> Result<(), Error> {
        if self.format.is_some() {
            return batch.add(self.file, |out| map.write_geojson(out, features));
        }
        let (mut text, crs) =
            (Vec::new(), if map.settings.lonlat { Some("EPSG:4326".into()) } else { map.crs() });
        map.write_geojson(&mut text, features)?;
        gdal::add_translated(
            batch,
            self.file,
            Content::GeoJson(String::from_utf8_lossy(&text).into()),
            crs.as_deref(),
            &self.inputs,
        )
    }
}

impl Area {
    pub fn feature(&self) -> Value {
        json!({"type": "Feature", "properties": self.properties, "geometry": {"type": "MultiPolygon", "coordinates": self.polygons}})
    }
}

impl Map {
    /// A route as a feature of GeoJSON.
    pub fn feature(&self, route: &Route) -> Result<Value, Error> {
        let geometry =
            json!({"type": "LineString", "coordinates": self.as_geometry(self.coordinates(route)?)});
        Ok(json!({"type": "Feature", "properties": self.properties(route)?, "geometry": geometry}))
    }

    /// Prepares a line for GeoJSON. It gets at least two points, and its longitudes continue past 180°
    /// where it crosses the antimeridian.
    pub(crate) fn as_geometry(&self, mut line: Vec<Point>) -> Vec<Point> {
        for index in (1..line.len()).filter(|_| self.settings.lonlat || self.geobox.wraps()) {
            line[index].0 = near_longitude(line[index].0, line[index - 1].0);
        }
        line.extend(if let [only] = line[..] { Some(only) } else { None });
        line
    }

    /// Each feature has a line of its own, as in the files that GDAL writes.
    fn write_geojson(
        &self,
        out: &mut dyn Write,
        features: impl Iterator<Item = Result<Value, Error>>,
    ) -> io::Result<()> {
        write!(out, r#"{{"type": "FeatureCollection", "#)?;
        if let Some(name) =
            self.geobox.crs.as_ref().filter(|_| !self.settings.lonlat).and_then(|crs| crs.for_geojson())
        {
            write!(out, r#""crs": {{"type": "name", "properties": {{"name": {}}}}}, "#, json!(name))?;
        }
        write!(out, r#""features": ["#)?;
        for (index, feature) in features.enumerate() {
            writeln!(out, "{}", if index == 0 { "" } else { "," })?;
            json::write(out, &feature.map_err(io::Error::other)?)?;
        }
        writeln!(out, "\n]}}")
    }

    fn to_gpx(&self) -> Result<Conversion, Error> {
        self.geobox.conversion(
            self.geobox.crs_for("a route for GPX, which has longitude and latitude,")?,
            &Crs::lonlat(),
        )
    }

    /// A track for each route.
    fn tracks(&self, routes: &[&Route]) -> Result<gpx::Gpx, Error> {
        let conversion = self.to_gpx()?;
        let track = |route: &&Route| {
            let waypoint = |(point, profile): (Point, crate::ProfilePoint)| {
                let mut waypoint = gpx::Waypoint::new(point.into());
                waypoint.elevation = profile.height;
                waypoint
            };
            let points =
                self.convert(self.centres(route)?, &conversion, true)?.into_iter().zip(self.profile(route)?);
            // XML has no way to write a control character.
            let name = format!("{} to {}", route.from, route.to)
                .replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
            let segments = vec![gpx::TrackSegment { points: memory::collect(points.map(waypoint))? }];
            Ok(gpx::Track { name: Some(name), segments, ..gpx::Track::new() })
        };
        let tracks = routes.iter().map(track).collect::<Result<_, Error>>()?;
        Ok(gpx::Gpx {
            version: gpx::GpxVersion::Gpx11,
            creator: Some("bestpath".into()),
            tracks,
            ..gpx::Gpx::default()
        })
    }
}
