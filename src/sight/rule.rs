//! What each cross-layer rule means. Everything else asks here.

use crate::map::{Channel, CrossLayer, DEFAULT_DEPTH, Map, Plane, Pos, Rect};

/// The rule of one channel, on one map.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    map: &'a Map,
    channel: Channel,
    kind: CrossLayer,
}

impl Map {
    #[inline(always)]
    pub(crate) fn rule(&self, channel: Channel) -> Rule<'_> {
        Rule { map: self, channel, kind: self.cross_layer(channel) }
    }
}

impl Rule<'_> {
    /// Whether a line between two layers can be clear at all.
    #[inline]
    pub(super) fn joins(self, one: u8, other: u8) -> bool {
        one == other || self.kind != CrossLayer::Isolated
    }

    /// Whether a floor hides whoever stands under it.
    #[inline]
    pub(crate) fn has_roofs(self) -> bool {
        self.kind == CrossLayer::Roofed
    }

    /// Whether lines have heights. If so, [`Ray`](super::ray::Ray) says what blocks them.
    #[inline]
    pub(crate) fn uses_heights(self) -> bool {
        self.kind == CrossLayer::Ray
    }

    /// Whether [opaque columns](Self::opaque_row) alone decide the lines between two layers in
    /// `area`. With heights they do within a layer that has the default ones: its lines are level,
    /// and pass under the next floor.
    pub(crate) fn is_flat(self, area: Rect, [one, other]: [u8; 2]) -> bool {
        let map = self.map;
        let has_headroom = i32::from(map.eye()) + DEFAULT_DEPTH < map.storey().into();
        !self.uses_heights() || one == other && has_headroom && !map.has_heights_in(area)
    }

    /// Whether a change to a cell on `layer` can change a line between two layers.
    pub(super) fn heeds(self, layer: u8, [one, other]: [u8; 2]) -> bool {
        self.uses_heights() || (one.min(other)..=one.max(other)).contains(&layer)
    }

    /// Whether the highest present cell of a column alone says if that is opaque.
    #[inline]
    fn top_decides(self) -> bool {
        self.kind == CrossLayer::TopDown
    }

    /// The floor that hides the end of a line from layer `high`.
    #[inline]
    pub(super) fn cover(self, end: Pos, high: u8) -> Option<Pos> {
        let mut over = (end.layer..high).map(|below| end.on_layer(below + 1));
        self.has_roofs().then(|| over.find(|&at| !self.map.cell(at).is_void()))?
    }

    /// Which of 128 cells on `layer`, from `x` eastwards, have a [cover](Self::cover).
    #[inline]
    pub(super) fn covered_row(self, x: i32, y: i32, layer: u8, high: u8) -> u128 {
        let over = (layer..high).filter(|_| self.has_roofs()).map(|below| below + 1);
        over.fold(0, |covered, over| covered | self.map.row_bits(Plane::Present, x, y, over))
    }

    /// The highest layer that a line from `end` can reach, as far as its own column decides it.
    #[inline(always)]
    pub(crate) fn open_to(self, end: Pos) -> u8 {
        match self.kind {
            CrossLayer::TopDown | CrossLayer::Ray => u8::MAX,
            CrossLayer::Roofed => {
                self.cover(end, self.map.top_layer()).map_or(u8::MAX, |floor| floor.layer - 1)
            }
            CrossLayer::Isolated => end.layer,
        }
    }

    /// The cell that makes a column opaque for a line between layers `low` and `high`.
    #[inline]
    pub(super) fn blocker(self, column: (i32, i32), low: u8, high: u8) -> Option<Pos> {
        let blocking = self.highest_blocking(column, low, high);
        blocking.filter(|_| self.overruling(column, low, high).is_none())
    }

    #[inline]
    pub(super) fn highest_blocking(self, column: (i32, i32), low: u8, high: u8) -> Option<Pos> {
        downwards(column, low, high).find(|&at| self.map.cell(at).blocks(self.channel))
    }

    /// The cell that keeps a column clear, whatever is under it.
    #[inline]
    pub(super) fn overruling(self, column: (i32, i32), low: u8, high: u8) -> Option<Pos> {
        let top = downwards(column, low, high).find(|&at| !self.map.cell(at).is_void());
        top.filter(|&top| self.top_decides() && !self.map.cell(top).blocks(self.channel))
    }

    /// Which of 128 columns, from `x` eastwards, have a [blocker](Self::blocker) between two
    /// layers. Only for sight.
    pub(super) fn opaque_row(self, x: i32, y: i32, [one, other]: [u8; 2]) -> u128 {
        let (low, high, map) = (one.min(other), one.max(other), self.map);
        let (mut opaque, mut decided) = (0, 0);
        for layer in (low..=high.min(map.top_layer())).rev() {
            opaque |= map.row_bits(Plane::BlocksSight, x, y, layer) & !decided;
            if self.top_decides() && layer > low {
                decided |= map.row_bits(Plane::Present, x, y, layer);
            }
        }
        opaque
    }
}

#[inline]
fn downwards((x, y): (i32, i32), low: u8, high: u8) -> impl Iterator<Item = Pos> {
    (low..=high).rev().map(move |layer| Pos::new(x as u16, y as u16, layer))
}
