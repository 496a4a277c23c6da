//! One member of a team: how its set comes from the team's, and reading it.

use super::Team;
use super::union::{Lists, Stamps};
use crate::interest::Handle;
use crate::interest::pass::{Pass, Tally};
use crate::interest::piece::Piece;
use crate::interest::spot::Spot;
use crate::interest::transfer::Joiner;

#[derive(Clone)]
pub(super) struct Mate {
    pub(super) handle: Handle,
    watches: bool,
    /// It watches, and has no `linger` or `cap`.
    can_share: bool,
    holds: Holds,
}

#[derive(Clone)]
enum Holds {
    Nothing,
    /// The team's set and its changes.
    Shared,
    /// The team's set, after an empty one.
    Joined,
    /// The team's set, after another one. Only the changes are its own.
    Switched(Box<Own>),
    Own(Box<Own>),
}

#[derive(Clone, Default)]
struct Own {
    /// The set is sorted.
    lists: Lists,
    /// Raw handles, ascending, each with the number of updates for which it may yet stay.
    lingering: Vec<(u32, u32)>,
}

impl Mate {
    pub(super) fn new(pass: &Pass<'_>, joiner: Joiner) -> Self {
        let (handle, past) = (joiner.handle, pass.transfers.past(joiner));
        let settings = &pass.scene.settings[handle.index()];
        let watches = settings.range > 0;
        let can_share = watches && settings.linger == 0 && settings.cap.is_none();
        let mut holds = Holds::Nothing;
        if !past.sees.is_empty() || !past.lingering.is_empty() {
            let mut own = Own { lingering: past.lingering.to_vec(), ..Own::default() };
            own.lists.sees.extend(past.sees);
            own.lists.sees.sort_unstable();
            own.lingering.sort_unstable();
            holds = Holds::Own(Box::new(own));
        }
        Self { handle, watches, can_share, holds }
    }

    /// Before its step: whether `raw` is in its set, unless that is the team's.
    #[inline]
    pub(super) fn had(&self, raw: u32) -> Option<bool> {
        match &self.holds {
            Holds::Nothing => Some(false),
            Holds::Own(own) => Some(own.lists.sees.binary_search(&raw).is_ok()),
            Holds::Shared | Holds::Joined | Holds::Switched(_) => None,
        }
    }

    /// `shared` is the team's set, and its first `given` are there by sight or as members.
    #[inline]
    pub(super) fn step(
        &mut self,
        pass: &Pass<'_>,
        shared: &[u32],
        given: usize,
        stamps: &mut Stamps,
    ) {
        if pass.frozen {
            return;
        }
        self.holds = match std::mem::replace(&mut self.holds, Holds::Nothing) {
            Holds::Shared | Holds::Joined | Holds::Switched(_) => Holds::Shared,
            Holds::Nothing if self.can_share => Holds::Joined,
            Holds::Nothing if !self.watches => Holds::Nothing,
            Holds::Own(mut own) if self.can_share => {
                self.replace_set(pass, &mut own.lists, shared.iter().copied(), stamps);
                own.lists.sees = Vec::new();
                Holds::Switched(own)
            }
            Holds::Own(own) => self.own_step(pass, own, &shared[..given], stamps),
            Holds::Nothing => self.own_step(pass, Box::default(), &shared[..given], stamps),
        };
    }

    /// `linger`, `cap` and `always_visible`.
    fn own_step(
        &self,
        pass: &Pass<'_>,
        mut own: Box<Own>,
        given: &[u32],
        stamps: &mut Stamps,
    ) -> Holds {
        let scene = pass.scene;
        let settings = &scene.settings[self.handle.index()];
        let others = given.iter().copied().filter(|&raw| self.watches && raw != self.handle.0);
        let mut set: Vec<u32> = others.collect();
        if settings.linger > 0 {
            set.sort_unstable();
            let mut stays: Vec<(u32, u32)> =
                set.iter().map(|&raw| (raw, settings.linger)).collect();
            for &(raw, ticks) in &own.lingering {
                if scene.spot(Handle(raw)).is(Spot::SHOWN) && set.binary_search(&raw).is_err() {
                    stays.push((raw, ticks - 1));
                }
            }
            set.extend(stays[set.len()..].iter().map(|stay| stay.0));
            stays.retain(|stay| stay.1 > 0);
            stays.sort();
            own.lingering = stays;
        }
        if let Some(cap) = settings.cap.map(|cap| cap as usize).filter(|&cap| cap < set.len()) {
            let from = scene.spot(self.handle).pos();
            set.select_nth_unstable_by_key(cap, |&raw| scene.nearness(from, Handle(raw), pass.ids));
            set.truncate(cap);
        }
        let all = set.into_iter().chain(scene.always.iter().copied());
        self.replace_set(pass, &mut own.lists, all.filter(|_| self.watches), stamps);
        own.lists.sees.sort_unstable();
        if self.watches || !own.lists.left.is_empty() || !own.lingering.is_empty() {
            Holds::Own(own)
        } else {
            Holds::Nothing
        }
    }

