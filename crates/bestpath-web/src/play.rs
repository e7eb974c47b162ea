//! The requests of the Play tab, which solve and draw any grid.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bestpath::{Cell, Error, Goal, Grid, Number, Options, Problem, Progress, Rules, Solution};
use bestpath_base::memory;
use bestpath_io::draw::{Annotation, ImageFormat, Picture, RouteMarks};
use bestpath_io::rules::{NoArrays, RuleSpec};
use bestpath_io::write::report::{rounding_warning, status};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fault::Fault;
use crate::{Reply, wire};

/// The script holds values as `f64`, which may round a larger integer.
pub const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

#[derive(Deserialize)]
pub struct Question {
    rules: RuleSpec,
    /// How many routes are wanted, and how far apart.
    alternatives: Option<(usize, f64)>,
    /// The time limit of an NP-hard search.
    seconds: u64,
}

#[derive(Deserialize)]
pub struct Drawing {
    rules: RuleSpec,
    /// The number of cells of each route.
    lengths: Vec<usize>,
    lines: Vec<Vec<Cell>>,
    caption: String,
    svg: bool,
}

/// The current grid. If every value is an integer, `integers` holds it and totals are exact. Otherwise `floats` does.
#[derive(Default)]
pub struct Board {
    shape: (usize, usize),
    integers: Vec<i64>,
    floats: Vec<f64>,
}

/// Stands for a wall in a grid of integers.
const WALL: i64 = i64::MIN;
static WALLS: [Number; 1] = [Number::Int(WALL as i128)];

impl Board {
    pub fn set(&mut self, shape: (usize, usize), bytes: &[u8]) -> Result<()> {
        *self = Self { shape, ..Self::default() };
        let values = bytes.as_chunks().0.iter().map(|&value| f64::from_le_bytes(value));
        if values.clone().all(|value| value.is_nan() || value.fract() == 0.0 && value.abs() <= LARGEST_EXACT)
        {
            self.integers =
                memory::collect(values.map(|value| if value.is_nan() { WALL } else { value as i64 }))?;
        } else {
            self.floats = memory::collect(values)?;
        }
        Ok(())
    }

