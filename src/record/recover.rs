//! Writing what is left of a damaged recording as a sound one.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use super::error::{Loss, RecordError};
use super::format::block::Kind;
use super::read::Reader;
use super::target::{Target, is_same_file};
use super::write::BlockWriter;

/// What [`recover`] saved, and what it could not.
#[derive(Clone, Debug)]
pub struct Recovery {
    ticks: RangeInclusive<u64>,
    frames: u64,
    losses: Vec<Loss>,
}

impl Recovery {
    /// The first and the last tick of the new file.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        self.ticks.clone()
    }

    /// How many ticks the new file holds.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The damage in the old file.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }
}

/// Copies every tick of `from` that passes its checks to a finished file at `to`, in which the
/// others are a gap. If none passes, it reports the loss and writes nothing.
pub fn recover(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Recovery, RecordError> {
    let mut reader = Reader::open(&from)?;
    let unwritable = |error| RecordError::Write { file: to.as_ref().display().to_string(), error };
    if is_same_file(from.as_ref(), to.as_ref()) {
        return Err(unwritable(io::Error::other("it is the file that is being recovered")));
    }
    let (version, header) = reader.stored_header();
    let (header, target) = (header.to_vec(), Target::create(to.as_ref()));
    let mut output = target.and_then(|it| BlockWriter::new(it, version)).map_err(unwritable)?;
    let (mut ticks, mut frames, mut losses) = (None, 0, Vec::new());
    let mut pending = PendingFrames::default();
    loop {
        match reader.advance() {
            Ok(true) => {}
            Ok(false) => break,
            Err(RecordError::Lost(loss)) => {
                pending.write(&mut output).map_err(unwritable)?;
                losses.push(loss);
                continue;
            }
            Err(error) => return Err(error),
        }
        let Some((block, tick)) = reader.block() else { break };
        if ticks.is_none() {
            output.write(Kind::Header, (tick, tick), &header, &[]).map_err(unwritable)?;
        }
        ticks = Some(ticks.map_or(tick, |ticks: RangeInclusive<u64>| *ticks.start())..=tick);
        frames += 1;
        pending.add(block.kind(), tick, block.last_frame());
        if block.is_done() {
            pending.write(&mut output).map_err(unwritable)?;
        }
    }
    let Some(ticks) = ticks else {
        let nothing = RecordError::HeaderLost { file: reader.file().into(), fault: "damaged" };
        return Err(losses.pop().map_or(nothing, RecordError::Lost));
    };
    output.finish().map_err(unwritable)?;
    Ok(Recovery { ticks, frames, losses })
}

/// The frames of one block that have passed so far.
#[derive(Default)]
struct PendingFrames {
    head: Option<(Kind, (u64, u64))>,
    values: Vec<u8>,
    tail: Vec<u8>,
}

impl PendingFrames {
    fn add(&mut self, kind: Kind, tick: u64, (values, tail): (&[u8], &[u8])) {
        self.head = Some((kind, (self.head.map_or(tick, |(_, (first, _))| first), tick)));
        self.values.extend_from_slice(values);
        self.tail.extend_from_slice(tail);
    }

    fn write(&mut self, output: &mut BlockWriter) -> io::Result<()> {
        let Self { head, values, tail } = std::mem::take(self);
        head.map_or(Ok(()), |(kind, ticks)| output.write(kind, ticks, &values, &[tail]))
    }
}
