//! [`Lanes`] with AVX2.

use std::arch::x86_64::*;
use std::hint::black_box;

use super::Avx2;
use crate::sight::{DISC_HEIGHTS, MaskLine, Tier};
use crate::simd::vector::{BIT, STRIPS, Unpack, load};
use crate::simd::{Columns, Lanes, Picked, Plain, Viewer};

/// By `|dx| - 1`: where its strip starts in a quadrant of the smallest tier.
const SMALL_STARTS: [u8; 16] = {
    let (mut starts, mut across) = ([0; 16], 1);
    while across <= 16 {
        starts[across - 1] = Tier::R16.strips()[across / 8] as u8;
        across += 1;
    }
    starts
};

/// The offsets from a watcher to 32 candidates, with and without their signs.
#[derive(Clone, Copy)]
struct Offsets {
    dx: __m256i,
    dy: __m256i,
    across: __m256i,
    down: __m256i,
}

impl Avx2 {
    /// A word from the top bits of the bytes of two vectors.
    #[inline(always)]
    fn word(self, half: impl Fn(usize) -> __m256i) -> u64 {
        // SAFETY: `self` proves the instructions.
        let (low, high) = unsafe { (_mm256_movemask_epi8(half(0)), _mm256_movemask_epi8(half(1))) };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn all(self, byte: u8) -> __m256i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    /// Looks up each byte of `at` in 16 bytes of `table`. Those from 0x80 up give zero.
    #[inline(always)]
    fn look_up(self, table: &[u8], part: usize, at: __m256i) -> __m256i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load(table, part)), at) }
    }

    /// The offsets within `range`, which is at most `16 * SIXTEENS`.
    #[inline(always)]
    fn within<const SIXTEENS: usize>(self, range: u8, to: Offsets) -> __m256i {
        // SAFETY: `self` proves the instructions.
        unsafe {
            if SIXTEENS == 1 {
                // A disc is symmetric, so its height at the smaller coordinate decides.
                let smaller = _mm256_min_epu8(_mm256_min_epu8(to.across, to.down), self.all(15));
                let height = self.look_up(&DISC_HEIGHTS[usize::from(range)], 0, smaller);
                return _mm256_cmpgt_epi8(height, _mm256_max_epu8(to.across, to.down));
            }
            let beyond = _mm256_set1_epi16(i16::from(range).pow(2) + 1);
            let low = _mm256_unpacklo_epi8(to.across, to.down);
            let high = _mm256_unpackhi_epi8(to.across, to.down);
            _mm256_packs_epi16(
                _mm256_cmpgt_epi16(beyond, _mm256_maddubs_epi16(low, low)),
                _mm256_cmpgt_epi16(beyond, _mm256_maddubs_epi16(high, high)),
            )
        }
    }

    /// The byte of each offset in a mask whose quadrants have `PAIRS` times 32 bytes. Two
    /// shuffles read 32 bytes, and the rest of the place and the signs choose among those.
    #[inline(always)]
    fn shuffled_bytes<const PAIRS: usize>(self, mask: &[MaskLine], to: Offsets) -> __m256i {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let start = if PAIRS == 1 {
                self.look_up(&SMALL_STARTS, 0, _mm256_subs_epu8(to.across, self.all(1)))
            } else {
                self.look_up(&STRIPS[Tier::R32 as usize][0], 0, self.strip(to))
            };
            let at = _mm256_add_epi8(start, to.down);
            let within = if PAIRS == 1 { at } else { _mm256_and_si256(at, self.all(31)) };
            let low = _mm256_add_epi8(within, self.all(0x70));
            let high = _mm256_sub_epi8(within, self.all(16));
            let mut pairs = [at; PAIRS];
            for (pair, bytes) in pairs.iter_mut().enumerate() {
                let mut quadrants = [at; 4];
                for (quadrant, bytes) in quadrants.iter_mut().enumerate() {
                    let number = quadrant * PAIRS + pair;
                    let (line, part) = (&mask[number / 2].0, number % 2 * 2);
                    *bytes = _mm256_or_si256(
                        self.look_up(line, part, low),
                        self.look_up(line, part + 1, high),
                    );
                }
                *bytes = self.choose(&quadrants, to.dx, to.dy);
            }
            match PAIRS {
                1 => pairs[0],
                _ => self.choose(&pairs, _mm256_slli_epi16::<2>(at), _mm256_add_epi8(at, at)),
            }
        }
    }

    /// For each byte, that of the vector whose number has the signs of `ones` and `twos`.
    #[inline(always)]
    fn choose(self, four: &[__m256i], ones: __m256i, twos: __m256i) -> __m256i {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let first = _mm256_blendv_epi8(four[0], four[1], ones);
            _mm256_blendv_epi8(first, _mm256_blendv_epi8(four[2], four[3], ones), twos)
        }
    }

    #[inline(always)]
    fn strip(self, to: Offsets) -> __m256i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm256_and_si256(_mm256_srli_epi16::<3>(to.across), self.all(15)) }
    }

    /// The byte of each offset in a larger mask, which has `PAGES` pages of 128 bytes. It would
    /// take too many shuffles, and gathers are slow on many processors, so each is loaded alone.
    #[inline(always)]
    fn loaded_bytes<const PAGES: usize, const SIXTEENS: usize>(
        self,
        mask: &[MaskLine],
        to: Offsets,
    ) -> __m256i {
        let (mask, [starts, pages]) =
            (mask[..2 * PAGES].as_ptr().cast::<u8>(), &STRIPS[SIXTEENS - 1]);
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            let strip = self.strip(to);
            let at = _mm256_add_epi8(self.look_up(starts, 0, strip), to.down);
            let at = _mm256_and_si256(at, self.all(127));
            let mut page = self.look_up(pages, 0, strip);
            for (signed, step) in [(to.dx, PAGES / 4), (to.dy, PAGES / 2)] {
                let is_negative = _mm256_cmpgt_epi8(self.all(0), signed);
                page = _mm256_or_si256(page, _mm256_and_si256(is_negative, self.all(step as u8)));
            }
            let weights = _mm256_set1_epi16(i16::from_le_bytes([1, 128]));
            let places = std::mem::transmute::<[__m256i; 2], [u16; 32]>([
                _mm256_maddubs_epi16(weights, _mm256_unpacklo_epi8(at, page)),
                _mm256_maddubs_epi16(weights, _mm256_unpackhi_epi8(at, page)),
            ]);
            // Through memory, since a load is quicker than taking a lane out of a vector.
            let (places, mut bytes) = (black_box(&places), [0; 32]);
            for (lane, byte) in bytes.iter_mut().enumerate() {
                let unpacked = lane % 8 + lane / 16 * 8 + lane / 8 % 2 * 16;
                // SAFETY: whatever the offset, `at` is under 128 and `page` under `PAGES`.
                *byte = *mask.add(places[unpacked].into());
            }
            load(&bytes, 0)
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
        for ((columns, &among), seen) in columns.iter().zip(among).zip(seen) {
            let mut word = 0;
            for half in 0..2 {
                // SAFETY: `self` proves the instructions.
                unsafe {
                    let dx = _mm256_sub_epi8(load(&columns.x, half), self.all(viewer.x));
                    let dy = _mm256_sub_epi8(load(&columns.y, half), self.all(viewer.y));
                    let (across, down) = (_mm256_abs_epi8(dx), _mm256_abs_epi8(dy));
                    let to = Offsets { dx, dy, across, down };
                    let bytes = match PAGES {
                        0 => self.all(0),
                        1 => self.shuffled_bytes::<1>(mask, to),
                        4 => self.shuffled_bytes::<4>(mask, to),
                        _ => self.loaded_bytes::<PAGES, SIXTEENS>(mask, to),
                    };
                    let dark = _mm256_and_si256(bytes, self.look_up(&BIT, 0, across));
                    let lit = _mm256_cmpeq_epi8(dark, self.all(0));
                    let lanes = _mm256_and_si256(lit, self.within::<SIXTEENS>(viewer.range, to));
                    word |= u64::from(_mm256_movemask_epi8(lanes) as u32) << (32 * half);
                }
            }
            *seen |= word & among;
        }
    }
}

