//! Recording a running world, tick by tick.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, PoisonError};
use std::thread::{self, JoinHandle};

use super::capture::{Capture, Tail, TickResults};
use super::thread::{Job, SharedStatus, WriterThread};
use crate::interest::{Interest, digest};
use crate::map::Map;
use crate::record::counts::Counts;
use crate::record::error::RecordError;
use crate::record::format::{Header, Occupant, StoredScenario, Tick};
use crate::record::info::{self, Info};
use crate::record::target::Target;
use crate::sight::RULES_VERSION;

const FULL_KEYFRAME_EVERY: u32 = 100;
/// A keyframe is a far larger share of a compact recording.
const COMPACT_KEYFRAME_EVERY: u32 = 250;

/// The options of a [`Recorder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct RecorderBuilder {
    info: Info,
    keyframe_every: Option<u32>,
    backlog: usize,
    lossless: bool,
}

impl RecorderBuilder {
    /// Leaves the sets out: a reader derives them again from the positions and the map.
    pub fn compact(mut self, compact: bool) -> Self {
        self.info.compact = compact;
        self
    }

    /// A name for summaries and the viewer. A scenario brings its own.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.info.name = Some(name.into());
        self
    }

    /// Ticks a second, for playback; 20 by default. A scenario brings its own.
    pub fn tick_rate(mut self, tick_rate: f64) -> Self {
        self.info.tick_rate = tick_rate;
        self
    }

    /// The recorded ticks from one keyframe to the next: 100 by default, or 250 if compact.
    /// Fewer make a larger file in which seeks are quicker and damage costs less.
    pub fn keyframe_every(mut self, ticks: u32) -> Self {
        self.keyframe_every = Some(ticks);
        self
    }

    /// How many bytes may wait for the disk before ticks are dropped; 64 MiB by default.
    pub fn backlog(mut self, bytes: usize) -> Self {
        self.backlog = bytes;
        self
    }

    /// Waits for the disk when the backlog is full, where the default is to drop ticks.
    pub fn lossless(mut self, lossless: bool) -> Self {
        self.lossless = lossless;
        self
    }

    /// Records to a file. One that is already there stays until the first tick is written.
    pub fn create(self, path: impl AsRef<Path>) -> Result<Recorder, RecordError> {
        self.start(path.as_ref().display().to_string(), || Target::create(path.as_ref()))
    }

    /// Records to anything that takes bytes.
    pub fn write_to(self, sink: impl Write + Send + 'static) -> Result<Recorder, RecordError> {
        self.start("the recording".into(), || Ok(Target::stream(sink)))
    }

    fn start(
        self,
        file: String,
        open: impl FnOnce() -> io::Result<Target>,
    ) -> Result<Recorder, RecordError> {
        if !info::is_tick_rate(self.info.tick_rate) {
            return Err(RecordError::Setting("a tick rate is a finite number above 0"));
        }
        if self.keyframe_every == Some(0) {
            return Err(RecordError::Setting("keyframes are at least 1 tick apart"));
        }
        let (jobs, queue) = mpsc::channel();
        let shared = Arc::new(SharedStatus::default());
        let thread = open().and_then(|target| {
            let (writer, shared) = (WriterThread::new(file.clone(), target)?, Arc::clone(&shared));
            let thread = thread::Builder::new().name("layersim-recorder".into());
            thread.spawn(move || writer.run(&queue, &shared))
        });
        let thread = thread.map_err(|error| RecordError::Write { file, error })?;
        Ok(Recorder {
            capture: Capture::new(self.info.compact),
            options: self,
            writer: Some((jobs, thread)),
            shared,
            last: None,
            started: false,
            until_keyframe: 0,
            in_gap: false,
            next_file: None,
            dropped: 0,
        })
    }
}

/// Writes a recording as a world runs. Packing and writing happen on a thread of their own.
///
/// Dropping it finishes the file as [`Recorder::finish`] does, but cannot report a failure.
pub struct Recorder {
    options: RecorderBuilder,
    capture: Capture,
    writer: Option<(Queue, JoinHandle<()>)>,
    shared: Arc<SharedStatus>,
    last: Option<LastTick>,
    started: bool,
    /// The deltas still to come before the next keyframe.
    until_keyframe: u32,
    in_gap: bool,
    next_file: Option<PathBuf>,
    dropped: u64,
}

