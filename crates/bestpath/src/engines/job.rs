//! Runs the engines that have a stencil, for a path, a surface, a field or a count.

use crate::engines::acyclic::{Acyclic, ByRows, Order, halves};
use crate::engines::count::count;
use crate::engines::route::{self, Route, Tiled};
use crate::engines::surface::Surface;
use crate::model::error::Error;
use crate::model::number::Number;
use crate::result::count::Count;
use crate::result::links::Links;
use crate::result::path::Path;
use crate::result::solution::Method;
use crate::sys::memory;
use crate::sys::simd::Isa;
use crate::task::endpoints::Endpoints;
use crate::task::extent::{Extent, Scale};
use crate::task::graph::{Graph, Sources};
use crate::task::options::Options;
use crate::task::stencil::Stencil;
use crate::task::totals::{EXACT_BELOW, Total, Totals};
use crate::task::{Found, Task};

/// The fewest cells for which a second thread pays.
const HALVES_FROM: usize = 1 << 19;

/// Which of them applies.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Approach {
    Route(Extent),
    Acyclic(Order),
}

impl Approach {
    pub fn method(self) -> Method {
        match self {
            Self::Route(_) => Method::Dijkstra,
            Self::Acyclic(_) => Method::Acyclic,
        }
    }
}

pub(crate) struct Job<'a> {
    task: &'a Task<'a>,
    stencil: Stencil<'a>,
    approach: Approach,
    sources: Sources<'a>,
    exact: bool,
    isa: Isa,
    options: &'a Options<'a>,
}

/// What a search leaves behind.
struct Searched<T> {
    totals: Totals<T>,
    links: Option<Links>,
    end: Option<(T, usize)>,
    scale: Scale,
}

/// What a search is for.
#[derive(Clone, Copy, Default)]
struct Wanted<'a> {
    /// The best of these.
    ends: Option<&'a Endpoints>,
    /// The totals beyond that, down to a gain.
    floor: Option<f64>,
    /// The totals on the way there.
    totals: bool,
    links: bool,
}

/// Runs a method in `f64`, and again in `i128` if integers outgrow that.
macro_rules! widening {
    ($job:ident.$method:ident($($argument:expr),*)) => {
        match $job.$method(&Graph::<f64>::new(&$job.stencil, $job.sources), $($argument),*) {
            Err(Error::Overflow) if $job.exact => $job.$method(&Graph::<i128>::new(&$job.stencil, $job.sources), $($argument),*),
            result => result,
        }
    };
}

impl<'a> Job<'a> {
    pub fn new(
        task: &'a Task<'a>,
        mut stencil: Stencil<'a>,
        approach: Approach,
        sources: Sources<'a>,
        options: &'a Options<'a>,
    ) -> Self {
        if let Approach::Acyclic(Order::Rows(frame)) = approach {
            stencil.keep_runs_apart(frame);
        }
        let exact = task.is_exact() && matches!(sources, Sources::Places(_));
        Self { task, stencil, approach, sources, exact, isa: Isa::current(), options }
    }

    /// From the task's starts.
    pub fn forward(task: &'a Task<'a>, approach: Approach, options: &'a Options<'a>) -> Result<Self, Error> {
        Ok(Self::new(task, Stencil::new(task, false)?, approach, Sources::Places(&task.starts), options))
    }

    /// The best path to the task's ends, and if asked the surface.
    pub fn solve(&self, with_surface: bool) -> Result<(Option<Found>, Scale, Vec<f64>), Error> {
        widening!(self.solve_in(with_surface))
    }

    /// Every cell whose gain is at least `floor`, and if asked the links to them.
    pub fn field(&self, floor: f64, with_links: bool) -> Result<(Surface, Option<Links>, Scale), Error> {
        widening!(self.field_in(floor, with_links))
    }

    pub fn count(&self) -> Result<Count, Error> {
        widening!(self.count_in())
    }

    pub fn is_exact(&self) -> bool {
        self.exact
    }

    fn solve_in<T: Tiled + ByRows>(
        &self,
        graph: &Graph<T>,
        with_surface: bool,
    ) -> Result<(Option<Found>, Scale, Vec<f64>), Error> {
        if let Approach::Acyclic(order) = self.approach
            && !with_surface
            && self.task.grid.len() >= HALVES_FROM
            && let Some((found, extent)) = halves(self.task, &self.acyclic(graph, order))?
        {
            let scale = self.swept_scale::<T>(extent)?;
            return Ok((found.map(|(path, total)| self.found(path, total)), scale, Vec::new()));
        }
        let (ends, floor) = (&self.task.ends, with_surface.then_some(f64::NEG_INFINITY));
        let Searched { totals, links, end, scale } =
            self.search(graph, Wanted { ends: Some(ends), floor, ..Wanted::default() })?;
        let found = end.map(|(total, state)| {
            let path = match links {
                Some(links) => links.walk_back(state)?.reversed(),
                None if self.stencil.takes_worst() => {
                    route::fewest_steps(graph, &totals, ends, total, self.options)?
                }
                // Turning by way of a loop is never cheaper, but it can be as cheap.
                None if self.stencil.headings() > 1 => {
                    route::trace(graph, &totals, state, self.options)?.reversed().without_loops()?
                }
                None => route::trace(graph, &totals, state, self.options)?.reversed(),
            };
            Ok::<_, Error>(self.found(path, total))
        });
        let found = found.transpose()?;
        let surface = floor.map(|floor| Surface::new(graph, totals, floor, self.options)).transpose()?;
        Ok((found, scale, surface.unwrap_or_default().totals))
    }

