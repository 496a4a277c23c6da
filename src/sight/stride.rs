//! Lines of up to 255 cells, taken in strides as long as their [clearances](super::clearance)
//! allow. Nothing here branches, so that a caller can take many lines side by side.

use std::hint::select_unpredictable;

use super::clearance::{
    AHEAD, BESIDE, ClearancePlane, Field, HERE, NORTHWARD, ROWS, SIDE, SIDEWAYS, WESTWARD,
};
use crate::map::{Map, Pos, Rect};

/// Lines are placed in a square of 2^10 cells, which holds a group's window wherever that starts.
const LAST: u32 = 1023;
/// A column, in the units of slopes.
const WHOLE: u32 = 1 << 22;
/// A line that is this near a grid corner goes through it: any other misses it by twice as much,
/// and rounding adds a quarter as much.
const SLACK: u32 = 4096;

static RECIPROCALS: [u32; 256] = {
    let (mut table, mut number) = ([0; 256], 1);
    while number < 256 {
        table[number] = (1u32 << 29).div_ceil(number as u32);
        number += 1;
    }
    table
};

/// A line on its way, in its octant's frame. It has two words, so that lists of them can be sifted
/// by vector instructions.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    /// From the low end: the column and the row of its start, its octant, and its last row.
    pub(crate) course: u32,
    /// From the low end: how far it goes across in half a row, and the row that it has come to.
    pub(crate) progress: u32,
}

impl Stride {
    /// What [`Stride::advance`] finds, unless the line is blocked.
    pub(crate) const GOES_ON: u8 = 1;
    pub(crate) const IS_CLEAR: u8 = 2;

    /// Both ends come from [`ClearanceWindow::place`]. It is not ready until it has been
    /// [aimed](Self::aim), which is apart because no vector instruction looks up a table.
    #[inline(always)]
    pub(crate) fn new(from: u32, to: u32) -> Self {
        let (x, y) = (from & LAST, from >> 16);
        let (dx, dy) = ((to & LAST) as i32 - x as i32, (to >> 16) as i32 - y as i32);
        let (is_westward, is_northward) = ((dx >> 31) as u32, (dy >> 31) as u32);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        let (x, y) = (x ^ LAST & is_westward, y ^ LAST & is_northward);
        let start = select_unpredictable(dx > dy, SIDEWAYS << 20 | x << 10 | y, y << 10 | x);
        let octant = WESTWARD & is_westward | NORTHWARD & is_northward;
        Self { course: dx.max(dy) << 23 | octant << 20 | start, progress: dx.min(dy) }
    }

    #[inline(always)]
    pub(crate) fn aim(&mut self) {
        let slope = self.progress * RECIPROCALS[(self.course >> 23) as usize % 256] / 256 + 1;
        self.progress = slope.min(WHOLE / 2);
    }

    /// Its row, and how far across it enters that.
    #[inline(always)]
    fn entry(self) -> (u32, u32) {
        let (row, slope) = (self.progress >> 22, self.progress % WHOLE);
        (row, WHOLE / 2 - slope + 2 * row * slope)
    }

    /// Where its next clearance is, for [`ClearanceWindow::at`].
    #[inline(always)]
    pub(crate) fn address(self) -> u32 {
        let (row, across) = self.entry();
        let cell = self.course + (row << 10) + across / WHOLE;
        // The octant and the patch's row; the patch's column; then the row and column within it.
        cell & 0x7f_0000 | (cell & 0x3c0) << 6 | cell >> 4 & 0xfc0 | cell & 0x3f
    }

    /// Takes the stride that `clearance` allows. The two end rows have only the line's own columns.
    #[inline(always)]
    pub(crate) fn advance(&mut self, clearance: u8) -> u8 {
        let ((row, entry), has) = (self.entry(), |flag: u8| clearance & flag != 0);
        let exit = entry + 2 * (self.progress % WHOLE);
        let (turns, is_corner) = (exit / WHOLE > entry / WHOLE, exit % WHOLE < SLACK);
        let is_blocked = has(HERE) & (row > 0) | has(BESIDE) & turns & (!is_corner | has(AHEAD));
        let rows = u32::from(clearance & ROWS).max(1);
        self.progress += rows << 22;
        let unblocked =
            if row + rows >= self.course >> 23 { Self::IS_CLEAR } else { Self::GOES_ON };
        if is_blocked { 0 } else { unblocked }
    }
}

/// The clearances for the lines within one rectangle of at most 960 cells a side.
pub(crate) struct ClearanceWindow<'a> {
    map: &'a Map,
    plane: &'a ClearancePlane,
    /// Its first patch.
    corner: [usize; 2],
    /// By octant, and then by patch in that octant's frame.
    fields: [Option<&'a Field>; 8 * 16 * 16],
}

impl<'a> ClearanceWindow<'a> {
    pub(crate) fn new(map: &'a Map, plane: &'a ClearancePlane, area: Rect) -> Self {
        let corner = [area.x, area.y].map(|it| usize::from(it) / SIDE);
        Self { map, plane, corner, fields: [None; _] }
    }

    /// A column of the rectangle, as [`Stride::new`] takes it.
    #[inline(always)]
    pub(crate) fn place(&self, at: Pos) -> u32 {
        let [west, north] = self.corner.map(|it| (it * SIDE) as u16);
        u32::from(at.x.wrapping_sub(west)) | u32::from(at.y.wrapping_sub(north)) << 16
    }

    #[inline(always)]
    pub(crate) fn at(&mut self, address: u32) -> u8 {
        let number = (address >> 12) as usize % self.fields.len();
        let field = self.fields[number].unwrap_or_else(|| self.fetch(number));
        field[address as usize % (SIDE * SIDE)]
    }

    #[cold]
    #[inline(never)]
    fn fetch(&mut self, number: usize) -> &'a Field {
        let (octant, row, column) = (number as u32 >> 8, number >> 4 & 15, number & 15);
        let (x, y) = if octant & SIDEWAYS == 0 { (column, row) } else { (row, column) };
        let x = self.corner[0] + if octant & WESTWARD == 0 { x } else { 15 - x };
        let y = self.corner[1] + if octant & NORTHWARD == 0 { y } else { 15 - y };
        self.fields[number].insert(self.plane.field(self.map, x, y, octant))
    }
}
