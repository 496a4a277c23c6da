//! What one client is owed about one entity of its set, in four bytes.

/// From the low end: six bits of wait, two flags, and the index of the entity's handle.
///
/// The wait is 0 if nothing is owed, 1 if something is but has not begun to wait, and from there
/// on the steps of [`urgency`](super::urgency).
#[derive(Clone, Copy, Default)]
pub(super) struct Pair(pub u32);

impl Pair {
    pub(super) const WAIT: u32 = 63;
    /// Nothing is sent until a report comes: on its enter, or with `UNKNOWN` on its last leave.
    pub(super) const BLOCKED: u32 = 64;
    /// The client lacks the entity, so what it is owed is an enter.
    pub(super) const UNKNOWN: u32 = 128;

    #[inline(always)]
    pub(super) fn entering(index: usize) -> Self {
        Self((index as u32) << 8 | Self::UNKNOWN | 1)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// Twice the index, and 1 more if the next message is an enter.
    #[inline(always)]
    pub(super) fn message(self) -> usize {
        (self.0 >> 7) as usize
    }

    #[inline(always)]
    pub(super) fn is(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// With nothing owed, and only these flags.
    #[inline(always)]
    pub(super) fn sent(self, flags: u32) -> Self {
        Self(self.0 & !255 | flags)
    }

    #[inline(always)]
    pub(super) fn unblocked(self) -> Self {
        Self(self.0 & !Self::BLOCKED)
    }

    /// With these flags too, and at least this wait.
    #[inline(always)]
    pub(super) fn owed(self, flags: u32, wait: u32) -> Self {
        Self(self.0 & !Self::WAIT | flags | wait.max(self.0 & Self::WAIT))
    }
}
