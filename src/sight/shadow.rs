//! The line rule turned inside out: for each blocker, the offsets whose lines it cuts.

use std::sync::OnceLock;

use super::{Crossing, DISC_HEIGHTS, Tier, crossings};

/// The shadows within one quadrant, each laid out as that quadrant of a mask.
///
/// A blocker at `(across, down)` has the number `down * lane + across`, which is also its bit
/// when rows of `lane` bits are packed into words.
pub(crate) struct Shadows {
    bytes: Vec<u8>,
    /// Where the shadows of cells start: at a cache line.
    cells: usize,
    /// Where those of corners start. A cell's corner is the one that faces the watcher.
    corners: usize,
    /// The cells that cut a line, as packed rows.
    pub(super) cutting_cells: [u64; 64],
    /// The corners that do.
    pub(crate) cutting_corners: [u64; 64],
}

/// The bits that a packed row takes.
pub(super) const fn lane(tier: Tier) -> usize {
    tier.radius().next_power_of_two()
}

impl Shadows {
    pub(crate) fn of(tier: Tier) -> &'static Self {
        static TABLES: [OnceLock<Shadows>; 4] = [const { OnceLock::new() }; 4];
        TABLES[tier as usize].get_or_init(|| Self::new(tier))
    }

    fn new(tier: Tier) -> Self {
        let (radius, size) = (tier.radius(), tier.quadrant_bytes());
        let table = radius * lane(tier) * size;
        let mut bytes = vec![0; 2 * table + 64];
        let cells = bytes.as_ptr().addr().wrapping_neg() % 64;
        let (corners, mut blockers) = (cells + table, [[0; 64]; 2]);
        for across in 0..=radius as i32 {
            for down in 0..i32::from(DISC_HEIGHTS[radius][across as usize]) {
                let (byte, bit) = (tier.byte_of(across, down), 1 << (across % 8));
                for Crossing { column, touched } in crossings((0, 0), (across, down)) {
                    let blocker = column.1 as usize * lane(tier) + column.0 as usize;
                    let tables = [(cells, column != (across, down)), (corners, touched.is_some())];
                    for ((start, cuts), cutting) in tables.into_iter().zip(&mut blockers) {
                        if cuts {
                            bytes[start + blocker * size + byte] |= bit;
                            cutting[blocker / 64] |= 1 << (blocker % 64);
                        }
                    }
                }
            }
        }
        let [cutting_cells, cutting_corners] = blockers;
        Self { bytes, cells, corners, cutting_cells, cutting_corners }
    }

    /// The shadows of cells and of corners. `SIZE` is the tier's bytes a quadrant.
    #[inline(always)]
    pub(crate) fn tables<const SIZE: usize>(&self) -> [&[[u8; SIZE]]; 2] {
        [self.cells, self.corners].map(|start| self.bytes[start..].as_chunks().0)
    }
}
