//! The queue of Dijkstra's search, where steps have only two costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::step::STRAIGHT;
use crate::map::Pos;

/// The cells that wait to be settled, with their costs.
#[derive(Default)]
pub(super) struct Frontier {
    /// Reached by a straight step, and by a diagonal. With one cost a step, each stays sorted.
    pub(super) queues: [VecDeque<(u32, Pos)>; 2],
    /// Whatever came out of turn.
    pub(super) heap: BinaryHeap<Reverse<(u32, Pos)>>,
    /// The highest cost that was settled.
    pub(super) radius: u32,
    pub(super) settled: u64,
}

impl Frontier {
    /// Adds a cell that is one step beyond the last one taken.
    #[inline]
    pub(super) fn push(&mut self, step_cost: u32, entry: (u32, Pos)) {
        self.queues[usize::from(step_cost != STRAIGHT)].push_back(entry);
    }

    /// The cheapest entry's cost, and which queue has it; 2 is the heap.
    #[inline]
    pub(super) fn cheapest(&self) -> Option<(u32, usize)> {
        let cost = |entry: Option<&(u32, Pos)>| entry.map_or(u32::MAX, |entry| entry.0);
        let best = (cost(self.queues[0].front()), 0)
            .min((cost(self.queues[1].front()), 1))
            .min((cost(self.heap.peek().map(|entry| &entry.0)), 2));
        (best.0 != u32::MAX).then_some(best)
    }

    #[inline]
    pub(super) fn take(&mut self, source: usize) -> Option<(u32, Pos)> {
        match self.queues.get_mut(source) {
            Some(queue) => queue.pop_front(),
            None => self.heap.pop().map(|entry| entry.0),
        }
    }
}
