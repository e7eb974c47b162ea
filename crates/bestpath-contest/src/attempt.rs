//! Comments on a path that a learner draws cell by cell: its total, whether it can go on, and the rule that a step breaks.

use std::collections::VecDeque;

use anyhow::Result;
use bestpath::{Cell, Goal, Number, Options, Place, SearchState, ViolationKind};
use serde::Serialize;

use crate::answer::add;
use crate::language::Language;
use crate::solved::Solved;
use crate::spec::Question;
use crate::statement::describe_moves;
use crate::{say, states};

#[derive(Serialize)]
pub struct Comment {
    pub status: Status,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Unfinished,
    /// No steps lead from its last cell to an end.
    Stuck,
    /// It is a whole path, but another is better.
    Beaten,
    Best,
}

pub struct Attempt<'a> {
    pub solved: &'a Solved<'a>,
    pub language: Language,
}

/// What the solver's verifier makes of some cells.
enum Walk {
    /// The total is as the answer would have it.
    Whole(Number),
    /// Every step is allowed, but the path cannot stop where it does.
    Partial(ViolationKind),
    Illegal(ViolationKind),
}

impl Attempt<'_> {
    /// Returns `None` if the start or the end is missing or is a wall.
    fn walk(&self, cells: &[Cell]) -> Result<Option<Walk>> {
        use ViolationKind::*;
        let Solved { instance, rules, .. } = self.solved;
        let verdict =
            instance.with_problem(&rules[0], |problem| Ok(problem.verify(cells.iter().copied())))?;
        Ok(verdict.map(|verdict| match verdict {
            Ok(total) => Walk::Whole(add(total, instance.plus)),
            Err(fault) => match fault.kind {
                Empty | BadEnd | MissedVisit | BadEndState => Walk::Partial(fault.kind),
                // A turn that comes too early is blamed on the step before it, and so never on the last one.
                ShortRun if fault.step + 1 == cells.len() => Walk::Partial(ShortRun),
                kind => Walk::Illegal(kind),
            },
        }))
    }

    /// Why a path that has these `cells` cannot go on to `next`, if it cannot.
    pub fn objection(&self, cells: &[Cell], next: Cell) -> Result<Option<String>> {
        let (Solved { instance, rules, .. }, language) = (self.solved, self.language);
        if instance.ends != [Place::Any] && matches!(self.walk(cells)?, Some(Walk::Whole(_))) {
            return Ok(Some(say!(
                language,
                "The path has reached its end, so it stops there.",
                "끝 칸에 닿았으므로 경로는 거기서 끝납니다."
            )));
        } else if !rules[0].has_state() && cells.contains(&next) {
            return Ok(Some(self.describe(ViolationKind::Revisit)));
        }
        Ok(match self.walk(&[cells, &[next]].concat())? {
            None => Some(self.lack_of_endpoint()),
            Some(Walk::Illegal(kind)) => Some(self.describe(kind)),
            Some(_) => None,
        })
    }

    /// The path must have a cell.
    pub fn comment(&self, cells: &[Cell]) -> Result<Comment> {
        match self.walk(cells)? {
            None => Ok(Comment { status: Status::Stuck, text: self.lack_of_endpoint() }),
            Some(Walk::Illegal(kind)) => Ok(Comment { status: Status::Stuck, text: self.describe(kind) }),
            Some(Walk::Partial(kind)) => self.on_partial(cells, kind),
            Some(Walk::Whole(total)) => self.on_whole(cells, total),
        }
    }

    fn on_whole(&self, cells: &[Cell], total: Number) -> Result<Comment> {
        let (Solved { spec, instance, rules, best, .. }, language) = (self.solved, self.language);
        let best_comment = |text| Ok(Comment { status: Status::Best, text });
        if spec.output.question == Question::CountAll {
            let count = instance
                .with_problem(&rules[0], |problem| problem.count_all(&Options::new()))?
                .unwrap_or_default();
            return best_comment(say!(
                language,
                "That is a whole path. There are {count} in all.",
                "경로 하나를 완성했습니다. 경로는 모두 {count}개입니다."
            ));
        } else if let Some(&(row, col)) = cells.last().filter(|_| spec.output.question.is_about_every_cell())
        {
            let least = instance.distances(spec)?[row][col].unwrap_or_default();
            let excess = total.to_f64() - least;
            return match excess == 0.0 {
                true => best_comment(say!(
                    language,
                    "{total}: no path to this cell is better.",
                    "{total}점: 이 칸까지는 이보다 좋은 경로가 없습니다."
                )),
                false => Ok(Comment {
                    status: Status::Beaten,
                    text: say!(
                        language,
                        "{total}. The best total to this cell is {least}, so this is {excess} too much.",
                        "{total}점입니다. 이 칸까지의 최적 점수는 {least}점이므로 {excess}점 많습니다."
                    ),
                }),
            };
        }
        let mut text = say!(language, "{total}.", "{total}점입니다.");
        for (goal, best) in best.iter().enumerate() {
            let (known, is_max) = (self.solved.total(goal), rules[goal].goal() == Goal::Max);
            let gap = match (known, total) {
                (Number::Int(known), Number::Int(total)) => Number::Int((known - total).abs()),
                _ => (known.to_f64() - total.to_f64()).abs().into(),
            };
            let is_beaten = if is_max { known > total } else { known < total };
            text += &match (is_beaten, is_max) {
                (false, _) if !best.is_optimal() => {
                    return best_comment(say!(
                        language,
                        "{total}: no better path was found.",
                        "{total}점: 이보다 좋은 경로는 찾지 못했습니다."
                    ));
                }
                (false, true) => {
                    return best_comment(say!(
                        language,
                        "{total}: no path has a larger total.",
                        "{total}점: 이보다 큰 경로는 없습니다."
                    ));
                }
                (false, false) => {
                    return best_comment(say!(
                        language,
                        "{total}: no path has a smaller total.",
                        "{total}점: 이보다 작은 경로는 없습니다."
                    ));
                }
                (true, true) => say!(
                    language,
                    " A path with {known} exists, so this is {gap} short.",
                    " {known}점인 경로가 있으므로 {gap}점 모자랍니다."
                ),
                (true, false) => say!(
                    language,
                    " A path with {known} exists, so this is {gap} too much.",
                    " {known}점인 경로가 있으므로 {gap}점 많습니다."
                ),
            };
        }
        Ok(Comment { status: Status::Beaten, text })
    }

    /// `kind` says why the path cannot stop where it does.
    fn on_partial(&self, cells: &[Cell], kind: ViolationKind) -> Result<Comment> {
        let (Solved { spec, instance, rules, .. }, language) = (self.solved, self.language);
        let states = states::list(instance, &rules[0])?.unwrap_or_default();
        let (mut parts, mut status) = (Vec::new(), Status::Unfinished);
        let reached = follow(&states, cells);
        if let [(_, total)] = reached[..]
            && !spec.output.question.is_count()
        {
            let total = total + spec.output.plus as f64;
            parts.push(say!(language, "{total} so far.", "지금까지 {total}점입니다."));
        }
        if !reached.is_empty() && !self.can_finish(&states, reached, cells)? {
            status = Status::Stuck;
            parts.push(match self.solved.best.is_empty() {
                true => say!(
                    language,
                    "No path can finish on this grid.",
                    "이 격자에는 끝까지 가는 경로가 없습니다."
                ),
                false => say!(
                    language,
                    "This path can no longer finish; take back a step or more.",
                    "이 경로는 더 이상 끝까지 갈 수 없습니다. 한 칸 이상 무르세요."
                ),
            });
        } else if kind == ViolationKind::BadEnd {
            parts.push(say!(language, "Go on to an end.", "끝 칸까지 이어 가세요."));
        } else {
            parts.push(self.describe(kind));
        }
        Ok(Comment { status, text: parts.join(" ") })
    }

    /// Whether steps lead on to an end from a state that the path has `reached`.
    fn can_finish(&self, states: &[SearchState], reached: Vec<(usize, f64)>, cells: &[Cell]) -> Result<bool> {
        let (is_in_time, may_revisit) =
            (self.solved.instance.is_in_time()?, self.solved.rules[0].has_state());
        let mut is_closed: Vec<_> =
            states.iter().map(|state| !may_revisit && cells.contains(&state.cell)).collect();
        // Under a hazard every step costs 1, so a breadth-first search gets to each state as early as a path can.
        let mut queue = VecDeque::from(reached);
        while let Some((state, total)) = queue.pop_front() {
            if states[state].is_at_end && states[state].finish.is_some() {
                return Ok(true);
            }
            for &(next, amount) in &states[state].steps {
                if is_in_time(states[next].cell, total + amount)
                    && !std::mem::replace(&mut is_closed[next], true)
                {
                    queue.push_back((next, total + amount));
                }
            }
        }
        Ok(false)
    }

    fn lack_of_endpoint(&self) -> String {
        say!(
            self.language,
            "This grid has no path, because its start or its end is missing or is a wall.",
            "시작 칸이나 끝 칸이 없거나 벽이어서 이 격자에는 경로가 없습니다."
        )
    }

    /// The rule that is broken.
    fn describe(&self, kind: ViolationKind) -> String {
        use ViolationKind::*;
        let (Solved { spec, instance, rules, .. }, language) = (self.solved, self.language);
        let stated = &instance.stated;
        let (shortest, longest) = stated.run.map_or((0, 0), |run| (run.0, run.1));
        match kind {
            BadStart => say!(
                language,
                "A path cannot start there; begin at a cell marked S.",
                "그 칸에서는 시작할 수 없습니다. S가 표시된 칸에서 시작하세요."
            ),
            Wall => say!(language, "That cell is a wall.", "그 칸은 벽입니다."),
            Revisit => say!(
                language,
                "The path has been there, and may not visit a cell twice.",
                "이미 지난 칸입니다. 같은 칸을 두 번 지날 수 없습니다."
            ),
            BadMove => {
                let moves = describe_moves(spec, language);
                say!(
                    language,
                    "That is not one of the moves. A step goes {moves}.",
                    "허용되지 않는 이동입니다. 이동은 {moves} 방향으로만 합니다."
                )
            }
            CutCorner => say!(
                language,
                "A diagonal step may not touch the corner of a wall.",
                "대각선 이동은 벽의 모서리를 스칠 수 없습니다."
            ),
            CrossWall => {
                say!(language, "A step may not pass through a wall.", "벽을 통과해서 이동할 수 없습니다.")
            }
            Rise => match rules[0].rise() {
                (lowest, f64::INFINITY) if lowest > 0.0 => say!(
                    language,
                    "Every step must go to a higher cell.",
                    "항상 더 높은 칸으로만 가야 합니다."
                ),
                (f64::NEG_INFINITY, highest) if highest < 0.0 => say!(
                    language,
                    "Every step must go to a lower cell.",
                    "항상 더 낮은 칸으로만 가야 합니다."
                ),
                (f64::NEG_INFINITY, highest) => say!(
                    language,
                    "A step may climb by at most {highest}.",
                    "한 번에 오를 수 있는 높이는 최대 {highest}입니다."
                ),
                _ => say!(
                    language,
                    "That change of height is outside the limits.",
                    "높이 차가 허용 범위를 벗어납니다."
                ),
            },
            Late => say!(
                language,
                "The hazard gets there first, or in the same step.",
                "그 칸에는 위험이 먼저, 또는 동시에 번집니다."
            ),
            SharpTurn => {
                let degrees = stated.max_turn.unwrap_or(0.into());
                say!(
                    language,
                    "A path may turn by at most {degrees}° at a time.",
                    "한 번에 꺾을 수 있는 각도는 최대 {degrees}°입니다."
                )
            }
            ShortRun => say!(
                language,
                "A path must go straight for {shortest} steps before it turns or stops.",
                "꺾거나 멈추기 전에 {shortest}번은 직진해야 합니다."
            ),
            LongRun if longest == 1 => say!(
                language,
                "A path may not make the same move twice in a row.",
                "같은 방향으로 두 번 연속해서 갈 수 없습니다."
            ),
            LongRun => say!(
                language,
                "A path may go straight for at most {longest} steps.",
                "직진은 최대 {longest}번까지만 할 수 있습니다."
            ),
            OverBudget => {
                let budget = stated.budget.map_or(0, |budget| budget.0);
                say!(
                    language,
                    "That step would spend more than the budget of {budget}.",
                    "쓸 수 있는 양은 {budget}인데, 그 이동은 이를 넘습니다."
                )
            }
            NoBreakLeft => say!(
                language,
                "That cell is a wall, and no break is left.",
                "그 칸은 벽이고, 벽을 더 부술 수 없습니다."
            ),
            LockedDoor => say!(
                language,
                "That door is locked; fetch its key first.",
                "잠긴 문입니다. 먼저 열쇠를 가져오세요."
            ),
            MissedVisit => {
                say!(language, "A place to visit is still missing.", "아직 들르지 않은 곳이 있습니다.")
            }
            _ => say!(language, "The rules do not allow that.", "규칙에 어긋납니다."),
        }
    }
}

/// The states that a path with these cells can be in, each with its total.
fn follow(states: &[SearchState], cells: &[Cell]) -> Vec<(usize, f64)> {
    let mut candidates: Vec<_> =
        (0..states.len()).filter_map(|state| Some((state, states[state].start?))).collect();
    let mut reached = Vec::new();
    for &cell in cells {
        reached = candidates.into_iter().filter(|&(state, _)| states[state].cell == cell).collect();
        reached.sort_by_key(|&(state, _)| state);
        reached.dedup_by_key(|&mut (state, _)| state);
        let steps = reached.iter().flat_map(|&(state, total)| {
            states[state].steps.iter().map(move |&(next, amount)| (next, total + amount))
        });
        candidates = steps.collect();
    }
    reached
}
