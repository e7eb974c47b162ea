//! The three contest problems, as settings of the one model.

use bestpath::{Goal, Moves, Rules};
use bestpath_io::plain::Header;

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

impl Preset {
    /// Only `descent` asks for the minimum too.
    pub fn rules(self, goal: Goal) -> Rules {
        Rules::new(goal).with_moves(match self {
            Self::Coaster => Moves::FOUR,
            Self::Robot => Moves::SWEEP,
            Self::Descent => Moves::SEAM,
        })
    }

    pub fn header(self) -> Header {
        match self {
            Self::Coaster | Self::Robot => Header::RowsAndCols,
            Self::Descent => Header::Rows { cols: 3 },
        }
    }
}
