//! The thread that packs frames into blocks and waits for the disk, so that the tick need not.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::blocks::BlockWriter;
use super::capture::Tail;
use crate::map::Map;
use crate::record::error::RecordError;
use crate::record::format::block::Kind;
use crate::record::format::{Delta, Header, Keyframe, Version};
use crate::record::map_changes::map_changes;
use crate::record::target::Target;

/// A block of deltas is written when it reaches any of these. They bound what a crash loses.
const BLOCK_BYTES: usize = 256 << 10;
const BLOCK_TICKS: u32 = 32;
const BLOCK_AGE: Duration = Duration::from_millis(400);

pub(super) enum Job {
    /// Comes first, and serves every file.
    Header(Box<Header>),
    /// With the map as it is on that tick.
    Keyframe(Box<(Keyframe, Map)>, Tail),
    Delta(Box<Delta>, Tail),
    /// Always followed by a keyframe.
    Rotate(PathBuf),
}

/// What the two threads tell each other.
#[derive(Default)]
pub(super) struct SharedStatus {
    status: Mutex<Status>,
    pub(super) progress: Condvar,
}

#[derive(Default)]
pub(super) struct Status {
    /// The weight of the jobs that are sent and not done.
    pub(super) backlog: usize,
    pub(super) file_bytes: u64,
    /// What ended the recording.
    pub(super) failure: Option<WriteFailure>,
    /// A rotation that failed, after which the old file went on.
    pub(super) refused: Option<WriteFailure>,
}

impl SharedStatus {
    pub(super) fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An I/O error that can be reported more than once.
#[derive(Clone)]
pub(super) struct WriteFailure {
    file: String,
    kind: io::ErrorKind,
    cause: String,
}

impl From<WriteFailure> for RecordError {
    fn from(WriteFailure { file, kind, cause }: WriteFailure) -> Self {
        Self::Write { file, error: io::Error::new(kind, cause) }
    }
}

pub(super) struct WriterThread {
    file: String,
    output: BlockWriter,
    header: Option<Box<Header>>,
    open: Option<PendingDeltas>,
}

struct PendingDeltas {
    since: Instant,
    ticks: (u64, u64),
    frames: u32,
    values: Vec<u8>,
    tail: Tail,
}

impl WriterThread {
    pub(super) fn new(file: String, target: Target) -> io::Result<Self> {
        Ok(Self {
            file,
            output: BlockWriter::new(target, Version::NEWEST)?,
            header: None,
            open: None,
        })
    }

    /// Works until the recorder hangs up or a write fails.
    pub(super) fn run(mut self, jobs: &Receiver<(Job, usize)>, shared: &SharedStatus) {
        let result = self.work(jobs, shared);
        let mut status = shared.status();
        status.file_bytes = self.output.bytes();
        status.failure = result.err().map(|error| {
            let cause = match self.output.last_tick() {
                Some(last) => format!("{error}; the ticks up to {last} are in it"),
                None => error.to_string(),
            };
            WriteFailure { file: self.file, kind: error.kind(), cause }
        });
        shared.progress.notify_all();
    }

    fn work(&mut self, jobs: &Receiver<(Job, usize)>, shared: &SharedStatus) -> io::Result<()> {
        loop {
            let received = match &self.open {
                Some(open) => jobs.recv_timeout(BLOCK_AGE.saturating_sub(open.since.elapsed())),
                None => jobs.recv().map_err(Into::into),
            };
            let mut done = 0;
            match received {
                Ok((job, weight)) => {
                    self.take(job, shared)?;
                    done = weight;
                }
                Err(RecvTimeoutError::Timeout) => self.close_block()?,
                Err(RecvTimeoutError::Disconnected) => return self.finish(),
            }
            let mut status = shared.status();
            status.backlog -= done;
            status.file_bytes = self.output.bytes();
            shared.progress.notify_all();
        }
    }

    fn take(&mut self, job: Job, shared: &SharedStatus) -> io::Result<()> {
        match job {
            Job::Header(header) => self.header = Some(header),
            Job::Keyframe(keyframe, tail) => self.keyframe(keyframe.0, &keyframe.1, &tail)?,
            Job::Delta(delta, tail) => self.delta(*delta, tail)?,
            Job::Rotate(path) => {
                let file = path.display().to_string();
                match Target::create(&path).and_then(|it| BlockWriter::new(it, Version::NEWEST)) {
                    Ok(next) => {
                        self.finish()?;
                        (self.file, self.output) = (file, next);
                    }
                    Err(error) => {
                        let cause = format!("{error}; the recording goes on in {}", self.file);
                        let refused = WriteFailure { file, kind: error.kind(), cause };
                        shared.status().refused = Some(refused);
                    }
                }
            }
        }
        Ok(())
    }

    fn keyframe(&mut self, mut keyframe: Keyframe, map: &Map, tail: &Tail) -> io::Result<()> {
        self.close_block()?;
        let tick = keyframe.tick.number;
        let header = self.header.as_mut().expect("the header is sent before the first frame");
        let mut values = Vec::new();
        if self.output.bytes() == 0 {
            header.first_tick = tick;
            if header.scenario.is_none() {
                header.map = map.clone();
            }
            header.put(&mut values);
            self.output.write(Kind::Header, (tick, tick), &std::mem::take(&mut values), &[])?;
        }
        keyframe.terrain = map_changes(&header.map, map);
        keyframe.put(&mut values);
        self.output.write(Kind::Keyframe, (tick, tick), &values, tail)?;
        self.output.commit()
    }

    fn delta(&mut self, delta: Delta, tail: Tail) -> io::Result<()> {
        let tick = delta.tick.number;
        let open = self.open.get_or_insert_with(|| PendingDeltas {
            since: Instant::now(),
            ticks: (tick, tick),
            frames: 0,
            values: Vec::new(),
            tail: Tail::new(),
        });
        delta.put(&mut open.values);
        open.tail.extend(tail);
        open.ticks.1 = tick;
        open.frames += 1;
        let bytes = open.values.len() + open.tail.iter().map(Vec::len).sum::<usize>();
        if bytes >= BLOCK_BYTES || open.frames >= BLOCK_TICKS || open.since.elapsed() >= BLOCK_AGE {
            self.close_block()?;
        }
        Ok(())
    }

    fn close_block(&mut self) -> io::Result<()> {
        let Some(open) = self.open.take() else { return Ok(()) };
        self.output.write(Kind::Deltas, open.ticks, &open.values, &open.tail)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.close_block()?;
        self.output.finish()
    }
}
