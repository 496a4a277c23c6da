//! A recording's moves, made again on a pass of our own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recording::{RecordedTick, Recording, Spooled};
use super::replica::Replica;
use crate::interest::digest;

pub(crate) struct Playback {
    recording: Arc<Recording>,
    pub(super) replica: Replica,
    /// How many ticks have been played.
    played: usize,
    pub(super) hash: Option<u64>,
    /// Those of the last tick's broadcasts that went by a channel.
    recipients: Vec<u64>,
}

impl Playback {
    pub(super) fn new(recording: Arc<Recording>, replica: Replica, hashing: bool) -> Self {
        Self { recording, replica, played: 0, hash: hashing.then_some(0), recipients: Vec::new() }
    }

    /// Gives the time of each phase that it has. Reading the recording is in none.
    pub(super) fn step(&mut self) -> anyhow::Result<[(&'static str, Duration); 4]> {
        let (tick, replica) = (&self.recording.ticks[self.played], &mut self.replica);
        let Spooled { moves, recipients } = self.recording.fetch(tick)?;
        let mut clock = Instant::now();
        let mut lap = |phase| {
            let start = std::mem::replace(&mut clock, Instant::now());
            (phase, clock - start)
        };
        let phases = [
            replica.come_and_go(&tick.changes).map(|()| lap("spawns"))?,
            replica.alter(&tick.changes).map(|()| lap("events"))?,
            replica.travel(&moves).map(|()| lap("behaviors"))?,
            replica.interest.update().map(|()| lap("visibility"))?,
        ];
        self.hash = self.hash.map(|it| digest::chain(it, tick.number, replica.interest.digest()));
        (self.played, self.recipients) = (self.played + 1, recipients);
        Ok(phases)
    }

    pub(super) fn last_tick(&self) -> &RecordedTick {
        &self.recording.ticks[self.played - 1]
    }

    pub(super) fn shooters(&self) -> &[u64] {
        &self.last_tick().shooters
    }

    pub(super) fn failed_expectations(&self) -> u64 {
        self.recording.failed_expectations
    }

    /// What went to a sender's watchers goes to those that it has here.
    pub(super) fn deliveries(&self, mut deliver: impl FnMut(u64, u64)) {
        let (interest, mut recorded) = (&self.replica.interest, self.recipients.iter());
        for &(sender, count) in &self.last_tick().broadcasts {
            if let Some(count) = count {
                recorded.by_ref().take(count).for_each(|&to| deliver(sender, to));
                continue;
            }
            let phases = interest.settings(sender).map_or(0, |own| own.phases());
            let hears = |id: &u64| interest.settings(*id).is_some_and(|it| it.shares(phases));
            let watchers = interest.watchers(sender).into_iter().flatten();
            watchers.filter(hears).for_each(|to| deliver(sender, to));
        }
    }
}
