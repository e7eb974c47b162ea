//! What a caller gets back.

pub(crate) mod count;
pub(crate) mod links;
pub(crate) mod path;
pub(crate) mod solution;
pub(crate) mod violation;
