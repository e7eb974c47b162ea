//! Finds a feature's open cells, or says in the user's own coordinates why it has none.

use std::path::Path;

use bestpath::internal::memory;
use bestpath::{Cell, Number};
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message};

use super::vector::{Feature, Part, Stated, Vectors};
use super::{cover, snap};
use crate::crs::{Conversion, Crs};
use crate::frame::{short, spell};
use crate::{Map, Point, Remarks};

/// By what share of a cell an edge may stray from its true course, and how often it is halved for that.
const STRAY: f64 = 0.01;
const MOST_HALVINGS: u32 = 12;

pub struct Locator<'a> {
    map: &'a Map,
    /// The features' system, unless it is the raster's.
    crs: Option<Crs>,
    conversion: Conversion,
}

fn may_be_lonlat((x, y): Point) -> bool {
    x.abs() <= 360.0 && y.abs() <= 90.0
}

impl Map {
    pub(super) fn open_cells(&self) -> Result<impl Fn(Cell) -> bool, Error> {
        let grid = self.costs.grid()?;
        Ok(move |cell| !grid.is_wall(cell) && grid.get(cell) != Some(Number::Float(f64::INFINITY)))
    }
}

impl<'a> Locator<'a> {
    pub fn new(
        map: &'a Map,
        vectors: &Vectors,
        file: Option<&Path>,
        remarks: &mut Remarks,
    ) -> Result<Self, Error> {
        let mut points = vectors.features.iter().flat_map(Feature::lines).flatten();
        let implied = map.settings.lonlat
            || (matches!(vectors.stated, Stated::LikelyLonlat) && map.frame.crs.is_some());
        let crs = match (&vectors.stated, file) {
            (Stated::System(crs), _) => Some(Crs::clone(crs)),
            (_, Some(file)) if implied && points.all(|(x, y)| x.abs().max(y.abs()) > 360.0) => {
                remarks.note(format!(
                    "{} names no system and cannot hold longitudes and latitudes, so it is read in the raster's system",
                    file.display()
                ));
                None
            }
            _ => implied.then(Crs::lonlat),
        };
        let conversion = match &crs {
            Some(crs) => Conversion::between(crs, map.crs_for(format!("places in {crs}"))?)?,
            None => Conversion::NONE,
        };
        conversion.caveat.iter().for_each(|caveat| remarks.note(caveat.clone()));
        Ok(Self { map, crs, conversion })
    }

    pub fn cells(&self, feature: &Feature, subject: &str, remarks: &mut Remarks) -> Result<Vec<Cell>, Error> {
        let Some(&first) = feature.lines().flatten().next() else {
            return Err(Error::invalid(format!("{subject} has no geometry; remove it")));
        };
        let (shape, mut cells) = (self.map.shape(), Vec::new());
        for part in &feature.parts {
            let (before, turns) = (cells.len(), self.map.frame.turns());
            let lines = match part {
                Part::Point(point) => {
                    memory::push(&mut cells, self.cell(*point, subject, remarks)?)?;
                    continue;
                }
                Part::Line(line) => std::slice::from_ref(line),
                Part::Area(rings) => rings,
            };
            let turned = turns
                .iter()
                .map(|&turn| lines.iter().map(|line| self.positions(line, turn, subject)).collect());
            let turned: Vec<Vec<Vec<Point>>> = turned.collect::<Result<_, _>>()?;
            if matches!(part, Part::Area(_)) {
                turned.iter().try_for_each(|rings| cover::area(rings, shape, &mut cells))?;
            }
            // A polygon that slips between the centres still has its outline.
            if cells.len() == before {
                turned.iter().flatten().try_for_each(|line| cover::line(line, shape, &mut cells))?;
            }
        }
        if cells.is_empty() {
            return Err(self.off_the_map(&format!("{subject} that begins at"), first));
        }
        let is_open = self.map.open_cells()?;
        cells.retain(|&cell| is_open(cell));
        if cells.is_empty() {
            return Err(Error::invalid(format!(
                "{subject} that begins at {} lies wholly on walls",
                spell(first)
            )));
        }
        Ok(cells)
    }

