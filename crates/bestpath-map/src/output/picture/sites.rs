//! The sites of a picture: a symbol for one that is a single cell, and an outline for one that is more.

use std::slice::from_ref;

use bestpath::Cell;
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::draw::map::{MapSite, MapSites, Symbol, Window};

use super::routes::are_alternatives;
use super::window::Focus;
use super::{Chart, Subject};
use crate::places::Run;
use crate::polygons::{self, Corner};
use crate::{Map, Point, Site};

/// More sites than this get no names, and only small dots.
const MOST_NAMED: usize = 100;
/// More dots than this would hide the map, so then none is drawn.
const MOST_DOTS: usize = 3000;
/// Outlines with more corners than this make too large a file, so they are traced from larger blocks of cells.
const MOST_CORNERS: usize = 16_000;

pub fn of<'a>(map: &Map, chart: &Chart<'a>, focus: &Focus) -> Result<MapSites<'a>, Error> {
    let (seam, is_few) = (focus.seam, chart.sites.len() <= MOST_NAMED);
    let ends = ends(&chart.subject, focus).into_iter().flatten().zip([Symbol::Start, Symbol::End]);
    let mut points = Vec::from_iter(ends.map(|(at, symbol)| MapSite { at, symbol: Some(symbol), name: "" }));
    let (end_count, mut areas) = (points.len(), Vec::new());
    for site in chart.sites {
        let runs = map.runs(from_ref(site), None)?;
        let is_area = runs.iter().map(Run::len).sum::<usize>() > 1;
        if is_area {
            memory::push(&mut areas, site)?;
        }
        if !is_few && (is_area || chart.sites.len() > MOST_DOTS) {
            continue;
        }
        let Some(at) = middle(&runs, seam.cols).map(|cell| seam.centre(cell)) else { continue };
        let name = if site.typed || !is_few { "" } else { &site.name };
        match points[..end_count].iter_mut().find(|end| end.at == at && end.name.is_empty()) {
            Some(end) => end.name = name,
            None => {
                let symbol = (!is_area).then_some(if is_few { Symbol::Place } else { Symbol::Dot });
                points.push(MapSite { at, symbol, name });
            }
        }
    }
    Ok(MapSites { points, areas: outlines(map, &areas, focus)? })
}

/// The start and the end, in a picture that has only one of each.
fn ends(subject: &Subject, Focus { seam, .. }: &Focus) -> Option<[Point; 2]> {
    match *subject {
        Subject::Score { positions, .. } => {
            Some([positions.first()?, positions.last()?].map(|&at| seam.position(at)))
        }
        Subject::Routes(all @ [best, ..]) if all.len() == 1 || are_alternatives(all) => {
            Some([best.vertices().first()?, best.vertices().last()?].map(|&cell| seam.centre(cell)))
        }
        _ => None,
    }
}

/// The cell that is nearest to the centroid.
fn middle(runs: &[Run], cols: usize) -> Option<Cell> {
    let cells = || runs.iter().cloned().flatten().map(|index| (index / cols, index % cols));
    let add = |(rows, cols, count), (row, col)| (rows + row, cols + col, count + 1);
    let (rows, cols, count): (usize, usize, usize) = cells().fold((0, 0, 0), add);
    cells().min_by_key(|cell| cell.0.abs_diff(rows / count) + cell.1.abs_diff(cols / count))
}

/// The rings of each site. They go round blocks of cells, none of which is much smaller than a pixel.
fn outlines(map: &Map, sites: &[&Site], focus: &Focus) -> Result<Vec<Vec<Vec<Point>>>, Error> {
    if sites.is_empty() {
        return Ok(Vec::new());
    }
    let [(left, top), (right, bottom)] = focus.positions.0;
    let (first, size) = ((top as usize, left as usize), focus.positions.size());
    let mut block = (size.0.max(size.1) / Window::MOST_PIXELS.0).ceil().max(1.0) as usize;
    let mut blocks =
        Blocks::new(((bottom as usize - first.0) / block + 1, (right as usize - first.1) / block + 1))?;
    // The first site to have a cell owns it, so it is painted last.
    for (index, &site) in sites.iter().enumerate().rev() {
        for (row, span) in map.runs(from_ref(site), None)?.into_iter().flat_map(|run| focus.seam.spans(run)) {
            let owners = &mut blocks.owners[(row - first.0) / block * blocks.shape.1..];
            owners[(span.start - first.1) / block..=(span.end - 1 - first.1) / block].fill(index + 1);
        }
    }
    while blocks.corners() > MOST_CORNERS {
        (blocks, block) = (blocks.halved()?, 2 * block);
    }
    let position = |(col, row): Corner| {
        (
            ((first.1 + col as usize * block) as f64).min(right),
            ((first.0 + row as usize * block) as f64).min(bottom),
        )
    };
    let ring = |corners: Vec<Corner>| {
        let bends = |&index: &usize| polygons::is_bend(&corners, index);
        (0..corners.len()).filter(bends).map(|index| position(corners[index])).collect()
    };
    let traced = polygons::trace(blocks.shape, |index| blocks.owners[index].checked_sub(1))?;
    Ok(traced.into_values().map(|polygons| polygons.into_iter().flatten().map(ring).collect()).collect())
}

/// A grid of the sites' numbers from 1, with 0 where there is none.
struct Blocks {
    shape: (usize, usize),
    owners: Vec<usize>,
}

impl Blocks {
    fn new(shape: (usize, usize)) -> Result<Self, Error> {
        Ok(Self { shape, owners: memory::zeroed(shape.0 * shape.1)? })
    }

    /// The owners of the four blocks that meet at the top-left corner of a block, row after row.
    fn around(&self, row: usize, col: usize) -> [usize; 4] {
        let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        [(above, left), (above, col), (row, left), (row, col)].map(|(row, col)| {
            if row < self.shape.0 && col < self.shape.1 { self.owners[row * self.shape.1 + col] } else { 0 }
        })
    }

    /// How many corners all the outlines have.
    fn corners(&self) -> usize {
        let bends = |[a, b, c, d]: [usize; 4]| {
            // Each block is listed with its two neighbours and the block opposite it.
            let is_corner = |[own, one, other, opposite]: [usize; 4]| {
                own != 0 && (own != one && own != other || own == one && own == other && own != opposite)
            };
            [[a, b, c, d], [b, a, d, c], [c, a, d, b], [d, b, c, a]]
                .into_iter()
                .filter(|&all| is_corner(all))
                .count()
        };
        (0..=self.shape.0)
            .flat_map(|row| (0..=self.shape.1).map(move |col| bends(self.around(row, col))))
            .sum()
    }

    /// Merges each four blocks into one, which goes to the first site among them.
    fn halved(&self) -> Result<Self, Error> {
        let mut half = Self::new((self.shape.0.div_ceil(2), self.shape.1.div_ceil(2)))?;
        for (index, owner) in half.owners.iter_mut().enumerate() {
            let four = self.around(index / half.shape.1 * 2 + 1, index % half.shape.1 * 2 + 1);
            *owner = four.into_iter().filter(|&owner| owner != 0).min().unwrap_or(0);
        }
        Ok(half)
    }
}
