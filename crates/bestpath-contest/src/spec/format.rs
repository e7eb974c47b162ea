//! The lines of an input.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use bestpath::Offset;
use bestpath_io::ints::Header;
use bestpath_io::quote;
use bestpath_io::rules::{FromValue, Heading, Value, misspelled};

use super::cells::NUMBERS;
use super::file::{File, range, table};
use super::{Cells, Limits, Size};
use crate::input::Given;

#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    /// The lines of one case.
    pub lines: Vec<Line>,
    pub fields: Vec<Field>,
    pub cases: Cases,
    /// The number of the first row and of the first column, where the input names a cell.
    pub first_index: i64,
    /// The number that stands for each heading.
    pub headings: Vec<(i64, Offset)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Numbers(Vec<Item>),
    Grid,
    /// The lower left half of a square: its n-th row has n cells.
    Triangle,
}

/// A number in an input that is not a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Rows,
    Cols,
    Side,
    StartRow,
    StartCol,
    Heading,
    EndRow,
    EndCol,
    EndHeading,
    /// The index of one of the problem's own fields.
    Field(usize),
}

const ITEMS: [(&str, Item); 9] = [
    ("rows", Item::Rows),
    ("cols", Item::Cols),
    ("side", Item::Side),
    ("start_row", Item::StartRow),
    ("start_col", Item::StartCol),
    ("heading", Item::Heading),
    ("end_row", Item::EndRow),
    ("end_col", Item::EndCol),
    ("end_heading", Item::EndHeading),
];

/// A number that the rules can refer to by its name, such as a budget K.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub range: RangeInclusive<i64>,
}

/// How an input says where its cases end.
#[derive(Clone, Debug, PartialEq)]
pub enum Cases {
    One,
    /// The first line has their number.
    Counted,
    /// This line follows the last one.
    Terminated(String),
}

impl Format {
    /// One case: a line with these numbers, if there are any, and a grid.
    pub fn with_header(header: &[Item]) -> Self {
        let header = (!header.is_empty()).then(|| Line::Numbers(header.into()));
        let lines = header.into_iter().chain([Line::Grid]).collect();
        Self { lines, fields: Vec::new(), cases: Cases::One, first_index: 0, headings: Vec::new() }
    }

    pub(super) fn header(&self, (rows, cols): Size) -> Option<Header> {
        match (&self.cases, &self.lines[..]) {
            (Cases::One, [Line::Grid]) => Some(Header::Known { rows, cols }),
            (Cases::One, [Line::Numbers(items), Line::Grid]) => match items[..] {
                [Item::Rows, Item::Cols] => Some(Header::RowsAndCols),
                [Item::Cols, Item::Rows] => Some(Header::ColsAndRows),
                [Item::Rows] => Some(Header::Rows { cols }),
                _ => None,
            },
            _ => None,
        }
    }

    /// A few choices of the fields and the headings that stand for all. Each field comes at both ends of its range,
    /// against the others at both ends, and next to its least, since an odd turn cost can make a total a fraction.
    pub(crate) fn extremes(&self) -> Vec<Given> {
        let (least, most): (Vec<_>, Vec<_>) =
            self.fields.iter().map(|field| field.range.clone().into_inner()).unzip();
        let mut choices = vec![most.clone(), least.clone()];
        for index in 0..self.fields.len() {
            let second = (least[index] + 1).min(most[index]);
            for (others, own) in [(&most, least[index]), (&most, second), (&least, most[index])] {
                let mut choice = others.clone();
                choice[index] = own;
                choices.extend((!choices.contains(&choice)).then_some(choice));
            }
        }
        choices.dedup();
        let mut headings: Vec<_> = (self.headings.iter())
            .map(|&(_, heading)| {
                [Item::Heading, Item::EndHeading].map(|item| self.has(item).then_some(heading))
            })
            .collect();
        headings.extend(headings.is_empty().then_some([None; 2]));
        let with_each_heading = |fields: Vec<i64>| {
            headings.iter().map(move |&headings| Given { fields: fields.clone(), headings, cells: [None; 2] })
        };
        choices.into_iter().flat_map(with_each_heading).collect()
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        items_of(&self.lines)
    }

    pub fn has(&self, item: Item) -> bool {
        self.items().any(|own| own == item)
    }

    pub fn has_grid(&self) -> bool {
        self.lines.iter().any(|line| !matches!(line, Line::Numbers(_)))
    }

    /// The number of cells in a row of a grid with `cols` columns.
    pub fn width(&self, row: usize, cols: usize) -> usize {
        if self.is_triangle() { row + 1 } else { cols }
    }

    /// Whether a cell of the rectangle is missing from the grid, as those above a triangle's diagonal are.
    pub fn lacks(&self, (row, col): (usize, usize)) -> bool {
        col > row && self.is_triangle()
    }

    pub fn is_triangle(&self) -> bool {
        self.lines.contains(&Line::Triangle)
    }

