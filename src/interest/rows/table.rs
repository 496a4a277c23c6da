//! Rows of bits, one for each watcher.

use crate::interest::slots::Slot;
use crate::simd::{prefetch, prefetch_item};

const WORDS_AHEAD: usize = 64;

/// Each row has `depth` planes of `words` words.
#[derive(Clone, Default)]
pub(crate) struct Table {
    pub(crate) bits: Vec<u64>,
    words: usize,
    pub(crate) depth: usize,
}

impl Table {
    pub(crate) fn new(depth: usize) -> Self {
        Self { bits: Vec::new(), words: 0, depth }
    }

    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.words * self.depth
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.bits[row * stride..][..stride]
    }

    #[inline(always)]
    pub(crate) fn prefetch_start(&self) {
        prefetch(&self.bits[..self.bits.len().min(WORDS_AHEAD)]);
    }

    /// Asks for what a reader will come to soon after `row`. The processor does not foresee it
    /// if only a word here and there is read.
    #[inline(always)]
    pub(crate) fn prefetch_after(&self, row: usize) {
        prefetch_item(&self.bits, row * self.words + WORDS_AHEAD);
    }

    #[inline(always)]
    pub(crate) fn swap_remove(&mut self, row: usize) {
        let (stride, last) = (self.stride(), self.bits.len() - self.stride());
        if stride > 0 {
            self.bits.copy_within(last.., row * stride);
            self.bits.truncate(last);
        }
    }

    /// Adds empty rows up to `rows`, and pads or cuts each plane to `words`.
    #[inline(always)]
    pub(crate) fn reshape(&mut self, rows: usize, words: usize) {
        let length = rows * words * self.depth;
        if words == self.words && length <= 2 * self.bits.capacity() {
            self.bits.resize(length, 0);
        } else {
            self.rebuild(length, words);
        }
    }

    /// Gives each row empty planes up to `depth`.
    pub(crate) fn deepen(&mut self, rows: usize, depth: usize) {
        let mut deeper = Self::new(depth);
        deeper.reshape(rows, self.words);
        (0..rows)
            .for_each(|row| deeper.row_mut(row)[..self.stride()].copy_from_slice(self.row(row)));
        *self = deeper;
    }

    /// Fresh zeros take no memory until they are written, so an update that is refused for its
    /// pairs has taken little.
    fn rebuild(&mut self, length: usize, words: usize) {
        let (mut bits, kept) = (vec![0; length], words.min(self.words));
        if kept > 0 {
            for (new, old) in bits.chunks_exact_mut(words).zip(self.bits.chunks_exact(self.words)) {
                new[..kept].copy_from_slice(&old[..kept]);
            }
        }
        (self.bits, self.words) = (bits, words);
    }

    /// As [`Table::reshape`], for a table whose bits no longer matter.
    #[inline(always)]
    pub(crate) fn reshape_to_overwrite(&mut self, rows: usize, words: usize) {
        let length = rows * words * self.depth;
        if length > 2 * self.bits.capacity() || length < self.bits.capacity() / 4 {
            self.bits = vec![0; length];
        }
        self.bits.resize(length, 0);
        self.words = words;
    }

    /// Moves the bits past the first `words` words to `new_slots`, and drops those words.
    pub(crate) fn shrink(&mut self, rows: usize, words: usize, new_slots: &[Slot]) {
        for plane in self.bits.chunks_exact_mut(self.words) {
            let (kept, surplus) = plane.split_at_mut(words);
            Slot::all_in(surplus).for_each(|old| new_slots[old.index()].set_in(kept));
        }
        self.reshape(rows, words);
    }
}
