//! How a view mask is laid out.
//!
//! A mask has a bit for each offset within its tier's radius, set where the line is blocked. It
//! is folded into four quadrants of `(|dx|, |dy|)`, so that one table of shadows serves all four.
//! A quadrant is cut into strips eight columns wide, a byte a row, each only as high as the disc
//! is there. No strip crosses a 128-byte page, which is what one vector permute can index.

/// A cache line of a mask.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct MaskLine(pub(crate) [u8; 64]);

impl MaskLine {
    pub(crate) const CLEAR: Self = Self([0; 64]);
}

/// The sizes that masks come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tier {
    R16,
    R32,
    R48,
    R64,
}

impl Tier {
    /// The smallest tier that reaches `radius`.
    pub(crate) const fn holding(radius: usize) -> Option<Self> {
        match radius {
            0..=16 => Some(Self::R16),
            17..=32 => Some(Self::R32),
            33..=48 => Some(Self::R48),
            49..=64 => Some(Self::R64),
            _ => None,
        }
    }

    pub(crate) const fn radius(self) -> usize {
        16 * (self as usize + 1)
    }

    pub(crate) const fn quadrant_bytes(self) -> usize {
        [32, 128, 256, 512][self as usize]
    }

    /// The length of a whole mask.
    pub(crate) const fn lines(self) -> usize {
        self.quadrant_bytes() * 4 / size_of::<MaskLine>()
    }

    /// Where each strip starts in its quadrant.
    pub(crate) const fn strips(self) -> &'static [u16; 16] {
        match self {
            Self::R16 => &[0, 17, 31, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            Self::R32 => &[0, 33, 64, 92, 114, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            Self::R48 => &[0, 49, 128, 174, 216, 97, 124, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            Self::R64 => &[0, 128, 65, 192, 256, 312, 384, 427, 127, 0, 0, 0, 0, 0, 0, 0],
        }
    }

    /// The byte that holds an offset within the radius. Its bit there is `|dx| % 8`.
    #[inline(always)]
    pub(crate) const fn byte_of(self, dx: i32, dy: i32) -> usize {
        let quadrant = (dx < 0) as usize + 2 * (dy < 0) as usize;
        let strip = self.strips()[(dx.unsigned_abs() as usize / 8) % 16];
        quadrant * self.quadrant_bytes() + strip as usize + dy.unsigned_abs() as usize
    }

    #[inline(always)]
    pub(crate) fn is_blocked(self, mask: &[MaskLine], dx: i32, dy: i32) -> bool {
        let byte = self.byte_of(dx, dy);
        mask[byte / 64].0[byte % 64] >> (dx.unsigned_abs() % 8) & 1 != 0
    }
}

/// By radius and `|dx|`: how many values of `|dy|` lie within the disc.
pub(crate) static DISC_HEIGHTS: [[u8; 128]; 65] = {
    let mut heights = [[0; 128]; 65];
    let mut radius = 0usize;
    while radius <= 64 {
        let mut across = 0;
        while across <= radius {
            heights[radius][across] = (radius * radius - across * across).isqrt() as u8 + 1;
            across += 1;
        }
        radius += 1;
    }
    heights
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_neither_overlap_nor_cross_a_page() {
        for tier in [Tier::R16, Tier::R32, Tier::R48, Tier::R64] {
            let mut taken = vec![false; tier.quadrant_bytes()];
            for strip in 0..=tier.radius() / 8 {
                let start = usize::from(tier.strips()[strip]);
                let end = start + usize::from(DISC_HEIGHTS[tier.radius()][strip * 8]);
                assert_eq!(start / 128, (end - 1) / 128, "{tier:?} {strip}");
                assert!(!taken[start..end].contains(&true), "{tier:?} {strip}");
                taken[start..end].fill(true);
            }
        }
    }
}
