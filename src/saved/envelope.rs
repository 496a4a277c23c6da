//! What stands around the values: a mark, the version, lengths, checksums and compression.

use std::io::Read;

use super::error::{SavedMapError, require};
use super::v1::VERSION;

/// As in PNG, the high bit and the line ends show a copy that took the file for text.
const MAGIC: [u8; 8] = *b"\x89LSM\r\n\x1a\n";
/// What is left of the mark after its line ends were changed.
pub(crate) const SIGNATURE: &[u8] = MAGIC.split_at(4).0;
/// A file of n bytes unpacks to at most `FREE_BYTES + n * MAX_RATIO`.
const FREE_BYTES: u64 = 4 << 20;
const MAX_RATIO: u64 = 256;
/// Higher levels gain little, and a recording waits for this before its first tick.
const ZSTD_LEVEL: i32 = 6;

/// The mark, the version and their checksum, which are laid out alike in every version.
fn preamble(version: u32) -> Vec<u8> {
    with_checksum([&MAGIC[..], &version.to_le_bytes()].concat())
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn seal(values: &[u8]) -> Vec<u8> {
    let mut packed = zstd::bulk::compress(values, ZSTD_LEVEL).expect("any bytes can be packed");
    // Values that pack better than readers allow are padded to the size that they do allow.
    let least = (values.len() as u64).saturating_sub(FREE_BYTES).div_ceil(MAX_RATIO);
    packed.resize(packed.len().max(least as usize), 0);
    let length = (packed.len() as u64).to_le_bytes();
    let head = with_checksum([&preamble(VERSION)[..], &length].concat());
    with_checksum([head, packed].concat())
}

/// The values of a file.
pub(super) fn open(file: &[u8]) -> Result<Vec<u8>, SavedMapError> {
    check_mark(file)?;
    let mut fields = Fields { file, next: MAGIC.len() };
    let version = u32::from_le_bytes(fields.array()?);
    fields.checksum()?;
    if version > VERSION {
        return Err(SavedMapError::Newer(version));
    }
    require(version > 0, "there is no version 0")?;
    let length = u64::from_le_bytes(fields.array()?);
    fields.checksum()?;
    let packed = fields.bytes(usize::try_from(length).unwrap_or(usize::MAX))?;
    fields.checksum()?;
    require(fields.next == file.len(), "other bytes follow its end")?;
    let (most, mut values) = (FREE_BYTES + length * MAX_RATIO, Vec::new());
    zstd::Decoder::with_buffer(packed)
        .and_then(|decoder| decoder.single_frame().take(most + 1).read_to_end(&mut values))
        .map_err(|_| SavedMapError::Damaged("it does not unpack"))?;
    require(values.len() as u64 <= most, "it unpacks to more than a file of its size may")?;
    Ok(values)
}

fn check_mark(file: &[u8]) -> Result<(), SavedMapError> {
    match file {
        _ if file.iter().zip(&MAGIC).all(|(found, wanted)| found == wanted) => Ok(()),
        [_, b'L', b'S', b'M', b'\r' | b'\n', ..] | [0xef, 0xbf, 0xbd, b'L', b'S', b'M', ..] => {
            Err(SavedMapError::CopiedAsText)
        }
        _ if file.starts_with(SIGNATURE) => Err(SavedMapError::Damaged("its mark is changed")),
        _ => Err(SavedMapError::Foreign),
    }
}

/// Reads a file from the front.
struct Fields<'a> {
    file: &'a [u8],
    next: usize,
}

impl<'a> Fields<'a> {
    fn bytes(&mut self, length: usize) -> Result<&'a [u8], SavedMapError> {
        let bytes = self.file.get(self.next..self.next.saturating_add(length));
        self.next = self.next.saturating_add(length);
        bytes.ok_or(SavedMapError::Cut(self.file.len() as u64))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], SavedMapError> {
        self.bytes(N).map(|bytes| std::array::from_fn(|index| bytes[index]))
    }

    /// Each checksum covers all the bytes before it.
    fn checksum(&mut self) -> Result<(), SavedMapError> {
        let covered = &self.file[..self.next];
        require(self.array()? == crc32fast::hash(covered).to_le_bytes(), "a checksum is wrong")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_pack_past_the_ratio_still_unpack() {
        let values = vec![7; 20 << 20];
        let file = seal(&values);
        assert_eq!(file.len(), 32 + (16 << 20) / 256);
        assert!(open(&file).unwrap() == values);
    }
}
