//! Reading entities and results.

use rayon::prelude::*;

use super::changes::install;
use super::{Interest, Members, View};
use crate::interest::pass::StoredSet;
use crate::interest::rows::{Row, Rows};
use crate::interest::spatial::{PackedEntity, Peculiarities};
use crate::interest::teams::Team;
use crate::interest::world::{Sets, WatcherIndex};
use crate::interest::{Handle, InterestError, Key, Settings};
use crate::map::{Channel, Pos};
use crate::simd::prefetch_item;

/// Sums over all watchers for one update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The sizes of the sets.
    pub pairs: u64,
    /// How many entered a set.
    pub enters: u64,
    /// How many left a set.
    pub leaves: u64,
}

/// The entities as you have left them, changes since the last update included.
impl Interest {
    /// The number of living entities.
    pub fn len(&self) -> usize {
        self.pending.len()
    }

    /// Whether there is no living entity.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The handle of the living entity with this id.
    #[inline]
    pub fn handle(&self, id: u64) -> Option<Handle> {
        self.living(id)
    }

    /// The id of a living entity, or of a removed one that results can still name.
    #[inline]
    pub fn id(&self, handle: Handle) -> Option<u64> {
        self.pending.is_current(handle).then(|| self.pending.ids[handle.index()])
    }

    /// Where a living entity stands.
    #[inline]
    pub fn position(&self, who: impl Key) -> Option<Pos> {
        Some(self.pending.entity(self.living(who)?).pos())
    }

    /// A living entity's range and policies.
    #[inline]
    pub fn settings(&self, who: impl Key) -> Option<Settings> {
        Some(self.pending.settings[self.living(who)?.index()])
    }

    #[inline]
    pub(crate) fn living(&self, who: impl Key) -> Option<Handle> {
        self.pending.living(who.name()).ok()
    }
}

