//! Finding the slot of a handle among those at hand.

use super::{Slot, Slots};
use crate::interest::Handle;

/// So many that a search seldom takes a second step, which the processor would not foresee.
const BUCKETS_A_SLOT: usize = 8;

/// A hash table, made anew for each group or team. It stays in the processor's cache, which an array by
/// handle index would not, and it is filled without a branch, which a `HashMap` is not.
#[derive(Default)]
pub(crate) struct Finder {
    /// The first slot in each bucket.
    buckets: Vec<Slot>,
    /// By slot: the next in its bucket.
    next: Vec<Slot>,
    shift: u32,
}

impl Finder {
    #[inline(always)]
    fn bucket(shift: u32, handle: Handle) -> usize {
        // Free slots have the first bucket to themselves, so that filling one breaks no chain.
        (handle.to_bits().wrapping_mul(0x9e37_79b9) >> shift) as usize
            + usize::from(handle != Handle::NOBODY)
    }

    /// Forgets the last slots, and learns `slots`.
    #[inline(never)]
    pub(crate) fn learn(&mut self, slots: &Slots) {
        let handles = slots.handles.as_flattened();
        let count = (handles.len().max(64) * BUCKETS_A_SLOT * 2 / 3).next_power_of_two();
        self.shift = u32::BITS - count.ilog2();
        self.buckets.clear();
        self.buckets.resize(count + 1, Slot::NONE);
        self.next.resize(count / 4, Slot::NONE);
        let (buckets, shift) = (&mut self.buckets[..], self.shift);
        for ((&handle, next), slot) in handles.iter().zip(&mut self.next).zip(0..) {
            *next = std::mem::replace(&mut buckets[Self::bucket(shift, handle)], Slot::new(slot));
        }
    }

    #[inline(always)]
    pub(crate) fn find(&self, slots: &Slots, handle: Handle) -> Option<Slot> {
        let mut slot = self.buckets[Self::bucket(self.shift, handle)];
        while *slots.handles.as_flattened().get(slot.index())? != handle {
            slot = self.next[slot.index()];
        }
        Some(slot)
    }

    #[inline(always)]
    pub(crate) fn find_or_add(&mut self, slots: &mut Slots, handle: Handle) -> Slot {
        self.find(slots, handle).unwrap_or_else(|| self.add(slots, handle))
    }

    #[inline(never)]
    fn add(&mut self, slots: &mut Slots, handle: Handle) -> Slot {
        let slot = slots.add(handle);
        match self.next.get_mut(slot.index()) {
            Some(next) => {
                let bucket = &mut self.buckets[Self::bucket(self.shift, handle)];
                *next = std::mem::replace(bucket, slot);
            }
            None => self.learn(slots),
        }
        slot
    }
}
