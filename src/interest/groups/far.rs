//! Direct sight without masks: at long ranges, and where no mask can reach round corners.

use super::GroupKey;
use super::march::March;
use super::near::Near;
use super::walker::Walker;
use crate::bits::{bits_of, count_bits};
use crate::interest::MAX_SIZE;
use crate::interest::pass::{Pass, clearance_budget};
use crate::interest::policy::{Watcher, keep};
use crate::interest::rows::Stretch;
use crate::interest::settings::range_for;
use crate::interest::slots::{Candidates, Slot};
use crate::map::{Channel, Pos, Rect};
use crate::sight::{ClearanceWindow, Viewshed, margin_for};
use crate::simd::Lanes;

/// A sweep takes about as long as walking this many lines singly.
const WALKS_A_SWEEP: u64 = 12;
/// Or as marching this many for each cell of its radius.
const MARCHES_A_SWEPT_CELL: u64 = 15;

struct FarSight<'a> {
    pass: &'a Pass<'a>,
    key: GroupKey,
    candidates: &'a Candidates,
    /// It holds every line.
    area: Rect,
    /// No candidate is larger.
    size: u8,
    viewshed: Viewshed<'a>,
    /// A row for each watcher: those whom it would see if the line were clear.
    wanted: Vec<u64>,
}

/// Adds to the rows those of `among` whom each watcher sees.
#[inline(never)]
pub(super) fn see(
    lanes: impl Lanes,
    pass: &Pass<'_>,
    key: GroupKey,
    (candidates, among): (&Candidates, &[u64]),
    rows: &mut Stretch<'_>,
) {
    let size = if count_bits(&candidates.sized) > 0 { MAX_SIZE } else { 0 };
    let margin = key.radius() as u16 + margin_for(key.lookahead, size);
    let area = pass.settled.map.around(key.tile(), margin);
    let viewshed = Viewshed::new(pass.settled.terrain(), area);
    let mut sight = FarSight { pass, key, candidates, area, size, viewshed, wanted: Vec::new() };
    let (mut unsorted, [mut on_layer, mut uneven]) =
        (among.to_vec(), [(); 2].map(|()| vec![0; among.len()]));
    lanes.enter(
        #[inline(always)]
        || {
            sight.find_wanted(lanes, among, rows);
            while let Some((layer, size)) =
                candidates.take_layer(lanes, &mut unsorted, &mut on_layer)
            {
                if !pass.settled.map.rule(Channel::SIGHT).is_flat(area, [key.layer, layer]) {
                    uneven.iter_mut().zip(&on_layer).for_each(|(all, these)| *all |= these);
                    continue;
                }
                // Otherwise the window has left out those who are under a roof.
                if key.lookahead + size > 0 {
                    let is_open = |slot| candidates.open_to(slot) >= key.layer;
                    sift(&mut on_layer, is_open);
                }
                sight.see_layer(lanes, layer, &on_layer, rows);
            }
        },
    );
    if count_bits(&uneven) > 0 {
        sight.walk(&uneven, rows);
    }
    if key.lookahead + size > 0 {
        sight.see_round_corners(rows);
    }
}

