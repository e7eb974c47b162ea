//! `bestpath answer`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath_contest::answer::solve;
use bestpath_contest::input::Input;
use bestpath_contest::language::Language;
use bestpath_contest::preset::Preset;
use bestpath_contest::say;

use super::problem::{Contest, ProblemArg};
use crate::input::{self, Source};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// The input file; standard input if it is missing or -
    input: Option<PathBuf>,
}

impl Args {
    /// The arguments of a command line that is just `answer PROBLEM [INPUT]`.
    ///
    /// Building the whole parser takes as long as a contest-sized run, and touches enough of the
    /// program to break the 4 MB limit. Any other command line is left to the parser.
    pub fn parse_simple(words: &[OsString]) -> Option<Self> {
        let (problem, input) = match words {
            [command, problem] if command == "answer" => (problem, None),
            [command, problem, input] if command == "answer" => (problem, Some(input)),
            _ => return None,
        };
        let is_file = |word: &OsString| {
            word == "-" || word.as_encoded_bytes().first().is_some_and(|&byte| byte != b'-')
        };
        let problem = Preset::named(problem.to_str()?)?.into();
        input.is_none_or(is_file).then(|| Self { problem, input: input.map(PathBuf::from) })
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let contest = &args.problem.load()?;
    let (spec, language, path) = (&contest.spec, contest.language, args.input.as_deref());
    if contest.solution_file.is_some() {
        return ask_solution(contest, path);
    }
    let (name, input) = open(path)?;
    // Dropping pages costs some page faults, so it is done only for a problem with a tight memory limit.
    if spec.limits.megabytes < 16.0 {
        super::resident::drop_startup_pages();
    }
    let (answer, unproven) = solve(spec, input, language).with_context(|| shown(name, language))?;
    output::print(|out| out.write_all(&answer))?;
    let Some((total, bound)) = unproven else { return Ok(ExitCode::SUCCESS) };
    output::tell(say!(
        language,
        "note: this path is not proven best: its total is {total}, and no path beats {bound}",
        "참고: 이 경로가 최적이라는 증명은 없습니다. 점수는 {total}이고, {bound}보다 좋은 경로는 없습니다"
    ));
    Ok(ExitCode::from(output::BOUNDED))
}

#[inline(never)]
fn ask_solution(contest: &Contest, path: Option<&Path>) -> Result<ExitCode> {
    let input = read(contest, path.unwrap_or(Path::new("-")))?;
    let key = contest.checked_key(&input)?;
    output::print(|out| out.write_all(key.text.as_bytes())).map(|()| ExitCode::SUCCESS)
}

/// An input's name in the language of the messages.
pub fn shown(name: String, language: Language) -> String {
    if language == Language::Ko && name == input::name(Path::new("-")) {
        "표준 입력".into()
    } else {
        name
    }
}

/// An input's name for messages, and its bytes.
pub fn open(path: Option<&Path>) -> Result<(String, Source)> {
    let path = path.unwrap_or(Path::new("-"));
    Ok((input::name(path), Source::open(path)?.0))
}

/// A whole input, for the commands that need more than its answer.
pub fn read(contest: &Contest, path: &Path) -> Result<Input> {
    let (name, input) = open(Some(path))?;
    Input::read(&contest.spec, input, contest.language).with_context(|| shown(name, contest.language))
}
