//! The walkthrough of any problem. Its textbook method runs on the list of a case's states, and each step is recorded.

mod search;
mod table;

use std::collections::BTreeMap;

use anyhow::Result;
use bestpath::{Goal, SearchState};

use super::method::{Method, quarter_turn, turns_in_place};
use super::steps::{Entry, Step, Walkthrough};
use super::tables::{can_gain, describe};
use crate::language::Language;
use crate::solved::Solved;
use crate::spec::Question;
use crate::{say, states};

/// Nobody would step through more states than this.
const MOST_STATES: usize = 5000;
/// A table holds `f64`, which rounds the integers from this one on.
const FIRST_ROUNDED: f64 = (1u64 << 53) as f64;

struct Tracer<'a> {
    solved: &'a Solved<'a>,
    language: Language,
    goal: Goal,
    states: &'a [SearchState],
    /// Where each state is in the tables.
    entries: Vec<Entry>,
    has_layers: bool,
    /// The total of each state so far, or its number of paths.
    numbers: Vec<Option<f64>>,
    lesson: Walkthrough,
}

pub fn walk_through(solved: &Solved, language: Language) -> Result<Option<Walkthrough>> {
    let Solved { spec, instance, .. } = solved;
    let is_traced = !matches!(spec.output.question, Question::Count | Question::Moves);
    let rules = match &solved.rules[..] {
        [rules] if is_traced && rules.cost().is_sum() && spec.about.solution.is_none() => rules,
        _ => return Ok(None),
    };
    let Some(mut states) = states::list(instance, rules)?.filter(|states| states.len() <= MOST_STATES) else {
        return Ok(None);
    };
    if turns_in_place(spec) {
        let turn = quarter_turn(rules);
        states = states::with_turns_in_place(&states, turn, instance.stated.end_heading.map(|last| last.0));
    }
    let mut lesson = Walkthrough::new(language);
    spread_hazard(solved, &mut lesson, language)?;
    let mut tracer = Tracer::new(solved, &states, lesson, language);
    match Method::of(spec, 0)? {
        _ if states.is_empty() => tracer.conclude(&[]),
        method @ (Method::Table | Method::TableByHeight) => tracer.fill_table(method),
        method @ (Method::BreadthFirst | Method::ZeroOne | Method::Dijkstra)
            if !can_gain(&states, rules.goal()) =>
        {
            tracer.search(method)?
        }
        _ => return Ok(None),
    }
    let is_exact = tracer.numbers.iter().flatten().all(|number| number.abs() < FIRST_ROUNDED);
    Ok(is_exact.then_some(tracer.lesson))
}

/// Adds a table of when the hazard reaches each cell, and a step for each of its moves.
fn spread_hazard(solved: &Solved, lesson: &mut Walkthrough, language: Language) -> Result<()> {
    let Some(deadlines) = solved.instance.deadlines()? else { return Ok(()) };
    let (table, cols) = (
        lesson.add_table(say!(language, "when the hazard arrives", "위험이 번지는 시각")),
        solved.instance.size.1,
    );
    let mut reads = Vec::new();
    for time in (0..).map(f64::from) {
        let reached = (0..deadlines.len()).filter(|&index| deadlines[index] == time);
        let front: Vec<Entry> = reached.map(|index| (table, index / cols, index % cols)).collect();
        let text = if front.is_empty() {
            break;
        } else if reads.is_empty() {
            say!(
                language,
                "A first BFS follows the hazard, from all its cells at once. They get the time 0.",
                "먼저 모든 위험 지역에서 동시에 BFS를 합니다. 그 칸들의 시각은 0입니다."
            )
        } else {
            say!(
                language,
                "The hazard spreads to their unreached neighbours, which get the time {time}.",
                "위험이 아직 닿지 않은 이웃 칸으로 번집니다. 그 칸들의 시각은 {time}입니다."
            )
        };
        let writes = front.iter().map(|&entry| (entry, time)).collect();
        lesson.add(Step { text, writes, reads: std::mem::replace(&mut reads, front), ..Step::default() });
    }
    Ok(())
}

impl<'a> Tracer<'a> {
    /// Adds a table to the `lesson` for each layer of the states.
    fn new(
        solved: &'a Solved,
        states: &'a [SearchState],
        mut lesson: Walkthrough,
        language: Language,
    ) -> Self {
        let mut layers: BTreeMap<_, _> = states.iter().map(|state| (&state.memory, 0)).collect();
        for (memory, table) in &mut layers {
            *table = lesson.add_table(match describe(solved.spec, memory, language).trim() {
                "" if solved.spec.output.question.is_count() => {
                    say!(language, "number of paths", "경로의 수")
                }
                "" => say!(language, "best total", "최적 점수"),
                layer => layer.into(),
            });
        }
        Self {
            solved,
            language,
            goal: solved.rules[0].goal(),
            states,
            entries: states.iter().map(|state| (layers[&state.memory], state.cell.0, state.cell.1)).collect(),
            has_layers: layers.len() > 1,
            numbers: vec![None; states.len()],
            lesson,
        }
    }

