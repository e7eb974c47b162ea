//! A raster's shape, transform and coordinate system. They relate cells to coordinates and give the lengths of steps.

use bestpath::{Cell, MapMetric, Offsets};
use bestpath_io::Error;
use bestpath_io::read::{Georeference, Hint, Message, Raster};

use crate::Point;
use crate::crs::{Conversion, Crs, Ellipsoid};
use crate::gdal::{self, Frame};

/// By what share of a cell two edges may differ through rounding alone.
const TOLERANCE: f64 = 0.01;
/// The least length of a step. One along a pole has none, but a slope is divided by it.
const SHORTEST: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct GeoBox {
    pub shape: (usize, usize),
    pub georeference: Option<Georeference>,
    pub crs: Option<Crs>,
}

impl GeoBox {
    pub fn of(raster: &Raster) -> Self {
        let georeference = raster.about.georeference;
        Self {
            shape: raster.shape,
            georeference,
            crs: raster.about.system.clone().filter(|_| georeference.is_some()).map(Crs::of),
        }
    }

    pub fn transform(&self) -> [f64; 6] {
        self.georeference.map_or([0.0, 1.0, 0.0, 0.0, 0.0, 1.0], |georeference| georeference.transform)
    }

    pub fn is_degrees(&self) -> bool {
        self.crs.as_ref().is_some_and(Crs::is_degrees)
    }

    /// Whether lengths are known to be metres.
    pub fn has_metres(&self) -> bool {
        self.crs.as_ref().is_some_and(|crs| crs.is_degrees() || crs.unit.is_some())
    }

    /// The metres in a unit of a projected system.
    pub fn unit(&self) -> f64 {
        self.crs.as_ref().and_then(|crs| crs.unit).unwrap_or(1.0)
    }

    fn ellipsoid(&self) -> Ellipsoid {
        self.crs.as_ref().map_or(Ellipsoid::WGS_84, Crs::ellipsoid)
    }

    /// Whether the last column lies beside the first.
    pub fn wraps(&self) -> bool {
        let width = self.transform()[1].abs();
        self.is_degrees() && (width * self.shape.1 as f64 - 360.0).abs() <= TOLERANCE * width
    }

    /// The point that lies so many columns and rows from the top-left corner.
    pub fn point(&self, (col, row): Point) -> Point {
        let t = self.transform();
        (t[0] + t[1] * col + t[2] * row, t[3] + t[4] * col + t[5] * row)
    }

    pub fn centre(&self, (row, col): Cell) -> Point {
        self.point((col as f64 + 0.5, row as f64 + 0.5))
    }

    /// The inverse of [`point`](Self::point).
    pub fn position(&self, (x, y): Point) -> Point {
        let t = self.transform();
        let (x, y, area) = (x - t[0], y - t[3], t[1] * t[5] - t[2] * t[4]);
        if t[2] == 0.0 && t[4] == 0.0 {
            (x / t[1], y / t[5])
        } else {
            ((x * t[5] - y * t[2]) / area, (y * t[1] - x * t[4]) / area)
        }
    }

