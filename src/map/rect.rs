//! The one rectangle.

use std::ops::Range;

/// `width` by `height` squares of a grid, from the north-west one. It may be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rect {
    pub(crate) x: u16,
    pub(crate) y: u16,
    pub(crate) width: u16,
    pub(crate) height: u16,
}

impl Rect {
    #[inline(always)]
    pub(crate) const fn new(x: u16, y: u16, width: u16, height: u16) -> Self {
        Self { x, y, width, height }
    }

    #[inline(always)]
    pub(crate) const fn columns(self) -> Range<u16> {
        self.x..self.x + self.width
    }

    #[inline(always)]
    pub(crate) const fn rows(self) -> Range<u16> {
        self.y..self.y + self.height
    }

    /// Whether the column of `at` is inside.
    #[cfg(feature = "sim")]
    #[inline]
    pub(crate) const fn contains(self, at: super::Pos) -> bool {
        at.x.wrapping_sub(self.x) < self.width && at.y.wrapping_sub(self.y) < self.height
    }

    /// What the two have in common, unless that is nothing.
    pub(crate) fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.columns().end.min(other.columns().end).saturating_sub(x);
        let height = self.rows().end.min(other.rows().end).saturating_sub(y);
        (width > 0 && height > 0).then_some(Self { x, y, width, height })
    }
}
