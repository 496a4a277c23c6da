//! Finding the reason, by taking the steps of the policies for one pair.

use super::{Interest, Reason};
use crate::interest::spatial::PackedEntity;
use crate::interest::{Handle, InterestError, Key};
use crate::map::Channel;
use crate::sight::Line;

impl Interest {
    /// Why `target` was or was not in the set of `watcher` at the last update.
    pub fn why(&self, watcher: impl Key, target: impl Key) -> Result<Reason, InterestError> {
        let (watcher, target) =
            (self.handle_at_last_update(watcher)?, self.handle_at_last_update(target)?);
        let (settled, level) = (&self.world.settled, self.tuning.level);
        let (own, sets) = (&settled.settings[watcher.index()], self.world.sets_of(watcher));
        if watcher == target {
            return Ok(Reason::Itself);
        }
        if own.range == 0 {
            return Ok(Reason::NotWatching);
        }
        let is_in_set = sets.sees().contains(level, target);

        // Steps 1 and 2: direct sight, and the team.
        let direct = self.direct_sight(watcher, target, false);
        let is_mate = own.team.is_some() && own.team == settled.settings[target.index()].team;
        let given = Some(direct.clone())
            .filter(Reason::sees)
            .or(is_mate.then_some(Reason::TeamMate))
            .or_else(|| self.seen_by_mate(watcher, target, false));
        let stay = sets.lingering().find(|stay| stay.0 == target).map_or(0, |stay| stay.1);
        // The last set is gone, but a linger at its full length was begun by this update.
        let may_be_kept =
            if is_in_set { stay == own.linger } else { sets.left().contains(level, target) };
        let kept = (may_be_kept && given.is_none()).then(|| self.kept(watcher, target)).flatten();

        // Step 3: `linger`.
        let held =
            given.clone().or(kept).or((is_in_set || stay > 0).then_some(Reason::Lingering(stay)));

        // Step 4: `cap`.
        if !is_in_set {
            return Ok(own.cap.filter(|_| held.is_some()).map_or(direct, Reason::Capped));
        }

        // Step 5: `always_visible`, which is a plainer reason than any that rests on the past.
        let always =
            settled.entity(target).is(PackedEntity::ALWAYS).then_some(Reason::AlwaysVisible);
        Ok(given.or(always).or(held).unwrap_or(direct))
    }

    /// Steps 1 and 2 for a target that was in the last set.
    fn kept(&self, watcher: Handle, target: Handle) -> Option<Reason> {
        let by_itself = self.direct_sight(watcher, target, true).sees();
        by_itself.then_some(Reason::Kept).or_else(|| self.seen_by_mate(watcher, target, true))
    }

    /// Direct sight as far as the range, or if `kept`, as far as `keep_range`.
    fn direct_sight(&self, watcher: Handle, target: Handle, kept: bool) -> Reason {
        let settled = &self.world.settled;
        let own = &settled.settings[watcher.index()];
        let (from, to) = (settled.entity(watcher).pos(), settled.entity(target).pos());
        let range = if kept { own.reach() } else { own.range };
        if !settled.entity(target).is(PackedEntity::SHOWN) {
            return Reason::Hidden;
        }
        if range == 0 || from.distance_squared(to) > u64::from(range).pow(2) {
            return Reason::OutOfRange(range);
        }
        let hindrance = match settled.map.trace_line(from, to, Channel::SIGHT) {
            Line::Clear => return Reason::InSight,
            _ if own.xray => return Reason::Xray,
            Line::Blocked(at) => {
                let hit = settled.map.span_hit(from, to, Channel::SIGHT, at);
                Reason::Blocked { at, what: settled.map.blocker_noun(at, hit), hit }
            }
            Line::Covered(at) => Reason::Covered(at),
            Line::Isolated => Reason::Isolated,
        };
        let ahead = settled.map.line_ahead(from, to, own.lookahead);
        ahead.map_or(hindrance, |(from, to)| Reason::Lookahead(from, to))
    }

    /// Names the mate with the lowest id.
    fn seen_by_mate(&self, watcher: Handle, target: Handle, kept: bool) -> Option<Reason> {
        self.world.settled.settings[watcher.index()].team?;
        let mates = self.world.teams.team_of(watcher)?.seats().map(|seat| seat.handle());
        let seeing = mates.filter(|&mate| self.direct_sight(mate, target, kept).sees());
        seeing.map(|mate| self.pending.ids[mate.index()]).min().map(Reason::SeenByMate)
    }
}
