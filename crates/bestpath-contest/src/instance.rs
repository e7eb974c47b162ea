//! One case as the solver takes it: numbers, walls and rules, with every mark and field resolved.

use anyhow::Result;
use bestpath::{Cell, Cost, Error, Goal, Grid, Number, Offsets, Options, Place, Problem, Rules, Search};
use bestpath_io::ints::Ints;
use bestpath_io::rules::{Endpoint, KeyAndDoor, NoArrays, RuleSpec};

use crate::input::{Case, Given};
use crate::spec::{BORDER, Site, Size, Spec};

#[derive(Clone)]
pub struct Instance {
    pub size: Size,
    values: Ints,
    /// The value of a wall, in a grid of numbers.
    pub(crate) wall: Option<Number>,
    /// The other walls: those among characters, and the cells that a triangle lacks.
    pub(crate) wall_mask: Option<Vec<bool>>,
    /// The character in each cell, if the grid has characters.
    pub characters: Option<Vec<u8>>,
    pub(crate) goals: Vec<Goal>,
    /// The rules without a goal, starts or ends.
    pub(crate) stated: RuleSpec,
    pub(crate) starts: Vec<Place>,
    pub(crate) ends: Vec<Place>,
    pub(crate) hazard: Option<PlacedHazard>,
    /// What is added to each total.
    pub(crate) plus: i64,
}

/// A hazard on one grid.
#[derive(Clone)]
pub(crate) struct PlacedHazard {
    pub sources: Vec<Cell>,
    pub walls: Vec<bool>,
    pub moves: Offsets,
    /// For how many steps a cell stays safe after the hazard has reached it.
    pub delay: f64,
}

impl Instance {
    pub fn of(spec: &Spec, case: &Case) -> Result<Self> {
        Self::new(spec, case.size, Ints::narrowed(case.codes.iter().copied()), &case.given)
    }

    pub(crate) fn new(spec: &Spec, size @ (rows, cols): Size, codes: Ints, given: &Given) -> Result<Self> {
        let (task, cells, is_triangle) = (&spec.task, &spec.cells, spec.format.is_triangle());
        let all = || (0..rows * cols).map(|index| codes.at(index));
        let is_absent = |index: usize| is_triangle && index % cols > index / cols;
        let holders = |wanted: &[i64]| -> Vec<Cell> {
            let indexes =
                (0..rows * cols).filter(|&index| wanted.contains(&codes.at(index)) && !is_absent(index));
            indexes.map(|index| (index / cols, index % cols)).collect()
        };
        let mask = |wanted: &[i64]| {
            all().enumerate().map(|(index, code)| wanted.contains(&code) || is_absent(index)).collect()
        };

        let mut stated = task.stated_with(&spec.format.fields, given)?;
        let locks = stated.keys.iter_mut().flatten().flat_map(|KeyAndDoor(key, door)| [key, door]);
        for endpoint in locks.chain(stated.visit.iter_mut().flatten()).flat_map(|places| &mut places.0) {
            if let Endpoint::Value(word) = endpoint {
                *endpoint = Endpoint::Place(Place::cells(size, holders(&[cells.code(word)?]))?);
            }
        }
        let places = |sites: &[Site], given: Option<Cell>| {
            let mut places = Vec::new();
            for site in sites {
                match *site {
                    Site::Place(ref place) => places.push(place.clone()),
                    Site::Value { code, nth: Some(nth) } => {
                        places.extend(holders(&[code]).get(nth).map(|&cell| Place::from(cell)))
                    }
                    Site::Value { code, nth: None } => {
                        let found = Some(holders(&[code])).filter(|found| !found.is_empty());
                        places.extend(found.map(|found| Place::cells(size, found)).transpose()?);
                    }
                    Site::Given => places.extend(given.map(Place::from)),
                    Site::Outside => places.extend(BORDER),
                }
            }
            anyhow::Ok(places)
        };
        let (starts, ends) = (places(&task.starts, given.cells[0])?, places(&task.ends, given.cells[1])?);
        let hazard = task.hazard.as_ref().map(|hazard| PlacedHazard {
            sources: holders(&hazard.from),
            walls: mask(&hazard.walls),
            moves: hazard.moves.clone(),
            delay: 0.0,
        });

        let are_characters = cells.are_characters();
        let has_mask = is_triangle || are_characters && cells.wall.is_some();
        Ok(Self {
            size,
            wall: cells.wall.filter(|_| !has_mask).map(Number::from),
            wall_mask: has_mask.then(|| mask(cells.wall.as_slice())),
            characters: are_characters.then(|| all().map(|code| cells.characters[code as usize].0).collect()),
            values: if are_characters { Ints::narrowed(all().map(|code| cells.value(code))) } else { codes },
            goals: task.goals.clone(),
            stated,
            starts,
            ends,
            hazard,
            plus: spec.plus(),
        })
    }

