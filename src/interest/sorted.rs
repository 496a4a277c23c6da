//! Items sorted by a small number, by counting.

use crate::simd::prefetch_item;

/// Those with one number are in the opposite order to the one they were given in.
pub(crate) struct Sorted<T> {
    /// Where those of each number start, and where the last end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Sorted<T> {
    pub(crate) fn new(numbers: usize, all: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; numbers + 1];
        all.clone().for_each(|(number, _)| starts[number] += 1);
        (1..=numbers).for_each(|number| starts[number] += starts[number - 1]);
        let mut items =
            all.clone().next().map_or(Vec::new(), |(_, any)| vec![any; starts[numbers] as usize]);
        all.for_each(|(number, item)| {
            starts[number] -= 1;
            items[starts[number] as usize] = item;
        });
        Self { starts, items }
    }

    #[inline]
    pub(crate) fn of(&self, number: usize) -> &[T] {
        &self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    /// Asks for where those with `number` are.
    #[inline(always)]
    pub(crate) fn prefetch_start(&self, number: usize) {
        prefetch_item(&self.starts, number);
    }
}
