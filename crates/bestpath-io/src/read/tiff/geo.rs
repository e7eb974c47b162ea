//! The tags that GeoTIFF and GDAL add.

use tiff_reader::Ifd;

use crate::Error;
use crate::error::quote;
use crate::read::{About, Georeference};

const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const MATRIX: u16 = 34264;
const KEYS: u16 = 34735;
const GDAL_METADATA: u16 = 42112;
const GDAL_NO_DATA: u16 = 42113;
/// The GeoTIFF key, its place and count, and the value that says that coordinates name a cell's middle.
const PIXEL_IS_POINT: [u16; 4] = [1025, 0, 1, 2];

pub fn describe(page: &Ifd, rows: usize, band: usize, about: &mut About) -> Result<(), Error> {
    let text = |tag| page.tag(tag).and_then(|tag| tag.value.as_str());
    if let Some(text) = text(GDAL_NO_DATA) {
        let no_data = text.replace(',', ".").parse();
        let unreadable = |_| Error::invalid(format!("the no-data value {} is not a number", quote(text)));
        about.no_data = Some(no_data.map_err(unreadable)?);
    }
    about.georeference = georeference(page, rows);
    let metadata = text(GDAL_METADATA).unwrap_or_default();
    for (role, neutral) in [("scale", 1.0), ("offset", 0.0)] {
        if let Some(value) = item(metadata, role, band).filter(|&value| value != neutral) {
            about.warnings.push(
                format!("the file's {role} of {value} is not applied: the values are the stored ones").into(),
            );
        }
    }
    Ok(())
}

/// The number in `<Item name="SCALE" sample="0" role="scale">0.01</Item>`.
fn item(metadata: &str, role: &str, band: usize) -> Option<f64> {
    let wanted = [format!("role=\"{role}\""), format!("sample=\"{band}\"")];
    let mut items = metadata.split('<').filter_map(|element| element.split_once('>'));
    items.find(|(attributes, _)| wanted.iter().all(|part| attributes.contains(part)))?.1.trim().parse().ok()
}

fn georeference(page: &Ifd, rows: usize) -> Option<Georeference> {
    let numbers = |tag| page.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default();
    let [matrix, scale, tie] = [MATRIX, PIXEL_SCALE, TIE_POINTS].map(numbers);
    // What a step right and a step down add to x and y, and where the top-left corner is.
    let (right, down, origin) = match (&matrix[..], &scale[..], &tie[..]) {
        (&[a, b, _, x, c, d, _, y, ..], ..) => ((a, c), (b, d), Some((x, y))),
        (_, &[width, height, ..], &[col, row, _, x, y, ..]) => {
            ((width, 0.0), (0.0, -height), Some((x - col * width, y + row * height)))
        }
        (_, &[width, height, ..], _) => ((width, 0.0), (0.0, -height), None),
        _ => return None,
    };
    let keys = page.tag(KEYS).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    let shift = if keys.as_chunks().0.contains(&PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    let north_up = right.0 > 0.0 && right.1 == 0.0 && down.0 == 0.0 && down.1 < 0.0;
    let corner =
        origin.filter(|_| north_up).map(|(x, y)| (x - shift * right.0, y + (rows as f64 - shift) * down.1));
    Some(Georeference { corner, cell_size: (right.0.hypot(right.1), down.0.hypot(down.1)) })
}
