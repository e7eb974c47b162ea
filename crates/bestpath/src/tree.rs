//! The best paths between some sources and every cell.

use std::borrow::Cow;
use std::ops::Range;

use bestpath_base::memory;

use crate::input::endpoints::{Endpoints, check_place};
use crate::input::range::SumBounds;
use crate::input::{Found, clearance};
use crate::model::error::{Error, Role};
use crate::model::grid::{Cell, Grid};
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::place::Place;
use crate::model::rules::Rules;
use crate::model::wrap::Wrap;
use crate::result::predecessors::{Predecessors, SOURCE};
use crate::result::solution::{Method, Solution};
use crate::result::state_tree::StateTree;
use crate::result::tree_links::TreeLinks;
use crate::solve::Answer;
use crate::solve::surface::Surface;
use crate::verify::Verifier;

/// A [`Field`](crate::Field) without its copy of the grid, for a caller who keeps the grid anyway.
/// [`Search::tree`](crate::Search::tree) makes it.
#[derive(Clone, Debug)]
pub struct PathTree {
    pub(crate) surface: Surface,
    pub(crate) links: TreeLinks,
    pub(crate) sources: Vec<Cell>,
    /// If the search went on from given totals, the total of each source. The sources are then sorted.
    pub(crate) source_totals: Vec<f64>,
    /// Whether the search ran against the moves, so that the paths end at the sources.
    pub(crate) backward: bool,
    pub(crate) minimises: bool,
    pub(crate) exact: bool,
    pub(crate) method: Method,
    pub(crate) bounds: SumBounds,
    /// The walls with the clearance, which a copy of some rows of the grid would not give. It is empty without one.
    pub(crate) walls: Vec<bool>,
}

