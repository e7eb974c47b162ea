//! `bestpath map network`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bestpath_io::counted;
use bestpath_io::write::Batch;
use bestpath_map::{RasterFile, Subject, VectorFile};

use super::options::{LineArgs, MapArgs, fit, place, sites};
use super::summary::{length, print_json, tell_slip, total};
use crate::output::{self, Report, entry};

#[derive(clap::Args)]
pub struct Args {
    /// A file whose features are the sites, or any other place; repeatable
    #[arg(long, value_name = "PLACE", required = true, value_parser = place, allow_hyphen_values = true)]
    sites: Vec<String>,
    /// Keep only the cheapest routes that join all the sites
    #[arg(long)]
    tree: bool,
    #[command(flatten)]
    lines: LineArgs,
    /// Write the routes to FILE.geojson, FILE.csv, FILE.gpx or FILE.tif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write how many of the routes cross each cell to FILE.tif, FILE.asc or FILE.npy
    #[arg(long, value_name = "FILE")]
    density: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "summary")]
    format: Report,
    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let inputs = args.map.inputs(&[&args.sites]);
    let file = args.output.as_ref().map(|path| VectorFile::for_routes(path, &inputs)).transpose()?;
    let density = args.density.as_ref().map(|path| RasterFile::create(path, &inputs)).transpose()?;
    let drawing = args
        .map
        .drawing(&inputs, file.iter().map(|own| &own.file).chain(density.iter().map(|own| &own.file)))?;
    let map = args.map.open(args.lines.rules())?;
    let (file, density) = (fit(file, &map)?, density.map(|file| file.fit(&map)).transpose()?);
    let sites = sites(&map, "site", &args.sites)?;
    let network = args.map.search(|job| map.network(&sites, args.tree, job))?;
    let routes = Vec::from_iter(&network.routes);
    tell_slip(&map, &routes);
    match network.warning() {
        _ if routes.is_empty() => output::tell(map.no_route()),
        Some(warning) => output::tell(format_args!("warning: {warning}")),
        None => {}
    }

    let (mut batch, threads) = (Batch::default(), args.map.threads());
    if let Some(file) = file.filter(|_| !routes.is_empty()) {
        file.write_routes(&mut batch, &map, &routes, threads)?;
    }
    if let Some(file) = density.filter(|_| !routes.is_empty()) {
        file.write(&mut batch, &map, &map.density(&routes)?, threads)?;
    }
    let joins = format!("{} between {}", counted(routes.len(), "route"), counted(sites.len(), "site"));
    if let Some(drawing) = drawing {
        drawing.write(&mut batch, &map, Subject::Routes(&routes), &sites)?;
    }
    batch.commit()?;
    match args.format {
        Report::Json => print_json(&map.report_network(&network)?)?,
        Report::Summary if routes.is_empty() => {}
        Report::Summary => output::print(|out| {
            entry(out, "network", joins)?;
            entry(out, "total", total(&map, routes.iter().map(|route| route.total).sum()))?;
            entry(out, "length", length(&map, routes.iter().map(|route| route.length).sum()))
        })?,
    }
    Ok(if routes.is_empty() { output::NO_PATH.into() } else { ExitCode::SUCCESS })
}
