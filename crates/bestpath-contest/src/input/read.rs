//! Reads a problem's input word by word, unless it is [just a size and numbers](super::plain).

use std::io::Read;
use std::iter::{Peekable, Zip};
use std::ops::RangeFrom;
use std::str::Lines;

use anyhow::{Result, anyhow, ensure};
use bestpath_io::quote;

use super::{Case, Given, Input, number_reader, translate};
use crate::language::Language;
use crate::say;
use crate::spec::{Cases, Item, Line, MOST_CELLS, Size, Spec};
use crate::statement::{describe_item, list_cells};

const MOST_MEGABYTES: u64 = 256;

impl Input {
    /// Sizes and numbers may be past the problem's limits.
    pub fn read(spec: &Spec, input: impl Read, language: Language) -> Result<Self> {
        let Some(header) = spec.header() else {
            let mut cases = Vec::new();
            each_case(spec, input, language, |case| {
                cases.push(case);
                Ok(())
            })?;
            return Ok(Self { cases });
        };
        let reader = number_reader(spec, header, input, language)?;
        let (size, codes) = (reader.shape(), reader.read_all().map_err(|error| translate(error, language))?);
        Ok(Case { size, codes: codes.to_vec(), given: Given::default() }.into())
    }
}

pub(super) fn at_line(line: usize, cause: &str, language: Language) -> anyhow::Error {
    anyhow!(say!(language, "line {line}: {cause}", "{line}번째 줄: {cause}"))
}

/// Calls `visit` on one case after another.
pub fn each_case(
    spec: &Spec,
    input: impl Read,
    language: Language,
    mut visit: impl FnMut(Case) -> Result<()>,
) -> Result<()> {
    let mut bytes = Vec::new();
    input.take((MOST_MEGABYTES << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MOST_MEGABYTES << 20,
        say!(
            language,
            "the input is longer than {MOST_MEGABYTES} MB",
            "입력이 {MOST_MEGABYTES} MB보다 깁니다"
        )
    );
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let reader = |keeps_lines| Reader {
        spec,
        language,
        lines: (1..).zip(text.lines()).peekable(),
        line: 1,
        rest: "",
        keeps_lines,
    };
    let mut has_visit_failed = false;
    let result = reader(false).cases(|case| visit(case).inspect_err(|_| has_visit_failed = true));
    if has_visit_failed {
        return result;
    }
    // A program takes any white space between the numbers, and so does the first pass. But a number that is missing
    // then shows only much later, so a second pass that keeps to the lines finds the line to blame.
    result.map_err(|error| reader(true).cases(|_| Ok(())).err().unwrap_or(error))
}

struct Reader<'a> {
    spec: &'a Spec,
    language: Language,
    lines: Peekable<Zip<RangeFrom<usize>, Lines<'a>>>,
    /// The number of the current line, and what is left of it after any white space.
    line: usize,
    rest: &'a str,
    /// Whether each line must hold just what the format puts there.
    keeps_lines: bool,
}

impl<'a> Reader<'a> {
    fn error(&self, cause: String) -> anyhow::Error {
        at_line(self.line, &cause, self.language)
    }

    /// `found` is empty at the end of a line.
    fn unexpected(&mut self, wanted: &str, found: &str) -> anyhow::Error {
        let (language, shown) = (self.language, quote(found));
        let cause = if !found.is_empty() {
            say!(language, "expected {wanted}, but found {shown}", "필요한 것: {wanted}. 실제 입력: {shown}")
        } else if self.lines.clone().any(|(_, line)| !line.trim().is_empty()) {
            say!(
                language,
                "expected {wanted}, but the line ends",
                "줄이 너무 일찍 끝납니다. 필요한 것: {wanted}"
            )
        } else {
            say!(
                language,
                "expected {wanted}, but the input ends",
                "입력이 너무 일찍 끝납니다. 필요한 것: {wanted}"
            )
        };
        self.error(cause)
    }

    /// Moves on to the next line with text, unless this one has some left. Returns `false` at the end of the input.
    fn find_text(&mut self) -> bool {
        while self.rest.is_empty() {
            let Some((line, text)) = self.lines.next() else { return false };
            (self.line, self.rest) = (line, text.trim());
        }
        true
    }

