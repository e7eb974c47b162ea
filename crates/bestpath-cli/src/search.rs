//! Runs a solve within its limits, under a progress bar, and lets Ctrl-C end a search early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bestpath::{Count, Goal, Number, Options, Problem, Solution};
use bestpath_io::write::report;
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::hint::hinted;
use crate::output;
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// How long an NP-hard problem may take; the other methods ignore it
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<std::num::NonZero<usize>>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    // Thirty years stand for no limit, and can still be added to any clock.
    let seconds = text.parse::<f64>().ok().filter(|&seconds| seconds >= 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(1e9)))
        .ok_or("use a number of seconds, 0 or more")
}

impl LimitArgs {
    /// 0 stands for one on each core.
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    fn options<'a>(&self) -> Options<'a> {
        Options::new().with_threads(self.threads())
    }

    /// Solves a problem. What has passed since `began` counts against the time limit, but a slow
    /// input leaves the search at least a tenth of it.
    pub fn solve(&self, problem: &Problem, began: Instant) -> Result<Option<Solution>> {
        let hard = problem.plan().is_hard();
        let [interrupted, finished] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
        if hard {
            // Once the search is over, Ctrl-C ends the process as usual.
            flag::register_conditional_default(SIGINT, finished.clone())
                .and_then(|_| flag::register(SIGINT, interrupted.clone()))
                .context("cannot listen for Ctrl-C")?;
            tell_why_hard(problem);
        }
        let progress = Progress::share(if hard { "searching" } else { "solving" });
        let show = |now| progress.report(now);
        let left = self.time_limit.saturating_sub(began.elapsed()).max(self.time_limit / 10);
        let options = self.options().with_time_limit(left).with_cancel(&interrupted).with_progress(&show);
        let solution = problem.solve_with(&options);
        finished.store(true, Ordering::SeqCst);
        let solution = solution.map_err(hinted)?;
        solution.iter().for_each(|solution| tell_rounding(solution.total(), solution.rounding()));
        Ok(solution)
    }

    pub fn solve_with_surface(&self, problem: &Problem) -> Result<(Option<Solution>, Vec<f64>)> {
        let (solution, surface) = self.exactly("solving", |options| problem.solve_with_surface(options))?;
        solution.iter().for_each(|solution| tell_rounding(solution.total(), solution.rounding()));
        Ok((solution, surface))
    }

    pub fn alternatives(&self, problem: &Problem, count: usize, apart: f64) -> Result<Vec<Solution>> {
        let routes = self.exactly("solving", |options| problem.alternatives(count, apart, options));
        let routes = routes.context("--alternatives")?;
        routes.first().into_iter().for_each(|best| tell_rounding(best.total(), best.rounding()));
        if let Some(note) = report::fewer_routes_note(routes.len(), count, apart) {
            output::tell(format_args!("note: {note}"));
        }
        Ok(routes)
    }

    pub fn count(&self, problem: &Problem, all: bool) -> Result<Count> {
        match all {
            true => self.exactly("counting", |options| problem.count_all(options)).context("--count-all"),
            false => self.exactly("counting", |options| problem.count(options)).context("--count"),
        }
    }

    /// Does work that has no time limit.
    pub fn exactly<T>(
        &self,
        stage: &'static str,
        work: impl FnOnce(&Options) -> Result<T, bestpath::Error>,
    ) -> Result<T> {
        let progress = Progress::share(stage);
        work(&self.options().with_progress(&|now| progress.report(now))).map_err(hinted)
    }
}

pub fn tell_rounding(total: Number, rounding: f64) {
    if let Some(warning) = report::rounding_warning(total, rounding) {
        output::tell(format_args!("warning: {warning}"));
    }
}

fn tell_why_hard(problem: &Problem) {
    if let Some(cell @ (row, col)) = problem.plan().stray()
        && let Some(value) = problem.grid().get(cell)
    {
        output::tell(format_args!(
            "note: the value {value} at {row},{col} makes this problem NP-hard; \
             if it marks missing data, use --wall={value}"
        ));
    }
    if problem.rules().goal() == Goal::Min {
        output::tell(
            "note: values below 0 make detours pay, so the least total is NP-hard and its path may wander over most of the \
             grid; for a direct route, shift the values until none is below 0, use --cost bottleneck, or make walls of them",
        );
    }
}

/// What is known of a total that is not proven to be the best.
pub fn bounded(total: Number, bound: Number) -> String {
    format!("bounded: no path beats {bound}{}", output::gap(total, bound))
}
