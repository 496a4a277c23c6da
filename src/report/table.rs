//! Rows of plain text, which the terminal and the page each lay out.

use crate::input::printable;

#[derive(Debug, Default)]
pub(super) struct Table {
    /// Empty for a list of facts.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many columns hold words. Those after them hold figures, and are set to the right.
    pub labels: usize,
}

impl Table {
    pub(super) fn new(labels: usize, header: &[&str]) -> Self {
        Self { header: header.iter().map(|&name| name.into()).collect(), rows: Vec::new(), labels }
    }

    /// A table of labels and what they stand for.
    pub(super) fn facts<const N: usize>(facts: [(&str, String); N]) -> Self {
        let rows = facts.into_iter().map(|(label, fact)| vec![label.into(), fact]).collect();
        Self { header: Vec::new(), rows, labels: 2 }
    }

    pub(super) fn add(&mut self, label: &str, cells: impl IntoIterator<Item = String>) {
        self.rows.push([label.into()].into_iter().chain(cells).collect());
    }

    pub(super) fn to_text(&self, indent: &str) -> String {
        let rows = [&self.header].into_iter().chain(&self.rows).filter(|row| !row.is_empty());
        let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(printable).collect()).collect();
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(cell.chars().count());
        }
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if column < self.labels {
                    format!("{cell:<width$}")
                } else {
                    format!("{cell:>width$}")
                }
            });
            format!("{indent}{}", cells.collect::<Vec<_>>().join("  ").trim_end())
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}
