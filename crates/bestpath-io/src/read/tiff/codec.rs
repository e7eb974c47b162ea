//! The ways in which a strip or tile is compressed. Each is undone by a library.

use std::io::Read;

use lerc_core::PixelData;
use tiff_reader::Ifd;
use tiff_reader::constants::LercAdditionalCompression as Wrapping;

use super::file::{damaged, explain, unsupported};
use crate::Error;
use crate::read::{ReadOptions, slurp};

const PACK_BITS: u16 = 32773;
/// The most that a Zstandard decoder keeps of what it has written.
const LARGEST_WINDOW: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Plain,
    Lzw,
    Deflate,
    Zstd,
    PackBits,
    Lerc(Wrapping),
}

impl Codec {
    pub fn of(page: &Ifd) -> Result<Self, Error> {
        let name = match page.compression() {
            1 => return Ok(Self::Plain),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            50000 => return Ok(Self::Zstd),
            PACK_BITS => return Ok(Self::PackBits),
            34887 => {
                let parameters = page.lerc_parameters().map_err(explain)?;
                return Ok(Self::Lerc(parameters.map_or(Wrapping::None, |lerc| lerc.additional_compression)));
            }
            2..=4 => "CCITT fax",
            6 | 7 => "JPEG",
            33003..=33005 | 34712 => "JPEG 2000",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            code => &format!("type {code}"),
        };
        Err(unsupported(format!("{name} compression")))
    }

    /// Fills `out` from the start of a chunk whose whole size, with its padding, is at most `whole`.
    pub fn decode(
        self,
        stored: &[u8],
        out: &mut [u8],
        whole: usize,
        options: &ReadOptions,
    ) -> Result<(), Error> {
        match self {
            Self::Lzw => lzw(stored, out),
            Self::PackBits => {
                // A run of two bytes gives at most 128, in a vector that grows by doubling.
                options.afford(3 * (whole as u128).min(64 * stored.len() as u128))?;
                let bytes = tiff_reader::filters::decompress(PACK_BITS, stored, 0, None, whole);
                copy_start(&bytes.map_err(explain)?, out)
            }
            Self::Lerc(wrapping) => {
                let outer = match wrapping {
                    Wrapping::None => Self::Plain,
                    Wrapping::Deflate => Self::Deflate,
                    Wrapping::Zstd => Self::Zstd,
                };
                lerc(&slurp(outer.stream(stored, out.len(), options)?, options)?, out, whole, options)
            }
            _ => {
                let mut stream = self.stream(stored, out.len(), options)?;
                stream.read_exact(out).map_err(damaged)?;
                // Reading on is what makes Deflate compare its checksum, where the writer left one.
                match stream.read(&mut [0]) {
                    Err(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => Err(damaged(error)),
                    _ => Ok(()),
                }
            }
        }
    }

    fn stream<'a>(
        self,
        stored: &'a [u8],
        size: usize,
        options: &ReadOptions,
    ) -> Result<Box<dyn Read + 'a>, Error> {
        Ok(match self {
            Self::Deflate => Box::new(flate2::bufread::ZlibDecoder::new(stored)),
            Self::Zstd => {
                options.afford(4 * size.min(LARGEST_WINDOW) as u128)?;
                Box::new(ruzstd::decoding::StreamingDecoder::new(stored).map_err(damaged)?)
            }
            _ => Box::new(stored),
        })
    }
}

/// Stops when `out` is full, as libtiff does: some programs write no end code, or a wrong one.
fn lzw(mut stored: &[u8], mut out: &mut [u8]) -> Result<(), Error> {
    let settings = weezl::decode::Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
    let mut decoder = settings.with_yield_on_full_buffer(true).build();
    while !out.is_empty() {
        let step = decoder.decode_bytes(stored, out);
        (stored, out) = (&stored[step.consumed_in..], &mut out[step.consumed_out..]);
        if !out.is_empty() && (step.status.is_err() || step.consumed_in + step.consumed_out == 0) {
            return Err(damaged("its LZW data is wrong or too short"));
        }
    }
    Ok(())
}

fn lerc(blob: &[u8], out: &mut [u8], whole: usize, options: &ReadOptions) -> Result<(), Error> {
    let info = lerc_reader::inspect_first(blob).map_err(damaged)?;
    let samples = u128::from(info.width) * u128::from(info.height) * u128::from(info.depth);
    if samples * info.data_type.byte_len() as u128 > whole as u128 {
        return Err(damaged("its LERC data is larger than its tile"));
    }
    options.afford(24 * samples)?;
    let mut decoded = lerc_reader::decode_first(blob).map_err(damaged)?;
    // The pixels that LERC leaves out were NaN, or else are transparent and hold zero.
    let (valid, depth) = (decoded.mask.unwrap_or_default(), (info.depth as usize).max(1));
    fn blank<T: Copy>(values: &mut [T], valid: &[u8], depth: usize, nan: T) {
        values
            .chunks_mut(depth)
            .zip(valid)
            .filter(|(_, valid)| **valid == 0)
            .for_each(|(pixel, _)| pixel.fill(nan));
    }
    match &mut decoded.pixels {
        PixelData::F32(values) => blank(values, &valid, depth, f32::NAN),
        PixelData::F64(values) => blank(values, &valid, depth, f64::NAN),
        _ => {}
    }
    let bytes = match &decoded.pixels {
        PixelData::U8(values) => values,
        PixelData::I8(values) => bytemuck::cast_slice(values),
        PixelData::U16(values) => bytemuck::cast_slice(values),
        PixelData::I16(values) => bytemuck::cast_slice(values),
        PixelData::U32(values) => bytemuck::cast_slice(values),
        PixelData::I32(values) => bytemuck::cast_slice(values),
        PixelData::F32(values) => bytemuck::cast_slice(values),
        PixelData::F64(values) => bytemuck::cast_slice(values),
    };
    copy_start(bytes, out)
}

fn copy_start(bytes: &[u8], out: &mut [u8]) -> Result<(), Error> {
    out.copy_from_slice(bytes.get(..out.len()).ok_or_else(|| damaged("a strip or tile is too short"))?);
    Ok(())
}
