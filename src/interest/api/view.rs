//! What one entity saw at the last update.

use std::fmt;

use super::{Interest, Members};
use crate::interest::spatial::PackedEntity;
use crate::interest::world::Sets;
use crate::interest::{Handle, Key};
use crate::map::Pos;

/// Why an entity left a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Leave {
    /// It lives on. [`Interest::why`] tells more.
    OutOfSight,
    /// It was removed, even if its id has been inserted again.
    Removed,
}

/// One entity's interest set as of the last update, and how it differs from the one before.
///
/// Handle leaves before enters: an id that was removed and inserted again is among both.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) interest: &'a Interest,
    pub(super) handle: Handle,
    pub(super) sets: Sets<'a>,
}

impl<'a> View<'a> {
    /// The watcher's id.
    #[inline]
    pub fn id(&self) -> u64 {
        self.interest.pending.ids[self.handle.index()]
    }

    /// The watcher's handle.
    #[inline]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// Where the watcher stood.
    #[inline]
    pub fn position(&self) -> Pos {
        self.interest.world.settled.entity(self.handle).pos()
    }

    /// Its interest set.
    #[inline(always)]
    pub fn sees(&self) -> Members<'a> {
        Members::new(self.interest, self.sets.sees())
    }

    /// Those who were not in the set before. For a new watcher, that is everyone in it.
    #[inline(always)]
    pub fn entered(&self) -> Members<'a> {
        Members::new(self.interest, self.sets.entered())
    }

    /// Those who were in the set before, and are no longer.
    #[inline(always)]
    pub fn left(&self) -> Members<'a> {
        Members::new(self.interest, self.sets.left())
    }

    /// Asks for its enters and leaves to be brought into the cache.
    #[inline(always)]
    pub(crate) fn prefetch_changes(&self) {
        if let Sets::Row(row) = self.sets {
            row.prefetch_changes();
        }
    }

    /// The ids of [`View::left`], each with its cause.
    pub fn leaves(&self) -> impl Iterator<Item = (u64, Leave)> + use<'a> {
        let Interest { pending, world, .. } = self.interest;
        self.left().handles().map(|handle| {
            let lives = world.settled.entity(handle).is(PackedEntity::LIVING);
            (pending.ids[handle.index()], if lives { Leave::OutOfSight } else { Leave::Removed })
        })
    }

    /// Whether `who` is in the set. This takes time in proportion to the set's size.
    pub fn contains(&self, who: impl Key) -> bool {
        let level = self.interest.tuning.level;
        self.interest
            .handle_at_last_update(who)
            .is_ok_and(|other| self.sets.sees().contains(level, other))
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("id", &self.id())
            .field("position", &self.position())
            .field("sees", &self.sees())
            .field("entered", &self.entered())
            .field("left", &self.left())
            .finish()
    }
}
