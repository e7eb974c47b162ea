//! Reads a file for the Play tab.

use anyhow::{Result, bail, ensure};
use bestpath::{Cell, Number};
use bestpath_base::memory;
use bestpath_io::read::{Format, Message, Raster, ReadOptions, Values, read_bytes};
use serde_json::json;

use crate::Reply;
use crate::fault::{Fault, Remark};
use crate::play::LARGEST_EXACT;

const MAX_CELLS: usize = 4096 * 4096;
/// The longest side of an image that every browser draws.
const MAX_SIDE: usize = 16_384;
/// A grey image with no sample this bright would look black, so it is taken to hold classes or costs.
const DARKEST_PHOTO: u8 = 64;

/// The reply's bytes are the values as `f64`. If the file is a photograph, its RGBA pixels follow them.
pub fn read(file: &[u8], settings: &[(String, String)]) -> Result<Reply> {
    let mut options = ReadOptions { memory_cap: Some(16 * MAX_CELLS), ..ReadOptions::default() };
    settings.iter().try_for_each(|(name, text)| options.set(name, text)).map_err(Fault::of_reader)?;
    let raster = read_bytes(file, &options).map_err(Fault::of_reader)?;
    let ((rows, cols), grid, about) = (raster.shape, raster.grid()?, &raster.about);
    ensure!(rows * cols <= MAX_CELLS && rows.max(cols) <= MAX_SIDE, Fault::TooManyCells { rows, cols });
    let mut bytes = Vec::new();
    memory::reserve(&mut bytes, 8 * rows * cols)?;
    for cell in cells(&raster) {
        let value = match grid.get(cell).filter(|_| !grid.is_wall(cell)) {
            Some(Number::Int(value)) if value.unsigned_abs() > LARGEST_EXACT as u128 => {
                bail!(Fault::Inexact { cell })
            }
            value => value.map_or(f64::NAN, Number::to_f64),
        };
        bytes.extend(value.to_le_bytes());
    }
    if matches!(about.format, Format::Png | Format::Jpeg | Format::Pnm) && options.band.is_none() {
        append_photo(&mut bytes, file, &raster, &options)?;
    }
    let remarks =
        |messages: &[Message]| messages.iter().map(|message| Remark::new(None, message)).collect::<Vec<_>>();
    let json = json!({
        "rows": rows,
        "cols": cols,
        "starts": about.starts,
        "ends": about.ends,
        "notes": remarks(&about.notes),
        "warnings": remarks(&about.warnings_as_stored()),
    });
    Ok((json, bytes))
}

fn cells(raster: &Raster) -> impl Iterator<Item = Cell> + use<> {
    let (rows, cols) = raster.shape;
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// Appends the pixels of a colour image, or of a bright grey one with 8 bits. A grey image with 16 bits holds measurements.
fn append_photo(bytes: &mut Vec<u8>, file: &[u8], raster: &Raster, options: &ReadOptions) -> Result<()> {
    let band = |band| {
        Ok(match read_bytes(file, &ReadOptions { band: Some(band), ..options.clone() })?.values {
            Values::U8(samples) => samples,
            Values::U16(samples) => memory::collect(samples.iter().map(|sample| (sample >> 8) as u8))?,
            _ => bail!("the image's samples are not bytes or words"),
        })
    };
    let colours;
    let [red, green, blue] = match &raster.values {
        Values::U8(grey) if grey.iter().any(|&sample| sample >= DARKEST_PHOTO) => [grey; 3],
        // The reader gives the luma of a colour image as floats.
        Values::F64(_) => {
            colours = [band(1)?, band(2)?, band(3)?];
            colours.each_ref()
        }
        _ => return Ok(()),
    };
    memory::reserve(bytes, 4 * red.len())?;
    bytes.extend(
        red.iter().zip(green).zip(blue).flat_map(|((&red, &green), &blue)| [red, green, blue, u8::MAX]),
    );
    Ok(())
}
