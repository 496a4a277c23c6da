//! Writing CSV.

use std::borrow::Cow;

/// Text as a CSV field that no spreadsheet takes for a formula. Quoting is the writer's job.
pub(crate) fn csv_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
