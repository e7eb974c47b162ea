//! A progress bar on standard error, for a terminal and only once work has gone on for a second.

use std::io::{self, IsTerminal, Read, Seek};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressBarIter, ProgressDrawTarget, ProgressStyle};

use crate::output::{brief, gap};

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// The bar of one stage of the work. Dropping it clears the line.
pub struct Progress {
    bar: ProgressBar,
    /// The thread that draws the bar, which ends when the sender is dropped.
    draw_thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), draw_thread: None }
    }

    /// For reading an input, whose size may be unknown.
    pub fn bytes(stage: &'static str, size: Option<u64>) -> Self {
        match size {
            Some(_) => Self::start(stage, "{prefix} [{bar:24}] {bytes} of {total_bytes}", size),
            None => Self::start(stage, "{prefix} {bytes} ({bytes_per_sec})", None),
        }
    }

    /// For work that calls [`report`](Self::report).
    pub fn share(stage: &'static str) -> Self {
        Self::start(stage, "{prefix} [{bar:16}] {percent:>3}% {wide_msg}", Some(STEPS))
    }

    /// For work that cannot report how far it has come.
    pub fn busy(stage: &'static str) -> Self {
        Self::start(stage, "{prefix} {spinner} {elapsed}", None)
    }

    fn start(stage: &'static str, template: &str, length: Option<u64>) -> Self {
        let (true, Ok(style)) = (io::stderr().is_terminal(), ProgressStyle::with_template(template)) else {
            return Self::hidden();
        };
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        let bar = bar.with_style(style.progress_chars("=> ")).with_prefix(stage);
        let ((stop, stopped), shown) = (mpsc::channel(), bar.clone());
        let draw = move || {
            let is_running_after = |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if is_running_after(DELAY) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.tick();
                while is_running_after(TICK) {
                    shown.tick();
                }
                shown.finish_and_clear();
            }
        };
        // The work matters more than its bar, so a thread that cannot start is no error.
        Self { bar, draw_thread: thread::Builder::new().spawn(draw).ok().map(|thread| (stop, thread)) }
    }

    pub fn watch<R: Read + Seek>(&self, input: R) -> ProgressBarIter<R> {
        self.bar.wrap_read(input)
    }

    pub fn set(&self, fraction: f64) {
        self.bar.set_position((fraction * STEPS as f64) as u64);
    }

    pub fn report(&self, progress: bestpath::Progress) {
        if self.draw_thread.is_none() {
            return;
        }
        self.set(progress.fraction);
        if let (Some(total), Some(bound)) = (progress.total, progress.bound) {
            self.bar.set_message(format!(
                "total {}, bound {}{}",
                brief(total),
                brief(bound),
                gap(total, bound)
            ));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.draw_thread.take() {
            drop(stop);
            // A thread that failed has nothing left to clear.
            let _ = thread.join();
        }
    }
}

/// A bar that counts up to `count`. Dropping it clears the line.
pub fn counter(count: usize, doing: &str) -> anyhow::Result<ProgressBar> {
    let bar = ProgressBar::new(count as u64)
        .with_style(ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}")?);
    Ok(bar.with_message(doing.to_owned()).with_finish(indicatif::ProgressFinish::AndClear))
}
