//! The rows under a log's header, without the lines that are none.

use std::fmt::Display;

use csv::StringRecord;

use super::header::{Header, Role, bare, comment_in, reader, split};
use crate::input::{InputError, Source, Span};

pub(super) struct Records<'a> {
    source: &'a Source,
    header: &'a Header,
    reader: csv::Reader<&'a [u8]>,
    fields: StringRecord,
    /// Where the current row is in the text.
    pub span: Span,
}

impl<'a> Records<'a> {
    pub(super) fn new(source: &'a Source, header: &'a Header) -> Self {
        let reader = reader(&source.text()[header.span.end..], header.delimiter);
        Self { source, header, reader, fields: StringRecord::new(), span: header.span.clone() }
    }

    /// Goes to the next row, if there is one.
    pub(super) fn advance(&mut self) -> Result<bool, InputError> {
        let (text, first) = (self.source.text(), self.header.span.end);
        loop {
            let start = first + self.reader.position().byte() as usize;
            if !self.reader.read_record(&mut self.fields).map_err(|cause| self.error(cause))? {
                return Ok(false);
            }
            let end = first + self.reader.position().byte() as usize;
            let line = text[start..end].trim_start_matches(['\n', '\r']);
            self.span = end - line.len()..end;
            let (line, comment) = (line.trim_end(), comment_in(line));
            // The reader would take all that follows an open quote for one value.
            if line.contains('\n') && (comment.is_some() || line.matches('"').count() % 2 == 1) {
                return Err(self.error("a quote on this line is not closed"));
            }
            if self.header.delimiter == b' ' {
                self.fields = self.fields.iter().filter(|field| !field.is_empty()).collect();
            }
            match comment {
                Some(comment) => self.check_comment(comment)?,
                None if self.is_row() => return self.check_length().map(|()| true),
                None => {}
            }
        }
    }

    /// The current row's value in a column, which the header has.
    pub(super) fn value(&self, role: Role) -> &str {
        self.header.column(role).and_then(|column| self.fields.get(column)).map_or("", bare)
    }

    pub(super) fn error(&self, cause: impl Display) -> InputError {
        self.source.error(self.span.clone(), cause)
    }

    /// Says that the current row's value in a column `is` something.
    pub(super) fn bad_value(&self, role: Role, is: impl Display) -> InputError {
        let name = self.header.column(role).map_or("", |column| &self.header.names[column]);
        match self.value(role) {
            "" => self.error(format!("this row has no `{name}`")),
            value => self.error(format!("`{value}` in the column `{name}` is {is}")),
        }
    }

    /// Neither empty, nor the header again, as where logs were joined.
    fn is_row(&self) -> bool {
        let fields = || self.fields.iter().map(|it| bare(it.trim_start_matches('\u{feff}')));
        !fields().all(str::is_empty) && !fields().eq(&self.header.names)
    }

    fn check_comment(&self, comment: &str) -> Result<(), InputError> {
        if self.header.column(Role::Id) != Some(0) || comment.starts_with(char::is_whitespace) {
            return Ok(());
        }
        let fields = split(comment, self.header.delimiter);
        let x = self.header.column(Role::X).and_then(|column| fields.get(column));
        let is_number = x.is_some_and(|x| x.replace(',', ".").parse::<f64>().is_ok());
        if is_number && fields.len() == self.header.names.len() {
            return Err(self
                .error("this could be a comment, or a row whose id starts like one")
                .with_help("put the id in quotes, or a space after the comment's mark"));
        }
        Ok(())
    }

    fn check_length(&self) -> Result<(), InputError> {
        let (found, named) = (self.fields.len(), self.header.names.len());
        let is_long =
            found > named && self.fields.iter().skip(named).any(|it| !bare(it).is_empty());
        if !is_long && (found >= named || !self.header.is_spaced) {
            return Ok(());
        }
        let line = self.source.line_of(self.header.span.start);
        let error = self.error(format!(
            "this row has {found} values, and the header on line {line} has {named}"
        ));
        Err(match self.header.delimiter {
            b',' if is_long => error.with_help("between commas, a value with a comma needs quotes"),
            _ => error,
        })
    }
}
