//! Small inputs to show with a statement or a lesson.

use anyhow::Result;

use crate::input::Input;
use crate::instance::Instance;
use crate::language::Language;
use crate::recipe::{Kind, Recipe};
use crate::spec::Spec;

/// The problem's own samples, or else one small input that has a path, where the limits allow one.
pub fn samples(spec: &Spec) -> Result<Vec<Input>> {
    if !spec.about.samples.is_empty() {
        return spec
            .about
            .samples
            .iter()
            .map(|text| Input::read(spec, text.as_bytes(), Language::En))
            .collect();
    }
    let recipes = (0..12)
        .map(|seed| Recipe::sized(spec, Kind::Random, seed, (3 + seed as usize % 3, 4 + seed as usize / 6)));
    for input in recipes.filter_map(|recipe| recipe.with_cases(2).input().ok()) {
        if spec.about.solution.is_some() || Instance::of(spec, &input.cases[0])?.answer(spec)?.has_path() {
            return Ok(vec![input]);
        }
    }
    Ok(vec![Recipe::fitting(spec, Kind::Random, 0).input()?])
}

/// A random input that is small enough for a lesson. It has a path, unless none of many tries does.
pub fn small_input(spec: &Spec, seed: u64) -> Result<Input> {
    const TRIES: u64 = 64;
    let kind = if spec.task.stated.rise.is_some_and(|rise| rise.1 < 0.0) {
        Kind::Slope
    } else if spec.cells.wall.is_some() {
        Kind::Walls
    } else {
        Kind::Random
    };
    let recipe = |attempt: u64| {
        // `coaster` is only interesting when both sides are even, so most grids have even sides.
        let (rows, cols) = (
            4 + u64::from(seed.is_multiple_of(4)),
            if spec.cells.wall.is_some() { 6 } else { 4 + seed / 4 % 2 * 2 },
        );
        let size = [rows, cols].map(|side| (side + attempt / 16) as usize);
        Recipe::sized(spec, kind, seed.wrapping_mul(TRIES).wrapping_add(attempt), size.into())
    };
    for input in (0..TRIES).filter_map(|attempt| recipe(attempt).input().ok()) {
        if Instance::of(spec, &input.cases[0])?.answer(spec)?.has_path() {
            return Ok(input);
        }
    }
    Recipe::fitting(spec, kind, seed).input()
}
