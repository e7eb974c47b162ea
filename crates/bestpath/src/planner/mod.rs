//! Chooses the engine for a problem.
//!
//! [`ENGINES`] lists the engines, fastest first. An engine can solve a problem if it `supports` all of the
//! problem's [`Features`], and `applies` to its moves and values. The planner takes the first such engine
//! that also `is_fast`, or else the first such engine at all.

mod survey;

#[cfg(test)]
mod tests;

use bestpath_base::simd::Isa;
use survey::Survey;

use crate::engines::acyclic::Order;
use crate::engines::layers::Settling;
use crate::engines::{dial, dijkstra, parity, subgoals};
use crate::input::CheckedProblem;
use crate::input::load::ValueRange;
use crate::input::orientation::Orientation;
use crate::input::range::InputRange;
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::Cell;
use crate::model::moves::Moves;

/// An engine, with what the planner has found out for it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Engine {
    /// `moves` are those of the rules, perhaps without some that cannot fit on the grid.
    Rows {
        moves: Moves,
        orientation: Orientation,
    },
    Acyclic(Order),
    Dial(ValueRange),
    Subgoals(InputRange),
    Tiles(InputRange),
    Dijkstra(InputRange),
    Layers(InputRange, Settling),
    Parity {
        range: ValueRange,
        start: Cell,
    },
    NpHard(ValueRange),
}

/// A row of the table.
struct Entry {
    supports: Features,
    /// Gives the engine if it is correct for these moves and values.
    applies: fn(&mut Survey) -> Result<Option<Engine>, Error>,
    /// Says whether the engine is likely to be faster than those after it. No result depends on this but the
    /// choice among equally good paths.
    is_fast: fn(&mut Survey) -> Result<bool, Error>,
}

const fn all_but(features: &[Features]) -> Features {
    match features {
        [first, rest @ ..] => all_but(rest).difference(*first),
        [] => Features::all(),
    }
}

const ENGINES: [Entry; 11] = [
    // The row recurrence, for unit moves of which none goes up, or likewise for another direction.
    Entry {
        supports: Features::BASIC.union(Features::SURFACE),
        applies: |survey| {
            Ok(survey.never_upward().map(|(moves, orientation)| Engine::Rows { moves, orientation }))
        },
        is_fast: |_| Ok(true),
    },
    // Dynamic programming in topological order, where no path can loop.
    Entry {
        supports: all_but(&[Features::NO_SUM, Features::MAP, Features::DEADLINE, Features::STATE]),
        applies: |survey| Ok(Order::of(survey.stencil()?).map(Engine::Acyclic)),
        // It visits every state, even beyond a limit, and it has no vector form for a volume or a rise.
        is_fast: |survey| {
            Ok(!survey.features.intersects(Features::LIMIT | Features::VOLUME | Features::RISE))
        },
    },
    // Dial's buckets, for small integer costs.
    Entry {
        supports: Features::NO_CORNER_CUTTING,
        applies: |survey| {
            let range = survey.range()?.values;
            Ok(dial::applies(survey.problem, range).then_some(Engine::Dial(range)))
        },
        is_fast: |survey| Ok(dial::is_fast(survey.problem, survey.range()?.values)),
    },
    // A* over the corners of walls, between two cells on even ground.
    Entry {
        supports: subgoals::FEATURES,
        applies: |survey| {
            let has_two_cells = survey.problem.starts.single().and(survey.problem.ends.single()).is_some();
            let applies = has_two_cells
                && survey.features.contains(Features::DISTANCE)
                && subgoals::suits(survey.problem, survey.range()?.values);
            Ok(if applies { Some(Engine::Subgoals(survey.range()?)) } else { None })
        },
        is_fast: |_| Ok(true),
    },
    // Dijkstra's order over tiles, where no step gains.
    Entry {
        supports: all_but(&[Features::LAYERS, Features::DEADLINE, Features::COUNT_ALL]),
        applies: |survey| {
            let applies = dijkstra::tiles_apply(survey.stencil()?) && !survey.detour_can_pay()?;
            Ok(applies.then_some(Engine::Tiles(survey.range()?)))
        },
        is_fast: |survey| Ok(dijkstra::tiles_are_fast(survey.problem)),
    },
    // Dijkstra's algorithm, one state at a time.
    Entry {
        supports: all_but(&[Features::LAYERS, Features::COUNT_ALL]),
        applies: |survey| Ok((!survey.detour_can_pay()?).then_some(Engine::Dijkstra(survey.range()?))),
        is_fast: |_| Ok(true),
    },
    // The layers of an automaton on tiles, where no step gains.
    Entry {
        supports: all_but(&[Features::WRAP, Features::DEADLINE, Features::COUNT_ALL]),
        applies: |survey| layers(survey, Settling::Tiles(Isa::current())),
        is_fast: |survey| Ok(dijkstra::tiles_are_fast(survey.problem)),
    },
    // The layers by Dijkstra's algorithm, one state at a time.
    Entry {
        supports: all_but(&[Features::COUNT_ALL]),
        applies: |survey| layers(survey, Settling::Dijkstra),
        is_fast: |_| Ok(true),
    },
    // The layers in topological order, where no path can loop.
    Entry {
        supports: all_but(&[Features::MAP, Features::DEADLINE]),
        applies: |survey| {
            let applies = survey.features.intersects(Features::STATE) && survey.never_returns()?;
            Ok(if applies { Some(Engine::Layers(survey.range()?, Settling::Topological)) } else { None })
        },
        is_fast: |_| Ok(true),
    },
    // A snake between opposite corners, where every cell gains.
    Entry {
        supports: Features::NO_CORNER_CUTTING,
        applies: |survey| {
            let range = survey.range()?.values;
            Ok(parity::starting_corner(survey.problem, range).map(|start| Engine::Parity { range, start }))
        },
        is_fast: |_| Ok(true),
    },
    // The NP-hard methods, which may give only a bound.
    Entry {
        supports: Features::NO_CORNER_CUTTING.union(Features::DISTANCE),
        applies: |survey| {
            let is_hard = survey.detour_can_pay()? && Order::of(survey.stencil()?).is_none();
            Ok(is_hard.then_some(Engine::NpHard(survey.range()?.values)))
        },
        is_fast: |_| Ok(true),
    },
];

