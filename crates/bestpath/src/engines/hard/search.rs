//! Any moves at all: annealing for a path, prices for a bound, and branch and bound for a proof.

use super::anneal::Annealer;
use super::bound::Prices;
use super::branch;
use super::record::Record;
use super::terrain::{OPEN, Terrain};
use crate::Error;
use crate::engines::threads;

/// The heat that each of the chains starts from. Their number is fixed, so that the threads change
/// nothing but the time.
const HEATS: [f64; 2] = [0.03, 0.1];
/// The share of the time that branch and bound may take.
const PROOF_SHARE: f64 = 0.8;

pub(super) fn solve(terrain: &Terrain, symmetric: bool, record: &mut Record) -> Result<(), Error> {
    let cells = terrain.with(OPEN).count();
    let mut prices = Prices::new(terrain)?;
    let mut chains = Vec::new();
    for (seed, heat) in (0..).zip(HEATS) {
        chains.push(std::sync::Mutex::new((Annealer::new(terrain, symmetric, seed)?, heat)));
    }
    for round in 0.. {
        if round < 8 && round % 2 == 0 {
            prices.tighten(40 << round, record, if round == 0 { 0.3 } else { 1.0 });
        }
        let (steps, clock, path) = (cells.saturating_mul(4 << round.min(16)), record.clock, &record.path);
        let mut workers = vec![(); if steps < 4096 { 1 } else { clock.options.threads() }];
        let paths = threads::map(&mut workers, &chains, |(), chain| {
            let (annealer, heat) = &mut *chain.lock().ok()?;
            Some(annealer.cool(path, *heat, steps, clock))
        });
        paths.into_iter().flatten().for_each(|path| record.offer(terrain, path));
        if round == 2 && !record.is_proven() {
            branch::solve(terrain, &prices, record, PROOF_SHARE);
        }
        if !record.goes_on(1.0) {
            break;
        }
    }
    Ok(())
}
