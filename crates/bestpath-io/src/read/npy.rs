//! NumPy's .npy format.

use std::io::{self, Read};

use super::values::{SampleKind, cell_count, copy_band};
use super::{About, Cause, Format, Hint, Raster, ReadOptions, Values};
use crate::Error;
use crate::error::quote;

const LONGEST_HEADER: u32 = 1 << 16;

struct Header {
    kind: SampleKind,
    size: usize,
    /// Whether the file's byte order is the opposite of this machine's.
    swapped: bool,
    column_major: bool,
    shape: Vec<usize>,
}

pub fn read(input: &mut dyn Read, options: &ReadOptions) -> Result<Raster, Error> {
    let Header { kind, size, swapped, column_major, shape } = read_header(input)?;
    let mut about = About::new(Format::Npy);
    let (shape, bands) = match shape[..] {
        [cols] => {
            about.note("read a 1-D array as one row");
            ((1, cols), 1)
        }
        [rows, cols] => ((rows, cols), 1),
        [rows, cols, bands] => ((rows, cols), bands),
        _ => {
            let has = shape.len();
            return Err(Error::invalid(format!(
                "this array has {has} dimensions; save one of 2, or 3 with bands last"
            )));
        }
    };
    if bands > 1 && options.band.is_none() {
        let (rows, cols) = shape;
        let problem =
            format!("this array has {bands} bands of {rows} x {cols}, if its last axis is the bands");
        let advice = ", from 1, or else save one 2-D slice of it";
        return Err(Error::invalid(
            Cause::SeveralBands.saying(problem) + "; choose one with " + Hint::Band + advice,
        ));
    }
    let band = options.pick_band(bands)?;
    let mut fill = |bytes: &mut [u8]| -> Result<(), Error> {
        // In Fortran order each band is contiguous. In C order the bands alternate after every sample.
        let run_length = if column_major || bands == 1 { bytes.len() } else { size };
        read_band(input, bytes, run_length, (band, bands), options)?;
        if swapped {
            bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(())
    };
    let values = if (kind, size) == (SampleKind::Float, 16) {
        let mut wide: Vec<u128> = options.zeroed(cell_count(shape, size, options)?)?;
        fill(bytemuck::cast_slice_mut(&mut wide))?;
        about.warn("long doubles are rounded to float64");
        let mut values: Vec<f64> = options.zeroed(wide.len())?;
        for (value, bits) in values.iter_mut().zip(wide) {
            *value = long_double(bits).ok_or_else(|| {
                Error::invalid("these long doubles come from another kind of processor; save them as float64")
            })?;
        }
        Values::F64(values)
    } else {
        let mut values = Values::zeroed(kind, size, shape, options)?;
        fill(values.bytes_mut())?;
        values.widen_half_floats(kind, options)?
    };
    Ok(Raster { column_major, ..Raster::new(values, shape, about) })
}

/// Reads all the data and keeps one band. The bands alternate in runs of `run_length` bytes.
fn read_band(
    input: &mut dyn Read,
    out: &mut [u8],
    run_length: usize,
    (band, bands): (usize, usize),
    options: &ReadOptions,
) -> Result<(), Error> {
    let needed = out.len() as u128 * bands as u128;
    let truncated = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            Error::invalid(format!("the file is truncated: its shape needs {needed} bytes of data"))
        }
        _ => error.into(),
    };
    if run_length == out.len() {
        let length = run_length as u64;
        for index in 0..bands {
            if index == band {
                input.read_exact(out).map_err(truncated)?;
            } else if io::copy(&mut Read::take(&mut *input, length), &mut io::sink())? < length {
                return Err(truncated(io::ErrorKind::UnexpectedEof.into()));
            }
        }
    } else {
        let pixels = (4096 / bands).max(1);
        let mut buffer: Vec<u8> = options.zeroed(cell_count((pixels * run_length, bands), 1, options)?)?;
        for piece in out.chunks_mut(pixels * run_length) {
            input.read_exact(&mut buffer[..piece.len() * bands]).map_err(truncated)?;
            copy_band(&buffer, piece, run_length, (band, bands));
        }
    }
    // Reading to the end also makes gzip check its checksum.
    if input.read(&mut [0])? > 0 {
        return Err(Error::invalid(format!(
            "the file goes on after the {needed} bytes of data that its shape needs; save one array in it"
        )));
    }
    Ok(())
}

fn read_header(input: &mut dyn Read) -> Result<Header, Error> {
    let damaged = || Error::invalid("the .npy header is damaged or truncated");
    let mut fill = |bytes: &mut [u8]| input.read_exact(bytes).map_err(|_| damaged());
    let (mut start, mut length) = ([0; 8], [0; 4]);
    fill(&mut start)?;
    fill(&mut length[..if start[6] == 1 { 2 } else { 4 }])?;
    let length =
        Some(u32::from_le_bytes(length)).filter(|&length| length <= LONGEST_HEADER).ok_or_else(damaged)?;
    let mut text = vec![0; length as usize];
    fill(&mut text)?;

    // The header is a Python dict: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }
    let text = String::from_utf8_lossy(&text).replace('"', "'").replace(' ', "");
    let field = |name: &str| text.split_once(&format!("'{name}':")).map(|(_, rest)| rest).ok_or_else(damaged);
    let sides =
        field("shape")?.strip_prefix('(').and_then(|rest| rest.split_once(')')).ok_or_else(damaged)?.0;
    let shape =
        sides.split_terminator(',').map(|side| side.trim_end_matches('L').parse().map_err(|_| damaged()));
    let column_major = match field("fortran_order")? {
        order if order.starts_with("True") => true,
        order if order.starts_with("False") => false,
        _ => return Err(damaged()),
    };
    let dtype =
        field("descr")?.strip_prefix('\'').and_then(|rest| rest.split('\'').next()).unwrap_or("record");
    let (kind, size) = parse_dtype(dtype.trim_start_matches(['<', '>', '|', '='])).ok_or_else(|| {
        let dtype = quote(dtype);
        Error::invalid(format!("the dtype {dtype} does not hold real numbers; save integers or floats"))
    })?;
    let swapped = dtype.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
    Ok(Header { kind, size, swapped, column_major, shape: shape.collect::<Result<_, _>>()? })
}

fn parse_dtype(dtype: &str) -> Option<(SampleKind, usize)> {
    let (letter, size) = dtype.split_at_checked(1)?;
    let kind = match letter {
        "i" => SampleKind::Signed,
        "u" | "b" => SampleKind::Unsigned,
        "f" => SampleKind::Float,
        _ => return None,
    };
    Some((kind, size.parse().ok()?))
}

/// Rounds a long double to `f64`. The file does not say which kind it holds, so like NumPy this assumes the
/// machine's own: 80 bits with an explicit leading one on x86, and IEEE quadruple precision elsewhere.
fn long_double(bits: u128) -> Option<f64> {
    let (top, mantissa) = if cfg!(target_arch = "x86_64") {
        ((bits >> 64) as u16, bits as u64)
    } else {
        ((bits >> 112) as u16, (bits >> 49) as u64 | 1 << 63)
    };
    let size = match i32::from(top & 0x7fff) {
        0 => 0.0,
        _ if mantissa >> 63 == 0 => return None,
        0x7fff if mantissa << 1 == 0 => f64::INFINITY,
        0x7fff => f64::NAN,
        exponent => mantissa as f64 / 2f64.powi(63) * 2f64.powi(exponent - 16383),
    };
    Some(if top >> 15 == 1 { -size } else { size })
}
