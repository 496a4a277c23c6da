//! A sweep's table: for a terminal, as CSV and as JSON.

use serde_json::{Value, json};

use crate::loadtest::sweep::{Row, SweepTable};
use crate::report::csv::{csv_text, write_csv};
use crate::report::forms::Report;
use crate::report::table::Table;

const MACHINE: [&str; 5] = ["cpu", "threads", "simd", "build", "layersim"];

impl Report for SweepTable {
    /// Leaves out the columns that no row has a figure for.
    fn text(&self) -> String {
        let has_figures = |index: usize| self.rows.iter().any(|row| row.figures[index].is_some());
        let columns = self.columns.iter().enumerate();
        let shown: Vec<_> =
            columns.filter(|&(at, it)| !it.label.is_empty() && has_figures(at)).collect();
        let labels = shown.iter().map(|(_, column)| column.label.clone());
        let verdict = (!self.passed()).then(|| "failed".into());
        let header = self.axes.iter().cloned().chain(labels).chain(verdict).collect();
        let rows = self.rows.iter().map(|row| {
            let figures = shown.iter().map(|&(index, column)| {
                let figure = row.figures[index].as_ref().and_then(|it| it.as_f64());
                figure.map_or("-".into(), |it| column.metric.unit().show(it))
            });
            let verdict =
                if row.error.is_some() { "error".into() } else { row.broken_thresholds.join("; ") };
            row.coordinates.iter().cloned().chain(figures).chain([verdict]).collect()
        });
        Table { header, rows: rows.collect(), labels: self.axes.len() }.to_text("")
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
    table.axes.iter().cloned().chain(["hash".into()]).chain(metrics).chain(verdicts).chain(machine)
}

fn values(row: &Row) -> impl Iterator<Item = Value> {
    let coordinates = row.coordinates.iter().map(|text| {
        let literal = serde_json::from_str::<Value>(text).ok();
        literal.filter(|it| it.is_number() || it.is_boolean()).unwrap_or_else(|| json!(text))
    });
    let figures = row.figures.iter().map(|figure| json!(figure));
    let verdicts = [json!(row.passed()), json!(row.broken_thresholds.join("; ")), json!(row.error)];
    let machine = MACHINE.map(|key| json!(row.machine)[key].take());
    coordinates.chain([json!(row.hash)]).chain(figures).chain(verdicts).chain(machine)
}
