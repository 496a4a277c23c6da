//! Where in a file something was written.

use std::fmt;
use std::path::Path;

use crate::input::{InputError, Source, Span};

#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(super) source: Source,
    pub(super) span: Span,
}

impl Origin {
    pub(crate) fn error(&self, cause: impl fmt::Display) -> InputError {
        self.source.error(self.span.clone(), cause)
    }
}

/// `file:line`, without the folder, so that a recording is the same wherever it was made.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", file_name(&self.source), self.source.line_of(self.span.start))
    }
}

pub(super) fn file_name(source: &Source) -> &str {
    Path::new(source.name()).file_name().and_then(|name| name.to_str()).unwrap_or(source.name())
}
