//! The map in squares of 16 cells, called regions.

use crate::map::{Map, Pos, Rect};

pub(crate) const REGION: usize = 16;

/// The number of regions each way.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Grid {
    pub(crate) fn over(map: &Map) -> Self {
        let [columns, rows] = [map.width(), map.height()].map(|n| usize::from(n).div_ceil(REGION));
        Self { columns, rows }
    }

    pub(crate) fn len(self) -> usize {
        self.columns * self.rows
    }

    #[inline(always)]
    pub(crate) fn region_of(self, at: Pos) -> usize {
        usize::from(at.y) / REGION * self.columns + usize::from(at.x) / REGION
    }

    /// The regions that have a cell within `margin` of the square at `x`, `y`. They are at most
    /// 56 across.
    #[inline(always)]
    pub(crate) fn around_square(self, x: u16, y: u16, side: usize, margin: usize) -> Rect {
        let start = |at: u16| usize::from(at).saturating_sub(margin) / REGION;
        let end = |at: u16| (usize::from(at) + side + margin).div_ceil(REGION);
        let (east, south) = (end(x).min(self.columns), end(y).min(self.rows));
        let (west, north) = (start(x), start(y));
        Rect::new(west as u16, north as u16, (east - west) as u16, (south - north) as u16)
    }

    pub(crate) fn around(self, at: Pos, margin: usize) -> Rect {
        self.around_square(at.x, at.y, 1, margin)
    }
}
