//! [`Unpack`] with AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::{Avx2, Avx512};
use crate::simd::Plain;
use crate::simd::vector::{SET_BITS, Unpack, load};

impl Unpack for Avx512 {
    #[inline(always)]
    unsafe fn write<T: Plain>(self, items: &[T; 64], word: u64, to: *mut T) {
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

impl Unpack for Avx2 {
    #[inline(always)]
    unsafe fn write<T: Plain>(self, items: &[T; 64], word: u64, to: *mut T) {
        // SAFETY: the last store covers places 56 to 63 at the farthest.
        unsafe {
            let mut count = 0;
            for (part, byte) in word.to_le_bytes().into_iter().enumerate() {
                let order = _mm_cvtsi64_si128(i64::from_le_bytes(SET_BITS[usize::from(byte)]));
                let picked =
                    _mm256_permutevar8x32_epi32(load(items, part), _mm256_cvtepu8_epi32(order));
                _mm256_storeu_si256(to.add(count).cast(), picked);
                count += byte.count_ones() as usize;
            }
        }
    }
}
