//! The later steps of an update of rows: working out the new sets, and what follows from them.

use rayon::prelude::*;

use super::Rows;
use crate::bits::count_bits;
use crate::interest::pass::{Pass, Sums};
use crate::interest::policy::{Policies, Watcher};
use crate::interest::slots::{Candidates, Slots};
use crate::simd::Lanes;

/// Rows with more words than this are shared out among threads.
const WORDS_A_TASK: usize = 8192;

/// Some consecutive rows, which one thread works out.
pub(crate) struct Stretch<'a> {
    /// The number of the first.
    pub(crate) first: usize,
    pub(crate) watchers: &'a [Watcher],
    pub(crate) before: &'a [u64],
    pub(crate) now: &'a mut [u64],
    pub(crate) planes: &'a mut [u64],
}

/// What every stretch needs.
struct Filler<'a> {
    pass: &'a Pass<'a>,
    slots: &'a Slots,
    candidates: &'a Candidates,
    is_final: bool,
    give: &'a (dyn Fn(&mut Stretch<'_>) + Sync),
}

impl Rows {
    /// Makes the next sets. `give` writes, into empty rows, what sight or a team gives each
    /// watcher other than itself. `needed` is working memory.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        lanes: impl Lanes,
        pass: &Pass<'_>,
        candidates: &Candidates,
        needed: &mut Vec<u64>,
        give: &(dyn Fn(&mut Stretch<'_>) + Sync),
    ) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.reshape_to_overwrite(self.watchers.len(), self.slots.words());
        let Self { watchers, slots, now, before, planes, is_final, .. } = self;
        let all = Stretch {
            first: 0,
            watchers,
            before: &before.bits,
            now: &mut now.bits,
            planes: &mut planes.bits,
        };
        let filler = Filler { pass, slots, candidates, is_final: *is_final, give };
        (self.sums, self.is_restless) = if pass.frozen && *is_final {
            all.now.copy_from_slice(all.before);
            (all.sums(), true)
        } else if all.now.len() <= WORDS_A_TASK {
            filler.fill(lanes, all)
        } else {
            filler.fill_in_tasks(lanes, all)
        };
        // Nothing tells these rows when someone far away changes.
        self.is_restless |= !candidates.exceptions.is_empty();
        (self.sums.bytes, self.sums.widest) = (self.bytes(), 64 * self.slots.words() as u64);
        // If it is overdrawn, the rows may be vast, and were never written.
        if !pass.is_overdrawn() {
            self.outlines.draw(lanes, &self.before.bits, &self.now.bits, self.sums);
            self.choose_slots_to_keep(pass, candidates, needed);
        }
    }

    #[inline(always)]
    fn choose_slots_to_keep(
        &mut self,
        pass: &Pass<'_>,
        candidates: &Candidates,
        needed: &mut Vec<u64>,
    ) {
        let Candidates { visible, always, .. } = candidates;
        let heeded = if self.is_final { u64::MAX } else { 0 };
        needed.clear();
        needed
            .extend(visible.iter().zip(always).map(|(visible, always)| visible | always & heeded));
        // Only `hidden` keeps a watcher from being its own group's candidate.
        for watcher in &self.watchers {
            if !watcher.slot.is_in(needed) {
                watcher.slot.set_in(needed);
            }
        }
        candidates.exceptions.for_each_slot(|slot| slot.set_in(needed));
        if self.planes.depth > 0 || pass.frozen {
            for table in [&self.now, &self.planes] {
                for plane in table.bits.chunks_exact(needed.len()) {
                    needed.iter_mut().zip(plane).for_each(|(needed, bits)| *needed |= bits);
                }
            }
        }
        self.has_strays = needed != visible;
        self.slots.keep(needed);
    }
}

impl Filler<'_> {
    #[inline(never)]
    fn fill_in_tasks(&self, lanes: impl Lanes, mut all: Stretch<'_>) -> (Sums, bool) {
        let (words, depth) = (self.slots.words(), all.planes.len() / all.now.len());
        let rows = (WORDS_A_TASK / 2).div_ceil(words);
        let parts = all.before.chunks(rows * words).zip(all.now.chunks_mut(rows * words));
        let mut tasks = Vec::new();
        for ((first, watchers), (before, now)) in
            (0..).step_by(rows).zip(all.watchers.chunks(rows)).zip(parts)
        {
            let planes = all.planes.split_off_mut(..now.len() * depth).unwrap_or_default();
            tasks.push(Stretch { first, watchers, before, now, planes });
        }
        let outcomes = tasks.into_par_iter().map(|stretch| self.fill(lanes, stretch));
        outcomes.reduce(Default::default, |one, other| (one.0 + other.0, one.1 || other.1))
    }

    /// Also says whether the sets are restless.
    #[inline(never)]
    fn fill(&self, lanes: impl Lanes, mut rows: Stretch<'_>) -> (Sums, bool) {
        if self.pass.is_overdrawn() {
            return Default::default();
        }
        rows.now.fill(0);
        (self.give)(&mut rows);
        lanes.enter(
            #[inline(always)]
            || {
                if !self.is_final {
                    return (Sums { lingering: 0, ..rows.sums() }, false);
                }
                let mut policies = Policies::new(self.pass, self.candidates, self.slots);
                let (words, mut is_restless) = (self.slots.words(), false);
                if policies.concern(rows.watchers) {
                    let stride = rows.planes.len() / rows.watchers.len();
                    for (number, row) in rows.now.chunks_exact_mut(words).enumerate() {
                        let planes = &mut rows.planes[number * stride..][..stride];
                        is_restless |= policies.apply(
                            lanes,
                            (rows.first + number, &rows.watchers[number]),
                            &rows.before[number * words..][..words],
                            row,
                            planes,
                        );
                    }
                }
                let sums = rows.sums();
                // `keep_range` reads the last set, so any change to that can change the next one.
                is_restless |= sums.enters | sums.leaves != 0 && rows.keeps();
                self.pass.spend(sums.pairs, 0);
                (sums, is_restless)
            },
        )
    }
}

impl Stretch<'_> {
    /// Whether any of the watchers has a `keep_range`.
    #[inline(always)]
    pub(crate) fn keeps(&self) -> bool {
        self.watchers.iter().any(|watcher| watcher.reach > watcher.range)
    }

    #[inline(always)]
    fn sums(&self) -> Sums {
        let (mut pairs, mut common, mut earlier) = (0, 0, 0);
        for (now, before) in self.now.iter().zip(self.before) {
            pairs += u64::from(now.count_ones());
            common += u64::from((now & before).count_ones());
            earlier += u64::from(before.count_ones());
        }
        let lingering = count_bits(self.planes);
        Sums {
            pairs,
            enters: pairs - common,
            leaves: earlier - common,
            lingering,
            ..Sums::default()
        }
    }
}