    fn replace_set(
        &self,
        pass: &Pass<'_>,
        lists: &mut Lists,
        set: impl Iterator<Item = u32>,
        stamps: &mut Stamps,
    ) {
        let mut union = stamps.begin(lists, pass.scene.spots.len());
        set.filter(|&raw| raw != self.handle.0).for_each(|raw| union.add(raw));
        union.finish();
    }
}

#[derive(Clone, Copy)]
pub(in crate::interest) struct Seat<'a> {
    pub(super) team: &'a Team,
    pub(super) number: usize,
}

impl<'a> Seat<'a> {
    #[inline]
    fn holds(self) -> &'a Holds {
        &self.team.mates[self.number].holds
    }

    #[inline]
    pub(in crate::interest) fn handle(self) -> Handle {
        self.team.mates[self.number].handle
    }

    /// Whether it watches, or has leaves.
    #[inline]
    pub(in crate::interest) fn has_news(self) -> bool {
        self.team.mates[self.number].watches
            || matches!(self.holds(), Holds::Own(own) if !own.lists.left.is_empty())
    }

    /// Whether its set is the team's.
    pub(in crate::interest) fn shares(self) -> bool {
        matches!(self.holds(), Holds::Shared | Holds::Joined | Holds::Switched(_))
    }

    /// Whether its enters and leaves are the team's.
    #[cfg(feature = "record")]
    pub(in crate::interest) fn shares_changes(self) -> bool {
        matches!(self.holds(), Holds::Shared)
    }

    pub(in crate::interest) fn own_set(self) -> Option<&'a [u32]> {
        if let Holds::Own(own) = self.holds() { Some(&own.lists.sees) } else { None }
    }

    #[inline]
    pub(in crate::interest) fn sees(self) -> Piece<'a> {
        match self.holds() {
            Holds::Nothing => Piece::EMPTY,
            Holds::Own(own) => Piece::list(&own.lists.sees),
            Holds::Shared | Holds::Joined | Holds::Switched(_) => {
                let shared = &self.team.shared.sees;
                Piece::Lists(&shared[..self.number], &shared[self.number + 1..])
            }
        }
    }

    #[inline]
    pub(in crate::interest) fn entered(self) -> Piece<'a> {
        match self.holds() {
            Holds::Nothing | Holds::Joined => self.sees(),
            Holds::Shared => Piece::list(&self.team.shared.entered),
            Holds::Switched(own) | Holds::Own(own) => Piece::list(&own.lists.entered),
        }
    }

    #[inline]
    pub(in crate::interest) fn left(self) -> Piece<'a> {
        match self.holds() {
            Holds::Nothing | Holds::Joined => Piece::EMPTY,
            Holds::Shared => Piece::list(&self.team.shared.left),
            Holds::Switched(own) | Holds::Own(own) => Piece::list(&own.lists.left),
        }
    }

    pub(in crate::interest) fn lingering(self) -> &'a [(u32, u32)] {
        if let Holds::Own(own) = self.holds() { &own.lingering } else { &[] }
    }

    #[inline]
    pub(super) fn tally(self, pass: &Pass<'_>) -> Tally {
        let [pairs, enters, leaves] =
            [self.sees(), self.entered(), self.left()].map(|piece| piece.len(pass.level) as u64);
        Tally { pairs, enters, leaves, lingering: self.lingering().len() as u64 }
    }
}
