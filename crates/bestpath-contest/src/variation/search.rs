//! The mistakes that lie in a search, and not in a rule. They are played out on the list of a small case's states.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use bestpath::{Goal, Memory, Number, SearchState};

use crate::answer::Answer;
use crate::instance::Instance;
use crate::random::Random;
use crate::states;

const MOST_CELLS: usize = 150;

pub fn list(instance: &Instance) -> Option<Vec<SearchState>> {
    (instance.size.0 * instance.size.1 <= MOST_CELLS)
        .then(|| states::list(instance, &instance.rules().ok()?[0]).ok()?)?
}

fn answer(instance: &Instance, total: Option<f64>) -> Answer {
    let number = |total: f64| if total.fract() == 0.0 { Number::Int(total as i128) } else { total.into() };
    Answer::of_totals(total.map(number).into_iter().collect(), instance.plus)
}

pub fn ending_in_any_state(instance: &Instance) -> Option<Answer> {
    let (states, goal) = (list(instance)?, instance.goals[0]);
    let totals = states::best_totals(&states, goal, None);
    let at_ends = states.iter().zip(totals).filter(|(state, _)| state.is_at_end);
    let totals = at_ends.filter_map(|(state, total)| Some(total? + state.finish.unwrap_or(0.0)));
    Some(answer(instance, totals.reduce(if goal == Goal::Min { f64::min } else { f64::max })))
}

/// A memory in types whose hash does not depend on the size of `usize`, so that the web page gets the command's suite.
fn portable(memory: &Memory) -> impl Hash {
    let Memory { collected, broken, spent, state, heading, run, .. } = memory;
    let (down, right) = heading.unwrap_or_default();
    (collected, broken, spent, state.as_deref().unwrap_or_default(), down as i64, right as i64, *run as u64)
}

/// The least total by Dijkstra's algorithm if it settles each cell only once. `tie_break` picks among the states that reach a
/// cell with the same total.
pub fn forgetting_state(instance: &Instance, states: &[SearchState], tie_break: u64) -> Answer {
    let (mut random, hasher) = (Random::new(tie_break), BuildHasherDefault::<DefaultHasher>::default());
    // A program mostly has a fixed preference, so every other run ranks the states by what they remember.
    let mut rank = |state: &SearchState| {
        if tie_break.is_multiple_of(2) {
            random.next()
        } else {
            hasher.hash_one((tie_break, portable(&state.memory)))
        }
    };
    let mut frontier: Vec<_> =
        states.iter().filter_map(|state| Some((state.start?, rank(state), state))).collect();
    let (mut settled, mut best) = (HashSet::new(), None::<f64>);
    let order = |a: &(f64, u64, _), b: &(f64, u64, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    while let Some(least) = (0..frontier.len()).min_by(|&a, &b| order(&frontier[a], &frontier[b])) {
        let (total, _, state) = frontier.swap_remove(least);
        if !settled.insert(state.cell) {
            continue;
        }
        if let Some(finish) = state.finish.filter(|_| state.is_at_end) {
            best = Some(best.map_or(total + finish, |best| best.min(total + finish)));
        }
        let onward = state.steps.iter().filter(|&&(next, _)| !settled.contains(&states[next].cell));
        frontier.extend(onward.map(|&(next, cost)| (total + cost, rank(&states[next]), &states[next])));
    }
    answer(instance, best)
}
