//! One sweep of the dynamic program: it decides the junctions in order, and keeps the best gain of each state.
//!
//! Each open corridor has a *slot* in the state. If the path uses the corridor, the slot names the slot at the other
//! end of that piece of the path, or says that the piece ends at a terminal.

use bestpath_base::memory;
use hashbrown::HashTable;

use super::corridors::{EXITS, Junction, SIDES};
use super::cuts::{Crossed, ReducedCosts};
use crate::input::load::Accumulator;
use crate::model::error::Error;
use crate::model::number::Number;

/// Five bits for each slot, and above them one for each terminal that is placed.
type State = u128;

pub(super) const SLOTS: usize = 25;
const PLACED: usize = 5 * SLOTS;
/// A slot holds 0 if it is unused, `LOOSE` if its piece ends at a terminal, or else `FIRST_SLOT` plus the number of
/// the slot at the piece's other end.
const LOOSE: u8 = 1;
const FIRST_SLOT: u8 = 2;
/// The most states of all decisions together.
const MAX_STATES: usize = 200 << 20;

#[derive(Clone, Copy)]
struct Entry<T> {
    state: State,
    gain: T,
    cost: f64,
    crossed: Crossed,
    /// The index of the previous entry in the high bits, and the choice of sides that led here in the low six.
    parent: u32,
}

/// One junction's part of the search.
struct Decision {
    at: usize,
    /// The slot of each corridor, and which of them come from earlier junctions, as bits.
    slots: [u8; EXITS],
    entering: u8,
    /// The terminals that must be placed by now.
    due: State,
    lookahead: Vec<Lookahead>,
    /// A lower bound on the reduced cost that is still to come on any path that can beat the incumbent.
    floor: f64,
}

/// How deciding one corridor raises the least reduced cost of the undecided junction at its far end.
struct Lookahead {
    exit: usize,
    /// The exit and the slot of each corridor of that junction that is decided by now.
    known: Vec<(usize, u8)>,
    /// The increase, indexed by the set of those exits that the path uses.
    more: [f64; 1 << EXITS],
}

pub(super) struct Sweep<'a> {
    junctions: &'a [Junction],
    costs: &'a ReducedCosts,
    decisions: Vec<Decision>,
}

pub(super) struct Outcome {
    /// The sides that the best path uses at each junction, if a path was found.
    pub sides: Option<Vec<u8>>,
    /// A lower bound on the reduced cost of every path that the beam dropped and that could beat the incumbent.
    pub lost: f64,
    /// For each decision, the least reduced cost so far of any state that was kept or that the beam dropped.
    pub least: Vec<f64>,
}

impl<'a> Sweep<'a> {
    /// `order` must leave at most [`SLOTS`] corridors open.
    pub fn new(junctions: &'a [Junction], order: &[usize], costs: &'a ReducedCosts) -> Result<Self, Error> {
        let (mut slots, mut free) = (vec![[None; EXITS]; junctions.len()], u32::MAX);
        let last = [0, 1].map(|role| order.iter().rposition(|&at| junctions[at].terminal[role]));
        let decision = |(position, &at): (usize, &usize)| {
            let entering = decided(&slots[at]);
            slots[at].iter().flatten().for_each(|slot| free |= 1 << slot);
            let mut lookahead = Vec::new();
            for (exit, corridor) in junctions[at].exits().filter(|(exit, _)| entering >> exit & 1 == 0) {
                let (slot, to, before) =
                    (free.trailing_zeros() as u8, corridor.to, decided(&slots[corridor.to]));
                free &= !(1 << slot);
                (slots[at][exit], slots[to][corridor.back]) = (Some(slot), Some(slot));
                let least = |known, used| least_cost(junctions, costs, to, known, used as u8);
                let more = std::array::from_fn(|used| least(decided(&slots[to]), used) - least(before, used));
                let known = (0..EXITS).filter_map(|exit| Some((exit, slots[to][exit]?))).collect();
                lookahead.push(Lookahead { exit, known, more });
            }
            let due =
                (0..2).filter(|&role| last[role] <= Some(position)).map(|role| 1 << (PLACED + role)).sum();
            memory::taken(size_of_val(&lookahead[..]))?;
            let slots = slots[at].map(Option::unwrap_or_default);
            Ok(Decision { at, slots, entering, due, lookahead, floor: 0.0 })
        };
        let decisions = order.iter().enumerate().map(decision).collect::<Result<_, Error>>()?;
        Ok(Self { junctions, costs, decisions })
    }

