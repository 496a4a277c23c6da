//! Watchers in groups, by where they stand and how they see.

mod budget;
mod finder;
mod group;
mod intake;
mod key;
mod look;
mod outlines;
mod policies;
mod row;
mod sheets;
mod slots;
mod survey;
mod table;
mod unpacked;
mod upcoming;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Handle;
use super::pass::{Pass, Spares, Tally, batch};
use super::places::{Place, Places};
use super::transfer::Joiner;
use crate::simd::{Lanes, prefetch, with_lanes};
use budget::Budget;
pub(super) use group::Group;
use group::{Context, Scratch};
pub(super) use key::GroupKey;
pub(super) use row::Row;

/// At least this many groups without watchers are kept for their masks.
const SLEEPERS: usize = 4096;
/// Keeping up the candidates of a group costs about as much as this many of its watchers.
const WATCHERS_A_SURVEY: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Groups {
    pub(super) places: Places,
    groups: Vec<Group>,
    by_key: FxHashMap<GroupKey, u32>,
    watchers: usize,
    /// How many groups there were when they were last put in order.
    ordered: usize,
    budget: Budget,
    scratches: Spares<Scratch>,
}

impl Groups {
    /// Gives the entity's place, where its row can be read until the next step.
    #[inline]
    pub(super) fn leave(&mut self, handle: Handle) -> Option<Place> {
        self.places.take(handle).inspect(|&place| self.vacate(place))
    }

    /// As [`Groups::leave`], for a place that has been taken already.
    #[inline]
    pub(super) fn vacate(&mut self, place: Place) {
        self.groups[place.holder as usize].leavers.push(place.row);
        self.watchers -= 1;
    }

    #[inline]
    pub(super) fn join(&mut self, key: GroupKey, joiner: Joiner) {
        let number = *self.by_key.entry(key).or_insert_with(|| {
            self.groups.push(Group::new(key));
            self.groups.len() as u32 - 1
        });
        self.groups[number as usize].joiners.push(joiner);
        self.watchers += 1;
    }

    pub(super) fn step(&mut self, pass: &Pass<'_>) -> Tally {
        if self.groups.len() > self.ordered + self.ordered / 4 + 8 {
            self.put_in_order();
        }
        if !self.budget.begin(pass.cache_budget) {
            self.groups.iter_mut().for_each(|group| self.budget.discard(&mut group.cache));
        }
        let Self { groups, places, budget, scratches, .. } = self;
        let size = batch(groups.len(), self.watchers + WATCHERS_A_SURVEY * groups.len());
        let tallies = groups.par_chunks_mut(size).enumerate().map_init(
            || scratches.lend(),
            |scratch, (batch, groups)| {
                with_lanes!(pass.level, lanes => lanes.enter(
                    #[inline(always)]
                    || {
                        let mut tally = Tally::default();
                        let (mut number, mut rest) = (batch * size, groups);
                        while let Some(group) = rest.split_off_first_mut() {
                            prefetch(rest.get(1..2).unwrap_or(&[]));
                            let context = Context { number, places, budget, next: rest.first() };
                            number += 1;
                            tally = tally + group.step(lanes, pass, context, scratch);
                        }
                        tally
                    }
                ))
            },
        );
        tallies.reduce(Tally::default, |one, other| one + other)
    }

    /// Drops the groups that have slept longest, and sorts the rest. The caches have no say in
    /// it, since the order of the groups is the order in which views are read.
    fn put_in_order(&mut self) {
        let is_asleep = |group: &Group| group.watchers.is_empty() && group.joiners.is_empty();
        let mut sleepers: Vec<_> = self
            .groups
            .iter()
            .filter(|it| is_asleep(it))
            .map(|it| (it.last_awake, it.key))
            .collect();
        let room = SLEEPERS.max(self.groups.len() - sleepers.len());
        if let Some(surplus) = sleepers.len().checked_sub(room) {
            let oldest_kept = *sleepers.select_nth_unstable(surplus).1;
            self.groups.retain_mut(|group| {
                let goes = is_asleep(group) && (group.last_awake, group.key) < oldest_kept;
                if goes {
                    self.budget.discard(&mut group.cache);
                }
                !goes
            });
        }
        self.groups.sort_by_cached_key(|group| group.key);
        self.by_key.clear();
        for (number, group) in self.groups.iter().enumerate() {
            self.by_key.insert(group.key, number as u32);
            for (row, watcher) in group.watchers.iter().enumerate() {
                // A leaver has no place, and must not get one back.
                if self.places.get(watcher.handle).is_some() {
                    self.places.set(watcher.handle, number, row);
                }
            }
        }
        self.ordered = self.groups.len();
    }

