//! The best path through a grid of numbers, with a proof that it is the best or a bound.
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
//! A path follows the moves, stays off walls and never visits a cell twice. Integer totals are
//! exact; everything else is summed in `f64`. For a grid that does not fit in memory, see [`Stream`].

#![warn(missing_docs)]

mod element;
mod endpoints;
mod engines;
mod error;
mod grid;
mod load;
mod memory;
mod moves;
mod number;
mod options;
mod path;
mod place;
mod plan;
mod problem;
mod rules;
mod simd;
mod solution;
mod stream;
mod task;
mod verify;
mod violation;

pub use element::Element;
pub use error::{Error, Role};
pub use grid::{Cell, Grid};
pub use moves::Moves;
pub use number::Number;
pub use options::{Options, Progress};
pub use path::Path;
pub use place::Place;
pub use plan::Plan;
pub use problem::Problem;
pub use rules::{Cost, Goal, JumpPower, Rules};
pub use solution::{Method, Solution};
pub use stream::Stream;
pub use violation::{Violation, ViolationKind};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;

/// Shared with this project's other crates. It is not part of the API and can change at any time.
#[doc(hidden)]
pub mod internal {
    pub use crate::problem::{ScanTables, scan_tables};

    pub mod memory {
        pub use crate::memory::*;
    }
    pub mod simd {
        pub use crate::simd::*;
    }
}
