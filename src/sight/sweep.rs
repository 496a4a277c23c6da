//! The view from one cell at any range, by sweeping outwards a row at a time.
//!
//! In each quadrant, a line is known by its slope, `across / down`. The lines that are still clear
//! form a few ranges of slopes, and each run of opaque columns in a row cuts a range out of those.

use crate::map::{Channel, Map, Pos, Rect};

/// A bit for each column of a rectangle.
pub(super) struct Bitmap {
    area: Rect,
    words_a_row: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub(super) fn new(area: Rect) -> Self {
        let words_a_row = usize::from(area.width).next_multiple_of(128) / 64;
        Self { area, words_a_row, words: vec![0; words_a_row * usize::from(area.height)] }
    }

    /// The columns that stop sight between two layers.
    pub(super) fn opaque(map: &Map, area: Rect, layers: [u8; 2]) -> Self {
        let (mut walls, rule) = (Self::new(area), map.rule(Channel::SIGHT));
        for (row, y) in walls.words.chunks_exact_mut(walls.words_a_row).zip(area.rows()) {
            for (pair, x) in row.as_chunks_mut().0.iter_mut().zip(area.columns().step_by(128)) {
                let bits = rule.opaque_row(x.into(), y.into(), layers);
                *pair = [bits as u64, (bits >> 64) as u64];
            }
        }
        walls
    }

    pub(super) fn clear(&mut self) {
        self.words.fill(0);
    }

    /// `at` is inside.
    #[inline(always)]
    pub(super) fn has(&self, at: Pos) -> bool {
        let (x, y) = (usize::from(at.x - self.area.x), usize::from(at.y - self.area.y));
        self.words[y * self.words_a_row + x / 64] >> (x % 64) & 1 != 0
    }

    /// Sets the bits from the first to the last of `ends`, in a row counted from the top.
    #[inline(always)]
    fn fill(&mut self, row: u16, [first, last]: [usize; 2]) {
        let row = &mut self.words[usize::from(row) * self.words_a_row..];
        for (word, number) in row[first / 64..=last / 64].iter_mut().zip(first / 64..) {
            let (skipped, spare) =
                (first.saturating_sub(64 * number), (64 * number + 63).saturating_sub(last));
            *word |= u64::MAX << skipped & u64::MAX >> spare;
        }
    }
}

/// A fraction, whose second part may be 0.
#[derive(Clone, Copy)]
struct Slope(i32, i32);

impl Slope {
    #[inline(always)]
    fn is_at_most(self, other: Self) -> bool {
        self.0 * other.1 <= other.0 * self.1
    }

    /// How far across it is at `halves` half rows, rounded down.
    #[inline(always)]
    fn across(self, halves: i32) -> i32 {
        (self.0 * halves).checked_div(2 * self.1).unwrap_or(i32::from(u16::MAX))
    }
}

/// One row of a quadrant, read outwards from the watcher's column.
#[derive(Clone, Copy)]
struct Row<'a> {
    words: &'a [u64],
    origin: i32,
    is_eastward: bool,
}

impl Row<'_> {
    #[inline(always)]
    fn column(self, across: i32) -> usize {
        (if self.is_eastward { self.origin + across } else { self.origin - across }) as usize
    }

    #[inline(always)]
    fn is_opaque(self, across: i32) -> bool {
        self.words[self.column(across) / 64] >> (self.column(across) % 64) & 1 != 0
    }

    /// The first column from `across` on that is `opaque`, or else `last + 1`.
    #[inline(always)]
    fn next(self, opaque: bool, mut across: i32, last: i32) -> i32 {
        while across <= last {
            let (word, bit) =
                (self.words[self.column(across) / 64], self.column(across) as u32 % 64);
            let word = if opaque { word } else { !word };
            let (skipped, room) = match self.is_eastward {
                true => ((word >> bit).trailing_zeros(), 64 - bit),
                false => ((word << (63 - bit)).leading_zeros(), bit + 1),
            };
            across += skipped.min(room) as i32;
            if skipped < room {
                break;
            }
        }
        across.min(last + 1)
    }
}

