//! Finds an order of the states in which every step goes forward.

use crate::graph::automaton::rules::NoReversal;
use crate::graph::stencil::{Edge, Stencil};
use crate::input::orientation::Orientation;
use crate::model::error::Error;
use crate::model::offsets::{LONGEST, MOST_TRACED_MOVES, Offset};
use crate::model::wrap::Wrap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// Row by row of a view of the grid, and within a row by [`RowPass`].
    Rows(Orientation),
    /// By the dot product of a cell with this direction, neither of whose parts is 0.
    Slanted(Offset),
    /// As a depth-first search finishes the states. The moves may go both ways along one axis.
    DepthFirst { two_way_axis: Option<usize> },
}

impl Order {
    /// `None` if a path can loop, or if that is too hard to rule out.
    pub fn of(stencil: &Stencil) -> Option<Self> {
        let axes = stencil.grid().axes();
        if let Some(orientation) =
            Orientation::all().find(|&orientation| axes == 2 && goes_by_rows(stencil, orientation))
        {
            return Some(Self::Rows(orientation));
        } else if stencil.rules.only_rises_or_drops() {
            return Some(Self::DepthFirst { two_way_axis: None });
        } else if stencil.rules.wrap != Wrap::None || axes > 3 || stencil.steps.len() > MOST_TRACED_MOVES {
            return None;
        } else if axes == 2 && stencil.is_symmetric() {
            // This is the usual case, and it needs no search for a direction.
            return None;
        } else if axes == 2
            && let Some(direction) = slant(stencil)
        {
            return Some(Self::Slanted(direction));
        }
        let moves = || {
            stencil
                .steps
                .iter()
                .map(|step| [0, 1, 2].map(|axis| step.parts.get(axis).map_or(0, |&part| part as i128)))
        };
        let unit = |axis: usize, sign| [0, 1, 2].map(|other| if other == axis { sign } else { 0 });
        let two_way_axis = (0..axes)
            .find(|&axis| [1, -1].iter().all(|&sign| moves().any(|parts| parts == unit(axis, sign))));
        let mut others: Vec<_> = moves().collect();
        if let Some(axis) = two_way_axis {
            // A path can undo any step along this axis, so the other moves must advance along the other axes.
            others.retain(|&parts| parts != unit(axis, 1) && parts != unit(axis, -1));
            others.iter_mut().for_each(|parts| parts[axis] = 0);
        }
        share_a_direction(&others).then_some(Self::DepthFirst { two_way_axis })
    }

    /// The axis along which the moves may go both ways.
    fn two_way_axis(self) -> Option<usize> {
        match self {
            Self::Rows(orientation) => Some(orientation.axes((0, 1)).1),
            Self::Slanted(_) => None,
            Self::DepthFirst { two_way_axis } => two_way_axis,
        }
    }

    /// Gives the stencil the headings that this order relies on.
    pub fn prepare(self, stencil: &mut Stencil) -> Result<(), Error> {
        stencil.add_headings(self.two_way_axis())
    }

    /// Whether no path can loop even if it may go straight back, as a path with state may.
    pub fn never_returns(stencil: &Stencil) -> bool {
        let goes_back =
            |order: Self| order.two_way_axis().and_then(|axis| NoReversal::of(stencil, axis)).is_some();
        stencil.rules.only_rises_or_drops() || Self::of(stencil).is_some_and(|order| !goes_back(order))
    }
}

/// Whether no step goes up in this view, and the steps along a row cannot lead back to a cell.
fn goes_by_rows(stencil: &Stencil, orientation: Orientation) -> bool {
    // A side that wraps matters only if some step crosses it.
    let (span, wrap) = (stencil.span(), stencil.rules.wrap);
    let (rows_wrap, cols_wrap) = orientation.axes((wrap.rows() && span.0 > 0, wrap.cols() && span.1 > 0));
    let steps = || stencil.steps.iter().map(|step| orientation.step(step.offset));
    let along_row = || steps().filter(|step| step.0 == 0).map(|step| step.1);
    let one_way = along_row().all(|right| right > 0) || along_row().all(|right| right < 0);
    let cannot_loop = if cols_wrap {
        along_row().next().is_none()
    } else {
        one_way || along_row().all(|right| right.abs() == 1)
    };
    cannot_loop && !rows_wrap && steps().all(|step| step.0 >= 0)
}

/// A direction in which every step on a grid advances. If the steps are short and there is one, the sum of the normals
/// of the two outermost steps is one too, so only short directions are tried.
fn slant(stencil: &Stencil) -> Option<Offset> {
    let parts = || (1..=2 * LONGEST as isize).flat_map(|size| [size, -size]);
    let advances =
        |way: &Offset| stencil.steps.iter().all(|step| step.offset.0 * way.0 + step.offset.1 * way.1 > 0);
    parts().flat_map(|down| parts().map(move |right| (down, right))).find(advances)
}

/// Whether some direction has a positive dot product with every move. If none has, some of the moves add up to
/// a loop. The inequalities are decided by Fourier-Motzkin elimination.
fn share_a_direction(moves: &[[i128; 3]]) -> bool {
    fn eliminate(moves: &[[i128; 3]], axis: usize) -> impl Iterator<Item = [i128; 3]> {
        let with_sign = move |sign| moves.iter().copied().filter(move |parts| parts[axis].signum() == sign);
        let cancel = move |a: [i128; 3]| {
            with_sign(-1).map(move |b| [0, 1, 2].map(|i| b[i] * a[axis] - a[i] * b[axis]))
        };
        with_sign(0).chain(with_sign(1).flat_map(cancel))
    }
    let flat: Vec<_> = eliminate(moves, 2).collect();
    [1, -1].into_iter().any(|sign| eliminate(&flat, 1).all(|parts| parts[0].signum() == sign))
}

/// Headings of a row that are worked out together, cell by cell in one direction.
pub(super) struct RowPass {
    pub headings: Vec<usize>,
    pub leftward: bool,
}

impl RowPass {
    /// Whether an edge into this pass comes from a cell before in the same pass along the row. Such edges
    /// are tried last.
    pub fn waits(&self, stencil: &Stencil, orientation: Orientation, edge: &Edge) -> bool {
        orientation.step(stencil.steps[edge.step].offset).0 == 0 && self.headings.contains(&edge.from)
    }

    /// The passes of a row: the headings that only rows above lead to, then those of steps to the right, and
    /// then those of steps to the left.
    pub fn all(stencil: &Stencil, orientation: Orientation) -> Vec<Self> {
        let run = |edge: &Edge| {
            Some(orientation.step(stencil.steps[edge.step].offset))
                .filter(|step| step.0 == 0)
                .map(|step| step.1.signum())
        };
        let pass = |way| Self {
            headings: (0..stencil.headings())
                .filter(|&heading| stencil.edges[heading].iter().find_map(run) == way)
                .collect(),
            leftward: way == Some(-1),
        };
        [None, Some(1), Some(-1)].map(pass).into_iter().filter(|pass| !pass.headings.is_empty()).collect()
    }
}
