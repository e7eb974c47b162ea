//! The simplest textbook method that solves a problem, and its idea.

use anyhow::Result;
use bestpath::{Cost, Goal, Method as Engine, Rules, Wrap};

use crate::instance::Instance;
use crate::language::Language;
use crate::say;
use crate::spec::{CHARGES, Spec, probes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Dynamic programming in the order of the moves.
    Table,
    /// Dynamic programming in the order of the heights.
    TableByHeight,
    /// A table whose lines are scanned both ways.
    Scans,
    BreadthFirst,
    ZeroOne,
    Dijkstra,
    Chessboard,
    Exhaustive,
}

impl Method {
    /// The simplest one that is right for every input, under the rules of one goal.
    pub fn of(spec: &Spec, goal: usize) -> Result<Self> {
        let (rules, mut engines) = (&spec.rules[goal], Vec::new());
        let mut never_stays_level = is_strict(rules.rise());
        for probe in probes(spec) {
            let instance = Instance::of_probe(spec, &probe)?;
            let rules = &instance.rules()?[goal];
            never_stays_level &= is_strict(rules.rise());
            engines.extend(instance.with_problem(rules, |problem| Ok(problem.plan()))?);
        }
        let uses = |wanted: &[Engine]| engines.iter().any(|plan| wanted.contains(&plan.method()));
        let may_stay = spec.task.may_stay();
        let can_gain = can_gain(spec, rules);
        Ok(if goes_one_way(rules) && (can_gain || !may_stay) {
            Self::Table
        } else if never_stays_level && (can_gain || !may_stay) {
            Self::TableByHeight
        } else if engines.iter().any(|plan| plan.is_hard() && plan.method() != Engine::Cover) {
            Self::Exhaustive
        } else if uses(&[Engine::Parity, Engine::Cover]) {
            Self::Chessboard
        } else if rules.cost().is_sum()
            && (can_gain && uses(&[Engine::Scans, Engine::Acyclic])
                || spec.output.question.is_count() && uses(&[Engine::Scans]))
        {
            Self::Scans
        } else {
            Self::by_step_costs(spec, rules)
        })
    }

    fn by_step_costs(spec: &Spec, rules: &Rules) -> Self {
        let (lowest, highest) = match rules.cost() {
            Cost::Steps => (1, 1),
            Cost::Cells | Cost::Entered => spec.cells.value_range(),
            _ => return Self::Dijkstra,
        };
        let stated = &spec.task.stated;
        let has_charges = CHARGES.into_iter().any(|key| key != "turn_cost" && stated.has(key))
            || spec.task.has_priced_transition()
            || stated.turn_cost.is_some()
                && (!turns_in_place(spec) || spec.task.field_in("turn_cost", 0).is_some());
        if has_charges || highest - lowest > 1 {
            return Self::Dijkstra;
        }
        let broken = stated.breaks.filter(|_| rules.cost() != Cost::Steps).map(|_| 1.0);
        let turn = stated.turn_cost.map(|cost| cost.to_f64());
        let costs: Vec<f64> =
            [lowest, highest].map(|value| value.abs() as f64).into_iter().chain(broken).chain(turn).collect();
        let dearest = costs.iter().copied().fold(0.0, f64::max);
        if costs.iter().all(|&cost| cost == dearest) {
            Self::BreadthFirst
        } else if costs.iter().all(|&cost| cost == dearest || cost == 0.0) {
            Self::ZeroOne
        } else {
            Self::Dijkstra
        }
    }

    pub fn name(self, language: Language) -> String {
        match self {
            Self::Table | Self::TableByHeight | Self::Scans => {
                say!(language, "a table (dynamic programming)", "표 채우기(동적 계획법)")
            }
            Self::BreadthFirst => say!(language, "breadth-first search (BFS)", "너비 우선 탐색(BFS)"),
            Self::ZeroOne => "0-1 BFS".into(),
            Self::Dijkstra => say!(language, "Dijkstra's algorithm", "다익스트라 알고리즘"),
            Self::Chessboard => say!(language, "a chessboard argument", "체스판 논증"),
            Self::Exhaustive => say!(language, "trying all paths", "모든 경로 시도하기"),
        }
    }

