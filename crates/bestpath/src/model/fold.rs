//! An array of any number of dimensions, as a grid.
//!
//! The last axis is the grid's columns, and all the others are *folded* into its rows. A move is then
//! just a long offset, which may not be taken where it would cross a fold.

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::number::Number;
use crate::model::offsets::{LONGEST, Offset};

/// A trace keeps a step's number in a byte.
const MOST_MOVES: usize = 128;
/// And a link keeps it in two.
const MOST_LINKED: usize = 60_000;

/// The shape of an array, and the moves through it. They replace those of the rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// At least two.
    pub(crate) sides: Vec<usize>,
    pub(crate) spacing: Vec<f64>,
    /// Shortest first.
    pub(crate) moves: Vec<Stride>,
}

/// A move with a part for each axis.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stride {
    pub parts: Vec<isize>,
    pub weight: Number,
    pub price: Number,
    /// Its place among the grid's prices, whose own moves count for nothing.
    pub priced: Option<usize>,
}

/// What a move is charged.
#[derive(Clone, Copy, Debug)]
pub enum Charge {
    /// A factor.
    Weight(Number),
    /// An amount.
    Price(Number),
    /// The grid of prices with this index.
    Prices(usize),
}

pub(crate) fn spell<T: ToString>(parts: &[T], between: &str) -> String {
    parts.iter().map(T::to_string).collect::<Vec<_>>().join(between)
}

impl Fold {
    /// Takes any moves, but only a field can be searched with more than a volume's.
    pub fn new(sides: &[usize], mut moves: Vec<Vec<isize>>) -> Result<Self, Error> {
        if sides.len() < 2 || moves.iter().any(|parts| parts.len() != sides.len()) {
            return Err(Error::Rules(format!("each move needs {} parts", sides.len())));
        } else if moves.len() > MOST_LINKED {
            return Err(Error::Rules(format!("there are {} moves; use at most {MOST_LINKED}", moves.len())));
        }
        let length = |parts: &[isize]| parts.iter().map(|&part| (part as f64).powi(2)).sum::<f64>();
        moves.sort_by(|a, b| length(a).total_cmp(&length(b)).then(a.cmp(b)));
        moves.dedup();
        let plain = |parts| Stride { parts, weight: Number::Int(1), price: Number::Int(0), priced: None };
        Ok(Self {
            sides: sides.into(),
            spacing: vec![1.0; sides.len()],
            moves: moves.into_iter().map(plain).collect(),
        })
    }

    /// The same, within the limits of a volume's moves.
    pub fn of_volume(sides: &[usize], moves: Vec<Vec<isize>>) -> Result<Self, Error> {
        let fold = Self::new(sides, moves)?;
        let fault = match fold.moves.iter().find(|stride| !(1..=LONGEST).contains(&stride.span())) {
            Some(stride) => format!(
                "{} is not a move; each part runs from -{LONGEST} to {LONGEST}, and one must not be 0",
                spell(&stride.parts, ":")
            ),
            None if (1..=MOST_MOVES).contains(&fold.moves.len()) => return Ok(fold),
            None => format!("there are {} moves; use 1 to {MOST_MOVES}", fold.moves.len()),
        };
        Err(Error::Rules(fault))
    }

    /// Sets a cell's length along each axis.
    pub fn space(&mut self, spacing: &[f64]) -> Result<(), Error> {
        if spacing.len() != self.sides.len() {
            return Err(Error::Rules(format!("the spacing needs {} numbers", self.sides.len())));
        }
        self.spacing = spacing.into();
        Ok(())
    }

    /// Sets what one move is charged.
    pub fn charge(&mut self, parts: &[isize], charge: Charge) -> Result<(), Error> {
        let stray = || {
            Error::Rules(format!(
                "{} has a weight or a price, but is not one of the moves",
                spell(parts, ":")
            ))
        };
        let stride = self.moves.iter_mut().find(|stride| stride.parts == parts).ok_or_else(stray)?;
        match charge {
            Charge::Weight(weight) => stride.weight = weight,
            Charge::Price(price) => stride.price = price,
            Charge::Prices(index) => stride.priced = Some(index),
        }
        Ok(())
    }

    /// The moves that a search can take, in the order of its links.
    pub fn steps(&self) -> impl Iterator<Item = &[isize]> {
        self.fitting().map(|stride| &stride.parts[..])
    }

    pub(crate) fn fitting(&self) -> impl Iterator<Item = &Stride> {
        let fits =
            |parts: &[isize]| parts.iter().zip(&self.sides).all(|(part, &side)| part.unsigned_abs() < side);
        self.moves.iter().filter(move |stride| stride.span() > 0 && fits(&stride.parts))
    }

    /// The grid's shape.
    pub(crate) fn shape(&self) -> (usize, usize) {
        let last = self.sides.len() - 1;
        (self.sides[..last].iter().fold(1, |rows, &side| side.saturating_mul(rows)), self.sides[last])
    }

    /// What one cell along each axis is on the grid.
    pub(crate) fn axes(&self) -> Vec<Offset> {
        let last = self.sides.len() - 1;
        let rows = |axis: usize| self.sides[axis + 1..last].iter().product::<usize>() as isize;
        (0..last).map(|axis| (rows(axis), 0)).chain([(0, 1)]).collect()
    }

    /// A cell's index along each axis, from the last to the first.
    pub(crate) fn backwards(&self, (row, col): Cell) -> impl Iterator<Item = usize> {
        let rows = self.sides.iter().rev().skip(1);
        std::iter::once(col)
            .chain(rows.scan(row, |rest, &side| Some(std::mem::replace(rest, *rest / side) % side)))
    }

    pub(crate) fn unfold(&self, cell: Cell) -> Vec<usize> {
        let mut indexes: Vec<_> = self.backwards(cell).collect();
        indexes.reverse();
        indexes
    }

    /// Makes an error name the array's own cell.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let (Error::OnWall { cell, .. } | Error::Infinite { cell, .. }) = error else { return error };
        let (folded, own) = (format!("{},{}", cell.0, cell.1), spell(&self.unfold(cell), ","));
        Error::Rules(error.to_string().replacen(&folded, &own, 1))
    }
}

impl Stride {
    /// The most cells that it goes along an axis.
    pub fn span(&self) -> usize {
        self.parts.iter().map(|part| part.unsigned_abs()).max().unwrap_or(0)
    }
}

/// A move's offset on the grid, given those of its axes.
pub(crate) fn offset_of(parts: &[isize], axes: &[Offset]) -> Offset {
    parts.iter().zip(axes).fold((0, 0), |sum, (part, axis)| (sum.0 + part * axis.0, sum.1 + part * axis.1))
}

/// The axes of a grid that is not folded.
pub(crate) const FLAT: [Offset; 2] = [(1, 0), (0, 1)];
