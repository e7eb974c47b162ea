//! TIFF and GeoTIFF: one band of the first page, as it is stored.

mod codec;
mod file;
mod geo;
mod image;

use bestpath::Element;
use tiff_reader::Ifd;
use tiff_reader::constants::{TAG_EXTRA_SAMPLES, TAG_NEW_SUBFILE_TYPE};

use super::values::{Kind, converted};
use super::{About, Format, Raster, ReadOptions, Values};
use crate::{Error, with_values};
use file::{File, Input};
use image::Image;

const PALETTE: u16 = 3;
/// The bits of a page's subfile type: a smaller copy of another page, and a mask.
const REDUCED: u32 = 1;
const MASK: u32 = 4;

pub fn read(mut input: impl Input, options: &ReadOptions) -> Result<Raster, Error> {
    let (file, pages) = File::open(&mut input, options)?;
    let image = Image::of(&file, &pages[0])?;

    let extras = pages[0].tag(TAG_EXTRA_SAMPLES).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    let is_alpha = |extra: &u16| matches!(extra, 1 | 2);
    let alpha = extras.iter().position(is_alpha).and_then(|i| (image.samples + i).checked_sub(extras.len()));
    let alpha = alpha.filter(|_| image.samples > 1);
    let band = options.pick_band(image.samples - usize::from(alpha.is_some()))?;
    let band = band + usize::from(alpha.is_some_and(|alpha| alpha <= band));

    let mut about = About::new(Format::Tiff);
    geo::describe(&pages[0], image.shape.0, band, &mut about)?;
    if pages.iter().skip(1).any(|page| subfile_type(page) & (MASK | REDUCED) == 0) {
        about.notes.push("skipped all but the first page".into());
    }
    if pages[0].photometric_interpretation() == Some(PALETTE) {
        about.notes.push("read the stored palette indexes, not their colours".into());
    }
    if (image.kind, image.bits) == (Kind::Float, 16) {
        about.no_data = about.no_data.map(|value| half::f16::from_f64(value.to_f64()).to_f64().into());
    }

    let values = image.read_band(band, about.no_data)?;
    let opacity = match (alpha, pages.iter().find(|page| subfile_type(page) == MASK)) {
        (Some(alpha), _) => Some(image.read_band(alpha, None)?),
        (None, Some(page)) => {
            let mask = Image::of(&file, page)?;
            (mask.shape == image.shape).then(|| mask.read_band(0, None)).transpose()?
        }
        (None, None) => None,
    };
    let transparent = |opacity: Values| with_values!(opacity, values => converted(&values, is_zero, options));
    Ok(Raster { mask: opacity.map(transparent).transpose()?, ..Raster::new(values, image.shape, about) })
}

fn is_zero<T: Element>(value: T) -> bool {
    value == T::zeroed()
}

fn subfile_type(page: &Ifd) -> u32 {
    page.tag(TAG_NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}
