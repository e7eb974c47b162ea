//! The types of the options, and how each is read from a [`Value`] and from a word of the command line.

use std::num::IntErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bestpath::{Cost, Goal, JumpPower, Number, Offsets, Place, Wrap};

use super::{FromValue, FrontEnd, Value};
use crate::Error;

/// The name of a file or, in Python, of an array that is passed beside the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayName(pub PathBuf);

/// A place as a user names it.
#[derive(Clone, Debug)]
pub enum Endpoint {
    Place(Place),
    /// The cells of an array that are not 0.
    Mask(ArrayName),
    /// What follows `value:`, which only the front end can resolve, since a maze has characters.
    Value(String),
}

/// A number of cells, or `usize::MAX` for any.
#[derive(Clone, Copy, Debug)]
pub struct Reach(pub usize);

/// A cell's length along each axis, or one length for all.
#[derive(Clone, Debug)]
pub struct Spacing(Vec<f64>);

/// The lowest and the highest rise of a step.
#[derive(Clone, Copy, Debug)]
pub struct RiseLimits(pub f64, pub f64);

/// The costs of a unit of height up, and of one down.
#[derive(Clone, Copy, Debug)]
pub struct RiseCost(pub Number, pub Number);

/// An amount for some moves.
#[derive(Clone, Debug)]
pub struct ByMove<T>(pub Offsets, pub T);

#[derive(Clone, Debug)]
pub enum Price {
    Fixed(Number),
    /// The price of entering each cell.
    Array(ArrayName),
}

macro_rules! from_their_names {
    ($($type:ty),*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Result<Self, Error> {
                value.parsed()
            }
        }
    )*};
}
from_their_names!(Goal, Cost, Wrap);

impl FromValue for bool {
    fn from_value(value: &Value) -> Result<Self, Error> {
        if let Value::Bool(flag) = *value {
            Ok(flag)
        } else {
            Err(Error::invalid("this should be true or false"))
        }
    }
}

impl FromValue for Number {
    fn from_value(value: &Value) -> Result<Self, Error> {
        value.number()
    }
}

impl FromValue for JumpPower {
    fn from_value(value: &Value) -> Result<Self, Error> {
        match value.integer()? {
            1 => Ok(Self::Linear),
            2 => Ok(Self::Squared),
            power => Err(Error::invalid(format!("the power must be 1 or 2, not {power}"))),
        }
    }
}

/// A name, a comma list, a list of names and `[rows, cols]` pairs, or for a volume a list of triples.
impl FromValue for Offsets {
    fn from_value(value: &Value) -> Result<Self, Error> {
        if value.integers::<2>().is_some() {
            return Err(Error::invalid("a move is a pair inside the list, as in [[0, 1], [1, 0]]"));
        }
        let spell = |item: &Value| match (item, item.integers(), item.integers()) {
            (_, Some([down, right]), _) => Ok(format!("{down}:{right}")),
            (_, _, Some([deeper, down, right])) => Ok(format!("{deeper}:{down}:{right}")),
            (Value::Text(text), ..) => Ok(text.clone()),
            _ => item.word(),
        };
        parse_moves(&value.items()?.iter().map(spell).collect::<Result<Vec<_>, _>>()?.join(","))
    }
}

/// What the solver reads, or a comma list of moves through a volume such as `1:0:-1`.
fn parse_moves(text: &str) -> Result<Offsets, Error> {
    let triple = |word: &str| {
        let parts: Option<Vec<isize>> = word.split(':').map(|part| part.parse().ok()).collect();
        <[isize; 3]>::try_from(parts?).ok()
    };
    Ok(text
        .split(',')
        .map(triple)
        .collect::<Option<Vec<_>>>()
        .map_or_else(|| text.parse(), Offsets::in_volume)?)
}

impl FromValue for ArrayName {
    fn from_value(value: &Value) -> Result<Self, Error> {
        if let Value::Array(name) = value { Ok(name.clone()) } else { Ok(Self(value.text()?.into())) }
    }
}

impl Endpoint {
    pub fn resolve(&self, front_end: &dyn FrontEnd) -> Result<Place, Error> {
        match self {
            Self::Place(place) => Ok(place.clone()),
            Self::Mask(name) => front_end.mask(name),
            Self::Value(word) => front_end.holders(word),
        }
    }
}

/// A place as the solver reads it, or the name of a file. A misspelled place has no file's extension.
impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some((_, word)) =
            text.split_once(':').filter(|(kind, _)| kind.trim().eq_ignore_ascii_case("value"))
        {
            return Ok(Self::Value(if word.trim().is_empty() { word } else { word.trim() }.into()));
        }
        let extension = Path::new(text).extension().and_then(|extension| extension.to_str());
        if extension.is_some_and(|extension| extension.starts_with(char::is_alphabetic)) {
            return Ok(Self::Mask(ArrayName(text.into())));
        }
        Ok(Self::Place(text.parse()?))
    }
}

