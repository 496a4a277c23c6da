//! The order in which the policies apply.

use super::Watcher;
use super::cap::Capper;
use super::linger::add_lingering;
use crate::interest::slots::{Candidates, Slots};
use crate::simd::Lanes;

/// Step 1, `keep_range`: of those seen `within_reach`, the ones that count.
#[inline(always)]
pub(crate) fn keep(within_reach: u64, within_range: u64, in_last_set: u64) -> u64 {
    within_reach & (within_range | in_last_set)
}

/// Steps 3 to 5, for watchers that have the same candidates.
pub(crate) struct Policies<'a> {
    candidates: &'a Candidates,
    capper: Capper<'a>,
}

impl<'a> Policies<'a> {
    /// `ids` is by handle index.
    #[inline(always)]
    pub(crate) fn new(candidates: &'a Candidates, slots: &'a Slots, ids: &'a [u64]) -> Self {
        Self { candidates, capper: Capper::new(candidates, slots, ids) }
    }

    /// Whether [`Policies::apply`] has anything to do for `watchers`.
    #[inline(always)]
    pub(crate) fn concern(&self, watchers: &[Watcher]) -> bool {
        let has_own = |watcher: &Watcher| (watcher.linger > 0) | (watcher.cap != u32::MAX);
        watchers.iter().any(has_own) || self.candidates.always.iter().any(|&bits| bits != 0)
    }

    /// Turns what sight or a team gave into the set, and says whether anyone lingers.
    #[inline(always)]
    pub(crate) fn apply(
        &mut self,
        lanes: impl Lanes,
        watcher: &Watcher,
        row: &mut [u64],
        planes: &mut [u64],
    ) -> bool {
        let Candidates { shown, always, .. } = self.candidates;
        let lingers = watcher.linger > 0 && add_lingering(watcher.linger, shown, row, planes);
        if watcher.range == 0 {
            row.fill(0);
            return lingers;
        }
        if watcher.cap != u32::MAX {
            self.capper.cut(lanes, watcher, row);
        }
        row.iter_mut().zip(always).for_each(|(row, always)| *row |= always);
        watcher.slot.clear_in(row);
        lingers
    }
}