/// The results of the last update.
impl Interest {
    /// Runs `work` on the pool that updates use.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        install(self.pool.as_deref(), work)
    }

    pub(crate) fn updates(&self) -> u64 {
        self.world.updates
    }

    /// The entities of the last update.
    #[cfg(feature = "record")]
    pub(crate) fn entities(&self) -> impl Iterator<Item = (Handle, u64, Pos, Settings)> {
        let settled = &self.world.settled;
        let living = settled
            .entities
            .iter()
            .enumerate()
            .filter(|(_, entity)| entity.is(PackedEntity::LIVING));
        living.map(|(index, entity)| {
            (
                self.pending.handle_at(index),
                self.pending.ids[index],
                entity.pos(),
                settled.settings[index],
            )
        })
    }

    /// No handle has this index, or a greater one.
    pub(crate) fn indexes(&self) -> usize {
        self.pending.ids.len()
    }

    /// The handle, id, place and priority of whoever had this index at the last update.
    #[inline]
    pub(crate) fn entity_at(&self, index: usize) -> Option<(Handle, u64, Pos, u8)> {
        let Self { world, pending, .. } = self;
        let entity = world.settled.entities.get(index).filter(|it| it.is(PackedEntity::LIVING))?;
        let own = world.settled.peculiarities.get(index).unwrap_or(&Peculiarities::USUAL);
        Some((pending.handle_at(index), pending.ids[index], entity.pos(), own.priority))
    }

    /// What `who` saw, if it was living at the last update.
    #[inline(always)]
    pub fn view(&self, who: impl Key) -> Option<View<'_>> {
        let handle = self.handle_at_last_update(who).ok()?;
        Some(View { interest: self, handle, sets: self.world.sets_of(handle) })
    }

    /// Asks for what [`view`](Self::view) reads.
    #[inline(always)]
    pub(crate) fn prefetch_view(&self, handle: Handle) {
        self.prefetch_handle(handle);
        self.world.groups.addresses.prefetch(handle);
    }

    /// Asks for what says whether a handle names anyone.
    #[inline(always)]
    fn prefetch_handle(&self, handle: Handle) {
        prefetch_item(self.pending.entities(), handle.index());
        prefetch_item(&self.world.settled.entities, handle.index());
    }

    /// The view of every watcher, in the order that is fastest to read. An entity with range 0
    /// is among them only if it has leaves.
    #[inline]
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        let rows = self.world.groups.with_sets().flat_map(|group| self.views_in_group(group));
        rows.chain(self.world.teams.all().iter().flat_map(|team| self.views_in_team(team)))
    }

    /// As [`views`](Self::views), for reading on the caller's current rayon pool.
    #[inline]
    pub fn par_views(&self) -> impl ParallelIterator<Item = View<'_>> {
        let groups = self.world.groups.par_with_sets();
        let teams = self.world.teams.all().par_iter();
        let seats = teams.flat_map_iter(|team| self.views_in_team(team));
        groups.flat_map_iter(|group| self.views_in_group(group)).chain(seats)
    }

    #[inline(always)]
    fn views_in_group<'a>(&'a self, group: &'a Rows) -> impl Iterator<Item = View<'a>> {
        if let Some(index) = self.watcher_index.get() {
            self.prefetch_watchers(index.as_ref(), group);
        }
        group.iter().inspect(Row::prefetch_later_rows).map(|row| View {
            interest: self,
            handle: row.handle(),
            sets: Sets::Row(row),
        })
    }

    /// Whoever has asked for some watchers is likely to ask for those of each view.
    #[inline(never)]
    fn prefetch_watchers(&self, index: Option<&WatcherIndex>, group: &Rows) {
        let handles = group.watchers.iter().map(|watcher| watcher.handle);
        let Some(index) = index else { return handles.for_each(|it| self.prefetch_view(it)) };
        handles.clone().for_each(|handle| self.prefetch_handle(handle));
        index.prefetch(handles);
    }

    #[inline(always)]
    fn views_in_team<'a>(&'a self, team: &'a Team) -> impl Iterator<Item = View<'a>> {
        let seats =
            team.seats().filter(|seat| seat.has_view()).map(|it| (it.handle(), Sets::Seat(it)));
        let rows =
            team.own_rows().filter(|row| row.has_news()).map(|it| (it.handle(), Sets::Row(it)));
        seats.chain(rows).map(|(handle, sets)| View { interest: self, handle, sets })
    }

    /// Who has `who` in their set, and so must be told what it does.
    ///
    /// If all entities have one range and no policy, this is their own set. Otherwise the first
    /// calls after an update build an index for all, on as many threads as make them.
    #[inline]
    pub fn watchers(&self, who: impl Key) -> Option<Members<'_>> {
        let handle = self.handle_at_last_update(who).ok()?;
        let new =
            || (!self.is_symmetric).then(|| WatcherIndex::new(&self.world, self.tuning.level));
        Some(match self.watcher_index.get_or_init(new) {
            Some(index) => Members::of_holdings(self, index.of(&self.world, handle)),
            None => Members::new(self, self.world.sets_of(handle).sees()),
        })
    }

    /// The entities that were new in the last update.
    pub fn inserted(&self) -> Members<'_> {
        Members::new(self, StoredSet::list(&self.world.changes.inserted))
    }

    /// The entities that the last update removed. One that came and went between two updates is
    /// neither inserted nor removed.
    pub fn removed(&self) -> Members<'_> {
        Members::new(self, StoredSet::list(&self.world.changes.removed))
    }

    /// The entities that stood elsewhere at the update before the last.
    pub fn moved(&self) -> Members<'_> {
        Members::new(self, StoredSet::list(&self.world.changes.moved))
    }

    /// How many pairs, enters and leaves the last update gave.
    pub fn totals(&self) -> Totals {
        let sums = self.world.sums;
        Totals { pairs: sums.pairs, enters: sums.enters, leaves: sums.leaves }
    }

    /// The ids, ascending, of the entities within `radius` of `center` that have a clear line to
    /// it on `channel`. Policies play no part: hidden entities are hit by a blast too.
    pub fn within(
        &self,
        center: Pos,
        radius: u8,
        channel: Channel,
    ) -> Result<Vec<u64>, InterestError> {
        let settled = &self.world.settled;
        settled.map.check_bounds(center)?;
        let is_reached = |handle: &Handle| {
            let at = settled.entity(*handle).pos();
            center.distance_squared(at) <= u64::from(radius).pow(2)
                && settled.map.trace_line(center, at, channel).is_clear()
        };
        let near = settled.regions.all_in(settled.regions.grid.around(center, radius.into()));
        let mut ids: Vec<u64> =
            near.filter(is_reached).map(|handle| self.pending.ids[handle.index()]).collect();
        ids.sort_unstable();
        Ok(ids)
    }
}
