//! One attempt at a case: its endpoints, its fields, its ground and its marks.

use std::collections::HashSet;

use bestpath::{Cell, Place};
use bestpath_io::rules::{Endpoint, KeyAndDoor};

use super::corridor::{CorridorGrid, maze};
use super::{Kind, Recipe};
use crate::input::{Case, Given};
use crate::random::Random;
use crate::spec::{BORDER, Item, Site, Spec};

/// How many earlier attempts have broken each guarantee on the answer.
#[derive(Clone, Copy, Default)]
pub struct Repair {
    /// They had no path.
    pub openings: usize,
    /// Their answer was too large.
    pub roughness: usize,
}

/// After this many repairs of one kind, a repair changes every cell.
const FULL_REPAIR: usize = 16;

/// The cells of some marks, each with its code.
type Marks = [(Cell, i64)];

impl<'a> Recipe<'a> {
    pub(super) fn draft_with(self, attempt: u64, repair: Repair) -> Option<Case> {
        let (spec, size) = (self.spec, self.size);
        let mut random = Random::new(self.seed.rotate_left(8) ^ attempt << 56 ^ 2);
        // Endpoints at random places are mostly too close for any rule to matter.
        let corner =
            if self.kind.is_extreme() { Some(0) } else { Some(random.below(8)).filter(|&corner| corner < 4) };
        let mut draft = Draft { recipe: self, random, corner, taken: HashSet::new() };
        let (given, marks) = (draft.given()?, draft.required_marks()?);
        let mut case = Case { size, codes: self.ground(&given, &marks).collect(), given };
        if spec.task.leaves_grid() && !self.kind.is_extreme() && draft.random.below(3) > 0 {
            draft.fence(&mut case);
        }
        draft.repair(&mut case, repair);
        let has_rise = spec.rules[0].rise() != (f64::NEG_INFINITY, f64::INFINITY);
        if has_rise && (self.kind == Kind::Ramp || repair.openings > 0) {
            let corridor = self.places(&case.given, &marks).long_corridor(draft.random.next());
            draft.lay_ramp(&mut case, &corridor, &marks);
        } else if repair.openings > 0 {
            for index in self.places(&case.given, &marks).corridor(draft.random.next()) {
                case.codes[index] = spec.cells.open(case.codes[index]);
            }
        }
        draft.add_optional_marks(&mut case, &marks);
        marks.iter().for_each(|&((row, col), code)| case.codes[row * size.1 + col] = code);
        case.restore_fixed_cells(spec);
        Some(case)
    }

    /// The ordinary cells and the walls.
    pub(super) fn ground(self, given: &Given, marks: &Marks) -> impl Iterator<Item = i64> + use<'a> {
        let mut corridor = Vec::new();
        if self.kind == Kind::Maze {
            corridor = maze(self.size, self.seed);
        } else if self.kind == Kind::Winding {
            corridor.resize(self.size.0 * self.size.1, false);
            self.places(given, marks)
                .corridor(self.seed)
                .into_iter()
                .for_each(|index| corridor[index] = true);
        }
        self.codes(given.open_endpoints(self.spec, self.size), corridor)
    }

    fn places(&self, given: &Given, marks: &Marks) -> CorridorGrid<'_> {
        let places = |sites: &[Site], given: Option<Cell>| {
            let places = sites.iter().flat_map(|site| match *site {
                Site::Place(ref place) => vec![place.clone()],
                Site::Value { code, nth } => {
                    let mut cells: Vec<_> =
                        marks.iter().filter(|mark| mark.1 == code).map(|mark| mark.0).collect();
                    cells.sort_unstable();
                    cells.into_iter().skip(nth.unwrap_or(0)).take(1).map(Place::from).collect()
                }
                Site::Given => given.into_iter().map(Place::from).collect(),
                Site::Outside => BORDER.into(),
            });
            places.collect()
        };
        let (spec, [start, end]) = (self.spec, given.cells);
        CorridorGrid {
            spec,
            size: self.size,
            starts: places(&spec.task.starts, start),
            ends: places(&spec.task.ends, end),
        }
    }
}

impl Case {
    /// Gives the promised code to each cell that has one, and the simplest to each that a triangle lacks.
    pub(crate) fn restore_fixed_cells(&mut self, spec: &Spec) {
        let is_triangle = spec.format.is_triangle();
        for index in (0..self.codes.len()).take_while(|_| is_triangle || !spec.guarantees.fixed.is_empty()) {
            let cell = self.cell(index);
            let fixed = if is_triangle && cell.1 > cell.0 {
                Some(spec.cells.simplest())
            } else {
                spec.guarantees.fixed_code(cell, self.size)
            };
            self.codes[index] = fixed.unwrap_or(self.codes[index]);
        }
    }
}

struct Draft<'a> {
    recipe: Recipe<'a>,
    random: Random,
    /// The corner of the start, if the end is to lie in the opposite one.
    corner: Option<usize>,
    /// The cells that have a mark or an endpoint.
    taken: HashSet<Cell>,
}

