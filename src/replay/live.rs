//! A running simulation as frames, and into a recording.

use super::error::ReplayError;
use crate::interest::{Handle, Pin};
use crate::record::{
    Counts, Entity, EntitySource, Frame, Info, RecordError, Recorder, StoredScenario, TickResults,
};
use crate::scenario::Scenario;
use crate::sim::{BEHAVIOR_VERSION, Simulation};

impl Simulation {
    /// The last tick that ran, as a recording would give it. `None` before the first step, and
    /// with hashing off.
    pub fn frame(&self) -> Option<Frame<'_>> {
        let (tick, hash, interest, tally) =
            (self.tick()?, self.hash()?, self.interest(), self.tally());
        let (shots, broadcasts, failures) = (self.shots(), self.broadcasts(), self.failures());
        Some(Frame {
            tick,
            hash,
            follows_gap: false,
            counts: Counts::of_update(interest).with_events(tick, shots, broadcasts, failures),
            totals: Counts([
                tally.pairs(),
                tally.enters(),
                tally.leaves(),
                tally.shots(),
                tally.hits(),
                tally.broadcasts(),
                tally.deliveries(),
                tally.failed(),
            ]),
            map: interest.map(),
            edits: interest.edits(),
            shots,
            broadcasts,
            failures,
            world: self,
        })
    }
}

impl EntitySource for Simulation {
    fn population(&self) -> usize {
        self.interest().len()
    }

    fn entities(&self) -> Vec<Entity<'_>> {
        let sets = self.interest();
        let entities = sets.entities().map(|(handle, id, position, settings)| Entity {
            id,
            name: self.name(handle).unwrap_or_default(),
            position,
            settings,
            sets,
        });
        entities.collect()
    }

    fn entity(&self, id: u64) -> Option<Entity<'_>> {
        let sets = self.interest();
        let (position, settings) = (sets.position(id)?, sets.settings(id)?);
        Some(Entity { id, name: self.name(id)?, position, settings, sets })
    }

    fn pins(&self) -> Vec<(u64, u64, Pin)> {
        self.interest().pins()
    }
}

impl Recorder {
    /// Records the tick that `simulation` has just run, with all that is needed to verify and
    /// resume it. Call it after each step.
    ///
    /// To keep every tick however slow the disk, build the recorder with
    /// [`lossless`](crate::record::RecorderBuilder::lossless).
    pub fn record_simulation(&mut self, simulation: &Simulation) -> Result<(), ReplayError> {
        const UNFIT: &str = "a simulation is recorded after a step, and with hashing on";
        let frame = simulation.frame().ok_or(RecordError::Setting(UNFIT))?;
        let mut results = TickResults {
            tick: frame.tick,
            interest: simulation.interest(),
            previous_hash: simulation.previous_hash().ok_or(RecordError::Setting(UNFIT))?,
            hash: frame.hash,
            totals: frame.totals,
            shots: frame.shots,
            broadcasts: frame.broadcasts,
            failures: frame.failures,
            name: &mut |handle: Handle, _, name: &mut String| name.extend(simulation.name(handle)),
        };
        let scenario = simulation.scenario();
        let stored = || {
            let stored = StoredScenario { behaviors: BEHAVIOR_VERSION, bytes: scenario.to_bytes() };
            Some((info(scenario), stored, scenario.map().clone()))
        };
        self.record_results(&mut results, stored, || Ok(Some(simulation.snapshot()?)))
    }
}

pub(super) fn info(scenario: &Scenario) -> Info {
    Info {
        name: scenario.name().map(Into::into),
        tick_rate: scenario.tick_rate(),
        compact: false,
        planned_end: Some(scenario.ticks()),
    }
}
