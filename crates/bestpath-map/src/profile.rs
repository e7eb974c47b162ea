//! The ground under a line: its length, its heights and its grades.

use bestpath::{Cell, Grid};
use bestpath_base::{Sum, memory};
use bestpath_io::Error;
use serde::Serialize;

use crate::layers::Layer;
use crate::{Map, Point, Route};

/// How a line climbs, in metres and in percent. All is `None` on a map without elevations.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Climbing {
    pub ascent: Option<f64>,
    pub descent: Option<f64>,
    pub max_grade: Option<f64>,
}

/// What has added up at one vertex of a route.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ProfilePoint {
    pub distance: f64,
    pub height: Option<f64>,
    pub total: f64,
}

/// A part of a segment that has one slope. The rise is NaN where a height is missing.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub length: f64,
    pub rise: f64,
}

/// Measures lines whose points are columns and rows from the top-left corner.
pub(crate) struct Ground<'a> {
    map: &'a Map,
    heights: Option<Grid<'a>>,
}

impl<'a> Ground<'a> {
    pub fn of(map: &'a Map) -> Result<Self, Error> {
        Ok(Self { map, heights: map.heights.as_ref().map(Layer::grid).transpose()? })
    }

    /// The segment between the centres of two cells. On a map that wraps, it may end beyond the edge.
    pub fn segment(&self, from: Cell, to: Cell) -> [Point; 2] {
        let (down, right) = self.map.rules.wrap().between(self.map.shape(), from, to);
        let (x, y) = (from.1 as f64 + 0.5, from.0 as f64 + 0.5);
        [(x, y), (x + right as f64, y + down as f64)]
    }

    /// Interpolates between the four centres around a point, or between those of them that have a height.
    pub fn height(&self, (x, y): Point) -> f64 {
        let Some(heights) = &self.heights else { return f64::NAN };
        let sides = |at: f64| {
            [
                ((at - 0.5).floor(), 1.0 - (at + 0.5).rem_euclid(1.0)),
                ((at + 0.5).floor(), (at + 0.5).rem_euclid(1.0)),
            ]
        };
        let (mut sum, mut weights) = (0.0, 0.0);
        for ((row, down), (col, across)) in
            sides(y).into_iter().flat_map(|row| sides(x).map(|col| (row, col)))
        {
            let cell = self.map.geobox.cell_at((col, row)).filter(|&cell| !heights.is_wall(cell));
            if let Some(height) = cell.and_then(|cell| heights.get(cell)).filter(|_| down * across > 0.0) {
                (sum, weights) = (sum + down * across * height.to_f64(), weights + down * across);
            }
        }
        sum / weights
    }

    /// Cuts a segment into one equal piece for each row or column that it spans, as the solver cuts a long move.
    pub fn pieces(&self, [from, to]: [Point; 2]) -> impl ExactSizeIterator<Item = Piece> {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let count = across.abs().max(down.abs()).ceil().max(1.0);
        let at =
            move |done: usize| (from.0 + across * done as f64 / count, from.1 + down * done as f64 / count);
        let geobox = &self.map.geobox;
        // Where the solver has a length for the segment, that one counts, so that the totals agree.
        let whole = (across.fract() == 0.0 && down.fract() == 0.0)
            .then(|| self.map.metric.length(from.1 as usize, (down as isize, across as isize)))
            .filter(|length| !length.is_nan());
        (0..count as usize).map(move |done| {
            let [start, end] = [at(done), at(done + 1)];
            let length = whole.map_or_else(
                || geobox.distance(geobox.point(start), geobox.point(end)),
                |whole| whole / count,
            );
            Piece { length, rise: self.height(end) - self.height(start) }
        })
    }

    pub fn length(&self, segment: [Point; 2]) -> f64 {
        Self { heights: None, ..*self }.pieces(segment).map(|piece| piece.length).sum()
    }

    pub fn climbing(&self, segments: impl Iterator<Item = [Point; 2]>) -> Climbing {
        if self.heights.is_none() {
            return Climbing::default();
        }
        let (mut ascent, mut descent, mut steepest) = (0.0, 0.0, 0f64);
        // Each `max` passes over a NaN.
        for Piece { length, rise } in segments.flat_map(|segment| self.pieces(segment)) {
            (ascent, descent) = (ascent + rise.max(0.0), descent + (-rise).max(0.0));
            steepest = steepest.max(100.0 * rise.abs() / length);
        }
        Climbing { ascent: Some(ascent), descent: Some(descent), max_grade: Some(steepest) }
    }
}

impl Map {
    pub fn climbing(&self, route: &Route) -> Result<Climbing, Error> {
        let ground = Ground::of(self)?;
        Ok(ground.climbing(route.vertices().windows(2).map(|pair| ground.segment(pair[0], pair[1]))))
    }

    /// A point for each of a route's vertices.
    pub fn profile(&self, route: &Route) -> Result<Vec<ProfilePoint>, Error> {
        let (ground, vertices) = (Ground::of(self)?, route.vertices());
        // A turn is free at a waypoint, and in the total of a straight line.
        let (rules, legs) = match route.line {
            Some(_) => (self.rules.clone().with_turn_cost(0), vec![vertices]),
            None => (self.rules.clone(), route.legs().collect()),
        };
        let mut costs = Vec::new();
        for leg in legs {
            costs.extend(self.with_route_grid(route, |grid| Ok(grid.segment_costs(&rules, leg)?))?);
        }
        let (mut distance, mut total) = (Sum::default(), Sum::default());
        let point = |(index, &cell): (usize, &Cell)| {
            if index > 0 {
                distance += ground.length(ground.segment(vertices[index - 1], cell));
                total += costs[index - 1].unwrap_or(f64::NAN);
            }
            let height = Some(ground.height(ground.segment(cell, cell)[0])).filter(|height| !height.is_nan());
            ProfilePoint { distance: distance.value(), height, total: total.value() }
        };
        Ok(memory::collect(vertices.iter().enumerate().map(point))?)
    }
}
