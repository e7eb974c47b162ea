//! What the image formats share: a colour image gives its luma, or one of its bands.

use super::values::converted;
use super::{About, Cause, Hint, Message, ReadOptions, Values};
use crate::Error;

/// The brightness of a colour, with the weights of ITU-R BT.601.
pub fn luma(colour: [u16; 3]) -> f64 {
    let [red, green, blue] = colour.map(u32::from);
    f64::from(299 * red + 587 * green + 114 * blue) / 1000.0
}

pub fn luma_note() -> Message {
    Cause::Luma.saying("read the luma of the colours; ")
        + Hint::Band
        + " reads red (1), green (2) or blue (3)"
}

/// The grid's values, from the samples of an image that has one band (grey) or three (red, green, blue).
pub fn to_values<T: Copy + Into<u16>>(
    samples: Vec<T>,
    bands: usize,
    about: &mut About,
    options: &ReadOptions,
) -> Result<Values, Error>
where
    Vec<T>: Into<Values>,
{
    let colours = samples.as_chunks::<3>().0;
    if bands == 3 && options.band.is_none() {
        about.note(luma_note());
        return converted(colours, |colour| luma(colour.map(T::into)), options).map(Values::F64);
    }
    let band = options.pick_band(bands)?;
    Ok(if bands == 1 { samples } else { converted(colours, |colour| colour[band], options)? }.into())
}
