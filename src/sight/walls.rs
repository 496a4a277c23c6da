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
    /// nothing was opaque at first.
    rows: Vec<u64>,
    faces: u32,
}

impl Walls {
    pub(super) fn new(map: &Map, square: Square, layers: [u8; 2], tier: Tier) -> Self {
        let height = square.side + tier.radius();
        debug_assert!(height <= if lane(tier) <= 32 { 64 } else { 128 });
        let rows = vec![0; 4 * height * lane(tier).div_ceil(32)];
        let mut walls = Self { square, tier, rows, faces: 0 };
        (-(tier.radius() as i32)..height as i32).for_each(|down| walls.read_row(map, layers, down));
        // Each of the four quadrants has about half of the window.
        let turned = |rows: &[u64]| (rows[1] & !(rows[0] & rows[1] << 1)).count_ones();
        walls.faces = walls.rows.windows(2).map(turned).sum::<u32>() / 2;
        if walls.rows.iter().all(|&row| row == 0) {
            walls.rows = Vec::new();
        }
        walls
    }

    /// Reads the row that is `down` from the square's first, if it is in the window. Not if the
    /// window [is clear](Self::is_clear).
    #[inline]
    pub(super) fn read_row(&mut self, map: &Map, layers: [u8; 2], down: i32) {
        let (square, radius) = (self.square, self.tier.radius());
        let span = square.side + radius;
        if !(-(radius as i32)..span as i32).contains(&down) {
            return;
        }
        let opaque = |x| map.rule(Channel::SIGHT).opaque_row(x, square.y + down, layers);
        let from_west = opaque(square.x - radius as i32);
        let east = if span + radius <= 128 { from_west >> radius } else { opaque(square.x) };
        let sides = [east & u128::MAX >> (128 - span), (from_west << (128 - span)).reverse_bits()];
        for quadrant in 0..4 {
            let outwards = if quadrant < 2 { down } else { square.side as i32 - 1 - down };
            let Ok(outwards) = usize::try_from(outwards) else { continue };
            let (at, bits) = (quadrant * span + outwards, sides[quadrant % 2]);
            self.rows[at] = bits as u64;
            if let Some(second) = self.rows.get_mut(4 * span + at) {
                *second = (bits >> 64) as u64;
            }
        }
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
            Tier::R32 => cast::<128, 32, 32, 16>(caster, self.tier, quadrants, mask),
            Tier::R48 => cast::<256, 64, 48, 48>(caster, self.tier, quadrants, mask),
            Tier::R64 => cast::<512, 64, 64, 64>(caster, self.tier, quadrants, mask),
        }
    }
}
