//! A candidate keeps its slot, and so its bit in every row, while it is near: a set's
//! enters and leaves are then two operations on bits.

use crate::bits::{bits_in, bits_of};
use crate::interest::Handle;
use crate::simd::prefetch;

/// A candidate's number, which is its bit in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

impl Slot {
    /// Past the end of any slots.
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) fn word(self) -> usize {
        self.index() / 64
    }

    #[inline(always)]
    pub(crate) fn lane(self) -> usize {
        self.index() % 64
    }

    #[inline(always)]
    pub(crate) fn is_in(self, row: &[u64]) -> bool {
        row[self.word()] >> self.lane() & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn set_in(self, row: &mut [u64]) {
        row[self.word()] |= 1 << self.lane();
    }

    #[inline(always)]
    pub(crate) fn clear_in(self, row: &mut [u64]) {
        row[self.word()] &= !(1 << self.lane());
    }

    #[inline(always)]
    pub(crate) fn all_in(row: &[u64]) -> impl Iterator<Item = Self> {
        bits_in(row).map(Self::new)
    }
}

/// Slots come in words of 64.
#[derive(Clone, Default)]
pub(crate) struct Slots {
    /// Nobody where a slot is free.
    pub(crate) handles: Vec<[Handle; 64]>,
    /// Two words for each word of slots: those in use, and those of them that will be needed at
    /// the next step.
    states: Vec<[u64; 2]>,
    /// No earlier word has a free slot.
    first_free: usize,
}

impl Slots {
    #[inline]
    pub(crate) fn words(&self) -> usize {
        self.handles.len()
    }

    #[inline]
    pub(crate) fn handle(&self, slot: Slot) -> Handle {
        self.handles.as_flattened()[slot.index()]
    }

    #[inline]
    pub(crate) fn used(&self) -> impl Iterator<Item = u64> {
        self.states.iter().map(|[used, _]| *used)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.handles);
        prefetch(&self.states);
    }

    /// Says which slots to keep at the next step.
    #[inline(always)]
    pub(crate) fn keep(&mut self, needed: &[u64]) {
        self.states.iter_mut().zip(needed).for_each(|(state, &needed)| state[1] = needed);
    }

    /// Frees the slots that were only there to name the last step's leaves, and counts the rest.
    #[inline(always)]
    pub(crate) fn release(&mut self) -> usize {
        let mut count = 0;
        for (handles, [used, needed]) in self.handles.iter_mut().zip(&mut self.states) {
            bits_of(*used & !*needed).for_each(|lane| handles[lane] = Handle::NOBODY);
            *used &= *needed;
            count += used.count_ones() as usize;
        }
        self.first_free = 0;
        count
    }

    /// Gives a slot to a handle that has none.
    #[inline]
    pub(crate) fn add(&mut self, handle: Handle) -> Slot {
        while self.states.get(self.first_free).is_some_and(|[used, _]| *used == u64::MAX) {
            self.first_free += 1;
        }
        if self.first_free == self.words() {
            // Most groups of a thinly peopled map never need a second word.
            self.handles.reserve_exact(1 + self.words() / 4);
            self.handles.push([Handle::NOBODY; 64]);
            self.states.push([0; 2]);
        }
        let used = &mut self.states[self.first_free][0];
        let lane = used.trailing_ones() as usize % 64;
        *used |= 1 << lane;
        self.handles[self.first_free][lane] = handle;
        Slot::new(self.first_free * 64 + lane)
    }

    /// Empties all but the first `words` words, into free slots of those. Gives the new slot of
    /// each slot from there on.
    pub(crate) fn shrink(&mut self, words: usize) -> Vec<Slot> {
        let surplus = self.handles.split_off(words);
        self.states.truncate(words);
        let moved = |&it: &Handle| if it == Handle::NOBODY { Slot::NONE } else { self.add(it) };
        surplus.as_flattened().iter().map(moved).collect()
    }
}