    /// The next word, which is empty if there is none.
    fn word(&mut self) -> &'a str {
        if !self.keeps_lines {
            self.find_text();
        }
        let (word, rest) = self.rest.split_at(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    fn end_line(&mut self) -> Result<()> {
        if self.keeps_lines && !self.rest.is_empty() {
            return Err(self.unexpected(&say!(self.language, "the end of the line", "줄의 끝"), self.rest));
        }
        Ok(())
    }

    /// The next number, as `accept` makes it. `wanted` describes it for an error.
    fn number<T>(
        &mut self,
        accept: impl FnOnce(i64) -> Option<T>,
        wanted: impl FnOnce() -> String,
    ) -> Result<T> {
        let word = self.word();
        word.parse().ok().and_then(accept).ok_or_else(|| self.unexpected(&wanted(), word))
    }

    fn cases(mut self, mut visit: impl FnMut(Case) -> Result<()>) -> Result<()> {
        let (language, cases) = (self.language, &self.spec.format.cases);
        let mut count = if *cases == Cases::One { 1 } else { usize::MAX };
        if *cases == Cases::Counted {
            self.find_text();
            count = self.number(
                |count| count.try_into().ok(),
                || say!(language, "the number of cases", "테스트 케이스의 수"),
            )?;
            self.end_line()?;
        }
        for _ in 0..count {
            if let Cases::Terminated(last) = cases {
                if !self.find_text() {
                    let wanted = say!(
                        language,
                        "another case, or the last line \"{last}\"",
                        "다음 케이스 또는 마지막 줄 \"{last}\""
                    );
                    return Err(self.unexpected(&wanted, ""));
                } else if self.rest.split_whitespace().eq(last.split(' ')) {
                    self.rest = "";
                    break;
                }
            }
            visit(self.case()?)?;
        }
        match self.find_text() {
            true => Err(self.unexpected(&say!(language, "the end of the input", "입력의 끝"), self.rest)),
            false => Ok(()),
        }
    }

    fn case(&mut self) -> Result<Case> {
        let (spec, language) = (self.spec, self.language);
        let given = Given { fields: vec![0; spec.format.fields.len()], ..Given::default() };
        let (mut case, mut cell_lines) =
            (Case { size: spec.limits.largest, codes: Vec::new(), given }, [0; 2]);
        for line in &spec.format.lines {
            self.find_text();
            let Line::Numbers(items) = line else {
                self.grid(&mut case)?;
                continue;
            };
            for &item in items {
                self.item(item, &mut case)?;
                if matches!(item, Item::StartRow | Item::EndRow) {
                    cell_lines[usize::from(item == Item::EndRow)] = self.line;
                }
            }
            self.end_line()?;
        }
        let (rows, cols) = case.size;
        if !spec.format.has_grid() {
            self.check_cells(case.size)?;
            case.codes = vec![spec.cells.simplest(); rows * cols];
        }
        for (cell, line) in case.given.cells.into_iter().zip(cell_lines) {
            if cell.is_some_and(|(row, col)| row >= rows || col >= cols || spec.format.lacks((row, col))) {
                let first = spec.format.first_index;
                let cause = say!(
                    language,
                    "this cell is off the grid, whose {rows} rows and {cols} columns count from {first}",
                    "격자 밖의 칸입니다. 격자는 {rows}행 {cols}열이고, 번호는 {first}부터 셉니다"
                );
                return Err(at_line(line, &cause, language));
            }
        }
        Ok(case)
    }

    fn check_cells(&self, (rows, cols): Size) -> Result<()> {
        match rows.checked_mul(cols).is_some_and(|cells| cells <= MOST_CELLS) {
            true => Ok(()),
            false => Err(self.error(say!(
                self.language,
                "the size {rows} x {cols} is too large: the limit is {MOST_CELLS} cells",
                "크기가 너무 큽니다: {rows} x {cols}. 칸은 {MOST_CELLS}개까지입니다"
            ))),
        }
    }

    fn item(&mut self, item: Item, case: &mut Case) -> Result<()> {
        let (language, format) = (self.language, &self.spec.format);
        let name = || describe_item(format, item, language);
        let wanted = |least: i64| {
            let name = name();
            say!(language, "{name}, an integer from {least}", "{name}({least} 이상의 정수)")
        };
        let mut from = |least: i64| {
            self.number(|number| usize::try_from(number.checked_sub(least)?).ok(), || wanted(least))
        };
        let role = usize::from(matches!(item, Item::EndRow | Item::EndCol | Item::EndHeading));
        match item {
            Item::Rows => case.size.0 = from(1)? + 1,
            Item::Cols => case.size.1 = from(1)? + 1,
            Item::Side => case.size = [from(1)? + 1; 2].into(),
            Item::StartRow | Item::EndRow => {
                case.given.cells[role].get_or_insert_default().0 = from(format.first_index)?
            }
            Item::StartCol | Item::EndCol => {
                case.given.cells[role].get_or_insert_default().1 = from(format.first_index)?
            }
            Item::Heading | Item::EndHeading => {
                let accept =
                    |number| format.headings.iter().find(|known| known.0 == number).map(|known| known.1);
                let numbers =
                    || format.headings.iter().map(|known| known.0.to_string()).collect::<Vec<_>>().join(", ");
                case.given.headings[role] =
                    Some(self.number(accept, || format!("{} ({})", name(), numbers()))?);
            }
            Item::Field(index) => {
                // A field may be past its limits, but a negative amount would mean nothing to the rules.
                let least = *format.fields[index].range.start();
                let accept = |number| Some(number).filter(|&number| number >= 0 || least < 0);
                case.given.fields[index] = self.number(accept, || wanted(least))?;
            }
        }
        Ok(())
    }

    fn grid(&mut self, case: &mut Case) -> Result<()> {
        let (spec, cells) = (self.spec, &self.spec.cells);
        if spec.format.is_headerless() && spec.limits.smallest != spec.limits.largest {
            if self.rest.is_empty() {
                return Err(self.unexpected(&say!(self.language, "a row of the grid", "격자의 행"), ""));
            }
            let rows = 1 + self.lines.clone().filter(|(_, line)| !line.trim().is_empty()).count();
            let words = self.rest.split_whitespace();
            let cols =
                if cells.are_characters() { words.flat_map(str::chars).count() } else { words.count() };
            case.size = (rows, if spec.format.is_triangle() { rows } else { cols });
            self.keeps_lines = true;
        }
        self.check_cells(case.size)?;
        let (mut codes, mut counts) = ([None; 128], vec![0; cells.marks.len()]);
        (0..).zip(&cells.characters).for_each(|(code, &(letter, _))| codes[usize::from(letter)] = Some(code));
        for row in 0..case.size.0 {
            let (first, width) = (case.codes.len(), spec.format.width(row, case.size.1));
            self.find_text();
            match cells.are_characters() {
                true => self.row_of_characters(&codes, width, &mut case.codes)?,
                false => self.row_of_numbers(width, &mut case.codes)?,
            }
            for (mark, count) in cells.marks.iter().zip(&mut counts) {
                *count += case.codes[first..].iter().filter(|&&code| code == mark.code).count();
            }
            self.check_marks(&counts, row + 1 == case.size.0)?;
            case.codes.resize(first + case.size.1, cells.simplest());
        }
        Ok(())
    }

    fn check_marks(&self, counts: &[usize], is_whole: bool) -> Result<()> {
        let mut marks = self.spec.cells.marks.iter().zip(counts);
        match marks.find(|&(mark, count)| count > mark.count.end() || is_whole && count < mark.count.start())
        {
            Some((mark, &count)) => {
                Err(self.error(super::check::wrong_count(self.spec, mark, count, self.language)))
            }
            None => Ok(()),
        }
    }

    fn row_of_numbers(&mut self, width: usize, codes: &mut Vec<i64>) -> Result<()> {
        let (language, cells, row) = (self.language, &self.spec.cells, self.rest);
        if self.keeps_lines && row.split_whitespace().count() != width {
            return Err(
                self.unexpected(&say!(language, "a row of {width} integers", "정수 {width}개로 된 행"), row)
            );
        }
        // Where the numbers only name kinds of cells, no other number has a meaning.
        let are_kinds = cells.ordinary.start() == cells.ordinary.end();
        let wanted =
            || if are_kinds { list_cells(cells, language) } else { say!(language, "an integer", "정수") };
        for _ in 0..width {
            codes.push(
                self.number(|code| Some(code).filter(|&code| !are_kinds || cells.is_valid(code)), wanted)?,
            );
        }
        Ok(())
    }

    fn row_of_characters(
        &mut self,
        code_of: &[Option<i64>],
        width: usize,
        codes: &mut Vec<i64>,
    ) -> Result<()> {
        let (language, row, end) = (self.language, self.rest, codes.len() + width);
        while codes.len() < end && !self.rest.is_empty() {
            for letter in self.word().chars() {
                let Some(&Some(code)) = code_of.get(letter as usize) else {
                    return Err(self.unexpected(&list_cells(&self.spec.cells, language), &letter.to_string()));
                };
                codes.push(code);
            }
        }
        if codes.len() != end || self.keeps_lines && !self.rest.is_empty() {
            return Err(self
                .unexpected(&say!(language, "a row of {width} characters", "문자 {width}개로 된 행"), row));
        }
        Ok(())
    }
}
