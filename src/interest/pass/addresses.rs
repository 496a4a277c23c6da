//! Which group or team holds each entity, and in which row.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::interest::Handle;
use crate::simd::prefetch_item;

/// A watcher's place among those of its group or team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowNumber(u32);

impl RowNumber {
    #[inline(always)]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Sorts by holder, and then by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowAddress(u64);

impl RowAddress {
    #[inline(always)]
    pub(crate) fn new(holder: usize, row: usize) -> Self {
        Self((holder as u64) << 32 | row as u64)
    }

    /// The number of the group or team.
    #[inline(always)]
    pub(crate) fn holder(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    pub(crate) fn row(self) -> RowNumber {
        RowNumber(self.0 as u32)
    }
}

/// By handle index. Holders write the addresses of their own entities, from any thread.
#[derive(Default)]
pub(crate) struct Addresses(Vec<AtomicU64>);

impl Clone for Addresses {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|address| AtomicU64::new(address.load(Relaxed))).collect())
    }
}

impl Addresses {
    pub(crate) fn grow(&mut self, indexes: usize) {
        self.0.resize_with(indexes.max(self.0.len()), AtomicU64::default);
    }

    #[inline]
    pub(crate) fn get(&self, handle: Handle) -> Option<RowAddress> {
        self.0.get(handle.index())?.load(Relaxed).checked_sub(1).map(RowAddress)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, handle: Handle) {
        prefetch_item(&self.0, handle.index());
    }

    #[inline]
    pub(crate) fn set(&self, handle: Handle, holder: usize, row: usize) {
        self.0[handle.index()].store(RowAddress::new(holder, row).0 + 1, Relaxed);
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().filter(|address| address.load(Relaxed) != 0).count()
    }

    #[inline]
    pub(crate) fn take(&self, handle: Handle) -> Option<RowAddress> {
        self.get(handle).inspect(|_| self.0[handle.index()].store(0, Relaxed))
    }
}
