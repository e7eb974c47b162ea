//! Cuts away the parts of a feature that lie far from the map, before they are converted.
//!
//! A projection tears somewhere on the far side of the Earth. A shape that lay across the tear would come out as one that
//! covers the whole plane, and so the whole map.

use bestpath_base::memory;
use bestpath_io::Error;

use crate::Point;
use crate::crs::{Conversion, Crs};
use crate::geobox::{GeoBox, near_longitude};

/// The map and its surroundings are sampled at this many intervals each way.
const INTERVALS: usize = 12;

/// A rectangle in the features' own system that holds the map, with room to spare.
#[derive(Clone, Copy)]
pub struct ClipBox {
    low: Point,
    high: Point,
}

impl ClipBox {
    /// It reaches at least `margin` past the map. There is none for a map that covers much of the Earth, or a pole.
    pub fn around(geobox: &GeoBox, margin: f64, crs: &Crs, to_map: &Conversion) -> Option<Self> {
        let from_map = geobox.conversion(geobox.crs.as_ref()?, crs).ok()?;
        let [low, high] = geobox.extent();
        let (middle, size) =
            (((low.0 + high.0) / 2.0, (low.1 + high.1) / 2.0), (high.0 - low.0).max(high.1 - low.1));
        let reach = size + 2.0 * margin / geobox.unit();
        let first = from_map.apply(middle)?;
        let mut bounds = Self { low: first, high: first };
        for (across, down) in
            (0..=INTERVALS).flat_map(|across| (0..=INTERVALS).map(move |down| (across, down)))
        {
            let [x, y] = [across, down].map(|index| reach * (2.0 * index as f64 / INTERVALS as f64 - 1.0));
            let sample = (middle.0 + x, middle.1 + y);
            let (x, y) = from_map.apply(sample)?;
            // Beyond the rim of a projection, its inverse may give a point that lies elsewhere.
            to_map
                .apply((x, y))
                .filter(|back| (back.0 - sample.0).hypot(back.1 - sample.1) < size / 100.0)?;
            let x = if crs.is_degrees() { near_longitude(x, first.0) } else { x };
            bounds.low = (bounds.low.0.min(x), bounds.low.1.min(y));
            bounds.high = (bounds.high.0.max(x), bounds.high.1.max(y));
        }
        (!crs.is_degrees() || bounds.high.0 - bounds.low.0 < 180.0).then_some(bounds)
    }

    pub fn shifted(self, x: f64) -> Self {
        Self { low: (self.low.0 + x, self.low.1), high: (self.high.0 + x, self.high.1) }
    }

    /// Whether the rectangle round some points overlaps this one.
    pub fn intersects<'a>(&self, points: impl Iterator<Item = &'a Point> + Clone) -> bool {
        let any = |test: &dyn Fn(&Point) -> bool| points.clone().any(test);
        any(&|point| point.0 >= self.low.0)
            && any(&|point| point.0 <= self.high.0)
            && any(&|point| point.1 >= self.low.1)
            && any(&|point| point.1 <= self.high.1)
    }

    /// Presses what lies outside onto the edge. Inside, the line stays as it was, and so does the area of a ring.
    pub fn clip(&self, line: &[Point]) -> Result<Vec<Point>, Error> {
        let (low, high) = (self.low, self.high);
        let inside = |(x, y): Point| (x.clamp(low.0, high.0), y.clamp(low.1, high.1));
        let mut clipped = Vec::from_iter(line.first().copied().map(inside));
        for edge in line.windows(2) {
            let (from, along) = (edge[0], (edge[1].0 - edge[0].0, edge[1].1 - edge[0].1));
            let [[left, right], [bottom, top]] = [
                [low.0, high.0].map(|x| (x - from.0) / along.0),
                [low.1, high.1].map(|y| (y - from.1) / along.1),
            ];
            let mut shares = [left, right, bottom, top];
            shares.sort_by(f64::total_cmp);
            let crossings = shares.into_iter().filter(|share| (0.0..1.0).contains(share));
            for point in
                crossings.map(|share| (from.0 + share * along.0, from.1 + share * along.1)).chain([edge[1]])
            {
                memory::push(&mut clipped, inside(point))?;
            }
        }
        Ok(clipped)
    }
}
