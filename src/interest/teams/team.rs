//! One team, whose set is stored once however many members read it.

use super::Seat;
use super::mate::Mate;
use super::union::{Lists, Stamps};
use crate::interest::groups::Groups;
use crate::interest::pass::{Pass, Tally};
use crate::interest::places::Places;
use crate::interest::transfer::Joiner;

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
}

impl Team {
    pub(super) fn new(name: Option<u32>) -> Self {
        let (mates, joiners, leavers, shared) = Default::default();
        Self { name, mates, joiners, leavers, shared }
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

    pub(super) fn change_members(&mut self, pass: &Pass<'_>, number: usize, places: &Places) {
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
        let given = if self.name.is_some() { self.unite(pass, groups, stamps) } else { 0 };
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

    /// Makes the shared set, and says how much of it is members and what they see.
    fn unite(&mut self, pass: &Pass<'_>, groups: &Groups, stamps: &mut Stamps) -> usize {
        let mut union = stamps.begin(&mut self.shared, pass.scene.spots.len());
        self.mates.iter().for_each(|mate| union.add(mate.handle.0));
        for mate in &self.mates {
            let Some(place) = groups.places.get(mate.handle) else { continue };
            let row = groups.row(place);
            row.sees().for_each(pass.level, |raw| union.add(raw));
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