    /// Raises each decision's floor to the `least` cost that the opposite sweep found among the junctions that this
    /// sweep has not counted yet.
    ///
    /// A state of that sweep may have replaced paths with a lower cost, but none with a higher gain, so the bound
    /// holds for those paths too.
    pub fn raise_floors(&mut self, other: &Self, least: &[f64]) {
        let mut counted_at = vec![0; self.junctions.len()];
        for (position, decision) in other.decisions.iter().enumerate().rev() {
            decision.counts(self.junctions).for_each(|at| counted_at[at] = position);
        }
        let mut apart = other.decisions.len();
        for decision in &mut self.decisions {
            apart = decision.counts(self.junctions).map(|at| counted_at[at]).fold(apart, usize::min);
            decision.floor = decision.floor.max(apart.checked_sub(1).map_or(0.0, |position| least[position]));
        }
    }

    /// Finds the best path with a reduced cost of at most `most`, keeping at most `beam` states at each decision.
    /// Returns `None` if time or memory ran out.
    pub fn run<T: Accumulator>(
        &self,
        beam: usize,
        most: f64,
        mut keep_going: impl FnMut() -> bool,
    ) -> Result<Option<Outcome>, Error> {
        let mut entries =
            vec![Entry { state: 0, gain: T::zeroed(), cost: 0.0, crossed: Crossed::default(), parent: 0 }];
        let (mut parents, mut best, mut lost) =
            (Vec::<Vec<u32>>::new(), None::<(T, usize, u32)>, f64::INFINITY);
        let (mut next, mut table, mut kept) = (Vec::new(), HashTable::new(), 0);
        let (mut least, mut least_lost) = (Vec::new(), f64::INFINITY);
        for (position, decision) in self.decisions.iter().enumerate() {
            kept += entries.len();
            if kept > MAX_STATES || !keep_going() {
                return Ok(None);
            }
            next.clear();
            table.clear();
            let (choices, most) = (self.choices::<T>(decision), most - decision.floor);
            let room = entries.len() * choices.iter().map(Vec::len).max().unwrap_or(0);
            memory::reserve(&mut next, room)?;
            if table.capacity() < room {
                let refused = |_| Error::OutOfMemory { bytes: 5 * room as u128 };
                memory::attempt(|| table.try_reserve(room, |_| 0)).map_err(refused)?;
                memory::taken(table.allocation_size())?;
            }
            for (index, entry) in entries.iter().enumerate() {
                let in_use = |&exit: &usize| {
                    decision.entering >> exit & 1 == 1 && get(entry.state, decision.slots[exit]) != 0
                };
                for &(used, gain, cost) in
                    &choices[(0..EXITS).filter(in_use).map(|exit| 1 << exit).sum::<usize>()]
                {
                    let (gain, cost, parent) =
                        (entry.gain + gain, entry.cost + cost, (index << SIDES) as u32 | u32::from(used));
                    let Some((state, is_whole)) = decision.follow(entry.state, used).filter(|_| cost <= most)
                    else {
                        continue;
                    };
                    if is_whole {
                        best = best.filter(|&(best, ..)| best >= gain).or(Some((gain, position, parent)));
                        continue;
                    }
                    let mut crossed = entry.crossed;
                    let cost = cost
                        + decision.lookahead.iter().map(|lookahead| lookahead.cost(state)).sum::<f64>()
                        + self.costs.of_crossing(decision.at, used & !decision.entering, &mut crossed);
                    if cost <= most && state & decision.due == decision.due {
                        keep(&mut table, &mut next, Entry { state, gain, cost, crossed, parent });
                    }
                }
            }
            if next.len() > beam {
                let cost = next.select_nth_unstable_by(beam, |a, b| a.cost.total_cmp(&b.cost)).1.cost;
                (lost, least_lost) = (lost.min(cost + decision.floor), least_lost.min(cost));
                next.truncate(beam);
            }
            least.push(next.iter().map(|entry| entry.cost).fold(least_lost, f64::min));
            parents.push(memory::collect(next.iter().map(|entry| entry.parent))?);
            std::mem::swap(&mut entries, &mut next);
        }
        let trace = |(_, position, mut parent): (T, usize, u32)| {
            let mut sides = vec![0; self.junctions.len()];
            for position in (0..=position).rev() {
                sides[self.decisions[position].at] = parent as u8 % (1 << SIDES);
                parent =
                    position.checked_sub(1).map_or(0, |before| parents[before][parent as usize >> SIDES]);
            }
            sides
        };
        Ok(Some(Outcome { sides: best.map(trace), lost, least }))
    }

