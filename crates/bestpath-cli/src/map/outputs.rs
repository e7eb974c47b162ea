//! The files that the map commands write. A command adds them all to one batch, so they appear together.

use std::path::Path;

use anyhow::Result;
use bestpath_io::draw::ImageFormat;
use bestpath_io::write::{Batch, OutputFile};
use bestpath_map::{Map, Route, Site};

use crate::progress::Progress;

/// An SVG or PNG file, which is known to be writable.
pub struct PictureFile {
    pub file: OutputFile,
    format: ImageFormat,
}

impl PictureFile {
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self> {
        Ok(Self { file: OutputFile::create(path, inputs)?, format: ImageFormat::of(path)? })
    }

    pub fn write(
        self,
        batch: &mut Batch,
        map: &Map,
        totals: Option<&[f64]>,
        routes: &[&Route],
        sites: &[Site],
        caption: &str,
    ) -> Result<()> {
        let _progress = Progress::busy("drawing");
        let content = map.draw(totals, routes, sites, caption, |picture| picture.render(self.format))?;
        Ok(batch.add(self.file, |out| out.write_all(&content))?)
    }
}
