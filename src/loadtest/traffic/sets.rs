//! The enters, updates and leaves that one way of choosing sets calls for, with no budget.

use super::model::{Kind, Mail, Model};
use super::roster::{Resident, Roster};
use crate::loadtest::subject::{Replica, put};
use crate::send::{Costs, Delivery, Packet, Planner, SendError};
use crate::{Handle, Interest, View};

/// With messages of a byte, no set can use this up.
pub(super) const NO_BUDGET: u32 = 1 << 30;
pub(super) const BYTE_A_MESSAGE: Costs = Costs::new(1, 1, 1);

/// What the messages about each entity of one [`Interest`] depend on, by the index of a handle.
#[derive(Default)]
pub(super) struct Labels {
    /// 1 for those who are due an update.
    due: Vec<u8>,
    groups: Vec<u32>,
}

impl Labels {
    pub(super) fn new<'a>(residents: impl Iterator<Item = (&'a Resident, Handle)>) -> Self {
        let mut labels = Self::default();
        for (resident, handle) in residents {
            put(&mut labels.due, handle.index(), resident.due_since.is_some().into());
            put(&mut labels.groups, handle.index(), resident.group as u32);
        }
        labels
    }

    pub(super) fn of_replica(roster: &Roster, replica: &Replica) -> Self {
        Self::new(roster.living().filter_map(|it| Some((it, replica.handle(it.slot).ok()?))))
    }

    pub(super) fn mark_due(
        &self,
        planner: &mut Planner,
        interest: &Interest,
    ) -> Result<(), SendError> {
        let mut due = interest.entities().filter(|(handle, ..)| self.due[handle.index()] > 0);
        due.try_for_each(|(handle, ..)| planner.mark(interest, handle))
    }

    fn group(&self, handle: Handle) -> usize {
        self.groups[handle.index()] as usize
    }

    /// An enter carries the state, so whoever has just entered needs no update.
    fn mail_of_view(&self, model: &Model, view: View<'_>) -> Mail {
        let due = |handle: &Handle| usize::from(self.due[handle.index()]);
        let [seen, entering] = [view.sees(), view.entered()].map(|members| {
            let count = members.clone().handles().map(|handle| due(&handle)).sum();
            let groups = members.handles().filter(|it| due(it) > 0).map(|it| self.group(it));
            model.mail_about(Kind::Update, count, groups)
        });
        let entered = view.entered().handles().map(|handle| self.group(handle));
        (model.mail_about(Kind::Enter, view.entered().len(), entered))
            .plus(seen.minus(entering))
            .plus(model.mail(Kind::Leave, None, view.left().len() as u32))
    }

    pub(super) fn mail_of_packet(
        &self,
        model: &Model,
        interest: &Interest,
        packet: Packet<'_>,
    ) -> Mail {
        let about = |kind, ids: &[u64]| {
            let groups = ids.iter().filter_map(|&id| Some(self.group(interest.handle(id)?)));
            model.mail_about(kind, ids.len(), groups)
        };
        (about(Kind::Enter, packet.enters()).plus(about(Kind::Update, packet.updates())))
            .plus(model.mail(Kind::Leave, None, packet.leaves().len() as u32))
    }
}

/// Tells the clients of one [`Interest`] their sets.
pub(super) struct SetMail {
    labels: Labels,
    /// Where ticks go by without a send, it knows what each client was last told.
    planner: Option<Planner>,
}

impl SetMail {
    pub(super) fn new(model: &Model) -> Self {
        let planner = model.skips_ticks().then(|| Planner::new(BYTE_A_MESSAGE));
        Self { labels: Labels::default(), planner }
    }

    /// Call it after every tick, with the ids of the clients that went and came.
    pub(super) fn follow(&mut self, gone: &[u64], new: &[u64]) -> Result<(), SendError> {
        let Some(planner) = &mut self.planner else { return Ok(()) };
        gone.iter().try_for_each(|&id| planner.remove_client(id))?;
        new.iter().try_for_each(|&id| planner.add_client(id, NO_BUDGET, Delivery::Reliable))
    }

    pub(super) fn send(&mut self, interest: &Interest, labels: Labels) -> Result<(), SendError> {
        self.labels = labels;
        if let Some(planner) = &mut self.planner {
            self.labels.mark_due(planner, interest)?;
            planner.plan(interest);
        }
        Ok(())
    }

    /// What the last send has for a client.
    pub(super) fn mail(&self, model: &Model, interest: &Interest, client: Handle) -> Option<Mail> {
        let view = interest.view(client)?;
        Some(match &self.planner {
            Some(it) => self.labels.mail_of_packet(model, interest, it.packet(view.id()).ok()??),
            None => self.labels.mail_of_view(model, view),
        })
    }
}

/// The sums for a send in which every set is everyone else.
#[derive(Default)]
pub(super) struct Everyone {
    /// An enter for each.
    enters: Mail,
    /// What a client is owed that had them all at the last send, itself too.
    changes: Mail,
    /// How many lived at the last send.
    known: u32,
}

impl Everyone {
    pub(super) fn new(model: &Model, roster: &Roster) -> Self {
        let changes = model.mail(Kind::Leave, None, roster.gone);
        let mut all = Self { enters: Mail::default(), changes, known: roster.gone };
        for resident in roster.living() {
            all.enters = all.enters.plus(resident.mail(model, Kind::Enter));
            all.changes = all.changes.plus(change(model, resident));
            all.known += u32::from(resident.is_known);
        }
        all
    }

    pub(super) fn mail(&self, model: &Model, client: &Resident, watches: bool) -> Mail {
        match (client.watched, watches) {
            (false, false) => Mail::default(),
            (false, true) => self.enters.minus(client.mail(model, Kind::Enter)),
            (true, true) => self.changes.minus(change(model, client)),
            (true, false) => model.mail(Kind::Leave, None, self.known - 1),
        }
    }
}

fn change(model: &Model, resident: &Resident) -> Mail {
    match (resident.is_known, resident.due_since) {
        (false, _) => resident.mail(model, Kind::Enter),
        (true, Some(_)) => resident.mail(model, Kind::Update),
        (true, None) => Mail::default(),
    }
}
