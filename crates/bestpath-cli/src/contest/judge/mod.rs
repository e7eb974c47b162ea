//! `bestpath judge`.

mod launch;
mod report;
mod system;
mod trial;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use bestpath_contest::preset::Preset;
use bestpath_contest::shrink;
use bestpath_contest::suite::suite;
use bestpath_io::write::OutputFile;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::launch::Program;
pub use self::launch::set_host;
use self::report::{Failure, Usage};
use self::trial::{Trial, Verdict};
use crate::output;

const REJECTED: u8 = 1;
const SHRINK_TIME: Duration = Duration::from_secs(10);

pub const HELP: &str = "\
The program reads standard input and writes standard output. No shell comes in between.
Exit codes: 0 accepted, 1 rejected, 2 bad usage or a program that cannot be started.

Examples:
  bestpath judge robot -- ./a.out
  bestpath judge coaster --save failing.txt -- python3 solution.py
  bestpath judge descent --time-limit 1 --memory-limit 4 -- ./a.out";

#[derive(clap::Args)]
pub struct Args {
    problem: Preset,
    /// Each seed gives another suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The time allowed for each case
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = positive)]
    time_limit: f64,
    /// Reject a run whose peak memory is larger
    #[arg(long, value_name = "MB", value_parser = positive)]
    memory_limit: Option<f64>,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (1e-6..=1e9).contains(number)).ok_or("use a number above 0, up to 1e9")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let program = Program {
        preset: args.problem,
        command: &args.command,
        time_limit: Duration::from_secs_f64(args.time_limit),
        megabytes: args.memory_limit,
    };
    if launch::is_launcher() {
        return program.launch().map(|()| ExitCode::SUCCESS);
    }
    // Saving over the program's own source would be a costly slip.
    let sources: Vec<_> = args.command.iter().map(Path::new).collect();
    let save = args.save.as_deref().map(|file| OutputFile::create(file, &sources)).transpose()?;

    let recipes = suite(args.problem, args.seed);
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}")?;
    let progress = ProgressBar::new(recipes.len() as u64).with_style(style).with_message("judging");
    let progress = progress.with_finish(ProgressFinish::AndClear);
    let mut usage = Usage::default();
    for (number, &recipe) in (1..).zip(&recipes) {
        let trial = Trial::new(&program, recipe.table())?;
        if trial.verdict == Verdict::Accepted {
            usage.add(&trial.run);
            progress.inc(1);
            continue;
        }
        progress.set_message(format!("{}; shrinking the input", trial.verdict));
        let shrunk = shrink_failure(&program, &trial, usage.time)?;
        drop(progress);
        let failure = Failure { seed: args.seed, number, of: recipes.len(), recipe, trial, shrunk };
        let text = failure.describe()?;
        output::print(|out| out.write_all(text.as_bytes()))?;
        if let Some(file) = save {
            file.commit(|out| failure.smallest().input.write(args.problem, out))?;
        }
        return Ok(ExitCode::from(REJECTED));
    }
    drop(progress);
    output::print(|out| writeln!(out, "accepted: all {} cases, seed {}\n{usage}", recipes.len(), args.seed))?;
    usage.notes(&program).into_iter().for_each(output::tell);
    Ok(ExitCode::SUCCESS)
}

/// A simpler input with the same verdict, if one is found in time. `slowest` is of the runs that passed.
fn shrink_failure(program: &Program, first: &Trial, slowest: Duration) -> Result<Option<Trial>> {
    // Waiting out the whole limit on each try would allow two tries. So a run that is far slower than
    // any that passed counts as a hang, and only the final input gets the whole limit.
    let hangs = first.verdict == Verdict::TimeLimit;
    let (mut patience, mut budget) = (program.time_limit, SHRINK_TIME);
    if hangs {
        patience = patience.min(Duration::from_millis(200).max(4 * slowest));
        budget = budget.saturating_sub(program.time_limit);
    }
    let (started, mut smallest) = (Instant::now(), None);
    // The search ends with `Err(None)` when its time is up.
    let search = shrink::shrink(program.preset, first.input.clone(), |input| {
        let left = budget.saturating_sub(started.elapsed());
        if left < if hangs { patience } else { Duration::from_millis(1) } {
            return Err(None);
        }
        let trial = Trial::new(&Program { time_limit: patience.min(left), ..*program }, input.clone())?;
        let fails = trial.verdict == first.verdict;
        if fails {
            smallest = Some(trial);
        }
        Ok(fails)
    });
    if let Err(Some(error)) = search {
        return Err(error);
    }
    match smallest {
        Some(trial) if hangs => {
            Ok(Some(Trial::new(program, trial.input)?).filter(|trial| trial.verdict == Verdict::TimeLimit))
        }
        smallest => Ok(smallest),
    }
}
