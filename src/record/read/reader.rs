//! Reading a recording forwards and by seek.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::RangeInclusive;
use std::path::Path;

use super::blocks::{BlockAt, BlockReader, FileOutline, Medium};
use super::cursor::{Cursor, OpenBlock, Reached};
use super::start::FileStart;
use super::state::{FLAWED_SIGHT_RULES, ReadOptions, TickState};
use crate::interest::Interest;
use crate::record::error::{Loss, RecordError};
use crate::record::fault::Fault;
use crate::record::format::block::Kind;
use crate::record::format::{Header, Keyframe, Version};
use crate::record::frame::Frame;
use crate::record::info::Info;
use crate::sight::RULES_VERSION;

/// Gives the ticks of a recording one at a time, in memory that does not grow with its length.
///
/// Every frame is checked against the file's checksums and its own hash before it is given out.
pub struct Reader {
    file: String,
    start: FileStart,
    input: BlockReader,
    cursor: Cursor,
    options: ReadOptions,
    outline: FileOutline,
    /// The tick that a seek asked for, until a frame is given out.
    wanted: Option<u64>,
    /// Whether the cursor's frame waits behind the report of a loss.
    is_held: bool,
    has_ended: bool,
    first_corrected: Option<u64>,
}

impl Reader {
    /// Opens a file. One that is cut short or damaged opens too, if its header is whole.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, RecordError> {
        let file = path.as_ref().display().to_string();
        match File::open(path) {
            Ok(medium) => Self::named(file, Box::new(medium)),
            Err(error) => Err(RecordError::Read { file, error }),
        }
    }

    /// Reads a recording from anywhere else, such as a [`std::io::Cursor`].
    pub fn new(source: impl Read + Seek + Send + 'static) -> Result<Self, RecordError> {
        Self::named("the recording".into(), Box::new(source))
    }

    fn named(file: String, medium: Box<dyn Medium>) -> Result<Self, RecordError> {
        let unreadable = |error| RecordError::Read { file: file.clone(), error };
        let mut input = BlockReader::new(medium).map_err(unreadable)?;
        let start = FileStart::read(&mut input, &file)?;
        let outline = input.outline().map_err(unreadable)?;
        let options = ReadOptions { derives: false, checks_hashes: true };
        let cursor = Cursor::at_start(&start);
        let reader = Self {
            file,
            start,
            input,
            cursor,
            options,
            outline,
            wanted: None,
            is_held: false,
            has_ended: false,
            first_corrected: None,
        };
        if reader.info().compact { reader.deriving() } else { Ok(reader) }
    }

    /// Takes the sets from the visibility pass, as for a compact recording.
    pub(crate) fn deriving(mut self) -> Result<Self, RecordError> {
        if !(1..=RULES_VERSION).contains(&self.start.header.sight_rules) {
            let version = self.start.header.sight_rules;
            return Err(RecordError::NewerSightRules { file: self.file, version });
        }
        self.options.derives = true;
        Ok(self)
    }

    /// What the recording says of itself.
    pub fn info(&self) -> &Info {
        &self.start.header.info
    }

    /// The first and the last tick in the file's whole blocks, or `None` if it has none.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        self.outline.ticks.map(|(first, last)| first..=last)
    }

    /// Whether the file has its end mark. One that was cut short, or is being written, has not.
    pub fn is_finished(&self) -> bool {
        self.outline.is_finished
    }

    /// The first tick read so far whose sets are not those that were recorded.
    ///
    /// The first sight rules could drop an entity too early under `keep_range` and `linger`. A
    /// compact recording made with them gives the right sets, and from there on their hash.
    pub fn first_corrected_tick(&self) -> Option<u64> {
        self.first_corrected
    }

    /// Makes the next frame the first at or after `tick`. It costs at most the ticks from one
    /// keyframe to the next, wherever `tick` lies, unless the sets may have to be
    /// [corrected](Self::first_corrected_tick): then they are derived from the file's start.
    pub fn seek(&mut self, tick: u64) -> Result<(), RecordError> {
        // A compact keyframe stores sets only where they have a past, which may be a wrong one.
        let starts_over = self.info().compact
            && self.has_flawed_sight_rules()
            && self.sound_keyframe_before(tick)?.is_some_and(|keyframe| keyframe.sets.is_some());
        self.seek_from(tick, starts_over)
    }

    /// Reads from the file's start, or from the keyframe before `tick` as it was recorded.
    pub(crate) fn seek_from(&mut self, tick: u64, starts_over: bool) -> Result<(), RecordError> {
        let keyframe = self.keyframe_before(tick).map_err(|error| self.unreadable(error))?;
        let keyframe = keyframe.filter(|_| !starts_over);
        let from = keyframe.map_or(0, |found| found.head.first_tick);
        let now = self.cursor.state.as_ref().map(|state| state.tick.number);
        let is_on_the_way = now.is_some_and(|now| (from..tick).contains(&now))
            && !self.has_ended
            && (self.cursor.is_from_start || !starts_over);
        if !is_on_the_way {
            self.cursor = keyframe.map_or_else(|| Cursor::at_start(&self.start), Cursor::at);
        }
        (self.wanted, self.is_held, self.has_ended) = (Some(tick), false, false);
        Ok(())
    }

    /// The next tick, or `None` after the last.
    ///
    /// Damage is reported as [`RecordError::Lost`], once for each place, and the next call goes
    /// on from the keyframe after it.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>, RecordError> {
        Ok(if self.advance()? { self.frame() } else { None })
    }

    /// The frame that the last `advance` arrived at.
    pub(crate) fn frame(&self) -> Option<Frame<'_>> {
        self.cursor.state.as_ref().map(TickState::frame)
    }

    /// Moves to the next frame, and says whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool, RecordError> {
        if std::mem::take(&mut self.is_held) {
            return Ok(true);
        }
        while !self.has_ended {
            let last = self.cursor.last_tick();
            let step = self.cursor.step(&mut self.input, &self.start, self.options);
            match step.map_err(|error| self.unreadable(error))? {
                Reached::Frame(tick) => {
                    let damage = self.cursor.damage.take();
                    let correction = self.cursor.state.as_ref().and_then(|state| state.correction);
                    self.first_corrected = self.first_corrected.or(correction.map(|it| it.since));
                    if self.wanted.is_some_and(|wanted| tick < wanted) {
                        continue;
                    }
                    let spared = self.wanted == Some(tick);
                    let loss = damage.filter(|_| !spared).map(|damage| {
                        self.loss(damage, last, |first| (first < tick).then(|| Some(tick - 1)))
                    });
                    (self.wanted, self.is_held) = (None, loss.is_some());
                    return loss.map_or(Ok(true), Err);
                }
                Reached::End(marked) => {
                    self.has_ended = true;
                    let end = marked.or(self.start.header.info.planned_end);
                    if let Some(damage) = self.cursor.damage.take() {
                        let until = |first| end.is_none_or(|end| first <= end).then_some(end);
                        return Err(self.loss(damage, last, until));
                    }
                }
            }
        }
        Ok(false)
    }

    /// `until` says, for the first tick that was not read, whether any are lost and up to which.
    fn loss(
        &self,
        (offset, fault): (u64, Fault),
        last_read: Option<u64>,
        until: impl FnOnce(u64) -> Option<Option<u64>>,
    ) -> RecordError {
        let start = match self.outline.ticks {
            Some((first, _)) if self.outline.is_finished => first,
            _ => self.start.header.first_tick,
        };
        let first = last_read.map_or(Some(start), |tick| tick.checked_add(1));
        let first = first.map(|first| first.max(self.wanted.unwrap_or(0)));
        let (first, last) = first.and_then(|first| Some((first, until(first)?))).unzip();
        RecordError::Lost(Loss {
            file: self.file.clone(),
            offset,
            fault,
            first,
            last: last.flatten(),
        })
    }

    /// The last keyframe at or before `tick`.
    fn keyframe_before(&mut self, tick: u64) -> io::Result<Option<BlockAt>> {
        let mut next = self.indexed(tick)?;
        if next.is_none() && self.outline.index.before(tick).is_some() {
            self.outline.index = self.input.survey()?.index;
            next = self.indexed(tick)?;
        }
        if next.is_none() {
            next = self.input.search(self.start.end)?;
        }
        // The index of a very long file skips some keyframes.
        let mut best = None;
        while let Some(found) = next.filter(|found| found.head.first_tick <= tick) {
            match found.head.kind {
                Kind::Keyframe => best = Some(found),
                Kind::End => break,
                Kind::Header | Kind::Deltas => {}
            }
            next = self.input.after(found)?;
        }
        Ok(best)
    }

    /// The last keyframe at or before `tick` that can be read.
    pub(crate) fn sound_keyframe_before(
        &mut self,
        tick: u64,
    ) -> Result<Option<Keyframe>, RecordError> {
        self.search_back(tick, |Self { input, start, .. }, found| {
            let contents = input.contents(found)?;
            Ok(contents.and_then(|it| start.version.take_keyframe(&mut &it.values[..])).ok())
        })
    }

    /// The last tick that can be read. Damaged blocks may follow it, and [`Self::ticks`] has those.
    #[cfg(feature = "cli")]
    pub(crate) fn last_sound_tick(&mut self) -> Result<Option<u64>, RecordError> {
        self.search_back(u64::MAX, |Self { input, start, options, .. }, found| {
            let mut cursor = Cursor::at(found);
            while let Reached::Frame(_) = cursor.step(input, start, *options)? {}
            Ok(cursor.last_tick())
        })
    }

    /// Tries the keyframes from `tick` backwards, until `read` gets something from one.
    fn search_back<T>(
        &mut self,
        tick: u64,
        read: impl Fn(&mut Self, BlockAt) -> io::Result<Option<T>>,
    ) -> Result<Option<T>, RecordError> {
        let mut next = Some(tick);
        while let Some(tick) = next
            && let Some(found) =
                self.keyframe_before(tick).map_err(|error| self.unreadable(error))?
        {
            match read(self, found).map_err(|error| self.unreadable(error))? {
                None => next = found.head.first_tick.checked_sub(1),
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    /// The keyframe that the index names for `tick`, if it is really there.
    fn indexed(&mut self, tick: u64) -> io::Result<Option<BlockAt>> {
        let Some((tick, offset)) = self.outline.index.before(tick) else { return Ok(None) };
        let found = self.input.at(offset)?;
        Ok(found.filter(|found| (found.head.kind, found.head.first_tick) == (Kind::Keyframe, tick)))
    }

    fn unreadable(&self, error: io::Error) -> RecordError {
        RecordError::Read { file: self.file.clone(), error }
    }
}

/// What recovering, verifying, resuming and explaining need besides the frames.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
impl Reader {
    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn header(&self) -> &Header {
        &self.start.header
    }

    pub(crate) fn has_flawed_sight_rules(&self) -> bool {
        self.header().sight_rules == FLAWED_SIGHT_RULES
    }

    /// Gives out frames that contradict their own hash too. A comparison can then name the entity
    /// that was altered, where the hash knows only the tick.
    pub(crate) fn trusting(mut self) -> Self {
        self.options.checks_hashes = false;
        self
    }

    /// The pass behind the current frame, in a reader that derives its sets.
    pub(crate) fn interest(&self) -> Option<&Interest> {
        self.cursor.state.as_ref()?.interest()
    }

    /// The current frame with what leads to it from the one before.
    #[cfg(feature = "cli")]
    pub(crate) fn slots(&self) -> Option<super::state::Slots<'_>> {
        self.cursor.state.as_ref().map(TickState::slots)
    }

    /// The header's values as they are in the file, and their version.
    pub(crate) fn stored_header(&self) -> (Version, &[u8]) {
        (self.start.version, &self.start.values)
    }

    /// The block of the current frame, and that frame's tick.
    pub(crate) fn block(&self) -> Option<(&OpenBlock, u64)> {
        self.cursor.block.as_ref().zip(self.cursor.last_tick())
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("file", &self.file)
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}
