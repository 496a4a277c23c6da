//! The slots of those who matter to some watchers wherever they stand: the pinned, party members
//! and beacons.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Finder, Slot, Slots};
use crate::interest::spatial::Settled;
use crate::interest::{Handle, Pin};
use crate::simd::prefetch;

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

    /// Gives a slot to all whom `watchers` have pinned, and to their parties if `are_final`.
    #[inline(never)]
    pub(crate) fn take_ties(
        &mut self,
        settled: &Settled,
        watchers: impl Iterator<Item = Handle> + Clone,
        are_final: bool,
        (finder, slots): (&mut Finder, &mut Slots),
    ) {
        let Self { rows, pins, members, parties, .. } = self;
        pins.clear();
        members.clear();
        parties.clear();
        let party_of =
            |watcher: Handle| settled.settings[watcher.index()].party.filter(|_| are_final);
        // A loop of its own, so that the processor has many of these cache misses under way.
        for watcher in watchers.clone() {
            prefetch(settled.ties.pins_of(watcher));
            party_of(watcher).into_iter().for_each(|party| prefetch(settled.ties.members(party)));
        }
        for watcher in watchers {
            let first = pins.len();
            pins.extend(
                settled
                    .ties
                    .pins_of(watcher)
                    .iter()
                    .map(|&(target, pin)| (finder.find_or_add(slots, target), pin)),
            );
            let party = party_of(watcher).map_or(0..0, |party| {
                let add = || {
                    let first = members.len();
                    members.extend(
                        settled.ties.members(party).iter().map(|&it| finder.find_or_add(slots, it)),
                    );
                    first..members.len()
                };
                parties.entry(party).or_insert_with(add).clone()
            });
            rows.push([first..pins.len(), party]);
        }
        if pins.is_empty() && members.is_empty() {
            rows.clear();
        }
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
