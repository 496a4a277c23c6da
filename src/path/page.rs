//! A square of a field. Its cells lie in Z-order, so that a cache line holds a smaller square of
//! them, whichever way a search or a traveller crosses it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::step::DIAGONAL;
use super::terrain::Graph;
use crate::map::{CHUNK, Pos};

/// Less than a block's, because a layer with only a bridge on it uses little of each.
const SIDE: usize = CHUNK / 2;
const CELLS: usize = SIDE * SIDE;

/// In place of the step of a cell whose cost is not final.
pub(super) const UNSETTLED: u8 = u8::MAX;
/// The cost of a cell that no route is known from. It leaves room to add a step.
pub(super) const UNKNOWN: u32 = u32::MAX - DIAGONAL;
/// The highest cost that is settled, so that one more step stays below `UNKNOWN`.
pub(super) const LAST_COST: u32 = UNKNOWN - DIAGONAL - 1;

/// Each coordinate with a zero after each of its bits.
const SPREAD: [u16; SIDE] = {
    let (mut spread, mut along) = ([0; SIDE], 1);
    while along < SIDE {
        spread[along] = spread[along / 2] << 2 | (along % 2) as u16;
        along += 1;
    }
    spread
};

#[repr(align(64))]
pub(super) struct Page {
    steps: [AtomicU8; CELLS],
    costs: [AtomicU32; CELLS],
}

impl Page {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            steps: [const { AtomicU8::new(UNSETTLED) }; CELLS],
            costs: [const { AtomicU32::new(UNKNOWN) }; CELLS],
        })
    }

    #[inline]
    pub(super) fn step(&self, at: Pos) -> &AtomicU8 {
        &self.steps[index(at)]
    }

    #[inline]
    pub(super) fn cost(&self, at: Pos) -> u32 {
        self.costs[index(at)].load(Relaxed)
    }

    /// Gives a cell a cost that is not final yet.
    #[inline]
    pub(super) fn set(&self, at: Pos, cost: u32) {
        self.costs[index(at)].store(cost, Relaxed);
        self.step(at).store(UNSETTLED, Relaxed);
    }
}

/// How many pages cover the map.
pub(super) fn count(graph: &Graph) -> usize {
    graph.slot_count() * 4
}

/// The number of the page that holds `at`, if the map stores it.
#[inline]
pub(super) fn number(graph: &Graph, at: Pos) -> Option<usize> {
    let half = |along: u16| usize::from(along) / SIDE % 2;
    Some(graph.slot(at)? * 4 + half(at.y) * 2 + half(at.x))
}

/// Whether the eight cells around `at` are on its page.
#[inline]
pub(super) fn is_inner(at: Pos) -> bool {
    let inner = |along: u16| (1..SIDE - 1).contains(&(usize::from(along) % SIDE));
    inner(at.x) && inner(at.y)
}

/// Whether the steps of two cells of one layer are in one cache line.
#[inline]
pub(super) fn share_a_line(a: Pos, b: Pos) -> bool {
    (a.x ^ b.x) | (a.y ^ b.y) < 8
}

#[inline]
fn index(at: Pos) -> usize {
    usize::from(SPREAD[usize::from(at.x) % SIDE] | SPREAD[usize::from(at.y) % SIDE] << 1) % CELLS
}
