//! Uniting sets, and telling the result from the one before, in one sweep.

use crate::interest::Handle;

/// By handle index. A stamp below the epoch means nothing, so they are seldom cleared.
#[derive(Default)]
pub(super) struct Stamps {
    stamps: Vec<u32>,
    epoch: u32,
    /// A list to borrow.
    pub(super) spare: Vec<u32>,
}

/// Added to the epoch.
const WAS_IN: u32 = 1;
const IS_IN: u32 = 2;

/// A set, as raw handles, and how it last changed.
#[derive(Clone, Default)]
pub(super) struct Lists {
    pub(super) sees: Vec<u32>,
    pub(super) entered: Vec<u32>,
    pub(super) left: Vec<u32>,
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
        lists.left.iter().for_each(|&raw| self.stamps[Handle(raw).index()] = self.epoch + WAS_IN);
        Union { stamps: &mut self.stamps, epoch: self.epoch, lists }
    }
}

impl Union<'_> {
    #[inline(always)]
    fn state(&self, raw: u32) -> u32 {
        self.stamps[Handle(raw).index()].saturating_sub(self.epoch)
    }

    #[inline(always)]
    pub(super) fn was_in(&self, raw: u32) -> bool {
        self.state(raw) & WAS_IN != 0
    }

    #[inline(always)]
    pub(super) fn add(&mut self, raw: u32) {
        let state = self.state(raw);
        if state & IS_IN == 0 {
            self.stamps[Handle(raw).index()] = self.epoch + (state | IS_IN);
            self.lists.sees.push(raw);
            if state == 0 {
                self.lists.entered.push(raw);
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.lists.sees.len()
    }

    pub(super) fn finish(self) {
        let Self { stamps, epoch, lists } = self;
        lists.left.retain(|&raw| stamps[Handle(raw).index()] == epoch + WAS_IN);
    }
}