/// Takes jobs, each with its weight.
type Queue = Sender<(Job, usize)>;

/// The last tick that was offered, recorded or not.
#[derive(Clone, Copy)]
struct LastTick {
    tick: u64,
    updates: u64,
    hash: u64,
    totals: Counts,
}

impl Recorder {
    /// Starts with the defaults: a full recording that never waits for the disk.
    pub fn builder() -> RecorderBuilder {
        let info = Info { name: None, tick_rate: 20.0, compact: false, planned_end: None };
        RecorderBuilder { info, keyframe_every: None, backlog: 64 << 20, lossless: false }
    }

    /// Records the last update of `interest` under your own tick number. Call it after each
    /// update and before the next change, always with the same `Interest`.
    ///
    /// Tick numbers must rise, by any step. An update that is left out shows as a gap. The
    /// failure of an earlier write is reported here, and from then on.
    pub fn record(&mut self, tick: u64, interest: &Interest) -> Result<(), RecordError> {
        self.record_named(tick, interest, |_| "")
    }

    /// As [`Recorder::record`], with a name for each id. Names are asked for only when an entity
    /// is new and at keyframes.
    pub fn record_named<N: Display>(
        &mut self,
        tick: u64,
        interest: &Interest,
        mut name: impl FnMut(u64) -> N,
    ) -> Result<(), RecordError> {
        let (previous_hash, totals) =
            self.last.map_or_else(Default::default, |it| (it.hash, it.totals));
        let mut results = TickResults {
            tick,
            interest,
            previous_hash,
            hash: digest::chain(previous_hash, tick, interest.digest()),
            totals: totals.plus(Counts::of_update(interest)),
            shots: &[],
            broadcasts: &[],
            failures: &[],
            // A name that fails to print is recorded as far as it got.
            name: &mut |_, id, text| _ = write!(text, "{}", name(id)),
        };
        self.record_results(&mut results, || None, || Ok(None))
    }

    /// `scenario` is asked for at the first tick, with its map before any event,
    /// and `snapshot` at each keyframe.
    pub(crate) fn record_results<E: From<RecordError>>(
        &mut self,
        results: &mut TickResults<'_>,
        scenario: impl FnOnce() -> Option<(Info, StoredScenario, Map)>,
        snapshot: impl FnOnce() -> Result<Option<Vec<u8>>, E>,
    ) -> Result<(), E> {
        let TickResults { tick, interest, hash, totals, .. } = *results;
        let updates = interest.updates();
        if let Some(last) = self.last.filter(|last| tick <= last.tick) {
            return Err(RecordError::TickOrder { tick, last: last.tick }.into());
        }
        if interest.has_pending() || updates == self.last.map_or(0, |last| last.updates) {
            return Err(RecordError::NotUpdated.into());
        }
        let has_room = self.has_room()?;
        self.in_gap |= self.last.is_some_and(|last| updates != last.updates + 1);
        let is_keyframe = self.in_gap || self.until_keyframe == 0 || self.next_file.is_some();
        let snapshot = if has_room && is_keyframe { snapshot()? } else { None };
        self.last = Some(LastTick { tick, updates, hash, totals });
        if !has_room {
            self.dropped += 1;
            self.in_gap = true;
        } else if is_keyframe {
            if !std::mem::replace(&mut self.started, true) {
                self.send_header(interest, scenario());
            }
            self.send_keyframe(results, snapshot);
        } else {
            let (delta, tail) = self.capture.delta(results);
            let weight = weigh(&delta.tick, &tail);
            self.send(Job::Delta(Box::new(delta), tail), weight);
            self.until_keyframe -= 1;
        }
        Ok(self.take_refusal()?)
    }

    fn has_room(&self) -> Result<bool, RecordError> {
        // A gap costs a keyframe, so it lasts until there is room for more than that.
        let limit = self.options.backlog / if self.in_gap { 4 } else { 1 };
        let mut status = self.shared.status();
        while self.options.lossless && status.backlog > limit && status.failure.is_none() {
            status = self.shared.progress.wait(status).unwrap_or_else(PoisonError::into_inner);
        }
        status.failure.clone().map_or(Ok(status.backlog <= limit), |failure| Err(failure.into()))
    }

