//! Where a path may go.

use bestpath::{Cost, Place, Wrap};

use super::{Writer, direction, join_and, join_or};
use crate::explain::method::goes_one_way;
use crate::say;
use crate::spec::{Question, Site};

impl Writer<'_> {
    pub(super) fn path(&self) -> Vec<String> {
        let (Self { spec, language }, rules) = (*self, &self.spec.rules[0]);
        let mut sentences = vec![match (
            spec.format.has_grid(),
            spec.format.is_triangle(),
            spec.cells.are_characters(),
        ) {
            (false, ..) => say!(language, "The grid is empty.", "빈 격자가 있습니다."),
            (_, true, _) => say!(
                language,
                "The grid is a triangle: its rows have 1, 2, 3 and more cells, and each begins in the first column.",
                "격자는 삼각형입니다. 각 행은 첫 열에서 시작하고, 칸은 1개, 2개, 3개와 같이 늘어납니다."
            ),
            (.., true) => say!(
                language,
                "A grid holds a character in each cell.",
                "칸마다 문자가 적힌 격자가 있습니다."
            ),
            _ => {
                say!(language, "A grid holds an integer in each cell.", "칸마다 정수가 적힌 격자가 있습니다.")
            }
        }];
        let [start, end] = [(&spec.task.starts, 0), (&spec.task.ends, 1)]
            .map(|(sites, role)| join_or(sites.iter().map(|site| self.site(site, role)), language));
        sentences.push(if spec.output.question.is_about_every_cell() {
            say!(language, "A path starts in {start}.", "경로는 {start}에서 시작합니다.")
        } else if spec.task.leaves_grid() {
            say!(
                language,
                "A path starts in {start}, and ends with a step from a cell on the border off the grid.",
                "경로는 {start}에서 시작하고, 가장자리 칸에서 격자 밖으로 한 번 더 이동하면 끝납니다."
            )
        } else if rules.has_state() && !goes_one_way(rules) {
            say!(
                language,
                "A path starts in {start} and ends in {end}, and may visit a cell again.",
                "경로는 {start}에서 시작해 {end}에서 끝나며, 같은 칸을 다시 지나도 됩니다."
            )
        } else {
            say!(
                language,
                "A path starts in {start} and ends in {end}, and visits no cell twice.",
                "경로는 {start}에서 시작해 {end}에서 끝나며, 같은 칸을 두 번 지나지 않습니다."
            )
        });
        [sentences, self.steps(), self.walls(), self.values(), self.rise_limits(), self.hazard()].concat()
    }

    fn steps(&self) -> Vec<String> {
        let (language, rules, mut sentences) = (self.language, &self.spec.rules[0], Vec::new());
        let moves = self.moves(&rules.offsets());
        sentences.push(match Some(rules.reach()).filter(|&reach| reach != 1) {
            None => say!(language, "Each step goes {moves}.", "한 번에 {moves} 방향으로 이동합니다."),
            Some(reach) => {
                let ahead = rules
                    .offsets()
                    .as_slice()
                    .first()
                    .map(|&ahead| direction(ahead, language))
                    .unwrap_or_default();
                let aside = match reach {
                    usize::MAX => say!(language, "any distance", "얼마든지"),
                    _ => {
                        let reach = self.amount("reach", 0, reach);
                        say!(language, "up to {reach} cells", "{reach}칸까지")
                    }
                };
                say!(
                    language,
                    "Each step goes one cell {ahead}, and may also jump {aside} to either side.",
                    "한 번에 {ahead} 방향으로 한 칸 가면서, 옆으로 {aside} 건너뛸 수 있습니다."
                )
            }
        });
        if moves.contains(':') {
            sentences.push(say!(
                language,
                "A step A:B goes A rows down and B columns right.",
                "A:B는 아래로 A칸, 오른쪽으로 B칸 가는 이동입니다."
            ));
        }
        if matches!(rules.wrap(), Wrap::Rows | Wrap::Both) {
            sentences.push(say!(
                language,
                "The last row lies above the first.",
                "마지막 행과 첫 행은 이어져 있습니다."
            ));
        }
        if matches!(rules.wrap(), Wrap::Cols | Wrap::Both) {
            sentences.push(say!(
                language,
                "The last column lies beside the first.",
                "마지막 열과 첫 열은 이어져 있습니다."
            ));
        }
        sentences
    }

    fn walls(&self) -> Vec<String> {
        let (Self { spec, language }, rules) = (*self, &self.spec.rules[0]);
        let Some(wall) = spec.cells.wall.map(|wall| spec.cells.name(wall)) else { return Vec::new() };
        let mut sentences = vec![match spec
            .task
            .stated
            .breaks
            .map(|breaks| self.amount("breaks", 0, breaks.0))
        {
            None => say!(
                language,
                "A cell that holds {wall} is a wall, and cannot be visited.",
                "값이 {wall}인 칸은 벽이어서 지날 수 없습니다."
            ),
            Some(breaks) => say!(
                language,
                "A cell that holds {wall} is a wall. Of a path's steps, at most {breaks} may break into a wall.",
                "값이 {wall}인 칸은 벽입니다. 벽을 부수고 들어가는 이동은 {breaks}번까지 할 수 있습니다."
            ),
        }];
        let is_open = |(sites, may_be_wall): (&Vec<Site>, bool)| {
            let is_value = |site: &Site| matches!(site, Site::Value { .. });
            sites.iter().all(is_value) || spec.is_single(sites) && !may_be_wall
        };
        let mut endpoints = [&spec.task.starts, &spec.task.ends].into_iter().zip(spec.guarantees.may_be_wall);
        if spec.task.stated.breaks.is_some() && !endpoints.all(is_open) {
            sentences.push(say!(
                language,
                "A path cannot start or end in a wall, even a broken one.",
                "부순 벽이라도 벽에서 시작하거나 끝날 수는 없습니다."
            ));
        }
        if spec.task.stated.breaks.is_some() && rules.cost() != Cost::Steps {
            sentences.push(say!(language, "A broken wall has the value 1.", "부순 벽의 값은 1입니다."));
        }
        if !rules.cuts_corners() {
            sentences.push(say!(
                language,
                "A step may not touch the corner of a wall, so a diagonal step needs the two cells beside it to be open.",
                "벽의 모서리를 스쳐 지나갈 수 없으므로, 대각선으로 가려면 그 양옆의 두 칸도 벽이 아니어야 합니다."
            ));
        }
        if rules.offsets().is_long() {
            sentences.push(match rules.jumps_walls() && rules.cost() != Cost::Distance {
                true => say!(language, "A long step may jump over walls.", "긴 이동은 벽을 뛰어넘을 수 있습니다."),
                false => say!(
                    language,
                    "The straight line between the centres of a step's two cells must not run through a wall.",
                    "이동하는 두 칸의 중심을 잇는 선분은 벽을 지날 수 없습니다."
                ),
            });
        }
        sentences
    }

    /// The value of each character, where the rules look at values.
    fn values(&self) -> Vec<String> {
        let (Self { spec, language }, stated) = (*self, &self.spec.task.stated);
        let matters = spec.rules[0].cost() != Cost::Steps && spec.output.question != Question::CountAll
            || ["rise", "rise_cost", "spend", "transitions"].iter().any(|key| stated.has(key));
        let open = (0..).zip(&spec.cells.characters).filter(|&(code, _)| Some(code) != spec.cells.wall);
        let mut characters: Vec<_> = open.map(|(_, &(letter, value))| (char::from(letter), value)).collect();
        if !matters || characters.is_empty() {
            return Vec::new();
        } else if characters.iter().all(|&(letter, value)| letter.to_digit(10).map(i64::from) == Some(value))
        {
            return vec![say!(
                language,
                "Each digit is its cell's value.",
                "칸의 값은 적힌 숫자 그대로입니다."
            )];
        }
        characters.sort_unstable();
        let runs = characters
            .chunk_by(|a, b| a.0 as u8 + 1 == b.0 as u8 && a.1 + 1 == b.1)
            .flat_map(|run| run.chunks(if run.len() > 3 { run.len() } else { 1 }));
        let values = join_and(
            runs.map(|run| match (run[0], run[run.len() - 1]) {
                ((letter, value), _) if run.len() == 1 => {
                    say!(language, "{value} for \"{letter}\"", "\"{letter}\" 칸이 {value}")
                }
                ((first, least), (last, most)) => {
                    say!(
                        language,
                        "{least} to {most} for \"{first}\" to \"{last}\"",
                        "\"{first}\"부터 \"{last}\"까지가 차례로 {least}부터 {most}까지"
                    )
                }
            }),
            language,
        );
        vec![say!(language, "A cell's value is {values}.", "칸의 값은 {values}입니다.")]
    }

    fn rise_limits(&self) -> Vec<String> {
        let (language, (lowest, highest), mut sentences) =
            (self.language, self.spec.rules[0].rise(), Vec::new());
        let at_least = |lowest: String| match &*lowest {
            "1" => say!(
                language,
                "Each step must go to a higher value.",
                "값이 더 큰 칸으로만 이동할 수 있습니다."
            ),
            _ => say!(
                language,
                "In each step, the value entered minus the value left must be at least {lowest}.",
                "각 이동에서 도착한 칸의 값에서 떠난 칸의 값을 뺀 값은 {lowest} 이상이어야 합니다."
            ),
        };
        let at_most = |highest: String| match &*highest {
            "-1" => say!(
                language,
                "Each step must go to a lower value.",
                "값이 더 작은 칸으로만 이동할 수 있습니다."
            ),
            _ => say!(
                language,
                "In each step, the value entered minus the value left must be at most {highest}.",
                "각 이동에서 도착한 칸의 값에서 떠난 칸의 값을 뺀 값은 {highest} 이하여야 합니다."
            ),
        };
        sentences.extend(lowest.is_finite().then(|| at_least(self.amount("rise", 0, lowest))));
        sentences.extend(highest.is_finite().then(|| at_most(self.amount("rise", 1, highest))));
        sentences
    }

    fn hazard(&self) -> Vec<String> {
        let Self { spec, language } = *self;
        let Some(hazard) = &spec.task.hazard else { return Vec::new() };
        let [from, walls] = [&hazard.from, &hazard.walls]
            .map(|codes| join_or(codes.iter().map(|&code| spec.cells.name(code)), language));
        let moves = self.moves(&hazard.moves);
        let mut sentences = vec![say!(
            language,
            "A hazard begins in each cell that holds {from}. With each step of the path, it spreads from all its cells, {moves}.",
            "값이 {from}인 칸은 처음부터 위험 지역입니다. 위험 지역은 한 번 이동할 때마다 {moves} 방향으로 번집니다."
        )];
        sentences.extend((!walls.is_empty()).then(|| {
            say!(
                language,
                "It never enters a cell that holds {walls}.",
                "값이 {walls}인 칸으로는 번지지 않습니다."
            )
        }));
        sentences.push(say!(
            language,
            "A step may not enter a cell that the hazard has reached, or reaches in that same step.",
            "이미 위험 지역인 칸과, 그 이동과 동시에 위험 지역이 되는 칸에는 들어갈 수 없습니다."
        ));
        let is_safe = |site: &Site| matches!(site, Site::Value { code, .. } if !hazard.from.contains(code));
        if !spec.task.starts.iter().all(is_safe) {
            sentences.push(say!(
                language,
                "A path cannot start where the hazard begins.",
                "위험 지역에서 시작할 수도 없습니다."
            ));
        }
        sentences
    }

    /// `role` is 0 for a start, and 1 for an end.
    fn site(&self, site: &Site, role: usize) -> String {
        let language = self.language;
        match *site {
            Site::Place(ref place) => self.place(place),
            Site::Value { code, nth } => self.holder(code, nth),
            Site::Given if role == 0 => say!(language, "the given start cell", "주어진 시작 칸"),
            Site::Given | Site::Outside => say!(language, "the given end cell", "주어진 끝 칸"),
        }
    }

    pub(super) fn holder(&self, code: i64, nth: Option<usize>) -> String {
        let (language, name) = (self.language, self.spec.cells.name(code));
        match nth {
            Some(0) => say!(
                language,
                "the first cell that holds {name} (in reading order)",
                "(위에서부터 읽어) 첫 번째 {name} 칸"
            ),
            Some(_) => say!(language, "the second cell that holds {name}", "두 번째 {name} 칸"),
            None if self.spec.cells.count_of(code) == Some(1..=1) => {
                say!(language, "the cell that holds {name}", "{name} 칸")
            }
            None => say!(language, "any cell that holds {name}", "값이 {name}인 아무 칸"),
        }
    }

    /// The name of a place that is a whole side of the grid.
    pub(super) fn side(&self, place: &Place) -> Option<String> {
        let language = self.language;
        Some(match place {
            Place::Top => say!(language, "the top row", "맨 윗줄"),
            Place::Bottom => say!(language, "the bottom row", "맨 아랫줄"),
            Place::Left => say!(language, "the left column", "맨 왼쪽 열"),
            Place::Right => say!(language, "the right column", "맨 오른쪽 열"),
            _ => return None,
        })
    }

    pub(super) fn place(&self, place: &Place) -> String {
        let language = self.language;
        if let Some(side) = self.side(place) {
            return say!(language, "any cell of {side}", "{side}의 아무 칸");
        }
        match place {
            Place::Cell(row, col) => {
                say!(
                    language,
                    "the cell in row {row} and column {col} (counted from 0)",
                    "(0부터 세어) {row}행 {col}열의 칸"
                )
            }
            Place::TopLeft => say!(language, "the top-left cell", "왼쪽 위 칸"),
            Place::TopRight => say!(language, "the top-right cell", "오른쪽 위 칸"),
            Place::BottomLeft => say!(language, "the bottom-left cell", "왼쪽 아래 칸"),
            Place::BottomRight => say!(language, "the bottom-right cell", "오른쪽 아래 칸"),
            _ => say!(language, "any cell", "아무 칸"),
        }
    }
}
