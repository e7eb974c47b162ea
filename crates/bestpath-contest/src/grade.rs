//! Whether an output is a right answer to an input.

use anyhow::{Context, Result};
use bestpath::{Cell, Goal, Grid, Number, Problem, Solution};
use bestpath_io::read::parse_moves;

use crate::answer::{Answer, NO_WALLS};
use crate::preset::Preset;

/// An input with its best paths.
pub struct Reference<'a> {
    pub preset: Preset,
    pub grid: Grid<'a>,
    /// One for each of the preset's goals.
    pub best: Vec<Solution>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Right,
    Wrong,
    /// It is not in the contest's format.
    Unreadable,
    /// A valid path that is as good as any known, where the optimum is not proven.
    Undecided,
}

pub struct Grade {
    pub mark: Mark,
    pub reason: String,
    /// The path that the output describes, as far as its first illegal step.
    pub path: Vec<Cell>,
    /// That path's total, if it is valid.
    pub total: Option<Number>,
}

impl Grade {
    pub fn new(mark: Mark, reason: String) -> Self {
        Self { mark, reason, path: Vec::new(), total: None }
    }
}

impl<'a> Reference<'a> {
    pub fn new(preset: Preset, grid: Grid<'a>) -> Result<Self> {
        let solve = |&goal| Problem::new(grid, &preset.rules(goal))?.solve()?.context(NO_WALLS);
        Ok(Self { preset, grid, best: preset.goals().iter().map(solve).collect::<Result<_>>()? })
    }

    pub fn answer(&self) -> Answer {
        match self.preset {
            Preset::Coaster => Answer::Path(self.best[0].clone()),
            _ => Answer::Totals(self.best.iter().map(Solution::total).collect()),
        }
    }

    pub fn grade(&self, output: &[u8]) -> Result<Grade> {
        // This follows a byte order mark, as a Windows shell writes one when it redirects.
        let text = encoding_rs::UTF_8.decode(output).0;
        match self.preset {
            Preset::Coaster => self.grade_path(&text),
            _ => Ok(self.grade_totals(&text)),
        }
    }

    /// Where the optimum is not proven, either of two paths may be what shows the other to be short.
    pub fn weigh(&self, one: &mut Grade, other: &mut Grade) {
        let (Some(first), Some(second)) = (one.total, other.total) else { return };
        for (grade, total, known) in [(one, first, second), (other, second, first)] {
            if grade.mark == Mark::Undecided {
                (grade.mark, grade.reason) = compare(total, known, self.best[0].bound());
            }
        }
    }

    fn grade_totals(&self, text: &str) -> Grade {
        let (names, wanted): (&[_], _) = match self.preset {
            Preset::Descent => (&["maximum", "minimum"], "two numbers, the maximum and then the minimum"),
            _ => (&["total"], "one number"),
        };
        let words = text.split_ascii_whitespace();
        // A judge compares text, so 07, +7 and 7.0 do not pass for 7.
        let integer = |word: &str| word.parse::<i128>().ok().filter(|number| number.to_string() == word);
        if let Some(word) = words.clone().find(|word| integer(word).is_none()) {
            return Grade::new(Mark::Unreadable, format!("{} is not a plain integer", quote(word)));
        }
        let count = words.clone().count();
        if count != names.len() {
            return Grade::new(
                Mark::Unreadable,
                format!("the output should be {wanted}, but it has {count}"),
            );
        }
        let (mut right, mut wrong) = (Vec::new(), Vec::new());
        for ((name, best), word) in names.iter().zip(self.best.iter().map(Solution::total)).zip(words) {
            if integer(word).map(Number::Int) == Some(best) {
                right.push(format!("the {name} is {best}"));
            } else {
                wrong.push(format!("the {name} is {best}, not {word}"));
            }
        }
        match wrong.is_empty() {
            true => Grade::new(Mark::Right, right.join("; ")),
            false => Grade::new(Mark::Wrong, wrong.join("; ")),
        }
    }

    fn grade_path(&self, text: &str) -> Result<Grade> {
        let (rows, cols) = self.grid.shape();
        let moves = text.trim_ascii();
        if let Some((at, letter)) = moves.char_indices().find(|&(_, letter)| !"UDLR".contains(letter)) {
            let reason =
                format!("step {} is {letter:?}; the output should be one line of U, D, L and R", at + 1);
            return Ok(Grade::new(Mark::Unreadable, reason));
        } else if moves.is_empty() && rows * cols > 1 {
            return Ok(Grade::new(Mark::Unreadable, "the output is empty".into()));
        }
        let rules = self.preset.rules(Goal::Max);
        // With more steps than cells, a path has broken a rule already.
        let mut path =
            parse_moves(&moves[..moves.len().min(rows * cols)], &rules, (rows, cols), Some((0, 0)))?;
        let total = match Problem::new(self.grid, &rules)?.verify(path.iter().copied()) {
            Ok(total) => total,
            Err(violation) => {
                path.truncate(violation.step + 1);
                return Ok(Grade { path, ..Grade::new(Mark::Wrong, violation.to_string()) });
            }
        };
        let (mark, reason) = compare(total, self.best[0].total(), self.best[0].bound());
        Ok(Grade { mark, reason, path, total: Some(total) })
    }
}

/// Marks a valid path's total, given that of a `known` path and a `bound` that no path beats.
fn compare(total: Number, known: Number, bound: Number) -> (Mark, String) {
    match (total, known) {
        _ if total == bound => (Mark::Right, format!("the path's total is {total}, the best there is")),
        (Number::Int(total), Number::Int(other)) if total < other => {
            let whose = if known == bound { "the best" } else { "another path's" };
            (
                Mark::Wrong,
                format!("the path's total is {total}, which is {} short of {whose}, {other}", other - total),
            )
        }
        _ => (
            Mark::Undecided,
            format!(
                "the path is valid and its total is {total}, but the best is not known: values below 0 make \
                 the problem NP-hard, and it is only proven that no path beats {bound}"
            ),
        ),
    }
}

fn quote(word: &str) -> String {
    let short: String = word.chars().take(30).collect();
    format!("{short:?}{}", if short.len() < word.len() { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unproven_optimum_decides_only_what_it_proves() {
        let marks = [9, 10, 11, 12].map(|total| compare(total.into(), 10.into(), 12.into()).0);
        assert_eq!(marks, [Mark::Wrong, Mark::Undecided, Mark::Undecided, Mark::Right]);
    }
}
