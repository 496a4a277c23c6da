//! Appends blocks to one file, and ends it with its index.

use std::io::{self, BufWriter, Write};

use crate::record::format::block::{Compressor, HEAD_BYTES, Head, Kind};
use crate::record::format::{KeyframeIndex, PREAMBLE_BYTES, Version, preamble};
use crate::record::target::Target;

pub(crate) struct BlockWriter {
    target: BufWriter<Target>,
    version: Version,
    compressor: Compressor,
    bytes: u64,
    blocks: u32,
    /// The first and the last tick written.
    ticks: Option<(u64, u64)>,
    index: KeyframeIndex,
}

impl BlockWriter {
    pub(crate) fn new(target: Target, version: Version) -> io::Result<Self> {
        Ok(Self {
            target: BufWriter::with_capacity(64 << 10, target),
            version,
            compressor: Compressor::new()?,
            bytes: 0,
            blocks: 0,
            ticks: None,
            index: KeyframeIndex::default(),
        })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn last_tick(&self) -> Option<u64> {
        self.ticks.map(|(_, last)| last)
    }

    /// Hands a whole block to the operating system, where it outlives this process.
    pub(crate) fn write(
        &mut self,
        kind: Kind,
        (first_tick, last_tick): (u64, u64),
        values: &[u8],
        tail: &[Vec<u8>],
    ) -> io::Result<()> {
        let front = self.compressor.pack(values)?;
        let body: Vec<&Vec<u8>> = [&front].into_iter().chain(tail).collect();
        if self.bytes == 0 {
            self.target.write_all(&preamble(self.version as u32))?;
            self.bytes = PREAMBLE_BYTES as u64;
        }
        let mut checksum = crc32fast::Hasher::new();
        body.iter().for_each(|piece| checksum.update(piece));
        let length = body.iter().map(|piece| piece.len() as u64).sum();
        let (number, checksum) = (self.blocks, checksum.finalize());
        let head = Head { kind, number, first_tick, last_tick, length, checksum };
        self.target.write_all(&head.to_bytes())?;
        body.iter().try_for_each(|piece| self.target.write_all(piece))?;
        self.target.flush()?;
        if kind == Kind::Keyframe {
            self.index.push(first_tick, self.bytes);
        }
        if matches!(kind, Kind::Keyframe | Kind::Deltas) {
            self.ticks = Some((self.ticks.map_or(first_tick, |(first, _)| first), last_tick));
        }
        self.bytes += HEAD_BYTES as u64 + length;
        self.blocks = self.blocks.wrapping_add(1);
        Ok(())
    }

    /// Lets the file take the place of any older one.
    pub(crate) fn commit(&mut self) -> io::Result<()> {
        self.target.get_mut().commit()
    }

    /// Writes the end mark, unless there is no tick to end.
    pub(crate) fn finish(&mut self) -> io::Result<()> {
        let Some(ticks) = self.ticks else { return Ok(()) };
        // The file's last eight bytes say where the end mark starts.
        self.write(Kind::End, ticks, &self.index.to_bytes(), &[self.bytes.to_le_bytes().into()])?;
        self.commit()
    }
}
