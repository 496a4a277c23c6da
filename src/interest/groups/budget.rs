//! Keeping the groups' mask caches to a number of bytes in all.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::sight::MaskCache;

#[derive(Default)]
pub(super) struct Budget {
    limit: usize,
    used: AtomicUsize,
    /// Decided once a pass, since reading `used` is slow while other threads write it.
    is_tight: bool,
}

/// Copies of caches start empty.
impl Clone for Budget {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Budget {
    /// Starts a pass, and says whether the caches fit in `limit`.
    pub(super) fn begin(&mut self, limit: usize) -> bool {
        (self.limit, self.is_tight) = (limit, false);
        self.is_tight = !self.has_room();
        *self.used.get_mut() <= limit
    }

    /// Whether more masks may be kept. The last eighth is left for the walls that masks are built
    /// from, which save far more time for their size.
    #[inline]
    pub(super) fn has_room(&self) -> bool {
        !self.is_tight && self.used.load(Relaxed) <= self.limit - self.limit / 8
    }

    /// Whether masks that nobody is using should make room.
    #[inline]
    pub(super) fn is_tight(&self) -> bool {
        self.is_tight
    }

    #[inline]
    pub(super) fn discard(&self, cache: &mut MaskCache) {
        let bytes = std::mem::take(cache).bytes();
        if bytes > 0 {
            self.used.fetch_sub(bytes, Relaxed);
        }
    }

    /// Accounts for a cache that had `charged` bytes. It is emptied unless `may_keep` and it
    /// fits; the result says whether it was kept.
    #[inline]
    pub(super) fn recharge(&self, cache: &mut MaskCache, charged: usize, may_keep: bool) -> bool {
        let bytes = cache.bytes();
        let grown = |used: usize| Some(used - charged + bytes).filter(|&used| used <= self.limit);
        let is_kept = bytes == charged
            || (may_keep && self.used.fetch_update(Relaxed, Relaxed, grown).is_ok());
        if !is_kept {
            *cache = MaskCache::default();
            self.used.fetch_sub(charged, Relaxed);
        }
        is_kept
    }

    #[cfg(test)]
    pub(super) fn used(&self) -> usize {
        self.used.load(Relaxed)
    }
}
