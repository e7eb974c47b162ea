//! A problem with one rule changed, as a typical mistake changes it.
//!
//! The suite looks for inputs on which a variation has another answer, and a hint names the variation that a wrong
//! program follows.

mod apply;
mod describe;
mod pool;
mod search;

use bestpath::{Cost, Goal, Moves, Offset, Offsets};

pub(crate) use self::pool::Pool;
use crate::spec::{Item, Question, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    /// The numbers of rows and of columns are swapped, and the cells are read in the same order.
    SwappedSides,
    OtherGoal,
    /// The first cell counts if it should not, and the other way round.
    FirstCell,
    Plus(i64),
    /// The answer is kept in a signed integer of so many bits, and then reduced or not.
    Wrapped {
        bits: u32,
        is_reduced: bool,
    },
    NoModulo,
    WithoutMove(Offset),
    WithoutLongMoves,
    OnlyRightAndDown,
    WithDiagonals,
    NoWalls,
    OpenStart,
    /// Corners may be cut if they should not, and the other way round.
    Corners,
    /// Long moves jump walls if they should not, and the other way round.
    Jumps,
    FirstStartOnly,
    FirstEndOnly,
    LastEndOnly,
    IgnoresUnreached,
    Changed(Limit, Change),
    OpenDoors,
    ShutDoors,
    /// The door with this index never opens.
    ShutDoor(usize),
    FreeTurns,
    AnyTurn,
    NoHeading,
    NoEndHeading,
    /// The last run may be short, and a visit or an end state may be missed.
    EndsInAnyState,
    /// The search has one entry for each cell, whatever the state.
    ForgetsState,
    AnyRise,
    RiseBothWays,
    RiseReversed,
    NoHazard,
    HazardMovesSecond,
    /// The hazard is stopped by the path's walls, and not by its own.
    HazardHasPathWalls,
    FirstHazardOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Breaks,
    Budget,
    ShortestRun,
    LongestRun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Dropped,
    Zero,
    OneLess,
    OneMore,
}

impl Variation {
    /// Whether only a large number shows it. Small inputs seldom have one.
    pub(crate) fn is_about_size(self) -> bool {
        matches!(self, Self::Wrapped { .. } | Self::NoModulo)
    }

    /// Those that can change a problem's answers. Of two that always give the same answers, the one that makes the
    /// better hint comes first.
    pub fn all(spec: &Spec) -> Vec<Self> {
        use Variation::*;
        let (task, stated, rules, question) =
            (&spec.task, &spec.task.stated, &spec.rules[0], spec.output.question);
        let (moves, has_walls, mut all) = (rules.offsets(), spec.cells.wall.is_some(), Vec::new());
        let (steps, is_four) = (moves.as_slice(), moves == Offsets::from(Moves::FOUR));
        let mut add = |applies: bool, variations: &[Self]| {
            all.extend(variations.iter().filter(|_| applies && spec.about.solution.is_none()))
        };

        let changes = |limit, changes: &[Change]| {
            changes.iter().map(|&change| Changed(limit, change)).collect::<Vec<_>>()
        };
        let every_change = [Change::Zero, Change::Dropped, Change::OneLess, Change::OneMore];
        add(stated.breaks.is_some(), &changes(Limit::Breaks, &every_change));
        add(stated.budget.is_some(), &changes(Limit::Budget, &every_change));
        add(stated.run.is_some_and(|run| run.0 > 1), &changes(Limit::ShortestRun, &every_change[1..]));
        add(
            stated.run.is_some_and(|run| run.1 < usize::MAX),
            &changes(Limit::LongestRun, &every_change[1..]),
        );
        add(!rules.keys().is_empty(), &[OpenDoors, ShutDoors]);
        add(rules.keys().len() > 1, &(0..rules.keys().len()).map(ShutDoor).collect::<Vec<_>>());
        add(stated.turn_cost.is_some(), &[FreeTurns]);
        add(stated.max_turn.is_some(), &[AnyTurn]);
        add(stated.heading.is_some(), &[NoHeading]);
        add(stated.end_heading.is_some(), &[NoEndHeading]);
        let has_sum = question == Question::Total
            && rules.cost().is_sum()
            && task.goals.len() == 1
            && task.hazard.is_none();
        add(
            has_sum
                && (stated.run.is_some_and(|run| run.0 > 1)
                    || stated.visit.is_some()
                    || stated.end_states.is_some()),
            &[EndsInAnyState],
        );
        let has_state = rules.has_state() || stated.turn_cost.is_some();
        add(has_sum && has_state && task.goals == [Goal::Min], &[ForgetsState]);
        add(stated.rise.is_some(), &[AnyRise, RiseBothWays, RiseReversed]);
        add(task.hazard.is_some(), &[NoHazard, HazardMovesSecond, FirstHazardOnly]);
        add(
            task.hazard.as_ref().is_some_and(|hazard| hazard.walls != spec.cells.wall.as_slice()),
            &[HazardHasPathWalls],
        );

        add(task.starts.len() == 1 && !spec.is_single(&task.starts), &[FirstStartOnly]);
        let has_ends = !question.is_about_every_cell() && !task.leaves_grid();
        add(has_ends && task.ends.len() == 1 && !spec.is_single(&task.ends), &[LastEndOnly, FirstEndOnly]);
        let has_few_moves = steps.len() <= 16 && stated.reach.is_none() && !task.leaves_grid();
        add(has_few_moves && moves.is_long(), &[WithoutLongMoves]);
        add(has_few_moves, &steps.iter().map(|&step| WithoutMove(step)).collect::<Vec<_>>());
        add(is_four && has_few_moves, &[OnlyRightAndDown]);
        add(is_four || moves == Offsets::from(Moves::MONOTONE), &[WithDiagonals]);
        add(has_walls, &[NoWalls]);
        add(spec.guarantees.may_be_wall[0], &[OpenStart]);
        add(has_walls && steps.iter().any(|(down, right)| down * right != 0) && !moves.is_long(), &[Corners]);
        add(has_walls && moves.is_long(), &[Jumps]);
        add(question == Question::Farthest, &[IgnoresUnreached]);
        add(
            spec.format.has(Item::Rows) && spec.format.has(Item::Cols) && question != Question::Distances,
            &[SwappedSides],
        );

        let is_total = matches!(question, Question::Total | Question::Farthest);
        add(is_total && matches!(rules.cost(), Cost::Cells | Cost::Entered), &[FirstCell]);
        add(is_total, &[Plus(-1), Plus(1)]);
        add(matches!(question, Question::Total | Question::Count), &[OtherGoal]);
        add(spec.output.modulo.is_some(), &[NoModulo]);
        for is_reduced in [false, true].into_iter().take(1 + usize::from(spec.output.modulo.is_some())) {
            add(
                spec.exact && (is_total || question.is_count()),
                &[32, 16, 64].map(|bits| Wrapped { bits, is_reduced }),
            );
        }
        all
    }
}
