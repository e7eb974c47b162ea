//! Drives the judge from the page's messages.
//!
//! The judge is a future that waits whenever it needs a run of the program. The reply to the page then asks for that
//! run, and the page's next request brings its result and polls the future again.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Context as _, Result};
use bestpath_contest::grade::AnswerKey;
use bestpath_contest::input::Input;
use bestpath_contest::judge::{self, Event, Judge, Rejection, Runner, Verdict};
use bestpath_contest::language::Language;
use bestpath_contest::say;
use bestpath_contest::spec::Spec;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Reply, course, report, wire};

/// A browser is slower than the command. The page shows the verdict meanwhile, so the learner need not wait for these.
const SHRINK_TIME: Duration = Duration::from_secs(15);
const HINT_TIME: Duration = Duration::from_secs(30);

/// How a run of the program has ended.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    seconds: f64,
    timed_out: bool,
    /// The error that the program threw.
    crash: Option<String>,
    /// What it wrote to standard error.
    pub log: String,
}

pub struct Run {
    pub output: Vec<u8>,
    pub ending: Ending,
}

impl judge::Run for Run {
    fn output(&self) -> &[u8] {
        &self.output
    }

    fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.ending.seconds).unwrap_or_default()
    }
}

impl Run {
    pub fn rejection(&self, spec: &Spec, language: Language) -> Option<Rejection> {
        if self.ending.timed_out {
            Some(Rejection::too_slow(judge::Run::time(self), language))
        } else if self.output.len() as u64 > spec.most_output() {
            Some(Rejection::too_much_output(spec.most_output(), language))
        } else {
            let error = self.ending.crash.as_ref()?;
            let reason = say!(language, "it threw an error: {error}", "오류가 발생했습니다: {error}");
            Some(Rejection { verdict: Verdict::Crash, reason })
        }
    }
}

/// Where the waiting judge leaves what it asks of the page, and finds the result.
#[derive(Default)]
struct Mailbox {
    request: Cell<Option<Reply>>,
    result: Cell<Option<Run>>,
}

struct PageRunner {
    spec: &'static Spec,
    time_limit: Duration,
    mailbox: Rc<Mailbox>,
}

impl Runner for PageRunner {
    type Run = Run;

    fn time_limit(&self) -> Duration {
        self.time_limit
    }

    fn key(&self, input: &Input) -> Result<AnswerKey> {
        AnswerKey::new(self.spec, input)
    }

    async fn run(&self, input: &str, timeout: Option<Duration>) -> Result<(Run, Option<Rejection>)> {
        let seconds = timeout.unwrap_or(self.time_limit).as_secs_f64();
        let request = json!({"stage": "run", "seconds": seconds, "mostOutput": self.spec.most_output()});
        self.mailbox.request.set(Some((request, input.into())));
        let run = poll_fn(|_| self.mailbox.result.take().map_or(Poll::Pending, Poll::Ready)).await;
        let rejection = run.rejection(self.spec, Language::En);
        Ok((run, rejection))
    }
}

#[derive(Default)]
pub struct Judging {
    verdict: Option<Pin<Box<dyn Future<Output = Result<Value>>>>>,
    mailbox: Rc<Mailbox>,
}

impl Judging {
    pub fn start(&mut self, problem: &str, seconds: f64) -> Result<Reply> {
        let (spec, tests) = (course::spec(problem)?, course::suite(problem)?);
        let runner = PageRunner {
            spec,
            time_limit: Duration::try_from_secs_f64(seconds)?,
            mailbox: self.mailbox.clone(),
        };
        let judge =
            Judge { spec, language: Language::En, runner, shrink_time: SHRINK_TIME, hint_time: HINT_TIME };
        self.verdict = Some(Box::pin(async move {
            let cases = tests.len();
            let failed = |stage: &str, failure: &judge::Failure<Run>| {
                let report = report::on_failure(spec, failure, &tests[failure.case])?;
                anyhow::Ok(json!({"stage": stage, "passed": failure.case, "cases": cases, "report": report}))
            };
            let notify = |event: Event<Run>| {
                let progress = match event {
                    Event::Passed(case, _) => {
                        Ok(json!({"stage": "testing", "passed": case + 1, "cases": cases}))
                    }
                    Event::Failed(failure) => failed("shrinking", failure),
                    Event::Shrunk(failure) => failed("hinting", failure),
                };
                // If a report cannot be made, the last one fails too and tells the page why.
                progress.into_iter().for_each(|progress| wire::send(false, &(progress, Vec::new())));
            };
            match judge.run(&tests, notify).await? {
                Some(failure) => failed("done", &failure),
                None => Ok(json!({"stage": "done", "passed": cases, "cases": cases})),
            }
        }));
        self.poll()
    }

    pub fn resume(&mut self, ending: Ending, output: &[u8]) -> Result<Reply> {
        self.mailbox.result.set(Some(Run { output: output.into(), ending }));
        self.poll()
    }

    fn poll(&mut self) -> Result<Reply> {
        let mut verdict = self.verdict.take().context("no program is being judged")?;
        if let Poll::Ready(last) = verdict.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return Ok((last?, Vec::new()));
        }
        self.verdict = Some(verdict);
        self.mailbox.request.take().context("the judge waits for no run")
    }
}
