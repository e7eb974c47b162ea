//! The walkthroughs of the three original problems.

use anyhow::Result;
use bestpath::{Cell, Options, Problem};

use super::coaster::{Focus, proof};
use super::robot::scan_names;
use super::steps::{Entry, Step, Walkthrough};
use super::{cells, value};
use crate::language::Language;
use crate::preset::Preset;
use crate::say;
use crate::solved::Solved;

pub fn walk_through(preset: Preset, solved: &Solved, language: Language) -> Result<Walkthrough> {
    let values = cells(&solved.grid).map(|cell| value(&solved.grid, cell) as f64).collect();
    let mut writer = Writer { solved, language, numbers: vec![values], lesson: Walkthrough::new(language) };
    match preset {
        Preset::Coaster => writer.coaster(),
        Preset::Robot => writer.robot()?,
        Preset::Descent => writer.descent()?,
    }
    Ok(writer.lesson)
}

struct Writer<'a> {
    solved: &'a Solved<'a>,
    language: Language,
    /// Each table's numbers, row after row, with NaN where no path leads.
    numbers: Vec<Vec<f64>>,
    lesson: Walkthrough,
}

impl Writer<'_> {
    fn add_table(&mut self, title: String, numbers: Vec<f64>) {
        self.lesson.add_table(title);
        self.numbers.push(numbers);
    }

    fn at(&self, (table, row, col): Entry) -> f64 {
        // Adding 0 turns a negated 0 into a plain one.
        self.numbers[table][row * self.solved.grid.shape().1 + col] + 0.0
    }

    fn rows_of(&self, tables: &[usize], row: usize) -> Vec<Entry> {
        let cols = self.solved.grid.shape().1;
        tables.iter().flat_map(|&table| (0..cols).map(move |col| (table, row, col))).collect()
    }

    fn add(&mut self, text: String, writes: Vec<Entry>, reads: Vec<Entry>) -> &mut Step {
        let kept_from = writes.first().map_or(0, |entry| entry.1.saturating_sub(1));
        let writes = writes.into_iter().map(|entry| (entry, self.at(entry))).collect();
        self.lesson.add(Step { text, writes, reads, kept_from, ..Step::default() })
    }

    fn descent(&mut self) -> Result<()> {
        let (solved, language) = (self.solved, self.language);
        let (rows, cols) = solved.grid.shape();
        let titles =
            [say!(language, "largest total", "최대 점수"), say!(language, "smallest total", "최소 점수")];
        for (title, rules) in titles.into_iter().zip(&solved.rules) {
            let numbers = Problem::new(solved.grid, rules)?.surface(&Options::new())?;
            self.add_table(title, numbers);
        }
        let text = say!(
            language,
            "A path may start anywhere in the top row, so there both totals are just the values.",
            "경로는 맨 윗줄 어디서든 시작할 수 있으므로, 첫 행의 두 점수는 칸의 값 그대로입니다."
        );
        self.add(text, self.rows_of(&[1, 2], 0), self.rows_of(&[0], 0));
        for row in 1..rows {
            for col in 0..cols {
                let above =
                    |table| (col.saturating_sub(1)..cols.min(col + 2)).map(move |col| (table, row - 1, col));
                let [own, most, least] = [0, 1, 2].map(|table| self.at((table, row, col)));
                let (high, low) = (most - own, least - own);
                let text = say!(
                    language,
                    "Add {own} to the largest total above, {high}, to get {most}, and to the smallest, {low}, to get {least}.",
                    "위쪽의 최대 점수 {high}에 {own}만큼 더하면 {most}, 최소 점수 {low}에 더하면 {least}입니다."
                );
                self.add(
                    text,
                    vec![(1, row, col), (2, row, col)],
                    above(1).chain(above(2)).chain([(0, row, col)]).collect(),
                );
            }
            if row == 1 && rows > 2 {
                let text = say!(
                    language,
                    "The next row needs only this one, so the row above can be forgotten: that is how it fits in 4 MB.",
                    "다음 행에는 이 행만 필요하므로 윗행은 잊어도 되고, 그래서 4 MB 안에 들어갑니다."
                );
                self.add(text, Vec::new(), self.rows_of(&[1, 2], row)).kept_from = row;
            }
        }
        let [most, least] = [0, 1].map(|goal| solved.best[goal].total());
        let text = say!(
            language,
            "The answer is in the last row: the largest total is {most}, and the smallest is {least}.",
            "답은 마지막 행에 있으며, 최대 점수는 {most}, 최소 점수는 {least}입니다."
        );
        let ends = (1..).zip(&solved.best).map(|(table, best)| (table, rows - 1, best.path().end().1));
        self.add(text, Vec::new(), ends.collect()).walked = rows;
        Ok(())
    }

    fn robot(&mut self) -> Result<()> {
        let (solved, language) = (self.solved, self.language);
        let (rows, cols) = solved.grid.shape();
        let scans = Problem::new(solved.grid, &solved.rules[0])?.scan_tables()?;
        let tables = scan_names(language).into_iter().zip([
            scans.entry,
            scans.from_left,
            scans.from_right,
            scans.best,
        ]);
        tables.for_each(|(title, numbers)| self.add_table(title, numbers));
        for row in 0..rows {
            let (text, mut reads) = match row {
                0 => (
                    say!(
                        language,
                        "The robot enters the top row only at its first cell.",
                        "로봇은 맨 윗행에 첫 칸으로만 들어옵니다."
                    ),
                    vec![],
                ),
                _ => (
                    say!(
                        language,
                        "To enter row {row} from above, add each value to the best total over it.",
                        "위에서 {row}행으로 내려오면, 바로 위의 최댓값에 칸의 값을 더합니다."
                    ),
                    self.rows_of(&[4], row - 1),
                ),
            };
            reads.extend(self.rows_of(&[0], row).into_iter().take(if row == 0 { 1 } else { cols }));
            self.add(text, self.rows_of(&[1], row), reads);
            (0..cols).for_each(|col| self.scan((2, row, col), col.checked_sub(1)));
            if row == 0 {
                let text = say!(
                    language,
                    "Nothing can come from the right in this row, since the robot starts at its left end.",
                    "로봇이 이 행의 왼쪽 끝에서 출발하므로, 오른쪽에서 올 수는 없습니다."
                );
                self.add(text, self.rows_of(&[3], row), vec![(1, 0, 0)]);
            } else {
                (0..cols)
                    .rev()
                    .for_each(|col| self.scan((3, row, col), Some(col + 1).filter(|&col| col < cols)));
            }
            let text = say!(
                language,
                "Only now do the two scans meet, so no cell counts twice: each cell keeps the larger.",
                "두 훑기는 이제야 만나므로 같은 칸을 두 번 세지 않으며, 칸마다 더 큰 쪽을 남깁니다."
            );
            self.add(text, self.rows_of(&[4], row), self.rows_of(&[2, 3], row));
        }
        let (total, length) = (solved.best[0].total(), solved.best[0].path().cell_count());
        let text = say!(
            language,
            "The answer is the best total at the last cell: {total}.",
            "답은 마지막 칸의 최댓값인 {total}입니다."
        );
        self.add(text, Vec::new(), vec![(4, rows - 1, cols - 1)]).walked = length;
        Ok(())
    }

    /// One cell of a scan. `before` is the column that the scan comes from.
    fn scan(&mut self, entry @ (table, row, col): Entry, before: Option<usize>) {
        let language = self.language;
        let side =
            if table == 2 { say!(language, "left", "왼쪽") } else { say!(language, "right", "오른쪽") };
        let (own, above, total) = (self.at((0, row, col)), self.at((1, row, col)), self.at(entry));
        let mut reads = vec![(1, row, col)];
        reads.extend(before.into_iter().flat_map(|before| [(table, row, before), (0, row, col)]));
        let text = match before.map(|before| self.at((table, row, before))) {
            None => say!(
                language,
                "The scan from the {side} begins at the edge, with the total on entering: {total}.",
                "{side}에서 훑기는 가장자리에서 시작하며, 점수는 들어올 때 그대로 {total}입니다."
            ),
            Some(beside) if above.is_nan() => say!(
                language,
                "The only way here is from the {side}: {beside} plus {own} is {total}.",
                "여기는 {side}에서만 올 수 있으므로 {beside} 더하기 {own}, 곧 {total}입니다."
            ),
            Some(beside) => {
                let sum = beside + own;
                say!(
                    language,
                    "From the {side}, {beside} plus {own} is {sum}, and from above it is {above}, so keep {total}.",
                    "{side}에서 오면 {beside} 더하기 {own}, 곧 {sum}이고 위에서 오면 {above}이므로 {total}점을 남깁니다."
                )
            }
        };
        self.add(text, vec![entry], reads);
    }

    fn coaster(&mut self) {
        let (solved, language) = (self.solved, self.language);
        let (mut chessboard, mut skipped) = (false, None);
        for part in proof(solved, language) {
            let marked = if let Focus::Cell((row, col)) = part.focus { Some((0, row, col)) } else { None };
            skipped = skipped.or(marked.filter(|_| chessboard));
            for (index, sentence) in part.text.split_inclusive(". ").enumerate() {
                // The first sentence says why a snake fails, and the second brings in the colours.
                chessboard |= part.focus == Focus::Chessboard && index > 0;
                self.add(sentence.trim().into(), Vec::new(), marked.or(skipped).into_iter().collect())
                    .chessboard = chessboard;
            }
        }
        let (path, mut walked) = (solved.best[0].path(), 1);
        let cells: Vec<Cell> = path.cells().collect();
        for (step, count) in path.runs() {
            walked += count;
            let total: i128 = cells[..walked].iter().map(|&cell| value(&solved.grid, cell)).sum();
            let way = match step {
                (-1, _) => say!(language, "up", "위로"),
                (1, _) => say!(language, "down", "아래로"),
                (_, -1) => say!(language, "left", "왼쪽으로"),
                _ => say!(language, "right", "오른쪽으로"),
            };
            let text = match walked == cells.len() {
                true => say!(
                    language,
                    "Go {count} {way} to the end, with the total {total}.",
                    "{way} {count}칸 가서 {total}점으로 끝납니다."
                ),
                false => say!(
                    language,
                    "Go {count} {way}: {total} so far.",
                    "{way} {count}칸 가면 지금까지 {total}점입니다."
                ),
            };
            let step = self.add(text, Vec::new(), skipped.into_iter().collect());
            (step.walked, step.chessboard) = (walked, chessboard);
        }
    }
}
