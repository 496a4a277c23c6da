//! Rows of plain text, which the terminal and the page each lay out.

use textwrap::core::display_width;

use crate::input::printable;

/// The columns of a terminal.
const WIDTH: usize = 80;
/// Of the tables under a title.
pub(super) const INDENT: &str = "  ";
const GAP: &str = "  ";
/// Words are wrapped to no less than this before a table is split.
const NARROWEST_LABEL: usize = 18;

/// Each text on lines of its own that fit a terminal.
pub(super) fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    let options = textwrap::Options::new(WIDTH).subsequent_indent(INDENT);
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    let texts = texts.into_iter().map(|text| textwrap::fill(&printable(text), &options));
    Vec::from_iter(texts).join("\n")
}

fn span(widths: impl IntoIterator<Item = usize>) -> usize {
    widths.into_iter().map(|width| width + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
}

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

    /// Removes the figures under each of these headings in turn, until the rest fit a terminal.
    pub(super) fn do_without(&mut self, headings: &[&str], indent: &str) {
        for heading in headings {
            let column = (self.labels..self.header.len()).find(|&it| self.header[it] == *heading);
            if let Some(column) = column.filter(|_| indent.len() + span(self.widths()) > WIDTH) {
                self.rows
                    .iter_mut()
                    .chain([&mut self.header])
                    .for_each(|it| drop(it.remove(column)));
            }
        }
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.header].into_iter().chain(&self.rows).filter(|row| !row.is_empty())
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.lines().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in self.lines().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(display_width(&printable(cell)));
        }
        widths
    }

    /// Within a terminal's width. Words are wrapped, and figures that still do not fit go on in
    /// another table, which repeats the first columns.
    pub(super) fn to_text(&self, indent: &str) -> String {
        let (widths, room) = (self.widths(), WIDTH - indent.len());
        let least = |&(column, width): &(usize, usize)| {
            if column < self.labels { width.min(NARROWEST_LABEL) } else { width }
        };
        let mut columns = widths.into_iter().enumerate();
        let repeated = Vec::from_iter(columns.by_ref().take(self.labels.max(1)));
        let (mut part, mut parts) = (repeated.clone(), Vec::new());
        for column in columns {
            if part.len() > repeated.len() && span(part.iter().chain([&column]).map(least)) > room {
                parts.push(std::mem::replace(&mut part, repeated.clone()));
            }
            part.push(column);
        }
        let parts = parts.into_iter().chain([part]).map(|mut part| {
            while span(part.iter().map(|it| it.1)) > room
                && let Some(widest) = part.iter_mut().max_by_key(|it| (it.1 > least(it), it.1))
                && widest.1 > 1
            {
                widest.1 -= 1;
            }
            Vec::from_iter(self.lines().flat_map(|row| self.lay_out(row, &part, indent))).join("\n")
        });
        Vec::from_iter(parts).join("\n\n")
    }

    /// The lines of one row, in these columns with these widths.
    fn lay_out(&self, row: &[String], columns: &[(usize, usize)], indent: &str) -> Vec<String> {
        let cells = Vec::from_iter(columns.iter().map(|&(column, width)| {
            match row.get(column).map(printable).unwrap_or_default() {
                cell if display_width(&cell) <= width => vec![cell],
                cell => textwrap::wrap(&cell, width).into_iter().map(String::from).collect(),
            }
        }));
        let line = |line: usize| {
            let cells = cells.iter().zip(columns).map(|(cell, &(column, width))| {
                let text = cell.get(line).map_or("", String::as_str);
                let padding = " ".repeat(width.saturating_sub(display_width(text)));
                if column < self.labels { format!("{text}{padding}") } else { padding + text }
            });
            format!("{indent}{}", Vec::from_iter(cells).join(GAP).trim_end())
        };
        (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }
}
