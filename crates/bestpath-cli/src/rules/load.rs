//! Joins the flags with a rules file, and reads the files that the rules refer to.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bestpath::{Cell, Grid, Offsets, Place, Problem, Region, Role, Rules};
use bestpath_base::memory;
use bestpath_io::Error;
use bestpath_io::read::{About, Raster, read_text};
use bestpath_io::rules::{ArrayName, ExtraGrids, FrontEnd, RuleSpec, TomlFile, holders_of_number};
use bestpath_io::write::report::rule_notes;

use super::{RuleArgs, flag};
use crate::hint::clearance_advice;
use crate::input::{self, ReadArgs, Source};
use crate::output;

impl RuleArgs {
    pub fn load<'a>(&self, reading: &'a ReadArgs) -> Result<LoadedRules<'a>> {
        let (flags, mut from_file) = (self.spec()?, RuleSpec::default());
        let mut file = None;
        if let Some(path) = &self.rules {
            let read = |source| TomlFile::rules(read_text(source)?.as_bytes());
            let parsed = file.insert(read(Source::open(path)?.0).with_context(|| input::name(path))?);
            from_file = parsed.rule_spec(&[]).with_context(|| input::name(path))?;
            // A rules file and its arrays can then be moved together.
            let folder = path.parent().unwrap_or(Path::new(""));
            from_file.array_names().for_each(|name| name.0 = folder.join(&name.0));
        }
        let mut spec = flags.clone().or(from_file);
        ensure!(spec.goal.is_some(), "the goal is missing; add --max or --min");
        let front_end = Flags { reading, masks: RefCell::default(), grid: None };
        let rules =
            spec.rules(&front_end).map_err(|error| match file.as_ref().zip(self.rules.as_deref()) {
                Some((file, path)) if !flags.has(error.key) => {
                    anyhow!(file.blame(&[error.key], error)).context(input::name(path))
                }
                _ if matches!(error.cause, Error::Grid(bestpath::Error::Rules(_))) => {
                    let flags: Vec<_> = error.rival.into_iter().chain([error.key]).map(flag).collect();
                    anyhow!("{error} (see {} in --help)", flags.join(" and "))
                }
                _ => anyhow!(error),
            })?;
        let prices = spec.price_arrays().map(|(moves, name)| Ok((moves.clone(), read_array(reading, name)?)));
        let prices = prices.collect::<Result<_>>()?;
        let spends = spec.spend_arrays().next().map(|name| read_array(reading, name)).transpose()?;
        Ok(LoadedRules {
            prices,
            spends,
            walls: spec.walls.as_ref().map(|name| read_mask(reading, name)).transpose()?,
            heights: spec.heights.as_ref().map(|name| read_array(reading, name)).transpose()?,
            deadlines: spec.deadline.as_ref().map(|name| read_array(reading, name)).transpose()?,
            files: spec.array_names().map(|name| name.0.clone()).chain(self.rules.clone()).collect(),
            rules,
            spec,
            front_end,
        })
    }
}

/// The rules, with the arrays that go with the grid.
pub struct LoadedRules<'a> {
    /// These rules do not know the characters of a maze yet.
    pub rules: Rules,
    spec: RuleSpec,
    front_end: Flags<'a>,
    prices: Vec<(Offsets, Raster)>,
    walls: Option<Mask>,
    heights: Option<Raster>,
    deadlines: Option<Raster>,
    spends: Option<Raster>,
    files: Vec<PathBuf>,
}

