//! Cells in order of their distance in steps from a start, found only as they are asked for.

use rustc_hash::FxHashSet;

use crate::path::for_each_step;
use crate::{Map, Pos};

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub at: Pos,
    pub steps: u32,
    /// The index of the cell before it.
    parent: usize,
}

pub(super) struct Flood {
    reached: Vec<Reached>,
    seen: FxHashSet<Pos>,
    given: usize,
    neighbours: Vec<Pos>,
}

impl Flood {
    pub(super) fn new(start: Pos) -> Self {
        let reached = vec![Reached { at: start, steps: 0, parent: 0 }];
        Self { reached, seen: FxHashSet::from_iter([start]), given: 0, neighbours: Vec::new() }
    }

    /// The next cell, beginning with the start. `list` adds a cell's neighbours to a vector.
    pub(super) fn next_by(&mut self, list: impl FnOnce(Pos, &mut Vec<Pos>)) -> Option<Reached> {
        let (parent, here) = (self.given, *self.reached.get(self.given)?);
        self.given += 1;
        list(here.at, &mut self.neighbours);
        let new = self.neighbours.drain(..).filter(|&at| self.seen.insert(at));
        self.reached.extend(new.map(|at| Reached { at, steps: here.steps + 1, parent }));
        Some(here)
    }

    /// The next cell by legal steps into cells that are `open`.
    pub(super) fn next(&mut self, map: &Map, open: impl Fn(Pos) -> bool) -> Option<Reached> {
        self.next_by(|from, neighbours| {
            for_each_step(map, from, |step| {
                neighbours.extend(Some(step.to()).filter(|&to| open(to)))
            });
        })
    }

    /// The cells from `end` back to the start, which is left out.
    pub(super) fn way_back(&self, end: Reached) -> Vec<Pos> {
        let way = std::iter::successors(Some(end), |cell| Some(self.reached[cell.parent]));
        way.take(end.steps as usize).map(|cell| cell.at).collect()
    }
}
