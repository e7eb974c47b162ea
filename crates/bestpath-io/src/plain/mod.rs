//! The fast path for plain integers between white space, and the contest formats that it serves.
