//! The maps of the Moving AI benchmarks: a header of keys, the word `map`, and a character for each cell.

use super::chars::read_rows;
use super::keyed::{Header, Style};
use super::legend::Legend;
use super::lines::Lines;
use crate::Error;
use crate::read::{About, Format, Raster, ReadOptions};

pub const STYLE: Style = Style {
    name: "a Moving AI map",
    sides: ["height", "width"],
    proof: &["type", "map"],
    others: &[],
    marks: &[' ', '\t'],
};

pub fn read(mut lines: Lines, options: &ReadOptions) -> Result<Raster, Error> {
    let mut about = About::new(Format::MovingAi);
    let (height, width) = Header::read(&STYLE, &mut lines, &mut about)?.shape;
    let legend = Legend::of("GS.", "OW@T", false, options.legend.as_ref());
    let raster = read_rows(lines, &legend, about, options)?;
    match raster.shape {
        shape if shape == (height, width) => Ok(raster),
        (rows, cols) => Err(Error::invalid(format!(
            "the header says {height} rows of {width}, but there are {rows} of {cols}"
        ))),
    }
}
