//! Saving and restoring a simulation.
//!
//! A snapshot is a mark, the version of the behaviors, the state, and a CRC-32 of all that. Every
//! list is sorted, so equal states give equal bytes.

mod entities;
mod wire;

use std::cmp::Reverse;
use std::sync::Arc;

use wire::{DAMAGED, Result, Wire};

use super::act::Jam;
use super::expectations::Progress;
use super::projectiles::Projectile;
use super::{BEHAVIOR_VERSION, Builder, SimError, Simulation};
use crate::interest::Memory;

const MARK: &[u8] = b"LSIM";

pub(super) fn save(simulation: &Simulation) -> Result<Vec<u8>> {
    let Simulation { people, .. } = simulation;
    let mut saved = Vec::with_capacity(64 + 8 * people.world.len() as usize);
    let bytes = &mut saved;
    bytes.extend_from_slice(MARK);
    (BEHAVIOR_VERSION, simulation.scenario.fingerprint()).put(bytes);
    simulation.tick.put(bytes);
    (simulation.hash, simulation.last_id).put(bytes);
    { simulation.tally }.fields().into_iter().for_each(|sum| sum.put(bytes));
    entities::put(people, bytes)?;

    let lifetimes = simulation.lifetimes.iter().map(|end| end.0);
    sorted(lifetimes.filter(|&(_, id)| people.interest.handle(id).is_some())).put(bytes);
    let jams = people.crowd.iter().flat_map(|crowd| &crowd.jams);
    let mut jams: Vec<(u64, Jam)> = jams.map(|(&id, jam)| (id, jam.clone())).collect();
    jams.sort_unstable_by_key(|&(id, _)| id);
    jams.put(bytes);
    simulation.projectiles.put(bytes);
    simulation.progress.put(bytes);
    sorted(simulation.unreachable.iter().copied()).put(bytes);
    sorted(simulation.refused_events.iter().copied()).put(bytes);
    people.interest.needs_memories().then(|| people.interest.memories()).put(bytes);

    let checksum = crc32fast::hash(bytes);
    bytes.extend(checksum.to_le_bytes());
    Ok(saved)
}

pub(super) fn restore(builder: Builder, snapshot: &[u8]) -> Result<Simulation> {
    let bytes = &mut opened(snapshot)?;
    if u32::take(bytes)? != builder.scenario.fingerprint() {
        return Err(SimError::BadSnapshot("it is from another scenario"));
    }
    let plan = Arc::clone(builder.scenario.plan());
    let mut simulation = builder.empty_after(Wire::take(bytes)?)?;
    let (hash, last_id): (Option<u64>, u64) = Wire::take(bytes)?;
    (simulation.hash, simulation.last_id) = (simulation.hash.and(hash), last_id);
    for sum in simulation.tally.fields() {
        *sum = u64::take(bytes)?;
    }
    entities::take(&mut simulation, &plan, bytes)?;

    simulation.lifetimes = Vec::take(bytes)?.into_iter().map(Reverse).collect();
    let jams: Vec<(u64, Jam)> = Wire::take(bytes)?;
    simulation.people.crowd.iter_mut().for_each(|crowd| crowd.jams.extend(jams.clone()));
    simulation.projectiles = Wire::take(bytes)?;
    let progress: Vec<Progress> = Wire::take(bytes)?;
    simulation.progress.get_mut(..progress.len()).ok_or(DAMAGED)?.copy_from_slice(&progress);
    simulation.unreachable = Vec::take(bytes)?.into_iter().collect();
    simulation.refused_events = Vec::take(bytes)?.into_iter().collect();
    let memories: Option<Vec<Memory>> = Wire::take(bytes)?;
    let is_known = |one: &Projectile| (one.shoot as usize) < plan.shots.len();
    if !bytes.is_empty() || !simulation.projectiles.iter().all(is_known) {
        return Err(DAMAGED);
    }
    match memories {
        Some(memories) => simulation.people.interest.restore(&memories)?,
        None if simulation.tick.is_some() => simulation.people.interest.update()?,
        None => {}
    }
    Ok(simulation)
}

/// What follows the version, if the snapshot is whole and of this version.
fn opened(snapshot: &[u8]) -> Result<&[u8]> {
    if !snapshot.starts_with(MARK) {
        return Err(SimError::BadSnapshot("it is not a snapshot of a simulation"));
    }
    let (covered, checksum) = snapshot.split_last_chunk().ok_or(DAMAGED)?;
    if crc32fast::hash(covered) != u32::from_le_bytes(*checksum) {
        return Err(DAMAGED);
    }
    let mut rest = covered.get(MARK.len()..).ok_or(DAMAGED)?;
    match u32::take(&mut rest)? {
        BEHAVIOR_VERSION => Ok(rest),
        found => Err(SimError::BehaviorVersion { found }),
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}
