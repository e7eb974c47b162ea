//! `bestpath check`.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use bestpath_contest::grade::{Grade, Mark, Reference};
use bestpath_contest::preset::Preset;
use bestpath_io::write::OutputFile;

use super::answer;
use crate::output;

/// The exit code when the fault is not the output's, usage errors included.
const FAILURE: u8 = 3;

pub const USAGE: &str = "bestpath check <PROBLEM> <INPUT> <OUTPUT> [ANSWER]
       bestpath check <PROBLEM> --protocol kattis <INPUT> <ANSWER> <FEEDBACK_DIR> < OUTPUT";

pub const HELP: &str = "\
Exit codes: 0 accepted, 1 wrong answer, 2 unreadable output, 3 a bad INPUT, a wrong ANSWER or bad usage.
With --protocol kattis: 42 accepted, 43 rejected, 3 as above.

Examples:
  bestpath check coaster input.txt output.txt
  ./solution < input.txt | bestpath check robot input.txt -
  oj test --judge-command 'bestpath check coaster'";

#[derive(clap::Args)]
pub struct Args {
    problem: Preset,
    /// The files, in the protocol's order; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose arguments and exit codes to use
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    Testlib,
    Kattis,
}

pub fn run(args: &Args) -> ExitCode {
    CHECKING.store(true, Ordering::Relaxed);
    ExitCode::from(follow_protocol(args).unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
        FAILURE
    }))
}

static CHECKING: AtomicBool = AtomicBool::new(false);

/// The exit code of a failure that has no caller to go to. To those of `check`, a 2 would blame the output.
pub fn failure_code() -> u8 {
    if CHECKING.load(Ordering::Relaxed) { FAILURE } else { output::BAD_INPUT }
}

/// Ends the process as clap would, but with the [`failure_code`].
pub fn exit_on_usage(error: &clap::Error, words: &[OsString]) -> ! {
    CHECKING.store(words.get(1).is_some_and(|word| word == "check"), Ordering::Relaxed);
    // A closed pipe keeps the exit code.
    let _ = error.print();
    std::process::exit(if error.use_stderr() { failure_code().into() } else { 0 })
}

fn follow_protocol(args: &Args) -> Result<u8> {
    let (grade, feedback) = match (args.protocol, &args.files[..]) {
        (Protocol::Testlib, [input, output]) => (check(args.problem, input, output, None)?, None),
        (Protocol::Testlib, [input, output, answer]) => {
            (check(args.problem, input, output, Some(answer))?, None)
        }
        (Protocol::Kattis, [input, answer, folder]) => {
            let feedback = OutputFile::create(&folder.join("judgemessage.txt"), &[input, answer])?;
            (check(args.problem, input, Path::new("-"), Some(answer))?, Some(feedback))
        }
        _ => bail!("that is the wrong number of files\n\nUsage: {USAGE}"),
    };
    let (verdict, testlib, kattis) = match grade.mark {
        Mark::Right => ("accepted", 0, 42),
        Mark::Wrong => ("wrong answer", 1, 43),
        Mark::Unreadable => ("unreadable output", 2, 43),
        Mark::Undecided => bail!("no verdict: {}", grade.reason),
    };
    let message = format!("{verdict}: {}\n", grade.reason);
    output::print(|out| out.write_all(message.as_bytes()))?;
    let Some(feedback) = feedback else { return Ok(testlib) };
    feedback.commit(|out| out.write_all(message.as_bytes()))?;
    Ok(kattis)
}

fn check(preset: Preset, input: &Path, output: &Path, answer: Option<&Path>) -> Result<Grade> {
    let from_stdin = [input, output].into_iter().chain(answer).filter(|file| file.as_os_str() == "-").count();
    ensure!(from_stdin < 2, "only one of the files can be standard input");
    let (values, (rows, cols)) = answer::read(preset, Some(input))?;
    let reference = Reference::new(preset, values.as_grid(rows, cols)?)?;
    // Room for a path through every cell in UTF-16, and for a great deal of white space.
    let longest = 2 * (rows * cols) as u64 + (16 << 20);

    let mut grade = match read(output, longest) {
        Ok(text) => reference.grade(&text)?,
        Err(error) => Grade::new(Mark::Unreadable, format!("{error:#}")),
    };
    let Some(answer) = answer else { return Ok(grade) };
    let mut expected = reference.grade(&read(answer, longest)?)?;
    reference.weigh(&mut grade, &mut expected);
    if matches!(expected.mark, Mark::Wrong | Mark::Unreadable) {
        bail!("the answer file {} is wrong: {}", answer.display(), expected.reason);
    }
    Ok(grade)
}

fn read(path: &Path, longest: u64) -> Result<Vec<u8>> {
    let (name, file) = answer::open(Some(path))?;
    let mut text = Vec::new();
    file.take(longest + 1).read_to_end(&mut text).with_context(|| format!("cannot read {name}"))?;
    ensure!(text.len() as u64 <= longest, "{name} is far longer than any answer");
    Ok(text)
}
