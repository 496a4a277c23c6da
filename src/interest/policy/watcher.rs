//! The settings that a row is worked out by.

use crate::interest::slots::Slot;
use crate::interest::{Handle, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Watcher {
    pub(crate) handle: Handle,
    /// It has a slot like any candidate, which is where its position is read.
    pub(crate) slot: Slot,
    pub(crate) linger: u32,
    /// `u32::MAX` for none.
    pub(crate) cap: u32,
    pub(crate) range: u8,
    /// The larger of `range` and `keep_range`.
    pub(crate) reach: u8,
}

impl Watcher {
    #[inline]
    pub(crate) fn new(handle: Handle, slot: Slot, settings: &Settings) -> Self {
        let Settings { range, linger, cap, .. } = *settings;
        Self { handle, slot, linger, cap: cap.unwrap_or(u32::MAX), range, reach: settings.reach() }
    }
}