    pub(super) fn idea(self, language: Language) -> String {
        match self {
            Self::Table => say!(
                language,
                "The moves cannot lead back to a cell. So take the cells in an order in which every step goes forward, and \
                 work out each from the cells that can step to it.",
                "지나온 칸으로 되돌아갈 수 없는 이동입니다. 모든 이동이 앞으로만 향하는 순서로 칸을 보면서, 그 칸으로 들어올 수 있는 \
                 칸들의 값으로 계산하면 됩니다."
            ),
            Self::TableByHeight => say!(
                language,
                "Every step changes the height the same way, so a path cannot come back to a cell. Sort the cells by height, \
                 in the direction of the steps, and work out each from the cells that can step to it. A recursion with a \
                 memo does the same, if its mark for \"not yet known\" is not a possible result.",
                "높이가 항상 한쪽으로만 바뀌므로 지나온 칸으로 되돌아갈 수 없습니다. 칸을 이동 방향의 높이 순서로 정렬하고, 그 칸으로 \
                 들어올 수 있는 칸들의 값으로 계산하면 됩니다. 메모이제이션을 쓴 재귀도 같지만, \"아직 모름\" 표시가 실제 결과와 \
                 겹치면 안 됩니다."
            ),
            Self::Scans => say!(
                language,
                "One of the four directions is never used. So a path enters each line once and runs one way along it: scan \
                 the line in each direction, keep the two scans apart, and take the better.",
                "네 방향 중 하나로는 가지 않으므로, 경로는 각 줄에 한 번 들어와 한쪽으로만 달립니다. 줄을 양쪽에서 따로 훑고 더 좋은 \
                 쪽을 고르면 됩니다."
            ),
            Self::BreadthFirst => say!(
                language,
                "Every step costs the same, so the first way to reach a state is a best one. Put all the starts in a queue. \
                 Then take a state from the front, and add each unvisited state that one step leads to at the back. Mark a \
                 state as visited when you add it, and not when you take it out.",
                "모든 이동의 비용이 같으므로 어떤 상태에 처음 닿는 방법이 곧 최적입니다. 시작 칸을 모두 큐에 넣습니다. 앞에서 상태를 \
                 하나 꺼내고, 한 번에 갈 수 있는 상태 중 방문하지 않은 것을 뒤에 넣습니다. 방문 표시는 꺼낼 때가 아니라 넣을 때 합니다."
            ),
            Self::ZeroOne => say!(
                language,
                "A step is either free or has one fixed cost. So search as in BFS, but with a deque. When a step improves \
                 a state, add that state at the front if the step is free, and at the back if it is not. The states then \
                 come out in the order of their totals.",
                "이동의 비용은 0이거나 한 가지 값입니다. 그래서 BFS처럼 탐색하되 덱을 씁니다. 어떤 상태의 점수가 좋아지면, 비용이 0인 \
                 이동이었을 때는 앞에, 아니면 뒤에 넣습니다. 그러면 상태가 점수 순서대로 나옵니다."
            ),
            Self::Dijkstra => say!(
                language,
                "Steps have different costs, and none makes a total better. Keep the states in a priority queue. Take out \
                 the one with the best total, which is then final, and try each step from it. Skip a state that you have \
                 taken out before.",
                "이동마다 비용이 다르고, 이동해서 점수가 좋아지는 일은 없습니다. 상태를 우선순위 큐에 넣어 둡니다. 점수가 가장 좋은 \
                 상태를 꺼내면 그 점수는 확정이므로, 거기서 갈 수 있는 이동을 모두 시도합니다. 이미 꺼낸 적 있는 상태는 건너뜁니다."
            ),
            Self::Chessboard => say!(
                language,
                "Every cell gains, so the path visits as many as it can. Colour the grid like a chessboard: a path \
                 alternates colours, which decides the cells that it must miss.",
                "모든 칸이 이득이므로 되도록 많은 칸을 지나야 합니다. 격자를 체스판처럼 칠하면 경로는 두 색을 번갈아 지나므로, 빠뜨려야 \
                 하는 칸의 색이 정해집니다."
            ),
            Self::Exhaustive => say!(
                language,
                "A detour can pay and the moves go every way, which is NP-hard. A small grid is solved by trying paths, and \
                 a narrow one by remembering how the pieces of a path cross a line that sweeps over it.",
                "돌아가는 길이 이득일 수 있고 모든 방향으로 움직이므로 NP-난해 문제입니다. 작은 격자는 경로를 모두 시도해서, 좁은 격자는 \
                 경계선을 지나는 경로 조각의 연결 상태를 기억해서 풉니다."
            ),
        }
    }
}

/// Whether all the moves make progress in one direction.
pub(crate) fn goes_one_way(rules: &Rules) -> bool {
    let slopes = |axis: Wrap| if [axis, Wrap::Both].contains(&rules.wrap()) { 0..=0 } else { -17..=17 };
    let moves = rules.offsets();
    let mut directions =
        slopes(Wrap::Rows).flat_map(|down| slopes(Wrap::Cols).map(move |right| (down, right)));
    directions.any(|(down, right)| moves.as_slice().iter().all(|step| step.0 * down + step.1 * right > 0))
}

/// Whether the limits on the rise make every step go up, or every step go down.
fn is_strict((least_rise, most_rise): (f64, f64)) -> bool {
    least_rise > 0.0 || most_rise < 0.0
}

/// Whether a step can improve a total, before any charges.
fn can_gain(spec: &Spec, rules: &Rules) -> bool {
    match rules.goal() {
        Goal::Max => spec.cells.value_range().1 > 0 || rules.cost() == Cost::Steps,
        Goal::Min => spec.cells.value_range().0 < 0 && rules.cost() != Cost::Steps,
    }
}

/// Whether every turn is made of quarter turns, each of which can be searched as a step of its own.
pub(super) fn turns_in_place(spec: &Spec) -> bool {
    let (rules, stated) = (&spec.rules[0], &spec.task.stated);
    let headings = stated.heading.iter().map(|heading| &heading.0);
    let is_straight =
        rules.offsets().as_slice().iter().chain(headings).all(|(down, right)| down * right == 0);
    let is_unlimited = stated.max_turn.is_none() && stated.run.is_none();
    // Turns in place make cycles, which a table that is filled in one pass cannot have.
    let fills_a_table = goes_one_way(rules) || is_strict(rules.rise()) || can_gain(spec, rules);
    rules.turn_cost().to_f64() > 0.0 && is_straight && is_unlimited && !fills_a_table
}

/// What a quarter turn adds to a total.
pub(super) fn quarter_turn(rules: &Rules) -> f64 {
    rules.turn_cost().to_f64() * if rules.goal() == Goal::Min { 1.0 } else { -1.0 }
}
