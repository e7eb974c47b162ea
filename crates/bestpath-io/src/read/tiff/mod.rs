//! TIFF and GeoTIFF: one band of the first page, as it is stored.

mod codec;
mod file;
mod geo;
mod lerc;
mod page;

use bestpath::{Element, Number};
use codec::Codec;
use file::TiffFile;
use page::Page;
use tiff_reader::Ifd;
use tiff_reader::constants::{TAG_EXTRA_SAMPLES, TAG_NEW_SUBFILE_TYPE};

use super::sidecar::{JOINT_NO_DATA, Sidecars};
use super::values::{SampleKind, converted};
use super::{About, Format, Input, Raster, ReadOptions, no_data};
use crate::read::Cause;
use crate::{Error, with_values};

const PALETTE: u16 = 3;
/// Bits of a page's subfile type, which mark a smaller copy of another page and a mask.
const REDUCED: u32 = 1;
const MASK: u32 = 4;

pub fn read(input: &mut dyn Input, sidecars: Sidecars) -> Result<Raster, Error> {
    let options = sidecars.options;
    let (file, ifds) = TiffFile::open(input, options)?;
    let (first_ifd, page) = (&ifds[0], Page::of(&file, &ifds[0])?);
    let alpha = alpha_band(first_ifd);
    let band = match (options.band, page.samples, alpha) {
        (None, 2, Some(1)) => 0,
        _ => options.pick_band(page.samples)?,
    };

    let mut about = About::new(Format::Tiff);
    let tagged = geo::describe(first_ifd, band, &mut about, options)?;
    let joint_no_data = sidecars.amend(&mut about, band, page.shape.0)?.or(tagged);
    if ifds[1..].iter().any(|ifd| subfile_type(ifd) & (MASK | REDUCED) == 0) {
        about.note(Cause::SkippedImages.saying("skipped all but the first page"));
    }
    if first_ifd.photometric_interpretation() == Some(PALETTE) {
        about.note("read the stored palette indexes, not their colours");
    }
    if page.codec == Codec::PackBits && page.predictor != 1 {
        about.warn("applied the file's predictor, which GDAL ignores with PackBits");
    }
    if (page.kind, page.bits) == (SampleKind::Float, 16) {
        about.no_data = about.no_data.map(|value| half::f16::from_f64(value.to_f64()).to_f64().into());
    }

    let fill = about.no_data;
    let mut raster = Raster::new(page.read_band(band, fill)?, page.shape, about);
    if let Some(text) = &joint_no_data {
        raster.add_walls(joint_walls(&page, text, fill, options)?);
    }
    let is_mask_of_first = |ifd: &&Ifd| {
        subfile_type(ifd) == MASK && (ifd.height(), ifd.width()) == (first_ifd.height(), first_ifd.width())
    };
    let mask = ifds[1..].iter().find(is_mask_of_first);
    if let Some(ifd) = mask {
        raster.add_walls(find_value(&Page::of(&file, ifd)?, 0, None, 0.into(), options)?);
    }
    // GDAL marks a fourth band of bytes as alpha by default, even if it holds data. So, as in GDAL, alpha
    // gives the walls only if nothing else does.
    if let Some(alpha) = alpha.filter(|&alpha| alpha != band) {
        if fill.is_some() || joint_no_data.is_some() || mask.is_some() || sidecars.mask_file().is_some() {
            let note = format!(
                "took band {} for data, not alpha, since the file has a no-data value or a mask",
                alpha + 1
            );
            raster.about.note(note);
        } else {
            raster.add_walls(find_value(&page, alpha, None, 0.into(), options)?);
            raster.about.note(format!("took band {} for alpha: its zeros are walls", alpha + 1));
        }
    }
    Ok(raster)
}

/// Adds the walls of a .msk file, which has one band for all of the raster's, or one for each.
pub fn add_mask(mut input: impl Input, raster: &mut Raster, options: &ReadOptions) -> Result<(), Error> {
    let (file, ifds) = TiffFile::open(&mut input, options)?;
    let page = Page::of(&file, &ifds[0])?;
    if page.shape != raster.shape {
        let ((rows, cols), (needs_rows, needs_cols)) = (page.shape, raster.shape);
        return Err(Error::invalid(format!(
            "it is {rows} x {cols}, but the raster is {needs_rows} x {needs_cols}"
        )));
    }
    let band = options.band.unwrap_or(1).clamp(1, page.samples) - 1;
    raster.add_walls(find_value(&page, band, None, 0.into(), options)?);
    Ok(())
}

/// The pixels whose every band has the value that `text` lists for it.
fn joint_walls(
    page: &Page,
    text: &str,
    fill: Option<Number>,
    options: &ReadOptions,
) -> Result<Vec<bool>, Error> {
    let listed =
        text.split_whitespace().take(page.samples + 1).filter_map(|word| no_data::parse(word).transpose());
    let listed = listed.collect::<Result<Vec<_>, _>>()?;
    if listed.len() != page.samples {
        return Err(Error::invalid(format!(
            "{JOINT_NO_DATA} does not give one value for each of the {} bands; correct it with gdal_edit -mo",
            page.samples
        )));
    }
    let mut walls = find_value(page, 0, fill, listed[0], options)?;
    for (band, &value) in listed.iter().enumerate().skip(1) {
        walls
            .iter_mut()
            .zip(find_value(page, band, fill, value, options)?)
            .for_each(|(wall, here)| *wall &= here);
    }
    Ok(walls)
}

/// Whether each pixel of a band equals `value`. Strips and tiles that the file leaves out count as `fill`.
fn find_value(
    page: &Page,
    band: usize,
    fill: Option<Number>,
    value: Number,
    options: &ReadOptions,
) -> Result<Vec<bool>, Error> {
    fn flags<T: Element>(values: &[T], value: Number, options: &ReadOptions) -> Result<Vec<bool>, Error> {
        let wanted = T::from_number(value);
        converted(values, |value| Some(value) == wanted, options)
    }
    with_values!(page.read_band(band, fill)?, values => flags(&values, value, options))
}

fn alpha_band(ifd: &Ifd) -> Option<usize> {
    let extras = ifd.tag(TAG_EXTRA_SAMPLES)?.value.as_u16_slice()?;
    let position = extras.iter().position(|extra| matches!(extra, 1 | 2))?;
    (usize::from(ifd.samples_per_pixel()) + position).checked_sub(extras.len()).filter(|&band| band > 0)
}

fn subfile_type(ifd: &Ifd) -> u32 {
    ifd.tag(TAG_NEW_SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}
