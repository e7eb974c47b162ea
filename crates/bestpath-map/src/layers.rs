//! Turns the rasters that a user has into costs and heights.

use std::collections::BTreeSet;

use bestpath::{Cell, Element, Number, WallValues};
use bestpath_base::memory;
use bestpath_io::read::{About, Format, Hint, Message, Raster, Values};
use bestpath_io::{Error, with_values};

use crate::geobox::{GeoBox, format_point};
use crate::places::Run;
use crate::{Classes, Diagnostics, gdal};

/// All ground on Earth lies within these elevations, in metres. The usual no-data values lie outside them.
const HEIGHTS: (f64, f64) = (-9000.0, 30_000.0);

/// How to choose a band of a file to which the band option does not apply.
pub const BAND_COMMAND: &str = "gdal_translate -b N";

/// Rewords the advice to choose a band, so that it names [`BAND_COMMAND`].
pub fn without_band_option(error: Error) -> Error {
    let text = error.spell(|hint| if hint == Hint::Band { BAND_COMMAND.into() } else { hint.keyword() });
    if text == error.to_string() { error } else { Error::invalid(text) }
}

/// A raster with all the values that are walls in it.
#[derive(Clone, Debug)]
pub struct Layer {
    pub raster: Raster,
    pub walls: Vec<Number>,
}

impl Layer {
    pub fn new(raster: Raster, walls: &[Number]) -> Result<Self, Error> {
        let mut layer = Self { walls: walls.iter().copied().chain(raster.about.no_data).collect(), raster };
        if layer.raster.column_major {
            let (rows, cols) = layer.raster.shape;
            with_values!(&mut layer.raster.values, values => {
                *values = memory::collect((0..rows * cols).map(|i| values[i % cols * rows + i / cols]))?;
            });
            layer.raster.column_major = false;
        }
        Ok(layer)
    }

    /// The same cost everywhere.
    pub fn uniform(shape: (usize, usize), cost: u8) -> Result<Self, Error> {
        let values = Values::U8(memory::filled(shape.0 * shape.1, cost)?);
        Self::new(Raster::new(values, shape, About::new(Format::Npy)), &[])
    }

    /// A copy whose mask has all of its walls, and whose values need no scale or offset.
    pub fn to_raster(&self) -> Result<Raster, Error> {
        let mut mask = memory::zeroed(self.raster.shape.0 * self.raster.shape.1)?;
        self.for_each(|index, value| mask[index] = value.is_nan());
        let values = with_values!(&self.raster.values, values => memory::copied(values)?.into());
        let mask = mask.contains(&true).then_some(mask);
        Ok(Raster { mask, ..Raster::new(values, self.raster.shape, About::new(Format::Npy)) })
    }