    fn send_header(&self, interest: &Interest, scenario: Option<(Info, StoredScenario, Map)>) {
        let Info { name, compact, .. } = self.options.info.clone();
        let (info, scenario, map) = match scenario {
            Some((own, scenario, map)) => {
                (Info { name: own.name.or(name), compact, ..own }, Some(scenario), map)
            }
            None => (self.options.info.clone(), None, interest.map().clone()),
        };
        let (sight_rules, pair_limit) = (RULES_VERSION, interest.pair_limit());
        let header = Header { info, sight_rules, first_tick: 0, pair_limit, map, scenario };
        self.send(Job::Header(Box::new(header)), 0);
    }

    fn send_keyframe(&mut self, results: &mut TickResults<'_>, snapshot: Option<Vec<u8>>) {
        if let Some(path) = self.next_file.take() {
            self.send(Job::Rotate(path), 0);
        }
        let (mut keyframe, tail) = self.capture.keyframe(results);
        let weight = weigh(&keyframe.tick, &tail)
            + size_of::<Occupant>() * keyframe.living.len()
            + size_of_val(&keyframe.pins[..])
            + snapshot.as_ref().map_or(0, Vec::len);
        keyframe.follows_gap = std::mem::take(&mut self.in_gap);
        keyframe.snapshot = snapshot;
        let map = results.interest.map().clone();
        self.send(Job::Keyframe(Box::new((keyframe, map)), tail), weight);
        let RecorderBuilder { keyframe_every, info, .. } = &self.options;
        let default = if info.compact { COMPACT_KEYFRAME_EVERY } else { FULL_KEYFRAME_EVERY };
        self.until_keyframe = keyframe_every.unwrap_or(default) - 1;
    }

    fn send(&self, job: Job, weight: usize) {
        self.shared.status().backlog += weight;
        if let Some((jobs, _)) = &self.writer {
            // The writer hangs up only after a failure, which the next call reports.
            let _ = jobs.send((job, weight));
        }
    }

    fn take_refusal(&self) -> Result<(), RecordError> {
        self.shared.status().refused.take().map_or(Ok(()), |refused| Err(refused.into()))
    }

    /// Makes the next tick the first of a new file, which stands alone, and finishes this one.
    ///
    /// It does not wait for the disk. If the new file cannot be made, the recording goes on in
    /// the old one, and one later call reports that.
    pub fn rotate(&mut self, path: impl Into<PathBuf>) {
        self.next_file = Some(path.into());
    }

    /// The size of the file that is being written. It lags behind by the backlog.
    pub fn file_bytes(&self) -> u64 {
        self.shared.status().file_bytes
    }

    /// How many ticks were dropped because the disk was too slow.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// Waits for the backlog to be written, ends the file, and returns its size. If no tick was
    /// recorded, nothing is written.
    pub fn finish(mut self) -> Result<u64, RecordError> {
        if let Err(panic) = self.stop() {
            std::panic::resume_unwind(panic);
        }
        let failure = self.shared.status().failure.take();
        failure.map_or_else(|| self.take_refusal(), |failure| Err(failure.into()))?;
        Ok(self.file_bytes())
    }

    fn stop(&mut self) -> thread::Result<()> {
        let Some((jobs, thread)) = self.writer.take() else { return Ok(()) };
        drop(jobs);
        thread.join()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("options", &self.options)
            .field("dropped", &self.dropped)
            .finish_non_exhaustive()
    }
}

/// Roughly the memory that a frame holds while it waits.
fn weigh(tick: &Tick, tail: &Tail) -> usize {
    let deliveries: usize = tick.broadcasts.iter().map(|it| it.recipients.len()).sum();
    let events = tick.edits.len() + tick.shots.len() + tick.broadcasts.len();
    let lists: usize = tail.iter().map(Vec::capacity).sum();
    512 + tick.slots as usize
        + 8 * deliveries
        + 80 * events
        + size_of_val(&tick.repinned[..])
        + lists
}