    pub fn grid(&self) -> Result<Grid<'_>> {
        let grid = self.values.as_grid(self.size.0, self.size.1)?.with_wall_values(self.wall.as_slice());
        Ok(self.wall_mask.as_ref().map_or(Ok(grid), |mask| grid.with_wall_mask(mask))?)
    }

    /// The rules for each goal.
    pub fn rules(&self) -> Result<Vec<Rules>> {
        let [start, end] = [&self.starts, &self.ends]
            .map(|places| Some(places.iter().cloned().map(Endpoint::Place).collect()));
        let stated = RuleSpec { start, end, ..self.stated.clone() };
        Ok(self
            .goals
            .iter()
            .map(|&goal| RuleSpec { goal: Some(goal), ..stated.clone() }.rules(&NoArrays))
            .collect::<Result<_, _>>()?)
    }

    /// For each cell, the step in which the hazard gets there, or NaN. There are none if it has no source.
    pub(crate) fn deadlines(&self) -> Result<Option<Vec<f64>>> {
        let Some(hazard) = self.hazard.as_ref().filter(|hazard| !hazard.sources.is_empty()) else {
            return Ok(None);
        };
        let rules = Rules::new(Goal::Min)
            .with_offsets(hazard.moves.clone())
            .with_cost(Cost::Steps)
            .with_wrap(self.stated.wrap.unwrap_or_default())
            .with_start(Place::cells(self.size, hazard.sources.clone())?)
            .with_end(Place::Any);
        let grid = self.values.as_grid(self.size.0, self.size.1)?.with_wall_mask(&hazard.walls)?;
        let mut steps = Search::from_starts(grid, &rules).totals(&Options::new())?;
        steps.iter_mut().for_each(|step| *step += hazard.delay);
        Ok(Some(steps))
    }

    /// A test of whether a path may be in a cell with a total, since the hazard has not got there yet.
    pub(crate) fn is_in_time(&self) -> Result<impl Fn(Cell, f64) -> bool + use<>> {
        let (deadlines, cols) = (self.deadlines()?, self.size.1);
        Ok(move |(row, col): Cell, total: f64| {
            let deadline = deadlines.as_ref().map_or(f64::NAN, |steps| steps[row * cols + col]);
            deadline.is_nan() || total < deadline
        })
    }

    /// Calls `ask` on the solver's problem. It returns `None` if a start or an end is missing or is a wall, since there is
    /// no path then.
    pub fn with_problem<T>(
        &self,
        rules: &Rules,
        ask: impl FnOnce(&Problem) -> Result<T, Error>,
    ) -> Result<Option<T>> {
        if self.starts.is_empty() || self.ends.is_empty() {
            return Ok(None);
        }
        let (grid, deadlines) = (self.grid()?, self.deadlines()?);
        let deadlines =
            deadlines.as_ref().map(|steps| Grid::new(steps, self.size.0, self.size.1)).transpose()?;
        match Problem::new(deadlines.as_ref().map_or(grid, |deadlines| grid.with_deadlines(deadlines)), rules)
        {
            Err(Error::OnWall { .. }) => Ok(None),
            problem => Ok(Some(ask(&problem?)?)),
        }
    }
}
