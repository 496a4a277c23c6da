//! Comparing with a saved result, and telling change from noise.
//!
//! The ticks of one run share its luck, so only whole runs count as samples. Noise scales with
//! what it disturbs, so the test is Student's on logarithms, with the variance of both sides
//! pooled: one side may then have a single run.

use std::path::Path;

use serde::Serialize;

use super::metrics::Metric;
use super::saved::{FORMAT, SavedResult};
use super::units::Unit;
use crate::input::{InputError, Source};

const MAX_FILE_BYTES: u64 = 512 << 20;
/// Student's t for 95%, both tails, from 1 degree of freedom. The last serves for any more.
const T_95: [f64; 20] = [
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160,
    2.145, 2.131, 2.120, 2.110, 2.101, 2.093, 2.086,
];
/// Peak memory has one sample a side, and moves by about this much with the threads' timing.
const MEMORY_NOISE: f64 = 0.05;
const MEMORY_NOISE_BYTES: f64 = 2e6;

const TIMES: [&str; 3] = ["tick_ms.p50", "tick_ms.p99", "visibility_ms.p50"];
const EXACT: [&str; 3] =
    ["per_tick.pairs", "traffic.client_bytes_per_s.p99", "traffic.server_bytes_per_s.mean"];

/// A saved result.
#[derive(Clone, Debug)]
pub(crate) struct Baseline {
    file: String,
    saved: SavedResult,
    tolerance: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct BaselineCheck {
    pub file: String,
    pub tolerance: f64,
    /// The conditions that are not the same.
    pub differs_in: Vec<&'static str>,
    pub changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Change {
    pub metric: &'static str,
    pub before: f64,
    pub now: f64,
    /// 0.1 is a tenth more than before. `None` if it has grown from 0.
    pub change: Option<f64>,
    /// The change that noise alone can explain.
    pub noise: f64,
    pub verdict: Trend,
    /// Worse by more than the noise and the tolerance together.
    pub regressed: bool,
    #[serde(skip)]
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Trend {
    Same,
    Noise,
    Better,
    Worse,
}

impl Baseline {
    pub(crate) fn read(path: &Path, tolerance: f64) -> Result<Self, InputError> {
        let source = Source::read(path, MAX_FILE_BYTES)?;
        let refuse = |cause: &str| {
            InputError::new(format!("the baseline {cause}"))
                .in_file(source.name())
                .with_help("`layersim bench SCENARIO --save FILE` writes one")
        };
        let json = serde_json::from_str(source.text())
            .map_err(|error| refuse(&format!("is not JSON: {error}")))?;
        let saved = SavedResult::read(&json)
            .ok_or_else(|| refuse(&format!("does not have the format `{FORMAT}`")))?;
        let unreadable = |name: &&str| saved.repeats(name).is_none();
        let repeated = if saved.has_capacity { &["capacity"][..] } else { &TIMES };
        if let Some(name) = repeated.iter().copied().find(unreadable) {
            return Err(refuse(&format!("lacks a number for `{name}` in each of its runs")));
        }
        // A figure may be null, but one that is missing or a text would go uncompared unseen.
        let is_lost = |name: &&str| {
            !saved.metrics.is_without_samples(&Metric::named(name))
                && saved.value(name).is_none_or(|value| value < 0.0)
        };
        match EXACT.into_iter().chain(["peak_memory_bytes"]).find(is_lost) {
            Some(name) => Err(refuse(&format!("lacks a number for `{name}`"))),
            None => Ok(Self { file: source.name().into(), saved, tolerance }),
        }
    }

    /// Refuses a test that could not be compared, before it takes its time.
    pub(super) fn check(&self, capacity: bool, runs: usize) -> Result<(), InputError> {
        let saved_runs = self.saved.repeats(if capacity { "capacity" } else { TIMES[0] });
        let cause = match (self.saved.has_capacity, capacity) {
            (true, false) => "the baseline is a capacity search; add --capacity",
            (false, true) => "the baseline has no capacity; save one with --capacity",
            _ if saved_runs.map_or(0, |it| it.len()) + runs < 3 => {
                "one run on each side cannot tell change from noise; try --runs 5"
            }
            _ => return Ok(()),
        };
        Err(InputError::new(cause).in_file(&self.file))
    }

    pub(super) fn compare(&self, result: &SavedResult) -> BaselineCheck {
        let once = |name: &str| self.saved.value(name).zip(result.value(name));
        let repeated = |name: &'static str| {
            let (before, now) = (self.saved.repeats(name)?, result.repeats(name)?);
            Some(self.change(name, (centre(&before), centre(&now)), noise(&before, &now)))
        };
        let changes = if self.saved.has_capacity {
            // The other figures are those of whatever population each search ended on.
            let noise = repeated("capacity").map(|it| it.noise.max(super::capacity::RESOLUTION));
            Vec::from_iter(
                once("capacity").zip(noise).map(|it| self.change("capacity", it.0, it.1)),
            )
        } else {
            let memory = once("peak_memory_bytes").map(|sizes| {
                let noise = MEMORY_NOISE.max(MEMORY_NOISE_BYTES / sizes.0.max(1.0));
                self.change("peak_memory_bytes", sizes, noise)
            });
            let exact = EXACT.into_iter().filter_map(|it| Some(self.change(it, once(it)?, 0.0)));
            TIMES.into_iter().filter_map(repeated).chain(memory).chain(exact).collect()
        };
        let is_searched = |label: &str| self.saved.has_capacity && label == "population";
        let differs = self.saved.differences(result).filter(|label| !is_searched(label));
        BaselineCheck {
            file: self.file.clone(),
            tolerance: self.tolerance,
            differs_in: differs.collect(),
            changes,
        }
    }

    fn change(&self, metric: &'static str, (before, now): (f64, f64), noise: f64) -> Change {
        let worsening = if metric == "capacity" { before / now } else { now / before };
        let verdict = match worsening {
            _ if before == now => Trend::Same,
            ratio if ratio > 1.0 + noise => Trend::Worse,
            ratio if ratio < 1.0 / (1.0 + noise) => Trend::Better,
            _ => Trend::Noise,
        };
        Change {
            metric,
            before,
            now,
            change: if before == now {
                Some(0.0)
            } else {
                (before > 0.0).then(|| now / before - 1.0)
            },
            noise,
            verdict,
            regressed: worsening > (1.0 + noise) * (1.0 + self.tolerance),
            unit: Metric::named(metric).unit(),
        }
    }
}

fn logarithms(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().map(|value| value.max(1e-6).ln())
}

/// The geometric mean.
fn centre(values: &[f64]) -> f64 {
    (logarithms(values).sum::<f64>() / values.len() as f64).exp()
}

/// Half the 95% interval of the ratio of the two centres, as a share.
fn noise(before: &[f64], now: &[f64]) -> f64 {
    let squares = |values: &[f64]| {
        let mean = centre(values).ln();
        logarithms(values).map(|value| (value - mean).powi(2)).sum::<f64>()
    };
    let freedom = (before.len() + now.len() - 2).max(1);
    let variance = (squares(before) + squares(now)) / freedom as f64;
    let error = (variance * (1.0 / before.len() as f64 + 1.0 / now.len() as f64)).sqrt();
    (T_95[freedom.min(T_95.len()) - 1] * error).exp_m1()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::measurement::Measurement;
    use super::*;

    /// A run for each time, all of whose ticks take it.
    fn runs(times: &[u64]) -> SavedResult {
        SavedResult::of(&Measurement::of_millis(&times.chunks(1).collect::<Vec<_>>()))
    }

    fn first_change(saved: SavedResult, now: &SavedResult) -> Change {
        Baseline { file: String::new(), saved, tolerance: 0.1 }.compare(now).changes.remove(0)
    }

    fn judge(before: &[u64], now: &[u64]) -> (Trend, bool) {
        let change = first_change(runs(before), &runs(now));
        (change.verdict, change.regressed)
    }

    #[test]
    fn the_same_shift_is_change_on_a_quiet_machine_and_noise_on_a_loud_one() {
        assert_eq!(judge(&[99, 100, 101], &[129, 130, 131]), (Trend::Worse, true));
        assert_eq!(judge(&[70, 100, 140], &[90, 130, 185]), (Trend::Noise, false));
        assert_eq!(judge(&[129, 130, 131], &[99, 100, 101]), (Trend::Better, false));
        assert_eq!(judge(&[100], &[148, 150, 152]), (Trend::Worse, true));
    }

    #[test]
    fn a_real_change_within_the_tolerance_passes() {
        assert_eq!(judge(&[99, 100, 101], &[107, 108, 109]), (Trend::Worse, false));
        assert_eq!(judge(&[99, 100, 101], &[99, 100, 101]), (Trend::Same, false));
    }

    #[test]
    fn the_interval_is_students() {
        // Logarithms 0, 1, 2 on each side: variance 1, and 4 degrees of freedom.
        let side = [0f64, 1.0, 2.0].map(f64::exp);
        assert!((noise(&side, &side).ln_1p() - 2.776 * (2f64 / 3.0).sqrt()).abs() < 1e-9);
    }

    #[test]
    fn less_capacity_is_worse() {
        let found = |n: u64| {
            let search = json!({ "answers": [n - 9, n, n] });
            SavedResult::of(&json!({ "format": FORMAT, "capacity": n, "capacity_search": search }))
        };
        let verdicts = [500, 990, 2000].map(|now| first_change(found(1000), &found(now)));
        let expected = [(Trend::Worse, true), (Trend::Noise, false), (Trend::Better, false)];
        assert_eq!(verdicts.map(|it| (it.verdict, it.regressed)), expected);
    }
}