    /// Whether the input gives no side of the grid, so that its lines show its size.
    pub fn is_headerless(&self) -> bool {
        ![Item::Rows, Item::Cols, Item::Side].into_iter().any(|item| self.has(item))
    }

    /// An item's name in a problem file.
    pub fn name(&self, item: Item) -> &str {
        match item {
            Item::Field(index) => &self.fields[index].name,
            _ => ITEMS.iter().find(|known| known.1 == item).map_or("", |known| known.0),
        }
    }

    pub(super) fn read(file: &File, limits: &Limits) -> Result<Self> {
        let usual: &[Item] = if limits.is_square { &[Item::Side] } else { &[Item::Rows, Item::Cols] };
        let header = file.get("header", |value| header(value, limits))?;
        let mut format = Self::with_header(header.unwrap_or(usual));
        format.fields = file.get("fields", |value| fields(value, limits))?.unwrap_or_default();
        format.cases = match file.get("terminator", |value| Ok(value.word()?))? {
            Some(line) => Cases::Terminated(line.split_whitespace().collect::<Vec<_>>().join(" ")),
            None if file.has("cases") => Cases::Counted,
            None => Cases::One,
        };
        if file.has("input") {
            file.refuse(&["header"], "input already gives the lines, so leave this out")?;
        }
        let lines =
            file.get("input", |value| value.items()?.iter().map(|line| format.line(line)).collect())?;
        format.lines = lines.unwrap_or(format.lines);
        format.check(limits).map_err(|error| file.blame(&["input", "header", "fields"], error))?;

        if !format.has(Item::StartRow) && !format.has(Item::EndRow) {
            file.refuse(&["first_index"], "this needs start_row or end_row in the input")?;
        }
        format.first_index = file.get("first_index", |value| Ok(value.within(0..=1)?))?.unwrap_or(0);
        if format.has(Item::Heading) || format.has(Item::EndHeading) {
            format.headings = file.need("headings", HEADINGS, headings)?;
        } else {
            file.refuse(&["headings"], "this needs heading or end_heading in the input")?;
        }
        Ok(format)
    }

    /// Fails if a case can begin with the terminator, since the input would then seem to end there.
    pub(super) fn check_terminator(&self, file: &File, limits: &Limits, cells: &Cells) -> Result<()> {
        let Cases::Terminated(last) = &self.cases else { return Ok(()) };
        let words: Vec<_> = last.split(' ').collect();
        let width = if self.is_triangle() { 1 } else { limits.largest.1 };
        let can_begin_case = match &self.lines[0] {
            Line::Numbers(items) => {
                let fits = |(&item, word): (&Item, &&str)| {
                    word.parse().is_ok_and(|number| self.allows(item, number, limits))
                };
                items.len() == words.len() && items.iter().zip(&words).all(fits)
            }
            _ if cells.are_characters() => {
                last.len() == width && last.chars().all(|letter| cells.code(&letter.to_string()).is_ok())
            }
            _ => words.len() == width && words.iter().all(|word| cells.code(word).is_ok()),
        };
        let advice = "a case can begin with this line too; use a line outside the limits, or count the cases";
        if can_begin_case { Err(file.blame(&["terminator"], advice)) } else { Ok(()) }
    }

    /// Whether an item can be this number in an input within the limits.
    fn allows(&self, item: Item, number: i64, limits: &Limits) -> bool {
        let [(few_rows, few_cols), (rows, cols)] =
            [limits.smallest, limits.largest].map(|(rows, cols)| (rows as i64, cols as i64));
        let first = self.first_index;
        match item {
            Item::Rows | Item::Side => (few_rows..=rows).contains(&number),
            Item::Cols => (few_cols..=cols).contains(&number),
            Item::StartRow | Item::EndRow => (first..first + rows).contains(&number),
            Item::StartCol | Item::EndCol => (first..first + cols).contains(&number),
            Item::Heading | Item::EndHeading => self.headings.iter().any(|known| known.0 == number),
            Item::Field(index) => self.fields[index].range.contains(&number),
        }
    }

    fn line(&self, line: &Value) -> Result<Line> {
        let own = (0..self.fields.len()).map(Item::Field);
        let known = || ITEMS.map(|(_, item)| item).into_iter().chain(own.clone());
        let item = |word: &str| {
            ensure!(
                word != "grid" && word != "triangle",
                "{word} needs a line of its own, as in [\"rows cols\", \"grid\"]"
            );
            known().find(|&item| self.name(item) == word).with_context(|| {
                let names = known().map(|item| self.name(item)).chain(["grid", "triangle"]);
                match misspelled(word, names).filter(|_| word.len() > 2) {
                    Some(near) => format!("{} is not known; did you mean {near}?", quote(word)),
                    None => format!(
                        "{} is not known; the size is rows, cols or side, and any other number needs its range, as in fields = {{ K = [1, 10] }}",
                        quote(word)
                    ),
                }
            })
        };
        Ok(match line.text()?.trim() {
            "grid" => Line::Grid,
            "triangle" => Line::Triangle,
            words => Line::Numbers(words.split_whitespace().map(item).collect::<Result<_>>()?),
        })
    }

