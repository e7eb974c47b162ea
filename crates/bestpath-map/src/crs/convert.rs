//! Takes points from one system to another: undoes a projection, shifts the datum, and projects again.

use bestpath_io::Error;
use bestpath_io::read::Message;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::datum::{Datum, Shift};
use super::{Crs, Ellipsoid};
use crate::Point;
use crate::gdal::{self, Transformer};

/// An error of up to this many metres needs no note, since WGS 84 itself is no more exact.
const NEGLIGIBLE_ERROR: f64 = 1.0;

#[derive(Clone)]
pub struct Conversion {
    /// The source and the target of each step. There is no step between a system and itself.
    steps: Vec<[Proj; 2]>,
    /// If this is set, PROJ does the work.
    transformer: Option<Transformer>,
    /// What a user should know of its accuracy.
    pub caveat: Option<Message>,
}

/// Longitude from Greenwich and latitude, on no particular datum. The library shifts nothing to or from it.
fn any_datum() -> Option<Proj> {
    Proj::from_proj_string("+proj=longlat +ellps=WGS84").ok()
}

impl Conversion {
    pub const NONE: Self = Self { steps: Vec::new(), transformer: None, caveat: None };

    /// To longitude and latitude on the system's own datum.
    pub fn unproject(crs: &Crs) -> Option<Self> {
        Some(Self { steps: vec![[crs.projection()?, any_datum()?]], transformer: None, caveat: None })
    }

    /// From longitude and latitude on the system's own datum.
    pub fn project(crs: &Crs) -> Option<Self> {
        Some(Self { steps: vec![[any_datum()?, crs.projection()?]], transformer: None, caveat: None })
    }

    /// `error` is in metres, if it is known.
    pub fn by_proj(transformer: Transformer, systems: [&Crs; 2], error: Option<f64>) -> Self {
        Self { steps: Vec::new(), transformer: Some(transformer), caveat: caveat(systems, error) }
    }

    /// `area` has longitudes and latitudes on the map, with its middle first. They choose the datum shift.
    pub fn between(from: &Crs, to: &Crs, area: &[Point]) -> Result<Self, Error> {
        if from.system == to.system || from.system.epsg.is_some_and(|code| Some(code) == to.system.epsg) {
            return Ok(Self::NONE);
        }
        let refuse = |why: String| {
            Error::invalid(format!(
                "cannot convert from {from} to {to}: {why}; give the places in the raster's own coordinates, \
                 which ogr2ogr -t_srs can work out{}",
                if gdal::installed().is_some() { "" } else { gdal::ADVICE }
            ))
        };
        let unknown = |crs: &Crs| refuse(format!("the definition of {crs} is not known here"));
        let (mut conversion, last) = match (Self::unproject(from), Self::project(to)) {
            (Some(first), Some(last)) => (first, last),
            _ if from.is_described_like(to) => return Ok(Self::NONE),
            (first, _) => return Err(unknown(if first.is_none() { from } else { to })),
        };
        let datums = [from.datum().ok_or_else(|| unknown(from))?, to.datum().ok_or_else(|| unknown(to))?];
        let same_projection = projections_agree(from, to, area);
        let (shifts, error) = datum_shifts([from, to], &datums, same_projection, area).map_err(refuse)?;
        conversion.caveat = caveat([from, to], error);
        match shifts {
            Some(shifts) => conversion.steps.push(shifts),
            None if same_projection => return Ok(Self { steps: Vec::new(), ..conversion }),
            None => {}
        }
        conversion.steps.extend(last.steps);
        Ok(conversion)
    }

    pub fn changes_points(&self) -> bool {
        self.transformer.is_some() || !self.steps.is_empty()
    }

    /// `None` for a point that one of the systems does not cover.
    pub fn apply(&self, (x, y): Point) -> Option<Point> {
        if let Some(transformer) = &self.transformer {
            return transformer((x, y));
        }
        let (Some([from, _]), Some([_, to])) = (self.steps.first(), self.steps.last()) else {
            return Some((x, y));
        };
        let point = match from.is_latlong() {
            true if y.abs() > 90.0 => return None,
            true => (x.to_radians(), y.to_radians()),
            false => (x, y),
        };
        let (x, y) = self.steps.iter().try_fold(point, |(x, y), [from, to]| {
            transform_xy(from, to, x, y).ok().filter(|(x, y)| x.is_finite() && y.is_finite())
        })?;
        Some(if to.is_latlong() { (x.to_degrees(), y.to_degrees()) } else { (x, y) })
    }
}

