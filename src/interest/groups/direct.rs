//! Whom the watchers of one group see directly.

use super::key::Method;
use super::target_layers::{PACKED_WORDS, TargetLayers};
use super::upcoming::Upcoming;
use super::{GroupKey, far};
use crate::interest::pass::Pass;
use crate::interest::policy::{Watcher, keep};
use crate::interest::rows::Stretch;
use crate::interest::slots::{Candidates, Slot};
use crate::sight::{Eye, MaskCache, MaskId, MaskLine, Tier};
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
        let (method, words) =
            (self.key.method(&self.pass.settled.map), self.candidates.visible.len());
        match method {
            Method::Masks(tier) => {
                self.see_by_masks(lanes, tier, rows);
                if self.cache.layers().iter().any(|masks| masks.is_uneven()) {
                    self.walk_the_rest(lanes, tier, rows);
                }
            }
            Method::Sweeps => {
                far::see(lanes, self.pass.settled.terrain(), self.key, self.candidates, rows)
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
                        if ids[at] == MaskId::DARK || ids[at].is_missing() && masks.is_uneven() {
                            continue;
                        }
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

    /// Walks the lines over uneven ground that have no mask, or an end that masks leave out.
    #[inline(never)]
    fn walk_the_rest(&self, lanes: impl Lanes, tier: Tier, rows: &mut Stretch<'_>) {
        let (terrain, candidates) = (self.pass.settled.terrain(), self.candidates);
        let (off_ground, words) = (&candidates.off_ground, candidates.visible.len());
        let uneven =
            self.layers.layers(candidates).filter(|it| self.cache.layers()[it.cached].is_uneven());
        let (mut among, mut near, mut eyes) = (Vec::new(), Vec::new(), Vec::<Option<Eye>>::new());
        let has_off_ground = off_ground.iter().any(|&bits| bits != 0);
        for targets in uneven {
            let ids = &targets.masks[rows.first..];
            for ((watcher, id), row) in
                rows.watchers.iter().zip(ids).zip(rows.now.chunks_exact_mut(words))
            {
                if !has_off_ground && !id.is_missing() {
                    continue;
                }
                let all =
                    if id.is_missing() || watcher.slot.is_in(off_ground) { u64::MAX } else { 0 };
                among.clear();
                among.extend(
                    targets.slots.iter().zip(off_ground).map(|(slots, off)| slots & (off | all)),
                );
                row.iter_mut().zip(&among).for_each(|(row, among)| *row &= !among);
                near.clear();
                near.resize(words, 0);
                eyes.resize(64 * words, None);
                let viewer = self.viewer(watcher, watcher.reach, tier);
                lanes.apart(
                    #[inline(always)]
                    || lanes.see(viewer, &candidates.columns, &among, &mut near),
                );
                let mut eye = |slot: Slot| {
                    *eyes[slot.index()]
                        .get_or_insert_with(|| terrain.eye(candidates.position(slot)))
                };
                let own = eye(watcher.slot);
                Slot::all_in(&near)
                    .filter(|&slot| terrain.is_clear(&own, &eye(slot)))
                    .for_each(|slot| slot.set_in(row));
            }
        }
    }
}
