//! Best path with four moves through a maze or a small grid: dynamic programming over its junctions.
//!
//! Each corridor is contracted to one edge. A Lagrangian bound then gives each choice at each junction a *reduced
//! cost*. A path whose reduced costs exceed the gap between the bound and the incumbent cannot be better, so a sweep
//! over the junctions drops most states. It keeps a beam of the rest, and the beam doubles until it drops no state
//! that could be better. The sweeps alternate in direction, and each gives the next a bound on the cost ahead.
//!
//! Applies to: any values, walls and endpoints. Time: exponential in the corridors that cross the grid; past
//! 25 of those it gives only the bound. Memory: 4 bytes for each state that is kept, up to about 1 GB.

mod corridors;
mod cuts;
mod order;
mod sweep;

use bestpath_base::memory;
use corridors::{EXITS, Junction};
use cuts::Multipliers;
use sweep::{SLOTS, Sweep};

use super::grid_graph::GridGraph;
use super::incumbent::Incumbent;
use super::path_edges::PathEdges;
use crate::model::error::Error;
use crate::model::number::Number;

/// With more junctions, tuning takes seconds, which are better spent on the bound of `lagrangian`.
const MAX_JUNCTIONS: usize = 12_000;
/// The budget for tuning, in sweeps times junctions.
const TUNING_WORK: usize = 600_000;
const FEWEST_SWEEPS: usize = 400;
const MOST_SWEEPS: usize = 1500;
/// The shares of the time by which tuning and the whole method must stop.
const TUNING_SHARE: f64 = 0.3;
const TIME_SHARE: f64 = 0.8;
const MAX_BEAM: usize = 1 << 20;

pub(super) fn solve(graph: &GridGraph, incumbent: &mut Incumbent) -> Result<(), Error> {
    // This covers all the tables that have an entry for each junction.
    memory::check(2048 * graph.len().min(MAX_JUNCTIONS) as u128)?;
    let Some(junctions) = corridors::contract(graph, MAX_JUNCTIONS) else { return Ok(()) };
    let (mut multipliers, began) = (Multipliers::new(&junctions), incumbent.clock.used());
    let share = |share: f64| began + share * (1.0 - began);
    multipliers.tune((TUNING_WORK / junctions.len()).clamp(FEWEST_SWEEPS, MOST_SWEEPS), || {
        incumbent.keep_going(share(TUNING_SHARE))
    })?;
    let costs = multipliers.reduced_costs();
    incumbent.offer_bound(costs.bound.into());
    let Some(mut order) = order::find(&junctions, SLOTS).filter(|_| costs.bound.is_finite()) else {
        return Ok(());
    };

    let mut sweep = Sweep::new(&junctions, &order, &costs)?;
    order.reverse();
    let mut back = Sweep::new(&junctions, &order, &costs)?;
    let (mut beam, mut took, until) = (1, 0.0, share(TIME_SHARE));
    // A round takes up to twice as long as the one before, and one that is cut short gives nothing.
    while beam <= MAX_BEAM && incumbent.keep_going(until - took) {
        let (started, to_win) = (incumbent.clock.used(), if graph.exact.is_empty() { 0.0 } else { 1.0 });
        let most = costs.bound - incumbent.gain.to_f64() - to_win;
        let outcome = match incumbent.gain {
            Number::Int(_) => sweep.run::<i64>(beam, most, || incumbent.keep_going(until))?,
            Number::Float(_) => sweep.run::<f64>(beam, most, || incumbent.keep_going(until))?,
        };
        let Some(outcome) = outcome else { break };
        if let Some(sides) = outcome.sides {
            incumbent.offer(graph, path(graph, &junctions, &sides)?);
        }
        // Only a path that the beam dropped can still beat the incumbent.
        match costs.bound - outcome.lost {
            best_lost if best_lost < incumbent.gain.to_f64() + to_win => incumbent.mark_optimal(),
            best_lost => incumbent.offer_bound(best_lost.into()),
        }
        back.raise_floors(&sweep, &outcome.least);
        std::mem::swap(&mut sweep, &mut back);
        (beam, took) = (2 * beam, incumbent.clock.used() - started);
    }
    Ok(())
}

fn path(graph: &GridGraph, junctions: &[Junction], sides: &[u8]) -> Result<Vec<u32>, Error> {
    let mut edges = PathEdges::empty(graph, [0; 2])?;
    for (at, (junction, used)) in junctions.iter().zip(sides).enumerate() {
        let index = graph.index(junction.cell);
        for (exit, _) in junction.exits().filter(|(exit, corridor)| used >> exit & 1 == 1 && corridor.to > at)
        {
            corridors::steps(graph, index, exit)
                .for_each(|(index, direction)| edges.toggle(graph, index, direction));
        }
        (0..2).filter(|role| used >> (EXITS + role) & 1 == 1).for_each(|role| edges.terminals[role] = index);
    }
    edges.path(graph)
}
