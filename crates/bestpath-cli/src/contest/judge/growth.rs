//! Whether a program's time grows faster than the grid.
//!
//! The built-in problems' second was set, on older machines, to stop a billion steps. A new one can do
//! those in half of it, so a slow pass is run again on a part of its input.

use std::time::Duration;

use anyhow::Result;
use bestpath_contest::recipe::Recipe;

use super::launch::Program;
use super::trial::{Trial, Verdict};

/// A run in less than this share of the limit is in no danger on any judge.
const SAFE_SHARE: u32 = 4;
const PARTS: usize = 16;
/// Caches can make a cell of a large grid dearer than one of a small grid, but not by so much.
const MOST_GROWTH: f64 = 3.0;

/// The failed trial, if the time for each cell depends that much on a side. `time` is what the recipe took.
pub fn check(program: &Program, recipe: Recipe, time: Duration) -> Result<Option<Trial>> {
    let (spec, (rows, cols)) = (recipe.spec, recipe.size);
    if time * SAFE_SHARE < program.time_limit {
        return Ok(None);
    }
    let run = |size| Trial::new(spec, program, Recipe { size, ..recipe }.table());
    // Of two runs, the one that speaks for the program counts.
    let mut whole = run(recipe.size)?;
    let time = time.min(whole.run.time).as_secs_f64();
    for part in [(rows, cols / PARTS), (rows / PARTS, cols)].map(|size| spec.limits.clamp(size)) {
        let less = run(part)?.run.time.max(run(part)?.run.time).as_secs_f64();
        if is_too_steep((less, part.0 * part.1), (time, rows * cols)) {
            whole.verdict = Verdict::TimeLimit;
            whole.grade.reason = format!(
                "its time grows faster than the grid, from {less:.3} s on {}x{} to {time:.3} s on {rows}x{cols}, which \
                 only a fast machine forgives",
                part.0, part.1
            );
            return Ok(Some(whole));
        }
    }
    Ok(None)
}

/// Each is seconds and cells.
fn is_too_steep(part: (f64, usize), whole: (f64, usize)) -> bool {
    part.1 < whole.1 && whole.0 / whole.1 as f64 > MOST_GROWTH * part.0 / part.1 as f64
}
