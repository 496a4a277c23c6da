//! Finding the slot of a handle in the group at hand.

use super::slots::Slots;
use crate::interest::Handle;

/// So many that a search seldom takes a second step, which the processor would not foresee.
const BUCKETS_A_SLOT: usize = 8;
const END: u32 = u32::MAX;

/// A hash table, made anew for each group. It stays in the processor's cache, which an array by
/// handle index would not, and it is filled without a branch, which a `HashMap` is not.
#[derive(Default)]
pub(super) struct Finder {
    /// The first slot in each bucket.
    buckets: Vec<u32>,
    /// By slot: the next in its bucket.
    next: Vec<u32>,
    shift: u32,
}

impl Finder {
    #[inline(always)]
    fn bucket(shift: u32, raw: u32) -> usize {
        // Free slots have the first bucket to themselves, so that filling one breaks no chain.
        (raw.wrapping_mul(0x9e37_79b9) >> shift) as usize + usize::from(raw != Handle::NOBODY.0)
    }

    /// Forgets the last group, and learns `slots`.
    #[inline(never)]
    pub(super) fn learn(&mut self, slots: &Slots) {
        let handles = slots.handles.as_flattened();
        let count = (handles.len().max(64) * BUCKETS_A_SLOT * 2 / 3).next_power_of_two();
        self.shift = u32::BITS - count.ilog2();
        self.buckets.clear();
        self.buckets.resize(count + 1, END);
        self.next.resize(count / 4, END);
        let (buckets, shift) = (&mut self.buckets[..], self.shift);
        for ((&raw, next), slot) in handles.iter().zip(&mut self.next).zip(0..) {
            *next = std::mem::replace(&mut buckets[Self::bucket(shift, raw)], slot);
        }
    }

    /// The slot of `handle`, which is given one if it has none.
    #[inline(always)]
    pub(super) fn find(&mut self, slots: &mut Slots, handle: Handle) -> u32 {
        let mut slot = self.buckets[Self::bucket(self.shift, handle.0)];
        while let Some(&raw) = slots.handles.as_flattened().get(slot as usize) {
            if raw == handle.0 {
                return slot;
            }
            slot = self.next[slot as usize];
        }
        self.add(slots, handle)
    }

    #[inline(never)]
    fn add(&mut self, slots: &mut Slots, handle: Handle) -> u32 {
        let slot = slots.add(handle);
        match self.next.get_mut(slot) {
            Some(next) => {
                let bucket = &mut self.buckets[Self::bucket(self.shift, handle.0)];
                *next = std::mem::replace(bucket, slot as u32);
            }
            None => self.learn(slots),
        }
        slot as u32
    }
}
