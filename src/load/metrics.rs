//! The numbers of a report by name. A metric's name is its path in the JSON output.

use serde_json::Value;

use super::capacity::Search;
use super::report::{Named, Report};
use super::stats::Spread;
use super::timed::phase_names;
use super::traffic::{Audience, Flow, Traffic};
use super::units::Unit;
use crate::import::InputError;

#[derive(Clone, Debug)]
pub(super) struct Metric {
    /// A group's name may hold dots, so the parts are kept apart.
    path: Vec<String>,
}

impl Metric {
    /// One whose parts hold no dot.
    pub(super) fn named(name: &str) -> Self {
        Self { path: name.split('.').map(String::from).collect() }
    }

    /// Every metric that a test of these groups can have.
    pub(super) fn all<'a>(groups: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let audience = Audience { radius_only: Some(Flow::default()), ..Audience::default() };
        let audience = Audience { saving_vs_radius: Some(0.0), ..audience };
        let groups = Named(groups.map(|name| (name.into(), audience.clone())).collect());
        let mut full = Report {
            set_size: Some(Spread::default()),
            traffic: Some(Traffic { groups, all: audience, ..Traffic::default() }),
            capacity_search: Some(Search::default()),
            ..Report::default()
        };
        full.pace.phase_ms.0 = phase_names().map(|it| (it.into(), Spread::default())).collect();
        let mut metrics = Vec::new();
        collect(&full.to_json(), &mut Vec::new(), &mut metrics);
        metrics
    }

    /// The one of `metrics` that a user named. `error` gives a cause its place.
    pub(super) fn choose(
        name: &str,
        metrics: &[Self],
        error: impl Fn(String) -> InputError,
    ) -> Result<Self, InputError> {
        let name = name.trim();
        // `p(99)` is how k6 spells it.
        let plain = name.strip_suffix(')').and_then(|name| name.rsplit_once("p("));
        let plain = plain.map_or(name.into(), |(start, percent)| format!("{start}p{percent}"));
        metrics.iter().find(|metric| metric.name() == plain).cloned().ok_or_else(|| {
            let error = error(format!("`{name}` is not a metric"));
            let names = || metrics.iter().map(Self::name);
            match names().find(|it| it.starts_with(&format!("{name}."))) {
                Some(part) => error.with_help(format!("name one of its figures, such as `{part}`")),
                None => error.suggesting(name, names()),
            }
        })
    }

    pub(super) fn name(&self) -> String {
        self.path.join(".")
    }

    /// `None` if it has no samples.
    pub(super) fn value(&self, report: &Value) -> Option<f64> {
        self.number(report)?.as_f64()
    }

    /// The number with every digit that it has.
    pub(super) fn number<'a>(&self, report: &'a Value) -> Option<&'a Value> {
        self.path.iter().try_fold(report, |value, key| value.get(key)).filter(|it| it.is_number())
    }

    /// The names of fields end in their units.
    pub(super) fn unit(&self) -> Unit {
        let is_of_group = self.path.get(1).is_some_and(|key| key == "groups");
        let keys = &self.path[if is_of_group { 3 } else { 0 }..];
        let has = |end: &str| keys.iter().any(|key| key.ends_with(end));
        match () {
            () if has("_ms") || self.path == ["worst_tick", "ms"] => Unit::Milliseconds,
            () if has("bytes_per_s") => Unit::BytesPerSecond,
            () if has("bytes") => Unit::Bytes,
            () if ["share", "noise", "_vs_radius", "_vs_all"].into_iter().any(has) => Unit::Share,
            () => Unit::Count,
        }
    }
}

fn collect(value: &Value, path: &mut Vec<String>, metrics: &mut Vec<Metric>) {
    match value {
        Value::Number(_) | Value::Null => metrics.push(Metric { path: path.clone() }),
        Value::Object(fields) => {
            for (key, field) in fields {
                let is_no_result = ["workload", "machine", "hash", "baseline"].contains(&&**key);
                if !(path.is_empty() && is_no_result) {
                    path.push(key.clone());
                    collect(field, path, metrics);
                    path.pop();
                }
            }
        }
        _ => {}
    }
}
