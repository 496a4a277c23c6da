//! The figures of a tick, and their sums.

use super::events::{Broadcast, Failure, Shot, ShotOutcome};
use crate::interest::Interest;

/// How much happened, in one tick or summed over many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts(
    /// In the order of the methods.
    pub(crate) [u64; 8],
);

impl Counts {
    /// The members of all sets.
    pub fn pairs(&self) -> u64 {
        self.0[0]
    }

    /// The times that an entity entered a set.
    pub fn enters(&self) -> u64 {
        self.0[1]
    }

    /// The times that an entity left a set.
    pub fn leaves(&self) -> u64 {
        self.0[2]
    }

    /// The projectiles that were fired.
    pub fn shots(&self) -> u64 {
        self.0[3]
    }

    /// The projectiles that hit an entity.
    pub fn hits(&self) -> u64 {
        self.0[4]
    }

    /// The announcements that were made.
    pub fn broadcasts(&self) -> u64 {
        self.0[5]
    }

    /// The times that an announcement reached an entity.
    pub fn deliveries(&self) -> u64 {
        self.0[6]
    }

    /// The expectations that failed.
    pub fn failures(&self) -> u64 {
        self.0[7]
    }

    /// The pairs, enters and leaves of the last update.
    pub(crate) fn of_update(interest: &Interest) -> Self {
        let totals = interest.totals();
        Self::default().with_sets([totals.pairs, totals.enters, totals.leaves])
    }

    pub(super) fn with_sets(mut self, sets: [u64; 3]) -> Self {
        self.0[..3].copy_from_slice(&sets);
        self
    }

    pub(super) fn sets(&self) -> [u64; 3] {
        [self.pairs(), self.enters(), self.leaves()]
    }

    pub(crate) fn with_events(
        mut self,
        tick: u64,
        shots: &[Shot],
        broadcasts: &[Broadcast],
        failures: &[Failure],
    ) -> Self {
        let events = [
            shots.iter().filter(|shot| shot.fired == tick).count(),
            shots.iter().filter(|shot| matches!(shot.outcome, ShotOutcome::Hit(_))).count(),
            broadcasts.len(),
            broadcasts.iter().map(|broadcast| broadcast.recipients.len()).sum(),
            failures.len(),
        ];
        self.0[3..].copy_from_slice(&events.map(|count| count as u64));
        self
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].saturating_add(other.0[index])))
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].saturating_sub(other.0[index])))
    }
}
