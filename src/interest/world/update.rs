//! The steps of an update.

use super::Sets;
use super::moves::{Migrant, Moves};
use crate::interest::groups::{GroupKey, Groups};
use crate::interest::pass::{
    Allowance, Beacons, Holder, Joiner, Limits, Parcel, Pass, Stay, Sums, Transfer, Transfers,
    clearance_budget,
};
use crate::interest::pending::{PendingEntities, PendingEntity};
use crate::interest::spatial::{PackedEntity, PinChange, Settled};
use crate::interest::teams::{TeamKey, Teams};
use crate::interest::{Handle, InterestError, Settings};
use crate::map::{Edit, Map};
use crate::sight::Clearances;
use crate::simd::Level;

/// Whom the last update found changed.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub(crate) inserted: Vec<Handle>,
    pub(crate) removed: Vec<Handle>,
    pub(crate) moved: Vec<Handle>,
    pub(crate) resettled: Vec<Handle>,
    pub(crate) relingered: Vec<Handle>,
    pub(crate) pins: Vec<PinChange>,
}

/// How to run a pass.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub(crate) level: Level,
    pub(crate) cache_budget: usize,
    /// See [`Settled::window_prominence`].
    pub(crate) window_prominence: u16,
    /// No watcher sees farther, before prominence.
    pub(crate) widest_reach: u8,
}

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) settled: Settled,
    pub(crate) groups: Groups,
    pub(crate) teams: Teams,
    pub(crate) changes: Changes,
    pub(crate) sums: Sums,
    pub(crate) updates: u64,
    moves: Moves,
    transfers: Transfers,
}

impl World {
    pub(crate) fn new(map: Map) -> Self {
        let (groups, teams, changes, sums, moves, transfers) = Default::default();
        Self {
            settled: Settled::new(map),
            groups,
            teams,
            changes,
            sums,
            updates: 0,
            moves,
            transfers,
        }
    }

    /// Works out every set. If it fails, this world is of no further use.
    pub(crate) fn update(
        &mut self,
        pending: &PendingEntities,
        (map, edits): (&Map, &[Edit]),
        tuning: Tuning,
        limits: Option<Limits>,
    ) -> Result<(), InterestError> {
        let allowance = limits.map(Allowance::new);
        self.settle(pending, map, edits, tuning.window_prominence);
        if let Some(allowance) = &allowance {
            allowance.spend(0, self.bytes_to_transfer(tuning.level));
            allowance.check()?;
        }
        self.pack(tuning.level, |_, _| false);
        self.run(&pending.ids, tuning, allowance.as_ref(), false);
        // Now and then a full cache starts afresh, since the watchers may have gone elsewhere.
        let (used, limit) =
            (self.settled.clearances.bytes(), clearance_budget(tuning.cache_budget));
        if used > limit || used > limit - limit / 8 && self.updates.is_multiple_of(256) {
            self.settled.clearances = Clearances::default();
        }
        allowance.map_or(Ok(()), |allowance| allowance.check())
    }

    /// Takes up the caller's changes, and tells groups and teams who is leaving and joining.
    fn settle(
        &mut self,
        pending: &PendingEntities,
        map: &Map,
        edits: &[Edit],
        window_prominence: u16,
    ) {
        self.begin(pending.ids.len(), map, edits);
        let Changes { inserted, removed, moved, resettled, relingered, pins } = &mut self.changes;
        [inserted, removed, moved, resettled, relingered].into_iter().for_each(Vec::clear);
        *pins = pending.last_pins();
        self.settled.ties.change_pins(pins, pending.ids.len());
        if std::mem::replace(&mut self.settled.window_prominence, window_prominence)
            == window_prominence
        {
            self.take_up_moves(pending);
            pending.changed().for_each(|handle| self.settle_changed(handle, pending));
        } else {
            pending.all_handles().for_each(|handle| self.settle_changed(handle, pending));
        }
        self.settled.finish();
        self.updates += 1;
    }

    fn take_up_moves(&mut self, pending: &PendingEntities) {
        let (mut moves, moved) = (std::mem::take(&mut self.moves), &mut self.changes.moved);
        for &Migrant { handle, from, key } in
            moves.take_up(pending, &mut self.settled, &self.groups.addresses, moved)
        {
            self.groups.vacate(from);
            let joiner = self.carry(handle, Some(Holder::Group(from)), true);
            self.groups.join(key, joiner);
        }
        self.moves = moves;
    }

    pub(crate) fn begin(&mut self, indexes: usize, map: &Map, edits: &[Edit]) {
        self.settled.begin(indexes, map, edits);
        self.groups.addresses.grow(indexes);
        self.teams.begin();
        self.transfers.clear();
    }

    #[inline]
    fn carry(&mut self, handle: Handle, from: Option<Holder>, keeps_lingers: bool) -> Joiner {
        Joiner {
            handle,
            transfer: Some(self.transfers.add(Transfer { handle, from, keeps_lingers })),
        }
    }

