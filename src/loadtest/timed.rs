//! The timed run: the only place where the clock comes in.

use super::subject::{Subject, World};
use super::{machine, stats};
use crate::sim::Timings;
use crate::{Simd, Totals};

/// A run that can no longer keep its budget goes on for this many slow ticks, to give the
/// capacity curve a point.
const SLOW_TICKS_TO_SEE: u64 = 12;

/// Is told what is running, and which tick of it is next.
pub(crate) type OnTick<'a> = &'a mut dyn FnMut(&str, u64);

/// What the ticks of one run took. It starts at tick 0.
#[derive(Clone, Debug, Default)]
pub(super) struct TimedRun {
    pub ticks: Vec<TimedTick>,
    pub peak_memory: Option<u64>,
    /// Whether earlier runs of this process are left out of the peak.
    pub is_peak_its_own: bool,
    pub failed_expectations: u64,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TimedTick {
    /// Nanoseconds, in the order of [`phase_names`].
    pub phases: [u64; 7],
    pub entities: u64,
    pub pairs: u64,
    pub enters: u64,
    pub leaves: u64,
}

impl TimedTick {
    pub(super) fn time(&self) -> u64 {
        self.phases.iter().sum()
    }
}

pub(super) fn phase_names() -> impl Iterator<Item = &'static str> {
    Timings::default().phases().map(|(name, _)| name)
}

/// Ends a run early once its p99 is sure to be over the budget.
#[derive(Clone, Copy)]
pub(super) struct GiveUp {
    pub warmup: u64,
    pub budget: u64,
}

impl GiveUp {
    fn after_slow_ticks(self, last_tick: u64) -> u64 {
        let measured = (last_tick - self.warmup).saturating_add(1);
        (measured - stats::rank(99, measured) + 1).max(SLOW_TICKS_TO_SEE)
    }
}

pub(super) fn run(
    subject: &Subject,
    simd: Option<Simd>,
    give_up: Option<GiveUp>,
    (stage, progress): (&str, OnTick<'_>),
) -> anyhow::Result<TimedRun> {
    let mut run =
        TimedRun { is_peak_its_own: machine::forget_peak_memory(), ..TimedRun::default() };
    let mut world = World::new(subject, simd, false)?;
    let mut slow_ticks = 0;
    for number in 0..=subject.ticks() {
        progress(stage, number);
        let times = world.step()?;
        let Totals { pairs, enters, leaves } = world.interest().totals();
        let entities = world.interest().len() as u64;
        let mut tick = TimedTick { phases: Default::default(), entities, pairs, enters, leaves };
        for (nanoseconds, phase) in tick.phases.iter_mut().zip(phase_names()) {
            let time = times.iter().find(|&&(name, _)| name == phase);
            *nanoseconds = time.map_or(0, |(_, time)| time.as_nanos() as u64);
        }
        slow_ticks +=
            u64::from(give_up.is_some_and(|it| number >= it.warmup && tick.time() > it.budget));
        run.ticks.push(tick);
        run.warnings.extend_from_slice(world.warnings());
        if give_up.is_some_and(|it| slow_ticks >= it.after_slow_ticks(subject.ticks())) {
            break;
        }
    }
    run.failed_expectations = world.failed_expectations();
    run.peak_memory = machine::peak_memory();
    Ok(run)
}

#[cfg(test)]
impl TimedRun {
    /// A run that spent these milliseconds on visibility, and no time on anything else.
    pub(super) fn of_millis(times: impl IntoIterator<Item = u64>) -> Self {
        let tick = |time| TimedTick {
            phases: [0, 0, 0, 0, time * 1_000_000, 0, 0],
            ..TimedTick::default()
        };
        Self { ticks: times.into_iter().map(tick).collect(), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_given_up_only_when_its_p99_is_lost() {
        let give_up = GiveUp { warmup: 100, budget: 1 };
        // Of 5,000 ticks, 50 may be slow.
        assert_eq!(give_up.after_slow_ticks(5099), 51);
        assert_eq!(give_up.after_slow_ticks(199), SLOW_TICKS_TO_SEE);
    }
}
