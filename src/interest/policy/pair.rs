//! Step 1 for a single pair: direct sight, and what stands in its way.

use crate::interest::settings::range_for;
use crate::interest::spatial::Settled;
use crate::interest::{Handle, Settings};
use crate::map::Pos;

/// What conceals an entity from a watcher that has no pin on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concealment {
    Hidden,
    Phases,
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    settled: &'a Settled,
    watcher: Handle,
    target: Handle,
}

impl<'a> Pair<'a> {
    #[inline]
    pub(crate) fn new(settled: &'a Settled, watcher: Handle, target: Handle) -> Self {
        Self { settled, watcher, target }
    }

    /// The watcher's, and the target's.
    #[inline]
    pub(crate) fn settings(self) -> [&'a Settings; 2] {
        [self.watcher, self.target].map(|handle| &self.settled.settings[handle.index()])
    }

    #[inline]
    pub(crate) fn positions(self) -> [Pos; 2] {
        [self.watcher, self.target].map(|handle| self.settled.entity(handle).pos())
    }

    #[inline]
    pub(crate) fn concealment(self) -> Option<Concealment> {
        let [own, its] = self.settings();
        let by_phases = (own.sees_into() & its.phases == 0).then_some(Concealment::Phases);
        its.hidden.then_some(Concealment::Hidden).or(by_phases)
    }

    /// The watcher's range, before prominence. `keep_range` counts if the target `was_in_set`.
    #[inline]
    pub(crate) fn plain_range(self, was_in_set: bool) -> u8 {
        let [own, _] = self.settings();
        if was_in_set { own.reach() } else { own.range }
    }

    #[inline]
    pub(crate) fn range(self, was_in_set: bool) -> u8 {
        range_for(self.plain_range(was_in_set), self.settings()[1].prominence)
    }

    #[inline]
    pub(crate) fn is_within(self, range: u8) -> bool {
        let [from, to] = self.positions();
        self.settings()[0].range > 0 && from.distance_squared(to) <= u64::from(range).pow(2)
    }

    pub(crate) fn has_line(self) -> bool {
        let ([own, its], [from, to]) = (self.settings(), self.positions());
        let steps = [own.lookahead, own.lookahead + its.size];
        own.xray || self.settled.terrain().has_line_ahead(from, to, steps)
    }
}
