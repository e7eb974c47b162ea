//! Sweeps from the top and from the bottom at once, meeting in the middle row.
//!
//! Applies to: one heading, no step over a row, and paths from the first row to the last.

use super::{Acyclic, ByRows, Order};
use crate::model::error::Error;
use crate::result::path::Path;
use crate::sys::threads;
use crate::task::Task;
use crate::task::extent::Extent;
use crate::task::graph::{Graph, Sources};
use crate::task::stencil::Stencil;

/// The best path with its gain if there is one, and what was read on the way.
type Met<T> = (Option<(Path, T)>, Extent);

/// `None` if it does not apply. That depends on the problem alone, so one thread finds the same path as two.
pub(crate) fn halves<T: ByRows>(task: &Task, whole: &Acyclic<T>) -> Result<Option<Met<T>>, Error> {
    let (stencil, Order::Rows(frame)) = (whole.graph.stencil, whole.order) else { return Ok(None) };
    let rows = frame.axes(stencil.shape).0;
    if stencil.headings() > 1
        || frame.axes(stencil.span()).0 > 1
        || !frame.endpoints(&task.starts)?.is_top_or_on_it()
        || !frame.flipped().endpoints(&task.ends)?.is_top_or_on_it()
    {
        return Ok(None);
    }
    let (against, quiet) = (Stencil::new(task, true)?, whole.options.without_progress());
    let against = Graph::new(&against, Sources::Places(&task.ends));
    let middle = rows / 2;
    let upper = Acyclic { ends: None, until: Some(middle), ..*whole };
    let lower = Acyclic {
        graph: &against,
        order: Order::Rows(frame.flipped()),
        until: Some(rows - 1 - middle),
        options: &quiet,
        ..upper
    };
    let swept = threads::try_map(whole.options.threads(), 2, |half| [&upper, &lower][half].sweep())?;
    let (upper, lower) = (&swept[0], &swept[1]);
    let extent = Extent {
        values: upper.extent.values.joined(lower.extent.values),
        prices: upper.extent.prices.joined(lower.extent.prices),
        ..upper.extent
    };

    let sums =
        upper.last.iter().zip(&lower.last).enumerate().filter(|(_, (a, b))| a.is_real() && b.is_real());
    let states = sums.map(|(col, (&a, &b))| (a + b, stencil.state(frame.original(rows, (middle, col)), 0)));
    let best = states
        .fold(None, |best, other| if whole.graph.ends_better(other, best) { Some(other) } else { best });
    let Some((gain, state)) = best else { return Ok(Some((None, extent))) };
    let mut path = upper.links.walk_back(state)?.reversed();
    lower.links.walk_back(state)?.runs().try_for_each(|(step, count)| path.go(step, count))?;
    Ok(Some((Some((path, gain)), extent)))
}
