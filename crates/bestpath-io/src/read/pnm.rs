//! Netpbm images: PBM (black and white), PGM (grey) and PPM (colour), each plain (text) or raw (binary).
//!
//! A file is `P1` to `P6`, the width, the height, the maximum value (except in PBM), and the samples.
//! The samples are read as they are stored, and are not scaled to the maximum.

use super::sidecar::Sidecars;
use super::text::is_value;
use super::values::{cell_count, packed_sample};
use super::{About, Cause, Format, Raster, ReadOptions, cancel, colour};
use crate::Error;
use crate::error::quote;

/// Whether `head` is the start of a Netpbm image, and not of a table with labels such as `P1` and `P2`.
pub fn is_start(head: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', rest @ ..] = head else { return false };
    let text = String::from_utf8_lossy(head);
    let mut second_line = text.lines().nth(1).unwrap_or_default().split_ascii_whitespace().peekable();
    let is_labelled_row = second_line.next().is_some_and(|label| label.starts_with(char::is_alphabetic))
        && second_line.peek().is_some()
        && second_line.all(is_value);
    matches!(rest, [b' ' | b'\t' | b'\r' | b'\n' | b'#', ..])
        && matches!(rest.trim_ascii_start(), [b'0'..=b'9' | b'#', ..])
        && !is_labelled_row
}

pub fn read(bytes: &[u8], sidecars: Sidecars) -> Result<Raster, Error> {
    let options = sidecars.options;
    let [b'P', kind, rest @ ..] = bytes else { return Err(damaged("it has no header")) };
    let mut input = Tokens(rest);
    let (cols, rows) = (input.number()?, input.number()?);
    let is_bitmap = matches!(kind, b'1' | b'4');
    let max = if is_bitmap { 1 } else { input.number()? };
    if !(1..=0xffff).contains(&max) {
        return Err(damaged(format!("its maximum value is {max}, not one from 1 to 65535")));
    }
    let bands = if matches!(kind, b'3' | b'6') { 3 } else { 1 };
    let header = Header { kind: *kind, shape: (rows, cols), bands, max };

    let mut about = About::new(Format::Pnm);
    if is_bitmap {
        about.note("read black as 1 and white as 0, as PBM stores them");
    }
    let values = if max > 0xff {
        let samples = header.read_samples(&mut input, |sample| sample as u16, options)?;
        colour::to_values(samples, bands, &mut about, options)?
    } else {
        let samples = header.read_samples(&mut input, |sample| sample as u8, options)?;
        colour::to_values(samples, bands, &mut about, options)?
    };
    input.skip_space();
    if is_start(&input.0[..input.0.len().min(512)]) {
        about.note(Cause::SkippedImages.saying("skipped all but the first image"));
    } else if !input.0.is_empty() {
        return Err(damaged(format!("it goes on after its {rows} rows of {cols} pixels")));
    }
    sidecars.amend_image(&mut about, rows)?;
    Ok(Raster::new(values, header.shape, about))
}

struct Header {
    /// The digit after the `P`.
    kind: u8,
    shape: (usize, usize),
    bands: usize,
    max: usize,
}

impl Header {
    fn read_samples<T: bytemuck::Zeroable>(
        &self,
        input: &mut Tokens,
        narrow: impl Fn(usize) -> T,
        options: &ReadOptions,
    ) -> Result<Vec<T>, Error> {
        let (size, max) = (size_of::<T>(), self.max);
        let mut samples = options.zeroed(cell_count(self.shape, self.bands * size, options)? * self.bands)?;
        let (rows, row_length) = (self.shape.0, self.shape.1 * self.bands);
        let stride = match self.kind {
            b'1'..=b'3' => 0,
            b'4' => row_length.div_ceil(8),
            _ => row_length * size,
        };
        let raw = if stride > 0 { input.raw(rows * stride)? } else { &[] };
        for (row, out) in samples.chunks_exact_mut(row_length).enumerate() {
            cancel::check(options.is_cancelled)?;
            let bytes = &raw[row * stride..][..stride];
            for (index, slot) in out.iter_mut().enumerate() {
                let sample = match self.kind {
                    b'1' => input.bit()?,
                    b'2' | b'3' => input.number()?,
                    b'4' => packed_sample(bytes, index, 1).into(),
                    _ if size == 1 => bytes[index].into(),
                    _ => u16::from_be_bytes([bytes[2 * index], bytes[2 * index + 1]]).into(),
                };
                if sample > max {
                    return Err(damaged(format!(
                        "row {row} has the value {sample}, above its maximum of {max}"
                    )));
                }
                *slot = narrow(sample);
            }
        }
        Ok(samples)
    }
}

/// The part of the file that has not been read yet.
struct Tokens<'a>(&'a [u8]);

impl<'a> Tokens<'a> {
    fn skip_comment(&mut self) {
        if self.0.starts_with(b"#") {
            self.0 = &self.0[memchr::memchr2(b'\n', b'\r', self.0).unwrap_or(self.0.len())..];
        }
    }

    /// Skips white space and comments.
    fn skip_space(&mut self) {
        while self.0.first().is_some_and(ends_token) {
            self.0 = self.0.trim_ascii_start();
            self.skip_comment();
        }
    }

    fn number(&mut self) -> Result<usize, Error> {
        self.skip_space();
        self.parse(self.0.iter().position(ends_token).unwrap_or(self.0.len()))
    }

    /// A pixel of a plain PBM, which needs no space after it.
    fn bit(&mut self) -> Result<usize, Error> {
        self.skip_space();
        self.parse(self.0.len().min(1))
    }

    fn parse(&mut self, length: usize) -> Result<usize, Error> {
        let (token, rest) = self.0.split_at(length);
        self.0 = rest;
        str::from_utf8(token).ok().and_then(|text| text.parse().ok()).ok_or_else(|| match token {
            [] => damaged("it has too few numbers"),
            _ => damaged(format!("{} is not a whole number", quote(&String::from_utf8_lossy(token)))),
        })
    }

    /// The binary samples, which follow the header after one white-space character.
    fn raw(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.skip_comment();
        // A header that was written on Windows ends with two characters.
        let start = if self.0.starts_with(b"\r\n") && self.0.len() >= length + 2 { 2 } else { 1 };
        let data = self.0.get(start..).unwrap_or_default();
        let too_short = || damaged(format!("its pixels need {length} bytes, but it has {}", data.len()));
        let (samples, rest) = data.split_at_checked(length).ok_or_else(too_short)?;
        self.0 = rest;
        Ok(samples)
    }
}

fn ends_token(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == b'#'
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the Netpbm image is damaged or truncated: {cause}"))
}
