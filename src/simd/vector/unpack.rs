//! Turning rows of bits into the items that they pick, in the order of the bits.

use std::mem::MaybeUninit;

use crate::simd::{Lanes, Picked, Plain};

/// By byte: the numbers of its set bits, lowest first.
pub(in crate::simd) const SET_BITS: &[[u8; 8]; 256] = &{
    let mut table = [[0; 8]; 256];
    let mut index = 0usize;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        index += 1;
    }
    table
};

/// Items are unpacked this many words at a time, which keeps a reader's frame within a page.
const BLOCK: usize = 14;

pub(in crate::simd) trait Unpack: Lanes {
    /// Stores the items that `word` picks at `to`.
    ///
    /// # Safety
    ///
    /// `T` must have 32 bits, and `to` room for 64, all of which may be overwritten.
    unsafe fn write<T: Plain>(self, items: &[T; 64], word: u64, to: *mut T);

    /// Stores the picked items of the words from `first` on at the start of `room`, as many words
    /// as are sure to fit, and counts the items.
    #[inline(always)]
    fn write_block<T: Plain>(
        self,
        picked: Picked<'_, T>,
        first: usize,
        room: &mut [MaybeUninit<T>],
    ) -> usize {
        const { assert!(size_of::<T>() == 4) };
        let end = picked.items.len().min(first + room.len() / 64);
        let (room, mut count) = (room.as_mut_ptr().cast::<T>(), 0);
        for (number, items) in (first..end).zip(&picked.items[first..end]) {
            let word = picked.word(number);
            // SAFETY: each earlier word took at most 64 places, so 64 are left.
            unsafe { self.write(items, word, room.add(count)) };
            count += word.count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn fold<T: Plain, B>(self, picked: Picked<'_, T>, init: B, mut f: impl FnMut(B, T) -> B) -> B {
        let (mut folded, mut first) = (init, 0);
        while first < picked.items.len() {
            // Collected first, since a fold over a slice vectorises.
            let mut room = [MaybeUninit::uninit(); BLOCK * 64];
            let count = self.write_block(picked, first, &mut room);
            // SAFETY: the first `count` places have been written.
            for &item in unsafe { std::slice::from_raw_parts(room.as_ptr().cast(), count) } {
                folded = f(folded, item);
            }
            first += BLOCK;
        }
        folded
    }

    #[inline(always)]
    fn append<T: Plain>(self, picked: Picked<'_, T>, list: &mut Vec<T>) {
        for first in (0..picked.items.len()).step_by(BLOCK) {
            let most = 64 * BLOCK.min(picked.items.len() - first);
            list.reserve(most);
            let room = &mut list.spare_capacity_mut()[..most];
            let count = self.write_block(picked, first, room);
            // SAFETY: the next `count` places have been written.
            unsafe { list.set_len(list.len() + count) };
        }
    }
}
