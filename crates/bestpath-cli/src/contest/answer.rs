//! `bestpath answer`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath::{Goal, Number, Problem, Solution, Stream};
use bestpath_io::plain::ContestReader;

use super::preset::Preset;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    problem: Preset,
    /// The input file; standard input if it is missing or -
    input: Option<PathBuf>,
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
        Answer::Path(solution) => output::exit_code(Some(&solution)),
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

pub fn solve(preset: Preset, input: impl Read) -> Result<Answer> {
    const NO_WALLS: &str = "a grid without walls has a path";
    let mut reader = ContestReader::new(input, preset.header())?;
    let (rows, cols) = reader.shape();
    let goals: &[Goal] = match preset {
        Preset::Robot => &[Goal::Max],
        Preset::Descent => &[Goal::Max, Goal::Min],
        Preset::Coaster => {
            let (values, rules) = (reader.read_all()?, preset.rules(Goal::Max));
            let solution = Problem::new(values.as_grid(rows, cols)?, &rules)?.solve()?;
            return solution.map(Answer::Path).context(NO_WALLS);
        }
    };
    let mut streams = Vec::new();
    while let Some(block) = reader.next_block()? {
        // Only a whole row proves that the declared width is worth its memory.
        if streams.is_empty() {
            streams =
                goals.iter().map(|&goal| Stream::new(&preset.rules(goal), cols)).collect::<Result<_, _>>()?;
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
            Self::Path(solution) => {
                for (step, count) in solution.path().runs() {
                    let letter = bestpath::Moves::toward(step).map_or(String::new(), |m| m.to_string());
                    out.write_all(letter.repeat(count).as_bytes())?;
                }
                writeln!(out)
            }
            Self::Totals(totals) => {
                writeln!(out, "{}", totals.iter().map(Number::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}
