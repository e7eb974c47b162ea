//! Dynamic programming, which works out each state from those that can step to it.

use super::Tracer;
use crate::explain::method::Method;
use crate::explain::value;
use crate::say;

impl Tracer<'_> {
    /// No path may loop.
    pub(super) fn fill_table(&mut self, method: Method) {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            state.steps.iter().for_each(|&(next, amount)| sources[next].push((from, amount)));
        }
        let climbs = self.solved.rules[0].rise().0 > 0.0;
        let rank = |state: usize| {
            let (table, row, col) = self.entries[state];
            let height =
                if method == Method::TableByHeight { value(&self.solved.grid, (row, col)) } else { 0 };
            (if climbs { height } else { -height }, row, col, table)
        };
        let mut waiting: Vec<_> = (0..self.states.len()).collect();
        waiting.sort_by_key(|&state| rank(state));
        // Moves that go up or left make a state wait for one that comes later in reading order.
        while let Some(place) = waiting
            .iter()
            .position(|&state| sources[state].iter().all(|&(from, _)| self.numbers[from].is_some()))
        {
            let state = waiting.remove(place);
            let (number, text) = match self.solved.spec.output.question.is_count() {
                true => self.count_paths(state, &sources[state]),
                false => self.best_total(state, &sources[state]),
            };
            self.numbers[state] = Some(number);
            self.add(text, &[state], &sources[state].iter().map(|&(from, _)| from).collect::<Vec<_>>());
        }
        self.conclude(
            &(0..self.states.len()).filter(|&state| self.finish(state).is_some()).collect::<Vec<_>>(),
        );
    }

    fn count_paths(&self, state: usize, sources: &[(usize, f64)]) -> (f64, String) {
        let (name, language) = (self.name(state), self.language);
        let own = self.states[state].start.map(|_| 1.0);
        let terms: Vec<_> = sources.iter().map(|&(from, _)| self.number(from)).chain(own).collect();
        let (ways, sum) =
            (terms.iter().sum(), terms.iter().map(f64::to_string).collect::<Vec<_>>().join(" + "));
        let text = match terms.len() {
            _ if sources.is_empty() => {
                say!(language, "One path starts at {name}.", "{name} 칸에서 시작하는 경로는 하나입니다.")
            }
            1 => say!(
                language,
                "Only one step leads to {name}, so its count stays {ways}.",
                "{name} 칸으로 들어오는 이동은 하나뿐이므로 경로의 수는 그대로 {ways}입니다."
            ),
            _ => say!(
                language,
                "Add up the counts that lead to {name}: {sum} = {ways}.",
                "{name} 칸으로 들어오는 경로의 수를 더합니다: {sum} = {ways}."
            ),
        };
        (ways, text)
    }

    fn best_total(&self, state: usize, sources: &[(usize, f64)]) -> (f64, String) {
        let (name, language, own) = (self.name(state), self.language, self.first_total(state));
        let totals = sources.iter().map(|&(from, amount)| self.number(from) + amount).chain(own);
        let best = totals
            .reduce(|best, total| if self.is_better(total, best) { total } else { best })
            .unwrap_or_default();
        let sum = |&(from, amount): &(usize, f64)| {
            format!("{} {} {}", self.number(from), if amount < 0.0 { '-' } else { '+' }, amount.abs())
        };
        let fresh = own.map(|total| say!(language, "{total} (starting here)", "{total}(여기서 시작)"));
        let choices: Vec<_> = sources.iter().map(sum).chain(fresh).collect();
        let text = match (sources.len(), choices.len(), choices.join(", ")) {
            (0, ..) => say!(
                language,
                "A path starts at {name}, with the total {best}.",
                "{name} 칸에서 시작하는 경로의 점수는 {best}입니다."
            ),
            (_, 1, sum) => say!(
                language,
                "Only one step leads to {name}: {sum} = {best}.",
                "{name} 칸으로 들어오는 이동은 하나뿐입니다: {sum} = {best}."
            ),
            (.., choices) => say!(
                language,
                "The ways into {name} give {choices}. The best is {best}.",
                "{name} 칸으로 들어오는 방법은 {choices}입니다. 최적은 {best}입니다."
            ),
        };
        (best, text)
    }
}
