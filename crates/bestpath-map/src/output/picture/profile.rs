//! The picture of the heights along a route.

use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::draw::{ImageFormat, ProfilePicture};
use bestpath_io::read::{Hint, Message};

use super::words;
use crate::profile::Ground;
use crate::{Map, Route};

impl Map {
    /// Checks that a profile can be drawn, before any raster is read. The argument says whether there will be elevations.
    pub fn check_profile(has_elevation: bool) -> Result<(), Error> {
        if has_elevation {
            Ok(())
        } else {
            Err(Error::invalid(Message::from("a profile needs ") + Hint::Elevation))
        }
    }

    /// The content of a picture file. The title may be empty.
    pub fn draw_profile(&self, route: &Route, title: &str, format: ImageFormat) -> Result<Vec<u8>, Error> {
        Self::check_profile(self.has_elevation())?;
        let (unit, distance_label) = match self.has_metres() {
            true if route.length >= 2000.0 => (1000.0, "distance (km)"),
            true => (1.0, "distance (m)"),
            false => (1.0, "distance"),
        };
        let (ground, vertices, mut distance) = (Ground::of(self)?, route.vertices(), 0.0);
        let height = |&cell| ground.height(ground.segment(cell, cell)[0]);
        let mut points = Vec::from_iter(vertices.first().map(|cell| (0.0, height(cell))));
        // A long segment follows the ground between its ends, as it does for the ascent.
        for pair in vertices.windows(2) {
            let segment @ [from, to] = ground.segment(pair[0], pair[1]);
            let pieces = ground.pieces(segment);
            let count = pieces.len() as f64;
            for (done, piece) in pieces.enumerate() {
                let share = (done + 1) as f64 / count;
                let at = (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
                distance += piece.length;
                memory::push(&mut points, (distance / unit, ground.height(at)))?;
            }
        }
        let steepest = self.climbing(route)?.max_grade.unwrap_or_default();
        let caption = &format!("Profile: {}, steepest {steepest:.0}%", words::route(self, route)?);
        ProfilePicture { title, caption, distance_label, points: &points }.render(format)
    }
}
