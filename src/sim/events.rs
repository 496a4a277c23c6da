//! The first two phases of a tick: spawns and events.

use std::cmp::Reverse;

use super::dice::{Dice, Purpose};
use super::entity::{Body, Role};
use super::error::SimError;
use super::grounds::Grounds;
use super::map_edits;
use super::placing::Placer;
use super::quotas::Pile;
use super::state::Simulation;
use crate::interest::MAX_PINS;
use crate::scenario::{Action, Event, GroupId, MAX_LIVING, Occupants, Origin, Plan, ShootId, Site};
use crate::{Edit, Pin, Pos};

impl Simulation {
    pub(super) fn spawn(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        while let Some(&Reverse((end, id))) = self.lifetimes.peek()
            && end <= tick
        {
            self.lifetimes.pop();
            self.people.despawn(id)?;
        }
        // Those who were removed before their time would otherwise pile up.
        if self.lifetimes.len() > 2 * self.people.world.len() as usize {
            self.lifetimes.retain(|&Reverse((_, id))| self.people.interest.handle(id).is_some());
        }
        let dice = Dice::new(self.scenario.seed(), tick, Purpose::Spawn);
        while let Some((_, index)) = self.spawns.pop(tick) {
            let spawn = &plan.spawns[index];
            let count = spawn.arrivals.on(tick);
            if count > MAX_LIVING - u64::from(self.people.world.len()) {
                return Err(SimError::TooManyEntities { place: spawn.origin.to_string(), tick });
            }
            let mut placer = Placer::new(spawn.site, &self.grounds);
            for _ in 0..count {
                self.last_id += 1;
                let (id, mut dice) = (self.last_id, dice.of(self.last_id));
                let at = placer.place(&self.people, id, &mut dice);
                let at = at.ok_or_else(|| no_room(plan, spawn.group, &spawn.origin, tick))?;
                self.people.spawn(plan, (id, spawn.group), at, (spawn.traits, None), tick)?;
                if let Some(lifetime) = &spawn.lifetime {
                    self.lifetimes.push(Reverse((tick.saturating_add(dice.within(lifetime)), id)));
                }
            }
        }
        Ok(())
    }

    pub(super) fn run_events(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        while let Some((_, index)) = self.events.pop(tick) {
            let event = &plan.events[index];
            match &event.action {
                &Action::Teleport(who, site) => {
                    let dice = Dice::new(self.scenario.seed(), tick, Purpose::Teleport(index));
                    let mut placer = Placer::new(site, &self.grounds);
                    for body in self.people.bodies(who) {
                        let to = placer.place(&self.people, body.id, &mut dice.of(body.id));
                        let to = to.ok_or_else(|| no_room(plan, who, &event.origin, tick))?;
                        self.people.put(body, to, tick)?;
                    }
                }
                &Action::Despawn(who) => {
                    let bodies = self.people.bodies(who);
                    bodies.iter().try_for_each(|body| self.people.despawn(body.id))?;
                }
                Action::Set(who, change) => {
                    for body in self.people.bodies(*who) {
                        let afresh = change.behavior.is_some();
                        self.people.change(plan, body, |old| change.applied_to(old), afresh)?;
                    }
                }
                &Action::Pin(watchers, targets, pin) => self.pin([watchers, targets], pin, tick)?,
                &Action::Shoot(who, shoot) => self.take_aim(plan, who, shoot),
                Action::Broadcast(who, announcement) => {
                    let senders = self.people.bodies(*who).into_iter();
                    let senders =
                        senders.take_while(|_| self.quotas.admit_broadcast(&announcement.message));
                    self.announced.extend(senders.map(|body| (body.id, announcement.clone())));
                }
                Action::Edit(_) | Action::Paint(_) => self.change_map(event, index, tick)?,
            }
            self.quotas.check(tick)?;
        }
        Ok(())
    }

    fn pin(&mut self, groups: [GroupId; 2], pin: Option<Pin>, tick: u64) -> Result<(), SimError> {
        let [watchers, targets] = groups.map(|group| self.people.bodies(group));
        if watchers.len() as u64 * targets.len() as u64 > MAX_PINS {
            return Err(SimError::TooMuch { what: "pins", limit: MAX_PINS, tick });
        }
        for watcher in watchers {
            for target in &targets {
                self.people.interest.pin(watcher.handle, target.handle, pin)?;
            }
        }
        Ok(())
    }

    fn take_aim(&mut self, plan: &Plan, who: GroupId, shoot: ShootId) {
        let senses = self.people.senses();
        let shooters = self.people.world.view::<(&Body, &Role)>();
        for (body, role) in self.people.entities(who).filter_map(|one| shooters.get(one)) {
            let shot = senses.aim(plan, shoot, body, role);
            self.aimed.extend(shot.filter(|_| self.quotas.admit(Pile::Projectiles, 1)));
        }
    }

    fn change_map(&mut self, event: &Event, index: usize, tick: u64) -> Result<(), SimError> {
        let mut lost = Vec::new();
        for edit in map_edits::edits(self.people.map(), event, tick) {
            let footing = match edit {
                Edit::Cell { at, cell } if cell.has_footing() != self.has_footing(at) => Some(at),
                _ => None,
            };
            match self.people.interest.edit(edit) {
                Ok(()) => lost.extend(footing),
                // Such as a door that an earlier event has replaced.
                Err(cause) if self.refused_events.insert(index) => {
                    self.warnings
                        .push(format!("{}: skipped on tick {tick}: {cause}", event.origin));
                }
                Err(_) => {}
            }
        }
        let Action::Paint(paint) = event.action else { return Ok(()) };
        if !lost.is_empty() {
            self.grounds = Grounds::new(self.scenario.plan());
        }
        if lost.is_empty() || paint.cell.has_footing() {
            return Ok(());
        }
        lost.sort_unstable();
        for body in self.people.standing_on(|at| lost.binary_search(&at).is_ok()) {
            match paint.occupants {
                Occupants::Despawn => self.people.despawn(body.id)?,
                Occupants::Fall if paint.cell.is_void() => self.fall(body, tick)?,
                Occupants::Fall | Occupants::Stay => {}
            }
        }
        Ok(())
    }

    fn has_footing(&self, at: Pos) -> bool {
        self.people.map().cell(at).has_footing()
    }

    /// Drops an entity onto the highest cell under it, if there is one.
    fn fall(&mut self, body: Body, tick: u64) -> Result<(), SimError> {
        let mut below = (1..body.at.layer).rev().map(|layer| body.at.on_layer(layer));
        let landing = below.find(|&at| !self.people.map().cell(at).is_void()).and_then(|at| {
            let mut unused = Dice::new(0, tick, Purpose::Spawn);
            Placer::new(Site::Cell(at), &self.grounds).place(&self.people, body.id, &mut unused)
        });
        Ok(landing.map_or(Ok(()), |to| self.people.put(body, to, tick))?)
    }
}

fn no_room(plan: &Plan, group: GroupId, origin: &Origin, tick: u64) -> SimError {
    SimError::NoRoom { name: plan.name(group).into(), place: origin.to_string(), tick }
}
