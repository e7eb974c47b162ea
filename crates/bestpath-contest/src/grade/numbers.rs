//! Grades an output that has only one right form.

use bestpath::Goal;
use bestpath_io::quote;

use super::{Correctness, Grade, empty_output, is_close, is_integer, mismatch, show};
use crate::language::Language;
use crate::say;
use crate::spec::{Cases, Question, Spec};

fn real(word: &str) -> Option<f64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite())
}

fn are_close(word: &str, right: &str) -> bool {
    real(word).zip(real(right)).is_some_and(is_close)
}

/// Grades one number for each goal.
pub(super) fn grade(spec: &Spec, answer: &str, text: &str, language: Language) -> Grade {
    let (words, goals) = (text.split_ascii_whitespace(), &spec.task.goals);
    let name = |&goal| match (goal, goals.len(), spec.output.question.is_count()) {
        (_, 1, false) => say!(language, "total", "점수"),
        (_, 1, true) => say!(language, "count", "개수"),
        (Goal::Max, _, false) => say!(language, "maximum", "최댓값"),
        (Goal::Min, _, false) => say!(language, "minimum", "최솟값"),
        (Goal::Max, _, true) => say!(language, "count of largest paths", "점수가 가장 큰 경로의 개수"),
        (Goal::Min, _, true) => say!(language, "count of smallest paths", "점수가 가장 작은 경로의 개수"),
    };
    let names: Vec<_> = goals.iter().map(name).collect();
    let unreadable = |reason| Grade::new(Correctness::Unreadable, reason);
    if let Some(word) = words
        .clone()
        .find(|word| if spec.exact { !is_integer(word) } else { real(word).is_none() })
        .map(quote)
    {
        return unreadable(match spec.exact {
            true => say!(language, "{word} is not a plain integer", "정수만 출력해야 합니다: {word}"),
            false => say!(language, "{word} is not a number", "수가 아닙니다: {word}"),
        });
    }
    let count = words.clone().count();
    if count != names.len() {
        return unreadable(match &names[..] {
            [first, second] => say!(
                language,
                "the output should be two numbers, the {first} and then the {second}, but it has {count}",
                "수 두 개({first}, {second} 순서)를 출력해야 하는데, {count}개입니다"
            ),
            _ => say!(
                language,
                "the output should be one number, but it has {count}",
                "수 하나를 출력해야 하는데, {count}개입니다"
            ),
        });
    }
    let (mut right, mut wrong) = (Vec::new(), Vec::new());
    for ((name, best), word) in names.iter().zip(answer.split_ascii_whitespace()).zip(words) {
        let shown = show(best);
        if word == best || !spec.exact && are_close(word, best) {
            right.push(say!(language, "the {name} is {shown}", "{name}: {shown}"));
        } else {
            let which = if names.len() > 1 { format!("{name}: ") } else { String::new() };
            wrong.push(which + &mismatch(&shown, &show(word), language));
        }
    }
    match wrong.is_empty() {
        true => Grade::new(Correctness::Right, right.join("; ")),
        false => Grade::new(Correctness::Wrong, wrong.join("; ")),
    }
}

/// Compares an output with the answer word by word. Any white space may lie between the words.
pub(super) fn grade_words(spec: &Spec, answer: &str, text: &str, language: Language) -> Grade {
    let (mut words, is_own_program) = (text.split_ascii_whitespace(), spec.about.solution.is_some());
    let is_table = spec.output.question == Question::Distances && !is_own_program;
    for (row, line) in answer.lines().enumerate() {
        let on_line = words.clone();
        for (col, right) in line.split_ascii_whitespace().enumerate() {
            let has_tolerance = if is_own_program { right.contains('.') } else { !spec.exact };
            let word = words.next();
            if word.is_some_and(|word| word == right || has_tolerance && are_close(word, right)) {
                continue;
            } else if text.is_empty() {
                return Grade::new(Correctness::Unreadable, empty_output(language));
            }
            let number = row + 1;
            let place = match is_table {
                true if spec.format.cases == Cases::One => {
                    say!(language, "the cell {row},{col}", "{row},{col} 칸")
                }
                true => say!(language, "line {number}, column {col}", "{number}번째 줄의 {col}열"),
                false if is_own_program => say!(language, "line {number}", "{number}번째 줄"),
                false => say!(language, "case {number}", "{number}번 케이스"),
            };
            let (right, got) = match is_table {
                true => (show(right), word.map(show)),
                false => {
                    let got: Vec<_> = on_line.take(line.split_ascii_whitespace().count()).collect();
                    (show(line.trim()), word.map(|_| show(&got.join(" "))))
                }
            };
            return match got {
                Some(got) => {
                    Grade::new(Correctness::Wrong, format!("{place}: {}", mismatch(&right, &got, language)))
                }
                None => Grade::new(
                    Correctness::Unreadable,
                    say!(
                        language,
                        "{place}: expected {right}, but the output ends",
                        "{place}: 정답은 {right}인데, 출력이 끝났습니다"
                    ),
                ),
            };
        }
    }
    match words.next().map(show) {
        Some(extra) => Grade::new(
            Correctness::Unreadable,
            say!(
                language,
                "the output goes on after the answer, with {extra}",
                "답 뒤에 출력이 더 있습니다: {extra}"
            ),
        ),
        None => Grade::new(
            Correctness::Right,
            say!(language, "the output is the answer", "출력이 정답과 같습니다"),
        ),
    }
}
