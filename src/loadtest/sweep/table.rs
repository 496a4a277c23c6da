//! A sweep's points as one table.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Number;

use super::journal::{Entry, Header};
use crate::input::InputError;
use crate::loadtest::machine::Machine;
use crate::loadtest::measurement::Measurement;
use crate::loadtest::metrics::Metric;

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
/// Exact too, and only for a scenario with a budget of bytes.
const WITH_BUDGET: [(&str, &str); 2] =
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
}

pub(crate) struct Row {
    /// A value for each axis.
    pub coordinates: Vec<String>,
    pub hash: Option<String>,
    /// One for each column.
    pub figures: Vec<Option<Number>>,
    pub machine: Option<Machine>,
    pub broken_thresholds: Vec<String>,
    pub error: Option<String>,
}

pub(crate) struct SweepTable {
    pub name: String,
    pub axes: Vec<String>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
    /// Each point that could not run, with the cause.
    pub errors: Vec<String>,
}

fn columns(header: &Header, has_budget: bool, extra: &[String]) -> Result<Vec<Column>, InputError> {
    let usual =
        EXACT.into_iter().chain(WITH_BUDGET.into_iter().filter(|_| has_budget)).chain(MEASURED);
    let mut columns: Vec<_> = usual
        .map(|(name, label)| Column { metric: Metric::named(name), label: label.into() })
        .collect();
    let metrics = Measurement::possible_metrics(header.groups.iter().map(String::as_str));
    for name in extra {
        let metric = metrics.choose(name, |cause| InputError::new(format!("--column: {cause}")))?;
        match columns.iter_mut().find(|column| column.metric == metric) {
            Some(column) => column.label = metric.name(),
            None => columns.push(Column { label: metric.name(), metric }),
        }
    }
    Ok(columns)
}

impl SweepResults {
    /// All points are of one scenario, so the first that has traffic tells.
    fn has_budget(&self) -> bool {
        let entries = self.entries.values().filter_map(|it| serde_json::from_str::<Entry>(it).ok());
        let first = entries.map(|it| it.result()).find(|it| it.value("traffic.clients").is_some());
        first.is_some_and(|result| result.value("traffic.bytes_per_tick").is_some())
    }

    /// The usual columns, and the metrics named in `extra`.
    pub(crate) fn table(&self, extra: &[String]) -> anyhow::Result<SweepTable> {
        let (grid, columns) = (&self.header.grid, columns(&self.header, self.has_budget(), extra)?);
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
        Ok(SweepTable { name: self.header.name.clone(), axes, columns, rows, warnings, errors })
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
