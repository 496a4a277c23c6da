//! The slots of those who matter to some watchers wherever they stand: the pinned, party members
//! and beacons.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Finder, Slot, Slots};
use crate::interest::spatial::{PackedEntity, Settled};
use crate::interest::{Handle, Pin};
use crate::simd::prefetch_item;

#[derive(Default)]
pub(crate) struct Exceptions {
    /// By row: its pins, and its party. Empty if no row has either.
    rows: Vec<[Range<usize>; 2]>,
    pins: Vec<(Slot, Pin)>,
    members: Vec<Slot>,
    parties: FxHashMap<u32, Range<usize>>,
    /// Each with its number among those of the pass.
    pub(crate) beacons: Vec<(Slot, usize)>,
}

impl Exceptions {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.pins.clear();
        self.members.clear();
        self.beacons.clear();
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        !self.has_ties() && self.beacons.is_empty()
    }

    #[inline(always)]
    pub(crate) fn has_ties(&self) -> bool {
        !self.rows.is_empty()
    }

    /// Gives a slot to the parties of `watchers` if their rows `are_final`, and to those whom they
    /// have pinned if that can matter. Whoever else can be in a row has a slot already.
    #[inline(never)]
    pub(crate) fn take_ties(
        &mut self,
        settled: &Settled,
        watchers: impl Iterator<Item = Handle> + Clone,
        (are_final, has_window): (bool, bool),
        (finder, slots): (&mut Finder, &mut Slots),
    ) {
        let Self { rows, pins, members, parties, .. } = self;
        parties.clear();
        let (ties, has_parties) = (&settled.ties, are_final && settled.ties.has_parties());
        // Loops of their own, so that the processor has many of these cache misses under way.
        watchers.clone().for_each(|watcher| ties.prefetch(watcher));
        watchers.clone().for_each(|watcher| prefetch_item(ties.pins_of(watcher), 0));
        for watcher in watchers.clone().filter(|_| has_parties) {
            prefetch_item(
                settled.settings[watcher.index()].party.map_or(&[][..], |it| ties.members(it)),
                0,
            );
        }
        for watcher in watchers.clone() {
            let party = has_parties.then(|| settled.settings[watcher.index()].party).flatten();
            let party = party.map_or(0..0, |party| {
                let add = || {
                    let first = members.len();
                    members.extend(
                        ties.members(party).iter().map(|&it| finder.find_or_add(slots, it)),
                    );
                    first..members.len()
                };
                parties.entry(party).or_insert_with(add).clone()
            });
            rows.push([0..0, party]);
        }
        let mut has_pins = false;
        for (watcher, [own, _]) in watchers.zip(&mut *rows) {
            let first = pins.len();
            for &(target, pin) in ties.pins_of(watcher) {
                let adds = match pin {
                    Pin::Always => true,
                    Pin::Allow => !has_window || !settled.entity(target).is(PackedEntity::SHOWN),
                    Pin::Never => false,
                };
                let slot = if adds && are_final {
                    Some(finder.find_or_add(slots, target))
                } else {
                    finder.find(slots, target)
                };
                pins.extend(slot.map(|slot| (slot, pin)));
            }
            *own = first..pins.len();
            has_pins |= !ties.pins_of(watcher).is_empty();
        }
        if !has_pins && members.is_empty() {
            rows.clear();
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_slot(&self, visit: impl FnMut(Slot)) {
        let tied = self.pins.iter().map(|pin| pin.0).chain(self.members.iter().copied());
        tied.chain(self.beacons.iter().map(|beacon| beacon.0)).for_each(visit);
    }

    #[inline(always)]
    pub(crate) fn pins(&self, row: usize) -> &[(Slot, Pin)] {
        self.rows.get(row).map_or(&[], |[pins, _]| &self.pins[pins.clone()])
    }

    #[inline(always)]
    pub(crate) fn party(&self, row: usize) -> &[Slot] {
        self.rows.get(row).map_or(&[], |[_, party]| &self.members[party.clone()])
    }
}
