//! Finds the cells of a feature. If it has none, the error says why, in the user's coordinates.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;

use bestpath::Cell;
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message};

use super::clip::ClipBox;
use super::footprint::{Footprint, Rasteriser, RunSet};
use super::snap;
use crate::crs::{Conversion, Crs};
use crate::geobox::{format_point, near_longitude, rounded};
use crate::vector::{DeclaredCrs, Feature, Part, VectorLayer};
use crate::{Diagnostics, Map, Point};

/// A straight edge curves when it is converted. It is halved until it is within this share of a cell of that curve.
const TOLERANCE: f64 = 0.01;
const MOST_HALVINGS: u32 = 12;

pub struct Locator<'a> {
    map: &'a Map,
    rasteriser: Rasteriser<'a>,
    /// The features' system, unless it is the raster's.
    crs: Option<Crs>,
    conversion: Conversion,
    /// Whether a feature may lie wholly on walls.
    pub allows_walls: bool,
    /// How far from the map a feature can still matter.
    pub margin: f64,
    clip_box: OnceCell<Option<ClipBox>>,
}

/// An edge that spans this many degrees of longitude may be meant to cross the antimeridian. One from -180° to 180° is not.
const AMBIGUOUS_SPANS: Range<f64> = 180.1..359.999_999;
/// An edge that spans this much is as likely to be the side of a box round the whole Earth.
const WORLD_SPAN: f64 = 359.0;

fn span(edge: &[Point]) -> f64 {
    (edge[1].0 - edge[0].0).abs()
}

fn may_be_lonlat((x, y): Point) -> bool {
    x.abs() <= 360.0 && y.abs() <= 90.0
}

impl<'a> Locator<'a> {
    pub fn new(
        map: &'a Map,
        rasteriser: Rasteriser<'a>,
        vectors: &VectorLayer,
        file: Option<&Path>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let mut points = vectors.features.iter().flat_map(Feature::lines).flatten();
        let implied = map.settings.lonlat
            || (matches!(vectors.declared, DeclaredCrs::LikelyLonlat) && map.geobox.crs.is_some());
        let crs = match (&vectors.declared, file) {
            (DeclaredCrs::System(crs), _) => Some(Crs::clone(crs)),
            (_, Some(file)) if implied && points.all(|(x, y)| x.abs().max(y.abs()) > 360.0) => {
                diagnostics.note(format!(
                    "{} names no system and cannot hold longitudes and latitudes, so it is read in the raster's system",
                    file.display()
                ));
                None
            }
            _ => implied.then(Crs::lonlat),
        };
        let conversion = match &crs {
            Some(crs) if map.settings.lonlat && crs.is_bare_lonlat() => map.from_user.clone(),
            Some(crs) => map.geobox.conversion(crs, map.geobox.crs_for(&format!("places in {crs}"))?)?,
            None => Conversion::NONE,
        };
        conversion.caveat.iter().for_each(|caveat| diagnostics.note(caveat.clone()));
        Ok(Self {
            map,
            rasteriser,
            crs,
            conversion,
            allows_walls: false,
            margin: 0.0,
            clip_box: OnceCell::new(),
        })
    }

    fn has_degrees(&self) -> bool {
        self.crs.as_ref().map_or(self.map.geobox.is_degrees(), Crs::is_degrees)
    }

    fn is_ambiguous(&self, edge: &[Point]) -> bool {
        AMBIGUOUS_SPANS.contains(&span(edge)) && self.has_degrees()
    }

    /// A raster in degrees takes an edge as it is written. On any other, a long edge crosses the antimeridian.
    fn crosses_antimeridian(&self, edge: &[Point]) -> bool {
        self.is_ambiguous(edge) && span(edge) < WORLD_SPAN && !self.map.geobox.is_degrees()
    }

    /// Warns of an edge that could be meant to cross the antimeridian, but is read the long way round.
    pub fn check_edges(&self, vectors: &VectorLayer, diagnostics: &mut Diagnostics) {
        let mut edges = vectors.features.iter().flat_map(Feature::lines).flat_map(|line| line.windows(2));
        if let Some(edge) = edges.find(|edge| self.is_ambiguous(edge) && !self.crosses_antimeridian(edge)) {
            let [from, to, short] =
                [edge[0], edge[1], (near_longitude(edge[1].0, edge[0].0), edge[1].1)].map(format_point);
            let text = format!(
                "the edge from {from} to {to} goes the long way round the Earth; if it should cross 180°, end it at {short}"
            );
            diagnostics.warnings.push(text.into());
        }
    }