    #[inline(always)]
    pub(super) fn row(&self, place: Place) -> Row<'_> {
        Row { group: &self.groups[place.holder as usize], number: place.row as usize }
    }

    /// The groups whose rows are their watchers' sets.
    #[inline]
    pub(super) fn with_sets(&self) -> impl Iterator<Item = &Group> {
        (0..self.groups.len()).filter_map(|number| self.to_read(number))
    }

    #[inline]
    pub(super) fn par_with_sets(&self) -> impl ParallelIterator<Item = &Group> {
        let numbers = (0..self.groups.len()).into_par_iter();
        let fewest = batch(self.groups.len(), self.watchers);
        numbers.with_min_len(fewest).filter_map(|number| self.to_read(number))
    }

    #[inline]
    fn to_read(&self, number: usize) -> Option<&Group> {
        if let Some(next) = self.groups.get(number + 1).filter(|next| !next.key.teamed) {
            next.prefetch();
        }
        Some(&self.groups[number]).filter(|group| !group.key.teamed)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Cell, Edit, Interest, Map, Pos, Settings};

    #[test]
    fn caches_keep_to_the_budget_and_are_all_accounted_for() {
        let mut map = Map::new(256, 256).unwrap();
        map.fill(Pos::new(0, 0, 1), 256, 256, Cell::FLOOR).unwrap();
        (0..256).step_by(9).for_each(|x| map.fill(Pos::new(x, 0, 1), 1, 256, Cell::WALL).unwrap());
        let at =
            |id: u64, tick: u64| Pos::new((id * 7 + tick) as u8 as u16, (id / 3) as u8 as u16, 1);
        let used_with = |budget| {
            let mut interest = Interest::new(map.clone()).with_cache_budget(budget);
            (0..700).for_each(|id| drop(interest.insert(id, at(id, 0), Settings::new(16))));
            let used = (0..12).map(|tick| {
                (0..700).for_each(|id| interest.move_to(id, at(id, tick)).unwrap());
                interest.update().unwrap();
                let groups = &interest.world.groups;
                let bytes: usize = groups.groups.iter().map(|group| group.cache.bytes()).sum();
                assert_eq!(bytes, groups.budget.used());
                bytes
            });
            used.max().unwrap()
        };
        assert!(used_with(usize::MAX) > 400_000);
        assert!((100_000..=200_000).contains(&used_with(200_000)));
        assert_eq!(used_with(0), 0);
    }

    #[test]
    fn a_full_cache_leaves_every_group_its_walls_and_some_their_masks() {
        let mut map = Map::open(256, 256).unwrap();
        (0..256).step_by(9).for_each(|x| map.fill(Pos::new(x, 0, 1), 1, 256, Cell::WALL).unwrap());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let mut interest = Interest::new(map).with_cache_budget(1 << 20).with_pool(pool.into());
        let at = |id: u64, tick: u64| {
            Pos::new(((id % 32 * 8 + tick) % 256) as u16, (id / 32 * 8) as u16, 1)
        };
        (0..1024).for_each(|id| drop(interest.insert(id, at(id, 0), Settings::new(16))));
        for tick in 0..12 {
            (0..1024).for_each(|id| interest.move_to(id, at(id, tick)).unwrap());
            interest.update().unwrap();
        }
        let caches = || interest.world.groups.groups.iter().map(|group| &group.cache);
        assert!(caches().all(|cache| !cache.layers()[0].wall_words().is_empty()));
        assert!((32..64).contains(&caches().filter(|cache| cache.has_masks()).count()));
    }

    #[test]
    fn an_open_deck_shares_the_masks_of_the_road_until_it_gets_a_wall() {
        let mut map = Map::open(32, 32).unwrap();
        map.fill(Pos::new(0, 0, 1), 32, 1, Cell::WALL).unwrap();
        map.fill(Pos::new(0, 9, 2), 32, 1, Cell::FLOOR).unwrap();
        let mut interest = Interest::new(map);
        for (id, x, layer, range) in [(1, 2, 1, 16), (2, 8, 1, 0), (3, 8, 2, 0)] {
            interest.insert(id, Pos::new(x, 9, layer), Settings::new(range)).unwrap();
        }
        let update = |interest: &mut Interest| {
            interest.update().unwrap();
            let bytes = interest.world.groups.groups[0].cache.bytes();
            (interest.view(1).unwrap().sees().collect::<Vec<_>>(), bytes)
        };
        let (both, shared) = update(&mut interest);
        interest.edit(Edit::Cell { at: Pos::new(5, 9, 2), cell: Cell::WALL }).unwrap();
        let (one, apart) = update(&mut interest);
        assert_eq!((both.len(), one), (2, vec![2]));
        assert!(apart > shared + 4096, "{shared} bytes, then {apart}");
    }
}
