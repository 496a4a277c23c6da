//! Random numbers that depend on the seed, the tick, the purpose and the entity, and on nothing
//! else: there is no generator to save, share between threads or draw from in order.
//!
//! This is SplitMix64. Its values are part of the version of the behaviors.

use std::ops::RangeInclusive;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// Sets entities far apart in the sequence, so that one's second draw is not another's first.
const ENTITY_STRIDE: u64 = 0xd1b5_4a32_d192_ed03;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Spawn,
    Behavior,
    /// With the event's index, so that two teleports of one tick differ.
    Teleport(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: u64, tick: u64, purpose: Purpose) -> Self {
        let purpose = match purpose {
            Purpose::Spawn => 0,
            Purpose::Behavior => 1,
            Purpose::Teleport(event) => 2 + event as u64,
        };
        Self([seed, tick, purpose].into_iter().fold(0, |key, part| Self(key ^ part).next()))
    }

    #[inline]
    pub(super) fn of(self, entity: u64) -> Self {
        Self(self.0.wrapping_add(entity.wrapping_mul(ENTITY_STRIDE)))
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// A number under `bound`, or 0 if that is 0.
    #[inline]
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(bound)) >> 64) as u64
    }

    pub(super) fn within(&mut self, range: &RangeInclusive<u32>) -> u64 {
        u64::from(*range.start()) + self.below(u64::from(range.end() - range.start()) + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_splitmix64() {
        let mut dice = Dice(1_234_567);
        let expected = [6_457_827_717_110_365_317, 3_203_168_211_198_807_973];
        assert_eq!([dice.next(), dice.next()], expected);
    }

    #[test]
    fn neighbouring_entities_and_ticks_draw_independently() {
        let draw = |tick, id| Dice::new(7, tick, Purpose::Behavior).of(id).below(4) as usize;
        let mut counts = [0u32; 64];
        for (tick, id) in (0..160).flat_map(|tick| (0..400).map(move |id| (2 * tick, 2 * id))) {
            counts[draw(tick, id) * 16 + draw(tick, id + 1) * 4 + draw(tick + 1, id)] += 1;
        }
        assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
    }
}
