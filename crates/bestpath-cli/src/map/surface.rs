//! `bestpath map surface` and `bestpath map corridor`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use bestpath_io::counted;
use bestpath_io::rules::RuleSpec;
use bestpath_io::write::Batch;
use bestpath_map::{Amount, Map, RasterFile, Subject, SurfaceQuery, VectorFile};

use super::options::{MapArgs, fit, percent, place, sites};
use super::summary::total;
use crate::output::{self, entry};
use crate::progress::Progress;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sources").required(true))]
#[command(group = clap::ArgGroup::new("banded").args(["zones", "draw"]).multiple(true))]
pub struct SurfaceArgs {
    /// The totals of coming from here; repeat it for the best of several
    #[arg(long, value_name = "PLACE", group = "sources", value_parser = place, allow_hyphen_values = true)]
    from: Vec<String>,
    /// The totals of going here, which differ on foot
    #[arg(long, value_name = "PLACE", group = "sources", value_parser = place, allow_hyphen_values = true)]
    to: Vec<String>,
    /// Write the totals to FILE.tif, FILE.asc or FILE.npy
    #[arg(short, long, value_name = "FILE", required_unless_present_any = ["zones", "catchments", "nearest", "direction", "draw"])]
    output: Option<PathBuf>,
    /// Stop at this total or time, such as 2h, and leave no-data beyond
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    limit: Option<Amount>,
    /// The totals or times of the zones and of the picture's bands, as in 30min,1h,2h
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "banded", allow_hyphen_values = true)]
    levels: Vec<Amount>,
    /// Write the area within each level as polygons to FILE.geojson
    #[arg(long, value_name = "FILE", requires = "levels")]
    zones: Option<PathBuf>,
    /// Write the area that is nearest to each site as polygons to FILE.geojson, with its attributes
    #[arg(long, value_name = "FILE")]
    catchments: Option<PathBuf>,
    /// Also write each cell's source: its value in a raster, or its number from 1
    #[arg(long, value_name = "FILE")]
    nearest: Option<PathBuf>,
    /// Also write the first step toward the source, in degrees anticlockwise from east
    #[arg(long, value_name = "FILE")]
    direction: Option<PathBuf>,
    #[command(flatten)]
    map: MapArgs,
}

#[derive(clap::Args)]
pub struct CorridorArgs {
    /// One end; repeat it for a union
    #[arg(long, value_name = "PLACE", required = true, value_parser = place, allow_hyphen_values = true)]
    from: Vec<String>,
    /// The other end
    #[arg(long, value_name = "PLACE", required = true, value_parser = place, allow_hyphen_values = true)]
    to: Vec<String>,
    /// Write the totals to FILE.tif, FILE.asc or FILE.npy
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Keep only the cells whose total is this close to the best
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_hyphen_values = true)]
    within: Option<f64>,
    #[command(flatten)]
    map: MapArgs,
}

