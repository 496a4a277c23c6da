//! What an entity knows of the others: the sets and positions of the last tick.

use crate::scenario::GroupId;
use crate::sim::population::{Body, Member, Role};
use crate::{Channel, Handle, Interest, Pos};

#[derive(Clone, Copy)]
pub(in crate::sim) struct Senses<'a> {
    pub interest: &'a Interest,
    pub members: &'a [Member],
}

#[derive(Clone, Copy)]
pub(in crate::sim) struct Sighting {
    pub id: u64,
    /// Where it stood at the end of the last tick.
    pub at: Pos,
}

impl Senses<'_> {
    /// The nearest living member of `group` that an entity sees; ties go to the lower id.
    pub(in crate::sim) fn nearest(
        &self,
        body: &Body,
        role: &Role,
        group: GroupId,
    ) -> Option<Sighting> {
        let interest = self.interest;
        let mut best: Option<(u64, u64, Pos)> = None;
        let mut consider = |other: Handle| {
            if self.members[other.index()].group == group
                && interest.position(other).is_some()
                && let Some(view) = interest.view(other)
            {
                let found = (body.at.distance_squared(view.position()), view.id(), view.position());
                best = Some(best.map_or(found, |best| best.min(found)));
            }
        };
        if role.sense_range > 0 && interest.settings(body.handle)?.range() == 0 {
            let near = interest.within(body.at, role.sense_range, Channel::SIGHT).ok()?;
            (near.into_iter().filter(|&id| id != body.id))
                .filter_map(|id| interest.handle(id))
                .filter(|&other| interest.settings(other).is_some_and(|other| !other.hidden()))
                .for_each(consider);
        } else {
            interest.view(body.handle)?.sees().handles().for_each(&mut consider);
        }
        best.map(|(_, id, at)| Sighting { id, at })
    }
}