    fn grid(&self) -> Result<Grid<'_>> {
        let (rows, cols) = self.shape;
        Ok(match self.floats.is_empty() {
            true => Grid::new(&self.integers, rows, cols)?.with_wall_values(&WALLS),
            false => Grid::new(&self.floats, rows, cols)?,
        })
    }

    fn problem<'a>(&'a self, rules: &'a Rules, question: &Question) -> Result<Problem<'a>> {
        let problem = Problem::new(self.grid()?, rules).map_err(|error| match error {
            // The rules have been checked against each other, so it is the planner that refuses them.
            Error::Rules(_) if self.can_gain(rules.goal()) => Fault::DetourPays.into(),
            other => anyhow::Error::from(other),
        })?;
        if question.alternatives.is_some() {
            ensure!(rules.cost().is_sum(), Fault::Clash { key: "alternatives" });
            ensure!(problem.plan().has_surface(), Fault::DetourPays);
        }
        Ok(problem)
    }

    /// Under max a step can gain whatever the values are, since a step or a broken wall can count as 1.
    fn can_gain(&self, goal: Goal) -> bool {
        goal == Goal::Max
            || self.integers.iter().any(|&value| value < 0 && value != WALL)
            || self.floats.iter().any(|&value| value < 0.0)
    }

    pub fn check(&self, question: &Question) -> Result<()> {
        self.problem(&question.rules.rules(&NoArrays)?, question).map(drop)
    }

    /// The reply's bytes are the cells of the routes. With a clearance, a byte for each cell follows, which is 1 if the
    /// cell is closed.
    pub fn solve(&self, question: &Question, known_path: &[u8], known_bound: Option<&str>) -> Result<Reply> {
        let rules = question.rules.rules(&NoArrays)?;
        let (problem, known_path) = (self.problem(&rules, question)?, unpack(known_path));
        let (plan, known_bound) = (problem.plan(), known_bound.map(str::parse::<Number>).transpose()?);
        let describe = |status: &str, method: String, bound: Option<Number>, routes: Vec<Value>| {
            let is_tighter =
                |known: &Number| bound.is_some_and(|bound| (*known < bound) == (rules.goal() == Goal::Max));
            let bound = known_bound.filter(is_tighter).or(bound).map(|bound| bound.to_string());
            json!({"status": status, "method": method, "bound": bound, "routes": routes, "hasField": plan.has_surface(), "isHard": plan.is_hard()})
        };
        let closed = closed_cells(&problem)?;
        // The page stops a search by ending the worker, so it must always hold the best path so far.
        let show = |progress: Progress, cells: &mut dyn Iterator<Item = Cell>| {
            let cells: Vec<_> = cells.collect();
            if let Ok(total) = problem.verify(cells.iter().copied()) {
                let route = json!({"total": total.to_string(), "length": cells.len()});
                let found = describe("bounded", plan.method().to_string(), progress.bound, vec![route]);
                wire::send(false, &(found, pack(cells.into_iter()).chain(closed.iter().copied()).collect()));
            }
        };
        let options = Options::new().with_time_limit(Duration::from_secs(question.seconds));
        let options = options.with_path_progress(&show).with_known_path(&known_path);
        let routes = match question.alternatives {
            Some((count, apart)) => problem.alternatives(count, apart, &options)?,
            None => Vec::from_iter(problem.solve_with(&options)?),
        };
        let best = routes.first();
        let method = best.map_or(plan.method(), Solution::method).to_string();
        let describe_route = |route: &Solution| {
            json!({
                "total": route.total().to_string(),
                "length": route.path().cell_count(),
                "line": route.line(),
                "lineTotal": route.line_total(),
                "broken": route.broken(),
            })
        };
        let mut found = describe(
            status(best),
            method,
            best.map(Solution::bound),
            routes.iter().map(describe_route).collect(),
        );
        found["mayBeRounded"] =
            best.is_some_and(|best| rounding_warning(best.total(), best.rounding()).is_some()).into();
        let cells = routes.iter().flat_map(|route| route.path().cells());
        Ok((found, memory::collect(pack(cells).chain(closed.iter().copied()))?))
    }

    pub fn field(&self, question: &Question) -> Result<Reply> {
        let totals = self.problem(&question.rules.rules(&NoArrays)?, question)?.surface(&Options::new())?;
        Ok((json!({}), memory::copied(bytemuck::cast_slice(&totals))?))
    }

    pub fn picture(&self, drawing: &Drawing, bytes: &[u8]) -> Result<Reply> {
        let (mut rest, mut routes) = (bytes, Vec::new());
        for length in &drawing.lengths {
            routes.push(unpack(rest.split_off(..8 * length).context("a route is cut short")?));
        }
        let photo = memory::collect(
            rest.as_chunks::<4>().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]),
        )?;
        let (grid, rules) = (self.grid()?, drawing.rules.rules(&NoArrays).ok());
        // A grid whose rules are refused is still drawn, but without their marks.
        let problem = rules.as_ref().and_then(|rules| Problem::new(grid, rules).ok());
        let with_state = rules.as_ref().filter(|rules| rules.has_state());
        let annotations = with_state
            .map(|rules| Annotation::all(&grid, rules, routes.iter().flatten().copied()))
            .transpose()?;
        let searched =
            problem.as_ref().filter(|problem| problem.rules().clearance() > 0.0).map(Problem::searched_grid);
        let marks =
            RouteMarks { searched, alternatives: routes.get(1..).unwrap_or_default(), lines: &drawing.lines };
        let picture =
            if photo.is_empty() { Picture::new(grid) } else { Picture::of_photo(&photo, self.shape)? };
        let picture =
            picture.with_cells(routes.first().map_or(&[], Vec::as_slice)).with_caption(&drawing.caption);
        let picture = picture.with_annotations(annotations.as_deref()).with_marks(marks);
        Ok((json!({}), picture.render(if drawing.svg { ImageFormat::Svg } else { ImageFormat::Png })?))
    }
}

/// For each cell, 1 if the clearance closes it. It is empty without a clearance.
fn closed_cells(problem: &Problem) -> Result<Vec<u8>> {
    let (grid, searched) = (problem.grid(), problem.searched_grid());
    let (rows, cols) = if problem.rules().clearance() > 0.0 { grid.shape() } else { (0, 0) };
    let cells = (0..rows * cols).map(|index| (index / cols, index % cols));
    Ok(memory::collect(cells.map(|cell| u8::from(searched.is_wall(cell) && !grid.is_wall(cell))))?)
}

/// Encodes each cell as a row and a column of 32 bits.
fn pack(cells: impl Iterator<Item = Cell>) -> impl Iterator<Item = u8> {
    cells.flat_map(|(row, col)| [row as u32, col as u32]).flat_map(u32::to_le_bytes)
}

fn unpack(bytes: &[u8]) -> Vec<Cell> {
    let indexes: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
    indexes.as_chunks().0.iter().map(|&[row, col]| (row as usize, col as usize)).collect()
}
