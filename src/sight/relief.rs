//! Sight lines under `ray`, walked quickly: each column's spans are merged once, and kept.

use std::sync::OnceLock;

use super::relief_patch::{BORDERED, MARGIN, Patch, SIDE, blocking_spans};
use super::walk::Course;
use crate::map::{Channel, Map, Pos, Rect, Span};

/// The patches of a part of a map, each made when a line first passes it. It is empty unless
/// sight has heights.
pub(crate) struct Relief {
    /// In patches.
    area: Rect,
    patches: Vec<OnceLock<Box<Patch>>>,
}

/// A copy starts cold.
impl Clone for Relief {
    fn clone(&self) -> Self {
        Self::over(self.area)
    }
}

impl Relief {
    /// For lines within `cells`.
    pub(crate) fn new(map: &Map, cells: Rect) -> Self {
        let (x, y) = (cells.x / SIDE as u16, cells.y / SIDE as u16);
        let [east, south] =
            [cells.columns().end, cells.rows().end].map(|it| it.div_ceil(SIDE as u16));
        let is_needed = map.rule(Channel::SIGHT).uses_heights();
        Self::over(if is_needed { Rect::new(x, y, east - x, south - y) } else { Rect::default() })
    }

    fn over(area: Rect) -> Self {
        let count = usize::from(area.width) * usize::from(area.height);
        Self { area, patches: (0..count).map(|_| OnceLock::new()).collect() }
    }

    #[inline(always)]
    fn patch_number(&self, x: usize, y: usize) -> usize {
        (y / SIDE - usize::from(self.area.y)) * usize::from(self.area.width) + x / SIDE
            - usize::from(self.area.x)
    }

    /// The cell at `at` has changed.
    pub(crate) fn outdate(&mut self, map: &Map, at: Pos) {
        let (area, mut last) = (map.around(Rect::new(at.x, at.y, 1, 1), MARGIN), None);
        for y in [area.y, area.rows().end - 1] {
            for x in [area.x, area.columns().end - 1] {
                let number = self.patch_number(x.into(), y.into());
                let patch = self.patches.get_mut(number).and_then(OnceLock::get_mut);
                patch
                    .filter(|_| last.replace(number) != Some(number))
                    .into_iter()
                    .for_each(|it| it.revise(map, at));
            }
        }
    }
}

/// One end of a line.
#[derive(Clone, Copy)]
pub(crate) struct Eye {
    pub(super) at: Pos,
    pub(super) height: i32,
    /// The nearest heights under and over it that block in its own column. Both are `height` if
    /// it is inside a span.
    pub(super) below: i32,
    pub(super) above: i32,
}

/// A map with its relief.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(crate) map: &'a Map,
    pub(crate) relief: &'a Relief,
}

