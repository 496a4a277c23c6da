//! Building a view mask, by uniting the shadows of the opaque columns round a watcher.

use super::shadow::Shadows;
use super::{MaskLine, Tier};
use crate::bits::bits_of;

/// The opaque columns in one quadrant round a watcher, whose own row and column come first.
#[derive(Clone, Copy)]
pub(crate) struct Quadrant<'a> {
    /// A word for each row. The watcher's column is bit `shift`.
    pub(crate) rows: &'a [u64],
    /// For the tiers beyond 32 cells, the next word of each row.
    pub(crate) second: &'a [u64],
    pub(crate) shift: usize,
}

/// A way to build masks. Each gives the same bits.
pub(crate) trait Caster: Copy {
    /// The upper half of each product. Compilers do not find the one instruction for it.
    #[inline(always)]
    fn high_products(self, one: [u16; 32], other: [u16; 32]) -> [u16; 32] {
        std::array::from_fn(|lane| ((u32::from(one[lane]) * u32::from(other[lane])) >> 16) as u16)
    }

    /// Writes a mask of the smallest tier, and says whether anything is blocked.
    #[inline(always)]
    fn cast_small(self, quadrants: [Quadrant<'_>; 4], mask: &mut [MaskLine]) -> bool {
        cast::<32, 16, 16>(Tier::R16, quadrants, mask)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Caster for Plain {}

/// A line enters a column from its neighbour nearer the watcher in x, from the one nearer in
/// y, or between the two. So a column behind two opaque neighbours adds no shadow, and
/// neither does a corner behind an opaque column: only the faces of walls are visited.
#[inline(always)]
pub(super) fn cast<const SIZE: usize, const LANE: usize, const ROWS: usize>(
    tier: Tier,
    quadrants: [Quadrant<'_>; 4],
    mask: &mut [MaskLine],
) -> bool {
    let shadows = Shadows::of(tier);
    let [cells, corners] = shadows.tables::<SIZE>();
    let first_row = u64::MAX >> (64 - LANE);
    let first_column = u64::MAX / first_row;
    let rows_a_word = 64 / LANE;
    let words = ROWS / rows_a_word;
    let columns = u64::MAX >> (64 - ROWS);
    let mut any = 0;
    for (quadrant, &Quadrant { rows, second, shift }) in quadrants.iter().enumerate() {
        let first = &rows[..ROWS];
        let second = if LANE > 32 { &second[..ROWS] } else { first };
        let mut opaque = [0; ROWS];
        for row in 0..ROWS {
            let beyond = if LANE > 32 { second[row] << 1 << (63 - shift) } else { 0 };
            opaque[row / rows_a_word] |=
                ((first[row] >> shift | beyond) & columns) << (row % rows_a_word * LANE);
        }
        // The watcher's own column blocks nothing.
        opaque[0] &= !1;
        let (mut faces, mut gaps) = ([0; ROWS], [0; ROWS]);
        for word in 0..words {
            // No line comes from outside the quadrant.
            let (previous, edge) = if word == 0 { (0, first_row) } else { (opaque[word - 1], 0) };
            let beside = opaque[word] << 1 & !first_column;
            let before = opaque[word].unbounded_shl(LANE as u32) | previous >> (64 - LANE);
            faces[word] = opaque[word]
                & !((beside | first_column) & (before | edge))
                & shadows.cutting_cells[word];
            gaps[word] = beside & before & !(before << 1) & shadows.cutting_corners[word];
        }
        let mut dark = [0; SIZE];
        for (table, blockers) in [(cells, &faces), (corners, &gaps)] {
            let busy =
                (0..words).fold(0, |busy, word| busy | u64::from(blockers[word] != 0) << word);
            any |= busy;
            for word in bits_of(busy) {
                for bit in bits_of(blockers[word]) {
                    let shadow = &table[word * 64 + bit];
                    for byte in 0..SIZE {
                        dark[byte] |= shadow[byte];
                    }
                }
            }
        }
        for (part, bytes) in dark.as_chunks::<32>().0.iter().enumerate() {
            let at = quadrant * SIZE + part * 32;
            mask[at / 64].0[at % 64..][..32].copy_from_slice(bytes);
        }
    }
    any != 0
}
