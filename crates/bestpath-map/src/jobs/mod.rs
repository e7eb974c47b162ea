//! Routes, surfaces, corridors, matrices and networks. Each job runs one or more of the solver's searches.

mod areas;
mod found;
mod matrix;
mod network;
mod order;
mod route;
mod score;
mod surface;
mod visit;

use std::sync::atomic::AtomicBool;

pub use areas::Area;
use bestpath::{Options, Place};
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message};
pub use found::{Line, Route};
pub use matrix::Matrix;
pub use network::Network;
pub use score::Score;
pub use surface::{Corridor, SurfaceQuery};

use crate::{Map, Site};

pub const NO_ROUTE: &str = "no route joins these places";

/// How to run a job.
#[derive(Clone, Copy)]
pub struct JobOptions<'a> {
    /// 0 stands for one on each core.
    pub threads: usize,
    pub cancel: Option<&'a AtomicBool>,
    /// Is called with the share of the job that is done, from 0 to 1.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl JobOptions<'_> {
    /// Runs one of a job's `count` searches, and reports its progress as a part of the whole job's.
    fn search<T>(
        self,
        index: usize,
        count: usize,
        search: impl FnOnce(&Options) -> Result<T, bestpath::Error>,
    ) -> Result<T, Error> {
        let report = |now: bestpath::Progress| (self.progress)((index as f64 + now.fraction) / count as f64);
        let options = Options::new().with_threads(self.threads).with_progress(&report);
        let found = match self.cancel {
            Some(flag) if flag.load(std::sync::atomic::Ordering::Relaxed) => Err(bestpath::Error::Cancelled),
            Some(flag) => search(&options.with_cancel(flag)),
            None => search(&options),
        };
        found.map_err(|error| match error {
            bestpath::Error::Overflow => Error::invalid(
                Message::from("the costs are too large to add up; if a huge one marks missing data, make it a wall with ") + Hint::Wall,
            ),
            error => error.into(),
        })
    }
}

impl Map {
    fn refuse_turn_limit(&self) -> Result<(), Error> {
        let fault = || {
            Err(Error::invalid(
                "a turn limit does not go with waypoints or sites to visit, since it would miss the turn at each",
            ))
        };
        if self.settings.rules.max_turn.is_some() { fault() } else { Ok(()) }
    }

    /// For a job that joins two legs from separate searches.
    fn refuse_turns(&self, job: &str) -> Result<(), Error> {
        let option = match self.settings.rules.max_turn {
            _ if self.rules.turn_cost().to_f64() > 0.0 => "turn cost",
            Some(_) => "turn limit",
            None => return Ok(()),
        };
        Err(Error::invalid(format!(
            "{job} takes no {option}, since it would miss the turn where its two legs meet"
        )))
    }

    /// The open cells of any of the sites.
    fn union(&self, sites: &[Site], job: JobOptions) -> Result<Place, Error> {
        let cells = memory::collect(self.open_cells(&self.runs(sites, job.cancel)?)?)?;
        Ok(Place::cells(self.shape(), cells)?)
    }
}
