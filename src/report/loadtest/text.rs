//! A result for a terminal, and as JSON.

use super::{answer, sections};
use crate::loadtest::Measurement;
use crate::report::forms::Report;
use crate::report::table::{INDENT, paragraphs};

impl Report for Measurement {
    fn text(&self) -> String {
        let conditions = [self.workload.name.clone()].into_iter().chain(answer::conditions(self));
        let mut text =
            format!("{}\n\n{}", paragraphs(answer::answer(self)), paragraphs(conditions));
        for section in sections::all(self) {
            let tables: Vec<String> = section.tables.iter().map(|it| it.to_text(INDENT)).collect();
            text += &format!("\n\n{}\n{}", section.topic.title(), tables.join("\n\n"));
        }
        text
    }

    fn json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }
}
