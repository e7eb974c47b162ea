//! What the judge needs from the operating system.

mod crash;
#[cfg(unix)]
mod procfs;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod win32;
#[cfg(windows)]
mod windows;

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(windows)]
pub use windows::{Process, describe_failure, run_launcher};
#[cfg(unix)]
pub use {
    signals::run_launcher,
    unix::{Process, describe_failure},
};

/// Contests let recursion use all of a program's memory, where a system allows 1 to 8 MB by default.
pub const STACK_BYTES: u64 = 512 << 20;

/// How a program ended. A figure is `None` on a system that does not report it.
pub struct Exit {
    pub status: ExitStatus,
    pub peak_bytes: Option<u64>,
    pub processor_time: Option<Duration>,
}

/// A sample of a running program and all its descendants.
#[derive(Clone, Copy)]
pub struct Activity {
    pub processor_time: Duration,
    /// Whether any thread is running or ready to run.
    pub is_runnable: bool,
}
