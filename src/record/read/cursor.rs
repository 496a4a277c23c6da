//! A place in a file, which steps from frame to frame and, after damage, to the next keyframe.

use std::io;

use super::blocks::{BlockAt, BlockReader, Contents};
use super::start::FileStart;
use super::state::{ReadOptions, TickState};
use crate::record::fault::{Fault, require};
use crate::record::format::KeyframeIndex;
use crate::record::format::block::{HEAD_BYTES, Kind};

pub(super) enum Reached {
    /// The state is now that of this tick.
    Frame(u64),
    /// With the last tick, if an end mark gives it.
    End(Option<u64>),
}

#[derive(Default)]
pub(super) struct Cursor {
    /// Where the next block should start, and its number.
    offset: u64,
    number: u32,
    pub(super) is_from_start: bool,
    pub(super) block: Option<OpenBlock>,
    /// `None` until a keyframe is read, and again after damage.
    pub(super) state: Option<TickState>,
    /// The tick and recorded hash of the last frame that was read.
    last: Option<(u64, u64)>,
    /// The first fault since it was last taken, with its place.
    pub(super) damage: Option<(u64, Fault)>,
}

pub(crate) struct OpenBlock {
    found: BlockAt,
    contents: Contents,
    /// Where the last frame starts and ends, in the values and in the body.
    start: (usize, usize),
    end: (usize, usize),
}

impl OpenBlock {
    pub(crate) fn kind(&self) -> Kind {
        self.found.head.kind
    }

    pub(crate) fn is_done(&self) -> bool {
        self.end.0 == self.contents.values.len()
    }

    /// The values and the tail of the last frame.
    pub(crate) fn last_frame(&self) -> (&[u8], &[u8]) {
        let Contents { values, body, .. } = &self.contents;
        (&values[self.start.0..self.end.0], &body[self.start.1..self.end.1])
    }
}

impl Cursor {
    pub(super) fn at_start(start: &FileStart) -> Self {
        let damage = start.is_scratched.then_some((0, Fault::Bad("its first bytes are changed")));
        Self { offset: start.end, number: 1, is_from_start: true, damage, ..Self::default() }
    }

    pub(super) fn at(keyframe: BlockAt) -> Self {
        Self { offset: keyframe.offset, number: keyframe.head.number, ..Self::default() }
    }

    pub(super) fn last_tick(&self) -> Option<u64> {
        self.last.map(|(tick, _)| tick)
    }

    pub(super) fn step(
        &mut self,
        input: &mut BlockReader,
        start: &FileStart,
        options: ReadOptions,
    ) -> io::Result<Reached> {
        loop {
            if let Some(mut block) = self.block.take().filter(|block| !block.is_done()) {
                match self.read_frame(&mut block, start, options) {
                    Ok(tick) => {
                        self.block = Some(block);
                        return Ok(Reached::Frame(tick));
                    }
                    Err(fault) => self.fail(block.found.offset, fault),
                }
            }
            let Some(found) = self.next_block(input)? else { return Ok(Reached::End(None)) };
            match found.head.kind {
                Kind::End => return self.end(input, found),
                Kind::Header => self.fail(found.offset, Fault::Bad("there is a second header")),
                Kind::Deltas if self.state.is_none() => {
                    self.fail(found.offset, Fault::Bad("a keyframe is missing"));
                    self.offset = input.after(found)?.map_or(input.length, |next| next.offset);
                }
                Kind::Keyframe | Kind::Deltas => self.open(input, found)?,
            }
        }
    }

    fn note(&mut self, offset: u64, fault: Fault) {
        self.damage.get_or_insert((offset, fault));
    }

    fn fail(&mut self, offset: u64, fault: Fault) {
        self.note(offset, fault);
        self.state = None;
    }

