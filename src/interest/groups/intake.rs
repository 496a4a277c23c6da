//! The first steps of a group's update: who has come and gone, among watchers and candidates.

use super::finder::Finder;
use super::group::{Context, Group};
use super::row::Watcher;
use super::survey::Window;
use crate::interest::Handle;
use crate::interest::pass::Pass;
use crate::simd::Lanes;

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Intake {
    finder: Finder,
    newcomers: Vec<Handle>,
    /// The slots of the joiners' pasts, one after the other.
    carried: Vec<u32>,
    marks: Vec<[u8; 64]>,
}

impl Group {
    /// Leaves a slot for every candidate, and in `now` the last set of every watcher.
    #[inline(always)]
    pub(super) fn take_in(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        context: Context<'_>,
        scratch: &mut Intake,
    ) {
        self.drop_leavers(context);
        self.free_slots();
        self.take_arrivals(pass, scratch);
        self.take_joiners(lanes, pass, context, scratch);
    }

    #[inline(always)]
    fn drop_leavers(&mut self, context: Context<'_>) {
        // From the last row down, so that the row that fills a gap is never a leaver's, whose
        // place another thread may be writing.
        self.leavers.sort_unstable();
        while let Some(row) = self.leavers.pop() {
            let row = row as usize;
            self.watchers.swap_remove(row);
            self.now.swap_remove(row);
            self.planes.swap_remove(row);
            if let Some(moved) = self.watchers.get(row) {
                context.places.set(moved.handle, context.number, row);
            }
        }
    }

    #[inline(always)]
    fn free_slots(&mut self) {
        let used = self.slots.release();
        // The room to spare keeps a group from shrinking and growing by turns.
        let words = (used + used / 32 + 6).div_ceil(64);
        if words < self.slots.words() {
            let new_slots = self.slots.shrink(words);
            self.now.shrink(self.watchers.len(), words, &new_slots);
            self.planes.shrink(self.watchers.len(), words, &new_slots);
            for watcher in &mut self.watchers {
                if let Some(surplus) = (watcher.slot as usize).checked_sub(words * 64) {
                    watcher.slot = new_slots[surplus];
                }
            }
        }
    }

    /// Gives a slot to each new candidate, and leaves the finder ready for the joiners.
    #[inline(always)]
    fn take_arrivals(&mut self, pass: &Pass<'_>, scratch: &mut Intake) {
        let (scene, Intake { finder, newcomers, .. }) = (pass.scene, scratch);
        let (area, window) = (self.key.window(scene.regions.grid), Window::of(self.key));
        let is_new = self.slots.words() == 0;
        if is_new {
            newcomers
                .extend(scene.regions.all_in(area).filter(|&it| window.admits(scene.spot(it))));
        } else {
            scene.arrivals.rows(area).flatten().for_each(|arrival| {
                let is_newcomer = window.admits(arrival.new) & !window.admits(arrival.old);
                // No branch, since the processor could not foresee it.
                newcomers.push(arrival.handle);
                newcomers.truncate(newcomers.len() - usize::from(!is_newcomer));
            });
        }
        // Only a stray can have a slot from before it came into the window.
        if !self.has_strays {
            for handle in newcomers.drain(..) {
                self.slots.add(handle);
            }
        }
        if (is_new || scene.always_changed) && !self.key.teamed {
            newcomers.extend(scene.always.iter().map(|&raw| Handle(raw)));
        }
        if !newcomers.is_empty() || !self.joiners.is_empty() {
            finder.learn(&self.slots);
        }
        for handle in newcomers.drain(..) {
            finder.find(&mut self.slots, handle);
        }
    }

    #[inline(always)]
    fn take_joiners(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        context: Context<'_>,
        scratch: &mut Intake,
    ) {
        let Intake { finder, carried, marks, .. } = scratch;
        let first = self.watchers.len();
        carried.clear();
        for &joiner in &self.joiners {
            let (handle, past) = (joiner.handle, pass.transfers.past(joiner));
            context.places.set(handle, context.number, self.watchers.len());
            let slot = finder.find(&mut self.slots, handle);
            self.watchers.push(Watcher::new(handle, slot, &pass.scene.settings[handle.index()]));
            let mut find = |raw: u32| finder.find(&mut self.slots, Handle(raw));
            carried.extend(past.sees.iter().map(|&raw| find(raw)));
            carried.extend(past.lingering.iter().map(|&(raw, _)| find(raw)));
        }
        let words = self.slots.words();
        self.now.reshape(self.watchers.len(), words);
        self.planes.reshape(self.watchers.len(), words);

        marks.resize(words, [0; 64]);
        let mut carried = &carried[..];
        for (row, joiner) in (first..).zip(self.joiners.drain(..)) {
            let past = pass.transfers.past(joiner);
            let (sees, rest) = carried.split_at(past.sees.len());
            let (lingering, rest) = rest.split_at(past.lingering.len());
            carried = rest;
            if !sees.is_empty() {
                // Setting bits one by one would have each wait for the one before.
                sees.iter().for_each(|&slot| marks.as_flattened_mut()[slot as usize] = 1);
                for (word, marks) in self.now.row_mut(row).iter_mut().zip(&mut *marks) {
                    *word = lanes.having(&std::mem::replace(marks, [0; 64]), 1);
                }
            }
            for (digit, plane) in self.planes.row_mut(row).chunks_exact_mut(words).enumerate() {
                for (&slot, (_, ticks)) in lingering.iter().zip(past.lingering) {
                    plane[slot as usize / 64] |= u64::from(ticks >> digit & 1) << (slot % 64);
                }
            }
        }
    }
}
