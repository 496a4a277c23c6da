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
    /// For each who is considered: a number that never falls as the rank gets worse.
    distances: Vec<u16>,
    ranked: Vec<Ranked>,
    near: Vec<Slot>,
    among: Vec<u64>,
    /// The circle that was wide enough for the last watcher.
    radius: u16,
    top_priority: Option<u8>,
}

#[derive(Clone, Copy)]
struct Ranked {
    /// dx² + dy² + 1, over the priority squared.
    fraction: [u64; 2],
    id: u64,
    /// Its place in the row that is being cut.
    bit: Slot,
}

/// The square of a wider one would not fit in a distance.
const WIDEST_CIRCLE: u16 = 255;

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
        let (distances, ranked, near, among) = Default::default();
        Self {
            candidates,
            slots,
            ids,
            distances,
            ranked,
            near,
            among,
            radius: 8,
            top_priority: None,
        }
    }

    #[inline(always)]
    pub(super) fn cut(&mut self, lanes: impl Lanes, watcher: &Watcher, row: &mut [u64]) {
        let (count, candidates) = (count_bits(row), self.candidates);
        if count <= u64::from(watcher.cap) {
            return;
        }
        let has_offsets = candidates.has_offsets
            && row.iter().zip(&candidates.visible).all(|(row, visible)| row & !visible == 0);
        if !has_offsets {
            let is_crowd = count > 2 * u64::from(watcher.cap) + 64;
            if !(is_crowd && self.cut_to_neighbours(lanes, watcher, row)) {
                self.cut_by_positions(watcher, row);
            }
            return;
        }
        let (x, y) = candidates.offset(watcher.slot);
        self.distances.resize(64 * row.len(), 0);
        let words = self.distances.as_chunks_mut::<64>().0;
        for (distances, columns) in words.iter_mut().zip(&candidates.columns) {
            *distances = lanes.distances(columns, x, y);
        }
        let mut farthest = u16::from(watcher.reach).pow(2);
        if watcher.linger > 0 || !candidates.traits.prominences.is_empty() {
            farthest = u16::MAX / 2;
        }
        for (distances, priorities) in words.iter_mut().zip(&candidates.traits.priorities) {
            *distances = std::array::from_fn(|lane| weighed(distances[lane], priorities[lane]));
            farthest = FARTHEST_WEIGHED;
        }
        self.keep_best(lanes, watcher, farthest, row, Slot::new);
    }

    /// Leaves the cap in `among`, which has at least that many, and none beyond `farthest`. It has a
    /// bit for each of the distances, whose slots `slot_of` gives.
    #[inline(always)]
    fn keep_best(
        &mut self,
        lanes: impl Lanes,
        watcher: &Watcher,
        farthest: u16,
        among: &mut [u64],
        slot_of: impl Fn(usize) -> Slot,
    ) {
        let (cap, words) = (u64::from(watcher.cap), self.distances.as_chunks::<64>().0);
        // Finds, bit by bit, the greatest distance with no more than the cap nearer than it.
        let (mut edge, mut nearer) = (0u16, 0);
        for bit in (0..u16::BITS - farthest.leading_zeros()).rev() {
            let (tried, mut count) = (edge | 1 << bit, 0);
            for (distances, among) in words.iter().zip(&*among) {
                count += u64::from((lanes.at_most(distances, tried - 1) & among).count_ones());
            }
            (edge, nearer) =
                std::hint::select_unpredictable(count <= cap, (tried, count), (edge, nearer));
        }
        self.ranked.clear();
        for (word, (distances, among)) in words.iter().zip(&mut *among).enumerate() {
            let inside = if edge == 0 { 0 } else { lanes.at_most(distances, edge - 1) };
            if nearer < cap {
                for lane in bits_of(lanes.at_most(distances, edge) & !inside & *among) {
                    let bit = Slot::new(word * 64 + lane);
                    self.ranked.push(Ranked { bit, ..self.rank(watcher, slot_of(bit.index())) });
                }
            }
            *among &= inside;
        }
        let room = (cap - nearer) as usize;
        if room > 0 {
            self.select(room - 1);
            self.ranked[..room].iter().for_each(|ranked| ranked.bit.set_in(among));
        }
    }

    /// For a row as long as an army's: looks in ever wider circles, until one has enough who rank
    /// over all outside it. It says whether any did.
    #[inline(never)]
    fn cut_to_neighbours(&mut self, lanes: impl Lanes, watcher: &Watcher, row: &mut [u64]) -> bool {
        let (mut near, mut among) =
            (std::mem::take(&mut self.near), std::mem::take(&mut self.among));
        let is_cut = lanes.enter(
            #[inline(always)]
            || loop {
                let farthest = self.gather(lanes, watcher, row, &mut near, &mut among);
                let (count, cap) = (count_bits(&among), u64::from(watcher.cap));
                if count >= cap {
                    self.keep_best(lanes, watcher, farthest, &mut among, |bit| near[bit]);
                    row.fill(0);
                    for (slots, &bits) in near.chunks(64).zip(&among) {
                        bits_of(bits).for_each(|lane| slots[lane].set_in(row));
                    }
                    self.radius -= self.radius / 4 * u16::from(count > 2 * cap);
                    break true;
                } else if self.radius == WIDEST_CIRCLE {
                    break false;
                }
                self.radius = (self.radius + self.radius / 4 + 1).min(WIDEST_CIRCLE);
            },
        );
        (self.near, self.among) = (near, among);
        is_cut
    }

    /// Lists in `near` those within the radius, and more, and leaves in `among` those of them who
    /// are in `row` and rank over everyone outside. None of those is beyond the distance it gives.
    #[inline(always)]
    fn gather(
        &mut self,
        lanes: impl Lanes,
        watcher: &Watcher,
        row: &[u64],
        near: &mut Vec<Slot>,
        among: &mut Vec<u64>,
    ) -> u16 {
        let (candidates, distances) = (self.candidates, &mut self.distances);
        let (from, traits) = (candidates.position(watcher.slot), &candidates.traits);
        near.clear();
        distances.clear();
        candidates.by_place().gather(from, self.radius, near, distances);
        let pairs = || row.iter().zip(&candidates.visible);
        let others = pairs().fold([0; 2], |[more, fewer], (row, visible)| {
            [more | row & !visible, fewer + u64::from((visible & !row).count_ones())]
        });
        // A team's row mostly has all the visible but the watcher itself.
        if others[1] > u64::from(watcher.slot.is_in(&candidates.visible)) {
            for (distance, slot) in distances.iter_mut().zip(&*near) {
                *distance |= u16::from(slot.is_in(row)).wrapping_sub(1);
            }
        } else {
            for (distance, &slot) in distances.iter_mut().zip(&*near) {
                *distance |= u16::from(slot != watcher.slot).wrapping_sub(1);
            }
        }
        for (word, (row, visible)) in pairs().enumerate().take_while(|_| others[0] != 0) {
            for slot in bits_of(row & !visible).map(|lane| Slot::new(64 * word + lane)) {
                near.push(slot);
                distances
                    .push(from.distance_squared(candidates.position(slot)).min(u16::MAX.into())
                        as u16);
            }
        }
        let mut farthest = self.radius.pow(2);
        if !traits.priorities.is_empty() {
            for (distance, &slot) in distances.iter_mut().zip(&*near).filter(|it| *it.0 < u16::MAX)
            {
                *distance = weighed(*distance, traits.priority(slot));
            }
            let all = traits.priorities.as_flattened().iter().copied();
            let top = *self.top_priority.get_or_insert_with(|| all.fold(1, u8::max));
            farthest = weighed(farthest, top) - 1;
        }
        distances.resize(near.len().next_multiple_of(64), u16::MAX);
        among.clear();
        for distances in distances.as_chunks().0 {
            among.push(lanes.at_most(distances, farthest));
        }
        farthest
    }

    #[inline(never)]
    fn cut_by_positions(&mut self, watcher: &Watcher, row: &mut [u64]) {
        self.ranked.clear();
        for slot in Slot::all_in(row) {
            self.ranked.push(self.rank(watcher, slot));
        }
        self.select(watcher.cap as usize);
        self.ranked[watcher.cap as usize..].iter().for_each(|ranked| ranked.bit.clear_in(row));
    }

    #[inline(always)]
    fn rank(&self, watcher: &Watcher, slot: Slot) -> Ranked {
        let distance =
            self.candidates.position(watcher.slot).distance_squared(self.candidates.position(slot));
        let fraction = [distance + 1, u64::from(self.candidates.traits.priority(slot)).pow(2)];
        Ranked { fraction, id: self.ids[self.slots.handle(slot).index()], bit: slot }
    }

    /// Puts the one with this rank in its place, after all who are better.
    #[inline]
    fn select(&mut self, rank: usize) {
        let key = |one: &Ranked, other: &Ranked| (one.fraction[0] * other.fraction[1], one.id);
        self.ranked
            .select_nth_unstable_by(rank, |one, other| key(one, other).cmp(&key(other, one)));
    }
}
