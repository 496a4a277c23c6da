//! Reading a recording forwards and by seek.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::RangeInclusive;
use std::path::Path;

use super::block::Kind;
use super::cursor::{Cursor, Step};
use super::error::Fault;
use super::header::Header;
use super::input::{Found, Input, Medium, Outline};
use super::state::{Context, State};
use super::{Frame, Info, Loss, RecordError, SIGHT_RULES};

/// Gives the ticks of a recording one at a time, in memory that does not grow with its length.
///
/// Every frame is checked against the file's checksums and its own hash before it is given out.
pub struct Reader {
    pub(super) file: String,
    pub(super) header: Header,
    pub(super) input: Input,
    pub(super) cursor: Cursor,
    pub(super) context: Context,
    outline: Outline,
    /// The tick that a seek asked for, until a frame is given out.
    wanted: Option<u64>,
    /// Whether the cursor's frame waits behind the report of a loss.
    is_held: bool,
    has_ended: bool,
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
        let mut input = Input::new(medium).map_err(unreadable)?;
        let header = Header::read(&mut input, &file)?;
        let outline = input.outline().map_err(unreadable)?;
        let context = Context {
            base: header.map.clone(),
            pair_limit: header.pair_limit,
            derives: false,
            checks_hashes: true,
        };
        let cursor = Cursor::at_start(&header);
        let (wanted, is_held, has_ended) = (None, false, false);
        let reader =
            Self { file, header, input, cursor, context, outline, wanted, is_held, has_ended };
        if reader.info().compact { reader.deriving() } else { Ok(reader) }
    }

    /// Takes the sets from the visibility pass, as for a compact recording.
    pub(crate) fn deriving(mut self) -> Result<Self, RecordError> {
        // A later version of the rules is to be chosen here, beside the older ones.
        if !(1..=SIGHT_RULES).contains(&self.header.sight_rules) {
            let version = self.header.sight_rules;
            return Err(RecordError::NewerSightRules { file: self.file, version });
        }
        self.context.derives = true;
        Ok(self)
    }

    /// What the recording says of itself.
    pub fn info(&self) -> &Info {
        &self.header.info
    }

    /// The first and the last tick in the file's whole blocks, or `None` if it has none.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        self.outline.ticks.map(|(first, last)| first..=last)
    }

    /// Whether the file has its end mark. One that was cut short, or is being written, has not.
    pub fn is_finished(&self) -> bool {
        self.outline.is_finished
    }

    /// Makes the next frame the first at or after `tick`. It costs at most the ticks from one
    /// keyframe to the next, wherever `tick` lies.
    pub fn seek(&mut self, tick: u64) -> Result<(), RecordError> {
        let keyframe = self.keyframe_before(tick).map_err(|error| self.unreadable(error))?;
        let from = keyframe.map_or(0, |found| found.head.first_tick);
        let is_on_the_way = self
            .cursor
            .state
            .as_ref()
            .is_some_and(|state| !self.has_ended && (from..tick).contains(&state.now.tick));
        if !is_on_the_way {
            self.cursor = keyframe.map_or_else(|| Cursor::at_start(&self.header), Cursor::at);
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
        self.cursor.state.as_ref().map(State::frame)
    }

    /// Moves to the next frame, and says whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool, RecordError> {
        if std::mem::take(&mut self.is_held) {
            return Ok(true);
        }
        while !self.has_ended {
            let last = self.cursor.last_tick();
            let step = self.cursor.step(&mut self.input, &self.context);
            match step.map_err(|error| self.unreadable(error))? {
                Step::Frame(tick) => {
                    let damage = self.cursor.damage.take();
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
                Step::End(marked) => {
                    self.has_ended = true;
                    let end = marked.or(self.header.info.planned_end);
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
            _ => self.header.first_tick,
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
    pub(super) fn keyframe_before(&mut self, tick: u64) -> io::Result<Option<Found>> {
        let mut next = self.indexed(tick)?;
        if next.is_none() && self.outline.index.before(tick).is_some() {
            self.outline.index = self.input.survey()?.index;
            next = self.indexed(tick)?;
        }
        if next.is_none() {
            next = self.input.search(self.header.end)?;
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

    /// The keyframe that the index names for `tick`, if it is really there.
    fn indexed(&mut self, tick: u64) -> io::Result<Option<Found>> {
        let Some((tick, offset)) = self.outline.index.before(tick) else { return Ok(None) };
        let found = self.input.at(offset)?;
        Ok(found.filter(|found| (found.head.kind, found.head.first_tick) == (Kind::Keyframe, tick)))
    }

    pub(super) fn unreadable(&self, error: io::Error) -> RecordError {
        RecordError::Read { file: self.file.clone(), error }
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