impl<'a> Terrain<'a> {
    #[inline(always)]
    fn patch(self, x: usize, y: usize) -> &'a Patch {
        let new = || Patch::new(self.map, (x / SIDE * SIDE) as u16, (y / SIDE * SIDE) as u16);
        self.relief.patches[self.relief.patch_number(x, y)].get_or_init(new)
    }

    #[inline(always)]
    pub(super) fn spans(self, x: usize, y: usize) -> &'a [Span] {
        self.patch(x, y).spans(x, y)
    }

    /// Whether a column has a span between two heights, which are `scale` times too large.
    #[inline(always)]
    fn blocks(self, (x, y): (i32, i32), [low, high]: [i64; 2], scale: i64) -> bool {
        let scaled = |height: i32| i64::from(height) * scale;
        let meets = |span: &Span| (high >= scaled(span.bottom)) & (low <= scaled(span.top));
        self.spans(x as usize, y as usize).iter().fold(false, |met, span| met | meets(span))
    }

    #[inline]
    pub(crate) fn eye(self, at: Pos) -> Eye {
        let height = self.map.profile(at).floor + i32::from(self.map.eye());
        let mut eye = Eye { at, height, below: Span::ENDLESS, above: i32::MAX };
        let narrow = |Span { bottom, top }| {
            eye.below = if bottom <= height { eye.below.max(top.min(height)) } else { eye.below };
            eye.above = if top >= height { eye.above.min(bottom.max(height)) } else { eye.above };
        };
        if self.map.cell(at).blocks(Channel::SIGHT) {
            blocking_spans(self.map, at.x, at.y, at.layer).for_each(narrow);
        } else {
            self.spans(at.x.into(), at.y.into()).iter().copied().for_each(narrow);
        }
        eye
    }

    /// As [`Map::trace_line`] for sight.
    #[inline]
    pub(crate) fn is_clear(self, from: &Eye, to: &Eye) -> bool {
        let [start, end] = [from, to].map(|eye| (i32::from(eye.at.x), i32::from(eye.at.y)));
        if start == end {
            return self.map.trace_line(from.at, to.at, Channel::SIGHT).is_clear();
        }
        let course = Course::between(from.at, to.at);
        let (length, rise) = (course.length(), i64::from(to.height - from.height));
        let scaled = |height: i32| i64::from(height) * length;
        let first = rise * course.exit(0, 0);
        let is_free = |eye: &Eye, change: i64| {
            (scaled(eye.height) + change.min(0) > scaled(eye.below))
                & (scaled(eye.height) + change.max(0) < scaled(eye.above))
        };
        if !(is_free(from, first) & is_free(to, -first)) {
            return false;
        }
        // Most lines between storeys end at the upper one's floor, so that is tried first.
        let (lower, upper) = if rise > 0 { (from, to) } else { (to, from) };
        let under_floor = upper.below - 1;
        if lower.height < under_floor
            && let Some(column) = column_at(lower, upper, under_floor)
            && self.blocks(column, [under_floor.into(); 2], 1)
        {
            return false;
        }
        !self.is_stopped_between(Slant::between(from, to))
    }

    /// Goes a row at a time, and looks at the spans only where the line meets their bands.
    #[inline(always)]
    fn is_stopped_between(self, slant: Slant) -> bool {
        let Slant { rows, slope, rise, forward, .. } = slant;
        if slant.is_diagonal() && self.is_stopped_in(slant, 0) {
            return true;
        }
        // Heights have 16 bits of fraction, and half a unit each way covers what those lose.
        let climb = (rise << 16) / rows;
        let mut low = (slant.height << 16) + climb - climb.abs() / 2 - (1 << 15);
        let (mut row, mut across) = (1, Slant::WHOLE / 2 + slope);
        let signed = |axis: usize, step: i64| forward[axis] * step;
        let [row_step, column_step] = match slant.is_sideways {
            true => [signed(0, 1), signed(1, BORDERED as i64)],
            false => [signed(1, BORDERED as i64), signed(0, 1)],
        };
        while row < rows {
            let column = across >> 32;
            let (x, y) = slant.column(row, column);
            let patch = self.patch(x as usize, y as usize);
            let within = [x, y].map(|it| i64::from(it) % SIDE as i64);
            let room = |axis: usize| match forward[axis] {
                1 => SIDE as i64 - within[axis],
                _ => within[axis] + 1,
            };
            let end_row = rows.min(row + room(usize::from(!slant.is_sideways)));
            let end_across = (column + room(usize::from(slant.is_sideways))) << 32;
            let shift = 16 + patch.band_shift;
            let crossed = u64::MAX >> (62 - ((climb.abs() + (1 << 16)) >> shift)).max(0);
            let mut start =
                (within[1] + 1) * BORDERED as i64 + within[0] + 1 - column * column_step;
            let mut entered = column * column_step;
            while row < end_row && across < end_across {
                across += 2 * slope;
                let left = (across >> 32) * column_step;
                let bands =
                    patch.bands[(start + entered) as usize] | patch.bands[(start + left) as usize];
                if bands.rotate_right((low >> shift) as u32) & crossed != 0
                    && self.is_stopped_in(slant, row)
                {
                    return true;
                }
                (row, start, entered, low) = (row + 1, start + row_step, left, low + climb);
            }
        }
        false
    }

    /// Whether the line meets a span in one row, or as it leaves that through a corner.
    #[inline(always)]
    fn is_stopped_in(self, slant: Slant, row: i64) -> bool {
        let course = Course { across: slant.columns, down: slant.rows };
        let blocks = |row, column| {
            let length = course.length();
            let [one, other] =
                course.inside(column, row).map(|along| slant.height * length + slant.rise * along);
            self.blocks(slant.column(row, column), [one.min(other), one.max(other)], length)
        };
        let exit = Slant::WHOLE / 2 + (2 * row + 1) * slant.slope;
        let (first, last) = ((exit - 2 * slant.slope) >> 32, exit >> 32);
        let is_corner = exit % Slant::WHOLE < Slant::SLACK;
        row > 0 && blocks(row, first)
            || last > first && blocks(row, last) && (!is_corner || blocks(row + 1, first))
    }
}

