//! A program's results on all the cases.

use std::time::Duration;

use anyhow::Result;
use bestpath_contest::judge::{Event, Failure};
use bestpath_contest::say;
use bestpath_contest::suite::Test;

use super::excerpt::printable;
use super::growth;
use super::launch::{Program, Run, Usage};
use super::verdict::{TestResult, Verdict, judge_of};
use crate::contest::problem::Contest;
use crate::progress;

#[derive(Default)]
pub struct Submission {
    pub name: String,
    /// `None` if it did not compile.
    pub program: Option<Program>,
    pub compile_error: Option<String>,
    /// Whether it must pass [`growth::check`] too, once it has passed every case.
    pub checks_growth: bool,
    pub passed: usize,
    /// The most time and memory of any case.
    pub usage: Usage,
    /// The time and the index of the slowest case that it passed.
    pub slowest: (Duration, usize),
    pub failure: Option<Failure<Run>>,
    /// A sentence on the likely mistake.
    pub hint: Option<String>,
}

impl Submission {
    /// The results may come in any order.
    pub fn record(&mut self, case: usize, result: TestResult) {
        if result.verdict == Verdict::Accepted {
            return self.record_pass(case, &result);
        }
        self.usage = self.usage.max(result.run.usage);
        if self.failure.as_ref().is_none_or(|failure| case < failure.case) {
            self.failure = Some(Failure::new(case, result));
        }
    }

    fn record_pass(&mut self, case: usize, result: &TestResult) {
        self.usage = self.usage.max(result.run.usage);
        self.passed += 1;
        self.slowest = self.slowest.max((result.run.usage.time, case));
    }

    /// Runs it up to its first failure, shrinks that input, and looks for the mistake.
    pub fn judge_alone(&mut self, contest: &Contest, tests: &[Test]) -> Result<()> {
        let (Some(program), language, name) = (self.program.clone(), contest.language, printable(&self.name))
        else {
            return Ok(());
        };
        let progress = progress::counter(tests.len(), &say!(language, "judging {name}", "{name} 채점 중"))?;
        let failure = pollster::block_on(judge_of(contest, &program).run(tests, |event| match event {
            Event::Passed(case, result) => {
                self.record_pass(case, result);
                progress.inc(1);
            }
            Event::Failed(failure) => {
                let verdict = failure.original.verdict.name(language);
                self.usage = self.usage.max(failure.original.run.usage);
                progress.set_message(say!(
                    language,
                    "{verdict}; shrinking the input",
                    "{verdict}. 입력을 줄이는 중"
                ));
            }
            Event::Shrunk(failure) => {
                let verdict = failure.original.verdict.name(language);
                progress.set_message(say!(
                    language,
                    "{verdict}; looking for the mistake",
                    "{verdict}. 원인을 찾는 중"
                ));
            }
        }))?;
        self.hint = failure.as_ref().and_then(|failure| Some(failure.mistake?.hint(&contest.spec, language)));
        self.failure = failure;
        Ok(())
    }

    /// `is_alone` says that `passed` counts only the cases before a failure.
    pub fn check_growth(&mut self, contest: &Contest, tests: &[Test], is_alone: bool) -> Result<()> {
        let (time, case) = self.slowest;
        if let (true, None, Some(program)) = (self.checks_growth, &self.failure, &self.program)
            && let Test::Generated(recipe, _) = tests[case]
            && let Some(original) = growth::check(contest, program, recipe, time)?
        {
            self.passed = if is_alone { case } else { self.passed - 1 };
            self.failure = Some(Failure::new(case, original));
        }
        Ok(())
    }

    /// The failed run with the simplest input.
    pub fn counterexample(&self) -> Option<&TestResult> {
        self.failure.as_ref().map(Failure::simplest)
    }

    pub fn verdict(&self) -> Verdict {
        let of_runs = self.counterexample().map_or(Verdict::Accepted, |result| result.verdict);
        if self.compile_error.is_some() { Verdict::CompileError } else { of_runs }
    }

    /// Why it was rejected, in one line.
    pub fn reason(&self) -> Option<&str> {
        let Some(message) = &self.compile_error else {
            return self.counterexample().map(|result| &*result.grade.reason);
        };
        message.lines().find(|line| line.to_lowercase().contains("error")).or(message.lines().next())
    }
}