/// A name, `[row, col]`, an array, or a list of those.
impl FromValue for Vec<Endpoint> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let endpoint = |item: &Value| match (item, item.integers()) {
            (_, Some([row, col])) => Ok(Endpoint::Place(Place::Cell(row, col))),
            (Value::Text(text), _) => text.parse(),
            (Value::Array(name), _) => Ok(Endpoint::Mask(name.clone())),
            _ => Err(Error::invalid("a place is a name such as \"top\", or [row, col] from 0")),
        };
        let items =
            if value.integers::<2>().is_some() { std::slice::from_ref(value) } else { value.items()? };
        items.iter().map(endpoint).collect()
    }
}

impl FromStr for Reach {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse::<usize>() {
            Ok(cells) => Ok(Self(cells)),
            Err(error) if text == "all" || *error.kind() == IntErrorKind::PosOverflow => Ok(Self(usize::MAX)),
            Err(_) => Err(Error::invalid("use a number of cells, or \"all\"")),
        }
    }
}

impl FromValue for Reach {
    fn from_value(value: &Value) -> Result<Self, Error> {
        // A number in quotes is a mistake, so it is passed on as text that cannot be read.
        let is_valid = matches!(value, Value::Number(_)) || value.text().is_ok_and(|text| text == "all");
        value.word().ok().filter(|_| is_valid).unwrap_or_default().parse()
    }
}

impl Spacing {
    pub(super) fn along(&self, axes: usize) -> Result<Vec<f64>, Error> {
        match self.0[..] {
            [side] => Ok(vec![side; axes]),
            _ if axes == 2 && self.0.len() != 2 => {
                Err(Error::invalid("the spacing must be a height and a width, or one number"))
            }
            _ => Ok(self.0.clone()),
        }
    }
}

impl FromStr for Spacing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let sides = text.splitn(2, ',').map(|side| side.trim().parse()).collect::<Result<_, _>>();
        sides.map(Self).map_err(|_| Error::invalid("use a height and a width, as in 30,25, or one number"))
    }
}

impl FromValue for Spacing {
    fn from_value(value: &Value) -> Result<Self, Error> {
        value.items()?.iter().map(|side| Ok(side.number()?.to_f64())).collect::<Result<_, _>>().map(Self)
    }
}

/// The two sides of `LO..HI`. One that is left out is taken from `unlimited`.
pub(super) fn parse_range<T: FromStr>(text: &str, unlimited: (T, T)) -> Option<(T, T)> {
    let side = |word: &str, none| if word.trim().is_empty() { Some(none) } else { word.trim().parse().ok() };
    // Three dots could put a decimal point on either side.
    let (low, high) = text.split_once("..").filter(|_| !text.contains("..."))?;
    Some((side(low, unlimited.0)?, side(high, unlimited.1)?))
}

/// `LO..HI`, where a side that is left out has no limit.
impl FromStr for RiseLimits {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_range(text, (f64::NEG_INFINITY, f64::INFINITY))
            .map(|(lowest, highest)| Self(lowest, highest))
            .ok_or_else(|| Error::invalid("write the limits as LO..HI, as in -3..3, ..1 or 0.5.."))
    }
}

impl FromValue for RiseLimits {
    fn from_value(value: &Value) -> Result<Self, Error> {
        match value.items()? {
            [Value::Text(text)] => text.parse(),
            [lowest, highest] => Ok(Self(lowest.number()?.to_f64(), highest.number()?.to_f64())),
            _ => Err(Error::invalid("write the lowest and the highest rise, as in [-3, 3] or [-inf, 1]")),
        }
    }
}

/// `UP,DOWN`, or one number for both.
impl FromStr for RiseCost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (up, down) = text.split_once(',').unwrap_or((text, text));
        Ok(Self(up.parse()?, down.parse()?))
    }
}

impl FromValue for RiseCost {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let ([up @ down] | [up, down]) = value.items()? else {
            return Err(Error::invalid("write the costs up and down, as in [2, 1], or one number"));
        };
        Ok(Self(up.number()?, down.number()?))
    }
}

/// `MOVE=AMOUNT`.
impl<T: FromStr<Err: Into<Error>>> FromStr for ByMove<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (moves, amount) =
            text.split_once('=').ok_or_else(|| Error::invalid("name the move first, as in DR=2"))?;
        Ok(Self(moves.parse()?, amount.parse().map_err(Into::into)?))
    }
}

impl<T: FromValue> FromValue for Vec<ByMove<T>> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let Value::Table(entries) = value else {
            return Err(Error::invalid("write a number for each move, as in { DR = 2 }"));
        };
        entries
            .iter()
            .map(|(moves, amount)| Ok(ByMove(parse_moves(moves)?, T::from_value(amount)?)))
            .collect()
    }
}

impl FromStr for Price {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(text.parse().map_or_else(|_| Self::Array(ArrayName(text.into())), Self::Fixed))
    }
}

impl FromValue for Price {
    fn from_value(value: &Value) -> Result<Self, Error> {
        match value {
            Value::Text(text) if text.parse::<Number>().is_err() => {
                ArrayName::from_value(value).map(Self::Array)
            }
            Value::Array(name) => Ok(Self::Array(name.clone())),
            _ => value.number().map(Self::Fixed),
        }
    }
}