pub fn surface(args: &SurfaceArgs) -> Result<ExitCode> {
    let inputs = args.map.inputs(&[&args.from, &args.to]);
    let create = |path: Option<&Path>| path.map(|path| RasterFile::create(path, &inputs)).transpose();
    let (file, nearest, direction) = (
        create(args.output.as_deref())?,
        create(args.nearest.as_deref())?,
        create(args.direction.as_deref())?,
    );
    let for_areas = |path: Option<&Path>| path.map(|path| VectorFile::for_areas(path, &inputs)).transpose();
    let (zones, catchments) = (for_areas(args.zones.as_deref())?, for_areas(args.catchments.as_deref())?);
    let rasters = [&file, &nearest, &direction].into_iter().flatten().map(|raster| &raster.file);
    let drawing = args.map.drawing(
        &inputs,
        rasters.chain([&zones, &catchments].into_iter().flatten().map(|areas| &areas.file)),
    )?;
    let map = args.map.open(RuleSpec::default())?;
    let fit_raster = |file: Option<RasterFile>| file.map(|file| file.fit(&map)).transpose();
    let (file, nearest, direction) = (fit_raster(file)?, fit_raster(nearest)?, fit_raster(direction)?);
    let (zones, catchments) = (fit(zones, &map)?, fit(catchments, &map)?);
    let limit = args.limit.as_ref().map(|limit| map.total_of(limit)).transpose()?;
    map.levels(&args.levels, limit)?;
    let toward = args.from.is_empty();
    let sites = if toward { sites(&map, "end", &args.to) } else { sites(&map, "start", &args.from) }?;

    let query = SurfaceQuery { sites: &sites, toward, limit };
    let mut batch = Batch::default();
    let (tree, alone);
    let totals = if nearest.is_some() || direction.is_some() || catchments.is_some() {
        tree = args.map.search(|job| map.tree(query, job))?;
        if let Some(file) = nearest {
            let labels = args.map.search(|job| map.nearest(&tree, &sites, job))?;
            write(file, &mut batch, &map, &labels, &args.map)?;
        }
        if let Some(file) = direction {
            write(file, &mut batch, &map, &map.direction(&tree)?, &args.map)?;
        }
        if let Some(file) = catchments {
            let _progress = Progress::busy("tracing the catchments");
            file.write_areas(&mut batch, &map, &map.catchments(&tree, &sites, args.map.job(&|_| {}))?)?;
        }
        tree.totals()
    } else {
        alone = args.map.search(|job| map.totals(query, job))?;
        &alone
    };
    if let Some(file) = file {
        write(file, &mut batch, &map, totals, &args.map)?;
    }
    if let Some(file) = zones {
        let _progress = Progress::busy("tracing the zones");
        file.write_areas(&mut batch, &map, &map.zones(totals, &args.levels, limit)?)?;
    }
    let sources = format!("{} {}", if toward { "to" } else { "from" }, counted(sites.len(), "place"));
    if let Some(drawing) = drawing {
        drawing.write(&mut batch, &map, Subject::Surface { totals, toward, levels: &args.levels }, &sites)?;
    }
    batch.commit()?;
    summarise(&map, ("totals", sources), totals)
}

pub fn corridor(args: &CorridorArgs) -> Result<ExitCode> {
    let inputs = args.map.inputs(&[&args.from, &args.to]);
    let file = RasterFile::create(&args.output, &inputs)?;
    let drawing = args.map.drawing(&inputs, [&file.file])?;
    let map = args.map.open(RuleSpec::default())?;
    let file = file.fit(&map)?;
    let (from, to) = (sites(&map, "start", &args.from)?, sites(&map, "end", &args.to)?);
    let Some(corridor) = args.map.search(|job| map.corridor(&from, &to, args.within, job))? else {
        output::tell(args.map.search(|job| map.why_no_route(&from, &[], &to, job))?);
        return Ok(output::NO_PATH.into());
    };
    let mut batch = Batch::default();
    write(file, &mut batch, &map, &corridor.totals, &args.map)?;
    let best = total(&map, corridor.best);
    if let Some(drawing) = drawing {
        let subject = Subject::Corridor { totals: &corridor.totals, best: corridor.best };
        drawing.write(&mut batch, &map, subject, &[from, to].concat())?;
    }
    batch.commit()?;
    summarise(&map, ("best", best), &corridor.totals)
}

fn write(file: RasterFile, batch: &mut Batch, map: &Map, values: &[f64], args: &MapArgs) -> Result<()> {
    let _progress = Progress::busy("writing");
    Ok(file.write(batch, map, values, args.threads())?)
}

fn summarise(map: &Map, (heading, text): (&str, String), totals: &[f64]) -> Result<ExitCode> {
    // Totals are never negative, so their bits have the same order as they do. Comparing integers vectorises.
    let bits = totals.iter().map(|total| if total.is_nan() { -1 } else { total.to_bits() as i64 & i64::MAX });
    let (count, most) =
        bits.fold((0, 0), |(count, most), bits| (count + usize::from(bits >= 0), bits.max(most)));
    output::print(|out| {
        entry(out, heading, text)?;
        entry(out, "cells", format_args!("{count} of {} have a total", totals.len()))?;
        entry(out, "largest", total(map, f64::from_bits(most as u64)))
    })?;
    Ok(ExitCode::SUCCESS)
}