impl LoadedRules<'_> {
    pub fn names_end(&self) -> bool {
        self.spec.end.is_some()
    }

    /// The options for reading the grid itself, which name the characters that the rules do.
    pub fn reading(&self) -> ReadArgs {
        let mut reading = self.front_end.reading.clone();
        reading.named = self.spec.named_values().filter_map(|word| word.parse().ok()).collect();
        reading.named.sort_unstable();
        reading.named.dedup();
        reading
    }

    /// Adds the options to blame to an error about a problem with state.
    pub fn blame_state(&self, error: bestpath::Error) -> bestpath::Error {
        let flags: Vec<String> = self.spec.state_keys().map(flag).collect();
        match error {
            bestpath::Error::Rules(message) if !flags.is_empty() => {
                bestpath::Error::Rules(format!("{message} (the rules with state are {})", flags.join(", ")))
            }
            error => error,
        }
    }

    /// All the files that a command reads, given its `own`.
    pub fn inputs<'a>(&'a self, own: &[&'a Path]) -> Vec<&'a Path> {
        own.iter().copied().chain(self.files.iter().map(PathBuf::as_path)).collect()
    }

    /// Whether an array goes with the grid, which must then be read whole.
    pub fn has_arrays(&self) -> bool {
        let arrays = [&self.heights, &self.deadlines, &self.spends];
        !self.prices.is_empty() || self.walls.is_some() || arrays.iter().any(|array| array.is_some())
    }

    /// The rules on a grid that has been read. A maze supplies the cells of its characters, and its S and E where the
    /// options name no start or no end.
    pub fn on(&self, raster: &Raster) -> Result<Rules> {
        let about = &raster.about;
        let walls = self.front_end.reading.walls(None);
        let grid = raster.grid()?.with_wall_values(&walls);
        let is_closed = |cells: &Vec<Cell>| cells.first().is_some_and(|&cell| grid.is_wall(cell));
        if let Some((letter, _)) =
            about.named.iter().find(|(letter, cells)| !letter.is_ascii_digit() && is_closed(cells))
        {
            bail!(
                "--wall makes walls of the cells {letter:?} too, since they have that value; name the walls' character instead, as in --legend 1=wall"
            );
        }
        let rules = self.spec.rules(&Flags { grid: Some(raster), ..self.front_end.clone() })?;
        let rules =
            about.starts.iter().copied().filter(|_| self.spec.start.is_none()).fold(rules, Rules::with_start);
        Ok(about.ends.iter().copied().filter(|_| !self.names_end()).fold(rules, Rules::with_end))
    }

    /// Prints notes on what the rules allow but is seldom meant.
    pub fn tell_notes(&self, problem: &Problem, about: &About) -> Result<()> {
        let (grid, rules) = (problem.searched_grid(), problem.rules());
        let mut notes = rule_notes(rules, "--max-turn", "--closed");
        for (role, places) in [(Role::Start, rules.starts()), (Role::End, rules.ends())] {
            if rules.clearance() > 0.0 && (role == Role::Start || !rules.or_nearest()) {
                let cells =
                    places.iter().cloned().collect::<Region>().cells(&problem.grid(), rules.goal())?;
                let is_open_on = |grid: Grid| cells.iter().any(|&cell| !grid.is_wall(cell));
                notes.extend((is_open_on(problem.grid()) && !is_open_on(grid)).then(|| {
                    format!("the clearance closes every cell of the {role}; {}", clearance_advice(role))
                }));
            }
        }
        for word in self.spec.named_values().collect::<BTreeSet<_>>() {
            let cells = match about.named.iter().find(|named| word.parse() == Ok(named.0)) {
                Some((_, cells)) => cells,
                None => &Region::from(holders_of_number(word)?).cells(&grid, rules.goal())?,
            };
            notes.extend(
                cells.iter().all(|&cell| grid.is_wall(cell)).then(|| format!("no open cell is value:{word}")),
            );
        }
        let keys = (1..).zip(rules.keys()).map(|(number, (key, _))| (format!("key {number}"), key));
        let visits =
            (1..).zip(rules.visits()).map(|(number, region)| (format!("place to visit {number}"), region));
        for (name, region) in keys.chain(visits).filter(|_| self.spec.breaks.is_none()) {
            let cells = region.cells(&grid, rules.goal())?;
            notes.extend(
                (!cells.is_empty() && cells.iter().all(|&cell| grid.is_wall(cell)))
                    .then(|| format!("{name} is on a wall")),
            );
        }
        notes.iter().for_each(|note| output::tell(format_args!("note: {note}")));
        Ok(())
    }

    /// The grids that go with the grid of values.
    pub fn grids(&self) -> Result<ExtraGrids<'_>> {
        let prices = self.prices.iter().map(|(moves, raster)| Ok((moves.clone(), raster.grid()?)));
        let [heights, deadlines, spends] = [&self.heights, &self.deadlines, &self.spends]
            .map(|raster| raster.as_ref().map(Raster::grid).transpose());
        Ok(ExtraGrids {
            prices: prices.collect::<Result<_>>()?,
            heights: heights?,
            deadlines: deadlines?,
            spends: spends?,
        })
    }

    pub fn add_walls(&self, raster: &mut Raster) -> Result<()> {
        let Some(Mask { shape, flags }) = &self.walls else { return Ok(()) };
        let (rows, cols) = raster.shape;
        ensure!(
            *shape == raster.shape,
            "the walls are {} x {}, but the grid is {rows} x {cols}",
            shape.0,
            shape.1
        );
        raster.add_walls(memory::copied(flags)?);
        Ok(())
    }
}

#[derive(Clone)]
struct Flags<'a> {
    reading: &'a ReadArgs,
    /// The rules are built before the grid is read and again afterwards, but each file is read once.
    masks: RefCell<HashMap<PathBuf, Place>>,
    grid: Option<&'a Raster>,
}

impl FrontEnd for Flags<'_> {
    fn spell(&self, key: &str) -> String {
        flag(key)
    }

    fn mask(&self, name: &ArrayName) -> Result<Place, Error> {
        if let Some(place) = self.masks.borrow().get(&name.0) {
            return Ok(place.clone());
        }
        let Mask { shape, flags } =
            read_mask(self.reading, name).map_err(|error| Error::invalid(format!("{error:#}")))?;
        let place = Place::mask(&flags, shape.0, shape.1)?;
        self.masks.borrow_mut().insert(name.0.clone(), place.clone());
        Ok(place)
    }

    fn holders(&self, word: &str) -> Result<Place, Error> {
        let Ok(letter) = word.parse::<char>() else { return holders_of_number(word) };
        // Until the grid is read, any value can stand in for a character.
        let Some(Raster { about, shape, .. }) = self.grid else { return holders_of_number("0") };
        match about.named.iter().find(|named| named.0 == letter) {
            Some((_, cells)) => Ok(Place::cells(*shape, memory::copied(cells)?)?),
            None => holders_of_number(word),
        }
    }
}

fn read_array(reading: &ReadArgs, ArrayName(file): &ArrayName) -> Result<Raster> {
    let raster = reading.read(file)?;
    input::tell_all(&format!("note: {}", input::name(file)), &raster.about.notes);
    input::tell_all(&format!("warning: {}", input::name(file)), &raster.about.warnings_as_stored());
    Ok(raster)
}

struct Mask {
    shape: (usize, usize),
    flags: Vec<bool>,
}

/// Flags the cells of a file that have a value other than 0.
fn read_mask(reading: &ReadArgs, name: &ArrayName) -> Result<Mask> {
    let raster = read_array(reading, name)?;
    let (grid, (rows, cols)) = (raster.grid()?, raster.shape);
    let is_set = |cell| !grid.is_wall(cell) && grid.get(cell).is_some_and(|value| value.to_f64() != 0.0);
    Ok(Mask {
        shape: raster.shape,
        flags: memory::collect((0..rows * cols).map(|index| is_set((index / cols, index % cols))))?,
    })
}
