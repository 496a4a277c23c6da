//! Building view masks: the opaque columns round a square of cells, and the shadows they cast.

use super::shadow::{Shadows, lane};
use super::{MaskLine, Tier};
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
    /// Rows from north to south, read eastwards from the square's west edge and westwards from
    /// its east edge. Empty if nothing is opaque.
    rows: Vec<[u128; 2]>,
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
        let wanted = u128::MAX >> (128 - width);
        let mut rows: Vec<[u128; 2]> = (square.y - radius as i32..square.y + width as i32)
            .map(|y| {
                let from_west = opaque(square.x - radius as i32, y);
                let east =
                    if width + radius <= 128 { from_west >> radius } else { opaque(square.x, y) };
                [east & wanted, (from_west << (128 - width)).reverse_bits()]
            })
            .collect();
        if rows.iter().all(|&row| row == [0, 0]) {
            rows = Vec::new();
        }
        Self { square, radius, tier, rows }
    }

    pub(super) fn is_clear(&self) -> bool {
        self.rows.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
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
            Tier::R16 => self.cast::<32, 16>(x, y, mask),
            Tier::R32 => self.cast::<128, 32>(x, y, mask),
            Tier::R48 => self.cast::<256, 64>(x, y, mask),
            Tier::R64 => self.cast::<512, 64>(x, y, mask),
        }
    }

    /// A line enters a column from its neighbour nearer the watcher in x, from the one nearer in
    /// y, or between the two. So a column behind two opaque neighbours adds no shadow, and
    /// neither does a corner behind an opaque column: only the faces of walls are visited.
    #[inline(always)]
    fn cast<const SIZE: usize, const LANE: usize>(
        &self,
        x: usize,
        y: usize,
        mask: &mut [MaskLine],
    ) -> bool {
        let shadows = Shadows::of(self.tier);
        let [cells, corners] = shadows.tables::<SIZE>();
        let first_row = u64::MAX >> (64 - LANE);
        let first_column = u64::MAX / first_row;
        let rows_a_word = 64 / LANE;
        let columns = u64::MAX >> (64 - self.radius);
        let mut any = 0;
        for quadrant in 0..4 {
            let (side, north) = (quadrant & 1, quadrant >= 2);
            let shift = if side == 0 { x } else { self.square.side - 1 - x };
            let row = |down: usize| {
                let index = if north { self.radius + y - down } else { self.radius + y + down };
                let bits = self.rows[index][side];
                columns & if LANE <= 32 { bits as u64 >> shift } else { (bits >> shift) as u64 }
            };
            let mut dark = [0; SIZE];
            let mut previous = 0u64;
            for word in 0..self.radius.div_ceil(rows_a_word) {
                let mut opaque = 0;
                for part in 0..rows_a_word {
                    opaque |= row(word * rows_a_word + part) << (part * LANE);
                }
                // The watcher's own column blocks nothing, and no line comes from outside.
                let (own, edge) = if word == 0 { (1, first_row) } else { (0, 0) };
                opaque &= !own;
                let beside = opaque << 1 & !first_column;
                let before = opaque.unbounded_shl(LANE as u32) | previous >> (64 - LANE);
                let faces = opaque & !((beside | first_column) & (before | edge));
                let gaps = beside & before & !(before << 1);
                for (table, bits) in [(cells, faces), (corners, gaps)] {
                    let mut bits = bits & shadows.disc[word];
                    any |= bits;
                    while bits != 0 {
                        let shadow = &table[word * 64 + bits.trailing_zeros() as usize];
                        for byte in 0..SIZE {
                            dark[byte] |= shadow[byte];
                        }
                        bits &= bits - 1;
                    }
                }
                previous = opaque;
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
