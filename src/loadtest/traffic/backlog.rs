//! How far a budget or a low send rate leaves the clients behind.

use rustc_hash::FxHashMap;

use super::figures::Lag;
use super::roster::Resident;
use crate::loadtest::stats::Samples;
use crate::send::Packet;
use crate::{Handle, View};

/// In ticks.
#[derive(Clone, Default)]
pub(super) struct Waits {
    staleness: Samples,
    enters: Samples,
}

impl Waits {
    pub(super) fn merge(&mut self, other: &Self) {
        self.staleness.merge(&other.staleness);
        self.enters.merge(&other.enters);
    }

    pub(super) fn lag(&self, tick_rate: f64) -> Lag {
        let millis = |ticks| ticks * 1e3 / tick_rate;
        Lag {
            staleness_ms: self.staleness.spread(millis),
            enter_delay_ms: self.enters.spread(millis),
        }
    }
}

/// What one client has not been told: ids, each with the tick since which it is owed.
#[derive(Default)]
pub(super) struct Backlog {
    pub group: usize,
    enters: FxHashMap<u64, u64>,
    updates: FxHashMap<u64, u64>,
    leaves: FxHashMap<u64, u64>,
    /// Those who left since the last send, each with the update that was owed before.
    just_left: FxHashMap<u64, Option<u64>>,
}

impl Backlog {
    pub(super) fn new(group: usize) -> Self {
        Self { group, ..Self::default() }
    }

    pub(super) fn owe<'a>(
        &mut self,
        tick: u64,
        view: View<'_>,
        resident: impl Fn(Handle) -> Option<&'a Resident>,
        waits: &mut Waits,
    ) {
        for id in view.left() {
            if let Some(since) = self.enters.remove(&id) {
                waits.enters.add(tick - since);
                continue;
            }
            let update = self.updates.remove(&id);
            self.just_left.insert(id, update);
            self.leaves.insert(id, update.unwrap_or(tick));
        }
        for &Resident { id, is_known, .. } in view.entered().handles().filter_map(&resident) {
            // The client never learns that it was away between two sends.
            if let Some(update) = self.just_left.remove(&id).filter(|_| is_known) {
                self.leaves.remove(&id);
                self.updates.extend(update.map(|since| (id, since)));
            } else {
                self.enters.insert(id, tick);
            }
        }
        for &Resident { id, due_since, .. } in view.sees().handles().filter_map(&resident) {
            if let Some(since) = due_since.filter(|_| !self.enters.contains_key(&id)) {
                self.updates.entry(id).or_insert(since);
            }
        }
    }

    /// Call it on every send.
    pub(super) fn pay(&mut self, tick: u64, packet: Option<Packet<'_>>, waits: &mut Waits) {
        self.just_left.clear();
        let Some(packet) = packet else { return };
        packet.leaves().iter().for_each(|id| _ = self.leaves.remove(id));
        packet.updates().iter().for_each(|id| _ = self.updates.remove(id));
        let owed_since = packet.enters().iter().filter_map(|id| self.enters.remove(id));
        owed_since.for_each(|since| waits.enters.add(tick - since));
    }

    /// A sample for each entity that the client has. What is still owed will wait for the next tick.
    pub(super) fn sample(&self, tick: u64, set_size: usize, waits: &mut Waits) {
        let current = set_size - self.enters.len() - self.updates.len();
        waits.staleness.add_times(0, current as u64);
        let owed_since = self.updates.values().chain(self.leaves.values());
        owed_since.for_each(|since| waits.staleness.add(tick + 1 - since));
    }

    /// Enters that are never sent count with the time that they did wait, or the worst would hide.
    pub(super) fn abandon(&self, tick: u64, waits: &mut Waits) {
        self.enters.values().for_each(|since| waits.enters.add(tick - since));
    }
}
