//! A site, and the questions that jobs ask about its cells.

use std::sync::atomic::AtomicBool;

use bestpath::{Cell, Number};
use bestpath_base::memory;
use bestpath_io::{Error, quote};

use super::footprint::{Footprint, Rasteriser, Run};
use crate::Map;
use crate::vector::Attributes;

/// A point, a feature, or the cells of a raster that have one value. At least one of its cells is open, unless it is an end
/// that a route need only come near.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// Its own name, or else its coordinates as they were typed, or its label.
    pub name: String,
    /// Whether it was given as bare coordinates.
    pub typed: bool,
    /// Its value in a raster, or its number from 1.
    pub label: f64,
    pub footprint: Footprint,
    pub attributes: Attributes,
}

impl Site {
    pub(crate) fn in_cell(name: &str, (row, col): Cell, cols: usize) -> Self {
        let runs = std::iter::once(row * cols + col..row * cols + col + 1).collect();
        Self {
            name: name.into(),
            typed: true,
            footprint: Footprint { runs, ..Footprint::default() },
            ..Self::default()
        }
    }
}

impl Map {
    pub(crate) fn rasteriser<'a>(&self, cancel: Option<&'a AtomicBool>) -> Rasteriser<'a> {
        Rasteriser { rows: 0..self.shape().0, cols: self.shape().1, cancel }
    }

    /// The cells of any of the sites, walls included.
    pub(crate) fn runs(&self, sites: &[Site], cancel: Option<&AtomicBool>) -> Result<Vec<Run>, Error> {
        Ok(self.rasteriser(cancel).runs(sites.iter().map(|site| &site.footprint))?)
    }

    /// A function that tells whether a route may visit a cell.
    pub(crate) fn is_open(&self) -> Result<impl Fn(Cell) -> bool, Error> {
        let grid = self.cleared_grid()?;
        Ok(move |cell| !grid.is_wall(cell) && grid.get(cell) != Some(Number::Float(f64::INFINITY)))
    }

    pub(crate) fn open_cells(&self, runs: &[Run]) -> Result<impl Iterator<Item = Cell>, Error> {
        let (is_open, cols) = (self.is_open()?, self.shape().1);
        let cells = runs.iter().cloned().flatten().map(move |index| (index / cols, index % cols));
        Ok(cells.filter(move |&cell| is_open(cell)))
    }

    /// The first of the sites that has a cell.
    pub(crate) fn site_at<'a>(&self, sites: &'a [Site], (row, col): Cell) -> Result<Option<&'a Site>, Error> {
        let (one_row, index) =
            (Rasteriser { rows: row..row + 1, ..self.rasteriser(None) }, row * self.shape().1 + col);
        for site in sites {
            if one_row.runs([&site.footprint])?.iter().any(|run| run.contains(&index)) {
                return Ok(Some(site));
            }
        }
        Ok(None)
    }

    /// A cell belongs to the first site that has it, so a site is left with none if earlier ones cover it.
    pub(super) fn note_on_covered(
        &self,
        role: &str,
        sites: &[Site],
        cancel: Option<&AtomicBool>,
    ) -> Result<Option<String>, Error> {
        let ((rows, cols), is_open) = (self.shape(), self.is_open()?);
        let mut taken: Vec<bool> =
            memory::zeroed(if sites.len() > 1 { rows * cols } else { return Ok(None) })?;
        let mut covered = Vec::new();
        for site in sites {
            let runs = self.runs(std::slice::from_ref(site), cancel)?;
            if runs
                .iter()
                .cloned()
                .flatten()
                .all(|index| taken[index] || !is_open((index / cols, index % cols)))
            {
                covered.extend(self.open_cells(&runs)?.next().map(|cell| (site, cell)));
            }
            runs.into_iter().for_each(|run| taken[run].fill(true));
        }
        let [(site, cell), others @ ..] = &covered[..] else { return Ok(None) };
        let earlier = self.site_at(sites, *cell)?.unwrap_or(site);
        let others = if others.is_empty() {
            String::new()
        } else {
            format!("; the same holds for {} more", others.len())
        };
        Ok(Some(format!(
            "the {role} {} is in the same cell as {} and has no cell of its own, so it is never the nearest{others}",
            quote(&site.name),
            quote(&earlier.name)
        )))
    }
}