    /// The amounts that can be added to x without moving a point on the ground.
    pub fn x_offsets(&self) -> &'static [f64] {
        if self.is_degrees() { &[0.0, 360.0, -360.0] } else { &[0.0] }
    }

    /// The cell that holds a point. The outer edges belong to the map.
    pub fn cell(&self, (x, y): Point) -> Option<Cell> {
        let index = |at: f64, side: usize, tolerance: f64| {
            (-tolerance..=side as f64 + tolerance).contains(&at).then(|| ((at + 1e-9) as usize).min(side - 1))
        };
        self.x_offsets().iter().find_map(|x_offset| {
            let (col, row) = self.position((x + x_offset, y));
            index(row, self.shape.0, 1e-9).zip(index(
                col,
                self.shape.1,
                if self.wraps() { TOLERANCE } else { 1e-9 },
            ))
        })
    }

    /// The cell that lies so many columns and rows from the top-left corner.
    pub fn cell_at(&self, (col, row): Point) -> Option<Cell> {
        let col = if self.wraps() { col.rem_euclid(self.shape.1 as f64) } else { col };
        Some((row as usize, col as usize))
            .filter(|cell| row >= 0.0 && col >= 0.0 && cell.0 < self.shape.0 && cell.1 < self.shape.1)
    }

    fn corners(&self) -> [Point; 4] {
        let (rows, cols) = (self.shape.0 as f64, self.shape.1 as f64);
        [(0.0, 0.0), (cols, 0.0), (0.0, rows), (cols, rows)].map(|corner| self.point(corner))
    }

    /// The least and the greatest x and y.
    pub fn extent(&self) -> [Point; 2] {
        let corners = self.corners();
        [f64::min, f64::max]
            .map(|pick| corners.iter().fold(corners[0], |(x, y), other| (pick(x, other.0), pick(y, other.1))))
    }

    /// Nine points of the map, with its middle first, each with its longitude and latitude on the map's datum.
    /// Those that the projection does not cover are left out.
    pub fn samples(&self) -> Vec<(Point, Point)> {
        let conversions =
            self.crs.as_ref().and_then(|crs| Conversion::unproject(crs).zip(Conversion::project(crs)));
        let Some((unproject, project)) = conversions else { return Vec::new() };
        let [rows, cols] = [self.shape.0, self.shape.1].map(|side| [side / 2, 0, side - 1]);
        let sample = |cell| {
            let point = self.centre(cell);
            let lonlat = unproject.apply(point)?;
            // Beyond the rim of a projection, its inverse may give a point that lies elsewhere.
            (self.is_degrees() || self.distance(point, project.apply(lonlat)?) < 100.0)
                .then_some((point, lonlat))
        };
        rows.into_iter().flat_map(|row| cols.map(|col| (row, col))).filter_map(sample).collect()
    }

    /// The raster's system, or an error that says `what` cannot be converted without one.
    pub fn crs_for(&self, what: &str) -> Result<&Crs, Error> {
        let text = format!(
            "{what} cannot be converted, as the raster's coordinate system is unknown; name it with "
        );
        self.crs.as_ref().ok_or_else(|| Error::invalid(Message::from(text) + Hint::Crs("N")))
    }

    /// A conversion that suits the area of this map.
    pub fn conversion(&self, from: &Crs, to: &Crs) -> Result<Conversion, Error> {
        let area: Vec<_> = self.samples().into_iter().map(|(_, lonlat)| lonlat).collect();
        let own = Conversion::between(from, to, &area);
        // PROJ knows more projections than we do, and may have a datum grid.
        let by_proj = || {
            let (host, map) = (gdal::installed()?, self.frame()?);
            let (transformer, error) = host.transformer(&from.definition()?, &to.definition()?, &map).ok()?;
            Some(Conversion::by_proj(transformer, [from, to], error))
        };
        if own.as_ref().is_ok_and(|own| own.caveat.is_none()) { own } else { by_proj().map_or(own, Ok) }
    }

    pub fn frame(&self) -> Option<Frame> {
        Some(Frame {
            shape: self.shape,
            transform: self.georeference?.transform,
            crs: self.crs.as_ref().and_then(Crs::definition),
        })
    }

    /// How far apart two points are, in metres if those are known.
    pub fn distance(&self, from: Point, to: Point) -> f64 {
        if self.is_degrees() {
            self.ellipsoid().geodesic()(from, to)
        } else {
            (to.0 - from.0).hypot(to.1 - from.1) * self.unit()
        }
    }

    /// The vectors of a step down and of a step right near a point, in metres if those are known.
    pub fn axes(&self, (_, y): Point) -> [[f64; 2]; 2] {
        let (t, size) = (self.transform(), self.ellipsoid().radius / Ellipsoid::WGS_84.radius);
        let (east, north) = match self.is_degrees() {
            true => (111_320.0 * size * y.to_radians().cos().max(1e-9), 111_130.0 * size),
            false => (self.unit(), self.unit()),
        };
        [[t[2] * east, t[5] * north], [t[1] * east, t[4] * north]]
    }

    pub fn metric(&self, moves: &Offsets) -> Result<MapMetric, Error> {
        if !self.is_degrees() {
            let axes = self.axes((0.0, 0.0));
            if !axes.iter().all(|[x, y]| (1e-30..1e30).contains(&x.hypot(*y))) {
                return Err(Error::invalid("the size of the raster's cells is absurd; check its transform"));
            }
            return Ok(MapMetric::affine(axes[0], axes[1]));
        }
        let (t, [low, high]) = (self.transform(), self.extent());
        if t[2] != 0.0 || t[4] != 0.0 {
            return Err(Error::invalid(
                "a longitude/latitude raster must not be rotated; straighten it with gdalwarp",
            ));
        } else if low.1.abs().max(high.1.abs()) > 90.0 + t[5].abs() || high.0 - low.0 > 720.0 {
            return Err(Error::invalid(format!(
                "the raster's system has degrees, but {}; give it the right system",
                self.describe()
            )));
        }
        let geodesic = self.ellipsoid().geodesic();
        let latitude = |row: usize| self.centre((row, 0)).1.clamp(-90.0, 90.0);
        let length = |row, (down, right): (usize, usize)| {
            geodesic((0.0, latitude(row)), (right as f64 * t[1], latitude(row + down))).max(SHORTEST)
        };
        Ok(MapMetric::by_row(moves, self.shape.0, length)?)
    }

    /// The extent in words, for a message.
    pub fn describe(&self) -> String {
        let [low, high] = self.extent();
        let [x, y] = if self.is_degrees() { ["longitude", "latitude"] } else { ["x", "y"] };
        let [west, east, south, north] = [low.0, high.0, low.1, high.1].map(rounded);
        format!("its {x} runs from {west} to {east} and its {y} from {south} to {north}")
    }

    /// Describes how another raster's grid differs, if it does. A raster with no position needs only the same shape.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let is_near = |a: Point, b: Point, tolerance: f64| {
            let (a, b) = (self.position(a), self.position(b));
            (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= tolerance
        };
        if let (Some(own), Some(theirs)) = (&self.crs, &other.crs) {
            let middle = self.centre((self.shape.0 / 2, self.shape.1 / 2));
            let same = match self.conversion(own, theirs) {
                Ok(conversion) => conversion.apply(middle).is_some_and(|moved| is_near(middle, moved, 0.5)),
                Err(_) => own.system.epsg.is_none() || theirs.system.epsg.is_none(),
            };
            if !same {
                return Some(format!("its system is {theirs}, not {own}"));
            }
        }
        if self.shape != other.shape {
            let ((rows, cols), (own_rows, own_cols)) = (other.shape, self.shape);
            return Some(format!("it has {rows} rows and {cols} columns, not {own_rows} and {own_cols}"));
        }
        let (own, theirs) = (self.georeference?, other.georeference?);
        let [ours, others] = [self, other].map(Self::corners);
        let size = |georeference: Georeference| {
            format!("{} x {}", rounded(georeference.cell_size().0), rounded(georeference.cell_size().1))
        };
        match ours.iter().zip(others).position(|(&a, b)| !is_near(a, b, TOLERANCE))? {
            0 => Some(format!(
                "its first corner is at {}, not {}",
                format_point(others[0]),
                format_point(ours[0])
            )),
            _ if size(own) != size(theirs) => {
                Some(format!("its cells are {}, not {}", size(theirs), size(own)))
            }
            i => {
                Some(format!("it has a corner at {}, not {}", format_point(others[i]), format_point(ours[i])))
            }
        }
    }
}

/// The same meridian, written within 180° of another longitude.
pub fn near_longitude(longitude: f64, other: f64) -> f64 {
    longitude + 360.0 * ((other - longitude) / 360.0).round()
}

/// Rounds a coordinate to ten digits for a message, which hides floating-point noise.
pub fn rounded(value: f64) -> bestpath::Number {
    bestpath::Number::Float(format!("{value:.9e}").parse().unwrap_or(value))
}

pub fn format_point((x, y): Point) -> String {
    format!("{},{}", rounded(x), rounded(y))
}
