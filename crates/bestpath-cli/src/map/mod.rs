//! `bestpath map`.

mod matrix;
mod network;
mod options;
mod overlays;
mod picture;
mod route;
mod score;
mod summary;
mod surface;

use std::process::ExitCode;

use anyhow::{Result, anyhow};

use crate::input::flag;

pub const EXAMPLES: &str = "\
A PLACE is X,Y in the raster's coordinates, or a file: GeoJSON, GPX, a Shapefile, a CSV with x,y or lon,lat, or a raster on the same grid.
The Python package with its gis extra also reads what GDAL does, and FILE::LAYER.

Examples:
  bestpath map route cost.tif --from 618000,3399000 --to 641500,3412250 -o route.geojson
  bestpath map route --elevation dem.tif --walk tobler --lonlat --from 7.65,45.98 --to huts.geojson --each
  bestpath map surface cover.tif --classes costs.csv --from clinics.csv --limit 3600 -o time.tif --catchments areas.geojson
  bestpath map route --elevation dem.tif --max-grade 10 --max-turn 45 --moves 32 --barrier lakes.shp --from mill.csv --to stand.shp
  bestpath map corridor cost.tif --from north.shp --to south.shp --within 5 -o corridor.tif
  bestpath map matrix cost.tif --sites towns.csv --moves 16 -o matrix.csv
  bestpath map network cost.tif --sites habitats.geojson --tree -o links.geojson
  bestpath map score cost.tif trail.gpx

Exit codes: 0 done, 1 no route (for score, an invalid line), 2 bad input or usage.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the best route between places
    #[command(after_help = EXAMPLES)]
    Route(route::Args),
    /// Write the best total from or to some places, for every cell
    #[command(after_help = EXAMPLES)]
    Surface(surface::SurfaceArgs),
    /// Write the best total between two places by way of each cell
    #[command(after_help = EXAMPLES)]
    Corridor(surface::CorridorArgs),
    /// Write the best total from each site to each other
    #[command(after_help = EXAMPLES)]
    Matrix(matrix::Args),
    /// Write the routes between neighbouring sites, or the cheapest that join them all
    #[command(after_help = EXAMPLES)]
    Network(network::Args),
    /// Work out what an existing route costs, beside the best one
    #[command(after_help = EXAMPLES)]
    Score(score::Args),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let outcome = match self {
            Self::Route(args) => route::run(&args),
            Self::Surface(args) => surface::surface(&args),
            Self::Corridor(args) => surface::corridor(&args),
            Self::Matrix(args) => matrix::run(&args),
            Self::Network(args) => network::run(&args),
            Self::Score(args) => score::run(args),
        };
        outcome.map_err(|error| {
            error
                .downcast()
                .map_or_else(|error| error, |error: bestpath_io::Error| anyhow!(error.spell(flag)))
        })
    }
}