    /// Moves just past the next sound head.
    fn next_block(&mut self, input: &mut BlockReader) -> io::Result<Option<BlockAt>> {
        const NO_HEAD: Fault = Fault::Bad("a block's head is unreadable");
        let Some(found) = input.search(self.offset)? else {
            if input.length - self.offset < HEAD_BYTES as u64 {
                self.note(input.length, Fault::Cut);
            }
            self.note(self.offset, NO_HEAD);
            return Ok(None);
        };
        if found.offset != self.offset {
            self.note(self.offset, NO_HEAD);
        }
        if found.head.number != self.number {
            self.fail(found.offset, Fault::Bad("a block is missing or out of place"));
        }
        (self.offset, self.number) = (found.body_offset(), found.head.number.wrapping_add(1));
        Ok(Some(found))
    }

    fn open(&mut self, input: &mut BlockReader, found: BlockAt) -> io::Result<()> {
        match input.contents(found)? {
            Ok(contents) if contents.values.is_empty() => {
                self.fail(found.offset, Fault::Bad("a block is empty"));
            }
            Ok(contents) => {
                self.offset += found.head.length;
                let start = (0, contents.tail);
                self.block = Some(OpenBlock { found, contents, start, end: start });
            }
            Err(Fault::Cut) if input.search(self.offset)?.is_some() => {
                self.fail(found.offset, Fault::Bad("a block is too short"));
            }
            Err(Fault::Cut) => {
                self.fail(input.length, Fault::Cut);
                self.offset = input.length;
            }
            Err(fault) => self.fail(found.offset, fault),
        }
        Ok(())
    }

    fn end(&mut self, input: &mut BlockReader, found: BlockAt) -> io::Result<Reached> {
        let sound = input.contents(found)?.and_then(|contents| {
            KeyframeIndex::from_bytes(&contents.values)?;
            let is_last = input.end_of(found) == Some(input.length);
            require(is_last, "other bytes follow the end mark")?;
            let fits = contents.body[contents.tail..] == found.offset.to_le_bytes()
                && self.last_tick() == Some(found.head.last_tick);
            require(fits, "the end mark does not fit the file")
        });
        match sound {
            Ok(()) => {}
            Err(Fault::Cut) => self.note(input.length, Fault::Cut),
            Err(fault) => self.note(found.offset, fault),
        }
        Ok(Reached::End(Some(found.head.last_tick)))
    }

    fn read_frame(
        &mut self,
        block: &mut OpenBlock,
        start: &FileStart,
        options: ReadOptions,
    ) -> Result<u64, Fault> {
        let (head, Contents { values, body, .. }) = (block.found.head, &block.contents);
        let (mut rest, mut tail) = (&values[block.end.0..], &body[block.end.1..]);
        let in_order = |tick: u64, is_last: bool| {
            let sound = self.last.is_none_or(|(last, _)| tick > last)
                && (tick == head.first_tick) == (block.end.0 == 0)
                && (tick == head.last_tick) == is_last
                && tick <= head.last_tick;
            require(sound, "the ticks are out of order")
        };
        let state = if head.kind == Kind::Keyframe {
            let mut keyframe = start.version.take_keyframe(&mut rest)?;
            in_order(keyframe.tick.number, true)?;
            require(rest.is_empty(), "a keyframe is too long")?;
            keyframe.follows_gap |=
                self.last.is_some_and(|(_, hash)| hash != keyframe.previous_hash);
            let before = self.state.take().filter(|_| !keyframe.follows_gap);
            TickState::from_keyframe(before, keyframe, &mut tail, &start.header, options)?
        } else {
            let delta = start.version.take_delta(&mut rest)?;
            in_order(delta.tick.number, rest.is_empty())?;
            let mut state = self.state.take().ok_or(Fault::Bad("a keyframe is missing"))?;
            state.follow(delta, &mut tail, &start.header, options)?;
            state
        };
        (block.start, block.end) =
            (block.end, (values.len() - rest.len(), body.len() - tail.len()));
        let tick = state.tick.number;
        (self.last, self.state) = (Some((tick, state.tick.hash)), Some(state));
        Ok(tick)
    }
}
