//! A field, and what a pickle keeps of it.

use bestpath::internal::{Links, Parts, Scale, Surface, assemble, memory, parts};
use bestpath::{Offset, Offsets, Options, Search, Wrap};
use numpy::ndarray::ArrayView1;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Array, Arrays, elements, grid, to_array};
use crate::errors::raise;
use crate::rules::{Rules, places, spelling};
use crate::solution::Spelled;
use crate::work::{FEW_CELLS, detached, interruptible};

const WRAPS: [Wrap; 4] = [Wrap::None, Wrap::Rows, Wrap::Cols, Wrap::Both];

#[pyclass(frozen, module = "bestpath._native")]
pub struct Field {
    field: bestpath::Field,
    moves: Option<Offsets>,
}

/// As a dict. Users keep these, so a new key needs a default.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct State<'py> {
    moves: String,
    shape: (usize, usize),
    wrap: usize,
    arcs: Vec<Vec<(Offset, usize)>>,
    codes: Bound<'py, PyArray1<u16>>,
    totals: Bound<'py, PyArray1<f64>>,
    /// The low and the high half of each.
    exact_totals: Bound<'py, PyArray1<i64>>,
    headings: Bound<'py, PyArray1<u8>>,
    sources: Bound<'py, PyArray1<isize>>,
    backward: bool,
    minimises: bool,
    exact: bool,
    acyclic: bool,
    scale: (f64, f64, f64),
}

#[pymethods]
impl Field {
    /// `threads` is 0 for all cores.
    #[new]
    fn new(
        py: Python,
        arrays: Arrays,
        rules: &Rules,
        backward: bool,
        initial: Option<Array>,
        limit: Option<f64>,
        threads: usize,
    ) -> PyResult<Self> {
        rules.with_prices(py, |prices| {
            let (grid, rules) = (grid(&arrays)?.with_prices(prices), &rules.rules);
            let search = match &initial {
                Some(totals) => Search::from_totals(grid, rules, elements(totals)?),
                None if backward => Search::to_ends(grid, rules),
                None => Search::from_starts(grid, rules),
            };
            let search = limit.map_or(search, |limit| search.with_limit(limit));
            let (options, (rows, cols)) = (Options::new().with_threads(threads), grid.shape());
            // A broadcast array can be too large even to read through.
            memory::check(rows as u128 * cols as u128).map_err(raise)?;
            let field = match rows * cols {
                ..FEW_CELLS => detached(py, || search.run(&options)),
                _ => interruptible(py, |cancel| search.run(&options.with_cancel(cancel))),
            };
            Ok(Self { field: field?.map_err(raise)?, moves: spelling(rules) })
        })
    }

