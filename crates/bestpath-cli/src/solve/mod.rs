//! `bestpath solve`.

mod queries;
mod report;
mod routes;
mod stream;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use bestpath::{Error, Goal, Place, Problem, Role, Rules, Solution, Stream};
use bestpath_io::draw::{Picture, RouteMarks};
use bestpath_io::read::Opened;
use bestpath_io::write::report::status;
use bestpath_io::write::{Batch, OutputFile, Surface, SurfaceFormat};
use report::Format;
use routes::AlternativeArgs;
use stream::Outcome;

use crate::hint::hinted_on;
use crate::input::{self, ReadArgs};
use crate::output;
use crate::picture::{PictureArgs, clearance_marks};
use crate::progress::Progress;
use crate::rules::RuleArgs;
use crate::search::{self, LimitArgs};

pub const EXAMPLES: &str = "\
Examples:
  bestpath solve grid.txt --max --show
  bestpath solve energy.png --min --moves seam --format csv
  bestpath solve cost.tif --min --moves 8 --cost distance --start 10,20 --end 900,700 --draw route.png
  bestpath solve spectrum.npy --max --moves ridge --reach 8 --jump-cost 0.5 --jump-power 2
  bestpath solve costs.npy --min --moves dtw --weight DR=2 --format csv
  bestpath solve maze.txt --min --cost entered --turn-cost 1000 --count
  bestpath solve maze.txt --min --cost steps --breaks 1 --key value:a --door value:A --show
  bestpath solve floor.pgm --min --wall 0 --moves 8 --cost distance --clearance 4 --or-nearest --straighten
  bestpath solve cost.tif --min --moves 8 --cost distance --alternatives 3 --apart 50 --draw routes.png
  bestpath solve arena.map --min --moves 8 --cost distance --no-corner-cutting --queries arena.map.scen
  bestpath solve grid.txt --rules rules.toml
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
    #[command(flatten)]
    alternatives: AlternativeArgs,
    /// Print the least total for each line of FILE: ROW,COL,ROW,COL, or a Moving AI scenario
    #[arg(long, value_name = "FILE", help_heading = "Routes", conflicts_with_all = ["surface", "count", "count_all", "alternatives"])]
    queries: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "summary", help_heading = "Output")]
    format: Format,
    #[command(flatten)]
    picture: PictureArgs,
    /// Write the best total at every cell to FILE.npy, FILE.csv, FILE.asc or FILE.tif
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    surface: Option<PathBuf>,
    /// Also count the paths that have the best total
    #[arg(long, help_heading = "Output")]
    count: bool,
    /// Also count all the paths, where no path can loop
    #[arg(long, help_heading = "Output", conflicts_with = "count")]
    count_all: bool,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(file) = &args.queries {
        return queries::run(args, file);
    }
    let began = Instant::now();
    let loaded = args.rules.load(&args.reading)?;
    let (rules, inputs) = (&loaded.rules, loaded.inputs(&[&args.grid]));
    let drawing = args.picture.prepare(&inputs)?;
    let surface = match &args.surface {
        Some(path) => Some((OutputFile::create(path, &inputs)?, SurfaceFormat::of(path)?)),
        None => None,
    };
    if let (Some(drawing), Some((file, _))) = (&drawing, &surface) {
        ensure!(!file.collides_with(&drawing.file), "--draw and --surface name the same file");
    }

    let counts = args.count || args.count_all;
    let total_only = args.format == Format::Total
        && !args.picture.is_wanted()
        && surface.is_none()
        && !counts
        && args.alternatives.wanted().is_none()
        && !loaded.has_arrays();
    let outcome = loaded.reading().open(&args.grid, |opened| match opened {
        Opened::Text(reader) if total_only && Stream::supports(rules) => {
            let walls = args.reading.walls(reader.no_data());
            stream::run(*reader, rules, &walls)
        }
        opened => opened.read_all().map(Outcome::Whole),
    })?;
    let mut raster = match outcome {
        Outcome::Whole(raster) => raster,
        Outcome::Streamed { total, about } => {
            input::tell_about(&about, rules, false);
            let Some((total, rounding)) = total.map_err(|error| hinted_on(&about, error))? else {
                output::tell(NO_PATH);
                return Ok(output::exit_code(None));
            };
            search::tell_rounding(total, rounding);
            return output::print(|out| writeln!(out, "{total}")).map(|()| ExitCode::SUCCESS);
        }
    };

    let began = if input::is_typed(&args.grid) { Instant::now() } else { began };
    let (walls, in_summary) = (args.reading.walls(raster.about.no_data), args.format == Format::Summary);
    let rules = loaded.on(&raster)?;
    loaded.add_walls(&mut raster)?;
    input::tell_about(&raster.about, &rules, in_summary);
    let (extra, anywhere) = (loaded.grids()?, rules.clone().with_end(Place::Any));
    let grid = extra.attach_to(raster.grid()?.with_wall_values(&walls));
    let problem = match Problem::new(grid, &rules) {
        // The surface does not depend on the end.
        Err(Error::OnWall { role: Role::End, cell: (row, col), .. })
            if surface.is_some() && !loaded.names_end() =>
        {
            output::tell(format_args!(
                "note: the default end {row},{col} is a wall, so the path may end anywhere; name an end with --end"
            ));
            Problem::new(grid, &anywhere)
        }
        problem => problem,
    };
    let problem = problem.map_err(|error| hinted_on(&raster.about, loaded.blame_state(error)))?;
    loaded.tell_notes(&problem, &raster.about)?;
    let count = counts.then(|| args.limits.count(&problem, args.count_all)).transpose()?;
    let wanted = args.alternatives.wanted();
    let (best, totals) = match (&surface, wanted) {
        (Some(_), _) => args.limits.solve_with_surface(&problem)?,
        (None, None) => (args.limits.solve(&problem, began)?, Vec::new()),
        (None, Some(_)) => (None, Vec::new()),
    };
    let found = match wanted {
        Some((count, apart)) => args.limits.alternatives(&problem, count, apart)?,
        None => Vec::from_iter(best),
    };
    let solution = found.first();
    // The cells that a clearance closes are no real walls, so a path may slip between those.
    if let Some([(row, col), other]) =
        found.iter().find_map(|route| route.path().slips_between(&grid, &rules))
    {
        output::tell(format_args!(
            "note: the path slips between the walls at {row},{col} and {},{}, which touch only at a corner; \
             to close such gaps, use --no-corner-cutting{}",
            other.0,
            other.1,
            if rules.offsets().is_long() && rules.jumps_walls() { " --no-jumping" } else { "" }
        ));
    }

    // Files come first, so that a failure leaves nothing on standard output.
    let mut batch = Batch::default();
    if let Some((file, format)) = surface {
        let _progress = Progress::busy("writing the surface");
        let (place, system) = (raster.about.georeference, raster.about.system.as_ref());
        let surface = Surface { totals: &totals, cols: raster.shape.1, place, system };
        batch.add_raster(file, |out| format.write(out, surface, args.limits.threads()))?;
    }
    let annotations =
        args.picture.annotations(&problem, found.iter().flat_map(|route| route.path().cells()))?;
    let [alternatives, lines] = routes::drawn(if args.picture.is_wanted() { &found } else { &[] });
    let marks = RouteMarks { alternatives: &alternatives, lines: &lines, ..clearance_marks(&problem) };
    let picture = Picture::new(grid).with_wrap(rules.wrap()).with_annotations(annotations.as_deref());
    let picture = solution.map_or(picture, |solution| picture.with_path(solution.path())).with_marks(marks);
    if let Some(drawing) = drawing {
        drawing.add_to(&mut batch, picture.with_caption(&caption(&rules, solution)))?;
    }
    batch.commit()?;
    args.picture.show(picture, in_summary)?;
    report::print(args.format, &problem, (&found, wanted.is_some()), count.as_ref(), |out| {
        input::summarise(out, &raster, &walls)
    })?;
    Ok(output::exit_code(solution))
}

fn caption(rules: &Rules, solution: Option<&Solution>) -> String {
    let Some(solution) = solution else { return "no path".into() };
    let goal = if rules.goal() == Goal::Max { "max" } else { "min" };
    let total = output::brief(solution.total());
    let short = if solution.reached() { "" } else { ", to the nearest cell" };
    format!("{goal} total {total}, {}{short}", status(Some(solution)))
}
