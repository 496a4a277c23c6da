//! Finding pairs by their entities. Pairs are in no order, so all are looked at.

use super::pairs::Pair;
use crate::simd::Lanes;

/// Up to this many marks, comparing a vector of pairs with each is quicker than looking up bits.
const FEW: usize = 40;

/// A set of the indexes of handles.
#[derive(Default)]
pub(super) struct Marks {
    /// A bit for each index.
    words: Vec<u64>,
    /// Those that have been marked, even if they no longer are.
    set: Vec<u32>,
    /// A bit for each pair.
    found: Vec<u64>,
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

    #[inline(always)]
    pub(super) fn mark_all(&mut self, indexes: impl Iterator<Item = usize>) {
        let Self { words, set, .. } = self;
        let first = set.len();
        indexes.for_each(|index| set.push(index as u32));
        set[first..].iter().for_each(|&index| words[index as usize / 64] |= 1 << (index % 64));
    }

    #[inline(always)]
    pub(super) fn unmark(&mut self, index: usize) {
        self.words[index / 64] &= !(1 << (index % 64));
    }

    #[inline(always)]
    pub(super) fn has(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 != 0
    }

    /// Visits the place of each marked pair, last first, and clears the marks.
    #[inline(always)]
    pub(super) fn take(
        &mut self,
        lanes: impl Lanes,
        pairs: &mut Vec<Pair>,
        mut visit: impl FnMut(&mut Vec<Pair>, usize),
    ) {
        if self.set.is_empty() {
            return;
        }
        let len = pairs.len();
        pairs.extend([Pair::default(); 63]);
        self.found.clear();
        for pairs in pairs.as_chunks().0 {
            let found = if self.set.len() <= FEW {
                self.compare(lanes, pairs)
            } else {
                self.look_up(pairs)
            };
            self.found.push(found);
        }
        pairs.truncate(len);
        for (word, &(mut found)) in self.found.iter().enumerate().rev() {
            while let Some(lane) = found.checked_ilog2() {
                found ^= 1 << lane;
                visit(pairs, 64 * word + lane as usize);
            }
        }
        self.set.drain(..).for_each(|index| self.words[index as usize / 64] = 0);
    }

    #[inline(always)]
    fn compare(&self, lanes: impl Lanes, pairs: &[Pair; 64]) -> u64 {
        let (mut least, mut is_found) = ([u32::MAX; 64], [0; 64]);
        for &index in &self.set {
            let index = if self.has(index as usize) { index } else { u32::MAX };
            for lane in 0..64 {
                least[lane] = least[lane].min(pairs[lane].index() as u32 ^ index);
            }
        }
        for lane in 0..64 {
            is_found[lane] = u8::from(least[lane] == 0);
        }
        lanes.having(&is_found, 1)
    }

    #[inline(always)]
    fn look_up(&self, pairs: &[Pair; 64]) -> u64 {
        let note = |found, pair: &Pair| found * 2 + u64::from(self.has(pair.index()));
        pairs.as_chunks::<8>().0.iter().rfold(0, |found, eight| eight.iter().rfold(found, note))
    }

    /// Changes each marked pair, and clears the marks.
    #[inline(always)]
    pub(super) fn change(
        &mut self,
        lanes: impl Lanes,
        pairs: &mut Vec<Pair>,
        change: impl Fn(Pair) -> Pair,
    ) {
        self.take(lanes, pairs, |pairs, place| pairs[place] = change(pairs[place]));
    }
}
