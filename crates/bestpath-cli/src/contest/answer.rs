//! `bestpath answer`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath::{Goal, Moves, Number, Problem, Solution, Stream};
use bestpath_io::plain::{ContestReader, Ints};
use bestpath_io::write::write_moves;

use super::preset::{Preset, Size};
use crate::output;

pub const NO_WALLS: &str = "a grid without walls has a path";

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

/// What a contest problem asks for.
pub enum Answer {
    Path(Solution),
    /// The maximum, then for `descent` the minimum.
    Totals(Vec<Number>),
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (name, input) = open(args.input.as_deref())?;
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
pub fn open(path: Option<&Path>) -> Result<(String, Box<dyn Read>)> {
    let Some(path) = path.filter(|&path| path != "-") else {
        return Ok(("standard input".into(), Box::new(io::stdin().lock())));
    };
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok((path.display().to_string(), Box::new(file)))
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

fn solve(preset: Preset, input: impl Read) -> Result<Answer> {
    let mut reader = ContestReader::new(input, preset.header())?;
    let (rows, cols) = reader.shape();
    if preset == Preset::Coaster {
        let (values, rules) = (reader.read_all()?, preset.rules(Goal::Max));
        let solution = Problem::new(values.as_grid(rows, cols)?, &rules)?.solve()?;
        return solution.map(Answer::Path).context(NO_WALLS);
    }
    let mut streams = Vec::new();
    while let Some(block) = reader.next_block()? {
        // Only a whole row proves that the declared width is worth its memory.
        if streams.is_empty() {
            streams = preset
                .goals()
                .iter()
                .map(|&goal| Stream::new(&preset.rules(goal), cols))
                .collect::<Result<_, _>>()?;
        }
        streams.iter_mut().try_for_each(|stream| stream.push(block))?;
    }
    streams
        .into_iter()
        .map(|stream| stream.finish()?.context(NO_WALLS))
        .collect::<Result<_>>()
        .map(Answer::Totals)
}

impl Answer {
    pub fn write(&self, out: &mut dyn io::Write) -> io::Result<()> {
        match self {
            Self::Path(solution) => write_moves(out, solution.path(), Moves::FOUR, false),
            Self::Totals(totals) => {
                writeln!(out, "{}", totals.iter().map(Number::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}
