//! Whether a program's time grows faster than the grid.
//!
//! The three original problems' limit of one second was meant to reject a billion steps, but a modern machine does
//! those in half a second. So a program that passes slowly is run again on a part of its slowest input.

use std::time::Duration;

use anyhow::Result;
use bestpath_contest::recipe::Recipe;
use bestpath_contest::say;

use super::launch::Program;
use super::verdict::{TestResult, Verdict, test, trial};
use crate::contest::problem::Contest;

/// A program that is this many times faster than the limit passes on any judge.
const SAFETY_FACTOR: u32 = 4;
/// The smaller input has this many times fewer rows, or columns.
const PARTS: usize = 16;
/// Cache misses make a cell of a large grid slower than one of a small grid, but not by this factor.
const MAX_SLOWDOWN: f64 = 3.0;

/// A failure if the time per cell grows with a side of the grid. `time` is what the program took on `recipe`.
pub fn check(
    contest: &Contest,
    program: &Program,
    recipe: Recipe,
    time: Duration,
) -> Result<Option<TestResult>> {
    let (spec, (rows, cols)) = (recipe.spec, recipe.size);
    if time * SAFETY_FACTOR < program.limits.time {
        return Ok(None);
    }
    let run = |size| test(contest, program, &trial(contest, Recipe { size, ..recipe }.input()?)?);
    // Each size is timed twice, and the time that favours the program counts.
    let mut whole = run(recipe.size)?;
    let time = time.min(whole.run.usage.time).as_secs_f64();
    for part in [(rows, cols / PARTS), (rows / PARTS, cols)].map(|size| spec.limits.clamp(size)) {
        let part_time = run(part)?.run.usage.max(run(part)?.run.usage).time.as_secs_f64();
        if is_too_steep((part_time, part.0 * part.1), (time, rows * cols)) {
            whole.verdict = Verdict::TimeLimit;
            let (few_rows, few_cols) = part;
            whole.grade.reason = say!(
                contest.language,
                "its time grows faster than the grid, from {part_time:.3} s on {few_rows}x{few_cols} to {time:.3} s on {rows}x{cols}, which \
                 only a fast machine forgives",
                "시간이 격자보다 빨리 늘어납니다({few_rows}x{few_cols}에서 {part_time:.3}초, {rows}x{cols}에서 {time:.3}초). 빠른 컴퓨터에서만 \
                 통과합니다"
            );
            return Ok(Some(whole));
        }
    }
    Ok(None)
}

/// Each argument is a time in seconds and a number of cells.
fn is_too_steep(part: (f64, usize), whole: (f64, usize)) -> bool {
    part.1 < whole.1 && whole.0 / whole.1 as f64 > MAX_SLOWDOWN * part.0 / part.1 as f64
}
