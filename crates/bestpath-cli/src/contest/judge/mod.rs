//! `bestpath judge`.

mod build;
mod cases;
mod class;
mod clock;
mod excerpt;
mod growth;
mod launch;
mod report;
mod solution;
mod submission;
mod summary;
mod system;
mod toolchain;
mod verdict;
#[cfg(windows)]
mod wildcards;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use bestpath_io::write::OutputFile;

use self::build::{Options, Source};
use self::clock::Clock;
pub use self::excerpt::head;
#[cfg(windows)]
pub use self::launch::fresh_copy;
use self::launch::{Limits, Program};
pub use self::launch::{act_as_launcher, set_host};
use self::report::Report;
pub use self::solution::Solution;
use self::submission::Submission;
use self::verdict::Verdict;
use super::problem::{Contest, ProblemArg};
use super::temp_folder::TempFolder;
use crate::output;

const REJECTED: u8 = 1;
/// The time limit of a command. It is generous, since the command's language is not known.
const COMMAND_SECONDS: f64 = 5.0;

pub const HELP: &str = "\
A source file is built, and then held to the problem's own limits, with allowances for Python, Java and JavaScript.
A command gets 5 s and any memory. The program reads standard input and writes standard output.
Exit codes: 0 all accepted, 1 rejected, 2 bad usage or a program that cannot be started.

Examples:
  bestpath judge robot solution.cpp
  bestpath judge 2206 solution.c --sanitize --lang ko
  bestpath judge orchard.toml class --format csv > marks.csv
  bestpath judge coaster --save failing.txt -- ruby solution.rb";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// Source files (.c, .cpp, .rs, .py, .java or .js), or folders of them. A folder or several files give a table
    #[arg(value_name = "SOURCE", required_unless_present = "command", conflicts_with = "command")]
    sources: Vec<PathBuf>,
    /// Each seed gives another suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run the inputs in this folder too, before the suite
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// The time allowed for each case, in any language
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    time_limit: Option<f64>,
    /// The peak memory allowed, in any language
    #[arg(long, value_name = "MB", value_parser = positive)]
    memory_limit: Option<f64>,
    /// Build C and C++ with the sanitizers, which catch bad indexes and undefined behaviour
    #[arg(long, conflicts_with = "command")]
    sanitize: bool,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// What to print
    #[arg(long, default_value = "summary")]
    format: Format,
    /// In place of a source, a program and its arguments. No shell comes in between
    #[arg(last = true)]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Summary,
    Json,
    /// A line for each program, for a spreadsheet. Every case is run
    Csv,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (1e-6..=1e9).contains(number)).ok_or("use a number above 0, up to 1e9")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let contest = &args.problem.load()?;
    let paths = args.sources.clone();
    #[cfg(windows)]
    let paths: Vec<_> = paths.into_iter().flat_map(wildcards::expand).collect();
    let sources = class::sources(&paths, contest.solution_file.as_deref(), contest.language)?;
    let is_alone = sources.len() < 2 && args.format != Format::Csv && !paths.iter().any(|path| path.is_dir());
    ensure!(
        is_alone || args.save.is_none(),
        "--save keeps one input, so judge one source with it, and not as csv"
    );
    ensure!(
        !args.sanitize || sources.iter().any(Source::can_be_sanitized),
        "--sanitize needs a C or C++ source"
    );
    // `--save` must not overwrite any of these files.
    let program = args.command.first().map(|name| launch::with_exe_suffix(name.as_ref()));
    let inputs = args
        .command
        .iter()
        .map(Path::new)
        .chain(program.as_deref())
        .chain(paths.iter().map(PathBuf::as_path));
    let inputs: Vec<_> = inputs.chain(args.problem.file()).chain(contest.solution_file.as_deref()).collect();
    let save = args.save.as_deref().map(|file| OutputFile::create(file, &inputs)).transpose()?;
    let tests = &cases::gather(contest, args.seed, args.cases.as_deref())?;

    let folder = TempFolder::new(&std::env::temp_dir())?;
    let mut submissions = class::in_parallel(sources.len(), |index| {
        build(args, contest, &sources[index], &folder.path().join(index.to_string()))
    })?;
    submissions.extend(sources.is_empty().then(|| command(args, contest)));
    match &mut submissions[..] {
        [submission] if is_alone => submission.judge_alone(contest, tests)?,
        all => class::judge(contest, all, tests)?,
    }
    submissions.iter_mut().try_for_each(|submission| submission.check_growth(contest, tests, is_alone))?;

    let report = Report { contest, problem: args.problem.word(), seed: args.seed, tests };
    let text = match args.format {
        Format::Json => summary::json(&report, &submissions)?,
        Format::Csv => summary::csv(&report, &submissions)?,
        Format::Summary if is_alone => report.describe(&submissions[0])?,
        Format::Summary => summary::table(&report, &submissions),
    };
    output::print(|out| out.write_all(text.as_bytes()))?;
    if let Some((file, result)) = save.zip(submissions[0].counterexample()) {
        file.commit(|out| result.input.write(&contest.spec, out))?;
    }
    if submissions.iter().any(|submission| submission.verdict() != Verdict::Accepted) {
        return Ok(ExitCode::from(REJECTED));
    }
    report::notes(contest, submissions[0].usage, sources.is_empty(), args.memory_limit)
        .iter()
        .for_each(output::tell);
    Ok(ExitCode::SUCCESS)
}

/// Builds a source in a new folder.
fn build(args: &Args, contest: &Contest, source: &Source, folder: &Path) -> Result<Submission> {
    std::fs::create_dir(folder)?;
    let sanitizes = args.sanitize && source.can_be_sanitized();
    let built = source.build(
        &contest.spec,
        folder,
        Options { seconds: args.time_limit, megabytes: args.memory_limit, sanitizes },
    )?;
    Ok(Submission {
        name: source.name.clone(),
        checks_growth: source.is_native()
            && !sanitizes
            && args.time_limit.is_none()
            && contest.spec.preset.is_some(),
        compile_error: built.as_ref().err().cloned(),
        program: built.ok(),
        ..Submission::default()
    })
}

fn command(args: &Args, contest: &Contest) -> Submission {
    let limits = Limits {
        time: Duration::from_secs_f64(args.time_limit.unwrap_or(COMMAND_SECONDS)),
        clock: Clock::Wall,
        megabytes: args.memory_limit,
        output_bytes: contest.spec.most_output(),
    };
    Submission {
        name: args.command.join(" ".as_ref()).to_string_lossy().into_owned(),
        program: Some(Program { command: args.command.clone(), folder: None, limits }),
        ..Submission::default()
    }
}
