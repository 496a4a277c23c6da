//! The settings that a row is worked out by.

use crate::interest::slots::Slot;
use crate::interest::spatial::Settled;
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
    /// It had a pin or a party when it joined. Gaining either makes it join its group again.
    pub(crate) is_tied: bool,
}

impl Watcher {
    #[inline]
    pub(crate) fn new(handle: Handle, slot: Slot, settled: &Settled) -> Self {
        let settings = &settled.settings[handle.index()];
        let Settings { range, linger, cap, party, .. } = *settings;
        let is_tied = party.is_some() || !settled.ties.pins_of(handle).is_empty();
        let (cap, reach) = (cap.unwrap_or(u32::MAX), settings.reach());
        Self { handle, slot, linger, cap, range, reach, is_tied }
    }
}
