//! [`Lanes`] with AVX-512.

use std::arch::x86_64::*;

use super::Avx512;
use crate::sight::{DISC_HEIGHTS, MaskLine, Tier};
use crate::simd::vector::{BIT, STRIPS, Unpack, load};
use crate::simd::{Columns, Lanes, Picked, Plain, Viewer};

impl Avx512 {
    /// Looks up each byte of `at` in 16 bytes of `table`.
    #[inline(always)]
    fn look_up(self, table: &[u8], part: usize, at: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_shuffle_epi8(_mm512_broadcast_i32x4(load(table, part)), at) }
    }

    /// The offsets within a disc of radius up to `16 * SIXTEENS`. A disc is symmetric, so it is
    /// enough to look up its height at the smaller coordinate, which takes a shorter table.
    #[inline(always)]
    fn within<const SIXTEENS: usize>(self, heights: &[u8], across: __m512i, down: __m512i) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let parts = SIXTEENS.min(3);
            let last = _mm512_set1_epi8(16 * parts as i8 - 1);
            let smaller = _mm512_min_epu8(_mm512_min_epu8(across, down), last);
            let mut height = self.look_up(heights, 0, smaller);
            for part in 1..parts {
                let lanes = _mm512_cmpge_epu8_mask(smaller, _mm512_set1_epi8(16 * part as i8));
                height = _mm512_mask_mov_epi8(height, lanes, self.look_up(heights, part, smaller));
            }
            _mm512_cmplt_epu8_mask(_mm512_max_epu8(across, down), height)
        }
    }

    /// For each lane of 16 bits, the pair of bytes number `at` of page `page`. This is no closure
    /// because one that is not inlined would call every instruction as a function.
    #[inline(always)]
    fn pairs<const PAGES: usize>(self, mask: &[MaskLine], page: __m512i, at: __m512i) -> __m512i {
        // Each lane holds an index until its page replaces that with the pair.
        let mut pairs = at;
        for number in 0..PAGES {
            let (low, high) = (load(&mask[2 * number].0, 0), load(&mask[2 * number + 1].0, 0));
            // SAFETY: `self` proves the instructions.
            pairs = unsafe {
                if PAGES == 1 {
                    _mm512_permutex2var_epi16(low, pairs, high)
                } else {
                    let lanes = _mm512_cmpeq_epi16_mask(page, _mm512_set1_epi16(number as i16));
                    _mm512_mask2_permutex2var_epi16(low, pairs, lanes, high)
                }
            };
        }
        pairs
    }

    /// The byte `at` of page `page` in a mask of `PAGES` pages of 128 bytes.
    ///
    /// The smallest permute that every AVX-512 processor has moves pairs of bytes. So even and odd
    /// lanes each fetch the pair that their byte is in, and a shuffle picks it out.
    #[inline(always)]
    fn mask_bytes<const PAGES: usize>(
        self,
        mask: &[MaskLine],
        page: __m512i,
        at: __m512i,
    ) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let even_pages = _mm512_and_si512(page, _mm512_set1_epi16(0xff));
            let even = self.pairs::<PAGES>(mask, even_pages, _mm512_srli_epi16::<1>(at));
            let odd =
                self.pairs::<PAGES>(mask, _mm512_srli_epi16::<8>(page), _mm512_srli_epi16::<9>(at));
            let own_pair = _mm512_broadcast_i32x4(_mm_setr_epi8(
                0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14,
            ));
            let picks = _mm512_or_si512(own_pair, _mm512_and_si512(at, _mm512_set1_epi8(1)));
            _mm512_mask_shuffle_epi8(
                _mm512_shuffle_epi8(even, picks),
                0xaaaa_aaaa_aaaa_aaaa,
                odd,
                picks,
            )
        }
    }

    /// `see` for a mask of `PAGES` pages, which reaches `16 * SIXTEENS` cells.
    #[inline(always)]
    fn see_pages<const PAGES: usize, const SIXTEENS: usize>(
        self,
        viewer: Viewer<'_>,
        columns: &[Columns],
        among: &[u64],
        seen: &mut [u64],
    ) {
        let mask = &viewer.mask[..2 * PAGES];
        let [starts, pages] = &STRIPS[SIXTEENS - 1];
        let heights = &DISC_HEIGHTS[usize::from(viewer.range)];
        // SAFETY: `self` proves the instructions.
        unsafe {
            let all = |byte: usize| _mm512_set1_epi8(byte as i8);
            let (x, y) = (all(viewer.x.into()), all(viewer.y.into()));
            for ((columns, &among), seen) in columns.iter().zip(among).zip(seen) {
                let dx = _mm512_sub_epi8(load(&columns.x, 0), x);
                let dy = _mm512_sub_epi8(load(&columns.y, 0), y);
                let (across, down) = (_mm512_abs_epi8(dx), _mm512_abs_epi8(dy));
                let near = self.within::<SIXTEENS>(heights, across, down);
                if PAGES == 0 {
                    *seen |= near & among;
                    continue;
                }
                let (west, north) = (_mm512_movepi8_mask(dx), _mm512_movepi8_mask(dy));
                let by_quadrant = |base, step| {
                    let base = _mm512_mask_add_epi8(base, west, base, all(step));
                    _mm512_mask_add_epi8(base, north, base, all(2 * step))
                };
                let strip = _mm512_and_si512(_mm512_srli_epi16::<3>(across), all(15));
                let at = _mm512_add_epi8(self.look_up(starts, 0, strip), down);
                let (page, at) = match PAGES {
                    1 => (all(0), by_quadrant(at, 32)),
                    4 => (by_quadrant(all(0), 1), at),
                    _ => (by_quadrant(self.look_up(pages, 0, strip), PAGES / 4), at),
                };
                let (bytes, bit) =
                    (self.mask_bytes::<PAGES>(mask, page, at), self.look_up(&BIT, 0, across));
                *seen |= _mm512_mask_testn_epi8_mask(near, bytes, bit) & among;
            }
        }
    }
}

