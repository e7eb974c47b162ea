//! The part of a step that depends on where it lies on a map: its length, and its climb.

use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::ground::{Ground, Lengths, Real, Walk};
use crate::model::offsets::Offset;

/// `P` says where a number is to be read: as a plane and a cell, or as a place in a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Relief<P> {
    length: Length<P>,
    /// With the heights before and after the step.
    walk: Option<(Walk, [P; 2])>,
}

#[derive(Clone, Copy, Debug)]
enum Length<P> {
    Fixed(f64),
    At(P),
}

/// The ground as planes: the heights, and then each table of lengths, which is the same in every column.
pub(super) fn grids<'a>(ground: &Ground<'a>, shape: (usize, usize)) -> Result<Vec<Grid<'a>>, Error> {
    let tables = if let Lengths::ByRow(tables) = ground.lengths { &tables[..] } else { &[] };
    let lengths = tables.iter().map(|(_, table)| Grid::strided(table, shape, 0, (1, 0)));
    ground.walk.map(|(_, heights)| Ok(heights)).into_iter().chain(lengths).collect()
}

impl Relief<(usize, Offset)> {
    /// That of a move between two `ends`, unless it is the same everywhere. The ground's planes begin at `plane`.
    pub(super) fn of(ground: &Ground, plane: usize, offset: Offset, ends: [Offset; 2]) -> Option<Self> {
        let walk = ground.walk.map(|(walk, _)| (walk, ends.map(|cell| (plane, cell))));
        let Lengths::ByRow(tables) = ground.lengths else {
            return walk.map(|_| Self { length: Length::Fixed(ground.lengths.of(offset, 0)), walk });
        };
        let span = (offset.0.unsigned_abs(), offset.1.unsigned_abs());
        let table = plane + usize::from(walk.is_some()) + tables.iter().position(|entry| entry.0 == span)?;
        Some(Self { length: Length::At((table, ends[0].min(ends[1]))), walk })
    }
}

impl<P: Copy> Relief<P> {
    pub fn map<Q>(self, find: impl Fn(P) -> Q) -> Relief<Q> {
        let length = match self.length {
            Length::Fixed(length) => Length::Fixed(length),
            Length::At(place) => Length::At(find(place)),
        };
        Relief { length, walk: self.walk.map(|(walk, ends)| (walk, ends.map(find))) }
    }

    /// What a step gains that has this `mean` gain along it. It is minus infinity if the step is barred.
    #[inline(always)]
    pub fn gain<R: Real>(&self, mean: R, splat: impl Fn(f64) -> R, read: impl Fn(P) -> R) -> R {
        let length = match self.length {
            Length::Fixed(length) => splat(length),
            Length::At(place) => read(place),
        };
        let gain = match self.walk {
            Some((walk, [before, after])) => walk.gain(mean, length, read(after) - read(before)),
            None => mean * length,
        };
        // The infinities of walls may have met, and made one of the other sign or NaN.
        gain.if_below(f64::INFINITY, gain, splat(f64::NEG_INFINITY))
    }
}
