//! The cells that matter to a path with state: keys, doors, places to visit, broken walls and cells visited twice.

use std::collections::{BTreeSet, HashSet};

use bestpath::{Cell, Grid, Rules};
use bestpath_base::memory;

use super::Picture;
use super::heatmap::Rgb;
use super::layout::Viewport;
use super::marks::{ALTERNATIVES, CLEARANCE};
use super::route::badge;
use super::scene::{INK, Point, Shape, WHITE};
use crate::Error;

/// More badges of one kind than this would hide the grid, so the rest are left out.
const MOST_BADGES: usize = 600;

/// A key or a door has its number, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Annotation {
    /// This and the next two come from [`RouteMarks`](super::RouteMarks). Only text shows them cell by cell.
    Clearance,
    /// The index of its style.
    Alternative(u8),
    Vertex,
    Revisit,
    Visit,
    Door(u8),
    Key(u8),
    BrokenWall,
}

impl Annotation {
    /// The keys, doors and places to visit of some rules, and the walls among the cells of a path.
    pub fn all(
        grid: &Grid,
        rules: &Rules,
        path: impl Iterator<Item = Cell>,
    ) -> Result<Vec<(Cell, Self)>, Error> {
        let locks = (1..)
            .zip(rules.keys())
            .flat_map(|(number, (key, door))| [(key, Self::Key(number)), (door, Self::Door(number))]);
        let is_wall = |&cell: &Cell| {
            grid.is_wall(cell) || grid.get(cell).is_some_and(|value| value.to_f64().is_infinite())
        };
        let mut all = memory::collect(path.filter(is_wall).map(|cell| (cell, Self::BrokenWall)))?;
        for (region, annotation) in locks.chain(rules.visits().iter().map(|region| (region, Self::Visit))) {
            region
                .cells(grid, rules.goal())?
                .into_iter()
                .try_for_each(|cell| memory::push(&mut all, (cell, annotation)))?;
        }
        Ok(all)
    }

    /// The same kind of annotation, as the legend shows it.
    fn kind(self) -> Self {
        match self {
            Self::Key(_) => Self::Key(0),
            Self::Door(_) => Self::Door(0),
            other => other,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Key(_) => "key",
            Self::Door(_) => "door",
            Self::Visit => "to visit",
            Self::BrokenWall => "broken wall",
            Self::Revisit => "visited again",
            Self::Clearance => "clearance",
            Self::Alternative(index) => ALTERNATIVES[usize::from(index)].0,
            Self::Vertex => "straight line",
        }
    }

    /// Its character in a terminal.
    pub(super) fn letter(self) -> char {
        match self {
            Self::Key(_) => 'k',
            Self::Door(_) => 'd',
            Self::Visit => 'v',
            Self::BrokenWall => 'x',
            Self::Revisit => '*',
            Self::Clearance => '~',
            Self::Alternative(index) => ALTERNATIVES[usize::from(index)].1,
            Self::Vertex => 'o',
        }
    }

    pub(super) fn paint(self, at: Point, shapes: &mut Vec<Shape>) {
        let numbered = |number: u8| if number > 0 { number.to_string() } else { String::new() };
        let (size, radius, fill, text, colour): (f32, f32, Rgb, _, _) = match self {
            Self::Key(number) => (14.0, 7.0, [255, 200, 30], numbered(number), INK),
            Self::Door(number) => (14.0, 2.0, [130, 75, 20], numbered(number), WHITE),
            Self::Visit => (12.0, 6.0, [20, 110, 230], String::new(), WHITE),
            Self::BrokenWall => (13.0, 2.0, [200, 20, 20], "x".into(), WHITE),
            Self::Revisit => (6.0, 3.0, [130, 50, 200], String::new(), WHITE),
            Self::Clearance => return shapes.push(Shape::centred(at, (16.0, 16.0), 3.0, CLEARANCE)),
            Self::Alternative(index) => {
                return shapes.push(Shape::centred(at, (16.0, 4.0), 2.0, ALTERNATIVES[usize::from(index)].2));
            }
            Self::Vertex => return shapes.push(Shape::centred(at, (16.0, 2.0), 1.0, INK)),
        };
        badge(at, (size, size), radius, fill, shapes);
        shapes.extend((!text.is_empty()).then_some(Shape::Text { at, size: 10.0, colour, text }));
    }
}

impl Picture<'_> {
    /// The annotations that were given, and the cells that the path comes back to or stays in. Of two in one cell, the
    /// more important comes later.
    pub(super) fn all_annotations(&self) -> Vec<(Cell, Annotation)> {
        let Some(given) = self.annotations else { return Vec::new() };
        let (mut seen, (rows, cols)) = (HashSet::new(), self.grid.shape());
        let again = self
            .positions()
            .filter(|&at| !seen.insert(at))
            .map(|(row, col)| ((row as usize, col as usize), Annotation::Revisit));
        let mut all: Vec<_> =
            again.chain(given.iter().copied()).filter(|(cell, _)| cell.0 < rows && cell.1 < cols).collect();
        all.sort_unstable_by_key(|&(cell, annotation)| (annotation, cell));
        all.dedup();
        all
    }
}

/// The kinds among some annotations, in the order of a legend.
pub(super) fn kinds(annotations: &[(Cell, Annotation)]) -> impl Iterator<Item = Annotation> + use<> {
    let kinds: BTreeSet<_> = annotations.iter().map(|(_, annotation)| annotation.kind()).collect();
    let mut kinds: Vec<_> = kinds.into_iter().rev().collect();
    // The later routes stand together, and go by their numbers.
    kinds.split_mut(|kind| !matches!(kind, Annotation::Alternative(_))).for_each(<[_]>::reverse);
    kinds.into_iter()
}

/// Paints the annotations, and returns their kinds.
pub(super) fn paint(
    picture: &Picture,
    view: &Viewport,
    shapes: &mut Vec<Shape>,
) -> impl Iterator<Item = Annotation> + use<> {
    let all = picture.all_annotations();
    // Where cells show their values, a badge sits in a corner of its cell.
    let aside = if view.labels.is_some() { 0.32 * view.cell_size.0 } else { 0.0 };
    for same in all.chunk_by(|a, b| a.1 == b.1) {
        // Badges that would mostly cover each other are drawn once.
        let mut taken = HashSet::new();
        let centres = same.iter().map(|&((row, col), _)| view.centre((row as isize, col as isize)));
        for (x, y) in
            centres.filter(|(x, y)| taken.insert(((x / 9.0) as i32, (y / 9.0) as i32))).take(MOST_BADGES)
        {
            same[0].1.paint(
                (x + aside, if same[0].1 == Annotation::Revisit { y + aside } else { y - aside }),
                shapes,
            );
        }
    }
    kinds(&all)
}
