//! The solver for the page's workers. `web/src/protocol.ts` is the other side.
//!
//! Every request and every reply is a JSON text followed by raw bytes. One call carries them all, so the
//! build needs no binding generator.

#![cfg(target_family = "wasm")]

mod course;
mod fault;
mod file;
mod judge;
mod learn;
mod play;
mod report;
mod wire;

use anyhow::Result;
use bestpath::Cell;
use serde::Deserialize;
use serde_json::Value;

use crate::course::Subject;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    /// The bytes are the contents of a file.
    Read {
        options: Vec<(String, String)>,
    },
    /// The bytes are `f64` values, with NaN for walls. The next four requests are about this grid.
    Grid {
        rows: usize,
        cols: usize,
    },
    /// Fails if `Solve` would refuse the same question, but does not search.
    Check(play::Question),
    /// The bytes are the cells of a path from which an NP-hard search goes on, and `bound` is what was proven then.
    Solve {
        #[serde(flatten)]
        question: play::Question,
        bound: Option<String>,
    },
    Field(play::Question),
    /// The bytes are the cells of the routes, and then any photograph.
    Picture(play::Drawing),
    Course,
    Statement(Subject),
    Random {
        problem: String,
        seed: u64,
    },
    /// The bytes are a contest input, here and in `Attempt`.
    Lesson(Subject),
    Attempt {
        #[serde(flatten)]
        subject: Subject,
        cells: Vec<Cell>,
        next: Option<Cell>,
    },
    /// Starts the judge. Each reply asks for a run of the program, until one has the verdict.
    Judge {
        problem: String,
        seconds: f64,
    },
    /// The bytes are what the program has printed.
    Ran(judge::Ending),
    /// Inputs for a program that the learner runs elsewhere.
    Exercises {
        problem: String,
    },
    /// The bytes are that program's output.
    Grade {
        problem: String,
        input: String,
    },
}

type Reply = (Value, Vec<u8>);

/// What is kept from one request to the next.
#[derive(Default)]
struct Session {
    board: play::Board,
    judging: judge::Judging,
}

impl Session {
    fn answer(&mut self, request: &[u8], bytes: &[u8]) -> Result<Reply> {
        let Self { board, judging } = self;
        let json = match serde_json::from_slice(request)? {
            Request::Read { options } => return file::read(bytes, &options),
            Request::Solve { question, bound } => return board.solve(&question, bytes, bound.as_deref()),
            Request::Field(question) => return board.field(&question),
            Request::Picture(drawing) => return board.picture(&drawing, bytes),
            Request::Judge { problem, seconds } => return judging.start(&problem, seconds),
            Request::Ran(ending) => return judging.resume(ending, bytes),
            Request::Grid { rows, cols } => board.set((rows, cols), bytes)?.into(),
            Request::Check(question) => board.check(&question)?.into(),
            Request::Course => course::topics()?,
            Request::Statement(subject) => course::statement(&subject)?,
            Request::Random { problem, seed } => course::random_input(&problem, seed)?.into(),
            Request::Lesson(subject) => learn::lesson(&subject, bytes)?,
            Request::Attempt { subject, cells, next } => learn::attempt(&subject, bytes, &cells, next)?,
            Request::Exercises { problem } => course::exercises(&problem)?.into(),
            Request::Grade { problem, input } => report::on_pasted_output(&problem, &input, bytes)?,
        };
        Ok((json, Vec::new()))
    }
}
