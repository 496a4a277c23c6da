//! The text of a file, and places in it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Byte offsets into a [`Source`]'s text.
pub(crate) type Span = Range<usize>;

const BLOCK_BYTES: usize = 256;

/// A file's text in UTF-8, with no byte-order mark and `\n` for every line end.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    name: Arc<str>,
    /// Where it was read from, if it was.
    pub(super) path: Option<Arc<Path>>,
    folder: Arc<Path>,
    text: Arc<String>,
    /// The line on which each block of the text starts, once a line has been asked for.
    first_lines: Arc<OnceLock<Vec<usize>>>,
}

impl Source {
    pub(crate) fn new(name: &str, text: &str) -> Self {
        let mut text = text.trim_start_matches('\u{feff}').to_owned();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
            // Among `\n` line ends, a lone `\r` is a stray that the readers point at.
            if !text.contains('\n') {
                text = text.replace('\r', "\n");
            }
        }
        Self {
            name: name.into(),
            path: None,
            folder: Path::new("").into(),
            text: Arc::new(text),
            first_lines: Arc::default(),
        }
    }

    /// The text of the file at `path`, beside which the files that it names are looked for.
    pub(crate) fn of_file(path: &Path, text: &str) -> Self {
        let folder = path.parent().unwrap_or(Path::new("")).into();
        Self { folder, ..Self::new(&path.to_string_lossy(), text) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Whether it was read from the file at `path`, by whatever name.
    pub(crate) fn is_from(&self, path: &Path) -> bool {
        // Comparing opens both, and a pipe that is opened again waits for a writer.
        let own = self.path.as_deref().filter(|own| own.is_file() && path.is_file());
        own.is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false))
    }

    /// Where a path written in this file leads.
    pub(crate) fn resolve(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    pub(crate) fn line_of(&self, offset: usize) -> usize {
        let newlines = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        let (bytes, offset) = (self.text.as_bytes(), offset.min(self.text.len()));
        let first_lines = self.first_lines.get_or_init(|| {
            let mut lines = vec![1];
            bytes
                .chunks(BLOCK_BYTES)
                .for_each(|it| lines.push(lines[lines.len() - 1] + newlines(it)));
            lines
        });
        first_lines[offset / BLOCK_BYTES] + newlines(&bytes[offset - offset % BLOCK_BYTES..offset])
    }

    /// The offset of a line and a column in characters, both from 1.
    pub(crate) fn offset_of(&self, line: usize, column: usize) -> usize {
        let before = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = before.map(str::len).sum();
        let columns = self.text[start..].chars().take(column.saturating_sub(1));
        start + columns.map(char::len_utf8).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_counted_across_blocks() {
        let source = super::Source::new("", &"abc\n".repeat(192));
        assert!((0..=768).all(|offset| source.line_of(offset) == offset / 4 + 1));
        assert_eq!(source.line_of(5000), 193);
    }
}
