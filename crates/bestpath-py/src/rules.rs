//! A problem's rules, parsed once for any number of grids.

use bestpath::{Grid, Number, Offsets, Place};
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::rules::{
    ArrayName, Endpoint, ExtraGrids, FromValue, FrontEnd, RuleError, RuleSpec, Value, holders_of_number,
};
use bestpath_io::write::report::rule_notes;
use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt, PyList, PyString, PyTuple};

use crate::arrays::{Array, Arrays, flags, grid};
use crate::errors::{raise, to_exception};

/// Parsing a place takes up to this many bytes, in allocations that cannot report a failure.
const BYTES_A_PLACE: u128 = 512;

#[pyclass(frozen, module = "bestpath._native")]
pub struct Rules {
    pub rules: bestpath::Rules,
    /// The moves that have a grid of prices, each with its arrays.
    priced: Vec<(Offsets, Py<PyAny>)>,
    heights: Option<Py<PyAny>>,
    deadlines: Option<Py<PyAny>>,
    spends: Option<Py<PyAny>>,
    /// The shape of an array that has more than two dimensions.
    sides: Option<Vec<usize>>,
}

impl Rules {
    /// Lends `work` a grid for each of the `arrays`, with the other grids and the axes that belong to the rules.
    pub fn with_grids<T>(
        &self,
        py: Python,
        arrays: &[Arrays],
        work: impl FnOnce(&[Grid]) -> PyResult<T>,
    ) -> PyResult<T> {
        self.with_extra_grids(py, |extra| {
            let complete = |arrays| {
                let grid = extra.attach_to(grid(arrays)?);
                self.sides.as_ref().map_or(Ok(grid), |sides| grid.with_axes(sides).map_err(raise))
            };
            work(&arrays.iter().map(complete).collect::<PyResult<Vec<_>>>()?)
        })
    }

    /// Lends `work` the grids that belong to the rules, such as their heights.
    pub fn with_extra_grids<T>(
        &self,
        py: Python,
        work: impl FnOnce(&ExtraGrids) -> PyResult<T>,
    ) -> PyResult<T> {
        let price_arrays: Vec<Arrays> =
            self.priced.iter().map(|(_, arrays)| arrays.extract(py)).collect::<PyResult<_>>()?;
        let prices = self
            .priced
            .iter()
            .zip(&price_arrays)
            .map(|((moves, _), arrays)| Ok((moves.clone(), grid(arrays)?)));
        let extract = |arrays: &Option<Py<PyAny>>| {
            arrays.as_ref().map(|arrays| arrays.extract::<Arrays>(py)).transpose()
        };
        let (heights, deadlines, spends) =
            (extract(&self.heights)?, extract(&self.deadlines)?, extract(&self.spends)?);
        let extra = ExtraGrids {
            prices: prices.collect::<PyResult<_>>()?,
            heights: heights.as_ref().map(grid).transpose()?,
            deadlines: deadlines.as_ref().map(grid).transpose()?,
            spends: spends.as_ref().map(grid).transpose()?,
        };
        work(&extra)
    }

    pub fn can_stream(&self) -> bool {
        self.priced.is_empty()
            && self.heights.is_none()
            && self.deadlines.is_none()
            && bestpath::Stream::supports(&self.rules)
    }

    /// The moves in which a path is spelled. The package itself spells a path through more dimensions.
    pub fn spelling(&self) -> Option<Offsets> {
        self.sides.is_none().then(|| self.rules.offsets())
    }
}

#[pymethods]
impl Rules {
    /// `any_moves` take the place of the option `moves`, without its limits.
    #[new]
    #[pyo3(signature = (options, sides=None, any_moves=None))]
    fn new(
        options: &Bound<PyDict>,
        sides: Option<Vec<usize>>,
        any_moves: Option<Vec<Vec<isize>>>,
    ) -> PyResult<Self> {
        let (mut spec, arrays) = rule_spec(options)?;
        if let Some((sides, moves)) = sides.as_ref().zip(any_moves) {
            spec.moves = Some(Offsets::with_axes(sides.len(), &moves).map_err(raise)?);
        }
        let rules = spec.rules(&arrays).map_err(|RuleError { key, rival, cause }| {
            let is_named = spec.state_keys().chain(spec.route_keys()).any(|known| known == key);
            to_exception(match rival {
                Some(rival) => Error::invalid(format!("{rival} and {key}: {cause}")),
                None if is_named => Error::invalid(format!("{key}: {cause}")),
                None => cause,
            })
        })?;
        let array = |name| arrays.get(name).map(|array| array.clone().unbind()).map_err(to_exception);
        let priced = spec.price_arrays().map(|(moves, name)| Ok((moves.clone(), array(name)?)));
        Ok(Self {
            rules,
            priced: priced.collect::<PyResult<_>>()?,
            heights: spec.heights.as_ref().map(array).transpose()?,
            deadlines: spec.deadline.as_ref().map(array).transpose()?,
            spends: spec.spend_arrays().next().map(array).transpose()?,
            sides,
        })
    }

