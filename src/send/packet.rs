//! What one client is to be sent now.

use std::fmt;

/// How a packet's ids are laid out: those out of sight, the removed, enters, and then updates.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub out_of_sight: u32,
    pub leaves: u32,
    pub enters: u32,
    pub updates: u32,
}

impl Layout {
    pub(super) fn len(self) -> usize {
        self.leaves as usize + self.enters as usize + self.updates as usize
    }
}

/// The messages for one client, as entity ids. It has at least one.
///
/// Write the leaves first: an id that left and came back can be among the enters too. Within each
/// list the order means nothing, but is the same on every run.
#[derive(Clone, Copy)]
pub struct Packet<'a> {
    pub(super) client: u64,
    pub(super) number: u64,
    pub(super) bytes: u32,
    pub(super) layout: Layout,
    pub(super) ids: &'a [u64],
}

impl<'a> Packet<'a> {
    /// Whom it is for.
    #[inline]
    pub fn client(&self) -> u64 {
        self.client
    }

    /// What to report it by. It is the number of the plan, counted from 1, so one client's
    /// numbers rise but can have gaps.
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The costs of its messages, and its overhead.
    #[inline]
    pub fn bytes(&self) -> u32 {
        self.bytes
    }

    /// Those whom the client must forget.
    #[inline]
    pub fn leaves(&self) -> &'a [u64] {
        &self.ids[..self.layout.leaves as usize]
    }

    /// The end of [`leaves`](Self::leaves): those who left the set because they were removed.
    #[inline]
    pub fn removed(&self) -> &'a [u64] {
        &self.leaves()[self.layout.out_of_sight as usize..]
    }

    /// Those whom the client lacks. Send each as it is now.
    #[inline]
    pub fn enters(&self) -> &'a [u64] {
        &self.ids[self.layout.leaves as usize..][..self.layout.enters as usize]
    }

    /// Those whom it has, and who have changed. Send each as it is now: one update stands for all
    /// changes since the last.
    #[inline]
    pub fn updates(&self) -> &'a [u64] {
        &self.ids[self.ids.len() - self.layout.updates as usize..]
    }
}

impl fmt::Debug for Packet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Packet")
            .field("client", &self.client)
            .field("number", &self.number)
            .field("bytes", &self.bytes)
            .field("leaves", &self.leaves())
            .field("removed", &self.removed())
            .field("enters", &self.enters())
            .field("updates", &self.updates())
            .finish()
    }
}
