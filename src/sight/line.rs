//! The line rule, one line at a time. Everything faster is tested against this.

use crate::map::{Channel, CrossLayer, Map, MapError, Pos};

/// Whether a line is clear, and what stops it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Line {
    /// Nothing is in the way.
    Clear,
    /// This cell blocks the channel.
    Blocked(Pos),
    /// This floor lies over the lower end, under [`CrossLayer::Roofed`].
    Covered(Pos),
    /// The ends are on different layers, under [`CrossLayer::Isolated`].
    Isolated,
}

impl Line {
    /// Whether nothing is in the way.
    pub fn is_clear(self) -> bool {
        self == Self::Clear
    }

    /// The blocker nearest the line's start, if there is one to name.
    pub fn blocked_at(self) -> Option<Pos> {
        match self {
            Self::Blocked(at) | Self::Covered(at) => Some(at),
            Self::Clear | Self::Isolated => None,
        }
    }
}

/// One move of a segment from a column into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crossing {
    /// The column that it enters.
    pub(crate) column: (i32, i32),
    /// If it does so exactly through a grid corner, the two columns that it only touches, the
    /// one with the lower y first.
    pub(crate) touched: Option<[(i32, i32); 2]>,
}

/// The columns of the segment between two centres, in order: not the first, but the last.
#[inline]
pub(crate) fn crossings(from: (i32, i32), to: (i32, i32)) -> impl Iterator<Item = Crossing> {
    let (across, down) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
    let (step_x, step_y) = ((to.0 - from.0).signum(), (to.1 - from.1).signum());
    let (mut x, mut y) = from;
    // Positive while the next vertical grid line comes before the next horizontal one.
    let mut lead = across - down;
    std::iter::from_fn(move || {
        if (x, y) == to {
            return None;
        }
        let touched = (lead == 0).then(|| {
            let (beside, ahead) = ((x + step_x, y), (x, y + step_y));
            if step_y > 0 { [beside, ahead] } else { [ahead, beside] }
        });
        let before = lead;
        if before >= 0 {
            x += step_x;
            lead -= 2 * down;
        }
        if before <= 0 {
            y += step_y;
            lead += 2 * across;
        }
        Some(Crossing { column: (x, y), touched })
    })
}

impl Map {
    /// Follows the straight line between the centres of two cells on `channel`.
    ///
    /// Whether it is clear is the same from both ends. It fails only for an end that is off the
    /// map or on layer 0.
    pub fn line(&self, from: Pos, to: Pos, channel: Channel) -> Result<Line, MapError> {
        self.check_bounds(from)?;
        self.check_bounds(to)?;
        Ok(self.trace_line(from, to, channel))
    }

    /// As [`Map::line`], for ends that are known to be on the map.
    pub(crate) fn trace_line(&self, from: Pos, to: Pos, channel: Channel) -> Line {
        let (low, high) = (from.layer.min(to.layer), from.layer.max(to.layer));
        let rule = self.cross_layer(channel);
        if low != high && rule == CrossLayer::Isolated {
            return Line::Isolated;
        }
        let cover = |end: Pos| self.cover(end, high).filter(|_| rule == CrossLayer::Roofed);
        if let Some(floor) = cover(from) {
            return Line::Covered(floor);
        }
        let blocker = |column| self.column_blocker(column, low, high, channel);
        let end = (to.x.into(), to.y.into());
        for Crossing { column, touched } in crossings((from.x.into(), from.y.into()), end) {
            if let Some([first, second]) = touched
                && let (Some(at), Some(_)) = (blocker(first), blocker(second))
            {
                return Line::Blocked(at);
            }
            if let Some(at) = blocker(column).filter(|_| column != end) {
                return Line::Blocked(at);
            }
        }
        cover(to).map_or(Line::Clear, Line::Covered)
    }

    /// The lowest present cell over `at`, up to layer `high`.
    pub(crate) fn cover(&self, at: Pos, high: u8) -> Option<Pos> {
        (at.layer..high)
            .map(|below| at.on_layer(below + 1))
            .find(|&over| !self.cell(over).is_void())
    }

    /// The cell that makes a column opaque for a line between layers `low` and `high`.
    #[inline]
    pub(crate) fn column_blocker(
        &self,
        (x, y): (i32, i32),
        low: u8,
        high: u8,
        channel: Channel,
    ) -> Option<Pos> {
        for layer in (low..=high).rev() {
            let at = Pos::new(x as u16, y as u16, layer);
            let cell = self.cell(at);
            if cell.blocks(channel) {
                return Some(at);
            }
            if !cell.is_void() && self.cross_layer(channel) == CrossLayer::TopDown {
                break;
            }
        }
        None
    }
}
