//! The exact algorithms, one to a module. None of them knows the planner or a caller.
//!
//! `acyclic`, `dijkstra` and `layers` work on the [graph](crate::graph), so they support the step options, and
//! `layers` also the rules with state. `labels` is quicker for one path under a budget. `rows`, `dial`, `subgoals` and
//! `parity` are specialised to unit moves, and faster there; `rows` also takes a fan's jumps. `lanes` solves several small
//! grids at once. `rest_bound` and `tour_bound` bound the rest of the way for the searches with state.

pub(crate) mod acyclic;
pub(crate) mod dial;
pub(crate) mod dijkstra;
pub(crate) mod labels;
pub(crate) mod lanes;
pub(crate) mod layers;
pub(crate) mod parity;
mod radix_heap;
pub(crate) mod rest_bound;
pub(crate) mod rows;
pub(crate) mod subgoals;
pub(crate) mod tour_bound;
