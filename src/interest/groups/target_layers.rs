//! A group's candidates by layer, and each watcher's mask towards each layer.

use std::ops::Range;

use super::GroupKey;
use super::key::Method;
use crate::bits::{bits_of, count_bits};
use crate::interest::policy::Watcher;
use crate::interest::slots::{Candidates, Slot};
use crate::interest::spatial::Settled;
use crate::map::Channel;
use crate::sight::{LayerMasks, MaskCache, MaskId, Tier, has_masks};
use crate::simd::{Columns, Lanes};

#[derive(Default)]
pub(super) struct TargetLayers {
    layers: Vec<Layer>,
    among: Vec<u64>,
    /// For each layer, the mask of each watcher.
    masks: Vec<MaskId>,
    packed: Vec<Columns>,
    runs: Vec<Run>,
    pub(super) cells: Vec<u16>,
    unsorted: Vec<u64>,
    on_layer: Vec<u64>,
    /// Those with a `size` that no mask can allow for, and those for whom masks would not pay.
    pub(super) unmasked: Vec<u64>,
    /// The masks that have candidates, by their numbers in the cache, and the slots of those.
    numbers: Vec<usize>,
    by_number: Vec<u64>,
}

/// Its ranges index the arrays of [`TargetLayers`].
struct Layer {
    /// Its number in the cache.
    cached: usize,
    among: Range<usize>,
    packed: Range<usize>,
    runs: Range<usize>,
}

/// The most words into which a layer's candidates are packed.
pub(super) const PACKED_WORDS: usize = 16;

/// Where the candidates of one word of slots are among the packed ones.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) word: usize,
    pub(super) slots: u64,
    /// The first of their places, which are all in one word.
    pub(super) start: usize,
}

/// What it takes to look at one layer.
pub(super) struct LayerTargets<'a> {
    pub(super) cached: usize,
    pub(super) masks: &'a [MaskId],
    pub(super) columns: &'a [Columns],
    pub(super) among: &'a [u64],
    /// Empty if the columns are those of the slots, unpacked.
    pub(super) runs: &'a [Run],
    /// The candidates, by slot.
    pub(super) slots: &'a [u64],
}

