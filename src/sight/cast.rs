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

    /// A bit for each of `words` that is not 0. They are a multiple of 4, and at most 64.
    #[inline(always)]
    fn nonzero(self, words: &[u64]) -> u64 {
        words.iter().rfold(0, |bits, &word| 2 * bits + u64::from(word != 0))
    }

    /// Writes a mask of the smallest tier, and says whether anything is blocked.
    #[inline(always)]
    fn cast_small(self, quadrants: [Quadrant<'_>; 4], mask: &mut [MaskLine]) -> bool {
        cast::<32, 16, 16, 4>(self, Tier::R16, quadrants, mask)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Caster for Plain {}

/// A line enters a column from its neighbour nearer the watcher in x, from the one nearer in
/// y, or between the two. So a column behind two opaque neighbours adds no shadow, and
/// neither does a corner behind an opaque column: only the faces of walls are visited.
#[inline(always)]
pub(super) fn cast<const SIZE: usize, const LANE: usize, const ROWS: usize, const WORDS: usize>(
    caster: impl Caster,
    tier: Tier,
    quadrants: [Quadrant<'_>; 4],
    mask: &mut [MaskLine],
) -> bool {
    let shadows = Shadows::of(tier);
    let [cells, corners] = shadows.tables::<SIZE>();
    let first_row = u64::MAX >> (64 - LANE);
    let first_column = u64::MAX / first_row;
    let rows_a_word = 64 / LANE;
    const { assert!(WORDS * 64 == ROWS * LANE) };
    let columns = u64::MAX >> (64 - ROWS);
    // Each step is done for all quadrants, so that no load waits for the stores just before it.
    // The loops have no branch, so that they compile to vectors.
    let mut opaque = [[0; WORDS]; 5];
    for (opaque, &Quadrant { rows, second, shift }) in opaque[1..].iter_mut().zip(&quadrants) {
        let first = &rows[..ROWS];
        let second = if LANE > 32 { &second[..ROWS] } else { first };
        for (word, opaque) in opaque.iter_mut().enumerate() {
            let mut packed = 0;
            for part in 0..rows_a_word {
                let row = word * rows_a_word + part;
                let beyond = if LANE > 32 { second[row] << 1 << (63 - shift) } else { 0 };
                packed |= ((first[row] >> shift | beyond) & columns) << (part * LANE);
            }
            // The watcher's own column blocks nothing.
            *opaque = packed & !u64::from(word == 0);
        }
    }
    let mut blockers = [[[0; WORDS]; 2]; 4];
    for (quadrant, [faces, gaps]) in blockers.iter_mut().enumerate() {
        let previous = &opaque.as_flattened()[(quadrant + 1) * WORDS - 1..][..WORDS];
        let opaque = &opaque[quadrant + 1];
        for word in 0..WORDS {
            // No line comes from outside the quadrant.
            let edge = first_row * u64::from(word == 0);
            let beside = opaque[word] << 1 & !first_column;
            let before =
                (opaque[word].unbounded_shl(LANE as u32) | previous[word] >> (64 - LANE)) & !edge;
            faces[word] = opaque[word]
                & !((beside | first_column) & (before | edge))
                & shadows.cutting_cells[word];
            gaps[word] = beside & before & !(before << 1) & shadows.cutting_corners[word];
        }
    }
    let mut any = 0;
    for (quadrant, [faces, gaps]) in blockers.iter().enumerate() {
        let mut dark = [0; SIZE];
        for (table, blockers) in [(cells, faces), (corners, gaps)] {
            let busy = caster.nonzero(blockers);
            any |= busy;
            for word in bits_of(busy) {
                let (mut rest, last) = (blockers[word], 1 << blockers[word].ilog2());
                loop {
                    // Adding a small shadow twice is quicker than a branch that is not foreseen.
                    for _ in 0..if SIZE > 128 { 1 } else { 2 } {
                        let shadow = &table[word * 64 + (rest | last).trailing_zeros() as usize];
                        for byte in 0..SIZE {
                            dark[byte] |= shadow[byte];
                        }
                        rest &= rest.wrapping_sub(1);
                    }
                    if rest == 0 {
                        break;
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
