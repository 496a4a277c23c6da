//! Choosing the most urgent messages that fit, without sorting them.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::facts::Fact;
use super::pairs::Pair;
use super::urgency::{Clock, LANES, Message, OVERDUE};
use crate::Pos;
use crate::simd::{Lanes, Picked};

/// The ranks and costs of 64 pairs.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Ranked {
    ranks: [u8; 64],
    /// The low bytes, and the high ones.
    costs: [[u8; 64]; 2],
}

impl Ranked {
    const NONE: Self = Self { ranks: [0; 64], costs: [[0; 64]; 2] };

    #[inline(always)]
    fn cost(&self, lane: usize) -> u16 {
        u16::from(self.costs[0][lane]) | u16::from(self.costs[1][lane]) << 8
    }

    #[inline(always)]
    fn above(&self, lanes: impl Lanes, rank: u8) -> u64 {
        lanes.having(&each(|lane| self.ranks[lane].saturating_sub(rank)), u8::MAX)
    }
}

/// As `from_fn`, which is not always inlined, and would then lose the vector instructions.
#[inline(always)]
fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; 64] {
    let mut values = [T::default(); 64];
    for (lane, place) in values.iter_mut().enumerate() {
        *place = value(lane);
    }
    values
}

/// One client's pairs, in words of 64.
#[derive(Default)]
pub(super) struct Choice {
    words: usize,
    messages: Vec<[u64; 64]>,
    /// Rank 0 fills the last word.
    ranked: Vec<Ranked>,
    /// Whether any cost has a high byte.
    has_large: bool,
    /// The numbers from 0 up.
    places: Vec<[u32; 64]>,
    enters: Vec<u64>,
    updates: Vec<u64>,
    chosen: Vec<u64>,
    tied: Vec<u64>,
    tied_places: Vec<u32>,
}

impl Choice {
    /// Lets the pairs wait for one more plan, and ranks them.
    #[inline(always)]
    pub(super) fn rank(
        &mut self,
        lanes: impl Lanes,
        pairs: &mut Vec<Pair>,
        all: &[Fact],
        clock: Clock,
        here: Pos,
    ) {
        let len = pairs.len();
        self.make_room(len.div_ceil(64));
        // These name nobody, and are never due.
        pairs.extend([Pair::default(); LANES - 1]);
        let parts = pairs.as_chunks_mut::<LANES>().0;
        // A loop of its own, so that the processor has many of these cache misses under way.
        let messages = self.messages.as_flattened_mut().as_chunks_mut::<LANES>().0;
        for (messages, pairs) in messages.iter_mut().zip(&*parts) {
            for lane in 0..LANES {
                messages[lane] = all[pairs[lane].message()].message.0;
            }
        }
        self.has_large = false;
        for (word, parts) in parts.chunks_mut(64 / LANES).enumerate() {
            let (bytes, ranked) = (lanes.split(&self.messages[word]), &mut self.ranked[word]);
            *ranked = Ranked { costs: Message::costs(&bytes), ..Ranked::NONE };
            for (part, pairs) in (0..64 / LANES).zip(parts) {
                let mut own = [[0; LANES]; 8];
                for at in 0..8 {
                    own[at] = bytes[at].as_chunks().0[part];
                }
                ranked.ranks.as_chunks_mut().0[part] = clock.rank(here, pairs, own);
            }
            self.has_large |= lanes.having(&ranked.costs[1], u8::MAX) != 0;
            let enters = lanes.having(Message::flags(&bytes), Message::ENTER);
            (self.enters[word], self.updates[word], self.chosen[word]) = (enters, !enters, 0);
        }
        pairs.truncate(len);
    }

    #[inline(always)]
    fn make_room(&mut self, words: usize) {
        self.words = words;
        while self.places.len() < words {
            let first = 64 * self.places.len();
            self.places.push(from_fn(|lane| (first + lane) as u32));
            self.messages.push([0; 64]);
            self.ranked.push(Ranked::NONE);
            for bits in [&mut self.enters, &mut self.updates, &mut self.chosen, &mut self.tied] {
                bits.push(0);
            }
        }
    }

