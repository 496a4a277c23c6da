//! One team, whose set is stored once however many members read it.

use super::Seat;
use super::mate::Mate;
use super::union::{Lists, Stamps};
use crate::interest::groups::{Groups, Row};
use crate::interest::pass::{Pass, Tally};
use crate::interest::piece::Piece;
use crate::interest::places::Places;
use crate::interest::transfer::Joiner;
use crate::map::Pos;
use crate::simd::{prefetch, prefetch_item};

/// Up to this size it is worth testing whether any two members are near each other.
const SMALL_TEAM: usize = 12;

#[derive(Clone)]
pub(in crate::interest) struct Team {
    pub(super) name: Option<u32>,
    pub(super) mates: Vec<Mate>,
    pub(super) joiners: Vec<Joiner>,
    /// Their rows.
    pub(super) leavers: Vec<u32>,
    /// The set has the members in the order of `mates`, then those whom they see, and then the
    /// rest of the always visible.
    pub(super) shared: Lists,
    /// At the last step the members were these, and [`Team::is_scattered`] held.
    was_scattered: bool,
}

impl Team {
    pub(super) fn new(name: Option<u32>) -> Self {
        let (mates, joiners, leavers, shared) = Default::default();
        Self { name, mates, joiners, leavers, shared, was_scattered: false }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.mates.is_empty()
    }

    #[inline]
    pub(in crate::interest) fn seats(&self) -> impl Iterator<Item = Seat<'_>> {
        (0..self.mates.len()).map(|number| Seat { team: self, number })
    }

    /// Those in the shared set who are not members.
    pub(in crate::interest) fn outsiders(&self) -> &[u32] {
        self.shared.sees.get(self.mates.len()..).unwrap_or(&[])
    }

    /// Asks for what the `next` teams will read. It is all over the memory, and each part says
    /// where the next one is, so each is asked for one team earlier than that.
    #[inline]
    pub(super) fn prefetch(next: &[Self], pass: &Pass<'_>, groups: &Groups) {
        let mates = |ahead: usize| {
            next.get(ahead).into_iter().flat_map(|team| team.mates.iter().take(SMALL_TEAM))
        };
        let rows = |ahead| {
            mates(ahead).filter_map(|mate| groups.places.get(mate.handle)).map(|it| groups.row(it))
        };
        for row in rows(0) {
            row.direct().into_iter().for_each(Piece::prefetch);
        }
        rows(1).for_each(Row::prefetch_direct);
        for mate in mates(2) {
            prefetch_item(&pass.scene.spots, mate.handle.index());
            prefetch_item(&pass.scene.settings, mate.handle.index());
        }
        if let Some(team) = next.get(3) {
            prefetch(&team.mates);
        }
    }

    pub(super) fn change_members(&mut self, pass: &Pass<'_>, number: usize, places: &Places) {
        self.was_scattered &= self.leavers.is_empty() && self.joiners.is_empty();
        // From the last row down, so that the row that fills a gap is never a leaver's.
        self.leavers.sort_unstable();
        while let Some(row) = self.leavers.pop() {
            self.mates.swap_remove(row as usize);
            if let Some(moved) = self.mates.get(row as usize) {
                places.set(moved.handle, number, row as usize);
            }
        }
        for joiner in self.joiners.drain(..) {
            places.set(joiner.handle, number, self.mates.len());
            self.mates.push(Mate::new(pass, joiner));
        }
    }

    pub(super) fn step(&mut self, pass: &Pass<'_>, groups: &Groups, stamps: &mut Stamps) -> Tally {
        if pass.is_overdrawn() {
            return Tally::default();
        }
        let is_scattered = self.is_scattered(pass);
        let given = match self.name {
            None => 0,
            Some(_) if is_scattered && self.was_scattered => self.concatenate(pass, groups, stamps),
            Some(_) => self.unite(pass, groups, stamps),
        };
        self.was_scattered = is_scattered;
        let mut tally = Tally::default();
        for number in 0..self.mates.len() {
            if pass.is_overdrawn() {
                break;
            }
            self.mates[number].step(pass, &self.shared.sees, given, stamps);
            let own = Seat { team: self, number }.tally(pass);
            pass.spend(own.pairs);
            tally = tally + own;
        }
        tally
    }

    /// Whether the set is just the members and their direct sights, with nobody in it twice.
    fn is_scattered(&self, pass: &Pass<'_>) -> bool {
        let scene = pass.scene;
        if self.mates.len() > SMALL_TEAM || !scene.always.is_empty() {
            return false;
        }
        let mut discs = [(Pos::new(0, 0, 0), 0); SMALL_TEAM];
        self.mates.iter().enumerate().all(|(number, mate)| {
            let (at, own) = (scene.spot(mate.handle).pos(), &scene.settings[mate.handle.index()]);
            let range = u64::from(own.range);
            discs[number] = (at, range);
            let is_apart =
                |&(other, its): &(Pos, u64)| at.distance_squared(other) > (range + its).pow(2);
            own.keep_range <= own.range && discs[..number].iter().all(is_apart)
        })
    }

    /// As [`Team::unite`], for a team that was and is scattered. Only the enters and leaves need
    /// comparing, in case someone has jumped from one member's sight into another's.
    fn concatenate(&mut self, pass: &Pass<'_>, groups: &Groups, stamps: &mut Stamps) -> usize {
        let mut sights = [[Piece::EMPTY; 3]; SMALL_TEAM];
        let sights = &mut sights[..self.mates.len()];
        for (sight, mate) in sights.iter_mut().zip(&self.mates) {
            if let Some(place) = groups.places.get(mate.handle) {
                *sight = groups.row(place).direct();
            }
        }
        let mut set = std::mem::take(&mut self.shared.sees);
        set.truncate(self.mates.len());
        sights.iter().for_each(|[sees, ..]| sees.append_to(pass.level, &mut set));

        let changes = &mut self.shared;
        changes.sees = std::mem::take(&mut stamps.spare);
        changes.sees.clear();
        sights.iter().for_each(|[.., left]| left.append_to(pass.level, &mut changes.sees));
        let mut union = stamps.begin(changes, pass.scene.spots.len());
        sights
            .iter()
            .for_each(|[_, entered, _]| entered.for_each(pass.level, |raw| union.add(raw)));
        union.finish();
        stamps.spare = std::mem::replace(&mut changes.sees, set);
        changes.sees.len()
    }

    /// Makes the shared set, and says how much of it is members and what they see.
    fn unite(&mut self, pass: &Pass<'_>, groups: &Groups, stamps: &mut Stamps) -> usize {
        let mut union = stamps.begin(&mut self.shared, pass.scene.spots.len());
        self.mates.iter().for_each(|mate| union.add(mate.handle.0));
        for mate in &self.mates {
            let Some(place) = groups.places.get(mate.handle) else { continue };
            let row = groups.row(place);
            row.direct()[0].for_each(pass.level, |raw| union.add(raw));
            row.fringe().for_each(pass.level, |raw| {
                if mate.had(raw).unwrap_or_else(|| union.was_in(raw)) {
                    union.add(raw);
                }
            });
        }
        let given = union.len();
        pass.scene.always.iter().for_each(|&raw| union.add(raw));
        union.finish();
        given
    }
}
