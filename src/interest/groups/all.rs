//! All the groups: finding them, stepping them in parallel, and keeping them in order.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::GroupKey;
use super::budget::Budget;
use super::group::{Context, Group, Scratch};
use super::key::Method;
use crate::interest::Handle;
use crate::interest::pass::{
    Addresses, Joiner, Pass, RowAddress, ScratchPool, StoredSet, Sums, batch,
};
use crate::interest::rows::{Home, Row, Rows};
use crate::map::Channel;
use crate::simd::{Lanes, prefetch, with_lanes};

/// At least this many groups without watchers are kept for their masks.
const SLEEPERS: usize = 4096;
/// Keeping up the candidates of a group costs about as much as this many of its watchers.
const WATCHERS_A_GROUP: usize = 4;
/// In watchers.
const SMALL_WORLD: Range<usize> = 64..4096;

#[derive(Clone, Default)]
pub(crate) struct Groups {
    pub(crate) addresses: Addresses,
    groups: Vec<Group>,
    by_key: FxHashMap<GroupKey, u32>,
    watchers: usize,
    /// How many groups there were when they were last put in order.
    ordered: usize,
    budget: Budget,
    scratches: ScratchPool<Scratch>,
}

impl Groups {
    /// Gives the entity's address, where its row can be read until the next step.
    #[inline]
    pub(crate) fn leave(&mut self, handle: Handle) -> Option<RowAddress> {
        self.addresses.take(handle).inspect(|&address| self.vacate(address))
    }

    /// As [`Groups::leave`], for an address that has been taken already.
    #[inline]
    pub(crate) fn vacate(&mut self, address: RowAddress) {
        self.groups[address.holder()].rows.leavers.push(address.row());
        self.watchers -= 1;
    }

    #[inline]
    pub(crate) fn join(&mut self, key: GroupKey, joiner: Joiner) {
        let number = *self.by_key.entry(key).or_insert_with(|| {
            self.groups.push(Group::new(key));
            self.groups.len() as u32 - 1
        });
        self.groups[number as usize].rows.joiners.push(joiner);
        self.watchers += 1;
    }

    pub(crate) fn step(&mut self, pass: &Pass<'_>) -> Sums {
        if self.groups.len() > self.ordered + self.ordered / 4 + 8 {
            self.put_in_order();
        }
        if !self.budget.begin(pass.cache_budget) {
            self.groups.iter_mut().for_each(|group| self.budget.discard(&mut group.cache));
        }
        let size = self.batch_size(pass);
        let Self { groups, addresses, budget, scratches, .. } = self;
        let all_sums = groups.par_chunks_mut(size).enumerate().map_init(
            || scratches.lend(),
            |scratch, (batch, groups)| {
                with_lanes!(pass.level, lanes => lanes.enter(
                    #[inline(always)]
                    || {
                        let mut sums = Sums::default();
                        let (mut number, mut rest) = (batch * size, groups);
                        while let Some(group) = rest.split_off_first_mut() {
                            prefetch(rest.get(1..2).unwrap_or(&[]));
                            let home = Home { holder: number, addresses };
                            let context = Context { home, budget, next: rest.first() };
                            number += 1;
                            sums = sums + group.step(lanes, pass, context, scratch);
                        }
                        sums
                    }
                ))
            },
        );
        all_sums.reduce(Sums::default, |one, other| one + other)
    }

    /// How many groups one thread takes in a row.
    fn batch_size(&self, pass: &Pass<'_>) -> usize {
        let (count, map) = (self.groups.len(), &pass.settled.map);
        let walks_lines = || {
            map.rule(Channel::SIGHT).uses_heights()
                || self.groups.iter().any(|it| matches!(it.key.method(map), Method::Lines))
        };
        // Where lines may be tested one by one, even a small world is worth sharing out.
        let is_dear = SMALL_WORLD.contains(&self.watchers) && walks_lines();
        if is_dear { 1 } else { batch(count, self.watchers + WATCHERS_A_GROUP * count) }
    }

