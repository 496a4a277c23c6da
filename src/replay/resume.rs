//! Taking up a recorded simulation at any of its ticks.

use super::error::ReplayError;
use super::recorded::{crowd_flaw, scenario_of, sight_flaw, snapshot_before};
use crate::record::{Reader, RecordError};
use crate::sim::{Builder, Simulation};

/// The recorded simulation as it stood after `tick`. Its next step gives what the recorded run
/// gave. Where this release corrects the ticks since the last keyframe, that state is out of reach,
/// and [`ReplayError::Corrected`] names the keyframe, which can be resumed.
///
/// `configure` registers your own behaviors or a thread pool; `|builder| builder` does for a
/// scenario that needs neither.
pub fn resume(
    reader: &mut Reader,
    tick: u64,
    configure: impl Fn(Builder) -> Builder,
) -> Result<Simulation, ReplayError> {
    let (simulation, correction) = simulate_up_to(reader, tick, configure)?;
    correction.map_or(Ok(simulation), Err)
}

/// With the correction, if one keeps it from the recorded state.
fn simulate_up_to(
    reader: &mut Reader,
    tick: u64,
    configure: impl Fn(Builder) -> Builder,
) -> Result<(Simulation, Option<ReplayError>), ReplayError> {
    let scenario = scenario_of(reader)?;
    let file = reader.file().to_string();
    let (missing, ticks) = (file.clone(), reader.ticks());
    let missing = ReplayError::NoSuchTick { file: missing, tick, ticks };
    reader.seek_from(tick, false)?;
    let hash = match reader.next_frame() {
        Ok(Some(frame)) if frame.tick() == tick => frame.hash(),
        Err(RecordError::Lost(loss)) if loss.first_tick().is_none() => return Err(missing),
        Err(error) => return Err(error.into()),
        Ok(_) => return Err(missing),
    };
    let Some((keyframe, snapshot)) = snapshot_before(reader, tick)? else {
        return Err(ReplayError::NoScenario { file });
    };
    let mut simulation = configure(Simulation::builder(&scenario)).restore(&snapshot)?;
    let mut remembers = simulation.interest().needs_memories();
    while simulation.tick() < Some(tick) {
        simulation.step()?;
        remembers |= simulation.interest().needs_memories();
    }
    if simulation.hash().is_none_or(|reached| reached == hash) {
        return Ok((simulation, None));
    }
    match crowd_flaw(reader, &scenario).or(sight_flaw(reader, remembers)) {
        Some(cause) => {
            Ok((simulation, Some(ReplayError::Corrected { file, tick, keyframe, cause })))
        }
        None => Err(ReplayError::Diverged { file, tick }),
    }
}

/// What to change in a resumed run.
#[cfg(feature = "cli")]
pub(crate) struct WhatIf<'a> {
    pub(crate) events: Option<&'a std::path::Path>,
    pub(crate) seed: Option<u64>,
    pub(crate) ticks: Option<u64>,
}

/// Resumes after `tick`, or after the last that can be read, with changes to what follows. It
/// gives warnings too.
#[cfg(feature = "cli")]
pub(crate) fn branch(
    reader: &mut Reader,
    tick: Option<u64>,
    WhatIf { events, seed, ticks }: WhatIf<'_>,
) -> Result<(Simulation, Vec<String>), ReplayError> {
    use crate::scenario::Scenario;

    let (file, mut warnings) = (reader.file().to_string(), Vec::new());
    let last_sound = if tick.is_none() { reader.last_sound_tick()? } else { None };
    let written = reader.ticks().map(|ticks| *ticks.end());
    if let Some(last) = last_sound.filter(|_| last_sound < written) {
        warnings.push(format!("warning: {file} is damaged after tick {last}, where it is resumed"));
    }
    let tick = tick.or(last_sound).or(written).unwrap_or(0);
    if let Some(last) = ticks.filter(|&last| last < tick) {
        let refusal =
            format!("--ticks {last} ends the run before tick {tick}, where it is resumed");
        return Err(ReplayError::Request(refusal));
    }
    let (simulation, correction) = simulate_up_to(reader, tick, |builder| builder)?;
    let flaw = crowd_flaw(reader, simulation.scenario()).or(sight_flaw(reader, false));
    if let Some(correction) = correction {
        warnings.push(format!("warning: {correction}; the corrected run goes on"));
    } else if let Some(cause) = flaw {
        warnings.push(format!("warning: this run may differ from {file}: {cause}"));
    }
    if (events, seed, ticks) == (None, None, None) {
        return Ok((simulation, warnings));
    }
    let mut scenario = simulation.scenario().clone();
    // Before the events, so that they may fall in the added ticks, and after, so that it wins.
    let shorten = |scenario: Scenario| ticks.into_iter().fold(scenario, Scenario::with_ticks);
    if let Some(events) = events {
        scenario = shorten(scenario).with_events_from(events, tick)?;
    }
    let scenario = seed.into_iter().fold(shorten(scenario), Scenario::with_seed);
    Ok((Simulation::restore(&scenario, &simulation.snapshot()?)?, warnings))
}
