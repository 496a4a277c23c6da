//! What every holder of sets reads in an update, and the limits that all of them count towards.

use std::ops::Add;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Beacons, Transfers};
use crate::interest::InterestError;
use crate::interest::spatial::Settled;
use crate::simd::Level;

pub(crate) struct Pass<'a> {
    pub(crate) settled: &'a Settled,
    /// By handle index.
    pub(crate) ids: &'a [u64],
    pub(crate) beacons: &'a Beacons<'a>,
    pub(crate) transfers: &'a Transfers,
    pub(crate) level: Level,
    pub(crate) cache_budget: usize,
    /// Counts updates.
    pub(crate) number: u64,
    /// Joiners keep the sets that they bring, as when a saved state is taken up.
    pub(crate) frozen: bool,
    /// Present if the pass may go over a limit.
    pub(crate) allowance: Option<&'a Allowance>,
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) pairs: u64,
    pub(crate) bytes: u64,
}

/// Lets a pass stop early, before it has taken the memory, once it is certain to be refused.
pub(crate) struct Allowance {
    limits: Limits,
    pairs: AtomicU64,
    bytes: AtomicU64,
}

impl Allowance {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, pairs: AtomicU64::new(0), bytes: AtomicU64::new(0) }
    }

    pub(crate) fn spend(&self, pairs: u64, bytes: u64) {
        self.pairs.fetch_add(pairs, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<(), InterestError> {
        if self.pairs.load(Relaxed) > self.limits.pairs {
            Err(InterestError::TooManyPairs { limit: self.limits.pairs })
        } else if self.bytes.load(Relaxed) > self.limits.bytes {
            Err(InterestError::TooMuchMemory { limit: self.limits.bytes })
        } else {
            Ok(())
        }
    }
}

/// The bytes that clearances may take, besides the `cache_budget` of the masks.
pub(crate) fn clearance_budget(cache_budget: usize) -> usize {
    cache_budget / 4
}

impl Pass<'_> {
    #[inline]
    pub(crate) fn spend(&self, pairs: u64, bytes: u64) {
        if let Some(allowance) = self.allowance {
            allowance.spend(pairs, bytes);
        }
    }

    #[inline]
    pub(crate) fn is_overdrawn(&self) -> bool {
        self.allowance.is_some_and(|it| it.check().is_err())
    }
}

/// Sums over watchers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    pub(crate) pairs: u64,
    pub(crate) enters: u64,
    pub(crate) leaves: u64,
    /// The pairs that `linger` may carry into the next update.
    pub(crate) lingering: u64,
    /// What holds them takes about this much memory.
    pub(crate) bytes: u64,
    /// Not a sum: no watcher has more candidates.
    pub(crate) widest: u64,
}

impl Add for Sums {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            pairs: self.pairs + other.pairs,
            enters: self.enters + other.enters,
            leaves: self.leaves + other.leaves,
            lingering: self.lingering + other.lingering,
            bytes: self.bytes + other.bytes,
            widest: self.widest.max(other.widest),
        }
    }
}

/// The fewest of `holders` to give a thread, so that small worlds are not split at all.
pub(crate) fn batch(holders: usize, watchers: usize) -> usize {
    const WATCHERS_WORTH_A_THREAD: usize = 384;
    (holders * WATCHERS_WORTH_A_THREAD).div_ceil(watchers.max(1)).max(1)
}
