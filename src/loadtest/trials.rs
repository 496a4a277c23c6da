//! The trials of a search for the capacity: one population, held to every limit.

use rustc_hash::FxHashMap;

use super::capacity::Trial;
use super::measurement::Measurement;
use super::metrics::Metrics;
use super::pace::Schedule;
use super::subject::Subject;
use super::threshold::{Threshold, ThresholdCheck};
use super::timed::{self, GiveUp, OnTick, TimedRun};
use super::traffic::{self, CountedRun};
use super::units::count;
use crate::Simd;
use crate::sim::SimError;

pub(super) struct Trials<'a> {
    /// With the file's proportions, which rounding at a small size would spoil.
    pub unscaled: Subject,
    pub scale: &'a [&'a str],
    pub schedule: Schedule,
    pub simd: Option<Simd>,
    pub required: &'a [Threshold],
    /// By population: the last run that fitted.
    pub fitting: FxHashMap<u64, TimedRun>,
    /// By population: the checks of a trial that counted traffic. Another would count the same.
    pub counted: FxHashMap<u64, Vec<ThresholdCheck>>,
}

impl Trials<'_> {
    pub(super) fn run(&mut self, population: u64, progress: OnTick<'_>) -> anyhow::Result<Trial> {
        let stopped = |limit| Trial { population, limit: Some(limit), ..Trial::default() };
        let mut subject = self.unscaled.clone();
        subject.scenario = match subject.scenario.with_entities(population, self.scale) {
            Ok(scenario) => scenario,
            Err(error) => return Ok(stopped(error.message().into())),
        };
        let Schedule { warmup, budget, .. } = self.schedule;
        let (stage, give_up) = (format!("trying {}", count(population)), GiveUp { warmup, budget });
        let run = match timed::run(&subject, self.simd, Some(give_up), (&stage, progress)) {
            Err(error) if is_limit(&error) => return Ok(stopped(error.to_string())),
            run => run?,
        };
        let stopped_early = run.ticks.len() as u64 <= subject.ticks();
        let result = Measurement::of_runs(std::slice::from_ref(&run), self.schedule)?;
        let times = result.pace.tick_ms;
        let mut required = self.judge(&result);
        let keeps_budget = !stopped_early && times.p99 <= result.pace.budget_ms;
        if !stopped_early && self.required.iter().any(|it| it.metric.is_counted()) {
            if !self.counted.contains_key(&population) {
                let wants_radius = self.required.iter().any(|it| it.metric.needs_radius());
                let stage = format!("counting the traffic of {}", count(population));
                let CountedRun { set_size, traffic, .. } =
                    traffic::count(&subject, warmup, wants_radius, (&stage, progress))?;
                let checks = self.judge(&Measurement { set_size, traffic, ..result });
                self.counted.insert(population, checks);
            }
            for (index, _) in self.required.iter().enumerate().filter(|it| it.1.metric.is_counted())
            {
                required[index] = self.counted[&population][index].clone();
            }
        }
        let fits = keeps_budget && required.iter().all(|check| check.passed);
        if fits {
            self.fitting.insert(population, run);
        }
        let (p50_ms, p99_ms) = (Some(times.p50), Some(times.p99));
        Ok(Trial { population, p50_ms, p99_ms, fits, stopped_early, limit: None, required })
    }

    /// No samples break nothing, since a small population may have no client or no pair.
    fn judge(&self, result: &Measurement) -> Vec<ThresholdCheck> {
        let metrics = Metrics::of(result);
        let checks = self.required.iter().map(|threshold| threshold.judge(&metrics));
        checks.map(|it| ThresholdCheck { passed: it.passed || it.value.is_none(), ..it }).collect()
    }
}

/// Whether a smaller population might run.
fn is_limit(error: &anyhow::Error) -> bool {
    use SimError::{NoRoom, TooManyEntities, TooManyPairs};
    matches!(
        error.downcast_ref(),
        Some(NoRoom { .. } | TooManyEntities { .. } | TooManyPairs { .. })
    )
}
