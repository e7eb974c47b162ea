//! What a caller gets back.

pub(crate) mod path;
pub(crate) mod solution;
pub(crate) mod violation;