impl Lanes for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves the instructions.
        unsafe { Self::compiled(work) }
    }

    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe { _pdep_u64(bits, places) }
    }

    #[inline(always)]
    fn split(self, words: &[u64; 64]) -> [[u8; 64]; 8] {
        self.narrower().split(words)
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], value: u8) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_cmpeq_epi8_mask(load(bytes, 0), _mm512_set1_epi8(value as i8)) }
    }

    #[inline(always)]
    fn having(self, bytes: &[u8; 64], bits: u8) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_test_epi8_mask(load(bytes, 0), _mm512_set1_epi8(bits as i8)) }
    }

    #[inline(always)]
    fn at_most(self, values: &[u16; 64], limit: u16) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let limit = _mm512_set1_epi16(limit as i16);
            u64::from(_mm512_cmple_epu16_mask(load(values, 0), limit))
                | u64::from(_mm512_cmple_epu16_mask(load(values, 1), limit)) << 32
        }
    }

    #[inline(always)]
    fn sum_above<'a>(self, words: impl Iterator<Item = [&'a [u8; 64]; 2]>, limit: u8) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (zero, limit) = (_mm512_setzero_si512(), _mm512_set1_epi8(limit as i8));
            let mut sums = zero;
            for [keys, values] in words {
                let above = _mm512_cmpgt_epu8_mask(load(keys, 0), limit);
                let counted = _mm512_maskz_mov_epi8(above, load(values, 0));
                sums = _mm512_add_epi64(sums, _mm512_sad_epu8(counted, zero));
            }
            _mm512_reduce_add_epi64(sums) as u64
        }
    }

    #[inline(always)]
    fn see(self, viewer: Viewer<'_>, columns: &[Columns], among: &[u64], seen: &mut [u64]) {
        match viewer.tier {
            _ if viewer.mask.is_empty() => self.see_pages::<0, 4>(viewer, columns, among, seen),
            Tier::R16 => self.see_pages::<1, 1>(viewer, columns, among, seen),
            Tier::R32 => self.see_pages::<4, 2>(viewer, columns, among, seen),
            Tier::R48 => self.see_pages::<8, 3>(viewer, columns, among, seen),
            Tier::R64 => self.see_pages::<16, 4>(viewer, columns, among, seen),
        }
    }

    #[inline(always)]
    #[cfg(feature = "record")]
    fn sum_differing(self, items: &[[u32; 64]], one: &[u64], other: &[u64]) -> u32 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let mut sums = [_mm512_setzero_si512(); 4];
            for ((items, one), other) in items.iter().zip(one).zip(other) {
                for (part, sum) in sums.iter_mut().enumerate() {
                    let picked = ((one ^ other) >> (16 * part)) as u16;
                    *sum = _mm512_mask_add_epi32(*sum, picked, *sum, load(items, part));
                }
            }
            let (low, high) =
                (_mm512_add_epi32(sums[0], sums[1]), _mm512_add_epi32(sums[2], sums[3]));
            _mm512_reduce_add_epi32(_mm512_add_epi32(low, high)) as u32
        }
    }

    #[inline(always)]
    fn append_picked<T: Plain>(self, picked: Picked<'_, T>, list: &mut Vec<T>) {
        self.append(picked, list);
    }

    #[inline(always)]
    fn fold_picked<'a, T: Plain + 'a, B>(
        self,
        sets: impl IntoIterator<Item = Picked<'a, T>>,
        init: B,
        f: impl FnMut(B, T) -> B,
    ) -> B {
        self.fold(sets.into_iter(), init, f)
    }
}
