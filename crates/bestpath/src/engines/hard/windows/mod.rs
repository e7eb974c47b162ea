//! A good path with four moves on a wide grid, by re-solving one window of it after another.
//!
//! A window keeps the places where the path crosses its edge and takes the best way to join them
//! that leaves a single path. Rounds grow in effort, and add fading noise to get out of local optima.
//! Nothing in the schedule depends on the clock or the threads, so a longer run only goes further.
//!
//! Applies to: any values, walls and endpoints. Time: until the limit, or until the path meets the
//! bound. Memory: about 70 bytes a cell.

mod beam;
mod rewrite;
mod window;

use std::collections::VecDeque;

use beam::Beam;
use rewrite::{Effort, Rewrite};
use window::Window;

use super::bound::Prices;
use super::links::Links;
use super::record::Record;
use super::terrain::Terrain;
use crate::Error;
use crate::engines::threads;

/// The most windows that are solved side by side. More would get in each other's way.
const BATCH: usize = 16;

fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

pub(super) fn solve(terrain: &Terrain, record: &mut Record) -> Result<(), Error> {
    let mut prices = Prices::new(terrain)?;
    let mut improver = Improver {
        terrain,
        links: Links::of(terrain, &record.path)?,
        beams: (0..record.clock.options.threads().min(BATCH)).map(|_| Beam::new()).collect(),
        rng: fastrand::Rng::with_seed(0),
    };
    let scale = terrain.scale();
    let shape = (knob("W", 8.0) as usize, knob("L", 16.0) as usize);
    prices.tighten(30, record, 0.3);
    improver.pass(
        (knob("W0", 6.0) as usize, knob("L0", 12.0) as usize),
        Effort { beam: knob("B0", 8.0) as usize, scale, noise: 0.0 },
        knob("SP", 2.0),
        record,
    );
    for round in 0.. {
        if std::env::var("V").is_ok() {
            eprintln!("{round} {:.3} {} {}", record.clock.used(), record.gain, record.bound);
        }
        if !record.goes_on(1.0) {
            break;
        }
        if round < 8 && round % 2 == 1 {
            prices.tighten(60 << round, record, 1.0);
        }
        let passes = 2usize << round.min(12);
        for pass in 0..passes {
            let noise = knob("N", 0.3) as f32 * (1.0 - (pass + 1) as f32 / passes as f32) + 0.002;
            improver.pass(
                shape,
                Effort { beam: knob("B", 32.0) as usize, scale, noise },
                f64::INFINITY,
                record,
            );
            if !record.goes_on(1.0) {
                break;
            }
        }
    }
    Ok(())
}

struct Improver<'a> {
    terrain: &'a Terrain,
    links: Links,
    /// One for each thread.
    beams: Vec<Beam>,
    rng: fastrand::Rng,
}

impl Improver<'_> {
    /// Re-solves windows of one shape all over the grid. A gain above `spread` brings the windows
    /// around it up again.
    fn pass(&mut self, (short, long): (usize, usize), effort: Effort, spread: f64, record: &mut Record) {
        let terrain = self.terrain;
        let (rows, cols) = if self.rng.bool() { (short, long) } else { (long, short) };
        let overlap = if spread.is_finite() { 2 } else { 1 };
        let [tops, lefts] = [(terrain.rows, rows), (terrain.cols, cols)].map(|(side, size)| {
            let (step, last) = (size / overlap, side.saturating_sub(size));
            let mut starts: Vec<usize> = (self.rng.usize(..step)..last + 2 * step)
                .step_by(step)
                .map(|at| at.saturating_sub(step).min(last))
                .collect();
            starts.dedup();
            starts
        });
        let (rows, cols) = (rows.min(terrain.rows), cols.min(terrain.cols));
        let window =
            |id: usize| Window { corner: (tops[id / lefts.len()], lefts[id % lefts.len()]), rows, cols };

        let mut queue: VecDeque<usize> = (0..tops.len() * lefts.len()).collect();
        self.rng.shuffle(queue.make_contiguous());
        let mut queued = vec![true; queue.len()];
        let batch_size = (terrain.len() / (rows * cols * 4)).clamp(2, BATCH);
        while !queue.is_empty() && record.goes_on(1.0) {
            let batch: Vec<(usize, u64)> =
                queue.drain(..batch_size.min(queue.len())).map(|id| (id, self.rng.u64(..))).collect();
            let links = &self.links;
            let propose = |beam: &mut Beam, &(id, seed): &(usize, u64)| {
                Rewrite::propose(terrain, links, window(id), effort, seed, beam)
            };
            let proposals = threads::map(&mut self.beams, &batch, propose);
            for (&(id, _), proposal) in batch.iter().zip(proposals) {
                queued[id] = false;
                let Some(proposal) = proposal else { continue };
                let radius = match proposal.apply(terrain, &mut self.links) {
                    true if proposal.gain > spread => 1,
                    true => continue,
                    false => 0,
                };
                let near = |at: usize, len: usize| at.saturating_sub(radius)..len.min(at + radius + 1);
                for top in near(id / lefts.len(), tops.len()) {
                    for other in near(id % lefts.len(), lefts.len()).map(|left| top * lefts.len() + left) {
                        if !std::mem::replace(&mut queued[other], true) {
                            queue.push_back(other);
                        }
                    }
                }
            }
        }
        record.offer(terrain, self.links.path(terrain));
    }
}
