//! A map's results as files and pictures.

mod lines;
mod raster;

use bestpath::{Cell, Grid};
use bestpath_io::Error;
use bestpath_io::draw::{Chart, Picture};

use crate::{Map, Route, Site};

pub use lines::{LineFormat, route_entries};
pub use raster::RasterFile;

impl Map {
    /// Hands `finish` a picture of some totals, or else of the costs or the elevations, with routes and sites.
    pub fn draw<T>(
        &self,
        totals: Option<&[f64]>,
        routes: &[&Route],
        sites: &[Site],
        caption: &str,
        finish: impl FnOnce(Picture) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let grid = match (totals, &self.heights) {
            (Some(totals), _) => Grid::new(totals, self.shape().0, self.shape().1)?,
            (None, Some(heights)) if !self.has_costs => heights.grid()?,
            _ => self.costs.grid()?,
        };
        let routes: Vec<&[Cell]> = routes.iter().map(|route| &route.cells[..]).collect();
        let marks: Vec<_> = sites.iter().map(mark).collect();
        let chart = Chart { transform: self.transform(), routes: &routes, sites: &marks };
        let picture = Picture::new(grid).with_wrap(self.rules.wrap()).with_chart(chart).with_caption(caption);
        finish(if totals.is_some() { picture.with_sources(&[]) } else { picture })
    }
}

/// A site's cell that is nearest to its middle, and its name unless that only repeats the axes.
fn mark(site: &Site) -> (Cell, &str) {
    let mean =
        |part: fn(&Cell) -> usize| site.cells.iter().map(part).sum::<usize>() / site.cells.len().max(1);
    let (row, col) = (mean(|cell| cell.0), mean(|cell| cell.1));
    let cell = site.cells.iter().min_by_key(|cell| cell.0.abs_diff(row) + cell.1.abs_diff(col));
    (cell.copied().unwrap_or_default(), if site.typed { "" } else { &site.name })
}
