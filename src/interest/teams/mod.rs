//! Teams, whose sets are made from the direct sight that the groups have found.
//!
//! Entities that have range 0 and no team, but still have leaves or lingers, are kept in a team
//! of their own, with no number, in which nothing is shared.

mod mate;
mod team;
mod union;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Handle;
use super::groups::Groups;
use super::pass::{Pass, Spares, Tally, batch};
use super::places::{Place, Places};
use super::transfer::Joiner;
pub(super) use mate::Seat;
pub(super) use team::Team;
use union::Stamps;

#[derive(Clone, Default)]
pub(super) struct Teams {
    pub(super) places: Places,
    teams: Vec<Team>,
    by_name: FxHashMap<Option<u32>, u32>,
    /// Teams that have no name and no members.
    free: Vec<u32>,
    /// Teams that may have lost their last member.
    shrunk: Vec<u32>,
    mates: usize,
    stamps: Spares<Stamps>,
}

impl Teams {
    /// Starts an update.
    pub(super) fn begin(&mut self) {
        for number in self.shrunk.drain(..) {
            let team = &mut self.teams[number as usize];
            if team.is_empty() && self.by_name.get(&team.name) == Some(&number) {
                self.by_name.remove(&team.name);
                *team = Team::new(None);
                self.free.push(number);
            }
        }
        if let Some(&number) = self.by_name.get(&None) {
            let seats = self.teams[number as usize].seats();
            let done: Vec<Handle> =
                seats.filter(|it| it.lingering().is_empty()).map(Seat::handle).collect();
            for handle in done {
                self.leave(handle);
            }
        }
    }

    /// Gives the entity's place, where its set can be read until the next step.
    pub(super) fn leave(&mut self, handle: Handle) -> Option<Place> {
        let place = self.places.take(handle)?;
        self.teams[place.holder as usize].leavers.push(place.row);
        self.shrunk.push(place.holder);
        self.mates -= 1;
        Some(place)
    }

    pub(super) fn join(&mut self, name: Option<u32>, joiner: Joiner, indexes: usize) {
        // Only now, so that worlds without teams never look into it.
        self.places.grow(indexes);
        let number = *self.by_name.entry(name).or_insert_with(|| {
            let number = self.free.pop().unwrap_or_else(|| {
                self.teams.push(Team::new(None));
                self.teams.len() as u32 - 1
            });
            self.teams[number as usize].name = name;
            number
        });
        self.teams[number as usize].joiners.push(joiner);
        self.mates += 1;
    }

    pub(super) fn step(&mut self, pass: &Pass<'_>, groups: &Groups) -> Tally {
        let size = batch(self.teams.len(), self.mates);
        let tallies = self.teams.par_chunks_mut(size).enumerate().map_init(
            || self.stamps.lend(),
            |stamps, (batch, mut rest)| {
                let (mut tally, mut number) = (Tally::default(), batch * size);
                while let Some(team) = rest.split_off_first_mut() {
                    Team::prefetch(rest, pass, groups);
                    team.change_members(pass, number, &self.places);
                    tally = tally + team.step(pass, groups, stamps);
                    number += 1;
                }
                tally
            },
        );
        tallies.reduce(Tally::default, |one, other| one + other)
    }

    #[inline]
    pub(super) fn all(&self) -> &[Team] {
        &self.teams
    }

    pub(super) fn team_of(&self, handle: Handle) -> Option<&Team> {
        Some(&self.teams[self.places.get(handle)?.holder as usize])
    }

    #[inline]
    pub(super) fn seat(&self, place: Place) -> Seat<'_> {
        Seat { team: &self.teams[place.holder as usize], number: place.row as usize }
    }
}
