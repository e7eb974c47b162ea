//! The formats of the input and the output.

use std::ops::RangeInclusive;

use bestpath::Place;
use bestpath_io::write::is_spaced;

use super::{Writer, direction, join_and, join_or, span};
use crate::language::Language;
use crate::say;
use crate::spec::{BORDER, Cases, Cells, Format, Item, Line, Question, Site, Spec, TOLERANCE};

pub(crate) fn describe_item(format: &Format, item: Item, language: Language) -> String {
    match item {
        Item::Rows => say!(language, "the number of rows R", "행의 수 R"),
        Item::Cols => say!(language, "the number of columns C", "열의 수 C"),
        Item::Side if format.is_triangle() => say!(language, "the number of rows N", "행의 수 N"),
        Item::Side => say!(language, "the side N of the square grid", "정사각형 격자의 한 변의 길이 N"),
        Item::StartRow => say!(language, "the start's row", "시작 칸의 행"),
        Item::StartCol => say!(language, "the start's column", "시작 칸의 열"),
        Item::Heading => say!(language, "the first heading", "처음 방향"),
        Item::EndRow => say!(language, "the end's row", "끝 칸의 행"),
        Item::EndCol => say!(language, "the end's column", "끝 칸의 열"),
        Item::EndHeading => say!(language, "the last heading", "마지막 방향"),
        Item::Field(_) => format.name(item).into(),
    }
}

/// All that a cell can hold.
pub(crate) fn list_cells(cells: &Cells, language: Language) -> String {
    let others = cells
        .wall
        .filter(|wall| !cells.ordinary.contains(wall))
        .into_iter()
        .chain(cells.marks.iter().map(|mark| mark.code));
    if !cells.are_characters() {
        let mut ranges: Vec<_> = others.map(|code| code..=code).chain([cells.ordinary.clone()]).collect();
        // A range stays in front, since "0 or from 1 to 9" reads badly.
        ranges.sort_by_key(|range| (range.start() == range.end(), *range.start()));
        return join_or(ranges.iter().map(|range| span(range, language)), language);
    }
    let mut letters: Vec<_> = cells.characters.iter().map(|&(letter, _)| letter).collect();
    letters.sort_unstable();
    let runs = letters.chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let name = |run: &[u8]| match [run[0], run[run.len() - 1]].map(char::from) {
        [letter, _] if run.len() == 1 => format!("\"{letter}\""),
        [first, last] => say!(language, "\"{first}\" to \"{last}\"", "\"{first}\"부터 \"{last}\"까지"),
    };
    join_or(runs.flat_map(|run| run.chunks(if run.len() > 3 { run.len() } else { 1 })).map(name), language)
}

pub(crate) fn how_many(count: &RangeInclusive<usize>, language: Language) -> String {
    match count.clone().into_inner() {
        (least, usize::MAX) => say!(language, "at least {least}", "{least}개 이상"),
        (least, most) if least == most => say!(language, "exactly {least}", "정확히 {least}개"),
        (least, most) => say!(language, "from {least} to {most}", "{least}개 이상 {most}개 이하"),
    }
}

/// An output that must be printed letter for letter.
fn quoted(text: &str) -> String {
    format!("\"{text}\"")
}

