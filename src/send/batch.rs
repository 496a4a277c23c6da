//! The lists of some clients, end to end. They are nearly all of a planner's memory, so they keep
//! little room to spare.

use super::pairs::Pair;

#[derive(Clone, Default)]
pub(super) struct Batch {
    /// One for each member of each set, as of the last plan.
    pub pairs: Vec<Pair>,
    /// Those in the packets of the last plan.
    pub ids: Vec<u64>,
}

/// Enough that a list seldom outgrows it from one plan to the next.
fn room_for(len: usize) -> usize {
    len + len / 48
}

#[inline(always)]
pub(super) fn reserve<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        list.reserve_exact(room_for(list.len() + more) - list.len());
    }
}

pub(super) fn trim<T>(list: &mut Vec<T>) {
    if list.capacity() > room_for(room_for(list.len())) {
        list.shrink_to(room_for(list.len()));
    }
}
