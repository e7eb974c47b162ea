//! Whether an output is a right answer to an input.

mod moves;
mod numbers;

use anyhow::Result;
use bestpath::{Cell, Number, Solution};
use bestpath_io::quote;

use crate::answer::Answer;
use crate::input::Input;
use crate::instance::Instance;
use crate::language::Language;
use crate::say;
use crate::solved::Solved;
use crate::spec::{Cases, Question, Spec, TOLERANCE};

/// The right answer to an input, with all that grading needs.
pub struct AnswerKey {
    pub text: String,
    pub is_proven: bool,
    /// Whether some case has a path.
    pub has_path: bool,
    /// Where the output is moves, any path is right that is as good as this one.
    best_path: Option<(Instance, Solution)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correctness {
    Right,
    Wrong,
    /// The output is not in the contest's format.
    Unreadable,
    /// The output may be right, but the optimum is not proven.
    Undecided,
}

pub struct Grade {
    pub correctness: Correctness,
    pub reason: String,
    /// The path that the output describes, as far as its first illegal step.
    pub path: Vec<Cell>,
    /// That path's total, if it is valid.
    pub total: Option<Number>,
}

impl Grade {
    pub fn new(correctness: Correctness, reason: String) -> Self {
        Self { correctness, reason, path: Vec::new(), total: None }
    }
}

impl AnswerKey {
    /// Solves an input under the problem's rules.
    pub fn new(spec: &Spec, input: &Input) -> Result<Self> {
        let mut key = Self::empty();
        for (number, case) in (1..).zip(&input.cases) {
            let instance = Instance::of(spec, case)?;
            let (answer, unproven) = instance.solve(spec)?;
            key.is_proven &= unproven.is_none();
            key.push(spec, number, &instance, answer)?;
        }
        Ok(key)
    }

    /// The key of one case that asks for totals or moves, from the paths that were already found.
    pub fn of_paths(solved: &Solved) -> Result<Self> {
        let (answer, unproven) = solved.instance.answer_from(solved.spec, solved.best.clone());
        let mut key = Self { is_proven: unproven.is_none(), ..Self::empty() };
        key.push(solved.spec, 1, solved.instance, answer)?;
        Ok(key)
    }

    /// Takes what the teacher's program has printed as right.
    pub fn of_output(output: &[u8]) -> Self {
        Self {
            text: encoding_rs::UTF_8.decode(output).0.replace("\r\n", "\n"),
            has_path: true,
            ..Self::empty()
        }
    }

    pub(crate) fn empty() -> Self {
        Self { text: String::new(), is_proven: true, has_path: false, best_path: None }
    }

    /// Adds the answer to the case with this number.
    pub(crate) fn push(
        &mut self,
        spec: &Spec,
        number: usize,
        instance: &Instance,
        answer: Answer,
    ) -> Result<()> {
        let mut text = Vec::new();
        answer.write(spec, number, &mut text)?;
        self.text += std::str::from_utf8(&text)?;
        self.has_path |= !matches!(answer, Answer::NoPath);
        if let Answer::Path(best) = answer {
            self.best_path = Some((instance.clone(), best));
        }
        Ok(())
    }

    /// Whether both keys expect the same totals.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        match (&self.best_path, &other.best_path) {
            (Some((_, own)), Some((_, other))) => own.total() == other.total(),
            _ => self.text == other.text,
        }
    }

    pub fn grade(&self, spec: &Spec, output: &[u8], language: Language) -> Result<Grade> {
        // A byte order mark decides the encoding, since a Windows shell redirects output as UTF-16.
        let text = encoding_rs::UTF_8.decode(output).0;
        let (text, no_path) = (text.trim_ascii(), quote(&spec.output.no_path));
        if !self.is_proven && self.best_path.is_none() {
            let reason =
                say!(language, "the best total could not be proven", "최적 점수를 증명하지 못했습니다");
            return Ok(Grade::new(Correctness::Undecided, reason));
        }
        let is_one_answer = spec.format.cases == Cases::One
            && spec.output.template.is_none()
            && spec.output.question != Question::Distances
            && spec.about.solution.is_none();
        if !is_one_answer {
            return Ok(numbers::grade_words(spec, &self.text, text, language));
        }
        let says_no_path = text.split_ascii_whitespace().eq(spec.output.no_path.split_ascii_whitespace());
        let grade = match &self.best_path {
            Some((instance, best)) => moves::grade(spec, instance, best, text, language)?,
            None if self.has_path => numbers::grade(spec, &self.text, text, language),
            None if says_no_path => {
                Grade::new(Correctness::Right, say!(language, "there is no path", "경로가 없습니다"))
            }
            None if text.is_empty() => Grade::new(Correctness::Unreadable, empty_output(language)),
            None => {
                let (cause, rest) = (
                    lack_of_path(spec, language),
                    mismatch(&show(&spec.output.no_path), &show(text), language),
                );
                Grade::new(Correctness::Wrong, format!("{cause}: {rest}"))
            }
        };
        Ok(match grade.correctness {
            Correctness::Unreadable if says_no_path => Grade::new(
                Correctness::Wrong,
                say!(language, "there is a path, but got {no_path}", "경로가 있는데 출력은 {no_path}입니다"),
            ),
            _ => grade,
        })
    }

    /// Grades two undecided paths against each other: the worse one is wrong, even if the optimum is not proven.
    pub fn compare_undecided(&self, one: &mut Grade, other: &mut Grade, language: Language) {
        let (Some(first), Some(second), Some((_, best))) = (one.total, other.total, &self.best_path) else {
            return;
        };
        for (grade, total, known) in [(one, first, second), (other, second, first)] {
            if grade.correctness == Correctness::Undecided {
                (grade.correctness, grade.reason) = moves::compare(total, known, best.bound(), language);
            }
        }
    }
}

fn lack_of_path(spec: &Spec, language: Language) -> String {
    match spec.output.question {
        Question::Farthest => say!(language, "some cell cannot be reached", "갈 수 없는 칸이 있습니다"),
        _ => say!(language, "there is no path", "경로가 없습니다"),
    }
}

fn empty_output(language: Language) -> String {
    say!(language, "the output is empty", "출력이 비어 있습니다")
}

fn mismatch(expected: &str, got: &str, language: Language) -> String {
    say!(language, "expected {expected}, got {got}", "정답은 {expected}, 출력은 {got}입니다")
}

/// An output as a message shows it: a number as it is, and any other text in quotes.
fn show(text: &str) -> String {
    match is_integer(text) || text.parse::<f64>().is_ok_and(f64::is_finite) {
        true if text.len() > 40 => format!("{text:.40}..."),
        true => text.into(),
        false => quote(text),
    }
}

fn is_close((number, right): (f64, f64)) -> bool {
    (number - right).abs() <= TOLERANCE * right.abs().max(1.0)
}

/// A judge compares text, so 07, +7, -0 and 7.0 do not pass.
fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    word == "0"
        || !digits.is_empty() && !digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}
