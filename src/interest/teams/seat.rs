//! Reading the set that a team shares, as one of its members.

use super::Team;
use super::team::Reads;
use crate::interest::Handle;
use crate::interest::pass::{Stay, StoredSet};
use crate::interest::spatial::Settled;

#[derive(Clone, Copy)]
pub(crate) struct Seat<'a> {
    team: &'a Team,
    number: usize,
}

impl Team {
    #[inline]
    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat<'_>> {
        (0..self.members.len()).map(|number| Seat::new(self, number))
    }
}

impl<'a> Seat<'a> {
    #[inline]
    pub(super) fn new(team: &'a Team, number: usize) -> Self {
        Self { team, number }
    }

    #[inline]
    fn reads(self) -> Reads {
        self.team.members[self.number].reads
    }

    #[inline]
    pub(crate) fn handle(self) -> Handle {
        self.team.members[self.number].handle
    }

    /// Whether it watches, and has no row of its own.
    #[inline]
    pub(crate) fn has_view(self) -> bool {
        self.shares() || self.reads() == Reads::NothingYet
    }

    /// Whether it has a row for good just if its settings and pins need one.
    pub(crate) fn suits(self, settled: &Settled) -> bool {
        let watches = settled.settings[self.handle().index()].range > 0;
        (self.reads() == Reads::Row) == (watches && self.team.needs_own_row(settled, self.handle()))
    }

    /// Whether its set is the team's.
    #[inline]
    pub(crate) fn shares(self) -> bool {
        matches!(self.reads(), Reads::Shared | Reads::SharedAfterNothing)
    }

    /// Whether its enters and leaves are the team's.
    #[inline]
    pub(crate) fn shares_changes(self) -> bool {
        self.reads() == Reads::Shared
    }

    #[inline]
    pub(crate) fn sees(self) -> StoredSet<'a> {
        let shared = &self.team.shared.sees;
        match self.shares() {
            true => StoredSet::Lists(&shared[..self.number], &shared[self.number + 1..]),
            false => StoredSet::EMPTY,
        }
    }

    #[inline]
    pub(crate) fn entered(self) -> StoredSet<'a> {
        if self.shares_changes() { StoredSet::list(&self.team.shared.entered) } else { self.sees() }
    }

    #[inline]
    pub(crate) fn left(self) -> StoredSet<'a> {
        StoredSet::list(if self.shares_changes() { &self.team.shared.left } else { &[] })
    }

    /// Those who may stay for further updates.
    pub(crate) fn lingering(self) -> impl Iterator<Item = Stay> + use<'a> {
        let all = self.shares().then(|| self.team.lingers.stays(&self.team.shared.sees));
        all.into_iter().flatten().filter(move |stay| stay.0 != self.handle())
    }
}
