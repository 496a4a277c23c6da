//! `cap`: the nearest stay, and ties go to the lower id.

use super::Watcher;
use crate::bits::{bits_of, count_bits};
use crate::interest::slots::{Candidates, Slot, Slots};
use crate::simd::Lanes;

/// Cuts rows down to their caps.
pub(super) struct Capper<'a> {
    candidates: &'a Candidates,
    slots: &'a Slots,
    ids: &'a [u64],
    distances: Vec<[u16; 64]>,
    /// Slots, each after its squared distance and its id.
    ranked: Vec<((u64, u64), Slot)>,
}

impl<'a> Capper<'a> {
    #[inline(always)]
    pub(super) fn new(candidates: &'a Candidates, slots: &'a Slots, ids: &'a [u64]) -> Self {
        Self { candidates, slots, ids, distances: Vec::new(), ranked: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn cut(&mut self, lanes: impl Lanes, watcher: &Watcher, row: &mut [u64]) {
        let cap = u64::from(watcher.cap);
        if count_bits(row) <= cap {
            return;
        }
        let candidates = self.candidates;
        let has_offsets = candidates.has_offsets
            && row.iter().zip(&candidates.visible).all(|(row, visible)| row & !visible == 0);
        if !has_offsets {
            return self.cut_by_positions(watcher, row);
        }
        let (x, y) = candidates.offset(watcher.slot);
        self.distances.resize(row.len(), [0; 64]);
        for (distances, columns) in self.distances.iter_mut().zip(&candidates.columns) {
            *distances = lanes.distances(columns, x, y);
        }
        // Finds, bit by bit, the greatest distance with no more than the cap nearer than it.
        let farthest =
            if watcher.linger > 0 { u16::MAX / 2 } else { u16::from(watcher.reach).pow(2) };
        let (mut edge, mut nearer) = (0u16, 0);
        for bit in (0..u16::BITS - farthest.leading_zeros()).rev() {
            let (tried, mut count) = (edge | 1 << bit, 0);
            for (distances, row) in self.distances.iter().zip(&*row) {
                count += u64::from((lanes.at_most(distances, tried - 1) & row).count_ones());
            }
            (edge, nearer) =
                std::hint::select_unpredictable(count <= cap, (tried, count), (edge, nearer));
        }
        self.ranked.clear();
        for (word, (distances, row)) in self.distances.iter().zip(&mut *row).enumerate() {
            let inside = if edge == 0 { 0 } else { lanes.at_most(distances, edge - 1) };
            if nearer < cap {
                for lane in bits_of(lanes.at_most(distances, edge) & !inside & *row) {
                    let slot = Slot::new(word * 64 + lane);
                    self.ranked.push(((0, self.ids[self.slots.handle(slot).index()]), slot));
                }
            }
            *row &= inside;
        }
        let room = (cap - nearer) as usize;
        if room > 0 {
            self.ranked.select_nth_unstable(room - 1);
            self.ranked[..room].iter().for_each(|&(_, slot)| slot.set_in(row));
        }
    }

    #[inline(never)]
    fn cut_by_positions(&mut self, watcher: &Watcher, row: &mut [u64]) {
        let (from, cap) = (self.candidates.position(watcher.slot), watcher.cap as usize);
        let distance = |slot| from.distance_squared(self.candidates.position(slot));
        let rank = |slot| ((distance(slot), self.ids[self.slots.handle(slot).index()]), slot);
        self.ranked.clear();
        self.ranked.extend(Slot::all_in(row).map(rank));
        self.ranked.select_nth_unstable(cap);
        self.ranked[cap..].iter().for_each(|&(_, slot)| slot.clear_in(row));
    }
}
