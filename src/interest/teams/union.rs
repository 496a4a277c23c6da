//! Uniting sets, and telling the result from the one before, in one sweep.

use crate::interest::Handle;

/// By handle index. A stamp below the epoch means nothing, so they are seldom cleared.
#[derive(Default)]
pub(super) struct Stamps {
    stamps: Vec<u32>,
    epoch: u32,
    /// A list to borrow.
    pub(super) spare: Vec<Handle>,
}

/// Added to the epoch.
const WAS_IN: u32 = 1;
const IS_IN: u32 = 2;

/// A set, and how it last changed.
#[derive(Clone, Default)]
pub(super) struct Lists {
    pub(super) sees: Vec<Handle>,
    pub(super) entered: Vec<Handle>,
    pub(super) left: Vec<Handle>,
}

/// Builds the next set of some lists.
pub(super) struct Union<'a> {
    stamps: &'a mut [u32],
    epoch: u32,
    lists: &'a mut Lists,
}

impl Stamps {
    /// Empties `lists`, for a new set among `indexes` entities.
    pub(super) fn begin<'a>(&'a mut self, lists: &'a mut Lists, indexes: usize) -> Union<'a> {
        if self.epoch > u32::MAX - 8 {
            *self = Self::default();
        }
        self.stamps.resize(indexes.max(self.stamps.len()), 0);
        self.epoch += 4;
        // The old set waits in `left`, from which `finish` takes those who have stayed.
        std::mem::swap(&mut lists.sees, &mut lists.left);
        lists.sees.clear();
        lists.entered.clear();
        lists.left.iter().for_each(|handle| self.stamps[handle.index()] = self.epoch + WAS_IN);
        Union { stamps: &mut self.stamps, epoch: self.epoch, lists }
    }
}

impl Union<'_> {
    #[inline(always)]
    fn state(&self, handle: Handle) -> u32 {
        self.stamps[handle.index()].saturating_sub(self.epoch)
    }

    #[inline(always)]
    pub(super) fn was_in(&self, handle: Handle) -> bool {
        self.state(handle) & WAS_IN != 0
    }

    #[inline(always)]
    pub(super) fn is_in(&self, handle: Handle) -> bool {
        self.state(handle) & IS_IN != 0
    }

    pub(super) fn last_set(&self) -> &[Handle] {
        &self.lists.left
    }

    #[inline(always)]
    pub(super) fn add(&mut self, handle: Handle) {
        let state = self.state(handle);
        if state & IS_IN == 0 {
            self.stamps[handle.index()] = self.epoch + (state | IS_IN);
            self.lists.sees.push(handle);
            if state == 0 {
                self.lists.entered.push(handle);
            }
        }
    }

    /// As [`Union::add`] for each, with no branch on whether it is new.
    #[inline]
    pub(super) fn add_all(&mut self, handles: &[Handle]) {
        let Self { stamps, epoch, lists: Lists { sees, entered, .. } } = self;
        let (mut seen, mut new) = (sees.len(), entered.len());
        sees.resize(seen + handles.len(), Handle::NOBODY);
        entered.resize(new + handles.len(), Handle::NOBODY);
        for &handle in handles {
            let state = stamps[handle.index()].saturating_sub(*epoch);
            stamps[handle.index()] = *epoch + (state | IS_IN);
            (sees[seen], entered[new]) = (handle, handle);
            seen += usize::from(state & IS_IN == 0);
            new += usize::from(state == 0);
        }
        sees.truncate(seen);
        entered.truncate(new);
    }

    pub(super) fn len(&self) -> usize {
        self.lists.sees.len()
    }

    pub(super) fn finish(self) {
        let Self { stamps, epoch, lists } = self;
        lists.left.retain(|handle| stamps[handle.index()] == epoch + WAS_IN);
    }
}
