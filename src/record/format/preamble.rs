//! The first bytes of a file, which are laid out alike in every version.

use super::version::Version;

/// As in PNG, the high bit and the line ends show a copy that took the file for text.
const MAGIC: [u8; 8] = *b"\x89LSR\r\n\x1a\n";
pub(crate) const PREAMBLE_BYTES: usize = 16;

pub(crate) fn preamble(version: u32) -> [u8; PREAMBLE_BYTES] {
    let mut bytes = [0; PREAMBLE_BYTES];
    bytes[..8].copy_from_slice(&MAGIC);
    bytes[8..12].copy_from_slice(&version.to_le_bytes());
    let checksum = crc32fast::hash(&bytes[..12]);
    bytes[12..].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// What the first bytes of a file say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    Sound(Version),
    Newer(u32),
    /// Two of the three fields are those of this version.
    Scratched(Version),
    Cut,
    Garbled,
    Foreign,
}

pub(crate) fn opening(bytes: &[u8]) -> Opening {
    let known = bytes.len().min(MAGIC.len());
    let is_ours = known > 0 && bytes[..known] == MAGIC[..known];
    let Some(bytes) = bytes.first_chunk::<PREAMBLE_BYTES>() else {
        return if is_ours { Opening::Cut } else { Opening::Foreign };
    };
    let version = u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]);
    let is_near = |known: &Version| {
        let sound = preamble(*known as u32);
        [0..8, 8..12, 12..16]
            .into_iter()
            .filter(|at| bytes[at.clone()] == sound[at.clone()])
            .count()
            == 2
    };
    if *bytes == preamble(version) && version > 0 {
        let known = Version::ALL.into_iter().find(|&known| known as u32 == version);
        return known.map_or(Opening::Newer(version), Opening::Sound);
    }
    let unknown = if is_ours { Opening::Garbled } else { Opening::Foreign };
    Version::ALL.into_iter().find(is_near).map_or(unknown, Opening::Scratched)
}

pub(crate) fn describe_foreign(start: &[u8]) -> &'static str {
    match start {
        [] => "it is empty",
        [_, b'L', b'S', b'R', ..] | [0xef, 0xbf, 0xbd, b'L', b'S', b'R', ..] => {
            "it was one until it was copied as text, which changed its bytes"
        }
        _ if start.starts_with(crate::saved::SIGNATURE) => "it is a saved map",
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] | [b'P', b'K', 3, 4, ..] => {
            "it is a compressed file, so unpack it first"
        }
        [b'{', ..] => "it looks like JSON, such as a trace",
        _ if start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) => {
            "it is text, such as a scenario or a map"
        }
        _ => "it does not start as one",
    }
}
