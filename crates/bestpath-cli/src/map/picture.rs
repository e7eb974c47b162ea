//! `--draw` and `--profile` on a map.

use std::path::Path;

use anyhow::Result;
use bestpath_io::draw::ImageFormat;
use bestpath_io::write::{Batch, OutputFile};
use bestpath_map::{Chart, Map, Route, Site, Subject};

use crate::progress::Progress;

/// An SVG or PNG file, which is known to be writable.
pub struct PictureFile {
    pub file: OutputFile,
    format: ImageFormat,
    title: String,
}

impl PictureFile {
    pub fn create(path: &Path, title: Option<&str>, inputs: &[&Path]) -> Result<Self> {
        let title = title.unwrap_or_default().into();
        Ok(Self { file: OutputFile::create(path, inputs)?, format: ImageFormat::of(path)?, title })
    }

    pub fn write(self, batch: &mut Batch, map: &Map, subject: Subject, sites: &[Site]) -> Result<()> {
        let _progress = Progress::busy("drawing");
        let content = map.draw(&Chart { subject, sites, title: &self.title }, self.format)?;
        Ok(batch.add(self.file, |out| out.write_all(&content))?)
    }

    pub fn write_profile(self, batch: &mut Batch, map: &Map, route: &Route) -> Result<()> {
        let content = map.draw_profile(route, &self.title, self.format)?;
        Ok(batch.add(self.file, |out| out.write_all(&content))?)
    }
}
