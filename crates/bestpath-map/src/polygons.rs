//! The outlines of the cells that share a label, as valid polygons.

use std::collections::{BTreeMap, HashMap};

use bestpath_base::memory;
use bestpath_io::Error;

/// A corner of cells, as its column and its row.
pub type Corner = (isize, isize);
/// The outer ring, and then the holes. With rows going down, the outer ring runs clockwise. No ring repeats its first corner.
pub type Polygon = Vec<Vec<Corner>>;

/// Whether a ring turns at one of its corners.
pub fn is_bend(ring: &[Corner], index: usize) -> bool {
    let [before, after] = [ring.len() - 1, 1].map(|ahead| ring[(index + ahead) % ring.len()]);
    before.0 != after.0 && before.1 != after.1
}

/// Right, down, left and up.
const HEADINGS: [Corner; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
/// The cell that lies ahead of a corner and to the right, for each heading.
const AHEAD_RIGHT: [Corner; 4] = [(0, 0), (-1, 0), (-1, -1), (0, -1)];

/// The polygons of each label. `label` takes a cell's index. Cells belong to one polygon if they share an edge. Every corner
/// along a ring is kept.
pub fn trace(
    (rows, cols): (usize, usize),
    label: impl Fn(usize) -> Option<usize>,
) -> Result<BTreeMap<usize, Vec<Polygon>>, Error> {
    let (pieces, labels) = connected_pieces((rows, cols), label)?;
    let piece_at = |(col, row): Corner| {
        if (col as usize) < cols && (row as usize) < rows {
            pieces[row as usize * cols + col as usize]
        } else {
            0
        }
    };
    let mut polygons: Vec<Polygon> = memory::filled(labels.len(), Vec::new())?;
    // Every ring runs along the top of some cell, with that cell on its right.
    let mut is_top_traced: Vec<bool> = memory::zeroed(pieces.len())?;
    for (index, &piece) in pieces.iter().enumerate() {
        if piece == 0 || index >= cols && pieces[index - cols] == piece || is_top_traced[index] {
            continue;
        }
        let start = ((index % cols) as isize, (index / cols) as isize);
        let (mut corner, mut heading, mut ring, mut places) = (start, 0, Vec::new(), HashMap::new());
        loop {
            let is_own = |heading: usize| {
                piece_at((corner.0 + AHEAD_RIGHT[heading % 4].0, corner.1 + AHEAD_RIGHT[heading % 4].1))
                    == piece
            };
            // Where a piece touches itself at a corner, the way round it closes a ring of its own. A valid ring passes no point twice.
            if is_own(0) == is_own(2)
                && is_own(1) == is_own(3)
                && let Some(place) = places.insert(corner, ring.len())
            {
                places.insert(corner, place);
                add_ring(&mut polygons[piece as usize - 1], ring.split_off(place));
            }
            // The first step always goes along the top of the first cell.
            if is_top_traced[index] {
                heading = if !is_own(heading) {
                    heading + 1
                } else if is_own(heading + 3) {
                    heading + 3
                } else {
                    heading
                } % 4;
            }
            if heading == 0
                && std::mem::replace(&mut is_top_traced[corner.1 as usize * cols + corner.0 as usize], true)
            {
                break;
            }
            memory::push(&mut ring, corner)?;
            corner = (corner.0 + HEADINGS[heading].0, corner.1 + HEADINGS[heading].1);
        }
        add_ring(&mut polygons[piece as usize - 1], ring);
    }
    let mut by_label = BTreeMap::<usize, Vec<Polygon>>::new();
    labels
        .into_iter()
        .zip(polygons)
        .for_each(|(label, polygon)| by_label.entry(label).or_default().push(polygon));
    Ok(by_label)
}

fn add_ring(polygon: &mut Polygon, ring: Vec<Corner>) {
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    let area: i64 = edges.map(|(from, to)| from.0 as i64 * (to.1 - from.1) as i64).sum();
    if area != 0 {
        polygon.insert(if area > 0 { 0 } else { polygon.len() }, ring);
    }
}

/// The number of each cell's piece, from 1, or 0 if the cell has no label; and the label of each piece.
fn connected_pieces(
    (rows, cols): (usize, usize),
    label: impl Fn(usize) -> Option<usize>,
) -> Result<(Vec<u32>, Vec<usize>), Error> {
    let (mut pieces, mut labels, mut seeds) = (memory::zeroed::<u32>(rows * cols)?, Vec::new(), Vec::new());
    for first in 0..pieces.len() {
        let Some(own) = (pieces[first] == 0).then(|| label(first)).flatten() else { continue };
        memory::push(&mut labels, own)?;
        let piece = u32::try_from(labels.len())
            .map_err(|_| Error::invalid("the area has too many pieces for polygons"))?;
        seeds.push(first);
        // Each seed is widened to its whole run in the row, which then sows the rows above and below.
        while let Some(seed) = seeds.pop() {
            let is_new = |index: &usize| pieces[*index] == 0 && label(*index) == Some(own);
            let row = seed / cols * cols;
            let Some(end) = (seed..row + cols).take_while(is_new).last() else { continue };
            let start = (row..seed).rev().take_while(is_new).last().unwrap_or(seed);
            for other in [row.wrapping_sub(cols), row + cols].into_iter().filter(|&other| other < rows * cols)
            {
                let mut was_new = false;
                for index in other + start - row..=other + end - row {
                    if !std::mem::replace(&mut was_new, is_new(&index)) && was_new {
                        memory::push(&mut seeds, index)?;
                    }
                }
            }
            pieces[start..=end].fill(piece);
        }
    }
    Ok((pieces, labels))
}
