//! Where a path may start or end.

use std::str::FromStr;
use std::sync::Arc;

use bestpath_base::memory;

use crate::model::error::{Error, not_a};
use crate::model::grid::{Cell, check_length};
use crate::model::number::Number;

/// Cells where a path may start or end.
///
/// A single cell, corners included, must be open and on the grid. The other places leave their
/// walls out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// One cell, as row and column. A negative index is off the grid.
    Cell(i64, i64),
    /// The first row.
    Top,
    /// The last row.
    Bottom,
    /// The first column.
    Left,
    /// The last column.
    Right,
    /// The first cell of the first row.
    TopLeft,
    /// The last cell of the first row.
    TopRight,
    /// The first cell of the last row.
    BottomLeft,
    /// The last cell of the last row.
    BottomRight,
    /// Every cell.
    Any,
    /// Every open cell that holds this value, compared in the grid's own type. It must not be NaN.
    Value(Number),
    /// The cells that a mask selects; see [`Place::mask`].
    #[non_exhaustive]
    Mask {
        /// The shape that the grid must have.
        shape: (usize, usize),
        /// The selected cells, row after row.
        cells: Arc<[Cell]>,
    },
}

impl Eq for Place {}

impl Place {
    /// The cells whose flag is set. The flags go row after row, and the grid must have this shape.
    pub fn mask(flags: &[bool], rows: usize, cols: usize) -> Result<Self, Error> {
        check_length("flags", flags.len(), rows, cols)?;
        // Neither collecting the cells nor copying them into the `Arc` can report a lack of memory.
        let bytes = 3 * size_of::<Cell>() as u128 * flags.iter().filter(|&&flag| flag).count() as u128;
        memory::check(bytes)?;
        let cells = (0..flags.len()).filter(|&i| flags[i]).map(|i| (i / cols, i % cols)).collect();
        Ok(Self::Mask { shape: (rows, cols), cells })
    }

    /// Some cells of a grid with this shape, in any order. Just one gives a [`Place::Cell`], and more give a mask.
    pub fn cells(shape: (usize, usize), mut cells: Vec<Cell>) -> Result<Self, Error> {
        cells.sort_unstable();
        cells.dedup();
        if let Some((row, col)) = cells.iter().find(|cell| cell.0 >= shape.0 || cell.1 >= shape.1) {
            return Err(Error::Shape(format!(
                "the cell {row},{col} is off a grid of {} x {}",
                shape.0, shape.1
            )));
        }
        memory::check(size_of_val(&cells[..]) as u128)?;
        Ok(if let [cell] = cells[..] { cell.into() } else { Self::Mask { shape, cells: cells.into() } })
    }

    /// The cell that this place names on a grid with this last cell, if it names just one.
    pub(crate) fn named_cell(&self, last: Cell) -> Option<(i64, i64)> {
        let (bottom, right) = (last.0 as i64, last.1 as i64);
        match *self {
            Self::Cell(row, col) => Some((row, col)),
            Self::TopLeft => Some((0, 0)),
            Self::TopRight => Some((0, right)),
            Self::BottomLeft => Some((bottom, 0)),
            Self::BottomRight => Some((bottom, right)),
            _ => None,
        }
    }

    /// A cell whose indexes may be negative ones that were cast, which an error should show as they were given.
    pub(crate) fn signed((row, col): Cell) -> Self {
        Self::Cell(row as isize as i64, col as isize as i64)
    }
}

impl From<Cell> for Place {
    fn from((row, col): Cell) -> Self {
        Self::Cell(row.try_into().unwrap_or(i64::MAX), col.try_into().unwrap_or(i64::MAX))
    }
}

/// A union of places that is a key, a door or a place to visit. It may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub(crate) places: Vec<Place>,
    pub(crate) name: Option<String>,
}

impl Region {
    /// Gives it a name for messages, in place of its number.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

impl<P: Into<Place>> From<P> for Region {
    fn from(place: P) -> Self {
        Self::from_iter([place.into()])
    }
}

impl FromIterator<Place> for Region {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        Self { places: places.into_iter().collect(), name: None }
    }
}

/// Reads `ROW,COL`, a side such as `top`, a corner such as `bottom-right`, `any`, or `value:V`.
impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let cell = || {
            let (row, col) = text.split_once(',')?;
            Some(Self::Cell(row.trim().parse().ok()?, col.trim().parse().ok()?))
        };
        Ok(match text.trim().to_ascii_lowercase().as_str() {
            "top" => Self::Top,
            "bottom" => Self::Bottom,
            "left" => Self::Left,
            "right" => Self::Right,
            "top-left" => Self::TopLeft,
            "top-right" => Self::TopRight,
            "bottom-left" => Self::BottomLeft,
            "bottom-right" => Self::BottomRight,
            "any" => Self::Any,
            word if word.starts_with("value:") => match word["value:".len()..].parse::<Number>() {
                Ok(value) if !value.to_f64().is_nan() => Self::Value(value),
                _ => return Err(not_a(text, "place; after value: comes a number, or in a maze a character")),
            },
            _ => cell().ok_or_else(|| {
                not_a(
                    text,
                    "place; use ROW,COL, top, bottom, left, right, \
                     top-left, top-right, bottom-left, bottom-right, any or value:V",
                )
            })?,
        })
    }
}
