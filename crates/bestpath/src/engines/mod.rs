//! The algorithms, one to a module. None of them knows the planner or a caller.
//!
//! `route` and `acyclic` read the rules through a stencil, so they know every option, and `job` runs them.
//! The others are for plain problems only.

pub(crate) mod acyclic;
pub(crate) mod buckets;
mod count;
pub(crate) mod hard;
pub(crate) mod job;
pub(crate) mod parity;
pub(crate) mod route;
pub(crate) mod rows;
mod strip;
pub(crate) mod surface;

#[cfg(test)]
mod samples;
