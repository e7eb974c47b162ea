//! Chooses the engine for a problem, and keeps the reason.

use crate::engines::acyclic::Order;
use crate::engines::hard;
use crate::engines::job::Approach;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::moves::Moves;
use crate::model::rules::Cost;
use crate::result::solution::Method;
use crate::task::Task;
use crate::task::extent::{Extent, Scale};
use crate::task::frame::Frame;
use crate::task::graph::{Graph, Sources};
use crate::task::load::{Lane, Spread};
use crate::task::stencil::Stencil;
use crate::task::totals::{EXACT_BELOW, Total};

/// Which method a problem will get, and why.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub(crate) engine: Engine,
    stray: Option<Cell>,
    /// Whether the frontier engine is more than a long shot.
    narrow: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    /// `moves` are those of the rules, less any that cannot fit on the grid.
    Rows {
        moves: Moves,
        frame: Frame,
    },
    /// The only choice for a problem that is not plain.
    General(Approach),
    Parity {
        spread: Spread,
        start: Cell,
    },
    /// The methods to try, in order.
    Hard(&'static [Method], Spread),
}

impl Plan {
    pub(crate) fn new(task: &Task) -> Result<Self, Error> {
        let (rows, cols) = task.grid.shape();
        let narrow = rows.min(cols) <= hard::WIDE;
        let fitting = |(down, right)| {
            if (rows == 1 && down != 0) || (cols == 1 && right != 0) { (0, 0) } else { (down, right) }
        };
        for moves in [task.rules.moves, task.rules.moves.map(fitting)] {
            if let Some(frame) = Frame::of(moves).filter(|_| task.is_plain()) {
                return Ok(Self { engine: Engine::Rows { moves, frame }, stray: None, narrow });
            }
        }

        let spread = match approach(task, &Stencil::new(task, false)?, false)? {
            Ok(approach) => return Ok(Self { engine: Engine::General(approach), stray: None, narrow }),
            Err(extent) => extent.values,
        };
        if let Some(option) = task.rules.extra(Some(&task.grid)) {
            let (sign, shift) = if task.rules.minimises() { ("below", "raise") } else { ("above", "lower") };
            return Err(Error::Rules(format!(
                "values {sign} 0 let a detour pay and these moves can go round in a circle, which is NP-hard and is \
                 not solved with {option}; {shift} the values until none is {sign} 0, make walls of those, use moves \
                 that cannot come back, or use the cost model \"bottleneck\""
            )));
        }
        let four = task.rules.moves == Moves::FOUR;
        let all_gain = four && task.rules.cost == Cost::Cells && spread.lowest >= 0.0 && !spread.walls;
        let terminals = all_gain.then(|| task.sole(&task.starts).zip(task.sole(&task.ends))).flatten();
        let methods: &[Method] = match terminals {
            Some((start, end))
                if (start.0.abs_diff(end.0), start.1.abs_diff(end.1)) == (rows - 1, cols - 1) =>
            {
                return Ok(Self { engine: Engine::Parity { spread, start }, stray: None, narrow });
            }
            Some((start, end)) if start != end => {
                &[Method::Cover, Method::Frontier, Method::Junctions, Method::Windows]
            }
            _ if four => &[Method::Frontier, Method::Walks, Method::Junctions, Method::Windows],
            _ => &[Method::Walks, Method::Search],
        };
        // The promise ends at 2^62, and the slack is for the rounding of the magnitude.
        if task.is_exact() && spread.magnitude() * task.grid.len() as f64 > 2f64.powi(62) * 1.001 {
            return Err(Error::Overflow);
        }
        Ok(Self { engine: Engine::Hard(methods, spread), stray: find_stray(task), narrow })
    }

    /// The method that will run first. On an NP-hard problem another may finish the work, and the
    /// solution names that one.
    pub fn method(&self) -> Method {
        match self.engine {
            Engine::Rows { moves, frame } if frame.moves(moves).intersects(Moves::L | Moves::R) => {
                Method::Scans
            }
            Engine::Rows { .. } => Method::Rows,
            Engine::General(approach) => approach.method(),
            Engine::Parity { .. } => Method::Parity,
            Engine::Hard([Method::Frontier, ..], _) if !self.narrow => Method::Windows,
            Engine::Hard([Method::Walks, next, ..], _) => *next,
            Engine::Hard(methods, _) => methods[0],
        }
    }

