//! Runs the engines that work on the [graph](crate::graph), for a path, a surface, a field or a count.
//!
//! Totals are summed in `f64`, which is exact for integers below 2⁵³. An integer problem that may outgrow
//! that is run again in `i128`.

use bestpath_base::memory;
use bestpath_base::simd::Isa;

use super::count::{Dag, count};
use super::surface::Surface;
use super::{Answer, FieldData, widening};
use crate::engines::acyclic::{Acyclic, ByRows, Order, meet_in_the_middle};
use crate::engines::dijkstra::{self, Dijkstra, Tiled};
use crate::graph::stencil::Stencil;
use crate::graph::totals::{EXACT_BELOW, SAFELY_EXACT, Total, Totals};
use crate::graph::{Graph, Sources};
use crate::input::CheckedProblem;
use crate::input::endpoints::Endpoints;
use crate::input::range::{InputRange, SumBounds};
use crate::model::error::Error;
use crate::options::Options;
use crate::planner::Engine;
use crate::result::count::Count;
use crate::result::path::Path;
use crate::result::predecessors::Predecessors;
use crate::result::solution::Method;
use crate::result::tree_links::TreeLinks;

/// The fewest cells for which it pays to sweep from both ends on two threads.
const TWO_SWEEPS_FROM: usize = 1 << 19;

pub(crate) struct GraphSolver<'a> {
    problem: &'a CheckedProblem<'a>,
    stencil: Stencil<'a>,
    engine: Engine,
    sources: Sources<'a>,
    /// Whether totals are integers.
    exact: bool,
    options: &'a Options<'a>,
}

/// What a search must deliver.
#[derive(Clone, Copy, Default)]
struct Wanted<'a> {
    /// The best of these ends.
    ends: Option<&'a Endpoints>,
    /// The totals of all states whose gain is at least this.
    floor: Option<f64>,
    /// The totals of all states that are no worse than the best end.
    totals: bool,
    predecessors: bool,
}

/// What a search leaves behind.
struct Searched<T> {
    totals: Totals<T>,
    predecessors: Option<Predecessors>,
    /// The total and the state of the best end.
    end: Option<(T, usize)>,
    method: Method,
    bounds: SumBounds,
}

impl<'a> GraphSolver<'a> {
    /// A `backward` search runs against the moves.
    pub fn new(
        problem: &'a CheckedProblem<'a>,
        engine: Engine,
        sources: Sources<'a>,
        backward: bool,
        options: &'a Options<'a>,
    ) -> Result<Self, Error> {
        let mut stencil = Stencil::new(problem, backward)?;
        if let Engine::Acyclic(order) = engine {
            order.prepare(&mut stencil)?;
        }
        let exact = problem.is_exact() && matches!(sources, Sources::Places(_));
        Ok(Self { problem, stencil, engine, sources, exact, options })
    }

    /// The best path to the problem's ends and, if asked, the surface.
    pub fn solve(&self, with_surface: bool) -> Result<(Option<Answer>, Vec<f64>), Error> {
        widening!(self.solve_in(with_surface))
    }

    /// The totals of the cells whose gain is at least `floor` and, if asked, their predecessors.
    pub fn field(&self, floor: f64, with_predecessors: bool) -> Result<FieldData, Error> {
        widening!(self.field_in(floor, with_predecessors))
    }

    /// The number of best paths, or of all paths.
    pub fn count(&self, only_best: bool) -> Result<Count, Error> {
        widening!(self.count_in(only_best))
    }

