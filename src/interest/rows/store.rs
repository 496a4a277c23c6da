//! The rows of some watchers, and all that is kept of them between updates.

use super::outlines::Outlines;
use super::table::Table;
use crate::bits::count_bits;
use crate::interest::Handle;
use crate::interest::pass::{Addresses, Joiner, RowAddress, RowNumber, Sums};
use crate::interest::policy::Watcher;
use crate::interest::slots::{Slot, Slots};
use crate::simd::prefetch;

/// A slot takes a handle here, and an entry in the index of watchers if that is asked for.
const BYTES_A_SLOT: usize = 48;

/// `now`, `before` and `planes` have a row for each of `watchers`, and a bit for each of `slots`.
/// No bit of a free slot is set in `now`, and nor is a watcher's own.
#[derive(Clone)]
pub(crate) struct Rows {
    pub(crate) watchers: Vec<Watcher>,
    pub(crate) joiners: Vec<Joiner>,
    pub(crate) leavers: Vec<RowNumber>,
    pub(crate) slots: Slots,
    pub(crate) now: Table,
    pub(crate) before: Table,
    /// The lingers. If the rows are not final: those who are seen within `keep_range` only.
    pub(crate) planes: Table,
    pub(super) outlines: Outlines,
    pub(crate) sums: Sums,
    /// The rows are sets, and not just the direct sight of team members.
    pub(crate) is_final: bool,
    /// The sets may change at the next step even if nothing else does.
    pub(crate) is_restless: bool,
    /// Some slots are kept for entities that sight cannot give.
    pub(crate) has_strays: bool,
}

impl Rows {
    pub(crate) fn new(planes: u8, is_final: bool) -> Self {
        let (watchers, joiners, leavers, slots, outlines, sums) = Default::default();
        let [now, before, planes] = [1, 1, planes.into()].map(Table::new);
        let (is_restless, has_strays) = (false, false);
        Self {
            watchers,
            joiners,
            leavers,
            slots,
            now,
            before,
            planes,
            outlines,
            sums,
            is_final,
            is_restless,
            has_strays,
        }
    }

    /// Whether no watcher will be left once the leavers and joiners are dealt with.
    #[inline(always)]
    pub(crate) fn is_emptied(&self) -> bool {
        self.watchers.len() == self.leavers.len() && self.joiners.is_empty()
    }

    /// The entity in each slot.
    #[inline(always)]
    pub(crate) fn targets(&self) -> &[[Handle; 64]] {
        &self.slots.handles
    }

    /// Whether anyone entered or left a set.
    #[inline(always)]
    pub(crate) fn has_changes(&self) -> bool {
        self.sums.enters | self.sums.leaves != 0
    }

    /// The memory that tables of the present shape take, with their outlines.
    #[inline(always)]
    pub(crate) fn bytes(&self) -> u64 {
        let a_word = self.watchers.len() * (8 * (2 + self.planes.depth) + 3) + 64 * BYTES_A_SLOT;
        (self.slots.words() * a_word) as u64
    }

    /// Asks for what a step starts with. The arrays are too short for the processor to find them
    /// out in time.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(&self.watchers);
        self.slots.prefetch();
        self.now.prefetch_start();
        self.before.prefetch_start();
    }

    #[inline(always)]
    pub(crate) fn prefetch_to_read(&self) {
        self.prefetch();
        self.outlines.prefetch();
    }

    /// Checks what is said above the type. These rows have the number `holder` in `addresses`.
    pub(crate) fn validate(&self, holder: usize, addresses: &Addresses) {
        assert!(self.joiners.is_empty() && self.leavers.is_empty(), "a step leaves nobody waiting");
        let (words, used) = (self.slots.words(), Vec::from_iter(self.slots.used()));
        let mut handles =
            Vec::from_iter(Slot::all_in(&used).map(|it| self.slots.handle(it).to_bits()));
        handles.sort_unstable();
        assert!(handles.is_sorted_by(u32::lt), "nobody has two slots");
        assert_eq!(self.now.bits.len(), self.watchers.len() * words);
        assert_eq!(self.planes.bits.len(), self.now.bits.len() * self.planes.depth);
        assert_eq!(self.sums.pairs, count_bits(&self.now.bits));
        for (number, watcher) in self.watchers.iter().enumerate() {
            assert_eq!(addresses.get(watcher.handle), Some(RowAddress::new(holder, number)));
            assert_eq!(self.slots.handle(watcher.slot), watcher.handle);
            for row in [self.now.row(number), self.planes.row(number)]
                .map(|it| it.chunks(words))
                .into_iter()
                .flatten()
            {
                assert!(!watcher.slot.is_in(row) && Slot::all_in(row).all(|it| it.is_in(&used)));
            }
        }
    }
}
