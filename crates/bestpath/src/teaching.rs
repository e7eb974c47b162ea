//! The working of a solve, for lessons.

use crate::engines::rows::RowEngine;
use crate::model::error::Error;
use crate::plan::Engine;
use crate::problem::Problem;
use crate::task::options::Options;

/// The working of a rule that never moves up, for teaching. Each table goes row after row, with
/// NaN where no path leads.
#[derive(Clone, Debug)]
pub struct ScanTables {
    /// The best total on entering each cell from the row above, or starting there.
    pub entry: Vec<f64>,
    /// The best total after running right.
    pub from_left: Vec<f64>,
    /// The best total after running left.
    pub from_right: Vec<f64>,
    /// The better of the two.
    pub best: Vec<f64>,
}

/// The tables that the row engines compute for a problem.
pub fn scan_tables(problem: &Problem) -> Result<ScanTables, Error> {
    let Engine::Rows { moves, frame } = problem.plan().engine else { return Err(Error::NoSurface) };
    let ([entry, from_left, from_right, best], _) =
        RowEngine::new(&problem.task, moves, frame)?.tables([0, 1, 2, 3], false, &Options::new())?;
    Ok(ScanTables { entry, from_left, from_right, best })
}
