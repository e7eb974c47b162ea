//! The rules that depend on what a path has done so far.

use bestpath::Transition;
use bestpath_io::rules::{Endpoint, KeyAndDoor, Places, RunLimits, Spend};

use super::{Writer, direction, join_and, join_or};
use crate::say;
use crate::spec::Item;

impl Writer<'_> {
    pub(super) fn state(&self) -> Vec<String> {
        [self.turns(), self.budget(), self.keys(), self.machine()].concat()
    }

    fn turns(&self) -> Vec<String> {
        let (Self { spec, language }, stated, mut sentences) = (*self, &self.spec.task.stated, Vec::new());
        let facing = |heading, item| match (spec.format.has(item), item) {
            (true, Item::Heading) => say!(language, "the first heading of the input", "입력의 처음"),
            (true, _) => say!(language, "the last heading of the input", "입력의 마지막"),
            (false, _) => direction(heading, language),
        };
        if let Some(way) = stated.heading.map(|heading| facing(heading.0, Item::Heading)) {
            sentences.push(say!(
                language,
                "At the start, the path faces {way}.",
                "처음에는 {way} 방향을 바라보고 있습니다."
            ));
        }
        if let Some(way) = stated.end_heading.map(|heading| facing(heading.0, Item::EndHeading)) {
            sentences.push(say!(
                language,
                "At the end, the path must turn to face {way}.",
                "끝 칸에서는 {way} 방향을 바라보도록 돌아야 합니다."
            ));
        }
        if let Some(degrees) = stated.max_turn.map(|degrees| self.amount("max_turn", 0, degrees)) {
            sentences.push(say!(
                language,
                "Before each step, the path may turn by at most {degrees} degrees.",
                "한 번에 {degrees}도까지만 방향을 꺾을 수 있습니다."
            ));
        }
        if let Some(RunLimits(shortest, longest)) = stated.run {
            let (least, most) = (self.amount("run", 0, shortest), self.amount("run", 1, longest));
            sentences.push(match (&*least, &*most) {
                ("1", _) if longest == usize::MAX => return sentences,
                ("1", "1") => say!(language, "The path may not take the same move twice running.", "같은 방향으로 두 번 연속 이동할 수 없습니다."),
                ("1", _) => say!(language, "The path may take the same move at most {most} times running.", "같은 방향으로는 {most}번까지만 연속해서 이동할 수 있습니다."),
                _ if longest == usize::MAX => say!(
                    language,
                    "Each straight run, the first and the last too, has at least {least} steps.",
                    "처음과 마지막을 포함해, 같은 방향으로는 {least}번 이상 연속해서 이동해야 합니다."
                ),
                _ => say!(
                    language,
                    "Each straight run, the first and the last too, has from {least} to {most} steps.",
                    "처음과 마지막을 포함해, 같은 방향으로는 {least}번 이상 {most}번 이하로 연속해서 이동해야 합니다."
                ),
            });
        }
        sentences
    }

    fn budget(&self) -> Vec<String> {
        let (language, stated) = (self.language, &self.spec.task.stated);
        let Some(budget) = stated.budget.map(|budget| self.amount("budget", 0, budget.0)) else {
            return Vec::new();
        };
        let spends = stated.spend.iter().flatten().enumerate().filter_map(|(index, spend)| match spend {
            Spend::Value(value, amount) => {
                let amount = self.amount("spend", index, amount.0);
                Some(say!(
                    language,
                    "A step into a cell of the value {value} spends {amount}.",
                    "값이 {value}인 칸에 들어가면 {amount}만큼 씁니다."
                ))
            }
            Spend::Moves(moves, amount) => {
                let (moves, amount) = (self.moves(moves), self.amount("spend", index, amount.0));
                Some(say!(
                    language,
                    "A step that goes {moves} spends {amount}.",
                    "{moves} 방향으로 이동하면 {amount}만큼 씁니다."
                ))
            }
            Spend::Array(_) => None,
        });
        [say!(
            language,
            "A path has a budget of {budget}, and may not spend more.",
            "경로 전체에서 쓸 수 있는 한도는 {budget}입니다."
        )]
        .into_iter()
        .chain(spends)
        .collect()
    }

    fn places(&self, places: &Places) -> String {
        let name = |endpoint: &Endpoint| match endpoint {
            Endpoint::Value(word) => self.spec.cells.code(word).ok().map(|code| self.holder(code, None)),
            Endpoint::Place(place) => Some(self.place(place)),
            Endpoint::Mask(_) => None,
        };
        if places.0.is_empty() {
            say!(self.language, "no cell", "없는 칸")
        } else {
            join_or(places.0.iter().filter_map(name), self.language)
        }
    }

    fn keys(&self) -> Vec<String> {
        let (Self { spec, language }, stated, mut sentences) = (*self, &self.spec.task.stated, Vec::new());
        let name = |places: &Places| match &places.0[..] {
            [Endpoint::Value(word)] => {
                spec.cells.code(word).map_or(word.clone(), |code| spec.cells.name(code))
            }
            _ => self.places(places),
        };
        let pairs = stated.keys.iter().flatten().map(|KeyAndDoor(key, door)| {
            let (key, door) = (name(key), name(door));
            say!(language, "{key} for the door {door}", "{door}의 열쇠는 {key}")
        });
        let pairs = join_and(pairs, language);
        sentences.extend((!pairs.is_empty()).then(|| {
            say!(
                language,
                "A door can be entered only after the path has visited its key, and a key is not used up. The keys are {pairs}.",
                "문에는 그 열쇠가 있는 칸을 지난 뒤에만 들어갈 수 있고, 열쇠는 써도 없어지지 않습니다. {pairs}입니다."
            )
        }));
        for place in stated.visit.iter().flatten().map(|places| self.places(places)) {
            sentences.push(say!(
                language,
                "Before it ends, the path must visit {place}.",
                "끝나기 전에 {place}에 들러야 합니다."
            ));
        }
        sentences
    }

    fn machine(&self) -> Vec<String> {
        let (language, stated) = (self.language, &self.spec.task.stated);
        let Some(transitions @ [first, ..]) = stated.transitions.as_deref() else { return Vec::new() };
        let [first, _] = first.states();
        let mut sentences = vec![say!(
            language,
            "The path has a state, at first \"{first}\", and each step must be one of the following.",
            "경로에는 상태가 있고, 처음 상태는 \"{first}\"입니다. 각 이동은 다음 중 하나여야 합니다."
        )];
        sentences.extend(transitions.iter().map(|transition| self.transition(transition)));
        if let Some(names) = &stated.end_states {
            let names = join_or(names.iter().map(|name| format!("\"{name}\"")), language);
            sentences.push(say!(
                language,
                "The last state must be {names}.",
                "마지막에는 {names} 상태여야 합니다."
            ));
        }
        sentences
    }

    fn transition(&self, transition: &Transition) -> String {
        let (language, [state, next]) = (self.language, transition.states());
        let mut parts = vec![match transition.moves().map(|moves| self.moves(moves)) {
            _ if transition.is_stay() => {
                say!(language, "stay in the cell, which is no step", "제자리에 머무르기(이동으로 세지 않음)")
            }
            Some(moves) => say!(language, "go {moves}", "{moves} 방향으로 이동"),
            None => say!(language, "take any move", "아무 방향으로 이동"),
        }];
        let [on, onto] = transition
            .values()
            .map(|values| values.map(|values| join_or(values.iter().map(ToString::to_string), language)));
        parts.extend(on.map(|on| say!(language, "from a cell of the value {on}", "떠나는 칸의 값은 {on}")));
        parts.extend(
            onto.map(|onto| say!(language, "into a cell of the value {onto}", "도착하는 칸의 값은 {onto}")),
        );
        let (price, spend) = (transition.price(), transition.spend());
        parts.extend(
            (price.to_f64() != 0.0)
                .then(|| say!(language, "at an extra cost of {price}", "추가 비용은 {price}")),
        );
        parts.extend((spend > 0).then(|| say!(language, "spending {spend}", "쓰는 양은 {spend}")));
        parts.extend(
            (next != state)
                .then(|| say!(language, "which leads to the state \"{next}\"", "다음 상태는 \"{next}\"")),
        );
        let parts = parts.join(", ");
        say!(language, "In the state \"{state}\": {parts}.", "\"{state}\" 상태에서: {parts}.")
    }
}
