//! A result for a terminal, and as JSON.

use super::sections;
use crate::input::printable;
use crate::loadtest::Measurement;
use crate::report::forms::Report;

impl Report for Measurement {
    fn text(&self) -> String {
        let mut text = printable(&self.workload.name);
        sections::conditions(self)
            .iter()
            .for_each(|line| text += &format!("\n{}", printable(line)));
        for section in sections::all(self) {
            let tables: Vec<String> = section.tables.iter().map(|it| it.to_text("  ")).collect();
            text += &format!("\n\n{}\n{}", section.topic.title(), tables.join("\n\n"));
        }
        text
    }

    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}

/// A line for each check that failed.
pub(crate) fn failures(result: &Measurement) -> impl Iterator<Item = String> {
    let broken = result.thresholds.iter().filter(|it| !it.passed);
    let broken =
        broken.map(|it| format!("threshold broken: {} ({})", it.threshold, sections::measured(it)));
    let changes = result.baseline.iter().flat_map(|it| &it.changes).filter(|it| it.regressed);
    broken.chain(changes.map(|it| {
        let [before, now] = [it.before, it.now].map(|value| it.unit.show(value));
        format!("regression: {} went from {before} to {now}", it.metric)
    }))
}