    fn graph<T: Total>(&self) -> Graph<'_, T> {
        Graph::new(&self.stencil, self.sources)
    }

    fn solve_in<T: Tiled + ByRows>(
        &self,
        graph: &Graph<T>,
        with_surface: bool,
    ) -> Result<(Option<Answer>, Vec<f64>), Error> {
        if let Engine::Acyclic(order) = self.engine
            && !with_surface
            && self.problem.grid.len() >= TWO_SWEEPS_FROM
            && let Some((found, range)) = meet_in_the_middle(self.problem, &self.acyclic(graph, order))?
        {
            let bounds = self.checked_bounds::<T>(range)?;
            return Ok((
                found.map(|(path, total)| self.answer(path, total, Method::Acyclic, bounds)),
                Vec::new(),
            ));
        }
        let floor = with_surface.then_some(f64::NEG_INFINITY);
        let searched =
            self.search(graph, Wanted { ends: Some(&self.problem.ends), floor, ..Wanted::default() })?;
        let answer = match searched.end {
            Some(end) => Some(self.answer(
                self.path_to(graph, &searched, end)?,
                end.0,
                searched.method,
                searched.bounds,
            )),
            None => None,
        };
        let surface =
            floor.map(|floor| Surface::new(graph, searched.totals, floor, self.options)).transpose()?;
        Ok((answer, surface.unwrap_or_default().totals))
    }

    fn path_to<T: Total>(
        &self,
        graph: &Graph<T>,
        searched: &Searched<T>,
        (total, end): (T, usize),
    ) -> Result<Path, Error> {
        if let Some(predecessors) = &searched.predecessors {
            return Ok(predecessors.walk_back(end)?.reversed());
        } else if self.stencil.is_bottleneck() {
            return dijkstra::fewest_steps(graph, &searched.totals, &self.problem.ends, total, self.options);
        }
        Ok(dijkstra::trace(graph, &searched.totals, end, self.options)?.reversed())
    }

    fn field_in<T: Tiled + ByRows>(
        &self,
        graph: &Graph<T>,
        floor: f64,
        predecessors: bool,
    ) -> Result<FieldData, Error> {
        let Searched { totals, predecessors, method, bounds, .. } =
            self.search(graph, Wanted { floor: Some(floor), predecessors, ..Wanted::default() })?;
        Ok(FieldData {
            surface: Surface::new(graph, totals, floor, self.options)?,
            links: predecessors.map(TreeLinks::Table),
            method,
            bounds,
            exact: self.exact,
        })
    }

    fn count_in<T: Tiled + ByRows>(&self, graph: &Graph<T>, only_best: bool) -> Result<Count, Error> {
        let wanted = Wanted { ends: Some(&self.problem.ends), totals: true, ..Wanted::default() };
        let Searched { totals, end, .. } = self.search(graph, wanted)?;
        let Some((best, _)) = end else { return Ok(Count::default()) };
        let counts =
            |&state: &usize| if only_best { totals.get(state) == best } else { totals.get(state).is_real() };
        let mut ends = memory::collect(self.states_of(&self.problem.ends).filter(counts))?;
        ends.sort_unstable();
        ends.dedup();
        count(&Counted { graph, totals: &totals, only_best }, totals.packed.len(), &ends, self.options)
    }

    fn states_of(&self, cells: &'a Endpoints) -> impl Iterator<Item = usize> {
        cells.cells().flat_map(move |cell| {
            (0..self.stencil.headings()).map(move |heading| self.stencil.state(cell, heading))
        })
    }

    /// Fails with [`Error::Overflow`] if `T` may not hold a total that is wanted.
    fn search<T: Tiled + ByRows>(&self, graph: &Graph<T>, wanted: Wanted<'a>) -> Result<Searched<T>, Error> {
        match self.engine {
            Engine::Acyclic(order) => {
                let keeps_totals = wanted.totals || wanted.floor.is_some();
                let swept =
                    Acyclic { ends: wanted.ends, keeps_totals, ..self.acyclic(graph, order) }.sweep()?;
                let (bounds, predecessors) =
                    (self.checked_bounds::<T>(swept.range)?, Some(swept.predecessors));
                Ok(Searched {
                    totals: swept.totals,
                    predecessors,
                    end: swept.end,
                    method: Method::Acyclic,
                    bounds,
                })
            }
            Engine::Tiles(range) => self.dijkstra(graph, wanted, range, Isa::current()),
            Engine::Dijkstra(range) => self.dijkstra(graph, wanted, range, Isa::Scalar),
            engine => Err(Error::Internal(format!("{engine:?} does not work on the graph"))),
        }
    }

    fn dijkstra<T: Tiled>(
        &self,
        graph: &Graph<T>,
        wanted: Wanted<'a>,
        range: InputRange,
        isa: Isa,
    ) -> Result<Searched<T>, Error> {
        let (stencil, bounds, may_round) = (&self.stencil, self.bounds(range), self.exact && T::FLOAT);
        if may_round && bounds.gain >= SAFELY_EXACT {
            return Err(Error::Overflow);
        }
        // A total below the floor may rise above it when the gain of the state's own cell is added.
        let own_gain = if stencil.lacks_own_cell() { range.values.highest.max(0.0) } else { 0.0 };
        let floor = wanted.floor.map_or(f64::NEG_INFINITY, |floor| floor - own_gain);
        let ends = wanted.ends.filter(|_| wanted.floor.is_none());
        let needs_ties = wanted.totals || stencil.is_bottleneck();
        let target = ends.and_then(Endpoints::single).filter(|_| !needs_ties);
        let search = Dijkstra {
            graph,
            range,
            ends,
            target,
            floor,
            landmarks: self.problem.landmarks,
            budget: dijkstra::TILE_BUDGET,
            isa,
            options: self.options,
        };
        let (totals, method) = search.run()?;

        let ends = wanted
            .ends
            .into_iter()
            .flat_map(|ends| self.states_of(ends))
            .map(|state| (totals.get(state), state));
        let end = ends.fold(None, |best, end| if graph.ends_better(end, best) { Some(end) } else { best });
        // Totals only fall along a path, so a total that has not fallen far was exact all the way.
        let is_rounded = |total: T| total.is_real() && (floor..=-SAFELY_EXACT).contains(&total.to_f64());
        let any_rounded = || match wanted.floor {
            Some(_) => {
                (0..totals.packed.len()).any(|state| is_rounded(totals.get(state)))
                    || (stencil.lacks_own_cell() && bounds.loss >= SAFELY_EXACT)
            }
            None => end.is_some_and(|(total, _)| is_rounded(total)),
        };
        if may_round && bounds.magnitude() >= SAFELY_EXACT && any_rounded() {
            return Err(Error::Overflow);
        }
        let predecessors =
            wanted.predecessors.then(|| dijkstra::predecessors(&search, &totals)).transpose()?;
        Ok(Searched { totals, predecessors, end, method, bounds })
    }

    fn answer<T: Total>(&self, path: Path, total: T, method: Method, bounds: SumBounds) -> Answer {
        Answer::summed(path, total.into(), self.exact, method, bounds)
    }

    fn acyclic<'b, T>(&'b self, graph: &'b Graph<'b, T>, order: Order) -> Acyclic<'b, T> {
        Acyclic {
            graph,
            order,
            ends: None,
            keeps_totals: false,
            last_row: None,
            isa: Isa::current(),
            options: self.options,
        }
    }

    /// The acyclic engine reads the grid as it goes, so only afterwards is it known whether `T` held the totals.
    fn checked_bounds<T: Total>(&self, range: InputRange) -> Result<SumBounds, Error> {
        let bounds = self.bounds(range.checked(&self.problem.grid, self.problem.rules)?).check(!T::FLOAT)?;
        if self.exact && T::FLOAT && 2.0 * bounds.magnitude() >= EXACT_BELOW {
            Err(Error::Overflow)
        } else {
            Ok(bounds)
        }
    }

    fn bounds(&self, range: InputRange) -> SumBounds {
        SumBounds::of(self.problem.rules, &self.problem.grid, range)
    }
}

/// The edges along which paths are counted. Unless `only_best`, those are all the edges between reached states.
struct Counted<'a, T> {
    graph: &'a Graph<'a, T>,
    totals: &'a Totals<T>,
    only_best: bool,
}

impl<T: Total> Dag for Counted<'_, T> {
    type State = usize;

    fn id(&self, state: usize) -> usize {
        state
    }

    fn is_source(&self, state: usize) -> bool {
        let (cell, heading) = self.graph.stencil.locate(state);
        heading == 0
            && self.graph.start(cell).is_some_and(|total| !self.only_best || total == self.totals.get(state))
    }

    fn each_before(&self, state: usize, visit: impl FnMut(usize) -> Result<(), Error>) -> Result<(), Error> {
        let (cell, heading) = self.graph.stencil.locate(state);
        let edges = self.graph.stencil.edges[heading].iter();
        edges
            .filter_map(|edge| self.graph.usable_tail(self.totals, cell, edge, self.only_best))
            .try_for_each(visit)
    }
}
