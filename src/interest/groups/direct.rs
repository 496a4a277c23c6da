//! Whom the watchers of one group see directly.

use super::key::Method;
use super::near::Near;
use super::target_layers::{PACKED_WORDS, TargetLayers};
use super::upcoming::Upcoming;
use super::walker::Walker;
use super::{GroupKey, far};
use crate::interest::Handle;
use crate::interest::pass::{Beacon, Pass};
use crate::interest::policy::{Pair, Watcher, conceal, keep};
use crate::interest::rows::Stretch;
use crate::interest::settings::range_for;
use crate::interest::slots::{Candidates, Slot};
use crate::map::Pos;
use crate::sight::{MaskCache, MaskId, MaskLine, Tier};
use crate::simd::{Lanes, Viewer, prefetch};

/// This many cache lines of masks are asked for before they are needed.
const LINES_AHEAD: usize = 32;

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
        let (settled, candidates) = (self.pass.settled, self.candidates);
        let (method, words) = (self.key.method(&settled.map), candidates.visible.len());
        match method {
            Method::Masks(tier) => {
                self.see_by_masks(lanes, tier, rows);
                if self.cache.layers().iter().any(|masks| masks.is_uneven()) {
                    self.walk_the_rest(lanes, tier, rows);
                }
                if !self.layers.unmasked.is_empty() {
                    far::see(lanes, self.pass, self.key, (candidates, &self.layers.unmasked), rows);
                }
            }
            Method::Lines => {
                far::see(lanes, self.pass, self.key, (candidates, &candidates.visible), rows)
            }
            Method::RangeOnly => rows.now.fill(u64::MAX),
        }
        let needs_reach = match method {
            Method::Masks(_) => !candidates.traits.prominences.is_empty(),
            Method::Lines => false,
            Method::RangeOnly => true,
        };
        if needs_reach {
            let (mut ranges, mut near) = (Near::new(candidates), vec![0; words]);
            for (watcher, row) in rows.watchers.iter().zip(rows.now.chunks_exact_mut(words)) {
                ranges.find(lanes, watcher, watcher.reach, &mut near);
                row.iter_mut().zip(&near).for_each(|(row, near)| *row &= near);
            }
        }
        if !candidates.exceptions.beacons.is_empty() {
            self.see_beacons(rows);
        }
        let conceals = candidates.traits.has_phases() || candidates.exceptions.has_ties();
        for (number, (watcher, row)) in
            (rows.first..).zip(rows.watchers.iter().zip(rows.now.chunks_exact_mut(words)))
        {
            watcher.slot.clear_in(row);
            if conceals {
                conceal(settled, candidates, (number, watcher), row);
            }
        }
        if rows.keeps() {
            self.apply_keep_range(lanes, rows);
        }
    }

    /// So far the rows hold all who are seen within reach.
    #[inline(never)]
    fn apply_keep_range(&self, lanes: impl Lanes, rows: &mut Stretch<'_>) {
        let (candidates, words) = (self.candidates, self.candidates.visible.len());
        let (mut ranges, mut near) = (Near::new(candidates), vec![0; words]);
        for (number, watcher) in rows.watchers.iter().enumerate() {
            ranges.find(lanes, watcher, watcher.range, &mut near);
            for &(slot, beacon) in &candidates.exceptions.beacons {
                if self
                    .pass
                    .beacons
                    .get(beacon)
                    .is_within(candidates.position(watcher.slot), watcher.range)
                {
                    slot.set_in(&mut near);
                }
            }
            for (word, &near) in (number * words..).zip(&near) {
                // Only the team knows a member's last set, so it is left the fringe to decide.
                let (seen, last) =
                    (rows.now[word], if self.key.teamed { 0 } else { rows.before[word] });
                rows.now[word] = keep(seen, near, last);
                if self.key.teamed {
                    rows.planes[word] = seen & !near;
                }
            }
        }
    }

    #[inline(never)]
    fn see_beacons(&self, rows: &mut Stretch<'_>) {
        let positions =
            Vec::from_iter(rows.watchers.iter().map(|it| self.candidates.position(it.slot)));
        let is_plain = self.key.lookahead == 0 && self.key.layer != 0;
        for &(slot, number) in &self.candidates.exceptions.beacons {
            let beacon = self.pass.beacons.get(number);
            let (view, column) = (&beacon.view, (slot, &positions[..]));
            if let Some(is_lit) = view.flat_towards(self.key.layer).filter(|_| is_plain) {
                see_beacon(rows, beacon, column, |_, at| is_lit(at));
            } else if let Some(is_lit) = view.swept_towards(self.key.layer).filter(|_| is_plain) {
                see_beacon(rows, beacon, column, |_, at| is_lit(at));
            } else {
                let pair = |watcher| Pair::new(self.pass.settled, watcher, beacon.handle);
                see_beacon(rows, beacon, column, |watcher, _| pair(watcher).has_line());
            }
        }
    }

    /// It looks as far as the most prominent candidate can be seen from.
    #[inline(always)]
    fn viewer(&self, watcher: &Watcher, tier: Tier) -> Viewer<'static> {
        let (x, y) = self.candidates.offset(watcher.slot);
        let range = match self.candidates.traits.prominences.is_empty() {
            true => watcher.reach,
            false => range_for(watcher.reach, self.pass.settled.window_prominence),
        };
        Viewer { x, y, range, tier, mask: &[] }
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
                        let viewer = Viewer { mask, ..self.viewer(&watchers[at], tier) };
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
        let (mut among, mut near, mut walker) =
            (Vec::new(), Vec::new(), Walker::new(terrain, candidates));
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
                let viewer = self.viewer(watcher, tier);
                lanes.apart(
                    #[inline(always)]
                    || lanes.see(viewer, &candidates.columns, &among, &mut near),
                );
                walker.add_clear(watcher.slot, &near, row);
            }
        }
    }
}

/// Sets the beacon's `slot` for the watchers, who stand at `positions`, that see it.
#[inline(always)]
fn see_beacon(
    rows: &mut Stretch<'_>,
    beacon: &Beacon<'_>,
    (slot, positions): (Slot, &[Pos]),
    has_line: impl Fn(Handle, Pos) -> bool,
) {
    let words = rows.now.len() / positions.len();
    let (mut reach, mut limit) = (0, 0);
    for ((watcher, &at), row) in
        rows.watchers.iter().zip(positions).zip(rows.now.chunks_exact_mut(words))
    {
        if watcher.reach != reach {
            (reach, limit) = (watcher.reach, beacon.limit(watcher.reach));
        }
        let is_seen = at.distance_squared(beacon.at) <= limit && has_line(watcher.handle, at);
        row[slot.word()] |= u64::from(is_seen) << slot.lane();
    }
}
