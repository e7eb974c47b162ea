//! A problem's rules, parsed once for any number of grids.

use bestpath::{JumpPower, Number, Place};
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};

use crate::arrays::{Array, flags};
use crate::errors::raise;

#[pyclass(frozen, module = "bestpath._native")]
pub struct Rules(pub bestpath::Rules);

#[pymethods]
impl Rules {
    #[new]
    fn new(
        goal: &str,
        moves: &str,
        places: (Vec<Bound<PyAny>>, Vec<Bound<PyAny>>),
        cost: &str,
        cut_corners: bool,
        jumps: (usize, Bound<PyAny>, bool),
    ) -> PyResult<Self> {
        let ((starts, ends), (reach, jump_cost, squared)) = (places, jumps);
        let jump_cost = match jump_cost.is_instance_of::<PyInt>() {
            true => Number::Int(jump_cost.extract()?),
            false => Number::Float(jump_cost.extract()?),
        };
        let mut rules = bestpath::Rules::new(goal.parse().map_err(raise)?)
            .with_moves(moves.parse().map_err(raise)?)
            .with_cost(cost.parse().map_err(raise)?)
            .with_corner_cutting(cut_corners)
            .with_reach(reach)
            .with_jump_cost(jump_cost, if squared { JumpPower::Squared } else { JumpPower::Linear });
        for start in &starts {
            rules = rules.with_start(place(start)?);
        }
        for end in &ends {
            rules = rules.with_end(place(end)?);
        }
        rules.check().map_err(raise)?;
        Ok(Self(rules))
    }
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
