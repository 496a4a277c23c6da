//! Delivering broadcasts, by the sets and positions that the tick ends with.

use rayon::prelude::*;

use super::population::Population;
use super::{SimError, Simulation};
use crate::InterestError;
use crate::record::Broadcast;
use crate::scenario::Announcement;

/// A broadcast that has been decided on.
pub(super) struct Call {
    pub sender: u64,
    pub what: Announcement,
}

impl Call {
    /// `None` if the sender did not live to the end of the tick.
    fn deliver(self, people: &Population) -> Result<Option<Broadcast>, InterestError> {
        let (Self { sender, what }, interest) = (self, &people.interest);
        let Some(at) = interest.position(sender) else { return Ok(None) };
        let mut recipients = match what.reach {
            Some((radius, channel)) => interest.within(at, radius, channel)?,
            None => interest.watchers(sender).into_iter().flatten().collect(),
        };
        recipients.retain(|&id| id != sender);
        recipients.sort_unstable();
        let channel = what.reach.and_then(|(_, wanted)| {
            let mut channels = interest.map().channels();
            channels.find(|&(channel, _)| channel == wanted).map(|(_, name)| name.into())
        });
        Ok(Some(Broadcast { sender, at, message: what.message, channel, recipients }))
    }
}

impl Simulation {
    pub(super) fn deliver(&mut self) -> Result<(), SimError> {
        if self.calls.is_empty() {
            return Ok(());
        }
        let people = &self.people;
        let calls = self.calls.par_drain(..).with_min_len(64);
        let delivered: Result<Vec<_>, _> = calls.map(|call| call.deliver(people)).collect();
        for broadcast in delivered?.into_iter().flatten() {
            self.tally.broadcasts += 1;
            self.tally.deliveries += broadcast.recipients.len() as u64;
            self.broadcasts.push(broadcast);
        }
        Ok(())
    }
}
