//! Working out the rows of one group.

use rayon::prelude::*;

use super::GroupKey;
use super::key::Method;
use super::policies::{Capper, linger};
use super::row::Watcher;
use super::slots::{Slots, Survey};
use super::table::{clear_bit, set_bit};
use crate::interest::pass::{Pass, Tally};
use crate::interest::piece::{bits_in, count_bits};
use crate::sight::{MaskCache, MaskId, Tier};
use crate::simd::{Gaze, Lanes};

/// A group with more words of rows than this is shared out among threads.
const WORDS_A_TASK: usize = 8192;
/// Masks are asked for this many rows before they are needed.
const ROWS_AHEAD: usize = 12;

/// The layers that a group's candidates are on, and each watcher's mask towards each.
#[derive(Default)]
pub(super) struct Sheets {
    /// The number of each layer's sheet in the cache.
    numbers: Vec<usize>,
    /// For each layer, a row of its candidates.
    among: Vec<u64>,
    /// For each layer, the mask of each watcher.
    masks: Vec<MaskId>,
    cells: Vec<u16>,
    unsorted: Vec<u64>,
}

impl Sheets {
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        key: GroupKey,
        survey: &Survey,
        watchers: &[Watcher],
        cache: &mut MaskCache,
    ) {
        self.numbers.clear();
        self.among.clear();
        self.masks.clear();
        let Method::Masks(tier) = key.method() else { return };
        if let [alone] = watchers
            && survey.count_visible()
                == survey.visible[alone.slot as usize / 64] >> (alone.slot % 64) & 1
        {
            return;
        }
        let (side, radius) = (key.side() as u16, key.radius() as u16);
        self.cells.clear();
        self.cells.extend(watchers.iter().map(|watcher| {
            let (x, y) = survey.offset(watcher.slot as usize);
            (u16::from(y) - radius) * side + u16::from(x) - radius
        }));
        self.unsorted.clone_from(&survey.visible);
        while let Some(word) = self.unsorted.iter().position(|&bits| bits != 0) {
            let layer = survey.layers[word][self.unsorted[word].trailing_zeros() as usize % 64];
            for (unsorted, layers) in self.unsorted.iter_mut().zip(&survey.layers) {
                let there = *unsorted & lanes.equal(layers, layer);
                *unsorted &= !there;
                self.among.push(there);
            }
            let number = cache.open_sheet(layer, tier);
            self.numbers.push(number);
            let from = key.viewpoints(tier);
            cache.sheet_mut(number).find(&pass.scene.map, from, &self.cells, &mut self.masks);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) tally: Tally,
    /// The sets may change at the next step even if nothing else does.
    pub(super) is_restless: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Look<'a> {
    pub(super) pass: &'a Pass<'a>,
    pub(super) key: GroupKey,
    pub(super) slots: &'a Slots,
    pub(super) survey: &'a Survey,
    pub(super) sheets: &'a Sheets,
    pub(super) cache: &'a MaskCache,
    pub(super) watchers: &'a [Watcher],
}

