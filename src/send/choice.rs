//! Choosing the most urgent messages that fit, without sorting them.

use super::facts::Fact;
use super::pairs::Pair;
use super::urgency::{Clock, LANES, OVERDUE, RANKS};
use crate::Pos;
use crate::simd::Lanes;

/// The ranks and costs of one client's pairs.
#[derive(Default)]
pub(super) struct Choice {
    messages: Vec<[u64; 64]>,
    /// Only the first `words` are in use, and 0 fills the last of those.
    ranks: Vec<[u16; 64]>,
    costs: Vec<[u16; 64]>,
    words: usize,
    len: usize,
    top: u16,
    tied: Vec<u32>,
    /// The places of the pairs that are to be sent.
    pub chosen: Vec<u32>,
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
        (self.len, self.words) = (pairs.len(), pairs.len().div_ceil(64));
        if self.ranks.len() < self.words {
            self.messages.resize(self.words, [0; 64]);
            self.ranks.resize(self.words, [0; 64]);
            self.costs.resize(self.words, [0; 64]);
        }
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
        self.top = 0;
        for (word, parts) in parts.chunks_mut(64 / LANES).enumerate() {
            let bytes = lanes.split(&self.messages[word]);
            let (ranks, costs) = (&mut self.ranks[word], &mut self.costs[word]);
            *ranks = [0; 64];
            for (part, pairs) in (0..64 / LANES).zip(parts) {
                let bytes = std::array::from_fn(|at| bytes[at].as_chunks().0[part]);
                (ranks.as_chunks_mut().0[part], costs.as_chunks_mut().0[part]) =
                    clock.rank(here, pairs, bytes);
            }
            self.top = ranks.iter().copied().fold(self.top, u16::max);
        }
        pairs.truncate(self.len);
        self.chosen.clear();
    }

    /// Goes down the ranks, and takes each message that still fits in `room`. Gives the bytes
    /// taken. No message costs less than `cheapest`. Among equals, `turn` says who is first.
    #[inline(always)]
    pub(super) fn choose(&mut self, lanes: impl Lanes, room: u32, cheapest: u32, turn: u32) -> u32 {
        if self.top == 0 {
            return 0;
        }
        let mut bytes = [0u64; RANKS];
        let ranks = &self.ranks.as_flattened().as_chunks::<8>().0[..self.len.div_ceil(8)];
        for (ranks, costs) in ranks.iter().zip(self.costs.as_flattened().as_chunks::<8>().0) {
            for lane in 0..8 {
                bytes[usize::from(ranks[lane]) % RANKS] += u64::from(costs[lane]);
            }
        }
        let (mut left, mut rank) = (room, self.top);
        while rank > 0 && bytes[usize::from(rank) % RANKS] <= u64::from(left) {
            left -= bytes[usize::from(rank) % RANKS] as u32;
            rank -= 1;
        }
        let ranks = &self.ranks[..self.words];
        list(
            &mut self.chosen,
            ranks,
            #[inline(always)]
            |_, ranks| !lanes.at_most(ranks, rank),
        );
        while rank > 0 && left >= cheapest {
            if bytes[usize::from(rank) % RANKS] > 0 || cheapest == 0 {
                self.tied.clear();
                let dearest = if self.chosen.is_empty() { u32::MAX } else { left };
                let dearest = dearest.min(u16::MAX.into()) as u16;
                list(
                    &mut self.tied,
                    ranks,
                    #[inline(always)]
                    |word, ranks| {
                        let tied = lanes.at_most(ranks, rank) & !lanes.at_most(ranks, rank - 1);
                        tied & lanes.at_most(&self.costs[word], dearest)
                    },
                );
                let first = (u64::from(turn) * self.tied.len() as u64) >> 32;
                let (late, early) = self.tied.split_at(first as usize);
                for &place in early.iter().chain(late) {
                    let cost = u32::from(self.costs.as_flattened()[place as usize]);
                    if cost <= left {
                        left -= cost;
                        self.chosen.push(place);
                    } else if rank >= OVERDUE && self.chosen.is_empty() {
                        // Leaves have taken its room. With no more enters, they must come to an end.
                        return 0;
                    } else if left < cheapest {
                        break;
                    }
                }
            }
            rank -= 1;
        }
        room - left
    }
}

#[inline(always)]
fn list(places: &mut Vec<u32>, ranks: &[[u16; 64]], pick: impl Fn(usize, &[u16; 64]) -> u64) {
    for (word, ranks) in ranks.iter().enumerate() {
        let mut picked = pick(word, ranks);
        places.extend((0..picked.count_ones()).map(|_| {
            let lane = picked.trailing_zeros();
            picked &= picked - 1;
            word as u32 * 64 + lane
        }));
    }
}
