//! One search that answers many questions.

use crate::engines::surface::Surface;
use crate::model::error::{Error, Role};
use crate::model::grid::Cell;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::place::Place;
use crate::result::links::{Links, SOURCE};
use crate::result::solution::{Method, Solution};
use crate::sys::memory;
use crate::task::endpoints::{Endpoints, check_place};
use crate::task::extent::Scale;

/// The best total between some sources and every cell, with the paths. A [`Search`](crate::Search) makes
/// it, and it needs its grid no longer.
#[derive(Clone, Debug)]
pub struct Field(pub(crate) Parts);

/// All that a field holds, for a front end that stores one.
#[derive(Clone, Debug)]
pub struct Parts {
    /// The totals.
    pub surface: Surface,
    /// The paths.
    pub links: Links,
    /// Where they begin or, if the search ran `backward`, end.
    pub sources: Vec<Cell>,
    /// Whether the search ran against the moves.
    pub backward: bool,
    /// Whether the goal is min.
    pub minimises: bool,
    /// Whether the totals are integers.
    pub exact: bool,
    /// Whether no step can lead back to a cell.
    pub acyclic: bool,
    /// For the rounding.
    pub scale: Scale,
}

impl Field {
    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.0.links.shape
    }

    /// The best total at every cell, row after row, with NaN where no path leads or past the limit.
    /// Integer totals beyond 2⁵³ are rounded here, but not in a [`path`](Self::path).
    pub fn totals(&self) -> &[f64] {
        &self.0.surface.totals
    }

    /// The open cells that the search began from, in the order of their places, and row after row
    /// within one.
    pub fn sources(&self) -> &[Cell] {
        &self.0.sources
    }

    /// For every cell, the index among the [sources](Self::sources) of the one that its best path joins
    /// it to, or -1 where its total is NaN. Each call works it out anew.
    pub fn nearest(&self) -> Result<Vec<isize>, Error> {
        let Parts { links, sources, .. } = &self.0;
        let mut labels = memory::filled(links.codes.len(), -1)?;
        for (label, &(row, col)) in sources.iter().enumerate().rev() {
            let state = (row * links.shape.1 + col) * links.arcs.len();
            if links.codes[state] == SOURCE {
                labels[state] = label as isize;
            }
        }
        links.spread(&mut labels)?;
        for (index, total) in self.totals().iter().enumerate() {
            labels[index] = if total.is_nan() { -1 } else { labels[self.state(index)] };
        }
        labels.truncate(self.totals().len());
        labels.shrink_to_fit();
        Ok(labels)
    }

    /// The best path between the sources and a place, or `None` if no cell of it has a total. From a
    /// cell, that takes time in proportion to the path's length.
    pub fn path(&self, place: impl Into<Place>) -> Result<Option<Solution>, Error> {
        self.path_among(&[place.into()])
    }

    /// The same for the union of some places. Of equally good cells it takes the first.
    pub fn path_among(&self, places: &[Place]) -> Result<Option<Solution>, Error> {
        let Parts { links, backward, minimises, acyclic, scale, .. } = &self.0;
        let role = if *backward { Role::Start } else { Role::End };
        places.iter().try_for_each(|place| check_place(role, place, links.shape))?;
        let cells = Endpoints::new(places, links.shape)?;
        let gains = cells
            .cells()
            .map(|(row, col)| row * links.shape.1 + col)
            .filter_map(|index| Some((index, self.gain(index)?)));
        let Some((index, gain)) = gains.reduce(|best, other| if other.1 > best.1 { other } else { best })
        else {
            return Ok(None);
        };
        let path = links.walk_back(self.state(index))?;
        let path = if links.arcs.len() > 1 && !acyclic { path.without_loops()? } else { path };
        let total = gain.negate_if(*minimises).checked()?;
        Ok(Some(Solution {
            path: if *backward { path } else { path.reversed() },
            total,
            bound: total,
            method: if *acyclic { Method::Acyclic } else { Method::Dijkstra },
            rounding: scale.rounding(total),
        }))
    }

    fn gain(&self, index: usize) -> Option<Number> {
        let Parts { surface, minimises, exact, .. } = &self.0;
        let total = Some(surface.totals[index]).filter(|total| !total.is_nan())?;
        let total = if *exact { Number::Int(total as i128) } else { Number::Float(total) };
        Some(surface.exact.get(index).map_or(total.negate_if(*minimises), |&gain| gain.into()))
    }

    /// The best state of a cell.
    fn state(&self, index: usize) -> usize {
        index * self.0.links.arcs.len()
            + self.0.surface.headings.get(index).map_or(0, |&heading| heading.into())
    }
}

/// Looks into a field.
pub fn parts(field: &Field) -> &Parts {
    &field.0
}

/// The first step from a cell toward its source, by the cell's index. A source has none.
pub fn toward_source(field: &Field, index: usize) -> Option<Offset> {
    let (down, right) = field.0.links.step(field.state(index)).filter(|_| !field.totals()[index].is_nan())?;
    Some((-down, -right))
}

/// Puts a field together again. The parts must be those of one.
pub fn assemble(parts: Parts) -> Field {
    Field(parts)
}
