//! Grades an output of moves, where any best path is right.

use anyhow::Result;
use bestpath::{Number, Solution, Violation, ViolationKind};
use bestpath_io::read::parse_moves;
use bestpath_io::write::{STAY, is_spaced};

use super::{Correctness, Grade, empty_output, is_close, mismatch};
use crate::instance::Instance;
use crate::language::Language;
use crate::say;
use crate::spec::Spec;

pub(super) fn grade(
    spec: &Spec,
    instance: &Instance,
    best: &Solution,
    mut moves: &str,
    language: Language,
) -> Result<Grade> {
    let (rules, size) = (&instance.rules()?[0], instance.size);
    let start = spec.has_sole_start().then(|| best.path().start());
    let unreadable = |reason| Ok(Grade::new(Correctness::Unreadable, reason));
    let may_stay = instance.stated.transitions.is_some();
    if start.is_some() && !is_spaced(&rules.offsets()) && !may_stay {
        if let Some((at, letter)) = moves.char_indices().find(|&(_, letter)| !"UDLR".contains(letter)) {
            let step = at + 1;
            return unreadable(say!(
                language,
                "step {step} is {letter:?}; the output should be one line of U, D, L and R",
                "{step}번째 이동이 {letter:?}입니다. U, D, L, R만 한 줄에 출력해야 합니다"
            ));
        } else if !rules.has_state() {
            // A path with more steps than cells has revisited one, so the rest need not be read.
            moves = &moves[..moves.len().min(size.0 * size.1)];
        }
    }
    let fits = |c: char| {
        "UDLR:-".contains(c) || c.is_ascii_digit() || c.is_ascii_whitespace() || may_stay && STAY.contains(c)
    };
    if let Some(letter) = moves.chars().find(|&c| !fits(c) && (c != ',' || start.is_some())) {
        return unreadable(say!(
            language,
            "{letter:?} is no part of a move",
            "이동에 쓰지 않는 문자입니다: {letter:?}"
        ));
    }
    let mut path = match parse_moves(moves, rules, size, start) {
        Ok(path) => path,
        Err(error) => {
            return unreadable(say!(language, "{error}", "출력이 문제에서 정한 이동의 형식이 아닙니다"));
        }
    };
    let total = match instance.with_problem(rules, |problem| Ok(problem.verify(path.iter().copied())))? {
        Some(Ok(total)) => total,
        Some(Err(violation)) if !moves.is_empty() => {
            path.truncate(violation.step + 1);
            return Ok(Grade { path, ..Grade::new(Correctness::Wrong, describe(&violation, language)) });
        }
        _ => return unreadable(empty_output(language)),
    };
    let (correctness, reason) = compare(total, best.total(), best.bound(), language);
    Ok(Grade { correctness, reason, path, total: Some(total) })
}

fn describe(violation: &Violation, language: Language) -> String {
    use ViolationKind::*;
    let fault = match violation.kind {
        BadStart => "시작할 수 없는 칸입니다",
        BadEnd => "끝 칸이 아닌 곳에서 멈춥니다",
        OffGrid => "격자 밖입니다",
        Wall => "벽입니다",
        Revisit => "이미 지난 칸입니다",
        BadMove => "허용되지 않는 이동입니다",
        CutCorner => "벽의 모서리를 스칩니다",
        CrossWall => "벽을 통과합니다",
        Rise => "높이 차가 허용 범위를 벗어납니다",
        Late => "너무 늦게 도착합니다",
        SharpTurn => "너무 크게 꺾습니다",
        ShortRun => "직진한 길이가 너무 짧습니다",
        LongRun => "직진한 길이가 너무 깁니다",
        OverBudget => "한도를 넘게 씁니다",
        NoBreakLeft => "벽을 더 부술 수 없습니다",
        LockedDoor => "열쇠 없이 문에 들어갑니다",
        MissedVisit => "들러야 할 곳을 빠뜨렸습니다",
        _ => "규칙에 어긋납니다",
    };
    let (step, row, col) = (violation.step, violation.cell.0 as isize, violation.cell.1 as isize);
    say!(language, "{violation}", "{step}번째 이동 뒤의 {row},{col} 칸: {fault}")
}

/// Grades a valid path's total, given that of a `known` path and a `bound` that no path beats.
pub(super) fn compare(
    total: Number,
    known: Number,
    bound: Number,
    language: Language,
) -> (Correctness, String) {
    let gap = |total| match (total, bound) {
        (Number::Int(total), Number::Int(bound)) => total.abs_diff(bound) as f64,
        _ if is_close((total.to_f64(), bound.to_f64())) => 0.0,
        _ => (total.to_f64() - bound.to_f64()).abs(),
    };
    if gap(total) == 0.0 {
        (
            Correctness::Right,
            say!(
                language,
                "the path's total is {total}, the best there is",
                "경로의 점수는 {total}이고, 최적입니다"
            ),
        )
    } else if gap(total) > gap(known) {
        let expected = if known == bound {
            known.to_string()
        } else {
            say!(language, "{known} or better", "{known} 또는 더 좋은 값")
        };
        let rest = mismatch(&expected, &total.to_string(), language);
        (Correctness::Wrong, say!(language, "the path's total: {rest}", "경로의 점수: {rest}"))
    } else {
        let reason = say!(
            language,
            "the path is valid and its total is {total}, but the best is not known: this input makes the problem \
             NP-hard, and it is only proven that no path beats {bound}",
            "올바른 경로이고 점수는 {total}이지만, 최적인지는 알 수 없습니다. 이 입력은 NP-난해하고, {bound}보다 좋은 경로가 없다는 \
             것만 증명했습니다"
        );
        (Correctness::Undecided, reason)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unproven_optimum_decides_only_what_it_proves() {
        let grades = [9, 10, 11, 12].map(|total| compare(total.into(), 10.into(), 12.into(), Language::En).0);
        assert_eq!(
            grades,
            [Correctness::Wrong, Correctness::Undecided, Correctness::Undecided, Correctness::Right]
        );
    }
}
