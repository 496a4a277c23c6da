//! The proof that this processor has NEON, and its vectors.

use std::arch::aarch64::*;

use crate::simd::Plain;
use crate::simd::vector::{BIT, load};

// SAFETY: a vector of integers.
unsafe impl Plain for uint8x16_t {}
// SAFETY: vectors of integers.
unsafe impl Plain for uint8x16x2_t {}
// SAFETY: vectors of integers.
unsafe impl Plain for uint8x16x3_t {}
// SAFETY: vectors of integers.
unsafe impl Plain for uint8x16x4_t {}
// SAFETY: a vector of integers.
unsafe impl Plain for uint16x8_t {}
// SAFETY: a vector of integers.
unsafe impl Plain for uint64x2_t {}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    /// The lanes of a word are taken to be in the order of its bytes in memory.
    pub(crate) fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn all(self, byte: u8) -> uint8x16_t {
        // SAFETY: `self` proves the instructions.
        unsafe { vdupq_n_u8(byte) }
    }

    /// A word from the bytes of four vectors, each with all its bits set or none. No instruction
    /// gathers bits, so each byte keeps the one of its place, and neighbours are added.
    #[inline(always)]
    pub(super) fn word(self, quarter: impl Fn(usize) -> uint8x16_t) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            let [a, b, c, d] = quarters(
                #[inline(always)]
                |number| vandq_u8(quarter(number), load(&BIT, 0)),
            );
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
    }
}

/// A value for each 16 of 64 lanes. Unlike `from_fn` it leaves no loop or call behind.
#[inline(always)]
pub(super) fn quarters<T>(value: impl Fn(usize) -> T) -> [T; 4] {
    [value(0), value(1), value(2), value(3)]
}
