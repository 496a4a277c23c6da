//! The living entities: the hecs world, kept in step with the interest manager.
//!
//! The order of a hecs query depends on history, so nothing here hands one out where order
//! matters: groups are in order of id.

use hecs::{Entity, World};

use super::act::{Holders, Mind};
use super::entity::{Body, Cursor, GroupMembers, Member, Pace, Role, Wanders};
use super::senses::Senses;
use super::version::has_right_of_way;
use crate::scenario::{Behavior, BehaviorId, GroupId, Plan, Traits};
use crate::{Interest, InterestError, Map, Pos};

pub(super) struct Population {
    pub world: World,
    pub interest: Interest,
    /// By the index of a handle.
    pub members: Vec<Member>,
    pub groups: Vec<GroupMembers>,
    /// Who holds which cell, if cells are exclusive.
    pub holders: Option<Holders>,
}

enum Driver {
    Nothing,
    Wanders,
    Mind(Mind),
}

fn driver(plan: &Plan, behavior: Option<BehaviorId>) -> Driver {
    match behavior.map(|id| &plan.behaviors[id as usize]) {
        None | Some(Behavior::Idle) => Driver::Nothing,
        Some(Behavior::Wander) if !plan.exclusive => Driver::Wanders,
        Some(behavior) => Driver::Mind(Mind::new(behavior)),
    }
}

impl Population {
    pub(super) fn new(plan: &Plan, interest: Interest) -> Self {
        Self {
            world: World::new(),
            interest,
            members: Vec::new(),
            groups: vec![GroupMembers::default(); plan.groups.len()],
            holders: plan.exclusive.then(|| Holders {
                cells: Default::default(),
                has_right_of_way: has_right_of_way(plan),
            }),
        }
    }

    pub(super) fn map(&self) -> &Map {
        self.interest.map()
    }

