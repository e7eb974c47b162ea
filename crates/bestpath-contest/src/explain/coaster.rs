//! The lesson on `coaster`: parity and the chessboard.

use bestpath::{Cell, Grid, Solution};

use super::{Lesson, cells, labelled_rows, value};
use crate::language::Language;
use crate::layout::paragraph;
use crate::say;
use crate::solved::Solved;

/// A sentence or two of the proof that a path is the best.
pub struct ProofStep {
    pub text: String,
    pub focus: Focus,
}

/// What a step of the proof is about, and a picture should therefore show.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Values,
    Chessboard,
    /// The cell that is skipped, or one that seems a better choice.
    Cell(Cell),
    Path,
}

pub fn teach(solved: &Solved, in_full: bool, language: Language) -> Lesson {
    let (grid, (rows, cols)) = (&solved.grid, solved.grid.shape());
    let label = |cell| {
        if is_black(cell) { format!("[{}]", value(grid, cell)) } else { format!("{} ", value(grid, cell)) }
    };
    let mut lesson = Lesson::new();
    for ProofStep { text, focus } in proof(solved, language) {
        lesson.push(paragraph(&text));
        if focus == Focus::Chessboard && in_full {
            let board = labelled_rows(rows, language, |row| (0..cols).map(|col| label((row, col))).collect());
            lesson.push(say!(language, "black cells are in [ ]\n{board}", "[ ] 안이 검은 칸\n{board}"));
        }
    }
    lesson
}

pub fn proof(solved: &Solved, language: Language) -> Vec<ProofStep> {
    let (grid, best) = (&solved.grid, &solved.best[0]);
    let ((rows, cols), total) = (grid.shape(), best.total());
    let step = |focus, text| ProofStep { text, focus };
    if rows == 1 || cols == 1 {
        let text = say!(
            language,
            "The grid is one cell wide, so there is one path. Its total is {total}.",
            "격자의 폭이 한 칸이어서 경로는 하나뿐입니다. 점수는 {total}입니다."
        );
        return vec![step(Focus::Path, text)];
    } else if let Some(negative) = cells(grid).find(|&cell| value(grid, cell) < 0) {
        return with_negative_values(grid, negative, best, language);
    } else if total.as_i64() == Some(0) && best.path().cell_count() < rows * cols - 1 {
        let text = say!(
            language,
            "Every value is 0, so every path is a best path.",
            "모든 값이 0이므로 어떤 경로든 최적입니다."
        );
        return vec![step(Focus::Path, text)];
    }
    let text = say!(
        language,
        "No value is negative, so the path should visit as much of the grid as it can.",
        "음수가 없으므로 경로는 되도록 많은 칸을 지나야 합니다."
    );
    let mut steps = vec![step(Focus::Values, text)];
    if rows % 2 == 0 && cols % 2 == 0 {
        steps.extend(chessboard_proof(grid, best, language));
        return steps;
    }
    let (count, lines, side) = match rows % 2 {
        1 => (rows, say!(language, "rows", "행"), say!(language, "right", "오른쪽")),
        _ => (cols, say!(language, "columns", "열"), say!(language, "bottom", "아래쪽")),
    };
    let text = say!(
        language,
        "The number of {lines}, {count}, is odd. A snake along the {lines} changes sides with each one, so it finishes \
         on the {side} side, in the end cell. It visits every cell, and no path can do better than the sum of them \
         all: {total}.",
        "{lines}이 {count}개로 홀수입니다. {lines}을 따라 ㄹ자로 가면 한 {lines}마다 반대편에 닿으므로 {side} 끝, 곧 도착 칸에서 \
         끝납니다. 모든 칸을 지나므로 전체 합 {total}보다 나은 경로는 없습니다."
    );
    steps.push(step(Focus::Path, text));
    steps
}