    /// Each choice of sides with its gain and its reduced cost, grouped by the entering corridors that it uses.
    fn choices<T: Accumulator>(&self, decision: &Decision) -> [Vec<(u8, T, f64)>; 1 << EXITS] {
        let (junction, mut all) = (&self.junctions[decision.at], [const { Vec::new() }; 1 << EXITS]);
        for used in junction.choices() {
            let leaving = decision.lookahead.iter().filter(|lookahead| used >> lookahead.exit & 1 == 1);
            let gains = leaving
                .filter_map(|lookahead| junction.corridors[lookahead.exit])
                .map(|corridor| corridor.gain);
            let gain = if used == 0 {
                T::zeroed()
            } else {
                T::from_number(Number::sum(gains.chain([junction.gain])))
            };
            let counted = least_cost(self.junctions, self.costs, decision.at, decision.entering, used);
            let cost = self.costs.of(decision.at, used) - counted;
            all[usize::from(used & decision.entering)].push((used, gain, cost));
        }
        all
    }
}

impl Decision {
    /// The junctions whose reduced cost this decision counts in whole or in part: its own and its neighbours.
    fn counts<'a>(&self, junctions: &'a [Junction]) -> impl Iterator<Item = usize> + 'a {
        junctions[self.at].exits().map(|(_, corridor)| corridor.to).chain([self.at])
    }

    /// The state after a choice of sides, and whether that completes the path. `None` if no path can follow.
    fn follow(&self, before: State, used: u8) -> Option<(State, bool)> {
        if used == 0 {
            return Some((before, false));
        }
        let (mut state, sides) = (before, [used.trailing_zeros() as usize, used.ilog2() as usize]);
        // The far ends of the two pieces that this junction joins.
        let mut ends = [LOOSE; 2];
        for (end, side) in ends.iter_mut().zip(sides) {
            if side >= EXITS {
                let placed = 1 << (PLACED + side - EXITS);
                state = (state & placed == 0).then_some(state | placed)?;
            } else if self.entering >> side & 1 == 1 {
                (*end, state) = (get(before, self.slots[side]), set(state, self.slots[side], 0));
            } else {
                *end = FIRST_SLOT + self.slots[side];
            }
        }
        if ends == [LOOSE; 2] {
            return (state & ((1 << PLACED) - 1) == 0).then_some((state, true));
        } else if used & self.entering == used && ends[0] == FIRST_SLOT + self.slots[sides[1]] {
            return None;
        }
        for [end, other] in [ends, [ends[1], ends[0]]].into_iter().filter(|&[end, _]| end != LOOSE) {
            state = set(state, end - FIRST_SLOT, other);
        }
        Some((state, false))
    }
}

impl Lookahead {
    fn cost(&self, state: State) -> f64 {
        self.more
            [self.known.iter().map(|&(exit, slot)| usize::from(get(state, slot) != 0) << exit).sum::<usize>()]
    }
}

fn get(state: State, slot: u8) -> u8 {
    (state >> (5 * slot)) as u8 & 31
}

fn set(state: State, slot: u8, to: u8) -> State {
    state & !(31 << (5 * slot)) | State::from(to) << (5 * slot)
}

fn decided(slots: &[Option<u8>; EXITS]) -> u8 {
    (0..EXITS).filter(|&exit| slots[exit].is_some()).map(|exit| 1 << exit).sum()
}

/// The least reduced cost among the choices that agree with `used` on the `known` sides.
fn least_cost(junctions: &[Junction], costs: &ReducedCosts, at: usize, known: u8, used: u8) -> f64 {
    let agreeing = junctions[at].choices().filter(|choice| choice & known == used & known);
    agreeing.map(|choice| costs.of(at, choice)).fold(f64::INFINITY, f64::min)
}

/// Inserts an entry. Two entries with the same state have the same continuations, so only the higher gain is kept.
fn keep<T: Accumulator>(table: &mut HashTable<u32>, entries: &mut Vec<Entry<T>>, entry: Entry<T>) {
    let hash = |state: State| {
        let product =
            u128::from(state as u64 ^ 0x243f_6a88_85a3_08d3) * ((state >> 64) ^ 0x9e37_79b9_7f4a_7c15);
        (product >> 64) as u64 ^ product as u64
    };
    match table.find(hash(entry.state), |&index| entries[index as usize].state == entry.state) {
        Some(&index) if entry.gain > entries[index as usize].gain => entries[index as usize] = entry,
        Some(_) => {}
        None => {
            entries.push(entry);
            table.insert_unique(hash(entry.state), entries.len() as u32 - 1, |&index| {
                hash(entries[index as usize].state)
            });
        }
    }
}
