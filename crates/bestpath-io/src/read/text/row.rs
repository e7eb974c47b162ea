//! Parses the cells of one line, with a fast path for ordinary numbers.
//!
//! The fast path gives up the whole line at anything unusual. So only the general parser decides what unusual
//! text means, and only it reports errors.

use bestpath_base::memory;

use super::cells::Block;
use super::fields::{Fields, Separator, normalise};
use super::number::{NumberFormat, Value};
use super::quotes;
use crate::Error;
use crate::error::quote;
use crate::ints::{Ints, scan};
use crate::read::{About, Cause, DecimalMark, Message};

/// The text of some cells, with the number of the line on which it begins.
#[derive(Clone, Copy)]
pub struct RowText<'a> {
    pub text: &'a [u8],
    pub line: u64,
    pub separator: Separator,
}

#[derive(Default)]
pub struct FieldCount {
    pub count: usize,
    /// The number of fields without the empty ones at the end.
    pub filled: usize,
}

#[derive(Default)]
pub struct RowParser {
    number_format: NumberFormat,
    /// Tests set this to compare the fast path with the general parser.
    pub skips_fast_path: bool,
    /// The no-data value. It is no overflow, even if it is an integer beyond 64 bits.
    pub no_data: Option<f64>,
    /// A word that marks a wall in this file.
    pub null: Option<String>,
    /// The power of ten that every number is to be multiplied by.
    exponent: i32,
    /// The error for the first integer beyond 64 bits. It is dropped if the grid turns out to have a float.
    overflow: Option<Error>,
    has_float: bool,
    scratch: Vec<u8>,
}

impl RowParser {
    pub fn new(number_format: NumberFormat, exponent: i32) -> Self {
        Self { number_format, exponent, ..Self::default() }
    }

    /// Appends the cells of a line to the block. An empty cell is a wall.
    #[inline]
    pub fn append(&mut self, row: RowText, block: &mut Block) -> Result<FieldCount, Error> {
        let before = block.len();
        if !self.skips_fast_path && self.exponent == 0 {
            if let Some(count) = self.parse_fast(row.text, row.separator, block) {
                return Ok(count);
            }
            block.truncate(before);
        }
        self.parse_general(row, block)
    }

    /// Reports an overflow if there was one, and adds notes on how the numbers were read.
    pub fn finish(self, about: &mut About) -> Result<(), Error> {
        if self.number_format.decimal == Some(DecimalMark::Comma) {
            about.note(Cause::DecimalCommas.saying("read commas as decimal marks"));
        }
        if self.exponent != 0 {
            let warning =
                format!("applied the common factor 1e{}; MATLAB rounds what it prints", self.exponent);
            about.warn(warning);
        }
        self.overflow.map_or(Ok(()), Err)
    }

    fn parse_general(&mut self, row: RowText, block: &mut Block) -> Result<FieldCount, Error> {
        let (text, mut fields) = (normalise(row.text), FieldCount::default());
        let to_error = |problem: Message| match quotes::record_length(text.as_bytes()) {
            None => quotes::unclosed(row.line),
            Some(_) => Error::at(row.line, problem + row.separator.advice()),
        };
        for field in Fields::new(&text, row.separator.for_line(&text)) {
            fields.count += 1;
            fields.filled = if field.text.is_empty() { fields.filled } else { fields.count };
            let is_wall = field.text.is_empty() || self.null.as_deref() == Some(field.text);
            let value =
                if is_wall { Value::Wall } else { self.number_format.read(field.text).map_err(to_error)? };
            let value = value.scaled(self.exponent);
            match value {
                Value::Float(_) => (self.has_float, self.overflow) = (true, None),
                Value::BigInt(x) if !self.has_float && self.overflow.is_none() && self.no_data != Some(x) => {
                    let problem = format!("overflow: {} does not fit in 64 bits", quote(field.text));
                    self.overflow = Some(Error::at(row.line, problem));
                }
                _ => {}
            }
            block.push(value)?;
        }
        Ok(fields)
    }

