//! From a problem, a kind, a seed and a size to the values of an input.
//!
//! Users keep recipes in place of files, so what one gives must never change: not the ranges, and not
//! the order in which numbers are drawn. A new idea gets a new kind.

use std::fmt;

use bestpath::Cell;
use clap::ValueEnum;

use crate::preset::{Preset, Size};
use crate::random::Random;
use crate::table::Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// Any allowed values
    Random,
    /// Random values at the smallest size
    Smallest,
    /// Random values at the largest size
    Largest,
    /// Random values in as few rows as the problem allows
    OneRow,
    /// Random values in as few columns as the problem allows
    OneColumn,
    /// Random values; odd rows, odd columns
    OddOdd,
    /// Random values; odd rows, even columns
    OddEven,
    /// Random values; even rows, odd columns
    EvenOdd,
    /// Random values; even rows, even columns
    EvenEven,
    /// One value everywhere, at the largest size
    Equal,
    /// The lowest value everywhere, at the largest size
    Lowest,
    /// The highest value everywhere, at the largest size
    Highest,
    /// The lower half of the values: for robot, all negative
    Low,
    /// Only the lowest and the highest value
    Extremes,
    /// Three neighbouring values, so that many paths tie
    Ties,
    /// High values along a winding corridor
    Snake,
    /// The cheapest cell has the start's colour on a chessboard
    CheapBlack,
    /// The cheapest cell has the other colour
    CheapWhite,
    /// The cheapest cell is white and in the first row
    CheapTop,
    /// The cheapest cell is white and in the last row
    CheapBottom,
    /// The cheapest cell is white and in the first column
    CheapLeft,
    /// The cheapest cell is white and in the last column
    CheapRight,
}

impl Kind {
    pub const CHEAP: [Self; 6] = [
        Self::CheapBlack,
        Self::CheapWhite,
        Self::CheapTop,
        Self::CheapBottom,
        Self::CheapLeft,
        Self::CheapRight,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub preset: Preset,
    pub kind: Kind,
    pub seed: u64,
    pub size: Size,
}

impl Recipe {
    /// A recipe of the size that suits its kind.
    pub fn new(preset: Preset, kind: Kind, seed: u64) -> Self {
        let limits = preset.limits();
        // A stream of its own, so that naming this size gives the same values.
        let mut random = Random::new(!seed);
        let (rows, cols) = (3 + random.below(8), 3 + random.below(8));
        let (odd, even) = (|side: usize| side | 1, |side: usize| side.next_multiple_of(2));
        let size = match kind {
            Kind::Smallest => limits.smallest,
            Kind::Largest | Kind::Equal | Kind::Lowest | Kind::Highest => limits.largest,
            Kind::OneRow => (1, cols),
            Kind::OneColumn => (rows, 1),
            Kind::OddOdd => (odd(rows), odd(cols)),
            Kind::OddEven => (odd(rows), even(cols)),
            Kind::EvenOdd => (even(rows), odd(cols)),
            _ if kind == Kind::EvenEven || Kind::CHEAP.contains(&kind) => (even(rows), even(cols)),
            _ => (rows, cols),
        };
        Self { preset, kind, seed, size: limits.clamp(size) }
    }

    /// The values, row after row.
    pub fn values(self) -> impl Iterator<Item = i16> {
        let (lowest, highest) = self.preset.limits().values.into_inner();
        let middle = (lowest + highest + 1) / 2;
        let mut random = Random::new(self.seed);
        let common = random.value(lowest..=highest);
        let tied = common.min(highest - 2);
        let cheapest = self.cheapest(&mut random);
        let (rows, cols) = self.size;
        let cells = (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        cells.map(move |cell| match self.kind {
            Kind::Equal => common,
            Kind::Lowest => lowest,
            Kind::Highest => highest,
            Kind::Extremes => [lowest, highest][random.below(2)],
            Kind::Ties => random.value(tied..=tied + 2),
            Kind::Snake if self.on_snake(cell) => random.value((middle + highest) / 2..=highest),
            Kind::Snake => random.value(lowest..=(lowest + middle) / 2),
            Kind::Low => random.value(lowest..=middle - 1),
            _ if cheapest == Some(cell) => lowest,
            _ => random.value(lowest + i16::from(cheapest.is_some())..=highest),
        })
    }

    pub fn table(self) -> Table {
        Table { size: self.size, values: self.values().collect() }
    }

    fn cheapest(self, random: &mut Random) -> Option<Cell> {
        let (rows, cols) = self.size;
        let (row, col) = (random.below(rows), random.below(cols));
        let (row, col, along_row) = match self.kind {
            Kind::CheapBlack | Kind::CheapWhite => (row, col, cols > 1),
            Kind::CheapTop => (0, col, true),
            Kind::CheapBottom => (rows - 1, col, true),
            Kind::CheapLeft => (row, 0, false),
            Kind::CheapRight => (row, cols - 1, false),
            _ => return None,
        };
        let beside = |index: usize, side: usize| if index > 0 { index - 1 } else { 1.min(side - 1) };
        Some(if (row + col).is_multiple_of(2) == (self.kind == Kind::CheapBlack) {
            (row, col)
        } else if along_row {
            (row, beside(col, cols))
        } else {
            (beside(row, rows), col)
        })
    }

    fn on_snake(self, (row, col): Cell) -> bool {
        let last = self.size.1 - 1;
        if self.preset == Preset::Descent {
            // It bounces between the sides.
            return col == last.abs_diff(row % (2 * last).max(1));
        }
        // Every second row is a barrier, with its gate at alternate ends.
        row.is_multiple_of(2) || col == if row % 4 == 1 { last } else { 0 }
    }
}

/// The command that makes this input.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { preset, kind, seed, size: (rows, cols) } = self;
        write!(f, "bestpath gen {preset} --kind {kind} --size {rows}x{cols} --seed {seed}")
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}
