//! A small problem's states and steps, written out in full.

use std::collections::HashMap;

use crate::graph::automaton::Automaton;
use crate::graph::automaton::stage::Stage;
use crate::graph::stencil::Stencil;
use crate::graph::{Graph, Sources};
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::problem::Problem;
use crate::result::memory::Memory;

/// A cell with a memory. Its amounts are added to a total, so a charge is positive under min and negative under max.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchState {
    /// The cell.
    pub cell: Cell,
    /// What the path remembers there.
    pub memory: Memory,
    /// The total of a path that starts here, if one may.
    pub start: Option<f64>,
    /// Whether the cell is an end.
    pub is_at_end: bool,
    /// What ending with this memory adds to the total, unless a rule bars that.
    pub finish: Option<f64>,
    /// The index of each state that one step leads to, with what that step adds to the total.
    pub steps: Vec<(usize, f64)>,
}

impl Problem<'_> {
    /// Every state that steps lead to from a start, or `None` if there are more than `most`.
    ///
    /// The total must be a sum. Deadlines are left to the caller, and so is the rule that a path without state
    /// visits no cell twice.
    ///
    /// ```
    /// use bestpath::{Goal, Grid, Problem, Rules};
    ///
    /// let rules = Rules::new(Goal::Min).with_budget(1).with_value_spend(7, 1);
    /// let states = Problem::new(Grid::new(&[1, 7], 1, 2)?, &rules)?.states(100)?.expect("there are few");
    /// let listed: Vec<_> = states.iter().map(|state| (state.cell, state.memory.spent)).collect();
    /// assert_eq!(listed, [((0, 0), 0), ((0, 1), 1), ((0, 0), 1)]);
    /// assert_eq!(states[0].steps, [(1, 7.0)]);
    /// # Ok::<(), bestpath::Error>(())
    /// ```
    pub fn states(&self, most: usize) -> Result<Option<Vec<SearchState>>, Error> {
        self.check_no_route_options()?;
        if !self.rules().cost().is_sum() {
            return Err(Error::Rules("the states can be listed only where the total is a sum".into()));
        }
        let stencil = Stencil::new(&self.checked, false)?;
        let automaton = Automaton::new(&stencil)?;
        let graph = Graph::<f64>::new(&stencil, Sources::Places(&self.checked.starts));
        // Adding 0 turns a negated 0 into a plain one.
        let total_of = |gain: f64| if self.rules().minimises() { -gain + 0.0 } else { gain + 0.0 };

        let (mut found, mut starts) = (StateNumbering::default(), HashMap::new());
        for (cell, gain) in graph.starts().take(most.saturating_add(1)) {
            for stage in automaton.stages.first(automaton.cell_effect(cell)) {
                starts.insert(found.index_of((cell, 0, stage)), total_of(gain));
            }
        }
        let mut states = Vec::new();
        while let Some(&(cell, layer, stage)) = found.states.get(states.len()) {
            if found.states.len() > most {
                return Ok(None);
            }
            let mut steps = Vec::new();
            for &(bundle, turn) in &automaton.outgoing[layer] {
                let bundle = &automaton.bundles[bundle];
                let action = &automaton.actions[bundle.action];
                let Some(to) = stencil.at(cell, action.offset) else { continue };
                let Some(gain) = automaton.gain(&graph, action, cell, to).filter(|gain| gain.is_finite())
                else {
                    continue;
                };
                let later = automaton.stages.after(stage, automaton.effect(action, cell, to));
                steps.extend(
                    later.map(|later| (found.index_of((to, bundle.to, later)), total_of(gain - turn))),
                );
            }
            let Stage { marks: collected, broken, spent, .. } = stage;
            let has_all_visits = automaton.stages.is_last(stage, automaton.cell_effect(cell));
            states.push(SearchState {
                cell,
                memory: Memory { collected, broken, spent, ..automaton.memories[layer].clone() },
                start: starts.get(&states.len()).copied(),
                is_at_end: self.checked.ends.contains(cell) && graph.cell_gain(cell).is_some(),
                finish: automaton.exits[layer].filter(|_| has_all_visits).map(|charge| total_of(-charge)),
                steps,
            });
        }
        Ok(Some(states))
    }
}

/// Numbers the states in the order in which they are found. Each is a cell, a layer and a stage.
#[derive(Default)]
struct StateNumbering {
    states: Vec<(Cell, usize, Stage)>,
    indexes: HashMap<(Cell, usize, Stage), usize>,
}

impl StateNumbering {
    fn index_of(&mut self, state: (Cell, usize, Stage)) -> usize {
        *self.indexes.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.states.len() - 1
        })
    }
}
