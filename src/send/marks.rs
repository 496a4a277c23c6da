//! Finding pairs by their entities. Pairs are in no order, so all are looked at.

use super::pairs::Pair;
use crate::simd::Lanes;

/// Up to this many marks, comparing a vector of pairs with each is quicker than looking up bits.
const FEW: usize = 40;

/// A set of the indexes of handles.
#[derive(Default)]
pub(super) struct Marks {
    /// Those that have been marked, even if they no longer are.
    set: Vec<u32>,
    /// A bit for each index. Few marks never need it, so it knows only the first `noted` of `set`.
    words: Vec<u64>,
    noted: usize,
    /// A bit for each pair.
    found: Vec<u64>,
}

impl Marks {
    pub(super) fn grow(&mut self, indexes: usize) {
        self.words.resize(self.words.len().max(indexes.div_ceil(64)), 0);
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, index: usize) {
        self.set.push(index as u32);
    }

    /// Says whether it was marked.
    #[inline(always)]
    pub(super) fn unmark(&mut self, index: usize) -> bool {
        self.note_all();
        let was_marked = has(&self.words, index);
        self.words[index / 64] &= !(1 << (index % 64));
        was_marked
    }

    #[inline(always)]
    fn note_all(&mut self) {
        for &index in &self.set[std::mem::replace(&mut self.noted, self.set.len())..] {
            self.words[index as usize / 64] |= 1 << (index % 64);
        }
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
        let (len, are_few) = (pairs.len(), self.noted == 0 && self.set.len() <= FEW);
        if !are_few {
            self.note_all();
        }
        pairs.extend([Pair::default(); 63]);
        self.found.clear();
        for pairs in pairs.as_chunks().0 {
            let found = if are_few { self.compare(lanes, pairs) } else { self.look_up(pairs) };
            self.found.push(found);
        }
        pairs.truncate(len);
        for (word, &(mut found)) in self.found.iter().enumerate().rev() {
            while let Some(lane) = found.checked_ilog2() {
                found ^= 1 << lane;
                visit(pairs, 64 * word + lane as usize);
            }
        }
        for &index in &self.set[..std::mem::take(&mut self.noted)] {
            self.words[index as usize / 64] = 0;
        }
        self.set.clear();
    }

    #[inline(always)]
    fn compare(&self, lanes: impl Lanes, pairs: &[Pair; 64]) -> u64 {
        let (mut least, mut is_found) = ([u32::MAX; 64], [0; 64]);
        for &index in &self.set {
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
        let note = |found, pair: &Pair| found * 2 + u64::from(has(&self.words, pair.index()));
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

#[inline(always)]
fn has(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 != 0
}
