//! Routes and travel costs on maps, for `bestpath map` and `bestpath.Map`.
//!
//! A [`Map`] holds a georeferenced grid of costs, turns places into cells, and leaves every search to
//! the solver. This crate is internal to the two front ends and promises no API.

mod classes;
mod crs;
mod distortion;
mod files;
mod gdal;
mod geobox;
mod jobs;
mod layers;
mod map;
mod output;
mod overlays;
mod places;
mod polygons;
mod profile;
mod settings;
mod table;
mod vector;
mod walks;

pub use classes::{Class, Classes};
pub use crs::system_named;
pub use files::read_foreign_raster;
pub use gdal::{Content, Frame, Gdal, Transformer, set_gdal, split_layer};
pub use jobs::{Area, Corridor, JobOptions, Line, Matrix, NO_ROUTE, Network, Route, Score, SurfaceQuery};
pub use layers::{BAND_COMMAND, without_band_option};
pub use map::{Diagnostics, Map, Ways};
pub use output::{Chart, RasterFile, Subject, VectorFile};
pub use overlays::{Effect, Overlay};
pub use places::{Footprint, PlaceInput, Site};
pub use profile::{Climbing, ProfilePoint};
pub use settings::Settings;
pub use walks::{Amount, read_slope_table, slope_table};

/// The two coordinates of a point.
pub type Point = (f64, f64);
