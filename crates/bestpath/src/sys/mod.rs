//! What is asked of the machine.

pub(crate) mod clock;
pub mod memory;
pub mod simd;
pub mod threads;
