//! The tables that a method fills: one for each layer of the state.

use std::collections::BTreeMap;

use anyhow::Result;
use bestpath::{Goal, Memory, Offset, Options, Rules, SearchState};
use bestpath_io::rules::Endpoint;

use super::method::{quarter_turn, turns_in_place};
use super::{Lesson, labelled_rows, table_entry};
use crate::language::Language;
use crate::layout::{paragraph, side_by_side};
use crate::solved::Solved;
use crate::spec::{Question, Spec};
use crate::statement::direction;
use crate::{say, states};

/// More layers than this would not be read.
const MOST_LAYERS: usize = 16;

/// The entries of a table, row after row. A cell that no path reaches has none.
type Table = Vec<Option<String>>;

pub fn teach(solved: &Solved, goal: usize, language: Language) -> Result<Lesson> {
    let (Solved { spec, instance, .. }, rules, mut lesson) = (solved, &solved.rules[goal], Lesson::new());
    let totals = |totals: &[f64], plus: i64| {
        totals.iter().map(|&total| table_entry(total + plus as f64)).collect::<Table>()
    };
    let deadlines = instance.deadlines()?;
    if let Some(table) = deadlines.as_ref().map(|steps| draw(solved, &totals(steps, 0), language)) {
        lesson.push(say!(
            language,
            "The step in which the hazard reaches each cell, or a dot if it never does:\n{table}",
            "위험 지역이 각 칸에 번지는 시각입니다. 점은 끝까지 안전한 칸입니다.\n{table}"
        ));
    }
    let counts_all = spec.output.question == Question::CountAll;
    let title = match counts_all {
        true => say!(language, "The number of paths to each cell", "각 칸까지 가는 경로의 수"),
        false => say!(language, "The best total of a path to each cell", "각 칸까지 가는 최적 점수"),
    };
    let legend = say!(language, "A dot means that no path leads there.", "점은 갈 수 없는 칸입니다.");
    let has_layers = rules.has_state() || rules.turn_cost().to_f64() > 0.0;
    let has_surface = instance.with_problem(rules, |problem| Ok(problem.plan().has_surface()))? == Some(true);
    let states =
        if has_surface && (has_layers || counts_all) { states::list(instance, rules)? } else { None };
    // Going back and forth can gain, and only the solver knows that a path without state may not do that.
    let is_sound = |states: &Vec<SearchState>| {
        rules.has_state()
            || !can_gain(states, rules.goal())
            || states::ways(states).iter().all(Option::is_some)
    };
    if let Some(states) = states.filter(is_sound) {
        let is_in_time = instance.is_in_time()?;
        let entries: Vec<_> = match counts_all {
            true => states::ways(&states).into_iter().map(|ways| ways.map(|ways| ways as f64)).collect(),
            false => states::best_totals(&states, rules.goal(), Some(&is_in_time))
                .into_iter()
                .map(|total| Some(total? + spec.output.plus as f64))
                .collect(),
        };
        let layers = layers(solved, rules, &states, &entries);
        let (count, shown) = (layers.len(), layers.len().min(MOST_LAYERS));
        let tables: Vec<_> = (layers.iter().take(shown))
            .map(|(memory, table)| {
                format!("{}{}", describe(spec, memory, language), draw(solved, &totals(table, 0), language))
            })
            .collect();
        lesson.push(paragraph(&match has_layers {
            true => say!(
                language,
                "{title}, with one table for each layer of the state. {legend}",
                "{title}입니다. 상태마다 표가 하나씩 있습니다. {legend}"
            ),
            false => say!(language, "{title}. {legend}", "{title}입니다. {legend}"),
        }));
        lesson.push(side_by_side(&tables));
        lesson.extend((shown < count).then(|| {
            say!(
                language,
                "These are {shown} of the {count} layers that a path reaches.\n",
                "경로가 닿는 표 {count}개 중 {shown}개입니다.\n"
            )
        }));
    } else if has_surface && !counts_all {
        let surface =
            instance.with_problem(rules, |problem| problem.surface(&Options::new()))?.unwrap_or_default();
        let table = draw(solved, &totals(&surface, spec.output.plus), language);
        lesson.push(say!(language, "{title}. {legend}\n{table}", "{title}입니다. {legend}\n{table}"));
    }
    Ok(lesson)
}

