//! A coordinate reference system (CRS): its name, its unit, its ellipsoid and its projection.

mod convert;
mod datum;
mod epsg;
mod heights;
mod keys;
mod wkt;

use std::fmt;
use std::sync::LazyLock;

use bestpath_io::read::{Definition, System};
use bestpath_io::{Error, quote};
pub use convert::Conversion;
use datum::Datum;
pub use datum::Ellipsoid;
pub use heights::height_unit;
use proj4rs::Proj;
use wkt::{Node, normalise};

const WGS_84: u32 = 4326;
const ON_UNKNOWN_DATUM: &str = r#"GEOGCS["unnamed",DATUM["unnamed",SPHEROID["WGS 84",6378137,298.257223563]],UNIT["degree",0.0174532925199433]]"#;

#[derive(Clone, Debug)]
pub struct Crs {
    /// The system as it was read, which is also how it is written back.
    pub system: System,
    /// The text for a .prj file.
    pub wkt: Option<String>,
    /// The metres in a unit of a projected system.
    pub unit: Option<f64>,
    /// The definition, without the vertical part of a compound system.
    horizontal: Option<Node>,
    /// The projection as a PROJ string, if the library supports it.
    proj: Option<String>,
    /// What it is called, in each dialect that is known.
    names: Vec<String>,
}

impl Crs {
    /// Longitude and latitude with no system named: those of WGS 84, unless the map is of another planet.
    pub fn lonlat() -> Self {
        static LONLAT: LazyLock<Crs> = LazyLock::new(|| {
            Crs::of(System { definition: Definition::Unstated, epsg: Some(WGS_84), degrees: true })
        });
        LONLAT.clone()
    }

    /// A known EPSG code takes precedence over the definition that comes with it, except for the unit.
    pub fn of(mut system: System) -> Self {
        let known = system.epsg.and_then(epsg::find);
        let known_wkt = known.as_ref().map(|known| known.wkt.clone());
        let (wkt, keyed_unit, cited_name) = match &system.definition {
            Definition::Text(text) => (Some(text.clone()), None, None),
            Definition::GeoKeys(keys) => {
                (known_wkt.clone().or_else(|| keys::wkt(keys)), keys::unit(keys), keys::name(keys))
            }
            Definition::Unstated => (known_wkt.clone(), None, None),
        };
        let horizontal_part = |wkt: &String| Node::parse(wkt)?.horizontal().cloned();
        let (own, standard) =
            (wkt.as_ref().and_then(horizontal_part), known_wkt.as_ref().and_then(horizontal_part));
        let names = own.iter().chain(&standard).map(|node| node.name().to_owned());
        let names =
            names.chain(known.as_ref().map(|known| known.esri_name.clone())).chain(cited_name).collect();
        let stated_unit = own.as_ref().and_then(Node::unit);
        let horizontal = standard.clone().or(own).or_else(|| horizontal_part(&assumed_wkt(&system)?));

        let is_geographic = horizontal.as_ref().map_or(system.degrees, Node::is_geographic);
        let defined_unit = horizontal.as_ref().and_then(Node::unit);
        let unit = keyed_unit.filter(|_| !is_geographic).or(stated_unit).or(defined_unit);
        let mut proj = known.map(|known| known.proj).filter(|proj| load(proj).is_some());
        proj = proj.or_else(|| translate(horizontal.as_ref()?));
        if is_geographic {
            let keys_say_otherwise = matches!(system.definition, Definition::GeoKeys(_)) && !system.degrees;
            system.degrees = !keys_say_otherwise && unit.is_none_or(|unit| is_close(unit, 1f64.to_radians()));
        } else if let (Some(text), Some(unit)) = (&mut proj, unit) {
            // A file may use a code with another unit than the code's own.
            *text = format!("{} +to_meter={unit}", without(text, &["+units", "+to_meter"]));
            system.epsg = system.epsg.filter(|_| defined_unit.is_none_or(|defined| is_close(defined, unit)));
        }
        // GDAL reads only WKT1 from a .prj file.
        let wkt = if wkt.as_ref().is_some_and(|wkt| wkt.contains("CRS[")) && system.epsg.is_some() {
            known_wkt.or(wkt)
        } else {
            wkt
        };
        Self { unit: unit.filter(|&unit| unit > 0.0 && !is_geographic), system, wkt, horizontal, proj, names }
    }

