//! The rows of team members as lists.
//!
//! A team's members are in many groups. To read a row, a team would have to fetch all of that
//! group's slots, so the group unpacks its rows while it has them at hand.

use crate::interest::Handle;
use crate::interest::pass::RowNumber;
use crate::interest::rows::Rows;
use crate::simd::{Level, prefetch_item};

/// Longer sets are dense enough to read as bits, and would take too much room as lists.
const LONGEST_MEAN: u64 = 256;

#[derive(Clone, Default)]
pub(super) struct Unpacked {
    handles: Vec<Handle>,
    /// Where each row's set, enters and leaves start, and where the last of them ends.
    starts: Vec<usize>,
}

impl Unpacked {
    /// Unpacks `rows`, if that is worth it.
    pub(super) fn refill(&mut self, rows: &Rows, level: Level) {
        self.handles.clear();
        self.starts.clear();
        if rows.sums.pairs > LONGEST_MEAN * rows.iter().len() as u64 {
            return;
        }
        self.starts.push(0);
        for stored in rows.iter().flat_map(|row| [row.sees(), row.entered(), row.left()]) {
            stored.append_to(level, &mut self.handles);
            self.starts.push(self.handles.len());
        }
    }

    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        (size_of::<Handle>() * self.handles.capacity()) as u64
    }

    #[inline]
    pub(super) fn prefetch_row(&self, row: RowNumber) {
        prefetch_item(&self.starts, 3 * row.index());
        prefetch_item(&self.starts, 3 * row.index() + 3);
    }

    #[inline]
    pub(super) fn row(&self, row: RowNumber) -> Option<[&[Handle]; 3]> {
        let starts = self.starts.get(3 * row.index()..3 * row.index() + 4)?;
        Some([0, 1, 2].map(|list| &self.handles[starts[list]..starts[list + 1]]))
    }
}
