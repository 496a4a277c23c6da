//! Delivering broadcasts, by the sets and positions that the tick ends with.

use rayon::prelude::*;

use super::error::SimError;
use super::quotas::Pile;
use super::state::Simulation;
use crate::InterestError;
use crate::record::Broadcast;
use crate::scenario::Announcement;

impl Simulation {
    /// `None` if the sender did not live to the end of the tick, or the tick will be refused.
    fn send(&self, sender: u64, what: Announcement) -> Result<Option<Broadcast>, InterestError> {
        let (interest, has_room) = (&self.people.interest, self.quotas.admit(Pile::Deliveries, 0));
        let Some(at) = interest.position(sender).filter(|_| has_room) else { return Ok(None) };
        let has_phases = !self.scenario.plan().phases.is_empty();
        let mut recipients = match what.reach {
            Some((radius, channel)) => interest.within(at, radius, channel)?,
            None => interest.watchers(sender).into_iter().flatten().collect(),
        };
        let phases = interest.settings(sender).map_or(0, |own| own.phases());
        let hears =
            |id: u64| !has_phases || interest.settings(id).is_some_and(|it| it.shares(phases));
        recipients.retain(|&id| id != sender && hears(id));
        self.quotas.admit(Pile::Deliveries, recipients.len());
        recipients.shrink_to_fit();
        recipients.sort_unstable();
        let channel = what.reach.and_then(|(_, wanted)| {
            let mut channels = interest.map().channels();
            channels.find(|&(channel, _)| channel == wanted).map(|(_, name)| name.into())
        });
        Ok(Some(Broadcast { sender, at, message: what.message, channel, recipients }))
    }

    pub(super) fn deliver(&mut self, tick: u64) -> Result<(), SimError> {
        if self.announced.is_empty() {
            return Ok(());
        }
        let announced = std::mem::take(&mut self.announced).into_par_iter().with_min_len(64);
        let delivered: Result<Vec<_>, _> =
            announced.map(|(by, what)| self.send(by, what)).collect();
        self.quotas.check(tick)?;
        for broadcast in delivered?.into_iter().flatten() {
            self.tally.broadcasts += 1;
            self.tally.deliveries += broadcast.recipients.len() as u64;
            self.broadcasts.push(broadcast);
        }
        Ok(())
    }
}
