//! The bytes of a glTF file: the chunks of a GLB, and buffers in the text or beside it.

use std::cell::{Cell, OnceCell};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::json::{Buffer, entry, within};
use crate::input::{FileReader, InputError, MAX_MAP_BYTES, Source};

/// The JSON of a file, and its binary chunk if it is a GLB that has one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), InputError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let cut = || InputError::new(format!("the file is cut short, at {} bytes", bytes.len()));
    let number = |at: usize| {
        let four = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut)?;
        Ok::<_, InputError>(u32::from_le_bytes(*four) as usize)
    };
    match number(4)? {
        2 => {}
        other => return Err(InputError::new(format!("this is GLB version {other}, not 2"))),
    }
    let whole = bytes.get(..number(8)?).ok_or_else(cut)?;
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at < whole.len() {
        let length = number(at)?;
        let data = whole.get(at + 8..).and_then(|rest| rest.get(..length)).ok_or_else(cut)?;
        match &whole[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        at += 8 + length;
    }
    let mut json = json.ok_or_else(|| InputError::new("the GLB file has no JSON chunk"))?;
    // Some exporters pad it with zeros, where spaces belong.
    while let [text @ .., 0] = json {
        json = text;
    }
    Ok((json, binary))
}

/// Each buffer is read when it is first needed, so those of pictures need not exist.
pub(super) struct Buffers<'a> {
    entries: &'a [Buffer],
    binary: Option<&'a [u8]>,
    source: &'a Source,
    files: &'a FileReader,
    read: Vec<OnceCell<Vec<u8>>>,
    bytes_left: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        entries: &'a [Buffer],
        binary: Option<&'a [u8]>,
        source: &'a Source,
        files: &'a FileReader,
    ) -> Self {
        let read = vec![OnceCell::new(); entries.len()];
        Self { entries, binary, source, files, read, bytes_left: Cell::new(MAX_MAP_BYTES) }
    }

    pub(super) fn get(&self, index: usize) -> Result<&[u8], InputError> {
        let here = |error| within("buffer", index, "", error);
        let Some(uri) = &entry(self.entries, "buffer", index)?.uri else {
            let missing = || InputError::new("it is missing: it has no `uri` and no GLB chunk");
            return self.binary.filter(|_| index == 0).ok_or_else(missing).map_err(here);
        };
        if let Some(bytes) = self.read[index].get() {
            return Ok(bytes);
        }
        let bytes = self.open(uri).map_err(here)?;
        Ok(self.read[index].get_or_init(|| bytes))
    }

    fn open(&self, uri: &str) -> Result<Vec<u8>, InputError> {
        if let Some(data) = uri.strip_prefix("data:") {
            let text = data.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
            let bytes = text.and_then(|text| STANDARD_NO_PAD.decode(text).ok());
            return bytes.ok_or_else(|| InputError::new("its data is not sound base64"));
        }
        let name = percent_decode_str(uri).decode_utf8_lossy();
        // On Windows, a path that starts with two slashes is another machine's.
        let has_scheme = name.split(['/', '\\']).next().is_some_and(|first| first.contains(':'));
        if has_scheme || name.starts_with(['/', '\\']) {
            return Err(InputError::new(format!(
                "`{uri}` is an address, and none is ever fetched"
            ))
            .with_help("put the buffer beside the file and name it so, or export a .glb"));
        }
        let bytes = self.files.bytes(&self.source.resolve(&name), self.bytes_left.get())?;
        self.bytes_left.update(|left| left - bytes.len() as u64);
        Ok(bytes)
    }
}
