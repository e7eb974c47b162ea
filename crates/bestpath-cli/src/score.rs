//! `bestpath score`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bestpath::{Goal, Number, Problem, Violation};
use bestpath_io::draw::Picture;
use bestpath_io::read::{parse_path, read_text};
use bestpath_io::write::Batch;
use bestpath_io::write::score::{Comparison, write_score};

use crate::hint::hinted;
use crate::input::{self, ReadArgs, Source};
use crate::output::{self, Report, entry};
use crate::picture::{PictureArgs, clearance_marks};
use crate::rules::RuleArgs;
use crate::search::{self, LimitArgs};

pub const EXAMPLES: &str = "\
Examples:
  echo RRDD | bestpath score grid.txt - --max --show
  bestpath score cost.tif route.csv --min --moves 8 --cost distance --start 10,20 --end 900,700

Exit codes: 0 a valid path, the best or not; 1 an invalid path; 2 bad input or usage.";

const INVALID: u8 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// The grid's file; - is standard input
    grid: PathBuf,
    /// A file with the path, as solve prints it with --format moves, csv or json; - is standard input
    #[arg(default_value = "-")]
    path: PathBuf,
    #[command(flatten)]
    rules: RuleArgs,
    /// What to print
    #[arg(long, default_value = "summary", help_heading = "Output")]
    format: Report,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let began = Instant::now();
    let loaded = args.rules.load(&args.reading)?;
    ensure!(
        args.grid.as_os_str() != "-" || args.path.as_os_str() != "-",
        "the grid and the path cannot both be standard input"
    );
    ensure!(
        !loaded.rules.straightens(),
        "--straighten does not go with score, which checks a path of cells; use solve"
    );
    let drawing = args.picture.prepare(&loaded.inputs(&[&args.grid, &args.path]))?;
    let text = read_text(Source::open(&args.path)?.0).with_context(|| input::name(&args.path))?;
    let mut raster = loaded.reading().read(&args.grid)?;
    let began =
        if input::is_typed(&args.grid) || input::is_typed(&args.path) { Instant::now() } else { began };
    let (walls, in_summary) = (args.reading.walls(raster.about.no_data), args.format == Report::Summary);
    let rules = loaded.on(&raster)?;
    loaded.add_walls(&mut raster)?;
    input::tell_about(&raster.about, &rules, in_summary);
    let extra = loaded.grids()?;
    let problem = Problem::new(extra.attach_to(raster.grid()?.with_wall_values(&walls)), &rules)
        .map_err(|error| hinted(loaded.blame_state(error)))?;
    loaded.tell_notes(&problem, &raster.about)?;
    let cells = parse_path(&text, &rules, raster.shape, problem.sole_start())
        .with_context(|| input::name(&args.path))?;

    // The nearest cells take a search, which may fail. Solving reports such a failure, and verifying cannot.
    let solved = rules.or_nearest().then(|| args.limits.solve(&problem, began)).transpose()?;
    let verdict = match problem.verify(cells.iter().copied()) {
        Ok(total) => {
            let best = solved.map_or_else(|| args.limits.solve(&problem, began), Ok)?;
            let best =
                best.context("internal fault, please report it with the input: a valid path was missed")?;
            let beats = if rules.goal() == Goal::Max { total > best.bound() } else { total < best.bound() };
            anyhow::ensure!(
                !(beats && matches!(total, Number::Int(_))),
                "internal fault, please report it with the input: this path beats a proven bound"
            );
            Ok(Comparison::new(total, &best, rules.goal()))
        }
        Err(violation) => Err(violation),
    };
    // An invalid path is shown as far as its fault.
    let shown =
        verdict.as_ref().map_or_else(|violation| cells.len().min(violation.step + 1), |_| cells.len());
    let annotations = args.picture.annotations(&problem, cells[..shown].iter().copied())?;
    let picture =
        Picture::new(problem.grid()).with_wrap(rules.wrap()).with_annotations(annotations.as_deref());
    let picture = picture.with_cells(&cells[..shown]).with_marks(clearance_marks(&problem));
    if let Some(drawing) = drawing {
        let caption = verdict
            .as_ref()
            .map_or_else(Violation::to_string, |c| format!("total {}", output::brief(c.total)));
        let mut batch = Batch::default();
        drawing.add_to(&mut batch, picture.with_caption(&caption))?;
        batch.commit()?;
    }
    args.picture.show(picture, in_summary)?;
    output::print(|out| match args.format {
        Report::Summary => write_summary(out, &verdict).and_then(|()| input::summarise(out, &raster, &walls)),
        Report::Json => write_score(out, &verdict),
    })?;
    Ok(if verdict.is_ok() { ExitCode::SUCCESS } else { ExitCode::from(INVALID) })
}

fn write_summary(out: &mut dyn Write, verdict: &Result<Comparison, Violation>) -> io::Result<()> {
    let &Comparison { total, best, bound, shortfall } = match verdict {
        Ok(comparison) => comparison,
        Err(violation) => return entry(out, "path", format_args!("invalid: {violation}")),
    };
    match shortfall {
        Some(shortfall) => {
            entry(out, "path", format_args!("valid, but {shortfall} worse than the best found"))
        }
        None if best == bound => entry(out, "path", "valid and optimal"),
        None => entry(out, "path", "valid, and no better one was found"),
    }?;
    entry(out, "total", total)?;
    let status = if best == bound { "optimal".into() } else { search::bounded(best, bound) };
    entry(out, "best", format_args!("{best} ({status})"))
}
