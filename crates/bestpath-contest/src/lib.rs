//! The contest problems: their inputs, answers, grading and lessons. Nothing here opens a file or starts
//! a process.
//!
//! A problem file becomes a [`Spec`](spec::Spec). An [`Input`](input::Input) of that problem has one or more cases,
//! and each case becomes an [`Instance`](instance::Instance) for the solver.
//!
//! This crate is internal to the `bestpath` tools and promises no API.

pub mod answer;
pub mod attempt;
pub mod catalogue;
pub mod diagram;
pub mod explain;
pub mod grade;
pub mod hint;
pub mod input;
pub mod instance;
pub mod judge;
pub mod language;
pub mod layout;
pub mod package;
pub mod preset;
mod random;
pub mod recipe;
pub mod samples;
pub mod shrink;
pub mod solved;
pub mod spec;
pub mod statement;
mod states;
pub mod suite;
pub mod variation;
