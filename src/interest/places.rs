//! Which group or team holds each entity, and in which row.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Handle;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) holder: u32,
    pub(super) row: u32,
}

impl Place {
    /// Sorts by holder, and then by row.
    #[inline]
    pub(super) fn rank(self) -> u64 {
        u64::from(self.holder) << 32 | u64::from(self.row)
    }
}

/// By handle index. Holders write the places of their own entities, from any thread.
#[derive(Default)]
pub(super) struct Places(Vec<AtomicU64>);

impl Clone for Places {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|place| AtomicU64::new(place.load(Relaxed))).collect())
    }
}

impl Places {
    pub(super) fn grow(&mut self, indexes: usize) {
        self.0.resize_with(indexes.max(self.0.len()), AtomicU64::default);
    }

    #[inline]
    pub(super) fn get(&self, handle: Handle) -> Option<Place> {
        let bits = self.0.get(handle.index())?.load(Relaxed).checked_sub(1)?;
        Some(Place { holder: (bits >> 32) as u32, row: bits as u32 })
    }

    #[inline]
    pub(super) fn set(&self, handle: Handle, holder: usize, row: usize) {
        self.0[handle.index()].store(((holder as u64) << 32 | row as u64) + 1, Relaxed);
    }

    #[inline]
    pub(super) fn take(&self, handle: Handle) -> Option<Place> {
        self.get(handle).inspect(|_| self.0[handle.index()].store(0, Relaxed))
    }
}
