//! Text layers: a line a row, a character a cell.

use crate::import::context::Context;
use crate::import::drawing::{Drawing, Indent};
use crate::import::legend::{Legend, LegendCell, LegendRows, is_variation_selector};
use crate::input::{InputError, Source, Span, Spanned};
use crate::map::MAX_SIDE;

/// Rows of text, and where they stand in their file.
struct Rows<'a> {
    source: &'a Source,
    text: &'a str,
    /// Where the text starts, or the whole string if escapes make the two differ.
    start: Result<usize, Span>,
}

pub(super) fn read(source: &Source, context: &Context<'_>) -> Result<Drawing, InputError> {
    Rows { source, text: source.text(), start: Ok(0) }.read(context.legend)
}

/// Reads the rows that are a string in a TOML file.
pub(in crate::import) fn read_inline(
    source: &Source,
    rows: &Spanned<String>,
    legend: &Legend,
) -> Result<Drawing, InputError> {
    let written = source.text().get(rows.span.clone()).unwrap_or_default();
    let quotes = if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
    let inside = written.get(..written.len().saturating_sub(quotes)).unwrap_or_default();
    let start = inside.strip_suffix(rows.as_str()).map(|before| rows.span.start + before.len());
    Rows { source, text: rows, start: start.ok_or(rows.span.clone()) }.read(legend)
}

impl Rows<'_> {
    fn error(&self, span: Span, cause: String) -> InputError {
        let span = match &self.start {
            Ok(start) => start + span.start..start + span.end,
            Err(whole) => whole.clone(),
        };
        self.source.error(span, cause)
    }

    /// Trailing spaces and blank lines at the end count for nothing, as editors strip them.
    fn read(&self, legend: &Legend) -> Result<Drawing, InputError> {
        let last_row_end = {
            let drawn = self.text.trim_end_matches([' ', '\t', '\n', '\r']).len();
            self.text[drawn..].find('\n').map_or(self.text.len(), |rest| drawn + rest)
        };
        let ascii: Vec<Option<LegendCell>> =
            ('\0'..='\x7f').map(|symbol| legend.symbols.get(&symbol).copied()).collect();
        let (mut runs, mut cells) = (LegendRows::default(), Vec::new());
        let (mut width, mut height, mut start) = (0, 0, 0);
        for (y, line) in self.text[..last_row_end].split('\n').enumerate() {
            let past_limit = |what: &str, at: usize| {
                let cause = format!("the layer passes the limit of {MAX_SIDE} {what}");
                Err(self.error(at..at + 1, cause))
            };
            if y == usize::from(MAX_SIDE) {
                return past_limit("rows", start);
            }
            cells.clear();
            for (offset, symbol) in line.trim_end_matches([' ', '\r']).char_indices() {
                let known = ascii.get(symbol as usize).copied();
                let cell = known.unwrap_or_else(|| legend.symbols.get(&symbol).copied());
                if cell.is_none() && symbol != ' ' {
                    if is_variation_selector(symbol) {
                        continue;
                    }
                    return Err(self.unknown(symbol, start + offset, (cells.len(), y), legend));
                }
                if cells.len() == usize::from(MAX_SIDE) {
                    return past_limit("cells in a row", start + offset);
                }
                cells.push(cell);
            }
            runs.push(&cells);
            if !cells.is_empty() {
                (width, height) = (width.max(cells.len()), y + 1);
            }
            start += line.len() + 1;
        }
        Ok(Drawing { indent: self.indent(), ..runs.into_drawing(width as u16, height as u16) })
    }

    fn unknown(&self, symbol: char, at: usize, xy: (usize, usize), legend: &Legend) -> InputError {
        let (span, (x, y)) = (at..at + symbol.len_utf8(), xy);
        if symbol == '\t' {
            let cause = format!("a tab at x = {x}, y = {y} could stand for any number of cells");
            return self.error(span, cause).with_help("use spaces, one for each cell to skip");
        }
        let code = if symbol.is_ascii_graphic() {
            String::new()
        } else {
            format!(" (U+{:04X})", u32::from(symbol))
        };
        let known: Vec<String> = legend.symbols.keys().map(char::to_string).collect();
        self.error(span, format!("unknown character `{symbol}`{code} at x = {x}, y = {y}"))
            .with_help(format!("the legend has {}; `[map.legend]` adds to it", known.join(" ")))
    }

    /// How the rows are indented, if every one of them is.
    fn indent(&self) -> Option<Indent> {
        let depth = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let drawn = self.text.lines().filter(|line| !line.trim().is_empty());
        let last_line = self.text.rsplit('\n').next()?;
        Some(Indent {
            spaces: drawn.map(depth).min().filter(|&spaces| spaces > 0)? as u16,
            blank_rows: self.text.lines().take_while(|line| line.trim().is_empty()).count() as u16,
            closing_quotes_too: self.start != Ok(0)
                && !last_line.is_empty()
                && last_line.trim().is_empty(),
        })
    }
}
