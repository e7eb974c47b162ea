//! The lesson on `robot`: two scans a row.

use anyhow::Result;
use bestpath::internal::{ScanTables, scan_tables};
use bestpath::{Goal, Grid, Problem};

use super::{Lesson, cells, input_row, paragraph, table_row, value};
use crate::grade::Reference;
use crate::page::align;

pub fn teach(reference: &Reference, in_full: bool) -> Result<Lesson> {
    let (grid, (rows, cols)) = (reference.grid, reference.grid.shape());
    let mut lesson = vec![paragraph(
        "The robot never goes up and never visits a cell twice. So it enters each row once, runs left or \
         right without turning, and drops to the next row. That gives each row two scans, one in each direction:",
    )];
    lesson.push(
        "    from above[c]     = value[c] + best[c] of the row above
    from the left[c]  = max(from above[c], value[c] + from the left[c-1])
    from the right[c] = max(from above[c], value[c] + from the right[c+1])
    best[c]           = max(from the left[c], from the right[c])
"
        .into(),
    );
    let mut apart = String::from(
        "The two scans are kept apart until the row is done. If one read the other's totals, a path could run \
         right, turn, and run left over cells that it has counted already.",
    );
    if in_full {
        let rules = reference.preset.rules(Goal::Max);
        let tables = scan_tables(&Problem::new(grid, &rules)?)?;
        lesson.push(paragraph(
            "The top row is entered only at its first cell. A dot means that no path gets there that way.",
        ));
        let ScanTables { entry, from_left, from_right, best } = &tables;
        let scans = [
            ("from above", entry),
            ("from the left", from_left),
            ("from the right", from_right),
            ("best", best),
        ];
        let mut lines = Vec::new();
        for row in 0..rows {
            lines.extend((row > 0).then(Default::default));
            lines.push((format!("row {row}"), input_row(&grid, row)));
            lines.extend(scans.map(|(name, table)| (format!("  {name}"), table_row(table, cols, row))));
        }
        lesson.push(align(&lines));
        apart += &turning_back(&grid, &tables).unwrap_or_default();
    }
    lesson.push(paragraph(&apart));
    let best = &reference.best[0];
    lesson.push(paragraph(&format!(
        "The answer is the last row's best total at its last cell: {}. That path visits {} of the {} cells.",
        best.total(),
        best.path().cell_count(),
        rows * cols
    )));
    Ok(lesson)
}

/// The first place where mixing the scans would give a wrong total, if there is one.
fn turning_back(grid: &Grid, tables: &ScanTables) -> Option<String> {
    let cols = grid.shape().1;
    cells(grid).filter(|&(_, col)| col + 1 < cols).find_map(|(row, col)| {
        let (beside, best) = (tables.from_left[row * cols + col + 1], tables.best[row * cols + col]);
        let own = value(grid, (row, col));
        let mixed = beside + own as f64;
        (mixed > best).then(|| {
            format!(
                " Here, cell {row},{col} would take {beside} from the cell on its right and add its own {own}, \
                 to get {mixed} in place of {best}. But that {beside} came through {row},{col}, which would count twice."
            )
        })
    })
}
