//! A sweep's points as one table.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Number;

use super::journal::{Entry, Header};
use crate::input::InputError;
use crate::loadtest::machine::Machine;
use crate::loadtest::measurement::Measurement;
use crate::loadtest::metrics::Metric;
use crate::loadtest::threshold::Threshold;

/// The same on any machine, unless a search for the capacity chose the population. Those with a
/// short name are shown in a terminal too.
const EXACT: [(&str, &str); 15] = [
    ("entities", "entities"),
    ("per_tick.pairs", ""),
    ("per_tick.enters", ""),
    ("per_tick.leaves", ""),
    ("set_size.mean", "mean set"),
    ("set_size.p99", ""),
    ("set_size.max", ""),
    ("traffic.clients", ""),
    ("traffic.client_messages_per_s.p99", ""),
    ("traffic.client_bytes_per_s.p50", ""),
    ("traffic.client_bytes_per_s.p99", "client p99"),
    ("traffic.client_bytes_per_s.max", ""),
    ("traffic.server_bytes_per_s.mean", "server"),
    ("traffic.saving_vs_radius", "sight saves"),
    ("traffic.saving_vs_all", ""),
];
/// Exact too, and only where a budget of bytes or a send rate can make messages wait.
const WITH_LAG: [(&str, &str); 2] =
    [("traffic.staleness_ms.p99", "stale p99"), ("traffic.enter_delay_ms.p99", "")];
const MEASURED: [(&str, &str); 10] = [
    ("tick_ms.p50", "tick p50"),
    ("tick_ms.p95", ""),
    ("tick_ms.p99", "tick p99"),
    ("tick_ms.max", ""),
    ("visibility_ms.p50", ""),
    ("visibility_ms.p99", ""),
    ("over_budget.ticks", ""),
    ("peak_memory_bytes", "memory"),
    ("capacity", "capacity"),
    ("capacity_search.noise", "noise"),
];

/// The points that have run.
pub(crate) struct SweepResults {
    pub(super) header: Header,
    pub(super) entries: BTreeMap<usize, String>,
    pub(super) warnings: Vec<String>,
}

pub(crate) struct Column {
    pub metric: Metric,
    /// Empty if it is left out in a terminal.
    pub label: String,
    /// The first `--require` that names it, counted from 0.
    pub required_by: Option<usize>,
}

pub(crate) struct Row {
    /// A value for each axis.
    pub coordinates: Vec<String>,
    pub hash: Option<String>,
    /// One for each column.
    pub figures: Vec<Option<Number>>,
    pub machine: Option<Machine>,
    pub scaled_tracks: Vec<String>,
    pub limited_by: Option<String>,
    pub broken_thresholds: Vec<String>,
    pub error: Option<String>,
}

pub(crate) struct SweepTable {
    pub name: String,
    pub axes: Vec<String>,
    pub columns: Vec<Column>,
    /// Each `--require`.
    pub required: Vec<String>,
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    /// Each point that could not run, with the cause.
    pub errors: Vec<String>,
}

fn columns(header: &Header, has_lag: bool, extra: &[String]) -> Result<Vec<Column>, InputError> {
    let usual = EXACT.into_iter().chain(WITH_LAG.into_iter().filter(|_| has_lag)).chain(MEASURED);
    let column = |(name, label): (_, &str)| Column {
        metric: Metric::named(name),
        label: label.into(),
        required_by: None,
    };
    let mut columns: Vec<_> = usual.map(column).collect();
    let metrics = Measurement::possible_metrics(header.groups.iter().map(String::as_str));
    for name in extra {
        let metric = metrics.choose(name, |cause| InputError::new(format!("--column: {cause}")))?;
        let label = metric.name();
        column_of(&mut columns, metric).label = label;
    }
    for (index, text) in header.test.required.iter().enumerate() {
        let metric = Threshold::parse(text, &metrics, InputError::new)?.metric;
        column_of(&mut columns, metric).required_by.get_or_insert(index);
    }
    Ok(columns)
}

/// Adds it if it is new.
fn column_of(columns: &mut Vec<Column>, metric: Metric) -> &mut Column {
    let index = columns.iter().position(|column| column.metric == metric).unwrap_or_else(|| {
        columns.push(Column { metric, label: String::new(), required_by: None });
        columns.len() - 1
    });
    &mut columns[index]
}

impl SweepResults {
    /// Points of one scenario differ in this only if `--set` changes their traffic.
    fn has_lag(&self) -> bool {
        let can_differ = self.header.grid.settings.iter().any(|it| it.key.starts_with("traffic."));
        let entries = self.entries.values().filter_map(|it| serde_json::from_str::<Entry>(it).ok());
        let counted =
            entries.map(|it| it.result()).filter(|it| it.value("traffic.clients").is_some());
        let mut telling = counted.take(if can_differ { usize::MAX } else { 1 });
        let figures = ["traffic.bytes_per_tick", "traffic.staleness_ms.max"];
        telling.any(|result| figures.iter().any(|name| result.value(name).is_some()))
    }

    /// The usual columns, and the metrics named in `extra`.
    pub(crate) fn table(&self, extra: &[String]) -> anyhow::Result<SweepTable> {
        let (grid, columns) = (&self.header.grid, columns(&self.header, self.has_lag(), extra)?);
        let (mut rows, mut errors, mut warnings) = (Vec::new(), Vec::new(), self.warnings.clone());
        let (mut machines, mut said) = (BTreeSet::new(), BTreeSet::new());
        for (&point, text) in &self.entries {
            let entry: Entry = serde_json::from_str(text)?;
            let (result, error) = (entry.result(), entry.error);
            said.extend(result.warnings);
            errors.extend(error.iter().map(|error| format!("{}: {error}", grid.describe(point))));
            if let Some(Machine { cpu, threads, simd, build, layersim }) = &result.machine {
                machines.insert(format!("{cpu}, {threads}, {simd}, {build}, {layersim}"));
            }
            rows.push(Row {
                coordinates: grid.coordinates(point).into_iter().map(|(_, value)| value).collect(),
                hash: result.hash,
                figures: columns
                    .iter()
                    .map(|it| result.metrics.number(&it.metric).cloned())
                    .collect(),
                machine: result.machine,
                scaled_tracks: result.scaled_tracks,
                limited_by: result.limited_by,
                broken_thresholds: result.broken_thresholds,
                error,
            });
        }
        warnings.extend(said);
        if machines.len() > 1 {
            let machines = Vec::from_iter(machines).join("; ");
            warnings.push(format!("the times come from unlike machines: {machines}"));
        }
        let axes = grid.coordinates(0).into_iter().map(|(name, _)| name).collect();
        let (name, required) = (self.header.name.clone(), self.header.test.required.clone());
        Ok(SweepTable { name, axes, columns, required, rows, warnings, errors })
    }
}

impl Row {
    pub(crate) fn passed(&self) -> bool {
        self.broken_thresholds.is_empty() && self.error.is_none()
    }
}

impl SweepTable {
    pub(crate) fn passed(&self) -> bool {
        self.rows.iter().all(Row::passed)
    }
}
