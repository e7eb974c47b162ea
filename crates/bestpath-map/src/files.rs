//! Reads a file of features or a raster, in a format of our own or through GDAL.

use std::path::Path;

use bestpath_io::Error;
use bestpath_io::read::{Message, Raster, ReadOptions, read_bytes, read_file, read_text_file};

use crate::gdal::{self, ADVICE, Content, split_layer};
use crate::layers::without_band_option;
use crate::vector::{self, VectorLayer};
use crate::{Diagnostics, Map};

/// The most that is read from a pipe or a device, which may never end.
const MOST_PIPED_BYTES: u64 = 64 << 20;
/// The usual extensions of the formats that only GDAL reads. It is also given any other file that we cannot read.
const GDAL_VECTORS: &[&str] =
    &["gpkg", "kml", "kmz", "gml", "fgb", "zip", "dbf", "shx", "gdb", "sqlite", "dxf", "tab", "mif"];
const GDAL_RASTERS: &[&str] =
    &["gpkg", "nc", "nc4", "vrt", "img", "hdf", "h5", "jp2", "hgt", "bil", "sdat", "rst", "dt1", "dt2"];
/// What we refuse in these formats is a fault of the file, or is ambiguous, and GDAL would only guess.
const NEVER_GDAL: &[&str] = &[
    "", "csv", "tsv", "txt", "asc", "gz", "npy", "xlsx", "png", "jpg", "jpeg", "pgm", "ppm", "pbm", "xyz",
    "json", "map", "tif", "tiff",
];

pub(crate) enum Dataset {
    Vectors(VectorLayer),
    Raster(Box<Raster>),
}

fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn text_of(file: &Path) -> Result<String, Error> {
    read_text_file(file, if file.is_file() { u64::MAX } else { MOST_PIPED_BYTES })
}

/// `None` if GDAL is not needed for this file, or is not there. The errors do not name the file.
fn through_gdal(name: &Path, raster_only: bool) -> Option<Result<Content, Error>> {
    let (file, layer) = split_layer(name);
    let host = (layer.is_some() || !NEVER_GDAL.contains(&&*extension(file))).then(gdal::installed).flatten();
    match (host, layer) {
        (Some(host), _) => {
            Some(file.metadata().map_err(Error::from).and_then(|_| host.read(file, layer, raster_only)))
        }
        (None, Some(_)) => Some(Err(Error::invalid(format!(
            "FILE::LAYER needs GDAL; save that layer as a file of its own{ADVICE}"
        )))),
        (None, None) => None,
    }
}

/// Reads through GDAL a raster that our own reader has refused. `None` means that the caller should report its own error.
pub fn read_foreign_raster(name: &Path, options: &ReadOptions) -> Option<Result<Raster, Error>> {
    let (file, layer) = split_layer(name);
    let is_known = layer.is_some() || GDAL_RASTERS.contains(&&*extension(file));
    match through_gdal(name, true) {
        Some(Ok(Content::GeoTiff(bytes))) => Some(read_bytes(&bytes, options)),
        Some(Err(error)) if is_known => Some(Err(error)),
        None if is_known && file.exists() => Some(Err(Error::invalid(format!(
            "this format needs GDAL; convert the file with gdal_translate FILE out.tif{ADVICE}"
        )))),
        _ => None,
    }
}

impl Map {
    /// The errors do not name the file.
    pub(crate) fn read_dataset(&self, name: &Path, diagnostics: &mut Diagnostics) -> Result<Dataset, Error> {
        let dataset = self.read_any_format(name)?;
        if let Dataset::Raster(raster) = &dataset {
            let named = |message: &Message| Message::from(format!("{}: ", name.display())) + message.clone();
            diagnostics.warnings.extend(raster.about.warnings.iter().map(named));
        }
        Ok(dataset)
    }

    fn read_any_format(&self, name: &Path) -> Result<Dataset, Error> {
        let (file, layer) = split_layer(name);
        let (extension, options) = (extension(file), ReadOptions::default());
        let vectors = match extension.as_str() {
            _ if layer.is_some() || GDAL_VECTORS.contains(&&*extension) => {
                match through_gdal(name, false).transpose()? {
                    Some(Content::GeoJson(text)) => Some(vector::geojson(&text)?.with_bare_coordinates()),
                    Some(Content::GeoTiff(bytes)) => {
                        return Ok(Dataset::Raster(
                            read_bytes(&bytes, &options).map_err(without_band_option)?.into(),
                        ));
                    }
                    None => {
                        return Err(Error::invalid(format!(
                            "places are read from GeoJSON, GPX, a Shapefile's .shp, CSV or a raster; convert this file with ogr2ogr places.geojson FILE{ADVICE}"
                        )));
                    }
                }
            }
            "geojson" | "json" => Some(vector::geojson(&text_of(file)?)?),
            "gpx" => Some(vector::gpx(&text_of(file)?)?),
            "shp" => Some(vector::shapefile(file)?),
            "csv" | "tsv" | "txt" => vector::csv(&text_of(file)?, self.geobox.crs.is_some())?,
            _ => None,
        };
        if let Some(vectors) = vectors {
            return Ok(Dataset::Vectors(vectors));
        }
        let raster = read_file(file, &options)
            .or_else(|error| read_foreign_raster(file, &options).unwrap_or(Err(error)));
        let fits = raster.as_ref().is_ok_and(|raster| raster.shape == self.shape());
        if matches!(extension.as_str(), "csv" | "tsv") && !fits {
            return Err(Error::invalid(
                "a table of places needs a header with the columns x and y, or lon and lat",
            ));
        }
        Ok(Dataset::Raster(raster.map_err(without_band_option)?.into()))
    }
}
