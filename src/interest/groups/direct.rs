//! Whom the watchers of one group see directly.

use super::key::Method;
use super::target_layers::{PACKED_WORDS, TargetLayers};
use super::upcoming::Upcoming;
use super::{GroupKey, far};
use crate::interest::pass::Pass;
use crate::interest::policy::{Watcher, keep};
use crate::interest::rows::Stretch;
use crate::interest::slots::Candidates;
use crate::sight::{MaskCache, MaskLine, Tier};
use crate::simd::{Lanes, Viewer, prefetch};

/// This many cache lines of masks are asked for before they are needed.
const LINES_AHEAD: usize = 16;

pub(super) struct DirectSight<'a> {
    pub(super) pass: &'a Pass<'a>,
    pub(super) key: GroupKey,
    pub(super) candidates: &'a Candidates,
    pub(super) layers: &'a TargetLayers,
    pub(super) cache: &'a MaskCache,
    pub(super) upcoming: Upcoming<'a>,
}

impl DirectSight<'_> {
    #[inline(always)]
    pub(super) fn give(&self, lanes: impl Lanes, rows: &mut Stretch<'_>) {
        let (method, words) = (self.key.method(), self.candidates.visible.len());
        match method {
            Method::Masks(tier) => self.see_by_masks(lanes, tier, rows),
            Method::Sweeps => {
                far::see(lanes, &self.pass.settled.map, self.key, self.candidates, rows)
            }
            Method::RangeOnly(tier) => {
                self.find_near(lanes, tier, rows.watchers, |it| it.reach, rows.now)
            }
        }
        for (watcher, row) in rows.watchers.iter().zip(rows.now.chunks_exact_mut(words)) {
            watcher.slot.clear_in(row);
        }
        if !rows.keeps() {
            return;
        }
        let mut near = vec![0; rows.now.len()];
        self.find_near(
            lanes,
            Tier::holding(self.key.radius()),
            rows.watchers,
            |it| it.range,
            &mut near,
        );
        if self.key.teamed {
            // Only the team knows a member's last set.
            for ((now, fringe), near) in rows.now.iter_mut().zip(&mut *rows.planes).zip(near) {
                (*now, *fringe) = (keep(*now, near, 0), *now & !near);
            }
        } else {
            for ((now, &before), near) in rows.now.iter_mut().zip(rows.before).zip(near) {
                *now = keep(*now, near, before);
            }
        }
    }

    #[inline(always)]
    fn viewer(&self, watcher: &Watcher, range: u8, tier: Tier) -> Viewer<'static> {
        let (x, y) = self.candidates.offset(watcher.slot);
        Viewer { x, y, range, tier, mask: &[] }
    }

    /// Writes into empty `rows` who is within the `range` of each watcher.
    #[inline(never)]
    fn find_near(
        &self,
        lanes: impl Lanes,
        tier: Option<Tier>,
        watchers: &[Watcher],
        range: fn(&Watcher) -> u8,
        rows: &mut [u64],
    ) {
        let Candidates { columns, visible, .. } = self.candidates;
        lanes.enter(
            #[inline(always)]
            || {
                let far = far::Positions::new(self.candidates, tier.is_none());
                for (watcher, row) in watchers.iter().zip(rows.chunks_exact_mut(visible.len())) {
                    match tier {
                        Some(tier) => lanes.see(
                            self.viewer(watcher, range(watcher), tier),
                            columns,
                            visible,
                            row,
                        ),
                        None => far.find_near(lanes, watcher, range(watcher), row),
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn see_by_masks(&self, lanes: impl Lanes, tier: Tier, rows: &mut Stretch<'_>) {
        let (first, watchers, words) = (rows.first, rows.watchers, self.candidates.visible.len());
        lanes.enter(
            #[inline(always)]
            || {
                let mut packed = [0; PACKED_WORDS];
                let mut improvised = [MaskLine::CLEAR; Tier::R64.lines()];
                let (improvised, from) =
                    (&mut improvised[..tier.lines()], self.key.viewpoints(tier));
                let mut upcoming = if first == 0 { self.upcoming } else { Upcoming::default() };
                for targets in self.layers.layers(self.candidates) {
                    let masks = &self.cache.layers()[targets.cached];
                    let ids = &targets.masks[first..][..watchers.len()];
                    let ahead = LINES_AHEAD.div_ceil(tier.lines());
                    ids.iter().take(ahead).for_each(|&id| prefetch(masks.mask(id)));
                    for (at, row) in rows.now.chunks_exact_mut(words).enumerate() {
                        if let Some(&id) = ids.get(at + ahead) {
                            prefetch(masks.mask(id));
                        }
                        upcoming.advance(&self.pass.settled.entities);
                        let mask = if ids[at].is_missing() {
                            masks.improvise(lanes, from, self.layers.cells[first + at], improvised);
                            &*improvised
                        } else {
                            masks.mask(ids[at])
                        };
                        let viewer =
                            Viewer { mask, ..self.viewer(&watchers[at], watchers[at].reach, tier) };
                        let seen = if targets.runs.is_empty() {
                            &mut *row
                        } else {
                            packed = [0; PACKED_WORDS];
                            &mut packed
                        };
                        lanes.see(viewer, targets.columns, targets.among, seen);
                        for run in targets.runs {
                            let bits = packed[run.start / 64] >> (run.start % 64);
                            row[run.word] |= lanes.deposit(bits, run.slots);
                        }
                    }
                }
            },
        );
    }
}
