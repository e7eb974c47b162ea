//! The fast path for plain integers between white space, and the contest formats that it serves.

mod contest;
mod list;
mod scan;

pub use contest::{ContestError, ContestReader, Header};
pub use list::Ints;
pub use scan::scan;
