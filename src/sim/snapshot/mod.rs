//! Saving and restoring a simulation.
//!
//! A snapshot is a mark, the version of the behaviors, the scenario's fingerprint, the state as that
//! version lays it out, and a CRC-32 of all that. Every list is sorted, so equal states give equal
//! bytes.

mod live;
mod tracked;
mod v1;
mod v2;

use live::DAMAGED;
pub(super) use live::Saved;

use super::error::SimError;
use super::state::Simulation;
use super::version::BEHAVIOR_VERSION;
use crate::scenario::Scenario;

const MARK: &[u8] = b"LSIM";

pub(super) fn write(simulation: &Simulation) -> Result<Vec<u8>, SimError> {
    let (Saved { state, additions, tracked }, mut bytes) = (Saved::of(simulation)?, MARK.to_vec());
    v1::put(&(BEHAVIOR_VERSION, simulation.scenario.fingerprint()), &mut bytes);
    state.put(&mut bytes);
    v1::put(&additions, &mut bytes);
    if !simulation.scenario.plan().tracks.is_empty() {
        v1::put(&tracked, &mut bytes);
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

pub(super) fn read(snapshot: &[u8], scenario: &Scenario) -> Result<Saved, SimError> {
    if !snapshot.starts_with(MARK) {
        return Err(SimError::BadSnapshot("it is not a snapshot of a simulation"));
    }
    let (covered, checksum) = snapshot.split_last_chunk().ok_or(DAMAGED)?;
    if crc32fast::hash(covered) != u32::from_le_bytes(*checksum) {
        return Err(DAMAGED);
    }
    let bytes = &mut covered.get(MARK.len()..).ok_or(DAMAGED)?;
    let version = v1::take(bytes).ok_or(DAMAGED)?;
    if !(1..=BEHAVIOR_VERSION).contains(&version) {
        return Err(SimError::BehaviorVersion { found: version });
    }
    if v1::take::<u32>(bytes).ok_or(DAMAGED)? != scenario.fingerprint() {
        return Err(SimError::BadSnapshot("it is from another scenario"));
    }
    let state = v1::State::take(bytes, &live::levels(scenario.plan())).ok_or(DAMAGED)?;
    let additions =
        if version == 1 { Default::default() } else { v1::take(bytes).ok_or(DAMAGED)? };
    let has_tracks = !scenario.plan().tracks.is_empty();
    let tracked = if has_tracks { v1::take(bytes).ok_or(DAMAGED)? } else { Vec::new() };
    if bytes.is_empty() { Ok(Saved { state, additions, tracked }) } else { Err(DAMAGED) }
}
