//! Direct sight without masks: at long ranges, and where no mask can reach round corners.

use super::GroupKey;
use super::near::Near;
use crate::bits::{bits_of, count_bits};
use crate::interest::MAX_SIZE;
use crate::interest::rows::Stretch;
use crate::interest::settings::range_for;
use crate::interest::slots::{Candidates, Slot};
use crate::interest::spatial::Settled;
use crate::map::{Channel, Pos};
use crate::sight::{Viewshed, margin_for};
use crate::simd::Lanes;

/// A sweep takes about as long as walking this many lines.
const LINES_A_SWEEP: u64 = 12;

/// Adds to the rows those of `among` whom each watcher sees.
#[inline(never)]
pub(super) fn see(
    lanes: impl Lanes,
    settled: &Settled,
    key: GroupKey,
    (candidates, among): (&Candidates, &[u64]),
    rows: &mut Stretch<'_>,
) {
    let (map, words, steps) = (&settled.map, among.len(), key.lookahead);
    let size = if count_bits(&candidates.sized) > 0 { MAX_SIZE } else { 0 };
    let area = map.around(key.tile(), key.radius() as u16 + margin_for(steps, size));
    let (mut viewshed, mut ranges) =
        (Viewshed::new(settled.terrain(), area), Near::new(candidates));
    let [mut near, mut seen, mut unsorted, mut on_layer] = [(); 4].map(|()| vec![0; words]);
    let mut ends = vec![Vec::new(); if steps + size > 0 { 64 * words } else { 0 }];
    for (watcher, row) in rows.watchers.iter().zip(rows.now.chunks_exact_mut(words)) {
        let from = candidates.position(watcher.slot);
        let radius =
            u16::from(range_for(watcher.reach, settled.window_prominence)) + u16::from(size);
        ranges.find(lanes, watcher, watcher.reach, &mut near);
        near.iter_mut()
            .zip(among)
            .zip(&*row)
            .for_each(|((near, among), row)| *near &= among & !row);
        viewshed.look_from(&[from], radius);
        seen.clone_from(&near);
        unsorted.clone_from(&near);
        lanes.enter(
            #[inline(always)]
            || {
                while let Some((layer, _)) =
                    candidates.take_layer(lanes, &mut unsorted, &mut on_layer)
                {
                    if count_bits(&on_layer) < LINES_A_SWEEP {
                        sift(candidates, &on_layer, &mut seen, |to| {
                            map.trace_line(from, to, Channel::SIGHT).is_clear()
                        });
                    } else {
                        sift(candidates, &on_layer, &mut seen, viewshed.towards(from.layer, layer));
                    }
                }
            },
        );
        for (((row, near), seen), sized) in
            row.iter_mut().zip(&mut near).zip(&seen).zip(&candidates.sized)
        {
            *row |= seen;
            *near &= !seen & if steps > 0 { u64::MAX } else { *sized };
        }
        if steps > 0 && count_bits(&near) > 0 {
            viewshed.look_from(&map.cells_near(from, steps), radius + 2 * u16::from(steps));
        }
        for slot in Slot::all_in(&near) {
            let ends = &mut ends[slot.index()];
            if ends.is_empty() {
                *ends = map.cells_near(candidates.position(slot), steps + candidates.size(slot));
            }
            if viewshed.sees_any(ends) {
                slot.set_in(row);
            }
        }
    }
}

/// Takes out of `row` those of `among` whose positions fail `is_seen`.
#[inline(always)]
fn sift(candidates: &Candidates, among: &[u64], row: &mut [u64], is_seen: impl Fn(Pos) -> bool) {
    for (word, (row, &among)) in row.iter_mut().zip(among).enumerate() {
        let is_blocked = |lane| !is_seen(candidates.position(Slot::new(64 * word + lane)));
        *row &=
            !bits_of(among).fold(0, |blocked, lane| blocked | u64::from(is_blocked(lane)) << lane);
    }
}
