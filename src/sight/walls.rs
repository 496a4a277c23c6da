//! The opaque columns round a square of cells, from which the view masks of its cells are built.

use super::cast::{Caster, Quadrant, cast};
use super::shadow::lane;
use super::{MaskLine, Tier};
use crate::map::{Channel, Map};

/// A square of columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Square {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) side: usize,
}

impl Square {
    /// The column with this number, counting row by row.
    #[inline(always)]
    pub(super) fn column(self, number: u16) -> (i32, i32) {
        let (number, side) = (u32::from(number), self.side as u32);
        (self.x + (number % side) as i32, self.y + (number / side) as i32)
    }
}

/// The opaque columns, for lines between two layers, within a tier's radius of a square.
///
/// It knows nothing of floors that cover an end of the line, or of isolated layers.
pub(super) struct Walls {
    square: Square,
    tier: Tier,
    /// For each quadrant, its rows outwards from the square's far edge, each read outwards too.
    /// Rows of more than 64 columns have their second words after all the first ones. Empty if
    /// nothing is opaque.
    rows: Vec<u64>,
    faces: u32,
}

impl Walls {
    pub(super) fn new(map: &Map, square: Square, layers: [u8; 2], tier: Tier) -> Self {
        let radius = tier.radius();
        let width = square.side + radius;
        debug_assert!(width <= if lane(tier) <= 32 { 64 } else { 128 });
        let opaque = |x, y| map.rule(Channel::SIGHT).opaque_row(x, y, layers);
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
        // Each of the four quadrants has about half of the window.
        let turned = |rows: &[u64]| (rows[1] & !(rows[0] & rows[1] << 1)).count_ones();
        let faces = rows.windows(2).map(turned).sum::<u32>() / 2;
        if rows.iter().all(|&row| row == 0) {
            rows = Vec::new();
        }
        Self { square, tier, rows, faces }
    }

    /// About how many columns in the window cast a shadow, as seen from its middle.
    #[inline]
    pub(super) fn faces(&self) -> u64 {
        self.faces.into()
    }

    pub(super) fn is_clear(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.rows
    }

    /// Writes the mask of a column in the square, and says whether anything is blocked.
    #[inline(always)]
    pub(super) fn build(
        &self,
        caster: impl Caster,
        (x, y): (i32, i32),
        mask: &mut [MaskLine],
    ) -> bool {
        if self.is_clear() {
            mask.fill(MaskLine::CLEAR);
            return false;
        }
        let (x, y) = ((x - self.square.x) as usize, (y - self.square.y) as usize);
        let (last, height) = (self.square.side - 1, self.square.side + self.tier.radius());
        let quadrant = |number: usize, shift: usize, down: usize| {
            let rows = &self.rows[number * height + down..];
            Quadrant { rows, second: rows.get(4 * height..).unwrap_or(&[]), shift }
        };
        let (west, north) = (last - x, last - y);
        let quadrants = [
            quadrant(0, x, y),
            quadrant(1, west, y),
            quadrant(2, x, north),
            quadrant(3, west, north),
        ];
        match self.tier {
            Tier::R16 => caster.cast_small(quadrants, mask),
            Tier::R32 => cast::<128, 32, 32>(self.tier, quadrants, mask),
            Tier::R48 => cast::<256, 64, 48>(self.tier, quadrants, mask),
            Tier::R64 => cast::<512, 64, 64>(self.tier, quadrants, mask),
        }
    }
}
