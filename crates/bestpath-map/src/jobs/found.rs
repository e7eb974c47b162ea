//! A route that was found, and where it lies.

use bestpath::{Cell, Solution};
use bestpath_base::memory;
use bestpath_io::Error;

use crate::crs::Conversion;
use crate::geobox::format_point;
use crate::places::{Run, RunSet};
use crate::profile::Ground;
use crate::{Map, Point, Ways};

#[derive(Clone, Debug)]
pub struct Route {
    pub total: f64,
    /// The horizontal length through its [vertices](Self::vertices).
    pub length: f64,
    pub cells: Vec<Cell>,
    /// The indexes among the cells of its waypoints.
    pub waypoints: Vec<usize>,
    pub line: Option<Line>,
    /// The names of the sites that it joins.
    pub from: String,
    pub to: String,
    /// The names of the sites that it visits, in the order that was chosen for them.
    pub visits: Vec<String>,
    /// False if it stops at the cell that is nearest to its end.
    pub reached: bool,
    /// False if it is good, but not proven to be the best.
    pub is_optimal: bool,
    /// Whether it was found as an alternative to an earlier route.
    pub is_alternative: bool,
    pub ways: Ways,
    /// The first two walls between which it slips, where they touch only at a corner.
    pub slips_between: Option<[Cell; 2]>,
}

/// A route as few straight segments.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub vertices: Vec<Cell>,
    pub total: f64,
}

impl Route {
    /// It has no length and no names yet.
    pub fn new(total: f64, cells: Vec<Cell>) -> Self {
        let (from, to, visits, waypoints) = Default::default();
        Self {
            total,
            length: 0.0,
            cells,
            waypoints,
            line: None,
            from,
            to,
            visits,
            reached: true,
            is_optimal: true,
            is_alternative: false,
            ways: Ways::One,
            slips_between: None,
        }
    }

    pub(super) fn of_legs(total: f64, legs: &[Solution]) -> Result<Self, Error> {
        let cells =
            legs.iter().enumerate().flat_map(|(index, leg)| leg.path().cells().skip(usize::from(index > 0)));
        let mut route = Self::new(total, memory::collect(cells)?);
        for leg in legs {
            route.waypoints.push(route.waypoints.last().unwrap_or(&0) + leg.path().cell_count() - 1);
            (route.reached, route.is_optimal) = (leg.reached(), route.is_optimal && leg.is_optimal());
            route.line = leg
                .line()
                .zip(leg.line_total())
                .map(|(vertices, total)| Line { vertices: vertices.into(), total });
        }
        route.waypoints.pop();
        Ok(route)
    }

    /// The cells whose centres its files and pictures join: those of its straight line, or else all.
    pub fn vertices(&self) -> &[Cell] {
        self.line.as_ref().map_or(&self.cells, |line| &line.vertices)
    }

    /// The cells from each waypoint to the next.
    pub(crate) fn legs(&self) -> impl Iterator<Item = &[Cell]> {
        let ends = self.waypoints.iter().copied().chain(self.cells.len().checked_sub(1));
        [0].into_iter()
            .chain(self.waypoints.iter().copied())
            .zip(ends)
            .map(|(first, last)| &self.cells[first..=last])
    }

    /// The same route in the other direction. It must have no waypoints.
    pub(super) fn reversed(&self) -> Result<Self, Error> {
        let back = |cells: &[Cell]| memory::collect(cells.iter().rev().copied());
        let line = self
            .line
            .as_ref()
            .map(|line| back(&line.vertices).map(|vertices| Line { vertices, ..*line }))
            .transpose()?;
        let (from, to) = (self.to.clone(), self.from.clone());
        Ok(Self {
            length: self.length,
            line,
            from,
            to,
            slips_between: self.slips_between,
            ..Self::new(self.total, back(&self.cells)?)
        })
    }
}

impl Map {
    /// A note on the first of these routes that slips between two walls. It names the `option` that prevents that.
    pub fn slip_note<'a>(&self, routes: impl IntoIterator<Item = &'a Route>, option: &str) -> Option<String> {
        let [a, b] = routes.into_iter().find_map(|route| route.slips_between)?;
        // Across the edge of a wrapped map the two walls lie far apart, so the first stands for the place.
        let [a, b] = [a, if a.1.abs_diff(b.1) > 1 { a } else { b }].map(|cell| self.geobox.centre(cell));
        let corner = self.to_user.apply(((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0))?;
        Some(format!(
            "a route slips between two walls that touch only at a corner, at {}; to close such gaps, use {option}",
            format_point(corner)
        ))
    }

    /// The centres of a route's vertices, as longitude and latitude if the settings ask for that.
    pub fn coordinates(&self, route: &Route) -> Result<Vec<Point>, Error> {
        self.convert(self.centres(route)?, &self.to_user, self.settings.lonlat)
    }

    pub(crate) fn centres(&self, route: &Route) -> Result<Vec<Point>, Error> {
        Ok(memory::collect(route.vertices().iter().map(|&cell| self.geobox.centre(cell)))?)
    }

    pub(crate) fn convert(
        &self,
        mut points: Vec<Point>,
        conversion: &Conversion,
        to_lonlat: bool,
    ) -> Result<Vec<Point>, Error> {
        for point in &mut points {
            let fault = || {
                Error::invalid(format!(
                    "the result passes {}, which has no longitude and latitude",
                    format_point(*point)
                ))
            };
            *point = conversion.apply(*point).ok_or_else(fault)?;
            // A raster's longitudes may run from 0 to 360.
            if to_lonlat && point.0.abs() > 180.0 {
                point.0 = crate::geobox::near_longitude(point.0, 0.0);
            }
        }
        Ok(points)
    }

    /// Every cell that a route's line passes through. One whose corner it only touches does not count.
    pub(crate) fn crossed_cells(&self, route: &Route) -> Result<Vec<Run>, Error> {
        let (ground, rasteriser, mut cells) = (Ground::of(self)?, self.rasteriser(None), RunSet::default());
        let vertices = route.vertices();
        for (&from, &to) in vertices.iter().zip(vertices.iter().skip(usize::from(vertices.len() > 1))) {
            rasteriser.add_line(&ground.segment(from, to), &mut cells)?;
            // The part that lies beyond the edge of a wrapped map comes from its other end.
            if self.geobox.wraps() {
                rasteriser.add_line(&ground.segment(to, from), &mut cells)?;
            }
        }
        Ok(cells.finish())
    }
}
