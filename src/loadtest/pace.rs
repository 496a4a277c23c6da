//! From the times of ticks to statistics. Nothing here reads a clock.

use indexmap::IndexMap;
use serde::Serialize;

use super::stats::{Samples, Spread};
use super::timed::{TimedRun, TimedTick, phase_names};
use super::units::millis;

/// What ticks are held to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    /// How many ticks go unmeasured, from tick 0.
    pub warmup: u64,
    /// The nanoseconds that a tick may take.
    pub budget: u64,
    /// The nanoseconds from the start of one tick to the start of the next.
    pub period: u64,
}

/// The measured ticks of all runs together.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Pace {
    pub tick_ms: Spread,
    pub visibility_ms: Spread,
    pub phase_ms: IndexMap<String, Spread>,
    /// Tick 0 of the first run, which spawns the population and meets cold caches.
    pub first_tick_ms: f64,
    pub worst_tick: WorstTick,
    pub budget_ms: f64,
    pub over_budget: OverBudget,
    pub behind: Behind,
    /// Each run alone, which tells how noisy the machine is.
    pub each_run: Vec<RunTimes>,
    #[serde(skip)]
    pub samples_ms: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct WorstTick {
    pub tick: u64,
    pub ms: f64,
    /// The phase that took the longest.
    pub phase: &'static str,
    /// Counted from 1.
    pub run: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct OverBudget {
    pub ticks: u64,
    pub share: f64,
}

/// How late a server would be that starts each tick when it is due, or as soon after as it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Behind {
    pub max_ms: f64,
    /// The tick after which it is furthest behind.
    pub tick: Option<u64>,
    /// The most ticks in a row that end after the next one was due.
    pub late_ticks: u64,
    pub end_ms: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct RunTimes {
    pub tick_ms: Spread,
    pub visibility_ms: Spread,
}

impl Schedule {
    /// The ticks after the warm-up, with their numbers.
    pub(super) fn measured(self, run: &TimedRun) -> impl Iterator<Item = (u64, &TimedTick)> {
        (0..).zip(&run.ticks).skip(self.warmup as usize)
    }

    fn spread(self, runs: &[TimedRun], time: impl Fn(&TimedTick) -> u64) -> Option<Spread> {
        let ticks = runs.iter().flat_map(|run| self.measured(run));
        ticks.map(|(_, tick)| time(tick)).collect::<Samples>().spread(millis)
    }

    pub(super) fn times(self, runs: &[TimedRun]) -> Option<RunTimes> {
        let visibility = phase_names().position(|name| name == "visibility")?;
        Some(RunTimes {
            tick_ms: self.spread(runs, TimedTick::time)?,
            visibility_ms: self.spread(runs, |tick| tick.phases[visibility])?,
        })
    }

    fn behind(self, run: &TimedRun) -> Behind {
        let (mut behind, mut delay, mut late_ticks) = (Behind::default(), 0u64, 0);
        for (number, tick) in self.measured(run) {
            delay = (delay + tick.time()).saturating_sub(self.period);
            late_ticks = if delay > 0 { late_ticks + 1 } else { 0 };
            behind.late_ticks = behind.late_ticks.max(late_ticks);
            behind.end_ms = millis(delay as f64);
            if behind.end_ms > behind.max_ms {
                (behind.max_ms, behind.tick) = (behind.end_ms, Some(number));
            }
        }
        behind
    }

    fn worst_tick(self, runs: &[TimedRun]) -> Option<WorstTick> {
        let ticks = (1..).zip(runs).flat_map(|(n, run)| self.measured(run).map(move |it| (n, it)));
        let (run, (number, tick)) = ticks.min_by_key(|(_, (_, tick))| u64::MAX - tick.time())?;
        let (phase, _) = phase_names().zip(tick.phases).max_by_key(|&(_, time)| time)?;
        Some(WorstTick { tick: number, ms: millis(tick.time() as f64), phase, run })
    }
}

impl Pace {
    /// `None` if no tick came after the warm-up.
    pub(super) fn new(runs: &[TimedRun], schedule: Schedule) -> Option<Self> {
        let RunTimes { tick_ms, visibility_ms } = schedule.times(runs)?;
        let phases = phase_names().enumerate().map(|(index, name)| {
            Some((name.into(), schedule.spread(runs, |tick| tick.phases[index])?))
        });
        let ticks = runs.iter().flat_map(|run| schedule.measured(run));
        let times: Vec<u64> = ticks.map(|(_, tick)| tick.time()).collect();
        let slow = times.iter().filter(|&&time| time > schedule.budget).count();
        let delays = runs.iter().map(|run| schedule.behind(run));
        Some(Self {
            tick_ms,
            visibility_ms,
            phase_ms: phases.collect::<Option<_>>()?,
            first_tick_ms: millis(runs.first()?.ticks.first()?.time() as f64),
            worst_tick: schedule.worst_tick(runs)?,
            budget_ms: millis(schedule.budget as f64),
            over_budget: OverBudget { ticks: slow as u64, share: slow as f64 / times.len() as f64 },
            behind: delays.max_by(|a, b| a.max_ms.total_cmp(&b.max_ms))?,
            each_run: runs.chunks(1).filter_map(|run| schedule.times(run)).collect(),
            samples_ms: times.into_iter().map(|time| millis(time as f64)).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCHEDULE: Schedule = Schedule { warmup: 2, budget: 40_000_000, period: 50_000_000 };

    fn pace(times: &[u64]) -> Pace {
        Pace::new(&[TimedRun::of_millis(times.iter().copied())], SCHEDULE).unwrap()
    }

    #[test]
    fn the_warm_up_counts_only_as_the_first_tick() {
        let pace =
            Pace::new(&[TimedRun::of_millis([900, 800].into_iter().chain(1..=100))], SCHEDULE);
        let pace = pace.unwrap();
        let expected = Spread { mean: 50.5, p50: 50.0, p95: 95.0, p99: 99.0, max: 100.0 };
        assert_eq!((pace.tick_ms, pace.visibility_ms), (expected, expected));
        assert_eq!(pace.first_tick_ms, 900.0);
        assert_eq!(pace.over_budget, OverBudget { ticks: 60, share: 0.6 });
        assert!(Pace::new(&[TimedRun::of_millis([1, 1])], SCHEDULE).is_none());
    }

    #[test]
    fn the_worst_tick_is_named_with_its_longest_phase() {
        let mut runs =
            [TimedRun::of_millis([99, 1, 5, 7, 5]), TimedRun::of_millis([1, 1, 3, 2, 3])];
        runs[1].ticks[3].phases[2] = 30_000_000;
        let pace = Pace::new(&runs, SCHEDULE).unwrap();
        assert_eq!(pace.worst_tick, WorstTick { tick: 3, ms: 32.0, phase: "behaviors", run: 2 });
        assert_eq!((pace.phase_ms["behaviors"].max, pace.visibility_ms.max), (30.0, 7.0));
        assert_eq!(pace.each_run.iter().map(|run| run.tick_ms.p50).collect::<Vec<_>>(), [5.0, 3.0]);
    }

    #[test]
    fn a_stall_is_worked_off_in_the_slack_of_later_ticks() {
        // The stall leaves it 120 ms late, the next tick 130, and each quick one takes off 40.
        let behind = pace(&[500, 500, 10, 170, 60, 10, 10, 10, 10, 10]).behind;
        assert_eq!(behind, Behind { max_ms: 130.0, tick: Some(4), late_ticks: 5, end_ms: 0.0 });
    }

    #[test]
    fn slack_is_not_saved_up() {
        let behind = pace(&[1, 1, 1, 1, 1, 60, 60]).behind;
        assert_eq!(behind, Behind { max_ms: 20.0, tick: Some(6), late_ticks: 2, end_ms: 20.0 });
    }

    #[test]
    fn a_tick_can_be_over_budget_and_on_schedule() {
        let pace = pace(&[1, 1, 40, 41, 50]);
        assert_eq!((pace.over_budget.ticks, pace.behind), (2, Behind::default()));
    }
}
