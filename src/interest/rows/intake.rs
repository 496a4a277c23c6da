//! The first steps of an update of rows: who has come and gone among the watchers.

use super::Rows;
use crate::interest::Handle;
use crate::interest::pass::{Addresses, Pass};
use crate::interest::policy::{Watcher, put_stay};
use crate::interest::slots::{Exceptions, Finder, Slot};
use crate::simd::Lanes;

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct Intake {
    pub(crate) finder: Finder,
    /// The slots of the joiners' pasts, one after the other.
    carried: Vec<Slot>,
    marks: Vec<[u8; 64]>,
}

/// Where some rows are found.
#[derive(Clone, Copy)]
pub(crate) struct Home<'a> {
    pub(crate) holder: usize,
    pub(crate) addresses: &'a Addresses,
}

impl Rows {
    /// Drops the leavers, and the slots that are no longer needed.
    #[inline(always)]
    pub(crate) fn let_go(&mut self, home: Home<'_>) {
        // From the last row down, so that the row that fills a gap is never a leaver's, whose
        // address another thread may be writing.
        self.leavers.sort_unstable();
        while let Some(row) = self.leavers.pop() {
            self.watchers.swap_remove(row.index());
            self.now.swap_remove(row.index());
            self.planes.swap_remove(row.index());
            if let Some(moved) = self.watchers.get(row.index()) {
                home.addresses.set(moved.handle, home.holder, row.index());
            }
        }
        let used = self.slots.release();
        // The room to spare keeps the rows from shrinking and growing by turns.
        let words = (used + used / 32 + 6).div_ceil(64);
        if words < self.slots.words() {
            let new_slots = self.slots.shrink(words);
            self.now.shrink(self.watchers.len(), words, &new_slots);
            self.planes.shrink(self.watchers.len(), words, &new_slots);
            for watcher in &mut self.watchers {
                if let Some(surplus) = watcher.slot.index().checked_sub(words * 64) {
                    watcher.slot = new_slots[surplus];
                }
            }
        }
    }

    /// Gives slots to those whom the watchers are tied to, and to the `beacons` near, if they look
    /// for themselves. The finder must know the slots.
    /// It says whether the pass can go on.
    #[inline(never)]
    pub(crate) fn take_exceptions(
        &mut self,
        pass: &Pass<'_>,
        finder: &mut Finder,
        beacons: Option<impl Iterator<Item = usize>>,
        exceptions: &mut Exceptions,
    ) -> bool {
        let charged = self.bytes();
        let has_window = beacons.is_some();
        let slot =
            |number| (finder.find_or_add(&mut self.slots, pass.beacons.get(number).handle), number);
        exceptions.beacons.extend(beacons.into_iter().flatten().map(slot));
        if !pass.settled.ties.is_empty() {
            // Nobody has no ties, and is quick to look up. A team's rows can gain ties in place.
            let tied =
                |it: &Watcher| if it.is_tied || !has_window { it.handle } else { Handle::NOBODY };
            let watchers = self.watchers.iter().map(tied);
            exceptions.take_ties(
                pass.settled,
                watchers,
                (self.is_final, has_window),
                (finder, &mut self.slots),
            );
        }
        self.fit_slots(pass, charged)
    }

    /// Widens the rows to the slots, unless that overdraws the pass. They have been `charged` for
    /// some bytes already.
    #[inline(always)]
    pub(crate) fn fit_slots(&mut self, pass: &Pass<'_>, charged: u64) -> bool {
        pass.spend(0, self.bytes() - charged);
        if pass.is_overdrawn() {
            return false;
        }
        self.now.reshape(self.watchers.len(), self.slots.words());
        self.planes.reshape(self.watchers.len(), self.slots.words());
        true
    }

    /// Makes room for every slot, and leaves in `now` the last set of every watcher, unless that
    /// overdraws the pass. If there are joiners, the finder must know the slots.
    #[inline(always)]
    pub(crate) fn take_joiners(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        home: Home<'_>,
        intake: &mut Intake,
    ) {
        let Intake { finder, carried, marks } = intake;
        let first = self.watchers.len();
        carried.clear();
        for &joiner in &self.joiners {
            let (handle, past) = (joiner.handle, pass.transfers.past(joiner));
            home.addresses.set(handle, home.holder, self.watchers.len());
            let mut find = |handle| finder.find_or_add(&mut self.slots, handle);
            self.watchers.push(Watcher::new(handle, find(handle), pass.settled));
            carried.extend(past.sees.iter().map(|&other| find(other)));
            carried.extend(past.lingering.iter().map(|&(other, _)| find(other)));
        }
        if !self.fit_slots(pass, 0) {
            return;
        }
        let words = self.slots.words();
        marks.resize(words, [0; 64]);
        let mut carried = &carried[..];
        for (row, joiner) in (first..).zip(self.joiners.drain(..)) {
            let past = pass.transfers.past(joiner);
            let (sees, rest) = carried.split_at(past.sees.len());
            let (lingering, rest) = rest.split_at(past.lingering.len());
            carried = rest;
            if !sees.is_empty() {
                // Setting bits one by one would have each wait for the one before.
                sees.iter().for_each(|slot| marks.as_flattened_mut()[slot.index()] = 1);
                for (word, marks) in self.now.row_mut(row).iter_mut().zip(&mut *marks) {
                    *word = lanes.having(&std::mem::replace(marks, [0; 64]), 1);
                }
            }
            for (&slot, &(_, left)) in lingering.iter().zip(past.lingering) {
                put_stay(self.watchers[row].linger, self.planes.row_mut(row), words, slot, left);
            }
        }
    }
}
