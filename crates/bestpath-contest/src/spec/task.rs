//! The rules of a problem, some of which depend on its input.

use anyhow::{Context, Result, bail, ensure};
use bestpath::{Cost, Goal, Moves, Offsets, Place, Rules};
use bestpath_io::rules::{Endpoint, FromValue, FrontEnd, Heading, RuleSpec, Value};

use super::file::{File, entries};
use super::{Cells, Field, Format, Item, Question};
use crate::input::Given;

/// The keys of the rules in which a field's name can stand for a number.
const NUMERIC_KEYS: [&str; 12] = [
    "reach",
    "jump_cost",
    "weights",
    "prices",
    "turn_cost",
    "rise",
    "rise_cost",
    "max_turn",
    "run",
    "budget",
    "spend",
    "breaks",
];
/// The keys of the rules that change what a step costs.
pub(crate) const CHARGES: [&str; 5] = ["weights", "prices", "jump_cost", "rise_cost", "turn_cost"];
/// The keys of the rules that need not know about a path's last step.
const KEYS_FOR_LEAVING: [&str; 9] =
    ["goal", "moves", "start", "end", "cost", "rise", "keys", "visit", "jump_walls"];

#[derive(Clone, Debug)]
pub struct Task {
    pub goals: Vec<Goal>,
    /// The rules without a goal, starts or ends, and with each field at its largest.
    pub stated: RuleSpec,
    /// The keys that name a field, each with its value in the file.
    pub with_fields: Vec<(&'static str, Value)>,
    pub starts: Vec<Site>,
    pub ends: Vec<Site>,
    pub hazard: Option<Hazard>,
}

/// Where a path starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Place(Place),
    /// The cells with this code, or only the `nth` of them in reading order, from 0.
    Value {
        code: i64,
        nth: Option<usize>,
    },
    /// The cell that the input names.
    Given,
    /// One step beyond the border.
    Outside,
}

/// Something that spreads by one move for each step of the path, such as a fire.
#[derive(Clone, Debug, PartialEq)]
pub struct Hazard {
    /// The codes of the cells where it begins.
    pub from: Vec<i64>,
    /// The codes of the cells that it never enters.
    pub walls: Vec<i64>,
    pub moves: Offsets,
}

impl Task {
    pub fn has_priced_transition(&self) -> bool {
        self.stated.transitions.iter().flatten().any(|transition| transition.price().to_f64() != 0.0)
    }

    pub fn may_stay(&self) -> bool {
        self.stated.transitions.iter().flatten().any(|transition| transition.is_stay())
    }

    pub fn remembers_heading(&self) -> bool {
        self.stated.turn_cost.is_some() || self.stated.max_turn.is_some() || self.stated.run.is_some()
    }

    /// A task that does not depend on the input. It takes its starts and ends from `rules`.
    pub fn new(goals: &[Goal], stated: RuleSpec, rules: &Rules) -> Self {
        let [starts, ends] =
            [rules.starts(), rules.ends()].map(|places| places.iter().cloned().map(Site::Place).collect());
        Self { goals: goals.into(), stated, with_fields: Vec::new(), starts, ends, hazard: None }
    }

    /// Whether every case has the same rules.
    pub fn is_constant(&self) -> bool {
        self.with_fields.is_empty()
            && self.hazard.is_none()
            && self.stated.named_values().next().is_none()
            && self.starts.iter().chain(&self.ends).all(|site| matches!(site, Site::Place(_)))
    }

    pub fn leaves_grid(&self) -> bool {
        self.ends == [Site::Outside]
    }

    /// The rules with the fields and the headings of one case.
    pub fn stated_with(&self, fields: &[Field], given: &Given) -> Result<RuleSpec> {
        let mut stated = self.stated.clone();
        for (key, value) in &self.with_fields {
            stated.set(key, &substitute(value, fields, &given.fields).0).context(*key)?;
        }
        stated.heading = given.headings[0].map(Heading).or(stated.heading);
        stated.end_heading = given.headings[1].map(Heading).or(stated.end_heading);
        Ok(stated)
    }

    /// The rules for each goal, when there is no input. A start or an end that depends on the input is any cell.
    pub(super) fn typical_rules(
        &self,
        file: &File,
        mut stated: RuleSpec,
        cells: &Cells,
    ) -> Result<Vec<Rules>> {
        let typical = |sites: &[Site]| {
            let place = |site: &Site| if let Site::Place(place) = site { place.clone() } else { Place::Any };
            Some(sites.iter().map(|site| Endpoint::Place(place(site))).collect())
        };
        (stated.start, stated.end) = (typical(&self.starts), typical(&self.ends));
        self.goals.iter().map(|&goal| build(file, &stated, goal, cells)).collect()
    }

