//! Taking many lines forward together, a stride each in a round. A line alone would wait for each
//! clearance to be fetched, and end on a branch that the processor could not foresee.

use crate::bits::bits_of;
use crate::interest::slots::{Candidates, Slot};
use crate::sight::{ClearanceWindow, Stride};
use crate::simd::{Lanes, Picked};

/// With this many lines under way, rounds are taken until a quarter are left. They then fit in the
/// processor's first cache, and the few long ones never have rounds to themselves.
const LINES_AT_ONCE: usize = 1024;

/// For each line: the two words of its [`Stride`], and its bit in the rows.
type Lines = [Vec<u32>; 3];

pub(super) struct March<'a> {
    window: ClearanceWindow<'a>,
    /// By slot.
    places: Vec<[u32; 64]>,
    slots: Vec<[u32; 64]>,
    lines: Lines,
    spare: Lines,
    going_on: Vec<u64>,
}

impl<'a> March<'a> {
    #[inline(always)]
    pub(super) fn new(window: ClearanceWindow<'a>, candidates: &Candidates) -> Self {
        let [mut places, mut slots] = [(); 2].map(|()| vec![[0; 64]; candidates.visible.len()]);
        for (word, (places, slots)) in places.iter_mut().zip(&mut slots).enumerate() {
            for (lane, at) in candidates.positions(word).enumerate() {
                (places[lane], slots[lane]) = (window.place(at), (64 * word + lane) as u32);
            }
        }
        let [lines, spare] =
            [(); 2].map(|()| [(); 3].map(|()| Vec::with_capacity(2 * LINES_AT_ONCE)));
        Self { window, places, slots, lines, spare, going_on: Vec::new() }
    }

    /// Starts the lines from the watcher in slot `own`, whose row has this `number`, to the
    /// `wanted`. Each that is clear gets its bit in `rows`, by [`March::finish`] at the latest.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        lanes: impl Lanes,
        (number, own): (usize, Slot),
        wanted: &[u64],
        rows: &mut [u64],
    ) {
        let [courses, progresses, bits] = &mut self.lines;
        let (known, from) = (bits.len(), self.places[own.word()][own.lane()]);
        lanes.append_picked(Picked { items: &self.places, plus: wanted, minus: &[] }, courses);
        lanes.append_picked(Picked { items: &self.slots, plus: wanted, minus: &[] }, bits);
        progresses.resize(bits.len(), 0);
        let new = courses[known..].iter_mut().zip(&mut progresses[known..]).zip(&mut bits[known..]);
        for ((course, progress), bit) in new {
            Stride { course: *course, progress: *progress } = Stride::new(from, *course);
            *bit += (64 * number * wanted.len()) as u32;
        }
        for (&course, progress) in courses[known..].iter().zip(&mut progresses[known..]) {
            let mut stride = Stride { course, progress: *progress };
            stride.aim();
            *progress = stride.progress;
        }
        if bits.len() >= LINES_AT_ONCE {
            self.thin_to(lanes, LINES_AT_ONCE / 4, rows);
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, lanes: impl Lanes, rows: &mut [u64]) {
        self.thin_to(lanes, 0, rows);
    }

    #[inline(never)]
    fn thin_to(&mut self, lanes: impl Lanes, most: usize, rows: &mut [u64]) {
        lanes.enter(
            #[inline(always)]
            || {
                while self.lines[0].len() > most {
                    self.take_round(lanes, rows);
                }
            },
        );
    }

    #[inline(always)]
    fn take_round(&mut self, lanes: impl Lanes, rows: &mut [u64]) {
        let count = self.lines[0].len();
        // Spare lanes copy a line, so that they too have a clearance to read.
        self.lines.iter_mut().for_each(|list| list.resize(count.next_multiple_of(64), list[0]));
        let [courses, progresses, bits] =
            self.lines.each_mut().map(|it| it.as_chunks_mut::<64>().0);
        self.going_on.clear();
        for (word, ((courses, progresses), bits)) in
            courses.iter().zip(progresses).zip(&*bits).enumerate()
        {
            let used = (count - 64 * word).min(64);
            let (mut addresses, mut clearances, mut outcomes) = ([0; 64], [0; 64], [0; 64]);
            for lane in 0..64 {
                addresses[lane] =
                    Stride { course: courses[lane], progress: progresses[lane] }.address();
            }
            let eights =
                clearances.as_chunks_mut::<8>().0.iter_mut().zip(addresses.as_chunks::<8>().0);
            for (clearances, addresses) in eights.take(used.div_ceil(8)) {
                for lane in 0..8 {
                    clearances[lane] = self.window.at(addresses[lane]);
                }
            }
            for lane in 0..64 {
                let mut stride = Stride { course: courses[lane], progress: progresses[lane] };
                outcomes[lane] = stride.advance(clearances[lane]);
                progresses[lane] = stride.progress;
            }
            let used = u64::MAX >> (64 - used);
            self.going_on.push(lanes.having(&outcomes, Stride::GOES_ON) & used);
            for lane in bits_of(lanes.having(&outcomes, Stride::IS_CLEAR) & used) {
                Slot::new(bits[lane] as usize).set_in(rows);
            }
        }
        for (list, next) in self.lines.iter().zip(&mut self.spare) {
            next.clear();
            let picked = Picked { items: list.as_chunks().0, plus: &self.going_on, minus: &[] };
            lanes.append_picked(picked, next);
        }
        std::mem::swap(&mut self.lines, &mut self.spare);
    }
}
