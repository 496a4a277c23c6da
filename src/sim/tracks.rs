//! Playing the logs of tracks.

use std::cmp::Reverse;

use super::entity::{Body, Cursor, Pace};
use super::error::SimError;
use super::state::Simulation;
use crate::scenario::{MAX_LIVING, Plan, Track};

impl Simulation {
    pub(super) fn spawn_tracked(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        for (Track { origin, group, traits, log, copies, .. }, track) in plan.tracks.iter().zip(0..)
        {
            for (life, now) in copies.appearing(log, tick) {
                if u64::from(self.people.world.len()) >= MAX_LIVING {
                    return Err(SimError::TooManyEntities { place: origin.to_string(), tick });
                }
                let mut cursor = Cursor::new(track, life, i64::from(now) - tick as i64);
                let leg = log.leg(life, now, &mut cursor.row);
                let at = self.footing.on_leg(self.people.map(), &leg, None);
                self.last_id += 1;
                let ids = (self.last_id, *group);
                self.people.spawn(plan, ids, at, (*traits, Some(cursor)), tick)?;
                let end = (tick + u64::from(log.ticks(life).end - now)).min(log.length().into());
                self.lifetimes.push(Reverse((end, self.last_id)));
            }
        }
        Ok(())
    }

    /// The id of each tracked entity, and whether its point moved on the last tick.
    #[cfg(feature = "cli")]
    pub(crate) fn tracked(&self) -> Vec<(u64, bool)> {
        let mut tracked = self.people.world.query::<(&Body, &Cursor)>();
        tracked.iter().map(|(body, cursor)| (body.id, cursor.is_under_way)).collect()
    }

    /// After the behaviors, which so decide from where the tracked were on the last tick.
    pub(super) fn move_tracked(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        let (world, interest) = (&mut self.people.world, &mut self.people.interest);
        for (body, pace, cursor) in world.query_mut::<(&mut Body, &Pace, &mut Cursor)>() {
            let (log, life) = (&plan.tracks[cursor.track as usize].log, cursor.life);
            let now = tick.wrapping_add_signed(cursor.lead) as u32;
            cursor.is_under_way = false;
            if pace.placed == tick || !log.ticks(life).contains(&now.wrapping_sub(1)) {
                continue;
            }
            let before = log.leg(life, now - 1, &mut cursor.row).point();
            let leg = log.leg(life, now.min(log.ticks(life).end - 1), &mut cursor.row);
            cursor.is_under_way = leg.point() != before;
            let to = self.footing.on_leg(interest.map(), &leg, Some(body.at));
            if to != body.at {
                interest.move_to(body.handle, to)?;
                body.at = to;
            }
        }
        Ok(())
    }
}
