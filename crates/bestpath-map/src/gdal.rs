//! The way to GDAL and PROJ, which only a host such as the Python package can supply.
//!
//! GDAL reads and writes every other format by way of GeoJSON and GeoTIFF, so the rest of this crate knows only its own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bestpath_io::Error;
use bestpath_io::write::{Batch, OutputFile};

use crate::Point;

/// Ends a refusal that GDAL would have made unnecessary.
pub(crate) const ADVICE: &str = ", or use the Python package with its gis extra, whose command has GDAL";

static HOST: OnceLock<Box<dyn Gdal>> = OnceLock::new();

/// Where a raster lies.
pub struct Frame {
    pub shape: (usize, usize),
    /// In GDAL's order.
    pub transform: [f64; 6],
    /// `EPSG:N` or WKT.
    pub crs: Option<String>,
}

/// The content of a file.
pub enum Content {
    GeoJson(String),
    GeoTiff(Vec<u8>),
}

/// Converts a point from one system to another, unless one of them does not cover it.
pub type Transformer = Arc<dyn Fn(Point) -> Option<Point> + Send + Sync>;

pub trait Gdal: Send + Sync {
    /// If this is false, nothing else is called.
    fn is_installed(&self) -> bool;
    /// The features or the raster of a file, or of one of its layers.
    fn read(&self, file: &Path, layer: Option<&str>, raster_only: bool) -> Result<Content, Error>;
    /// `resampling` is GDAL's name for a method. NaN is no-data.
    fn warp(&self, values: &[f64], from: &Frame, to: &Frame, resampling: &str) -> Result<Vec<f64>, Error>;
    /// Also gives its error in metres in the middle of the `map`, if that is known.
    fn transformer(&self, from: &str, to: &str, map: &Frame) -> Result<(Transformer, Option<f64>), Error>;
    /// Whether a file's name asks for a format that it can write.
    fn writes(&self, file: &Path, is_raster: bool) -> bool;
    /// The same content in the format of that name, as one or more files with their names. It writes none of them.
    fn translate(
        &self,
        content: Content,
        crs: Option<&str>,
        file: &Path,
    ) -> Result<Vec<(String, Vec<u8>)>, Error>;
}

/// Only the first call counts.
pub fn set_gdal(host: Box<dyn Gdal>) {
    HOST.get_or_init(|| host);
}

pub(crate) fn installed() -> Option<&'static dyn Gdal> {
    HOST.get().map(Box::as_ref).filter(|host| host.is_installed())
}

/// Splits `FILE::LAYER`, unless a file has that whole name.
pub fn split_layer(name: &Path) -> (&Path, Option<&str>) {
    let parts = name.to_str().filter(|_| !name.exists()).and_then(|text| text.split_once("::"));
    parts.map_or((name, None), |(file, layer)| (Path::new(file), Some(layer)))
}

/// Our own format for a file, or else `None` if GDAL can write it.
pub(crate) fn writer<F>(own: Result<F, Error>, file: &Path, is_raster: bool) -> Result<Option<F>, Error> {
    match (own, HOST.get()) {
        (Ok(format), _) => Ok(Some(format)),
        _ if split_layer(file).1.is_some() => Err(Error::invalid(format!(
            "{} names a layer, but a result takes a whole file; leave out ::LAYER",
            file.display()
        ))),
        (Err(_), Some(host)) if host.is_installed() && host.writes(file, is_raster) => Ok(None),
        (Err(error), _) if installed().is_some() => Err(error),
        (Err(error), _) => Err(Error::invalid(format!("{error}{ADVICE}"))),
    }
}

/// Adds a file in one of GDAL's formats to a batch, with any files that go beside it.
pub(crate) fn add_translated(
    batch: &mut Batch,
    file: OutputFile,
    content: Content,
    crs: Option<&str>,
    inputs: &[PathBuf],
) -> Result<(), Error> {
    let (path, inputs) = (file.name().to_owned(), Vec::from_iter(inputs.iter().map(PathBuf::as_path)));
    let host = installed().ok_or_else(|| Error::invalid("GDAL is not installed"))?;
    batch.remove_sidecars(&file);
    let mut main = Some(file);
    let files = host.translate(content, crs, &path).map_err(|error| error.in_file(&path))?;
    for (name, bytes) in files {
        let own = main.take_if(|_| path.ends_with(&name));
        batch
            .add(own.map_or_else(|| OutputFile::create(&path.with_file_name(name), &inputs), Ok)?, |out| {
                out.write_all(&bytes)
            })?;
    }
    Ok(())
}