    #[classattr]
    const KEYS: &[&str] = RuleSpec::KEYS;

    #[getter]
    fn has_state(&self) -> bool {
        self.rules.has_state()
    }

    #[getter]
    fn has_clearance(&self) -> bool {
        self.rules.clearance() > 0.0
    }

    fn notes(&self) -> Vec<String> {
        rule_notes(&self.rules, "max_turn", "closed=True")
    }

    /// The moves, in the order in which the predecessors of a field count those that fit.
    fn moves(&self) -> Vec<Vec<isize>> {
        self.rules.offsets().iter().map(Vec::from).collect()
    }
}

/// The arrays that were found among the options. Each is named by its index.
#[derive(Default)]
pub struct NamedArrays<'py>(Vec<Bound<'py, PyAny>>);

/// Reads options that the package has converted to plain values and arrays.
pub fn rule_spec<'py>(options: &Bound<'py, PyDict>) -> PyResult<(RuleSpec, NamedArrays<'py>)> {
    let (mut spec, mut arrays) = (RuleSpec::default(), NamedArrays::default());
    for (key, option) in options {
        let key: &str = key.extract()?;
        spec.set(key, &arrays.value(&option)?).map_err(|error| match error {
            // The solver's own messages say what they are about.
            Error::Grid(error) => raise(error),
            error => to_exception(Error::invalid(format!("{key}: {error}"))),
        })?;
    }
    Ok((spec, arrays))
}

pub fn places(list: &Bound<PyAny>) -> PyResult<Vec<Place>> {
    let mut arrays = NamedArrays::default();
    let endpoints = Vec::<Endpoint>::from_value(&arrays.value(list)?);
    let places = endpoints.and_then(|all| all.iter().map(|endpoint| endpoint.resolve(&arrays)).collect());
    places.map_err(to_exception)
}

impl<'py> NamedArrays<'py> {
    fn value(&mut self, object: &Bound<'py, PyAny>) -> PyResult<Value> {
        // A grid comes as a tuple of its values and its mask.
        let is_grid = || {
            object.is_instance_of::<PyTuple>()
                && object.get_item(0).is_ok_and(|first| first.cast::<PyUntypedArray>().is_ok())
        };
        Ok(if let Ok(text) = object.cast::<PyString>() {
            Value::Text(text.to_str()?.into())
        } else if let Ok(flag) = object.cast::<PyBool>() {
            Value::Bool(flag.is_true())
        } else if object.is_instance_of::<PyInt>() {
            Value::Number(Number::Int(object.extract()?))
        } else if object.cast::<PyUntypedArray>().is_ok() || is_grid() {
            self.0.push(object.clone());
            Value::Array(ArrayName((self.0.len() - 1).to_string().into()))
        } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
            if object.len()? > 1000 {
                memory::check(BYTES_A_PLACE * object.len()? as u128).map_err(raise)?;
            }
            Value::List(object.try_iter()?.map(|item| self.value(&item?)).collect::<PyResult<_>>()?)
        } else if let Ok(table) = object.cast::<PyDict>() {
            Value::Table(
                table
                    .iter()
                    .map(|(key, item)| Ok((key.extract()?, self.value(&item)?)))
                    .collect::<PyResult<_>>()?,
            )
        } else {
            Value::Number(Number::Float(object.extract()?))
        })
    }

    fn get(&self, ArrayName(name): &ArrayName) -> Result<&Bound<'py, PyAny>, Error> {
        let array = name.to_str().and_then(|index| self.0.get(index.parse::<usize>().ok()?));
        array.ok_or_else(|| {
            Error::invalid(format!("{name:?} is not a place; read the file, and pass a bool array"))
        })
    }
}

impl FrontEnd for NamedArrays<'_> {
    fn mask(&self, name: &ArrayName) -> Result<Place, Error> {
        let unprepared = || Error::invalid("a mask must be a 2-D array of bool");
        let mask: &Array = self.get(name)?.cast().map_err(|_| unprepared())?;
        Ok(Place::mask(flags(mask).map_err(|_| unprepared())?, mask.shape()[0], mask.shape()[1])?)
    }

    fn holders(&self, word: &str) -> Result<Place, Error> {
        holders_of_number(word).map_err(|_| {
            let advice = "an array has no characters, so give each one a number with the legend of read_maze";
            Error::invalid(format!("value:{word} does not name a number; {advice}"))
        })
    }
}