    /// Returns `None` if the line needs the general parser. The block may then hold part of the line.
    #[inline]
    fn parse_fast(&mut self, line: &[u8], separator: Separator, block: &mut Block) -> Option<FieldCount> {
        let before = block.len();
        let all_filled = |count| Some(FieldCount { count, filled: count });
        match separator {
            Separator::PerCharacter => {
                if let (Ints::Small(values), None) = (&mut block.ints, &block.floats)
                    && line.iter().fold(true, |all, byte| all & byte.is_ascii_digit())
                {
                    memory::reserve(values, line.len()).ok()?;
                    values.extend(line.iter().map(|byte| i16::from(byte - b'0')));
                    return all_filled(line.len());
                }
                for &byte in line {
                    let digit = byte.is_ascii_digit().then(|| Value::Int((byte - b'0').into()));
                    block.push(digit.or((byte == b'#').then_some(Value::Wall))?).ok()?;
                }
                return all_filled(line.len());
            }
            _ if self.has_float => {
                let line = match self.number_format.decimal {
                    Some(DecimalMark::Point) => line,
                    _ if memchr::memchr(b'.', line).is_some() => return None,
                    Some(DecimalMark::Comma) if separator != Separator::Delimiter(b',') => {
                        let between_digits = |at: usize| {
                            at > 0
                                && line[at - 1].is_ascii_digit()
                                && line.get(at + 1).is_some_and(u8::is_ascii_digit)
                        };
                        memchr::memchr_iter(b',', line).all(between_digits).then_some(())?;
                        self.replaced(line, b',', b'.')?
                    }
                    _ => line,
                };
                return parse_fields(line, separator, block, parse_float);
            }
            _ if block.floats.is_some() => return None,
            Separator::Whitespace if scan(line, &mut block.ints) == line.len() => {
                return all_filled(block.len() - before);
            }
            // Without white space a field holds at most one number, so if there are as many numbers as
            // fields, no field is empty.
            Separator::Delimiter(byte)
                if !line.iter().fold(false, |odd, &b| odd | (b <= b' ' && b != byte)) =>
            {
                let count = memchr::memchr_iter(byte, line).count() + 1;
                let spaced = self.replaced(line, byte, b' ')?;
                if scan(spaced, &mut block.ints) == line.len() && block.len() - before == count {
                    return all_filled(count);
                }
            }
            _ => {}
        }
        block.truncate(before);
        parse_fields(line, separator, block, parse_integer)
    }

    /// A copy of the line with one byte replaced throughout.
    fn replaced(&mut self, line: &[u8], from: u8, to: u8) -> Option<&[u8]> {
        self.scratch.clear();
        memory::reserve(&mut self.scratch, line.len()).ok()?;
        self.scratch.extend(line.iter().map(|&byte| if byte == from { to } else { byte }));
        Some(&self.scratch)
    }
}

/// Parses a line whose fields are empty, common wall marks or numbers. `number` returns the value at the
/// start of a text, and its length.
#[inline(always)]
fn parse_fields(
    mut line: &[u8],
    separator: Separator,
    block: &mut Block,
    number: impl Fn(&[u8]) -> Option<(Value, usize)>,
) -> Option<FieldCount> {
    let delimiter = if let Separator::Delimiter(byte) = separator { Some(byte) } else { None };
    let skip_padding = |line: &mut &[u8]| {
        while let [byte @ (b' ' | b'\t'), rest @ ..] = *line
            && Some(*byte) != delimiter
        {
            *line = rest;
        }
    };
    let mut row = FieldCount::default();
    loop {
        skip_padding(&mut line);
        let (value, length) = match line {
            [] if delimiter.is_none() => return Some(row),
            _ if line.is_empty() || line.first().copied() == delimiter => (Value::Wall, 0),
            [b'#', ..] => (Value::Wall, 1),
            [b'n', b'a', b'n', ..] | [b'N', b'a', b'N', ..] => (Value::Wall, 3),
            [b'N', b'A', ..] => (Value::Wall, 2),
            _ => number(line)?,
        };
        block.push(value).ok()?;
        row.count += 1;
        row.filled = if length > 0 { row.count } else { row.filled };
        line = &line[length..];
        if delimiter.is_some() {
            skip_padding(&mut line);
        }
        match line {
            [] => return Some(row),
            [byte, rest @ ..] if delimiter.map_or(matches!(byte, b' ' | b'\t'), |end| *byte == end) => {
                line = rest
            }
            _ => return None,
        }
    }
}

#[inline(always)]
fn parse_integer(text: &[u8]) -> Option<(Value, usize)> {
    let sign = usize::from(text[0] == b'-');
    let digits = text[sign..].iter().take(18).take_while(|byte| byte.is_ascii_digit());
    let (size, count) =
        digits.fold((0, 0), |(size, count), digit| (size * 10 + i64::from(digit - b'0'), count + 1));
    (count > 0).then_some((Value::Int(if sign == 1 { -size } else { size }), sign + count))
}

#[inline(always)]
fn parse_float(text: &[u8]) -> Option<(Value, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    // An infinity that is written with digits is an overflow, which the general parser reports.
    let is_ordinary = length <= 64 && (value.is_finite() || !text[length - 1].is_ascii_digit());
    is_ordinary.then_some((Value::Float(value), length))
}
