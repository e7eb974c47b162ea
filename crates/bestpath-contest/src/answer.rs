//! The answer to an input.

use std::io::{self, Read};

use anyhow::{Context, Result};
use bestpath::{Goal, Moves, Number, Problem, Solution, Stream};
use bestpath_io::ints::ContestReader;
use bestpath_io::write::write_moves;

use crate::preset::Preset;

pub(crate) const NO_WALLS: &str = "a grid without walls has a path";

/// What a contest problem asks for.
pub enum Answer {
    Path(Solution),
    /// The maximum, then for `descent` the minimum.
    Totals(Vec<Number>),
}

/// Only `coaster` needs the whole input at once.
pub fn solve(preset: Preset, input: impl Read) -> Result<Answer> {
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
            Self::Path(solution) => write_moves(out, solution.path(), &Moves::FOUR.into(), false),
            Self::Totals(totals) => {
                writeln!(out, "{}", totals.iter().map(Number::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}
