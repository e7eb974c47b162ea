//! The lesson on `coaster`: parity and the chessboard.

use bestpath::{Cell, Grid, Solution};

use super::{Lesson, cells, paragraph, value};
use crate::grade::Reference;
use crate::page::align;

pub fn teach(reference: &Reference, in_full: bool) -> Lesson {
    let (grid, best) = (&reference.grid, &reference.best[0]);
    let (rows, cols) = grid.shape();
    let total = best.total();
    if rows == 1 || cols == 1 {
        return vec![paragraph(&format!(
            "The grid is one cell wide, so there is one path. Its total is {total}."
        ))];
    } else if let Some(negative) = cells(grid).find(|&cell| value(grid, cell) < 0) {
        return beyond_parity(grid, negative, best);
    } else if total.as_i64() == Some(0) && best.path().cell_count() < rows * cols - 1 {
        return vec![paragraph("Every value is 0, so every path is a best path.")];
    }
    let mut lesson =
        vec![paragraph("No value is negative, so the path should visit as much of the grid as it can.")];
    if rows % 2 == 1 || cols % 2 == 1 {
        let (count, lines, side) =
            if rows % 2 == 1 { (rows, "rows", "right") } else { (cols, "columns", "bottom") };
        lesson.push(paragraph(&format!(
            "The number of {lines}, {count}, is odd. A snake along the {lines} changes sides with each one, so \
             it finishes on the {side} side, in the end cell. It visits every cell, and no path can do better \
             than the sum of them all: {total}."
        )));
        return lesson;
    }

    let half = rows * cols / 2;
    lesson.push(paragraph(&format!(
        "Both sides are even, so a snake would finish in the wrong corner. Colour the grid like a chessboard, \
         with the start black. The end is black too, and every step changes colour, so a path has one more \
         black cell than white. The grid has {half} of each, so every path misses at least one white cell."
    )));
    if in_full {
        let label = |cell| {
            if is_black(cell) {
                format!("[{}]", value(grid, cell))
            } else {
                format!("{} ", value(grid, cell))
            }
        };
        let line = |row| (format!("row {row}"), (0..cols).map(|col| label((row, col))).collect());
        lesson.push(format!("black cells are in [ ]\n{}", align(&(0..rows).map(line).collect::<Vec<_>>())));
    }
    // The one cell that the path leaves out is what remains when all of its cells are cancelled.
    let (row, col) = cells(grid).chain(best.path().cells()).fold((0, 0), |a, b| (a.0 ^ b.0, a.1 ^ b.1));
    let (lost, sum) = (value(grid, (row, col)), cells(grid).map(|cell| value(grid, cell)).sum::<i128>());
    lesson.push(paragraph(&format!(
        "The cheapest white cell is {row},{col}, worth {lost}. All the cells add up to {sum}, so no path beats \
         {sum} - {lost} = {total}."
    )));
    let inner_black =
        cells(grid).filter(|&cell| is_black(cell) && cell != (0, 0) && cell != (rows - 1, cols - 1));
    if let Some(cell) =
        inner_black.min_by_key(|&cell| value(grid, cell)).filter(|&cell| value(grid, cell) < lost)
    {
        lesson.push(paragraph(&format!(
            "The black cell {},{} is worth only {}, but skipping it does not help: a path that misses one black \
             cell misses two white ones.",
            cell.0,
            cell.1,
            value(grid, cell)
        )));
    }
    lesson.push(paragraph(&format!(
        "That total can be reached. Take the rows in pairs, and snake through any pairs above the skipped cell. \
         In rows {} and {}, zigzag down and up from left to right, but go straight past column {col}. Then \
         snake through any pairs below, starting leftward.",
        row & !1,
        row | 1
    )));
    lesson
}

fn is_black((row, col): Cell) -> bool {
    (row + col).is_multiple_of(2)
}

fn beyond_parity(grid: &Grid, (row, col): Cell, best: &Solution) -> Lesson {
    let (total, bound, method) = (best.total(), best.bound(), best.method());
    let result = match best.is_optimal() {
        true => format!(
            "The {method} method found a path with the total {total}, and proved that it is the best."
        ),
        false => format!(
            "The {method} method found a path with the total {total}. It is not proven best: what is proven is \
             that no path beats {bound}."
        ),
    };
    let reason = format!(
        "The cell {row},{col} is worth {}. The contest has no negative values, and its chessboard argument \
         depends on that: here it can pay to leave many cells out.",
        value(grid, (row, col))
    );
    vec![paragraph(&reason), paragraph(&result)]
}
