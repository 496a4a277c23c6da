//! Reading the start of a file: what it is, and the header that every tick depends on.

use std::io;

use super::blocks::BlockReader;
use crate::record::error::RecordError;
use crate::record::fault::Fault;
use crate::record::format::block::{HEAD_BYTES, Kind};
use crate::record::format::{Header, Opening, PREAMBLE_BYTES, Version, describe_foreign, opening};

pub(super) struct FileStart {
    pub version: Version,
    pub header: Header,
    /// The header as it is stored, for a copy of the file.
    pub values: Vec<u8>,
    /// Where the block after it starts.
    pub end: u64,
    /// Whether the preamble is damaged, though not past recognition.
    pub is_scratched: bool,
}

impl FileStart {
    pub(super) fn read(input: &mut BlockReader, file: &str) -> Result<Self, RecordError> {
        let unreadable = |error| RecordError::Read { file: file.into(), error };
        let bytes = input.bytes(0, PREAMBLE_BYTES as u64).map_err(unreadable)?;
        let start = match opening(&bytes) {
            Opening::Foreign => {
                return Err(RecordError::Foreign {
                    file: file.into(),
                    found: describe_foreign(&bytes),
                });
            }
            Opening::Newer(version) => {
                return Err(RecordError::NewerFormat { file: file.into(), version });
            }
            Opening::Cut => Err(Fault::Cut),
            Opening::Garbled => Err(Fault::Bad("the preamble")),
            Opening::Sound(version) => Self::header(input, version, false).map_err(unreadable)?,
            Opening::Scratched(version) => {
                Self::header(input, version, true).map_err(unreadable)?
            }
        };
        start.map_err(|fault| RecordError::HeaderLost {
            file: file.into(),
            fault: if fault == Fault::Cut { "cut short" } else { "damaged" },
        })
    }

    fn header(
        input: &mut BlockReader,
        version: Version,
        is_scratched: bool,
    ) -> io::Result<Result<Self, Fault>> {
        let found = input.at(PREAMBLE_BYTES as u64)?.filter(|it| it.head.kind == Kind::Header);
        let Some(found) = found else {
            let is_cut = input.length < (PREAMBLE_BYTES + HEAD_BYTES) as u64;
            return Ok(Err(if is_cut { Fault::Cut } else { Fault::Bad("the head") }));
        };
        Ok(input.contents(found)?.and_then(|contents| {
            let header = version.take_header(&mut &contents.values[..])?;
            let end = found.body_offset() + found.head.length;
            Ok(Self { version, header, values: contents.values, end, is_scratched })
        }))
    }
}

/// Whether the file starts as a recording does, or has a recording's extension.
#[cfg(feature = "sim")]
pub(crate) fn is_recording(path: &std::path::Path) -> bool {
    use std::io::Read;

    let mut bytes = Vec::new();
    // Reading from a pipe would take away the bytes that its real reader needs.
    if path.is_file()
        && let Ok(file) = std::fs::File::open(path)
    {
        let _ = file.take(PREAMBLE_BYTES as u64).read_to_end(&mut bytes);
    }
    opening(&bytes) != Opening::Foreign || path.extension().is_some_and(|it| it == "lsr")
}
