//! Sets of regions.

use super::Grid;
use crate::bits::bits_of;
use crate::map::Rect;

/// A bit for each region, which takes no longer to clear than it took to set.
#[derive(Clone, Default)]
pub(crate) struct RegionSet {
    words: Vec<u64>,
    set_words: Vec<u32>,
}

impl RegionSet {
    pub(crate) fn new(grid: Grid) -> Self {
        let mut set = Self::default();
        set.cover(grid);
        set
    }

    /// Makes room for the regions of `grid`.
    #[inline]
    pub(crate) fn cover(&mut self, grid: Grid) {
        self.words.resize(grid.len() / 64 + 2, 0);
    }

    /// Says whether it was there before.
    #[inline(always)]
    pub(crate) fn insert(&mut self, region: usize) -> bool {
        self.insert_word(region / 64, 1 << (region % 64)) >> (region % 64) & 1 != 0
    }

    /// Gives the word as it was. `bits` is not 0.
    #[inline(always)]
    fn insert_word(&mut self, number: usize, bits: u64) -> u64 {
        let word = &mut self.words[number];
        let before = std::mem::replace(word, *word | bits);
        if before == 0 {
            self.set_words.push(number as u32);
        }
        before
    }

    /// Adds the regions of `other`, which is left empty.
    pub(crate) fn take_in(&mut self, other: &mut Self) {
        for &number in &other.set_words {
            self.insert_word(number as usize, other.words[number as usize]);
        }
        other.clear();
    }

    /// Its regions, in ascending order.
    pub(crate) fn sorted(&mut self) -> impl Iterator<Item = usize> {
        self.set_words.sort_unstable();
        let numbers = self.set_words.iter().map(|&number| number as usize);
        numbers.flat_map(|number| bits_of(self.words[number]).map(move |bit| 64 * number + bit))
    }

    pub(crate) fn clear(&mut self) {
        self.set_words.drain(..).for_each(|word| self.words[word as usize] = 0);
    }

    /// Each row of `area`: its first region, and the bits from there.
    #[inline(always)]
    pub(crate) fn rows(&self, grid: Grid, area: Rect) -> impl Iterator<Item = (usize, u64)> {
        let wanted = (1 << area.width) - 1;
        area.rows().map(move |y| {
            let first = usize::from(y) * grid.columns + usize::from(area.x);
            let pair = &self.words[first / 64..][..2];
            let both = u128::from(pair[0]) | u128::from(pair[1]) << 64;
            (first, (both >> (first % 64)) as u64 & wanted)
        })
    }

    #[inline(always)]
    pub(crate) fn for_each(&self, grid: Grid, area: Rect, mut visit: impl FnMut(usize)) {
        for (first, bits) in self.rows(grid, area) {
            bits_of(bits).for_each(|bit| visit(first + bit));
        }
    }
}