    /// `first` is the feature's first point, by which messages name it.
    pub fn footprint(
        &self,
        feature: &Feature,
        first: Point,
        subject: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Footprint, Error> {
        let (mut footprint, mut points, mut all) =
            (Footprint::default(), RunSet::default(), RunSet::default());
        for part in &feature.parts {
            self.rasteriser.check_cancel()?;
            if let Part::Point(point) = part {
                let (row, col) = self.cell(*point, subject, diagnostics)?;
                let index = row * self.rasteriser.cols + col;
                [&mut points, &mut all].into_iter().try_for_each(|set| set.add(index..index + 1))?;
                continue;
            }
            let (mut outlines, mut is_filled) = (Vec::new(), false);
            for lines in self.copies(part, subject)? {
                if matches!(part, Part::Polygon(_)) && self.rasteriser.add_polygon(&lines, &mut all)? {
                    footprint.polygons.push(lines);
                    is_filled = true;
                } else {
                    outlines.extend(lines);
                }
            }
            // A polygon that holds no cell's centre counts as its outline.
            if !is_filled {
                outlines.iter().try_for_each(|line| self.rasteriser.add_line(line, &mut all))?;
                footprint.lines.extend(outlines);
            }
        }
        let runs = all.finish();
        if runs.is_empty() {
            return Err(self.off_the_map(&format!("{subject} that begins at"), first));
        } else if !self.allows_walls && self.map.open_cells(&runs)?.next().is_none() {
            return Err(Error::invalid(format!(
                "{subject} that begins at {} lies wholly on walls",
                format_point(first)
            )));
        }
        Ok(Footprint { runs: points.finish(), ..footprint }.compact(runs))
    }

    /// The lines of a part, as columns and rows. Longitudes repeat every 360°, so the map may meet several copies of a part.
    pub fn copies(&self, part: &Part, subject: &str) -> Result<Vec<Vec<Vec<Point>>>, Error> {
        let geobox = &self.map.geobox;
        let clip_box = self.clip_box.get_or_init(|| {
            let crs =
                self.crs.as_ref().filter(|_| self.conversion.changes_points() && !geobox.is_degrees())?;
            ClipBox::around(geobox, self.margin, crs, &self.conversion)
        });
        let clipping = clip_box.and_then(|clip_box| {
            let lines = Vec::from_iter(part.lines().map(|line| self.continuous(line)));
            // A ring round a pole no longer closes, and has no inside to keep.
            let is_whole =
                !matches!(part, Part::Polygon(_)) || lines.iter().all(|ring| ring.first() == ring.last());
            is_whole.then_some((clip_box, lines))
        });
        let Some((clip_box, lines)) = clipping else {
            let copy = |&x_offset| part.lines().map(|line| self.positions(line, x_offset, subject)).collect();
            return geobox.x_offsets().iter().map(copy).collect();
        };
        let turns: &[f64] = if self.has_degrees() { &[0.0, 360.0, -360.0] } else { &[0.0] };
        let boxes = turns.iter().map(|&turn| clip_box.shifted(turn));
        boxes
            .filter(|clip_box| clip_box.intersects(lines.iter().flat_map(|line| line.iter())))
            .map(|clip_box| {
                lines.iter().map(|line| self.positions(&clip_box.clip(line)?, 0.0, subject)).collect()
            })
            .collect()
    }

    /// The same line, with longitudes that run on past 180° where it crosses the antimeridian.
    fn continuous<'b>(&self, line: &'b [Point]) -> Cow<'b, [Point]> {
        let (mut continuous, mut turns) = (Cow::from(line), 0.0);
        for (index, edge) in line.windows(2).enumerate() {
            if self.crosses_antimeridian(edge) {
                turns += (edge[0].0 - edge[1].0).signum();
            }
            if turns != 0.0 {
                continuous.to_mut()[index + 1].0 += 360.0 * turns;
            }
        }
        continuous
    }

    /// Converts a line to columns and rows, after adding `x_offset` to its x.
    fn positions(&self, line: &[Point], x_offset: f64, subject: &str) -> Result<Vec<Point>, Error> {
        let geobox = &self.map.geobox;
        // A projected line that crosses the date line must not jump to the map's other side.
        let unwraps = geobox.is_degrees() && self.crs.as_ref().is_some_and(|crs| !crs.is_degrees());
        let mut last = None;
        let position = |&point: &Point| {
            self.rasteriser.check_cancel()?;
            let converted = self.conversion.apply(point).filter(|(x, y)| x.abs().max(y.abs()) < 1e100);
            let (x, y) =
                converted.ok_or_else(|| self.off_the_map(&format!("{subject} with a corner at"), point))?;
            let x = last.filter(|_| unwraps).map_or(x, |last| near_longitude(x, last));
            last = Some(x);
            Ok(geobox.position((x + x_offset, y)))
        };
        let mut points = line[..line.len().min(1)].to_vec();
        line.windows(2).try_for_each(|edge| self.densify(edge[0], edge[1], MOST_HALVINGS, &mut points))?;
        points.iter().map(position).collect()
    }

    /// Adds the end of an edge, after enough points along it to follow its curve in the raster's system.
    fn densify(&self, from: Point, to: Point, halvings: u32, points: &mut Vec<Point>) -> Result<(), Error> {
        let middle = |a: Point, b: Point| ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
        let position = |point| self.conversion.apply(point).map(|point| self.map.geobox.position(point));
        let is_curved = || {
            let (chord, arc) = (middle(position(from)?, position(to)?), position(middle(from, to))?);
            Some((chord.0 - arc.0).hypot(chord.1 - arc.1) > TOLERANCE)
        };
        self.rasteriser.check_cancel()?;
        // The mean of two longitudes is not on an edge that crosses the antimeridian.
        if halvings > 0 && !self.crosses_antimeridian(&[from, to]) && is_curved() == Some(true) {
            self.densify(from, middle(from, to), halvings - 1, points)?;
            return self.densify(middle(from, to), to, halvings - 1, points);
        }
        Ok(memory::push(points, to)?)
    }

    /// A point in the raster's system, and its cell.
    fn locate(&self, given: Point, subject: &str) -> Result<(Point, Cell), Error> {
        let found =
            self.conversion.apply(given).and_then(|point| Some((point, self.map.geobox.cell(point)?)));
        found.ok_or_else(|| self.off_the_map(&format!("{subject} at"), given))
    }

    /// The column and the row of a point that must be on the map.
    pub fn position(&self, given: Point, subject: &str) -> Result<Point, Error> {
        let (geobox, ((x, y), (_, col))) = (&self.map.geobox, self.locate(given, subject)?);
        let positions = geobox.x_offsets().iter().map(|x_offset| geobox.position((x + x_offset, y)));
        Ok(positions
            .min_by(|a, b| (a.0 - col as f64).abs().total_cmp(&(b.0 - col as f64).abs()))
            .unwrap_or_default())
    }

    fn cell(&self, given: Point, subject: &str, diagnostics: &mut Diagnostics) -> Result<Cell, Error> {
        let (geobox, is_open) = (&self.map.geobox, self.map.is_open()?);
        let (point, cell) = self.locate(given, subject)?;
        if is_open(cell) || self.allows_walls {
            return Ok(cell);
        }
        let is_cleared = !self.map.cleared.is_empty()
            && self.map.costs.grid()?.get(cell).is_some_and(|cost| cost.to_f64().is_finite())
            && !self.map.costs.grid()?.is_wall(cell);
        let fault = format!(
            "{subject} at {} is {} a wall",
            format_point(given),
            if is_cleared { "within the clearance of" } else { "on" }
        );
        let nearest = snap::nearest_open(geobox, point, cell, is_open);
        let nearest =
            nearest.ok_or_else(|| Error::invalid(format!("{fault}, as every cell of the map is")))?;
        let distance = geobox.distance(point, geobox.centre(nearest));
        // Rounded up, so that a snap of as much is enough.
        let away = format!(
            "{} {}",
            rounded((distance * 10.0).ceil() / 10.0),
            if geobox.has_metres() { "m" } else { "units" }
        );
        if self.map.settings.snap.is_some_and(|snap| distance <= snap) {
            diagnostics.note(format!("{fault}, so it is moved {away} to the nearest open cell"));
            return Ok(nearest);
        }
        let fault = format!("{fault}, {away} from the nearest open cell; move it, or allow that much with ");
        Err(Error::invalid(Message::from(fault) + Hint::Snap))
    }

    fn off_the_map(&self, subject: &str, point @ (x, y): Point) -> Error {
        let geobox = &self.map.geobox;
        let lands = |conversion: &Conversion, point| {
            conversion.apply(point).and_then(|point| geobox.cell(point)).is_some()
        };
        let lonlat = geobox
            .crs
            .as_ref()
            .filter(|_| self.crs.is_none())
            .and_then(|crs| geobox.conversion(&Crs::lonlat(), crs).ok());
        let as_lonlat = |point| {
            may_be_lonlat(point) && lonlat.as_ref().is_some_and(|conversion| lands(conversion, point))
        };
        let in_degrees = self.has_degrees();
        let [low, high] = geobox.extent();
        let advice = if lands(&self.conversion, (y, x)) {
            let order = if in_degrees { "longitude comes before latitude" } else { "x comes before y" };
            format!("; its axes look swapped: {order}, as in {}", format_point((y, x))).into()
        } else if as_lonlat(point) {
            Message::from("; it looks like longitude and latitude, so use ") + Hint::Lonlat
        } else if as_lonlat((y, x)) {
            Message::from("; it looks like latitude and longitude, so swap them and use ") + Hint::Lonlat
        } else if self.crs.is_some() && lands(&Conversion::NONE, point) {
            "; it looks like the raster's own coordinates".into()
        } else if !in_degrees && may_be_lonlat(point) && !may_be_lonlat(low) && !may_be_lonlat(high) {
            Message::from("; if it is longitude and latitude, use ") + Hint::Lonlat
        } else {
            Message::default()
        };
        let converted = self.conversion.apply(point).filter(|&converted| converted != point);
        let converted = converted
            .map(|point| format!(" ({} in the raster's system)", format_point(point)))
            .unwrap_or_default();
        let fault =
            format!("{subject} {}{converted} is off the map: {}", format_point(point), geobox.describe());
        Error::invalid(Message::from(fault) + advice)
    }
}
