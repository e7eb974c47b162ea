//! A path with its total and how good it is.

use std::fmt;

use crate::model::grid::Cell;
use crate::model::number::Number;
use crate::result::path::Path;

/// A valid path, and a proven bound on what any path can reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub(crate) path: Path,
    pub(crate) total: Number,
    pub(crate) bound: Number,
    pub(crate) method: Method,
    pub(crate) rounding: f64,
    pub(crate) history: Option<Box<History>>,
    pub(crate) reached: bool,
    pub(crate) line: Option<Box<Line>>,
}

/// A path as few straight segments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    pub vertices: Vec<Cell>,
    pub total: f64,
}

/// What a path with state has done on its way. Each part is there only if the rules ask about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct History {
    pub state_names: Vec<String>,
    /// For each cell, an index among the names.
    pub states: Option<Vec<usize>>,
    pub spent: Option<u64>,
    pub broken: Option<Vec<Cell>>,
}

impl Solution {
    /// The path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path's total, with all its charges.
    pub fn total(&self) -> Number {
        self.total
    }

    /// The total that no path can beat. It equals [`total`](Self::total) when the path is optimal.
    pub fn bound(&self) -> Number {
        self.bound
    }

    /// Whether the path is proven to be the best. With floats, that is so up to [`rounding`](Self::rounding).
    pub fn is_optimal(&self) -> bool {
        self.total == self.bound
    }

    /// The most by which rounding can let another path beat the bound: 0 for an integer problem. If it
    /// is more than the total, huge values of both signs cancel, and the path may be far from the best.
    pub fn rounding(&self) -> f64 {
        self.rounding
    }

    /// The method that found the path.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Whether the path stops at an end, and not [near one](crate::Rules::with_or_nearest) that it cannot reach.
    pub fn reached(&self) -> bool {
        self.reached
    }

    /// With [straightening](crate::Rules::with_straightening), the vertices of a line of straight segments between the
    /// centres of cells. It joins the path's two ends, crosses no wall, and obeys the largest turn. Where the grid wraps,
    /// each segment goes the [shorter way](crate::Wrap::between) round.
    pub fn line(&self) -> Option<&[Cell]> {
        Some(&self.line.as_ref()?.vertices)
    }

    /// The integral of the values along the [line](Self::line), which is never above the path's total. It has no turn costs.
    pub fn line_total(&self) -> Option<f64> {
        Some(self.line.as_ref()?.total)
    }

    /// With a state machine, the name of the state in each cell of the path.
    pub fn states(&self) -> Option<Vec<&str>> {
        let History { state_names, states, .. } = self.history.as_deref()?;
        Some(states.as_ref()?.iter().map(|&state| state_names[state].as_str()).collect())
    }

    /// With a budget, how much of it the path spends.
    pub fn spent(&self) -> Option<u64> {
        self.history.as_ref()?.spent
    }

    /// With breaks, the walls that the path steps into, in order.
    pub fn broken(&self) -> Option<&[Cell]> {
        self.history.as_ref()?.broken.as_deref()
    }
}

/// An algorithm. Which one runs for a given problem may change between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The row recurrence, where every move advances one row or one column.
    Rows,
    /// Scans along each row, where one of up, down, left and right is never used.
    Scans,
    /// Dijkstra's algorithm, one cell at a time, where no step gains.
    Dijkstra,
    /// A snake between opposite corners, where every cell gains.
    Parity,
    /// Dynamic programming over the frontier of a narrow grid.
    Frontier,
    /// Exact re-solving of windows under a Lagrangian bound.
    Windows,
    /// Local search, and branch and bound.
    Search,
    /// Cycles that cover the grid and are joined into a path, where every cell gains.
    Cover,
    /// Dynamic programming over any steps that cannot lead back to a cell.
    Acyclic,
    /// Dynamic programming over the junctions of a maze or a small grid, pruned by a Lagrangian bound.
    Junctions,
    /// The best walk that never turns straight back, where few cells gain.
    Walks,
    /// Dijkstra's algorithm with a bucket for each total, as Dial has it, where the costs are small integers.
    DijkstraBuckets,
    /// Dijkstra's order over whole tiles, each of which is solved with vectors, where no step gains.
    DijkstraTiles,
    /// A* over the ways to reach a cell that are cheaper or have spent less, under a budget or a number of breaks.
    Labels,
    /// A* over the corners of walls, between two cells on ground that costs the same everywhere.
    Subgoals,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rows => "rows",
            Self::Scans => "scans",
            Self::Dijkstra => "dijkstra",
            Self::DijkstraBuckets => "dijkstra-buckets",
            Self::DijkstraTiles => "dijkstra-tiles",
            Self::Labels => "labels",
            Self::Subgoals => "subgoals",
            Self::Parity => "parity",
            Self::Frontier => "frontier",
            Self::Windows => "windows",
            Self::Search => "search",
            Self::Cover => "cover",
            Self::Acyclic => "acyclic",
            Self::Walks => "walks",
            Self::Junctions => "junctions",
        })
    }
}
