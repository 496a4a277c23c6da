//! A report in each of its forms. The terminal and the page show the same sections.

mod chart;
mod charts;
mod csv;
mod heat_map;
mod html;
mod sections;
mod table;

pub(in crate::load) use self::csv::write_csv;
pub(in crate::load) use self::table::Table;
use super::Report;
use crate::import::printable;

impl Report {
    /// The report for a terminal.
    pub(crate) fn to_text(&self) -> String {
        let mut text = printable(&self.workload.name);
        sections::conditions(self)
            .iter()
            .for_each(|line| text += &format!("\n{}", printable(line)));
        for section in sections::all(self) {
            text += &format!("\n\n{}", section.topic.title());
            let tables: Vec<String> = section.tables.iter().map(|it| it.to_text("  ")).collect();
            text += &format!("\n{}", tables.join("\n\n"));
        }
        text
    }
}
