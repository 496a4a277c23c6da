//! What groups and teams share while they work out their sets.

use std::ops::{Add, Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::scene::Scene;
use super::transfer::Transfers;
use crate::simd::Level;

pub(super) struct Pass<'a> {
    pub(super) scene: &'a Scene,
    /// By handle index.
    pub(super) ids: &'a [u64],
    pub(super) transfers: &'a Transfers,
    pub(super) level: Level,
    pub(super) cache_budget: usize,
    /// Counts updates.
    pub(super) number: u64,
    /// Joiners keep the sets that they bring, as when a saved state is taken up.
    pub(super) frozen: bool,
    /// Present if the pass may go over the pair limit.
    pub(super) allowance: Option<Allowance>,
}

/// Lets a pass stop early, before it has taken the memory, once it is certain to be refused.
pub(super) struct Allowance {
    limit: u64,
    spent: AtomicU64,
}

impl Allowance {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, spent: AtomicU64::new(0) }
    }
}

impl Pass<'_> {
    #[inline]
    pub(super) fn spend(&self, pairs: u64) {
        if let Some(allowance) = &self.allowance {
            allowance.spent.fetch_add(pairs, Relaxed);
        }
    }

    #[inline]
    pub(super) fn is_overdrawn(&self) -> bool {
        self.allowance.as_ref().is_some_and(|it| it.spent.load(Relaxed) > it.limit)
    }
}

/// Sums over watchers.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) pairs: u64,
    pub(super) enters: u64,
    pub(super) leaves: u64,
    /// The pairs that `linger` may carry into the next update.
    pub(super) lingering: u64,
}

impl Add for Tally {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            pairs: self.pairs + other.pairs,
            enters: self.enters + other.enters,
            leaves: self.leaves + other.leaves,
            lingering: self.lingering + other.lingering,
        }
    }
}

/// The fewest of `holders` to give a thread, so that small worlds are not split at all.
pub(super) fn batch(holders: usize, watchers: usize) -> usize {
    const WATCHERS_WORTH_A_THREAD: usize = 384;
    (holders * WATCHERS_WORTH_A_THREAD).div_ceil(watchers.max(1)).max(1)
}

/// Working memory that outlives an update. It holds as many as have been in use at once.
#[derive(Default)]
pub(super) struct Spares<T>(Mutex<Vec<T>>);

impl<T: Default> Clone for Spares<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Default> Spares<T> {
    pub(super) fn lend(&self) -> Loan<'_, T> {
        let spare = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Loan { item: spare.unwrap_or_default(), spares: self }
    }

    pub(super) fn all(&mut self) -> &mut [T] {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Loan<'a, T: Default> {
    item: T,
    spares: &'a Spares<T>,
}

impl<T: Default> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        let item = std::mem::take(&mut self.item);
        self.spares.0.lock().unwrap_or_else(PoisonError::into_inner).push(item);
    }
}

impl<T: Default> Deref for Loan<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

impl<T: Default> DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.item
    }
}
