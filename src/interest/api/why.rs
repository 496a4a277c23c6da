//! Finding the reason, by taking the steps of the policies for one pair.

use super::{Interest, Reason};
use crate::interest::policy::{Concealment, Pair};
use crate::interest::{Handle, InterestError, Key, Pin};

impl Interest {
    /// Why `target` was or was not in the set of `watcher` at the last update.
    pub fn why(&self, watcher: impl Key, target: impl Key) -> Result<Reason, InterestError> {
        let (watcher, target) =
            (self.handle_at_last_update(watcher)?, self.handle_at_last_update(target)?);
        let (settled, level, sets) =
            (&self.world.settled, self.tuning.level, self.world.sets_of(watcher));
        let (pair, pin) = (Pair::new(settled, watcher, target), settled.ties.pin(watcher, target));
        let [own, its] = pair.settings();
        if watcher == target {
            return Ok(Reason::Itself);
        } else if own.range == 0 {
            return Ok(Reason::NotWatching);
        } else if pin == Some(Pin::Never) {
            return Ok(Reason::PinnedNever);
        }
        let (is_in_set, is_allowed) =
            (sets.sees().contains(level, target), pin == Some(Pin::Allow));

        // Steps 1 and 2: direct sight, and the team.
        let direct = self.direct_sight(pair, false, is_allowed);
        let given = Some(direct.clone())
            .filter(Reason::sees)
            .or((own.team.is_some() && own.team == its.team).then_some(Reason::TeamMate))
            .or_else(|| self.seen_by_mate(watcher, target, false));
        let stay = sets.lingering().find(|stay| stay.0 == target).map_or(0, |stay| stay.1);
        // The last set is gone, but a linger at its full length was begun by this update.
        let may_be_kept =
            if is_in_set { stay == own.linger } else { sets.left().contains(level, target) };
        let kept = || {
            let by_itself = self.direct_sight(pair, true, is_allowed).sees();
            by_itself.then_some(Reason::Kept).or_else(|| self.seen_by_mate(watcher, target, true))
        };

        // Step 3: `linger`.
        let held = (given.clone())
            .or_else(|| may_be_kept.then(kept).flatten())
            .or((is_in_set || stay > 0).then_some(Reason::Lingering(stay)));

        // Step 4: `cap`.
        if !is_in_set {
            let differs = |any, other: Handle| {
                any || settled.settings[other.index()].priority != its.priority
            };
            let reason = if sets.sees().fold(level, false, differs) {
                Reason::Outranked
            } else {
                Reason::Capped
            };
            return Ok(own.cap.filter(|_| held.is_some()).map_or(direct, reason));
        }

        // Step 5, whose reasons are plainer than any that rests on the past.
        let is_always = its.always_visible && (is_allowed || pair.concealment().is_none());
        let added = (is_always.then_some(Reason::AlwaysVisible))
            .or((own.party.is_some() && own.party == its.party).then_some(Reason::PartyMember))
            .or((pin == Some(Pin::Always)).then_some(Reason::PinnedAlways));
        Ok(given.or(added).or(held).unwrap_or(direct))
    }

    /// `keep_range` counts if the target `was_in_set`.
    fn direct_sight(&self, pair: Pair<'_>, was_in_set: bool, is_allowed: bool) -> Reason {
        let (plain_range, range) = (pair.plain_range(was_in_set), pair.range(was_in_set));
        match pair.concealment().filter(|_| !is_allowed) {
            Some(Concealment::Hidden) => Reason::Hidden,
            Some(Concealment::Phases) => Reason::OtherPhase,
            None if !pair.is_within(range) && pair.is_within(plain_range) => {
                Reason::Inconspicuous(range)
            }
            None if !pair.is_within(range) => Reason::OutOfRange(range.max(plain_range)),
            None => match self.line_of_sight(pair) {
                hindrance if !hindrance.sees() => hindrance,
                _ if pair.concealment().is_some() => Reason::Allowed,
                _ if !pair.is_within(plain_range) => Reason::Prominent(range),
                line => line,
            },
        }
    }

    fn line_of_sight(&self, pair: Pair<'_>) -> Reason {
        let (map, [own, its], [from, to]) =
            (&self.world.settled.map, pair.settings(), pair.positions());
        let Some(hindrance) = Reason::hindrance(map, from, to) else { return Reason::InSight };
        if own.xray {
            return Reason::Xray;
        }
        let ahead = |size| map.line_ahead(from, to, [own.lookahead, own.lookahead + size]);
        (ahead(0).map(|(from, to)| Reason::Lookahead(from, to)))
            .or_else(|| ahead(its.size).map(|(from, to)| Reason::Large(from, to)))
            .unwrap_or(hindrance)
    }

    /// Names the mate with the lowest id.
    fn seen_by_mate(&self, watcher: Handle, target: Handle, was_in_set: bool) -> Option<Reason> {
        let settled = &self.world.settled;
        let sees = |&mate: &Handle| {
            settled.ties.pin(mate, target) != Some(Pin::Never)
                && self.direct_sight(Pair::new(settled, mate, target), was_in_set, false).sees()
        };
        let mates = self.world.teams.team_of(watcher)?.seats().map(|seat| seat.handle());
        mates.filter(sees).map(|mate| self.pending.ids[mate.index()]).min().map(Reason::SeenByMate)
    }
}
