//! The `ray` rule, one line at a time: a segment in three dimensions, against the cells' spans.

use std::fmt;

use super::walk::Course;
use crate::map::{Channel, Map, Pos, Span};

/// Where a line meets the ground or the body of a cell, under [`Ray`](crate::CrossLayer::Ray).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpanHit {
    span: Span,
    is_ground: bool,
    height: i32,
}

impl SpanHit {
    /// Whether it is the ground under the cell's floor, and not the thing on it.
    pub fn is_ground(&self) -> bool {
        self.is_ground
    }

    /// The span's lowest height, unless it is endless.
    pub fn bottom(&self) -> Option<i32> {
        Some(self.span.bottom).filter(|&bottom| bottom != Span::ENDLESS)
    }

    /// The span's greatest height.
    pub fn top(&self) -> i32 {
        self.span.top
    }

    /// The height at which the line first meets it, to the nearest unit.
    pub fn height(&self) -> i32 {
        self.height
    }
}

impl fmt::Display for SpanHit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bottom() {
            Some(bottom) => write!(f, "it spans heights {bottom} to {}", self.top())?,
            None => write!(f, "it reaches up to height {}", self.top())?,
        }
        write!(f, ", and the line is at {} there", self.height)
    }
}

/// The segment between the eyes over two cells.
#[derive(Clone, Copy)]
pub(super) struct Ray<'a> {
    map: &'a Map,
    channel: Channel,
    ends: [Pos; 2],
    course: Course,
    eyes: [i64; 2],
}

impl<'a> Ray<'a> {
    pub(super) fn new(map: &'a Map, channel: Channel, from: Pos, to: Pos) -> Self {
        let course = Course::between(from, to);
        let eyes = [from, to].map(|at| i64::from(map.profile(at).floor) + i64::from(map.eye()));
        Self { map, channel, ends: [from, to], course, eyes }
    }

    /// Its heights as it enters and leaves a column, times the length of its course.
    fn heights_in(&self, x: u16, y: u16) -> [i64; 2] {
        let ([from, _], [start, end]) = (self.ends, self.eyes);
        let inside = self.course.inside(from.x.abs_diff(x).into(), from.y.abs_diff(y).into());
        inside.map(|along| start * self.course.length() + (end - start) * along)
    }

    /// Whether it is anywhere within `span` in a column.
    pub(super) fn meets(&self, x: u16, y: u16, Span { bottom, top }: Span) -> bool {
        let ([one, other], length) = (self.heights_in(x, y), self.course.length());
        one.max(other) >= i64::from(bottom) * length && one.min(other) <= i64::from(top) * length
    }

    /// The highest cell that blocks it in a column.
    pub(super) fn hit(&self, (x, y): (i32, i32)) -> Option<(Pos, SpanHit)> {
        let (x, y, length) = (x as u16, y as u16, self.course.length());
        self.map.column(x, y).rev().filter(|_| self.ends[0] != self.ends[1]).find_map(
            |(at, cell, profile)| {
                let body =
                    profile.body.filter(|_| cell.blocks(self.channel) && !self.ends.contains(&at));
                let (span, is_ground) = [(body, false), (profile.ground, true)]
                    .into_iter()
                    .find_map(|(span, is_ground)| {
                        Some((span.filter(|&it| self.meets(x, y, it))?, is_ground))
                    })?;
                let entering = (self.heights_in(x, y)[0] + length / 2) / length;
                Some((
                    at,
                    SpanHit {
                        span,
                        is_ground,
                        height: (entering as i32).clamp(span.bottom, span.top),
                    },
                ))
            },
        )
    }
}

impl Map {
    /// How the line between two cells meets its [first blocker](crate::Line::blocked_at), if it is
    /// blocked under [`Ray`](crate::CrossLayer::Ray).
    pub(crate) fn span_hit(
        &self,
        from: Pos,
        to: Pos,
        channel: Channel,
        blocker: Pos,
    ) -> Option<SpanHit> {
        let ray = self.rule(channel).uses_heights().then(|| Ray::new(self, channel, from, to))?;
        Some(ray.hit((blocker.x.into(), blocker.y.into()))?.1)
    }

    /// A word for what blocks a line at `blocker`.
    pub(crate) fn blocker_noun(&self, blocker: Pos, hit: Option<SpanHit>) -> &'static str {
        if hit.is_some_and(|hit| hit.is_ground) { "ground" } else { self.cell(blocker).noun() }
    }
}
