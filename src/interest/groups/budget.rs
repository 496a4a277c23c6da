//! Keeping the groups' mask caches to a number of bytes in all.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::sight::MaskCache;

/// About what the caches of a processor can spare.
const PROCESSOR_CACHE: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Budget {
    limit: usize,
    used: AtomicUsize,
    /// Decided once a pass, since most groups without watchers have nothing else to do.
    is_tight: bool,
    is_past_processor: bool,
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
        self.limit = limit;
        self.is_tight = !self.has_room();
        self.is_past_processor |= *self.used.get_mut() > PROCESSOR_CACHE;
        *self.used.get_mut() <= limit
    }

    /// Whether more masks may be kept. The last eighth is left for the walls that masks are built
    /// from, which save far more time for their size.
    #[inline]
    pub(super) fn has_room(&self) -> bool {
        self.used.load(Relaxed) <= self.limit - self.limit / 8
    }

    /// Whether the masks have ever been too many to stay in the processor's caches.
    #[inline]
    pub(super) fn is_past_processor(&self) -> bool {
        self.is_past_processor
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

    /// Accounts for a cache that had `charged` bytes, and says whether it fits. If not, it is
    /// emptied.
    #[inline]
    pub(super) fn recharge(&self, cache: &mut MaskCache, charged: usize) -> bool {
        let bytes = cache.bytes();
        let changed = |used: usize| Some(used - charged + bytes).filter(|&used| used <= self.limit);
        let fits = bytes == charged || self.used.fetch_update(Relaxed, Relaxed, changed).is_ok();
        if !fits {
            *cache = MaskCache::default();
            self.used.fetch_sub(charged, Relaxed);
        }
        fits
    }

    pub(super) fn used(&self) -> usize {
        self.used.load(Relaxed)
    }
}
