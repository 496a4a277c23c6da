//! The rows of team members as lists.
//!
//! A team's members are in many groups. To read a row, a team would have to fetch all of that
//! group's slots, so the group unpacks its rows while it has them at hand. Mates see much the same,
//! so their rows are united first, and the first of them gets the list.

use crate::interest::Handle;
use crate::interest::pass::{Pass, RowNumber, StoredSet};
use crate::interest::rows::Rows;
use crate::simd::{Picked, prefetch_item};

/// Longer sets are dense enough to read as bits, and would take too much room as lists.
const LONGEST_MEAN: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Unpacked {
    handles: Vec<Handle>,
    /// By row. Empty if the rows are not unpacked.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Where its set, enters and leaves start, and where they end.
    starts: [u32; 4],
    /// If so, its enters and leaves are left out.
    is_with_mates: bool,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Sorter {
    by_team: Vec<(Option<u32>, RowNumber)>,
    united: Vec<u64>,
}

impl Unpacked {
    /// Unpacks `rows`, if that is worth it.
    pub(super) fn refill(&mut self, rows: &Rows, pass: &Pass<'_>, sorter: &mut Sorter) {
        let Sorter { by_team, united } = sorter;
        by_team.clear();
        by_team.extend(
            rows.iter().map(|row| (pass.settled.settings[row.handle().index()].team, row.number())),
        );
        by_team.sort_unstable();
        self.handles.clear();
        self.entries.clear();
        self.entries.resize(by_team.len(), Entry { is_with_mates: true, ..Entry::default() });
        for mates in by_team.chunk_by(|one, other| one.0 == other.0) {
            let (first, is_with_mates) = (rows.row(mates[0].1), mates.len() > 1);
            let mut sets = [first.sees(), first.entered(), first.left()];
            if is_with_mates {
                first.now().clone_into(united);
                for &(_, mate) in &mates[1..] {
                    united.iter_mut().zip(rows.row(mate).now()).for_each(|(all, own)| *all |= own);
                }
                let all = Picked { items: rows.targets(), plus: united, minus: &[] };
                sets = [StoredSet::Bits(all, &[]), StoredSet::EMPTY, StoredSet::EMPTY];
            }
            let mut starts = [self.handles.len() as u32; 4];
            for (set, end) in sets.into_iter().zip(&mut starts[1..]) {
                set.append_to(pass.level, &mut self.handles);
                *end = self.handles.len() as u32;
            }
            self.entries[mates[0].1.index()] = Entry { starts, is_with_mates };
            if self.handles.len() > LONGEST_MEAN * by_team.len() {
                return self.entries.clear();
            }
        }
    }

    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        (size_of::<Handle>() * self.handles.capacity()) as u64
    }

    #[inline]
    pub(super) fn prefetch_row(&self, row: RowNumber) {
        prefetch_item(&self.entries, row.index());
    }

    #[inline]
    pub(super) fn is_with_mates(&self, row: RowNumber) -> bool {
        self.entries.get(row.index()).is_some_and(|entry| entry.is_with_mates)
    }

    #[inline]
    pub(super) fn row(&self, row: RowNumber) -> Option<[&[Handle]; 3]> {
        let starts = self.entries.get(row.index())?.starts.map(|start| start as usize);
        Some([0, 1, 2].map(|list| &self.handles[starts[list]..starts[list + 1]]))
    }
}