    /// The field that stands for a key's value, or for the item at `index` of its list or table.
    pub fn field_in(&self, key: &str, index: usize) -> Option<&str> {
        let item = match &self.with_fields.iter().find(|known| known.0 == key)?.1 {
            Value::List(items) => items.get(index)?,
            Value::Table(entries) => &entries.get(index)?.1,
            one => one,
        };
        item.text().ok()
    }

    /// Returns the task, and the rules of a typical case.
    pub(super) fn read(
        file: &File,
        goals: Vec<Goal>,
        question: Question,
        format: &Format,
        cells: &Cells,
    ) -> Result<(Self, Vec<Rules>)> {
        let (mut stated, mut with_fields) = (RuleSpec::default(), Vec::new());
        let [smallest, largest]: [Vec<_>; 2] = [true, false].map(|first| {
            format
                .fields
                .iter()
                .map(|field| *if first { field.range.start() } else { field.range.end() })
                .collect()
        });
        for &key in RuleSpec::KEYS.iter().filter(|key| !["goal", "start", "end"].contains(key)) {
            file.get(key, |value| {
                let fields = if NUMERIC_KEYS.contains(&key) { &format.fields[..] } else { &[] };
                let (typical, names_field) = substitute(value, fields, &largest);
                with_fields.extend(names_field.then(|| (key, value.clone())));
                stated.set(key, &substitute(value, fields, &smallest).0)?;
                Ok(stated.set(key, &typical)?)
            })?;
        }
        if let Some(key) = stated.route_keys().next() {
            bail!(file.blame(&[key], "a problem file does not take this; use it with solve --rules"));
        } else if stated.price_arrays().next().is_some() {
            bail!(file.blame(&["prices"], "this should be a number, with no quotes or unit"));
        } else if stated.array_names().next().is_some() {
            let advice = "a problem's input is its only array; the key wall names a value, the values are the heights, and a hazard sets deadlines";
            bail!(file.blame(&["walls", "heights", "deadline", "spend", "keys", "visit"], advice));
        }
        for (item, key) in [
            (Item::StartRow, "start"),
            (Item::EndRow, "end"),
            (Item::Heading, "heading"),
            (Item::EndHeading, "end_heading"),
        ] {
            if format.has(item) {
                file.refuse(&[key], "the input gives this, so leave it out")?;
            }
        }
        let heading = format.headings.first().map(|&(_, heading)| Heading(heading));
        stated.heading = stated.heading.or(heading.filter(|_| format.has(Item::Heading)));
        stated.end_heading = stated.end_heading.or(heading.filter(|_| format.has(Item::EndHeading)));

        let rules = build(file, &stated, goals[0], cells)?;
        let mut task = Self { with_fields, ..Self::new(&goals, stated.clone(), &rules) };
        task.read_sites(file, question, format, cells)?;
        task.hazard = file.get("hazard", |value| task.read_hazard(value, cells))?;
        if format.is_triangle() {
            // The cells that a triangle lacks are walls to the solver, and these rules would show that.
            file.refuse(&["breaks", "wrap", "cut_corners"], "this cannot go with a triangle")?;
        }
        let rules = task.typical_rules(file, stated, cells)?;
        Ok((task, rules))
    }

    fn read_sites(&mut self, file: &File, question: Question, format: &Format, cells: &Cells) -> Result<()> {
        for (own, key, item) in
            [(&mut self.starts, "start", Item::StartRow), (&mut self.ends, "end", Item::EndRow)]
        {
            let given = format.has(item).then(|| vec![Site::Given]);
            if let Some(sites) = file.get(key, |value| sites(value, cells))?.or(given) {
                *own = sites;
            }
        }
        if question.is_about_every_cell() {
            file.refuse(&["end"], "this output is about every cell, so leave the end out")?;
            self.ends = vec![Site::Place(Place::Any)];
        }
        if self.starts.contains(&Site::Outside) || self.ends.contains(&Site::Outside) && !self.leaves_grid() {
            bail!(file.blame(
                &[if self.starts.contains(&Site::Outside) { "start" } else { "end" }],
                "\"outside\" can only be the one end"
            ));
        } else if self.leaves_grid() {
            let others: Vec<_> =
                RuleSpec::KEYS.iter().copied().filter(|key| !KEYS_FOR_LEAVING.contains(key)).collect();
            file.refuse(&others, "this cannot go with end = \"outside\"")?;
            let moves = self.stated.moves.as_ref().map(Offsets::as_slice);
            let is_usual = |usual: Moves| moves.is_none_or(|moves| moves == Offsets::from(usual).as_slice());
            let is_counted =
                matches!(self.stated.cost, None | Some(Cost::Cells | Cost::Entered | Cost::Steps));
            let fits = (is_usual(Moves::FOUR) || is_usual(Moves::EIGHT))
                && is_counted
                && question == Question::Total;
            if !fits
                || format.is_triangle()
                || self.stated.state_keys().any(|key| !KEYS_FOR_LEAVING.contains(&key))
            {
                bail!(file.blame(
                    &["end"],
                    "\"outside\" needs a rectangle, 4 or 8 moves, no heading, and a total of cells or steps"
                ));
            }
        }
        Ok(())
    }

