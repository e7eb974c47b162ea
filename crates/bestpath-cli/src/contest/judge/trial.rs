//! One run of the program, with its verdict.

use std::fmt;

use anyhow::Result;
use bestpath_contest::grade::{Grade, Mark, Reference};
use bestpath_contest::table::Table;

use super::launch::{MOST_OUTPUT, Program, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    Crash,
}

pub struct Trial {
    pub input: Table,
    pub run: Run,
    pub verdict: Verdict,
    pub grade: Grade,
}

impl Trial {
    pub fn new(program: &Program, input: Table) -> Result<Self> {
        let run = program.run(&input)?;
        let failed = |verdict, reason| (verdict, Grade::new(Mark::Wrong, reason));
        // A program that is stopped at a limit also ends badly, so the limits come first.
        let (verdict, grade) =
            if let Some(limit) = program.megabytes.filter(|_| program.is_over_memory(run.memory)) {
                failed(Verdict::MemoryLimit, format!("it used more than {limit} MB"))
            } else if run.output.len() as u64 > MOST_OUTPUT {
                failed(Verdict::WrongAnswer, format!("it printed more than {} MB", MOST_OUTPUT >> 20))
            } else if run.time >= program.time_limit {
                let limit = program.time_limit.as_secs_f64();
                failed(Verdict::TimeLimit, format!("it was still running after {limit} s"))
            } else if let Some(failure) = &run.failure {
                failed(Verdict::Crash, failure.clone())
            } else {
                let grade = Reference::new(program.preset, input.grid()?)?.grade(&run.output)?;
                (if grade.mark == Mark::Right { Verdict::Accepted } else { Verdict::WrongAnswer }, grade)
            };
        Ok(Self { input, run, verdict, grade })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "time limit",
            Self::MemoryLimit => "memory limit",
            Self::Crash => "crash",
        })
    }
}
