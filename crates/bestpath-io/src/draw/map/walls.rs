//! Walls, and the clearance around them. A wall that is thinner than a pixel is still drawn.

use bestpath::{Cell, Grid, Number};

use super::colours::{Colouring, WATER};
use super::legend::{Key, Legend};
use super::view::View;
use super::{MapPicture, Position};
use crate::draw::heatmap::Rgb;
use crate::draw::marks::CLEARANCE;
use crate::draw::scene::{Pixels, WHITE};

const WALL: Rgb = [74, 79, 88];

/// What covers a pixel. Each is an index into the palette of [`paint`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    Open,
    OffMap,
    Clearance,
    /// A class that is a wall, such as water.
    WallClass,
    Wall,
}

pub fn sample(picture: &MapPicture, view: &View) -> Vec<Cover> {
    let (costs, cross) = (&picture.costs, view.cross());
    let cover = |(col, row): Position| {
        let Some(cell) = view.cell((col, row)) else { return Cover::OffMap };
        let near = cross.iter().filter_map(|&(x, y)| view.cell((col + x, row + y)));
        let thin = || near.clone().find(|&cell| is_closed(costs, cell) && is_in_line(costs, cell));
        match Some(cell).filter(|&cell| is_closed(costs, cell)).or_else(thin) {
            Some(wall) if costs.is_wall(wall) || picture.wall_classes.is_empty() => Cover::Wall,
            Some(_) => Cover::WallClass,
            None if picture.cleared.is_some_and(|cleared| cleared.is_wall(cell)) => Cover::Clearance,
            None => Cover::Open,
        }
    };
    view.positions().map(cover).collect()
}

fn is_closed(costs: &Grid, cell: Cell) -> bool {
    costs.is_wall(cell) || costs.get(cell) == Some(Number::Float(f64::INFINITY))
}

/// Whether a wall goes on in two directions. If scattered walls were enlarged too, they would hide the map.
fn is_in_line(costs: &Grid, (row, col): Cell) -> bool {
    let beside = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
    beside.into_iter().filter(|&cell| is_closed(costs, cell)).count() >= 2
}

/// The image that lies over the colours and the hillshade, unless all is open.
pub fn paint(picture: &MapPicture, view: &View, covers: &[Cover], legend: &mut Legend) -> Option<Pixels> {
    let class = match (WATER.suits(&picture.wall_classes), &picture.colouring) {
        (true, Colouring::Classes(_)) => WATER.colour,
        // The ramps have light blues of their own.
        (true, _) => [30, 62, 116],
        (false, _) => [112, 78, 62],
    };
    for (cover, colour, name) in [
        (Cover::WallClass, class, format!("{} (wall)", picture.wall_classes)),
        (Cover::Wall, WALL, "wall".into()),
        (Cover::Clearance, CLEARANCE, "clearance".into()),
    ] {
        if covers.contains(&cover) {
            legend.fills.push((Key::Fill(colour), name));
        }
    }
    let palette = vec![(WHITE, 0), (WHITE, 255), (CLEARANCE, 190), (class, 255), (WALL, 255)];
    let samples = covers.iter().map(|&cover| cover as u8).collect();
    covers.iter().any(|&cover| cover != Cover::Open).then_some(Pixels { width: view.width, samples, palette })
}
