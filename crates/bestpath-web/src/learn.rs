//! The lesson on a learner's own input, and the comments on a path that is drawn on it.

use anyhow::{Context, Result};
use bestpath::Cell;
use bestpath_contest::attempt::Attempt;
use bestpath_contest::diagram::Diagram;
use bestpath_contest::explain::steps::walk_through;
use bestpath_contest::grade::AnswerKey;
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::solved::Solved;
use bestpath_contest::spec::Question;
use serde_json::{Value, json};

use crate::course::{Subject, spec};
use crate::fault::Fault;

/// Reads an input, solves its first case, and calls `ask` on both.
fn with_solved<T>(
    subject: &Subject,
    text: &[u8],
    ask: impl FnOnce(&Input, &Solved) -> Result<T>,
) -> Result<T> {
    let (spec, language) = (spec(&subject.problem)?, subject.language());
    let refuse = |error: anyhow::Error| Fault::Input { text: format!("{error:#}") };
    let input = Input::read(spec, text, language).map_err(refuse)?;
    let solve = || {
        let instance = Instance::of(spec, input.cases.first().context("the input has no case")?)?;
        ask(&input, &Solved::new(spec, &instance)?)
    };
    // The solver speaks only English, and it refuses only inputs beyond the problem's limits. So the limit is named instead.
    solve()
        .map_err(|error| input.check(spec, language).map_or_else(|broken| refuse(broken).into(), |()| error))
}

pub fn lesson(subject: &Subject, text: &[u8]) -> Result<Value> {
    with_solved(subject, text, |input, solved| {
        let (spec, (rows, cols)) = (solved.spec, solved.instance.size);
        // Solving again could take as long again, and could give a path other than the one that is drawn.
        let has_paths =
            input.cases.len() == 1 && matches!(spec.output.question, Question::Total | Question::Moves);
        let key = if has_paths { AnswerKey::of_paths(solved)? } else { AnswerKey::new(spec, input)? };
        let diagram = Diagram::of(solved);
        let first_case = Input::from(input.cases[0].clone());
        Ok(json!({
            "rows": rows,
            "cols": cols,
            "cases": input.cases.len(),
            "answer": key.text,
            "isProven": key.is_proven,
            "firstCase": if diagram.is_some() { first_case.to_text(spec)? } else { String::new() },
            "mayRevisit": solved.rules[0].has_state(),
            "diagram": diagram,
            "walkthrough": walk_through(solved, subject.language())?,
        }))
    })
}

/// Comments on a path, and says why it cannot go on to the `next` cell.
pub fn attempt(subject: &Subject, text: &[u8], cells: &[Cell], next: Option<Cell>) -> Result<Value> {
    with_solved(subject, text, |_, solved| {
        let attempt = Attempt { solved, language: subject.language() };
        let comment = cells.first().map(|_| attempt.comment(cells)).transpose()?;
        let objection = next.map(|next| attempt.objection(cells, next)).transpose()?;
        Ok(json!({"comment": comment, "objection": objection}))
    })
}
