//! The value that a raster declares to be missing data: how it is spelled, and which cells it means.

use bestpath::{Element, Number};

use super::Values;
use crate::Error;
use crate::error::quote;

/// The value that a header or a tag gives, if it gives one.
pub fn parse(text: &str) -> Result<Option<Number>, Error> {
    let plain = text.trim().replace(',', ".").to_ascii_uppercase();
    // The C library of Windows used to print 1.#INF00, -1.#IND and 1.#QNAN.
    Ok(Some(match plain.trim_end_matches('0').split_once("1.#") {
        _ if matches!(plain.as_str(), "" | "NULL" | "NONE") => return Ok(None),
        Some(("-", "INF")) => f64::NEG_INFINITY.into(),
        Some(("" | "+", "INF")) => f64::INFINITY.into(),
        Some((_, "IND" | "QNAN" | "SNAN")) => f64::NAN.into(),
        _ => plain
            .parse()
            .map_err(|_| Error::invalid(format!("the no-data value {} is not a number", quote(text))))?,
    }))
}

/// Turns into NaN the floats that are the no-data value but for rounding. Equal ones are walls already.
pub fn blank_rounded(values: &mut Values, no_data: Number) {
    match values {
        Values::F32(values) => blank(values, no_data, f32::NAN),
        Values::F64(values) => blank(values, no_data, f64::NAN),
        _ => {}
    }
}

/// Programs print the value with fewer digits than the cells have, or pass one of them through float32.
pub fn blank<T: Element>(values: &mut [T], no_data: Number, nan: T) {
    let (exact, no_data) = (T::from_number(no_data), no_data.to_f64());
    // The end of a type's range is printed with as few as two digits, and may be that of the other type.
    let at_end = |x: f64| (x / f64::from(f32::MAX) - 1.0).abs() < 1e-3 || x / f64::MAX > 0.999;
    let (sign, extreme) = (no_data.signum(), at_end(no_data.abs()));
    // GDAL's tolerance.
    let slack = if no_data.is_finite() { 4.0 * f64::from(f32::EPSILON) * no_data.abs() } else { 0.0 };
    for value in values {
        let x = value.as_f64();
        if ((x - no_data).abs() < slack || extreme && x.is_finite() && at_end(sign * x))
            && Some(*value) != exact
        {
            *value = nan;
        }
    }
}
