//! [`Lanes`] and [`Unpack`] with NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::level::{Neon, quarters};
use crate::simd::vector::{SET_BITS, Unpack, load};
use crate::simd::{Columns, Lanes, Picked, Plain, Viewer};

/// By byte: the places of the bytes of the items that it picks from eight.
static PICKED_BYTES: [[u8; 32]; 256] = {
    let mut table = [[0; 32]; 256];
    let mut index = 0;
    while index < 256 * 32 {
        let (byte, place) = (index / 32, index % 32);
        table[byte][place] = SET_BITS[byte][place / 4] * 4 + place as u8 % 4;
        index += 1;
    }
    table
};

impl Neon {
    /// For each byte of `word`, how many bits are set in the bytes below it.
    #[inline(always)]
    fn bits_below(self, word: u64) -> u64 {
        // SAFETY: `self` proves the instructions.
        let counts = unsafe { vget_lane_u64::<0>(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(word)))) };
        counts.wrapping_mul(0x0101_0101_0101_0100)
    }
}

impl Unpack for Neon {
    #[inline(always)]
    unsafe fn write<T: Plain>(self, items: &[T; 64], word: u64, to: *mut T) {
        let earlier = self.bits_below(word);
        for part in 0..8 {
            let [byte, earlier] = [word, earlier].map(|it| usize::from((it >> (8 * part)) as u8));
            let (eight, places) = (load(items, part), &PICKED_BYTES[byte]);
            // SAFETY: the last store covers places 56 to 63 at the farthest.
            unsafe {
                let to = to.add(earlier).cast::<u8>();
                vst1q_u8(to, vqtbl2q_u8(eight, load(places, 0)));
                vst1q_u8(to.add(16), vqtbl2q_u8(eight, load(places, 1)));
            }
        }
    }
}

impl Lanes for Neon {
    /// Each half of each byte of `places` has a lane, which fetches its own bits and places them
    /// in four rounds.
    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        const LOW: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        // SAFETY: `self` proves the instructions.
        unsafe {
            let (low, below) = (vcreate_u8(places & LOW), vcreate_u8(self.bits_below(places)));
            let mut places = vcombine_u8(low, vcreate_u8(places & !LOW));
            let below = vcombine_u8(below, vadd_u8(below, vcnt_u8(low)));
            let bits = vcombine_u8(vcreate_u8(bits), vcreate_u8(bits >> 4));
            // Four bits lie within one byte of `bits`, or of `bits >> 4`.
            let from_shifted = vshlq_n_u8::<1>(vandq_u8(below, self.all(4)));
            let byte = vqtbl1q_u8(bits, vsraq_n_u8::<3>(from_shifted, below));
            let own = vshlq_u8(byte, vnegq_s8(vreinterpretq_s8_u8(vandq_u8(below, self.all(3)))));
            let mut placed = self.all(0);
            for round in 0..4 {
                let rest = vandq_u8(places, vsubq_u8(places, self.all(1)));
                let is_set = vtstq_u8(own, self.all(1 << round));
                placed = vorrq_u8(placed, vandq_u8(veorq_u8(places, rest), is_set));
                places = rest;
            }
            let placed = vreinterpretq_u64_u8(placed);
            vgetq_lane_u64::<0>(placed) | vgetq_lane_u64::<1>(placed)
        }
    }

    #[inline(always)]
    fn split(self, words: &[u64; 64]) -> [[u8; 64]; 8] {
        let mut planes = [[0; 64]; 8];
        for (quarter, words) in words.as_chunks::<16>().0.iter().enumerate() {
            // SAFETY: `self` proves the instructions, each load reads eight of the 16 words, and
            // only integers are transmuted.
            unsafe {
                // Each vector gets every fourth byte, and so two planes in turn.
                let [first, second] = transmute::<[uint8x16x4_t; 2], [[uint8x16_t; 4]; 2]>([
                    vld4q_u8(words.as_ptr().cast()),
                    vld4q_u8(words[8..].as_ptr().cast()),
                ]);
                for number in 0..4 {
                    let both = vuzpq_u8(first[number], second[number]);
                    planes[number].as_chunks_mut().0[quarter] =
                        transmute::<uint8x16_t, [u8; 16]>(both.0);
                    planes[number + 4].as_chunks_mut().0[quarter] =
                        transmute::<uint8x16_t, [u8; 16]>(both.1);
                }
            }
        }
        planes
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], value: u8) -> u64 {
        self.word(
            #[inline(always)]
            // SAFETY: `self` proves the instructions.
            |quarter| unsafe { vceqq_u8(load(bytes, quarter), self.all(value)) },
        )
    }

    #[inline(always)]
    fn having(self, bytes: &[u8; 64], bits: u8) -> u64 {
        self.word(
            #[inline(always)]
            // SAFETY: `self` proves the instructions.
            |quarter| unsafe { vtstq_u8(load(bytes, quarter), self.all(bits)) },
        )
    }

    #[inline(always)]
    fn at_most(self, values: &[u16; 64], limit: u16) -> u64 {
        self.word(
            #[inline(always)]
            // SAFETY: `self` proves the instructions.
            |quarter| unsafe {
                let test =
                    |part| vreinterpretq_u8_u16(vcleq_u16(load(values, part), vdupq_n_u16(limit)));
                vuzp1q_u8(test(2 * quarter), test(2 * quarter + 1))
            },
        )
    }

    #[inline(always)]
    fn distances(self, columns: &Columns, x: u8, y: u8) -> [u16; 64] {
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            transmute::<[[uint16x8_t; 2]; 4], [u16; 64]>(quarters(
                #[inline(always)]
                |quarter| {
                    let dx = vabdq_u8(load(&columns.x, quarter), self.all(x));
                    let dy = vabdq_u8(load(&columns.y, quarter), self.all(y));
                    let (low_dx, low_dy) = (vget_low_u8(dx), vget_low_u8(dy));
                    [
                        vmlal_u8(vmull_u8(low_dx, low_dx), low_dy, low_dy),
                        vmlal_high_u8(vmull_high_u8(dx, dx), dy, dy),
                    ]
                },
            ))
        }
    }

    #[inline(always)]
    fn see(self, viewer: Viewer<'_>, columns: &[Columns], among: &[u64], seen: &mut [u64]) {
        self.see_tier(viewer, columns, among, seen);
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
