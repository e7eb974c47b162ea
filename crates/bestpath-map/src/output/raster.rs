//! A raster of results, in the place and the system of its map.

use std::path::{Path, PathBuf};

use bestpath_io::Error;
use bestpath_io::write::{Batch, OutputFile, Surface, SurfaceFormat};

use crate::Map;
use crate::gdal::{self, Content};

/// A file that is checked before the work and written after it.
pub struct RasterFile {
    pub file: OutputFile,
    /// `None` stands for one of GDAL's.
    format: Option<SurfaceFormat>,
    inputs: Vec<PathBuf>,
    /// An ASCII grid keeps its system beside it.
    prj: Option<(OutputFile, String)>,
}

impl RasterFile {
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        let (file, format) =
            (OutputFile::create(path, inputs)?, gdal::writer(SurfaceFormat::of(path), path, true)?);
        Ok(Self { file, format, inputs: inputs.iter().map(PathBuf::from).collect(), prj: None })
    }

    pub(super) fn tiff(file: OutputFile) -> Self {
        Self { file, format: Some(SurfaceFormat::Tiff), inputs: Vec::new(), prj: None }
    }

    /// Checks that the format can say where the map lies.
    pub fn fit(mut self, map: &Map) -> Result<Self, Error> {
        if self.format != Some(SurfaceFormat::Asc) {
            return Ok(self);
        }
        let (path, crs) = (self.file.name(), map.geobox.crs.as_ref());
        let refuse = |why: &str| Error::invalid(format!("{} {why}; end its name in .tif", path.display()));
        let (prj, wkt) = (path.with_extension("prj"), crs.and_then(|crs| crs.wkt.clone()));
        if map.geobox.georeference.is_some_and(|place| place.corner.is_none()) {
            return Err(refuse("cannot hold a raster that is rotated or mirrored"));
        } else if wkt.is_none() && crs.is_some_and(|crs| crs.system.epsg.is_some() || !crs.is_degrees()) {
            return Err(refuse("cannot hold this raster's system"));
        } else if wkt.is_some() && path.with_extension("shp").exists() {
            return Err(refuse("would share its .prj with a Shapefile"));
        } else if wkt.is_none() && prj.exists() {
            // It is not removed, since it may belong to another file too.
            return Err(Error::invalid(format!(
                "this raster has no system, but would be read in that of {}; remove that file, or choose another name",
                prj.display()
            )));
        }
        self.prj = wkt.map(|wkt| OutputFile::create(&prj, &[]).map(|file| (file, wkt))).transpose()?;
        Ok(self)
    }

    pub fn write(self, batch: &mut Batch, map: &Map, totals: &[f64], threads: usize) -> Result<(), Error> {
        let system = map.geobox.crs.as_ref().map(|crs| &crs.system);
        let surface = Surface { totals, cols: map.shape().1, place: map.geobox.georeference, system };
        let Some(format) = self.format else {
            let mut tiff = std::io::Cursor::new(Vec::new());
            SurfaceFormat::Tiff.write(&mut tiff, surface, threads)?;
            return gdal::add_translated(
                batch,
                self.file,
                Content::GeoTiff(tiff.into_inner()),
                None,
                &self.inputs,
            );
        };
        batch.add_raster(self.file, |out| format.write(out, surface, threads))?;
        self.prj.map_or(Ok(()), |(file, wkt)| batch.add(file, |out| writeln!(out, "{wkt}")))
    }
}