    fn read_hazard(&self, value: &Value, cells: &Cells) -> Result<Hazard> {
        ensure!(
            self.goals == [Goal::Min] && self.stated.cost == Some(Cost::Steps),
            "this needs goal = \"min\" and cost = \"steps\""
        );
        // The solver compares a path's total with the hazard's time, so the total must be the number of steps.
        let charge = CHARGES.into_iter().find(|key| self.stated.has(key));
        if let Some(charge) = charge.or(self.has_priced_transition().then_some("a transition's price")) {
            bail!("this needs a total that is just the number of steps, so leave out {charge}");
        }
        let [from, walls, moves] = entries(value, ["from", "walls", "moves"])?;
        let walls = match walls {
            Some(Value::List(none)) if none.is_empty() => Vec::new(),
            Some(walls) => cells.codes(walls)?,
            None => cells.wall.into_iter().collect(),
        };
        let from = cells.codes(from.context("say where it begins, as in { from = \"*\" }")?)?;
        ensure!(from.iter().all(|code| !walls.contains(code)), "it cannot begin in one of its own walls");
        Ok(Hazard { from, walls, moves: moves.map_or(Ok(Moves::FOUR.into()), Offsets::from_value)? })
    }
}

fn build(file: &File, stated: &RuleSpec, goal: Goal, cells: &Cells) -> Result<Rules> {
    let rules = RuleSpec { goal: Some(goal), ..stated.clone() }.rules(&Typical(cells));
    rules.map_err(|error| file.blame(&[error.key, "input"], error))
}

/// Puts numbers in place of the names of fields, and says whether there was any.
fn substitute(value: &Value, fields: &[Field], numbers: &[i64]) -> (Value, bool) {
    let mut found = false;
    let mut inner = |value: &Value| {
        let (value, names_field) = substitute(value, fields, numbers);
        found |= names_field;
        value
    };
    let value = match value {
        Value::Text(text) => match fields.iter().position(|field| field.name == *text) {
            Some(index) => return (Value::Number(numbers[index].into()), true),
            None => value.clone(),
        },
        Value::List(items) => Value::List(items.iter().map(inner).collect()),
        Value::Table(entries) => {
            Value::Table(entries.iter().map(|(key, value)| (key.clone(), inner(value))).collect())
        }
        other => other.clone(),
    };
    (value, found)
}

fn sites(value: &Value, cells: &Cells) -> Result<Vec<Site>> {
    let items = if value.integers::<2>().is_some() { std::slice::from_ref(value) } else { value.items()? };
    let site = |item: &Value| {
        let text = if let Value::Text(text) = item { text.as_str() } else { "" };
        let (word, nth) = match text.split_once(':') {
            _ if text == "outside" => return Ok(Site::Outside),
            Some(("first", word)) => (word.to_owned(), Some(0)),
            Some(("second", word)) => (word.to_owned(), Some(1)),
            _ => match Vec::<Endpoint>::from_value(&Value::List(vec![item.clone()]))?.pop() {
                Some(Endpoint::Place(place)) => return Ok(Site::Place(place)),
                Some(Endpoint::Value(word)) => (word, None),
                _ => bail!("a place is a name such as \"top\", or [row, col] from 0"),
            },
        };
        let code = cells.code(&word)?;
        ensure!(Some(code) != cells.wall, "a path cannot start or end in a wall");
        if let Some(nth) = nth {
            let least = cells.count_of(code).map_or(0, |count| *count.start());
            ensure!(nth < least, "{} must be a mark that comes at least {} times", cells.name(code), nth + 1);
        }
        Ok(Site::Value { code, nth })
    };
    items.iter().map(site).collect()
}

/// Resolves the keys, the doors and the places to visit when there is no input.
struct Typical<'a>(&'a Cells);

impl FrontEnd for Typical<'_> {
    fn holders(&self, word: &str) -> Result<Place, bestpath_io::Error> {
        let code = self.0.code(word).map_err(|error| bestpath_io::Error::invalid(error.to_string()))?;
        Ok(Place::Value(code.into()))
    }
}
