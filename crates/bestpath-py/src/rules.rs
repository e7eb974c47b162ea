//! A problem's rules, parsed once for any number of grids.

use bestpath::internal::{Charge, Fold, fold_of, folded, memory};
use bestpath::{Grid, JumpPower, Number, Offsets, Place};
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};

use crate::arrays::{Array, Arrays, flags, grid};
use crate::errors::raise;

#[pyclass(frozen, module = "bestpath._native")]
pub struct Rules {
    pub rules: bestpath::Rules,
    /// The moves that have a grid of prices, each with its arrays.
    priced: Vec<(Offsets, Py<PyAny>)>,
}

impl Rules {
    /// Lends `work` the grids of prices.
    pub fn with_prices<T>(
        &self,
        py: Python,
        work: impl FnOnce(&[(Offsets, Grid)]) -> PyResult<T>,
    ) -> PyResult<T> {
        let arrays: Vec<Arrays> =
            self.priced.iter().map(|(_, arrays)| arrays.extract(py)).collect::<PyResult<_>>()?;
        let grids =
            self.priced.iter().zip(&arrays).map(|((moves, _), arrays)| Ok((moves.clone(), grid(arrays)?)));
        work(&grids.collect::<PyResult<Vec<_>>>()?)
    }

    pub fn can_stream(&self) -> bool {
        self.priced.is_empty() && bestpath::Stream::supports(&self.rules)
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(goal: &str, moves: &str, options: &Bound<PyDict>) -> PyResult<Self> {
        let mut rules =
            bestpath::Rules::new(goal.parse().map_err(raise)?).with_offsets(moves.parse().map_err(raise)?);
        let mut priced = Vec::new();
        for (name, value) in options {
            rules = match name.extract()? {
                "start" => places(&value)?.into_iter().fold(rules, bestpath::Rules::with_start),
                "end" => places(&value)?.into_iter().fold(rules, bestpath::Rules::with_end),
                "cost" => rules.with_cost(value.extract::<&str>()?.parse().map_err(raise)?),
                "cut_corners" => rules.with_corner_cutting(value.extract()?),
                "reach" => rules.with_reach(value.extract()?),
                "jump_cost" => {
                    let squared = options.get_item("jump_power")?.map_or(Ok(false), |power| power.eq(2))?;
                    rules.with_jump_cost(
                        number(&value)?,
                        if squared { JumpPower::Squared } else { JumpPower::Linear },
                    )
                }
                "jump_power" => rules,
                "spacing" => value.extract().map(|(height, width)| rules.with_spacing(height, width))?,
                "fold" => folded(rules, value.extract::<Folding>()?.fold(&mut priced)?),
                "turn_cost" => rules.with_turn_cost(number(&value)?),
                "wrap" => rules.with_wrap(value.extract::<&str>()?.parse().map_err(raise)?),
                "weights" => by_move(&value)?.into_iter().try_fold(rules, |rules, (moves, weight)| {
                    number(&weight).map(|weight| rules.with_weight(moves, weight))
                })?,
                "prices" => {
                    for (moves, price) in by_move(&value)? {
                        if price.is_instance_of::<PyTuple>() {
                            priced.push((moves, price.unbind()));
                        } else {
                            rules = rules.with_price(moves, number(&price)?);
                        }
                    }
                    rules
                }
                other => {
                    return Err(PyTypeError::new_err(format!("the native module has no option {other}")));
                }
            };
        }
        rules.check().map_err(raise)?;
        Ok(Self { rules, priced })
    }

    /// The most rows or columns that a move on a grid spans.
    fn span(&self) -> isize {
        self.rules
            .offsets()
            .as_slice()
            .iter()
            .fold(0, |most, (down, right)| most.max(down.abs()).max(right.abs()))
    }

    /// The moves through a folded array that its links count.
    fn steps(&self) -> Vec<Vec<isize>> {
        fold_of(&self.rules).into_iter().flat_map(Fold::steps).map(Vec::from).collect()
    }
}

/// An array of any dimensions that comes as a grid, with the options that name its axes.
#[derive(FromPyObject)]
struct Folding<'py> {
    sides: Vec<usize>,
    moves: Vec<Vec<isize>>,
    spacing: Vec<f64>,
    weights: Vec<(Vec<isize>, Bound<'py, PyAny>)>,
    prices: Vec<(Vec<isize>, Bound<'py, PyAny>)>,
    /// Whether the moves must keep to the limits of a volume's.
    limited: bool,
}

impl Folding<'_> {
    fn fold(self, priced: &mut Vec<(Offsets, Py<PyAny>)>) -> PyResult<Fold> {
        let make = if self.limited { Fold::of_volume } else { Fold::new };
        let mut fold = make(&self.sides, self.moves).map_err(raise)?;
        fold.space(&self.spacing).map_err(raise)?;
        for (parts, weight) in self.weights {
            fold.charge(&parts, Charge::Weight(number(&weight)?)).map_err(raise)?;
        }
        for (parts, price) in self.prices {
            let charge = if price.is_instance_of::<PyTuple>() {
                priced.push((bestpath::Moves::FOUR.into(), price.unbind()));
                Charge::Prices(priced.len() - 1)
            } else {
                Charge::Price(number(&price)?)
            };
            fold.charge(&parts, charge).map_err(raise)?;
        }
        Ok(fold)
    }
}

/// The moves in which a path is spelled. The package spells those of a folded array.
pub fn spelling(rules: &bestpath::Rules) -> Option<Offsets> {
    fold_of(rules).is_none().then(|| rules.offsets())
}

fn number(value: &Bound<PyAny>) -> PyResult<Number> {
    if value.is_instance_of::<PyInt>() {
        value.extract().map(Number::Int)
    } else {
        value.extract().map(Number::Float)
    }
}

fn by_move<'py>(list: &Bound<'py, PyAny>) -> PyResult<Vec<(Offsets, Bound<'py, PyAny>)>> {
    let entries: Vec<(String, Bound<PyAny>)> = list.extract()?;
    entries.into_iter().map(|(moves, value)| Ok((moves.parse().map_err(raise)?, value))).collect()
}

pub fn places(list: &Bound<PyAny>) -> PyResult<Vec<Place>> {
    // They are copied into the rules, whose list doubles as it grows.
    memory::check(5 * size_of::<Place>() as u128 * list.len()? as u128).map_err(raise)?;
    list.try_iter()?.map(|each| place(&each?)).collect()
}

/// From a name, a row and a column, or a mask.
fn place(place: &Bound<PyAny>) -> PyResult<Place> {
    if let Ok(name) = place.cast::<PyString>() {
        name.to_str()?.parse().map_err(raise)
    } else if place.is_instance_of::<PyTuple>() {
        place.extract().map(|(row, col)| Place::Cell(row, col))
    } else {
        let mask: &Array = place.cast()?;
        Place::mask(flags(mask)?, mask.shape()[0], mask.shape()[1]).map_err(raise)
    }
}
