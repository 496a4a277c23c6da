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

/// Up to this many words of items are unpacked at a time, which keeps a reader's frame within a page.
const BLOCK: usize = 14;

pub(in crate::simd) trait Unpack: Lanes {
    /// Stores the items that `word` picks at `to`.
    ///
    /// # Safety
    ///
    /// `T` must have 32 bits, and `to` room for 64, all of which may be overwritten.
    unsafe fn write<T: Plain>(self, items: &[T; 64], word: u64, to: *mut T);

    #[inline(always)]
    fn fold<'a, T: Plain + 'a, B>(
        self,
        sets: impl Iterator<Item = Picked<'a, T>>,
        init: B,
        mut f: impl FnMut(B, T) -> B,
    ) -> B {
        const { assert!(size_of::<T>() == 4) };
        // Collected first, since a fold over a slice vectorises.
        let mut room = [MaybeUninit::<T>::uninit(); BLOCK * 64];
        let (room, mut count, mut folded) = (room.as_mut_ptr().cast::<T>(), 0, init);
        // SAFETY: the first `count` places have been written.
        let written = |count| unsafe { std::slice::from_raw_parts(room, count) };
        for picked in sets {
            for (number, items) in picked.items.iter().enumerate() {
                if count > (BLOCK - 1) * 64 {
                    for &item in written(std::mem::take(&mut count)) {
                        folded = f(folded, item);
                    }
                }
                let word = picked.word(number);
                // SAFETY: 64 places are left.
                unsafe { self.write(items, word, room.add(count)) };
                count += word.count_ones() as usize;
            }
        }
        for &item in written(count) {
            folded = f(folded, item);
        }
        folded
    }

    #[inline(always)]
    fn append<T: Plain>(self, picked: Picked<'_, T>, list: &mut Vec<T>) {
        const { assert!(size_of::<T>() == 4) };
        let mut len = list.len();
        for (number, items) in picked.items.iter().enumerate() {
            list.reserve(64);
            let word = picked.word(number);
            // SAFETY: there is room for 64 more, and as many as `word` picks are written.
            unsafe {
                self.write(items, word, list.as_mut_ptr().add(len));
                len += word.count_ones() as usize;
                list.set_len(len);
            }
        }
    }
}
