//! The catalogue: its topics, and each problem's statement and inputs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result};
use bestpath_contest::catalogue::{self, COURSE, Entry};
use bestpath_contest::explain;
use bestpath_contest::language::Language;
use bestpath_contest::preset::Preset;
use bestpath_contest::samples::small_input;
use bestpath_contest::spec::Spec;
use bestpath_contest::statement::Statement;
use bestpath_contest::suite::{self, Test};
use serde::Deserialize;
use serde_json::{Value, json};

/// The page sends a text in both of these where it cannot ask again after a change of language.
pub const LANGUAGES: [Language; 2] = [Language::En, Language::Ko];
/// How many inputs are offered for copying, and the most cells that one may have.
const EXERCISES: usize = 10;
const MAX_EXERCISE_CELLS: usize = 1000;

thread_local! {
    /// Each problem is parsed once, and is then kept for as long as the worker lives.
    static SPECS: RefCell<HashMap<&'static str, &'static Spec>> = RefCell::default();
    /// A suite takes seconds to make, and a learner runs it many times.
    static SUITES: RefCell<HashMap<String, Rc<[Test<'static>]>>> = RefCell::default();
}

/// A problem, and the language to speak of it in.
#[derive(Deserialize)]
pub struct Subject {
    pub problem: String,
    korean: bool,
}

impl Subject {
    pub fn language(&self) -> Language {
        LANGUAGES[usize::from(self.korean)]
    }
}

pub fn spec(problem: &str) -> Result<&'static Spec> {
    let entry = catalogue::find(problem).context("there is no such problem")?;
    SPECS.with_borrow_mut(|specs| {
        if !specs.contains_key(entry.id) {
            specs.insert(entry.id, Box::leak(Box::new(entry.spec()?)));
        }
        Ok(specs[entry.id])
    })
}

/// The suite that `bestpath judge` runs by default.
pub fn suite(problem: &str) -> Result<Rc<[Test<'static>]>> {
    SUITES.with_borrow_mut(|suites| {
        if !suites.contains_key(problem) {
            suites.insert(problem.into(), suite::suite(spec(problem)?, 0)?.into());
        }
        Ok(suites[problem].clone())
    })
}

pub fn topics() -> Result<Value> {
    let problem = |entry: &Entry| {
        let Spec { about, limits, .. } = spec(entry.id)?;
        let name = LANGUAGES.map(|language| about.name.get(language));
        Ok(json!({
            "id": entry.id,
            "alias": Preset::named(entry.id).map(Preset::number),
            "name": name,
            "sample": about.samples.first(),
            "seconds": limits.time.as_secs_f64(),
        }))
    };
    let topics = COURSE.iter().map(|topic| {
        let problems = topic.problems.iter().map(problem).collect::<Result<Vec<_>>>()?;
        Ok(json!({"title": LANGUAGES.map(|language| topic.title(language)), "problems": problems}))
    });
    topics.collect()
}

pub fn statement(subject: &Subject) -> Result<Value> {
    let (spec, language) = (spec(&subject.problem)?, subject.language());
    let Statement { story, task, input, output, limits } = Statement::new(spec, language);
    let method = explain::summary(spec, language)?;
    Ok(
        json!({"story": story, "task": task, "input": input, "output": output, "limits": limits, "method": method}),
    )
}

pub fn random_input(problem: &str, seed: u64) -> Result<String> {
    let spec = spec(problem)?;
    small_input(spec, seed)?.to_text(spec)
}

/// The sample, and then small inputs from all over the suite. Those that were built to catch a mistake come first.
pub fn exercises(problem: &str) -> Result<Vec<String>> {
    let (spec, mut traps, mut others) = (spec(problem)?, Vec::new(), Vec::new());
    for test in suite(problem)?.iter() {
        if let Test::Generated(recipe, variation) = test
            && recipe.size.0 * recipe.size.1 * recipe.cases <= MAX_EXERCISE_CELLS
        {
            if variation.is_some() { &mut traps } else { &mut others }.push(*recipe);
        }
    }
    let mut inputs = spec.about.samples.clone();
    for (recipes, share) in [(traps, 2 * EXERCISES / 3), (others, EXERCISES)] {
        let count = share.saturating_sub(inputs.len()).min(recipes.len());
        for pick in 1..=count {
            inputs.push(recipes[pick * recipes.len() / count - 1].input()?.to_text(spec)?);
        }
    }
    Ok(inputs)
}
