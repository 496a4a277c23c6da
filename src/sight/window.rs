//! Building view masks: the opaque columns round a square of cells, and the shadows they cast.

use super::shadow::{Shadows, lane};
use super::{MaskLine, Tier};
use crate::bits::bits_of;
use crate::map::{Channel, CrossLayer, Map, Plane};

/// A square of columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) side: usize,
}

/// The opaque columns, for lines between two layers, within `radius` of a square.
///
/// It knows nothing of floors that cover an end of the line, or of isolated layers.
pub(super) struct Window {
    square: Square,
    radius: usize,
    tier: Tier,
    /// For each quadrant, its rows outwards from the square's far edge, each read outwards too.
    /// Rows of more than 64 columns have their second words after all the first ones. Empty if
    /// nothing is opaque.
    rows: Vec<u64>,
}

impl Window {
    /// `radius` is at most that of `tier`.
    pub(super) fn new(
        map: &Map,
        square: Square,
        layers: [u8; 2],
        tier: Tier,
        radius: usize,
    ) -> Self {
        let width = square.side + radius;
        debug_assert!(width <= if lane(tier) <= 32 { 64 } else { 128 });
        let (low, high) = (layers[0].min(layers[1]), layers[0].max(layers[1]));
        let opaque = |x, y| opaque_row(map, x, y, low, high);
        let height = square.side + tier.radius();
        let mut rows = vec![0; 4 * height * lane(tier).div_ceil(32)];
        let wanted = u128::MAX >> (128 - width);
        for down in -(radius as i32)..width as i32 {
            let y = square.y + down;
            let from_west = opaque(square.x - radius as i32, y);
            let east =
                if width + radius <= 128 { from_west >> radius } else { opaque(square.x, y) };
            let sides = [east & wanted, (from_west << (128 - width)).reverse_bits()];
            for quadrant in 0..4 {
                let outwards = if quadrant < 2 { down } else { square.side as i32 - 1 - down };
                let Ok(outwards) = usize::try_from(outwards) else { continue };
                let (at, bits) = (quadrant * height + outwards, sides[quadrant % 2]);
                rows[at] = bits as u64;
                if let Some(second) = rows.get_mut(4 * height + at) {
                    *second = (bits >> 64) as u64;
                }
            }
        }
        if rows.iter().all(|&row| row == 0) {
            rows = Vec::new();
        }
        Self { square, radius, tier, rows }
    }

    pub(super) fn is_clear(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.rows
    }

    /// Writes the mask of a column in the square, and says whether anything is blocked.
    #[inline(always)]
    pub(super) fn build(&self, x: i32, y: i32, mask: &mut [MaskLine]) -> bool {
        if self.is_clear() {
            mask.fill(MaskLine::CLEAR);
            return false;
        }
        let (x, y) = ((x - self.square.x) as usize, (y - self.square.y) as usize);
        match self.tier {
            Tier::R16 => self.cast::<32, 16, 16>(x, y, mask),
            Tier::R32 => self.cast::<128, 32, 32>(x, y, mask),
            Tier::R48 => self.cast::<256, 64, 48>(x, y, mask),
            Tier::R64 => self.cast::<512, 64, 64>(x, y, mask),
        }
    }

    /// A line enters a column from its neighbour nearer the watcher in x, from the one nearer in
    /// y, or between the two. So a column behind two opaque neighbours adds no shadow, and
    /// neither does a corner behind an opaque column: only the faces of walls are visited.
    #[inline(always)]
    fn cast<const SIZE: usize, const LANE: usize, const ROWS: usize>(
        &self,
        x: usize,
        y: usize,
        mask: &mut [MaskLine],
    ) -> bool {
        let shadows = Shadows::of(self.tier);
        let [cells, corners] = shadows.tables::<SIZE>();
        let first_row = u64::MAX >> (64 - LANE);
        let first_column = u64::MAX / first_row;
        let (rows_a_word, height) = (64 / LANE, self.square.side + ROWS);
        let words = ROWS / rows_a_word;
        let columns = u64::MAX >> (64 - self.radius);
        let mut any = 0;
        for quadrant in 0..4 {
            let shift = if quadrant % 2 == 0 { x } else { self.square.side - 1 - x };
            let start = quadrant * height + if quadrant < 2 { y } else { self.square.side - 1 - y };
            let first = &self.rows[start..][..ROWS];
            let second = if LANE > 32 { &self.rows[4 * height + start..][..ROWS] } else { first };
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
                let (previous, edge) =
                    if word == 0 { (0, first_row) } else { (opaque[word - 1], 0) };
                let beside = opaque[word] << 1 & !first_column;
                let before = opaque[word].unbounded_shl(LANE as u32) | previous >> (64 - LANE);
                faces[word] = opaque[word]
                    & !((beside | first_column) & (before | edge))
                    & shadows.disc[word];
                gaps[word] = beside & before & !(before << 1) & shadows.disc[word];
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
}

/// Which of 128 columns, from `x` eastwards, stop sight between layers `low` and `high`.
fn opaque_row(map: &Map, x: i32, y: i32, low: u8, high: u8) -> u128 {
    let top_down = map.cross_layer(Channel::SIGHT) == CrossLayer::TopDown;
    let (mut opaque, mut decided) = (0, 0);
    for layer in (low..=high.min(map.top_layer())).rev() {
        opaque |= map.row_bits(Plane::BlocksSight, x, y, layer) & !decided;
        if top_down && layer > low {
            decided |= map.row_bits(Plane::Present, x, y, layer);
        }
    }
    opaque
}
