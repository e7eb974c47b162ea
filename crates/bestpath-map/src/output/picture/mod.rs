//! Turns a result into a picture: what is in view, what gives the colours, and what the legend says.

mod background;
mod profile;
mod routes;
mod sites;
mod window;
mod words;

use bestpath_io::Error;
use bestpath_io::draw::ImageFormat;
use bestpath_io::draw::map::MapPicture;

use crate::layers::Layer;
use crate::{Amount, Map, Point, Route, Site};

/// What a picture of a map shows.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub subject: Subject<'a>,
    pub sites: &'a [Site],
    /// It may be empty.
    pub title: &'a str,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// One route, a route with its alternatives, or the routes between some sites.
    Routes(&'a [&'a Route]),
    /// An existing line as in a [`Score`](crate::Score), with its total if it is valid.
    Score {
        positions: &'a [Point],
        total: Option<f64>,
        best: Option<&'a Route>,
    },
    /// The totals from the sites or `toward` them. With levels, they are coloured in bands.
    Surface {
        totals: &'a [f64],
        toward: bool,
        levels: &'a [Amount],
    },
    Corridor {
        totals: &'a [f64],
        best: f64,
    },
}

impl Subject<'_> {
    fn totals(&self) -> Option<&[f64]> {
        match self {
            Self::Surface { totals, .. } | Self::Corridor { totals, .. } => Some(totals),
            Self::Routes(_) | Self::Score { .. } => None,
        }
    }

    fn routes(&self) -> &[&Route] {
        match self {
            Self::Routes(routes) => routes,
            Self::Score { best, .. } => best.as_slice(),
            Self::Surface { .. } | Self::Corridor { .. } => &[],
        }
    }
}

impl Map {
    /// The content of a picture file.
    pub fn draw(&self, chart: &Chart, format: ImageFormat) -> Result<Vec<u8>, Error> {
        let background = background::of(self, &chart.subject)?;
        let focus = window::Focus::of(self, chart, background.most)?;
        let (window, compass) = focus.window(&self.geobox);
        let picture = MapPicture {
            title: chart.title,
            caption: &words::caption(self, chart)?,
            window,
            compass,
            costs: self.costs.grid()?,
            cleared: (!self.cleared.is_empty()).then(|| self.cleared_grid()).transpose()?,
            wall_classes: background::class_names(self, f64::INFINITY),
            heights: self.heights.as_ref().map(Layer::grid).transpose()?,
            values: background.values,
            colouring: background.colouring,
            heading: background.heading,
            blank: background.blank,
            lines: routes::lines(self, &chart.subject, focus.seam),
            sites: sites::of(self, chart, &focus)?,
        };
        picture.render(format)
    }
}
