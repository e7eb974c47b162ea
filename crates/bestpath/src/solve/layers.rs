//! Runs the search over layers, for a path, a surface, a field or a count.

use std::ops::ControlFlow;

use bestpath_base::memory;

use super::count::{Dag, count};
use super::surface::Surface;
use super::{Answer, FieldData, widening};
use crate::engines::dijkstra::TILE_BUDGET;
use crate::engines::labels::{self, Outcome};
use crate::engines::layers::{
    BOUND_TOLERANCE, Drops, LayerSearch, LayersOnTiles, Pruning, Reached, Searched, Settling, State, Tracer,
    Wanted,
};
use crate::engines::rest_bound::RestBound;
use crate::engines::tour_bound::TourBound;
use crate::graph::automaton::Automaton;
use crate::graph::stencil::Stencil;
use crate::graph::totals::{SAFELY_EXACT, Total};
use crate::graph::{Graph, Sources};
use crate::input::CheckedProblem;
use crate::input::range::{InputRange, SumBounds};
use crate::model::error::Error;
use crate::model::machine::{STAY, Transition};
use crate::model::number::Number;
use crate::model::rules::Rules;
use crate::options::Options;
use crate::result::count::Count;
use crate::result::solution::Method;
use crate::result::tree_links::TreeLinks;
use crate::verify::Verifier;

/// The shares by which a path may be worse than its bound, in one attempt after another.
const GAPS: [f64; 4] = [BOUND_TOLERANCE, 0.03, 0.15, 0.6];

pub(crate) struct LayerSolver<'a> {
    problem: &'a CheckedProblem<'a>,
    stencil: Stencil<'a>,
    automaton: Automaton,
    range: InputRange,
    settling: Settling,
    sources: Sources<'a>,
    /// Whether totals are integers.
    exact: bool,
    options: &'a Options<'a>,
}

impl<'a> LayerSolver<'a> {
    /// A `backward` search runs against the moves.
    pub fn new(
        problem: &'a CheckedProblem<'a>,
        (range, settling): (InputRange, Settling),
        sources: Sources<'a>,
        backward: bool,
        options: &'a Options<'a>,
    ) -> Result<Self, Error> {
        let stencil = Stencil::new(problem, backward)?;
        let exact = problem.is_exact() && matches!(sources, Sources::Places(_));
        Ok(Self {
            problem,
            automaton: Automaton::new(&stencil)?,
            stencil,
            range,
            settling,
            sources,
            exact,
            options,
        })
    }

    /// The best path to the problem's ends.
    pub fn solve(&self) -> Result<Option<Answer>, Error> {
        let (problem, rules) = (self.problem, self.problem.rules);
        // A generous limit has very many stages, but often the best path without the limit keeps within it.
        if rules.state.budget.max(rules.state.breaks) > Some(labels::SMALL_BUDGET) {
            let automaton = Automaton::new(&self.stencil)?.without_counters();
            let unlimited = Self { automaton, stencil: self.stencil.clone(), ..*self };
            let answer = unlimited.solve_as_stated()?;
            let is_valid =
                |answer: &Answer| Verifier::of(problem).confirm(&answer.found, answer.bounds).is_ok();
            if answer.as_ref().is_none_or(is_valid) {
                return Ok(answer);
            }
        }
        self.solve_as_stated()
    }

