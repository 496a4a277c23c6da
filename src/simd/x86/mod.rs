//! [`Lanes`] with AVX2 and AVX-512. This module has the only unsafe code in the library.
//!
//! It is unsafe in two ways. An intrinsic needs its instructions: every one here is reached
//! through an `Avx2` or `Avx512` value, which only `detect` makes. And vectors are moved through
//! pointers: loads come from arrays of the vector's size, and the stores are explained in place.

#![allow(unsafe_code)]

mod unpack;

use std::arch::x86_64::*;

use super::{Columns, Gaze, Lanes, Simd};
use crate::sight::{DISC_HEIGHTS, MaskLine, Tier};
use unpack::Unpack;

/// Declares a level with the features that it needs.
macro_rules! level {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline]
            $(#[target_feature(enable = $feature)])+
            fn compiled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        }
    };
}

level!(Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
level!(Avx512: "avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt");

/// The `index`th vector of `items`.
#[inline(always)]
fn load<V: Copy, T: Copy>(items: &[T], index: usize) -> V {
    let length = size_of::<V>() / size_of::<T>();
    // SAFETY: the slice has the vector's size, and both are plain integers at every use.
    unsafe { items[index * length..][..length].as_ptr().cast::<V>().read_unaligned() }
}

#[inline(always)]
pub(super) fn prefetch(start: *const i8, bytes: usize) {
    for line in 0..bytes.div_ceil(64) {
        // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(64 * line)) }
    }
}

/// `1 << (index % 8)`.
static BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

/// By tier and `|dx| / 8`: where that strip starts within its page, and the page within a quadrant.
static STRIPS: [[[u8; 16]; 2]; 4] = {
    let mut tables = [[[0; 16]; 2]; 4];
    let tiers = [Tier::R16, Tier::R32, Tier::R48, Tier::R64];
    let mut index = 0;
    while index < 4 * 16 {
        let (tier, strip) = (index / 16, index % 16);
        let start = tiers[tier].strips()[strip];
        tables[tier][0][strip] = (start % 128) as u8;
        tables[tier][1][strip] = (start / 128) as u8;
        index += 1;
    }
    tables
};

impl Avx512 {
    /// Looks up each byte of `at` in 16 bytes of `table`.
    #[inline(always)]
    fn look_up(self, table: &[u8], part: usize, at: __m512i) -> __m512i {
        unsafe { _mm512_shuffle_epi8(_mm512_broadcast_i32x4(load(table, part)), at) }
    }

    /// The offsets within a disc of radius up to `16 * SIXTEENS`. A disc is symmetric, so it is
    /// enough to look up its height at the smaller coordinate, which takes a shorter table.
    #[inline(always)]
    fn within<const SIXTEENS: usize>(self, heights: &[u8], across: __m512i, down: __m512i) -> u64 {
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
        gaze: Gaze<'_>,
        columns: &[Columns],
        among: &[u64],
        seen: &mut [u64],
    ) {
        let mask = &gaze.mask[..2 * PAGES];
        let [starts, pages] = &STRIPS[SIXTEENS - 1];
        let heights = &DISC_HEIGHTS[usize::from(gaze.range)];
        unsafe {
            let all = |byte: usize| _mm512_set1_epi8(byte as i8);
            let (x, y) = (all(gaze.x.into()), all(gaze.y.into()));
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
    fn simd(self) -> Simd {
        Simd::Avx512
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        unsafe { Self::compiled(work) }
    }

    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        unsafe { _pdep_u64(bits, places) }
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], value: u8) -> u64 {
        unsafe { _mm512_cmpeq_epi8_mask(load(bytes, 0), _mm512_set1_epi8(value as i8)) }
    }

    #[inline(always)]
    fn having(self, bytes: &[u8; 64], bits: u8) -> u64 {
        unsafe { _mm512_test_epi8_mask(load(bytes, 0), _mm512_set1_epi8(bits as i8)) }
    }

    #[inline(always)]
    fn at_most(self, values: &[u16; 64], limit: u16) -> u64 {
        unsafe {
            let limit = _mm512_set1_epi16(limit as i16);
            u64::from(_mm512_cmple_epu16_mask(load(values, 0), limit))
                | u64::from(_mm512_cmple_epu16_mask(load(values, 1), limit)) << 32
        }
    }

    #[inline(always)]
    fn see(self, gaze: Gaze<'_>, columns: &[Columns], among: &[u64], seen: &mut [u64]) {
        match gaze.tier {
            _ if gaze.mask.is_empty() => self.see_pages::<0, 4>(gaze, columns, among, seen),
            Tier::R16 => self.see_pages::<1, 1>(gaze, columns, among, seen),
            Tier::R32 => self.see_pages::<4, 2>(gaze, columns, among, seen),
            Tier::R48 => self.see_pages::<8, 3>(gaze, columns, among, seen),
            Tier::R64 => self.see_pages::<16, 4>(gaze, columns, among, seen),
        }
    }

    #[inline(always)]
    #[cfg(feature = "record")]
    fn sum_differing(self, items: &[[u32; 64]], one: &[u64], other: &[u64]) -> u32 {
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
    fn append_picked(self, items: &[[u32; 64]], plus: &[u64], minus: &[u64], list: &mut Vec<u32>) {
        self.append(items, plus, minus, list);
    }

    #[inline(always)]
    fn fold_picked<B>(
        self,
        items: &[[u32; 64]],
        plus: &[u64],
        minus: &[u64],
        init: B,
        f: impl FnMut(B, u32) -> B,
    ) -> B {
        self.fold(items, plus, minus, init, f)
    }
}

impl Avx2 {
    /// A word from the top bits of the bytes of two vectors.
    #[inline(always)]
    fn word(self, half: impl Fn(usize) -> __m256i) -> u64 {
        let (low, high) = unsafe { (_mm256_movemask_epi8(half(0)), _mm256_movemask_epi8(half(1))) };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    /// The candidates that a mask of the smallest tier does not block. A shuffle looks up 16
    /// bytes, so larger masks are quicker to read one candidate at a time.
    #[inline(always)]
    fn unblocked(self, mask: &[MaskLine], dx: __m256i, dy: __m256i) -> __m256i {
        unsafe {
            let all = |byte: u8| _mm256_set1_epi8(byte as i8);
            let look_up =
                |table: __m128i, at| _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), at);
            let if_negative = |d, add| _mm256_and_si256(_mm256_cmpgt_epi8(all(0), d), all(add));
            let across = _mm256_abs_epi8(dx);
            let strip = _mm256_and_si256(_mm256_srli_epi16::<3>(across), all(3));
            let starts = const {
                let starts = Tier::R16.strips();
                starts[0] as i32 | (starts[1] as i32) << 8 | (starts[2] as i32) << 16
            };
            let index = _mm256_add_epi8(
                _mm256_add_epi8(look_up(_mm_cvtsi32_si128(starts), strip), _mm256_abs_epi8(dy)),
                _mm256_or_si256(if_negative(dx, 32), if_negative(dy, 64)),
            );
            let mut bytes = all(0);
            for part in 0..8 {
                // Indexes into other parts saturate to 0x80 or more, which reads as zero.
                let within =
                    _mm256_adds_epu8(_mm256_xor_si256(index, all(16 * part as u8)), all(0x70));
                bytes = _mm256_or_si256(bytes, look_up(load(&mask[part / 4].0, part % 4), within));
            }
            _mm256_cmpeq_epi8(_mm256_and_si256(bytes, look_up(load(&BIT, 0), across)), all(0))
        }
    }
}

impl Lanes for Avx2 {
    fn simd(self) -> Simd {
        Simd::Avx2
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        unsafe { Self::compiled(work) }
    }

    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        unsafe { _pdep_u64(bits, places) }
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], value: u8) -> u64 {
        self.word(
            #[inline(always)]
            |half| unsafe { _mm256_cmpeq_epi8(load(bytes, half), _mm256_set1_epi8(value as i8)) },
        )
    }

    #[inline(always)]
    fn having(self, bytes: &[u8; 64], bits: u8) -> u64 {
        !self.word(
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
    fn see(self, gaze: Gaze<'_>, columns: &[Columns], among: &[u64], seen: &mut [u64]) {
        unsafe {
            let (x, y) = (_mm256_set1_epi8(gaze.x as i8), _mm256_set1_epi8(gaze.y as i8));
            let beyond = _mm256_set1_epi16(i16::from(gaze.range).pow(2) + 1);
            for ((columns, &among), seen) in columns.iter().zip(among).zip(seen) {
                let dx = |half| _mm256_sub_epi8(load(&columns.x, half), x);
                let dy = |half| _mm256_sub_epi8(load(&columns.y, half), y);
                let near = among
                    & self.word(
                        #[inline(always)]
                        |half| {
                            let (across, down) =
                                (_mm256_abs_epi8(dx(half)), _mm256_abs_epi8(dy(half)));
                            let test = |pairs| {
                                _mm256_cmpgt_epi16(beyond, _mm256_maddubs_epi16(pairs, pairs))
                            };
                            _mm256_packs_epi16(
                                test(_mm256_unpacklo_epi8(across, down)),
                                test(_mm256_unpackhi_epi8(across, down)),
                            )
                        },
                    );
                *seen |= if gaze.mask.len() == Tier::R16.lines() {
                    near & self.word(
                        #[inline(always)]
                        |half| self.unblocked(gaze.mask, dx(half), dy(half)),
                    )
                } else {
                    gaze.unblocked(columns, near)
                };
            }
        }
    }

    #[inline(always)]
    fn append_picked(self, items: &[[u32; 64]], plus: &[u64], minus: &[u64], list: &mut Vec<u32>) {
        self.append(items, plus, minus, list);
    }

    #[inline(always)]
    fn fold_picked<B>(
        self,
        items: &[[u32; 64]],
        plus: &[u64],
        minus: &[u64],
        init: B,
        f: impl FnMut(B, u32) -> B,
    ) -> B {
        self.fold(items, plus, minus, init, f)
    }
}
