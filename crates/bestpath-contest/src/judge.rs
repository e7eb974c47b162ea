//! Judges a program: runs it on a suite up to its first failure, shrinks that input, and looks for the mistake.
//!
//! A [`Runner`] says how the program is run. The command starts a process, and the web page sends a message to a
//! worker. The page cannot block while it waits for the reply, so the judge is `async`.

use std::time::Duration;

use anyhow::{Result, bail};
use bestpath_base::clock::Stopwatch;

use crate::grade::{AnswerKey, Correctness, Grade};
use crate::hint::{self, Outcome};
use crate::input::Input;
use crate::language::Language;
use crate::say;
use crate::shrink::shrink;
use crate::spec::Spec;
use crate::suite::Test;
use crate::variation::Variation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    Crash,
    CompileError,
}

impl Verdict {
    pub fn name(self, language: Language) -> String {
        match self {
            Self::Accepted => say!(language, "accepted", "정답"),
            Self::WrongAnswer => say!(language, "wrong answer", "오답"),
            Self::TimeLimit => say!(language, "time limit", "시간 초과"),
            Self::MemoryLimit => say!(language, "memory limit", "메모리 초과"),
            Self::Crash => say!(language, "crash", "런타임 오류"),
            Self::CompileError => say!(language, "compile error", "컴파일 오류"),
        }
    }
}

/// Why a run fails, whatever it has printed.
pub struct Rejection {
    pub verdict: Verdict,
    pub reason: String,
}

impl Rejection {
    pub fn too_slow(limit: Duration, language: Language) -> Self {
        let seconds = limit.as_secs_f64();
        let reason = say!(
            language,
            "it was still running after {seconds} s",
            "{seconds}초가 지나도 끝나지 않았습니다"
        );
        Self { verdict: Verdict::TimeLimit, reason }
    }

    pub fn too_much_output(most_bytes: u64, language: Language) -> Self {
        let most = most_bytes >> 20;
        let reason = say!(language, "it printed more than {most} MB", "출력이 {most} MB보다 깁니다");
        Self { verdict: Verdict::WrongAnswer, reason }
    }
}

/// One run of a program.
pub trait Run {
    fn output(&self) -> &[u8];
    fn time(&self) -> Duration;
}

/// Runs one program.
pub trait Runner {
    type Run: Run;

    fn time_limit(&self) -> Duration;

    /// The right answer to an input.
    fn key(&self, input: &Input) -> Result<AnswerKey>;

    /// A `timeout` takes the place of the time limit.
    fn run(
        &self,
        input: &str,
        timeout: Option<Duration>,
    ) -> impl Future<Output = Result<(Self::Run, Option<Rejection>)>>;
}

/// An input with its text and its right answer.
pub struct Trial {
    input: Input,
    text: String,
    key: AnswerKey,
}

impl Trial {
    pub fn new(spec: &Spec, key: AnswerKey, input: Input) -> Result<Self> {
        Ok(Self { text: input.to_text(spec)?, key, input })
    }
}

/// A run of a program on one input, with its verdict.
pub struct TestResult<R> {
    pub input: Input,
    pub run: R,
    pub verdict: Verdict,
    pub grade: Grade,
}

/// The first case that a program failed.
pub struct Failure<R> {
    /// The index of the case.
    pub case: usize,
    pub original: TestResult<R>,
    pub shrunk: Option<TestResult<R>>,
    pub mistake: Option<Variation>,
}

impl<R> Failure<R> {
    pub fn new(case: usize, original: TestResult<R>) -> Self {
        Self { case, original, shrunk: None, mistake: None }
    }

    /// The failed run with the simplest input.
    pub fn simplest(&self) -> &TestResult<R> {
        self.shrunk.as_ref().unwrap_or(&self.original)
    }
}

