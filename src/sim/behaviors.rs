//! Running the behaviors for a tick, and doing what they cause.

use super::act::{self, Effect, Mind, Surroundings};
use super::dice::{Dice, Purpose};
use super::entity::Body;
use super::error::SimError;
use super::population::Population;
use super::senses::Senses;
use super::state::Simulation;
use crate::scenario::{Goal, Plan};

impl Simulation {
    pub(super) fn act(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        let dice = Dice::new(self.scenario.seed(), tick, Purpose::Behavior);
        let Population { world, interest, members, groups, holders } = &mut self.people;
        act::move_wanderers(world, interest, dice, tick)?;
        if !world.archetypes().any(|table| table.has::<Mind>() && !table.is_empty()) {
            return Ok(());
        }
        let around = Surroundings {
            plan,
            map: interest.map(),
            senses: &Senses::new(interest, members, groups),
            routes: self.router.on(interest.map()),
            grounds: &self.grounds,
            registry: &self.registry,
            quotas: &self.quotas,
            reported: &self.unreachable,
            tick,
            dice,
        };
        let effects = act::run_minds(&around, world, holders.as_mut());
        self.quotas.check(tick)?;
        let (mut leaving, mut stranded) = (Vec::new(), Vec::new());
        for (id, effect) in effects {
            match effect {
                Effect::Shoot(shot) => self.aimed.push(shot),
                Effect::Broadcast(what) => self.announced.push((id, *what)),
                Effect::Despawn => leaving.push(id),
                Effect::Unreachable { goal, from } => stranded.push((id, goal.clone(), from)),
            }
        }
        for body in world.query_mut::<&Body>().with::<&Mind>() {
            interest.move_to(body.handle, body.at)?;
        }
        for (id, Goal { at, origin }, from) in stranded {
            if let Some(group) = self.people.group(id)
                && self.unreachable.insert((group, at))
            {
                // The name is cut, since every goal's warning repeats it.
                let name = plan.name(group);
                self.warnings.push(format!(
                    "{origin}: {name:.200} cannot reach {at} from {from} on tick {tick}"
                ));
            }
        }
        Ok(leaving.into_iter().try_for_each(|id| self.people.despawn(id))?)
    }
}