impl Draft<'_> {
    /// Takes a free cell for the start (0) or the end (1), or else for another mark.
    fn take_cell(&mut self, role: Option<usize>) -> Option<Cell> {
        let Recipe { spec, size: size @ (rows, cols), .. } = self.recipe;
        let (count, anywhere) = (rows * cols, self.random.below(rows * cols));
        // Each corner comes with a stride that leads into the grid, and faces the corner at the other end of the list.
        let corners =
            [(0, 1), (cols - 1, cols.max(2) - 1), (count - cols, count - cols + 1), (count - 1, count - 1)];
        let (first, stride) = match role.zip(self.corner) {
            Some((0, _)) if spec.task.leaves_grid() => (rows / 2 * cols + cols / 2, 1),
            Some((0, corner)) => corners[corner],
            Some((_, corner)) => corners[3 - corner],
            None => (anywhere, 1),
        };
        let mut cells = std::iter::successors(Some(first), |index| Some((index + stride) % count))
            .take(count)
            .chain(0..count)
            .map(|index| (index / cols, index % cols));
        let cell =
            cells.find(|&cell| self.is_free(cell) && spec.guarantees.fixed_code(cell, size).is_none())?;
        self.taken.insert(cell);
        Some(cell)
    }

    fn is_free(&self, cell: Cell) -> bool {
        !self.taken.contains(&cell) && !self.recipe.spec.format.lacks(cell)
    }

    fn given(&mut self) -> Option<Given> {
        let (format, kind, mut given) = (&self.recipe.spec.format, self.recipe.kind, Given::default());
        for field in &format.fields {
            let (least, most) = field.range.clone().into_inner();
            given.fields.push(match self.random.below(8) {
                _ if kind.is_extreme() => most,
                _ if kind == Kind::Smallest => least,
                // On a small grid, only a small limit makes a difference.
                0..5 => self.random.value(least..=most.min(least + 2)),
                5 => most,
                _ => self.random.value(least..=most),
            });
        }
        for (role, (cell, heading)) in
            [(Item::StartRow, Item::Heading), (Item::EndRow, Item::EndHeading)].into_iter().enumerate()
        {
            if format.has(cell) {
                let same = given.cells[0].filter(|_| !kind.is_extreme() && self.random.below(10) == 0);
                given.cells[role] = Some(same.or_else(|| self.take_cell(Some(role))).or(given.cells[0])?);
            }
            if format.has(heading) {
                given.headings[role] = Some(format.headings[self.random.below(format.headings.len())].1);
            }
        }
        Some(given)
    }

    /// As many of each mark as there must be. A mark for the start that may be missing is seldom left out.
    fn required_marks(&mut self) -> Option<Vec<(Cell, i64)>> {
        let (spec, mut marks) = (self.recipe.spec, Vec::new());
        for mark in &spec.cells.marks {
            let is_named = |site: &Site| matches!(*site, Site::Value { code, .. } if code == mark.code);
            let mut roles = [&spec.task.starts, &spec.task.ends]
                .into_iter()
                .enumerate()
                .filter(|(_, sites)| sites.iter().any(is_named))
                .map(|(role, _)| role)
                .peekable();
            let is_wanted =
                roles.peek().is_some() && (self.recipe.kind.is_extreme() || self.random.below(12) > 0);
            let fixed = self.fixed_cells(mark.code);
            marks.extend(fixed.iter().map(|&cell| (cell, mark.code)));
            for _ in fixed.len()..usize::from(is_wanted).clamp(*mark.count.start(), *mark.count.end()) {
                marks.push((self.take_cell(roles.next())?, mark.code));
            }
        }
        Some(marks)
    }

    /// The cells that are promised to hold a code.
    fn fixed_cells(&self, code: i64) -> Vec<Cell> {
        let Recipe { spec, size: size @ (rows, cols), .. } = self.recipe;
        if spec.guarantees.fixed.iter().all(|fixed| fixed.1 != code) {
            return Vec::new();
        }
        let cells = (0..rows * cols).map(|index| (index / cols, index % cols));
        let exists = |&cell: &Cell| !spec.format.lacks(cell);
        cells.filter(exists).filter(|&cell| spec.guarantees.fixed_code(cell, size) == Some(code)).collect()
    }

    /// Puts more marks on ordinary cells. A door mostly comes with its key.
    fn add_optional_marks(&mut self, case: &mut Case, marks: &Marks) {
        let Recipe { spec, kind, .. } = self.recipe;
        let placed = |code| marks.iter().filter(|mark| mark.1 == code).count();
        let mut room: Vec<_> = spec
            .cells
            .marks
            .iter()
            .map(|mark| (mark.code, mark.count.end().saturating_sub(placed(mark.code))))
            .collect();
        room.retain(|&(_, left)| left > 0);
        if room.is_empty() {
            return;
        }
        let endpoints = case.open_endpoints(spec);
        let is_free = |index: &usize| {
            let cell = case.cell(*index);
            spec.cells.is_ordinary(case.codes[*index]) && self.is_free(cell) && !endpoints.contains(&cell)
        };
        let mut free: Vec<_> = case.indexes(spec).filter(is_free).collect();
        let count = match kind {
            Kind::Crowded => 1 + free.len() / (3 + self.random.below(6)),
            Kind::Snake | Kind::Lowest => 0,
            _ => self.random.below(2 + room.len().min(free.len() / 4) + usize::from(free.len() > 12)),
        };
        for _ in 0..count {
            let picked = room[self.random.below(room.len())].0;
            for code in [picked].into_iter().chain(partner(spec, picked).filter(|_| self.random.below(4) > 0))
            {
                let Some(left) =
                    room.iter_mut().find(|entry| entry.0 == code && entry.1 > 0 && !free.is_empty())
                else {
                    continue;
                };
                left.1 -= 1;
                case.codes[free.swap_remove(self.random.below(free.len()))] = code;
            }
        }
    }

    /// Walls off most of the border, or else a path could leave the grid at once.
    fn fence(&mut self, case: &mut Case) {
        let ((rows, cols), Some(wall)) = (case.size, self.recipe.spec.cells.wall) else { return };
        let endpoints = case.open_endpoints(self.recipe.spec);
        for index in 0..rows * cols {
            let cell @ (row, col) = case.cell(index);
            let is_on_border = row == 0 || col == 0 || row + 1 == rows || col + 1 == cols;
            if is_on_border && self.random.below(rows + cols) > 1 && !endpoints.contains(&cell) {
                case.codes[index] = wall;
            }
        }
    }

    /// Opens more of the walls after each attempt with no path, and spoils more of the paths after each with too large an answer.
    fn repair(&mut self, case: &mut Case, Repair { openings, roughness }: Repair) {
        let (spec, cells) = (self.recipe.spec, &self.recipe.spec.cells);
        let endpoints = case.open_endpoints(spec);
        for index in (0..case.codes.len()).take_while(|_| openings > 1 || roughness > 0) {
            let code = &mut case.codes[index];
            if self.random.below(FULL_REPAIR) + 1 < openings {
                *code = cells.open(*code);
            } else if self.random.below(FULL_REPAIR) < roughness {
                let is_endpoint = endpoints.contains(&(index / case.size.1, index % case.size.1));
                let other = match spec.output.question.is_count() {
                    true => cells
                        .wall
                        .filter(|_| !is_endpoint)
                        .unwrap_or_else(|| self.random.value(cells.ordinary.clone())),
                    false => *cells.ordinary.start(),
                };
                *code = if Some(other) == cells.wall && !is_endpoint { other } else { cells.open(other) };
            }
        }
    }

    /// Gives the cells of a corridor heights that keep the limits on the rise. It works back from the end, and
    /// mostly takes the steepest step that the rules allow, so that a path needs much of the corridor.
    fn lay_ramp(&mut self, case: &mut Case, corridor: &[usize], marks: &Marks) {
        let (spec, cells) = (self.recipe.spec, &self.recipe.spec.cells);
        let (least_rise, most_rise) = spec.rules[0].rise();
        let (least_rise, most_rise) = (least_rise.ceil(), most_rise.floor());
        let [lowest, highest] = [i64::MIN, i64::MAX].map(|code| cells.value(cells.open(code)) as f64);
        let fixed_height = |index: usize| {
            let mark = marks.iter().find(|mark| mark.0 == case.cell(index)).map(|mark| mark.1);
            mark.or(spec.guarantees.fixed_code(case.cell(index), case.size))
                .map(|code| cells.value(code) as f64)
        };
        let fixed: Vec<_> = corridor.iter().map(|&index| fixed_height(index)).collect();
        let first = fixed.first().copied().flatten().map_or((lowest, highest), |height| (height, height));
        let mut after: Option<f64> = None;
        for (steps, (&index, fixed)) in corridor.iter().zip(fixed).enumerate().rev() {
            // Multiplying an infinite limit by 0 steps would give NaN, which `max` and `min` pass over.
            let mut low = lowest.max(first.0 + steps as f64 * least_rise);
            let mut high = highest.min(first.1 + steps as f64 * most_rise);
            if let Some(after) = after {
                (low, high) = (low.max(after - most_rise), high.min(after - least_rise));
            }
            let steepest = if most_rise.is_finite() { low } else { high };
            let is_steep = low >= high || after.is_some() && self.random.below(4) > 0;
            let height = fixed.unwrap_or_else(|| {
                if is_steep { steepest } else { self.random.value(low as i64..=high as i64) as f64 }
            });
            case.codes[index] = cells.nearest(height as i64);
            after = Some(height.clamp(lowest, highest));
        }
    }
}

/// The key of a door, or the door of a key.
fn partner(spec: &Spec, mark: i64) -> Option<i64> {
    let code = |places: &[Endpoint]| {
        if let [Endpoint::Value(word)] = places { spec.cells.code(word).ok() } else { None }
    };
    spec.task.stated.keys.iter().flatten().find_map(|KeyAndDoor(key, door)| {
        match [code(&key.0)?, code(&door.0)?] {
            [key, door] if key == mark => Some(door),
            [key, door] => (door == mark).then_some(key),
        }
    })
}