impl PathTree {
    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.links.shape()
    }

    /// As [`Field::totals`](crate::Field::totals).
    pub fn totals(&self) -> &[f64] {
        &self.surface.totals
    }

    /// As [`Field::sources`](crate::Field::sources).
    pub fn sources(&self) -> &[Cell] {
        &self.sources
    }

    /// The rows that a path can touch. A copy of these rows of the grid is enough for [`path`](Self::path).
    pub fn reached_rows(&self) -> Range<usize> {
        if self.links.wrap().rows() { 0..self.shape().0 } else { self.surface.reached_rows.clone() }
    }

    /// As [`Field::nearest`](crate::Field::nearest).
    pub fn nearest(&self) -> Result<Vec<isize>, Error> {
        match &self.links {
            TreeLinks::Table(table) => self.nearest_by_table(table),
            TreeLinks::States(tree) => {
                let mut labels = memory::filled(self.totals().len(), -1)?;
                self.sources
                    .iter()
                    .enumerate()
                    .rev()
                    .for_each(|(label, &cell)| labels[self.index(cell)] = label as isize);
                let label = |cell| labels.get(self.index(cell)).copied();
                Ok(memory::collect(tree.sources()?.map(|source| source.and_then(label).unwrap_or(-1)))?)
            }
        }
    }

    fn nearest_by_table(&self, table: &Predecessors) -> Result<Vec<isize>, Error> {
        let Predecessors { codes, edges, .. } = table;
        let mut labels = memory::filled(codes.len(), -1)?;
        for (label, &cell) in self.sources.iter().enumerate().rev() {
            let state = self.index(cell) * edges.len();
            if codes[state] == SOURCE {
                labels[state] = label as isize;
            }
        }
        table.label_by_source(&mut labels)?;
        for (index, total) in self.totals().iter().enumerate() {
            labels[index] = if total.is_nan() { -1 } else { labels[self.best_state(table, index)] };
        }
        labels.truncate(self.totals().len());
        labels.shrink_to_fit();
        Ok(labels)
    }

    /// The first step from a cell toward its source. A source has none, and nor has a cell without a total.
    #[inline]
    pub fn step_toward_source(&self, cell: Cell) -> Option<Offset> {
        let (rows, cols) = self.shape();
        let index = (cell.0 < rows && cell.1 < cols).then(|| self.index(cell))?;
        let step = match &self.links {
            TreeLinks::Table(table) => table.step_into(self.best_state(table, index), cell),
            TreeLinks::States(tree) => tree.steps_back(cell).next(),
        };
        step.filter(|_| !self.totals()[index].is_nan()).map(|(down, right)| (-down, -right))
    }

    /// As [`Field::path_among`](crate::Field::path_among). The path is verified on the `grid` and the
    /// `rules`, which must be those of the search.
    pub fn path(&self, grid: Grid, rules: &Rules, places: &[Place]) -> Result<Option<Solution>, Error> {
        if grid.shape() != self.shape() {
            return Err(Error::Shape("the grid does not have the shape of the one that was searched".into()));
        }
        rules.check_on(&grid)?;
        self.check_places(places)?;
        let grid = clearance::apply(grid, &self.walls);
        let cells = Endpoints::on(places, &grid, self.minimises)?;
        let Some(found) = self.trace(&cells, rules.has_state())? else { return Ok(None) };
        let mut verifier = Verifier::new(&grid, rules, self.exact);
        if self.backward {
            (verifier.starts, verifier.ends) = (places, rules.ends());
        } else if self.source_totals.is_empty() {
            (verifier.starts, verifier.ends) = (rules.starts(), places);
        } else {
            let source = self.sources.binary_search(&found.path.start());
            let source =
                source.map_err(|_| Error::Internal("a path begins in a cell with no total".into()))?;
            (verifier.starts, verifier.ends) = (&[Place::Any], places);
            verifier.initial_total = Some(self.source_totals[source]);
        }
        let answer = Answer { found, method: self.method, bounds: self.bounds, upper_bound: None };
        answer.verified_by(&verifier).map(Some)
    }

    /// As [`path`](Self::path), for a stored tree whose grid is lost. The path cannot be verified, and a
    /// float total may differ in its last digits.
    pub fn unverified_path(&self, places: &[Place]) -> Result<Option<Solution>, Error> {
        self.check_places(places)?;
        let may_revisit = matches!(self.links, TreeLinks::States(_));
        let Some(found) = self.trace(&Endpoints::new(places, self.shape())?, may_revisit)? else {
            return Ok(None);
        };
        let total = found.gain.negate_if(self.minimises).checked()?;
        let (path, method, rounding) = (found.path, self.method, self.bounds.rounding(total));
        Ok(Some(Solution {
            path,
            total,
            bound: total,
            method,
            rounding,
            history: None,
            reached: true,
            line: None,
        }))
    }

    fn check_places(&self, places: &[Place]) -> Result<(), Error> {
        let role = if self.backward { Role::Start } else { Role::End };
        places.iter().try_for_each(|place| check_place(role, place, self.shape()))
    }

    fn trace(&self, cells: &Endpoints, may_revisit: bool) -> Result<Option<Found>, Error> {
        let gains =
            cells.cells().map(|cell| self.index(cell)).filter_map(|index| Some((index, self.gain(index)?)));
        let Some((index, gain)) = gains.reduce(|best, other| if other.1 > best.1 { other } else { best })
        else {
            return Ok(None);
        };
        let (path, has_headings) = match &self.links {
            TreeLinks::Table(table) => {
                (table.walk_back(self.best_state(table, index))?, table.edges.len() > 1)
            }
            TreeLinks::States(tree) => (tree.walk_back((index / tree.shape.1, index % tree.shape.1))?, true),
        };
        // Turning by way of a loop is never cheaper, but it can be as cheap.
        let path = if has_headings && !may_revisit && self.method != Method::Acyclic {
            path.without_loops()?
        } else {
            path
        };
        Ok(Some(Found { path: if self.backward { path } else { path.reversed() }, gain }))
    }

    fn gain(&self, index: usize) -> Option<Number> {
        let total = Some(self.surface.totals[index]).filter(|total| !total.is_nan())?;
        let total = if self.exact { Number::Int(total as i128) } else { Number::Float(total) };
        Some(self.surface.exact.get(index).map_or(total.negate_if(self.minimises), |&gain| gain.into()))
    }

    #[inline]
    fn index(&self, (row, col): Cell) -> usize {
        row * self.shape().1 + col
    }

    #[inline]
    fn best_state(&self, table: &Predecessors, index: usize) -> usize {
        index * table.edges.len() + self.surface.headings.get(index).map_or(0, |&heading| heading.into())
    }

    /// Lends all that the tree holds, in order to store it.
    pub fn parts(&self) -> TreeParts<'_> {
        let Self { surface, links, bounds, .. } = self;
        let own = match links {
            TreeLinks::Table(table) => TreeParts {
                edges: table.edges.clone(),
                codes: table.codes[..].into(),
                ..TreeParts::default()
            },
            TreeLinks::States(tree) => TreeParts {
                parents: tree.parents[..].into(),
                steps: tree.steps[..].into(),
                nodes: tree.nodes[..].into(),
                ..TreeParts::default()
            },
        };
        TreeParts {
            shape: links.shape(),
            wrap: links.wrap(),
            totals: surface.totals[..].into(),
            exact_gains: surface.exact[..].into(),
            headings: surface.headings[..].into(),
            sources: self.sources[..].into(),
            source_totals: self.source_totals[..].into(),
            backward: self.backward,
            minimises: self.minimises,
            exact: self.exact,
            method: Some(self.method),
            sum_bounds: (bounds.cells, bounds.gain, bounds.loss),
            walls: self.walls[..].into(),
            ..own
        }
    }

    /// Puts a stored tree together again, and fails if its parts do not fit each other.
    pub fn from_parts(parts: TreeParts) -> Result<Self, Error> {
        let TreeParts {
            shape, wrap, edges, backward, minimises, exact, sum_bounds: (cells, gain, loss), ..
        } = parts;
        let tree = Self {
            surface: Surface {
                totals: parts.totals.into(),
                exact: parts.exact_gains.into(),
                headings: parts.headings.into(),
                reached_rows: 0..shape.0,
            },
            links: if parts.nodes.is_empty() {
                TreeLinks::Table(Predecessors { shape, wrap, edges, codes: parts.codes.into() })
            } else {
                let (parents, steps, nodes) = (parts.parents.into(), parts.steps.into(), parts.nodes.into());
                TreeLinks::States(StateTree { shape, wrap, parents, steps, nodes })
            },
            sources: parts.sources.into(),
            source_totals: parts.source_totals.into(),
            backward,
            minimises,
            exact,
            method: parts.method.unwrap_or(Method::Dijkstra),
            bounds: SumBounds { cells, gain, loss },
            walls: parts.walls.into(),
        };
        let Surface { totals, exact, headings, .. } = &tree.surface;
        let links_fit = match &tree.links {
            TreeLinks::Table(table) => {
                table.is_consistent()
                    && headings.iter().all(|&heading| usize::from(heading) < table.edges.len())
            }
            TreeLinks::States(states) => states.is_consistent(),
        };
        let fits = links_fit
            && totals.len() == shape.0 * shape.1
            && [exact.len(), headings.len(), tree.walls.len()]
                .iter()
                .all(|&len| len == 0 || len == totals.len())
            && tree.sources.iter().all(|cell| cell.0 < shape.0 && cell.1 < shape.1)
            && [0, tree.sources.len()].contains(&tree.source_totals.len());
        if fits {
            Ok(tree)
        } else {
            Err(Error::Shape("the stored field is damaged: its parts do not fit each other".into()))
        }
    }
}