pub(super) fn can_gain(states: &[SearchState], goal: Goal) -> bool {
    states
        .iter()
        .flat_map(|state| &state.steps)
        .any(|&(_, amount)| if goal == Goal::Min { amount < 0.0 } else { amount > 0.0 })
}

/// The entries by memory, with NaN for a cell that has none.
fn layers(
    solved: &Solved,
    rules: &Rules,
    states: &[SearchState],
    entries: &[Option<f64>],
) -> BTreeMap<Memory, Vec<f64>> {
    let ((rows, cols), mut layers) = (solved.instance.size, BTreeMap::new());
    let turn_cost = quarter_turn(rules);
    let reached = states.iter().zip(entries).filter_map(|(state, entry)| Some((state, (*entry)?)));
    // Where the lesson turns in place, a path can face any way in each cell that it reaches.
    let turned = reached.flat_map(|(state, entry)| {
        let turn = move |(down, right): Offset| {
            let quarters =
                state.memory.heading.map_or(0, |before| 1 - (before.0 * down + before.1 * right).signum());
            let mut memory = state.memory.clone();
            memory.heading = Some((down, right));
            (state, memory, entry + quarters as f64 * turn_cost)
        };
        match turns_in_place(solved.spec) && solved.spec.output.question != Question::CountAll {
            true => [(-1, 0), (0, -1), (0, 1), (1, 0)].map(turn).into(),
            false => vec![(state, state.memory.clone(), entry)],
        }
    });
    for (state, memory, entry) in turned {
        let known = &mut layers.entry(memory).or_insert_with(|| vec![f64::NAN; rows * cols])
            [state.cell.0 * cols + state.cell.1];
        *known = match (solved.spec.output.question, rules.goal()) {
            _ if known.is_nan() => entry,
            (Question::CountAll, _) => *known + entry,
            (_, Goal::Min) => known.min(entry),
            (_, Goal::Max) => known.max(entry),
        };
    }
    layers
}

/// The line above a layer's table. It is empty if the state is just the cell.
pub(super) fn describe(spec: &Spec, memory: &Memory, language: Language) -> String {
    let (stated, Memory { broken, spent, run, .. }, mut parts) = (&spec.task.stated, memory, Vec::new());
    parts.extend(stated.breaks.map(|_| say!(language, "walls broken: {broken}", "부순 벽: {broken}")));
    parts.extend(stated.budget.map(|_| say!(language, "spent: {spent}", "쓴 양: {spent}")));
    let places: Vec<_> =
        stated.keys.iter().flatten().map(|lock| &lock.0).chain(stated.visit.iter().flatten()).collect();
    if !places.is_empty() {
        let held = (0..places.len()).filter(|bit| memory.collected >> bit & 1 == 1);
        let name = |bit: usize| {
            if let [Endpoint::Value(word)] = &places[bit].0[..] {
                word.clone()
            } else {
                format!("#{}", bit + 1)
            }
        };
        let names = Some(held.map(name).collect::<Vec<_>>().join(" ")).filter(|names| !names.is_empty());
        let names = names.unwrap_or_else(|| say!(language, "none", "없음"));
        parts.push(if stated.visit.is_none() {
            say!(language, "keys: {names}", "열쇠: {names}")
        } else {
            say!(language, "collected: {names}", "모은 것: {names}")
        });
    }
    parts.extend(memory.state.as_ref().map(|name| say!(language, "state: {name}", "상태: {name}")));
    if spec.task.remembers_heading() {
        parts.push(match memory.heading.map(|heading| direction(heading, language)) {
            Some(way) => say!(language, "facing {way}", "방향: {way}"),
            None => say!(language, "before the first step", "출발 전"),
        });
    }
    parts.extend(
        (*run > 0 && stated.run.is_some_and(|limits| limits.1 > 1))
            .then(|| say!(language, "run: {run}", "연속: {run}")),
    );
    if parts.is_empty() { String::new() } else { parts.join(", ") + "\n" }
}

fn draw(solved: &Solved, table: &Table, language: Language) -> String {
    let (rows, cols) = solved.instance.size;
    let entry = |row: usize, col: usize| {
        let lack = if solved.grid.is_wall((row, col)) { "#" } else { "." };
        table[row * cols + col].clone().unwrap_or_else(|| lack.into())
    };
    let width = |row| solved.spec.format.width(row, cols);
    labelled_rows(rows, language, |row| (0..width(row)).map(|col| entry(row, col)).collect())
}
