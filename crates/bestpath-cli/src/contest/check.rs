//! `bestpath check`.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use bestpath_contest::grade::{Correctness, Grade};
use bestpath_contest::judge::Verdict;
use bestpath_contest::say;
use bestpath_contest::spec::Question;
use bestpath_io::write::OutputFile;

use super::answer;
use super::problem::{Contest, ProblemArg};
use crate::output;

/// The exit code when the fault is not the output's, usage errors included.
const FAILURE: u8 = 3;

pub const USAGE: &str = "bestpath check <PROBLEM> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]]
       bestpath check <PROBLEM> --protocol kattis <INPUT> <ANSWER> <FEEDBACK_DIR> [ARGUMENT]... < OUTPUT";

pub const HELP: &str = "\
Exit codes: 0 accepted, 1 wrong answer, 2 unreadable output, 3 a bad INPUT, a wrong ANSWER or bad usage.
With --protocol kattis: 42 accepted, 43 rejected, 3 as above.

Examples:
  bestpath check coaster input.txt output.txt
  ./solution < input.txt | bestpath check robot input.txt -
  oj test --judge-command 'bestpath check coaster'";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// The files, in the protocol's order; - is standard input
    #[arg(required = true, value_name = "FILE", allow_negative_numbers = true)]
    files: Vec<PathBuf>,
    /// Whose arguments and exit codes to use
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,
    #[arg(long, hide = true)]
    appes: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Protocol {
    Testlib,
    Kattis,
}

pub fn run(args: &Args) -> ExitCode {
    IS_CHECK_COMMAND.store(true, Ordering::Relaxed);
    ExitCode::from(follow_protocol(args).unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
        FAILURE
    }))
}

static IS_CHECK_COMMAND: AtomicBool = AtomicBool::new(false);

/// The exit code for bad usage or a lack of memory. Under `check` it cannot be 2, which means an unreadable output.
pub fn failure_code() -> u8 {
    if IS_CHECK_COMMAND.load(Ordering::Relaxed) { FAILURE } else { output::BAD_INPUT }
}

/// Ends the process as clap would, but with the [`failure_code`].
pub fn exit_on_usage(error: &clap::Error, words: &[OsString]) -> ! {
    IS_CHECK_COMMAND.store(words.get(1).is_some_and(|word| word == "check"), Ordering::Relaxed);
    // A closed pipe must not change the exit code.
    let _ = error.print();
    std::process::exit(if error.use_stderr() { failure_code().into() } else { 0 })
}

/// The command line, with testlib's `-appes` changed to `--appes`, the form that clap can parse.
pub fn with_testlib_flag(words: &[OsString]) -> impl Iterator<Item = &OsStr> {
    let checks = words.get(1).is_some_and(|word| word == "check");
    words.iter().map(
        move |word| if checks && word.eq_ignore_ascii_case("-appes") { "--appes".as_ref() } else { &**word },
    )
}

fn follow_protocol(args: &Args) -> Result<u8> {
    let (input, output, answer, report) = match (args.protocol, &args.files[..]) {
        (Protocol::Testlib, [input, output, rest @ ..]) if rest.len() <= 2 => {
            (input, &**output, rest.first(), rest.get(1).cloned())
        }
        // Any further arguments are flags for Kattis's default validator, and the problem already settles those.
        (Protocol::Kattis, [input, answer, folder, ..]) => {
            (input, Path::new("-"), Some(answer), Some(folder.join("judgemessage.txt")))
        }
        _ => bail!("that is the wrong number of files\n\nUsage: {USAGE}"),
    };
    let (answer, problem) = (answer.map(PathBuf::as_path), args.problem.file());
    let inputs: Vec<_> = [input, output].into_iter().chain(answer).chain(problem).collect();
    let report = report.map(|file| OutputFile::create(&file, &inputs)).transpose()?;

    let grade = args.problem.load().and_then(|contest| check(&contest, input, output, answer));
    let language = args.problem.lang;
    let (verdict, outcome, codes) = match grade.as_ref().map(|grade| grade.correctness) {
        Ok(Correctness::Right) => (Verdict::Accepted.name(language), "accepted", [0, 42]),
        Ok(Correctness::Wrong) => (Verdict::WrongAnswer.name(language), "wrong-answer", [1, 43]),
        Ok(Correctness::Unreadable) => {
            (say!(language, "unreadable output", "출력 형식 오류"), "presentation-error", [2, 43])
        }
        Ok(Correctness::Undecided) => {
            (say!(language, "error: no verdict", "error: 판정할 수 없음"), "fail", [FAILURE; 2])
        }
        Err(_) => ("error".into(), "fail", [FAILURE; 2]),
    };
    let reason = grade.map_or_else(|error| format!("{error:#}"), |grade| grade.reason);
    let (message, code) = (format!("{verdict}: {reason}"), codes[args.protocol as usize]);
    match code {
        FAILURE => output::tell(&message),
        _ => output::print(|out| writeln!(out, "{message}"))?,
    }
    if let Some(report) = report {
        let text = if args.appes { as_xml(outcome, &reason) } else { message };
        report.commit(|out| writeln!(out, "{text}"))?;
    }
    Ok(code)
}

/// A report in testlib's XML. It is all ASCII, so that it is valid in the encoding that testlib declares.
fn as_xml(outcome: &str, reason: &str) -> String {
    let escape = |letter: char| match letter {
        _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => " ".into(),
        '&' | '<' | '>' | '\u{80}'.. => format!("&#{};", u32::from(letter)),
        _ => letter.to_string(),
    };
    let text: String = reason.chars().map(escape).collect();
    format!(r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">{text}</result>"#)
}

fn check(contest: &Contest, input: &Path, output: &Path, answer: Option<&Path>) -> Result<Grade> {
    let from_stdin = [input, output].into_iter().chain(answer).filter(|file| file.as_os_str() == "-").count();
    ensure!(from_stdin < 2, "only one of the files can be standard input");
    let (spec, language, input) = (&contest.spec, contest.language, answer::read(contest, input)?);
    let key = contest.checked_key(&input)?;
    // This allows a path through every cell in UTF-16, and a great deal of white space.
    let max_bytes = 2 * spec.most_output()
        + if spec.output.question == Question::Moves {
            16 * input.cell_count() as u64
        } else {
            4 * key.text.len() as u64
        };

    let mut grade = match read(output, max_bytes) {
        Ok(text) => key.grade(spec, &text, language)?,
        Err(error) => Grade::new(Correctness::Unreadable, format!("{error:#}")),
    };
    let Some(answer) = answer else { return Ok(grade) };
    let text = read(answer, max_bytes)?;
    // Judges pass an empty file where the checker needs no answer.
    if encoding_rs::UTF_8.decode(&text).0.trim().is_empty() {
        return Ok(grade);
    }
    let mut expected = key.grade(spec, &text, language)?;
    key.compare_undecided(&mut grade, &mut expected, language);
    if matches!(expected.correctness, Correctness::Wrong | Correctness::Unreadable) {
        let (name, reason) = (answer.display(), expected.reason);
        bail!(say!(
            language,
            "the answer file {name} is wrong: {reason}",
            "정답 파일({name})이 틀렸습니다: {reason}"
        ));
    }
    Ok(grade)
}

fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let (name, file) = answer::open(Some(path))?;
    let mut text = Vec::new();
    file.take(max_bytes + 1).read_to_end(&mut text).with_context(|| format!("cannot read {name}"))?;
    ensure!(text.len() as u64 <= max_bytes, "{name} is far longer than any answer");
    Ok(text)
}
