//! Who is there, and what has become of each since the last send.

use super::model::{Kind, Mail, Model};
use super::under_way::Stretches;
use crate::loadtest::subject::{Changes, put};
use crate::scenario::UpdateWhen;
use crate::{Handle, Interest};

#[derive(Clone, Copy)]
pub(super) struct Resident {
    pub id: u64,
    /// Small and dense, and given to another entity once this one is gone.
    pub slot: u32,
    pub handle: Handle,
    pub group: usize,
    /// The first tick since the last send on which it was due an update.
    pub due_since: Option<u64>,
    /// Whether it lived at the last send.
    pub is_known: bool,
    /// Whether it watched at the last send.
    pub watched: bool,
    /// The last tick of its latest stretch under way.
    under_way_until: Option<u64>,
}

pub(super) struct Roster {
    /// By slot.
    pub residents: Vec<Option<Resident>>,
    /// How many of those who lived at the last send are gone.
    pub gone: u32,
    update_when: UpdateWhen,
    stretches: Stretches,
}

impl Roster {
    pub(super) fn new(update_when: UpdateWhen, stretches: Stretches) -> Self {
        Self { residents: Vec::new(), gone: 0, update_when, stretches }
    }

    pub(super) fn living(&self) -> impl Iterator<Item = &Resident> {
        self.residents.iter().flatten()
    }

    pub(super) fn find(&self, interest: &Interest, id: u64) -> Option<&Resident> {
        self.residents[interest.handle(id)?.index()].as_ref()
    }

    /// Call it after every tick.
    pub(super) fn follow(&mut self, tick: u64, changes: &Changes, interest: &Interest) {
        for &slot in &changes.departures {
            self.gone +=
                u32::from(self.residents[slot as usize].take().is_some_and(|it| it.is_known));
        }
        for stretch in self.stretches.beginning(tick) {
            if let Some(resident) = &mut self.residents[stretch.slot as usize] {
                resident.under_way_until = Some(stretch.last);
            }
        }
        let fall_due = |resident: &mut Resident| _ = resident.due_since.get_or_insert(tick);
        for &(slot, _) in &changes.moves {
            self.residents[slot as usize].iter_mut().for_each(fall_due);
        }
        let is_always = self.update_when == UpdateWhen::Always;
        let living = self.residents.iter_mut().flatten();
        living.filter(|it| is_always || it.under_way_until >= Some(tick)).for_each(fall_due);
        for arrival in &changes.arrivals {
            let resident = interest.handle(arrival.id).map(|handle| Resident {
                id: arrival.id,
                slot: arrival.slot,
                handle,
                group: arrival.group,
                due_since: None,
                is_known: false,
                watched: false,
                under_way_until: None,
            });
            put(&mut self.residents, arrival.slot as usize, resident);
        }
    }

    /// Call it after every send.
    pub(super) fn start_afresh(&mut self, interest: &Interest) {
        self.gone = 0;
        for resident in self.residents.iter_mut().flatten() {
            (resident.due_since, resident.is_known) = (None, true);
            resident.watched = resident.watches(interest);
        }
    }
}

impl Resident {
    pub(super) fn watches(&self, interest: &Interest) -> bool {
        interest.settings(self.handle).is_some_and(|settings| settings.range() > 0)
    }

    /// One message about it.
    pub(super) fn mail(&self, model: &Model, kind: Kind) -> Mail {
        model.mail(kind, Some(self.group), 1)
    }
}
