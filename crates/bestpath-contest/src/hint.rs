//! Names the likely mistake of a wrong program.
//!
//! A [`Variation`] is the mistake if the program gives its answer on every input that is tried, and if enough of those
//! answers are wrong for that to be no accident. Otherwise there is no hint, since a wrong one would mislead.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::grade::{AnswerKey, Correctness};
use crate::input::Input;
use crate::language::Language;
use crate::spec::Spec;
use crate::suite::Test;
use crate::variation::{Pool, Variation};

/// A variation must explain this many wrong outputs.
const ENOUGH_EVIDENCE: usize = 6;
/// A number of so many digits is hardly ever matched by chance, so it counts as half of the evidence.
const LONG_NUMBER: usize = 5;
/// For each variation, the program is tried on up to this many inputs that the variation answers differently. Fewer
/// do, once they have given twice the evidence that is needed.
const TRAPS: usize = 48;

/// Up to this many cells, the tie-breaks that are tried are taken to cover a search without state.
const FEW_CELLS: usize = 30;

/// What came of running the program.
pub enum Outcome {
    Printed(Vec<u8>),
    Crashed,
    /// It passed a limit, which says nothing about its answers.
    Stopped,
    /// There is no time left to run it.
    OutOfTime,
}

/// The program has printed these wrong outputs, after it `passed` some of the `tests`.
pub async fn find<E>(
    spec: &Spec,
    failures: &[(&Input, &[u8])],
    (tests, passed): (&[Test<'_>], usize),
    mut run: impl AsyncFnMut(&Input) -> Result<Outcome, E>,
) -> Result<Option<Variation>, E> {
    let suspects = Variation::all(spec).into_iter().map(|variation| (variation, 0)).collect();
    let mut inquiry = Inquiry { spec, suspects, seen: HashSet::new() };
    for (input, output) in failures {
        inquiry.weigh(input, Some(output));
    }
    let (pool, suspects) = (Pool::new(spec, 0), inquiry.suspects.clone());
    // The traps take turns, so that each suspect gets its share before the time is up.
    let mut traps: Vec<_> = suspects.iter().map(|&(suspect, _)| (suspect, pool.traps(suspect))).collect();
    for _ in 0..TRAPS {
        for (suspect, traps) in &mut traps {
            let is_suspect = inquiry
                .suspects
                .iter()
                .any(|&(known, evidence)| known == *suspect && evidence < 2 * ENOUGH_EVIDENCE);
            let trap = is_suspect.then(|| traps.find(|(_, input)| !inquiry.seen.contains(*input))).flatten();
            if let Some((_, input)) = trap
                && inquiry.try_on(input, run(input).await?).is_break()
            {
                return Ok(inquiry.conclude(&tests[..passed]));
            }
        }
    }
    inquiry.suspects.retain(|&(_, evidence)| evidence > 0);
    for input in tests[passed..].iter().filter_map(|test| test.input().ok()) {
        if inquiry.suspects.is_empty() || inquiry.try_on(&input, run(&input).await?).is_break() {
            break;
        }
    }
    Ok(inquiry.conclude(&tests[..passed]))
}

struct Inquiry<'a> {
    spec: &'a Spec,
    /// The variations that no output has ruled out, each with the evidence for it.
    suspects: Vec<(Variation, usize)>,
    /// The small inputs that were weighed, so that none counts twice.
    seen: HashSet<Input>,
}

impl Inquiry<'_> {
    fn try_on(&mut self, input: &Input, outcome: Outcome) -> ControlFlow<()> {
        match outcome {
            Outcome::Printed(output) => self.weigh(input, Some(&output)),
            Outcome::Crashed => self.suspects.clear(),
            Outcome::Stopped => {}
            Outcome::OutOfTime => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    /// An `output` of `None` stands for a right one.
    fn weigh(&mut self, input: &Input, output: Option<&[u8]>) {
        let spec = self.spec;
        if self.suspects.is_empty() || input.cell_count() <= 10_000 && !self.seen.insert(input.clone()) {
            return;
        }
        let Ok(right) = AnswerKey::new(spec, input) else { return };
        let accepts = |key: &AnswerKey, output| {
            key.grade(spec, output, Language::En).is_ok_and(|grade| grade.correctness == Correctness::Right)
        };
        let wrong_output = output.filter(|output| !accepts(&right, output));
        self.suspects.retain_mut(|(suspect, evidence)| {
            let mut texts = HashSet::new();
            let mut keys = suspect.keys(spec, input).inspect(|varied| texts.extend([varied.text.clone()]));
            let found = keys.find(|varied| {
                wrong_output.map_or_else(|| varied.agrees_with(&right), |output| accepts(varied, output))
            });
            drop(keys);
            let Some(varied) = found else {
                // A larger case has more ways to break its ties than are tried.
                let is_unknown = texts.is_empty() || texts.len() > 1 && input.cell_count() > FEW_CELLS;
                // After an overflow a program compares wrapped totals, so it can end up with any number that fits.
                let is_garbled = |bits| {
                    !texts.contains(&right.text) && wrong_output.is_some_and(|output| all_fit(output, bits))
                };
                return is_unknown || matches!(*suspect, Variation::Wrapped { bits, .. } if is_garbled(bits));
            };
            if wrong_output.is_none() {
                return true;
            }
            let mut words = varied.text.split_whitespace().zip(right.text.split_whitespace());
            let is_long = words.any(|(word, right)| word != right && word.len() >= LONG_NUMBER);
            *evidence += if is_long && suspect.is_about_size() { ENOUGH_EVIDENCE / 2 } else { 1 };
            true
        });
    }

    fn conclude(mut self, passed: &[Test]) -> Option<Variation> {
        self.suspects.retain(|&(_, evidence)| evidence >= ENOUGH_EVIDENCE);
        for test in passed {
            if let Some(input) = self.suspects.first().and_then(|_| test.input().ok()) {
                self.weigh(&input, None);
            }
        }
        self.suspects.first().map(|&(suspect, _)| suspect)
    }
}

/// Whether a signed integer of so many bits can hold each number of an output.
fn all_fit(output: &[u8], bits: u32) -> bool {
    let limit = 1i128 << (bits - 1);
    String::from_utf8_lossy(output)
        .split_whitespace()
        .filter_map(|word| word.parse().ok())
        .all(|number| (-limit..limit).contains(&number))
}