    /// Drops the groups that have slept longest, and sorts the rest. The caches have no say in
    /// it, since the order of the groups is the order in which views are read.
    fn put_in_order(&mut self) {
        let is_asleep =
            |group: &Group| group.rows.watchers.is_empty() && group.rows.joiners.is_empty();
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
            for (row, watcher) in group.rows.watchers.iter().enumerate() {
                // A leaver has no address, and must not get one back.
                if self.addresses.get(watcher.handle).is_some() {
                    self.addresses.set(watcher.handle, number, row);
                }
            }
        }
        self.ordered = self.groups.len();
    }

    #[inline(always)]
    pub(crate) fn row(&self, address: RowAddress) -> Row<'_> {
        self.groups[address.holder()].rows.row(address.row())
    }

    /// Whether a team member's direct sight has been united with that of others.
    #[inline]
    pub(crate) fn is_with_mates(&self, address: RowAddress) -> bool {
        self.groups[address.holder()].unpacked.is_with_mates(address.row())
    }

    /// A team member's direct sight, and who entered and left that. Of those who are
    /// [with mates](Self::is_with_mates), one has the sight of all, and none has any changes.
    #[inline]
    pub(crate) fn direct(&self, address: RowAddress) -> [StoredSet<'_>; 3] {
        let Group { rows, unpacked, .. } = &self.groups[address.holder()];
        let row = rows.row(address.row());
        match unpacked.row(address.row()) {
            Some(lists) if rows.has_changes() => lists.map(StoredSet::list),
            Some([sees, ..]) => [StoredSet::list(sees), StoredSet::EMPTY, StoredSet::EMPTY],
            None => [row.sees(), row.entered(), row.left()],
        }
    }

    /// Asks for what [`Groups::direct`] itself reads.
    #[inline]
    pub(crate) fn prefetch_direct(&self, address: RowAddress) {
        self.groups[address.holder()].unpacked.prefetch_row(address.row());
    }

    /// The rows that are their watchers' sets.
    #[inline]
    pub(crate) fn with_sets(&self) -> impl Iterator<Item = &Rows> {
        (0..self.groups.len()).filter_map(|number| self.to_read(number))
    }

    #[inline]
    pub(crate) fn par_with_sets(&self) -> impl ParallelIterator<Item = &Rows> {
        let numbers = (0..self.groups.len()).into_par_iter();
        let fewest = batch(self.groups.len(), self.watchers);
        numbers.with_min_len(fewest).filter_map(|number| self.to_read(number))
    }

    pub(crate) fn len(&self) -> usize {
        self.groups.len()
    }

    /// The rows of one group, if they are sets.
    #[inline]
    pub(crate) fn to_read(&self, number: usize) -> Option<&Rows> {
        if let Some(next) = self.groups.get(number + 1).filter(|next| !next.key.teamed) {
            next.rows.prefetch_to_read();
        }
        Some(&self.groups[number].rows).filter(|rows| rows.is_final)
    }

    /// `key_of` gives the group that a watcher belongs in.
    pub(crate) fn validate(&self, key_of: impl Fn(Handle) -> GroupKey) {
        for (number, Group { key, rows, .. }) in self.groups.iter().enumerate() {
            assert_eq!(self.by_key[key] as usize, number);
            rows.validate(number, &self.addresses);
            rows.watchers.iter().for_each(|watcher| assert_eq!(key_of(watcher.handle), *key));
        }
        let rows: usize = self.groups.iter().map(|group| group.rows.watchers.len()).sum();
        assert_eq!([rows, self.addresses.count()], [self.watchers; 2]);
        assert_eq!(
            self.budget.used(),
            self.groups.iter().map(|group| group.cache.bytes()).sum::<usize>()
        );
    }

    #[cfg(test)]
    pub(crate) fn caches(&self) -> impl Iterator<Item = &crate::sight::MaskCache> {
        self.groups.iter().map(|group| &group.cache)
    }
}
