//! `cap`: those with the lowest (dx² + dy² + 1) / priority² stay, and ties go to the lower id.

use super::Watcher;
use crate::bits::{bits_of, count_bits};
use crate::interest::slots::{Candidates, Slot, Slots};
use crate::simd::Lanes;

/// Cuts rows down to their caps.
pub(super) struct Capper<'a> {
    candidates: &'a Candidates,
    slots: &'a Slots,
    ids: &'a [u64],
    /// By slot: a number that never falls as the rank gets worse.
    distances: Vec<[u16; 64]>,
    ranked: Vec<Ranked>,
}

#[derive(Clone, Copy)]
struct Ranked {
    /// dx² + dy² + 1, over the priority squared.
    fraction: [u64; 2],
    id: u64,
    slot: Slot,
}

/// No [`weighed`] distance is greater.
const FARTHEST_WEIGHED: u16 = 33 << 6;

/// The top bits of the rank as a float. Division rounds, but never turns an order round, and
/// those who get the same bits are then compared exactly.
#[inline(always)]
fn weighed(distance: u16, priority: u8) -> u16 {
    let rank = (f32::from(distance) + 1.0) / (f32::from(priority) * f32::from(priority));
    ((rank.to_bits() - (1.0f32 / 65_536.0).to_bits()) >> 17) as u16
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
        let mut farthest = u16::from(watcher.reach).pow(2);
        if watcher.linger > 0 || !candidates.traits.prominences.is_empty() {
            farthest = u16::MAX / 2;
        }
        for (distances, priorities) in self.distances.iter_mut().zip(&candidates.traits.priorities)
        {
            *distances = std::array::from_fn(|lane| weighed(distances[lane], priorities[lane]));
            farthest = FARTHEST_WEIGHED;
        }
        // Finds, bit by bit, the greatest distance with no more than the cap nearer than it.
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
                    self.ranked.push(self.rank(watcher, slot));
                }
            }
            *row &= inside;
        }
        let room = (cap - nearer) as usize;
        if room > 0 {
            self.select(room - 1);
            self.ranked[..room].iter().for_each(|ranked| ranked.slot.set_in(row));
        }
    }

    #[inline(never)]
    fn cut_by_positions(&mut self, watcher: &Watcher, row: &mut [u64]) {
        self.ranked.clear();
        for slot in Slot::all_in(row) {
            self.ranked.push(self.rank(watcher, slot));
        }
        self.select(watcher.cap as usize);
        self.ranked[watcher.cap as usize..].iter().for_each(|ranked| ranked.slot.clear_in(row));
    }

    #[inline(always)]
    fn rank(&self, watcher: &Watcher, slot: Slot) -> Ranked {
        let distance =
            self.candidates.position(watcher.slot).distance_squared(self.candidates.position(slot));
        let fraction = [distance + 1, u64::from(self.candidates.traits.priority(slot)).pow(2)];
        Ranked { fraction, id: self.ids[self.slots.handle(slot).index()], slot }
    }

    /// Puts the one with this rank in its place, after all who are better.
    #[inline]
    fn select(&mut self, rank: usize) {
        let key = |one: &Ranked, other: &Ranked| (one.fraction[0] * other.fraction[1], one.id);
        self.ranked
            .select_nth_unstable_by(rank, |one, other| key(one, other).cmp(&key(other, one)));
    }
}