impl Look<'_> {
    /// Writes `now`, and brings `planes` up to date.
    #[inline(always)]
    pub(super) fn all(
        &self,
        lanes: impl Lanes,
        before: &[u64],
        now: &mut [u64],
        planes: &mut [u64],
    ) -> Outcome {
        if now.len() <= WORDS_A_TASK {
            self.rows(lanes, 0, before, now, planes)
        } else {
            self.in_tasks(lanes, before, now, planes)
        }
    }

    #[inline(never)]
    fn in_tasks(
        &self,
        lanes: impl Lanes,
        before: &[u64],
        now: &mut [u64],
        mut planes: &mut [u64],
    ) -> Outcome {
        let words = self.slots.words();
        let rows = (WORDS_A_TASK / 2).div_ceil(words);
        let parts = before.chunks(rows * words).zip(now.chunks_mut(rows * words));
        let tasks: Vec<_> = parts
            .map(|(before, now)| {
                let own = planes.split_off_mut(..now.len() * usize::from(self.key.planes));
                (before, now, own.unwrap_or_default())
            })
            .collect();
        let outcomes = tasks.into_par_iter().enumerate().map(|(task, (before, now, planes))| {
            lanes.enter(
                #[inline(always)]
                || self.rows(lanes, task * rows, before, now, planes),
            )
        });
        outcomes.reduce(Outcome::default, |one, other| Outcome {
            tally: one.tally + other.tally,
            is_restless: one.is_restless || other.is_restless,
        })
    }

    /// The rows from `first` on, as many as `now` holds.
    #[inline(always)]
    fn rows(
        &self,
        lanes: impl Lanes,
        first: usize,
        before: &[u64],
        now: &mut [u64],
        planes: &mut [u64],
    ) -> Outcome {
        if self.pass.is_overdrawn() {
            return Outcome::default();
        }
        let words = self.slots.words();
        let watchers = &self.watchers[first..][..now.len() / words];
        now.fill(0);
        self.see(lanes, first, watchers, now, |watcher| watcher.range);
        let keeps = watchers.iter().any(|watcher| watcher.reach > watcher.range);
        if self.key.teamed {
            if keeps {
                planes.fill(0);
                self.see(lanes, first, watchers, planes, |watcher| watcher.reach);
                planes.iter_mut().zip(&*now).for_each(|(far, near)| *far &= !near);
            }
            return Outcome::default();
        }
        if keeps {
            let mut far = vec![0; now.len()];
            self.see(lanes, first, watchers, &mut far, |watcher| watcher.reach);
            now.iter_mut()
                .zip(far)
                .zip(before)
                .for_each(|((now, far), before)| *now |= far & before);
        }
        let mut outcome = Outcome::default();
        let caps = watchers.iter().any(|watcher| watcher.cap != u32::MAX);
        let has_always = self.survey.always.iter().any(|&bits| bits != 0);
        if caps || has_always || !planes.is_empty() {
            self.apply_policies(lanes, watchers, now, planes, &mut outcome);
        }
        let (mut pairs, mut common, mut earlier) = (0, 0, 0);
        for (now, before) in now.iter().zip(before) {
            pairs += u64::from(now.count_ones());
            common += u64::from((now & before).count_ones());
            earlier += u64::from(before.count_ones());
        }
        let (enters, leaves) = (pairs - common, earlier - common);
        outcome.tally = Tally { pairs, enters, leaves, lingering: count_bits(planes) };
        // What a cap drops is no longer kept, which makes room for others.
        outcome.is_restless |= keeps && caps && enters + leaves > 0;
        self.pass.spend(pairs);
        outcome
    }

    /// `linger`, `cap` and `always_visible`.
    #[inline(always)]
    fn apply_policies(
        &self,
        lanes: impl Lanes,
        watchers: &[Watcher],
        now: &mut [u64],
        planes: &mut [u64],
        outcome: &mut Outcome,
    ) {
        let words = self.slots.words();
        let stride = words * usize::from(self.key.planes);
        let mut capper = Capper::default();
        for (row, (watcher, now)) in watchers.iter().zip(now.chunks_exact_mut(words)).enumerate() {
            if stride > 0 {
                let planes = &mut planes[row * stride..][..stride];
                outcome.is_restless |= linger(watcher.linger, &self.survey.shown, now, planes);
            }
            if watcher.cap != u32::MAX {
                capper.cut(lanes, self, watcher, now);
            }
            now.iter_mut().zip(&self.survey.always).for_each(|(now, always)| *now |= always);
            clear_bit(now, watcher.slot as usize);
        }
    }

    /// Writes into empty `rows` whom each watcher sees directly within `range` of it.
    #[inline(always)]
    fn see(
        &self,
        lanes: impl Lanes,
        first: usize,
        watchers: &[Watcher],
        rows: &mut [u64],
        range: impl Fn(&Watcher) -> u8,
    ) {
        let (words, columns) = (self.slots.words(), &self.survey.columns[..]);
        let gaze = |watcher: &Watcher, tier: Tier, mask| {
            let (x, y) = self.survey.offset(watcher.slot as usize);
            Gaze { x, y, range: range(watcher), tier, mask }
        };
        match self.key.method() {
            Method::Masks(tier) => {
                for (layer, &number) in self.sheets.numbers.iter().enumerate() {
                    let sheet = &self.cache.sheets()[number];
                    let among = &self.sheets.among[layer * words..][..words];
                    let masks = &self.sheets.masks[layer * self.watchers.len() + first..];
                    let masks = &masks[..watchers.len()];
                    let fetch = |id| sheet.mask(id).iter().for_each(|line| lanes.prefetch(line));
                    masks.iter().take(ROWS_AHEAD).for_each(|&id| fetch(id));
                    for (at, row) in rows.chunks_exact_mut(words).enumerate() {
                        if let Some(&id) = masks.get(at + ROWS_AHEAD) {
                            fetch(id);
                        }
                        let gaze = gaze(&watchers[at], tier, sheet.mask(masks[at]));
                        lanes.see(gaze, columns, among, row);
                    }
                }
            }
            Method::RangeOnly(tier) => {
                for (watcher, row) in watchers.iter().zip(rows.chunks_exact_mut(words)) {
                    lanes.see(gaze(watcher, tier, &[]), columns, &self.survey.visible, row);
                }
            }
            Method::Lines => {
                for (watcher, row) in watchers.iter().zip(rows.chunks_exact_mut(words)) {
                    self.see_by_lines(watcher, range(watcher), row);
                }
            }
        }
        for (watcher, row) in watchers.iter().zip(rows.chunks_exact_mut(words)) {
            clear_bit(row, watcher.slot as usize);
        }
    }

    #[inline(never)]
    fn see_by_lines(&self, watcher: &Watcher, range: u8, row: &mut [u64]) {
        let (scene, has_xray) = (self.pass.scene, self.key.layer == 0);
        let from = scene.spot(watcher.handle).pos();
        for slot in bits_in(&self.survey.visible) {
            let to = scene.spot(self.slots.handle(slot)).pos();
            if from.distance_squared(to) <= u64::from(range).pow(2)
                && (has_xray || scene.map.line_ahead(from, to, self.key.lookahead).is_some())
            {
                set_bit(row, slot);
            }
        }
    }
}
