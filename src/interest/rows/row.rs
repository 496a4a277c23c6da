//! Reading one watcher's row.

use std::ops::Range;

use super::Rows;
use super::table::Table;
use crate::interest::Handle;
use crate::interest::pass::{RowNumber, Stay, StoredSet};
use crate::interest::policy::stays;
use crate::simd::{Picked, prefetch, prefetch_item};

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    rows: &'a Rows,
    number: usize,
}

impl Rows {
    #[inline(always)]
    pub(crate) fn row(&self, number: RowNumber) -> Row<'_> {
        Row { rows: self, number: number.index() }
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.watchers.len()).map(|number| Row { rows: self, number })
    }
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub(crate) fn handle(self) -> Handle {
        self.rows.watchers[self.number].handle
    }

    #[inline(always)]
    pub(crate) fn number(self) -> RowNumber {
        RowNumber::new(self.number)
    }

    #[inline(always)]
    pub(crate) fn now(self) -> &'a [u64] {
        &self.rows.now.bits[self.words()]
    }

    /// Only of rows that have changes.
    #[cfg(feature = "record")]
    #[inline(always)]
    pub(crate) fn before(self) -> &'a [u64] {
        self.rows.before.row(self.number)
    }

    #[inline(always)]
    fn picked(self, plus: &'a [u64], minus: &'a [u64], outline: &'a [u8]) -> StoredSet<'a> {
        let own = outline.get(self.words().start..).unwrap_or(&[]);
        StoredSet::Bits(Picked { items: self.rows.targets(), plus, minus }, own)
    }

    /// Where it is in the tables of sets, and in their outlines.
    #[inline(always)]
    fn words(self) -> Range<usize> {
        let start = self.number * self.rows.slots.words();
        start..start + self.rows.slots.words()
    }

    #[inline(always)]
    fn changes(self, plus: &'a Table, minus: &'a Table, outline: &'a [u8]) -> StoredSet<'a> {
        if self.rows.has_changes() {
            self.picked(&plus.bits[self.words()], &minus.bits[self.words()], outline)
        } else {
            StoredSet::EMPTY
        }
    }

    #[inline(always)]
    pub(crate) fn sees(self) -> StoredSet<'a> {
        self.picked(self.now(), &[], &self.rows.outlines.sees)
    }

    #[inline(always)]
    pub(crate) fn entered(self) -> StoredSet<'a> {
        self.changes(&self.rows.now, &self.rows.before, &self.rows.outlines.entered)
    }

    #[inline(always)]
    pub(crate) fn left(self) -> StoredSet<'a> {
        self.changes(&self.rows.before, &self.rows.now, &self.rows.outlines.left)
    }

    #[inline(always)]
    pub(crate) fn prefetch_later_rows(&self) {
        self.rows.now.prefetch_after(self.number);
        self.rows.before.prefetch_after(self.number);
    }

    #[inline(always)]
    pub(crate) fn prefetch_changes(self) {
        let Rows { now, before, outlines, .. } = self.rows;
        for word in [self.words().start, self.words().end - 1] {
            prefetch_item(&now.bits, word);
            prefetch_item(&before.bits, word);
            prefetch_item(&outlines.entered, word);
            prefetch_item(&outlines.left, word);
        }
        prefetch(self.rows.targets());
    }

    /// Those whom a team member sees directly if they were in its last set.
    #[inline(always)]
    pub(crate) fn fringe(self) -> StoredSet<'a> {
        match self.rows.planes.row(self.number) {
            [] => StoredSet::EMPTY,
            plane => self.picked(plane, &[], &[]),
        }
    }

    /// Whether it watches, or has leaves.
    #[inline]
    pub(crate) fn has_news(self) -> bool {
        self.rows.watchers[self.number].range > 0 || !self.left().is_empty()
    }

    /// Those who may stay for further updates.
    #[inline]
    pub(crate) fn lingering(self) -> impl Iterator<Item = Stay> + use<'a> {
        let Rows { watchers, planes, slots, is_final, .. } = self.rows;
        let planes = if *is_final { planes.row(self.number) } else { &[] };
        // Without planes, the watcher need not be fetched.
        let linger = if planes.is_empty() { 0 } else { watchers[self.number].linger };
        let all = stays(linger, planes, slots.words());
        all.map(|(slot, left)| (slots.handle(slot), left))
    }
}
