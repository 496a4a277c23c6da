//! The one result that every output is made from. Serialised, it is the JSON output.

use anyhow::Context;
use indexmap::IndexMap;
use serde::Serialize;

use super::baseline::BaselineCheck;
use super::capacity::Search;
use super::machine::Machine;
use super::metrics::Metrics;
use super::pace::{Pace, Schedule};
use super::saved::FORMAT;
use super::stats::Spread;
use super::threshold::ThresholdCheck;
use super::timed::{TimedRun, TimedTick, phase_names};
use super::traffic::{Audience, Flow, Lag, Traffic};
use super::units::millis;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Measurement {
    pub format: &'static str,
    /// No threshold is broken, and nothing has regressed.
    pub passed: bool,
    pub workload: Workload,
    pub machine: Machine,
    /// Living at the end.
    pub entities: u64,
    pub peak_entities: u64,
    #[serde(flatten)]
    pub pace: Pace,
    pub peak_memory_bytes: Option<u64>,
    /// Means over the measured ticks.
    pub per_tick: PerTick,
    /// Over every watcher on every measured tick.
    pub set_size: Option<Spread>,
    pub failed_expectations: u64,
    pub hash: Option<String>,
    pub traffic: Option<Traffic>,
    pub capacity: Option<u64>,
    pub capacity_search: Option<Search>,
    pub thresholds: Vec<ThresholdCheck>,
    pub baseline: Option<BaselineCheck>,
    pub warnings: Vec<String>,
    pub series: Series,
}

/// What was run.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Workload {
    pub name: String,
    /// Changes with the scenario's text and its map.
    pub fingerprint: String,
    pub seed: u64,
    /// The last tick.
    pub ticks: u64,
    pub warmup: u64,
    pub tick_rate: f64,
    pub runs: usize,
    /// How many each group spawns.
    pub groups: IndexMap<String, u64>,
    /// Each `--set`.
    pub settings: Vec<String>,
    /// A sentence for each track whose log was multiplied or thinned.
    pub scaled_tracks: Vec<String>,
    /// For a recording: the number that it has for tick 0.
    pub first_recorded_tick: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct PerTick {
    pub pairs: f64,
    pub enters: f64,
    pub leaves: f64,
}

/// A value for each tick from 0, the warm-up included, of the run that had the worst tick.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Series {
    pub tick_ms: Vec<f64>,
    pub phase_ms: IndexMap<String, Vec<f64>>,
    pub entities: Vec<u64>,
    pub pairs: Vec<u64>,
    pub enters: Vec<u64>,
    pub leaves: Vec<u64>,
    /// Sent to all clients. Empty where it was not counted.
    pub bytes: Vec<u64>,
    pub radius_only_bytes: Vec<u64>,
    pub send_to_all_bytes: Vec<u64>,
}

impl Measurement {
    /// All that follows from the timed runs.
    pub(super) fn of_runs(runs: &[TimedRun], schedule: Schedule) -> anyhow::Result<Self> {
        let pace = Pace::new(runs, schedule).context("no tick was measured")?;
        let run = &runs[pace.worst_tick.run - 1];
        let column = |value: fn(&TimedTick) -> u64| run.ticks.iter().map(value).collect::<Vec<_>>();
        let times = |time: &dyn Fn(&TimedTick) -> u64| {
            run.ticks.iter().map(|tick| millis(time(tick) as f64)).collect()
        };
        let phases = phase_names().enumerate();
        let series = Series {
            tick_ms: times(&TimedTick::time),
            phase_ms: phases.map(|(n, name)| (name.into(), times(&|it| it.phases[n]))).collect(),
            entities: column(|tick| tick.entities),
            pairs: column(|tick| tick.pairs),
            enters: column(|tick| tick.enters),
            leaves: column(|tick| tick.leaves),
            ..Series::default()
        };
        let mean = |values: &[u64]| {
            let measured = &values[schedule.warmup as usize..];
            measured.iter().sum::<u64>() as f64 / measured.len() as f64
        };
        Ok(Self {
            format: FORMAT,
            entities: series.entities.last().copied().unwrap_or(0),
            peak_entities: series.entities.iter().copied().max().unwrap_or(0),
            peak_memory_bytes: runs.iter().filter_map(|run| run.peak_memory).max(),
            per_tick: PerTick {
                pairs: mean(&series.pairs),
                enters: mean(&series.enters),
                leaves: mean(&series.leaves),
            },
            failed_expectations: run.failed_expectations,
            warnings: run.warnings.clone(),
            pace,
            series,
            ..Self::default()
        })
    }

    /// Every metric that a test of these groups can have: those of a result that lacks no part.
    pub(super) fn possible_metrics<'a>(groups: impl Iterator<Item = &'a str>) -> Metrics {
        let spread = Some(Spread::default());
        let lag = Some(Lag { staleness_ms: spread, enter_delay_ms: spread });
        let all = Audience { radius_only: Some(Flow::default()), lag, ..Audience::default() };
        let groups = groups.map(|name| (name.into(), all.clone())).collect();
        let phase_ms = phase_names().map(|name| (name.into(), Spread::default())).collect();
        Metrics::of(&Self {
            pace: Pace { phase_ms, ..Pace::default() },
            set_size: Some(Spread::default()),
            traffic: Some(Traffic { groups, all, bytes_per_tick: Some(0), ..Traffic::default() }),
            capacity_search: Some(Search::default()),
            ..Self::default()
        })
    }

    #[cfg(test)]
    pub(super) fn of_millis(runs: &[&[u64]]) -> Self {
        let runs: Vec<TimedRun> =
            runs.iter().map(|it| TimedRun::of_millis(it.iter().copied())).collect();
        Self::of_runs(&runs, Schedule { warmup: 0, budget: 50_000_000, period: 50_000_000 })
            .unwrap()
    }
}
