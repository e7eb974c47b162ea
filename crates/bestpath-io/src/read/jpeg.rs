//! JPEG images: the grey, or the luma or one band of a colour.

use std::io::Read;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::sidecar::Sidecars;
use super::values::cell_count;
use super::{About, Cause, Format, Raster, ReadOptions, colour};
use crate::Error;

pub fn read(bytes: &[u8], sidecars: Sidecars) -> Result<Raster, Error> {
    let options = sidecars.options;
    // Unless the decoder is strict, it fills the missing part of a truncated file with grey.
    let settings =
        DecoderOptions::default().set_strict_mode(true).set_max_width(1 << 16).set_max_height(1 << 16);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), settings);
    if let Some(is_cancelled) = options.is_cancelled {
        decoder.set_cancel(is_cancelled);
    }
    options.afford(2 * bytes.len() as u128)?;
    decoder.decode_headers().map_err(damaged)?;
    let info = decoder.info().ok_or_else(|| damaged("it has no image"))?;
    let (shape, bands) =
        ((usize::from(info.height), usize::from(info.width)), if info.components == 1 { 1 } else { 3 });
    decoder.set_options(settings.jpeg_set_out_colorspace(if bands == 1 {
        ColorSpace::Luma
    } else {
        ColorSpace::RGB
    }));

    let mut samples: Vec<u8> = options.zeroed(cell_count(shape, bands, options)? * bands)?;
    // The decoder keeps 16 bits for each sample in a few rows, or in all rows if the file has several scans.
    let rows = if decoder.buffers_all_coefficients() == Some(false) { 0 } else { shape.0 as u128 };
    options.afford(2 * u128::from(info.components) * (rows + 256) * (shape.1 as u128 + 32))?;
    decoder.decode_into(&mut samples).map_err(damaged)?;

    let mut about = About::new(Format::Jpeg);
    if decoder.exif().is_some_and(|exif| is_rotated_or_mirrored(exif)) {
        about.warn(
            Cause::TurnedPhoto
                .saying("viewers turn or mirror this photo, but its rows are read as they are stored"),
        );
    }
    drop(decoder);
    let values = colour::to_values(samples, bands, &mut about, options)?;
    sidecars.amend_image(&mut about, shape.0)?;
    Ok(Raster {
        mask: appended_mask(bytes, shape.0 * shape.1, options)?,
        ..Raster::new(values, shape, about)
    })
}

/// Whether the EXIF data has the entry for an orientation, in either byte order, with a value above 1.
fn is_rotated_or_mirrored(exif: &[u8]) -> bool {
    let turned = |entry: &[u8]| {
        matches!(entry, [1, 0x12, 0, 3, 0, 0, 0, 1, 0, 2..=8] | [0x12, 1, 3, 0, 1, 0, 0, 0, 2..=8, 0])
    };
    exif.windows(10).any(turned)
}

/// Reads the mask that GDAL may append to an image: a deflated bit for each pixel, and then the image's
/// length.
fn appended_mask(bytes: &[u8], cells: usize, options: &ReadOptions) -> Result<Option<Vec<bool>>, Error> {
    let parts = bytes
        .split_last_chunk()
        .and_then(|(rest, length)| rest.split_at_checked(u32::from_le_bytes(*length) as usize));
    let Some(([.., 0xff, 0xd9], deflated @ [0x78, ..])) = parts else { return Ok(None) };
    let (mut bits, mut walls) = (options.zeroed::<u8>(cells.div_ceil(8))?, options.zeroed::<bool>(cells)?);
    flate2::bufread::ZlibDecoder::new(deflated).read_exact(&mut bits).map_err(damaged)?;
    walls.iter_mut().enumerate().for_each(|(i, wall)| *wall = bits[i / 8] >> (i % 8) & 1 == 0);
    Ok(Some(walls))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    Error::invalid(format!(
        "the JPEG file is damaged, truncated or of a rare kind ({}); if it opens elsewhere, convert it to PNG",
        cause.trim()
    ))
}
