//! The reasons for which one entity is, or is not, in another's set.

use std::fmt;

use crate::map::{Channel, Map, Pos};
use crate::sight::{Line, SpanHit};

/// The answer of [`Interest::why`](crate::Interest::why). Of several reasons that hold, it is that of the
/// earliest step, except that those which rest on the past come last.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Seen: in range, with a clear line.
    InSight,
    /// Seen: in range, and the watcher has `xray`.
    Xray,
    /// Seen by `lookahead`: the line between these two nearby cells is clear.
    Lookahead(Pos, Pos),
    /// Seen: they are in one team.
    TeamMate,
    /// Seen by the team mate with this id.
    SeenByMate(u64),
    /// Seen: it is `always_visible`.
    AlwaysVisible,
    /// Seen: out of range, but it was in the set and is within `keep_range`.
    Kept,
    /// Seen by `linger`, which keeps it for this many more updates.
    Lingering(u32),
    /// Not seen: nobody is in their own set.
    Itself,
    /// Not seen: the watcher's range is 0.
    NotWatching,
    /// Not seen: this `cap` is filled by nearer entities.
    Capped(u32),
    /// Not seen: it is `hidden`.
    Hidden,
    /// Not seen: it is farther away than this range.
    OutOfRange(u8),
    /// Not seen: a cell blocks the line.
    #[non_exhaustive]
    Blocked {
        /// The blocker nearest the watcher.
        at: Pos,
        /// What is there, in words.
        what: &'static str,
        /// Under [`Ray`](crate::CrossLayer::Ray): the span that blocks, and the line's height.
        hit: Option<SpanHit>,
    },
    /// Not seen: this floor lies over the lower of the two.
    Covered(Pos),
    /// Not seen: they are on different layers, and layers are isolated.
    Isolated,
    /// Seen: it is concealed from others, but the watcher has pinned it `allow`.
    Allowed,
    /// Seen: out of the watcher's own range, but its `prominence` shows it from this far.
    Prominent(u8),
    /// Seen by its `size`: the line between these two nearby cells is clear.
    Large(Pos, Pos),
    /// Seen: they are in one party.
    PartyMember,
    /// Seen: the watcher has pinned it `always`.
    PinnedAlways,
    /// Not seen: the watcher has pinned it `never`.
    PinnedNever,
    /// Not seen: it is in no phase that the watcher sees into.
    OtherPhase,
    /// Not seen: within the watcher's own range, but its `prominence` shows it from only this far.
    Inconspicuous(u8),
    /// Not seen: this `cap` is filled by those who are nearer for their `priority`.
    Outranked(u32),
}

impl Reason {
    /// What stops the plain sight line between two cells of the map.
    pub(crate) fn hindrance(map: &Map, from: Pos, to: Pos) -> Option<Self> {
        Some(match map.trace_line(from, to, Channel::SIGHT) {
            Line::Clear => return None,
            Line::Blocked(at) => {
                let hit = map.span_hit(from, to, Channel::SIGHT, at);
                Self::Blocked { at, what: map.blocker_noun(at, hit), hit }
            }
            Line::Covered(at) => Self::Covered(at),
            Line::Isolated => Self::Isolated,
        })
    }

    /// Whether the target is in the set.
    pub fn sees(&self) -> bool {
        matches!(
            self,
            Self::InSight
                | Self::Xray
                | Self::Lookahead(..)
                | Self::TeamMate
                | Self::SeenByMate(_)
                | Self::AlwaysVisible
                | Self::Kept
                | Self::Allowed
                | Self::Prominent(_)
                | Self::Large(..)
                | Self::PartyMember
                | Self::PinnedAlways
                | Self::Lingering(_)
        )
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InSight => write!(f, "in range, with a clear line"),
            Self::Xray => write!(f, "in range, and xray needs no clear line"),
            Self::Lookahead(from, to) => {
                write!(f, "in range, and lookahead finds a clear line from {from} to {to}")
            }
            Self::TeamMate => write!(f, "they are in the same team"),
            Self::SeenByMate(mate) => write!(f, "team mate {mate} sees it"),
            Self::AlwaysVisible => write!(f, "it is always_visible"),
            Self::Kept => write!(f, "it was in the set, and is still within keep_range"),
            Self::Lingering(0) => write!(f, "linger keeps it for the last time"),
            Self::Lingering(1) => write!(f, "linger keeps it, for 1 more tick"),
            Self::Lingering(ticks) => write!(f, "linger keeps it, for {ticks} more ticks"),
            Self::Itself => write!(f, "nobody is in their own set"),
            Self::NotWatching => write!(f, "the watcher has range 0, and watches nothing"),
            Self::Capped(cap) => write!(f, "the cap of {cap} is filled by nearer entities"),
            Self::Hidden => write!(f, "it is hidden"),
            Self::OutOfRange(range) => {
                write!(f, "out of range: the watcher sees {range} cells far")
            }
            Self::Blocked { at, what, hit } => {
                write!(f, "the line is blocked by the {what} at {at}")?;
                hit.map_or(Ok(()), |hit| write!(f, ": {hit}"))
            }
            Self::Covered(at) => write!(f, "the floor at {at} covers the lower of the two"),
            Self::Allowed => write!(f, "in sight, and an `allow` pin reveals it to this watcher"),
            Self::Prominent(range) => write!(f, "its prominence shows it from {range} cells away"),
            Self::Large(from, to) => {
                write!(f, "in range, and its size gives a clear line from {from} to {to}")
            }
            Self::PartyMember => write!(f, "they are in the same party"),
            Self::PinnedAlways => write!(f, "the watcher has pinned it `always`"),
            Self::PinnedNever => write!(f, "the watcher has pinned it `never`"),
            Self::OtherPhase => write!(f, "it is in no phase that the watcher sees into"),
            Self::Inconspicuous(range) => {
                write!(f, "out of range: its prominence shows it from only {range} cells away")
            }
            Self::Outranked(cap) => write!(
                f,
                "the cap of {cap} is filled by entities that are nearer for their priority"
            ),
            Self::Isolated => write!(f, "they are on different layers, and layers are isolated"),
        }
    }
}
