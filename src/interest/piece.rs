//! A set of raw handles, read where it is stored.

use crate::simd::{Lanes, Level, prefetch, with_lanes};

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    /// Two lists, since a team's set is read round the reader's own entry.
    Lists(&'a [u32], &'a [u32]),
    /// The items whose bits are in `plus` and not in `minus`, which may be empty.
    Bits { items: &'a [[u32; 64]], plus: &'a [u64], minus: &'a [u64] },
}

impl<'a> Piece<'a> {
    pub(super) const EMPTY: Self = Self::list(&[]);

    #[inline(always)]
    pub(super) const fn list(list: &'a [u32]) -> Self {
        Self::Lists(list, &[])
    }

    #[inline]
    pub(super) fn len(self, level: Level) -> usize {
        match self {
            Self::Lists(first, second) => first.len() + second.len(),
            Self::Bits { plus, minus, .. } => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || {
                    let word = |(at, plus): (usize, &u64)| plus & !minus.get(at).unwrap_or(&0);
                    plus.iter().enumerate().map(|it| word(it).count_ones() as usize).sum()
                }
            )),
        }
    }

    #[inline(always)]
    pub(super) fn fold<B>(self, level: Level, init: B, mut f: impl FnMut(B, u32) -> B) -> B {
        match self {
            Self::Lists([], []) => init,
            Self::Lists(first, second) => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || first.iter().chain(second).copied().fold(init, &mut f)
            )),
            Self::Bits { items, plus, minus } => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || lanes.fold_picked(items, plus, minus, init, &mut f)
            )),
        }
    }

    #[inline(always)]
    pub(super) fn for_each(self, level: Level, mut visit: impl FnMut(u32)) {
        self.fold(level, (), |(), raw| visit(raw));
    }

    #[inline]
    pub(super) fn append_to(self, level: Level, list: &mut Vec<u32>) {
        match self {
            Self::Lists(first, second) => {
                list.extend_from_slice(first);
                list.extend_from_slice(second);
            }
            Self::Bits { items, plus, minus } => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || lanes.append_picked(items, plus, minus, list)
            )),
        }
    }

    /// Asks for a list to be brought into the cache.
    #[inline]
    pub(super) fn prefetch(self) {
        if let Self::Lists(first, _) = self {
            prefetch(first);
        }
    }

    pub(super) fn contains(self, level: Level, wanted: u32) -> bool {
        self.fold(level, false, |found, raw| found | (raw == wanted))
    }

    /// Splits off the front: a word of bits over the items that it picks from.
    #[inline]
    pub(super) fn take_word(&mut self) -> Option<(u64, &'a [u32])> {
        match self {
            Self::Lists(first, second) => {
                if first.is_empty() {
                    *first = std::mem::take(second);
                }
                let front = first.split_off(..first.len().min(64)).filter(|it| !it.is_empty())?;
                Some((u64::MAX >> (64 - front.len()), front))
            }
            Self::Bits { items, plus, minus } => {
                let word = plus.split_off_first()? & !minus.split_off_first().unwrap_or(&0);
                Some((word, items.split_off_first()?))
            }
        }
    }
}
