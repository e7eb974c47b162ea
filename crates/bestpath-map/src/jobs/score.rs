//! What an existing line costs, beside the best route between its ends.

use bestpath::{Cell, Grid, SlopeCost};
use bestpath_base::Sum;
use bestpath_io::Error;

use super::{JobOptions, Route};
use crate::files::Dataset;
use crate::geobox::format_point;
use crate::places::Locator;
use crate::profile::{Climbing, Ground, Piece};
use crate::vector::{self, Part, VectorLayer};
use crate::{Diagnostics, Map, PlaceInput, Point, Site, Ways};

/// A vertex that is this close to a cell's centre, as a share of the cell, is taken for that centre. A route that was saved
/// in another system comes back so.
const NEAR_CENTRE: f64 = 0.02;

#[derive(Debug)]
pub struct Score {
    /// The line's total, or else where and why no route may follow it.
    pub total: Result<f64, String>,
    pub length: f64,
    pub climbing: Climbing,
    /// The line's vertices, as columns and rows from the top-left corner.
    pub positions: Vec<Point>,
    /// The best route between the cells of its ends, if there is one.
    pub best: Option<Route>,
    /// What the best route scores as a line. A straight line's own total leaves out the turn costs, which this includes.
    pub best_total: Option<f64>,
}

impl Map {
    /// The vertices of a line that is to be scored, as columns and rows from the top-left corner.
    pub fn read_line(
        &self,
        line: Vec<PlaceInput>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Point>, Error> {
        let mut positions = Vec::new();
        for place in line {
            positions.extend(self.read_part(place, diagnostics)?);
        }
        positions.dedup();
        Ok(positions)
    }

    /// The `positions` come from [`read_line`](Self::read_line).
    pub fn score(&self, positions: Vec<Point>, job: JobOptions) -> Result<Score, Error> {
        let (Some(&first), Some(&last), 2..) = (positions.first(), positions.last(), positions.len()) else {
            return Err(Error::invalid(
                "a route to score needs a line, or at least two points in their order",
            ));
        };
        let ground = Ground::of(self)?;
        let unwrapped = |pair: &[Point]| {
            let turns = if self.geobox.wraps() {
                ((pair[0].0 - pair[1].0) / self.shape().1 as f64).round()
            } else {
                0.0
            };
            [pair[0], (pair[1].0 + turns * self.shape().1 as f64, pair[1].1)]
        };
        let segments_of = |positions: &[Point]| Vec::from_iter(positions.windows(2).map(unwrapped));
        let total_of = |segments: &[_]| self.with_grid(|grid| self.line_total(grid, &ground, segments));
        let segments = segments_of(&positions);
        let [from, to] = [(first, "its start"), (last, "its end")]
            .map(|(at, name)| Site::in_cell(name, self.holder(at), self.shape().1));
        let is_open = self.is_open()?;
        let has_ends = is_open(self.holder(first)) && is_open(self.holder(last));
        let best = if has_ends { self.route(&[from], &[], &[to], job)? } else { None };
        let best_total = match &best {
            Some(Route { line: Some(line), .. }) => {
                let centres = line.vertices.iter().map(|&(row, col)| (col as f64 + 0.5, row as f64 + 0.5));
                total_of(&segments_of(&Vec::from_iter(centres)))?.ok()
            }
            best => best.as_ref().map(|best| best.total),
        };
        Ok(Score {
            total: total_of(&segments)?,
            length: segments.iter().map(|&segment| ground.length(segment)).sum(),
            climbing: ground.climbing(segments.iter().copied()),
            best,
            best_total,
            positions,
        })
    }

    /// The cell that holds a position on the map or on its edge.
    fn holder(&self, (x, y): Point) -> Cell {
        self.geobox
            .cell_at((x, y))
            .unwrap_or(((y as usize).min(self.shape().0 - 1), (x as usize).min(self.shape().1 - 1)))
    }

    fn read_part(&self, place: PlaceInput, diagnostics: &mut Diagnostics) -> Result<Vec<Point>, Error> {
        let no_line = || Error::invalid("a route to score must be a line, not a raster");
        match place {
            PlaceInput::Point(point) => self.positions_of(&VectorLayer::at(point), None, diagnostics),
            PlaceInput::Shapes(text) => {
                self.positions_of(&vector::geojson(&text)?.with_bare_coordinates(), None, diagnostics)
            }
            PlaceInput::File(file) => match self.read_dataset(&file, diagnostics) {
                Ok(Dataset::Vectors(vectors)) => self.positions_of(&vectors, Some(&file), diagnostics),
                other => Err(other.err().unwrap_or_else(no_line)),
            }
            .map_err(|error| error.in_file(&file)),
            PlaceInput::Raster(_) | PlaceInput::Named(..) => Err(no_line()),
        }
    }

    /// The one line among some features or, if there is none, their points in order.
    fn positions_of(
        &self,
        vectors: &VectorLayer,
        file: Option<&std::path::Path>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Point>, Error> {
        let features = &vectors.features;
        features
            .iter()
            .filter_map(|feature| feature.fault.clone())
            .try_for_each(|fault| Err(Error::invalid(fault)))?;
        let lines = Vec::from_iter(
            features
                .iter()
                .filter(|feature| feature.parts.iter().any(|part| !matches!(part, Part::Point(_)))),
        );
        let numbered =
            features.chunk_by(|a, b| a.attributes.get("route") == b.attributes.get("route")).count();
        let count = if lines.is_empty() { numbered } else { lines.len() };
        if count > 1 {
            return Err(Error::invalid(format!("there are {count} lines; give one at a time")));
        }
        let parts = Vec::from_iter(
            if lines.is_empty() { Vec::from_iter(features) } else { lines }
                .into_iter()
                .flat_map(vector::Feature::lines),
        );
        if parts.windows(2).any(|pair| pair[0].len() > 1 && pair[0].last() != pair[1].first()) {
            diagnostics.warnings.push(
                "the line has parts that do not meet, so they are joined by straight segments in their order"
                    .into(),
            );
        }
        let locator = Locator::new(self, self.rasteriser(None), vectors, file, diagnostics)?;
        let position = |&point: &Point| {
            let (x, y) = locator.position(point, "the line's point")?;
            let centre = (x.floor() + 0.5, y.floor() + 0.5);
            Ok(if (x - centre.0).hypot(y - centre.1) < NEAR_CENTRE { centre } else { (x, y) })
        };
        parts.into_iter().flatten().map(position).collect()
    }

    fn line_total(
        &self,
        grid: Grid,
        ground: &Ground,
        segments: &[[Point; 2]],
    ) -> Result<Result<f64, String>, Error> {
        let (mut total, mut heading) = (Sum::default(), None);
        let (slope, turn_cost) =
            (self.slope(Ways::One, self.settings.max_grade)?, self.rules.turn_cost().to_f64());
        let [below, beside] = self.geobox.axes(self.geobox.centre((self.shape().0 / 2, 0)));
        for &segment @ [from, to] in segments {
            let fault = |why: &str| {
                let [from, to] = segment
                    .map(|at| self.geobox.point(at))
                    .map(|point| format_point(self.to_user.apply(point).unwrap_or(point)));
                Ok(Err(format!("the segment from {from} to {to} {why}")))
            };
            let [x, y] = [0, 1].map(|axis| (to.0 - from.0) * beside[axis] + (to.1 - from.1) * below[axis]);
            let degrees = heading
                .replace((x, y))
                .map_or(0.0, |(a, b): Point| (a * y - b * x).abs().atan2(a * x + b * y).to_degrees());
            if self.settings.rules.max_turn.is_some_and(|limit| degrees > limit.to_f64() + 1e-6) {
                return fault(&format!("begins with a turn of {degrees:.1} degrees"));
            }
            let integral = self.integral(&grid, ground, slope.as_ref(), segment);
            // Between centres the solver's own rule counts, so that a route scores the total with which it was found.
            let is_between_centres = [from.0, from.1, to.0, to.1].iter().all(|at| at.rem_euclid(1.0) == 0.5);
            let cost = if is_between_centres {
                grid.segment_costs(&self.rules, &segment.map(|at| self.holder(at)))?[0]
            } else {
                integral.ok()
            };
            let Some(cost) = cost else {
                let steepest = ground.climbing([segment].into_iter()).max_grade.unwrap_or(0.0);
                return fault(&if integral == Err(Barred::Slope) {
                    format!("is too steep, at up to {steepest:.1}%")
                } else if self.cleared.is_empty() {
                    "meets a wall".into()
                } else {
                    "meets a wall, or the clearance round one".into()
                });
            };
            total += cost + turn_cost * degrees / 90.0;
        }
        Ok(Ok(total.value()))
    }

    /// The cost of any segment. It is cut wherever it enters another cell, and wherever its slope changes.
    fn integral(
        &self,
        grid: &Grid,
        ground: &Ground,
        slope: Option<&SlopeCost>,
        segment @ [from, to]: [Point; 2],
    ) -> Result<f64, Barred> {
        let pieces: Vec<Piece> = ground.pieces(segment).collect();
        let count = pieces.len() as f64;
        let borders = |from: f64, to: f64| {
            (from.min(to).floor() as i64 + 1..from.max(to).ceil() as i64)
                .map(move |at| (at as f64 - from) / (to - from))
        };
        let mut cuts = Vec::from_iter(
            borders(from.0, to.0)
                .chain(borders(from.1, to.1))
                .chain((0..=pieces.len()).map(|done| done as f64 / count)),
        );
        cuts.sort_by(f64::total_cmp);
        let at = |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
        let value = |cell| {
            let value = grid.get(cell).map(|value| value.to_f64());
            value.filter(|value| value.is_finite() && !grid.is_wall(cell)).ok_or(Barred::Wall)
        };
        let is_corner = |&(x, y): &Point| (x - x.round()).hypot(y - y.round()) < 1e-9;
        for (x, y) in
            cuts.iter().map(|&share| at(share)).filter(is_corner).filter(|_| !self.rules.cuts_corners())
        {
            let around = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)];
            around
                .iter()
                .filter_map(|side| self.geobox.cell_at((x + side.0, y + side.1)))
                .try_for_each(|cell| value(cell).map(drop))?;
        }
        let cost = |pair: &[f64]| {
            let middle = f64::midpoint(pair[0], pair[1]);
            let value = value(self.holder(at(middle)))?;
            let Piece { length, rise } = pieces[((middle * count) as usize).min(pieces.len() - 1)];
            let whole = slope
                .map_or(Some(value * length), |slope| slope.cost(value, length, rise))
                .ok_or(Barred::Slope)?;
            Ok(whole * (pair[1] - pair[0]) * count)
        };
        cuts.windows(2).filter(|pair| pair[1] - pair[0] > 1e-12).map(cost).sum()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Barred {
    Wall,
    Slope,
}
