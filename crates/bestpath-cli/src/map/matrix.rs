//! `bestpath map matrix`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bestpath_io::write::{Batch, OutputFile, by_extension};
use bestpath_map::{Subject, VectorFile};

use super::options::{LineArgs, MapArgs, fit, place, sites};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// A file whose features are the sites, or any other place; repeatable
    #[arg(long, value_name = "PLACE", required = true, value_parser = place, allow_hyphen_values = true)]
    sites: Vec<String>,
    /// Write the matrix to FILE.csv [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write every route to FILE.geojson, FILE.csv, FILE.gpx or FILE.tif
    #[arg(long, value_name = "FILE")]
    routes: Option<PathBuf>,
    #[command(flatten)]
    lines: LineArgs,
    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let inputs = args.map.inputs(&[&args.sites]);
    let table =
        |path: &PathBuf| by_extension(path, &[("csv", ())]).and_then(|()| OutputFile::create(path, &inputs));
    let file = args.output.as_ref().map(table).transpose()?;
    let lines = args.routes.as_ref().map(|path| VectorFile::for_routes(path, &inputs)).transpose()?;
    let drawing = args.map.drawing(&inputs, file.iter().chain(lines.as_ref().map(|lines| &lines.file)))?;
    let map = args.map.open(args.lines.rules())?;
    let lines = fit(lines, &map)?;
    let sites = sites(&map, "site", &args.sites)?;
    let matrix = args.map.search(|job| map.matrix(&sites, lines.is_some() || drawing.is_some(), job))?;

    let (routes, mut batch) = (Vec::from_iter(&matrix.routes), Batch::default());
    super::summary::tell_slip(&map, &routes);
    if let Some(lines) = lines {
        lines.write_routes(&mut batch, &map, &routes, args.map.threads())?;
    }
    if let Some(drawing) = drawing {
        drawing.write(&mut batch, &map, Subject::Routes(&routes), &sites)?;
    }
    if let Some(file) = file {
        batch.add(file, |out| matrix.write(out))?;
    }
    batch.commit()?;
    if args.output.is_none() {
        output::print(|out| matrix.write(out))?;
    }
    Ok(ExitCode::SUCCESS)
}