    pub(super) fn senses(&self) -> Senses<'_> {
        Senses::new(&self.interest, &self.members, &self.groups)
    }

    /// Within a group, ids must come in ascending order.
    pub(super) fn spawn(
        &mut self,
        plan: &Plan,
        (id, group): (u64, GroupId),
        at: Pos,
        (traits, cursor): (Traits, Option<Cursor>),
        tick: u64,
    ) -> Result<Entity, InterestError> {
        let Traits { settings, speed, sense_range, behavior } = traits;
        let body = Body { id, handle: self.interest.insert(id, at, settings)?, at };
        let pace = Pace { speed, credit: 0, placed: tick };
        let role = Role { group, sense_range, behavior };
        let entity = match (cursor, driver(plan, behavior)) {
            (Some(cursor), _) => self.world.spawn((body, pace, role, cursor)),
            (None, Driver::Nothing) => self.world.spawn((body, pace, role)),
            (None, Driver::Wanders) => self.world.spawn((body, pace, role, Wanders)),
            (None, Driver::Mind(mind)) => self.world.spawn((body, pace, role, mind)),
        };
        let (index, member) = (body.handle.index(), Member { entity, group });
        if self.members.len() <= index {
            self.members.resize(index + 1, member);
        }
        self.members[index] = member;
        let members = &mut self.groups[group as usize];
        members.entities.push((entity, body.handle));
        members.living += 1;
        members.begun = true;
        if let Some(holders) = self.holders.as_mut().filter(|_| cursor.is_none()) {
            holders.cells.insert(at, body.handle);
        }
        Ok(entity)
    }

    /// Does nothing if `id` is dead already.
    pub(super) fn despawn(&mut self, id: u64) -> Result<(), InterestError> {
        let Some((body, Member { entity, group })) = self.find(id) else { return Ok(()) };
        self.interest.remove(body.handle)?;
        self.world.despawn(entity).expect("a living id has an entity");
        // In a crowd it may have given up its cell already.
        if let Some(Holders { cells, .. }) = &mut self.holders
            && cells.get(&body.at) == Some(&body.handle)
        {
            cells.remove(&body.at);
        }
        let members = &mut self.groups[group as usize];
        members.living -= 1;
        if members.entities.len() > 2 * members.living {
            members.entities.retain(|&(entity, _)| self.world.contains(entity));
        }
        Ok(())
    }

    /// Puts a living entity on a cell, where it stays for the rest of `tick`.
    pub(super) fn put(&mut self, who: Body, to: Pos, tick: u64) -> Result<(), InterestError> {
        self.interest.move_to(who.handle, to)?;
        let (body, pace, cursor) = self.parts::<(&mut Body, &mut Pace, Option<&Cursor>)>(who);
        (body.at, pace.placed) = (to, tick);
        let holds_a_cell = cursor.is_none();
        if let Some(holders) = self.holders.as_mut().filter(|_| holds_a_cell) {
            holders.cells.remove(&who.at);
            holders.cells.insert(to, who.handle);
        }
        Ok(())
    }

    pub(super) fn traits(&self, body: &Body, pace: &Pace, role: &Role) -> Traits {
        let settings = self.interest.settings(body.handle).expect("a living entity has settings");
        Traits {
            settings,
            speed: pace.speed,
            sense_range: role.sense_range,
            behavior: role.behavior,
        }
    }

    /// Gives a living entity new traits. With `afresh`, its behavior starts again.
    pub(super) fn change(
        &mut self,
        plan: &Plan,
        who: Body,
        change: impl FnOnce(Traits) -> Traits,
        afresh: bool,
    ) -> Result<(), InterestError> {
        let (&pace, &role) = self.parts::<(&Pace, &Role)>(who);
        let old = self.traits(&who, &pace, &role);
        let new = change(old);
        if new.settings != old.settings {
            self.interest.set(who.handle, new.settings)?;
        }
        let (pace, role, None) = self.parts::<(&mut Pace, &mut Role, Option<&Cursor>)>(who) else {
            return Ok(());
        };
        (pace.speed, role.sense_range, role.behavior) = (new.speed, new.sense_range, new.behavior);
        if afresh {
            pace.credit = 0;
            let entity = self.members[who.handle.index()].entity;
            // It has at most one of the two, and an idle entity has neither.
            let _ = self.world.remove_one::<Wanders>(entity);
            let _ = self.world.remove_one::<Mind>(entity);
            let added = match driver(plan, new.behavior) {
                Driver::Nothing => Ok(()),
                Driver::Wanders => self.world.insert_one(entity, Wanders),
                Driver::Mind(mind) => self.world.insert_one(entity, mind),
            };
            added.expect("a living id has an entity");
        }
        Ok(())
    }

    fn parts<Q: hecs::Query>(&mut self, who: Body) -> Q::Item<'_> {
        let entity = self.members[who.handle.index()].entity;
        self.world.query_one_mut::<Q>(entity).expect("every entity has a body, a pace and a role")
    }

    /// The living entity with this id.
    pub(super) fn find(&self, id: u64) -> Option<(Body, Member)> {
        let handle = self.interest.handle(id)?;
        let at = self.interest.position(handle)?;
        Some((Body { id, handle, at }, self.members[handle.index()]))
    }

    pub(super) fn group(&self, id: u64) -> Option<GroupId> {
        Some(self.members[self.interest.handle(id)?.index()].group)
    }

    /// A group's entities in order of id, with some that are dead.
    pub(super) fn entities(&self, group: GroupId) -> impl Iterator<Item = Entity> {
        self.groups[group as usize].entities.iter().map(|&(entity, _)| entity)
    }

    /// A group's living members, in order of id.
    pub(super) fn bodies(&self, group: GroupId) -> Vec<Body> {
        let bodies = self.world.view::<&Body>();
        self.entities(group).filter_map(|entity| bodies.get(entity).copied()).collect()
    }

    /// Everyone who stands on a cell that is `wanted`, in order of id.
    pub(super) fn standing_on(&self, wanted: impl Fn(Pos) -> bool) -> Vec<Body> {
        let mut bodies = self.world.query::<&Body>();
        let mut found: Vec<Body> = bodies.iter().filter(|body| wanted(body.at)).copied().collect();
        found.sort_unstable_by_key(|body| body.id);
        found
    }
}
