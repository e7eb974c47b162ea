//! Features and rasters that change the costs under them, or become walls.

use std::path::Path;

use bestpath::{Cost, Goal, Grid, Rules};
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::read::Raster;

use crate::files::Dataset;
use crate::geobox::{GeoBox, format_point};
use crate::layers::Layer;
use crate::places::{Locator, Run, RunSet};
use crate::vector::{self, Feature, Part, VectorLayer};
use crate::{Diagnostics, Map, PlaceInput, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Replaces the cost, and that of a wall too.
    Set(f64),
    Times(f64),
    Barrier,
}

#[derive(Debug)]
pub struct Overlay {
    /// What messages call it.
    pub name: String,
    pub places: Vec<PlaceInput>,
    pub effect: Effect,
    /// Every cell whose centre is at most this far from a feature counts too.
    pub buffer: f64,
}

impl Overlay {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let fault = match self.effect {
            Effect::Set(cost) if cost.is_nan() || cost < 0.0 => format!("the cost {cost} must be 0 or more"),
            Effect::Times(factor) if !(0.0..f64::INFINITY).contains(&factor) => {
                format!("the factor {factor} must be 0 or more, and finite")
            }
            _ if !(0.0..1e30).contains(&self.buffer) => {
                format!("the buffer {} must be 0 or more, and finite", self.buffer)
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("{}: {fault}", self.name)))
    }

    fn makes_walls(&self) -> bool {
        matches!(self.effect, Effect::Barrier | Effect::Set(f64::INFINITY))
    }
}

/// Whether a polygon, such as a river, is so long and thin that its cells would leave gaps. Its points are columns and rows.
fn is_strip(rings: &[Vec<Point>]) -> bool {
    let sum = |ring: &[Point], of: fn(Point, Point) -> f64| {
        ring.windows(2).map(|edge| of(edge[0], edge[1])).sum::<f64>()
    };
    let length = rings.iter().map(|ring| sum(ring, |a, b| (b.0 - a.0).hypot(b.1 - a.1))).sum::<f64>() / 2.0;
    let areas = rings.iter().map(|ring| sum(ring, |a, b| (b.0 - a.0) * (a.1 + b.1) / 2.0).abs());
    let width = areas.reduce(|outer, hole| outer - hole).unwrap_or(0.0) / length;
    // A strip as wide as a cell's diagonal has no gap, at any angle.
    width < std::f64::consts::SQRT_2 && length > 10.0 * width
}

impl Map {
    /// Applies the overlays in their order, but the barriers last.
    pub(crate) fn apply(
        &mut self,
        mut overlays: Vec<Overlay>,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        overlays.sort_by_key(|overlay| overlay.effect == Effect::Barrier);
        for mut overlay in overlays {
            let mut cells = RunSet::default();
            for place in std::mem::take(&mut overlay.places) {
                self.cover(place, &overlay, &mut cells, diagnostics)?;
            }
            let runs = cells.finish();
            if runs.is_empty() {
                let text = format!(
                    "{} misses the map, and changes nothing; check its coordinate system",
                    overlay.name
                );
                diagnostics.warnings.push(format!("{text} (for the map, {})", self.geobox.describe()).into());
            }
            self.costs.change(&runs, |cost| match overlay.effect {
                Effect::Set(new) => new,
                Effect::Times(factor) => cost * factor,
                Effect::Barrier => f64::NAN,
            })?;
        }
        Ok(())
    }

    fn cover(
        &self,
        place: PlaceInput,
        overlay: &Overlay,
        cells: &mut RunSet,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        match place {
            PlaceInput::Point(point) => {
                self.cover_vectors(&VectorLayer::at(point), None, overlay, cells, diagnostics)
            }
            PlaceInput::Shapes(text) => self.cover_vectors(
                &vector::geojson(&text)?.with_bare_coordinates(),
                None,
                overlay,
                cells,
                diagnostics,
            ),
            PlaceInput::Raster(raster) => self.cover_raster(*raster, overlay, cells, diagnostics),
            PlaceInput::Named(_, places) => {
                places.into_iter().try_for_each(|place| self.cover(place, overlay, cells, diagnostics))
            }
            PlaceInput::File(file) => {
                let covered = self.read_dataset(&file, diagnostics).and_then(|dataset| match dataset {
                    Dataset::Vectors(vectors) => {
                        self.cover_vectors(&vectors, Some(&file), overlay, cells, diagnostics)
                    }
                    Dataset::Raster(raster) => self.cover_raster(*raster, overlay, cells, diagnostics),
                });
                covered.map_err(|error| error.in_file(&file))
            }
        }
    }

