//! File formats, pictures and the description of the rules, for the other `bestpath` crates.
//!
//! This crate is internal to them and promises no API. To solve problems from Rust, use `bestpath`.

pub mod draw;
mod error;
pub mod ints;
pub mod read;
pub mod rules;
pub mod write;

pub use error::{Error, counted, quote};
