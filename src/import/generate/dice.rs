//! Random choices that are the same in every release.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A portable generator with its own range sampling, which `rand` is free to change.
pub(super) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// From `low` to `high`, both included.
    pub(super) fn between(&mut self, low: u16, high: u16) -> u16 {
        let choices = u64::from(high - low) + 1;
        low + (((self.0.next_u64() >> 32) * choices) >> 32) as u16
    }

    pub(super) fn one_in(&mut self, count: u16) -> bool {
        self.between(1, count) == 1
    }
}
