//! Sight lines under `ray`, walked quickly: each column's spans are merged once, and kept.

use std::sync::OnceLock;

use super::walk::{Course, Crossing, crossings};
use crate::map::{Channel, Map, Pos, Rect, Span};

const SIDE: usize = 32;

/// The spans that block sight in a square of columns, each column's in order and apart.
struct Patch {
    /// Where each column starts in `spans`, row by row, and where the last ends.
    starts: [u32; SIDE * SIDE + 1],
    spans: Vec<Span>,
    /// Each column's greatest blocked height, over which most lines pass in the open.
    tops: [i32; SIDE * SIDE],
}

impl Patch {
    #[inline(never)]
    fn new(map: &Map, left: u16, top: u16) -> Box<Self> {
        let mut patch =
            Box::new(Self { starts: [0; _], spans: Vec::new(), tops: [Span::ENDLESS; _] });
        let mut column = Vec::new();
        for number in 0..SIDE * SIDE {
            let (x, y) = (left + (number % SIDE) as u16, top + (number / SIDE) as u16);
            if x < map.width() && y < map.height() {
                column.extend(blocking_spans(map, x, y, 0));
            }
            column.sort_unstable();
            column.dedup_by(|next: &mut Span, last| {
                let overlaps = next.bottom <= last.top;
                last.top = if overlaps { last.top.max(next.top) } else { last.top };
                overlaps
            });
            patch.tops[number] = column.last().map_or(Span::ENDLESS, |span| span.top);
            patch.spans.append(&mut column);
            patch.starts[number + 1] = patch.spans.len() as u32;
        }
        patch.spans.shrink_to_fit();
        patch
    }

    #[inline(always)]
    fn number(x: usize, y: usize) -> usize {
        y % SIDE * SIDE + x % SIDE
    }

    #[inline(always)]
    fn spans(&self, number: usize) -> &[Span] {
        &self.spans[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    /// Whether a column has a span between two heights, which are `scale` times too large.
    #[inline(always)]
    fn blocks(&self, (x, y): (i32, i32), [low, high]: [i64; 2], scale: i64) -> bool {
        let (number, scaled) =
            (Self::number(x as usize, y as usize), |height: i32| i64::from(height) * scale);
        let meets = |span: &Span| (high >= scaled(span.bottom)) & (low <= scaled(span.top));
        low <= scaled(self.tops[number])
            && self.spans(number).iter().fold(false, |met, span| met | meets(span))
    }
}

/// Without the body of the cell on the layer `spared`.
#[inline]
fn blocking_spans(map: &Map, x: u16, y: u16, spared: u8) -> impl Iterator<Item = Span> {
    map.column(x, y).flat_map(move |(at, cell, profile)| {
        let body = profile.body.filter(|_| cell.blocks(Channel::SIGHT) && at.layer != spared);
        profile.ground.into_iter().chain(body)
    })
}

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
    pub(crate) fn outdate(&mut self, at: Pos) {
        let number = self.patch_number(at.x.into(), at.y.into());
        self.patches.get_mut(number).map(OnceLock::take);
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
        self.patch(x, y).spans(Patch::number(x, y))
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
        let patch_of = |(x, y): (i32, i32)| self.patch(x as usize, y as usize);
        // Most lines between storeys end at the upper one's floor, so that is tried first.
        let (lower, upper) = if rise > 0 { (from, to) } else { (to, from) };
        let under_floor = upper.below - 1;
        if lower.height < under_floor
            && let Some(column) = column_at(lower, upper, under_floor)
            && patch_of(column).blocks(column, [under_floor.into(); 2], 1)
        {
            return false;
        }
        let (mut entering, mut last, mut patch) =
            (scaled(from.height) + first, start, patch_of(start));
        for Crossing { column, touched } in crossings(start, end) {
            if let Some([one, other]) = touched
                && patch_of(one).blocks(one, [entering; 2], length)
                && patch_of(other).blocks(other, [entering; 2], length)
            {
                return false;
            }
            if column == end {
                break;
            }
            if (column.0 ^ last.0) | (column.1 ^ last.1) >= SIDE as i32 {
                (last, patch) = (column, patch_of(column));
            }
            let along =
                course.exit((column.0 - start.0).abs().into(), (column.1 - start.1).abs().into());
            let leaving = scaled(from.height) + rise * along;
            if patch.blocks(column, [entering.min(leaving), entering.max(leaving)], length) {
                return false;
            }
            entering = leaving;
        }
        true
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