    fn cover_vectors(
        &self,
        vectors: &VectorLayer,
        file: Option<&Path>,
        overlay: &Overlay,
        cells: &mut RunSet,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        let mut locator = Locator::new(self, self.rasteriser(None), vectors, file, diagnostics)?;
        locator.margin = overlay.buffer;
        locator.check_edges(vectors, diagnostics);
        let mut lost = Vec::new();
        for feature @ Feature { parts, fault, .. } in &vectors.features {
            fault.iter().try_for_each(|fault| Err(Error::invalid(fault.clone())))?;
            for part in parts {
                if !self.cover_part(&locator, part, overlay, cells)? {
                    lost.extend(feature.first_point());
                }
            }
        }
        if let Some(&first) = lost.first() {
            let count = format!(
                "{} of the shapes of {}, such as that at {}",
                lost.len(),
                overlay.name,
                format_point(first)
            );
            diagnostics.warnings.push(
                format!("{count}, cannot be converted to the raster's system, and are left out").into(),
            );
        }
        Ok(())
    }

    /// Returns whether the part could be converted.
    fn cover_part(
        &self,
        locator: &Locator,
        part: &Part,
        overlay: &Overlay,
        cells: &mut RunSet,
    ) -> Result<bool, Error> {
        let rasteriser = self.rasteriser(None);
        let copies = match locator.copies(part, "") {
            Err(error @ Error::Grid(_)) => return Err(error),
            Err(_) => return Ok(false),
            Ok(copies) => copies,
        };
        for lines in copies {
            let is_filled = matches!(part, Part::Polygon(_)) && rasteriser.add_polygon(&lines, cells)?;
            // An outline keeps a thin polygon from being lost or slipped through.
            let has_outline = !is_filled || overlay.makes_walls() || is_strip(&lines);
            for line in &lines {
                if has_outline {
                    rasteriser.add_chain(line, cells)?;
                }
                if overlay.buffer > 0.0 {
                    rasteriser.add_buffer(
                        &self.densify(line)?,
                        overlay.buffer,
                        |at| self.geobox.axes(self.geobox.point(at)),
                        cells,
                    )?;
                }
            }
        }
        Ok(true)
    }

    /// The width of a cell changes with the latitude, so on a raster in degrees a long segment is cut into short ones.
    fn densify(&self, line: &[Point]) -> Result<Vec<Point>, Error> {
        const PIECES_IN_A_DEGREE: f64 = 4.0;
        let in_a_row = if self.geobox.is_degrees() {
            PIECES_IN_A_DEGREE * self.geobox.transform()[5].abs()
        } else {
            0.0
        };
        let mut points = Vec::from_iter(line.first().copied());
        for edge in line.windows(2) {
            let (from, to) = (edge[0], edge[1]);
            let count = ((to.1 - from.1).abs() * in_a_row).ceil().min(180.0 * PIECES_IN_A_DEGREE);
            for share in (1..count as usize).map(|done| done as f64 / count) {
                memory::push(
                    &mut points,
                    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1)),
                )?;
            }
            memory::push(&mut points, to)?;
        }
        Ok(points)
    }

    fn cover_raster(
        &self,
        raster: Raster,
        overlay: &Overlay,
        cells: &mut RunSet,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Error> {
        let (own, mut layer) = (GeoBox::of(&raster), Layer::new(raster, &[])?);
        if let Some(how) = self.geobox.difference(&own) {
            layer.convert(true, |_, value| f64::from(value != 0.0))?;
            // A wall that is thinner than the map's cells must not be lost.
            let resampling = if overlay.makes_walls() { "max" } else { "nearest" };
            layer = layer.warped([&own, &self.geobox], resampling, (&overlay.name, &how), diagnostics)?;
        }
        let mut covered: Vec<bool> = memory::zeroed(self.shape().0 * self.shape().1)?;
        layer.for_each(|index, value| covered[index] = value != 0.0 && !value.is_nan());
        if overlay.buffer > 0.0 {
            let grid = Grid::strided(&[1u8], self.shape(), 0, (0, 0))?
                .with_wall_mask(&covered)?
                .with_metric(&self.metric);
            let rules = Rules::new(Goal::Min)
                .with_cost(Cost::Distance)
                .with_offsets(self.rules.offsets())
                .with_wrap(self.rules.wrap());
            covered = grid.walls_with_clearance(&rules.with_clearance(overlay.buffer))?;
        }
        let mut run: Run = 0..0;
        for equal in covered.chunk_by(|a, b| a == b) {
            run = run.end..run.end + equal.len();
            if equal[0] {
                cells.add(run.clone())?;
            }
        }
        Ok(())
    }
}
