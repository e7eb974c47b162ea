//! Standard output, standard error and exit codes. Nothing here panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use bestpath::{Number, Solution};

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

/// Rounds a float to about seven digits, so that it can be read while it changes.
pub fn brief(number: Number) -> Number {
    match number {
        Number::Float(x) if x.abs() >= 1e6 => Number::Float(x.round()),
        Number::Float(x) => format!("{x:.6e}").parse().unwrap_or(number),
        Number::Int(_) => number,
    }
}

/// How far a total is from a bound, as `, gap 1.25%`, rounded up. The text is empty if the bound is 0.
pub fn gap(total: Number, bound: Number) -> String {
    let ratio = ((bound.to_f64() - total.to_f64()) / bound.to_f64()).abs();
    if ratio.is_finite() { format!(", gap {:.2}%", (ratio * 1e4).ceil() / 100.0) } else { String::new() }
}
