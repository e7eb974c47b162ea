//! What is asked of the machine.

pub mod memory;
pub mod simd;
pub mod threads;
