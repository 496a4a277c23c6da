//! The order in which the policies apply.

use super::cap::Capper;
use super::linger::add_lingering;
use super::{Pair, Watcher};
use crate::interest::Pin;
use crate::interest::pass::Pass;
use crate::interest::slots::{Candidates, Slots};
use crate::interest::spatial::{Peculiarities, Settled};
use crate::simd::Lanes;

/// Step 1, `keep_range`: of those seen `within_reach`, the ones that count.
#[inline(always)]
pub(crate) fn keep(within_reach: u64, within_range: u64, in_last_set: u64) -> u64 {
    within_reach & (within_range | in_last_set)
}

/// Step 1: takes out of `row` those whom their phases or a `never` pin conceal from the watcher
/// with this `number`.
#[inline(always)]
pub(crate) fn conceal(
    settled: &Settled,
    candidates: &Candidates,
    (number, watcher): (usize, &Watcher),
    row: &mut [u64],
) {
    if candidates.traits.has_phases() {
        let own =
            settled.peculiarities.get(watcher.handle.index()).unwrap_or(&Peculiarities::USUAL);
        candidates.traits.keep_in_phases(own.sees_into, row);
    }
    let never = candidates.exceptions.pins(number).iter().filter(|pin| pin.1 == Pin::Never);
    never.for_each(|(slot, _)| slot.clear_in(row));
}

/// What follows sight and teams, for watchers that have the same candidates.
pub(crate) struct Policies<'a> {
    settled: &'a Settled,
    candidates: &'a Candidates,
    slots: &'a Slots,
    capper: Capper<'a>,
    /// Those who are not concealed from the watcher at hand.
    shown: Vec<u64>,
}

impl<'a> Policies<'a> {
    #[inline(always)]
    pub(crate) fn new(pass: &Pass<'a>, candidates: &'a Candidates, slots: &'a Slots) -> Self {
        let capper = Capper::new(candidates, slots, pass.ids);
        Self { settled: pass.settled, candidates, slots, capper, shown: Vec::new() }
    }

    /// Whether [`Policies::apply`] has anything to do for `watchers`.
    #[inline(always)]
    pub(crate) fn concern(&self, watchers: &[Watcher]) -> bool {
        let Candidates { always, exceptions, .. } = self.candidates;
        let has_own = |watcher: &Watcher| (watcher.linger > 0) | (watcher.cap != u32::MAX);
        watchers.iter().any(has_own)
            || always.iter().any(|&bits| bits != 0)
            || exceptions.has_ties()
    }

    /// Turns what sight or a team gave into the set, and says whether anyone lingers.
    #[inline(always)]
    pub(crate) fn apply(
        &mut self,
        lanes: impl Lanes,
        (number, watcher): (usize, &Watcher),
        last_set: &[u64],
        row: &mut [u64],
        planes: &mut [u64],
    ) -> bool {
        let Candidates { shown, always, exceptions, traits, .. } = self.candidates;
        let (pins, mut shown) = (exceptions.pins(number), &shown[..]);
        let pair = |slot| Pair::new(self.settled, watcher.handle, self.slots.handle(slot));
        if traits.has_phases() || !pins.is_empty() {
            shown.clone_into(&mut self.shown);
            conceal(self.settled, self.candidates, (number, watcher), &mut self.shown);
            // Steps 1 and 2, as far as they hold for this watcher alone.
            for &(slot, pin) in pins {
                if pin == Pin::Never {
                    slot.clear_in(row);
                } else if pin == Pin::Allow && !slot.is_in(&self.shown) {
                    slot.set_in(&mut self.shown);
                    if pair(slot).is_within(pair(slot).range(slot.is_in(last_set)))
                        && pair(slot).has_line()
                    {
                        slot.set_in(row);
                    }
                }
            }
            shown = &self.shown;
        }
        // Step 3.
        let lingers = watcher.linger > 0 && add_lingering(watcher.linger, shown, row, planes);
        if watcher.range == 0 {
            row.fill(0);
            return lingers;
        }
        // Step 4.
        if watcher.cap != u32::MAX {
            self.capper.cut(lanes, watcher, row);
        }
        // Step 5.
        row.iter_mut()
            .zip(always)
            .zip(shown)
            .for_each(|((row, always), shown)| *row |= always & shown);
        exceptions.party(number).iter().for_each(|slot| slot.set_in(row));
        for &(slot, pin) in pins {
            match pin {
                Pin::Never => slot.clear_in(row),
                Pin::Allow if !pair(slot).settings()[1].always_visible => {}
                Pin::Allow | Pin::Always => slot.set_in(row),
            }
        }
        watcher.slot.clear_in(row);
        lingers
    }
}
