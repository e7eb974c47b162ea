//! Parses one field as a number, with either decimal mark, or as a wall.

use super::fields::GROUPING_SPACE;
use crate::error::quote;
use crate::read::DecimalMark::{self, Comma, Point};
use crate::read::{Cause, Hint, Message, ReadOptions};

const LONGEST_NUMBER: usize = 1000;
const WALLS: [&str; 10] = ["#", "nan", "-nan", "+nan", "NA", "N/A", "#N/A", "<NA>", "null", "None"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Wall,
    Int(i64),
    /// An integer that is too large for 64 bits.
    BigInt(f64),
    Float(f64),
}

impl Value {
    /// The value times 10 to the power `exponent`. Going through text avoids the rounding error of a product.
    #[inline]
    pub fn scaled(self, exponent: i32) -> Self {
        match self {
            _ if exponent == 0 => self,
            Self::Int(n) => Self::Float(n as f64).scaled(exponent),
            Self::Float(x) | Self::BigInt(x) => Self::Float(format!("{x}e{exponent}").parse().unwrap_or(x)),
            Self::Wall => self,
        }
    }
}

/// How a file writes fractions and groups thousands.
#[derive(Clone, Copy, Debug, Default)]
pub struct NumberFormat {
    /// This is `None` until a number shows which mark the file uses.
    pub decimal: Option<DecimalMark>,
    /// Whether the other mark is known to group thousands.
    pub grouped: bool,
}

impl NumberFormat {
    /// The format as far as the options give it.
    pub fn given(options: &ReadOptions) -> Self {
        Self { decimal: options.decimal, grouped: options.decimal.is_some() }
    }

    /// Records what a number shows about the format. An ambiguous one, such as `1,234`, shows nothing.
    pub fn infer_from(&mut self, text: &str) {
        let (mark, grouped) = match [Point, Comma].map(|mark| parse(text, mark, true).is_some()) {
            [true, false] => (Point, text.contains(',')),
            [false, true] => (Comma, text.contains('.')),
            _ => return,
        };
        self.grouped |= grouped && self.decimal.is_none_or(|known| known == mark);
        self.decimal.get_or_insert(mark);
    }

    /// The value of a field that is not empty, or what is wrong with it.
    pub fn read(&mut self, text: &str) -> Result<Value, Message> {
        if self.decimal.is_none() && text.contains(['.', ',']) {
            self.infer_from(text);
            if text.contains(',') && self.decimal.is_none() && is_value(text) {
                return Err(ambiguity(text));
            }
            self.decimal.get_or_insert(Point);
        }
        let mark = self.decimal.unwrap_or(Point);
        if !self.grouped && text.contains(if mark == Point { ',' } else { '.' }) {
            self.infer_from(text);
        }
        let problem = match parse(text, mark, self.grouped) {
            Some(Value::Float(x) | Value::BigInt(x))
                if x.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) =>
            {
                return Err(format!("overflow: {} is too large for a 64-bit float", quote(text)).into());
            }
            Some(value) => return Ok(value),
            None if parse(text, mark, true).is_some() => return Err(ambiguity(text)),
            None if is_value(text) => {
                &format!("does not go with the decimal {mark} that this file is read with")
            }
            None if text == "..." || text == "…" => {
                "stands for values that were left out in printing; save the array to a file instead"
            }
            None if text.len() > LONGEST_NUMBER => {
                &format!("is longer than the {LONGEST_NUMBER} characters that a number may have")
            }
            None => {
                let message = format!("{} is not a number or a wall (#, nan, NA)", quote(text));
                return Err(Cause::NotANumber { word: quote(text) }.saying(message));
            }
        };
        Err(format!("{} {problem}", quote(text)).into())
    }
}

pub fn ambiguity(text: &str) -> Message {
    let ambiguity = format!("{} may have a decimal mark or a thousands separator", quote(text));
    Message::ambiguous(ambiguity, [Point, Comma].map(Hint::Decimal))
}

/// Whether a field is a wall, or a number with either decimal mark.
pub fn is_value(text: &str) -> bool {
    parse(text, Point, true).or_else(|| parse(text, Comma, true)).is_some()
}

/// Whether a number's value depends on the decimal mark, as that of `1.234` does.
pub fn is_ambiguous(text: &str) -> bool {
    text.contains(['.', ',']) && [Point, Comma].iter().all(|&mark| parse(text, mark, true).is_some())
}

fn parse(text: &str, mark: DecimalMark, grouped: bool) -> Option<Value> {
    if text.len() > LONGEST_NUMBER {
        return None;
    } else if let Ok(value) = text.parse() {
        return Some(Value::Int(value));
    } else if WALLS.iter().any(|wall| wall.eq_ignore_ascii_case(text)) {
        return Some(Value::Wall);
    }
    let (decimal, other) = if mark == Point { ('.', ',') } else { (',', '.') };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once(decimal).unwrap_or((unsigned, ""));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(grouping) = whole.chars().find(|&c| c == other || c == GROUPING_SPACE || c == '\'') {
        let mut groups = whole.split(grouping);
        let first = groups.next()?;
        let valid = (grouped || grouping != other)
            && (is_digits(first) && first.len() <= 3 && !first.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group))
            && !fraction.contains(grouping);
        return valid.then(|| parse(&text.replace(grouping, ""), mark, false))?;
    }
    if is_digits(unsigned) {
        text.parse().ok().map(Value::BigInt)
    } else if mark == Point || !text.contains([',', '.']) {
        text.parse().ok().map(Value::Float)
    } else {
        // A comma with no digit on one side is more likely a separator.
        let valid = is_digits(whole) && fraction.starts_with(|c: char| c.is_ascii_digit());
        text.replace(',', ".").parse().ok().filter(|_| valid).map(Value::Float)
    }
}
