//! The lesson on `descent`: two rolling rows.

use anyhow::Result;
use bestpath::{Goal, Options, Problem};

use super::{Lesson, input_row, paragraph, table_row};
use crate::grade::Reference;
use crate::page::{align, side_by_side};

pub fn teach(reference: &Reference, in_full: bool) -> Result<Lesson> {
    let (grid, (rows, cols)) = (reference.grid, reference.grid.shape());
    let mut lesson = vec![paragraph(
        "A path takes one cell from each row, and comes to it from straight above or from diagonally above. \
         So the largest total that ends in a cell is its value plus the largest of the totals at those cells \
         above. The smallest total works the same way, in a row of its own.",
    )];
    lesson.push(
        "    max[r][c] = value[r][c] + max(max[r-1][c-1], max[r-1][c], max[r-1][c+1])\n    \
         min[r][c] = value[r][c] + min(min[r-1][c-1], min[r-1][c], min[r-1][c+1])\n"
            .into(),
    );
    if in_full {
        let table = |title: &str, row_of: &dyn Fn(usize) -> Vec<String>| {
            let lines: Vec<_> = (0..rows).map(|row| (format!("row {row}"), row_of(row))).collect();
            format!("{title}\n{}", align(&lines))
        };
        let mut tables = vec![table("values", &|row| input_row(&grid, row))];
        for (title, goal) in [("max", Goal::Max), ("min", Goal::Min)] {
            let totals = Problem::new(grid, &reference.preset.rules(goal))?.surface(&Options::new())?;
            tables.push(table(title, &|row| table_row(&totals, cols, row)));
        }
        lesson.push(side_by_side(&tables));
    }
    lesson.push(paragraph(&format!(
        "Each row needs only the row before it. Keep one max row and one min row, {} numbers in all, and \
         replace them as each line is read: that is how a program fits in 4 MB. Work out the whole new row \
         before you overwrite the old one.",
        2 * cols
    )));
    lesson.push(paragraph(&format!(
        "The answer is the largest number in the last max row and the smallest in the last min row: {} {}.",
        reference.best[0].total(),
        reference.best[1].total()
    )));
    Ok(lesson)
}
