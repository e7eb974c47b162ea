//! The best path to each cell, where a cell has many states.
//!
//! Only the states that lie on some cell's best path are kept, as the nodes of a tree.

use bestpath_base::memory;

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::offsets::Offset;
use crate::model::wrap::Wrap;
use crate::result::path::Path;

/// Nodes are numbered from 1, and a node comes after its parent.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateTree {
    pub shape: (usize, usize),
    pub wrap: Wrap,
    /// For each node, its parent, or 0 at a source.
    pub parents: Vec<u32>,
    /// For each node, the step from its parent, as rows down and then columns right.
    pub steps: Vec<[i8; 2]>,
    /// For each cell, the node in which its best path ends, or 0 if it has none.
    pub nodes: Vec<u32>,
}

impl StateTree {
    pub fn new(shape: (usize, usize), wrap: Wrap) -> Result<Self, Error> {
        Ok(Self { shape, wrap, nodes: memory::zeroed(shape.0 * shape.1)?, ..Self::default() })
    }

    pub fn add_root(&mut self) -> Result<u32, Error> {
        self.add_child(0, (0, 0))
    }

    pub fn add_child(&mut self, parent: u32, (down, right): Offset) -> Result<u32, Error> {
        let (Ok(down), Ok(right)) = (down.try_into(), right.try_into()) else {
            return Err(Error::Rules(
                "a field with state takes moves of at most 127 cells; solve for one path instead".into(),
            ));
        };
        memory::push(&mut self.parents, parent)?;
        memory::push(&mut self.steps, [down, right])?;
        self.parents
            .len()
            .try_into()
            .map_err(|_| Error::TooLarge { limit: u32::MAX as usize, unit: "states" })
    }

    pub fn set_node_of(&mut self, (row, col): Cell, node: u32) {
        self.nodes[row * self.shape.1 + col] = node;
    }

    /// The steps of a cell's best path, from the last to the first.
    pub fn steps_back(&self, (row, col): Cell) -> impl Iterator<Item = Offset> {
        let mut node = self.nodes[row * self.shape.1 + col];
        std::iter::from_fn(move || {
            let index = node.checked_sub(1)? as usize;
            node = self.parents[index];
            (node > 0).then(|| self.steps[index].map(isize::from).into())
        })
    }

    /// The best path to a cell, from there back to its source.
    pub fn walk_back(&self, cell: Cell) -> Result<Path, Error> {
        let mut path = Path::wrapping(cell, self.wrap, self.shape);
        self.steps_back(cell).try_for_each(|(down, right)| path.go((-down, -right), 1))?;
        Ok(path)
    }

    /// For each cell, the cell where its best path begins, if it has a path.
    pub fn sources(&self) -> Result<impl Iterator<Item = Option<Cell>>, Error> {
        // How far each node is from its root.
        let mut away = memory::zeroed::<[isize; 2]>(self.parents.len() + 1)?;
        for (index, (&parent, step)) in self.parents.iter().zip(&self.steps).enumerate() {
            away[index + 1] = [0, 1].map(|axis| away[parent as usize][axis] + isize::from(step[axis]));
        }
        Ok(self.nodes.iter().enumerate().map(move |(index, &node)| {
            let ([down, right], cell) = (away[node as usize], (index / self.shape.1, index % self.shape.1));
            (node > 0).then(|| self.wrap.step(self.shape, cell, (-down, -right)))
        }))
    }

    /// Whether every number names a node, and no path goes round in a circle, as a stored tree must.
    pub fn is_consistent(&self) -> bool {
        self.shape.0.checked_mul(self.shape.1) == Some(self.nodes.len())
            && self.steps.len() == self.parents.len()
            && self.parents.iter().enumerate().all(|(index, &parent)| parent as usize <= index)
            && self.nodes.iter().all(|&node| node as usize <= self.parents.len())
    }
}
