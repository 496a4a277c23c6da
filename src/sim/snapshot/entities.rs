//! The entities of a snapshot: group by group in order of id, each with only what sets it apart
//! from the one before.

use super::wire::{DAMAGED, Result, Wire};
use crate::Pos;
use crate::scenario::{GroupId, MAX_SPEED, Plan, Traits};
use crate::sim::Simulation;
use crate::sim::act::{Mind, Note, Registry};
use crate::sim::population::{Body, Pace, Population, Role};

const NEW_TRAITS: u64 = 1;
const HAS_CREDIT: u64 = 2;
const FLAG_BITS: u32 = 2;
/// Credit is from -414 to 999 between ticks. With this added it is not negative.
const CREDIT_BIAS: i32 = 1000;

pub(super) fn put(people: &Population, bytes: &mut Vec<u8>) -> Result<()> {
    let rows = people.world.view::<(&Body, &Pace, &Role, Option<&Mind>)>();
    people.rosters.len().put(bytes);
    for (roster, group) in people.rosters.iter().zip(0..) {
        (roster.begun, roster.living).put(bytes);
        let (mut last_id, mut last_traits) = (0, None);
        for (body, pace, role, mind) in people.entities(group).filter_map(|one| rows.get(one)) {
            let traits = people.traits(body, pace, role);
            let is_new = last_traits.replace(traits) != Some(traits);
            let flags = u64::from(is_new) * NEW_TRAITS + u64::from(pace.credit != 0) * HAS_CREDIT;
            ((body.id - std::mem::replace(&mut last_id, body.id)) << FLAG_BITS | flags).put(bytes);
            body.at.put(bytes);
            if is_new {
                traits.put(bytes);
            }
            if pace.credit != 0 {
                ((pace.credit + CREDIT_BIAS) as u16).put(bytes);
            }
            mind.map_or(Ok(()), |mind| put_mind(mind, bytes))?;
        }
    }
    Ok(())
}

pub(super) fn take(simulation: &mut Simulation, plan: &Plan, bytes: &mut &[u8]) -> Result<()> {
    let Simulation { people, registry, last_id: newest, .. } = simulation;
    let groups = GroupId::take(bytes)?;
    if groups as usize > plan.groups.len() {
        return Err(DAMAGED);
    }
    for group in 0..groups {
        let (begun, living): (bool, u64) = Wire::take(bytes)?;
        people.rosters[group as usize].begun = begun;
        let (mut id, mut traits) = (0u64, None::<Traits>);
        for _ in 0..living {
            let (head, at): (u64, Pos) = Wire::take(bytes)?;
            id = id.checked_add(head >> FLAG_BITS).filter(|id| id <= newest).ok_or(DAMAGED)?;
            if head & NEW_TRAITS != 0 {
                traits = Some(Traits::take(bytes)?).filter(|traits| {
                    let is_known = |behavior| (behavior as usize) < plan.behaviors.len();
                    traits.speed <= MAX_SPEED && traits.behavior.is_none_or(is_known)
                });
            }
            let entity = people.spawn(plan, (id, group), at, traits.ok_or(DAMAGED)?, 0)?;
            let parts = people.world.query_one_mut::<(&mut Pace, Option<&mut Mind>)>(entity);
            let (pace, mind) = parts.map_err(|_| DAMAGED)?;
            if head & HAS_CREDIT != 0 {
                pace.credit = i32::from(u16::take(bytes)?) - CREDIT_BIAS;
            }
            mind.map_or(Ok(()), |mind| take_mind(mind, registry, bytes))?;
        }
    }
    Ok(())
}

fn put_mind(mind: &Mind, bytes: &mut Vec<u8>) -> Result<()> {
    mind.finished.put(bytes);
    mind.notes.iter().for_each(|note| note.put(bytes));
    let custom = mind.custom.as_ref();
    custom
        .map(|running| running.save().map(|state| (running.name.clone(), state)))
        .transpose()?
        .put(bytes);
    Ok(())
}

fn take_mind(mind: &mut Mind, registry: &Registry, bytes: &mut &[u8]) -> Result<()> {
    mind.finished = bool::take(bytes)?;
    for note in &mut mind.notes {
        *note = Note::take(bytes)?;
    }
    let custom: Option<(String, String)> = Wire::take(bytes)?;
    mind.custom = custom.map(|(name, state)| registry.restore(&name, &state)).transpose()?;
    Ok(())
}