    fn field_in<T: Tiled + ByRows>(
        &self,
        graph: &Graph<T>,
        floor: f64,
        links: bool,
    ) -> Result<(Surface, Option<Links>, Scale), Error> {
        let searched = self.search(graph, Wanted { floor: Some(floor), links, ..Wanted::default() })?;
        Ok((Surface::new(graph, searched.totals, floor, self.options)?, searched.links, searched.scale))
    }

    fn count_in<T: Tiled + ByRows>(&self, graph: &Graph<T>) -> Result<Count, Error> {
        let wanted = Wanted { ends: Some(&self.task.ends), totals: true, ..Wanted::default() };
        let Searched { totals, end, .. } = self.search(graph, wanted)?;
        let Some((best, _)) = end else { return Ok(Count::default()) };
        let mut ends =
            memory::collect(self.states_of(&self.task.ends).filter(|&state| totals.get(state) == best))?;
        ends.sort_unstable();
        ends.dedup();
        count(graph, &totals, &ends, self.options)
    }

    fn states_of(&self, cells: &'a Endpoints) -> impl Iterator<Item = usize> {
        cells.cells().flat_map(move |cell| {
            (0..self.stencil.headings()).map(move |heading| self.stencil.state(cell, heading))
        })
    }

    /// Fails with [`Error::Overflow`] if `T` may not hold a total that is wanted.
    fn search<T: Tiled + ByRows>(&self, graph: &Graph<T>, wanted: Wanted<'a>) -> Result<Searched<T>, Error> {
        let Self { stencil, isa, options, .. } = self;
        let (isa, may_round) = (*isa, self.exact && T::FLOAT);
        match self.approach {
            Approach::Acyclic(order) => {
                let keep = wanted.totals || wanted.floor.is_some();
                let swept = Acyclic { ends: wanted.ends, keep, ..self.acyclic(graph, order) }.sweep()?;
                let scale = self.swept_scale::<T>(swept.extent)?;
                Ok(Searched { totals: swept.totals, links: Some(swept.links), end: swept.end, scale })
            }
            Approach::Route(extent) => {
                let scale = self.scale(extent);
                // A cell's own gain may yet lift it back over the floor.
                let lift = if stencil.lacks_own_cell() { extent.values.highest.max(0.0) } else { 0.0 };
                let floor = wanted.floor.map_or(f64::NEG_INFINITY, |floor| floor - lift);
                let ends = wanted.ends.filter(|_| wanted.floor.is_none());
                let needs_ties = wanted.totals || stencil.takes_worst() || stencil.headings() > 1;
                let route = Route {
                    graph,
                    extent,
                    ends,
                    aim: ends.and_then(Endpoints::single).filter(|_| !needs_ties),
                    floor,
                    budget: route::BUDGET,
                    isa,
                    options,
                };
                if may_round && scale.gain >= EXACT_BELOW / 4.0 {
                    return Err(Error::Overflow);
                }
                let totals = route.totals()?;
                let ends = wanted
                    .ends
                    .into_iter()
                    .flat_map(|ends| self.states_of(ends))
                    .map(|state| (totals.get(state), state));
                let end =
                    ends.fold(None, |best, end| if graph.ends_better(end, best) { Some(end) } else { best });
                // Totals only fall along a path, so one that is small enough was exact all the way.
                let rounded = |total: T| {
                    total.is_real() && total.to_f64() >= floor && total.to_f64() <= -EXACT_BELOW / 4.0
                };
                let suspect = match wanted.floor {
                    _ if !may_round || scale.magnitude() < EXACT_BELOW / 4.0 => false,
                    Some(_) => {
                        (0..totals.packed.len()).any(|state| rounded(totals.get(state)))
                            || (stencil.lacks_own_cell() && scale.loss >= EXACT_BELOW / 4.0)
                    }
                    None => end.is_some_and(|(total, _)| rounded(total)),
                };
                if suspect {
                    return Err(Error::Overflow);
                }
                let links = wanted.links.then(|| route::links(&route, &totals)).transpose()?;
                Ok(Searched { totals, links, end, scale })
            }
        }
    }

    fn found<T: Total>(&self, path: Path, total: T) -> Found {
        let gain = match total.into() {
            Number::Float(whole) if self.exact => Number::Int(whole as i128),
            gain => gain,
        };
        Found { path, gain }
    }

    fn acyclic<'b, T>(&'b self, graph: &'b Graph<'b, T>, order: Order) -> Acyclic<'b, T> {
        Acyclic { graph, order, ends: None, keep: false, until: None, isa: self.isa, options: self.options }
    }

    /// Checks what a sweep has read on its way.
    fn swept_scale<T: Total>(&self, extent: Extent) -> Result<Scale, Error> {
        let scale = self.scale(extent.checked(&self.task.grid, self.stencil.rules)?).check(!T::FLOAT)?;
        if self.exact && T::FLOAT && 2.0 * scale.magnitude() >= EXACT_BELOW {
            Err(Error::Overflow)
        } else {
            Ok(scale)
        }
    }

    fn scale(&self, extent: Extent) -> Scale {
        Scale::new(self.stencil.rules, self.stencil.shape, extent)
    }
}
