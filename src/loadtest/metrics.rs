//! The numbers of a result by name. A metric's name is its path in the JSON output, so a field that
//! is added to a result is a metric at once: for thresholds, the CSV file and a sweep's columns.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Number, Value};

use super::units::Unit;
use crate::input::InputError;

/// The fields that say what was run, and not what came of it.
const NOT_MEASURED: [&str; 4] = ["workload", "machine", "hash", "baseline"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Metric {
    /// A group's name may hold dots, so the parts are kept apart.
    path: Vec<String>,
}

impl Metric {
    /// One whose parts hold no dot.
    pub(super) fn named(name: &str) -> Self {
        Self { path: name.split('.').map(String::from).collect() }
    }

    pub(crate) fn name(&self) -> String {
        self.path.join(".")
    }

    /// Whether it comes from the run that counts traffic.
    pub(super) fn is_counted(&self) -> bool {
        ["traffic", "set_size"].contains(&&*self.path[0])
    }

    pub(super) fn needs_radius(&self) -> bool {
        self.has_key(&["radius_only", "saving_vs_radius"])
    }

    pub(super) fn has_key(&self, names: &[&str]) -> bool {
        self.keys().iter().any(|key| names.contains(&&**key))
    }

    /// Its parts after any group's name.
    fn keys(&self) -> &[String] {
        let is_of_group = self.path.get(1).is_some_and(|key| key == "groups");
        &self.path[if is_of_group { 3 } else { 0 }..]
    }

    /// The names of fields end in their units.
    pub(crate) fn unit(&self) -> Unit {
        let has = |end: &str| self.keys().iter().any(|key| key.ends_with(end));
        match () {
            () if has("_ms") || self.path == ["worst_tick", "ms"] => Unit::Milliseconds,
            () if has("bytes_per_s") => Unit::BytesPerSecond,
            () if has("bytes") || has("bytes_per_tick") => Unit::Bytes,
            () if ["share", "noise", "_vs_radius", "_vs_all"].into_iter().any(has) => Unit::Share,
            () => Unit::Count,
        }
    }
}

/// Metrics in the order of their fields. One with no samples has no number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics(IndexMap<Metric, Option<Number>>);

impl Metrics {
    pub(crate) fn of(result: &impl Serialize) -> Self {
        Self::read(&serde_json::json!(result))
    }

    pub(super) fn read(saved: &Value) -> Self {
        let mut metrics = Self::default();
        metrics.collect(saved, &[]);
        metrics
    }

    fn collect(&mut self, value: &Value, path: &[String]) {
        if value.is_number() || value.is_null() {
            self.0.insert(Metric { path: path.into() }, value.as_number().cloned());
        }
        for (key, field) in value.as_object().into_iter().flatten() {
            if !(path.is_empty() && NOT_MEASURED.contains(&&**key)) {
                self.collect(field, &[path, std::slice::from_ref(key)].concat());
            }
        }
    }

    /// Those that have samples.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&Metric, &Number)> {
        self.0.iter().filter_map(|(metric, number)| Some((metric, number.as_ref()?)))
    }

    /// The number with every digit that it has.
    pub(super) fn number(&self, metric: &Metric) -> Option<&Number> {
        self.0.get(metric)?.as_ref()
    }

    pub(super) fn value(&self, metric: &Metric) -> Option<f64> {
        self.number(metric)?.as_f64()
    }

    /// Whether it, or what it is a part of, is known to have no samples.
    pub(super) fn is_without_samples(&self, metric: &Metric) -> bool {
        self.0.iter().any(|(it, number)| number.is_none() && metric.path.starts_with(&it.path))
    }

    /// The one that a user named. `error` gives a cause its place.
    pub(super) fn choose(
        &self,
        name: &str,
        error: impl Fn(String) -> InputError,
    ) -> Result<Metric, InputError> {
        let name = name.trim();
        // `p(99)` is how k6 spells it.
        let plain = name.strip_suffix(')').and_then(|name| name.rsplit_once("p("));
        let plain = plain.map_or(name.into(), |(start, percent)| format!("{start}p{percent}"));
        self.0.keys().find(|metric| metric.name() == plain).cloned().ok_or_else(|| {
            let error = error(format!("`{name}` is not a metric"));
            let names = || self.0.keys().map(Metric::name);
            match names().find(|it| it.starts_with(&format!("{name}."))) {
                Some(part) => error.with_help(format!("name one of its figures, such as `{part}`")),
                None => error.suggesting(name, names()),
            }
        })
    }
}
