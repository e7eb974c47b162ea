//! The answer to an input under a variation.

use bestpath::{Cost, Goal, Moves, Number, Offset, Offsets, Place};
use bestpath_io::rules::{Amount, ByMove, KeyAndDoor, Places, RiseLimits, RuleSpec, Spend};

use super::{Change, Limit, Variation, search};
use crate::answer::{Answer, farthest, remainder};
use crate::grade::AnswerKey;
use crate::input::{Case, Input};
use crate::instance::Instance;
use crate::spec::{Spec, cell_of};

/// A search that forgets the state is run with so many ways to break its ties.
const TIE_BREAKS: u64 = 400;

impl Variation {
    /// The answers that a program with this mistake can give. There are several if they depend on how it breaks ties,
    /// and none if the varied problem is not quick to solve.
    pub(crate) fn keys<'a>(self, spec: &'a Spec, input: &Input) -> impl Iterator<Item = AnswerKey> + use<'a> {
        let prepare = |case| {
            let instance = self.instance(spec, case)?;
            let states = if self == Self::ForgetsState { search::list(&instance)? } else { Vec::new() };
            Some((instance, states))
        };
        let cases: Option<Vec<_>> = input.cases.iter().map(prepare).collect();
        (0..if self == Self::ForgetsState { TIE_BREAKS } else { 1 }).map_while(move |tie_break| {
            let mut key = AnswerKey::empty();
            for (number, (instance, states)) in (1..).zip(cases.as_ref()?) {
                let answer = match self {
                    Self::ForgetsState => search::forgetting_state(instance, states, tie_break),
                    _ => self.answer(spec, instance)?,
                };
                key.push(spec, number, instance, answer).ok()?;
            }
            Some(key)
        })
    }

    fn instance(self, spec: &Spec, case: &Case) -> Option<Instance> {
        let mut case = case.clone();
        if self == Self::SwappedSides {
            case.size = (case.size.1, case.size.0);
        } else if self == Self::OpenStart {
            let start = case.index(
                Instance::of(spec, &case).ok()?.starts.iter().find_map(|place| cell_of(place, case.size))?,
            );
            case.codes[start] = spec.cells.open(case.codes[start]);
        }
        let mut instance = Instance::of(spec, &case).ok()?;
        self.change_rules(&mut instance.stated, &spec.rules[0].offsets())?;
        match (self, &mut instance.hazard) {
            (Self::OtherGoal, _) => instance
                .goals
                .iter_mut()
                .for_each(|goal| *goal = if *goal == Goal::Max { Goal::Min } else { Goal::Max }),
            (Self::Plus(more), _) => instance.plus += more,
            (Self::NoWalls, _) => (instance.wall, instance.wall_mask) = (None, None),
            (Self::FirstStartOnly, _) => {
                instance.starts.iter_mut().for_each(|place| keep_one_cell(place, true))
            }
            (Self::FirstEndOnly, _) => instance.ends.iter_mut().for_each(|place| keep_one_cell(place, true)),
            (Self::LastEndOnly, _) => instance.ends.iter_mut().for_each(|place| keep_one_cell(place, false)),
            (Self::NoHazard, hazard) => *hazard = None,
            (Self::HazardMovesSecond, Some(hazard)) => hazard.delay = 1.0,
            (Self::FirstHazardOnly, Some(hazard)) => hazard.sources.truncate(1),
            (Self::HazardHasPathWalls, Some(hazard)) => {
                hazard.walls = case.codes.iter().map(|&code| Some(code) == spec.cells.wall).collect()
            }
            _ => {}
        }
        Some(instance)
    }

    fn change_rules(self, rules: &mut RuleSpec, moves: &Offsets) -> Option<()> {
        let shut = |KeyAndDoor(key, _): &mut KeyAndDoor| *key = Places(Vec::new());
        let RiseLimits(least_rise, most_rise) =
            rules.rise.unwrap_or(RiseLimits(f64::NEG_INFINITY, f64::INFINITY));
        match self {
            Self::FirstCell => {
                rules.cost = Some(if rules.cost == Some(Cost::Entered) { Cost::Cells } else { Cost::Entered })
            }
            Self::WithoutMove(step) => keep_moves(rules, moves, |other| other != step)?,
            Self::WithoutLongMoves => {
                keep_moves(rules, moves, |(down, right)| down.abs().max(right.abs()) == 1)?
            }
            Self::OnlyRightAndDown => keep_moves(rules, moves, |(down, right)| down + right > 0)?,
            Self::WithDiagonals => {
                rules.moves = Some(if moves.as_slice().len() == 2 { Moves::DTW } else { Moves::EIGHT }.into())
            }
            Self::Corners => rules.cut_corners = Some(rules.cut_corners == Some(false)),
            Self::Jumps => rules.jump_walls = Some(rules.jump_walls == Some(false)),
            Self::Changed(limit, change) => change_limit(rules, limit, change)?,
            Self::OpenDoors => rules.keys = None,
            Self::ShutDoors => rules.keys.iter_mut().flatten().for_each(shut),
            Self::ShutDoor(door) => rules.keys.as_mut()?.get_mut(door).map(shut)?,
            Self::FreeTurns => (rules.turn_cost, rules.end_heading) = (None, None),
            Self::AnyTurn => rules.max_turn = None,
            Self::NoHeading => rules.heading = None,
            Self::NoEndHeading => rules.end_heading = None,
            Self::AnyRise => rules.rise = None,
            Self::RiseBothWays => {
                let most = Some(most_rise.min(-least_rise)).filter(|&most| most >= 0.0)?;
                rules.rise = Some(RiseLimits(-most, most));
            }
            Self::RiseReversed => rules.rise = Some(RiseLimits(-most_rise, -least_rise)),
            _ => {}
        }
        if rules.turn_cost.is_none() && rules.max_turn.is_none() {
            rules.heading = None;
        }
        Some(())
    }

    fn answer(self, spec: &Spec, instance: &Instance) -> Option<Answer> {
        for rules in instance.rules().ok()? {
            if instance.with_problem(&rules, |problem| Ok(problem.plan().is_hard())).ok()? == Some(true) {
                return None;
            }
        }
        match self {
            Self::EndsInAnyState => return search::ending_in_any_state(instance),
            Self::IgnoresUnreached => {
                let mut table = instance.distances(spec).ok()?;
                table.iter_mut().flatten().for_each(|entry| *entry = entry.filter(|total| !total.is_nan()));
                return Some(farthest(&table, spec.exact));
            }
            _ => {}
        }
        Some(match (self, instance.answer(spec).ok()?) {
            (Self::NoModulo, Answer::Counts(counts, _)) => Answer::Counts(counts, None),
            (Self::Wrapped { bits, .. }, Answer::Totals(totals)) => Answer::Totals(
                totals
                    .iter()
                    .map(|total| total.as_i64().map(|total| wrap(total.into(), bits)))
                    .map(|total| total.map(Number::Int))
                    .collect::<Option<_>>()?,
            ),
            (Self::Wrapped { bits, is_reduced }, Answer::Counts(counts, modulo)) => {
                let wrapped = counts.iter().map(|count| wrap(remainder(count, 1 << 64) as i128, bits));
                let modulo = modulo.filter(|_| is_reduced).map_or(i128::MAX, i128::from);
                Answer::Totals(wrapped.map(|count| Number::Int(count % modulo)).collect())
            }
            (_, answer) => answer,
        })
    }
}

