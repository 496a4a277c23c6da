//! A sweep's points as one table: for a terminal, as CSV and as JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::journal::{Entry, Header};
use crate::import::InputError;
use crate::load::metrics::Metric;
use crate::load::output::{Table, write_csv};
use crate::report::csv_text;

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
const MACHINE: [&str; 5] = ["cpu", "threads", "simd", "build", "layersim"];

/// The points that have run.
pub(crate) struct Results {
    pub(super) header: Header,
    pub(super) entries: BTreeMap<usize, String>,
    pub(super) warnings: Vec<String>,
}

struct Column {
    metric: Metric,
    /// Empty if it is left out in a terminal.
    label: String,
}

struct Row {
    coordinates: Vec<(String, String)>,
    hash: Value,
    figures: Vec<Value>,
    machine: [Value; MACHINE.len()],
    broken: Vec<String>,
    error: Option<String>,
}

pub(crate) struct Summary {
    name: String,
    axes: Vec<String>,
    columns: Vec<Column>,
    rows: Vec<Row>,
    pub warnings: Vec<String>,
    /// Each point that could not run, with the cause.
    pub errors: Vec<String>,
}

fn columns(header: &Header, extra: &[String]) -> Result<Vec<Column>, InputError> {
    let usual = EXACT.into_iter().chain(MEASURED);
    let mut columns: Vec<_> = usual
        .map(|(name, label)| Column { metric: Metric::named(name), label: label.into() })
        .collect();
    let metrics = Metric::all(header.groups.iter().map(String::as_str));
    for name in extra {
        let metric =
            Metric::choose(name, &metrics, |cause| InputError::new(format!("--column: {cause}")))?;
        match columns.iter_mut().find(|column| column.metric.name() == metric.name()) {
            Some(column) => column.label = metric.name(),
            None => columns.push(Column { label: metric.name(), metric }),
        }
    }
    Ok(columns)
}

impl Results {
    /// The usual columns, and the metrics named in `extra`.
    pub(crate) fn summary(&self, extra: &[String]) -> anyhow::Result<Summary> {
        let (grid, columns) = (&self.header.grid, columns(&self.header, extra)?);
        let (mut rows, mut errors, mut warnings) = (Vec::new(), Vec::new(), self.warnings.clone());
        let (mut machines, mut said) = (BTreeSet::new(), BTreeSet::new());
        for (&point, text) in &self.entries {
            let Entry { result, error, .. } = serde_json::from_str(text)?;
            let list = |key: &str| result[key].as_array().into_iter().flatten();
            said.extend(list("warnings").map(cell));
            errors.extend(error.iter().map(|error| format!("{}: {error}", grid.describe(point))));
            let machine = MACHINE.map(|key| result["machine"][key].clone());
            machines.extend(error.is_none().then(|| machine.each_ref().map(cell).join(", ")));
            let figure =
                |column: &Column| column.metric.number(&result).cloned().unwrap_or_default();
            let broken = list("thresholds").filter(|it| it["passed"] != true);
            rows.push(Row {
                coordinates: grid.coordinates(point),
                hash: result["hash"].clone(),
                figures: columns.iter().map(figure).collect(),
                broken: broken.map(|it| cell(&it["threshold"])).collect(),
                machine,
                error,
            });
        }
        warnings.extend(said);
        if machines.len() > 1 {
            let machines = Vec::from_iter(machines).join("; ");
            warnings.push(format!("the times come from unlike machines: {machines}"));
        }
        let axes = grid.coordinates(0).into_iter().map(|(name, _)| name).collect();
        Ok(Summary { name: self.header.name.clone(), axes, columns, rows, warnings, errors })
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

impl Row {
    fn passed(&self) -> bool {
        self.broken.is_empty() && self.error.is_none()
    }
}

impl Summary {
    pub(crate) fn passed(&self) -> bool {
        self.rows.iter().all(Row::passed)
    }

    /// Leaves out the columns that no row has a figure for.
    pub(crate) fn to_text(&self) -> String {
        let is_shown = |&(index, column): &(usize, &Column)| {
            !column.label.is_empty() && self.rows.iter().any(|row| !row.figures[index].is_null())
        };
        let shown: Vec<_> = self.columns.iter().enumerate().filter(is_shown).collect();
        let labels = shown.iter().map(|(_, column)| column.label.clone());
        let verdict = (!self.passed()).then(|| "failed".into());
        let header = self.axes.iter().cloned().chain(labels).chain(verdict).collect();
        let rows = self.rows.iter().map(|row| {
            let figures = shown.iter().map(|&(index, column)| {
                row.figures[index].as_f64().map_or("-".into(), |it| column.metric.unit().show(it))
            });
            let verdict = if row.error.is_some() { "error".into() } else { row.broken.join("; ") };
            row.coordinates.iter().map(|it| it.1.clone()).chain(figures).chain([verdict]).collect()
        });
        Table { header, rows: rows.collect(), labels: self.axes.len() }.to_text("")
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let metrics = self.columns.iter().map(|column| column.metric.name());
        let verdicts = ["passed", "broken_thresholds", "error"].map(String::from);
        let machine = MACHINE.map(|key| format!("machine.{key}"));
        self.axes
            .iter()
            .cloned()
            .chain(["hash".into()])
            .chain(metrics)
            .chain(verdicts)
            .chain(machine)
    }

    fn values(row: &Row) -> impl Iterator<Item = Value> {
        let coordinates = row.coordinates.iter().map(|(_, text)| {
            let literal = serde_json::from_str::<Value>(text).ok();
            literal.filter(|it| it.is_number() || it.is_boolean()).unwrap_or_else(|| json!(text))
        });
        let verdicts = [json!(row.passed()), json!(row.broken.join("; ")), json!(row.error)];
        let results = [&row.hash].into_iter().chain(&row.figures).cloned();
        coordinates.chain(results).chain(verdicts).chain(row.machine.clone())
    }

    pub(crate) fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let field =
            |value: Value| value.as_str().map_or_else(|| cell(&value), |it| csv_text(it).into());
        let header = self.names().map(|name| csv_text(&name).into()).collect();
        let rows = self.rows.iter().map(|row| Self::values(row).map(field).collect());
        write_csv([header].into_iter().chain(rows))
    }

    pub(crate) fn to_json(&self) -> Value {
        let rows =
            self.rows.iter().map(|row| self.names().zip(Self::values(row)).collect::<Map<_, _>>());
        let rows: Vec<_> = rows.collect();
        let Self { name, warnings, .. } = self;
        json!({ "name": name, "passed": self.passed(), "rows": rows, "warnings": warnings })
    }
}
