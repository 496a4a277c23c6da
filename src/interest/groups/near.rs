//! Which candidates are within a watcher's range, whatever is in between.

use crate::interest::policy::Watcher;
use crate::interest::settings::range_for;
use crate::interest::slots::{Candidates, wide_distances};
use crate::sight::Tier;
use crate::simd::{Lanes, Viewer};

pub(super) struct Near<'a> {
    candidates: &'a Candidates,
    /// The x and the y of each candidate, if they are too far apart for bytes.
    positions: Vec<[[u16; 64]; 2]>,
    /// By slot: the greatest squared distance from which someone with this range sees it.
    limits: (Option<u8>, Vec<[u16; 64]>),
}

impl<'a> Near<'a> {
    #[inline(always)]
    pub(super) fn new(candidates: &'a Candidates) -> Self {
        let words = if candidates.has_offsets { 0 } else { candidates.visible.len() };
        let mut positions = vec![[[0; 64]; 2]; words];
        for (word, [xs, ys]) in positions.iter_mut().enumerate() {
            for (lane, at) in candidates.positions(word).enumerate() {
                (xs[lane], ys[lane]) = (at.x, at.y);
            }
        }
        Self { candidates, positions, limits: (None, Vec::new()) }
    }

    /// Overwrites `row`.
    #[inline(never)]
    pub(super) fn find(
        &mut self,
        lanes: impl Lanes,
        watcher: &Watcher,
        range: u8,
        row: &mut [u64],
    ) {
        let Candidates { columns, visible, traits, has_offsets, .. } = self.candidates;
        let ((x, y), from) =
            (self.candidates.offset(watcher.slot), self.candidates.position(watcher.slot));
        lanes.enter(
            #[inline(always)]
            || {
                if *has_offsets && traits.prominences.is_empty() {
                    row.fill(0);
                    return lanes.see(
                        Viewer { x, y, range, tier: Tier::R64, mask: &[] },
                        columns,
                        visible,
                        row,
                    );
                }
                if self.limits.0.replace(range) != Some(range) {
                    let limit = |prominence| u16::from(range_for(range, prominence)).pow(2);
                    self.limits.1.clear();
                    self.limits.1.extend(traits.prominences.iter().map(|word| word.map(limit)));
                    self.limits.1.resize(row.len(), [u16::from(range).pow(2); 64]);
                }
                for (word, (row, limits)) in row.iter_mut().zip(&self.limits.1).enumerate() {
                    let mut excess = match self.positions.get(word) {
                        None => lanes.distances(&columns[word], x, y),
                        Some([xs, ys]) => wide_distances(xs, ys, from),
                    };
                    excess
                        .iter_mut()
                        .zip(limits)
                        .for_each(|(it, &limit)| *it = it.saturating_sub(limit));
                    *row = lanes.at_most(&excess, 0) & visible[word];
                }
            },
        );
    }
}
