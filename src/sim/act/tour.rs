//! Patrols, hot spots and waypoints: going from one stop to the next for ever.

use std::ops::RangeInclusive;

use super::decision::{Act, Bookmark, Decision, Halt};
use crate::Pos;
use crate::scenario::{Stops, WalkableCells};

/// Ticks before a stop that cannot be reached is replaced, so that someone who is shut in does
/// not start a search on every tick.
const RETRY_TICKS: u64 = 8;

impl<'a> Decision<'_, 'a, '_> {
    /// `mark.goal` is the stop that it is going to, and `mark.count` is one more than the index
    /// of the last one chosen.
    #[inline]
    pub(super) fn tour(
        &mut self,
        stops: &'a Stops,
        within: u8,
        pause: &RangeInclusive<u32>,
        mark: &mut Bookmark,
    ) -> Act<'a> {
        let tick = self.around.tick;
        // Arriving takes no time, so it may pass some stops before it takes a step.
        let passes = if let Stops::InTurn(goals) = stops { goals.len() + 1 } else { 2 };
        for _ in 0..passes {
            if tick < mark.until {
                break;
            }
            let Some(goal) = mark.goal.or_else(|| self.choose(stops, &mut mark.count)) else {
                break;
            };
            mark.goal = Some(goal);
            match self.approach(goal, within) {
                Ok(step) => return step,
                Err(Halt::Arrived) => {
                    mark.goal = None;
                    // Left at 0 where it can be, which a snapshot need not store.
                    let pause = Some(self.actor.dice.within(pause)).filter(|&ticks| ticks > 0);
                    mark.until = pause.map_or(0, |ticks| tick.saturating_add(ticks));
                }
                Err(Halt::Unreachable) => {
                    if !matches!(stops, Stops::InTurn(_)) {
                        (mark.goal, mark.until) = (None, tick.saturating_add(RETRY_TICKS));
                    }
                    let (Stops::InTurn(goals) | Stops::Weighted(goals, _)) = stops else { break };
                    let named = goals.get((mark.count as usize).wrapping_sub(1));
                    return named.map_or(Act::Rest, |goal| self.stranded(goal));
                }
            }
        }
        Act::Rest
    }

    fn choose(&mut self, stops: &Stops, last: &mut u32) -> Option<Pos> {
        let (map, dice) = (self.around.map, &mut self.actor.dice);
        let (goals, index) = match stops {
            Stops::Random(region) => {
                let draw = |cells: &WalkableCells| cells.draw(map, |bound| dice.below(bound));
                return self.around.grounds.with(map, *region, draw);
            }
            Stops::InTurn(goals) => (goals, *last as usize % goals.len()),
            Stops::Weighted(goals, sums) => {
                // Any but the last one, unless that is the only one.
                let sum_of = |count: usize| count.checked_sub(1).map_or(0, |index| sums[index]);
                let last = if goals.len() > 1 { (*last as usize).min(goals.len()) } else { 0 };
                let skipped = sum_of(last.saturating_sub(1))..sum_of(last);
                let width = skipped.end - skipped.start;
                let drawn = dice.below(sum_of(goals.len()) - width);
                let drawn = if drawn >= skipped.start { drawn + width } else { drawn };
                (goals, sums.partition_point(|&sum| sum <= drawn))
            }
        };
        *last = index as u32 + 1;
        Some(goals[index].at)
    }
}
