//! Finds the blocks of a file, also where some are damaged.

use std::io::{self, Read, Seek, SeekFrom};

use crate::record::fault::Fault;
use crate::record::format::block::{self, HEAD_BYTES, Head, Kind, SYNC};
use crate::record::format::{KeyframeIndex, PREAMBLE_BYTES};

const SEARCH_BYTES: usize = 64 << 10;

pub(super) trait Medium: Read + Seek + Send {}
impl<T: Read + Seek + Send> Medium for T {}

/// A block whose head is sound, and where that head starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockAt {
    pub(super) offset: u64,
    pub(super) head: Head,
}

impl BlockAt {
    pub(super) fn body_offset(&self) -> u64 {
        self.offset + HEAD_BYTES as u64
    }
}

/// A block whose checksum is right.
pub(super) struct Contents {
    pub(super) values: Vec<u8>,
    pub(super) body: Vec<u8>,
    /// Where the tail starts in `body`.
    pub(super) tail: usize,
}

/// What the end mark says or, without one, what a walk over the heads finds.
#[derive(Default)]
pub(super) struct FileOutline {
    pub(super) index: KeyframeIndex,
    pub(super) ticks: Option<(u64, u64)>,
    pub(super) is_finished: bool,
}

pub(super) struct BlockReader {
    medium: Box<dyn Medium>,
    /// As it was on opening: a file that is still being written is read that far.
    pub(super) length: u64,
}

impl BlockReader {
    pub(super) fn new(mut medium: Box<dyn Medium>) -> io::Result<Self> {
        match medium.seek(SeekFrom::End(0)) {
            Err(error) if error.kind() == io::ErrorKind::NotSeekable => {
                let cause = "a recording is read by seeking, so save a stream to a file first";
                Err(io::Error::new(error.kind(), cause))
            }
            length => Ok(Self { length: length?, medium }),
        }
    }

    /// Up to `most` bytes, so a false length takes no more memory than the file has bytes.
    pub(super) fn bytes(&mut self, offset: u64, most: u64) -> io::Result<Vec<u8>> {
        let length = most.min(self.length.saturating_sub(offset));
        let mut bytes = Vec::new();
        if length > 0 {
            bytes.try_reserve_exact(usize::try_from(length).unwrap_or(usize::MAX))?;
            bytes.resize(length as usize, 0);
            self.medium.seek(SeekFrom::Start(offset))?;
            self.medium.read_exact(&mut bytes)?;
        }
        Ok(bytes)
    }

    pub(super) fn at(&mut self, offset: u64) -> io::Result<Option<BlockAt>> {
        let head = Head::parse(&self.bytes(offset, HEAD_BYTES as u64)?);
        Ok(head.map(|head| BlockAt { offset, head }))
    }

    /// The first sound head at or after `offset`.
    pub(super) fn search(&mut self, mut offset: u64) -> io::Result<Option<BlockAt>> {
        if let Some(found) = self.at(offset)? {
            return Ok(Some(found));
        }
        while offset < self.length {
            let bytes = self.bytes(offset, (SEARCH_BYTES + HEAD_BYTES) as u64)?;
            for (at, window) in (offset..).zip(bytes.windows(HEAD_BYTES)) {
                if window[0] == SYNC[0]
                    && let Some(head) = Head::parse(window)
                {
                    return Ok(Some(BlockAt { offset: at, head }));
                }
            }
            offset += SEARCH_BYTES as u64;
        }
        Ok(None)
    }

    /// Where the block ends, if the file holds it whole.
    pub(super) fn end_of(&self, found: BlockAt) -> Option<u64> {
        found.body_offset().checked_add(found.head.length).filter(|&end| end <= self.length)
    }

    /// The block after this one, without reading this one's body.
    pub(super) fn after(&mut self, found: BlockAt) -> io::Result<Option<BlockAt>> {
        if let Some(end) = self.end_of(found)
            && let Some(next) = self.at(end)?
        {
            return Ok(Some(next));
        }
        // Bytes may be missing from the body, so its length is no guide.
        self.search(found.body_offset())
    }

    pub(super) fn contents(&mut self, found: BlockAt) -> io::Result<Result<Contents, Fault>> {
        if self.end_of(found).is_none() {
            return Ok(Err(Fault::Cut));
        }
        let body = self.bytes(found.body_offset(), found.head.length)?;
        if crc32fast::hash(&body) != found.head.checksum {
            return Ok(Err(Fault::Bad("a block's checksum is wrong")));
        }
        Ok(block::unpack(&body).map(|(values, tail)| Contents { values, body, tail }))
    }

    pub(super) fn outline(&mut self) -> io::Result<FileOutline> {
        match self.end_mark()? {
            Some(outline) => Ok(outline),
            None => self.survey(),
        }
    }

    fn end_mark(&mut self) -> io::Result<Option<FileOutline>> {
        let pointer = self.bytes(self.length.saturating_sub(8), 8)?;
        let offset = pointer.try_into().map_or(u64::MAX, u64::from_le_bytes);
        let Some(found) = self.at(offset)? else { return Ok(None) };
        if found.head.kind != Kind::End || self.end_of(found) != Some(self.length) {
            return Ok(None);
        }
        let index = self.contents(found)?.and_then(|it| KeyframeIndex::from_bytes(&it.values));
        let ticks = Some((found.head.first_tick, found.head.last_tick));
        Ok(index.ok().map(|index| FileOutline { index, ticks, is_finished: true }))
    }

    /// Rebuilds the index.
    pub(super) fn survey(&mut self) -> io::Result<FileOutline> {
        let mut outline = FileOutline::default();
        let mut next = self.search(PREAMBLE_BYTES as u64)?;
        while let Some(found) = next.filter(|found| found.head.kind != Kind::End) {
            let Head { kind, first_tick, last_tick, .. } = found.head;
            if kind != Kind::Header && self.end_of(found).is_some() {
                let (first, last) = outline.ticks.unwrap_or((first_tick, last_tick));
                outline.ticks = Some((first, last.max(last_tick)));
                if kind == Kind::Keyframe {
                    outline.index.push(first_tick, found.offset);
                }
            }
            next = self.after(found)?;
        }
        Ok(outline)
    }
}
