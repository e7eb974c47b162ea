//! Finds an order of the states in which every step goes forward.

use crate::model::offsets::{LONGEST, Offset};
use crate::model::wrap::Wrap;
use crate::task::frame::Frame;
use crate::task::stencil::{Arc, Stencil};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// Row by row of a frame, and within a row by [`Stage`].
    Rows(Frame),
    /// By the product of a cell's position with this direction. Neither of its parts is 0.
    Slanted(Offset),
}

impl Order {
    pub fn of(stencil: &Stencil) -> Option<Self> {
        let (offsets, wrap) = (|| stencil.steps.iter().map(|step| step.offset), stencil.rules.wrap);
        // A side that wraps matters only if some step goes along it.
        let (span, wraps) = (stencil.span(), (wrap.rows(), wrap.cols()));
        let wraps = (wraps.0 && span.0 > 0, wraps.1 && span.1 > 0);
        let fits = |frame: &Frame| {
            let (rows_wrap, cols_wrap) = frame.axes(wraps);
            let runs =
                || offsets().map(|step| frame.step(step)).filter(|step| step.0 == 0).map(|step| step.1);
            let one_way = runs().all(|right| right > 0) || runs().all(|right| right < 0);
            let simple = if cols_wrap {
                runs().next().is_none()
            } else {
                one_way || runs().all(|right| right.abs() == 1)
            };
            simple && !rows_wrap && offsets().all(|step| frame.step(step).0 >= 0)
        };
        if let Some(frame) = Frame::all().find(fits) {
            return Some(Self::Rows(frame));
        } else if wrap != Wrap::None {
            return None;
        }
        // If there is a direction, the sum of the normals of the two outermost steps is one.
        let parts = || (1..=2 * LONGEST as isize).flat_map(|size| [size, -size]);
        let mut directions = parts().flat_map(|down| parts().map(move |right| (down, right)));
        directions.find(|way| offsets().all(|step| step.0 * way.0 + step.1 * way.1 > 0)).map(Self::Slanted)
    }
}

/// Headings of a row that are worked out together, cell by cell in one direction.
pub(super) struct Stage {
    pub headings: Vec<usize>,
    pub leftward: bool,
}

impl Stage {
    /// Whether an arc into this stage comes from a cell before in the same pass along the row. Such arcs
    /// are tried last.
    pub fn waits(&self, stencil: &Stencil, frame: Frame, arc: &Arc) -> bool {
        frame.step(stencil.steps[arc.step].offset).0 == 0 && self.headings.contains(&arc.from)
    }

    /// First those that only rows above lead to, then those of runs to the right and to the left.
    pub fn all(stencil: &Stencil, frame: Frame) -> Vec<Self> {
        let run = |arc: &Arc| {
            Some(frame.step(stencil.steps[arc.step].offset))
                .filter(|step| step.0 == 0)
                .map(|step| step.1.signum())
        };
        let stage = |way| Self {
            headings: (0..stencil.headings())
                .filter(|&heading| stencil.arcs[heading].iter().find_map(run) == way)
                .collect(),
            leftward: way == Some(-1),
        };
        [None, Some(1), Some(-1)].map(stage).into_iter().filter(|stage| !stage.headings.is_empty()).collect()
    }
}
