//! Which spawns, events or expectations are due, without looking at the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::scenario::Timing;

pub(super) struct Agenda {
    /// Each item's next tick and its index.
    next: BinaryHeap<Reverse<(u64, usize)>>,
    timings: Vec<Timing>,
}

impl Agenda {
    /// The agenda from tick `from` on.
    pub(super) fn new(timings: impl Iterator<Item = Timing>, from: u64) -> Self {
        let timings: Vec<Timing> = timings.collect();
        let next = timings.iter().enumerate();
        let next =
            next.filter_map(|(index, timing)| Some(Reverse((timing.next_from(from)?, index))));
        Self { next: next.collect(), timings }
    }

    /// Takes the next item that is due by `tick`, as its tick and index: by tick, then in the
    /// order of the file.
    pub(super) fn pop(&mut self, tick: u64) -> Option<(u64, usize)> {
        let &Reverse((due, index)) = self.next.peek().filter(|next| next.0.0 <= tick)?;
        self.next.pop();
        let again = due.checked_add(1).and_then(|after| self.timings[index].next_from(after));
        self.next.extend(again.map(|again| Reverse((again, index))));
        Some((due, index))
    }
}
