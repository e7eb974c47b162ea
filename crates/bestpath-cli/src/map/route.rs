//! `bestpath map route`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::slice::from_ref;

use anyhow::Result;
use bestpath_io::rules::RuleSpec;
use bestpath_io::write::Batch;
use bestpath_io::write::report::fewer_routes_note;
use bestpath_map::{Map, Route, Site, Subject, VectorFile};

use super::options::{LineArgs, MapArgs, ends, fit, place, sites};
use super::summary::{in_brief, print_json, shown, tell_slip, write_route};
use crate::output::{self, Report, entry};

#[derive(clap::Args)]
pub struct Args {
    /// Where the route begins; repeat it for the best of several
    #[arg(long, value_name = "PLACE", required = true, value_parser = place, allow_hyphen_values = true)]
    from: Vec<String>,
    /// Where it ends; repeat it for the best of several
    #[arg(long, value_name = "PLACE", required = true, value_parser = place, allow_hyphen_values = true)]
    to: Vec<String>,
    /// A place to pass through; repeat it for more, in order
    #[arg(long, value_name = "PLACE", value_parser = place, allow_hyphen_values = true)]
    via: Vec<String>,
    /// Pass every site of this file, in the best order
    #[arg(long, value_name = "FILE", value_parser = place, allow_hyphen_values = true, conflicts_with_all = ["via", "each"])]
    visit: Vec<String>,
    /// Find a route to each feature of --to
    #[arg(long)]
    each: bool,
    /// If the end cannot be reached, go as near as possible
    #[arg(long)]
    or_nearest: bool,
    /// Find up to K routes, the best first; the later ones are good, but not proven best
    #[arg(long, value_name = "K", requires = "apart", conflicts_with_all = ["via", "visit", "each"])]
    alternatives: Option<std::num::NonZero<usize>>,
    /// Keep at least half of each later route this far from every earlier one
    #[arg(long, value_name = "METRES", requires = "alternatives", allow_hyphen_values = true)]
    apart: Option<f64>,
    #[command(flatten)]
    lines: LineArgs,
    /// Write the line to FILE.geojson, FILE.csv, FILE.gpx or FILE.tif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the height along the route to FILE.svg or FILE.png; with --alternatives, along the best
    #[arg(long, value_name = "FILE", group = "pictures", conflicts_with = "each")]
    profile: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "summary")]
    format: Report,
    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let inputs = args.map.inputs(&[&args.from, &args.to, &args.via, &args.visit]);
    let file = args.output.as_ref().map(|path| VectorFile::for_routes(path, &inputs)).transpose()?;
    let profile = args.profile.as_ref().map(|path| args.map.profile(path, &inputs)).transpose()?;
    let others = file.iter().map(|lines| &lines.file).chain(profile.iter().map(|profile| &profile.file));
    let drawing = args.map.drawing(&inputs, others)?;
    let map =
        args.map.open(RuleSpec { or_nearest: args.or_nearest.then_some(true), ..args.lines.rules() })?;
    let file = fit(file, &map)?;
    let (from, to) = (sites(&map, "start", &args.from)?, ends(&map, &args.to)?);
    let visit = if args.visit.is_empty() { Vec::new() } else { sites(&map, "site", &args.visit)? };
    let via: Vec<_> =
        args.via.iter().map(|stop| sites(&map, "waypoint", from_ref(stop))).collect::<Result<_>>()?;
    for (name, stop) in args.via.iter().zip(&via).filter(|(_, stop)| stop.len() > 1) {
        output::tell(format_args!(
            "note: the route passes through the best one of the {} places in {name}; to pass them all, use --visit",
            stop.len()
        ));
    }
    let wanted = args.alternatives.map(usize::from).zip(args.apart);
    let found = args.map.search(|job| match wanted {
        Some(wanted) => {
            map.alternatives(&from, &to, wanted, job).map(|routes| routes.into_iter().map(Some).collect())
        }
        None if args.each => map.routes(&from, &via, &to, job),
        None if !visit.is_empty() => map.tour(&from, &visit, &to, job).map(|route| vec![route]),
        None => map.route(&from, &via, &to, job).map(|route| vec![route]),
    })?;
    let routes: Vec<_> = found.iter().flatten().collect();
    tell_slip(&map, &routes);
    if let Some(note) = wanted.and_then(|(count, apart)| fewer_routes_note(routes.len(), count, apart)) {
        output::tell(format_args!("note: {note}"));
    }
    let stops = [&via[..], &Vec::from_iter(visit.iter().map(|site| vec![site.clone()]))].concat();
    let why_none = routes
        .is_empty()
        .then(|| args.map.search(|job| map.why_no_route(&from, &stops, &to, job)))
        .transpose()?;

    // Files come first, so that a failure leaves nothing on standard output.
    let mut batch = Batch::default();
    if let Some(file) = file.filter(|_| !routes.is_empty()) {
        file.write_routes(&mut batch, &map, &routes, args.map.threads())?;
    }
    if let Some(drawing) = drawing {
        drawing.write(
            &mut batch,
            &map,
            Subject::Routes(&routes),
            &[&from[..], &stops.concat(), &to].concat(),
        )?;
    }
    if let Some((profile, route)) = profile.zip(routes.first()) {
        profile.write_profile(&mut batch, &map, route)?;
    }
    batch.commit()?;
    match (args.format, &why_none) {
        (Report::Json, _) if args.each => print_json(&map.report_each(&found, &to)?)?,
        (Report::Json, _) if wanted.is_some() => print_json(&map.report_alternatives(&routes)?)?,
        (Report::Json, _) => print_json(&map.report(routes.first().copied())?)?,
        (Report::Summary, _) if args.each => output::print(|out| list(out, &map, &found, &to))?,
        (Report::Summary, Some(why)) => {
            output::print(|out| entry(out, "status", format_args!("no-path: {why}")))?
        }
        (Report::Summary, None) => output::print(|out| summarise(out, &map, &routes))?,
    }
    match why_none {
        Some(why) if why != bestpath_map::NO_ROUTE && (args.each || args.format == Report::Json) => {
            output::tell(why)
        }
        None if routes.len() < found.len() => {
            output::tell(format_args!(
                "warning: no route leads to {} of the {} ends",
                found.len() - routes.len(),
                found.len()
            ));
        }
        _ => {}
    }
    Ok(if routes.is_empty() { output::NO_PATH.into() } else { ExitCode::SUCCESS })
}

fn summarise(out: &mut dyn Write, map: &Map, routes: &[&Route]) -> io::Result<()> {
    (1..).zip(routes).try_for_each(|(number, route)| match number {
        1 => write_route(out, map, route),
        _ => entry(out, &format!("route {number}"), in_brief(map, route)),
    })
}

fn list(out: &mut dyn Write, map: &Map, found: &[Option<Route>], to: &[Site]) -> io::Result<()> {
    let width = to.iter().map(|site| shown(&site.name).chars().count()).max().unwrap_or(0).min(40);
    for (route, site) in found.iter().zip(to) {
        let describe = |route: &Route| {
            format!(
                "{}, from {}{}",
                in_brief(map, route),
                shown(&route.from),
                if route.reached { "" } else { ", not reached" }
            )
        };
        writeln!(
            out,
            "{:width$}  {}",
            shown(&site.name),
            route.as_ref().map_or("no route".into(), describe)
        )?;
    }
    Ok(())
}
