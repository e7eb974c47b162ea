//! `bestpath answer`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath_contest::answer::{Answer, solve};
use bestpath_contest::preset::{Preset, Size};
use bestpath_io::ints::{ContestReader, Ints};

use crate::input::{self, Source};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    problem: Preset,
    /// The input file; standard input if it is missing or -
    input: Option<PathBuf>,
}

impl Args {
    /// The arguments of a command line that is just `answer PROBLEM [INPUT]`.
    ///
    /// Building the whole parser takes as long as a contest-sized run, and touches enough of the
    /// program to break the 4 MB limit. Anything unusual is left to it.
    pub fn plain(words: &[OsString]) -> Option<Self> {
        let (problem, input) = match words {
            [command, problem] if command == "answer" => (problem, None),
            [command, problem, input] if command == "answer" => (problem, Some(input)),
            _ => return None,
        };
        let is_file = |word: &OsString| {
            word == "-" || word.as_encoded_bytes().first().is_some_and(|&byte| byte != b'-')
        };
        let problem = clap::ValueEnum::from_str(problem.to_str()?, false).ok()?;
        input.is_none_or(is_file).then(|| Self { problem, input: input.map(PathBuf::from) })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (name, input) = open(args.input.as_deref())?;
    if args.problem == Preset::Descent {
        super::footprint::forget_start_up();
    }
    let answer = solve(args.problem, input).context(name)?;
    output::print(|out| answer.write(out))?;
    Ok(match answer {
        Answer::Path(solution) => {
            if !solution.is_optimal() {
                let (total, bound) = (solution.total(), solution.bound());
                output::tell(format_args!(
                    "note: this path is not proven best: its total is {total}, and no path beats {bound}"
                ));
            }
            output::exit_code(Some(&solution))
        }
        Answer::Totals(_) => ExitCode::SUCCESS,
    })
}

/// An input's name for messages, and its bytes.
pub fn open(path: Option<&Path>) -> Result<(String, Source)> {
    let path = path.unwrap_or(Path::new("-"));
    Ok((input::name(path), Source::open(path)?.0))
}

/// A whole input, for the commands that need its paths as well as its totals.
pub fn read(preset: Preset, path: Option<&Path>) -> Result<(Ints, Size)> {
    let (name, input) = open(path)?;
    let read = ContestReader::new(input, preset.header()).and_then(|reader| {
        let size = reader.shape();
        Ok((reader.read_all()?, size))
    });
    read.context(name)
}
