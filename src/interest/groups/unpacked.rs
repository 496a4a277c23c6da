//! The rows of team members as lists.
//!
//! A team's members are in many groups. To read a row, a team would have to fetch all of that
//! group's slots, so the group unpacks its rows while it has them at hand.

use super::Group;
use crate::simd::{Level, prefetch_item};

/// Longer sets are dense enough to read as bits, and would take too much room as lists.
const LONGEST_MEAN: u64 = 256;

#[derive(Clone, Default)]
pub(super) struct Unpacked {
    handles: Vec<u32>,
    /// Where each row's set, enters and leaves start, and where the last of them ends.
    starts: Vec<usize>,
}

impl Unpacked {
    /// Unpacks the rows of `group`, which hold `pairs` in all, if that is worth it.
    pub(super) fn refill(&mut self, group: &Group, pairs: u64, level: Level) {
        self.handles.clear();
        self.starts.clear();
        if pairs > LONGEST_MEAN * group.rows().len() as u64 {
            return;
        }
        self.starts.push(0);
        for piece in group.rows().flat_map(|row| [row.sees(), row.entered(), row.left()]) {
            piece.append_to(level, &mut self.handles);
            self.starts.push(self.handles.len());
        }
    }

    #[inline]
    pub(super) fn prefetch_row(&self, row: usize) {
        prefetch_item(&self.starts, 3 * row);
        prefetch_item(&self.starts, 3 * row + 3);
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> Option<[&[u32]; 3]> {
        let starts = self.starts.get(3 * row..3 * row + 4)?;
        Some([0, 1, 2].map(|list| &self.handles[starts[list]..starts[list + 1]]))
    }
}
