//! One team, whose set is stored once however many members read it.

use std::ops::Range;

use super::lingers::Lingers;
use super::union::{Lists, Stamps};
use crate::interest::groups::Groups;
use crate::interest::pass::{Addresses, Joiner, Pass, RowAddress, RowNumber, StoredSet, Sums};
use crate::interest::policy::planes_for;
use crate::interest::rows::{Home, Intake, Row, Rows};
use crate::interest::slots::{Candidates, Finder, Slot, Window};
use crate::interest::spatial::{PackedEntity, Settled};
use crate::interest::{Handle, Settings};
use crate::map::Pos;
use crate::simd::{Lanes, prefetch, prefetch_item, with_lanes};

/// Up to this size it is worth testing whether any two members are near each other.
const SMALL_TEAM: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) handle: Handle,
    pub(super) reads: Reads,
    /// With [`Reads::RowWithPast`]: the further updates in which its lingers may differ from the team's.
    wait: u32,
}

/// Where a member's set is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    /// Its range is 0.
    Nothing,
    /// It has just joined, with an empty set.
    NothingYet,
    /// The team's set, all of which has entered.
    SharedAfterNothing,
    /// The team's set and its changes.
    Shared,
    /// It has joined lately, and has a row in which its past is told against the team's set.
    RowWithPast,
    /// That row is now the team's set.
    RowCaughtUp,
    /// Its policies need a row.
    Row,
}

#[derive(Clone, Default)]
pub(crate) struct Team {
    pub(super) members: Vec<Member>,
    pub(super) joiners: Vec<Joiner>,
    pub(super) leavers: Vec<RowNumber>,
    /// The set has the members in their order, then those whom they see, then those who linger,
    /// and then the rest of the always visible.
    pub(super) shared: Lists,
    pub(super) lingers: Lingers,
    rows: Option<Box<Rows>>,
    /// At the last step the members were these, and [`Team::is_scattered`] held.
    was_scattered: bool,
}

/// Where a team's members and rows are found.
#[derive(Clone, Copy)]
pub(super) struct Homes<'a> {
    pub(super) number: usize,
    pub(super) seats: &'a Addresses,
    pub(super) own_rows: &'a Addresses,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    stamps: Stamps,
    intake: Intake,
    candidates: Candidates,
    given: Vec<Slot>,
    needed: Vec<u64>,
}

impl Team {
    /// Whether a member's set can differ from the team's.
    pub(super) fn needs_own_row(&self, settled: &Settled, member: Handle) -> bool {
        settled.settings[member.index()].needs_own_row(self.lingers.length)
            || !settled.ties.pins_of(member).is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty() && self.rows.is_none()
    }

    #[inline]
    pub(crate) fn rows(&self) -> Option<&Rows> {
        self.rows.as_deref()
    }