impl FarSight<'_> {
    #[inline(always)]
    fn find_wanted(&mut self, lanes: impl Lanes, among: &[u64], rows: &Stretch<'_>) {
        let (words, mut in_reach) = (among.len(), Near::new(self.candidates));
        let (mut in_range, mut near) =
            (rows.keeps().then(|| Near::new(self.candidates)), vec![0; words]);
        self.wanted = vec![0; rows.now.len()];
        for (number, (watcher, wanted)) in
            rows.watchers.iter().zip(self.wanted.chunks_exact_mut(words)).enumerate()
        {
            in_reach.find(lanes, watcher, watcher.reach, wanted);
            let [seen, last] = [&*rows.now, rows.before].map(|all| &all[number * words..][..words]);
            for ((wanted, among), seen) in wanted.iter_mut().zip(among).zip(seen) {
                *wanted &= among & !seen;
            }
            watcher.slot.clear_in(wanted);
            // Only the team knows a member's last set.
            if let Some(in_range) = in_range.as_mut().filter(|_| !self.key.teamed) {
                in_range.find(lanes, watcher, watcher.range, &mut near);
                for ((wanted, &near), &last) in wanted.iter_mut().zip(&near).zip(last) {
                    *wanted = keep(*wanted, near, last);
                }
            }
        }
    }

    fn radius(&self, watcher: &Watcher) -> u16 {
        let range = range_for(watcher.reach, self.pass.settled.window_prominence);
        u16::from(range) + u16::from(self.size)
    }

    /// The straight lines to the `targets`, who are on `layer`, under no roof that matters, and
    /// on flat ground.
    #[inline(always)]
    fn see_layer(&mut self, lanes: impl Lanes, layer: u8, targets: &[u64], rows: &mut Stretch<'_>) {
        let (settled, candidates, words) = (self.pass.settled, self.candidates, targets.len());
        let (map, layers) = (&settled.map, [self.key.layer, layer]);
        let limit = clearance_budget(self.pass.cache_budget);
        let plane = settled.clearances.plane(map, layers, self.area, limit);
        let mut march = None;
        if let Some(plane) = &plane {
            march = Some(March::new(ClearanceWindow::new(map, plane, self.area), candidates));
        }
        let mut lines = vec![0; words];
        for (number, watcher) in rows.watchers.iter().enumerate() {
            let (from, wanted) =
                (candidates.position(watcher.slot), &self.wanted[number * words..]);
            for ((line, wanted), target) in lines.iter_mut().zip(wanted).zip(targets) {
                *line = wanted & target;
            }
            let (count, radius) = (count_bits(&lines), self.radius(watcher));
            if count == 0 || candidates.open_to(watcher.slot) < layer {
                continue;
            } else if let Some(march) =
                march.as_mut().filter(|_| count < MARCHES_A_SWEPT_CELL * u64::from(radius))
            {
                march.add(lanes, (number, watcher.slot), &lines, rows.now);
                continue;
            } else if count < WALKS_A_SWEEP {
                let is_clear = |to: Pos| map.trace_line(from, to, Channel::SIGHT).is_clear();
                sift(&mut lines, |slot| is_clear(candidates.position(slot)));
            } else {
                self.viewshed.look_from(&[from], radius);
                let is_lit = self.viewshed.towards(from.layer, layer);
                sift(&mut lines, |slot| is_lit(candidates.position(slot)));
            }
            rows.now[number * words..].iter_mut().zip(&lines).for_each(|(row, seen)| *row |= seen);
        }
        if let Some(march) = &mut march {
            march.finish(lanes, rows.now);
        }
    }

    /// The straight lines to the `targets`, over uneven ground.
    fn walk(&self, targets: &[u64], rows: &mut Stretch<'_>) {
        let (mut walker, words) =
            (Walker::new(self.pass.settled.terrain(), self.candidates), targets.len());
        let (mut lines, all) =
            (vec![0; words], rows.now.chunks_exact_mut(words).zip(self.wanted.chunks(words)));
        for (watcher, (row, wanted)) in rows.watchers.iter().zip(all) {
            for ((line, wanted), target) in lines.iter_mut().zip(wanted).zip(targets) {
                *line = wanted & target;
            }
            walker.add_clear(watcher.slot, &lines, row);
        }
    }

    /// Tries the other lines that `lookahead` and `size` allow, to those who are still unseen.
    fn see_round_corners(&mut self, rows: &mut Stretch<'_>) {
        let (map, candidates, steps) =
            (&self.pass.settled.map, self.candidates, self.key.lookahead);
        let words = candidates.visible.len();
        let (mut ends, mut unseen) = (vec![Vec::new(); 64 * words], vec![0; words]);
        for (number, (watcher, row)) in
            rows.watchers.iter().zip(rows.now.chunks_exact_mut(words)).enumerate()
        {
            for (word, unseen) in unseen.iter_mut().enumerate() {
                let eligible = if steps > 0 { u64::MAX } else { candidates.sized[word] };
                *unseen = self.wanted[number * words + word] & !row[word] & eligible;
            }
            let (from, radius) = (candidates.position(watcher.slot), self.radius(watcher));
            self.viewshed.look_from(&map.cells_near(from, steps), radius + 2 * u16::from(steps));
            for slot in Slot::all_in(&unseen) {
                let ends = &mut ends[slot.index()];
                if ends.is_empty() {
                    *ends =
                        map.cells_near(candidates.position(slot), steps + candidates.size(slot));
                }
                if self.viewshed.sees_any(ends) {
                    slot.set_in(row);
                }
            }
        }
    }
}

/// Takes out of `row` those who fail `stays`.
#[inline(always)]
fn sift(row: &mut [u64], mut stays: impl FnMut(Slot) -> bool) {
    for (word, row) in row.iter_mut().enumerate() {
        let mut kept = 0;
        for lane in bits_of(*row) {
            kept |= u64::from(stays(Slot::new(64 * word + lane))) << lane;
        }
        *row = kept;
    }
}
