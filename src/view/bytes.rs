//! The encoding of the page's data, which `page/bytes.js` reads.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::map::Pos;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bytes(pub(super) Vec<u8>);

impl Bytes {
    pub(super) fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Seven bits a byte, the lowest first.
    pub(super) fn number(&mut self, number: impl Into<u64>) {
        let mut rest: u64 = number.into();
        while rest >= 0x80 {
            self.byte(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.byte(rest as u8);
    }

    pub(super) fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    /// A length, and that many bytes.
    pub(super) fn sized(&mut self, bytes: impl AsRef<[u8]>) {
        self.count(bytes.as_ref().len());
        self.0.extend(bytes.as_ref());
    }

    pub(super) fn pos(&mut self, at: Pos) {
        self.number(at.x);
        self.number(at.y);
        self.byte(at.layer);
    }

    /// Sorts the numbers, and writes their count and differences.
    pub(super) fn ascending(&mut self, numbers: &mut [u32]) {
        numbers.sort_unstable();
        self.count(numbers.len());
        let mut last = 0;
        for &number in &*numbers {
            self.number(number - std::mem::replace(&mut last, number));
        }
    }
}

/// What some data takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// In the page: compressed, and in base64.
    pub(super) packed: u64,
    /// In the browser's memory.
    pub(super) unpacked: u64,
}

impl std::ops::Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { packed: self.packed + other.packed, unpacked: self.unpacked + other.unpacked }
    }
}

/// A part of the page's data, compressed as it is written.
pub(super) struct Section {
    encoder: ZlibEncoder<Vec<u8>>,
}

impl Section {
    pub(super) fn new() -> Self {
        Self { encoder: ZlibEncoder::new(Vec::new(), Compression::default()) }
    }

    pub(super) fn of(bytes: &[u8]) -> io::Result<Self> {
        let mut section = Self::new();
        section.append(bytes)?;
        section.close()?;
        Ok(section)
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.encoder.write_all(bytes)
    }

    pub(super) fn close(&mut self) -> io::Result<()> {
        self.encoder.try_finish()
    }

    pub(super) fn packed(&self) -> &[u8] {
        self.encoder.get_ref()
    }

    /// Until it is closed, the packed size lags a little.
    pub(super) fn size(&self) -> Size {
        let packed = self.packed().len().div_ceil(3) as u64 * 4;
        Size { packed, unpacked: self.encoder.total_in() }
    }
}
