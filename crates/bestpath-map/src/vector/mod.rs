//! Points, lines and polygons, and how GeoJSON and CSV hold them.

mod gpx;
mod shp;

use std::fmt::Display;

use bestpath_io::Error;
use geo_types::{Geometry, LineString, Polygon};
use geojson::feature::Id;
use geojson::{GeoJson, GeometryValue, Position};
use serde_json::Value;

pub use self::gpx::read as gpx;
pub use self::shp::read as shapefile;
use crate::Point;
use crate::crs::Crs;
use crate::table::Table;

/// The attributes that may name a feature, best first.
const NAMES: &[&str] = &["name", "site", "label", "title", "id"];
const LONGITUDE: &[&str] = &["lon", "longitude", "long", "lng"];
const LATITUDE: &[&str] = &["lat", "latitude"];

pub type Attributes = serde_json::Map<String, Value>;

#[derive(Clone, Debug)]
pub enum Part {
    Point(Point),
    Line(Vec<Point>),
    /// The rings of a polygon.
    Polygon(Vec<Vec<Point>>),
}

#[derive(Debug)]
pub struct Feature {
    pub attributes: Attributes,
    /// What names it if no attribute does.
    pub id: Option<String>,
    pub parts: Vec<Part>,
    /// Why its row of a table could not be read.
    pub fault: Option<String>,
}

/// The coordinate system that a file declares.
#[derive(Debug)]
pub enum DeclaredCrs {
    System(Box<Crs>),
    /// Its format implies longitude and latitude, but many writers ignore that.
    LikelyLonlat,
    Nothing,
}

#[derive(Debug)]
pub struct VectorLayer {
    pub features: Vec<Feature>,
    pub declared: DeclaredCrs,
}

impl Part {
    pub fn lines(&self) -> impl Iterator<Item = &[Point]> {
        let (single, rings): (_, &[Vec<Point>]) = match self {
            Self::Point(point) => (Some(std::slice::from_ref(point)), &[]),
            Self::Line(line) => (Some(&line[..]), &[]),
            Self::Polygon(rings) => (None, rings),
        };
        single.into_iter().chain(rings.iter().map(Vec::as_slice))
    }
}

impl VectorLayer {
    pub fn at(point: Point) -> Self {
        Self {
            features: vec![Feature::new(Attributes::new(), Some(Geometry::Point(point.into())))],
            declared: DeclaredCrs::Nothing,
        }
    }

    /// Unless it names a system, its coordinates are then read as a bare point's are.
    pub fn with_bare_coordinates(self) -> Self {
        if matches!(self.declared, DeclaredCrs::LikelyLonlat) {
            Self { declared: DeclaredCrs::Nothing, ..self }
        } else {
            self
        }
    }
}

impl Feature {
    pub fn new(attributes: Attributes, geometry: Option<Geometry>) -> Self {
        let line = |line: &LineString| line.coords().map(|point| point.x_y()).collect();
        let area = |polygon: Polygon| {
            Part::Polygon([polygon.exterior()].into_iter().chain(polygon.interiors()).map(line).collect())
        };
        let (mut parts, mut left) = (Vec::new(), Vec::from_iter(geometry));
        while let Some(geometry) = left.pop() {
            match geometry {
                Geometry::Point(point) => parts.push(Part::Point(point.x_y())),
                Geometry::MultiPoint(points) => {
                    parts.extend(points.iter().map(|point| Part::Point(point.x_y())))
                }
                Geometry::LineString(own) => parts.push(Part::Line(line(&own))),
                Geometry::MultiLineString(lines) => parts.extend(lines.iter().map(line).map(Part::Line)),
                Geometry::Polygon(polygon) => parts.push(area(polygon)),
                Geometry::MultiPolygon(polygons) => parts.extend(polygons.into_iter().map(area)),
                Geometry::GeometryCollection(all) => left.extend(all.0.into_iter().rev()),
                // Neither GeoJSON nor a Shapefile has these.
                Geometry::Line(_) | Geometry::Rect(_) | Geometry::Triangle(_) => {}
            }
        }
        Self { attributes, id: None, parts, fault: None }
    }

    /// The text of the attribute `field` or, without one, of the best attribute for a name.
    pub fn name(&self, field: Option<&str>) -> Option<String> {
        let text = |field: &str| {
            let mut values = self.attributes.iter().filter(|(key, _)| key.eq_ignore_ascii_case(field));
            values.find_map(|(_, value)| plain(value).filter(|text| !text.is_empty()))
        };
        field
            .and_then(text)
            .or_else(|| NAMES.iter().copied().find_map(text))
            .or(self.id.clone())
            .filter(|name| !name.is_empty())
    }

