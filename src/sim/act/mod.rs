//! The third phase of a tick: behaviors decide, and entities move.
//!
//! A decision reads the map and the last tick's sets, and changes only its own entity, so the
//! entities can be taken in any order and on any thread. Whatever else they cause is collected
//! and then done in order of id. With exclusive cells they take turns in order of id.

mod crowd;
mod custom;
mod mind;
mod senses;
mod tour;
mod wander;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(super) use crowd::{Crowd, Jam};
pub(super) use custom::Registry;
pub use custom::{Action, Behavior, Turn};
pub(super) use mind::{Mind, Note};
pub(super) use senses::Senses;

use super::broadcasts::Call;
use super::dice::{Dice, Purpose};
use super::placing::Grounds;
use super::population::{Body, Pace, Population, Role};
use super::projectiles::Order;
use super::{SimError, Simulation};
use crate::path::{Routes, Step};
use crate::scenario::{Announcement, Goal, GroupId, Plan};
use crate::{Map, Pos};

/// In thousandths, as speed is.
const STEP_COST: i32 = 1000;
const DIAGONAL_COST: i32 = 1414;
/// The fewest minds that are worth a task of their own.
const MINDS_A_TASK: usize = 128;

/// What every decision may look at.
#[derive(Clone, Copy)]
struct Scene<'a> {
    plan: &'a Plan,
    map: &'a Map,
    senses: &'a Senses<'a>,
    routes: Routes<'a>,
    grounds: &'a Grounds,
    registry: &'a Registry,
    /// The unreachable goals that have been reported.
    reported: &'a FxHashSet<(GroupId, Pos)>,
    tick: u64,
    dice: Dice,
}

/// One use of one step's credit.
enum Act<'a> {
    /// With the goal that it is a step towards, if any.
    Move {
        to: Pos,
        cost: i32,
        goal: Option<Pos>,
    },
    Stand,
    /// Does nothing more in this tick, and saves no credit.
    Rest,
    Cause(Effect<'a>),
    /// The behavior has ended. That takes no time.
    Done,
}

impl Act<'_> {
    /// A step by a link or a portal, or else one spent standing.
    fn straight(to: Option<Pos>) -> Self {
        to.map_or(Self::Stand, |to| Self::Move { to, cost: STEP_COST, goal: None })
    }

    fn step(step: Step, goal: Option<Pos>) -> Self {
        let cost = if step.is_diagonal() { DIAGONAL_COST } else { STEP_COST };
        Self::Move { to: step.to(), cost, goal }
    }
}

enum Effect<'a> {
    Shoot(Order),
    Broadcast(Box<Announcement>),
    Despawn,
    Unreachable { goal: &'a Goal, from: Pos },
}

/// An entity while it acts.
struct Actor<'a> {
    body: &'a mut Body,
    role: &'a Role,
    dice: Dice,
}

type Effects<'a> = Vec<(u64, Effect<'a>)>;

impl Pace {
    /// Adds a tick's speed to the credit, if the entity may move.
    #[inline]
    fn earn(&mut self, tick: u64) {
        self.credit += if self.placed == tick { 0 } else { self.speed as i32 };
    }
}

impl<'a> Scene<'a> {
    /// Spends one entity's credit on what `decide` chooses.
    #[inline]
    fn take_turn(
        &self,
        (body, pace, role): (&mut Body, &mut Pace, &Role),
        effects: &mut Effects<'a>,
        mut decide: impl FnMut(&mut Actor<'_>) -> Act<'a>,
    ) {
        pace.earn(self.tick);
        let mut actor = Actor { dice: self.dice.of(body.id), body, role };
        while pace.credit >= STEP_COST {
            pace.credit -= match decide(&mut actor) {
                Act::Move { to, cost, .. } => {
                    actor.body.at = to;
                    cost
                }
                Act::Stand => STEP_COST,
                Act::Rest | Act::Done => pace.credit,
                Act::Cause(effect) => {
                    let ends = matches!(effect, Effect::Despawn | Effect::Unreachable { .. });
                    effects.push((actor.body.id, effect));
                    if ends { pace.credit } else { STEP_COST }
                }
            };
        }
    }

    fn all_at_once(&self, world: &hecs::World) -> Effects<'a> {
        let mut effects = Vec::new();
        for table in world.archetypes() {
            let (Some(mut minds), Some(mut bodies), Some(mut paces), Some(roles)) = (
                table.get::<&mut Mind>(),
                table.get::<&mut Body>(),
                table.get::<&mut Pace>(),
                table.get::<&Role>(),
            ) else {
                continue;
            };
            let rows = (&mut bodies[..], &mut paces[..], &roles[..]).into_par_iter();
            let rows = rows.zip(&mut minds[..]).with_min_len(MINDS_A_TASK);
            let caused = rows.fold(Vec::new, |mut caused, (parts, mind)| {
                self.take_turn(parts, &mut caused, |actor| mind.decide(self, actor));
                caused
            });
            effects.extend(caused.collect::<Vec<_>>().into_iter().flatten());
        }
        // Stable, so that one entity's effects keep their order.
        effects.sort_by_key(|&(id, _)| id);
        effects
    }

    fn in_turns(&self, world: &hecs::World, crowd: &mut Crowd) -> Effects<'a> {
        let mut query = world.query::<(&mut Body, &mut Pace, &Role, &mut Mind)>();
        let mut rows: Vec<_> = query.iter().collect();
        rows.sort_unstable_by_key(|(body, ..)| body.id);
        let mut effects = Vec::new();
        for (body, pace, role, mind) in rows {
            self.take_turn((body, pace, role), &mut effects, |actor| {
                crowd.decide(self, actor, mind)
            });
        }
        effects
    }
}

impl Simulation {
    pub(super) fn act(&mut self, plan: &Plan, tick: u64) -> Result<(), SimError> {
        let dice = Dice::new(self.scenario.seed(), tick, Purpose::Behavior);
        let Population { world, interest, members, rosters, crowd } = &mut self.people;
        wander::move_all(world, interest, dice, tick)?;
        if !world.archetypes().any(|table| table.has::<Mind>() && !table.is_empty()) {
            return Ok(());
        }
        let senses = Senses::new(interest, members, rosters);
        let scene = Scene {
            plan,
            map: interest.map(),
            senses: &senses,
            routes: self.router.on(interest.map()),
            grounds: &self.grounds,
            registry: &self.registry,
            reported: &self.unreachable,
            tick,
            dice,
        };
        let effects = match crowd {
            Some(crowd) => scene.in_turns(world, crowd),
            None => scene.all_at_once(world),
        };
        let (mut leaving, mut stranded) = (Vec::new(), Vec::new());
        for (id, effect) in effects {
            match effect {
                Effect::Shoot(order) => self.orders.push(order),
                Effect::Broadcast(what) => self.calls.push(Call { sender: id, what: *what }),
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
                let name = plan.name(group);
                self.warnings
                    .push(format!("{origin}: {name} cannot reach {at} from {from} on tick {tick}"));
            }
        }
        Ok(leaving.into_iter().try_for_each(|id| self.people.despawn(id))?)
    }
}
