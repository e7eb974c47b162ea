//! The commands for contest problems.

mod answer;
mod check;
mod explain;
mod generate;
mod judge;
mod list;
mod package;
mod problem;
mod resident;
mod temp_folder;

use std::ffi::OsString;
use std::process::ExitCode;

pub use check::{exit_on_usage, failure_code, with_testlib_flag};
pub use judge::{act_as_launcher, set_host};
#[cfg(windows)]
pub use temp_folder::act_as_cleaner;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in contest problems, as a course
    #[command(after_help = list::HELP)]
    List(list::Args),
    /// Print the answer to a contest problem, in the contest's format
    #[command(
        after_help = "Examples:\n  bestpath answer robot input.txt\n  bestpath answer 2096 < input.txt"
    )]
    Answer(answer::Args),
    /// Check one output of a contest problem, as a testlib or Kattis checker
    #[command(override_usage = check::USAGE, after_help = check::HELP)]
    Check(check::Args),
    /// Make an input for a contest problem, or the judge's whole suite
    #[command(after_help = generate::HELP)]
    Gen(generate::Args),
    /// Run your program on a contest problem, and find a small input that it fails
    #[command(after_help = judge::HELP)]
    Judge(judge::Args),
    /// Teach the solution of a contest problem on your own input
    #[command(after_help = explain::HELP)]
    Explain(explain::Args),
    /// Write a contest problem as a Kattis package, for a judge that has no bestpath
    #[command(after_help = package::HELP)]
    Package(package::Args),
}

/// Runs a command line that is simple enough to need no parser.
pub fn without_parser(words: &[OsString]) -> Option<anyhow::Result<ExitCode>> {
    answer::Args::parse_simple(words.get(1..)?).map(|args| answer::run(&args))
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::List(args) => list::run(&args),
            Self::Answer(args) => answer::run(&args),
            Self::Check(args) => Ok(check::run(&args)),
            Self::Gen(args) => generate::run(&args),
            Self::Judge(args) => judge::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Package(args) => package::run(&args),
        }
    }
}
