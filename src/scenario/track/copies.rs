//! Scaling a log by copies of it that are shifted in time.
//!
//! Whole copies keep those who move together. Each wraps round at the log's end, so it has as many
//! ticks as the log. The first is not shifted.

use std::ops::Range;

use super::log::Log;

pub(in crate::scenario) const MAX_COPIES: u32 = 1 << 16;

/// Some whole copies, and then a part of the lives of one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Copies {
    whole: u32,
    /// The last copy has the lives whose [`spread`] is less.
    part: u64,
}

/// Multiples of the golden ratio, as fractions of 2^64: however many are taken, they lie evenly.
fn spread(index: u32) -> u64 {
    u64::from(index).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The log's tick that a copy plays on tick 0.
fn shift(log: &Log, copy: u32) -> u32 {
    ((u128::from(spread(copy)) * u128::from(log.length())) >> 64) as u32
}

impl Copies {
    pub(in crate::scenario) const ONE: Self = Self { whole: 1, part: 0 };

    /// Those that have exactly `wanted` alive on the busiest tick up to `last_tick`, unless that
    /// takes too many.
    pub(in crate::scenario) fn for_peak(log: &Log, wanted: u32, last_tick: u64) -> Option<Self> {
        let profile = living_on_each_tick(log);
        let played = u64::from(log.length()).min(last_tick.saturating_add(1));
        let (mut living, mut whole, mut peak) = (vec![0; played as usize], 0, 0);
        while peak < wanted {
            if whole == MAX_COPIES {
                return None;
            }
            let (before, after) = profile.split_at(shift(log, whole) as usize);
            let added = || after.iter().chain(before);
            peak = living.iter().zip(added()).map(|(so_far, more)| so_far + more).max()?;
            if peak > wanted {
                return Some(Self { whole, part: part_that_fits(log, whole, living, wanted) });
            }
            living.iter_mut().zip(added()).for_each(|(so_far, more)| *so_far += more);
            whole += 1;
        }
        Some(Self { whole, part: 0 })
    }

    /// With the last, even if it is only a part.
    pub(in crate::scenario) fn count(self) -> u32 {
        self.whole + u32::from(self.part > 0)
    }

    /// The lives that appear on `tick`, in order, each with the log's tick that it then plays.
    pub(crate) fn appearing(self, log: &Log, tick: u64) -> impl Iterator<Item = (u32, u32)> {
        let copies = if tick < log.length().into() { self.count() } else { 0 };
        (0..copies).flat_map(move |copy| {
            let now = (tick as u32 + shift(log, copy)) % log.length();
            let begun = log.beginning(if tick == 0 { 0 } else { now }..now + 1);
            let is_copied = move |life| copy < self.whole || spread(life) < self.part;
            let lives = begun.filter(move |&life| is_copied(life) && log.ticks(life).end > now);
            lives.map(move |life| (life, now))
        })
    }
}

fn living_on_each_tick(log: &Log) -> Vec<u32> {
    let mut living = vec![0u32; log.length() as usize + 1];
    for Range { start, end } in log.lives().map(|life| log.ticks(life)) {
        living[start as usize] = living[start as usize].wrapping_add(1);
        living[end as usize] = living[end as usize].wrapping_sub(1);
    }
    living.pop();
    let mut sum = 0u32;
    for change in &mut living {
        sum = sum.wrapping_add(*change);
        *change = sum;
    }
    living
}

/// Adds the lives of a copy until one is too many. Each raises the peak by at most 1, so that the
/// peak is then `wanted`.
fn part_that_fits(log: &Log, copy: u32, mut living: Vec<u32>, wanted: u32) -> u64 {
    let (shift, played) = (shift(log, copy), living.len() as u32);
    let mut lives: Vec<u32> = log.lives().collect();
    lives.sort_unstable_by_key(|&life| spread(life));
    let is_too_many = |&life: &u32| {
        let (ticks, mut peak) = (log.ticks(life), 0);
        for wrapped in [0, log.length()] {
            let in_run = |tick: u32| (tick + wrapped).saturating_sub(shift).min(played) as usize;
            for count in &mut living[in_run(ticks.start)..in_run(ticks.end)] {
                *count += 1;
                peak = peak.max(*count);
            }
        }
        peak > wanted
    };
    lives.into_iter().find(is_too_many).map_or(u64::MAX, spread)
}