    /// An entity that came, went, or may have new settings.
    fn settle_changed(&mut self, handle: Handle, pending: &PendingEntities) {
        let (entity, settings) = (pending.entity(handle), pending.settings[handle.index()]);
        let (old, lives) = (self.settled.entity(handle), entity.is(PendingEntity::LIVING));
        let packed = PackedEntity::new(
            &self.settled.map,
            entity.pos(),
            PackedEntity::flags_of(&settings, self.settled.window_prominence),
        );
        self.settled.replace(handle, if lives { packed } else { PackedEntity::default() });
        let old_party =
            self.settled.settings[handle.index()].party.filter(|_| old.is(PackedEntity::LIVING));
        self.settled.ties.change_party(handle, old_party, settings.party.filter(|_| lives));
        if !lives {
            self.settled.ties.remove(handle);
            self.groups.leave(handle);
            self.teams.leave(handle);
            self.changes.removed.extend(old.is(PackedEntity::LIVING).then_some(handle));
            return;
        }
        let before = self.settled.replace_settings(handle, settings);
        if entity.is(PendingEntity::NEW) {
            self.changes.inserted.push(handle);
            return self.rehouse(handle, false, false);
        }
        let relingered = entity.is(PendingEntity::RELINGERED);
        self.changes.moved.extend((old.pos() != entity.pos()).then_some(handle));
        self.changes.resettled.extend((before != settings).then_some(handle));
        self.changes.relingered.extend(relingered.then_some(handle));
        let seat = |it: Settings| it.team.map(|team| (team, it.range > 0, it.cap));
        let has_its_row = self.teams.seat_of(handle).is_some_and(|it| it.suits(&self.settled));
        if relingered || !has_its_row || seat(before) != seat(settings) {
            self.rehouse(handle, !relingered, false);
        } else if let Some(address) = self.groups.leave(handle) {
            // Its set stays in its team, which spares a large team a copy for each member.
            let joiner = self.carry(handle, Some(Holder::Group(address)), true);
            self.join_group(joiner);
        }
    }

    /// Takes an entity out of its group and team, and puts it where its settings say. With
    /// `has_past` it gets a transfer even if nothing held it.
    pub(crate) fn rehouse(&mut self, handle: Handle, keeps_lingers: bool, has_past: bool) {
        let address = self.groups.leave(handle);
        let from = self.teams.leave(handle).or(address.map(Holder::Group));
        let fresh = Joiner { handle, transfer: None };
        let joiner = if from.is_some() || has_past {
            self.carry(handle, from, keeps_lingers)
        } else {
            fresh
        };
        let Settings { range, team, .. } = self.settled.settings[handle.index()];
        let indexes = self.settled.entities.len();
        if let Some(team) = team {
            self.teams.join(TeamKey::Named(team), joiner, indexes);
        }
        if range == 0 && joiner.transfer.is_some() {
            self.teams.join(TeamKey::idle_at(self.settled.entity(handle).pos()), joiner, indexes);
        }
        self.join_group(if team.is_some() { fresh } else { joiner });
    }

    fn join_group(&mut self, joiner: Joiner) {
        let settings = &self.settled.settings[joiner.handle.index()];
        if settings.range > 0 {
            self.groups.join(
                GroupKey::of(
                    self.settled.entity(joiner.handle),
                    settings,
                    self.settled.window_prominence,
                ),
                joiner,
            );
        }
    }

    /// What the sets that change hands take as lists: once in a parcel, and once as slots.
    fn bytes_to_transfer(&self, level: Level) -> u64 {
        let bytes = |transfer: &Transfer| {
            let sets = self.sets_in(transfer.from);
            let stays = if transfer.keeps_lingers { sets.lingering().count() } else { 0 };
            2 * (size_of::<Handle>() * sets.sees().len(level) + size_of::<Stay>() * stays) as u64
        };
        self.transfers.all().iter().map(bytes).sum()
    }

    /// Copies out the sets that change hands. `other` may write a past in address of the true one,
    /// and says whether it did.
    pub(crate) fn pack(
        &mut self,
        level: Level,
        other: impl Fn(Handle, &mut Parcel) -> bool + Sync,
    ) {
        let mut transfers = std::mem::take(&mut self.transfers);
        transfers.pack(|transfer, parcel| {
            if other(transfer.handle, parcel) {
                return;
            }
            let sets = self.sets_in(transfer.from);
            sets.sees().append_to(level, &mut parcel.sees);
            if transfer.keeps_lingers {
                sets.lingering().for_each(|stay| parcel.lingering.push(stay));
            }
        });
        self.transfers = transfers;
    }

    /// Steps the groups, and then the teams.
    pub(crate) fn run(
        &mut self,
        ids: &[u64],
        tuning: Tuning,
        allowance: Option<&Allowance>,
        frozen: bool,
    ) {
        let pass = Pass {
            settled: &self.settled,
            ids,
            beacons: &Beacons::new(&self.settled, tuning.widest_reach),
            transfers: &self.transfers,
            level: tuning.level,
            cache_budget: tuning.cache_budget,
            number: self.updates,
            frozen,
            allowance,
        };
        self.sums = self.groups.step(&pass);
        if !pass.is_overdrawn() {
            self.sums = self.sums + self.teams.step(&pass, &self.groups);
        }
    }

    #[inline]
    fn sets_in(&self, holder: Option<Holder>) -> Sets<'_> {
        match holder {
            Some(Holder::Group(address)) => Sets::Row(self.groups.row(address)),
            Some(Holder::Seat(address)) => Sets::Seat(self.teams.seat(address)),
            Some(Holder::TeamRow(address)) => Sets::Row(self.teams.row(address)),
            None => Sets::Empty,
        }
    }

    #[inline]
    pub(crate) fn sets_of(&self, handle: Handle) -> Sets<'_> {
        let in_team = self.teams.holder_of(handle);
        self.sets_in(in_team.or_else(|| self.groups.addresses.get(handle).map(Holder::Group)))
    }

    pub(crate) fn validate(&self) {
        let Self { settled, groups, teams, .. } = self;
        let settings = |handle: Handle| &settled.settings[handle.index()];
        settled.validate();
        groups.validate(|handle| {
            GroupKey::of(settled.entity(handle), settings(handle), settled.window_prominence)
        });
        teams.validate(|handle| settings(handle).team);
        let watchers = settled.entities.iter().filter(|it| it.is(PackedEntity::WATCHES));
        assert_eq!(watchers.count(), groups.addresses.count(), "every watcher is in a group");
    }
}