fn layers(survey: &mut Survey, settling: Settling) -> Result<Option<Engine>, Error> {
    let applies = survey.features.intersects(Features::LAYERS) && !survey.detour_can_pay()?;
    Ok(if applies { Some(Engine::Layers(survey.range()?, settling)) } else { None })
}

/// The engine for one best path.
pub(crate) fn for_path(problem: &CheckedProblem) -> Result<Engine, Error> {
    choose(problem, Features::empty(), false)
}

/// The engine for a problem and for what is `wanted` of it. A `backward` search runs against the moves.
pub(crate) fn choose(problem: &CheckedProblem, wanted: Features, backward: bool) -> Result<Engine, Error> {
    let mut survey = Survey::new(problem, wanted, backward);
    let features = survey.features;
    let mut slow = Vec::new();
    for entry in ENGINES.iter().filter(|entry| entry.supports.contains(features)) {
        if !(entry.is_fast)(&mut survey)? {
            slow.push(entry);
        } else if let Some(engine) = (entry.applies)(&mut survey)? {
            return Ok(engine);
        }
    }
    for entry in slow {
        if let Some(engine) = (entry.applies)(&mut survey)? {
            return Ok(engine);
        }
    }
    Err(refusal(problem, features))
}

/// For a count, a step that costs nothing is as bad as one that gains, since a loop of such steps must be left out.
/// A path with state may loop, so there the count itself finds out whether it is finite.
fn needs_costly_steps(features: Features) -> bool {
    features.contains(Features::COUNT) && !features.intersects(Features::STATE)
}

/// Says why no engine applies. That is nearly always because a path can loop and a detour can pay.
fn refusal(problem: &CheckedProblem, features: Features) -> Error {
    let (sign, shift) = if problem.rules.minimises() { ("below", "raise") } else { ("above", "lower") };
    match features.step_option() {
        _ if features.contains(Features::COUNT_ALL) => Error::Rules(
            "a count of all paths needs moves that cannot go round in a circle, or a rise limit that excludes 0, \
             and no cycle of stays, deadline or map"
                .into(),
        ),
        _ if features.contains(Features::DEADLINE) && !needs_costly_steps(features) => {
            Error::Rules("a deadline needs steps that never gain; raise the values until none is below 0".into())
        }
        Some(option) if features.intersects(Features::STATE) => Error::Rules(format!(
            "with {option}, a path may visit a cell again. Here some step gains and a path can loop, so a detour could \
             pay without end; {}, or use moves that cannot come back, with no cycle of stays",
            match features.contains(Features::STEPS) {
                true => "use the goal min".into(),
                false if features.contains(Features::BREAKS) && !problem.rules.minimises() => {
                    "use the goal min, since a broken wall has the value 1".into()
                }
                false => format!("{shift} the values until none is {sign} 0"),
            }
        )),
        _ if features.contains(Features::STEPS) && !features.contains(Features::COUNT) => Error::Rules(
            "under max, every step of the cost model \"steps\" gains, so the longest path is NP-hard; use moves \
             that cannot come back, or a rise limit that excludes 0"
                .into(),
        ),
        _ if features.contains(Features::COUNT) => Error::Rules(
            "a count needs moves that cannot go round in a circle, or every step to cost more than 0; \
             otherwise counting is at least NP-hard"
                .into(),
        ),
        Some(option)
            if features.contains(Features::VOLUME)
                || !features.intersects(Features::SURFACE | Features::FIELD) =>
        {
            Error::Rules(format!(
                "values {sign} 0 let a detour pay and these moves can go round in a circle, which is NP-hard and is \
                 not solved with {option}; {shift} the values until none is {sign} 0, make walls of those, use moves \
                 that cannot come back, or use the cost model \"bottleneck\""
            ))
        }
        _ => Error::NoSurface,
    }
}