    #[inline(always)]
    fn bytes_above(&self, lanes: impl Lanes, rank: u8) -> u64 {
        let words = self.ranked[..self.words].iter();
        let low = lanes.sum_above(words.clone().map(|it| [&it.ranks, &it.costs[0]]), rank);
        match self.has_large {
            true => low + (lanes.sum_above(words.map(|it| [&it.ranks, &it.costs[1]]), rank) << 8),
            false => low,
        }
    }

    /// The lowest rank above which all messages fit in `room`, and their bytes.
    #[inline(always)]
    fn threshold(&self, lanes: impl Lanes, room: u32) -> (u8, u32) {
        let all = self.bytes_above(lanes, 0);
        if all <= room.into() {
            return (0, all as u32);
        }
        // By quarters, since the processor can work on three sums at once.
        let (mut rank, mut bytes) = (u8::MAX, 0);
        for quarter in [64, 16, 4, 1] {
            for lower in [rank - quarter, rank - 2 * quarter, rank - 3 * quarter] {
                let more = self.bytes_above(lanes, lower);
                let fits = more <= room.into();
                rank = select_unpredictable(fits, lower, rank);
                bytes = select_unpredictable(fits, more, bytes);
            }
        }
        (rank, bytes as u32)
    }

    /// Goes down the ranks, and takes each message that still fits in `room`. Gives the bytes
    /// taken. No message costs less than `cheapest`. Among equals, `turn` says who is first.
    #[inline(always)]
    pub(super) fn choose(&mut self, lanes: impl Lanes, room: u32, cheapest: u32, turn: u32) -> u32 {
        let (mut rank, taken) = self.threshold(lanes, room);
        let (ranked, mut left, mut has_any) = (&self.ranked[..self.words], room - taken, false);
        for (chosen, word) in self.chosen.iter_mut().zip(ranked) {
            *chosen = word.above(lanes, rank);
            has_any |= *chosen != 0;
        }
        while rank > 0 && left >= cheapest {
            let dearest = if has_any { left.min(u16::MAX.into()) as u16 } else { u16::MAX };
            for (tied, word) in self.tied.iter_mut().zip(ranked) {
                let fits = lanes.at_most(&each(|lane| word.cost(lane)), dearest);
                *tied = lanes.equal(&word.ranks, rank) & fits;
            }
            self.tied_places.clear();
            let tied = Picked { items: &self.places[..self.words], plus: &self.tied, minus: &[] };
            lanes.append_picked(tied, &mut self.tied_places);
            let count = self.tied_places.len();
            let first = ((u64::from(turn) * count as u64) >> 32) as usize;
            for at in first..first + count {
                let place = self.tied_places[at.min(at.wrapping_sub(count))] as usize;
                let cost = u32::from(ranked[place / 64].cost(place % 64));
                if !has_any && cost > left && rank >= OVERDUE {
                    // Leaves have taken its room. With no more enters, they must come to an end.
                    return 0;
                }
                let fits = cost <= left;
                left = select_unpredictable(fits, left.wrapping_sub(cost), left);
                self.chosen[place / 64] |= u64::from(fits) << (place % 64);
                has_any |= fits;
                if left < cheapest {
                    return room - left;
                }
            }
            let mut lower = [0; 64];
            for word in ranked {
                let below = |lane: usize| Some(word.ranks[lane]).filter(|&it| it < rank);
                lower = each(|lane| lower[lane].max(below(lane).unwrap_or(0)));
            }
            rank = lower.iter().copied().fold(0, u8::max);
        }
        room - left
    }

    /// Lists the places of the chosen enters, and then of the updates. Counts the enters.
    #[inline(always)]
    pub(super) fn list(&self, lanes: impl Lanes, places: &mut Vec<u32>) -> usize {
        let (items, plus) = (&self.places[..self.words], &self.chosen[..]);
        places.clear();
        lanes.append_picked(Picked { items, plus, minus: &self.updates }, places);
        let enters = places.len();
        lanes.append_picked(Picked { items, plus, minus: &self.enters }, places);
        enters
    }
}
