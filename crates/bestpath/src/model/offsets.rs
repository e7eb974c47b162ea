//! Moves of any length.

use std::fmt;
use std::str::FromStr;

use crate::model::error::Error;
use crate::model::moves::Moves;

/// A step as `(rows down, columns right)`.
pub type Offset = (isize, isize);

/// The most rows or columns that a move can span.
pub(crate) const LONGEST: usize = 8;
const MOST: usize = 64;

/// A set of 1 to 64 moves, each of up to 8 rows and 8 columns.
///
/// ```
/// use bestpath::Offsets;
///
/// assert_eq!("R,1:2".parse(), Offsets::new([(0, 1), (1, 2)]));
/// assert_eq!("knight".parse::<Offsets>()?.as_slice().len(), 8);
/// # Ok::<(), bestpath::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offsets(Vec<Offset>);

impl Offsets {
    /// Their order does not matter, nor does naming one twice.
    pub fn new(offsets: impl IntoIterator<Item = Offset>) -> Result<Self, Error> {
        let mut all = Vec::new();
        for offset @ (down, right) in offsets {
            if offset == (0, 0) || down.unsigned_abs().max(right.unsigned_abs()) > LONGEST {
                return Err(Error::Rules(format!(
                    "{down}:{right} is not a move; each part runs from -{LONGEST} to {LONGEST}, and one must not be 0"
                )));
            } else if !all.contains(&offset) {
                all.push(offset);
            }
        }
        if !(1..=MOST).contains(&all.len()) {
            return Err(Error::Rules(format!("there are {} moves; use 1 to {MOST}", all.len())));
        }
        // The order of `Moves`, continued. Ties between paths go to the earlier move.
        all.sort_unstable_by_key(|&(down, right)| (down * down + right * right, down == 0, down, right));
        Ok(Self(all))
    }

    /// The moves, shortest first.
    pub fn as_slice(&self) -> &[Offset] {
        &self.0
    }

    /// The directions in which the moves point.
    pub(crate) fn directions(&self) -> Moves {
        Moves::EIGHT.map(|unit| {
            if self.0.iter().any(|&(down, right)| (down.signum(), right.signum()) == unit) {
                unit
            } else {
                (0, 0)
            }
        })
    }

    /// Whether any move goes past a neighbour.
    #[doc(hidden)]
    pub fn is_long(&self) -> bool {
        self.0.iter().any(|&(down, right)| down.abs().max(right.abs()) > 1)
    }
}

/// The moves that one word names.
fn named(word: &str) -> Option<Vec<Offset>> {
    let within = |most: isize, keep: fn(isize, isize) -> bool| {
        let all = (-most..=most).flat_map(|down| (-most..=most).map(move |right| (down, right)));
        Some(all.filter(|&(down, right)| keep(down, right)).collect())
    };
    let coprime = |down, right| [2, 3].iter().all(|factor| down % factor != 0 || right % factor != 0);
    match (word, word.split_once(':')) {
        ("16", _) => within(2, coprime),
        ("32", _) => within(3, coprime),
        ("knight", _) => within(2, |down, right| (down * right).abs() == 2),
        (_, Some((down, right))) => Some(vec![(down.trim().parse().ok()?, right.trim().parse().ok()?)]),
        _ => Some(word.parse::<Moves>().ok()?.offsets().collect()),
    }
}

impl From<Moves> for Offsets {
    fn from(moves: Moves) -> Self {
        Self(moves.offsets().collect())
    }
}

/// Reads a comma list of what [`Moves`] reads, `16`, `32`, `knight` and `ROWS:COLS`.
impl FromStr for Offsets {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut all = Vec::new();
        for word in text.split(',') {
            all.extend(named(&word.trim().to_ascii_lowercase()).ok_or_else(|| {
                Error::Rules(format!(
                    "{word:?} is not a move; use 4, 8, 16, 32, knight, seam, ridge, sweep, monotone, dtw, \
                     or a comma list of U, D, L, R, UL, UR, DL, DR and offsets such as 1:-2"
                ))
            })?);
        }
        Self::new(all)
    }
}

/// A move as `DR` or `1:2`.
pub(crate) fn name(offset @ (down, right): Offset) -> String {
    match Moves::toward(offset) {
        Some(direction) if down.abs().max(right.abs()) == 1 => direction.to_string(),
        _ => format!("{down}:{right}"),
    }
}

/// The moves as a comma list.
impl fmt::Display for Offsets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(|&offset| name(offset)).collect::<Vec<_>>().join(","))
    }
}
