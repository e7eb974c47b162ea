//! TIFF and GeoTIFF: one band of the first page, as it is stored.

mod geo;
mod pages;

use std::io::{ErrorKind, Read, Seek, SeekFrom};

use bestpath::{Element, Number};
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffUnsupportedError};

use super::values::{Kind, converted, copy_band, packed_sample};
use super::{About, Format, Raster, ReadOptions, Values};
use crate::{Error, with_values};
use pages::{MASK, Page, Patched};

const PALETTE: u64 = 3;

pub fn read(file: impl Read + Seek, options: &ReadOptions) -> Result<Raster, Error> {
    let (file, pages) = Patched::new(file).map_err(|error| explain(error.into()))?;
    let mut limits = Limits::default();
    // Chunks are decoded as they are read, into memory that is checked here.
    limits.intermediate_buffer_size = usize::MAX;
    let mut tiff = Decoder::new(file).map_err(explain)?.with_limits(limits);
    let first = pages.first().copied().unwrap_or_default();
    let image = Image::of(&mut tiff, first)?;

    let extras = tiff.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    let is_alpha = |extra: &u16| matches!(extra, 1 | 2);
    let alpha = extras.iter().position(is_alpha).map(|i| image.samples - extras.len() + i);
    let alpha = alpha.filter(|_| image.samples > 1);
    let band = options.pick_band(image.samples - usize::from(alpha.is_some()))?;
    let band = band + usize::from(alpha.is_some_and(|alpha| alpha <= band));

    let mut about = About::new(Format::Tiff);
    geo::describe(&mut tiff, image.shape.0, band, &mut about)?;
    if pages.iter().skip(1).any(|page| page.subfile_type & (MASK | 1) == 0) {
        about.notes.push("skipped all but the first page".into());
    }
    if first.photometric == PALETTE {
        about.notes.push("read the stored palette indexes, not their colours".into());
    }
    if (image.kind, image.bits) == (Kind::Float, 16) {
        about.no_data = about.no_data.map(|value| half::f16::from_f64(value.to_f64()).to_f64().into());
    }

    let values = image.read_band(&mut tiff, band, about.no_data, options)?;
    let opacity = match (alpha, pages.iter().position(|page| page.subfile_type == MASK)) {
        (Some(alpha), _) => Some(image.read_band(&mut tiff, alpha, None, options)?),
        (None, Some(page)) => {
            tiff.seek_to_image(page).map_err(explain)?;
            let mask = Image::of(&mut tiff, pages[page])?;
            (mask.shape == image.shape).then(|| mask.read_band(&mut tiff, 0, None, options)).transpose()?
        }
        (None, None) => None,
    };
    let transparent = |opacity: Values| with_values!(opacity, values => converted(&values, is_zero, options));
    Ok(Raster { mask: opacity.map(transparent).transpose()?, ..Raster::new(values, image.shape, about) })
}

fn is_zero<T: Element>(value: T) -> bool {
    value == T::zeroed()
}

/// How a page is stored.
struct Image {
    shape: (usize, usize),
    /// The shape of a strip or tile.
    chunk: (usize, usize),
    kind: Kind,
    bits: usize,
    samples: usize,
    /// Whether each band has chunks of its own.
    planar: bool,
    /// The bytes that each chunk takes in the file.
    lengths: Vec<u64>,
}

