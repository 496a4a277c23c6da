//! Files as people save them, read within a limit and decoded to plain text.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::InputError;

/// Byte offsets into a [`Source`]'s text.
pub(crate) type Span = Range<usize>;

pub(crate) const MAX_SCENARIO_BYTES: u64 = 64 << 20;
pub(super) const MAX_MAP_BYTES: u64 = 512 << 20;

/// A file's text in UTF-8, with no byte-order mark and `\n` for every line end.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    name: Arc<str>,
    path: Option<Arc<Path>>,
    folder: Arc<Path>,
    text: Arc<String>,
}

impl Source {
    pub(crate) fn read(path: &Path, limit: u64) -> Result<Self, InputError> {
        Self::decode(path, read_bytes(path, limit)?)
    }

    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self::from_string(name, text.into())
    }

    fn from_string(name: &str, mut text: String) -> Self {
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
            // Among `\n` line ends, a lone `\r` is a stray that the readers point at.
            if !text.contains('\n') {
                text = text.replace('\r', "\n");
            }
        }
        Self { name: name.into(), path: None, folder: Path::new("").into(), text: Arc::new(text) }
    }

    pub(super) fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self, InputError> {
        let name = path.display().to_string();
        let text = to_text(bytes).map_err(|(sound, cause)| {
            let source = Self::from_string(&name, sound + "\u{fffd}");
            let end = source.text.len();
            source.error(end - '\u{fffd}'.len_utf8()..end, cause).with_help("save it as UTF-8")
        })?;
        let source = Self { path: Some(path.into()), ..Self::from_string(&name, text) };
        Ok(source.with_folder(path.parent().unwrap_or(Path::new(""))))
    }

    /// Sets the folder that paths in the text start from.
    pub(crate) fn with_folder(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// What makes two sources the same file, however their paths were written.
    pub(super) fn identity(&self) -> Option<PathBuf> {
        self.path.as_ref()?.canonicalize().ok()
    }

    /// Where a path written in this file leads.
    pub(crate) fn resolve(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    /// The offset of a line and a column in characters, both from 1.
    pub(super) fn offset_of(&self, line: usize, column: usize) -> usize {
        let before = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = before.map(str::len).sum();
        let columns = self.text[start..].chars().take(column.saturating_sub(1));
        start + columns.map(char::len_utf8).sum::<usize>()
    }

    pub(crate) fn error(&self, span: Span, cause: impl Display) -> InputError {
        InputError::new(cause).at(self, span)
    }

    /// Reads the text as TOML.
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        toml::from_str(&self.text).map_err(|error| {
            let explained = explain_toml(error.message());
            match error.span() {
                Some(span) => {
                    let pasted = self.text.lines().nth(self.line_of(span.start) - 1);
                    let advice = pasted.and_then(paste_advice);
                    advice.into_iter().fold(explained, InputError::with_help).at(self, span)
                }
                None => explained.in_file(self.name()),
            }
        })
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

const BACKSLASH_HELP: &str =
    r"between double quotes a backslash starts an escape; write 'maps\city.map' in single quotes";

/// The whole file. The error has no place, so that the caller can point at where it was named.
pub(super) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let read = || {
        let too_large = || io::Error::other(format!("it is past the limit of {} MiB", limit >> 20));
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.len() > limit {
            return Err(too_large());
        }
        #[cfg(unix)]
        if std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type()) {
            return Err(io::Error::other("it is a device, not a file"));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        // A pipe has no length to check beforehand.
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(too_large());
        }
        Ok(bytes)
    };
    read().map_err(|cause| {
        let error = InputError::new(format!("cannot read {}: {cause}", path.display()));
        if path.to_string_lossy().contains(char::is_control) {
            error.with_help(BACKSLASH_HELP)
        } else if let Some(name) = similar_file(path).filter(|_| !path.exists()) {
            error.with_help(format!("did you mean `{name}`?"))
        } else {
            error
        }
    })
}

fn similar_file(path: &Path) -> Option<String> {
    let folder = Path::new(".").join(path.parent()?);
    let entries = folder.read_dir().ok()?.take(10_000);
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    super::nearest(path.file_name()?.to_str()?, names)
}

/// On failure, gives the text before the fault, and the cause.
fn to_text(bytes: Vec<u8>) -> Result<String, (String, &'static str)> {
    let unit = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            return Err((String::new(), "the file is UTF-32, which is not supported"));
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                (String::from_utf8_lossy(sound).into(), "the file is not UTF-8 or UTF-16 text")
            });
        }
    };
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    for symbol in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match symbol {
            Ok(symbol) => text.push(symbol),
            Err(_) => return Err((text, "the file starts as UTF-16 text, but this is not")),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err((text, "the UTF-16 text is cut short")) }
}
