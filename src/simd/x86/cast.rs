//! Building masks of the smallest tier, by looking up the shadow of eight columns at a time. That
//! has no branch to foresee, and costs little more than fetching a cached mask from memory.

use std::arch::asm;
use std::arch::x86_64::*;
use std::array::from_fn;
use std::hint::black_box;
use std::mem::transmute;
use std::sync::OnceLock;

use super::vectors::load;
use super::{Avx2, Avx512};
use crate::bits::bits_of;
use crate::sight::{Caster, MaskLine, Quadrant, Shadows, Tier};

const RADIUS: usize = Tier::R16.radius();
/// The runs of eight columns in a quadrant, less the last, which lies outside the disc.
const EIGHTS: usize = 2 * RADIUS - 1;

/// A vector holds a quadrant as 16 rows of 16 columns. This is the lane of a row, and the row of
/// a lane.
const fn transposed(number: usize) -> usize {
    number % 4 * 4 + number / 4
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Shadow([u8; Tier::R16.quadrant_bytes()]);

struct Tables {
    /// By which of eight columns are opaque, and by where those are. The other way round, the
    /// commonest entries would all fall into one set of the processor's cache.
    cells: Vec<[Shadow; EIGHTS]>,
    /// By bit of a quadrant's vector.
    corners: [Shadow; RADIUS * RADIUS],
    cutting_corners: [u16; RADIUS],
}

impl Tables {
    fn new() -> Self {
        let shadows = Shadows::of(Tier::R16);
        let [cells, corners] = shadows.tables::<32>();
        let united = |opaque: u64, eight: usize| {
            let cells = &cells[transposed(eight % RADIUS) * RADIUS + eight / RADIUS * 8..];
            Shadow(from_fn(|byte| bits_of(opaque).fold(0, |dark, at| dark | cells[at][byte])))
        };
        let cutting = |row: usize| (shadows.cutting_corners[row / 4] >> (row % 4 * RADIUS)) as u16;
        Self {
            cells: (0..256).map(|opaque| from_fn(|eight| united(opaque, eight))).collect(),
            corners: from_fn(|bit| Shadow(corners[transposed(bit / 16) * RADIUS + bit % 16])),
            cutting_corners: from_fn(|lane| cutting(transposed(lane))),
        }
    }
}

/// The corners on the diagonal, which alone can cut the line to their own column.
const DIAGONAL: [u16; RADIUS] = {
    let (mut lanes, mut row) = ([0; RADIUS], 0);
    while row < RADIUS {
        lanes[transposed(row)] = 1 << row;
        row += 1;
    }
    lanes
};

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
        static TABLES: OnceLock<Tables> = OnceLock::new();
        let tables = TABLES.get_or_init(Tables::new);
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
    fn high_products(self, one: [u16; 32], other: [u16; 32]) -> [u16; 32] {
        self.narrower().high_products(one, other)
    }

    #[inline(always)]
    fn cast_small(self, quadrants: [Quadrant<'_>; 4], mask: &mut [MaskLine]) -> bool {
        self.narrower().cast_small(quadrants, mask)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::simd::Portable;

    #[test]
    fn looking_up_shadows_gives_the_masks_of_the_plain_walk() {
        let Some(avx2) = Avx2::detect() else { return };
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..600 {
            // From three quarters of the columns opaque to one in 256.
            let mut row = || match round % 9 {
                0 => dice.next_u64() | dice.next_u64(),
                thinning => (0..thinning).fold(u64::MAX, |row, _| row & dice.next_u64()),
            };
            let rows: [[u64; RADIUS]; 4] = from_fn(|_| from_fn(|_| row()));
            let quadrants = from_fn(|number| Quadrant {
                rows: &rows[number],
                second: &[],
                shift: (round + 7 * number) % 32,
            });
            let [mut quick, mut plain] = [[MaskLine::CLEAR; 2]; 2];
            let blocks = avx2.cast_small(quadrants, &mut quick);
            assert_eq!(blocks, Portable.cast_small(quadrants, &mut plain), "round {round}");
            assert_eq!(quick.map(|line| line.0), plain.map(|line| line.0), "round {round}");
        }
    }
}
