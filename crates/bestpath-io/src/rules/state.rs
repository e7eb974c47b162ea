//! The types of the options that give a path a state, and how each is read.

use std::str::FromStr;

use bestpath::{Number, Offset, Offsets, Region, Rules, Transition};

use super::options::parse_range;
use super::{ArrayName, Endpoint, FromValue, FrontEnd, Value, unknown_key};
use crate::{Error, quote};

/// The way that a path faces.
#[derive(Clone, Copy, Debug)]
pub struct Heading(pub Offset);

/// The fewest and the most steps of a run. The most may be `usize::MAX`, for no limit.
#[derive(Clone, Copy, Debug)]
pub struct RunLimits(pub usize, pub usize);

/// A whole number from 0.
#[derive(Clone, Copy, Debug)]
pub struct Amount(pub u64);

/// What spends the budget.
#[derive(Clone, Debug)]
pub enum Spend {
    Value(Number, Amount),
    Moves(Offsets, Amount),
    /// The amount for entering each cell.
    Array(ArrayName),
}

/// A union of places, which may be empty.
#[derive(Clone, Debug)]
pub struct Places(pub Vec<Endpoint>);

#[derive(Clone, Debug)]
pub struct KeyAndDoor(pub Places, pub Places);

impl FromStr for Heading {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse::<Offsets>().as_ref().map(Offsets::as_slice) {
            Ok(&[one]) => Ok(Self(one)),
            _ => Err(Error::invalid(format!(
                "{} is not one move; use a name such as R or UL, or 1:2",
                quote(text)
            ))),
        }
    }
}

impl FromValue for Heading {
    fn from_value(value: &Value) -> Result<Self, Error> {
        value.integers().map_or_else(|| value.word(), |[down, right]| Ok(format!("{down}:{right}")))?.parse()
    }
}

/// `MIN..MAX`, where a side that is left out has no limit.
impl FromStr for RunLimits {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_range(text, (1, usize::MAX)).map(|(shortest, longest)| Self(shortest, longest)).ok_or_else(
            || Error::invalid("write the limits as MIN..MAX in whole steps, as in 4..10, ..3 or 2.."),
        )
    }
}

impl FromValue for RunLimits {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let steps = |side: &Value| match side {
            Value::Number(Number::Float(f64::INFINITY)) => Ok(usize::MAX),
            side => Amount::from_value(side).map(|Amount(steps)| steps.try_into().unwrap_or(usize::MAX)),
        };
        match value.items()? {
            [Value::Text(text)] => text.parse(),
            [shortest, longest] => Ok(Self(steps(shortest)?, steps(longest)?)),
            _ => Err(Error::invalid("write the fewest and the most steps, as in [4, 10] or [2, inf]")),
        }
    }
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_value(&text.parse().map_or(Value::Other, Value::Number))
    }
}

impl FromValue for Amount {
    fn from_value(value: &Value) -> Result<Self, Error> {
        match *value {
            Value::Number(Number::Int(amount @ 0..)) => Ok(Self(amount.try_into().unwrap_or(u64::MAX))),
            Value::Number(Number::Float(amount @ 0.0..)) if amount.fract() == 0.0 => Ok(Self(amount as u64)),
            _ => Err(Error::invalid("this should be a whole number from 0")),
        }
    }
}

impl Spend {
    /// A number names a value, even one such as 4 or 8 that could name a set of moves.
    fn of(what: &str, amount: Amount) -> Result<Self, Error> {
        match what.parse::<Number>() {
            Ok(value) => Ok(Self::Value(value, amount)),
            Err(_) if what.chars().count() == 1 && what.parse::<Offsets>().is_err() => {
                Err(Error::invalid(format!(
                    "{} is neither a number nor a move; for a character of a maze, use the number that the legend gives it",
                    quote(what)
                )))
            }
            Err(_) => Ok(Self::Moves(what.parse()?, amount)),
        }
    }

    pub(super) fn add_to(&self, rules: Rules) -> Rules {
        match self {
            Self::Value(value, Amount(amount)) => rules.with_value_spend(*value, *amount),
            Self::Moves(moves, Amount(amount)) => rules.with_move_spend(moves.clone(), *amount),
            Self::Array(_) => rules,
        }
    }
}