impl TargetLayers {
    /// Unless the group's cache `may_grow`, the masks that it lacks are left to be built as they
    /// are used.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        lanes: impl Lanes,
        settled: &Settled,
        (key, watchers, cache): (GroupKey, &[Watcher], &mut MaskCache),
        candidates: &Candidates,
        may_grow: bool,
    ) {
        self.layers.clear();
        self.among.clear();
        self.masks.clear();
        self.packed.clear();
        self.runs.clear();
        let (map, terrain) = (&settled.map, settled.terrain());
        let library = settled.library_for(|grid| key.surroundings(grid));
        let Method::Masks(tier) = key.method(map) else { return };
        self.unsorted.clone_from(&candidates.visible);
        if let [alone] = watchers {
            alone.slot.clear_in(&mut self.unsorted);
        }
        self.cells.clear();
        let cell = |watcher: &Watcher| GroupKey::cell_in_masks(candidates.position(watcher.slot));
        self.cells.extend(watchers.iter().map(cell));
        let (from, words) = (key.viewpoints(tier), self.unsorted.len());
        self.numbers.clear();
        self.by_number.clear();
        self.on_layer.resize(words, 0);
        self.unmasked.clear();
        while let Some((layer, mut size)) =
            candidates.take_layer(lanes, &mut self.unsorted, &mut self.on_layer)
        {
            if size > 0 && !has_masks(map, tier, key.lookahead, size) {
                self.leave_unmasked();
                // Masks know nothing of roofs, but without those they find most of the lines.
                if !map.rule(Channel::SIGHT).uses_heights() {
                    continue;
                }
                size = 0;
            }
            let number = cache.open_layer((map, library), from, layer, size);
            let is_too_dear =
                |masks: &mut LayerMasks| masks.is_dearer_than(count_bits(&candidates.visible));
            if tier != Tier::R16 && cache.layer_mut(number).own().is_some_and(is_too_dear) {
                self.leave_unmasked();
                continue;
            }
            let known = self.numbers.iter().take_while(|&&other| other != number).count();
            if known == self.numbers.len() {
                self.numbers.push(number);
                self.by_number.resize((known + 1) * words, 0);
            }
            let sorted = self.by_number[known * words..].iter_mut().zip(&self.on_layer);
            sorted.for_each(|(sorted, there)| *sorted |= there);
        }
        for known in 0..self.numbers.len() {
            let (number, start) = (self.numbers[known], self.among.len());
            self.among.extend_from_slice(&self.by_number[known * words..][..words]);
            let count = count_bits(&self.among[start..]) as usize;
            let (packed, runs) = (self.packed.len(), self.runs.len());
            // At worst, runs leave half of the packed places empty.
            if count < 32 * (words - 1).min(PACKED_WORDS - 1) {
                self.pack(start, candidates);
            }
            self.layers.push(Layer {
                cached: number,
                among: start..self.among.len(),
                packed: packed..self.packed.len(),
                runs: runs..self.runs.len(),
            });
            let (masks, first) = (cache.layer_mut(number), self.masks.len());
            let is_whole = masks.find(&self.cells, &mut self.masks);
            let Some(masks) = masks.own().filter(|_| !is_whole) else { continue };
            if masks.is_uneven() {
                let lacking = watchers.iter().zip(&self.masks[first..]);
                let lacking = lacking
                    .filter(|(it, id)| id.is_missing() && !it.slot.is_in(&candidates.off_ground));
                let discs: usize = lacking.map(|(it, _)| 3 * usize::from(it.reach).pow(2)).sum();
                let lines = (discs * count).div_ceil((key.side() + 2 * key.radius()).pow(2));
                if may_grow && masks.is_worth_building(map, from, lines as u64) {
                    lanes.apart(
                        #[inline(always)]
                        || masks.build_uneven(lanes, terrain, from),
                    );
                    self.masks.truncate(first);
                    masks.find(&self.cells, &mut self.masks);
                }
            } else if may_grow || masks.is_spread(from) {
                lanes.apart(
                    #[inline(always)]
                    || masks.build(lanes, map, from, &self.cells, &mut self.masks[first..]),
                );
            }
        }
    }

    /// The lines to those on the layer at hand will be tested one by one.
    #[inline(never)]
    fn leave_unmasked(&mut self) {
        self.unmasked.resize(self.on_layer.len(), 0);
        self.unmasked.iter_mut().zip(&self.on_layer).for_each(|(all, these)| *all |= these);
    }

    /// Whether the cache lacks most of the masks.
    #[inline]
    pub(super) fn are_mostly_missing(&self) -> bool {
        2 * self.masks.iter().filter(|id| id.is_missing()).count() > self.masks.len()
    }

    /// Moves the candidates in `among`, from `start` on, into fewer words. A few people on a
    /// balcony then cost a word, not a second sweep over the whole crowd.
    #[inline(never)]
    fn pack(&mut self, start: usize, candidates: &Candidates) {
        let (first_word, first_run, mut next) = (self.packed.len(), self.runs.len(), 0usize);
        for (word, slots) in self.among.drain(start..).enumerate().filter(|(_, slots)| *slots != 0)
        {
            if next % 64 + slots.count_ones() as usize > 64 {
                next = next.next_multiple_of(64);
            }
            self.runs.push(Run { word, slots, start: next });
            self.packed.resize(first_word + next / 64 + 1, Columns { x: [0; 64], y: [0; 64] });
            let to = &mut self.packed[first_word + next / 64];
            for lane in bits_of(slots) {
                (to.x[next % 64], to.y[next % 64]) = candidates.offset(Slot::new(word * 64 + lane));
                next += 1;
            }
        }
        self.among.resize(start + self.packed.len() - first_word, 0);
        for run in &self.runs[first_run..] {
            let places = u64::MAX >> (64 - run.slots.count_ones());
            self.among[start + run.start / 64] |= places << (run.start % 64);
        }
    }

    #[inline(always)]
    pub(super) fn layers<'a>(
        &'a self,
        candidates: &'a Candidates,
    ) -> impl Iterator<Item = LayerTargets<'a>> {
        self.layers.iter().enumerate().map(|(number, layer)| LayerTargets {
            cached: layer.cached,
            masks: &self.masks[number * self.cells.len()..][..self.cells.len()],
            columns: if layer.runs.is_empty() {
                &candidates.columns
            } else {
                &self.packed[layer.packed.clone()]
            },
            among: &self.among[layer.among.clone()],
            runs: &self.runs[layer.runs.clone()],
            slots: &self.by_number[number * candidates.visible.len()..][..candidates.visible.len()],
        })
    }
}
