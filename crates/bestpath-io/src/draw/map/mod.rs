//! A picture of a map that is fit for a report.
//!
//! The rasters are sampled once for each pixel of the frame, so north is up however they are stored, and neither the memory
//! nor the file grows with the map.

mod colours;
mod compass;
mod hillshade;
mod legend;
mod lines;
mod sites;
mod view;
mod walls;

use bestpath::Grid;
pub use colours::{Category, Colouring, MOST_CATEGORIES, Ramp};
pub use compass::Compass;
pub use lines::{MapLines, ROUTE_COLOURS};
pub use sites::{MapSite, MapSites, Symbol};
pub use view::Window;

use self::legend::Legend;
use self::view::View;
use super::ImageFormat;
use super::page::Page;
use crate::Error;

/// Columns and rows from the top-left corner of the raster.
pub type Position = (f64, f64);

pub struct MapPicture<'a> {
    /// It is empty if the picture has no title.
    pub title: &'a str,
    pub caption: &'a str,
    pub window: Window,
    /// It is `None` if the raster has no georeference.
    pub compass: Option<Compass>,
    /// The costs, which say where the walls are.
    pub costs: Grid<'a>,
    /// The costs, with the cells that a clearance closes as walls too.
    pub cleared: Option<Grid<'a>>,
    /// The classes that are walls. Their cells have an infinite cost. It may be empty.
    pub wall_classes: String,
    /// The heights for the hillshade, in metres.
    pub heights: Option<Grid<'a>>,
    /// The values that give the colours.
    pub values: Grid<'a>,
    pub colouring: Colouring,
    /// What the legend calls the values, with their unit.
    pub heading: String,
    /// What the legend calls an open cell with no colour.
    pub blank: String,
    /// Earlier routes are drawn over later ones.
    pub lines: Vec<MapLines<'a>>,
    pub sites: MapSites<'a>,
}

impl MapPicture<'_> {
    /// The content of a picture file.
    pub fn render(self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        let view = View::new(self.window, self.costs.shape());
        let mut page = Page::new(self.title, self.caption, view.size(), view.ticks())?;
        let (view, mut legend) = (view.placed_at(page.at), Legend::default());
        let walls = walls::sample(&self, &view);
        page.shapes.push(view.image(colours::paint(&self, &view, &walls, &mut legend)));
        page.shapes.extend(self.heights.map(|heights| view.image(hillshade::paint(&heights, &view))));
        page.shapes.extend(walls::paint(&self, &view, &walls, &mut legend).map(|pixels| view.image(pixels)));
        page.paint_frame();
        // Names keep off the pixels that an outline or a route passes.
        let mut drawn = vec![false; walls.len()];
        sites::paint_areas(&self.sites, &view, &mut drawn, &mut page.shapes, &mut legend);
        lines::paint(self.lines, &view, &mut drawn, &mut page.shapes, &mut legend);
        sites::paint_points(&self.sites, &view, &drawn, &mut page.shapes, &mut legend);
        if let Some(compass) = &self.compass {
            compass.paint(&view, &mut page);
        }
        legend.paint(&self.heading, &mut page);
        page.render(format)
    }
}
