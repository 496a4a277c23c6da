//! Reading a text as TOML or JSON, with errors in the words of such a file.

use serde::de::DeserializeOwned;

use super::error::InputError;
use super::source::Source;

pub(super) const BACKSLASH_HELP: &str =
    r"between double quotes a backslash starts an escape; write 'maps\city.map' in single quotes";

impl Source {
    /// Reads the text as TOML.
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        toml::from_str(self.text()).map_err(|error| {
            let explained = explain_toml(error.message());
            match error.span() {
                Some(span) => {
                    let pasted = self.text().lines().nth(self.line_of(span.start) - 1);
                    let advice = pasted.and_then(paste_advice);
                    advice.into_iter().fold(explained, InputError::with_help).at(self, span)
                }
                None => explained.in_file(self.name()),
            }
        })
    }

    /// Reads the text as JSON.
    pub(crate) fn parse_json<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        serde_json::from_str(self.text()).map_err(|error| self.json_error(&error))
    }

    pub(crate) fn json_error(&self, error: &serde_json::Error) -> InputError {
        // The column counts bytes.
        let at = self.offset_of(error.line(), 1) + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file is cut short" } else { cause };
        let prefix = if error.is_data() { "" } else { "this is not sound JSON: " };
        self.error(at..at + 1, format!("{prefix}{cause}"))
    }
}

/// What a line has brought along from a web page or a word processor.
fn paste_advice(line: &str) -> Option<&'static str> {
    if line.starts_with("```") {
        Some("the ``` lines round a copied example are not part of it")
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{3000}']) {
        Some("the line has a no-break or wide space, where TOML takes only plain ones")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("the line has curly quotes, where TOML takes only straight ones")
    } else {
        None
    }
}

/// Puts serde's messages in the words of a TOML file.
fn explain_toml(message: &str) -> InputError {
    for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "name")] {
        if let Some((written, rest)) =
            message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected "))
        {
            let known = rest.split('`').skip(1).step_by(2);
            return InputError::new(format!("unknown {what} `{written}`"))
                .suggesting(written, known);
        }
    }
    let mut message = message.to_owned();
    for (theirs, ours) in [
        ("missing field", "missing key"),
        ("duplicate field", "duplicate key"),
        ("invalid type: map", "invalid type: table"),
        ("invalid type: sequence", "invalid type: list"),
        ("expected a sequence", "expected a list"),
        ("expected a map", "expected a table"),
    ] {
        message = message.replacen(theirs, ours, 1);
    }
    let error = InputError::new(&message);
    if message.contains("escape") || message.contains("unicode value") {
        error.with_help(BACKSLASH_HELP)
    } else if message == "invalid type: table, expected a list" {
        error.with_help("a table that can be repeated has double brackets, as in `[[map.layers]]`")
    } else {
        error
    }
}
