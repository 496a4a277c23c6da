//! Finding a log's header among its titles and comments, and the columns in it.

use crate::input::{InputError, Source, Span, quoted_list, same_name};
use crate::scenario::file::ColumnsTable;

/// In the order in which they are tried. A space stands for any run of spaces.
const DELIMITERS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// How many lines that are neither empty nor comments may stand over the header.
const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 1 << 20;
const COMMENT_MARKS: [&str; 2] = ["#", "//"];

/// What a column is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Time,
    Id,
    X,
    Y,
    Z,
    Layer,
}

impl Role {
    const ALL: [Self; 6] = [Self::Time, Self::Id, Self::X, Self::Y, Self::Z, Self::Layer];

    fn key(self) -> &'static str {
        ["time", "id", "x", "y", "z", "layer"][self as usize]
    }

    /// The name that the scenario gives to its column.
    fn given(self, table: &ColumnsTable) -> Option<&str> {
        let ColumnsTable { time, id, x, y, z, layer } = table;
        [time, id, x, y, z, layer][self as usize].as_ref().map(|name| name.as_str())
    }

    fn is_needed(self, table: &ColumnsTable) -> bool {
        !matches!(self, Self::Z | Self::Layer) || self.given(table).is_some()
    }
}

pub(super) struct Header {
    pub span: Span,
    pub names: Vec<String>,
    /// That of the rows, which under a header in a comment may be another than its own.
    pub delimiter: u8,
    /// Whether the names stand between spaces, so that one may have been taken for two.
    pub is_spaced: bool,
    /// By role.
    columns: [Option<usize>; 6],
}

impl Header {
    /// The first line that has every column, or else the last such comment over the rows.
    pub(super) fn find(source: &Source, table: &ColumnsTable) -> Result<Self, InputError> {
        let (mut commented, mut best): (Option<Self>, Option<Self>) = (None, None);
        let (mut start, mut titles) = (0, 0);
        for line in source.text().split('\n') {
            let span = start..start + line.len();
            start = span.end + 1;
            if line.chars().all(|it| it.is_whitespace() || ",;|\"".contains(it)) {
                continue;
            }
            let comment = comment_in(line);
            let header = Self::of_line(comment.unwrap_or(line), span, table);
            match (header.missing(table).is_empty(), comment, commented.take()) {
                (true, None, _) => return header.checked(source, table),
                (true, Some(_), _) => commented = Some(header),
                (false, None, Some(over)) => return over.for_row(line).checked(source, table),
                (false, _, earlier) => {
                    titles += usize::from(comment.is_none());
                    let is_better = |best: &Self| header.likeness() > best.likeness();
                    if best.as_ref().is_none_or(is_better) {
                        best = Some(header);
                    }
                    commented = earlier;
                }
            }
            if titles > MAX_TITLE_LINES {
                break;
            }
        }
        match (commented, best) {
            (Some(header), _) => header.checked(source, table),
            (None, Some(best)) => Err(best.incomplete(source, table)),
            (None, None) => Err(InputError::new("the log is empty").in_file(source.name())),
        }
    }

    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize]
    }

    /// By whichever delimiter finds most.
    fn of_line(line: &str, span: Span, table: &ColumnsTable) -> Self {
        let line = if line.len() > MAX_HEADER_BYTES { "" } else { line };
        let by = |delimiter| {
            let names = split(line, delimiter);
            let columns = Role::ALL.map(|role| matching(&names, role, table).first().copied());
            Self { span: span.clone(), names, delimiter, is_spaced: delimiter == b' ', columns }
        };
        let tried = DELIMITERS.into_iter().rev().map(by);
        tried.max_by_key(Self::likeness).expect("there are delimiters")
    }

    fn likeness(&self) -> (usize, bool) {
        (self.columns.iter().flatten().count(), !self.is_spaced && self.names.len() > 1)
    }

    fn for_row(self, row: &str) -> Self {
        let fits = |&delimiter: &u8| split(row, delimiter).len() == self.names.len();
        let delimiter = [self.delimiter].into_iter().chain(DELIMITERS).find(fits);
        Self { delimiter: delimiter.unwrap_or(self.delimiter), ..self }
    }

    fn missing(&self, table: &ColumnsTable) -> Vec<Role> {
        let is_missing = |&role: &Role| role.is_needed(table) && self.column(role).is_none();
        Role::ALL.into_iter().filter(is_missing).collect()
    }

    fn checked(self, source: &Source, table: &ColumnsTable) -> Result<Self, InputError> {
        for role in Role::ALL {
            let (found, key) = (matching(&self.names, role, table), role.key());
            if let [first, second, ..] = found[..] {
                let cause =
                    format!("columns {} and {} could both be `{key}`", first + 1, second + 1);
                return Err(source
                    .error(self.span, cause)
                    .with_help(format!("rename one, or give its whole name as `columns.{key}`")));
            }
        }
        Ok(self)
    }

    fn incomplete(&self, source: &Source, table: &ColumnsTable) -> InputError {
        let missing = self.missing(table);
        let names: Vec<_> = missing.iter().map(|it| it.given(table).unwrap_or(it.key())).collect();
        let keys: Vec<_> = missing.iter().map(|role| format!("{} = \"…\"", role.key())).collect();
        let cause = format!("the log has no header with the column {}", quoted_list(&names));
        (source.error(self.span.clone(), cause))
            .with_help(format!("this line has {}", quoted_list(&self.names)))
            .with_help(format!("name the columns: `columns = {{ {} }}`", keys.join(", ")))
    }
}

/// What follows the mark, if the line is a comment.
pub(super) fn comment_in(line: &str) -> Option<&str> {
    COMMENT_MARKS.iter().find_map(|mark| line.trim_start().strip_prefix(mark))
}

pub(super) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

pub(super) fn split(line: &str, delimiter: u8) -> Vec<String> {
    let record = reader(line, delimiter).into_records().flatten().next().unwrap_or_default();
    let fields = record.iter().map(|field| bare(field).to_owned());
    fields.filter(|field| delimiter != b' ' || !field.is_empty()).collect()
}

/// Without spaces, and the quotes that a space before them kept from being read as such.
pub(super) fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

/// A column's name and its unit, as in `x/m`, `x (m)` and `x [m]`.
pub(super) fn name_and_unit(column: &str) -> (&str, Option<&str>) {
    match column.split_once(['/', '(', '[']) {
        Some((name, unit)) => (name, Some(unit.trim_end_matches([')', ']']).trim())),
        None => (column, None),
    }
}

/// The columns of that whole name, or else those that have it before a unit.
fn matching(names: &[String], role: Role, table: &ColumnsTable) -> Vec<usize> {
    let is_taken = |other: Role| other.given(table).is_some_and(|it| same_name(it, role.key()));
    let wanted = match role.given(table) {
        Some(name) => name,
        None if Role::ALL.into_iter().any(is_taken) => return Vec::new(),
        None => role.key(),
    };
    let by = |part: fn(&str) -> &str| -> Vec<usize> {
        (0..names.len()).filter(|&column| same_name(part(&names[column]), wanted)).collect()
    };
    let whole = by(|name| name);
    if whole.is_empty() { by(|name| name_and_unit(name).0) } else { whole }
}
