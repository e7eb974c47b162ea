//! The NP-hard problems: some cell gains, and the moves can go round in a circle.
//!
//! Every method here improves one shared record of the best path and the best bound, so whichever
//! is at work when time runs out, there is an honest answer.

mod anneal;
mod bound;
mod branch;
mod colours;
mod cover;
mod detours;
mod first_path;
mod frontier;
mod junctions;
mod links;
mod prune;
mod record;
mod restricted;
mod search;
mod soft;
mod terrain;
mod walks;
mod windows;

#[cfg(test)]
mod tests;

use first_path::Beginning;
pub(crate) use frontier::WIDE;
use record::Clock;
use terrain::Terrain;

use crate::model::error::Error;
use crate::model::number::Number;
use crate::result::path::Path;
use crate::result::solution::Method;
use crate::task::options::Options;
use crate::task::{Found, Task};

/// A path, the method that had the last word, and unless it is proven best, a bound on the gain.
pub(crate) struct Outcome {
    pub found: Found,
    pub method: Method,
    pub bound: Option<Number>,
}

/// Runs `methods` in turn until one proves a path or time is up.
pub(crate) fn solve(task: &Task, methods: &[Method], options: &Options) -> Result<Option<Outcome>, Error> {
    let clock = Clock::start(options, task.grid.len());
    let mut terrain = Terrain::new(task)?;
    // The exact methods need no head start.
    let climbs =
        methods[0] != Method::Cover && matches!(methods.last(), Some(Method::Windows | Method::Search));
    let Some(Beginning { mut record, least_loss, sparse }) =
        first_path::begin(task, &terrain, clock, climbs)?
    else {
        return Ok(None);
    };
    if climbs {
        carry_on(restricted::four_moves(task, &terrain, &mut record))?;
    }

    let symmetric = task.rules.moves.map(|(down, right)| (-down, -right)) == task.rules.moves;
    // Open ground has no dead end.
    let mut pruned =
        symmetric && task.grid.len() >= restricted::MANY_CELLS && terrain.open == task.grid.len();
    for &method in methods {
        if !record.goes_on(1.0) {
            break;
        }
        record.method = method;
        let mut run = || {
            if method != Method::Cover && !std::mem::replace(&mut pruned, true) {
                prune::prune(&mut terrain, symmetric, clock)?;
                record.limit(first_path::bound(&terrain, least_loss));
            }
            match method {
                _ if !record.goes_on(1.0) => Ok(()),
                Method::Cover => colours::solve(&terrain, &mut record),
                Method::Frontier => frontier::solve(&terrain, &mut record),
                Method::Junctions => junctions::solve(&terrain, &mut record),
                Method::Walks => walks::solve(&terrain, &mut record),
                Method::Windows => windows::solve(task, &terrain, &mut record),
                _ => search::solve(task, &terrain, symmetric, sparse.as_deref(), &mut record),
            }
        };
        carry_on(run())?;
    }
    if task.is_exact() && record.gain > record.bound {
        return Err(Error::Internal(format!(
            "a path gains {}, past the bound {}",
            record.gain, record.bound
        )));
    }
    let cell = |&index: &u32| terrain.cell(index as usize);
    let path = Path::from_cells(cell(&record.path[0]), record.path[1..].iter().map(cell))?;
    let bound = (!record.is_proven()).then_some(record.bound);
    Ok(Some(Outcome { found: Found { path, gain: record.gain }, method: record.method, bound }))
}

/// After these two errors the record still holds a valid path and a true bound.
fn carry_on(result: Result<(), Error>) -> Result<(), Error> {
    match result {
        Err(Error::OutOfMemory { .. } | Error::Cancelled) => Ok(()),
        other => other,
    }
}