/// Leaves only the first cell of a place in reading order, or else its last.
fn keep_one_cell(place: &mut Place, is_first: bool) {
    let [first, last] = match &*place {
        Place::Mask { cells, .. } => [cells[0], cells[cells.len() - 1]].map(Place::from),
        Place::Top => [Place::TopLeft, Place::TopRight],
        Place::Bottom => [Place::BottomLeft, Place::BottomRight],
        Place::Left => [Place::TopLeft, Place::BottomLeft],
        Place::Right => [Place::TopRight, Place::BottomRight],
        Place::Any => [Place::TopLeft, Place::BottomRight],
        _ => return,
    };
    *place = if is_first { first } else { last };
}

/// What a signed integer of so many bits makes of a number.
fn wrap(number: i128, bits: u32) -> i128 {
    number << (128 - bits) >> (128 - bits)
}

/// Drops the other moves, from the amounts that name them too.
fn keep_moves(rules: &mut RuleSpec, moves: &Offsets, is_kept: impl Fn(Offset) -> bool) -> Option<()> {
    let keep = |moves: &mut Offsets| {
        let kept = Offsets::new(moves.as_slice().iter().copied().filter(|&step| is_kept(step)));
        kept.map(|kept| *moves = kept).is_ok()
    };
    rules.weights.iter_mut().for_each(|weights| weights.retain_mut(|ByMove(moves, _)| keep(moves)));
    rules.prices.iter_mut().for_each(|prices| prices.retain_mut(|ByMove(moves, _)| keep(moves)));
    rules.spend.iter_mut().for_each(|spends| {
        spends.retain_mut(|spend| if let Spend::Moves(moves, _) = spend { keep(moves) } else { true })
    });
    keep(rules.moves.insert(moves.clone())).then_some(())
}

fn change_limit(rules: &mut RuleSpec, limit: Limit, change: Change) -> Option<()> {
    /// No path on a grid of the largest size comes near this.
    const UNLIMITED: u64 = 1_000_000_000;
    let changed = |old: u64| match change {
        Change::Dropped if limit == Limit::ShortestRun => 1,
        Change::Dropped => UNLIMITED,
        Change::Zero => 0,
        Change::OneLess => old.saturating_sub(1),
        Change::OneMore => old + 1,
    };
    match limit {
        Limit::Breaks => rules.breaks = Some(Amount(changed(rules.breaks?.0))),
        Limit::Budget => rules.budget = Some(Amount(changed(rules.budget?.0))),
        Limit::ShortestRun => rules.run.as_mut()?.0 = changed(rules.run?.0 as u64) as usize,
        Limit::LongestRun => rules.run.as_mut()?.1 = changed(rules.run?.1 as u64) as usize,
    }
    Some(())
}
