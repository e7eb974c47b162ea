//! The three contest problems, as settings of the one model.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use bestpath::{Goal, Moves, Rules};
use bestpath_io::ints::Header;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// Any direction, corner to corner; the moves of the best path (also: 2873)
    #[value(alias = "2873")]
    Coaster,
    /// Left, right or down, corner to corner; the largest total (also: 2169)
    #[value(alias = "2169")]
    Robot,
    /// Always down, top to bottom; the largest and the smallest total (also: 2096)
    #[value(alias = "2096")]
    Descent,
}

/// Rows and columns.
pub type Size = (usize, usize);

/// What a contest promises about its inputs, and allows a program.
pub struct Limits {
    pub smallest: Size,
    pub largest: Size,
    pub values: RangeInclusive<i16>,
    pub time: Duration,
    pub megabytes: u64,
}

impl Preset {
    /// What is asked for, in the order of the answer.
    pub fn goals(self) -> &'static [Goal] {
        match self {
            Self::Coaster | Self::Robot => &[Goal::Max],
            Self::Descent => &[Goal::Max, Goal::Min],
        }
    }

    pub fn moves(self) -> Moves {
        match self {
            Self::Coaster => Moves::FOUR,
            Self::Robot => Moves::SWEEP,
            Self::Descent => Moves::SEAM,
        }
    }

    pub fn rules(self, goal: Goal) -> Rules {
        Rules::new(goal).with_moves(self.moves())
    }

    pub fn limits(self) -> Limits {
        let (smallest, largest, values, megabytes) = match self {
            Self::Coaster => ((2, 2), (1000, 1000), 1..=999, 256),
            Self::Robot => ((1, 1), (1000, 1000), -100..=100, 512),
            Self::Descent => ((1, 3), (100_000, 3), 0..=9, 4),
        };
        Limits { smallest, largest, values, time: Duration::from_secs(1), megabytes }
    }

    pub fn header(self) -> Header {
        match self {
            Self::Coaster | Self::Robot => Header::RowsAndCols,
            Self::Descent => Header::Rows { cols: 3 },
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Coaster => "coaster",
            Self::Robot => "robot",
            Self::Descent => "descent",
        })
    }
}

impl Limits {
    /// The nearest size that the contest allows.
    pub fn clamp(&self, (rows, cols): Size) -> Size {
        (rows.clamp(self.smallest.0, self.largest.0), cols.clamp(self.smallest.1, self.largest.1))
    }
}