/// How far the judge has come.
pub enum Event<'a, R> {
    /// The program has passed the case with this index.
    Passed(usize, &'a TestResult<R>),
    /// The input will be shrunk next.
    Failed(&'a Failure<R>),
    /// The mistake will be looked for next.
    Shrunk(&'a Failure<R>),
}

pub struct Judge<'a, P> {
    pub spec: &'a Spec,
    pub language: Language,
    pub runner: P,
    /// How long to look for a simpler input, and how long for the mistake.
    pub shrink_time: Duration,
    pub hint_time: Duration,
}

impl<P: Runner> Judge<'_, P> {
    /// Returns `None` if the program passes all the tests.
    pub async fn run(
        &self,
        tests: &[Test<'_>],
        mut notify: impl FnMut(Event<P::Run>),
    ) -> Result<Option<Failure<P::Run>>> {
        let mut slowest = Duration::ZERO;
        for (case, test) in tests.iter().enumerate() {
            let result = self.test_input(test.input()?, None).await?;
            if result.verdict == Verdict::Accepted {
                slowest = slowest.max(result.run.time());
                notify(Event::Passed(case, &result));
                continue;
            }
            let mut failure = Failure::new(case, result);
            notify(Event::Failed(&failure));
            failure.shrunk = self.shrink(&failure.original, slowest).await?;
            notify(Event::Shrunk(&failure));
            failure.mistake = self.find_mistake(&failure, tests).await?;
            return Ok(Some(failure));
        }
        Ok(None)
    }

    pub async fn test(&self, trial: &Trial, timeout: Option<Duration>) -> Result<TestResult<P::Run>> {
        let (run, rejection) = self.runner.run(&trial.text, timeout).await?;
        let (verdict, grade) = match rejection {
            Some(Rejection { verdict, reason }) => (verdict, Grade::new(Correctness::Wrong, reason)),
            None => {
                let grade = trial.key.grade(self.spec, run.output(), self.language)?;
                match (grade.correctness, trial.input.size()) {
                    (Correctness::Right, _) => (Verdict::Accepted, grade),
                    (Correctness::Undecided, (rows, cols)) => {
                        bail!("no verdict on a {rows}x{cols} input: {}", grade.reason)
                    }
                    _ => (Verdict::WrongAnswer, grade),
                }
            }
        };
        Ok(TestResult { input: trial.input.clone(), run, verdict, grade })
    }

    async fn test_input(&self, input: Input, timeout: Option<Duration>) -> Result<TestResult<P::Run>> {
        self.test(&Trial::new(self.spec, self.runner.key(&input)?, input)?, timeout).await
    }

    /// A simpler input with the same verdict, if one is found in time. `slowest` is the longest run that passed.
    async fn shrink(
        &self,
        failed: &TestResult<P::Run>,
        slowest: Duration,
    ) -> Result<Option<TestResult<P::Run>>> {
        // Waiting out the whole limit on each try would allow two tries. So a run that is far slower than
        // any that passed counts as a hang, and only the final input gets the whole limit.
        let hangs = failed.verdict == Verdict::TimeLimit;
        let (mut timeout, mut budget) = (self.runner.time_limit(), self.shrink_time);
        if hangs {
            budget = budget.saturating_sub(timeout);
            timeout = timeout.min(Duration::from_millis(200).max(4 * slowest));
        }
        let (started, mut smallest) = (Stopwatch::start(), None);
        // The search ends with `Err(None)` when its time is up.
        let search = shrink(self.spec, failed.input.clone(), async |input| {
            let time_left =
                Duration::try_from_secs_f64(budget.as_secs_f64() - started.seconds()).unwrap_or_default();
            if time_left < if hangs { timeout } else { Duration::from_millis(1) } {
                return Err(None);
            }
            let result = self.test_input(input.clone(), Some(timeout.min(time_left))).await?;
            let fails = result.verdict == failed.verdict;
            if fails {
                smallest = Some(result);
            }
            Ok(fails)
        });
        if let Err(Some(error)) = search.await {
            return Err(error);
        }
        if let Some(result) = smallest.take_if(|_| hangs) {
            smallest = Some(self.test_input(result.input, None).await?)
                .filter(|again| again.verdict == failed.verdict);
        }
        Ok(smallest)
    }

    async fn find_mistake(&self, failure: &Failure<P::Run>, tests: &[Test<'_>]) -> Result<Option<Variation>> {
        if failure.original.verdict != Verdict::WrongAnswer {
            return Ok(None);
        }
        let results = [&failure.original].into_iter().chain(&failure.shrunk);
        let failures: Vec<_> = results.map(|result| (&result.input, result.run.output())).collect();
        let started = Stopwatch::start();
        let run = async |input: &Input| {
            if started.seconds() > self.hint_time.as_secs_f64() {
                return Ok(Outcome::OutOfTime);
            }
            let (run, rejection) = self.runner.run(&input.to_text(self.spec)?, None).await?;
            Ok(match rejection.map(|rejection| rejection.verdict) {
                Some(Verdict::TimeLimit | Verdict::MemoryLimit) => Outcome::Stopped,
                Some(_) => Outcome::Crashed,
                None => Outcome::Printed(run.output().into()),
            })
        };
        hint::find(self.spec, &failures, (tests, failure.case), run).await
    }
}
