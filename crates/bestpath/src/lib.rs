//! The best path through a grid of numbers: a route, a seam, or the answer to a puzzle.
//!
//! A [`Problem`] is a borrowed [`Grid`] and some [`Rules`]. Solving it picks the right algorithm and
//! returns a [`Solution`], or `None` when it is proven that no path exists.
//!
//! ```
//! use bestpath::{Goal, Grid, Moves, Number, Problem, Rules};
//!
//! let values = [3, 1, 4,
//!               1, 5, 9,
//!               2, 6, 5];
//! let rules = Rules::new(Goal::Min).with_moves(Moves::SEAM);
//! let seam = Problem::new(Grid::new(&values, 3, 3)?, &rules)?.solve()?.expect("there are no walls");
//!
//! assert_eq!(seam.total(), Number::Int(4));
//! assert_eq!(seam.path().cells().collect::<Vec<_>>(), [(0, 1), (1, 0), (2, 0)]);
//! assert!(seam.is_optimal());
//! # Ok::<(), bestpath::Error>(())
//! ```
//!
//! A path follows the moves and stays off walls. It never visits a cell twice, unless it [has state](Rules::has_state).
//! Integer totals are exact; everything else is summed in `f64`. For a grid that does not fit in memory, see [`Stream`],
//! for many paths from one search [`Search`], and for three dimensions [`Volume`].

#![warn(missing_docs)]

mod batch;
mod engines;
mod field;
mod graph;
mod input;
mod measure;
mod model;
mod np_hard;
mod options;
mod plan;
mod planner;
mod problem;
mod result;
mod router;
mod routes;
#[cfg(test)]
mod samples;
mod search;
mod solve;
mod squeeze;
mod stream;
mod teaching;
mod tree;
mod verify;
mod volume;

pub use batch::{BatchItem, solve_batch};
pub use field::Field;
pub use model::element::Element;
pub use model::error::{Error, Role};
pub use model::grid::{Cell, Grid};
pub use model::machine::Transition;
pub use model::metric::MapMetric;
pub use model::moves::Moves;
pub use model::number::Number;
pub use model::offsets::{Offset, Offsets};
pub use model::place::{Place, Region};
pub use model::rules::{Cost, Goal, JumpPower, Rules};
pub use model::slope::{Climb, SlopeCost, Walk};
pub use model::walls::WallValues;
pub use model::wrap::Wrap;
pub use options::{Options, Progress};
pub use plan::Plan;
pub use problem::Problem;
pub use result::count::Count;
pub use result::memory::Memory;
pub use result::path::Path;
pub use result::solution::{Method, Solution};
pub use result::violation::{Violation, ViolationKind};
pub use router::Router;
pub use search::Search;
pub use stream::Stream;
pub use teaching::{ScanTables, SearchState, StepRule};
pub use tree::{PathTree, TreeParts};
pub use volume::{Neighbours, Origin, Volume, VolumeField, VolumePath, VolumeRules, Voxel};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;
