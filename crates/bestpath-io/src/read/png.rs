//! PNG images: the samples as they are stored, or the luma of a colour.

use std::io::{BufReader, Cursor};

use bytemuck::Zeroable;
use png::{ColorType, Decoder, DecodingError, Limits, Reader};

use super::cancel::{self, Cancellable};
use super::colour::{luma, luma_note};
use super::sidecar::Sidecars;
use super::values::{cell_count, packed_sample};
use super::{About, Cause, Format, Raster, ReadOptions, Values};
use crate::Error;

pub fn read(bytes: &[u8], sidecars: Sidecars) -> Result<Raster, Error> {
    let options = sidecars.options;
    let limits = Limits { bytes: options.memory_cap.unwrap_or(1 << 30) };
    let mut decoder =
        Decoder::new_with_limits(BufReader::new(Cancellable::new(Cursor::new(bytes), options)), limits);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    // The decoder keeps the chunks that are not pixels, and a few rows.
    options.afford(2 * bytes.len() as u128)?;
    let reader = decoder.read_info().map_err(damaged)?;
    let format = PixelFormat::of(reader.info());
    let mut about = About::new(Format::Png);
    if reader.info().is_animated() {
        about.note(Cause::SkippedImages.saying("skipped all but the first image of an animation"));
    }

    let shape = (reader.info().height as usize, reader.info().width as usize);
    let bands = if matches!(format.kind, ColorType::Grayscale | ColorType::GrayscaleAlpha) { 1 } else { 3 };
    let mut mask = Vec::new();
    let image = Image { reader, format: &format, shape, mask: &mut mask, options };
    let values = if bands == 3 && options.band.is_none() {
        about.note(luma_note());
        Values::F64(image.decode(luma)?)
    } else {
        let band = options.pick_band(bands)?;
        match format.bits {
            16 => Values::U16(image.decode(|colour| colour[band])?),
            _ => Values::U8(image.decode(|colour| colour[band] as u8)?),
        }
    };
    sidecars.amend_image(&mut about, shape.0)?;
    // In a palette image the no-data value is an index, which GDAL also marks as transparent.
    about.no_data = about.no_data.filter(|_| format.kind != ColorType::Indexed);
    Ok(Raster { mask: (!mask.is_empty()).then_some(mask), ..Raster::new(values, shape, about) })
}

struct Image<'a> {
    reader: Reader<BufReader<Cancellable<Cursor<&'a [u8]>>>>,
    format: &'a PixelFormat,
    shape: (usize, usize),
    /// The walls. This stays empty until a pixel is transparent.
    mask: &'a mut Vec<bool>,
    options: &'a ReadOptions,
}

impl Image<'_> {
    fn decode<T: Zeroable>(mut self, value: impl Fn([u16; 3]) -> T) -> Result<Vec<T>, Error> {
        let (cells, cols) = (cell_count(self.shape, size_of::<T>(), self.options)?, self.shape.1);
        let mut values: Vec<T> = self.options.zeroed(cells)?;
        let stride = self.reader.info().raw_row_length() as u128;
        let check_memory = || self.options.afford(8 * stride + (1 << 19));
        check_memory()?;
        let mut store_row = |row: usize, samples: &[u8]| -> Result<(), Error> {
            cancel::check(self.options.is_cancelled)?;
            for (col, slot) in values[row * cols..][..cols].iter_mut().enumerate() {
                let (colour, transparent) =
                    self.format.get(samples, col).ok_or_else(|| damaged("a pixel is outside the palette"))?;
                *slot = value(colour);
                if transparent {
                    if self.mask.is_empty() {
                        *self.mask = self.options.zeroed(cells)?;
                        check_memory()?;
                    }
                    self.mask[row * cols + col] = true;
                }
            }
            Ok(())
        };
        if self.reader.info().interlaced {
            let size =
                self.reader.output_buffer_size().ok_or_else(|| damaged(DecodingError::LimitsExceeded))?;
            let mut frame = self.options.zeroed(size)?;
            check_memory()?;
            self.reader.next_frame(&mut frame).map_err(damaged)?;
            frame
                .chunks_exact(size / self.shape.0)
                .enumerate()
                .try_for_each(|(row, samples)| store_row(row, samples))?;
        } else {
            for row in 0..self.shape.0 {
                let samples =
                    self.reader.next_row().map_err(damaged)?.ok_or_else(|| damaged("rows are missing"))?;
                store_row(row, samples.data())?;
            }
        }
        self.reader.finish().map_err(damaged)?;
        Ok(values)
    }
}

/// How the pixels are stored in the bytes of a row.
struct PixelFormat {
    kind: ColorType,
    bits: usize,
    palette: Vec<u8>,
    /// The opacity of each palette entry, or else the samples of the one transparent colour.
    transparency: Vec<u16>,
}

impl PixelFormat {
    fn of(info: &png::Info) -> Self {
        let (bits, stored) = (info.bit_depth as usize, info.trns.as_deref().unwrap_or_default());
        let transparency = match bits {
            16 => stored.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect(),
            _ => stored.iter().map(|&byte| byte.into()).collect(),
        };
        Self {
            kind: info.color_type,
            bits,
            palette: info.palette.as_deref().unwrap_or_default().to_vec(),
            transparency,
        }
    }

    /// A pixel's colour, and whether it is fully transparent.
    #[inline]
    fn get(&self, row: &[u8], col: usize) -> Option<([u16; 3], bool)> {
        let sample = |channel: usize| {
            let index = col * self.kind.samples() + channel;
            match self.bits {
                8 => row[index].into(),
                16 => u16::from_be_bytes([row[2 * index], row[2 * index + 1]]),
                bits => packed_sample(row, index, bits).into(),
            }
        };
        let (first, colour) = (sample(0), || [0, 1, 2].map(sample));
        Some(match self.kind {
            ColorType::Grayscale => ([first; 3], self.transparency.first() == Some(&first)),
            ColorType::GrayscaleAlpha => ([first; 3], sample(1) == 0),
            ColorType::Rgb => (colour(), self.transparency == colour()),
            ColorType::Rgba => (colour(), sample(3) == 0),
            ColorType::Indexed => {
                let entry: &[u8; 3] = self.palette.as_chunks().0.get(usize::from(first))?;
                (entry.map(u16::from), self.transparency.get(usize::from(first)) == Some(&0))
            }
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the PNG file is damaged or truncated: {cause}"))
}
