//! The outline of a solution: its method's idea, its state, its recurrence and its complexity.

use std::collections::HashSet;

use anyhow::Result;
use bestpath::{Cost, Goal, Offset, Rules};

use super::Lesson;
use super::method::{Method, turns_in_place};
use crate::language::Language;
use crate::layout::paragraph;
use crate::say;
use crate::spec::{CHARGES, Question, Spec};
use crate::statement::join_and;

/// A part of the state beside the cell, and the number of values that it can have.
struct Part {
    name: String,
    symbol: String,
    most: f64,
}

fn parts(spec: &Spec, language: Language) -> Vec<Part> {
    let (task, rules, mut parts) = (&spec.task, &spec.rules[0], Vec::new());
    let (stated, moves) = (&task.stated, rules.offsets().as_slice().len());
    let mut add = |name, key: &str, most: usize, plus: usize| {
        let symbol = match task.field_in(key, usize::from(key == "run")) {
            Some(field) if plus > 0 => format!("({field} + {plus})"),
            Some(field) => field.into(),
            None => (most + plus).to_string(),
        };
        parts.push(Part { name, symbol, most: (most + plus) as f64 });
    };
    if let Some(breaks) = stated.breaks {
        add(
            say!(language, "how many walls it has broken", "지금까지 부순 벽의 수"),
            "breaks",
            breaks.0 as usize,
            1,
        );
    }
    if let Some(budget) = stated.budget {
        add(say!(language, "how much it has spent", "지금까지 쓴 양"), "budget", budget.0 as usize, 1);
    }
    if !rules.keys().is_empty() {
        add(
            say!(language, "which keys it holds, as one bit for each", "가진 열쇠(열쇠마다 1비트)"),
            "",
            1 << rules.keys().len(),
            0,
        );
    }
    if !rules.visits().is_empty() {
        add(
            say!(language, "which places it has visited, as one bit for each", "들른 곳(장소마다 1비트)"),
            "",
            1 << rules.visits().len(),
            0,
        );
    }
    if spec.task.remembers_heading() {
        let headings = if turns_in_place(spec) { 4 } else { moves };
        add(say!(language, "which way it faces", "바라보는 방향"), "", headings, 0);
    }
    if let Some(steps) =
        stated.run.map(|run| if run.1 == usize::MAX { run.0 } else { run.1 }).filter(|&steps| steps > 1)
    {
        add(
            say!(language, "how many steps it has gone straight", "같은 방향으로 연속해서 간 횟수"),
            "run",
            steps,
            0,
        );
    }
    if let Some(transitions) = &stated.transitions {
        let names: HashSet<_> = transitions.iter().flat_map(|transition| transition.states()).collect();
        add(say!(language, "the name of its state", "상태의 이름"), "", names.len(), 0);
    }
    parts
}

pub fn teach(spec: &Spec, goal: usize, language: Language) -> Result<Lesson> {
    let (method, rules, parts) = (Method::of(spec, goal)?, &spec.rules[goal], parts(spec, language));
    let (name, idea) = (method.name(language), method.idea(language));
    let mut lesson = vec![paragraph(&say!(language, "Method: {name}. {idea}", "풀이: {name}. {idea}"))];
    if matches!(method, Method::Chessboard | Method::Exhaustive) {
        return Ok(lesson);
    }
    let names = join_and(parts.iter().map(|part| part.name.clone()), language);
    let mut state = match parts.is_empty() {
        true => say!(language, "State: just the cell.", "상태: 칸 하나입니다."),
        false => say!(
            language,
            "State: the cell, and what the path remembers there: {names}. Two paths in the same cell can have different \
             futures, so every array needs an index for each part of the state, and a visited array does too.",
            "상태: 칸, 그리고 {names}입니다. 같은 칸에 있어도 상태가 다르면 앞으로 할 수 있는 일이 다르므로, 방문 배열을 포함한 모든 \
             배열에 상태의 각 부분에 대한 차원이 필요합니다."
        ),
    };
    if turns_in_place(spec) {
        state += &say!(
            language,
            " Treat a quarter turn as a step of its own, which stays in the cell.",
            " 제자리에서 90도 도는 것도 하나의 이동으로 보면 됩니다."
        );
    }
    if spec.task.hazard.is_some() {
        state += &say!(
            language,
            " The hazard is no part of it. A first BFS, from all the hazard's cells at once, finds when it reaches each cell. \
             The path may then enter a cell only with a step whose number is below that time.",
            " 위험 지역은 상태에 넣지 않습니다. 먼저 모든 위험 지역에서 동시에 BFS를 해서 칸마다 번지는 시각을 구합니다. 경로는 그 \
             시각보다 먼저 도착할 때만 그 칸에 들어갈 수 있습니다."
        );
    }
    lesson.push(paragraph(&state));
    lesson.extend(
        (method != Method::Scans).then(|| recurrence(spec, rules, method, !parts.is_empty(), language)),
    );
    lesson.push(paragraph(&complexity(spec, method, &parts, language)));
    Ok(lesson)
}

