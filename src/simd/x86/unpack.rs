//! Turning rows of bits into the items that they pick, in the order of the bits.

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use super::{Avx2, Avx512, Lanes, load};
use crate::bits::bits_of;

/// Items are unpacked this many words at a time.
const BLOCK: usize = 8;
/// With no more bytes than this in use, a block is quicker to take item by item.
const FEW_BYTES: u32 = 16;

pub(super) trait Unpack: Lanes {
    /// The bytes of the first [`BLOCK`] words of `plus` without those of `minus`, and which of
    /// them are not zero. Missing words count as zero.
    fn subtract(self, plus: &[u64], minus: &[u64]) -> ([u8; 64], u64);

    /// Stores the items that `word` picks at `to`.
    ///
    /// # Safety
    ///
    /// `to` must have room for 64, all of which may be overwritten.
    unsafe fn write(self, items: &[u32; 64], word: u64, to: *mut u32);

    /// Stores the picked items of a block at the start of `room`, and counts them.
    #[inline(always)]
    fn write_block(
        self,
        items: &[[u32; 64]],
        bytes: &[u8; 64],
        room: &mut [MaybeUninit<u32>],
    ) -> usize {
        let (room, mut count) = (room[..64 * items.len()].as_mut_ptr().cast::<u32>(), 0);
        for (items, &bytes) in items.iter().zip(bytes.as_chunks().0) {
            let word = u64::from_le_bytes(bytes);
            // SAFETY: each earlier word took at most 64 places, so 64 are left.
            unsafe { self.write(items, word, room.add(count)) };
            count += word.count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn block(self, number: usize, plus: &[u64], minus: &[u64]) -> ([u8; 64], u64) {
        let start = number * BLOCK;
        self.subtract(plus.get(start..).unwrap_or(&[]), minus.get(start..).unwrap_or(&[]))
    }

    #[inline(always)]
    fn fold<B>(
        self,
        items: &[[u32; 64]],
        plus: &[u64],
        minus: &[u64],
        init: B,
        mut f: impl FnMut(B, u32) -> B,
    ) -> B {
        let mut folded = init;
        for (number, items) in items.chunks(BLOCK).enumerate() {
            let (bytes, busy) = self.block(number, plus, minus);
            if busy.count_ones() <= FEW_BYTES {
                folded = fold_few(items, &bytes, busy, folded, &mut f);
                continue;
            }
            // Collected first, since a fold over a slice vectorises.
            let mut room = [MaybeUninit::uninit(); BLOCK * 64];
            let count = self.write_block(items, &bytes, &mut room);
            // SAFETY: the first `count` places have been written.
            for &item in unsafe { std::slice::from_raw_parts(room.as_ptr().cast(), count) } {
                folded = f(folded, item);
            }
        }
        folded
    }

    #[inline(always)]
    fn append(self, items: &[[u32; 64]], plus: &[u64], minus: &[u64], list: &mut Vec<u32>) {
        for (number, items) in items.chunks(BLOCK).enumerate() {
            let (bytes, busy) = self.block(number, plus, minus);
            list.reserve(BLOCK * 64);
            let room = list.spare_capacity_mut();
            let count = if busy.count_ones() <= FEW_BYTES {
                fold_few(items, &bytes, busy, 0, |count, item| {
                    room[count].write(item);
                    count + 1
                })
            } else {
                self.write_block(items, &bytes, room)
            };
            // SAFETY: the next `count` places have been written.
            unsafe { list.set_len(list.len() + count) };
        }
    }
}

/// Goes by bytes, since few of those have a second bit, which the processor would not foresee.
#[inline(always)]
fn fold_few<B>(
    items: &[[u32; 64]],
    bytes: &[u8; 64],
    busy: u64,
    init: B,
    mut f: impl FnMut(B, u32) -> B,
) -> B {
    let (eights, mut folded) = (items.as_flattened().as_chunks::<8>().0, init);
    for byte in bits_of(busy) {
        let (eight, mut rest) = (&eights[byte], u32::from(bytes[byte]));
        loop {
            folded = f(folded, eight[rest.trailing_zeros() as usize % 8]);
            rest &= rest.wrapping_sub(1);
            if rest == 0 {
                break;
            }
        }
    }
    folded
}

impl Unpack for Avx512 {
    #[inline(always)]
    fn subtract(self, plus: &[u64], minus: &[u64]) -> ([u8; 64], u64) {
        // SAFETY: a masked load reads only the words that its slice has.
        unsafe {
            let block = |words: &[u64]| match words {
                // A masked load from a slice that points nowhere is slow.
                [] => _mm512_setzero_si512(),
                _ => {
                    let present = _bzhi_u32(0xff, words.len().min(BLOCK) as u32) as u8;
                    _mm512_maskz_loadu_epi64(present, words.as_ptr().cast())
                }
            };
            let bits = _mm512_andnot_si512(block(minus), block(plus));
            (transmute::<__m512i, [u8; 64]>(bits), _mm512_test_epi8_mask(bits, bits))
        }
    }

    #[inline(always)]
    unsafe fn write(self, items: &[u32; 64], word: u64, to: *mut u32) {
        for part in 0..4 {
            let earlier = (word & ((1 << (16 * part)) - 1)).count_ones();
            // SAFETY: the last store covers places 48 to 63 at the farthest.
            unsafe {
                let picked =
                    _mm512_maskz_compress_epi32((word >> (16 * part)) as u16, load(items, part));
                _mm512_storeu_si512(to.add(earlier as usize).cast(), picked);
            }
        }
    }
}

/// By byte: the numbers of its set bits, lowest first.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0usize;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        index += 1;
    }
    table
};

impl Unpack for Avx2 {
    #[inline(always)]
    fn subtract(self, plus: &[u64], minus: &[u64]) -> ([u8; 64], u64) {
        // SAFETY: a masked load reads only the words that its slice has.
        unsafe {
            let half = |words: &[u64], start: usize| match words.get(start..) {
                None | Some([]) => _mm256_setzero_si256(),
                Some(words) => {
                    let length = _mm256_set1_epi64x(words.len() as i64);
                    let present = _mm256_cmpgt_epi64(length, _mm256_setr_epi64x(0, 1, 2, 3));
                    _mm256_maskload_epi64(words.as_ptr().cast(), present)
                }
            };
            let low = _mm256_andnot_si256(half(minus, 0), half(plus, 0));
            let high = _mm256_andnot_si256(half(minus, 4), half(plus, 4));
            let bytes = transmute::<[__m256i; 2], [u8; 64]>([low, high]);
            (bytes, self.having(&bytes, u8::MAX))
        }
    }

    #[inline(always)]
    unsafe fn write(self, items: &[u32; 64], word: u64, to: *mut u32) {
        for (part, byte) in word.to_le_bytes().into_iter().enumerate() {
            let earlier = (word & ((1 << (8 * part)) - 1)).count_ones();
            // SAFETY: the last store covers places 56 to 63 at the farthest.
            unsafe {
                let order = _mm_cvtsi64_si128(i64::from_le_bytes(SET_BITS[usize::from(byte)]));
                let picked =
                    _mm256_permutevar8x32_epi32(load(items, part), _mm256_cvtepu8_epi32(order));
                _mm256_storeu_si256(to.add(earlier as usize).cast(), picked);
            }
        }
    }
}
