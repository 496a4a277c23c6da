//! Taking up a recorded simulation at any of its ticks.

use super::ReplayError;
use crate::record::{Reader, RecordError};
use crate::scenario::Scenario;
use crate::sim::{BEHAVIOR_VERSION, Builder, Simulation};

/// The recorded simulation as it stood after `tick`. Its next step gives what the recorded run
/// gave.
///
/// `configure` registers your own behaviors or a thread pool; `|builder| builder` does for a
/// scenario that needs neither.
pub fn resume(
    reader: &mut Reader,
    tick: u64,
    configure: impl Fn(Builder) -> Builder,
) -> Result<Simulation, ReplayError> {
    let scenario = scenario_of(reader)?;
    let file = reader.file().to_string();
    let (missing, ticks) = (file.clone(), reader.ticks());
    let missing = ReplayError::NoSuchTick { file: missing, tick, ticks };
    reader.seek(tick)?;
    let hash = match reader.next_frame() {
        Ok(Some(frame)) if frame.tick() == tick => frame.hash(),
        Err(RecordError::Lost(loss)) if loss.first_tick().is_none() => return Err(missing),
        Err(error) => return Err(error.into()),
        Ok(_) => return Err(missing),
    };
    let snapshot = reader.snapshot_before(tick)?;
    let snapshot = snapshot.ok_or_else(|| ReplayError::NoScenario { file: file.clone() })?;
    let mut simulation = configure(Simulation::builder(&scenario)).restore(&snapshot)?;
    while simulation.tick() < Some(tick) {
        simulation.step()?;
    }
    if simulation.hash().is_some_and(|reached| reached != hash) {
        return Err(ReplayError::Diverged { file, tick });
    }
    Ok(simulation)
}

/// The scenario in a recording, if this release would run it as the recorded one did.
pub(super) fn scenario_of(reader: &Reader) -> Result<Scenario, ReplayError> {
    let file = reader.file().into();
    match reader.scenario() {
        None => Err(ReplayError::NoScenario { file }),
        Some((1..=BEHAVIOR_VERSION, bytes, map)) => Ok(Scenario::from_bytes(bytes, map.clone())?),
        Some((version, ..)) => Err(ReplayError::BehaviorVersion { file, version }),
    }
}

/// What to change in a resumed run.
#[cfg(feature = "cli")]
pub(crate) struct WhatIf<'a> {
    pub(crate) events: Option<&'a std::path::Path>,
    pub(crate) seed: Option<u64>,
    pub(crate) ticks: Option<u64>,
}

/// Resumes after `tick`, or after the last that the file holds, with changes to what follows.
#[cfg(feature = "cli")]
pub(crate) fn branch(
    reader: &mut Reader,
    tick: Option<u64>,
    WhatIf { events, seed, ticks }: WhatIf<'_>,
) -> Result<Simulation, ReplayError> {
    let tick = tick.or(reader.ticks().map(|ticks| *ticks.end())).unwrap_or(0);
    if let Some(last) = ticks.filter(|&last| last < tick) {
        let refusal =
            format!("--ticks {last} ends the run before tick {tick}, where it is resumed");
        return Err(ReplayError::Request(refusal));
    }
    let simulation = resume(reader, tick, |builder| builder)?;
    if (events, seed, ticks) == (None, None, None) {
        return Ok(simulation);
    }
    let mut scenario = simulation.scenario().clone();
    // Before the events, so that they may fall in the added ticks, and after, so that it wins.
    let shorten = |scenario: Scenario| ticks.into_iter().fold(scenario, Scenario::with_ticks);
    if let Some(events) = events {
        scenario = shorten(scenario).with_events_from(events, tick)?;
    }
    let scenario = seed.into_iter().fold(shorten(scenario), Scenario::with_seed);
    Ok(Simulation::restore(&scenario, &simulation.snapshot()?)?)
}
