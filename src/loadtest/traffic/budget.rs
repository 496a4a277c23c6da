//! What the send planner sends, within a budget if there is one.

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::backlog::{Backlog, Waits};
use super::model::{Mail, MessageSizes, Model};
use super::roster::{Resident, Roster};
use super::sets::{BYTE_A_MESSAGE, Labels, NO_BUDGET};
use crate::loadtest::subject::{Changes, Replica, Subject, put};
use crate::send::{Costs, Delivery, Planner};
use crate::{Handle, Interest};

/// A `bytes_per_tick` that every message fits.
#[derive(Clone, Copy)]
pub(crate) struct ByteBudget {
    /// As the planner needs it, which knows of one packet a send.
    bytes: u32,
    /// The largest of any group.
    costs: Costs,
    /// A packet with the largest message.
    least: u32,
}

impl ByteBudget {
    pub(crate) fn new(subject: &Subject, model: &Model) -> anyhow::Result<Option<Self>> {
        let Some(written) = subject.traffic.bytes_per_tick else { return Ok(None) };
        let checked = || {
            ensure!(written > 0, "nothing would ever be sent; leave the key out for no budget");
            let most = |size: fn(&MessageSizes) -> u32| {
                let size = model.by_group.iter().map(size).max().unwrap_or(size(&model.sizes));
                u16::try_from(size).ok().with_context(|| {
                    format!("with a budget, a size is at most {} bytes, not {size}", u16::MAX)
                })
            };
            let (enter, update) = (most(|it| it.enter)?, most(|it| it.update)?);
            let (leave, packet) = (most(|it| it.leave)?, most(|it| it.packet)?);
            let least = u32::from(packet) + u32::from(enter.max(update).max(leave));
            let needed = u64::from(least - u32::from(packet)) + u64::from(most(|it| it.own)?);
            let (_, needed) = model.pack(Mail { counts: [1; 6], bytes: needed });
            ensure!(
                needed <= written.into(),
                "a send with the largest message takes {needed} bytes, so it would never fit"
            );
            let costs = Costs::new(enter, update, leave).with_packet(packet);
            Ok(Some(Self { bytes: model.as_one_packet(written), costs, least }))
        };
        checked().with_context(|| format!("`bytes_per_tick = {written}` under [traffic]"))
    }
}

pub(super) struct Sender<'a> {
    model: &'a Model,
    budget: Option<ByteBudget>,
    /// The planner breaks ties by the order in which entities came and went. In a replica that is
    /// the order of their ids, for a scenario and its recording alike.
    replica: Replica,
    planner: Planner,
    /// Those of this tick's send, if it has one.
    labels: Option<Labels>,
    backlogs: FxHashMap<u64, Backlog>,
    /// By group, over the measured ticks.
    waits: Vec<Waits>,
}

impl<'a> Sender<'a> {
    /// `original` has no entities yet.
    pub(super) fn new(original: &Interest, model: &'a Model, budget: Option<ByteBudget>) -> Self {
        let interest = Interest::new(original.map().clone()).with_pair_limit(original.pair_limit());
        Self {
            model,
            budget,
            replica: Replica::new(interest, |_, settings| settings),
            planner: Planner::new(budget.map_or(BYTE_A_MESSAGE, |budget| budget.costs)),
            labels: None,
            backlogs: FxHashMap::default(),
            waits: vec![Waits::default(); model.by_group.len()],
        }
    }

    pub(super) fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    /// Call it first on every tick, with the ids of the clients that went and came.
    pub(super) fn follow(
        &mut self,
        changes: &Changes,
        [gone, new]: [&[u64]; 2],
        tick: u64,
        is_measured: bool,
    ) -> anyhow::Result<()> {
        self.labels = None;
        self.replica.follow(changes)?;
        let interest = &self.replica.interest;
        for &id in gone {
            self.planner.remove_client(id)?;
            if let Some(backlog) = self.backlogs.remove(&id).filter(|_| is_measured) {
                backlog.abandon(tick, &mut self.waits[backlog.group]);
            }
        }
        for (&id, handle) in new.iter().filter_map(|id| Some((id, interest.handle(*id)?))) {
            let bytes = self.budget.map_or(NO_BUDGET, |budget| budget.bytes);
            self.planner.add_client(id, bytes, Delivery::Reliable)?;
            self.backlogs.insert(id, Backlog::new(self.replica.group(handle)));
        }
        if self.has_budget() && !self.model.group_bytes.is_empty() {
            for arrival in &changes.arrivals {
                let MessageSizes { enter, update, .. } = self.model.by_group[arrival.group];
                self.planner.set_costs(interest, arrival.id, enter as u16, update as u16)?;
            }
        }
        Ok(())
    }

    /// `first` gives what a client is sent whatever its budget. The set has what that leaves.
    pub(super) fn send(
        &mut self,
        roster: &Roster,
        first: impl Fn(&Resident) -> Mail,
    ) -> anyhow::Result<()> {
        if let Some(ByteBudget { bytes, least, .. }) = self.budget {
            for client in roster.living().filter(|it| self.backlogs.contains_key(&it.id)) {
                let left = u64::from(bytes).saturating_sub(first(client).bytes) as u32;
                self.planner.set_budget(client.id, if left < least { 0 } else { left })?;
            }
        }
        let labels = self.labels.insert(Labels::of_replica(roster, &self.replica));
        labels.mark_due(&mut self.planner, &self.replica.interest)?;
        self.planner.plan(&self.replica.interest);
        Ok(())
    }

    /// Call it on every tick, after any send.
    pub(super) fn take_stock(&mut self, roster: &Roster, tick: u64, is_measured: bool) {
        let mut residents = Vec::new();
        for resident in roster.living() {
            if let Ok(handle) = self.replica.handle(resident.slot) {
                put(&mut residents, handle.index(), Some(resident));
            }
        }
        let resident = |handle: Handle| residents[handle.index()];
        let follow = |mut waits: FxHashMap<usize, Waits>, (&id, backlog): (_, &mut Backlog)| {
            if let Some(view) = self.replica.interest.view(id) {
                let waits = waits.entry(backlog.group).or_default();
                backlog.owe(tick, view, resident, waits);
                if self.labels.is_some() {
                    backlog.pay(tick, self.planner.packet(id).ok().flatten(), waits);
                }
                backlog.sample(tick, view.sees().len(), waits);
            }
            waits
        };
        let parts: Vec<_> = self.backlogs.par_iter_mut().fold(Default::default, follow).collect();
        for (&group, waits) in parts.iter().flatten().filter(|_| is_measured) {
            self.waits[group].merge(waits);
        }
    }

    /// What a client was sent of its set on this tick, if anything.
    pub(super) fn mail(&self, id: u64) -> Option<Mail> {
        let packet = self.planner.packet(id).ok()??;
        Some(self.labels.as_ref()?.mail_of_packet(self.model, &self.replica.interest, packet))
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
