//! The candidates' phases, prominences and priorities. Each is kept only if some candidate's is
//! not the default.

use super::Slot;
use crate::bits::bits_of;
use crate::interest::Handle;
use crate::interest::spatial::Peculiarities;
use crate::simd::prefetch_item;

const USUAL: Peculiarities = Peculiarities::USUAL;

#[derive(Default)]
pub(crate) struct Traits {
    words: usize,
    /// The phases that have a row in `in_phase`; none if everyone is in and sees only `main`.
    phases: u64,
    /// For each of the 64 phases, a bit a slot.
    in_phase: Vec<u64>,
    pub(crate) prominences: Vec<[u16; 64]>,
    pub(crate) priorities: Vec<[u8; 64]>,
}

impl Traits {
    #[inline(always)]
    pub(super) fn clear(&mut self, words: usize) {
        (self.words, self.phases) = (words, 0);
        self.prominences.clear();
        self.priorities.clear();
    }

    /// Reads the `peculiar` in one word of slots. The `beacons` see to their own prominence.
    #[inline(never)]
    pub(super) fn take(
        &mut self,
        word: usize,
        (peculiar, beacons): (u64, u64),
        handles: &[Handle; 64],
        all: &[Peculiarities],
    ) {
        let words = self.words;
        bits_of(peculiar).for_each(|lane| prefetch_item(all, handles[lane].index()));
        let (mut prominences, mut priorities) = ([USUAL.prominence; 64], [USUAL.priority; 64]);
        for lane in bits_of(peculiar) {
            let own = &all[handles[lane].index()];
            if (own.phases, own.sees_into) != (USUAL.phases, USUAL.phases) {
                for phase in bits_of((own.phases | USUAL.phases) & !self.phases) {
                    self.in_phase.resize(self.in_phase.len().max((phase + 1) * words), 0);
                    self.in_phase[phase * words..][..words].fill(if phase == 0 {
                        u64::MAX
                    } else {
                        0
                    });
                }
                self.phases |= own.phases | USUAL.phases;
                bits_of(own.phases ^ USUAL.phases)
                    .for_each(|phase| self.in_phase[phase * words + word] ^= 1 << lane);
            }
            (prominences[lane], priorities[lane]) = (own.prominence, own.priority);
        }
        bits_of(beacons).for_each(|lane| prominences[lane] = USUAL.prominence);
        if prominences != [USUAL.prominence; 64] {
            self.prominences.resize(words, [USUAL.prominence; 64]);
            self.prominences[word] = prominences;
        }
        if priorities != [USUAL.priority; 64] {
            self.priorities.resize(words, [USUAL.priority; 64]);
            self.priorities[word] = priorities;
        }
    }

    /// If not, phases conceal nobody here from anybody here.
    #[inline(always)]
    pub(crate) fn has_phases(&self) -> bool {
        self.phases != 0
    }

    /// Leaves in `row` only those who are in one of `phases`. Only if it [has any](Self::has_phases).
    #[inline(always)]
    pub(crate) fn keep_in_phases(&self, phases: u64, row: &mut [u64]) {
        for (word, row) in row.iter_mut().enumerate() {
            *row &= bits_of(phases & self.phases)
                .fold(0, |any, phase| any | self.in_phase[phase * self.words + word]);
        }
    }

    #[inline(always)]
    pub(crate) fn priority(&self, slot: Slot) -> u8 {
        self.priorities.get(slot.word()).map_or(USUAL.priority, |word| word[slot.lane()])
    }
}