/// All that a [`PathTree`] holds. A later release may add parts, whose defaults then suit an older tree.
///
/// A *state* is a cell with a *heading*, which tells apart the ways to enter the cell where the next step
/// depends on them. States are numbered cell by cell, and most trees have one heading.
///
/// A tree with many states in a cell has no edges and no codes. It lists the states on its paths as *nodes*.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TreeParts<'a> {
    /// The number of rows and of columns.
    pub shape: (usize, usize),
    /// The sides that are joined.
    pub wrap: Wrap,
    /// For each heading, the ways into it: the step, and the heading before that step.
    pub edges: Vec<Vec<(Offset, usize)>>,
    /// For each state: 0 if it is not reached, 1 at a source, or else 2 plus the index of the edge into it.
    pub codes: Cow<'a, [u16]>,
    /// For each node, the number of its parent, or 0 at a source. Nodes are numbered from 1, parents first.
    pub parents: Cow<'a, [u32]>,
    /// For each node, the step from its parent.
    pub steps: Cow<'a, [[i8; 2]]>,
    /// For each cell, the node in which its best path ends, or 0.
    pub nodes: Cow<'a, [u32]>,
    /// The best total at each cell.
    pub totals: Cow<'a, [f64]>,
    /// If some integer total is too large for `f64`, all of them, negated under min.
    pub exact_gains: Cow<'a, [i128]>,
    /// If there are several headings, that of each cell's best state.
    pub headings: Cow<'a, [u8]>,
    /// The cells that the search began from.
    pub sources: Cow<'a, [Cell]>,
    /// If the search went on from given totals, that of each source.
    pub source_totals: Cow<'a, [f64]>,
    /// Whether the paths end at the sources.
    pub backward: bool,
    /// Whether the goal is min.
    pub minimises: bool,
    /// Whether the totals are integers.
    pub exact: bool,
    /// The method that ran. The default is Dijkstra's.
    pub method: Option<Method>,
    /// The most cells of a path, and the most that one step gains and loses. They give the rounding.
    pub sum_bounds: (f64, f64, f64),
    /// With a clearance, whether each cell is a wall or is closed by it.
    pub walls: Cow<'a, [bool]>,
}
