//! Files as people save them, read within a limit and decoded to plain text.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::error::InputError;
use super::parse::BACKSLASH_HELP;
use super::source::Source;
use super::suggest::nearest;

pub(crate) const MAX_SCENARIO_BYTES: u64 = 64 << 20;
pub(crate) const MAX_MAP_BYTES: u64 = 512 << 20;

/// Reads files and keeps their paths, so that no output takes the place of one.
#[derive(Default)]
pub(crate) struct FileReader(RefCell<IndexSet<PathBuf>>);

impl FileReader {
    pub(crate) fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
        self.0.borrow_mut().insert(path.into());
        read_bytes(path, limit)
    }

    pub(crate) fn text(&self, path: &Path, limit: u64) -> Result<Source, InputError> {
        Source::decode(path, &self.bytes(path, limit)?)
    }

    /// In the order in which they were first read.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.0.borrow().iter().cloned().collect()
    }
}

impl Source {
    /// Reads a file that names no others.
    pub(crate) fn read(path: &Path, limit: u64) -> Result<Self, InputError> {
        FileReader::default().text(path, limit)
    }

    /// UTF-8, or what a byte-order mark says.
    pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Self, InputError> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let mut source = Self::of_file(path, &text);
        source.path = Some(path.into());
        let (symbol, cause) = if text.contains('\0') {
            ('\0', "has zero bytes, as UTF-32 does, and UTF-16 without a byte-order mark".into())
        } else if is_malformed {
            (char::REPLACEMENT_CHARACTER, format!("is not {} text", encoding.name()))
        } else {
            return Ok(source);
        };
        let at = source.text().find(symbol).unwrap_or(0);
        let error = source.error(at..at + symbol.len_utf8(), format!("the file {cause}"));
        Err(error.with_help("save it as UTF-8"))
    }
}

/// The whole file. The error has no place, so that the caller can point at where it was named.
fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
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
    nearest(path.file_name()?.to_str()?, names)
}
