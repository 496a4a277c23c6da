//! What an entity knows of the others: the sets and positions of the last tick.

use std::sync::OnceLock;

use super::entity::{Body, GroupMembers, Member, Role};
use crate::scenario::{GroupId, Plan, ShootId};
use crate::{Channel, Handle, Interest, Pin, Pos, Settings};

/// The height of the strips into which a group is sorted.
const STRIP: u16 = 8;

pub(super) struct Senses<'a> {
    pub interest: &'a Interest,
    pub members: &'a [Member],
    groups: &'a [GroupMembers],
    /// For each group that a `sense_range` looks for, its members by strip and then by x.
    sorted: OnceLock<Vec<OnceLock<Vec<Sighting>>>>,
    /// Those of the last tick, by watcher and target.
    pins: OnceLock<Vec<(u64, u64, Pin)>>,
}

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub id: u64,
    /// Where it stood at the end of the last tick.
    pub at: Pos,
}

/// A decision to shoot. The projectile leaves once everyone has moved.
#[derive(Clone, Copy)]
pub(super) struct AimedShot {
    pub shooter: u64,
    pub shoot: ShootId,
    pub target: Option<u64>,
}

impl Sighting {
    fn rank(&self, from: Pos) -> (u64, u64) {
        (from.distance_squared(self.at), self.id)
    }

    fn strip_and_x(&self) -> (u16, u16) {
        (self.at.y / STRIP, self.at.x)
    }
}

impl<'a> Senses<'a> {
    pub(super) fn new(
        interest: &'a Interest,
        members: &'a [Member],
        groups: &'a [GroupMembers],
    ) -> Self {
        Self { interest, members, groups, sorted: OnceLock::new(), pins: OnceLock::new() }
    }

    /// The nearest living member of `group` that an entity sees; ties go to the lower id.
    pub(super) fn nearest(&self, body: &Body, role: &Role, group: GroupId) -> Option<Sighting> {
        let interest = self.interest;
        if role.sense_range > 0 && interest.settings(body.handle)?.range() == 0 {
            return self.sense(body, role.sense_range, group);
        }
        let mut best: Option<Sighting> = None;
        // A set is read much faster by `for_each` than item by item, as `min_by_key` would.
        interest.view(body.handle)?.sees().handles().for_each(|other| {
            if self.members[other.index()].group == group
                && let Some(other) = self.sighting(other)
                && best.is_none_or(|best| other.rank(body.at) < best.rank(body.at))
            {
                best = Some(other);
            }
        });
        best
    }

    /// `None` if it needs a target and none is in sight.
    pub(super) fn aim(
        &self,
        plan: &Plan,
        shoot: ShootId,
        body: &Body,
        role: &Role,
    ) -> Option<AimedShot> {
        let kind = plan.shots[shoot as usize];
        let target = match (kind.to, kind.target) {
            (None, Some(group)) => Some(self.nearest(body, role, group)?.id),
            _ => None,
        };
        Some(AimedShot { shooter: body.id, shoot, target })
    }

    /// `None` unless it was there at the last tick's end, and still lives.
    #[inline(never)]
    fn sighting(&self, other: Handle) -> Option<Sighting> {
        let view = self.interest.position(other).and(self.interest.view(other))?;
        Some(Sighting { id: view.id(), at: view.position() })
    }

    fn pins(&self) -> &[(u64, u64, Pin)] {
        self.pins.get_or_init(|| self.interest.pins())
    }

    fn is_concealed(&self, (watcher, own): (u64, Settings), target: u64) -> bool {
        let pins = self.pins();
        let found = pins.binary_search_by_key(&(watcher, target), |pin| (pin.0, pin.1));
        match found.map(|index| pins[index].2) {
            Ok(Pin::Never) => true,
            Ok(Pin::Allow) => false,
            _ => (self.interest.settings(target))
                .is_none_or(|its| its.hidden() || !its.shares(own.sees_into())),
        }
    }

    fn sense(&self, body: &Body, range: u8, group: GroupId) -> Option<Sighting> {
        let (&Body { id, at, .. }, own) = (body, self.interest.settings(body.handle)?);
        let (sorted, range) = (self.sorted(group), u16::from(range));
        let (mut best, mut to_beat) = (None, (u64::from(range).pow(2), u64::MAX));
        let mut rest = sorted;
        for strip in at.y.saturating_sub(range) / STRIP..=(at.y + range) / STRIP {
            let (west, east) = ((strip, at.x.saturating_sub(range)), (strip, at.x + range));
            rest = &rest[rest.partition_point(|other| other.strip_and_x() < west)..];
            for other in rest.iter().take_while(|other| other.strip_and_x() <= east) {
                // The line comes last, so that few are walked.
                if other.rank(at) < to_beat
                    && other.id != id
                    && !self.is_concealed((id, own), other.id)
                    && self.interest.map().trace_line(at, other.at, Channel::SIGHT).is_clear()
                {
                    (best, to_beat) = (Some(*other), other.rank(at));
                }
            }
        }
        best
    }

    fn sorted(&self, group: GroupId) -> &[Sighting] {
        let sorted = self.sorted.get_or_init(|| vec![OnceLock::new(); self.groups.len()]);
        sorted[group as usize].get_or_init(|| {
            // Only a pin can reveal the hidden.
            let (interest, has_pins) = (self.interest, !self.pins().is_empty());
            let mut found: Vec<Sighting> = (self.groups[group as usize].handles(self.members))
                .filter(|&one| has_pins || interest.settings(one).is_some_and(|own| !own.hidden()))
                .filter_map(|one| self.sighting(one))
                .collect();
            found.sort_unstable_by_key(Sighting::strip_and_x);
            found
        })
    }
}
