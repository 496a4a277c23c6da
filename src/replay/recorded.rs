//! The scenario and the snapshots in a recording, and where this release corrects their run.

use super::error::ReplayError;
use crate::record::Reader;
use crate::scenario::Scenario;
use crate::sim::{BEHAVIOR_VERSION, runs_as_in};

pub(super) const SIGHT_FLAW: &str = "it was made with version 1 of the sight rules, which could \
    drop an entity too early under `keep_range` and `linger` where nothing moved";
const CROWD_FLAW: &str = "it was made with version 1 of the behaviors, under which entities with \
    goals could block each other on exclusive cells for good, and they now make way";

/// The scenario in a recording, unless a newer release ran it.
pub(crate) fn scenario_of(reader: &Reader) -> Result<Scenario, ReplayError> {
    let (file, header) = (reader.file().into(), reader.header());
    match header.scenario.as_ref().map(|stored| (stored.behaviors, &stored.bytes)) {
        None => Err(ReplayError::NoScenario { file }),
        Some((1..=BEHAVIOR_VERSION, bytes)) => Ok(Scenario::from_bytes(bytes, header.map.clone())?),
        Some((version, _)) => Err(ReplayError::BehaviorVersion { file, version }),
    }
}

/// The tick and the simulation's state of the last sound keyframe at or before `tick`.
pub(super) fn snapshot_before(
    reader: &mut Reader,
    tick: u64,
) -> Result<Option<(u64, Vec<u8>)>, ReplayError> {
    Ok(reader.sound_keyframe_before(tick)?.and_then(|it| Some((it.tick.number, it.snapshot?))))
}

/// Why entities move otherwise in a new run than in the recorded one, if they do.
pub(super) fn crowd_flaw(reader: &Reader, scenario: &Scenario) -> Option<&'static str> {
    let behaviors = reader.header().scenario.as_ref()?.behaviors;
    (!runs_as_in(behaviors, scenario)).then_some(CROWD_FLAW)
}

/// Why a new run's sets may not be the recorded ones. `remembers` says that they have a past.
pub(super) fn sight_flaw(reader: &Reader, remembers: bool) -> Option<&'static str> {
    let is_touched = remembers || reader.first_corrected_tick().is_some();
    (reader.has_flawed_sight_rules() && is_touched).then_some(SIGHT_FLAW)
}
