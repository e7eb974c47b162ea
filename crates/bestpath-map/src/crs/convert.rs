//! Takes points from one system to another.

use bestpath_io::Error;
use bestpath_io::read::Message;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::Crs;
use crate::Point;

pub struct Conversion {
    /// `None` between a system and itself.
    ends: Option<[Proj; 2]>,
    /// What a user should know of its accuracy.
    pub caveat: Option<Message>,
}

#[derive(PartialEq)]
enum Datum {
    /// WGS 84, or within a metre or two of it.
    Modern,
    Shifted,
    Unknown,
}

impl Datum {
    fn of(crs: &Crs, proj: &Proj) -> Self {
        let (major, minor) = proj.ellipse_parameters();
        // Like PROJ, this takes a sphere's longitudes and latitudes for those of WGS 84.
        let modern = major == minor || (major == 6_378_137.0 && (minor - 6_356_752.314).abs() < 0.01);
        match (crs.parameter("+towgs84"), crs.parameter("+datum")) {
            (Some(shift), _) if shift.split(',').any(|part| part.parse() != Ok(0.0)) => Self::Shifted,
            (None, Some(name)) if !matches!(name, "WGS84" | "NAD83") => Self::Shifted,
            _ if modern => Self::Modern,
            (Some(_), _) => Self::Shifted,
            _ => Self::Unknown,
        }
    }
}

impl Conversion {
    pub const NONE: Self = Self { ends: None, caveat: None };

    pub fn between(from: &Crs, to: &Crs) -> Result<Self, Error> {
        let same_code = from.system.epsg.is_some() && from.system.epsg == to.system.epsg;
        if same_code || from.system == to.system || (from.proj.is_some() && from.proj == to.proj) {
            return Ok(Self::NONE);
        }
        let refuse = |why: String| {
            Error::invalid(format!(
                "cannot convert from {from} to {to}: {why}; give the places in the raster's own coordinates, \
                 which ogr2ogr -t_srs can work out"
            ))
        };
        let [source, target] = [from, to].map(|crs| {
            let usable = crs.projection().filter(|proj| !crs.has_odd_angles() && !proj.is_geocent());
            usable.ok_or_else(|| refuse(format!("the definition of {crs} is not known here")))
        });
        let ends = [source?, target?];
        let datums = [Datum::of(from, &ends[0]), Datum::of(to, &ends[1])];
        let [(a, b), (c, d)] = ends.each_ref().map(Proj::ellipse_parameters);
        let same_ellipsoid = (a - c).abs() + (b - d).abs() < 0.01;
        if let Some(lost) =
            datums.iter().position(|datum| *datum == Datum::Unknown).filter(|_| !same_ellipsoid)
        {
            return Err(refuse(format!("the shift of the datum of {} is not known here", [from, to][lost])));
        }
        let shift = |crs: &Crs| ["+towgs84", "+datum"].map(|key| crs.parameter(key).map(str::to_owned));
        let exact = datums == [Datum::Modern, Datum::Modern] || (same_ellipsoid && shift(from) == shift(to));
        let caveat = match [from, to].into_iter().find(|crs| crs.has_strange_datum() && a != b && c != d) {
            Some(strange) => Some(format!(
                "the datum of {strange} is not known here, so no shift is applied between {from} and {to}; \
                 if their datums differ, a point can be hundreds of metres off"
            )),
            None => (!exact).then(|| {
                format!("{from} is converted to {to} without a datum grid, so a point can be some metres off")
            }),
        };
        let caveat = caveat.map(Message::from);
        Ok(Self { ends: Some(ends), caveat })
    }

    /// `None` for a point that one of the systems does not cover.
    pub fn apply(&self, (x, y): Point) -> Option<Point> {
        let Some([from, to]) = &self.ends else { return Some((x, y)) };
        let (x, y) = match from.is_latlong() {
            true if y.abs() > 90.0 => return None,
            true => (x.to_radians(), y.to_radians()),
            false => (x, y),
        };
        let (x, y) = transform_xy(from, to, x, y).ok().filter(|(x, y)| x.is_finite() && y.is_finite())?;
        Some(if to.is_latlong() { (x.to_degrees(), y.to_degrees()) } else { (x, y) })
    }
}
