//! Whether an input keeps its problem's limits and guarantees.

use anyhow::{Context, Result, bail, ensure};

use super::{Case, Input};
use crate::instance::Instance;
use crate::language::Language;
use crate::say;
use crate::spec::{Mark, Size, Spec};
use crate::statement::{how_many, list_cells, span};

/// A guarantee that a case breaks, and that only solving it can show.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortfall {
    NoPath,
    AnswerTooLarge,
}

impl Input {
    pub fn check(&self, spec: &Spec, language: Language) -> Result<()> {
        let (limits, count, cells) = (&spec.limits, self.cases.len(), self.cell_count());
        if !limits.cases.contains(&count) {
            let allowed = span(&limits.cases, language);
            bail!(say!(
                language,
                "there are {count} cases, but their number must be {allowed}",
                "케이스가 {count}개인데, 허용 범위는 {allowed}입니다"
            ));
        }
        for (number, case) in (1..).zip(&self.cases) {
            match case.check(spec, language) {
                checked if count == 1 => checked?,
                checked => checked.with_context(|| say!(language, "case {number}", "{number}번 케이스"))?,
            }
        }
        let most = limits.total_cells;
        ensure!(
            cells <= most,
            say!(
                language,
                "the cases have {cells} cells together, but the limit is {most}",
                "모든 케이스의 칸이 {cells}개인데, 한도는 {most}개입니다"
            )
        );
        Ok(())
    }
}

impl Case {
    fn check(&self, spec: &Spec, language: Language) -> Result<()> {
        check_size(spec, self.size, language)?;
        self.check_layout(spec, language)?;
        match self.shortfall(spec)? {
            Some(Shortfall::NoPath) => bail!(say!(
                language,
                "there is no path, but the contest promises one",
                "경로가 없는데, 대회에서는 항상 있습니다"
            )),
            Some(Shortfall::AnswerTooLarge) => bail!(say!(
                language,
                "the answer is larger than the contest promises",
                "답이 대회에서 보장하는 값보다 큽니다"
            )),
            None => Ok(()),
        }
    }

    /// Checks the fields and the cells.
    pub(crate) fn check_layout(&self, spec: &Spec, language: Language) -> Result<()> {
        let cells = &spec.cells;
        for (field, value) in spec.format.fields.iter().zip(&self.given.fields) {
            if !field.range.contains(value) {
                let (name, allowed) = (&field.name, span(&field.range, language));
                bail!(say!(
                    language,
                    "{name} is {value}, but it must be {allowed}",
                    "{name}의 값이 {value}인데, 허용 범위는 {allowed}입니다"
                ));
            }
        }
        for index in self.indexes(spec) {
            let (code, (row, col)) = (self.codes[index], self.cell(index));
            let allowed = match spec.guarantees.fixed_code((row, col), self.size) {
                Some(fixed) if fixed != code => cells.name(fixed),
                None if !cells.is_valid(code) => list_cells(cells, language),
                _ => continue,
            };
            let found = cells.name(code);
            bail!(say!(
                language,
                "the cell {row},{col} is {found}, but it must be {allowed}",
                "{row},{col} 칸의 값이 {found}인데, 허용되는 값은 {allowed}입니다"
            ));
        }
        for mark in &cells.marks {
            let count = self.codes.iter().filter(|&&code| code == mark.code).count();
            ensure!(mark.count.contains(&count), wrong_count(spec, mark, count, language));
        }
        let is_off = |cell| spec.format.lacks(cell);
        ensure!(
            !self.given.cells.into_iter().flatten().any(is_off),
            say!(language, "an endpoint is off the triangle", "시작 칸이나 끝 칸이 삼각형 밖에 있습니다")
        );
        let is_wall = |index| Some(self.codes[index]) == cells.wall;
        if let Some((row, col)) =
            self.open_endpoints(spec).into_iter().find(|&cell| is_wall(self.index(cell)))
        {
            bail!(say!(
                language,
                "the cell {row},{col} is a start or an end, so it cannot be a wall",
                "{row},{col} 칸은 시작 칸이나 끝 칸이므로 벽일 수 없습니다"
            ));
        }
        ensure!(
            !spec.output.question.is_about_every_cell() || !self.indexes(spec).all(is_wall),
            say!(language, "every cell is a wall", "모든 칸이 벽입니다")
        );
        Ok(())
    }

    pub(crate) fn shortfall(&self, spec: &Spec) -> Result<Option<Shortfall>> {
        let guarantees = &spec.guarantees;
        if !guarantees.path_exists && guarantees.max_answer.is_none() {
            return Ok(None);
        }
        let answer = Instance::of(spec, self)?.answer(spec)?;
        Ok(match guarantees.max_answer {
            _ if guarantees.path_exists && !answer.has_path() => Some(Shortfall::NoPath),
            Some(most) if answer.exceeds(most) => Some(Shortfall::AnswerTooLarge),
            _ => None,
        })
    }
}

pub(super) fn wrong_count(spec: &Spec, mark: &Mark, count: usize, language: Language) -> String {
    let (name, allowed) = (spec.cells.name(mark.code), how_many(&mark.count, language));
    say!(
        language,
        "the number of cells that hold {name} should be {allowed}, but up to here it is {count}",
        "격자에 {name} 칸이 {allowed} 있어야 하는데, 여기까지 {count}개입니다"
    )
}

pub fn check_size(spec: &Spec, size: Size, language: Language) -> Result<()> {
    let limits = &spec.limits;
    if limits.clamp(size) == size {
        return Ok(());
    }
    let [asked, smallest, largest] =
        [size, limits.smallest, limits.largest].map(|(rows, cols)| format!("{rows}x{cols}"));
    let shape =
        if limits.is_square { say!(language, " and square", ", 정사각형") } else { String::new() };
    bail!(say!(
        language,
        "{asked} is outside the contest's sizes, {smallest} to {largest}{shape}",
        "{asked} 크기는 대회의 범위({smallest}부터 {largest}까지{shape})를 벗어납니다"
    ))
}
