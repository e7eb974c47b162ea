//! Reads a grid from text, a workbook, .npy, an image or a raster, gzipped or not.
//!
//! The format is found from the content. Where a file can be read in two ways, that is an error
//! which names the option that settles it.
//!
//! ```
//! use bestpath_io::read::{ReadOptions, read_bytes};
//!
//! let raster = read_bytes(b"a;b\n1,5;#\n2;3\n", &ReadOptions::default())?;
//! assert_eq!(raster.shape, (2, 2));
//! assert!(raster.grid()?.is_wall((0, 1)));
//! # Ok::<(), bestpath_io::Error>(())
//! ```

mod cancel;
mod colour;
mod geo;
pub mod geo_keys;
#[cfg(feature = "jpeg")]
mod jpeg;
mod message;
mod no_data;
mod npy;
mod options;
mod path;
mod png;
mod pnm;
mod queries;
mod raster;
mod sidecar;
mod sniff;
mod text;
#[cfg(feature = "tiff")]
mod tiff;
mod values;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use cancel::Cancellable;
use flate2::read::MultiGzDecoder;
pub use geo::{Definition, Georeference, System};
pub use geo_keys::GeoKeys;
pub use message::{Cause, Hint, Message, Setting};
pub use options::{Choice, DecimalMark, Format, ReadOptions};
pub use path::{parse_moves, parse_path};
pub use queries::parse_queries;
pub use raster::{About, Census, Raster};
use sidecar::Sidecars;
pub use text::{Legend, TextReader};
pub use values::Values;

use crate::Error;

/// Reads a whole file, with its sidecars.
pub fn read_file(path: &Path, options: &ReadOptions) -> Result<Raster, Error> {
    open(File::open(path)?, Some(path), options)?.read_all()
}

/// Reads a file's content.
pub fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Raster, Error> {
    open(Cursor::new(bytes), None, options)?.read_all()
}

/// Reads a whole text that is not a grid. It is UTF-8, or UTF-16 if it has that byte order mark.
pub fn read_text(mut input: impl Read) -> Result<String, Error> {
    let options = ReadOptions::default();
    let bytes = read_to_end(&mut input, &options)?;
    options.afford(bytes.len() as u128)?;
    options.afford_decoding(&bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Reads a text file of at most `limit` bytes. The file may be a device or a pipe that never ends.
pub fn read_text_file(path: &Path, limit: u64) -> Result<String, Error> {
    let too_large =
        || Error::invalid(format!("this file has more than {} MiB, the limit for its kind", limit >> 20));
    let mut input = File::open(path)?.take(limit.saturating_add(1));
    if input.get_ref().metadata()?.len() > limit {
        return Err(too_large());
    }
    let text = read_text(&mut input)?;
    if input.limit() == 0 { Err(too_large()) } else { Ok(text) }
}

/// An input whose format is known.
pub enum Opened<'a> {
    /// Text, which can also be read a block of rows at a time.
    Text(Box<TextReader<'a>>),
    /// A grid in any other format, which has already been read.
    Whole(Box<Raster>),
}

impl Opened<'_> {
    fn whole(raster: Raster) -> Self {
        Self::Whole(Box::new(raster))
    }

    /// The whole grid.
    pub fn read_all(self) -> Result<Raster, Error> {
        match self {
            Self::Text(reader) => reader.read_all(),
            Self::Whole(raster) => Ok(*raster),
        }
    }
}

/// Finds the format and starts to read. Seeking may fail, as it does on a pipe. Sidecars are looked
/// for beside `path`.
pub fn open<'a>(
    input: impl Read + Seek + Send + 'a,
    path: Option<&Path>,
    options: &ReadOptions,
) -> Result<Opened<'a>, Error> {
    open_boxed(Box::new(input), Sidecars { path, options })
}

/// A source of bytes. The readers take it as a trait object, so that they are compiled only once.
trait Input: Read + Seek + Send {}
impl<T: Read + Seek + Send> Input for T {}

fn open_boxed<'a>(input: Box<dyn Input + 'a>, sidecars: Sidecars) -> Result<Opened<'a>, Error> {
    let options = sidecars.options;
    let mut input = Cancellable::new(input, options);
    let mut head = read_head(&mut input)?;
    // The parts of a TIFF file come in any order, so it is read by seeking if the input allows that.
    #[cfg(feature = "tiff")]
    if sniff::format(&head, options.format)? == Some(Format::Tiff)
        && input.stream_position().is_ok_and(|position| position == head.len() as u64)
    {
        options.check(Format::Tiff)?;
        return add_no_data_and_mask(tiff::read(&mut BufReader::new(input), sidecars)?, sidecars);
    }
    let mut input: Box<dyn Read> = Box::new(input);
    if head.starts_with(sniff::GZIP) {
        input = Box::new(Gunzip(MultiGzDecoder::new(Cursor::new(head).chain(input))));
        head = read_head(&mut input)?;
        if head.starts_with(sniff::GZIP) {
            return Err(Error::invalid("this file is gzipped twice; unpack it once"));
        }
    }
    let format = sniff::format(&head, options.format)?;
    let encoding = sniff::utf16(&head);
    let mut input: Box<dyn Read> = Box::new(Cursor::new(head).chain(input));
    let Some(format) = format else {
        if encoding.is_some() {
            input = Box::new(encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(encoding).build(input));
        }
        return text::open(input, sidecars);
    };
    options.check(format)?;
    if format == Format::Npy {
        return npy::read(&mut BufReader::new(input), options).map(Opened::whole);
    }
    let bytes = read_to_end(&mut input, options)?;
    let raster = match format {
        Format::Png => png::read(&bytes, sidecars),
        Format::Pnm => pnm::read(&bytes, sidecars),
        #[cfg(feature = "tiff")]
        Format::Tiff => tiff::read(&mut Cancellable::new(Cursor::new(&bytes), options), sidecars),
        #[cfg(feature = "jpeg")]
        Format::Jpeg => jpeg::read(&bytes, sidecars),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => return xlsx::read(&bytes, options).map(Opened::whole),
        _ => Err(left_out(format)),
    };
    drop(bytes);
    add_no_data_and_mask(raster?, sidecars)
}

/// Adds the walls that every raster format may have: rounded no-data values, and a .msk sidecar.
fn add_no_data_and_mask(mut raster: Raster, sidecars: Sidecars) -> Result<Opened<'static>, Error> {
    if let Some(no_data) = raster.about.no_data {
        no_data::replace_rounded(&mut raster.values, no_data);
    }
    sidecars.mask(&mut raster)?;
    Ok(Opened::whole(raster))
}

fn left_out(format: Format) -> Error {
    Error::invalid(format!("this build leaves out the {format} format; convert the file to CSV, .npy or PNG"))
}

fn read_head(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(512).read_to_end(&mut head)?;
    Ok(head)
}

fn read_to_end(input: &mut dyn Read, options: &ReadOptions) -> Result<Vec<u8>, Error> {
    const READ_SIZE: usize = 1 << 16;
    let mut bytes = Vec::new();
    loop {
        options.reserve(&mut bytes, READ_SIZE)?;
        if Read::take(&mut *input, READ_SIZE as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(bytes);
        }
    }
}

/// A gzip decoder whose errors say that the gzip data is damaged, which those of `flate2` do not.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        self.0.read(buffer).map_err(|error| match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof => {
                io::Error::new(InvalidData, format!("the gzip data is damaged or truncated ({error})"))
            }
            _ => error,
        })
    }
}
