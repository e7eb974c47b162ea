//! A path as a line of moves: `RRDL`, or `0,3 D DR DL3`.

use std::io::{self, Write};

use bestpath::internal::memory;
use bestpath::{Cell, Moves, Path};

use crate::Error;
use crate::error::quote;

/// Writes the line for `path`, with its newline.
///
/// The letters run together where `moves` has only U, D, L and R. `with_start` puts the first cell
/// in front, for problems that have more than one start.
pub fn write_moves(out: &mut dyn Write, path: &Path, moves: Moves, with_start: bool) -> io::Result<()> {
    const CHUNK: usize = 1 << 16;
    let spaced = !Moves::FOUR.contains(moves);
    let mut text = Vec::new();
    if with_start {
        write!(text, "{},{}", path.start().0, path.start().1)?;
    }
    let mut word = Vec::new();
    for (i, (step, mut count)) in path.runs().enumerate() {
        word.clear();
        word.extend(spaced.then_some(b' '));
        spell(step, &mut word)?;
        if i == 0 {
            // Only a start has a space between it and the first step.
            text.extend(with_start.then_some(b' '));
            text.extend_from_slice(word.trim_ascii_start());
            count -= 1;
        }
        while count > 0 {
            let now = count.min(CHUNK);
            match word[..] {
                [letter] => text.resize(text.len() + now, letter),
                _ => (0..now).for_each(|_| text.extend_from_slice(&word)),
            }
            count -= now;
            if text.len() >= CHUNK {
                out.write_all(&text)?;
                text.clear();
            }
        }
    }
    text.push(b'\n');
    out.write_all(&text)
}

fn spell((down, right): (isize, isize), word: &mut Vec<u8>) -> io::Result<()> {
    word.extend((down != 0).then_some(if down < 0 { b'U' } else { b'D' }));
    word.extend((right != 0).then_some(if right < 0 { b'L' } else { b'R' }));
    let width = down.abs().max(right.abs());
    if width > 1 { write!(word, "{width}") } else { Ok(()) }
}

/// Reads such a line back into cells, without judging them. A negative index wraps around.
///
/// `start` is used when the text names none. `moves` tells whether `DR` is one step or two, and
/// which way a jump's width counts.
pub fn parse_moves(text: &str, moves: Moves, start: Option<Cell>) -> Result<Vec<Cell>, Error> {
    let mut words = text.split_whitespace().peekable();
    let named = words.peek().and_then(|word| {
        let (row, col) = word.split_once(',')?;
        Some((row.parse::<isize>().ok()? as usize, col.parse::<isize>().ok()? as usize))
    });
    words.next_if(|_| named.is_some());
    let mut cell = named.or(start).ok_or_else(|| {
        Error::invalid(
            "this problem has no single start, so the moves must follow their first cell: `0,3 D DR`",
        )
    })?;
    let mut cells = vec![cell];
    let spaced = !Moves::FOUR.contains(moves);
    for word in words.flat_map(|word| word.split_inclusive(move |_| !spaced)) {
        let (down, right) = parse_step(word, moves).ok_or_else(|| {
            let known =
                if spaced { "steps such as D, DR or DL3, with spaces between" } else { "U, D, L and R" };
            Error::invalid(format!(
                "step {} is {}, which is not a move; use {known}",
                cells.len(),
                quote(word)
            ))
        })?;
        cell = (cell.0.wrapping_add_signed(down), cell.1.wrapping_add_signed(right));
        memory::reserve(&mut cells, 1)?;
        cells.push(cell);
    }
    Ok(cells)
}

fn parse_step(word: &str, moves: Moves) -> Option<(isize, isize)> {
    let (name, digits) = word.split_at(word.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(word.len()));
    let direction: Moves = name.parse().ok().filter(|_| name.len() <= 2)?;
    let (down, right) = direction.offsets().next()?;
    if digits.is_empty() {
        return Some((down, right));
    }
    let width = digits.parse::<i32>().ok().filter(|&width| width > 0 && down != 0 && right != 0)? as isize;
    let along_columns = moves.is_fan() && (moves.contains(Moves::R) || moves.contains(Moves::L));
    Some(if along_columns { (down * width, right) } else { (down, right * width) })
}