impl Image {
    fn of<R: Read + Seek>(tiff: &mut Decoder<R>, page: Page) -> Result<Self, Error> {
        let mut first = |tag| -> Result<usize, Error> {
            let values = tiff.find_tag_unsigned_vec::<u16>(tag).map_err(explain)?;
            Ok(values.and_then(|values| values.first().copied()).map_or(1, usize::from))
        };
        let (bits, samples) = (first(Tag::BitsPerSample)?, first(Tag::SamplesPerPixel)?);
        let planar = first(Tag::PlanarConfiguration)? == 2;
        let kind = match (first(Tag::SampleFormat)?, bits) {
            (1, 1..=8 | 16 | 32 | 64) => Kind::Unsigned,
            (2, 8 | 16 | 32 | 64) => Kind::Signed,
            (3, 16 | 32 | 64) => Kind::Float,
            (1..=3, _) => return Err(unsupported(format!("samples of {bits} bits"))),
            _ => return Err(unsupported("complex or untyped samples")),
        };
        let strips = tiff.get_chunk_type() == ChunkType::Strip;
        let tags = if strips {
            [Tag::StripOffsets, Tag::StripByteCounts]
        } else {
            [Tag::TileOffsets, Tag::TileByteCounts]
        };
        let [offsets, lengths] = tags.map(|tag| tiff.get_tag_u64_vec(tag).map_err(explain));
        let (lengths, size) = (lengths?, tiff.inner().seek(SeekFrom::End(0))?);
        let ends = offsets?.into_iter().zip(&lengths).map(|(offset, &length)| offset.saturating_add(length));
        if let Some(needed) = ends.max().filter(|&needed| needed > size) {
            return Err(Error::invalid(format!(
                "the TIFF file is truncated: it needs {needed} bytes, but has {size}"
            )));
        }
        let [shape, chunk] = [tiff.dimensions().map_err(explain)?, tiff.chunk_dimensions()]
            .map(|(width, height)| (height as usize, width as usize));
        let shape = (shape.0, if strips { shape.1 } else { shape.1.min(page.width as usize) });
        Ok(Self { shape, chunk, kind, bits, samples, planar, lengths })
    }

    /// Chunks that a sparse file leaves out are filled with `no_data`, or else zero.
    fn read_band<R: Read + Seek>(
        &self,
        tiff: &mut Decoder<R>,
        band: usize,
        no_data: Option<Number>,
        options: &ReadOptions,
    ) -> Result<Values, Error> {
        let ((rows, cols), size) = (self.shape, self.bits.div_ceil(8));
        let mut values = Values::zeroed(self.kind, size, self.shape, options)?;
        if let Some(no_data) = no_data.filter(|_| self.lengths.contains(&0)) {
            match &mut values {
                Values::U16(bits) if self.kind == Kind::Float => bits.fill(half::f16::NAN.to_bits()),
                values => with_values!(values, values => fill(values, no_data)),
            }
        }
        let across = cols.div_ceil(self.chunk.1);
        let count = across * rows.div_ceil(self.chunk.0);
        let (first, band, bands) = if self.planar { (band * count, 0, 1) } else { (0, band, self.samples) };
        let stride = self.chunk.1.saturating_mul(bands * self.bits).div_ceil(8);
        let (out, mut buffer) = (values.bytes_mut(), Vec::new());
        for i in (0..count).filter(|i| self.lengths.get(first + i) != Some(&0)) {
            let (top, left) = (i / across * self.chunk.0, i % across * self.chunk.1);
            let (height, width) = (self.chunk.0.min(rows - top), self.chunk.1.min(cols - left));
            let index = (first + i) as u32;
            let needed = tiff.image_chunk_buffer_layout(index).map_err(explain)?.len;
            if self.chunk.1 == cols && bands == 1 && self.bits >= 8 && needed == height * stride {
                tiff.read_chunk_bytes(index, &mut out[top * stride..][..needed]).map_err(explain)?;
                continue;
            }
            if needed / stride < height {
                return Err(unsupported("this layout of colours"));
            } else if buffer.len() < needed {
                buffer = options.zeroed(needed)?;
            }
            tiff.read_chunk_bytes(index, &mut buffer[..needed]).map_err(explain)?;
            for (row, from) in buffer.chunks_exact(stride).take(height).enumerate() {
                let to = &mut out[((top + row) * cols + left) * size..][..width * size];
                if self.bits >= 8 {
                    copy_band(from, to, size, (band, bands));
                } else {
                    (0..width).for_each(|col| to[col] = packed_sample(from, col * bands + band, self.bits));
                }
            }
        }
        values.decoded(self.kind, options)
    }
}

fn fill<T: Element>(values: &mut [T], number: Number) {
    values.fill(T::from_number(number).unwrap_or_else(T::zeroed));
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::invalid(format!(
        "TIFF with {what} is not supported; save it as integers or floats with LZW, Deflate or ZSTD, \
         for example with gdal_translate -ot Float32 -co COMPRESS=DEFLATE"
    ))
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(method)) => {
            unsupported(format!("{method:?} compression"))
        }
        TiffError::UnsupportedError(what) => unsupported(format!("this feature ({what})")),
        TiffError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Error::invalid("the TIFF file is truncated: it has less data than its header describes")
        }
        error => Error::invalid(format!("the TIFF file is damaged: {error}")),
    }
}
