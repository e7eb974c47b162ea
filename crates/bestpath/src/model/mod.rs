//! The words in which a problem is stated.

pub(crate) mod checks;
pub(crate) mod element;
pub(crate) mod error;
pub(crate) mod fold;
pub(crate) mod grid;
pub(crate) mod ground;
pub(crate) mod moves;
pub(crate) mod number;
pub(crate) mod offsets;
pub(crate) mod place;
pub(crate) mod rules;
pub(crate) mod sum;
pub(crate) mod walls;
pub(crate) mod wrap;