/// Working memory: the ranges of slopes that are clear, both ends included.
#[derive(Default)]
pub(super) struct Sweep {
    clear: Vec<[Slope; 2]>,
    next: Vec<[Slope; 2]>,
}

impl Sweep {
    /// Adds to `lit`, which covers the same area as `walls`, the columns within `radius` of
    /// `from` that have a clear line to it.
    pub(super) fn light(&mut self, walls: &Bitmap, from: Pos, radius: u16, lit: &mut Bitmap) {
        let Rect { x, y, width, height } = walls.area;
        let (origin, own_row) = (from.x - x, from.y - y);
        for (is_eastward, is_southward) in
            [(true, true), (false, true), (true, false), (false, false)]
        {
            let widest = i32::from(if is_eastward { width - 1 - origin } else { origin });
            let rows = radius.min(if is_southward { height - 1 - own_row } else { own_row });
            let number = |down: u16| if is_southward { own_row + down } else { own_row - down };
            let row = |down: u16| {
                let words = &walls.words[usize::from(number(down)) * walls.words_a_row..];
                Row { words, origin: origin.into(), is_eastward }
            };
            let mut last = widest.min(radius.into());
            let mut light = |down: u16, first: i32, last: i32| {
                if first <= last {
                    let [one, other] = [first, last].map(|across| row(down).column(across));
                    lit.fill(number(down), [one.min(other), one.max(other)]);
                }
            };
            let wall = row(0).next(true, 1, last);
            light(0, 0, wall.min(last));
            self.clear.clear();
            self.clear.push([
                Slope(0, 1),
                if wall > last { Slope(1, 0) } else { Slope(2 * wall - 1, 1) },
            ]);
            for down in 1..=rows {
                while last.pow(2) + i32::from(down).pow(2) > i32::from(radius).pow(2) {
                    last -= 1;
                }
                let rows = [row(down - 1), row(down)];
                self.cross(rows, down.into(), last, |first, last| light(down, first, last));
                if self.clear.is_empty() {
                    break;
                }
            }
        }
    }

    /// Lights the row `down`, as far as `last`, and cuts its shadows out of what is clear.
    #[inline(always)]
    fn cross(
        &mut self,
        [before, row]: [Row<'_>; 2],
        down: i32,
        last: i32,
        mut light: impl FnMut(i32, i32),
    ) {
        let is_diagonal_shut = down <= last && row.is_opaque(down - 1) && before.is_opaque(down);
        self.next.clear();
        for &[mut low, high] in &self.clear {
            let mut first_lit = (low.0 * down + low.1 - 1) / low.1;
            let last_lit = high.across(2 * down).min(last);
            let (mut across, end) = (low.across(2 * down - 1) - 1, high.across(2 * down + 1) + 2);
            let (end, mut is_left) = (end.min(last), across < last);
            loop {
                let start = row.next(true, across.max(0), end);
                if start > end {
                    break;
                }
                across = row.next(false, start, end);
                let shadow =
                    [Slope(2 * start - 1, 2 * down + 1), Slope(2 * across - 1, 2 * down - 1)];
                // The line along the shadow's far edge goes through a corner.
                let is_shut = across <= last && before.is_opaque(across);
                // A run hides the columns of its own row only beyond the diagonal.
                let first_dark = (start + 1).max(down + i32::from(!is_diagonal_shut));
                let last_dark = (shadow[1].0 * down - i32::from(!is_shut)) / shadow[1].1;
                if first_dark <= last_dark {
                    light(first_lit, last_lit.min(first_dark - 1));
                    first_lit = first_lit.max(last_dark + 1);
                }
                if is_left && low.is_at_most(shadow[0]) {
                    self.next
                        .push([low, if high.is_at_most(shadow[0]) { high } else { shadow[0] }]);
                }
                if low.is_at_most(shadow[1]) {
                    low = shadow[1];
                    is_left &= !is_shut && low.is_at_most(high);
                }
            }
            light(first_lit, last_lit);
            self.next.extend(is_left.then_some([low, high]));
        }
        std::mem::swap(&mut self.clear, &mut self.next);
    }
}
