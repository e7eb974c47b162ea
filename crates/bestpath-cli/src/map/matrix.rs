//! `bestpath map matrix`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bestpath_io::Error;
use bestpath_io::write::{OutputFile, by_extension};
use bestpath_map::LineFormat;

use super::options::{MapArgs, place, sites};
use crate::output::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    /// A file whose features are the sites, or any other place; repeatable
    #[arg(long, value_name = "FILE", required = true, value_parser = place, allow_hyphen_values = true)]
    sites: Vec<String>,
    /// Write the matrix to FILE.csv [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write every route to FILE.geojson or FILE.csv
    #[arg(long, value_name = "FILE")]
    routes: Option<PathBuf>,
    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let inputs = args.map.inputs(&[&args.sites]);
    let table =
        |path: &PathBuf| by_extension(path, &[("csv", ())]).and_then(|()| OutputFile::create(path, &inputs));
    let lines = |path: &PathBuf| Ok::<_, Error>((OutputFile::create(path, &inputs)?, LineFormat::of(path)?));
    let (file, lines) =
        (args.output.as_ref().map(table).transpose()?, args.routes.as_ref().map(lines).transpose()?);
    let drawing = args.map.drawing(&inputs, file.iter().chain(lines.as_ref().map(|(file, _)| file)))?;
    let map = args.map.open()?;
    let sites = sites(&map, "site", &args.sites)?;
    let matrix = args.map.search(|work| map.matrix(&sites, lines.is_some() || drawing.is_some(), work))?;

    let routes: Vec<_> = matrix.routes.iter().collect();
    if let Some((file, format)) = lines {
        file.commit(|out| map.write_routes(out, &routes, format))?;
    }
    if let Some(drawing) = drawing {
        let caption = format!("routes between {}", counted(sites.len(), "site"));
        drawing.commit_with(|format| {
            map.draw(None, &routes, &sites, &caption, |picture| picture.render(format))
        })?;
    }
    match file {
        Some(file) => file.commit(|out| matrix.write(out))?,
        None => output::print(|out| matrix.write(out))?,
    }
    Ok(ExitCode::SUCCESS)
}
