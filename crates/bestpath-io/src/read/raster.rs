//! A grid that has been read, and what is known about its file.

use bestpath::{Cell, Element, Grid, Number, WallValues};
use bestpath_base::{Sum, memory};

use super::{Cause, Format, Georeference, Message, System, Values};
use crate::{Error, with_values};

/// A grid that owns its values.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    pub values: Values,
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    /// Whether the values go column after column. Such a raster has no mask.
    pub column_major: bool,
    /// The walls that are not marked by a value, in row-major order.
    pub mask: Option<Vec<bool>>,
    pub about: About,
}

/// How a file was read.
#[derive(Clone, Debug, PartialEq)]
pub struct About {
    pub format: Format,
    /// The value that the file declares to be missing data. Such cells are walls.
    pub no_data: Option<Number>,
    pub georeference: Option<Georeference>,
    pub system: Option<System>,
    /// The file declares that a cell means its value times `scale`, plus `offset`. Neither is applied.
    pub scale: f64,
    pub offset: f64,
    /// The values' unit, if the file or its sidecar names one.
    pub unit: String,
    /// The cells that a maze marks as its start and as its end.
    pub starts: Vec<Cell>,
    pub ends: Vec<Cell>,
    /// In a maze, the open cells of each character that the options name.
    pub named: Vec<(char, Vec<Cell>)>,
    /// What the reader skipped or chose.
    pub notes: Vec<Message>,
    /// What may make a result differ from the one that the user expects.
    pub warnings: Vec<Message>,
}

/// Counts of a grid's cells, and the range and sum of those that are open and finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Census {
    pub walls: usize,
    pub infinite: usize,
    /// The least and the greatest value.
    pub range: Option<(Number, Number)>,
    pub sum: Number,
}

impl About {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            no_data: None,
            georeference: None,
            system: None,
            scale: 1.0,
            unit: String::new(),
            offset: 0.0,
            starts: Vec::new(),
            ends: Vec::new(),
            named: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn note(&mut self, message: impl Into<Message>) {
        self.notes.push(message.into());
    }

    pub(super) fn warn(&mut self, message: impl Into<Message>) {
        self.warnings.push(message.into());
    }

    /// The warnings, with one more for a scale or an offset, for a caller that does not apply those.
    pub fn warnings_as_stored(&self) -> Vec<Message> {
        let declared = [("scale", self.scale, 1.0), ("offset", self.offset, 0.0)];
        let ignored =
            declared.iter().filter(|(_, value, neutral)| value != neutral).map(|(what, value, _)| {
                Cause::ScaleNotApplied.saying(format!(
                    "the file's {what} of {value} is not applied: the values are the stored ones"
                ))
            });
        self.warnings.iter().cloned().chain(ignored).collect()
    }
}

impl Raster {
    pub fn new(values: Values, shape: (usize, usize), about: About) -> Self {
        Self { values, shape, column_major: false, mask: None, about }
    }

    /// Makes walls of the cells where `walls` is true, besides those in the mask.
    pub fn add_walls(&mut self, mut walls: Vec<bool>) {
        walls.iter_mut().zip(self.mask.iter().flatten()).for_each(|(wall, was)| *wall |= was);
        self.mask = Some(walls);
    }

    /// A view of the values with the file's walls. Calling `with_wall_values` on it replaces the no-data
    /// value.
    pub fn grid(&self) -> Result<Grid<'_>, Error> {
        let (rows, cols) = self.shape;
        let grid = with_values!(&self.values, values => match self.column_major {
            true => Grid::column_major(values, rows, cols)?,
            false => Grid::new(values, rows, cols)?,
        });
        let grid = grid.with_wall_values(self.about.no_data.as_slice());
        Ok(self.mask.as_ref().map_or(Ok(grid), |mask| grid.with_wall_mask(mask))?)
    }

    /// Whether each cell is a wall of any kind, in the order of the values.
    pub fn wall_flags(&self) -> Result<Vec<bool>, Error> {
        let mut flags = Vec::new();
        memory::reserve(&mut flags, self.shape.0 * self.shape.1)?;
        let walls = self.about.no_data.as_slice();
        with_values!(&self.values, values => flags.extend(self.open_values(values, walls).map(|value| value.is_none())));
        Ok(flags)
    }

    /// How many cells a path cannot visit: masked, not finite, or one of `walls`.
    pub fn count_blocked(&self, walls: &[Number]) -> usize {
        let blocked = |value: Number| matches!(value, Number::Float(x) if x.is_infinite());
        with_values!(&self.values, values => {
            self.open_values(values, walls).filter(|value| value.is_none_or(|value| blocked(value.into()))).count()
        })
    }

    /// Counts and sums the cells. `walls` must include the no-data value.
    pub fn census(&self, walls: &[Number]) -> Census {
        with_values!(&self.values, values => census(self.open_values(values, walls)))
    }

    /// Each value, or `None` for a wall. This is faster than a `Grid`, which looks up the type for every
    /// cell.
    pub fn open_values<'a, T: Element>(
        &'a self,
        values: &'a [T],
        walls: &'a [Number],
    ) -> impl Iterator<Item = Option<T>> + use<'a, T> {
        let walls = WallValues::new(walls);
        let mask = self.mask.as_deref().unwrap_or_default();
        values.iter().enumerate().map(move |(i, &value)| {
            let is_wall = mask.get(i) == Some(&true) || walls.contains(value);
            (!is_wall).then_some(value)
        })
    }
}

fn census<T: Element>(cells: impl Iterator<Item = Option<T>>) -> Census {
    let (mut walls, mut infinite, mut range) = (0, 0, None::<(T, T)>);
    let (mut int_sum, mut sum) = (0i128, Sum::from(0.0));
    for cell in cells {
        let Some(value) = cell else {
            walls += 1;
            continue;
        };
        match value.into() {
            Number::Int(n) => int_sum += n,
            Number::Float(x) if x.is_infinite() => {
                infinite += 1;
                continue;
            }
            Number::Float(x) => sum += x,
        }
        let (least, most) = range.unwrap_or((value, value));
        range = Some((if value < least { value } else { least }, if value > most { value } else { most }));
    }
    let sum = if T::FLOAT { Number::Float(sum.value()) } else { Number::Int(int_sum) };
    Census { walls, infinite, range: range.map(|(least, most)| (least.into(), most.into())), sum }
}
