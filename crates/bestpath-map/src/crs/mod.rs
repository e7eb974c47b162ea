//! What is known of a coordinate system: its unit, its name, and how to convert it.

mod convert;
mod epsg;
mod keys;

use std::fmt;

use bestpath_io::read::{About, Definition, System};
use bestpath_io::{Error, quote};
use proj4rs::Proj;

pub use convert::Conversion;

const WGS_84: u32 = 4326;
const LONLAT: &str = "+proj=longlat +datum=WGS84";
/// The parser recurses, and no real definition comes near this.
const MOST_NODES: usize = 200;

#[derive(Clone, Debug)]
pub struct Crs {
    /// As it was read, and is written back.
    pub system: System,
    /// For a .prj file.
    pub wkt: Option<String>,
    /// The metres in a unit of a projected system.
    pub unit: Option<f64>,
    proj: Option<String>,
}

impl Crs {
    pub fn lonlat() -> Self {
        let system = System { definition: Definition::Unstated, epsg: Some(WGS_84), degrees: true };
        Self { system, wkt: None, unit: None, proj: Some(LONLAT.into()) }
    }

    pub fn of(mut system: System) -> Self {
        let known = system.epsg.and_then(epsg::find);
        let (wkt, stated_unit) = match &system.definition {
            Definition::Text(text) => (Some(text.clone()), None),
            Definition::GeoKeys(keys) => {
                (known.as_ref().map(|known| known.wkt.clone()).or_else(|| keys::wkt(keys)), keys::unit(keys))
            }
            Definition::Unstated => (None, None),
        };
        let translated = wkt.as_deref().and_then(translate);
        // A file may use a code with another unit than the code's own.
        let stated_unit = stated_unit.or(translated.as_deref().and_then(unit_of));
        let mut proj = known.map(|known| known.proj).or(translated);
        let own_unit = proj.as_deref().and_then(unit_of);
        if let (Some(text), Some(own), Some(stated)) = (&mut proj, own_unit, stated_unit)
            && (own / stated - 1.0).abs() > 1e-9
        {
            *text =
                format!("{} +to_meter={stated}", words(text, |key| !matches!(key, "+units" | "+to_meter")));
            system.epsg = None;
        }
        if wkt.is_none() && system.degrees && system.epsg.is_none() {
            proj = Some(LONLAT.into());
        }
        let unit = proj.as_deref().and_then(unit_of).or(stated_unit);
        Self { unit: unit.filter(|&unit| unit > 0.0 && !system.degrees), system, wkt, proj }
    }

    /// From `EPSG:N`, the same as a URN, or WKT. Its definition may be unknown.
    pub fn named(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_ascii_uppercase();
        let last = name.rsplit([':', '/']).next().unwrap_or_default();
        let code = match last {
            _ if name.contains('[') => return Ok(Self::of(System::from_text(text))),
            "CRS84" => Some(WGS_84),
            _ => last.parse().ok().filter(|_| name.contains("EPSG") || name == last),
        };
        let code = code.ok_or_else(|| {
            Error::invalid(format!(
                "{} is not a coordinate system; use EPSG:N, such as EPSG:32633, or WKT",
                quote(text)
            ))
        })?;
        let unknown = System { definition: Definition::Unstated, epsg: None, degrees: false };
        let system = epsg::find(code).map_or(unknown, |known| System::from_text(&known.wkt));
        Ok(Self::of(System { epsg: Some(code), ..system }))
    }