    /// A line in columns and rows.
    fn positions(&self, line: &[Point], turn: f64, subject: &str) -> Result<Vec<Point>, Error> {
        let frame = &self.map.frame;
        // A projected line that crosses the date line must not leap back across the map.
        let unrolls = frame.is_degrees() && self.crs.as_ref().is_some_and(|crs| !crs.is_degrees());
        let mut last = None;
        let position = |&point: &Point| {
            let converted = self.conversion.apply(point).filter(|(x, y)| x.abs().max(y.abs()) < 1e100);
            let (x, y) =
                converted.ok_or_else(|| self.off_the_map(&format!("{subject} with a corner at"), point))?;
            let x = last.filter(|_| unrolls).map_or(x, |last: f64| x + 360.0 * ((last - x) / 360.0).round());
            last = Some(x);
            Ok(frame.position((x + turn, y)))
        };
        let mut points = line[..line.len().min(1)].to_vec();
        line.windows(2).try_for_each(|edge| self.follow(edge[0], edge[1], MOST_HALVINGS, &mut points))?;
        points.iter().map(position).collect()
    }

    /// Adds the end of an edge, after as many points on it as keep it on course in the raster's system.
    fn follow(&self, from: Point, to: Point, halvings: u32, points: &mut Vec<Point>) -> Result<(), Error> {
        let middle = |a: Point, b: Point| ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
        let position = |point| self.conversion.apply(point).map(|point| self.map.frame.position(point));
        let strays = || {
            let (chord, arc) = (middle(position(from)?, position(to)?), position(middle(from, to))?);
            Some((chord.0 - arc.0).hypot(chord.1 - arc.1) > STRAY)
        };
        // Such an edge means the short way, across the date line.
        let leaps =
            self.crs.as_ref().is_some_and(Crs::is_degrees) && (180.1..359.0).contains(&(to.0 - from.0).abs());
        if halvings > 0 && !leaps && strays() == Some(true) {
            self.follow(from, middle(from, to), halvings - 1, points)?;
            return self.follow(middle(from, to), to, halvings - 1, points);
        }
        Ok(memory::push(points, to)?)
    }

    fn cell(&self, given: Point, subject: &str, remarks: &mut Remarks) -> Result<Cell, Error> {
        let (frame, is_open) = (&self.map.frame, self.map.open_cells()?);
        let found = self.conversion.apply(given).and_then(|point| Some((point, frame.cell(point)?)));
        let (point, cell) = found.ok_or_else(|| self.off_the_map(&format!("{subject} at"), given))?;
        if is_open(cell) {
            return Ok(cell);
        }
        let fault = format!("{subject} at {} is on a wall", spell(given));
        let nearest = snap::nearest_open(frame, point, cell, is_open);
        let nearest =
            nearest.ok_or_else(|| Error::invalid(format!("{fault}, as every cell of the map is")))?;
        let distance = frame.distance(point, frame.centre(nearest));
        // Rounded up, so that a snap of as much is enough.
        let away = format!(
            "{} {}",
            short((distance * 10.0).ceil() / 10.0),
            if frame.has_metres() { "m" } else { "units" }
        );
        if self.map.settings.snap.is_some_and(|snap| distance <= snap) {
            remarks.note(format!("{fault}, so it is moved {away} to the nearest open cell"));
            return Ok(nearest);
        }
        let fault = format!("{fault}, {away} from the nearest open cell; move it, or allow that much with ");
        Err(Error::invalid(Message::from(fault) + Hint::Snap))
    }

    fn off_the_map(&self, subject: &str, point @ (x, y): Point) -> Error {
        let frame = &self.map.frame;
        let lands = |conversion: &Conversion, point| {
            conversion.apply(point).and_then(|point| frame.cell(point)).is_some()
        };
        let lonlat = frame
            .crs
            .as_ref()
            .filter(|_| self.crs.is_none())
            .and_then(|crs| Conversion::between(&Crs::lonlat(), crs).ok());
        let as_lonlat = |point| {
            may_be_lonlat(point) && lonlat.as_ref().is_some_and(|conversion| lands(conversion, point))
        };
        let in_degrees = self.crs.as_ref().map_or(frame.is_degrees(), Crs::is_degrees);
        let [low, high] = frame.extent();
        let advice = if lands(&self.conversion, (y, x)) {
            let order = if in_degrees { "longitude comes before latitude" } else { "x comes before y" };
            format!("; its axes look swapped: {order}, as in {}", spell((y, x))).into()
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
        let converted =
            converted.map(|point| format!(" ({} in the raster's system)", spell(point))).unwrap_or_default();
        let fault = format!("{subject} {}{converted} is off the map: {}", spell(point), frame.describe());
        Error::invalid(Message::from(fault) + advice)
    }
}