    /// A state's cell, and its layer if there are several.
    fn name(&self, state: usize) -> String {
        let (table, row, col) = self.entries[state];
        if self.has_layers {
            format!("{row},{col} ({})", self.lesson.tables[table])
        } else {
            format!("{row},{col}")
        }
    }

    fn number(&self, state: usize) -> f64 {
        self.numbers[state].unwrap_or(f64::NAN)
    }

    fn is_better(&self, total: f64, other: f64) -> bool {
        if self.goal == Goal::Min { total < other } else { total > other }
    }

    /// The total of a path that starts in a state, if one may.
    fn first_total(&self, state: usize) -> Option<f64> {
        Some(self.states[state].start? + self.solved.spec.output.plus as f64)
    }

    /// What ending in a state adds to the total, if a path may end there.
    fn finish(&self, state: usize) -> Option<f64> {
        self.states[state].finish.filter(|_| self.states[state].is_at_end)
    }

    fn add(&mut self, text: String, written: &[usize], read: &[usize]) -> &mut Step {
        let writes = written.iter().map(|&state| (self.entries[state], self.number(state))).collect();
        let reads = read.iter().map(|&state| self.entries[state]).collect();
        self.lesson.add(Step { text, writes, reads, ..Step::default() })
    }

    /// Adds the step that reads the answer from the `ends`, which are the states in which a path can end.
    fn conclude(&mut self, ends: &[usize]) {
        let (Solved { spec, instance, grid, best, .. }, language) = (self.solved, self.language);
        let (no_path, mut read) = (&spec.output.no_path, ends.to_vec());
        let total_of = |state| self.number(state) + self.finish(state).unwrap_or_default();
        let is_reached = |cell| ends.iter().any(|&state| self.states[state].cell == cell);
        let best_end = ends
            .iter()
            .copied()
            .reduce(|best, state| if self.is_better(total_of(state), total_of(best)) { state } else { best });
        let text = match (spec.output.question, best_end) {
            (Question::Distances, _) => say!(
                language,
                "The queue is empty, and the table is the answer. An open cell that was never reached gets {no_path}.",
                "큐가 비었으므로 이 표가 답입니다. 끝내 닿지 못한 빈칸의 값은 {no_path}입니다."
            ),
            (Question::Farthest, _)
                if super::cells(grid).any(|cell| !grid.is_wall(cell) && !is_reached(cell)) =>
            {
                say!(
                    language,
                    "The queue is empty, but some open cell was never reached. So the answer is {no_path}.",
                    "큐가 비었는데 닿지 못한 빈칸이 있습니다. 따라서 답은 {no_path}입니다."
                )
            }
            (Question::Farthest, _) => {
                let largest = ends.iter().map(|&state| self.number(state)).fold(0.0, f64::max);
                read.retain(|&state| self.number(state) == largest);
                say!(
                    language,
                    "The queue is empty. The farthest cell has the largest total, so the answer is {largest}.",
                    "큐가 비었습니다. 가장 먼 칸의 점수가 가장 크므로 답은 {largest}입니다."
                )
            }
            (_, None) => say!(
                language,
                "No path reaches an end, so the answer is {no_path}.",
                "끝 칸에 닿는 경로가 없으므로 답은 {no_path}입니다."
            ),
            (Question::CountAll, _) => {
                let ways: u128 = ends.iter().map(|&state| self.number(state) as u128).sum();
                let answer = spec.output.modulo.map_or(ways, |modulo| ways % u128::from(modulo));
                say!(
                    language,
                    "Count the paths that reach the end, and the answer is {answer}.",
                    "끝 칸에 닿는 경로를 모두 세면 답은 {answer}입니다."
                )
            }
            (_, Some(end)) => {
                let (name, answer) =
                    (self.name(end), total_of(end) + (instance.plus - spec.output.plus) as f64);
                read = vec![end];
                match spec.task.leaves_grid() {
                    true => say!(
                        language,
                        "One more step leaves the grid from {name}, so the answer is {answer}.",
                        "{name} 칸에서 한 번 더 가면 격자를 벗어나므로 답은 {answer}입니다."
                    ),
                    false => say!(
                        language,
                        "No path to an end beats the one to {name}, so the answer is {answer}.",
                        "끝 칸으로 가는 경로 중 {name} 칸에 닿는 것이 최적이므로 답은 {answer}입니다."
                    ),
                }
            }
        };
        if spec.output.question == Question::Distances {
            read.clear();
        }
        let path = best.first().filter(|_| spec.output.question == Question::Total);
        self.add(text, &[], &read).walked = path.map_or(0, |best| best.path().cell_count());
    }
}