    /// From WKT, `EPSG:N`, a compound `EPSG:N+M`, or the URN of either. Its definition may be unknown.
    pub fn named(text: &str) -> Result<Self, Error> {
        if text.contains('[') {
            return Ok(Self::of(System::from_text(text)));
        }
        let name = text.trim().to_ascii_uppercase();
        let code_of = |part: &str| match part.rsplit([':', '/']).next()?.trim() {
            "CRS84" => Some(WGS_84),
            last => last.parse().ok().filter(|_| name.contains("EPSG") || name == last),
        };
        let parts = name.trim_start_matches("URN:OGC:DEF:CRS,").split([',', '+', '&']);
        let (code, vertical) = match parts.map(code_of).collect::<Option<Vec<u32>>>().as_deref() {
            Some(&[code]) => (code, None),
            Some(&[code, vertical]) => (code, epsg::find(vertical)),
            _ => {
                let advice = "use EPSG:N, such as EPSG:32633, or WKT";
                return Err(Error::invalid(format!("{} is not a coordinate system; {advice}", quote(text))));
            }
        };
        let system = match (epsg::find(code), vertical) {
            (Some(known), Some(vertical)) => System::from_text(&format!(
                "COMPD_CS[\"{}\",{},{}]",
                name.replace('"', ""),
                known.wkt,
                vertical.wkt
            )),
            (Some(known), None) => System::from_text(&known.wkt),
            (None, _) => System { definition: Definition::Unstated, epsg: None, degrees: false },
        };
        Ok(Self::of(System { epsg: system.epsg.or(Some(code)), ..system }))
    }

    /// Like [`named`](Self::named), but it refuses an unknown code and text that is not valid WKT.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let crs = Self::named(text)?;
        let is_compound = !text.contains('[') && text.contains(['+', ',', '&']);
        let unknown = match crs.wkt.as_deref().and_then(Node::parse) {
            None => format!("the system {crs}"),
            Some(root) if is_compound && root.vertical().is_none() => {
                format!("the vertical system of {}", quote(text))
            }
            Some(_) => return Ok(crs),
        };
        Err(Error::invalid(format!(
            "{unknown} is not known here; give its WKT, which gdalsrsinfo -o wkt1 prints"
        )))
    }

    /// `EPSG:N` or WKT.
    pub fn definition(&self) -> Option<String> {
        self.system.epsg.map(|code| format!("EPSG:{code}")).or_else(|| self.wkt.clone())
    }

    pub fn is_degrees(&self) -> bool {
        self.system.degrees
    }

    /// Whether it has longitudes and latitudes in some other unit than degrees, such as grads.
    pub fn has_other_angles(&self) -> bool {
        let keyed = matches!(&self.system.definition, Definition::GeoKeys(keys) if keys.is_geographic());
        (keyed || self.horizontal.as_ref().is_some_and(Node::is_geographic)) && !self.is_degrees()
    }

    pub fn is_web_mercator(&self) -> bool {
        let is_mercator =
            self.proj.as_ref().is_some_and(|proj| proj.contains("=merc") || proj.contains("=webmerc"));
        let radius = Ellipsoid::WGS_84.radius;
        is_mercator && self.projection().is_some_and(|proj| proj.ellipse_parameters() == (radius, radius))
    }

    /// The ellipsoid on which lengths are measured. For every system of the Earth it is WGS 84.
    pub fn ellipsoid(&self) -> Ellipsoid {
        let own = self.horizontal.as_ref().and_then(Ellipsoid::of);
        own.filter(|own| !own.is_earth()).unwrap_or(Ellipsoid::WGS_84)
    }

    /// The name that GDAL reads in a GeoJSON file.
    pub fn for_geojson(&self) -> Option<String> {
        match self.system.epsg {
            Some(WGS_84) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".into()),
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => self.wkt.clone().filter(|wkt| wkt.contains('[')),
        }
    }

    pub fn is_bare_lonlat(&self) -> bool {
        self.system.definition == Definition::Unstated && self.is_degrees()
    }

    fn projection(&self) -> Option<Proj> {
        load(self.proj.as_ref().filter(|_| !self.has_other_angles())?)
    }

    fn datum(&self) -> Option<Datum> {
        Datum::of(self.horizontal.as_ref()?, self.system.epsg.is_some())
    }

    /// Whether two systems have the same name or the same parameters, and nothing tells them apart. This
    /// recognises the raster's own system where its projection cannot be computed.
    fn is_described_like(&self, other: &Self) -> bool {
        let is_telling = |name: &String| !["", "unknown", "unnamed"].contains(&name.as_str());
        let mut names = self.names.iter().map(|name| normalise(name)).filter(is_telling);
        let same_name = names.any(|name| other.names.iter().any(|theirs| normalise(theirs) == name));
        let same_parameters = || {
            let (ours, theirs) =
                (self.horizontal.as_ref()?.projection()?, other.horizontal.as_ref()?.projection()?);
            let same_values =
                ours.1.len() == theirs.1.len() && ours.1.iter().zip(theirs.1).all(|(&a, b)| is_close(a, b));
            Some(ours.0 == theirs.0 && same_values)
        };
        let datums_differ = self.datum().zip(other.datum()).is_some_and(|(ours, theirs)| {
            !ours.ellipsoid.matches(theirs.ellipsoid) || ours.id.zip(theirs.id).is_some_and(|(a, b)| a != b)
        });
        let units_differ = self.unit.zip(other.unit).is_some_and(|(a, b)| !is_close(a, b));
        (same_name || same_parameters() == Some(true)) && !datums_differ && !units_differ
    }
}

