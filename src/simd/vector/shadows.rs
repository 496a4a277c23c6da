//! Masks of the smallest tier are built by looking up the shadow of eight columns at a time. That
//! has no branch to foresee, and costs little more than fetching a cached mask from memory.

use std::array::from_fn;
use std::sync::OnceLock;

use crate::bits::bits_of;
use crate::sight::{Shadows, Tier};

pub(in crate::simd) const RADIUS: usize = Tier::R16.radius();
/// The runs of eight columns in a quadrant, less the last, which lies outside the disc.
pub(in crate::simd) const EIGHTS: usize = 2 * RADIUS - 1;

/// A quadrant is held as 16 lanes, each a row of 16 columns. This is the lane of a row, and the row of
/// a lane.
const fn transposed(number: usize) -> usize {
    number % 4 * 4 + number / 4
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(in crate::simd) struct Shadow(pub(in crate::simd) [u8; Tier::R16.quadrant_bytes()]);

pub(in crate::simd) struct Tables {
    /// By which of eight columns are opaque, and by where those are. The other way round, the
    /// commonest entries would all fall into one set of the processor's cache.
    pub(in crate::simd) cells: Vec<[Shadow; EIGHTS]>,
    /// By bit of a quadrant's vector.
    pub(in crate::simd) corners: [Shadow; RADIUS * RADIUS],
    pub(in crate::simd) cutting_corners: [u16; RADIUS],
}

impl Tables {
    #[inline(always)]
    pub(in crate::simd) fn get() -> &'static Self {
        static TABLES: OnceLock<Tables> = OnceLock::new();
        TABLES.get_or_init(Self::new)
    }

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
pub(in crate::simd) const DIAGONAL: [u16; RADIUS] = {
    let (mut lanes, mut row) = ([0; RADIUS], 0);
    while row < RADIUS {
        lanes[transposed(row)] = 1 << row;
        row += 1;
    }
    lanes
};
