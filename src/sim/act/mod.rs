//! The third phase of a tick: behaviors decide, and entities move.
//!
//! A decision reads the map and the last tick's sets, and changes only its own entity, so the
//! entities can be taken in any order and on any thread. Whatever else they cause is collected
//! and then done in order of id. With exclusive cells they take turns.

mod crowd;
mod custom;
mod decision;
mod journey;
mod mind;
mod tour;
mod wander;

use rayon::prelude::*;

use crowd::Crowd;
pub(super) use crowd::Holders;
pub(super) use custom::Registry;
pub use custom::{Action, Behavior, Turn};
use decision::Effects;
pub(super) use decision::{Bookmark, Effect, Surroundings};
pub(super) use journey::{Journey, Rank};
pub(super) use mind::Mind;
pub(super) use wander::move_wanderers;

use super::entity::{Actor, Body, Pace, Role};

/// The fewest minds that are worth a task of their own.
const MINDS_A_TASK: usize = 128;

/// Spends the credit of everyone with a mind. What they cause is in order of id.
pub(super) fn run_minds<'a>(
    around: &Surroundings<'a>,
    world: &hecs::World,
    holders: Option<&mut Holders>,
) -> Effects<'a> {
    let mut effects = match holders {
        Some(holders) => Crowd::take_turns(around, world, holders),
        None => all_at_once(around, world),
    };
    // Stable, so that one entity's effects keep their order.
    effects.sort_by_key(|&(id, _)| id);
    effects
}

fn all_at_once<'a>(around: &Surroundings<'a>, world: &hecs::World) -> Effects<'a> {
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
        let rows = (&mut bodies[..], &mut paces[..], &roles[..], &mut minds[..]).into_par_iter();
        let rows = rows.with_min_len(MINDS_A_TASK);
        let caused = rows.fold(Vec::new, |mut caused, (body, pace, role, mind)| {
            pace.earn(around.tick);
            let mut actor = Actor { dice: around.dice.of(body.id), body, role };
            while pace.can_act() {
                mind.decide(around, &mut actor).perform(&mut actor, pace, &mut caused);
            }
            caused
        });
        effects.extend(caused.collect::<Vec<_>>().into_iter().flatten());
    }
    effects
}
