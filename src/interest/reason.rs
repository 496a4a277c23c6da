//! Why one entity is, or is not, in another's set.

use std::fmt;

use super::spot::Spot;
use super::{Handle, Interest, InterestError, Key};
use crate::map::{Channel, Pos};
use crate::sight::Line;

/// The answer of [`Interest::why`]. Of several reasons that hold, it is the first one here.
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
    },
    /// Not seen: this floor lies over the lower of the two.
    Covered(Pos),
    /// Not seen: they are on different layers, and layers are isolated.
    Isolated,
}

impl Reason {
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
            Self::Blocked { at, what } => write!(f, "the line is blocked by the {what} at {at}"),
            Self::Covered(at) => write!(f, "the floor at {at} covers the lower of the two"),
            Self::Isolated => write!(f, "they are on different layers, and layers are isolated"),
        }
    }
}

impl Interest {
    /// Why `target` was or was not in the set of `watcher` at the last update.
    pub fn why(&self, watcher: impl Key, target: impl Key) -> Result<Reason, InterestError> {
        let (watcher, target) = (self.settled(watcher)?, self.settled(target)?);
        let (scene, level) = (&self.world.scene, self.tuning.level);
        let (own, sets) = (&scene.settings[watcher.index()], self.world.sets_of(watcher));
        if watcher == target {
            return Ok(Reason::Itself);
        }
        if own.range == 0 {
            return Ok(Reason::NotWatching);
        }
        let direct = self.direct_sight(watcher, target, false);
        let is_mate = own.team.is_some() && own.team == scene.settings[target.index()].team;
        let given = Some(direct.clone())
            .filter(Reason::sees)
            .or(is_mate.then_some(Reason::TeamMate))
            .or_else(|| self.seen_by_mate(watcher, target, false));
        let kept = || {
            let by_itself = self.direct_sight(watcher, target, true).sees();
            by_itself.then_some(Reason::Kept).or_else(|| self.seen_by_mate(watcher, target, true))
        };
        let mut lingering = Vec::new();
        sets.append_lingering(&mut lingering);
        let stay = lingering.iter().find(|it| it.0 == target.0).map_or(0, |it| it.1);

        if sets.sees().contains(level, target.0) {
            let always = scene.spot(target).is(Spot::ALWAYS).then_some(Reason::AlwaysVisible);
            // A linger at its full length was begun by this update.
            let reason = given.or(always).or_else(|| kept().filter(|_| stay == own.linger));
            return Ok(reason.unwrap_or(Reason::Lingering(stay)));
        }
        let was_kept = || sets.left().contains(level, target.0) && kept().is_some();
        let cap = own.cap.filter(|_| given.is_some() || stay > 0 || was_kept());
        Ok(cap.map_or(direct, Reason::Capped))
    }

    /// Direct sight as far as the range, or if `kept`, as far as `keep_range`.
    fn direct_sight(&self, watcher: Handle, target: Handle, kept: bool) -> Reason {
        let scene = &self.world.scene;
        let own = &scene.settings[watcher.index()];
        let (from, to) = (scene.spot(watcher).pos(), scene.spot(target).pos());
        let range = if kept { own.reach() } else { own.range };
        if !scene.spot(target).is(Spot::SHOWN) {
            return Reason::Hidden;
        }
        if range == 0 || from.distance_squared(to) > u64::from(range).pow(2) {
            return Reason::OutOfRange(range);
        }
        let hindrance = match scene.map.trace_line(from, to, Channel::SIGHT) {
            Line::Clear => return Reason::InSight,
            _ if own.xray => return Reason::Xray,
            Line::Blocked(at) => Reason::Blocked { at, what: scene.map.cell(at).noun() },
            Line::Covered(at) => Reason::Covered(at),
            Line::Isolated => Reason::Isolated,
        };
        let ahead = scene.map.line_ahead(from, to, own.lookahead);
        ahead.map_or(hindrance, |(from, to)| Reason::Lookahead(from, to))
    }

    /// Names the mate with the lowest id.
    fn seen_by_mate(&self, watcher: Handle, target: Handle, kept: bool) -> Option<Reason> {
        self.world.scene.settings[watcher.index()].team?;
        let mates = self.world.teams.team_of(watcher)?.seats().map(|seat| seat.handle());
        let seeing = mates.filter(|&mate| self.direct_sight(mate, target, kept).sees());
        seeing.map(|mate| self.roster.ids[mate.index()]).min().map(Reason::SeenByMate)
    }
}
