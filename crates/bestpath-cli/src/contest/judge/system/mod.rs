//! What the judge needs from the operating system.

#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use portable::{Process, describe, while_launched};
#[cfg(unix)]
pub use unix::{Process, describe, while_launched};

/// How a program ended, with its peak memory in bytes and its processor time where the system tells.
pub struct Ending {
    pub status: std::process::ExitStatus,
    pub memory: Option<u64>,
    pub time: Option<std::time::Duration>,
}
