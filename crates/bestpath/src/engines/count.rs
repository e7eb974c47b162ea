//! Counts the best paths, given the totals.
//!
//! A best path takes only arcs whose offer is the very total of the state that they enter. Those arcs
//! form no circle, so the number of ways on to an end is passed back along them, from each state once
//! all that follow it are done. Only the numbers at that front are held, since each can be long.
//!
//! Applies to: exact sums over steps that all lose or cannot lead back. Time: O(arcs on best paths)
//! additions. Memory: 6 bytes a state, and the front.

use std::collections::VecDeque;

use num_bigint::BigUint;

use crate::model::error::Error;
use crate::result::count::Count;
use crate::sys::memory;
use crate::task::graph::Graph;
use crate::task::options::Options;
use crate::task::totals::{Total, Totals};

/// `ends` are the states where a best path can end, each once.
pub(super) fn count<T: Total>(
    graph: &Graph<T>,
    totals: &Totals<T>,
    ends: &[usize],
    options: &Options,
) -> Result<Count, Error> {
    let before = |state| {
        let (cell, heading) = graph.stencil.locate(state);
        graph.stencil.arcs[heading].iter().filter_map(move |arc| graph.tight(totals, cell, arc))
    };
    let mut front = Front {
        awaited: memory::zeroed(totals.packed.len())?,
        slots: memory::zeroed(totals.packed.len())?,
        ..Front::default()
    };
    let mut pace = options.pace(2 * totals.packed.len(), 1 << 12);
    let mut found = memory::copied(ends)?;
    ends.iter().for_each(|&end| front.awaited[end] = 1);
    while let Some(state) = found.pop() {
        for earlier in before(state) {
            front.awaited[earlier] += 1;
            if front.awaited[earlier] == 1 {
                memory::push(&mut found, earlier)?;
            }
        }
        pace.tick(1)?;
    }

    ends.iter().try_for_each(|&end| front.add(end, &1u8.into()))?;
    let mut all = BigUint::ZERO;
    while let Some((state, ways)) = front.take() {
        if graph.begins_at(totals, state) {
            all += &ways;
        }
        before(state).try_for_each(|earlier| front.add(earlier, &ways))?;
        pace.tick(1)?;
    }
    Ok(Count(all))
}

#[derive(Default)]
struct Front {
    /// How many numbers each state still waits for.
    awaited: Vec<u16>,
    /// One more than the place of each state's number; 0 before the first has come.
    slots: Vec<u32>,
    numbers: Vec<BigUint>,
    free: Vec<u32>,
    done: VecDeque<usize>,
}

impl Front {
    fn add(&mut self, state: usize, ways: &BigUint) -> Result<(), Error> {
        if self.slots[state] == 0 {
            if self.free.is_empty() {
                memory::push(&mut self.numbers, BigUint::ZERO)?;
                let slot = u32::try_from(self.numbers.len())
                    .map_err(|_| Error::TooLarge { limit: u32::MAX as usize, unit: "cells" })?;
                self.free.push(slot);
            }
            self.slots[state] = self.free.pop().unwrap_or_default();
            memory::taken(64 + ways.bits() as usize / 4)?;
        }
        self.numbers[self.slots[state] as usize - 1] += ways;
        self.awaited[state] -= 1;
        if self.awaited[state] == 0 {
            if self.done.len() == self.done.capacity() {
                // This list and that of the free places double by themselves.
                memory::check(32 * self.done.len() as u128)?;
            }
            self.done.push_back(state);
        }
        Ok(())
    }

    fn take(&mut self) -> Option<(usize, BigUint)> {
        let state = self.done.pop_front()?;
        self.free.push(self.slots[state]);
        Some((state, std::mem::take(&mut self.numbers[self.slots[state] as usize - 1])))
    }
}