impl Lanes for Avx2 {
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
        const PAIRED: [u8; 16] = [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15];
        let mut planes = [[0; 64]; 8];
        for (half, words) in words.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: `self` proves the instructions, and only integers are transmuted.
            unsafe {
                let mut rows = [_mm256_broadcastsi128_si256(load(&PAIRED, 0)); 8];
                for (number, row) in rows.iter_mut().enumerate() {
                    let pairs = _mm256_setr_m128i(load(words, number), load(words, number + 8));
                    *row = _mm256_shuffle_epi8(pairs, *row);
                }
                // Three perfect shuffles transpose eight rows of eight pairs of bytes.
                for _ in 0..3 {
                    let old = rows;
                    for number in 0..4 {
                        rows[2 * number] = _mm256_unpacklo_epi16(old[number], old[number + 4]);
                        rows[2 * number + 1] = _mm256_unpackhi_epi16(old[number], old[number + 4]);
                    }
                }
                for (plane, row) in planes.iter_mut().zip(rows) {
                    plane.as_chunks_mut().0[half] = std::mem::transmute::<__m256i, [u8; 32]>(row);
                }
            }
        }
        planes
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], value: u8) -> u64 {
        self.word(
            // SAFETY: `self` proves the instructions.
            #[inline(always)]
            |half| unsafe { _mm256_cmpeq_epi8(load(bytes, half), _mm256_set1_epi8(value as i8)) },
        )
    }

    #[inline(always)]
    fn having(self, bytes: &[u8; 64], bits: u8) -> u64 {
        !self.word(
            // SAFETY: `self` proves the instructions.
            #[inline(always)]
            |half| unsafe {
                let kept = _mm256_and_si256(load(bytes, half), _mm256_set1_epi8(bits as i8));
                _mm256_cmpeq_epi8(kept, _mm256_setzero_si256())
            },
        )
    }

    #[inline(always)]
    fn at_most(self, values: &[u16; 64], limit: u16) -> u64 {
        self.word(
            // SAFETY: `self` proves the instructions.
            #[inline(always)]
            |half| unsafe {
                let limit = _mm256_set1_epi16(limit as i16);
                let test =
                    |part| _mm256_cmpeq_epi16(_mm256_max_epu16(load(values, part), limit), limit);
                _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(
                    test(2 * half),
                    test(2 * half + 1),
                ))
            },
        )
    }

    #[inline(always)]
    fn sum_above<'a>(self, words: impl Iterator<Item = [&'a [u8; 64]; 2]>, limit: u8) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (mut sums, limit) = (self.all(0), self.all(limit));
            for [keys, values] in words {
                for half in 0..2 {
                    let within = _mm256_cmpeq_epi8(_mm256_max_epu8(load(keys, half), limit), limit);
                    let counted = _mm256_andnot_si256(within, load(values, half));
                    sums = _mm256_add_epi64(sums, _mm256_sad_epu8(counted, self.all(0)));
                }
            }
            let two =
                _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as u64
        }
    }

    #[inline(always)]
    fn see(self, viewer: Viewer<'_>, columns: &[Columns], among: &[u64], seen: &mut [u64]) {
        match viewer.tier {
            _ if viewer.mask.is_empty() && viewer.range <= 16 => {
                self.see_pages::<0, 1>(viewer, columns, among, seen)
            }
            _ if viewer.mask.is_empty() => self.see_pages::<0, 4>(viewer, columns, among, seen),
            Tier::R16 => self.see_pages::<1, 1>(viewer, columns, among, seen),
            Tier::R32 => self.see_pages::<4, 2>(viewer, columns, among, seen),
            Tier::R48 => self.see_pages::<8, 3>(viewer, columns, among, seen),
            Tier::R64 => self.see_pages::<16, 4>(viewer, columns, among, seen),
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