    pub fn grid(&self) -> Result<bestpath::Grid<'_>, Error> {
        Ok(self.raster.grid()?.with_wall_values(&self.walls))
    }

    /// Calls `visit` with each cell's index and its value, which is NaN for a wall.
    pub fn for_each(&self, mut visit: impl FnMut(usize, f64)) {
        with_values!(&self.raster.values, values => for (index, value) in self.raster.open_values(values, &self.walls).enumerate() {
            visit(index, value.map_or(f64::NAN, |value| Number::from(value).to_f64()));
        });
    }

    /// The first open cell whose value is outside a range.
    fn outside(&self, (low, high): (f64, f64)) -> Option<(Cell, Number)> {
        fn find<T: Element>(
            layer: &Layer,
            values: &[T],
            is_outside: impl Fn(f64) -> bool,
        ) -> Option<(usize, Number)> {
            const PIECE: usize = 512;
            let (walls, mask) =
                (WallValues::new(&layer.walls), layer.raster.mask.as_deref().unwrap_or_default());
            let is_outside = |value: T| is_outside(value.into().to_f64());
            // The first pass over a piece has no branch for each cell, so the compiler can vectorise it.
            let pieces = values.chunks(PIECE).enumerate();
            let suspect =
                pieces.filter(|(_, piece)| piece.iter().fold(false, |any, &value| any | is_outside(value)));
            let mut cells = suspect.flat_map(|(number, piece)| (number * PIECE..).zip(piece));
            let found = cells.find(|&(index, &value)| {
                is_outside(value) && !walls.contains(value) && mask.get(index) != Some(&true)
            });
            found.map(|(index, &value)| (index, value.into()))
        }
        let (index, value) = with_values!(&self.raster.values, values => find(self, values, |value| (value < low) | (value > high)))?;
        Some(((index / self.raster.shape.1, index % self.raster.shape.1), value))
    }

    /// Replaces each open value. The new values are `f32` if `narrow`, and `f64` otherwise.
    pub fn convert(&mut self, narrow: bool, mut change: impl FnMut(usize, f64) -> f64) -> Result<(), Error> {
        let mut change = |index, value: f64| if value.is_nan() { value } else { change(index, value) };
        let cells = self.raster.shape.0 * self.raster.shape.1;
        self.raster.values = if narrow {
            let mut values = memory::zeroed(cells)?;
            self.for_each(|index, value| values[index] = change(index, value) as f32);
            Values::F32(values)
        } else {
            let mut values = memory::zeroed(cells)?;
            self.for_each(|index, value| values[index] = change(index, value));
            Values::F64(values)
        };
        (self.walls, self.raster.mask, self.raster.about.no_data) = (Vec::new(), None, None);
        Ok(())
    }

    /// Applies the scale and the offset that the file declares, and then a `unit`.
    fn rescale(&mut self, unit: f64) -> Result<(), Error> {
        let About { scale, offset, .. } = self.raster.about;
        if (scale, offset, unit) == (1.0, 0.0, 1.0) {
            Ok(())
        } else {
            self.convert(false, |_, value| (value * scale + offset) * unit)
        }
    }

    pub fn into_costs(mut self, classes: Option<&Classes>, geobox: &GeoBox) -> Result<Self, Error> {
        self.rescale(1.0)?;
        if let Some(classes) = classes {
            self.classify(classes, geobox)?;
        }
        match self.outside((0.0, f64::INFINITY)) {
            Some((cell, cost)) => Err(Error::invalid(
                Message::from(format!(
                    "the cost at {} is {cost}, but none may be negative",
                    format_point(geobox.centre(cell))
                )) + "; if it marks missing data, make it a wall with "
                    + Hint::Wall,
            )),
            None => Ok(self),
        }
    }

    fn classify(&mut self, Classes(table): &Classes, geobox: &GeoBox) -> Result<(), Error> {
        const MOST_NAMED: usize = 8;
        // A class is compared in the raster's own type.
        let is_single = matches!(self.raster.values, Values::F32(_));
        let class = |value: f64| if is_single { f64::from(value as f32) } else { value };
        let narrow = table.iter().all(|class| f64::from(class.cost as f32) == class.cost);
        let (mut last, mut first_missing, mut missing) = ([f64::NAN; 2], None, BTreeSet::new());
        self.convert(narrow, |index, value| {
            if value != last[0] {
                let found = table[..table.partition_point(|entry| class(entry.low) <= value)].last();
                last = [
                    value,
                    found.filter(|entry| value <= class(entry.high)).map_or(f64::NAN, |entry| entry.cost),
                ];
                if last[1].is_nan() && missing.len() <= MOST_NAMED {
                    let name = if is_single { (value as f32).to_string() } else { value.to_string() };
                    first_missing.get_or_insert_with(|| (index, name.clone()));
                    missing.insert(name);
                }
            }
            last[1]
        })?;
        let Some((index, first)) = first_missing else { return Ok(()) };
        let more = if missing.len() > MOST_NAMED { " and more" } else { "" };
        let others: Vec<_> = missing.into_iter().filter(|name| *name != first).collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" (nor have {}{more})", others.join(", "))
        };
        Err(Error::invalid(format!(
            "the class {first}, as at {}, has no cost{others}; add it to the classes, with a cost or wall",
            format_point(geobox.centre((index / geobox.shape.1, index % geobox.shape.1)))
        )))
    }

    /// Converts to metres from a `unit`.
    pub fn into_heights(mut self, unit: f64, geobox: &GeoBox) -> Result<Self, Error> {
        self.rescale(unit)?;
        if let Some((cell, height)) = self.outside(HEIGHTS) {
            return Err(Error::invalid(
                Message::from(format!(
                    "the elevation at {} is {height}, which no ground has in metres",
                    format_point(geobox.centre(cell))
                )) + "; if it marks missing data, make it a wall with "
                    + Hint::Wall,
            ));
        }
        Ok(self)
    }

    /// Makes a wall of each cell that is one in another layer.
    pub fn add_walls_of(&mut self, other: &Self) -> Result<(), Error> {
        let (mut holes, mut any) = (memory::zeroed(self.raster.shape.0 * self.raster.shape.1)?, false);
        other.for_each(|index, value| {
            if value.is_nan() {
                (holes[index], any) = (true, true);
            }
        });
        if any {
            self.raster.add_walls(holes);
        }
        Ok(())
    }

    /// Replaces the values in some runs of cells. A wall is NaN, before and after.
    pub fn change(&mut self, runs: &[Run], new: impl Fn(f64) -> f64) -> Result<(), Error> {
        let is_narrow = matches!(
            self.raster.values,
            Values::U8(_) | Values::I8(_) | Values::U16(_) | Values::I16(_) | Values::F32(_)
        );
        if !matches!(self.raster.values, Values::F32(_) | Values::F64(_))
            || !self.walls.is_empty()
            || self.raster.mask.is_some()
        {
            self.convert(is_narrow, |_, value| value)?;
        }
        // The values stay in `f32`, which is searched faster, for as long as that rounds none of them.
        if let Values::F32(values) = &self.raster.values {
            let mut changed =
                runs.iter().flat_map(|run| &values[run.clone()]).map(|&value| new(value.into()));
            if changed.any(|value| f64::from(value as f32) != value && !value.is_nan()) {
                self.convert(false, |_, value| value)?;
            }
        }
        for run in runs.iter().cloned() {
            match &mut self.raster.values {
                Values::F32(values) => {
                    values[run].iter_mut().for_each(|value| *value = new((*value).into()) as f32)
                }
                Values::F64(values) => values[run].iter_mut().for_each(|value| *value = new(*value)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Moves the layer from one grid onto another with GDAL. Messages use its `name`, and say `how` the grids differ.
    pub fn warped(
        mut self,
        [from, to]: [&GeoBox; 2],
        resampling: &str,
        (name, how): (&str, &str),
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let fault = format!("{name} does not line up with the costs: {how}");
        let Some((frames, host)) = from
            .frame()
            .zip(to.frame())
            .filter(|(from, to)| from.crs.is_some() == to.crs.is_some())
            .map(|frames| (frames, gdal::installed()))
        else {
            return Err(Error::invalid(format!("{fault}; put both on one grid with gdalwarp")));
        };
        let host = host.ok_or_else(|| {
            Error::invalid(format!("{fault}; put both on one grid with gdalwarp{}", gdal::ADVICE))
        })?;
        self.convert(false, |_, value| value)?;
        let values = if let Values::F64(values) = &self.raster.values { &values[..] } else { &[] };
        let values = host.warp(values, &frames.0, &frames.1, resampling)?;
        diagnostics.note(format!(
            "{name} is warped onto the grid of the costs, with {resampling} resampling, since {how}"
        ));
        Self::new(Raster::new(Values::F64(values), to.shape, About::new(Format::Npy)), &[])
    }
}
