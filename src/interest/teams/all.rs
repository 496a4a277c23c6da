//! All the teams: who is in which, and stepping them in parallel.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::team::{Homes, Scratch};
use super::{Seat, Team};
use crate::interest::Handle;
use crate::interest::groups::Groups;
use crate::interest::pass::{
    Addresses, Holder, Joiner, Pass, RowAddress, ScratchPool, Sums, batch,
};
use crate::interest::rows::Row;
use crate::map::Pos;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TeamKey {
    Named(u32),
    /// Those with range 0 who still have leaves or lingers have rows in a team without members.
    /// There is one for each square of the map, so that its rows stay short.
    Idle {
        x: u16,
        y: u16,
    },
}

impl TeamKey {
    pub(crate) fn idle_at(at: Pos) -> Self {
        Self::Idle { x: at.x / 64, y: at.y / 64 }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Teams {
    seats: Addresses,
    own_rows: Addresses,
    teams: Vec<Team>,
    /// By team; `None` for one that is free.
    keys: Vec<Option<TeamKey>>,
    by_key: FxHashMap<TeamKey, usize>,
    free: Vec<usize>,
    /// Teams that may have lost their last member or row.
    shrunk: Vec<usize>,
    /// The teams with an idle key.
    idle: Vec<usize>,
    members: usize,
    scratches: ScratchPool<Scratch>,
}

impl Teams {
    /// Starts an update.
    pub(crate) fn begin(&mut self) {
        for number in self.shrunk.drain(..).filter(|&number| self.teams[number].is_empty()) {
            if let Some(key) = self.keys[number].take() {
                self.by_key.remove(&key);
                self.free.push(number);
            }
        }
        self.idle.retain(|&number| self.keys[number].is_some());
        let idle = self.idle.iter().flat_map(|&number| self.teams[number].own_rows());
        let done = idle.filter(|row| row.lingering().next().is_none()).map(Row::handle);
        for handle in Vec::from_iter(done) {
            self.drop_row(handle);
        }
    }

    fn drop_row(&mut self, handle: Handle) -> Option<RowAddress> {
        let address = self.own_rows.take(handle)?;
        self.teams[address.holder()].drop_row(address.row());
        self.shrunk.push(address.holder());
        Some(address)
    }

    /// Says where the entity's set can be read until the next step.
    pub(crate) fn leave(&mut self, handle: Handle) -> Option<Holder> {
        let seat = self.seats.take(handle).inspect(|address| {
            self.teams[address.holder()].leavers.push(address.row());
            self.shrunk.push(address.holder());
            self.members -= 1;
        });
        self.drop_row(handle).map(Holder::TeamRow).or(seat.map(Holder::Seat))
    }

    pub(crate) fn join(&mut self, key: TeamKey, joiner: Joiner, indexes: usize) {
        // Only now, so that worlds without teams never look into them.
        self.seats.grow(indexes);
        self.own_rows.grow(indexes);
        let is_idle = matches!(key, TeamKey::Idle { .. });
        let number = *self.by_key.entry(key).or_insert_with(|| {
            let number = self.free.pop().unwrap_or(self.teams.len());
            self.teams.resize_with(self.teams.len().max(number + 1), Team::default);
            self.keys.resize(self.teams.len(), None);
            self.keys[number] = Some(key);
            self.idle.extend(is_idle.then_some(number));
            number
        });
        if is_idle {
            self.teams[number].add_row(joiner);
        } else {
            self.teams[number].joiners.push(joiner);
            self.members += 1;
        }
    }

    pub(crate) fn step(&mut self, pass: &Pass<'_>, groups: &Groups) -> Sums {
        let size = batch(self.teams.len(), self.members);
        let all_sums = self.teams.par_chunks_mut(size).enumerate().map_init(
            || self.scratches.lend(),
            |scratch, (batch, mut rest)| {
                let (mut sums, mut number) = (Sums::default(), batch * size);
                while let Some(team) = rest.split_off_first_mut() {
                    Team::prefetch(rest, pass, groups);
                    let homes = Homes { number, seats: &self.seats, own_rows: &self.own_rows };
                    sums = sums + team.step(pass, groups, homes, scratch);
                    number += 1;
                }
                sums
            },
        );
        all_sums.reduce(Sums::default, |one, other| one + other)
    }

    #[inline]
    pub(crate) fn all(&self) -> &[Team] {
        &self.teams
    }

    pub(crate) fn team_of(&self, handle: Handle) -> Option<&Team> {
        Some(&self.teams[self.seats.get(handle)?.holder()])
    }

    pub(crate) fn seat_of(&self, handle: Handle) -> Option<Seat<'_>> {
        Some(self.seat(self.seats.get(handle)?))
    }

    #[inline]
    pub(crate) fn holder_of(&self, handle: Handle) -> Option<Holder> {
        let row = self.own_rows.get(handle).map(Holder::TeamRow);
        row.or_else(|| self.seats.get(handle).map(Holder::Seat))
    }

    #[inline]
    pub(crate) fn seat(&self, address: RowAddress) -> Seat<'_> {
        Seat::new(&self.teams[address.holder()], address.row().index())
    }

    #[inline]
    pub(crate) fn row(&self, address: RowAddress) -> Row<'_> {
        let rows = self.teams[address.holder()].rows();
        rows.expect("an address names a row").row(address.row())
    }

    /// `team_of` gives an entity's team.
    pub(crate) fn validate(&self, team_of: impl Fn(Handle) -> Option<u32>) {
        for (number, team) in self.teams.iter().enumerate() {
            team.validate(Homes { number, seats: &self.seats, own_rows: &self.own_rows });
            let is_here =
                |seat: Seat<'_>| team_of(seat.handle()).map(TeamKey::Named) == self.keys[number];
            assert!(team.seats().all(is_here), "a member is in the team that its settings name");
        }
        assert_eq!(self.seats.count(), self.members);
        assert_eq!(self.own_rows.count(), self.teams.iter().flat_map(Team::own_rows).count());
    }
}