impl Writer<'_> {
    pub(super) fn input(&self) -> String {
        let (Self { spec, language }, format) = (*self, &self.spec.format);
        let (count, mut sentences) = (span(&spec.limits.cases, language), Vec::new());
        match &format.cases {
            Cases::One if format.is_headerless() && format.has_grid() => sentences.push(say!(language, "There is no line for the size.", "크기는 따로 주어지지 않습니다.")),
            Cases::One => {}
            Cases::Counted => sentences.push(say!(language, "The first line holds the number of cases, which is {count}.", "첫째 줄에 테스트 케이스의 수({count})가 주어집니다.")),
            Cases::Terminated(last) => sentences.push(say!(
                language,
                "The number of cases is {count}, and is not given. The line \"{last}\" follows the last case.",
                "테스트 케이스의 수({count})는 따로 주어지지 않고, 마지막 케이스 다음에 \"{last}\" 한 줄이 주어집니다."
            )),
        }
        sentences.extend(format.lines.iter().enumerate().map(|(index, line)| self.line(index, line)));
        [sentences, self.ranges(), self.guarantees()].concat().join(" ")
    }

    fn line(&self, index: usize, line: &Line) -> String {
        let Self { spec, language } = *self;
        let (rows, cols) = if spec.limits.is_square { ("N", "N") } else { ("R", "C") };
        let cells = match spec.cells.are_characters() {
            true => say!(language, "characters, with no space between them", "공백 없이 문자가"),
            false => say!(language, "integers", "정수가"),
        };
        match line {
            Line::Grid => say!(
                language,
                "The grid is given as {rows} lines of {cols} {cells}.",
                "격자는 {rows}개의 줄에 {cells} {cols}개씩 주어집니다."
            ),
            Line::Triangle => say!(
                language,
                "The triangle is given as N lines, of which the i-th has i {cells}.",
                "삼각형은 N개의 줄에 주어지고, i번째 줄에는 {cells} i개 있습니다."
            ),
            Line::Numbers(items) => {
                let numbers =
                    join_and(items.iter().map(|&item| describe_item(&spec.format, item, language)), language);
                match (index, &spec.format.cases) {
                    (0, Cases::One) => {
                        say!(language, "The first line holds {numbers}.", "첫째 줄은 {numbers}입니다.")
                    }
                    (0, _) => say!(
                        language,
                        "The first line of a case holds {numbers}.",
                        "각 케이스의 첫째 줄은 {numbers}입니다."
                    ),
                    _ => say!(language, "The next line holds {numbers}.", "다음 줄은 {numbers}입니다."),
                }
            }
        }
    }

    fn ranges(&self) -> Vec<String> {
        let (Self { spec, language }, format, limits) = (*self, &self.spec.format, &self.spec.limits);
        let [rows, cols] = [limits.smallest.0..=limits.largest.0, limits.smallest.1..=limits.largest.1]
            .map(|side| span(&side, language));
        let mut ranges = match limits.is_square {
            true => vec![say!(language, "N is {rows}", "N은 {rows}")],
            false => {
                vec![say!(language, "R is {rows}", "R은 {rows}"), say!(language, "C is {cols}", "C는 {cols}")]
            }
        };
        for (name, range) in format.fields.iter().map(|field| (&field.name, span(&field.range, language))) {
            ranges.push(say!(language, "{name} is {range}", "{name}의 값은 {range}"));
        }
        let (ranges, cells) = (join_and(ranges.into_iter(), language), list_cells(&spec.cells, language));
        let mut sentences = vec![say!(language, "{ranges}.", "{ranges}입니다.")];
        sentences.extend(
            format.has_grid().then(|| say!(language, "Each cell is {cells}.", "각 칸은 {cells}입니다.")),
        );
        if format.has(Item::StartRow) || format.has(Item::EndRow) {
            let first = format.first_index;
            sentences.push(say!(
                language,
                "Rows and columns count from {first}.",
                "행과 열의 번호는 {first}부터 셉니다."
            ));
        }
        if !format.headings.is_empty() {
            let names =
                format.headings.iter().map(|&(number, heading)| (number, direction(heading, language)));
            let headings = join_and(
                names.map(|(number, name)| say!(language, "{number} for {name}", "{number}번이 {name}")),
                language,
            );
            sentences.push(say!(language, "A heading is {headings}.", "방향은 {headings}입니다."));
        }
        if format.cases != Cases::One
            && limits.total_cells / limits.cases.end() < limits.largest.0 * limits.largest.1
        {
            let most = limits.total_cells;
            sentences.push(say!(
                language,
                "All the cases together have at most {most} cells.",
                "모든 케이스의 칸을 합치면 {most}개 이하입니다."
            ));
        }
        sentences
    }

    fn guarantees(&self) -> Vec<String> {
        let (Self { spec, language }, guarantees, mut sentences) = (*self, &self.spec.guarantees, Vec::new());
        for mark in spec.cells.marks.iter().filter(|mark| mark.count != (0..=usize::MAX)) {
            let (name, count) = (spec.cells.name(mark.code), how_many(&mark.count, language));
            sentences.push(say!(
                language,
                "The number of cells that hold {name} is {count}.",
                "{name} 칸은 {count} 있습니다."
            ));
        }
        let mut fixed = &guarantees.fixed[..];
        if fixed.iter().take_while(|(place, code)| BORDER.contains(place) && *code == fixed[0].1).count()
            == BORDER.len()
        {
            let name = spec.cells.name(fixed[0].1);
            sentences.push(say!(
                language,
                "Each cell on the border holds {name}.",
                "가장자리의 칸은 모두 {name}입니다."
            ));
            fixed = &fixed[BORDER.len()..];
        }
        for (place, code) in fixed {
            let (side, cell, name) = (self.side(place), self.place(place), spec.cells.name(*code));
            sentences.push(match side {
                Some(side) => {
                    say!(language, "Each cell of {side} holds {name}.", "{side}의 칸은 모두 {name}입니다.")
                }
                None => say!(language, "There is always {name} in {cell}.", "{cell}은 항상 {name}입니다."),
            });
        }
        // The sides come first, and a later place may share a cell with one.
        if let [(first, code), later @ ..] = &guarantees.fixed[..]
            && BORDER.contains(first)
            && later.iter().any(|other| other.1 != *code)
        {
            sentences.push(say!(
                language,
                "Where two of these places share a cell, the later one counts.",
                "이 위치들이 겹치는 칸은 나중에 적힌 값을 따릅니다."
            ));
        }
        if spec.cells.wall.is_some() {
            let roles = [
                (&spec.task.starts, say!(language, "start", "시작")),
                (&spec.task.ends, say!(language, "end", "끝")),
            ];
            for ((sites, name), may_be_wall) in roles.into_iter().zip(guarantees.may_be_wall) {
                let is_single = |site: &Site| match site {
                    Site::Place(place) => !BORDER.contains(place) && *place != Place::Any,
                    site => *site == Site::Given,
                };
                sentences.extend(sites.iter().any(is_single).then(|| match (may_be_wall, sites.len()) {
                    (true, _) => {
                        say!(language, "The {name} may be a wall.", "{name} 칸은 벽일 수도 있습니다.")
                    }
                    (_, 1) => say!(language, "The {name} is never a wall.", "{name} 칸은 벽이 아닙니다."),
                    _ => say!(
                        language,
                        "No {name} that is named as a single cell is a wall.",
                        "한 칸으로 정해진 {name} 칸은 벽이 아닙니다."
                    ),
                }));
            }
            sentences.extend(
                spec.output.question.is_about_every_cell().then(|| {
                    say!(language, "Some cell is not a wall.", "벽이 아닌 칸이 하나 이상 있습니다.")
                }),
            );
        }
        sentences.extend(
            guarantees
                .path_exists
                .then(|| say!(language, "There is always a path.", "경로는 항상 있습니다.")),
        );
        sentences.extend(
            guarantees
                .max_answer
                .map(|most| say!(language, "The answer is at most {most}.", "답은 {most} 이하입니다.")),
        );
        sentences
    }

    pub(super) fn output(&self) -> String {
        let (Self { spec, language }, moves) = (*self, self.spec.rules[0].offsets());
        let mut text = match spec.output.question {
            Question::Moves if is_spaced(&moves) || spec.task.may_stay() => {
                let stay = spec.task.may_stay().then(|| {
                    say!(
                        language,
                        " Write a stay as the word stay.",
                        " 제자리에 머무를 때는 stay라고 씁니다."
                    )
                });
                say!(
                    language,
                    "Print the steps on one line, with spaces between: U, D, L, R, UL, UR, DL or DR, with the width after a \
                 jump as in DL3, or A:B for a longer move. Any best path is right.",
                    "이동을 공백으로 구분해 한 줄에 출력합니다. U, D, L, R, UL, UR, DL, DR로 쓰고, 건너뛰기는 DL3처럼 너비를 붙이며, \
                 더 긴 이동은 A:B로 씁니다. 답이 여러 개면 아무것이나 출력합니다."
                ) + &stay.unwrap_or_default()
            }
            Question::Moves => say!(
                language,
                "Print the steps as one line of the letters U, D, L and R. Any best path is right.",
                "이동을 U, D, L, R로 한 줄에 출력합니다. 답이 여러 개면 아무것이나 출력합니다."
            ),
            Question::Distances => {
                let wall = quoted(&spec.output.wall_text);
                let walls = spec
                    .cells
                    .wall
                    .map(|_| say!(language, " For a wall, print {wall}.", " 벽인 칸의 출력은 {wall}입니다."));
                say!(
                    language,
                    "Print a line for each row, with its totals and a space between them.",
                    "행마다 한 줄에, 각 칸의 점수를 공백으로 구분해 출력합니다."
                ) + &walls.unwrap_or_default()
            }
            _ if spec.rules.len() > 1 => {
                let order = self.goals(["maximum", "minimum"], ["최대", "최소"], ", ");
                say!(
                    language,
                    "Print the two numbers on one line: for the {order}.",
                    "두 수를 한 줄에 출력합니다({order} 순서)."
                )
            }
            _ => say!(language, "Print that number.", "그 수를 출력합니다."),
        };
        if spec.output.question == Question::Moves && !spec.has_sole_start() {
            text += &say!(
                language,
                " Begin with the first cell, as ROW,COL from 0, and a space.",
                " 맨 앞에 시작 칸을 0부터 센 행,열 꼴로 쓰고 한 칸 띄웁니다."
            );
        } else if let Some(modulo) = spec.output.modulo {
            text += &say!(
                language,
                " Give it modulo {modulo}.",
                " 답은 나머지로 쓰며, 나누는 수는 {modulo}입니다."
            );
        }
        if !spec.exact {
            text += &say!(
                language,
                " A total may be off by {TOLERANCE}, absolutely or relatively.",
                " 절대 또는 상대 오차는 {TOLERANCE}까지 허용합니다."
            );
        }
        let no_path = quoted(&spec.output.no_path);
        text += &match spec.output.question {
            _ if spec.guarantees.path_exists || always_has_path(spec) => String::new(),
            Question::Distances => say!(
                language,
                " For a cell that no path reaches, print {no_path}.",
                " 갈 수 없는 칸의 출력은 {no_path}입니다."
            ),
            Question::Farthest => say!(
                language,
                " If no path reaches one of those cells, print {no_path}.",
                " 갈 수 없는 칸이 하나라도 있을 때의 출력은 {no_path}입니다."
            ),
            _ => say!(
                language,
                " If there is no path, print {no_path}.",
                " 경로가 없을 때의 출력은 {no_path}입니다."
            ),
        };
        if spec.format.cases != Cases::One && spec.output.question != Question::Distances {
            text += &say!(language, " Each case gets one line.", " 케이스마다 한 줄에 출력합니다.");
        }
        if let Some(template) = &spec.output.template {
            let line = quoted(&template.replace("{case}", "X").replace("{total}", "Y"));
            text += &say!(
                language,
                " The line has the form {line}, where Y is the answer.",
                " 출력 형식은 {line}입니다. Y는 답입니다."
            );
            if template.contains("{case}") {
                text += &say!(language, " X counts the cases from 1.", " X는 1부터 세는 케이스 번호입니다.");
            }
        }
        text
    }
}

/// Whether the rules are so free that every input has a path. Where that is not clear, the answer is no.
fn always_has_path(spec: &Spec) -> bool {
    let (task, stated, moves) = (&spec.task, &spec.task.stated, spec.rules[0].offsets());
    let is_free = spec.cells.wall.is_none() && task.hazard.is_none() && !spec.rules[0].has_state();
    let has = |step| moves.as_slice().contains(&step);
    let [Site::Place(start)] = &task.starts[..] else { return false };
    is_free
        && match (start, &task.ends[..]) {
            (_, [Site::Place(Place::Any)]) => !spec.output.question.is_about_every_cell(),
            _ if stated.rise.is_some() => false,
            (Place::TopLeft, [Site::Place(Place::BottomRight)]) => has((0, 1)) && has((1, 0)),
            (Place::Top | Place::TopLeft, [Site::Place(Place::Bottom)]) => {
                has((1, 0)) || has((1, 1)) && has((1, -1)) && spec.limits.smallest.1 > 1
            }
            _ => false,
        }
}
