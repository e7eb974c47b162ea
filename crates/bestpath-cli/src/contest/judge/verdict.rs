//! The verdict on one run of a process.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use bestpath_contest::grade::AnswerKey;
use bestpath_contest::input::Input;
pub use bestpath_contest::judge::Verdict;
use bestpath_contest::judge::{self, Judge, Rejection, Runner, Trial};
use bestpath_contest::language::Language;
use bestpath_contest::say;

use super::clock::Clock;
use super::excerpt::printable;
use super::launch::{Limits, Program, Run};
use crate::contest::problem::Contest;

const SHRINK_TIME: Duration = Duration::from_secs(10);
const HINT_TIME: Duration = Duration::from_secs(6);

pub type TestResult = judge::TestResult<Run>;

/// Runs a program as a process, under its limits.
pub struct ProcessRunner<'a> {
    contest: &'a Contest,
    program: &'a Program,
}

pub fn judge_of<'a>(contest: &'a Contest, program: &'a Program) -> Judge<'a, ProcessRunner<'a>> {
    Judge {
        spec: &contest.spec,
        language: contest.language,
        runner: ProcessRunner { contest, program },
        shrink_time: SHRINK_TIME,
        hint_time: HINT_TIME,
    }
}

pub fn trial(contest: &Contest, input: Input) -> Result<Trial> {
    Trial::new(&contest.spec, contest.key(&input)?, input)
}

pub fn test(contest: &Contest, program: &Program, trial: &Trial) -> Result<TestResult> {
    pollster::block_on(judge_of(contest, program).test(trial, None))
}

impl judge::Run for Run {
    fn output(&self) -> &[u8] {
        &self.stdout
    }

    fn time(&self) -> Duration {
        self.usage.time
    }
}

impl Runner for ProcessRunner<'_> {
    type Run = Run;

    fn time_limit(&self) -> Duration {
        self.program.limits.time
    }

    fn key(&self, input: &Input) -> Result<AnswerKey> {
        self.contest.key(input)
    }

    async fn run(&self, input: &str, timeout: Option<Duration>) -> Result<(Run, Option<Rejection>)> {
        let usual = self.program.limits;
        let limits = timeout.map_or(usual, |time| Limits { time, clock: Clock::Wall, ..usual });
        let program = Program { limits, ..self.program.clone() };
        let run = program.run(|file| file.write_all(input.as_bytes()))?;
        let rejection = rejection(&program, &run, self.contest.language);
        Ok((run, rejection))
    }
}

/// Why a run fails, whatever it has printed.
fn rejection(program: &Program, run: &Run, language: Language) -> Option<Rejection> {
    let (limits, is_built_here) = (program.limits, program.folder.is_some());
    // A program that is stopped at a limit also looks like a crash, so the limits are checked first.
    if let Some(limit) = limits.megabytes
        && limits.is_over_memory(run.usage.peak_bytes)
    {
        let reason = say!(language, "it used more than {limit} MB", "메모리를 {limit} MB보다 많이 썼습니다");
        Some(Rejection { verdict: Verdict::MemoryLimit, reason })
    } else if run.stdout.len() as u64 > limits.output_bytes {
        Some(Rejection::too_much_output(limits.output_bytes, language))
    } else if run.usage.time >= limits.time {
        Some(Rejection::too_slow(limits.time, language))
    } else if run.failure.is_some() && is_built_here && run.stderr.contains("OutOfMemoryError") {
        let reason = say!(
            language,
            "it filled the heap that the problem's limit allows",
            "문제의 제한이 허용하는 힙을 다 썼습니다"
        );
        Some(Rejection { verdict: Verdict::MemoryLimit, reason })
    } else {
        let failure = &run.failure.as_ref()?[language as usize];
        let reason = sanitizer_finding(&run.stderr, language).unwrap_or_else(|| failure.clone());
        Some(Rejection { verdict: Verdict::Crash, reason })
    }
}

/// What a sanitizer has found, and in which line of the program.
fn sanitizer_finding(stderr: &str, language: Language) -> Option<String> {
    let after = |mark: &str| stderr.lines().find_map(|line| Some(line.split_once(mark)?.1));
    let finding = after(": runtime error: ").or_else(|| {
        after("Assertion '")
            .filter(|_| stderr.contains("AddressSanitizer"))
            .map(|_| "an index or an iterator is out of range")
    });
    let finding = printable(finding.or_else(|| after("SUMMARY: AddressSanitizer: ")?.split(' ').next())?);
    // The code was built under one of these names.
    let line = ["main.c:", "main.cpp:"]
        .into_iter()
        .find_map(|name| after(name)?.split(|letter: char| !letter.is_ascii_digit()).next());
    let place = line.map(|line| say!(language, " in line {line}", "({line}번째 줄)")).unwrap_or_default();
    Some(say!(
        language,
        "a sanitizer stopped it{place}: {finding}",
        "새니타이저가 오류를 찾았습니다{place}: {finding}"
    ))
}
