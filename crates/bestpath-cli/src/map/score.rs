//! `bestpath map score`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::slice::from_ref;

use anyhow::{Context, Result};
use bestpath_io::write::Batch;
use bestpath_map::{Map, PlaceInput, Score, Subject, VectorFile};

use super::options::{LineArgs, MapArgs, fit, place};
use super::summary::{in_brief, length, print_json, printing_diagnostics, tell_slip, total, write_climbing};
use crate::output::{self, Report, entry};

#[derive(clap::Args)]
#[command(override_usage = "bestpath map score [OPTIONS] [RASTER] <LINE>")]
pub struct Args {
    #[command(flatten)]
    map: MapArgs,
    /// A file with one line, or with points in their order
    #[arg(help_heading = None)]
    line: Option<String>,
    #[command(flatten)]
    lines: LineArgs,
    /// Write the best route to FILE.geojson, FILE.csv, FILE.gpx or FILE.tif
    #[arg(short, long, value_name = "FILE", help_heading = None)]
    output: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "summary", help_heading = None)]
    format: Report,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    // The parser takes a single file for the raster.
    let line = args.line.take().or_else(|| Some(args.map.raster.take()?.to_string_lossy().into()));
    let line = place(&line.context("give the file of the line to score")?)?;
    let inputs = args.map.inputs(&[from_ref(&line)]);
    let file = args.output.as_ref().map(|path| VectorFile::for_routes(path, &inputs)).transpose()?;
    let drawing = args.map.drawing(&inputs, file.as_ref().map(|lines| &lines.file))?;
    let map = args.map.open(args.lines.rules())?;
    let (file, line) = (fit(file, &map)?, PlaceInput::parse(&line)?);
    let line = printing_diagnostics(|diagnostics| map.read_line(vec![line], diagnostics))?;
    let score = args.map.search(|job| map.score(line, job))?;
    let (best, mut batch) = (Vec::from_iter(&score.best), Batch::default());
    tell_slip(&map, &best);
    if let Some(file) = file.filter(|_| !best.is_empty()) {
        file.write_routes(&mut batch, &map, &best, args.map.threads())?;
    }
    if let Some(drawing) = drawing {
        let (positions, total) = (&score.positions, score.total.as_ref().ok().copied());
        drawing.write(
            &mut batch,
            &map,
            Subject::Score { positions, total, best: score.best.as_ref() },
            &[],
        )?;
    }
    batch.commit()?;
    match args.format {
        Report::Json => print_json(&map.report_score(&score)?)?,
        Report::Summary => output::print(|out| summarise(out, &map, &score))?,
    }
    Ok(if score.total.is_ok() { ExitCode::SUCCESS } else { output::NO_PATH.into() })
}

fn summarise(out: &mut dyn Write, map: &Map, score: &Score) -> io::Result<()> {
    match &score.total {
        Ok(own) => entry(out, "total", total(map, *own))?,
        Err(fault) => entry(out, "invalid", fault)?,
    }
    entry(out, "length", length(map, score.length))?;
    write_climbing(out, score.climbing)?;
    let Some(best) = &score.best else { return entry(out, "best", map.no_route()) };
    entry(out, "best", in_brief(map, best))?;
    let least = score.best_total.unwrap_or(best.total);
    match score.total.as_ref().map(|own| 100.0 * (own / least - 1.0)) {
        Ok(excess @ 0.05..) if excess.is_finite() => {
            entry(out, "excess", format_args!("{excess:.1}% above the best"))
        }
        Ok(excess @ ..-0.05) => entry(
            out,
            "excess",
            format_args!("{:.1}% below the best, which is bound to the moves; try more of them", -excess),
        ),
        Ok(-0.05..0.05) => entry(out, "excess", "none"),
        _ => Ok(()),
    }
}