fn recurrence(spec: &Spec, rules: &Rules, method: Method, has_state: bool, language: Language) -> String {
    let (stated, moves, counts_all) =
        (&spec.task.stated, rules.offsets(), spec.output.question == Question::CountAll);
    let best = if rules.goal() == Goal::Max { "max" } else { "min" };
    let has_charges = CHARGES.into_iter().chain(["transitions"]).any(|key| stated.has(key));
    let is_plain = !has_charges && (counts_all || matches!(rules.cost(), Cost::Cells | Cost::Entered));
    if method == Method::Table && is_plain && !has_state && moves.as_slice().len() <= 4 && rules.reach() == 1
    {
        let index = |letter: char, back: isize| {
            if back == 0 { letter.to_string() } else { format!("{letter}{:+}", -back) }
        };
        let entry = |name: &str, &(down, right): &Offset| {
            format!("{name}[{}][{}]", index('r', down), index('c', right))
        };
        let entries = |name| moves.as_slice().iter().map(|step| entry(name, step)).collect::<Vec<_>>();
        let line = match counts_all {
            true => format!("ways[r][c] = {}", entries("ways").join(" + ")),
            false => format!("best[r][c] = value[r][c] + {best}({})", entries("best").join(", ")),
        };
        return say!(
            language,
            "Recurrence, leaving out any cell that cannot step here:\n    {line}\n",
            "점화식(이 칸으로 올 수 없는 칸은 뺍니다):\n    {line}\n"
        ) + &count_of_best(spec, language);
    }
    let worst = if rules.goal() == Goal::Max { "min" } else { "max" };
    let offer = match rules.cost() {
        Cost::Bottleneck => format!("{worst}(best[s], value[t])"),
        Cost::Steepest => "max(best[s], abs(value[t] - value[s]))".into(),
        Cost::Steps if !has_charges || method == Method::BreadthFirst => "best[s] + 1".into(),
        _ if is_plain => "best[s] + value[t]".into(),
        _ => "best[s] + cost(s, t)".into(),
    };
    let line = match method {
        _ if counts_all => "ways[t] += ways[s]".into(),
        Method::BreadthFirst => format!("if not visited[t]: best[t] = {offer}"),
        _ => format!("best[t] = {best}(best[t], {offer})"),
    };
    say!(
        language,
        "Recurrence, for each allowed step from a state s to a state t:\n    {line}\n",
        "점화식(상태 s에서 상태 t로 갈 수 있을 때마다):\n    {line}\n"
    ) + &count_of_best(spec, language)
}

fn count_of_best(spec: &Spec, language: Language) -> String {
    let text = say!(
        language,
        "Keep a count beside each total. A step that ties adds its count, and a better step replaces the count.",
        "점수마다 개수도 함께 둡니다. 점수가 같은 이동은 개수를 더하고, 더 좋은 이동은 개수를 덮어씁니다."
    );
    if spec.output.question == Question::Count { paragraph(&text) } else { String::new() }
}

fn complexity(spec: &Spec, method: Method, parts: &[Part], language: Language) -> String {
    let ((rows, cols), moves) = (spec.limits.largest, spec.rules[0].offsets().as_slice().len());
    let cells = if spec.limits.is_square { "N x N" } else { "R x C" };
    let states =
        [cells].into_iter().chain(parts.iter().map(|part| &*part.symbol)).collect::<Vec<_>>().join(" x ");
    let most = parts.iter().fold((rows * cols) as f64, |most, part| most * part.most);
    let time = if matches!(method, Method::Dijkstra | Method::TableByHeight) { "O(S log S)" } else { "O(S)" };
    let steps = match spec.rules[0].reach() {
        1 => say!(
            language,
            "Each has at most {moves} moves, so the time is {time}",
            "상태마다 이동은 {moves}가지 이하이므로 시간은 {time}"
        ),
        _ => say!(
            language,
            "The time is {time} times the number of jumps",
            "시간은 {time} 곱하기 건너뛰는 가짓수"
        ),
    };
    say!(
        language,
        "Complexity: there are S = {states} states, at most {most}. {steps}, and the memory is O(S).",
        "복잡도: 상태의 수는 S = {states}, 최대 {most}개입니다. {steps}, 메모리는 O(S)입니다."
    )
}
