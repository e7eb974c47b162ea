//! The answer to an input.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use bestpath::{Count, Number, Options, Solution, Stream};
use bestpath_io::ints::ContestReader;
use bestpath_io::write::write_moves;

use crate::input::{self, Case, Given, translate};
use crate::instance::Instance;
use crate::language::Language;
use crate::spec::{Question, Spec};

/// What a contest problem asks of one case.
#[derive(Clone)]
pub enum Answer {
    Path(Solution),
    /// One total for each goal.
    Totals(Vec<Number>),
    /// One count for each goal, and what they are reduced by.
    Counts(Vec<Count>, Option<u64>),
    /// The rows of a table of totals. A wall has none, and a cell that no path reaches has NaN.
    Distances(Vec<Vec<Option<f64>>>),
    NoPath,
}

/// The total of a path that is not proven best, and a bound that no path beats.
pub type Unproven = Option<(Number, Number)>;

/// The text of the answer to a whole input.
pub fn solve(spec: &Spec, input: impl Read, language: Language) -> Result<(Vec<u8>, Unproven)> {
    let Some(header) = spec.header() else { return solve_cases(spec, input, language) };
    let (reader, mut text) = (input::number_reader(spec, header, input, language)?, Vec::new());
    let can_stream =
        spec.output.question == Question::Total && spec.cells.wall.is_none() && spec.task.is_constant();
    let (answer, unproven) = match can_stream && spec.rules.iter().all(Stream::supports) {
        true => (stream(spec, reader, language)?, None),
        false => solve_whole(spec, reader, language)?,
    };
    answer.write(spec, 1, &mut text)?;
    Ok((text, unproven))
}

fn stream(spec: &Spec, mut reader: ContestReader, language: Language) -> Result<Answer> {
    let (cols, mut streams) = (reader.shape().1, Vec::new());
    while let Some(block) = reader.next_block().map_err(|error| translate(error, language))? {
        // The streams are made after the first block, so that a header that lies cannot cause a huge allocation.
        for rules in &spec.rules[streams.len()..] {
            streams.push(Stream::new(rules, cols)?);
        }
        streams.iter_mut().try_for_each(|stream| stream.push(block))?;
    }
    let mut totals = Vec::new();
    for stream in streams {
        totals.extend(stream.finish()?);
    }
    Ok(Answer::of_totals(totals, spec.output.plus))
}

/// It is not inlined, so that the code that `answer descent` maps stays small.
#[inline(never)]
fn solve_whole(spec: &Spec, reader: ContestReader, language: Language) -> Result<(Answer, Unproven)> {
    let (size, codes) = (reader.shape(), reader.read_all().map_err(|error| translate(error, language))?);
    Instance::new(spec, size, codes, &Given::default())?.solve(spec)
}

#[inline(never)]
fn solve_cases(spec: &Spec, input: impl Read, language: Language) -> Result<(Vec<u8>, Unproven)> {
    // An input of very many cases has tiny ones, which repeat.
    const TINY: usize = 36;
    let (mut text, mut number, mut unproven) = (Vec::new(), 0, None);
    let mut known: HashMap<Case, Answer> = HashMap::new();
    input::each_case(spec, input, language, |case| {
        number += 1;
        if let Some(answer) =
            Some(&case).filter(|case| case.codes.len() <= TINY).and_then(|case| known.get(case))
        {
            return Ok(answer.write(spec, number, &mut text)?);
        }
        let (answer, doubt) = Instance::of(spec, &case)?.solve(spec)?;
        answer.write(spec, number, &mut text)?;
        unproven = unproven.or(doubt);
        if case.codes.len() <= TINY {
            known.insert(case, answer);
        }
        Ok(())
    })?;
    Ok((text, unproven))
}

impl Instance {
    /// The best path for each goal, or nothing if there is no path.
    pub fn best_paths(&self, spec: &Spec) -> Result<Vec<Solution>> {
        // Within a problem's limits the optimum can always be proven, so a slow machine gets more time to do it.
        let is_provable =
            spec.limits.clamp(self.size) == self.size && spec.output.question != Question::Moves;
        let options = Options::new().with_time_limit(Duration::from_secs(if is_provable { 60 } else { 10 }));
        let mut best = Vec::new();
        for rules in self.rules()? {
            best.extend(self.with_problem(&rules, |problem| problem.solve_with(&options))?.flatten());
        }
        Ok(best)
    }

    pub fn answer(&self, spec: &Spec) -> Result<Answer> {
        Ok(self.solve(spec)?.0)
    }

    pub fn solve(&self, spec: &Spec) -> Result<(Answer, Unproven)> {
        let question = spec.output.question;
        if question.is_count() {
            return Ok((self.counts(spec)?, None));
        } else if question.is_about_every_cell() {
            let table = self.distances(spec)?;
            return Ok((
                if question == Question::Farthest {
                    farthest(&table, spec.exact)
                } else {
                    Answer::Distances(table)
                },
                None,
            ));
        }
        Ok(self.answer_from(spec, self.best_paths(spec)?))
    }

    pub(crate) fn answer_from(&self, spec: &Spec, mut best: Vec<Solution>) -> (Answer, Unproven) {
        let unproven = best.iter().find(|best| !best.is_optimal()).map(|best| (best.total(), best.bound()));
        let answer = match spec.output.question {
            Question::Moves => best.pop().map_or(Answer::NoPath, Answer::Path),
            _ => Answer::of_totals(best.iter().map(Solution::total).collect(), self.plus),
        };
        (answer, unproven)
    }

