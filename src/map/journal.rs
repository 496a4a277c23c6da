//! A short memory of where a map changed, so that caches kept apart from it can catch up.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Pos;

const REMEMBERED: usize = 4096;

/// One state of one map. Unique in the process, so clones that diverge are never confused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

impl Revision {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone)]
pub(super) struct Journal {
    current: Revision,
    /// Each change with the revision that it ended, oldest first.
    changes: VecDeque<(Revision, Pos)>,
}

impl Journal {
    pub(super) fn new() -> Self {
        Self { current: Revision::fresh(), changes: VecDeque::new() }
    }

    pub(super) fn current(&self) -> Revision {
        self.current
    }

    pub(super) fn note(&mut self, at: Pos) {
        if self.changes.len() == REMEMBERED {
            self.changes.pop_front();
        }
        self.changes.push_back((self.current, at));
        self.current = Revision::fresh();
    }

    /// For a change too wide to list.
    pub(super) fn forget(&mut self) {
        self.changes.clear();
        self.current = Revision::fresh();
    }

    pub(super) fn since(&self, revision: Revision) -> Option<impl Iterator<Item = Pos>> {
        let start = if revision == self.current {
            self.changes.len()
        } else {
            self.changes.binary_search_by_key(&revision, |&(ended, _)| ended).ok()?
        };
        Some(self.changes.range(start..).map(|&(_, at)| at))
    }
}
