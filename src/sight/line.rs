//! The line rule, one line at a time. Everything faster is tested against this.

use std::ops::Range;

use super::ray::Ray;
use super::walk::{Crossing, crossings};
use crate::map::{Channel, Map, MapError, Pos};

/// Whether a line is clear, and what stops it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Line {
    /// Nothing is in the way.
    Clear,
    /// This cell blocks the channel.
    Blocked(Pos),
    /// This floor lies over the lower end, under [`Roofed`](crate::CrossLayer::Roofed).
    Covered(Pos),
    /// The ends are on different layers, under [`Isolated`](crate::CrossLayer::Isolated).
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
        self.trace_stretch(from, to, channel, 0..usize::MAX, |_| {}).unwrap_or(Line::Clear)
    }

    /// Follows a line only into the `columns` with these numbers, the first after `from` being 0,
    /// and tells `enter` of each. `None` means that it goes on beyond them.
    #[inline]
    pub(crate) fn trace_stretch(
        &self,
        from: Pos,
        to: Pos,
        channel: Channel,
        columns: Range<usize>,
        mut enter: impl FnMut(Pos),
    ) -> Option<Line> {
        let (low, high) = (from.layer.min(to.layer), from.layer.max(to.layer));
        let rule = self.rule(channel);
        if !rule.joins(low, high) {
            return Some(Line::Isolated);
        }
        if let Some(floor) = rule.cover(from, high).filter(|_| columns.start == 0) {
            return Some(Line::Covered(floor));
        }
        let ray = rule.uses_heights().then(|| Ray::new(self, channel, from, to));
        let blocker = |column| match &ray {
            Some(ray) => ray.hit(column).map(|(at, _)| at),
            None => rule.blocker(column, low, high),
        };
        // Only a ray can be stopped in the columns that it ends in.
        let counts_ends = ray.is_some();
        let (start, end) = ((from.x.into(), from.y.into()), (to.x.into(), to.y.into()));
        if counts_ends
            && columns.start == 0
            && let Some(at) = blocker(start)
        {
            return Some(Line::Blocked(at));
        }
        let mut line = crossings(start, end).skip(columns.start);
        for Crossing { column, touched } in line.by_ref().take(columns.len()) {
            if let Some([first, second]) = touched
                && let (Some(at), Some(_)) = (blocker(first), blocker(second))
            {
                return Some(Line::Blocked(at));
            }
            enter(Pos::new(column.0 as u16, column.1 as u16, from.layer));
            if let Some(at) = blocker(column).filter(|_| counts_ends || column != end) {
                return Some(Line::Blocked(at));
            }
        }
        line.next().is_none().then(|| rule.cover(to, high).map_or(Line::Clear, Line::Covered))
    }

    /// Visits the cells of a `column` on its way in which a line would strike someone.
    #[cfg(feature = "sim")]
    pub(crate) fn for_each_struck(
        &self,
        from: Pos,
        to: Pos,
        channel: Channel,
        column: Pos,
        visit: impl FnMut(Pos),
    ) {
        if !self.rule(channel).uses_heights() {
            // Between layers it has no height on the way.
            return (from.layer == to.layer).then_some(column).into_iter().for_each(visit);
        }
        let ray = Ray::new(self, channel, from, to);
        let is_struck = |&at: &Pos| {
            let bottom = self.profile(at).floor;
            ray.meets(at.x, at.y, crate::map::Span { bottom, top: bottom + i32::from(self.eye()) })
        };
        (1..=self.top_layer())
            .rev()
            .map(|layer| column.on_layer(layer))
            .filter(is_struck)
            .for_each(visit);
    }

    /// The blockers that a clear line passes, each after the cell over it that overrules it.
    #[cfg(feature = "cli")]
    pub(crate) fn overruled_blockers(&self, from: Pos, to: Pos) -> Vec<(Pos, Pos)> {
        let (low, high) = (from.layer.min(to.layer), from.layer.max(to.layer));
        let (rule, end) = (self.rule(Channel::SIGHT), (to.x.into(), to.y.into()));
        let blocker = |column| rule.highest_blocking(column, low, high);
        let mut found = Vec::new();
        for Crossing { column, touched } in crossings((from.x.into(), from.y.into()), end) {
            // A corner would block only if both of its columns did.
            let corner = touched.filter(|both| both.iter().all(|&at| blocker(at).is_some()));
            let columns = corner.into_iter().flatten().chain(Some(column).filter(|&at| at != end));
            found.extend(columns.filter_map(|at| rule.overruling(at, low, high).zip(blocker(at))));
        }
        found
    }
}