fn caveat([from, to]: [&Crs; 2], error: Option<f64>) -> Option<Message> {
    let text = match error {
        Some(metres) if metres <= NEGLIGIBLE_ERROR => return None,
        Some(metres) => format!(
            "{from} is converted to {to} without a datum grid, so a point can be about {} m off",
            (metres - 0.01).ceil()
        ),
        None => format!(
            "the shift between the datums of {from} and {to} is not known here for this area; \
             if they differ, a point can be hundreds of metres off"
        ),
    };
    Some(text.into())
}

/// Whether two systems give the same coordinates, to a millimetre, to each of some longitudes and latitudes.
fn projections_agree(one: &Crs, other: &Crs, points: &[Point]) -> bool {
    let Some((first, second)) = Conversion::project(one).zip(Conversion::project(other)) else {
        return false;
    };
    let tolerance = if one.is_degrees() { 1e-8 } else { 1e-3 };
    let agree = |&point: &Point| {
        first
            .apply(point)
            .zip(second.apply(point))
            .is_some_and(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1) < tolerance)
    };
    if points.is_empty() { one.is_described_like(other) } else { points.iter().all(agree) }
}

/// The step between two datums, if they need one, and its error in metres, if that is known.
fn datum_shifts(
    systems: [&Crs; 2],
    datums @ [source, target]: &[Datum; 2],
    same_projection: bool,
    area: &[Point],
) -> Result<(Option<[Proj; 2]>, Option<f64>), String> {
    let same_ellipsoid = source.ellipsoid.matches(target.ellipsoid);
    if !source.ellipsoid.is_earth() || !target.ellipsoid.is_earth() {
        // On another planet, bare longitudes and latitudes are that planet's.
        let same_body = same_ellipsoid || systems.iter().any(|crs| crs.is_bare_lonlat());
        return if same_body {
            Ok((None, Some(0.0)))
        } else {
            Err("their ellipsoids differ, and one is not the Earth's".into())
        };
    }
    let same_datum = match (source.id, target.id, &source.declared, &target.declared) {
        (Some(one), Some(other), ..) => one == other,
        (.., Some(one), Some(other)) => same_ellipsoid && one == other,
        (None, None, ..) => same_ellipsoid && same_projection,
        _ => false,
    };
    if same_datum {
        return Ok((None, Some(0.0)));
    }
    let shifts = datums.each_ref().map(|datum| datum.shift_for(area));
    if same_ellipsoid && source.ellipsoid.flattening != 0.0 && shifts.iter().any(Option::is_none) {
        return Ok((None, None));
    }
    let complete = |shift: Option<Shift>, side: usize| {
        let (Datum { ellipsoid, id, .. }, crs) = (&datums[side], systems[side]);
        let is_modern = ellipsoid.matches(Ellipsoid::WGS_84);
        match shift {
            // A definition with no named datum and a zero shift is a way to write WGS 84.
            Some(shift) if is_modern && shift.is_zero() && id.is_none() => {
                Ok((*ellipsoid, Shift::zero(Some(0.0))))
            }
            Some(shift) => Ok((*ellipsoid, shift)),
            // Like PROJ, this takes a sphere's longitudes and latitudes for those of WGS 84.
            None if ellipsoid.flattening == 0.0 => Ok((Ellipsoid::WGS_84, Shift::zero(Some(0.0)))),
            None if is_modern => Ok((*ellipsoid, Shift::zero(None))),
            None => Err(format!("the shift of the datum of {crs} is not known here")),
        }
    };
    let [from, to] = shifts;
    let ((from_ellipsoid, from), (to_ellipsoid, to)) = (complete(from, 0)?, complete(to, 1)?);
    let error = from.error.zip(to.error).map(|(from, to)| from + to);
    if from.is_zero() && to.is_zero() && from_ellipsoid.matches(to_ellipsoid) {
        return Ok((None, error));
    }
    let step = from_ellipsoid.with_shift(&from.helmert).zip(to_ellipsoid.with_shift(&to.helmert));
    Ok((Some(step.ok_or("a datum shift does not have 3 or 7 values")?.into()), error))
}
