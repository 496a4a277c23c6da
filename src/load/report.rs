//! The one result that every output is made from. Serialised, it is the JSON output.

use serde::{Serialize, Serializer};

use super::baseline::Comparison;
use super::capacity::Search;
use super::machine::Machine;
use super::pace::{Pace, Schedule};
use super::stats::Spread;
use super::threshold::Verdict;
use super::timed::{Run, Tick, phase_names};
use super::traffic::Traffic;
use super::units::millis;

/// Marks a saved result. Its number changes only if a field changes its meaning.
pub(super) const FORMAT: &str = "layersim-bench-1";

#[derive(Debug, Default, Serialize)]
pub(crate) struct Report {
    pub(super) format: &'static str,
    /// No threshold is broken, and nothing has regressed.
    pub(crate) passed: bool,
    pub(super) workload: Workload,
    pub(super) machine: Machine,
    /// Living at the end.
    pub(super) entities: u64,
    pub(super) peak_entities: u64,
    #[serde(flatten)]
    pub(super) pace: Pace,
    pub(super) peak_memory_bytes: Option<u64>,
    /// Means over the measured ticks.
    pub(super) per_tick: Sets,
    /// Over every watcher on every measured tick.
    pub(super) set_size: Option<Spread>,
    pub(super) failed_expectations: u64,
    pub(super) hash: Option<String>,
    pub(super) traffic: Option<Traffic>,
    pub(super) capacity: Option<u64>,
    pub(super) capacity_search: Option<Search>,
    pub(super) thresholds: Vec<Verdict>,
    pub(super) baseline: Option<Comparison>,
    pub(crate) warnings: Vec<String>,
    pub(super) series: Series,
}

/// What was run.
#[derive(Debug, Default, Serialize)]
pub(super) struct Workload {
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
    pub groups: Named<u64>,
    /// Each `--set`.
    pub settings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Sets {
    pub pairs: f64,
    pub enters: f64,
    pub leaves: f64,
}

/// A value for each tick from 0, the warm-up included, of the run that had the worst tick.
#[derive(Debug, Default, Serialize)]
pub(super) struct Series {
    pub tick_ms: Vec<f64>,
    pub phase_ms: Named<Vec<f64>>,
    pub entities: Vec<u64>,
    pub pairs: Vec<u64>,
    pub enters: Vec<u64>,
    pub leaves: Vec<u64>,
    /// Sent to all clients. Empty where it was not counted.
    pub bytes: Vec<u64>,
    pub radius_only_bytes: Vec<u64>,
    pub send_to_all_bytes: Vec<u64>,
}

/// A JSON object that keeps its order.
#[derive(Clone, Debug, Default)]
pub(super) struct Named<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Report {
    /// All that follows from the timed runs. `None` if no tick came after the warm-up.
    pub(super) fn of_runs(runs: &[Run], schedule: Schedule) -> Option<Self> {
        let pace = Pace::new(runs, schedule)?;
        let run = &runs[pace.worst_tick.run - 1];
        let column = |value: fn(&Tick) -> u64| run.ticks.iter().map(value).collect::<Vec<_>>();
        let times = |time: &dyn Fn(&Tick) -> u64| {
            run.ticks.iter().map(|tick| millis(time(tick) as f64)).collect()
        };
        let phases = phase_names().enumerate();
        let series = Series {
            tick_ms: times(&Tick::time),
            phase_ms: Named(
                phases.map(|(n, name)| (name.into(), times(&|it| it.phases[n]))).collect(),
            ),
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
        Some(Self {
            format: FORMAT,
            entities: *series.entities.last()?,
            peak_entities: *series.entities.iter().max()?,
            peak_memory_bytes: runs.iter().filter_map(|run| run.peak_memory).max(),
            per_tick: Sets {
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

    /// A line for each check that failed.
    pub(crate) fn failures(&self) -> impl Iterator<Item = String> {
        let broken = self.thresholds.iter().filter(|it| !it.passed);
        let changes = self.baseline.iter().flat_map(|it| &it.changes).filter(|it| it.regressed);
        let changes = changes.map(|it| {
            let [before, now] = [it.before, it.now].map(|value| it.unit.show(value));
            format!("regression: {} went from {before} to {now}", it.metric)
        });
        broken
            .map(|it| format!("threshold broken: {} ({})", it.threshold, it.measured()))
            .chain(changes)
    }

    /// The report as JSON values, in which metrics are looked up.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("a report has only texts for keys")
    }

    #[cfg(test)]
    pub(super) fn of_millis(runs: &[&[u64]]) -> Self {
        let runs: Vec<Run> = runs.iter().map(|it| Run::of_millis(it.iter().copied())).collect();
        Self::of_runs(&runs, Schedule { warmup: 0, budget: 50_000_000, period: 50_000_000 })
            .unwrap()
    }
}
