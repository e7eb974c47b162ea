//! The header of an ESRI ASCII grid.

use super::keyed::{Header, Style};
use crate::Error;
use crate::read::{About, Georeference, no_data};

pub const STYLE: Style = Style {
    name: "an ESRI ASCII grid",
    sides: ["nrows", "ncols"],
    proof: &[],
    others: &[
        "xllcorner",
        "yllcorner",
        "xllcenter",
        "yllcenter",
        "cellsize",
        "dx",
        "dy",
        "nodata_value",
        "byteorder",
    ],
    marks: &[' ', '\t'],
};

/// Adds what the header says of the raster, and returns the word, if any, that marks missing cells.
pub fn describe(header: &Header, about: &mut About) -> Result<Option<String>, Error> {
    let missing = header.text("nodata_value");
    about.no_data = missing.map(no_data::parse).transpose()?.flatten();
    let [size, dx, dy, left, bottom, x, y] =
        ["cellsize", "dx", "dy", "xllcorner", "yllcorner", "xllcenter", "yllcenter"]
            .map(|key| header.number(key));
    let [size, dx, dy, left, bottom, x, y] = [size?, dx?, dy?, left?, bottom?, x?, y?];
    about.georeference = size.map(|size| (size, size)).or(dx.zip(dy)).and_then(|(width, height)| {
        let corner = left.or(x.map(|x| x - width / 2.0)).zip(bottom.or(y.map(|y| y - height / 2.0)));
        let ((x, y), rows) = (corner.unwrap_or_default(), header.shape.0);
        let place = Georeference::new([x, width, 0.0, y + rows as f64 * height, 0.0, -height], rows)?;
        Some(Georeference { corner: place.corner.and(corner), ..place })
    });
    Ok(missing.filter(|text| text.contains('#')).map(String::from))
}
