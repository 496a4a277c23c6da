//! Appends blocks to one file, and ends it with its index.

use std::io::{self, BufWriter, Write};

use super::FORMAT_VERSION;
use super::block::{self, HEAD_BYTES, Head, Kind, PREAMBLE_BYTES, Packer};
use super::index::Index;
use super::target::Target;
use super::wire::{self, End};

pub(super) struct Output {
    target: BufWriter<Target>,
    packer: Packer,
    bytes: u64,
    blocks: u32,
    /// The first and the last tick written.
    ticks: Option<(u64, u64)>,
    index: Index,
}

impl Output {
    pub(super) fn new(target: Target) -> io::Result<Self> {
        Ok(Self {
            target: BufWriter::with_capacity(64 << 10, target),
            packer: Packer::new()?,
            bytes: 0,
            blocks: 0,
            ticks: None,
            index: Index::default(),
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn last_tick(&self) -> Option<u64> {
        self.ticks.map(|(_, last)| last)
    }

    pub(super) fn write(
        &mut self,
        kind: Kind,
        ticks: (u64, u64),
        values: &[u8],
        tail: &[Vec<u8>],
    ) -> io::Result<()> {
        let front = self.packer.pack(values)?;
        let body: Vec<&[u8]> = [&front].into_iter().chain(tail).map(Vec::as_slice).collect();
        self.write_body(kind, ticks, &body)
    }

    /// Hands a whole block to the operating system, where it outlives this process.
    pub(super) fn write_body(
        &mut self,
        kind: Kind,
        (first_tick, last_tick): (u64, u64),
        body: &[&[u8]],
    ) -> io::Result<()> {
        if self.bytes == 0 {
            self.target.write_all(&block::preamble(FORMAT_VERSION))?;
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
    pub(super) fn commit(&mut self) -> io::Result<()> {
        self.target.get_mut().commit()
    }

    /// Writes the end mark, unless there is no tick to end.
    pub(super) fn finish(&mut self) -> io::Result<()> {
        let Some(ticks) = self.ticks else { return Ok(()) };
        let mut values = Vec::new();
        wire::encode(&End { index: self.index.entries().to_vec() }, &mut values);
        // The file's last eight bytes say where the end mark starts.
        self.write(Kind::End, ticks, &values, &[self.bytes.to_le_bytes().into()])?;
        self.commit()
    }
}
