//! How urgent a message is: its priority, times its wait, over its distance.
//!
//! A **rank** is the logarithm of that, at eight to a doubling. So it is a sum, and fits in a
//! byte, so that vectors find the best without sorting. Rank 0 is not to be sent.

use super::pairs::Pair;
use crate::Pos;

/// From here on, ranks go by the wait alone. That is why nothing starves.
pub(super) const OVERDUE: u8 = 192;
/// The step that is reached after about 1,024 plans.
const OVERDUE_STEP: i16 = 36;
/// Pairs are ranked this many at a time, in loops that compile to vector instructions.
pub(super) const LANES: usize = 32;

/// What the rank of one entity's enter, or of its update, depends on. From the low end, two bytes
/// each of x, y and cost, a byte with the priority's part of the rank, and a byte of flags.
#[derive(Clone, Copy, Default)]
pub(super) struct Message(pub u64);

impl Message {
    pub(super) const CHANGED: u8 = 1;
    /// Those who are far from it do not hear of a change on this plan.
    pub(super) const OFF_BEAT: u8 = 2;
    const LIVING: u8 = 4;
    pub(super) const ENTER: u8 = 8;

    #[inline]
    pub(super) fn new(at: Pos, cost: u16, priority: u8, flags: u8) -> Self {
        let traits = [PRIORITY_RANKS[usize::from(priority)], flags | Self::LIVING];
        let [x, y, cost, traits] = [at.x, at.y, cost, u16::from_le_bytes(traits)].map(u64::from);
        Self(x | y << 16 | cost << 32 | traits << 48)
    }

    #[inline(always)]
    pub(super) fn is_of_the_living(self) -> bool {
        (self.0 >> 56) as u8 & Self::LIVING != 0
    }

    /// Given each byte of 64 messages: the low bytes of their costs, and the high ones.
    #[inline(always)]
    pub(super) fn costs(bytes: &[[u8; 64]; 8]) -> [[u8; 64]; 2] {
        [bytes[4], bytes[5]]
    }

    #[inline(always)]
    pub(super) fn flags(bytes: &[[u8; 64]; 8]) -> &[u8; 64] {
        &bytes[7]
    }
}

const PRIORITY_RANKS: [u8; 256] = {
    let (mut ranks, mut priority) = ([0; 256], 1);
    while priority < 256 {
        ranks[priority] = (priority as u64).pow(8).ilog2() as u8;
        priority += 1;
    }
    ranks
};

/// A wait is counted in steps: one a plan up to 8, and then four to each doubling. This gives the
/// stored wait of something that has waited for `plans`.
pub(super) fn wait_after(plans: u64) -> u32 {
    let halvings = plans.max(4).ilog2() - 2;
    (1 + 4 * halvings + (plans >> halvings) as u32).min(Pair::WAIT)
}

/// What holds for all pairs of one plan.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// Stored waits below this take a step.
    steps_below: i16,
    far_squared: u16,
}

impl Clock {
    pub(super) fn new(plan: u64, far: u8) -> Self {
        let steps_below = (9 + 4 * plan.trailing_zeros()).min(Pair::WAIT) as i16;
        Self { steps_below, far_squared: u16::from(far).pow(2) }
    }

    /// Lets pairs of a client at `here` wait for one more plan, and gives their ranks.
    /// `bytes` has each byte of their messages. All is in 16 bits, so that a vector holds many.
    #[inline(always)]
    pub(super) fn rank(
        self,
        here: Pos,
        pairs: &mut [Pair; LANES],
        bytes: [[u8; LANES]; 8],
    ) -> [u8; LANES] {
        let (mut states, mut ranks) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            states[lane] = pairs[lane].0 as u16;
        }
        for lane in 0..LANES {
            let byte = |at: usize| u16::from(bytes[at][lane]);
            let (x, y) = (byte(0) | byte(1) << 8, byte(2) | byte(3) << 8);
            let (priority, flags) = (byte(6) as i16, byte(7) as i16);
            let (dx, dy) = (x.abs_diff(here.x).min(255), y.abs_diff(here.y).min(255));
            let squared = (dx * dx).saturating_add(dy * dy);
            let state = states[lane] as i16;
            let before = state & Pair::WAIT as i16;
            let wait = before.max(flags & i16::from(Message::CHANGED));
            let is_far =
                (flags & i16::from(Message::OFF_BEAT) != 0) & (squared >= self.far_squared);
            let wait = wait + i16::from((wait > i16::from(is_far)) & (wait < self.steps_below));
            let step = wait - 1;
            let waited = 2 * (4 * step - 4).min(2 * step).min(step + 4);
            let usual = 1 + priority + nearness(squared) + waited;
            let overdue = OVERDUE as i16 + step - OVERDUE_STEP;
            let rank = if step < OVERDUE_STEP { usual } else { overdue };
            let is_due = (step > 0) & (state & Pair::BLOCKED as i16 == 0);
            states[lane] = (state - before + wait) as u16;
            ranks[lane] = if is_due { rank as u8 } else { 0 };
        }
        for lane in 0..LANES {
            pairs[lane].0 = pairs[lane].0 & !0xffff | u32::from(states[lane]);
        }
        ranks
    }
}

/// From 48 at under 2 cells, down to 0 at over 90.
#[inline(always)]
fn nearness(squared: u16) -> i16 {
    // A binary search for the highest bit, since vectors cannot count leading zeros.
    let (mut rest, mut bits) = ((squared / 4).min(2048) as i16, 0);
    for shift in [6, 3] {
        let is_more = rest >= 1 << shift;
        rest = if is_more { rest >> shift } else { rest };
        bits += if is_more { shift } else { 0 };
    }
    48 - 4 * (bits + rest.min(2) + i16::from(rest > 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rank after each plan of one entity that is owed from the first.
    fn ranks(priority: u8, distance: u16) -> impl Iterator<Item = (u64, Pair, u8)> {
        let message = Message::new(Pos::new(distance, 0, 1), 1, priority, 0);
        let bytes = message.0.to_le_bytes().map(|byte| [byte; LANES]);
        let mut pairs = [Pair::entering(1); LANES];
        (1..).map(move |plan| {
            let ranks = Clock::new(plan, 0).rank(Pos::new(0, 0, 1), &mut pairs, bytes);
            (plan, pairs[0], ranks[0])
        })
    }

    fn rank(priority: u8, distance: u16, plans: usize) -> u8 {
        ranks(priority, distance).nth(plans - 1).unwrap().2
    }

    #[test]
    fn twice_the_priority_or_the_wait_is_worth_half_the_distance() {
        for plans in [1, 2, 4, 8, 100] {
            let doubled = [rank(20, 8, plans), rank(10, 4, plans), rank(10, 8, 2 * plans)];
            assert_eq!(doubled, [rank(10, 8, plans) + 8; 3], "{plans}");
        }
    }

    #[test]
    fn the_overdue_outrank_all_others() {
        assert!(rank(1, 60_000, 1) > 0);
        assert!(rank(255, 0, 1023) < OVERDUE);
        assert_eq!(rank(1, 60_000, 1024), OVERDUE);
    }

    #[test]
    fn a_wait_that_is_worked_out_is_the_one_that_is_counted() {
        for (plan, pair, _) in ranks(10, 1).take(3000) {
            assert_eq!(pair.0 & Pair::WAIT, wait_after(plan), "{plan}");
        }
        assert_eq!(wait_after(u64::MAX), Pair::WAIT);
    }
}
