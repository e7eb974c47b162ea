//! A case with its best paths, for lessons and pictures.

use anyhow::Result;
use bestpath::{Cell, Goal, Grid, Number, Rules, Solution};
use bestpath_io::draw::{Annotation, Picture};

use crate::instance::Instance;
use crate::language::Language;
use crate::say;
use crate::spec::{Question, Spec};

pub struct Solved<'a> {
    pub spec: &'a Spec,
    pub instance: &'a Instance,
    pub grid: Grid<'a>,
    /// The rules for each goal.
    pub rules: Vec<Rules>,
    /// The best path for each goal. It is empty if there is no path, or if the problem has no end.
    pub best: Vec<Solution>,
    /// The cells of each of those paths, with the step off the grid if there is one.
    paths: Vec<Vec<Cell>>,
    annotations: Vec<Vec<(Cell, Annotation)>>,
}

impl<'a> Solved<'a> {
    pub fn new(spec: &'a Spec, instance: &'a Instance) -> Result<Self> {
        let (grid, rules) = (instance.grid()?, instance.rules()?);
        let has_path = spec.about.solution.is_none() && !spec.output.question.is_about_every_cell();
        let best = if has_path { instance.best_paths(spec)? } else { Vec::new() };
        let (mut paths, mut annotations) = (Vec::new(), Vec::new());
        for (rules, best) in rules.iter().zip(&best) {
            let leaves =
                spec.task.leaves_grid().then(|| outside(best.path().end(), instance.size.0, instance.size.1));
            paths.push(best.path().cells().chain(leaves).collect());
            let mut all = Annotation::all(&grid, rules, best.path().cells())?;
            // A character already shows that its cell is a key or a door.
            all.retain(|&(_, annotation)| {
                instance.characters.is_none() || annotation == Annotation::BrokenWall
            });
            annotations.push(all);
        }
        Ok(Self { spec, instance, grid, rules, best, paths, annotations })
    }

    /// The grid alone.
    pub fn picture(&self) -> Picture<'_> {
        Picture::new(self.grid)
            .with_wrap(self.rules[0].wrap())
            .with_characters(self.instance.characters.as_deref())
    }

    /// A picture and a caption for each path that the problem asks for.
    pub fn pictures(&self, language: Language) -> Vec<(Picture<'_>, String)> {
        if self.spec.about.solution.is_some() || self.spec.output.question.is_about_every_cell() {
            return vec![(self.picture(), say!(language, "the grid", "격자"))];
        } else if self.best.is_empty() {
            return vec![(self.picture(), say!(language, "no path", "경로 없음"))];
        }
        let picture = |goal: usize| {
            let annotations = self.rules[goal].has_state().then_some(&self.annotations[goal][..]);
            self.picture().with_cells(&self.paths[goal]).with_annotations(annotations)
        };
        (0..self.best.len()).map(|goal| (picture(goal), self.caption(goal, language))).collect()
    }

    fn caption(&self, goal: usize, language: Language) -> String {
        let name = match self.rules[goal].goal() {
            _ if self.spec.output.question == Question::CountAll => {
                return say!(language, "one of the paths", "경로 중 하나");
            }
            _ if !self.best[goal].is_optimal() => {
                say!(language, "best path found", "찾은 것 중 가장 좋은 경로")
            }
            _ if self.rules.len() == 1 => say!(language, "best path", "최적 경로"),
            Goal::Max => say!(language, "maximum", "최댓값"),
            Goal::Min => say!(language, "minimum", "최솟값"),
        };
        format!("{name}: {}", self.total(goal))
    }

    /// A best total, as the answer has it.
    pub fn total(&self, goal: usize) -> Number {
        crate::answer::add(self.best[goal].total(), self.instance.plus)
    }
}

/// The cell beyond the border, next to a cell on it. An index of -1 is written as `usize::MAX`.
fn outside((row, col): Cell, rows: usize, cols: usize) -> Cell {
    match (row, col) {
        (0, _) => (usize::MAX, col),
        (_, 0) => (row, usize::MAX),
        _ if row + 1 == rows => (rows, col),
        _ => (row, cols),
    }
}