    pub fn first_point(&self) -> Option<Point> {
        self.lines().flatten().next().copied()
    }

    pub fn lines(&self) -> impl Iterator<Item = &[Point]> {
        self.parts.iter().flat_map(Part::lines)
    }
}

fn plain(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or(value.as_number().map(ToString::to_string))
}

pub fn geojson(text: &str) -> Result<VectorLayer, Error> {
    let damaged = |cause: &dyn Display| Error::invalid(format!("this is not valid GeoJSON: {cause}"));
    let (members, features) = match text.parse().map_err(|cause| damaged(&cause))? {
        GeoJson::FeatureCollection(all) => (all.foreign_members, all.features),
        GeoJson::Feature(one) => (one.foreign_members.clone(), vec![one]),
        GeoJson::Geometry(one) => (one.foreign_members.clone(), vec![one.into()]),
    };
    let declared = match members.as_ref().and_then(|members| members.get("crs")).filter(|crs| !crs.is_null())
    {
        Some(crs) => {
            let name = crs["properties"].get("name").or(crs["properties"].get("code")).and_then(plain);
            DeclaredCrs::System(Box::new(Crs::named(&name.unwrap_or_default())?))
        }
        None => DeclaredCrs::LikelyLonlat,
    };
    let feature = |feature: geojson::Feature| {
        let id = feature.id.as_ref().map(|id| match id {
            Id::String(text) => text.clone(),
            Id::Number(number) => number.to_string(),
        });
        if feature.geometry.as_ref().is_some_and(lacks_a_coordinate) {
            return Err(damaged(&"a position has fewer than two coordinates"));
        }
        let geometry = feature.geometry.map(Geometry::try_from).transpose();
        Ok(Feature {
            id,
            ..Feature::new(feature.properties.unwrap_or_default(), geometry.map_err(|cause| damaged(&cause))?)
        })
    };
    Ok(VectorLayer { features: features.into_iter().map(feature).collect::<Result<_, Error>>()?, declared })
}

/// The library panics when it converts a position with one coordinate.
fn lacks_a_coordinate(geometry: &geojson::Geometry) -> bool {
    let short = |position: &Position| position.len() < 2;
    match &geometry.value {
        GeometryValue::Point { coordinates } => short(coordinates),
        GeometryValue::MultiPoint { coordinates } | GeometryValue::LineString { coordinates } => {
            coordinates.iter().any(short)
        }
        GeometryValue::MultiLineString { coordinates } | GeometryValue::Polygon { coordinates } => {
            coordinates.iter().flatten().any(short)
        }
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().flatten().flatten().any(short),
        GeometryValue::GeometryCollection { geometries } => geometries.iter().any(lacks_a_coordinate),
    }
}

/// `None` if no header names coordinates. A table that has both x,y and lon,lat is read by lon,lat if the map `can_convert` those.
pub fn csv(text: &str, can_convert: bool) -> Result<Option<VectorLayer>, Error> {
    let columns = |table: &Table| {
        let pair = |x, y, lonlat| Some(([table.column(x)?, table.column(y)?], lonlat));
        let (lonlat, bare) =
            (pair(LONGITUDE, LATITUDE, true), pair(&["x", "easting"], &["y", "northing"], false));
        if can_convert { lonlat.or(bare) } else { bare.or(lonlat) }
    };
    let found = Table::find(text, |table| columns(table).is_some())?
        .and_then(|table| Some((columns(&table)?, table)));
    let Some(((pair, lonlat), table)) = found else { return Ok(None) };
    // A table has no types, so its attributes stay text.
    let feature = |(point, row): (Result<[f64; 2], Error>, &crate::table::Row)| {
        let named = table.header().iter().enumerate().filter(|(_, key)| !key.is_empty());
        let attributes = named.map(|(column, key)| (key.clone(), row.get(column).into())).collect();
        let geometry = point.as_ref().ok().map(|&point| Geometry::Point(point.into()));
        Feature { fault: point.err().map(|error| error.to_string()), ..Feature::new(attributes, geometry) }
    };
    Ok(Some(VectorLayer {
        features: table.numbers_by_row(pair, |_| None).zip(&table.rows).map(feature).collect(),
        declared: if lonlat { DeclaredCrs::System(Box::new(Crs::lonlat())) } else { DeclaredCrs::Nothing },
    }))
}
