//! Any moves at all: annealing for a path, prices for a bound, and branch and bound for a proof.

use std::sync::{Mutex, PoisonError};

use super::anneal::Annealer;
use super::bound::Prices;
use super::branch;
use super::detours::Detours;
use super::record::Record;
use super::terrain::Terrain;
use crate::model::error::Error;
use crate::sys::{memory, threads};
use crate::task::Task;

/// The heat that each round starts from, in typical gains.
const HEAT: f64 = 0.2;
/// The share of the time that branch and bound may take.
const PROOF_SHARE: f64 = 0.8;

pub(super) fn solve(
    task: &Task,
    terrain: &Terrain,
    symmetric: bool,
    sparse: Option<&[u32]>,
    record: &mut Record,
) -> Result<(), Error> {
    let (mut prices, mut detours) = (Prices::new(task, terrain, record.clock)?, Detours::new(terrain)?);
    // Long detours get round walls, but a path that grows without them is better on open ground.
    // So there is a chain of each kind, whatever the number of threads.
    let annealers = [
        Mutex::new(Annealer::new(terrain, symmetric, 0)?),
        Mutex::new(Annealer::new(terrain, symmetric, 1)?),
    ];
    let first = sparse.unwrap_or(&record.path);
    let mut paths = vec![memory::copied(first)?, memory::copied(first)?];
    for round in 0.. {
        prices.tighten(round, record)?;
        detours.grow(&mut paths[1], record)?;
        if !record.goes_on(1.0) {
            break;
        }
        let steps = terrain.open.saturating_mul(4 << round.min(16));
        let threads = if steps < 4096 { 1 } else { record.clock.options.threads() };
        let shared = Mutex::new(&mut *record);
        paths = threads::try_map(threads, 2, |chain| {
            let mut annealer = annealers[chain].lock().unwrap_or_else(PoisonError::into_inner);
            annealer.cool(&paths[chain], HEAT, steps, || {
                shared.lock().is_ok_and(|mut record| record.goes_on(1.0))
            })
        })?;
        for path in &paths {
            record.offer(terrain, memory::copied(path)?);
        }
        if round == 2 && !record.is_proven() {
            branch::solve(terrain, &prices, record, PROOF_SHARE);
        }
    }
    Ok(())
}
