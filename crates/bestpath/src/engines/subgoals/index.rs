//! What makes many queries on one board fast: its stored edges, its components, and the distances from landmarks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bestpath_base::memory;

use super::board::{ALL_MOVES, Board};
use super::{SHORT_STEPS, length};
use crate::model::error::Error;
use crate::options::Options;

pub(super) const LANDMARKS: usize = 32;
/// Any greater length counts as this, so that no sum overflows.
pub(super) const FAR: u32 = 1 << 30;
/// With the edges and the distances, an index takes at most so many bytes for each cell of the grid.
const MOST_BYTES_A_CELL: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    pub length: u32,
    pub moves: u8,
}

/// The length of the shortest path from each landmark, or [`FAR`].
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Distances(pub [i32; LANDMARKS]);

pub(crate) struct Index {
    /// The edges of subgoal n are those from `first_edges[n]` up to `first_edges[n + 1]`.
    first_edges: Vec<u32>,
    edges: Vec<Edge>,
    /// For each subgoal, the first subgoal that is connected to it.
    pub(super) components: Vec<u32>,
    pub(super) distances: Vec<Distances>,
}

impl Index {
    /// There is none for a board whose subgoals see so many others that their edges would not fit.
    pub fn new(board: &Board, cells: usize, options: &Options) -> Result<Option<Self>, Error> {
        let (count, mut meter) =
            (board.cells.len(), options.meter((1 + LANDMARKS) * board.cells.len(), 1 << 12));
        let room = (MOST_BYTES_A_CELL * cells.max(1 << 12))
            .saturating_sub(count * size_of::<Distances>())
            .min(u32::MAX as usize);
        let (mut first_edges, mut edges) = (memory::zeroed(count + 1)?, Vec::new());
        let mut found = Vec::new();
        for subgoal in 0..count {
            board.each_neighbour(board.cell(subgoal as u32), ALL_MOVES, |to, steps, moves| {
                found.push(Edge { to, length: length(SHORT_STEPS, steps).min(FAR.into()) as u32, moves })
            });
            memory::reserve(&mut edges, found.len())?;
            edges.append(&mut found);
            if edges.len() * size_of::<Edge>() > room {
                return Ok(None);
            }
            first_edges[subgoal + 1] = edges.len() as u32;
            meter.tick(1)?;
        }
        edges.shrink_to_fit();
        let mut index =
            Self { first_edges, edges, components: Vec::new(), distances: memory::zeroed(count)? };
        let Some(mut landmark) = index.find_components()? else { return Ok(Some(index)) };

        // Each landmark is the subgoal that is farthest from those before. The first search only finds a far one to begin with.
        let (mut nearest, mut totals) = (memory::filled(count, FAR)?, memory::filled(count, FAR)?);
        for number in [None].into_iter().chain((0..LANDMARKS).map(Some)) {
            index.measure_from(board, landmark, &mut totals)?;
            if let Some(number) = number {
                index
                    .distances
                    .iter_mut()
                    .zip(&totals)
                    .for_each(|(distances, &total)| distances.0[number] = total as i32);
                nearest.iter_mut().zip(&totals).for_each(|(nearest, &total)| *nearest = total.min(*nearest));
            }
            let reached = (0..)
                .zip(if number.is_some() { &nearest } else { &totals })
                .filter(|&(_, &total)| total < FAR);
            landmark = reached.max_by_key(|&(_, &total)| total).map_or(landmark, |(subgoal, _)| subgoal);
            meter.tick(count)?;
        }
        Ok(Some(index))
    }

    #[inline(always)]
    pub(super) fn edges(&self, subgoal: u32) -> &[Edge] {
        &self.edges
            [self.first_edges[subgoal as usize] as usize..self.first_edges[subgoal as usize + 1] as usize]
    }

    /// Returns a subgoal of the largest component, if there is any subgoal.
    fn find_components(&mut self) -> Result<Option<u32>, Error> {
        let (mut components, mut largest) = (memory::filled(self.distances.len(), u32::MAX)?, None);
        for first in 0..components.len() as u32 {
            let (mut members, mut next) =
                (Vec::from_iter((components[first as usize] == u32::MAX).then_some(first)), 0);
            members.iter().for_each(|&first| components[first as usize] = first);
            while let Some(&member) = members.get(next) {
                for edge in self.edges(member) {
                    if std::mem::replace(&mut components[edge.to as usize], first) == u32::MAX {
                        memory::push(&mut members, edge.to)?;
                    }
                }
                next += 1;
            }
            largest = largest.max(Some((members.len(), first)));
        }
        self.components = components;
        Ok(largest.map(|(_, first)| first))
    }

    /// Dijkstra's algorithm.
    fn measure_from(&self, board: &Board, source: u32, totals: &mut [u32]) -> Result<(), Error> {
        totals.fill(FAR);
        totals[source as usize] = 0;
        let (mut frontier, mut arrivals) =
            (BinaryHeap::from([Reverse(u64::from(source))]), memory::zeroed(totals.len())?);
        while let Some(Reverse(entry)) = frontier.pop() {
            let (total, subgoal) = ((entry >> 32) as u32, entry as u32);
            if total != totals[subgoal as usize] {
                continue;
            }
            let barred = !board.onward_moves(board.cell(subgoal), arrivals[subgoal as usize]);
            for edge in self.edges(subgoal) {
                let offer = total + edge.length;
                if (edge.moves & barred == 0) & (offer < totals[edge.to as usize]) {
                    (totals[edge.to as usize], arrivals[edge.to as usize]) = (offer, edge.moves);
                    frontier.push(Reverse(u64::from(offer) << 32 | u64::from(edge.to)));
                }
            }
        }
        Ok(())
    }
}
