//! How to run a solve: time, threads, progress and cancellation.

use std::fmt;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bestpath_base::clock::Stopwatch;
use bestpath_base::threads;

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::number::Number;

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work, or of the time limit, that is used: from 0 to 1.
    pub fraction: f64,
    /// In an NP-hard search, the total of the best path so far.
    pub total: Option<Number>,
    /// In an NP-hard search, the total that no path can beat.
    pub bound: Option<Number>,
}

/// Limits and hooks for one solve. None of them changes a result that is optimal.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use std::time::Duration;
/// use bestpath::{Options, Progress};
///
/// let stop = AtomicBool::new(false);
/// let report = |progress: Progress| eprintln!("{:.0}%", progress.fraction * 100.0);
/// let options = Options::new()
///     .with_time_limit(Duration::from_secs(2))
///     .with_cancel(&stop)
///     .with_progress(&report);
/// ```
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub(crate) time_limit: Duration,
    threads: Option<NonZero<usize>>,
    cancel: Option<&'a AtomicBool>,
    /// The solve is also cancelled once this stopwatch shows so many seconds.
    deadline: Option<(Stopwatch, f64)>,
    progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    pub(crate) watcher: Option<Watcher<'a>>,
    pub(crate) known_path: &'a [Cell],
}

type Watcher<'a> = &'a (dyn Fn(Progress, &mut dyn Iterator<Item = Cell>) + Sync);

impl<'a> Options<'a> {
    /// Ten seconds for NP-hard problems, on all cores.
    pub fn new() -> Self {
        Self {
            time_limit: Duration::from_secs(10),
            threads: None,
            cancel: None,
            deadline: None,
            progress: None,
            watcher: None,
            known_path: &[],
        }
    }

    /// How long to search on an NP-hard problem. The other methods ignore it.
    #[must_use]
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The most threads to use; 0 means one for each core. A small grid starts none.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZero::new(threads), ..self }
    }

    /// Stops the solve soon after the flag is set. An NP-hard search then returns its best path so
    /// far; any other solve returns [`Error::Cancelled`].
    #[must_use]
    pub fn with_cancel(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `report` many times a second during a long solve, possibly from another thread.
    #[must_use]
    pub fn with_progress(self, report: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// Shows `watcher` the cells of an NP-hard search's best path so far, with each report of progress. That
    /// path has not been [verified](crate::Problem::verify) yet.
    #[must_use]
    pub fn with_path_progress(
        self,
        watcher: &'a (dyn Fn(Progress, &mut dyn Iterator<Item = Cell>) + Sync),
    ) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    /// Lets an NP-hard search go on from a path that an earlier one found. A path that is not valid is left out.
    /// This is for the web page, and is no part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_known_path(self, known_path: &'a [Cell]) -> Self {
        Self { known_path, ..self }
    }

    /// The number of threads to use. Asking the system costs tens of microseconds, so only large jobs call this.
    pub(crate) fn threads(&self) -> usize {
        threads::count(self.threads.map_or(0, NonZero::get))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|(started, seconds)| started.seconds() >= seconds)
    }

    pub(crate) fn with_deadline(self, started: Stopwatch, seconds: f64) -> Self {
        Self { deadline: Some((started, seconds)), ..self }
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(report) = self.progress {
            report(progress);
        }
    }

    pub(crate) fn without_progress(self) -> Self {
        Self { progress: None, watcher: None, ..self }
    }

    /// A meter for `all` units of work, which reports after every `between` units. That should be about a
    /// millisecond of work.
    pub(crate) fn meter(&self, all: usize, between: usize) -> ProgressMeter<'a> {
        ProgressMeter { options: *self, all, between, done: 0, next: between }
    }
}

/// Reports an exact engine's progress, and stops it when it is cancelled.
pub(crate) struct ProgressMeter<'a> {
    options: Options<'a>,
    all: usize,
    between: usize,
    done: usize,
    next: usize,
}

impl ProgressMeter<'_> {
    #[inline(always)]
    pub fn tick(&mut self, work: usize) -> Result<(), Error> {
        self.done += work;
        if self.done < self.next { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Error> {
        self.next = self.done + self.between;
        let fraction = (self.done as f64 / self.all as f64).min(1.0);
        self.options.report(Progress { fraction, total: None, bound: None });
        if self.options.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Options").field("time_limit", &self.time_limit).field("threads", &self.threads))
            .finish_non_exhaustive()
    }
}
