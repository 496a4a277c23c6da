//! Working out the rows of one group.

use rayon::prelude::*;

use super::GroupKey;
use super::key::Method;
use super::policies::{Capper, linger};
use super::row::Watcher;
use super::sheets::{PACKED_WORDS, Sheets};
use super::slots::Slots;
use super::survey::Survey;
use super::table::{clear_bit, set_bit};
use super::upcoming::Upcoming;
use crate::bits::{bits_in, count_bits};
use crate::interest::pass::{Pass, Tally};
use crate::sight::{MaskCache, MaskLine, Tier};
use crate::simd::{Gaze, Lanes, prefetch};

/// A group with more words of rows than this is shared out among threads.
const WORDS_A_TASK: usize = 8192;
/// This many cache lines of masks are asked for before they are needed.
const LINES_AHEAD: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) tally: Tally,
    /// The sets may change at the next step even if nothing else does.
    pub(super) is_restless: bool,
}

/// Which of a watcher's two ranges counts.
#[derive(Clone, Copy)]
enum Limit {
    Range,
    Reach,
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
    pub(super) upcoming: Upcoming<'a>,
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
            self.rows(lanes, task * rows, before, now, planes)
        });
        outcomes.reduce(Outcome::default, |one, other| Outcome {
            tally: one.tally + other.tally,
            is_restless: one.is_restless || other.is_restless,
        })
    }

    /// The rows from `first` on, as many as `now` holds.
    #[inline(never)]
    fn rows(
        &self,
        lanes: impl Lanes,
        first: usize,
        before: &[u64],
        now: &mut [u64],
        planes: &mut [u64],
    ) -> Outcome {
        lanes.enter(
            #[inline(always)]
            || self.work_out(lanes, first, before, now, planes),
        )
    }

    #[inline(always)]
    fn work_out(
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
        let keeps = watchers.iter().any(|watcher| watcher.reach > watcher.range);
        now.fill(0);
        self.see(lanes, self.key.method(), first, now, Limit::Reach);
        if keeps {
            // The lines have been tested, so only the distances are left.
            let method = match self.key.method() {
                Method::Masks(tier) => Method::RangeOnly(tier),
                other => other,
            };
            let mut near = vec![0; now.len()];
            self.see(lanes, method, first, &mut near, Limit::Range);
            if self.key.teamed {
                for ((now, fringe), near) in now.iter_mut().zip(&mut *planes).zip(near) {
                    (*now, *fringe) = (*now & near, *now & !near);
                }
            } else {
                for ((now, before), near) in now.iter_mut().zip(before).zip(near) {
                    *now &= near | before;
                }
            }
        }
        if self.key.teamed {
            return Outcome { tally: tally(before, now), is_restless: false };
        }
        let mut outcome = Outcome::default();
        let caps = watchers.iter().any(|watcher| watcher.cap != u32::MAX);
        let has_always = self.survey.always.iter().any(|&bits| bits != 0);
        if caps || has_always || !planes.is_empty() {
            self.apply_policies(lanes, watchers, now, planes, &mut outcome);
        }
        outcome.tally = Tally { lingering: count_bits(planes), ..tally(before, now) };
        // `keep_range` reads the last set, so any change to that can change the next one.
        outcome.is_restless |= keeps && before != now;
        self.pass.spend(outcome.tally.pairs);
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

    /// Writes into empty `rows` whom each watcher from `first` on sees directly within `limit`.
    #[inline(never)]
    fn see(&self, lanes: impl Lanes, method: Method, first: usize, rows: &mut [u64], limit: Limit) {
        let (words, survey) = (self.slots.words(), self.survey);
        let watchers = &self.watchers[first..][..rows.len() / words];
        let range = |watcher: &Watcher| match limit {
            Limit::Range => watcher.range,
            Limit::Reach => watcher.reach,
        };
        let gaze = |watcher: &Watcher, tier: Tier| {
            let (x, y) = survey.offset(watcher.slot as usize);
            Gaze { x, y, range: range(watcher), tier, mask: &[] }
        };
        match method {
            Method::Masks(tier) => lanes.enter(
                #[inline(always)]
                || {
                    let mut packed = [0; PACKED_WORDS];
                    let mut improvised = [MaskLine::CLEAR; Tier::R64.lines()];
                    let (improvised, from) =
                        (&mut improvised[..tier.lines()], self.key.viewpoints(tier));
                    let mut upcoming = if first == 0 { self.upcoming } else { Upcoming::default() };
                    for targets in self.sheets.layers(survey) {
                        let sheet = &self.cache.layers()[targets.sheet];
                        let masks = &targets.masks[first..][..watchers.len()];
                        let ahead = LINES_AHEAD.div_ceil(tier.lines());
                        masks.iter().take(ahead).for_each(|&id| prefetch(sheet.mask(id)));
                        for (at, row) in rows.chunks_exact_mut(words).enumerate() {
                            if let Some(&id) = masks.get(at + ahead) {
                                prefetch(sheet.mask(id));
                            }
                            upcoming.advance(&self.pass.scene.spots);
                            let mask = if masks[at].is_missing() {
                                sheet.improvise(
                                    lanes,
                                    from,
                                    self.sheets.cells[first + at],
                                    improvised,
                                );
                                &*improvised
                            } else {
                                sheet.mask(masks[at])
                            };
                            let gaze = Gaze { mask, ..gaze(&watchers[at], tier) };
                            let seen = if targets.runs.is_empty() {
                                &mut *row
                            } else {
                                packed = [0; PACKED_WORDS];
                                &mut packed
                            };
                            lanes.see(gaze, targets.columns, targets.among, seen);
                            for run in targets.runs {
                                let bits = packed[run.start / 64] >> (run.start % 64);
                                row[run.word] |= lanes.deposit(bits, run.slots);
                            }
                        }
                    }
                },
            ),
            Method::RangeOnly(tier) => lanes.enter(
                #[inline(always)]
                || {
                    for (watcher, row) in watchers.iter().zip(rows.chunks_exact_mut(words)) {
                        lanes.see(gaze(watcher, tier), &survey.columns, &survey.visible, row);
                    }
                },
            ),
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

#[inline(always)]
fn tally(before: &[u64], now: &[u64]) -> Tally {
    let (mut pairs, mut common, mut earlier) = (0, 0, 0);
    for (now, before) in now.iter().zip(before) {
        pairs += u64::from(now.count_ones());
        common += u64::from((now & before).count_ones());
        earlier += u64::from(before.count_ones());
    }
    Tally { pairs, enters: pairs - common, leaves: earlier - common, lingering: 0 }
}
