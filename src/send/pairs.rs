//! What one client is owed about one entity of its set, in four bytes.

use crate::bits::bits_of;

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

/// A bit for each index. Pairs are in no order, so some are found by marking them and looking at all.
#[derive(Default)]
pub(super) struct Marks {
    words: Vec<u64>,
    /// The marks that may be of no pair, and so must be cleared one by one.
    set: Vec<u32>,
    has_members: bool,
}

impl Marks {
    pub(super) fn grow(&mut self, indexes: usize) {
        self.words.resize(self.words.len().max(indexes.div_ceil(64)), 0);
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, index: usize) {
        self.words[index / 64] |= 1 << (index % 64);
        self.set.push(index as u32);
    }

    /// For indexes that are sure to be among the pairs.
    #[inline(always)]
    pub(super) fn mark_members(&mut self, indexes: impl Iterator<Item = usize>) {
        let words = &mut self.words[..];
        self.has_members = indexes.fold(self.has_members, |_, index| {
            words[index / 64] |= 1 << (index % 64);
            true
        });
    }

    #[inline(always)]
    pub(super) fn unmark(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    #[inline(always)]
    pub(super) fn has(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 != 0
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.set.drain(..).for_each(|index| self.words[index as usize / 64] = 0);
    }

    /// Visits the place of each marked pair, last first, and clears the marks.
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        pairs: &mut Vec<Pair>,
        mut visit: impl FnMut(&mut Vec<Pair>, usize),
    ) {
        if !std::mem::take(&mut self.has_members) && self.set.is_empty() {
            return;
        }
        let mut end = pairs.len();
        while end > 0 {
            let start = end.saturating_sub(64);
            let words = &self.words[..];
            let note = |found, pair: &Pair| {
                found * 2 + u64::from(words[pair.index() / 64] & 1 << (pair.index() % 64) != 0)
            };
            let (eights, rest) = pairs[start..end].as_chunks::<8>();
            let found = eights.iter().fold(0, |found, eight| eight.iter().fold(found, note));
            let found = rest.iter().fold(found, note);
            for back in bits_of(found) {
                self.unmark(pairs[end - 1 - back].index());
                visit(pairs, end - 1 - back);
            }
            end = start;
        }
        self.clear();
    }

    /// Changes each marked pair, and clears the marks.
    #[inline(always)]
    pub(super) fn change(&mut self, pairs: &mut Vec<Pair>, change: impl Fn(Pair) -> Pair) {
        self.take(pairs, |pairs, place| pairs[place] = change(pairs[place]));
    }
}
