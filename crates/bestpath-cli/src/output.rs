//! Standard output, standard error and exit codes. Nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use bestpath::Solution;

pub const NO_PATH: u8 = 1;
pub const BAD_INPUT: u8 = 2;
pub const BOUNDED: u8 = 3;

/// The exit code of `solve` and `answer`.
pub fn exit_code(solution: Option<&Solution>) -> ExitCode {
    match solution {
        Some(solution) if solution.is_optimal() => ExitCode::SUCCESS,
        Some(_) => ExitCode::from(BOUNDED),
        None => ExitCode::from(NO_PATH),
    }
}

/// Writes a result to standard output. A reader that has gone away is not an error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error.
pub fn tell(message: impl Display) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{message}");
}

/// The formats of a report that has no path in it.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Report {
    Summary,
    Json,
}

/// Writes a line of a summary: a heading, and its text in a column.
pub fn entry(out: &mut dyn Write, heading: &str, text: impl Display) -> io::Result<()> {
    writeln!(out, "{heading:8} {text}")
}

/// A count with its noun: `1 wall`, `2 walls`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
