//! A map's results as files and pictures.

mod csv;
mod picture;
mod raster;
mod report;
mod vector;

pub use picture::{Chart, Subject};
pub use raster::RasterFile;
pub use vector::VectorFile;
