//! A group's candidates. Each keeps its slot, and so its bit in every row, while it is near: a
//! set's enters and leaves are then two operations on bits.

use crate::bits::bits_of;
use crate::interest::Handle;
use crate::simd::prefetch;

/// Slots come in words of 64.
#[derive(Clone, Default)]
pub(super) struct Slots {
    /// Raw handles; nobody where a slot is free.
    pub(super) handles: Vec<[u32; 64]>,
    /// Two words for each word of slots: those in use, and those of them that will be needed at
    /// the next step.
    states: Vec<[u64; 2]>,
    /// No earlier word has a free slot.
    first_free: usize,
}

impl Slots {
    #[inline]
    pub(super) fn words(&self) -> usize {
        self.handles.len()
    }

    #[inline]
    pub(super) fn handle(&self, slot: usize) -> Handle {
        Handle(self.handles.as_flattened()[slot])
    }

    #[cfg(feature = "record")]
    #[inline]
    pub(super) fn used(&self) -> impl Iterator<Item = u64> {
        self.states.iter().map(|[used, _]| *used)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.handles);
        prefetch(&self.states);
    }

    /// Says which slots to keep at the next step.
    #[inline(always)]
    pub(super) fn keep(&mut self, needed: &[u64]) {
        self.states.iter_mut().zip(needed).for_each(|(state, &needed)| state[1] = needed);
    }

    /// Frees the slots that were only there to name the last step's leaves, and counts the rest.
    #[inline(always)]
    pub(super) fn release(&mut self) -> usize {
        let mut count = 0;
        for (handles, [used, needed]) in self.handles.iter_mut().zip(&mut self.states) {
            bits_of(*used & !*needed).for_each(|lane| handles[lane] = Handle::NOBODY.0);
            *used &= *needed;
            count += used.count_ones() as usize;
        }
        self.first_free = 0;
        count
    }

    /// Gives a slot to a handle that has none.
    #[inline]
    pub(super) fn add(&mut self, handle: Handle) -> usize {
        while self.states.get(self.first_free).is_some_and(|[used, _]| *used == u64::MAX) {
            self.first_free += 1;
        }
        if self.first_free == self.words() {
            // Most groups of a thinly peopled map never need a second word.
            self.handles.reserve_exact(1 + self.words() / 4);
            self.handles.push([Handle::NOBODY.0; 64]);
            self.states.push([0; 2]);
        }
        let used = &mut self.states[self.first_free][0];
        let lane = used.trailing_ones() as usize % 64;
        *used |= 1 << lane;
        self.handles[self.first_free][lane] = handle.0;
        self.first_free * 64 + lane
    }

    /// Empties all but the first `words` words, into free slots of those. Gives the new slot of
    /// each slot from there on.
    pub(super) fn shrink(&mut self, words: usize) -> Vec<u32> {
        let surplus = self.handles.split_off(words);
        self.states.truncate(words);
        let moved = |&raw: &u32| {
            if Handle(raw) == Handle::NOBODY { 0 } else { self.add(Handle(raw)) as u32 }
        };
        surplus.as_flattened().iter().map(moved).collect()
    }
}
