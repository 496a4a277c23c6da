//! The frame around each block of a file: marks, lengths, checksums, compression.

use std::io::{self, Read};

use crate::record::fault::{Fault, require};

pub(crate) const SYNC: [u8; 3] = *b"\xb1LK";
pub(crate) const HEAD_BYTES: usize = 40;

/// A body is its two lengths, its packed values, and a tail that would not pack.
const LENGTHS_BYTES: usize = 16;
/// A body of n bytes unpacks to at most `FREE_BYTES + n * MAX_RATIO`.
const FREE_BYTES: u64 = 4 << 20;
const MAX_RATIO: u64 = 64;
/// The fastest level that still codes entropy, which is where moves and lengths gain.
const ZSTD_LEVEL: i32 = 1;
const MAX_WINDOW_LOG: u32 = 23;

fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[at + index])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    Header = b'H',
    Keyframe = b'K',
    Deltas = b'D',
    End = b'E',
}

/// What stands before each block's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Head {
    pub kind: Kind,
    /// Counts the file's blocks, so that one that is missing or repeated shows.
    pub number: u32,
    pub first_tick: u64,
    pub last_tick: u64,
    pub length: u64,
    pub checksum: u32,
}

impl Head {
    pub(crate) fn to_bytes(self) -> [u8; HEAD_BYTES] {
        let mut bytes = [0; HEAD_BYTES];
        bytes[..3].copy_from_slice(&SYNC);
        bytes[3] = self.kind as u8;
        bytes[4..8].copy_from_slice(&self.number.to_le_bytes());
        bytes[8..16].copy_from_slice(&self.first_tick.to_le_bytes());
        bytes[16..24].copy_from_slice(&self.last_tick.to_le_bytes());
        bytes[24..32].copy_from_slice(&self.length.to_le_bytes());
        bytes[32..36].copy_from_slice(&self.checksum.to_le_bytes());
        let own = crc32fast::hash(&bytes[..36]);
        bytes[36..].copy_from_slice(&own.to_le_bytes());
        bytes
    }

    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.first_chunk::<HEAD_BYTES>().filter(|bytes| bytes.starts_with(&SYNC))?;
        let kinds = [Kind::Header, Kind::Keyframe, Kind::Deltas, Kind::End];
        let head = Self {
            kind: kinds.into_iter().find(|&kind| kind as u8 == bytes[3])?,
            number: u32::from_le_bytes(field(bytes, 4)),
            first_tick: u64::from_le_bytes(field(bytes, 8)),
            last_tick: u64::from_le_bytes(field(bytes, 16)),
            length: u64::from_le_bytes(field(bytes, 24)),
            checksum: u32::from_le_bytes(field(bytes, 32)),
        };
        (head.to_bytes() == *bytes && head.first_tick <= head.last_tick).then_some(head)
    }
}

pub(crate) struct Compressor(zstd::bulk::Compressor<'static>);

impl Compressor {
    pub(crate) fn new() -> io::Result<Self> {
        zstd::bulk::Compressor::new(ZSTD_LEVEL).map(Self)
    }

    /// All of a body that comes before its tail.
    pub(crate) fn pack(&mut self, values: &[u8]) -> io::Result<Vec<u8>> {
        let packed = self.0.compress(values)?;
        // Values that pack better than readers allow are padded to the size that they do allow.
        let least = (values.len() as u64).saturating_sub(FREE_BYTES).div_ceil(MAX_RATIO) as usize;
        let length = packed.len().max(least);
        let mut body = Vec::with_capacity(LENGTHS_BYTES + length);
        body.extend((values.len() as u64).to_le_bytes());
        body.extend((length as u64).to_le_bytes());
        body.extend(packed);
        body.resize(LENGTHS_BYTES + length, 0);
        Ok(body)
    }
}

/// A block's values, and where in `body` its tail starts.
pub(crate) fn unpack(body: &[u8]) -> Result<(Vec<u8>, usize), Fault> {
    const FALSE_LENGTH: &str = "a block gives a false length";
    require(body.len() >= LENGTHS_BYTES, FALSE_LENGTH)?;
    let [unpacked, packed] = [0, 8].map(|at| u64::from_le_bytes(field(body, at)));
    require(packed <= (body.len() - LENGTHS_BYTES) as u64, FALSE_LENGTH)?;
    require(unpacked <= FREE_BYTES + packed * MAX_RATIO, FALSE_LENGTH)?;
    let tail = LENGTHS_BYTES + packed as usize;
    let mut values = Vec::new();
    zstd::Decoder::with_buffer(&body[LENGTHS_BYTES..tail])
        .and_then(|mut decoder| {
            decoder.window_log_max(MAX_WINDOW_LOG)?;
            decoder.single_frame().take(unpacked + 1).read_to_end(&mut values)
        })
        .map_err(|_| Fault::Bad("a block does not unpack"))?;
    require(values.len() as u64 == unpacked, FALSE_LENGTH)?;
    Ok((values, tail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_pack_past_the_ratio_still_unpack() {
        let values = vec![7; 20 << 20];
        let body = Compressor::new().unwrap().pack(&values).unwrap();
        assert_eq!(body.len(), LENGTHS_BYTES + (16 << 20) / 64);
        assert!(unpack(&body).unwrap() == (values, body.len()));
    }
}
