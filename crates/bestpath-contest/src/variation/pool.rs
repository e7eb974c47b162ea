//! A stock of small random inputs, in which to look for those that a variation answers differently.

use std::cell::OnceCell;
use std::ops::Range;

use super::Variation;
use crate::grade::AnswerKey;
use crate::input::Input;
use crate::instance::Instance;
use crate::random::Random;
use crate::recipe::{Kind, Recipe};
use crate::spec::{BORDER, Spec, probes};

const RECIPES: usize = 2400;
const MOST_CELLS: usize = 400;

/// A recipe has no input if its size is too small for the guarantees.
type InputWithKey = Option<(Input, AnswerKey)>;

pub(crate) struct Pool<'a> {
    /// They come in batches, each with its smallest first. Each is generated and solved when it is first needed.
    entries: Vec<(Recipe<'a>, OnceCell<InputWithKey>)>,
}

impl<'a> Pool<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        let (mut random, kinds) = (Random::new(seed.rotate_left(24) ^ 3), kinds(spec));
        let is_quick = is_quick_to_solve(spec);
        // A run needs room, and so does a ramp between two fixed heights.
        let stated = &spec.task.stated;
        let room = stated.run.map_or(0, |run| if run.1 < usize::MAX { run.1.min(10) } else { run.0.min(10) });
        let needs_ramp = stated.rise.is_some() && spec.guarantees.path_exists;
        let border = if spec.guarantees.fixed.len() >= BORDER.len() { 2 } else { 0 };
        let longest = 8 + room.max(if needs_ramp { 6 } else { 0 });
        let mut draw = |count: usize, sides: Range<usize>| {
            let recipes = kinds.iter().cycle().take(if is_quick { count } else { 0 }).map(|&kind| {
                let size = [(); 2].map(|()| border + sides.start + random.below(sides.len()));
                Recipe::sized(spec, kind, random.next() >> 40, size.into())
            });
            let mut recipes: Vec<_> =
                recipes.filter(|recipe| recipe.size.0 * recipe.size.1 * recipe.cases <= MOST_CELLS).collect();
            recipes.sort_by_key(|recipe| recipe.size.0 * recipe.size.1);
            recipes
        };
        let mut recipes = draw(RECIPES, 1..longest + 1);
        if Variation::all(spec).contains(&Variation::ForgetsState) {
            (0..3).for_each(|_| recipes.extend(draw(RECIPES, 5..11)));
        }
        Self { entries: recipes.into_iter().map(|recipe| (recipe, OnceCell::new())).collect() }
    }

    /// The inputs that a variation answers differently, smallest first. One may come more than once.
    pub fn traps(&self, variation: Variation) -> impl Iterator<Item = (Recipe<'a>, &Input)> {
        // A search that forgets the state goes wrong only on rare inputs, so it alone gets the rest of the stock.
        let count = match variation {
            Variation::ForgetsState => usize::MAX,
            _ if variation.is_about_size() => 0,
            _ => RECIPES,
        };
        self.entries.iter().take(count).filter_map(move |(recipe, solved)| {
            let solve =
                || recipe.input().and_then(|input| Ok((AnswerKey::new(recipe.spec, &input)?, input))).ok();
            let (input, key) = solved.get_or_init(|| solve().map(|(key, input)| (input, key))).as_ref()?;
            // Where the answer depends on ties, a trap must catch at least half of the ways to break them.
            let mut differs = variation.keys(recipe.spec, input).map(|varied| !varied.agrees_with(key));
            differs.next().filter(|&differs| differs)?;
            (differs.take(8).filter(|&differs| !differs).count() <= 4).then_some((*recipe, input))
        })
    }
}

/// The kinds that give different inputs for this problem.
fn kinds(spec: &Spec) -> Vec<Kind> {
    use Kind::*;
    let (cells, mut kinds) = (&spec.cells, vec![Random, Winding]);
    if cells.ordinary.start() < cells.ordinary.end() {
        kinds.extend([Extremes, Extremes, Maze, Ties]);
    }
    kinds.extend([Walls, Dense, Dense, Dense, Maze].into_iter().filter(|_| cells.wall.is_some()));
    kinds.extend(
        [Crowded]
            .into_iter()
            .filter(|_| cells.marks.iter().any(|mark| mark.count.start() < mark.count.end())),
    );
    kinds.extend([Slope, Ramp, Ramp].into_iter().filter(|_| spec.task.stated.rise.is_some()));
    kinds
}

/// An NP-hard problem is too slow to solve so many times, and its best paths use every move anyway.
fn is_quick_to_solve(spec: &Spec) -> bool {
    let is_hard = |probe| {
        let instance = Instance::of_probe(spec, &probe).ok()?;
        let is_hard = |rules| instance.with_problem(rules, |problem| Ok(problem.plan().is_hard())).ok()?;
        Some(instance.rules().ok()?.iter().any(|rules| is_hard(rules) == Some(true)))
    };
    spec.about.solution.is_none() && probes(spec).all(|probe| is_hard(probe) == Some(false))
}
