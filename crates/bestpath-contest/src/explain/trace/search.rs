//! BFS, 0-1 BFS and Dijkstra's algorithm, which differ only in where a state joins the queue.

use std::collections::VecDeque;

use anyhow::Result;

use super::Tracer;
use crate::explain::method::Method;
use crate::explain::steps::Queue;
use crate::say;
use crate::statement::join_and;

/// A step shows so many states of the queue.
const QUEUE_SHOWN: usize = 10;

impl Tracer<'_> {
    /// No step may gain.
    pub(super) fn search(&mut self, method: Method) -> Result<()> {
        let (spec, language, is_in_time) =
            (self.solved.spec, self.language, self.solved.instance.is_in_time()?);
        self.numbers = (0..self.states.len()).map(|state| self.first_total(state)).collect();
        let mut starts: Vec<_> =
            (0..self.states.len()).filter(|&state| self.numbers[state].is_some()).collect();
        starts.sort_by(|&one, &other| self.number(one).abs().total_cmp(&self.number(other).abs()));
        let mut queue = VecDeque::from(starts.clone());
        let text = match starts.len() {
            1 => say!(language, "Put the start in the queue.", "시작 칸을 큐에 넣습니다."),
            count => say!(
                language,
                "Put all {count} starting states in the queue.",
                "시작 상태 {count}개를 모두 큐에 넣습니다."
            ),
        };
        self.add(text, &starts, &[]).queue = Some(self.show(&queue));

        let mut ends = Vec::new();
        while let Some(state) = queue.pop_front() {
            let (name, total) = (self.name(state), self.number(state));
            let taken = say!(
                language,
                "Take {name} from the front, with the total {total}.",
                "큐의 앞에서 {name} 칸을 꺼냅니다. 점수는 {total}입니다."
            );
            ends.extend(self.finish(state).map(|_| state));
            if self.finish(state) == Some(0.0) && !spec.output.question.is_about_every_cell() {
                let text = say!(
                    language,
                    "{taken} It is an end, so the search stops.",
                    "{taken} 끝 칸이므로 탐색을 마칩니다."
                );
                self.add(text, &[], &[state]).queue = Some(self.show(&queue));
                break;
            }
            let (mut improved, mut is_blocked) = (Vec::new(), false);
            for &(next, amount) in &self.states[state].steps {
                let offer = total + amount;
                if self.numbers[next].is_some_and(|known| !self.is_better(offer, known)) {
                    continue;
                } else if !is_in_time(self.states[next].cell, offer - spec.output.plus as f64) {
                    is_blocked = true;
                    continue;
                }
                self.numbers[next] = Some(offer);
                queue.retain(|&waiting| waiting != next);
                let place = match method {
                    Method::ZeroOne if amount == 0.0 => 0,
                    Method::Dijkstra => {
                        queue.partition_point(|&waiting| !self.is_better(offer, self.number(waiting)))
                    }
                    _ => queue.len(),
                };
                queue.insert(place, next);
                improved.push(next);
            }
            let mut text = format!("{taken} {}", self.describe_offers(method, total, &improved));
            if is_blocked {
                text += &say!(
                    language,
                    " The hazard gets to a neighbour too soon.",
                    " 위험이 먼저 번지는 이웃 칸에는 갈 수 없습니다."
                );
            }
            self.add(text, &improved, &[state]).queue = Some(self.show(&queue));
        }
        self.conclude(&ends);
        Ok(())
    }

    fn show(&self, queue: &VecDeque<usize>) -> Queue {
        let front = queue.iter().take(QUEUE_SHOWN).map(|&state| (self.entries[state], self.number(state)));
        Queue { front: front.collect(), length: queue.len() }
    }

    /// Says where the `improved` states have joined the queue. They were reached from a state with this `total`.
    fn describe_offers(&self, method: Method, total: f64, improved: &[usize]) -> String {
        let language = self.language;
        let names = |states: &[usize]| join_and(states.iter().map(|&state| self.name(state)), language);
        if improved.is_empty() {
            return say!(
                language,
                "No step from it finds anything new or better.",
                "여기서 새로 닿거나 더 좋아지는 상태는 없습니다."
            );
        } else if method == Method::Dijkstra {
            let offer = |&state: &usize| format!("{} → {}", self.name(state), self.number(state));
            let offers = join_and(improved.iter().map(offer), language);
            return say!(
                language,
                "Queue these by their new totals: {offers}.",
                "새 점수의 순서에 맞춰 큐에 넣습니다: {offers}."
            );
        }
        let is_free = |&state: &usize| method == Method::ZeroOne && self.number(state) == total;
        let (free, paid): (Vec<_>, Vec<_>) = improved.iter().copied().partition(is_free);
        let at_front = free.first().map(|_| {
            let names = names(&free);
            say!(
                language,
                "Add {names} at the front, at no cost.",
                "비용 없이 가는 곳은 앞에 넣습니다: {names}."
            )
        });
        let at_back = paid.first().map(|&first| {
            let (names, next) = (names(&paid), self.number(first));
            say!(
                language,
                "Add {names} at the back, with {next}.",
                "점수가 {next}인 곳은 뒤에 넣습니다: {names}."
            )
        });
        at_front.into_iter().chain(at_back).collect::<Vec<_>>().join(" ")
    }
}
