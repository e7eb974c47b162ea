//! Textbook searches on the list of a small case's states, for lessons and hints.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use bestpath::{Cell, Goal, Offset, Rules, SearchState};

use crate::instance::Instance;

const MOST_STATES: usize = 20_000;

/// There is no list if it would be too long.
pub fn list(instance: &Instance, rules: &Rules) -> Result<Option<Vec<SearchState>>> {
    Ok(instance.with_problem(rules, |problem| problem.states(MOST_STATES))?.unwrap_or(Some(Vec::new())))
}

/// The same search with each quarter turn as a step of its own, which stays in the cell. All the moves must run along
/// a row or a column. `turn` is what a quarter turn adds to a total.
pub fn with_turns_in_place(
    states: &[SearchState],
    turn: f64,
    end_heading: Option<Offset>,
) -> Vec<SearchState> {
    const WAYS: [Offset; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
    let way_of =
        |state: &SearchState| state.memory.heading.map(|(down, right)| (down.signum(), right.signum()));
    // Each cell and memory gets four states in a row, one for each way.
    let (mut turned, mut firsts, mut first_of) = (Vec::new(), HashMap::new(), Vec::new());
    for state in states {
        let mut memory = state.memory.clone();
        memory.heading = None;
        let first = *firsts.entry((state.cell, memory)).or_insert(turned.len());
        first_of.push(first);
        for (index, way) in WAYS.into_iter().enumerate().skip(turned.len() - first) {
            let mut facing = state.clone();
            (facing.memory.heading, facing.start) = (Some(way), None);
            facing.finish = state.finish.filter(|_| end_heading.is_none_or(|last| last == way)).map(|_| 0.0);
            facing.steps = [3, 1].map(|quarters| (first + (index + quarters) % 4, turn)).into();
            turned.push(facing);
        }
    }
    for (state, &first) in states.iter().zip(&first_of) {
        for (index, way) in WAYS.into_iter().enumerate() {
            let facing = &mut turned[first + index];
            let quarters = way_of(state).map_or(0, |before| 1 - (before.0 * way.0 + before.1 * way.1));
            facing.start = facing.start.or(state.start.filter(|_| quarters == 0));
            for &(next, amount) in state.steps.iter().filter(|step| way_of(&states[step.0]) == Some(way)) {
                let step = (first_of[next] + index, amount - quarters as f64 * turn);
                if !facing.steps.contains(&step) {
                    facing.steps.push(step);
                }
            }
        }
    }
    turned
}

/// The best total of each state, by the Bellman-Ford algorithm. No loop of steps may gain. `is_in_time` says whether a
/// path may be in a cell with a total.
pub fn best_totals(
    states: &[SearchState],
    goal: Goal,
    is_in_time: Option<&dyn Fn(Cell, f64) -> bool>,
) -> Vec<Option<f64>> {
    let mut totals: Vec<_> = states.iter().map(|state| state.start).collect();
    let mut changed: VecDeque<_> = (0..states.len()).filter(|&index| totals[index].is_some()).collect();
    while let Some(index) = changed.pop_front() {
        for &(next, cost) in &states[index].steps {
            let offer = totals[index].unwrap_or_default() + cost;
            let is_better = totals[next]
                .is_none_or(|known| if goal == Goal::Min { offer < known } else { offer > known });
            if is_better && is_in_time.is_none_or(|is_in_time| is_in_time(states[next].cell, offer)) {
                totals[next] = Some(offer);
                changed.push_back(next);
            }
        }
    }
    totals
}

/// How many paths lead to each state, taken in topological order. A state on or after a loop has no count.
pub fn ways(states: &[SearchState]) -> Vec<Option<u128>> {
    let mut waiting = vec![0; states.len()];
    states.iter().flat_map(|state| &state.steps).for_each(|&(next, _)| waiting[next] += 1);
    let mut ways: Vec<_> = states.iter().map(|state| u128::from(state.start.is_some())).collect();
    let mut ready: Vec<_> = (0..states.len()).filter(|&index| waiting[index] == 0).collect();
    while let Some(index) = ready.pop() {
        for &(next, _) in &states[index].steps {
            ways[next] = ways[next].saturating_add(ways[index]);
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(next));
        }
    }
    ways.into_iter().zip(waiting).map(|(ways, waiting)| (waiting == 0).then_some(ways)).collect()
}