/// The system of a raster that comes from no file.
pub fn system_named(text: &str) -> Result<System, Error> {
    Crs::named(text).map(|crs| crs.system)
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

fn is_close(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() <= 1e-9
}

/// The WKT of a system of degrees that has none. If it says nothing more, it is taken for WGS 84.
fn assumed_wkt(system: &System) -> Option<String> {
    let wkt_of = |code| epsg::find(code).map(|known| known.wkt);
    match &system.definition {
        _ if !system.degrees || system.epsg.is_some() => None,
        // ArcInfo's older .prj files have lines of keywords, such as `Datum NAD83`.
        Definition::Text(text) if !text.contains('[') => {
            let datums = [("NAD27", 4267), ("NAD83", 4269), ("WGS84", WGS_84)];
            match datums.iter().find(|(name, _)| text.to_uppercase().contains(name)) {
                Some(&(_, code)) => wkt_of(code),
                None => Some(ON_UNKNOWN_DATUM.into()),
            }
        }
        Definition::Text(_) => None,
        _ => wkt_of(WGS_84),
    }
}

/// Loads the projection alone. The parameters that are left out would make the library look for grid files.
fn load(proj: &str) -> Option<Proj> {
    let proj =
        without(&proj.replace("+datum=NAD27", "+ellps=clrk66"), &["+nadgrids", "+geoidgrids", "+towgs84"]);
    Proj::from_proj_string(&proj).ok().filter(|proj| !proj.is_geocent())
}

/// A PROJ string without some of its parameters.
fn without(proj: &str, keys: &[&str]) -> String {
    let kept = proj.split_whitespace().filter(|word| !keys.contains(&word.split('=').next().unwrap_or(word)));
    kept.collect::<Vec<_>>().join(" ")
}

/// A horizontal system as a PROJ string. GDAL adds one to the WKT where WKT1 cannot express the projection.
fn translate(system: &Node) -> Option<String> {
    let added = system.children(&["EXTENSION"]).find(|extension| extension.name() == "PROJ4");
    let proj = match added {
        Some(added) => added.value(1).into(),
        None => corrected(proj4wkt::wkt_to_projstring(&system.to_string()).ok()?, system),
    };
    load(&proj).map(|_| proj)
}

/// Adds what the library's translation of WKT misses.
fn corrected(mut proj: String, system: &Node) -> String {
    // ESRI's WKT shows only by these names that a projection uses the sphere of equal area.
    let is_spherical = [
        "WGS_1984_EASE_Grid_North",
        "WGS_1984_EASE_Grid_South",
        "WGS_1984_EASE_Grid_Global",
        "NAD27_US_National_Atlas_Equal_Area",
    ]
    .contains(&system.name())
        || system.find(&["METHOD"]).is_some_and(|method| method.name().ends_with("Equal Area (Spherical)"));
    if is_spherical {
        proj = without(&proj, &["+R_A"]) + " +R_A";
    }
    // Michigan's Lambert projections have a scale factor as well as two parallels.
    let scale = system.children(&["PARAMETER"]).find(|parameter| parameter.name() == "Scale_Factor");
    if let Some(scale) = scale.filter(|_| proj.starts_with("+proj=lcc") && !proj.contains("+k")) {
        proj += &format!(" +k_0={}", scale.value(1));
    }
    // ESRI gives this meridian in degrees, though the system's unit is the grad.
    if let Some(meridian) = system.find(&["PRIMEM"]).filter(|meridian| meridian.name() == "Paris_RGS") {
        proj = format!("{} +pm={}", without(&proj, &["+pm"]), meridian.value(1));
    }
    proj
}
