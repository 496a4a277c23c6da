//! Fetching what the next group needs while this one is at work. In a large world none of it is
//! in the processor's caches, and asking for all at once would stall as long as reading it.

use crate::interest::Handle;
use crate::interest::spatial::PackedEntity;
use crate::simd::prefetch_item;

/// A group has four to nine times as many candidates as watchers, if everyone watches.
const ENTITIES_A_TURN: usize = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct Upcoming<'a> {
    pub(super) candidates: &'a [Handle],
    pub(super) tables: [&'a [u64]; 2],
}

impl Upcoming<'_> {
    /// Asks for a little more.
    #[inline(always)]
    pub(super) fn advance(&mut self, entities: &[PackedEntity]) {
        if let Some((some, rest)) = self.candidates.split_first_chunk::<ENTITIES_A_TURN>() {
            some.iter().for_each(|handle| prefetch_item(entities, handle.index()));
            self.candidates = rest;
        }
        for table in &mut self.tables {
            if let Some(line) = table.split_off(..8) {
                prefetch_item(line, 0);
            }
        }
    }
}
