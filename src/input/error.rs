//! Errors and warnings that point into the user's files.

use std::fmt::{self, Display};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::source::{Source, Span};
use super::suggest::advice;
use crate::map::{MapError, Pos};

/// Longer lines, as in minified JSON, are named but not quoted.
const MAX_QUOTED_BYTES: usize = 20_000;
/// A message may quote a value, which may be as large as its file.
const MAX_MESSAGE_CHARS: usize = 600;

/// Input that was refused. It prints as the cause, the file and line, that line, and advice.
#[derive(Clone, thiserror::Error)]
pub struct InputError(Box<Details>);

#[derive(Clone)]
struct Details {
    message: String,
    file: Option<String>,
    excerpt: Option<Excerpt>,
    help: Vec<String>,
}

#[derive(Clone)]
struct Excerpt {
    line: usize,
    column: usize,
    /// The line, and the part of it that is at fault.
    quote: Option<(String, Span)>,
}

impl InputError {
    pub(crate) fn new(cause: impl Display) -> Self {
        let message = printable(cause);
        Self(Box::new(Details { message, file: None, excerpt: None, help: Vec::new() }))
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, as its path was written.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// Points at `span`, unless the error already names a file.
    pub(crate) fn at(mut self, source: &Source, span: Span) -> Self {
        if self.0.file.is_none() {
            self.0.excerpt = Some(Excerpt::new(source, span));
        }
        self.in_file(source.name())
    }

    /// Names the file, unless the error already names one.
    pub(crate) fn in_file(mut self, name: impl Display) -> Self {
        self.0.file.get_or_insert_with(|| printable(name));
        self
    }

    /// Names the part of a file that is at fault, where no line can.
    pub(crate) fn within(mut self, part: impl Display) -> Self {
        self.0.message = printable(format!("{part}: {}", self.0.message));
        self
    }

    pub(crate) fn with_help(mut self, text: impl Display) -> Self {
        self.0.help.push(printable(text));
        self
    }

    /// Adds the known name that `written` is probably meant to be, or else lists them.
    pub(crate) fn suggesting(
        self,
        written: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        match advice(written, known) {
            Some(advice) => self.with_help(advice),
            None => self,
        }
    }
}

impl Source {
    pub(crate) fn error(&self, span: Span, cause: impl Display) -> InputError {
        InputError::new(cause).at(self, span)
    }
}

impl Excerpt {
    fn new(source: &Source, span: Span) -> Self {
        let text = source.text();
        let boundary = |offset: usize| {
            (0..=offset.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
        };
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let end = boundary(span.end).clamp(start, line_end);
        let line = &text[line_start..line_end];
        Self {
            line: source.line_of(start),
            column: text[line_start..start].chars().count() + 1,
            quote: (1..=MAX_QUOTED_BYTES)
                .contains(&line.len())
                .then(|| (line.into(), start - line_start..end - line_start)),
        }
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, file, excerpt, help } = &*self.0;
        f.write_str(message)?;
        match (file, excerpt) {
            (Some(file), Some(Excerpt { line, quote: Some((text, span)), .. })) => {
                let snippet = Snippet::source(text)
                    .line_start(*line)
                    .path(file)
                    .annotation(AnnotationKind::Primary.span(span.clone()));
                let report = [Group::with_level(Level::ERROR).element(snippet)];
                write!(f, "\n{}", Renderer::plain().render(&report).trim_end())?;
            }
            (Some(file), Some(Excerpt { line, column, .. })) => {
                write!(f, "\n --> {file}:{line}:{column}")?;
            }
            (Some(file), None) => write!(f, "\n --> {file}")?,
            (None, _) => {}
        }
        help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

/// The same as `Display`, because `unwrap` and `main` show this one.
impl fmt::Debug for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl From<MapError> for InputError {
    fn from(error: MapError) -> Self {
        Self::new(error)
    }
}

/// Something that was accepted and is probably a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: &'static str,
    at: Option<Pos>,
    message: String,
}

impl Warning {
    pub(crate) fn new(kind: &'static str, at: Option<Pos>, message: impl Display) -> Self {
        Self { kind, at, message: printable(message) }
    }

    /// A fixed name for this sort of mistake, such as `indented-rows`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// Where on the map it is, if it has a place.
    pub fn at(&self) -> Option<Pos> {
        self.at
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// One line of bounded length, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: impl Display) -> String {
    let text = text.to_string();
    let mut shown = String::new();
    let length = text.chars().count();
    for (index, symbol) in text.chars().enumerate() {
        if index >= MAX_MESSAGE_CHARS / 2 && index + MAX_MESSAGE_CHARS / 2 < length {
            shown.extend((index == MAX_MESSAGE_CHARS / 2).then_some('…'));
        } else if symbol.is_control() {
            shown.extend(symbol.escape_default());
        } else {
            shown.push(symbol);
        }
    }
    shown
}