fn chessboard_proof(grid: &Grid, best: &Solution, language: Language) -> Vec<ProofStep> {
    let ((rows, cols), total) = (grid.shape(), best.total());
    let half = rows * cols / 2;
    let text = say!(
        language,
        "Both sides are even, so a snake would finish in the wrong corner. Colour the grid like a chessboard, \
         with the start black. The end is black too, and every step changes colour, so a path has one more \
         black cell than white. The grid has {half} of each, so every path misses at least one white cell.",
        "두 변이 모두 짝수여서 ㄹ자로 가면 엉뚱한 모서리에서 끝납니다. 출발 칸이 검은색이 되도록 체스판처럼 칠해 봅시다. 도착 칸도 \
         검은색이고 한 번 움직일 때마다 색이 바뀌므로, 경로에는 검은 칸이 흰 칸보다 하나 많습니다. 격자에는 두 색이 {half}칸씩 \
         있으니 어떤 경로든 흰 칸을 적어도 하나 빠뜨립니다."
    );
    let mut steps = vec![ProofStep { text, focus: Focus::Chessboard }];

    // The XOR of all cells and the path's cells leaves the one cell that the path skips.
    let (row, col) = cells(grid).chain(best.path().cells()).fold((0, 0), |a, b| (a.0 ^ b.0, a.1 ^ b.1));
    let (lost, sum) = (value(grid, (row, col)), cells(grid).map(|cell| value(grid, cell)).sum::<i128>());
    let text = say!(
        language,
        "The cheapest white cell is {row},{col}, worth {lost}. All the cells add up to {sum}, so no path beats \
         {sum} - {lost} = {total}.",
        "값이 가장 작은 흰 칸은 {row},{col}이고 그 값은 {lost}입니다. 모든 칸의 합은 {sum}이므로 {sum} - {lost} = {total}보다 \
         나은 경로는 없습니다."
    );
    steps.push(ProofStep { text, focus: Focus::Cell((row, col)) });

    let inner_black =
        cells(grid).filter(|&cell| is_black(cell) && cell != (0, 0) && cell != (rows - 1, cols - 1));
    if let Some((worth, (row, col))) =
        inner_black.map(|cell| (value(grid, cell), cell)).min().filter(|low| low.0 < lost)
    {
        let text = say!(
            language,
            "The black cell {row},{col} is worth only {worth}, but skipping it does not help: a path that misses one \
             black cell misses two white ones.",
            "검은 칸 {row},{col}의 값은 {worth}밖에 안 되지만 이 칸을 건너뛰어도 소용없습니다. 검은 칸 하나를 빠뜨리는 경로는 흰 칸 \
             둘을 빠뜨리기 때문입니다."
        );
        steps.push(ProofStep { text, focus: Focus::Cell((row, col)) });
    }
    let (upper, lower) = (row & !1, row | 1);
    let text = say!(
        language,
        "That total can be reached. Take the rows in pairs, and snake through any pairs above the skipped cell. \
         In rows {upper} and {lower}, zigzag down and up from left to right, but go straight past column {col}. Then \
         snake through any pairs below, starting leftward.",
        "이 점수는 실제로 얻을 수 있습니다. 행을 둘씩 묶어, 건너뛸 칸보다 위의 묶음은 ㄹ자로 지납니다. {upper}행과 {lower}행에서는 \
         위아래로 오가며 오른쪽으로 가되 {col}열은 곧장 지나칩니다. 그 아래 묶음은 왼쪽으로 시작하는 ㄹ자로 지납니다."
    );
    steps.push(ProofStep { text, focus: Focus::Path });
    steps
}

fn is_black((row, col): Cell) -> bool {
    (row + col).is_multiple_of(2)
}

fn with_negative_values(
    grid: &Grid,
    (row, col): Cell,
    best: &Solution,
    language: Language,
) -> Vec<ProofStep> {
    let (total, bound, method, worth) = (best.total(), best.bound(), best.method(), value(grid, (row, col)));
    let reason = say!(
        language,
        "The cell {row},{col} is worth {worth}. The contest has no negative values, and its chessboard argument \
         depends on that: here it can pay to leave many cells out.",
        "{row},{col} 칸의 값은 {worth}입니다. 원래 문제에는 음수가 없고 체스판 논증도 그 점에 기댑니다. 여기서는 여러 칸을 빼는 \
         편이 이득일 수 있습니다."
    );
    let result = match best.is_optimal() {
        true => say!(
            language,
            "The {method} method found a path with the total {total}, and proved that it is the best.",
            "{method} 방법으로 점수가 {total}인 경로를 찾았고, 이것이 최적임을 증명했습니다."
        ),
        false => say!(
            language,
            "The {method} method found a path with the total {total}. It is not proven best: what is proven is \
             that no path beats {bound}.",
            "{method} 방법으로 점수가 {total}인 경로를 찾았습니다. 최적이라는 증명은 없고, {bound}보다 나은 경로가 없다는 것만 \
             증명했습니다."
        ),
    };
    vec![
        ProofStep { text: reason, focus: Focus::Cell((row, col)) },
        ProofStep { text: result, focus: Focus::Path },
    ]
}
