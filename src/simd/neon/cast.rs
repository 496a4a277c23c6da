//! [`Caster`] with NEON. A quadrant takes two vectors, of eight rows each.

use std::arch::aarch64::*;
use std::hint::black_box;
use std::mem::transmute;

use super::level::{Neon, quarters};
use crate::bits::bits_of;
use crate::sight::{Caster, MaskLine, Quadrant};
use crate::simd::vector::load;
use crate::simd::vector::shadows::{DIAGONAL, EIGHTS, RADIUS, Shadow, Tables};

impl Neon {
    #[inline(always)]
    fn opaque_columns(self, Quadrant { rows, shift, .. }: Quadrant<'_>) -> [uint64x2_t; 2] {
        let rows = &rows[..RADIUS];
        // SAFETY: `self` proves the instructions.
        unsafe {
            let shift = vdupq_n_s64(-(shift as i64));
            let half = |half: usize| {
                let [a, b, c, d] = quarters(|four| vshlq_u64(load(rows, 2 * four + half), shift));
                vsliq_n_u64::<32>(vsliq_n_u64::<16>(a, b), vsliq_n_u64::<16>(c, d))
            };
            // The watcher's own column blocks nothing.
            [vbicq_u64(half(0), load(&[1u64, 0], 0)), half(1)]
        }
    }

    /// The columns and the corners that add a shadow, which leaves out the insides of walls.
    #[inline(always)]
    fn faces_and_gaps(self, opaque: [uint64x2_t; 2], tables: &Tables) -> [[uint16x8_t; 2]; 2] {
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            let turned = vextq_u64::<1>(opaque[1], opaque[0]);
            let before = [
                vshlq_u64(turned, transmute::<[i64; 2], int64x2_t>([16, 0])),
                vextq_u64::<1>(opaque[0], opaque[1]),
            ];
            let [mut faces, mut gaps] = [[vdupq_n_u16(0); 2]; 2];
            for half in 0..2 {
                let opaque = vreinterpretq_u16_u64(opaque[half]);
                let before = vreinterpretq_u16_u64(before[half]);
                let between = vandq_u16(vshlq_n_u16::<1>(opaque), before);
                let behind = vshlq_n_u16::<1>(before);
                let needless = vorrq_u16(behind, vbicq_u16(opaque, load(&DIAGONAL, half)));
                let cutting = vandq_u16(between, load(&tables.cutting_corners, half));
                faces[half] = vbicq_u16(opaque, vandq_u16(between, behind));
                gaps[half] = vbicq_u16(cutting, needless);
            }
            [faces, gaps]
        }
    }

    #[inline(always)]
    fn darken(self, dark: &mut [uint8x16_t; 2], shadow: &Shadow) {
        for (half, dark) in dark.iter_mut().enumerate() {
            // SAFETY: `self` proves the instructions.
            *dark = unsafe { vorrq_u8(*dark, load(&shadow.0, half)) };
        }
    }
}

impl Caster for Neon {
    #[inline(always)]
    fn high_products(self, one: [u16; 32], other: [u16; 32]) -> [u16; 32] {
        // SAFETY: `self` proves the instructions, and only integers are transmuted.
        unsafe {
            transmute::<[uint16x8_t; 4], [u16; 32]>(quarters(
                #[inline(always)]
                |quarter| {
                    let (one, other) = (load(&one, quarter), load(&other, quarter));
                    let low = vmull_u16(vget_low_u16(one), vget_low_u16(other));
                    let high = vmull_high_u16(one, other);
                    vuzp2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high))
                },
            ))
        }
    }

    #[inline(always)]
    fn cast_small(self, quadrants: [Quadrant<'_>; 4], mask: &mut [MaskLine]) -> bool {
        let (tables, mask) = (Tables::get(), &mut mask[..2]);
        let cells = &tables.cells[..256];
        let mut any = self.all(0);
        for (number, &quadrant) in quadrants.iter().enumerate() {
            let [faces, gaps] = self.faces_and_gaps(self.opaque_columns(quadrant), tables);
            // SAFETY: only integers are transmuted.
            let (faces, gaps) = unsafe {
                let faces = transmute::<[uint16x8_t; 2], [u8; 2 * RADIUS]>(faces);
                (faces, transmute::<[uint16x8_t; 2], [u64; 4]>(gaps))
            };
            // Through memory, since a load is quicker than taking a lane out of a vector.
            let faces = black_box(&faces);
            // Loops this short are unrolled, and one of twice the length is not.
            let [mut dark, mut far] = [[self.all(0); 2]; 2];
            for row in 0..RADIUS {
                self.darken(&mut dark, &cells[usize::from(faces[2 * row])][row]);
            }
            for row in 0..EIGHTS - RADIUS {
                self.darken(&mut far, &cells[usize::from(faces[2 * row + 1])][RADIUS + row]);
            }
            if gaps != [0; 4] {
                for (word, gaps) in gaps.into_iter().enumerate() {
                    for bit in bits_of(gaps) {
                        self.darken(&mut dark, &tables.corners[word * 64 + bit]);
                    }
                }
            }
            for half in 0..2 {
                // SAFETY: `self` proves the instructions, and only integers are transmuted.
                unsafe {
                    let dark = vorrq_u8(dark[half], far[half]);
                    mask[number / 2].0.as_chunks_mut().0[number % 2 * 2 + half] =
                        transmute::<uint8x16_t, [u8; 16]>(dark);
                    any = vorrq_u8(any, dark);
                }
            }
        }
        // SAFETY: `self` proves the instructions.
        unsafe { vmaxvq_u32(vreinterpretq_u32_u8(any)) != 0 }
    }
}
