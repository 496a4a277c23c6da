//! The components of an entity, and the lists by which one is found.

use hecs::Entity;

use super::dice::Dice;
use crate::scenario::{BehaviorId, GroupId};
use crate::{Handle, Pos};

/// In thousandths, as speed is.
pub(super) const STEP_COST: i32 = 1000;

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub id: u64,
    pub handle: Handle,
    pub at: Pos,
}

/// In thousandths of a step.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub speed: u32,
    pub credit: i32,
    /// The last tick on which it was spawned or teleported, and so stayed put.
    pub placed: u64,
}

impl Pace {
    /// Adds a tick's speed to the credit, if the entity may move.
    #[inline]
    pub(super) fn earn(&mut self, tick: u64) {
        self.credit += if self.placed == tick { 0 } else { self.speed as i32 };
    }

    #[inline]
    pub(super) fn can_act(&self) -> bool {
        self.credit >= STEP_COST
    }
}

#[derive(Clone, Copy)]
pub(super) struct Role {
    pub group: GroupId,
    pub sense_range: u8,
    pub behavior: Option<BehaviorId>,
}

/// Marks those who only wander, and so need no mind.
pub(super) struct Wanders;

/// Where in a track's log a tracked entity is. It has no behavior, and holds no exclusive cell.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub track: u32,
    pub life: u32,
    /// The log's tick, less the run's.
    pub lead: i64,
    /// It has passed the rows before this one.
    pub row: u32,
    /// Whether its point moved on the last tick, if only within its cell.
    pub is_under_way: bool,
}

impl Cursor {
    pub(super) fn new(track: u32, life: u32, lead: i64) -> Self {
        Self { track, life, lead, row: 0, is_under_way: false }
    }
}

/// An entity while it acts.
pub(super) struct Actor<'a> {
    pub body: &'a mut Body,
    pub role: &'a Role,
    pub dice: Dice,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub entity: Entity,
    pub group: GroupId,
}

#[derive(Clone, Default)]
pub(super) struct GroupMembers {
    /// In order of id. Some may be dead.
    pub entities: Vec<(Entity, Handle)>,
    pub living: usize,
    /// Whether anyone has been spawned.
    pub begun: bool,
}

impl GroupMembers {
    /// The handles of the living, and some stale ones. None that another entity has taken over.
    pub(super) fn handles(&self, members: &[Member]) -> impl Iterator<Item = Handle> {
        let is_own = |one: &&(Entity, Handle)| members[one.1.index()].entity == one.0;
        self.entities.iter().filter(is_own).map(|&(_, handle)| handle)
    }
}