    fn solve_as_stated(&self) -> Result<Option<Answer>, Error> {
        let (problem, sums) =
            (self.problem, SumBounds::of(self.problem.rules, &self.problem.grid, self.range));
        // The bounds need values that never gain, and their own sums must not overflow.
        if sums.gain > 0.0 || sums.magnitude() > 1e300 || matches!(self.settling, Settling::Topological) {
            return widening!(self.solve_in(Pruning::NONE));
        } else if !self.automaton.stages.has_counter() {
            return self.solve_by_stages(None);
        }
        let by_distance = RestBound::by_distance(problem, &self.stencil, self.range);
        // One label takes as long as dozens of states do on tiles. So labels pay only where the bound is nearly exact,
        // or where there are many stages.
        let labels = self
            .limit_for_labels()
            .filter(|&(limit, _)| by_distance.is_some() || u64::from(limit) > labels::SMALL_BUDGET);
        let rest = by_distance.map_or_else(|| RestBound::by_search(problem, self.range, self.options), Ok)?;
        if let Some((limit, bounds)) = labels {
            match labels::solve(problem, &self.graph(), &self.automaton, &rest, limit, self.options) {
                Ok(Outcome::Best(path, total)) => {
                    return Ok(Some(Answer::summed(path, total.into(), self.exact, Method::Labels, bounds)));
                }
                Ok(Outcome::NoPath) => return Ok(None),
                Ok(Outcome::GaveUp) | Err(Error::OutOfMemory { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        self.solve_by_stages(Some(&rest))
    }

    /// With many keys and visits, it first looks only for paths that come near their bound. Few sets of keys and visits
    /// lie on those.
    fn solve_by_stages(&self, rest: Option<&RestBound>) -> Result<Option<Answer>, Error> {
        let graph = self.graph::<f64>();
        let tour = TourBound::new(self.problem, &graph, &self.automaton, self.options)?;
        let pruning = Pruning { rest, tour: tour.as_ref(), ..Pruning::NONE };
        if let Some(tour) = &tour {
            let bounds = graph
                .starts()
                .map(|(cell, total)| total + tour.after(self.automaton.cell_effect(cell).marks(), 0));
            let Some(bound) = bounds.filter(|bound| bound.is_finite()).reduce(f64::max) else {
                return Ok(None);
            };
            for gap in GAPS {
                if let Some(answer) =
                    widening!(self.solve_in(Pruning { floor: bound * (1.0 + gap), ..pruning }))?
                {
                    return Ok(Some(answer));
                }
            }
        }
        widening!(self.solve_in(pruning))
    }

    /// The limit of the one counter and the bounds on a sum, if the search over labels applies.
    fn limit_for_labels(&self) -> Option<(u32, SumBounds)> {
        let (rules, grid) = (self.problem.rules, &self.problem.grid);
        let ((Some(limit @ 1..), None) | (None, Some(limit @ 1..))) =
            (rules.state.budget, rules.state.breaks)
        else {
            return None;
        };
        // A best path passes a state only once, since it would have used no less the second time.
        let one_layer = SumBounds::of(rules, grid, self.range);
        let bounds = SumBounds { cells: one_layer.cells * self.automaton.layers() as f64, ..one_layer };
        let applies = self.automaton.stages.differ_in_one_counter()
            && (!self.exact || 2.0 * bounds.magnitude() * (limit + 1) as f64 <= SAFELY_EXACT);
        applies.then_some((limit as u32, bounds))
    }

    /// The totals of the cells whose gain is at least `floor` and, if asked, their paths.
    pub fn field(&self, floor: f64, with_paths: bool) -> Result<FieldData, Error> {
        widening!(self.field_in(floor, with_paths))
    }

    /// The number of best paths, or of all paths.
    pub fn count(&self, only_best: bool) -> Result<Count, Error> {
        check_one_choice(self.problem.rules)?;
        widening!(self.count_in(only_best))
    }

    fn graph<T: Total>(&self) -> Graph<'_, T> {
        Graph::new(&self.stencil, self.sources)
    }

    fn solve_in<T: LayersOnTiles>(
        &self,
        graph: &Graph<T>,
        pruning: Pruning,
    ) -> Result<Option<Answer>, Error> {
        self.search(
            graph,
            Wanted::Ends(&self.problem.ends, pruning),
            Drops::Dominated,
            |search, searched, bounds| {
                let Some(&(end, total)) = searched.ends.first() else { return Ok(None) };
                let path = Tracer::new(search, &searched.store).path(end)?.reversed();
                // With a turn cost alone, a path must not repeat a cell. Turning by way of a loop is never cheaper, but it
                // can be as cheap.
                let path = if self.problem.rules.has_state() { path } else { path.without_loops()? };
                Ok(Some(Answer::summed(path, total.into(), self.exact, searched.method, bounds)))
            },
        )
    }

    fn field_in<T: LayersOnTiles>(
        &self,
        graph: &Graph<T>,
        floor: f64,
        with_paths: bool,
    ) -> Result<FieldData, Error> {
        // A total below the floor may rise above it, by later steps or by the gain of the state's own cell.
        let needed = match self.settling {
            Settling::Topological => f64::NEG_INFINITY,
            _ if self.stencil.lacks_own_cell() => floor - self.range.values.highest.max(0.0),
            _ => floor,
        };
        self.search(graph, Wanted::Cells(needed), Drops::Dominated, |search, searched, bounds| {
            let Searched { store, totals, best_states, method, .. } = searched;
            let surface = Surface::new(graph, totals, floor, self.options)?;
            let cells = self.problem.grid.cells().zip(best_states).zip(&surface.totals);
            let ends = cells.filter(|(_, total)| !total.is_nan()).map(|((cell, [stage, layer]), _)| State {
                stage,
                layer,
                cell,
            });
            let links = with_paths.then(|| Tracer::new(search, &store).tree(ends)).transpose()?;
            Ok(FieldData { surface, links: links.map(TreeLinks::States), method, bounds, exact: self.exact })
        })
    }

    fn count_in<T: LayersOnTiles>(&self, graph: &Graph<T>, only_best: bool) -> Result<Count, Error> {
        let drops = if only_best { Drops::StrictlyWorse } else { Drops::Nothing };
        self.search(graph, Wanted::Ends(&self.problem.ends, Pruning::NONE), drops, |search, searched, _| {
            let tracer = Tracer::new(search, &searched.store);
            let mut ends = memory::collect(searched.ends.iter().filter_map(|&(end, _)| tracer.find(end)))?;
            ends.sort_unstable_by_key(|end| end.id);
            ends.dedup_by_key(|end| end.id);
            count(&Counted { tracer, only_best }, searched.store.ids(), &ends, self.options)
        })
    }

    /// Fails with [`Error::Overflow`] if `T` may not hold a total that is wanted.
    fn search<T: LayersOnTiles, R>(
        &self,
        graph: &Graph<T>,
        wanted: Wanted,
        drops: Drops,
        then: impl FnOnce(&LayerSearch<T>, Searched<T>, SumBounds) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let Self { problem, ref automaton, range, settling, options, .. } = *self;
        let (mut bounds, may_round) =
            (SumBounds::of(problem.rules, &problem.grid, range), self.exact && T::FLOAT);
        if matches!(settling, Settling::Topological) {
            bounds.cells *= automaton.layers() as f64;
            if may_round && bounds.check(true)?.magnitude() >= SAFELY_EXACT {
                return Err(Error::Overflow);
            }
        } else if may_round && bounds.gain >= SAFELY_EXACT {
            return Err(Error::Overflow);
        }
        let search =
            LayerSearch { graph, automaton, range, settling, wanted, drops, budget: TILE_BUDGET, options };
        search.run(|searched| {
            if problem.rules.has_state() {
                // A path may come back to a cell, but a best path passes each state only once.
                bounds.cells = bounds.cells.max(searched.store.ids() as f64);
            }
            // Where no step gains, totals only fall along a path, so a total that has not fallen far was exact.
            let is_rounded = |total: T| total.is_real() && total.to_f64() <= -SAFELY_EXACT;
            let any_rounded = || {
                searched.ends.iter().any(|&(_, total)| is_rounded(total))
                    || searched.totals.packed.iter().any(|total| is_rounded(total.packed()))
                    || (self.stencil.lacks_own_cell() && bounds.loss >= SAFELY_EXACT)
            };
            if may_round && bounds.magnitude() >= SAFELY_EXACT && any_rounded() {
                return Err(Error::Overflow);
            }
            bounds.check(self.exact)?;
            then(&search, searched, bounds)
        })
    }
}

/// The edges along which paths are counted.
struct Counted<'a, 's, T> {
    tracer: Tracer<'a, 's, T>,
    only_best: bool,
}

impl<T: Total> Dag for Counted<'_, '_, T> {
    type State = Reached<T>;

    fn id(&self, state: Reached<T>) -> usize {
        state.id
    }

    fn is_source(&self, here: Reached<T>) -> bool {
        self.tracer.start(here.state).is_some_and(|total| !self.only_best || total == here.total)
    }

    fn each_before(
        &self,
        here: Reached<T>,
        mut visit: impl FnMut(Reached<T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let failure = self.tracer.each_before(here.state, |before, _, offer| {
            match (!self.only_best || offer == here.total).then(|| visit(before)) {
                Some(Err(error)) => ControlFlow::Break(error),
                _ => ControlFlow::Continue(()),
            }
        });
        failure.break_value().map_or(Ok(()), Err)
    }
}

/// Paths differ by their cells, so a path that the machine can follow in two ways would be counted twice.
fn check_one_choice(rules: &Rules) -> Result<(), Error> {
    // Values that an `f32` cannot tell apart may match the same cell.
    let is_same = |a: &Number, b: &Number| match (a, b) {
        (Number::Int(a), Number::Int(b)) => a == b,
        _ => a.to_f64() as f32 == b.to_f64() as f32,
    };
    let can_hold = |lists: &[&Option<Vec<Number>>]| {
        let mut given = lists.iter().copied().flatten();
        given.next().is_none_or(|first| {
            first.iter().any(|a| given.clone().all(|list| list.iter().any(|b| is_same(a, b))))
        })
    };
    let overlap = |a: &Transition, b: &Transition| {
        let share_move = rules.offsets.as_slice().iter().any(|&step| a.covers(step) && b.covers(step));
        (share_move && can_hold(&[&a.on, &b.on]) && can_hold(&[&a.onto, &b.onto]))
            || (a.covers(STAY) && b.covers(STAY) && can_hold(&[&a.on, &b.on, &a.onto, &b.onto]))
    };
    let transitions = &rules.state.transitions;
    for (later, b) in transitions.iter().enumerate() {
        if let Some(earlier) = transitions[..later].iter().position(|a| a.state == b.state && overlap(a, b)) {
            return Err(Error::Rules(format!(
                "a count needs at most one transition for each step, but transitions {} and {} can match the same \
                 step; give them different moves or values",
                earlier + 1,
                later + 1
            )));
        }
    }
    Ok(())
}
