//! Reading a saved result of the format `layersim-bench-1`, whichever release wrote it.
//!
//! It may lack metrics that came later, or have some that this release does not know, so it is
//! never read as a live result.

use serde::Deserialize;
use serde_json::Value;

use super::machine::Machine;
use super::metrics::{Metric, Metrics};

/// Marks a saved result. Its number changes only if a field changes its meaning.
pub(super) const FORMAT: &str = "layersim-bench-1";
/// What should be the same in two results that are compared.
const CONDITIONS: [(&str, &str); 13] = [
    ("/workload/fingerprint", "scenario or map"),
    ("/workload/seed", "seed"),
    ("/workload/ticks", "last tick"),
    ("/workload/warmup", "warm-up"),
    ("/workload/groups", "population"),
    ("/workload/settings", "--set"),
    ("/budget_ms", "budget"),
    ("/capacity_search/required", "--require"),
    ("/traffic/message_bytes", "message sizes"),
    ("/machine/cpu", "CPU"),
    ("/machine/threads", "threads"),
    ("/machine/simd", "SIMD level"),
    ("/machine/build", "build"),
];

#[derive(Clone, Debug, Default)]
pub(super) struct SavedResult {
    pub metrics: Metrics,
    pub has_capacity: bool,
    pub limited_by: Option<String>,
    pub workload: Option<SavedWorkload>,
    pub machine: Option<Machine>,
    pub hash: Option<String>,
    pub broken_thresholds: Vec<String>,
    pub warnings: Vec<String>,
    pub scaled_tracks: Vec<String>,
    each_run: Vec<Metrics>,
    each_search: Option<Vec<f64>>,
    /// One text for each, in a form that is equal for equal values.
    conditions: [Option<String>; CONDITIONS.len()],
}

/// What tells the points of a sweep apart.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct SavedWorkload {
    pub fingerprint: String,
    pub seed: u64,
    pub ticks: u64,
    pub settings: Vec<String>,
}

impl SavedResult {
    /// `None` if it has another format.
    pub(super) fn read(json: &Value) -> Option<Self> {
        let list = |key: &str| json[key].as_array().into_iter().flatten();
        let text = |value: &Value| value.as_str().map(String::from);
        let broken = list("thresholds").filter(|it| it["passed"] != true);
        (json["format"] == FORMAT).then(|| Self {
            metrics: Metrics::read(json),
            has_capacity: !json["capacity"].is_null(),
            limited_by: text(&json["capacity_search"]["limited_by"]),
            workload: Deserialize::deserialize(&json["workload"]).ok(),
            machine: Deserialize::deserialize(&json["machine"]).ok(),
            hash: text(&json["hash"]),
            broken_thresholds: broken
                .map(|it| text(&it["threshold"]).unwrap_or_default())
                .collect(),
            warnings: list("warnings").filter_map(text).collect(),
            scaled_tracks: Deserialize::deserialize(&json["workload"]["scaled_tracks"])
                .unwrap_or_default(),
            each_run: list("each_run").map(Metrics::read).collect(),
            each_search: Deserialize::deserialize(&json["capacity_search"]["answers"]).ok(),
            conditions: CONDITIONS.map(|(at, _)| {
                // An empty list is what an earlier release did not write at all.
                let value = json.pointer(at).filter(|it| !it.as_array().is_some_and(Vec::is_empty));
                value.map(|it| plain(it).to_string())
            }),
        })
    }

    /// A live result as it would be read back.
    pub(super) fn of(result: &impl serde::Serialize) -> Self {
        Self::read(&serde_json::json!(result)).unwrap_or_default()
    }

    pub(super) fn value(&self, name: &str) -> Option<f64> {
        self.metrics.value(&Metric::named(name))
    }

    /// The figure of each run, or of each search.
    pub(super) fn repeats(&self, name: &str) -> Option<Vec<f64>> {
        let values: Option<Vec<f64>> = if name == "capacity" {
            self.value(name).and(self.each_search.clone())
        } else {
            self.each_run.iter().map(|run| run.value(&Metric::named(name))).collect()
        };
        values.filter(|values| !values.is_empty() && values.iter().all(|&value| value >= 0.0))
    }

    /// The conditions that are not the same.
    pub(super) fn differences(&self, other: &Self) -> impl Iterator<Item = &'static str> {
        let pairs = CONDITIONS.into_iter().zip(self.conditions.iter().zip(&other.conditions));
        pairs.filter(|(_, (ours, theirs))| ours != theirs).map(|((_, label), _)| label)
    }
}

/// Tools that rewrite JSON turn 50.0 into 50 and back, and sort keys.
fn plain(value: &Value) -> Value {
    let Value::Object(fields) = value else {
        return value.as_f64().map_or_else(|| value.clone(), Value::from);
    };
    let mut plain: Value = fields.iter().map(|(key, it)| (key.clone(), plain(it))).collect();
    plain.sort_all_objects();
    plain
}