    fn counts(&self, spec: &Spec) -> Result<Answer> {
        let (mut counts, options) = (Vec::new(), Options::new());
        for rules in self.rules()? {
            let count = self.with_problem(&rules, |problem| match spec.output.question {
                Question::CountAll => problem.count_all(&options),
                _ => problem.count(&options),
            })?;
            counts.extend(count.filter(|count| count.to_u128() != Some(0)));
        }
        Ok(if counts.is_empty() { Answer::NoPath } else { Answer::Counts(counts, spec.output.modulo) })
    }

    pub(crate) fn distances(&self, spec: &Spec) -> Result<Vec<Vec<Option<f64>>>> {
        let ((rows, cols), grid) = (self.size, self.grid()?);
        let totals = self.with_problem(&self.rules()?[0], |problem| problem.surface(&Options::new()))?;
        let is_rounded = |total: &f64| total.abs() + self.plus.abs() as f64 >= 2f64.powi(53);
        ensure!(
            !spec.exact || !totals.iter().flatten().any(is_rounded),
            "a total does not fit in 53 bits, which a table of totals needs; use smaller values"
        );
        let entry = |row: usize, col: usize| {
            let total = totals.as_ref().map_or(f64::NAN, |totals| totals[row * cols + col]);
            (!grid.is_wall((row, col))).then_some(total + self.plus as f64)
        };
        let width = |row| spec.format.width(row, cols);
        Ok((0..rows).map(|row| (0..width(row)).map(|col| entry(row, col)).collect()).collect())
    }
}

/// The largest total of a table, if every open cell has one.
pub(crate) fn farthest(table: &[Vec<Option<f64>>], is_exact: bool) -> Answer {
    let totals = || table.iter().flatten().flatten().copied();
    if totals().any(f64::is_nan) {
        return Answer::NoPath;
    }
    let largest = totals().reduce(f64::max).unwrap_or(0.0);
    Answer::Totals(vec![if is_exact { (largest as i64).into() } else { largest.into() }])
}

impl Answer {
    pub(crate) fn of_totals(totals: Vec<Number>, plus: i64) -> Self {
        if totals.is_empty() {
            Self::NoPath
        } else {
            Self::Totals(totals.into_iter().map(|total| add(total, plus)).collect())
        }
    }

    /// For a table, whether every open cell has a path.
    pub fn has_path(&self) -> bool {
        match self {
            Self::Distances(table) => !table.iter().flatten().flatten().any(|total| total.is_nan()),
            answer => !matches!(answer, Self::NoPath),
        }
    }

    /// Whether a number that it prints is above `most`.
    pub(crate) fn exceeds(&self, most: i64) -> bool {
        let is_above = |word: String| {
            word.parse::<i128>().map_or_else(
                |_| word.parse::<f64>().is_ok_and(|number| number > most as f64),
                |number| number > most.into(),
            )
        };
        self.numbers().into_iter().any(is_above)
    }

    fn numbers(&self) -> Vec<String> {
        match self {
            Self::Totals(totals) => totals.iter().map(Number::to_string).collect(),
            Self::Counts(counts, None) => counts.iter().map(Count::to_string).collect(),
            Self::Counts(counts, Some(modulo)) => {
                counts.iter().map(|count| remainder(count, u128::from(*modulo)).to_string()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `number` is that of the case, from 1.
    pub fn write(&self, spec: &Spec, number: usize, out: &mut dyn Write) -> io::Result<()> {
        let output = &spec.output;
        let text = match self {
            Self::Path(best) => {
                return write_moves(out, best.path(), &spec.rules[0].offsets(), !spec.has_sole_start());
            }
            Self::Distances(table) => return write_table(spec, table, out),
            Self::NoPath => output.no_path.clone(),
            _ => self.numbers().join(" "),
        };
        match &output.template {
            Some(template) => {
                writeln!(out, "{}", template.replace("{case}", &number.to_string()).replace("{total}", &text))
            }
            None => writeln!(out, "{text}"),
        }
    }
}

fn write_table(spec: &Spec, table: &[Vec<Option<f64>>], out: &mut dyn Write) -> io::Result<()> {
    let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
    for row in table {
        line.clear();
        for &entry in row {
            match entry {
                None => line += &spec.output.wall_text,
                Some(total) if total.is_nan() => line += &spec.output.no_path,
                Some(total) if spec.exact => line += digits.format(total as i64),
                Some(total) => line += &Number::from(total).to_string(),
            }
            line.push(' ');
        }
        writeln!(out, "{}", line.strip_suffix(' ').unwrap_or(&line))?;
    }
    Ok(())
}

pub(crate) fn add(total: Number, plus: i64) -> Number {
    if let Number::Int(total) = total {
        Number::Int(total + i128::from(plus))
    } else {
        (total.to_f64() + plus as f64).into()
    }
}

/// `modulo` is at most 2^64.
pub(crate) fn remainder(count: &Count, modulo: u128) -> u128 {
    count.to_le_bytes().iter().rfold(0, |rest, &byte| (rest << 8 | u128::from(byte)) % modulo)
}
