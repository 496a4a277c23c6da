//! Everything that an update makes, and the order in which it does so.

use super::groups::{GroupKey, Groups};
use super::moves::{Migrant, Moves};
use super::pass::{Allowance, Pass, Tally};
use super::roster::{Entrant, Roster};
use super::scene::Scene;
use super::sets::Sets;
use super::spot::Spot;
use super::teams::Teams;
use super::transfer::{Holder, Joiner, Parcel, Transfer, Transfers};
use super::{Handle, Settings};
use crate::map::{Edit, Map};
use crate::simd::Level;

/// Whom the last update found changed, as raw handles.
#[derive(Clone, Default)]
pub(super) struct Changes {
    pub(super) inserted: Vec<u32>,
    pub(super) removed: Vec<u32>,
    pub(super) moved: Vec<u32>,
    pub(super) resettled: Vec<u32>,
    pub(super) relingered: Vec<u32>,
}

/// How to run a pass.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub(super) level: Level,
    pub(super) cache_budget: usize,
}

#[derive(Clone)]
pub(super) struct World {
    pub(super) scene: Scene,
    pub(super) groups: Groups,
    pub(super) teams: Teams,
    pub(super) changes: Changes,
    pub(super) tally: Tally,
    pub(super) updates: u64,
    moves: Moves,
    transfers: Transfers,
}

impl World {
    pub(super) fn new(map: Map) -> Self {
        let (groups, teams, changes, tally, moves, transfers) = Default::default();
        Self { scene: Scene::new(map), groups, teams, changes, tally, updates: 0, moves, transfers }
    }

    /// Takes up the caller's changes, and tells groups and teams who is leaving and joining.
    pub(super) fn settle(&mut self, roster: &Roster, map: &Map, edits: &[Edit]) {
        self.begin(roster.ids.len(), map, edits);
        let Changes { inserted, removed, moved, resettled, relingered } = &mut self.changes;
        [inserted, removed, &mut *moved, resettled, relingered].into_iter().for_each(Vec::clear);
        let Self { scene, groups, moves, transfers, .. } = self;
        for &Migrant { handle, from, key } in moves.take_up(roster, scene, &groups.places, moved) {
            groups.vacate(from);
            let from = Some(Holder::Group(from));
            let transfer = Some(transfers.add(Transfer { handle, from, keeps_lingers: true }));
            groups.join(key, Joiner { handle, transfer });
        }
        for handle in roster.changed() {
            self.settle_changed(handle, roster.entrant(handle), roster.settings[handle.index()]);
        }
        self.scene.finish();
        self.updates += 1;
    }

    pub(super) fn begin(&mut self, indexes: usize, map: &Map, edits: &[Edit]) {
        self.scene.begin(indexes, map, edits);
        self.groups.places.grow(indexes);
        self.teams.begin();
        self.transfers.clear();
    }

    /// Takes a watcher and its row to the group that it now belongs in.
    fn regroup(&mut self, handle: Handle) {
        let transfer = self.groups.leave(handle).map(|place| {
            let from = Some(Holder::Group(place));
            self.transfers.add(Transfer { handle, from, keeps_lingers: true })
        });
        self.join_group(Joiner { handle, transfer });
    }

    /// An entity that came, went, or may have new settings.
    fn settle_changed(&mut self, handle: Handle, entrant: Entrant, settings: Settings) {
        let (old, lives) = (self.scene.spot(handle), entrant.is(Entrant::LIVING));
        let spot = Spot::new(&self.scene.map, entrant.pos(), Spot::flags_of(&settings));
        self.scene.replace(handle, if lives { spot } else { Spot::default() });
        if !lives {
            self.groups.leave(handle);
            self.teams.leave(handle);
            self.changes.removed.extend(old.is(Spot::LIVING).then_some(handle.0));
            return;
        }
        let before = std::mem::replace(&mut self.scene.settings[handle.index()], settings);
        if entrant.is(Entrant::NEW) {
            self.changes.inserted.push(handle.0);
            return self.rehouse(handle, false, false);
        }
        let relingered = entrant.is(Entrant::RELINGERED);
        self.changes.moved.extend((old.pos() != entrant.pos()).then_some(handle.0));
        self.changes.resettled.extend((before != settings).then_some(handle.0));
        self.changes.relingered.extend(relingered.then_some(handle.0));
        let seat = |it: Settings| it.team.map(|team| (team, it.range > 0, it.cap));
        if relingered || settings.team.is_none() || seat(before) != seat(settings) {
            self.rehouse(handle, !relingered, false);
        } else {
            // Its set stays in its team, which spares a large team a copy for each member.
            self.regroup(handle);
        }
    }

    /// Takes an entity out of its group and team, and puts it where its settings say. With
    /// `has_past` it gets a transfer even if nothing held it.
    pub(super) fn rehouse(&mut self, handle: Handle, keeps_lingers: bool, has_past: bool) {
        let (place, seat) = (self.groups.leave(handle), self.teams.leave(handle));
        let from = seat.map(Holder::Team).or(place.map(Holder::Group));
        let transfer = (from.is_some() || has_past)
            .then(|| self.transfers.add(Transfer { handle, from, keeps_lingers }));
        let Settings { range, team, .. } = self.scene.settings[handle.index()];
        if team.is_some() || (range == 0 && transfer.is_some()) {
            self.teams.join(team, Joiner { handle, transfer }, self.scene.spots.len());
        }
        self.join_group(Joiner { handle, transfer: transfer.filter(|_| team.is_none()) });
    }

    fn join_group(&mut self, joiner: Joiner) {
        let settings = &self.scene.settings[joiner.handle.index()];
        if settings.range > 0 {
            self.groups.join(GroupKey::of(self.scene.spot(joiner.handle), settings), joiner);
        }
    }

    /// Copies out the sets that change hands. `other` may write a past in place of the true one,
    /// and says whether it did.
    pub(super) fn pack(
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
                sets.append_lingering(&mut parcel.lingering);
            }
        });
        self.transfers = transfers;
    }

    /// Works out every set. With a `limit`, it says whether the pairs kept to it; if they did
    /// not, this world is of no further use.
    pub(super) fn run(
        &mut self,
        ids: &[u64],
        tuning: Tuning,
        limit: Option<u64>,
        frozen: bool,
    ) -> bool {
        let pass = Pass {
            scene: &self.scene,
            ids,
            transfers: &self.transfers,
            level: tuning.level,
            cache_budget: tuning.cache_budget,
            number: self.updates,
            frozen,
            allowance: limit.map(Allowance::new),
        };
        self.tally = self.groups.step(&pass);
        if !pass.is_overdrawn() {
            self.tally = self.tally + self.teams.step(&pass, &self.groups);
        }
        !pass.is_overdrawn() && limit.is_none_or(|limit| self.tally.pairs <= limit)
    }

    #[inline]
    fn sets_in(&self, holder: Option<Holder>) -> Sets<'_> {
        match holder {
            Some(Holder::Group(place)) => Sets::Row(self.groups.row(place)),
            Some(Holder::Team(place)) => Sets::Seat(self.teams.seat(place)),
            None => Sets::Empty,
        }
    }

    #[inline]
    pub(super) fn sets_of(&self, handle: Handle) -> Sets<'_> {
        let seat = self.teams.places.get(handle).map(Holder::Team);
        self.sets_in(seat.or_else(|| self.groups.places.get(handle).map(Holder::Group)))
    }
}