/// A line in a frame where it goes down the rows, and at most one column across for each.
#[derive(Clone, Copy)]
struct Slant {
    start: [i64; 2],
    /// The way that it goes in x and in y: 1 or -1.
    forward: [i64; 2],
    /// Whether x counts the rows.
    is_sideways: bool,
    rows: i64,
    columns: i64,
    /// How far it goes across in half a row, rounded up.
    slope: i64,
    height: i64,
    rise: i64,
}

impl Slant {
    /// A column, in the units of slopes.
    const WHOLE: i64 = 1 << 32;
    /// A line that is this near a grid corner goes through it, however long it is on the map.
    const SLACK: i64 = 1 << 16;

    /// The two are in different columns.
    #[inline(always)]
    fn between(from: &Eye, to: &Eye) -> Self {
        let [start, end] = [from, to].map(|eye| [eye.at.x, eye.at.y].map(i64::from));
        let (dx, dy) = (end[0] - start[0], end[1] - start[1]);
        let (rows, columns) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        Self {
            start,
            forward: [dx >> 63 | 1, dy >> 63 | 1],
            is_sideways: dx.abs() > dy.abs(),
            rows,
            columns,
            slope: ((columns * Self::WHOLE / 2) as u64).div_ceil(rows as u64) as i64,
            height: from.height.into(),
            rise: (to.height - from.height).into(),
        }
    }

    #[inline(always)]
    fn is_diagonal(self) -> bool {
        self.rows == self.columns
    }

    /// A place in the frame, on the map.
    #[inline(always)]
    fn column(self, row: i64, column: i64) -> (i32, i32) {
        let (dx, dy) = if self.is_sideways { (row, column) } else { (column, row) };
        (
            (self.start[0] + self.forward[0] * dx) as i32,
            (self.start[1] + self.forward[1] * dy) as i32,
        )
    }
}

/// The column, other than those of the ends, inside which a rising line has this `height`.
#[inline(always)]
fn column_at(lower: &Eye, upper: &Eye, height: i32) -> Option<(i32, i32)> {
    let (climbed, rise) =
        (i64::from(height - lower.height), i64::from(upper.height - lower.height));
    let along = |start: u16, end: u16| {
        let (start, end) = (i64::from(start), i64::from(end));
        let from_edge = (2 * start + 1) * rise + 2 * (end - start) * climbed;
        (from_edge % (2 * rise) != 0).then_some((from_edge / (2 * rise)) as i32)
    };
    let column = along(lower.at.x, upper.at.x).zip(along(lower.at.y, upper.at.y));
    column.filter(|&column| {
        [lower, upper].iter().all(|eye| column != (eye.at.x.into(), eye.at.y.into()))
    })
}
