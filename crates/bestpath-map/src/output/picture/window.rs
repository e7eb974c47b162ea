//! Finds the part of a map that holds a result, and its scale and its north.

use std::ops::Range;
use std::slice::from_ref;

use bestpath::Cell;
use bestpath_io::Error;
use bestpath_io::draw::map::{Compass, Window};

use super::{Chart, Subject};
use crate::crs::Conversion;
use crate::geobox::GeoBox;
use crate::places::Run;
use crate::{Map, Point};

/// The margin on each side of a result, as a share of its longer side.
const MARGIN: f64 = 0.1;
/// A window shows at least this many cells along its longer side, if the map has them.
const LEAST_CELLS: f64 = 40.0;
/// The least height of a window as a share of its width, and the reverse, if the map is large enough.
const LEAST_ASPECT: f64 = 0.6;
/// The same, even if that shows blank paper beside the map.
const SLIVER: f64 = 0.15;

/// Where a picture cuts a map that wraps. The columns before the seam are drawn after the last column.
#[derive(Clone, Copy)]
pub struct Seam {
    pub col: usize,
    pub cols: usize,
}

impl Seam {
    pub fn position(self, (col, row): Point) -> Point {
        (if col < self.col as f64 && self.col > 0 { col + self.cols as f64 } else { col }, row)
    }

    pub fn centre(self, (row, col): Cell) -> Point {
        self.position((col as f64 + 0.5, row as f64 + 0.5))
    }

    /// The parts of a run that each lie in one row and on one side of the seam, as that row and their drawn columns.
    pub fn spans(self, run: Run) -> impl Iterator<Item = (usize, Range<usize>)> {
        let Self { col, cols } = self;
        (run.start / cols..run.end.div_ceil(cols)).flat_map(move |row| {
            let (first, end) = (run.start.saturating_sub(row * cols), (run.end - row * cols).min(cols));
            let sides = [first + cols..end.min(col) + cols, first.max(col)..end];
            sides.into_iter().filter(|span| !span.is_empty()).map(move |span| (row, span))
        })
    }
}

/// The least and the greatest of two coordinates.
#[derive(Clone, Copy)]
pub struct Bounds(pub [Point; 2]);

impl Bounds {
    const EMPTY: Self = Self([(f64::INFINITY, f64::INFINITY), (f64::NEG_INFINITY, f64::NEG_INFINITY)]);

    fn add(&mut self, (x, y): Point) {
        let [low, high] = self.0;
        self.0 = [(low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))];
    }

    pub fn size(self) -> Point {
        let [low, high] = self.0;
        (high.0 - low.0, high.1 - low.1)
    }
}

/// The extent of a result.
pub struct Focus {
    pub seam: Seam,
    /// In columns and rows.
    pub positions: Bounds,
    coordinates: Bounds,
}

impl Focus {
    /// Totals above `most` do not count.
    pub fn of(map: &Map, chart: &Chart, most: f64) -> Result<Self, Error> {
        let cols = map.shape().1;
        let plain = Self::with_seam(map, chart, most, Seam { col: 0, cols })?;
        if !map.geobox.wraps() {
            return Ok(plain);
        }
        let turned = Self::with_seam(map, chart, most, Seam { col: cols / 2, cols })?;
        Ok(if turned.positions.size().0 + 1.0 < plain.positions.size().0 { turned } else { plain })
    }

    fn with_seam(map: &Map, chart: &Chart, most: f64, seam: Seam) -> Result<Self, Error> {
        let mut focus = Self { seam, positions: Bounds::EMPTY, coordinates: Bounds::EMPTY };
        let geobox = &map.geobox;
        for &cell in chart.subject.routes().iter().flat_map(|route| route.vertices()) {
            focus.add(geobox, seam.centre(cell));
        }
        if let Subject::Score { positions, .. } = chart.subject {
            positions.iter().for_each(|&position| focus.add(geobox, seam.position(position)));
        }
        for site in chart.sites {
            map.runs(from_ref(site), None)?.into_iter().for_each(|run| focus.add_run(geobox, run));
        }
        let mut run = 0..0;
        for alike in chart.subject.totals().unwrap_or_default().chunk_by(|&a, &b| (a <= most) == (b <= most))
        {
            run = run.end..run.end + alike.len();
            if alike[0] <= most {
                focus.add_run(geobox, run.clone());
            }
        }
        if focus.positions.size().0 < 0.0 {
            focus.add_run(geobox, 0..geobox.shape.0 * geobox.shape.1);
        }
        Ok(focus)
    }

    fn add(&mut self, geobox: &GeoBox, position: Point) {
        self.positions.add(position);
        self.coordinates.add(geobox.point(position));
    }

    fn add_run(&mut self, geobox: &GeoBox, run: Run) {
        for (row, span) in self.seam.spans(run) {
            for (col, row) in [(span.start, row), (span.end, row), (span.start, row + 1), (span.end, row + 1)]
            {
                self.add(geobox, (col as f64, row as f64));
            }
        }
    }

