//! What the judge needs from the operating system.

#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use portable::{Process, describe, while_launched};
#[cfg(unix)]
pub use unix::{Process, describe, while_launched};
