//! The algorithms, one to a module. None of them knows the planner or a caller.

pub(crate) mod dijkstra;
pub(crate) mod hard;
pub(crate) mod parity;
pub(crate) mod rows;
