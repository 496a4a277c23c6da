//! [`Caster`] with AVX2, which AVX-512 uses too.

use std::arch::asm;
use std::arch::x86_64::*;
use std::hint::black_box;
use std::mem::transmute;

use super::{Avx2, Avx512};
use crate::bits::bits_of;
use crate::sight::{Caster, MaskLine, Quadrant};
use crate::simd::vector::load;
use crate::simd::vector::shadows::{DIAGONAL, EIGHTS, RADIUS, Shadow, Tables};

impl Avx2 {
    #[inline(always)]
    fn opaque_columns(self, Quadrant { rows, shift, .. }: Quadrant<'_>) -> __m256i {
        let rows = &rows[..RADIUS];
        // SAFETY: `self` proves the instructions.
        unsafe {
            let shift = _mm256_set1_epi64x(shift as i64 & 63);
            let mut fours = [shift; 4];
            for (number, four) in fours.iter_mut().enumerate() {
                *four = _mm256_srlv_epi64(load(rows, number), shift);
            }
            let near = _mm256_blend_epi16::<0x22>(fours[0], _mm256_slli_epi64::<16>(fours[1]));
            let far = _mm256_blend_epi16::<0x22>(fours[2], _mm256_slli_epi64::<16>(fours[3]));
            let all = _mm256_blend_epi32::<0xaa>(near, _mm256_slli_epi64::<32>(far));
            // The watcher's own column blocks nothing.
            _mm256_andnot_si256(_mm256_setr_epi64x(1, 0, 0, 0), all)
        }
    }

    /// The columns and the corners that add a shadow. Leaving out the insides of walls keeps the
    /// lookups to a part of the table that fits in the processor's first cache.
    #[inline(always)]
    fn faces_and_gaps(self, opaque: __m256i, tables: &Tables) -> [__m256i; 2] {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let turned = _mm256_permute4x64_epi64::<0b10_01_00_11>(opaque);
            let before = _mm256_sllv_epi64(turned, _mm256_setr_epi64x(16, 0, 0, 0));
            let between = _mm256_and_si256(_mm256_slli_epi16::<1>(opaque), before);
            let behind = _mm256_slli_epi16::<1>(before);
            let needless = _mm256_or_si256(behind, _mm256_andnot_si256(load(&DIAGONAL, 0), opaque));
            let cutting = _mm256_and_si256(between, load(&tables.cutting_corners, 0));
            let inside = _mm256_and_si256(between, behind);
            [_mm256_andnot_si256(inside, opaque), _mm256_andnot_si256(needless, cutting)]
        }
    }
}

impl Caster for Avx2 {
    #[inline(always)]
    fn nonzero(self, words: &[u64]) -> u64 {
        let mut bits = 0;
        for four in 0..words.len() / 4 {
            // SAFETY: `self` proves the instructions.
            let empty = unsafe {
                let empty = _mm256_cmpeq_epi64(load(words, four), _mm256_setzero_si256());
                _mm256_movemask_pd(_mm256_castsi256_pd(empty))
            };
            bits |= (empty as u64 ^ 15) << (4 * four);
        }
        bits
    }

    #[inline(always)]
    fn high_products(self, one: [u16; 32], other: [u16; 32]) -> [u16; 32] {
        /// The intrinsic is widened and narrowed again if a factor is the same throughout a loop.
        #[inline]
        #[target_feature(enable = "avx2")]
        fn multiply(one: __m256i, other: __m256i) -> __m256i {
            let product;
            // SAFETY: the function has the instruction, which touches only its registers.
            unsafe {
                asm!("vpmulhuw {}, {}, {}", lateout(ymm_reg) product, in(ymm_reg) one, in(ymm_reg) other, options(pure, nomem, nostack, preserves_flags));
            }
            product
        }
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            let first = multiply(load(&one, 0), load(&other, 0));
            transmute::<[__m256i; 2], [u16; 32]>([first, multiply(load(&one, 1), load(&other, 1))])
        }
    }

    #[inline(always)]
    fn cast_small(self, quadrants: [Quadrant<'_>; 4], mask: &mut [MaskLine]) -> bool {
        let tables = Tables::get();
        let cells = tables.cells[..256].as_ptr().cast::<u64>();
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            let zero = _mm256_setzero_si256();
            let (mut entries, mut gaps, mut busy) = ([[zero; 2]; 4], [zero; 4], 0);
            // An address can scale an index by 8, so entries are counted in words.
            let stride = _mm256_set1_epi16(size_of::<[Shadow; EIGHTS]>() as i16 / 8);
            for number in 0..4 {
                let opaque = self.opaque_columns(quadrants[number]);
                let faces;
                [faces, gaps[number]] = self.faces_and_gaps(opaque, tables);
                let near = _mm256_and_si256(faces, _mm256_set1_epi16(0xff));
                let far = _mm256_srli_epi16::<8>(faces);
                entries[number] =
                    [_mm256_mullo_epi16(near, stride), _mm256_mullo_epi16(far, stride)];
                let empty = _mm256_castsi256_pd(_mm256_cmpeq_epi64(gaps[number], zero));
                busy |= (_mm256_movemask_pd(empty) as u64 ^ 15) << (4 * number);
            }
            // Through memory, since a load is quicker than taking a lane out of a vector.
            let entries = transmute::<[[__m256i; 2]; 4], [[u16; 2 * RADIUS]; 4]>(entries);
            let mut dark = [zero; 4];
            for (dark, entries) in dark.iter_mut().zip(black_box(&entries)) {
                // SAFETY: each entry is the start of one of the table's 256 rows of shadows.
                let shadow =
                    |eight: usize| cells.add(entries[eight].into()).cast::<__m256i>().add(eight);
                // Loops this short are unrolled, and one of twice the length is not.
                let (mut near, mut far) = (zero, zero);
                for eight in 0..RADIUS {
                    near = _mm256_or_si256(near, shadow(eight).read());
                }
                for eight in RADIUS..EIGHTS {
                    far = _mm256_or_si256(far, shadow(eight).read());
                }
                *dark = _mm256_or_si256(near, far);
            }
            let gaps = transmute::<[__m256i; 4], [u64; 16]>(gaps);
            for word in bits_of(busy) {
                for bit in bits_of(gaps[word]) {
                    let shadow = load(&tables.corners[word % 4 * 64 + bit].0, 0);
                    dark[word / 4] = _mm256_or_si256(dark[word / 4], shadow);
                }
            }
            let mut any = zero;
            for (number, dark) in dark.into_iter().enumerate() {
                mask[number / 2].0.as_chunks_mut().0[number % 2] =
                    transmute::<__m256i, [u8; 32]>(dark);
                any = _mm256_or_si256(any, dark);
            }
            _mm256_testz_si256(any, any) == 0
        }
    }
}

impl Caster for Avx512 {
    #[inline(always)]
    fn nonzero(self, words: &[u64]) -> u64 {
        self.narrower().nonzero(words)
    }

    #[inline(always)]
    fn high_products(self, one: [u16; 32], other: [u16; 32]) -> [u16; 32] {
        self.narrower().high_products(one, other)
    }

    #[inline(always)]
    fn cast_small(self, quadrants: [Quadrant<'_>; 4], mask: &mut [MaskLine]) -> bool {
        self.narrower().cast_small(quadrants, mask)
    }
}
