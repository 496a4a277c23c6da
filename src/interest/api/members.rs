//! Iterating over a set of entities.

use std::fmt;
use std::iter::FusedIterator;

use super::Interest;
use crate::bits::bits_of;
use crate::interest::Handle;
use crate::interest::pass::StoredSet;
use crate::interest::world::Holdings;
use crate::simd::{Lanes, Level, with_lanes};

/// The ids of a set of entities, in no particular order.
///
/// Nothing is copied. [`for_each`](Iterator::for_each), [`fold`](Iterator::fold) and what is
/// built on them use vector instructions, and are faster than a `for` loop.
#[derive(Clone)]
#[must_use]
pub struct Members<'a>(Handles<'a>);

#[derive(Clone)]
struct Handles<'a> {
    interest: &'a Interest,
    /// What `next` has split off the stored set and not yet given.
    front: (u64, &'a [Handle]),
    stored: StoredSet<'a>,
    rest: Holdings<'a>,
}

impl<'a> Members<'a> {
    #[inline(always)]
    pub(super) fn new(interest: &'a Interest, stored: StoredSet<'a>) -> Self {
        Self(Handles { interest, front: (0, &[]), stored, rest: Holdings::NONE })
    }

    pub(super) fn of_holdings(interest: &'a Interest, rest: Holdings<'a>) -> Self {
        Self(Handles { interest, front: (0, &[]), stored: StoredSet::EMPTY, rest })
    }

    /// The same entities as handles, which spares looking up each id.
    #[inline(always)]
    pub fn handles(self) -> impl ExactSizeIterator<Item = Handle> + Clone + use<'a> {
        self.0
    }
}

impl Iterator for Handles<'_> {
    type Item = Handle;

    #[inline]
    fn next(&mut self) -> Option<Handle> {
        while self.front.0 == 0 {
            match self.stored.take_word() {
                Some(front) => self.front = front,
                None => self.stored = self.rest.next()?,
            }
        }
        let (word, items) = self.front;
        self.front.0 = word & (word - 1);
        Some(items[word.trailing_zeros() as usize])
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let level = self.interest.tuning.level;
        let rest: usize = self.rest.clone().map(|stored| stored.len(level)).sum();
        let len = self.front.0.count_ones() as usize + self.stored.len(level) + rest;
        (len, Some(len))
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Handle) -> B>(self, init: B, mut f: F) -> B {
        let (word, items) = self.front;
        let level = self.interest.tuning.level;
        let mut folded = bits_of(word).fold(init, |folded, bit| f(folded, items[bit]));
        folded = self.stored.fold(level, folded, &mut f);
        if self.rest.is_none() { folded } else { fold_rest(self.rest, level, folded, f) }
    }
}

/// Apart, so that the fold of a single stored set knows its kind when it is compiled.
#[inline(never)]
fn fold_rest<B>(
    mut rest: Holdings<'_>,
    level: Level,
    init: B,
    mut f: impl FnMut(B, Handle) -> B,
) -> B {
    let mut folded = init;
    loop {
        folded = with_lanes!(level, lanes => lanes.enter(
            #[inline(always)]
            || lanes.fold_picked(rest.take_bits(), folded, &mut f)
        ));
        let Some(list) = rest.next() else { return folded };
        folded = list.fold(level, folded, &mut f);
    }
}

impl ExactSizeIterator for Handles<'_> {}

impl Iterator for Members<'_> {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        self.0.next().map(|handle| self.0.interest.pending.ids[handle.index()])
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, u64) -> B>(self, init: B, mut f: F) -> B {
        let ids = &self.0.interest.pending.ids[..];
        self.0.fold(init, |folded, handle| f(folded, ids[handle.index()]))
    }
}

impl ExactSizeIterator for Members<'_> {}
impl FusedIterator for Members<'_> {}

impl fmt::Debug for Members<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.clone()).finish()
    }
}
