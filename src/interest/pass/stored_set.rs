//! A set of entities, read where it is stored.

use crate::bits::bits_of;
use crate::interest::Handle;
use crate::simd::{Lanes, Level, Picked, prefetch, with_lanes};

#[derive(Clone, Copy)]
pub(crate) enum StoredSet<'a> {
    /// Two lists, since a team's set is read round the reader's own entry.
    Lists(&'a [Handle], &'a [Handle]),
    /// With the outline of the words if they have few bits, and otherwise an empty slice. See
    /// `Outlines` for its form.
    Bits(Picked<'a, Handle>, &'a [u8]),
}

impl<'a> StoredSet<'a> {
    pub(crate) const EMPTY: Self = Self::list(&[]);

    #[inline(always)]
    pub(crate) const fn list(list: &'a [Handle]) -> Self {
        Self::Lists(list, &[])
    }

    #[inline]
    pub(crate) fn len(self, level: Level) -> usize {
        match self {
            Self::Lists(first, second) => first.len() + second.len(),
            Self::Bits(picked, _) => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || (0..picked.plus.len()).map(|at| picked.word(at).count_ones() as usize).sum()
            )),
        }
    }

    pub(crate) fn is_empty(mut self) -> bool {
        std::iter::from_fn(|| self.take_word()).all(|(word, _)| word == 0)
    }

    #[inline(always)]
    pub(crate) fn fold<B>(self, level: Level, init: B, mut f: impl FnMut(B, Handle) -> B) -> B {
        match self {
            Self::Lists([], []) => init,
            Self::Lists(first, second) => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || first.iter().chain(second).copied().fold(init, &mut f)
            )),
            Self::Bits(picked, []) => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                move || lanes.fold_picked(std::iter::once(picked), init, f)
            )),
            Self::Bits(picked, outline) => fold_outlined(picked, outline, init, f),
        }
    }

    #[inline(always)]
    pub(crate) fn for_each(self, level: Level, mut visit: impl FnMut(Handle)) {
        self.fold(level, (), |(), handle| visit(handle));
    }

    #[inline]
    pub(crate) fn append_to(self, level: Level, list: &mut Vec<Handle>) {
        match self {
            Self::Lists(first, second) => {
                list.extend_from_slice(first);
                list.extend_from_slice(second);
            }
            Self::Bits(picked, []) => with_lanes!(level, lanes => lanes.enter(
                #[inline(always)]
                || lanes.append_picked(picked, list)
            )),
            Self::Bits(picked, outline) => {
                fold_outlined(picked, outline, (), |(), handle| list.push(handle));
            }
        }
    }

    /// Asks for a list to be brought into the cache.
    #[inline]
    pub(crate) fn prefetch(self) {
        if let Self::Lists(first, _) = self {
            prefetch(first);
        }
    }

    pub(crate) fn contains(self, level: Level, wanted: Handle) -> bool {
        self.fold(level, false, |found, handle| found | (handle == wanted))
    }

    /// Splits off the front: a word of bits over the items that it picks from.
    #[inline]
    pub(crate) fn take_word(&mut self) -> Option<(u64, &'a [Handle])> {
        match self {
            Self::Lists(first, second) => {
                if first.is_empty() {
                    *first = std::mem::take(second);
                }
                let front = first.split_off(..first.len().min(64)).filter(|it| !it.is_empty())?;
                Some((u64::MAX >> (64 - front.len()), front))
            }
            Self::Bits(Picked { items, plus, minus }, outline) => {
                let word = plus.split_off_first()? & !minus.split_off_first().unwrap_or(&0);
                outline.split_off_first();
                Some((word, items.split_off_first()?))
            }
        }
    }
}

/// Goes by bytes, since few of those have a second bit, which the processor would not foresee.
#[inline(always)]
fn fold_outlined<B>(
    picked: Picked<'_, Handle>,
    outline: &[u8],
    init: B,
    mut f: impl FnMut(B, Handle) -> B,
) -> B {
    let Picked { items, plus, minus } = picked;
    // With lengths that are known to be equal, one check of an index serves all three.
    let (plus, heeded) = (&plus[..items.len()], if minus.is_empty() { 0 } else { u64::MAX });
    let minus = if minus.is_empty() { plus } else { &minus[..items.len()] };
    let (mut folded, mut first, outline) = (init, 0, &outline[..items.len() + 7]);
    while first < items.len() {
        let eight = outline[first..first + 8].try_into().map_or(0, u64::from_le_bytes);
        let beyond = (first + 8).saturating_sub(items.len());
        for byte in bits_of(eight & u64::MAX >> (8 * beyond)) {
            let word = first + byte / 8;
            let mut rest = plus[word] & !(minus[word] & heeded) & BYTES[byte % 8];
            loop {
                folded = f(folded, items[word][rest.trailing_zeros() as usize % 64]);
                rest &= rest.wrapping_sub(1);
                if rest == 0 {
                    break;
                }
            }
        }
        first += 8;
    }
    folded
}

/// The bits of each byte of a word.
const BYTES: [u64; 8] =
    [0xff, 0xff << 8, 0xff << 16, 0xff << 24, 0xff << 32, 0xff << 40, 0xff << 48, 0xff << 56];
