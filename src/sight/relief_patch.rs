//! What blocks sight under `ray` in one square of columns.

use crate::map::{Channel, Map, Pos, Rect, Span};

pub(super) const SIDE: usize = 32;
/// The side of the square with a border of one column.
pub(super) const BORDERED: usize = SIDE + 2;
/// A patch is made from the columns this far round it.
pub(super) const MARGIN: u16 = 2;

pub(super) struct Patch {
    square: Rect,
    /// Where each column starts in `spans`, row by row, and where the last ends.
    starts: [u32; SIDE * SIDE + 1],
    /// Each column's are in order and apart.
    spans: Vec<Span>,
    /// By column, with the border: a bit for each band of heights in which a line may be stopped
    /// there. Bands that are 64 apart share a bit.
    pub(super) bands: [u64; BORDERED * BORDERED],
    /// A height's band is this many of its bits shorter.
    pub(super) band_shift: u32,
}

impl Patch {
    #[inline(never)]
    pub(super) fn new(map: &Map, left: u16, top: u16) -> Box<Self> {
        let square = Rect::new(left, top, SIDE as u16, SIDE as u16);
        let (starts, spans, bands) = ([0; _], Vec::new(), [0; _]);
        let mut patch = Box::new(Self { square, starts, spans, bands, band_shift: 0 });
        let exposed = read(map, map.around(square, 1), |x, y, column| {
            if let Some(number) = patch.number(x, y, 0) {
                patch.spans.extend(column);
                patch.starts[number + 1] = patch.spans.len() as u32;
            }
        });
        // Columns beyond the map have none.
        (1..=SIDE * SIDE)
            .for_each(|at| patch.starts[at] = patch.starts[at].max(patch.starts[at - 1]));
        patch.spans.shrink_to_fit();

        // Bands are as thin as they can be without sharing bits, and at most a quarter of an eye.
        let lowest = exposed.iter().map(|it| it.2.bottom).min().unwrap_or(0);
        let highest =
            exposed.iter().map(|it| it.2.top).max().unwrap_or(0) + 2 * i32::from(map.eye());
        let unshared = ((highest - lowest) as u32).div_ceil(64).next_power_of_two().ilog2();
        patch.band_shift = unshared.min((map.eye() / 4).max(1).ilog2());
        patch.add_bands(&exposed);
        patch
    }

    /// The cell at `at`, which is within the [`MARGIN`], has changed.
    pub(super) fn revise(&mut self, map: &Map, at: Pos) {
        let exposed = read(map, map.around(Rect::new(at.x, at.y, 1, 1), 1), |x, y, column| {
            if let Some(number) = self.number(x, y, 1) {
                self.bands[number] = 0;
            }
            if let Some(number) = self.number(x, y, 0).filter(|_| (x, y) == (at.x, at.y)) {
                let (start, end) = (self.starts[number], self.starts[number + 1]);
                self.spans.splice(start as usize..end as usize, column.iter().copied());
                let new_end = start + column.len() as u32;
                self.starts[number + 1..].iter_mut().for_each(|it| *it = *it - end + new_end);
            }
        });
        self.add_bands(&exposed);
    }

    /// A column's number in the square with this `border`, if it is in that.
    fn number(&self, x: u16, y: u16, border: u16) -> Option<usize> {
        let side = SIDE + 2 * usize::from(border);
        let [x, y] = [(x, self.square.x), (y, self.square.y)]
            .map(|(at, first)| usize::from((at + border).wrapping_sub(first)));
        (x < side && y < side).then_some(y * side + x)
    }

    fn add_bands(&mut self, exposed: &[(u16, u16, Span)]) {
        for &(x, y, Span { bottom, top }) in exposed {
            let [first, last] = [bottom, top].map(|height| (height >> self.band_shift) as u32);
            if let Some(number) = self.number(x, y, 1) {
                self.bands[number] |=
                    (u64::MAX >> 63u32.saturating_sub(last - first)).rotate_left(first);
            }
        }
    }

    /// `x` and `y` are the map's.
    #[inline(always)]
    pub(super) fn spans(&self, x: usize, y: usize) -> &[Span] {
        let number = y % SIDE * SIDE + x % SIDE;
        &self.spans[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}

/// Shows `visit` the merged spans of each column of `area`, row by row. Gives the parts of them that
/// a line can come to: none comes from beyond the map, from under endless ground, or from under 0.
fn read(map: &Map, area: Rect, mut visit: impl FnMut(u16, u16, &[Span])) -> Vec<(u16, u16, Span)> {
    let columns = |area: Rect| area.rows().flat_map(move |y| area.columns().map(move |x| (x, y)));
    let width = usize::from(area.width) + 2;
    let place = |x: u16, y: u16| usize::from(y + 1 - area.y) * width + usize::from(x + 1 - area.x);
    let mut bedrock = vec![i32::MAX; width * (usize::from(area.height) + 2)];
    for (x, y) in columns(map.around(area, 1)) {
        // Only the lowest layer can be endless.
        let ground = map.column(x, y).next().and_then(|(.., profile)| profile.ground);
        bedrock[place(x, y)] =
            ground.filter(|it| it.bottom == Span::ENDLESS).map_or(0, |it| it.top);
    }
    let (mut column, mut exposed) = (Vec::new(), Vec::new());
    for (x, y) in columns(area) {
        column.clear();
        column.extend(blocking_spans(map, x, y, 0));
        column.sort_unstable();
        column.dedup_by(|next: &mut Span, last| {
            let overlaps = next.bottom <= last.top;
            last.top = if overlaps { last.top.max(next.top) } else { last.top };
            overlaps
        });
        visit(x, y, &column);
        let around = [place(x, y) - width, place(x, y), place(x, y) + width];
        let lowest = around.map(|at| bedrock[at - 1].min(bedrock[at]).min(bedrock[at + 1]));
        let lowest = lowest[0].min(lowest[1]).min(lowest[2]);
        let parts = column.iter().map(|span| Span { bottom: span.bottom.max(lowest), ..*span });
        exposed.extend(parts.filter(|span| span.bottom <= span.top).map(|span| (x, y, span)));
    }
    exposed
}

/// Without the body of the cell on the layer `spared`.
#[inline]
pub(super) fn blocking_spans(map: &Map, x: u16, y: u16, spared: u8) -> impl Iterator<Item = Span> {
    map.column(x, y).flat_map(move |(at, cell, profile)| {
        let body = profile.body.filter(|_| cell.blocks(Channel::SIGHT) && at.layer != spared);
        profile.ground.into_iter().chain(body)
    })
}
