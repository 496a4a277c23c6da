//! Sending within a budget: what the planner sends, and how far that leaves the clients behind.

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::figures::{Lag, MessageSizes};
use crate::View;
use crate::loadtest::stats::Samples;
use crate::scenario::Scenario;
use crate::send::{Costs, Delivery, Packet, Planner};
use crate::sim::Simulation;

/// A `bytes_per_tick` that every message fits.
#[derive(Clone, Copy)]
pub(crate) struct ByteBudget {
    pub(super) bytes: u32,
    costs: Costs,
}

impl ByteBudget {
    pub(crate) fn new(bytes: u32, sizes: MessageSizes) -> anyhow::Result<Self> {
        let checked = || {
            ensure!(bytes > 0, "nothing would ever be sent; leave the key out for no budget");
            let [enter, update, leave, packet] =
                [sizes.enter, sizes.update, sizes.leave, sizes.packet].map(|size| {
                    u16::try_from(size).ok().with_context(|| {
                        format!("with a budget, a size is at most {} bytes, not {size}", u16::MAX)
                    })
                });
            let costs = Costs::new(enter?, update?, leave?).with_packet(packet?);
            Planner::new(costs).add_client(0, bytes, Delivery::Reliable)?;
            Ok(Self { bytes, costs })
        };
        checked().with_context(|| format!("`bytes_per_tick = {bytes}` under [traffic]"))
    }
}

/// In ticks.
#[derive(Clone, Default)]
pub(super) struct Waits {
    staleness: Samples,
    enters: Samples,
}

impl Waits {
    fn merge(&mut self, other: &Self) {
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
struct Backlog {
    group: usize,
    enters: FxHashMap<u64, u64>,
    updates: FxHashMap<u64, u64>,
    leaves: FxHashMap<u64, u64>,
}

impl Backlog {
    fn owe(&mut self, tick: u64, view: View<'_>, moved: &[Option<u64>], waits: &mut Waits) {
        for id in view.left() {
            match self.enters.remove(&id) {
                Some(since) => waits.enters.add(tick - since),
                None => drop(self.leaves.insert(id, self.updates.remove(&id).unwrap_or(tick))),
            }
        }
        self.enters.extend(view.entered().map(|id| (id, tick)));
        for id in view.sees().handles().filter_map(|handle| *moved.get(handle.index())?) {
            if !self.enters.contains_key(&id) {
                self.updates.entry(id).or_insert(tick);
            }
        }
    }

    fn pay(&mut self, tick: u64, packet: Packet<'_>, waits: &mut Waits) {
        packet.leaves().iter().for_each(|id| _ = self.leaves.remove(id));
        packet.updates().iter().for_each(|id| _ = self.updates.remove(id));
        let owed_since = packet.enters().iter().filter_map(|id| self.enters.remove(id));
        owed_since.for_each(|since| waits.enters.add(tick - since));
    }

    /// A sample for each entity that the client has. What is still owed will wait for the next tick.
    fn sample(&self, tick: u64, set_size: usize, waits: &mut Waits) {
        let current = set_size - self.enters.len() - self.updates.len();
        waits.staleness.add_times(0, current as u64);
        let owed_since = self.updates.values().chain(self.leaves.values());
        owed_since.for_each(|since| waits.staleness.add(tick + 1 - since));
    }

    /// Enters that are never sent count with the time that they did wait, or the worst would hide.
    fn abandon(&self, tick: u64, waits: &mut Waits) {
        self.enters.values().for_each(|since| waits.enters.add(tick - since));
    }
}

pub(super) struct Sender {
    budget: u32,
    planner: Planner,
    is_client: Vec<bool>,
    backlogs: FxHashMap<u64, Backlog>,
    /// By group, over the measured ticks.
    waits: Vec<Waits>,
}

impl Sender {
    pub(super) fn new(scenario: &Scenario, budget: ByteBudget) -> Self {
        Self {
            budget: budget.bytes,
            planner: Planner::new(budget.costs),
            is_client: scenario.groups().iter().map(|group| group.is_client()).collect(),
            backlogs: FxHashMap::default(),
            waits: vec![Waits::default(); scenario.groups().len()],
        }
    }

    /// Call it after every tick.
    pub(super) fn send(
        &mut self,
        simulation: &Simulation,
        tick: u64,
        is_measured: bool,
    ) -> anyhow::Result<()> {
        let interest = simulation.interest();
        for id in interest.removed() {
            let Some(backlog) = self.backlogs.remove(&id) else { continue };
            self.planner.remove_client(id)?;
            if is_measured {
                backlog.abandon(tick, &mut self.waits[backlog.group]);
            }
        }
        for id in interest.inserted() {
            let group = interest.handle(id).and_then(|handle| simulation.group(handle));
            if let Some(group) = group.filter(|&group| self.is_client[group]) {
                self.planner.add_client(id, self.budget, Delivery::Reliable)?;
                self.backlogs.insert(id, Backlog { group, ..Backlog::default() });
            }
        }
        self.planner.mark_moved(interest);
        self.planner.plan(interest);

        // By the index of a handle.
        let mut moved = Vec::new();
        for handle in interest.moved().handles() {
            moved.resize(moved.len().max(handle.index() + 1), None);
            moved[handle.index()] = interest.id(handle);
        }
        let follow = |mut waits: FxHashMap<usize, Waits>, (&id, backlog): (_, &mut Backlog)| {
            if let Some(view) = interest.view(id) {
                let waits = waits.entry(backlog.group).or_default();
                backlog.owe(tick, view, &moved, waits);
                let packet = self.planner.packet(id).ok().flatten();
                packet.into_iter().for_each(|packet| backlog.pay(tick, packet, waits));
                backlog.sample(tick, view.sees().len(), waits);
            }
            waits
        };
        let parts: Vec<_> = self.backlogs.par_iter_mut().fold(Default::default, follow).collect();
        for (&group, waits) in parts.iter().flatten().filter(|_| is_measured) {
            self.waits[group].merge(waits);
        }
        Ok(())
    }

    /// The enters, updates and leaves that a client was sent on this tick, if there were any.
    pub(super) fn messages(&self, id: u64) -> Option<[u32; 3]> {
        let packet = self.planner.packet(id).ok()??;
        Some([packet.enters(), packet.updates(), packet.leaves()].map(|ids| ids.len() as u32))
    }

    /// The waits of each group, and last those of all.
    pub(super) fn close(mut self, last_tick: u64) -> Vec<Waits> {
        for backlog in self.backlogs.values() {
            backlog.abandon(last_tick + 1, &mut self.waits[backlog.group]);
        }
        let mut all = Waits::default();
        self.waits.iter().for_each(|waits| all.merge(waits));
        self.waits.push(all);
        self.waits
    }
}
