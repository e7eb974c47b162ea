//! `bestpath solve`.

mod report;
mod stream;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use bestpath::{Goal, Problem, Rules, Solution, Stream};
use bestpath_io::draw::Picture;
use bestpath_io::read::Opened;
use bestpath_io::write::report::status;
use bestpath_io::write::{OutputFile, SurfaceFormat};

use crate::hint::hinted;
use crate::input::{self, ReadArgs};
use crate::output;
use crate::picture::PictureArgs;
use crate::progress::Progress;
use crate::rules::RuleArgs;
use crate::search::{self, LimitArgs};
use report::Format;
use stream::Outcome;

pub const EXAMPLES: &str = "\
Examples:
  bestpath solve grid.txt --max --show
  bestpath solve energy.png --min --moves seam --format csv
  bestpath solve cost.tif --min --moves 8 --cost distance --start 10,20 --end 900,700 --draw route.png
  bestpath solve spectrum.npy --max --moves ridge --reach 8 --jump-cost 0.5 --jump-power 2
  bestpath solve huge.csv.gz --max --moves sweep --format total

Exit codes: 0 optimal, 1 no path, 2 bad input or usage, 3 bounded (a valid path, not proven the best).";

const NO_PATH: &str = "no path leads from a start to an end";

#[derive(clap::Args)]
pub struct Args {
    /// A table, maze, workbook, array, image or raster, gzipped or not; - is standard input
    #[arg(default_value = "-")]
    grid: PathBuf,
    #[command(flatten)]
    rules: RuleArgs,
    /// What to print
    #[arg(long, default_value = "summary", help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    picture: PictureArgs,
    /// Write the best total at every cell to FILE.npy, FILE.csv or FILE.asc
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    surface: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let began = Instant::now();
    let rules = args.rules.rules()?;
    let drawing = args.picture.prepare(&[&args.grid])?;
    let surface = match &args.surface {
        Some(path) => Some((OutputFile::create(path, &[&args.grid])?, SurfaceFormat::of(path)?)),
        None => None,
    };
    if let (Some(drawing), Some((file, _))) = (&drawing, &surface) {
        ensure!(!file.collides_with(&drawing.file), "--draw and --surface name the same file");
    }

    let total_only = args.format == Format::Total && !args.picture.is_wanted() && surface.is_none();
    let outcome = args.reading.open(&args.grid, |opened| match opened {
        Opened::Text(reader) if total_only && Stream::supports(&rules) => {
            let walls = args.reading.walls(reader.no_data());
            stream::run(*reader, &rules, &walls)
        }
        opened => opened.read_all().map(Outcome::Whole),
    })?;
    let raster = match outcome {
        Outcome::Whole(raster) => raster,
        Outcome::Streamed { total, about } => {
            input::tell_about(&about, &rules, false);
            let Some((total, rounding)) = total.map_err(hinted)? else {
                output::tell(NO_PATH);
                return Ok(output::exit_code(None));
            };
            search::tell_rounding(total, rounding);
            return output::print(|out| writeln!(out, "{total}")).map(|()| ExitCode::SUCCESS);
        }
    };

    let began = if input::is_typed(&args.grid) { Instant::now() } else { began };
    let (walls, in_summary) = (args.reading.walls(raster.about.no_data), args.format == Format::Summary);
    let rules = args.rules.with_marks(rules, &raster.about);
    input::tell_about(&raster.about, &rules, in_summary);
    let problem = Problem::new(raster.grid()?.with_wall_values(&walls), &rules).map_err(hinted)?;
    if surface.is_some() && !problem.plan().has_surface() {
        return Err(hinted(bestpath::Error::NoSurface));
    }
    let solution = args.limits.solve(&problem, began)?;
    let solution = solution.as_ref();

    // Files come first, so that a failure leaves nothing on standard output.
    if let Some((file, format)) = surface {
        let totals = args.limits.surface(&problem)?;
        let _progress = Progress::busy("writing the surface");
        file.commit(|out| format.write(out, &totals, raster.shape.1, raster.about.georeference))?;
    }
    let picture = Picture::new(problem.grid());
    let picture = solution.map_or(picture, |solution| picture.with_path(solution.path()));
    if let Some(drawing) = drawing {
        drawing.commit(picture.with_caption(&caption(&rules, solution)))?;
    }
    args.picture.show(picture, in_summary)?;
    report::print(args.format, &problem, solution, |out| input::summarise(out, &raster, &walls))?;
    Ok(output::exit_code(solution))
}

fn caption(rules: &Rules, solution: Option<&Solution>) -> String {
    let Some(solution) = solution else { return "no path".into() };
    let goal = if rules.goal() == Goal::Max { "max" } else { "min" };
    let total = crate::progress::brief(solution.total());
    format!("{goal} total {total}, {}", status(Some(solution)))
}