    fn totals<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Ok(lend(this, |parts| &parts.surface.totals).reshape(this.get().field.shape())?.into_any())
    }

    /// For each state 0 if it is not reached, 1 at a source, and else 2 more than the number of the step into it.
    fn links<'py>(this: &Bound<'py, Self>) -> Bound<'py, PyArray1<u16>> {
        lend(this, |parts| &parts.links.codes)
    }

    fn sources<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_array(py, self.flat_sources()?, (self.field.sources().len(), 2))
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_array(py, detached(py, || self.field.nearest())?.map_err(raise)?, self.field.shape())
    }

    fn path<'py>(&self, among: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (places, Parts { links, sources, backward, .. }) = (places(among)?, parts(&self.field));
        let spell = |solution| {
            Spelled::new(solution, self.moves.as_ref(), links.wrap, *backward || sources.len() > 1)
        };
        let found = detached(among.py(), || self.field.path_among(&places)?.map(spell).transpose())?;
        found.map_err(raise)?.map(|found| found.into_tuple(among.py())).transpose()
    }

    fn state<'py>(this: &Bound<'py, Self>) -> PyResult<State<'py>> {
        let (py, own) = (this.py(), this.get());
        let &Parts { ref surface, ref links, backward, minimises, exact, acyclic, scale, .. } =
            parts(&own.field);
        let halves =
            memory::collect(surface.exact.iter().flat_map(|&gain| [gain as i64, (gain >> 64) as i64]));
        Ok(State {
            moves: own.moves.as_ref().map(Offsets::to_string).unwrap_or_default(),
            shape: links.shape,
            wrap: WRAPS.iter().position(|&wrap| wrap == links.wrap).unwrap_or(0),
            arcs: links.arcs.clone(),
            codes: lend(this, |parts| &parts.links.codes),
            totals: lend(this, |parts| &parts.surface.totals),
            exact_totals: PyArray1::from_vec(py, halves.map_err(raise)?),
            headings: lend(this, |parts| &parts.surface.headings),
            sources: PyArray1::from_vec(py, own.flat_sources()?),
            backward,
            minimises,
            exact,
            acyclic,
            scale: (scale.cells, scale.gain, scale.loss),
        })
    }

    #[staticmethod]
    fn restore(state: State) -> PyResult<Self> {
        let State { shape, arcs, backward, minimises, exact, acyclic, scale: (cells, gain, loss), .. } =
            state;
        let wide = copied(&state.exact_totals, |&[low, high]| {
            i128::from(high) << 64 | i128::from(low.cast_unsigned())
        })?;
        let surface = Surface {
            totals: copied(&state.totals, |&[total]| total)?,
            exact: wide,
            headings: copied(&state.headings, |&[heading]| heading)?,
        };
        let links = Links {
            shape,
            wrap: WRAPS[state.wrap % WRAPS.len()],
            arcs,
            codes: copied(&state.codes, |&[code]| code)?,
        };
        let sources = copied(&state.sources, |&[row, col]| (row as usize, col as usize))?;
        let parts = Parts {
            surface,
            links,
            sources,
            backward,
            minimises,
            exact,
            acyclic,
            scale: Scale { cells, gain, loss },
        };
        let moves = (!state.moves.is_empty()).then(|| state.moves.parse()).transpose().map_err(raise)?;
        Ok(Self { field: assemble(parts), moves })
    }
}

impl Field {
    fn flat_sources(&self) -> PyResult<Vec<isize>> {
        memory::collect(self.field.sources().iter().map(|&(row, col)| [row as isize, col as isize]))
            .map(Vec::into_flattened)
            .map_err(raise)
    }
}

/// The totals that go on from some, on one thread and without the paths.
#[pyfunction]
pub fn totals_from<'py>(
    py: Python<'py>,
    arrays: Arrays,
    rules: &Rules,
    initial: Array,
    limit: f64,
) -> PyResult<Bound<'py, PyAny>> {
    let grid = grid(&arrays)?;
    let search = Search::from_totals(grid, &rules.rules, elements(&initial)?).with_limit(limit);
    let totals = detached(py, || search.totals(&Options::new().with_threads(1)))?.map_err(raise)?;
    to_array(py, totals, grid.shape())
}

/// A read-only array over a field's own memory. A copy would take as long as a search with a limit.
#[allow(unsafe_code)]
fn lend<'py, T: numpy::Element>(
    field: &Bound<'py, Field>,
    part: fn(&Parts) -> &[T],
) -> Bound<'py, PyArray1<T>> {
    let values = ArrayView1::from(part(parts(&field.get().field)));
    // SAFETY: the array keeps the field alive, and a field never changes or moves its parts.
    let array = unsafe { PyArray1::borrow_from_array(&values, field.clone().into_any()) };
    array.readwrite().make_nonwriteable();
    array
}

/// Makes an item of every `N` elements.
fn copied<T: numpy::Element, U, const N: usize>(
    array: &Bound<PyArray1<T>>,
    item: impl Fn(&[T; N]) -> U,
) -> PyResult<Vec<U>> {
    let array: PyReadonlyArray1<T> = array.try_readonly()?;
    memory::collect(array.as_slice()?.as_chunks().0.iter().map(item)).map_err(raise)
}