    /// Why that method applies, in words for a person.
    pub fn reason(&self) -> &'static str {
        match self.method() {
            Method::Rows => "every move advances one row or column",
            Method::Scans => "the moves never go one of the four ways",
            Method::Acyclic => "the moves cannot lead back to a cell",
            Method::Dijkstra => "no step gains, so a detour never pays",
            Method::Parity | Method::Cover => "every cell gains and there are no walls",
            Method::Frontier => "NP-hard, but the grid is narrow",
            Method::Junctions => "NP-hard, but few corridors cross the grid",
            Method::Walks => "NP-hard, but few cells gain",
            Method::Windows => "NP-hard: detours can pay, and the grid is wide",
            Method::Search => "NP-hard: detours can pay, and the moves go every way",
        }
    }

    /// Whether the problem is NP-hard in general, so that the time limit applies and the result may
    /// be only bounded.
    pub fn is_hard(&self) -> bool {
        matches!(self.engine, Engine::Hard(..))
    }

    /// Whether [`Problem::surface`](crate::Problem::surface) works.
    pub fn has_surface(&self) -> bool {
        matches!(self.engine, Engine::Rows { .. } | Engine::General(_))
    }

    /// The first cell of a stray value that alone makes the problem NP-hard, such as a -1 among
    /// costs. It is often a no-data value that should be a wall.
    pub fn stray(&self) -> Option<Cell> {
        self.stray
    }
}

/// The exact engine for a stencil or, where the problem may be NP-hard, what was learnt of its grid.
/// A `limited` search prefers the engine that can stop early.
pub(crate) fn approach(
    task: &Task,
    stencil: &Stencil,
    limited: bool,
) -> Result<Result<Approach, Extent>, Error> {
    let sweeps = !stencil.takes_worst() && task.grid.ground.is_none() && task.rules.fold.is_none();
    let order = Order::of(stencil).filter(|_| sweeps).map(Approach::Acyclic);
    if let Some(acyclic) = order.filter(|_| !limited) {
        return Ok(Ok(acyclic));
    }
    let extent = Extent::of(task.grid, task.rules)?;
    if !task.is_plain() {
        Scale::new(task.rules, task.grid.shape(), extent).check(task.is_exact())?;
    } else if extent.values.magnitude() * task.grid.len() as f64 > f64::LIMIT {
        return Err(Error::Overflow);
    }
    let detours_pay =
        !stencil.takes_worst() && extent.values.highest > 0.0 && any_step_gains(task, stencil, extent, false);
    if detours_pay && task.rules.fold.is_some() {
        let sign = if task.rules.minimises() { "below" } else { "above" };
        return Err(Error::Rules(format!(
            "a volume is solved only where no step gains, but it has values {sign} 0; shift the values until none \
             is {sign} 0, make walls of those, or use the cost model \"bottleneck\""
        )));
    }
    Ok(if detours_pay { order.ok_or(extent) } else { Ok(Approach::Route(extent)) })
}

/// Whether any step gains, or with `or_is_free` does not lose. It may read the whole grid to see.
pub(crate) fn any_step_gains(task: &Task, stencil: &Stencil, extent: Extent, or_is_free: bool) -> bool {
    fn in_type<T: Total>(task: &Task, stencil: &Stencil, or_is_free: bool) -> bool {
        Graph::<T>::new(stencil, Sources::Places(&task.starts))
            .any_step(|gain| gain > T::zeroed() || (or_is_free && gain == T::zeroed()))
    }
    let wide = task.is_exact() && Scale::new(task.rules, task.grid.shape(), extent).gain >= EXACT_BELOW;
    if wide { in_type::<i128>(task, stencil, or_is_free) } else { in_type::<f64>(task, stencil, or_is_free) }
}

fn find_stray(task: &Task) -> Option<Cell> {
    let gain = |cell| task.gain(cell).filter(|gain| gain.to_f64() > 0.0);
    let mut gaining = task.grid.cells().filter_map(|cell| Some((cell, gain(cell)?)));
    let (first, value) = gaining.next()?;
    // Under max, many equal positive values are more likely the data than a code for missing data.
    let most = if task.rules.minimises() { usize::MAX } else { task.grid.len() / 100 };
    gaining.enumerate().all(|(more, (_, other))| other == value && more < most).then_some(first)
}