/// `WHAT=N`, or the name of a file.
impl FromStr for Spend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('=').filter(|_| !std::path::Path::new(text).is_file()) {
            Some((what, amount)) => Self::of(what, amount.parse()?),
            None => Ok(Self::Array(ArrayName(text.into()))),
        }
    }
}

/// A table of amounts, an array, or a list of both.
impl FromValue for Vec<Spend> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let mut spends = Self::new();
        for item in value.items()? {
            match item {
                Value::Table(entries) => {
                    for (what, amount) in entries {
                        spends.push(Spend::of(what, Amount::from_value(amount)?)?);
                    }
                }
                Value::Text(_) | Value::Array(_) => spends.push(Spend::Array(ArrayName::from_value(item)?)),
                _ => {
                    return Err(Error::invalid(
                        "write an amount for each value or move, as in { 5 = 1, DR = 2 }",
                    ));
                }
            }
        }
        Ok(spends)
    }
}

impl Places {
    pub(super) fn resolve(&self, front_end: &dyn FrontEnd) -> Result<Region, Error> {
        let region = self.0.iter().map(|place| place.resolve(front_end)).collect::<Result<Region, _>>()?;
        Ok(match &self.0[..] {
            [Endpoint::Value(word)] => region.named(word),
            _ => region,
        })
    }
}

impl FromValue for Places {
    fn from_value(value: &Value) -> Result<Self, Error> {
        Ok(Self(if list(value).is_empty() { Vec::new() } else { FromValue::from_value(value)? }))
    }
}

/// The items of a list, which may be empty, or else the one value.
fn list(value: &Value) -> &[Value] {
    if let Value::List(items) = value { items } else { std::slice::from_ref(value) }
}

impl FromValue for Vec<Places> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let items = if value.integers::<2>().is_some() { std::slice::from_ref(value) } else { list(value) };
        items.iter().map(Places::from_value).collect()
    }
}

impl FromValue for Vec<KeyAndDoor> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let pair = |item: &Value| match list(item) {
            [key, door] if item.integers::<2>().is_none() => {
                Ok(KeyAndDoor(Places::from_value(key)?, Places::from_value(door)?))
            }
            _ => Err(Error::invalid(
                "write a list of pairs of a key and a door, as in [[\"value:2\", \"value:3\"]]",
            )),
        };
        list(value).iter().map(pair).collect()
    }
}

/// The names of states.
impl FromValue for Vec<String> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        value.items()?.iter().map(Value::word).collect()
    }
}

impl FromValue for Vec<Transition> {
    fn from_value(value: &Value) -> Result<Self, Error> {
        let numbered = (1..).zip(value.items()?).map(|(number, item)| {
            transition(item).map_err(|error| Error::invalid(format!("transition {number}: {error}")))
        });
        numbered.collect()
    }
}

fn transition(value: &Value) -> Result<Transition, Error> {
    const KEYS: [&str; 7] = ["state", "to", "moves", "on", "onto", "price", "spend"];
    let Value::Table(entries) = value else {
        return Err(Error::invalid("this should be a table, as in { state = \"day\", to = \"night\" }"));
    };
    let numbers = |value| list(value).iter().map(Value::number).collect::<Result<Vec<_>, _>>();
    let mut transition = match entries.iter().find(|(key, _)| key == "state") {
        Some((_, state)) => {
            Transition::new(state.word().map_err(|error| Error::invalid(format!("state: {error}")))?)
        }
        None => {
            return Err(Error::invalid(
                "the key state is missing; it names the state in which the transition applies",
            ));
        }
    };
    for (key, value) in entries {
        let changed = match key.as_str() {
            "state" => Ok(transition),
            "to" => value.word().map(|state| transition.to(state)),
            "moves" if matches!(list(value), [Value::Text(word)] if word.eq_ignore_ascii_case("stay")) => {
                Ok(transition.staying())
            }
            "moves" => Offsets::from_value(value).map(|moves| transition.with_moves(moves)),
            "on" => numbers(value).map(|values| transition.on(values)),
            "onto" => numbers(value).map(|values| transition.onto(values)),
            "price" => value.number().map(|price| transition.with_price(price)),
            "spend" => Amount::from_value(value).map(|Amount(amount)| transition.with_spend(amount)),
            _ => Err(unknown_key(key, &KEYS)),
        };
        transition = changed.map_err(|error| Error::invalid(format!("{key}: {error}")))?;
    }
    Ok(transition)
}
