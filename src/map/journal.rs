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
    /// Smoke and heights leave this one as it is.
    of_steps: Revision,
    /// Each change to steps with the revision that it ended, oldest first.
    changes: VecDeque<(Revision, Pos)>,
}

impl Journal {
    pub(super) fn new() -> Self {
        let current = Revision::fresh();
        Self { current, of_steps: current, changes: VecDeque::new() }
    }

    pub(super) fn current(&self) -> Revision {
        self.current
    }

    pub(super) fn of_steps(&self) -> Revision {
        self.of_steps
    }

    /// For a change that leaves every step as it is.
    pub(super) fn touch(&mut self) {
        self.current = Revision::fresh();
    }

    pub(super) fn note(&mut self, at: Pos) {
        if self.changes.len() == REMEMBERED {
            self.changes.pop_front();
        }
        self.changes.push_back((self.of_steps, at));
        self.touch();
        self.of_steps = self.current;
    }

    /// For a change too wide to list.
    pub(super) fn forget(&mut self) {
        self.changes.clear();
        self.touch();
        self.of_steps = self.current;
    }

    pub(super) fn since(&self, revision: Revision) -> Option<impl Iterator<Item = Pos>> {
        let start = if revision == self.of_steps {
            self.changes.len()
        } else {
            self.changes.binary_search_by_key(&revision, |&(ended, _)| ended).ok()?
        };
        Some(self.changes.range(start..).map(|&(_, at)| at))
    }
}
