//! A sweep's table: for a terminal, as CSV and as JSON.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::capacity::mark;
use crate::loadtest::Search;
use crate::loadtest::sweep::{Row, SweepTable};
use crate::report::csv::{csv_text, write_csv};
use crate::report::forms::Report;
use crate::report::table::{Table, paragraphs};

const MACHINE: [&str; 5] = ["cpu", "threads", "simd", "build", "layersim"];
/// The columns that a terminal does without, in this order, until the rest fit.
const SPARE: [&str; 7] =
    ["tick p50", "sight saves", "entities", "noise", "mean set", "memory", "server"];

/// A heading and a cell for each row.
type Cells = (String, Vec<String>);

/// The axes whose values differ, and the others as `name=value`.
fn axes(sweep: &SweepTable) -> (Vec<Cells>, Vec<String>) {
    let axes = sweep.axes.iter().enumerate().map(|(index, name)| -> Cells {
        (name.clone(), sweep.rows.iter().map(|row| row.coordinates[index].clone()).collect())
    });
    let (fixed, varying): (Vec<_>, _) =
        axes.partition(|(_, cells)| cells.len() > 1 && cells.iter().all(|it| *it == cells[0]));
    (varying, fixed.iter().map(|(name, cells)| format!("{name}={}", cells[0])).collect())
}

/// The columns that some row has a figure for.
fn figures(sweep: &SweepTable) -> impl Iterator<Item = Cells> {
    sweep.columns.iter().enumerate().filter_map(|(index, column)| {
        let figures = || sweep.rows.iter().map(|row| row.figures[index].as_ref()?.as_f64());
        let cells = figures().map(|it| it.map_or("-".into(), |it| column.metric.unit().show(it)));
        let heading =
            format!("{} {}", column.label, column.required_by.map(mark).unwrap_or_default());
        let is_shown = heading != " " && figures().any(|figure| figure.is_some());
        is_shown.then(|| (heading.trim().into(), cells.collect()))
    })
}

/// What bound each capacity and what failed, as marks. Each condition is added to `legend`.
fn verdicts(sweep: &SweepTable, legend: &mut Vec<String>) -> Vec<Cells> {
    let mut marked = |text: &String| {
        legend.extend((!legend.contains(text)).then(|| text.clone()));
        mark(legend.iter().take_while(|&known| known != text).count())
    };
    let bounds = Vec::from_iter(sweep.rows.iter().map(|row| match &row.limited_by {
        Some(limit) if limit == Search::BY_BUDGET => limit.clone(),
        limit => limit.as_ref().map(&mut marked).unwrap_or_default(),
    }));
    let failed = Vec::from_iter(sweep.rows.iter().map(|row| match row.error {
        Some(_) => "error".into(),
        None => row.broken_thresholds.iter().map(&mut marked).collect(),
    }));
    let mut columns = vec![("limit".into(), bounds), ("failed".into(), failed)];
    columns.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
    columns
}

impl Report for SweepTable {
    fn text(&self) -> String {
        let ((mut columns, fixed), mut legend) = (axes(self), self.required.clone());
        let labels = columns.len();
        columns.extend(figures(self).chain(verdicts(self, &mut legend)));
        let cells = |row: usize| columns.iter().map(|(_, cells)| cells[row].clone()).collect();
        let header = columns.iter().map(|(heading, _)| heading.clone()).collect();
        let mut table = Table { header, rows: (0..self.rows.len()).map(cells).collect(), labels };
        table.do_without(&SPARE, "");
        let legend = legend.iter().enumerate().map(|(index, it)| format!("{} {it}", mark(index)));
        let fixed = (!fixed.is_empty()).then(|| format!("in all: {}", fixed.join(", ")));
        let tracks =
            IndexSet::<_>::from_iter(self.rows.iter().flat_map(|it| it.scaled_tracks.clone()));
        let notes = paragraphs(legend.chain(fixed).chain(tracks));
        format!("{}\n\n{notes}", table.to_text("")).trim_end().into()
    }

    fn json(&self) -> Value {
        let rows = self.rows.iter().map(|row| Value::from_iter(names(self).zip(values(row))));
        let (Self { name, warnings, .. }, rows) = (self, Value::from_iter(rows));
        json!({ "name": name, "passed": self.passed(), "rows": rows, "warnings": warnings })
    }
}

pub(crate) fn sweep_csv(table: &SweepTable) -> csv::Result<Vec<u8>> {
    let field = |value| match value {
        Value::Null => String::new(),
        Value::String(text) => csv_text(&text).into(),
        _ => value.to_string(),
    };
    let header = names(table).map(|name| csv_text(&name).into()).collect();
    let rows = table.rows.iter().map(|row| values(row).map(field).collect());
    write_csv([header].into_iter().chain(rows))
}

fn names(table: &SweepTable) -> impl Iterator<Item = String> {
    let metrics = table.columns.iter().map(|column| column.metric.name());
    let verdicts = ["passed", "broken_thresholds", "error"].map(String::from);
    let machine = MACHINE.map(|key| format!("machine.{key}"));
    let first = table.axes.iter().cloned().chain(["hash".into()]);
    first
        .chain(metrics)
        .chain(verdicts)
        .chain(machine)
        .chain(["limited_by", "scaled_tracks"].map(String::from))
}

fn values(row: &Row) -> impl Iterator<Item = Value> {
    let coordinates = row.coordinates.iter().map(|text| {
        let literal = serde_json::from_str::<Value>(text).ok();
        literal.filter(|it| it.is_number() || it.is_boolean()).unwrap_or_else(|| json!(text))
    });
    let figures = row.figures.iter().map(|figure| json!(figure));
    let verdicts = [json!(row.passed()), json!(row.broken_thresholds.join("; ")), json!(row.error)];
    let machine = MACHINE.map(|key| json!(row.machine)[key].take());
    let first = coordinates.chain([json!(row.hash)]);
    first
        .chain(figures)
        .chain(verdicts)
        .chain(machine)
        .chain([json!(row.limited_by), json!(row.scaled_tracks.join("; "))])
}
