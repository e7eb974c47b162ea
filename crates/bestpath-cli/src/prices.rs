//! The grids of `--price MOVE=FILE`.

use std::path::Path;

use anyhow::Result;
use bestpath::{Grid, Offsets};
use bestpath_io::read::Raster;

use crate::input::{self, ReadArgs};
use crate::rules::RuleArgs;

pub struct Prices(Vec<(Offsets, Raster)>);

impl Prices {
    pub fn read(rules: &RuleArgs, reading: &ReadArgs) -> Result<Self> {
        let read = |(moves, file): (&Offsets, &Path)| {
            let raster = reading.read(file)?;
            input::tell_all(&format!("note: {}", input::name(file)), &raster.about.notes);
            input::tell_all(&format!("warning: {}", input::name(file)), &raster.about.warnings_as_stored());
            Ok((moves.clone(), raster))
        };
        rules.price_files().map(read).collect::<Result<_>>().map(Self)
    }

    pub fn grids(&self) -> Result<Vec<(Offsets, Grid<'_>)>> {
        self.0.iter().map(|(moves, raster)| Ok((moves.clone(), raster.grid()?))).collect()
    }
}

/// All the files that a command reads, given its `own`.
pub fn inputs<'a>(rules: &'a RuleArgs, own: &[&'a Path]) -> Vec<&'a Path> {
    own.iter().copied().chain(rules.price_files().map(|(_, file)| file)).collect()
}
