//! The sets of a full recording, kept up to date from its enters and leaves alone.

use rayon::prelude::*;

use super::slots::SlotTable;
use crate::record::fault::{Fault, require};
use crate::record::format::FileSlot;
use crate::record::format::lists::Lists;

const CONTRADICTION: &str = "the sets contradict the enters and leaves";

// A thread marks slots in a table of its own, which makes a set operation linear with no sort.
const GONE: u8 = 1;
const LEAVING: u8 = 2;
const ENTERING: u8 = 4;

/// Sets are checked in batches of at least this many, so a small world stays on one thread.
const BATCH: usize = 1024;

/// Each slot's set, as slots in any order.
#[derive(Default)]
pub(super) struct StoredSets(Vec<Vec<FileSlot>>);

impl StoredSets {
    /// The sets of a keyframe, if they agree with its enters and leaves.
    pub(super) fn new(
        table: &SlotTable,
        sets: &Lists<1>,
        changes: &Lists<2>,
    ) -> Result<Self, Fault> {
        let mut stored = Self::default();
        stored.each(table, |watcher, set, marks| {
            let ([members], [entered, left]) = (sets.of(watcher), changes.of(watcher));
            if !change(watcher, set, [members, &[]], marks) {
                return false;
            }
            toggle(members, ENTERING, marks);
            let is_member = |&slot: &FileSlot| marks[slot.index()] & ENTERING != 0;
            let agrees = entered.iter().all(is_member) && !left.iter().any(is_member);
            toggle(members, ENTERING, marks);
            agrees && (table.is_living(watcher) || left.is_empty())
        })?;
        Ok(stored)
    }

    pub(super) fn follow(&mut self, table: &SlotTable, changes: &Lists<2>) -> Result<(), Fault> {
        self.each(table, |watcher, set, marks| {
            let lists = changes.of(watcher);
            if !table.is_living(watcher) {
                *set = Vec::new();
            }
            let is_quiet = lists.iter().all(|list| list.is_empty()) && !table.has_departures;
            is_quiet || change(watcher, set, lists, marks)
        })
    }

    /// Fails unless a keyframe repeats the sets that the ticks before it led to.
    pub(super) fn confirm(&mut self, table: &SlotTable, sets: &Lists<1>) -> Result<(), Fault> {
        self.each(table, |watcher, set, marks| {
            let [members] = sets.of(watcher);
            toggle(set, ENTERING, marks);
            toggle(members, ENTERING, marks);
            members.len() == set.len()
                && set.iter().all(|&slot| marks[slot.index()] & ENTERING == 0)
        })
    }

    pub(super) fn of(&self, slot: usize) -> &[FileSlot] {
        &self.0[slot]
    }

    /// `visit` gets marks that show only who is gone, and leaves them so unless it fails.
    fn each(
        &mut self,
        table: &SlotTable,
        visit: impl Fn(usize, &mut Vec<FileSlot>, &mut [u8]) -> bool + Sync,
    ) -> Result<(), Fault> {
        let slots = self.0.len().max(table.ids.len());
        self.0.resize_with(slots, Vec::new);
        let gone: Vec<u8> =
            (0..slots).map(|slot| if table.is_living(slot) { 0 } else { GONE }).collect();
        let batch = slots.div_ceil(4 * rayon::current_num_threads()).max(BATCH);
        let sound = self.0.par_chunks_mut(batch).enumerate().all(|(number, sets)| {
            let mut marks = gone.clone();
            (number * batch..).zip(sets).all(|(watcher, set)| visit(watcher, set, &mut marks))
        });
        require(sound, CONTRADICTION)
    }
}

/// Whether the changes fit the set: all who leave were in it, all who enter are alive and were
/// not, and none who is gone stays.
fn change(
    watcher: usize,
    set: &mut Vec<FileSlot>,
    [entered, left]: [&[FileSlot]; 2],
    marks: &mut [u8],
) -> bool {
    let mut clashes = if entered.is_empty() { 0 } else { marks[watcher] };
    toggle(left, LEAVING, marks);
    for &slot in entered {
        clashes |= marks[slot.index()] | u8::from(slot.index() == watcher);
        marks[slot.index()] |= ENTERING;
    }
    let mut kept = 0;
    for index in 0..set.len() {
        let slot = set[index];
        let mark = marks[slot.index()];
        let stays = mark & LEAVING == 0;
        clashes |= if stays { mark } else { 0 };
        set[kept] = slot;
        kept += usize::from(stays);
    }
    let all_left = kept + left.len() == set.len();
    set.truncate(kept);
    set.extend_from_slice(entered);
    toggle(left, LEAVING, marks);
    toggle(entered, ENTERING, marks);
    clashes == 0 && all_left
}

fn toggle(slots: &[FileSlot], mark: u8, marks: &mut [u8]) {
    slots.iter().for_each(|&slot| marks[slot.index()] ^= mark);
}