    fn check(&self, limits: &Limits) -> Result<()> {
        let (items, mut seen): (Vec<_>, _) = (self.items().collect(), Vec::new());
        for &item in &items {
            ensure!(!seen.contains(&item), "{} comes twice", self.name(item));
            seen.push(item);
        }
        if let Some(index) = (0..self.fields.len()).find(|&index| !self.has(Item::Field(index))) {
            let name = &self.fields[index].name;
            bail!(
                "the input has no place for {name}; add it, as in input = [\"rows cols {name}\", \"grid\"]"
            );
        }
        for pair @ [row, col] in [[Item::StartRow, Item::StartCol], [Item::EndRow, Item::EndCol]] {
            ensure!(
                self.has(row) == self.has(col),
                "a cell needs both {}",
                pair.map(|item| self.name(item)).join(" and ")
            );
        }
        let mut grids = (0..self.lines.len()).filter(|&line| !matches!(self.lines[line], Line::Numbers(_)));
        let grid = grids.next().unwrap_or(self.lines.len());
        ensure!(grids.next().is_none(), "a case has only one grid");
        let is_side = |item: &Item| matches!(item, Item::Rows | Item::Cols | Item::Side);
        ensure!(
            !items_of(&self.lines[grid..]).any(|item| is_side(&item)),
            "the size must come before the grid"
        );

        if limits.is_square {
            ensure!(
                !self.has(Item::Rows) && !self.has(Item::Cols),
                "a square has one side, so write side for its size"
            );
        } else {
            ensure!(
                !self.has(Item::Side) && !self.is_triangle(),
                "this needs a line such as side = [1, 500], in place of rows and cols"
            );
        }
        let is_fixed = [limits.smallest.0 == limits.largest.0, limits.smallest.1 == limits.largest.1];
        let is_known = self.has(Item::Side)
            || (self.has(Item::Rows) || is_fixed[0]) && (self.has(Item::Cols) || is_fixed[1]);
        let runs_to_the_end =
            self.is_headerless() && self.cases == Cases::One && grid + 1 == self.lines.len();
        ensure!(
            is_known || runs_to_the_end,
            "the size is not known; give both sides, or none if the grid ends the input"
        );
        Ok(())
    }
}

fn items_of(lines: &[Line]) -> impl Iterator<Item = Item> {
    lines.iter().flat_map(|line| if let Line::Numbers(items) = line { &items[..] } else { &[] }).copied()
}

fn header(value: &Value, limits: &Limits) -> Result<&'static [Item]> {
    let cols = limits.largest.1;
    Ok(match value.text()? {
        "rows cols" => &[Item::Rows, Item::Cols],
        "cols rows" => &[Item::Cols, Item::Rows],
        "rows" if limits.smallest.1 == cols => &[Item::Rows],
        "rows" => bail!("\"rows\" needs a fixed number of columns, such as cols = {cols}"),
        "none" => &[],
        other => bail!(
            "{} is not a header; use \"rows cols\", \"cols rows\", \"rows\" or \"none\", or else the key input",
            quote(other)
        ),
    })
}

fn fields(value: &Value, limits: &Limits) -> Result<Vec<Field>> {
    const MOST_FIELDS: usize = 20;
    let field = |(name, values): &(String, Value)| {
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_taken =
            ITEMS.iter().map(|item| item.0).chain(["grid", "triangle", "all"]).any(|taken| taken == name);
        ensure!(
            is_word && !is_taken && name.len() <= 30,
            "{} cannot name a field; use a short word such as K",
            quote(name)
        );
        let sides: &[&str] = if limits.is_square { &["N"] } else { &["R", "C"] };
        ensure!(
            !sides.contains(&name.as_str()),
            "the statement calls a side of the grid {name}; use another name"
        );
        Ok(Field { name: name.clone(), range: range(values, NUMBERS)? })
    };
    let entries = table(value, "{ K = [1, 10] }")?;
    ensure!(entries.len() <= MOST_FIELDS, "use at most {MOST_FIELDS} fields");
    entries.iter().map(field).collect()
}

const HEADINGS: &str = "{ 1 = \"R\", 2 = \"L\", 3 = \"D\", 4 = \"U\" }";

fn headings(value: &Value) -> Result<Vec<(i64, Offset)>> {
    let mut headings: Vec<(i64, Offset)> = Vec::new();
    for (number, heading) in table(value, HEADINGS)? {
        let number = number.parse().ok().with_context(|| format!("{} is not an integer", quote(number)))?;
        let Heading(heading) = Heading::from_value(heading)?;
        ensure!(
            headings.iter().all(|known| known.0 != number && known.1 != heading),
            "give each heading one number"
        );
        headings.push((number, heading));
    }
    ensure!(!headings.is_empty(), "write them as in {HEADINGS}");
    headings.sort_unstable();
    Ok(headings)
}