    /// The same, for a system that has to be known.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let crs = Self::named(text)?;
        let unknown =
            format!("the system {crs} is not known here; give its WKT, which gdalsrsinfo -o wkt1 prints");
        if crs.proj.is_some() { Ok(crs) } else { Err(Error::invalid(unknown)) }
    }

    pub fn is_degrees(&self) -> bool {
        self.system.degrees
    }

    /// Whether it has longitudes and latitudes in some other unit than degrees.
    pub fn has_odd_angles(&self) -> bool {
        let geographic = matches!(&self.system.definition, Definition::GeoKeys(keys) if keys.is_geographic())
            || self.parameter("+proj") == Some("longlat");
        geographic && !self.is_degrees()
            || self.is_degrees() && self.wkt.as_ref().is_some_and(|wkt| wkt.contains("UNIT[\"grad"))
    }

    pub fn is_web_mercator(&self) -> bool {
        let on_sphere = || {
            self.projection().is_some_and(|proj| proj.ellipse_parameters().0 == proj.ellipse_parameters().1)
        };
        self.parameter("+proj") == Some("merc") && on_sphere()
    }

    /// The name that GDAL reads in a GeoJSON file.
    pub fn for_geojson(&self) -> Option<String> {
        match self.system.epsg {
            Some(WGS_84) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".into()),
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => self.wkt.clone().filter(|wkt| wkt.contains('[')),
        }
    }

    /// The metres in a unit of height, if the system says.
    fn height_unit(&self) -> Option<f64> {
        match &self.system.definition {
            Definition::GeoKeys(keys) => keys::height_unit(keys),
            Definition::Text(wkt) => {
                let unit = wkt.split_once("VERT")?.1.split_once("UNIT[")?.1.split_once("\",")?.1;
                unit.split([',', ']']).next()?.parse().ok()
            }
            Definition::Unstated => None,
        }
    }

    /// Whether its WKT names a datum that is not known here.
    fn has_strange_datum(&self) -> bool {
        let is_shifted = ["+towgs84", "+datum", "+nadgrids"].iter().any(|key| self.parameter(key).is_some());
        let is_named = matches!(self.system.definition, Definition::Text(_)) && self.system.epsg.is_none();
        is_named && !is_shifted
    }

    fn parameter(&self, key: &str) -> Option<&str> {
        self.proj.as_ref()?.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    fn projection(&self) -> Option<Proj> {
        load(self.proj.as_ref()?)
    }
}

/// For a raster that comes from no file.
pub fn system_named(text: &str) -> Result<System, Error> {
    Crs::named(text).map(|crs| crs.system)
}

/// The metres in a unit of a raster's elevations, if it says.
pub fn height_unit(about: &About) -> Option<f64> {
    let name = about.unit.to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphabetic()).collect();
    let has = |among: &[&str]| words.iter().any(|word| among.contains(word));
    match has(&["ft", "foot", "feet", "ftus"]) {
        true if has(&["us", "ftus", "survey"]) => Some(keys::SURVEY_FOOT),
        true => Some(keys::FOOT),
        false if has(&["m", "metre", "metres", "meter", "meters"]) => Some(1.0),
        false => Crs::of(about.system.clone()?).height_unit().filter(|&unit| unit > 0.0),
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.system.epsg, self.wkt.as_ref().and_then(|wkt| wkt.split('"').nth(1))) {
            (Some(code), _) => write!(f, "EPSG:{code}"),
            (None, Some(name)) => f.write_str(&quote(name)),
            (None, None) => f.write_str("an unnamed system"),
        }
    }
}

fn load(proj: &str) -> Option<Proj> {
    // There are no datum grids here, so NAD27 gets its mean shift over the United States.
    let proj = proj.replace("+datum=NAD27", "+ellps=clrk66 +towgs84=-8,160,176");
    Proj::from_proj_string(&words(&proj, |key| key != "+geoidgrids")).ok()
}

fn unit_of(proj: &str) -> Option<f64> {
    load(proj).filter(|proj| !proj.is_latlong()).map(|proj| proj.to_meter())
}

/// A PROJ string with some of its parameters.
fn words(proj: &str, keep: impl Fn(&str) -> bool) -> String {
    let kept = proj.split_whitespace().filter(|word| keep(word.split('=').next().unwrap_or(word)));
    kept.collect::<Vec<_>>().join(" ")
}

/// WKT as a PROJ string.
fn translate(wkt: &str) -> Option<String> {
    let proj =
        (wkt.matches(['[', '(']).count() <= MOST_NODES).then(|| proj4wkt::wkt_to_projstring(wkt).ok())??;
    if wkt.contains("TOWGS84") || proj.contains("+nadgrids") {
        return Some(proj);
    }
    // The library takes every datum on a modern ellipsoid for WGS 84, but some lie hundreds of metres off.
    let datum = epsg::on_datum_of(wkt).map(|known| words(&known, |key| matches!(key, "+towgs84" | "+datum")));
    Some(match datum {
        Some(known) if known.is_empty() => proj,
        datum => format!("{} {}", words(&proj, |key| key != "+towgs84"), datum.unwrap_or_default()),
    })
}