    /// The result with a margin, within the map. Only a raster with a position has a compass.
    pub fn window(&self, geobox: &GeoBox) -> (Window, Option<Compass>) {
        let (t, [low, high]) = (geobox.transform(), self.coordinates.0);
        let turn = t[1] * self.seam.col as f64;
        let [first, last] = geobox.extent().map(|(x, y)| (x + turn, y));
        let middle = ((low.0 + high.0) / 2.0, (low.1 + high.1) / 2.0);
        let (unit, north) = ground_at(geobox, middle);

        let size = (self.coordinates.size().0 * unit.0, self.coordinates.size().1 * unit.1);
        let cell = (t[1] * unit.0).hypot(t[4] * unit.1).max((t[2] * unit.0).hypot(t[5] * unit.1));
        let margins = 2.0 * (MARGIN * size.0.max(size.1)).max(cell);
        let least = LEAST_ASPECT * (size.0.max(size.1) + margins).max(LEAST_CELLS * cell);
        let width = (size.0 + margins).max(least).min((last.0 - first.0) * unit.0);
        let height = (size.1 + margins).max(least).min((last.1 - first.1) * unit.1);
        let (left, right) = placed(middle.0, width.max(SLIVER * height) / unit.0, (first.0, last.0));
        let (bottom, top) = placed(middle.1, height.max(SLIVER * width) / unit.1, (first.1, last.1));

        // Without a position y is the row, which grows downward.
        let has_position = geobox.georeference.is_some();
        let corners =
            if has_position { [(left, top), (right, bottom)] } else { [(left, bottom), (right, top)] };
        let is_uneven = [(middle.0, top), (middle.0, bottom), (left, middle.1), (right, middle.1)]
            .into_iter()
            .any(|edge| (ground_at(geobox, edge).0.0 / unit.0 - 1.0).abs() > 0.05);
        let proviso = match is_uneven {
            true if geobox.is_degrees() => {
                format!("at {:.0}°{}", middle.1.abs(), if middle.1 < 0.0 { 'S' } else { 'N' })
            }
            true => "in the middle".into(),
            false => String::new(),
        };
        let compass = has_position.then(|| Compass { north, has_metres: geobox.has_metres(), proviso });
        (Window { transform: t, corners, unit, wraps: geobox.wraps() }, compass)
    }
}

/// An interval of a length about a middle, moved to lie within some limits. One that is too long is centred on them.
fn placed(middle: f64, length: f64, (first, last): (f64, f64)) -> (f64, f64) {
    let spare = last - first - length;
    let start =
        if spare > 0.0 { (middle - length / 2.0).min(first + spare).max(first) } else { first + spare / 2.0 };
    (start, start + length)
}

/// The lengths on the ground of a unit of x and of y at a point, and the direction of north there.
fn ground_at(geobox: &GeoBox, (x, y): Point) -> (Point, Option<f64>) {
    if geobox.georeference.is_none() {
        // With no scale bar to keep true, cells are stretched where square ones would leave a sliver of a map.
        let aspect = geobox.shape.0 as f64 / geobox.shape.1 as f64;
        return (((SLIVER * aspect).max(1.0), (SLIVER / aspect).max(1.0)), None);
    } else if geobox.is_degrees() {
        // At a pole, a degree of longitude would have no length.
        let (y, step) = (y.clamp(-89.9, 89.9), 1e-3);
        let length = |to: Point| geobox.distance((0.0, y), to) / step;
        return ((length((step, y)), length((0.0, y + step))), Some(0.0));
    }
    let nominal = geobox.distance((0.0, 0.0), (1.0, 0.0));
    projected_ground(geobox, (x, y), nominal).unwrap_or(((nominal, nominal), Some(0.0)))
}

/// The same through the projection, whose unit need not be the `nominal` metres on the ground, nor its y point north.
fn projected_ground(geobox: &GeoBox, (x, y): Point, nominal: f64) -> Option<(Point, Option<f64>)> {
    let crs = geobox.crs.as_ref().filter(|_| geobox.has_metres())?;
    let (unproject, geodesic, step) =
        (Conversion::unproject(crs)?, crs.ellipsoid().geodesic(), 10.0 / nominal);
    let [here, right, above] = [(x, y), (x + step, y), (x, y + step)].map(|point| unproject.apply(point));
    let (here, right, above) = (here?, right?, above?);
    let unit = (geodesic(here, right) / step, geodesic(here, above) / step);
    // North is the direction on the ground in which the latitude grows fastest.
    let north = ((right.1 - here.1) / unit.0).atan2((above.1 - here.1) / unit.1);
    let is_sane = |length: f64| (0.01..100.0).contains(&(length / nominal));
    (is_sane(unit.0) && is_sane(unit.1)).then_some((unit, (here.1.abs() < 89.99).then_some(north)))
}
