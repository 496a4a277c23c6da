//! Direct sight without masks: at long ranges, and with `lookahead` over heights.

use super::GroupKey;
use crate::bits::{bits_of, count_bits};
use crate::interest::policy::Watcher;
use crate::interest::rows::Stretch;
use crate::interest::slots::{Candidates, Slot};
use crate::map::{Channel, Pos};
use crate::sight::{Terrain, Viewshed};
use crate::simd::Lanes;

/// A sweep takes about as long as walking this many lines.
const LINES_A_SWEEP: u64 = 12;

/// The x and the y of each candidate, which are too far apart for bytes.
pub(super) struct Positions<'a> {
    candidates: &'a Candidates,
    words: Vec<[[u16; 64]; 2]>,
}

impl<'a> Positions<'a> {
    #[inline(always)]
    pub(super) fn new(candidates: &'a Candidates, is_needed: bool) -> Self {
        let mut words = vec![[[0; 64]; 2]; if is_needed { candidates.visible.len() } else { 0 }];
        for (word, [xs, ys]) in words.iter_mut().enumerate() {
            for lane in 0..64 {
                Pos { x: xs[lane], y: ys[lane], .. } =
                    candidates.position(Slot::new(64 * word + lane));
            }
        }
        Self { candidates, words }
    }

    #[inline(always)]
    pub(super) fn find_near(
        &self,
        lanes: impl Lanes,
        watcher: &Watcher,
        range: u8,
        row: &mut [u64],
    ) {
        let from = self.candidates.position(watcher.slot);
        let square = |offset: u16| if offset > 255 { u16::MAX } else { offset * offset };
        for ((row, visible), [xs, ys]) in
            row.iter_mut().zip(&self.candidates.visible).zip(&self.words)
        {
            let mut distances = [0; 64];
            for (lane, distance) in distances.iter_mut().enumerate() {
                *distance = square(xs[lane].abs_diff(from.x))
                    .saturating_add(square(ys[lane].abs_diff(from.y)));
            }
            *row = lanes.at_most(&distances, u16::from(range).pow(2)) & visible;
        }
    }
}

#[inline(never)]
pub(super) fn see(
    lanes: impl Lanes,
    terrain: Terrain<'_>,
    key: GroupKey,
    candidates: &Candidates,
    rows: &mut Stretch<'_>,
) {
    let (map, words, steps) = (terrain.map, candidates.visible.len(), key.lookahead);
    let mut viewshed =
        Viewshed::new(terrain, map.around(key.tile(), key.radius() as u16 + 3 * u16::from(steps)));
    let (mut near, mut on_layer) = (vec![0; words], vec![0; words]);
    let mut ends = vec![Vec::new(); if steps > 0 { 64 * words } else { 0 }];
    lanes.enter(
        #[inline(always)]
        || {
            let positions = Positions::new(candidates, true);
            for (watcher, row) in rows.watchers.iter().zip(rows.now.chunks_exact_mut(words)) {
                let from = candidates.position(watcher.slot);
                positions.find_near(lanes, watcher, watcher.reach, &mut near);
                row.copy_from_slice(&near);
                viewshed.look_from(&[from], watcher.reach.into());
                let mut unsorted = near.clone();
                while let Some(layer) = candidates.take_layer(lanes, &mut unsorted, &mut on_layer) {
                    if count_bits(&on_layer) < LINES_A_SWEEP {
                        sift(candidates, &on_layer, row, |to| {
                            map.trace_line(from, to, Channel::SIGHT).is_clear()
                        });
                    } else {
                        sift(candidates, &on_layer, row, viewshed.towards(from.layer, layer));
                    }
                }
                near.iter_mut().zip(&*row).for_each(|(near, seen)| *near &= !seen);
                if steps == 0 || count_bits(&near) == 0 {
                    continue;
                }
                let mut sources = map.cells_near(from, steps);
                sources.sort_unstable_by_key(|source| source.layer);
                viewshed.look_from(&sources, u16::from(watcher.reach) + 2 * u16::from(steps));
                for slot in Slot::all_in(&near) {
                    let ends = &mut ends[slot.index()];
                    if ends.is_empty() {
                        *ends = map.cells_near(candidates.position(slot), steps);
                    }
                    if viewshed.sees_any(ends) {
                        slot.set_in(row);
                    }
                }
            }
        },
    );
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
