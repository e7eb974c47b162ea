//! A map's results as files and pictures.

mod csv;
mod raster;
mod report;
mod vector;

use bestpath::{Cell, Grid};
use bestpath_io::Error;
use bestpath_io::draw::{MOST_MARKERS, MapOverlay, Picture};
pub use raster::RasterFile;
pub use vector::VectorFile;

use crate::{Map, Route, Site};

impl Map {
    /// Calls `finish` with a picture of routes and sites. Its background is `totals`, or else the costs or the elevations.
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
        let routes: Vec<&[Cell]> = routes.iter().map(|route| route.vertices()).collect();
        let shown = sites.iter().filter(|_| sites.len() <= MOST_MARKERS);
        let marks = shown.map(|site| self.marker(site)).collect::<Result<Vec<_>, _>>()?;
        let overlay = MapOverlay {
            transform: self.geobox.georeference.map(|place| place.transform),
            routes: &routes,
            sites: &marks,
        };
        let picture =
            Picture::new(grid).with_wrap(self.rules.wrap()).with_overlay(overlay).with_caption(caption);
        finish(if totals.is_some() { picture.with_sources(&[]) } else { picture })
    }

    /// The site's cell nearest to its centroid, and its name unless the name is just its coordinates.
    fn marker<'a>(&self, site: &'a Site) -> Result<(Cell, &'a str), Error> {
        let runs = self.runs(std::slice::from_ref(site), None)?;
        let cells =
            || runs.iter().cloned().flatten().map(|index| (index / self.shape().1, index % self.shape().1));
        let add = |(rows, cols, count), (row, col)| (rows + row, cols + col, count + 1);
        let (rows, cols, count): (usize, usize, usize) = cells().fold((0, 0, 0), add);
        let cell = cells().min_by_key(|cell| cell.0.abs_diff(rows / count) + cell.1.abs_diff(cols / count));
        Ok((cell.unwrap_or_default(), if site.typed { "" } else { &site.name }))
    }
}