    #[inline]
    pub(crate) fn own_rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows().into_iter().flat_map(Rows::iter)
    }

    /// Those in the shared set who are not members.
    pub(crate) fn outsiders(&self) -> &[Handle] {
        self.shared.sees.get(self.members.len()..).unwrap_or(&[])
    }

    pub(super) fn add_row(&mut self, joiner: Joiner) {
        self.rows.get_or_insert_with(|| Box::new(Rows::new(0, true))).joiners.push(joiner);
    }

    pub(super) fn drop_row(&mut self, row: RowNumber) {
        self.rows.iter_mut().for_each(|rows| rows.leavers.push(row));
    }

    /// Asks for what the `next` teams will read. It is all over the memory, and each part says
    /// where the next one is, so each is asked for one team earlier than that.
    #[inline]
    pub(super) fn prefetch(next: &[Self], pass: &Pass<'_>, groups: &Groups) {
        let members = |ahead: usize| {
            next.get(ahead).into_iter().flat_map(|team| team.members.iter().take(SMALL_TEAM))
        };
        let rows = |ahead| members(ahead).filter_map(|member| groups.addresses.get(member.handle));
        rows(0).flat_map(|address| groups.direct(address)).for_each(StoredSet::prefetch);
        rows(1).for_each(|address| groups.prefetch_direct(address));
        for member in members(2) {
            prefetch_item(&pass.settled.entities, member.handle.index());
            prefetch_item(&pass.settled.settings, member.handle.index());
        }
        if let Some(team) = next.get(3) {
            prefetch(&team.members);
        }
    }

    pub(super) fn step(
        &mut self,
        pass: &Pass<'_>,
        groups: &Groups,
        homes: Homes<'_>,
        scratch: &mut Scratch,
    ) -> Sums {
        if pass.is_overdrawn() {
            return Sums::default();
        }
        self.change_members(pass, homes);
        self.rows.take_if(|rows| rows.is_emptied());
        if self.is_empty() {
            *self = Self::default();
            return Sums::default();
        }
        self.prepare_rows(pass, homes, &mut scratch.intake);
        if pass.is_overdrawn() {
            return Sums::default();
        }
        let is_scattered = self.is_scattered(pass, groups);
        let given = if is_scattered && std::mem::replace(&mut self.was_scattered, true) {
            self.concatenate(pass, groups, &mut scratch.stamps)
        } else {
            self.was_scattered = is_scattered;
            self.unite(pass, groups, homes, scratch)
        };
        let sums = self.advance_members(pass);
        pass.spend(sums.pairs, sums.bytes);
        sums + self.fill_rows(pass, given, scratch)
    }

    fn change_members(&mut self, pass: &Pass<'_>, homes: Homes<'_>) {
        self.was_scattered &= self.leavers.is_empty() && self.joiners.is_empty();
        // From the last seat down, so that the one that fills a gap is never a leaver's.
        self.leavers.sort_unstable();
        while let Some(seat) = self.leavers.pop() {
            self.members.swap_remove(seat.index());
            if let Some(moved) = self.members.get(seat.index()) {
                homes.seats.set(moved.handle, homes.number, seat.index());
            }
        }
        if let Some(rows) = &mut self.rows {
            for member in self.members.iter_mut().filter(|it| it.reads == Reads::RowCaughtUp) {
                rows.leavers.extend(homes.own_rows.take(member.handle).map(RowAddress::row));
                member.reads = Reads::Shared;
            }
        }
        if !self.joiners.is_empty() {
            self.choose_linger(pass.settled);
        }
        // Whoever is taken up from a saved state has no share in what this update gives.
        let has_past = self.lingers.count() > 0 || pass.frozen && self.lingers.length > 0;
        for joiner in std::mem::take(&mut self.joiners) {
            let past = pass.transfers.past(joiner);
            let reads = match (past.sees, past.lingering) {
                _ if pass.settled.settings[joiner.handle.index()].range == 0 => Reads::Nothing,
                _ if self.needs_own_row(pass.settled, joiner.handle) => Reads::Row,
                ([], []) if !has_past => Reads::NothingYet,
                _ => Reads::RowWithPast,
            };
            if matches!(reads, Reads::Row | Reads::RowWithPast) {
                self.add_row(joiner);
            }
            homes.seats.set(joiner.handle, homes.number, self.members.len());
            self.members.push(Member { handle: joiner.handle, reads, wait: self.lingers.length });
        }
    }

    /// While nobody reads the shared set, it can take the `linger` that most of the joiners have.
    fn choose_linger(&mut self, settled: &Settled) {
        if self.members.iter().any(|it| !matches!(it.reads, Reads::Nothing | Reads::Row)) {
            return;
        }
        let all = self.joiners.iter().map(|joiner| &settled.settings[joiner.handle.index()]);
        let sharing = all.filter(|it| it.range > 0 && !it.needs_own_row(it.linger));
        let mut lengths = Vec::from_iter(sharing.map(|it| it.linger));
        lengths.sort_unstable();
        let commonest = lengths.chunk_by(u32::eq).max_by_key(|run| run.len());
        self.lingers = Lingers::new(commonest.map_or(0, |run| run[0]));
    }

    /// Leaves in the rows each one's last set, and in the finder their slots.
    fn prepare_rows(&mut self, pass: &Pass<'_>, homes: Homes<'_>, intake: &mut Intake) {
        let Some(rows) = &mut self.rows else { return };
        let home = Home { holder: homes.number, addresses: homes.own_rows };
        rows.let_go(home);
        let planes =
            |joiner: &Joiner| planes_for(pass.settled.settings[joiner.handle.index()].linger);
        let depth = rows.joiners.iter().map(planes).max().unwrap_or(0).into();
        if depth > rows.planes.depth {
            rows.planes.deepen(rows.watchers.len(), depth);
        }
        intake.finder.learn(&rows.slots);
        with_lanes!(pass.level, lanes => lanes.apart(
            #[inline(always)]
            || rows.take_joiners(lanes, pass, home, intake)
        ));
    }

    /// Whether the set is just the members and their direct sights, with nobody in it twice.
    fn is_scattered(&self, pass: &Pass<'_>, groups: &Groups) -> bool {
        let settled = pass.settled;
        let is_any_prominent =
            settled.window_prominence > Settings::OFF.prominence || !settled.beacons.is_empty();
        if self.members.len() > SMALL_TEAM
            || !settled.always.is_empty()
            || is_any_prominent
            || self.lingers.length > 0
        {
            return false;
        }
        let mut discs = [(Pos::new(0, 0, 0), 0); SMALL_TEAM];
        self.members.iter().enumerate().all(|(number, member)| {
            let (at, own) =
                (settled.entity(member.handle).pos(), &settled.settings[member.handle.index()]);
            let range = u64::from(own.range);
            discs[number] = (at, range);
            let is_apart =
                |&(other, its): &(Pos, u64)| at.distance_squared(other) > (range + its).pow(2);
            own.keep_range <= own.range
                && discs[..number].iter().all(is_apart)
                && groups.addresses.get(member.handle).is_none_or(|it| !groups.is_with_mates(it))
        })
    }

    /// As [`Team::unite`], for a team that was and is scattered. Only the enters and leaves need
    /// comparing, in case someone has jumped from one member's sight into another's.
    fn concatenate(&mut self, pass: &Pass<'_>, groups: &Groups, stamps: &mut Stamps) -> usize {
        let mut sights = [[StoredSet::EMPTY; 3]; SMALL_TEAM];
        let sights = &mut sights[..self.members.len()];
        for (sight, member) in sights.iter_mut().zip(&self.members) {
            if let Some(address) = groups.addresses.get(member.handle) {
                *sight = groups.direct(address);
            }
        }
        let mut set = std::mem::take(&mut self.shared.sees);
        set.truncate(self.members.len());
        sights.iter().for_each(|[sees, ..]| sees.append_to(pass.level, &mut set));

        let changes = &mut self.shared;
        changes.sees = std::mem::take(&mut stamps.spare);
        changes.sees.clear();
        sights.iter().for_each(|[.., left]| left.append_to(pass.level, &mut changes.sees));
        let mut union = stamps.begin(changes, pass.settled.entities.len());
        sights
            .iter()
            .for_each(|[_, entered, _]| entered.for_each(pass.level, |handle| union.add(handle)));
        union.finish();
        stamps.spare = std::mem::replace(&mut changes.sees, set);
        changes.sees.len()
    }

    /// Makes the shared set, and says how much of it is members and what they see.
    fn unite(
        &mut self,
        pass: &Pass<'_>,
        groups: &Groups,
        homes: Homes<'_>,
        scratch: &mut Scratch,
    ) -> usize {
        let (finder, rows): (&Finder, _) = (&scratch.intake.finder, self.rows.as_deref());
        let mut union = scratch.stamps.begin(&mut self.shared, pass.settled.entities.len());
        self.members.iter().for_each(|member| union.add(member.handle));
        for member in &self.members {
            let Some(address) = groups.addresses.get(member.handle) else { continue };
            match groups.direct(address)[0] {
                StoredSet::Lists(list, []) => union.add_all(list),
                stored => stored.for_each(pass.level, |other| union.add(other)),
            }
            let own = rows.zip(homes.own_rows.get(member.handle));
            groups.row(address).fringe().for_each(pass.level, |other| {
                let was_in_set = match own {
                    Some((rows, own)) => {
                        let row = rows.row(own.row()).now();
                        finder.find(&rows.slots, other).is_some_and(|slot| slot.is_in(row))
                    }
                    None => member.reads != Reads::NothingYet && union.was_in(other),
                };
                if was_in_set {
                    union.add(other);
                }
            });
        }
        let given = union.len();
        // Only those who see into just the usual phase read this list.
        let is_in_phase =
            |it: &&Handle| pass.settled.settings[it.index()].phases & Settings::OFF.phases != 0;
        self.lingers.add_to(&mut union, |other| {
            pass.settled.entity(other).is(PackedEntity::SHOWN) && is_in_phase(&&other)
        });
        pass.settled.always.iter().filter(is_in_phase).for_each(|&other| union.add(other));
        union.finish();
        given
    }

    /// Counts those who read the shared set.
    fn advance_members(&mut self, pass: &Pass<'_>) -> Sums {
        let Lists { sees, entered, left } = &self.shared;
        let (mut old, mut new) = (0, 0);
        for Member { reads, wait, .. } in self.members.iter_mut().filter(|_| !pass.frozen) {
            *reads = match *reads {
                Reads::NothingYet => Reads::SharedAfterNothing,
                Reads::SharedAfterNothing => Reads::Shared,
                Reads::RowWithPast if *wait == 0 => Reads::RowCaughtUp,
                same => same,
            };
            *wait = wait.saturating_sub(1);
            old += u64::from(*reads == Reads::Shared);
            new += u64::from(*reads == Reads::SharedAfterNothing);
        }
        let others = sees.len().saturating_sub(1) as u64;
        Sums {
            pairs: (old + new) * others,
            enters: old * entered.len() as u64 + new * others,
            leaves: old * left.len() as u64,
            lingering: (old + new) * self.lingers.count().saturating_sub(1) as u64,
            bytes: (size_of::<Handle>() * (sees.capacity() + entered.capacity() + left.capacity()))
                as u64,
            widest: others,
        }
    }

    /// The first `given` of the shared set are what the team gives each row.
    fn fill_rows(&mut self, pass: &Pass<'_>, given: usize, scratch: &mut Scratch) -> Sums {
        let Some(rows) = &mut self.rows else { return Sums::default() };
        let Scratch { intake, candidates, given: slots, needed, .. } = scratch;
        let charged = rows.bytes();
        slots.clear();
        slots.extend(
            self.shared.sees[..given]
                .iter()
                .chain(&pass.settled.always)
                .map(|&other| intake.finder.find_or_add(&mut rows.slots, other)),
        );
        let exceptions = &mut candidates.exceptions;
        exceptions.clear();
        if !rows.fit_slots(pass, charged)
            || !rows.take_exceptions(pass, &mut intake.finder, None::<Range<usize>>, exceptions)
        {
            return Sums::default();
        }
        with_lanes!(pass.level, lanes => lanes.apart(
            #[inline(always)]
            || {
                candidates.take(lanes, &rows.slots, Window::NONE, pass.settled);
                slots[..given].iter().for_each(|slot| slot.set_in(&mut candidates.visible));
                rows.fill(lanes, pass, candidates, needed, &|stretch| {
                    let all = stretch.now.chunks_exact_mut(candidates.visible.len());
                    for (watcher, row) in stretch.watchers.iter().zip(all) {
                        row.copy_from_slice(&candidates.visible);
                        watcher.slot.clear_in(row);
                    }
                });
            }
        ));
        rows.sums
    }

    pub(super) fn validate(&self, homes: Homes<'_>) {
        for (seat, member) in self.members.iter().enumerate() {
            assert_eq!(homes.seats.get(member.handle), Some(RowAddress::new(homes.number, seat)));
            assert_eq!(self.shared.sees[seat], member.handle, "the members come first");
            let has_row =
                homes.own_rows.get(member.handle).is_some_and(|it| it.holder() == homes.number);
            assert_eq!(
                has_row,
                matches!(member.reads, Reads::Row | Reads::RowWithPast | Reads::RowCaughtUp)
            );
        }
        self.rows.iter().for_each(|rows| rows.validate(homes.number, homes.own_rows));
    }
}
