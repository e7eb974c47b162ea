//! The values of a problem file's keys.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use bestpath::{Number, Offsets, Place};
use toml::de::DeValue as Value;

pub fn text<'a>(value: &'a Value) -> Result<&'a str> {
    let text = value.as_str().context("this should be text, in quotes")?;
    ensure!(!text.trim().is_empty() && !text.contains(char::is_control), "this should be one line of text");
    ensure!(!text.contains(char::REPLACEMENT_CHARACTER), "this text is not UTF-8; save the file as UTF-8");
    Ok(text)
}

/// Text, or an integer that stands for its digits.
pub fn word(value: &Value) -> Result<String> {
    if value.is_integer() { Ok(integer(value)?.to_string()) } else { Ok(text(value)?.into()) }
}

pub fn integer(value: &Value) -> Result<i64> {
    let digits =
        value.as_integer().context("this should be an integer, with no quotes, point or exponent")?;
    i64::from_str_radix(digits.as_str(), digits.radix()).ok().context("this does not fit in 64 bits")
}

pub fn within(value: &Value, range: RangeInclusive<i64>) -> Result<i64> {
    let number = integer(value)?;
    ensure!(range.contains(&number), "{number} is not from {} to {}", range.start(), range.end());
    Ok(number)
}

pub fn number(value: &Value) -> Result<Number> {
    match value {
        Value::Float(digits) => Ok(Number::Float(digits.as_str().parse()?)),
        Value::Integer(_) => Ok(integer(value)?.into()),
        _ => bail!("this should be a number, with no quotes or unit"),
    }
}

pub fn positive(value: &Value, unit: &str) -> Result<f64> {
    let number = number(value).ok().map(Number::to_f64).filter(|number| (1e-3..=1e6).contains(number));
    number.with_context(|| format!("this should be a number of {unit} above 0, with no quotes or unit"))
}

/// The items of a list, or the one value.
pub fn items<'a, 'i>(value: &'a Value<'i>) -> Result<Vec<&'a Value<'i>>> {
    let Value::Array(items) = value else { return Ok(vec![value]) };
    ensure!(!items.is_empty(), "the list is empty");
    Ok(items.iter().map(|item| item.get_ref()).collect())
}

/// `[least, most]`, or one number for both.
pub fn range(value: &Value, allowed: RangeInclusive<i64>) -> Result<(i64, i64)> {
    let (&[least @ most] | &[least, most]) = &items(value)?[..] else {
        bail!("write the least and the most, as in [1, 500], or one number")
    };
    let (least, most) = (within(least, allowed.clone())?, within(most, allowed)?);
    ensure!(least <= most, "the least comes first: [{most}, {least}]");
    Ok((least, most))
}

fn pair(value: &Value) -> Option<(i64, i64)> {
    let [first, second] = &value.as_array()?[..] else { return None };
    integer(first.get_ref()).ok().zip(integer(second.get_ref()).ok())
}

/// A name, a comma list, or a list of names and `[rows, cols]` pairs.
pub fn moves(value: &Value) -> Result<Offsets> {
    ensure!(pair(value).is_none(), "a move is a pair inside the list, as in [[0, 1], [1, 0]]");
    let spell = |item| pair(item).map_or_else(|| word(item), |(down, right)| Ok(format!("{down}:{right}")));
    Ok(items(value)?.into_iter().map(spell).collect::<Result<Vec<_>>>()?.join(",").parse()?)
}

/// A name, `[row, col]`, or a list of those.
pub fn places(value: &Value) -> Result<Vec<Place>> {
    let place = |item| match pair(item) {
        Some((row, col)) => Ok(Place::Cell(row, col)),
        None => {
            Ok(item.as_str().context("a place is a name such as \"top\", or [row, col] from 0")?.parse()?)
        }
    };
    if pair(value).is_some() {
        Ok(vec![place(value)?])
    } else {
        items(value)?.into_iter().map(place).collect()
    }
}

pub fn by_move(value: &Value) -> Result<Vec<(Offsets, Number)>> {
    let table = value.as_table().context("write a number for each move, as in { DR = 2 }")?;
    table.iter().map(|(name, amount)| Ok((name.get_ref().parse()?, number(amount.get_ref())?))).collect()
}
