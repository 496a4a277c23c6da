//! Holding a recording against another, or against its own scenario run again.

use serde_json::Value;

use super::difference::{Depth, Difference, between};
use super::error::ReplayError;
use super::recorded::{crowd_flaw, scenario_of, sight_flaw, snapshot_before};
use super::source::FrameSource;
use crate::record::{Loss, Reader};
use crate::scenario::Scenario;
use crate::sim::{Builder, Simulation};

/// What [`verify`] or [`diff`] found.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    difference: Option<Difference>,
    frames: u64,
    losses: Vec<Loss>,
}

impl Comparison {
    /// The first difference, at which the comparison stopped.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    /// How many ticks were found equal.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The damage that was stepped over. Those ticks were not compared.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }
}

/// Runs a recording's scenario again and compares every tick. `configure` is as for
/// [`resume`](super::resume()).
pub fn verify(
    reader: Reader,
    configure: impl Fn(Builder) -> Builder,
) -> Result<Comparison, ReplayError> {
    let mut verifier = Verifier::new(&reader, None, &configure)?;
    let (mut source, mut comparison) =
        (FrameSource::from(reader.trusting()), Comparison::default());
    while comparison.difference.is_none() && source.advance()?.is_some() {
        comparison.difference = verifier.check(&mut source)?;
        comparison.frames += u64::from(comparison.difference.is_none());
    }
    Ok(Comparison { losses: source.losses().into(), ..comparison })
}

/// Simulates alongside a recording that is being read.
pub(crate) struct Verifier<'a> {
    scenario: Scenario,
    /// Another seed explains a difference better than any correction.
    is_reseeded: bool,
    configure: &'a dyn Fn(Builder) -> Builder,
    simulation: Option<Simulation>,
}

impl<'a> Verifier<'a> {
    pub(crate) fn new(
        reader: &Reader,
        seed: Option<u64>,
        configure: &'a dyn Fn(Builder) -> Builder,
    ) -> Result<Self, ReplayError> {
        let recorded = scenario_of(reader)?;
        let is_reseeded = seed.is_some_and(|seed| seed != recorded.seed());
        let scenario = seed.into_iter().fold(recorded, Scenario::with_seed);
        Ok(Self { scenario, is_reseeded, configure, simulation: None })
    }

    /// Simulates up to the source's frame, and compares the two.
    pub(crate) fn check(
        &mut self,
        source: &mut FrameSource,
    ) -> Result<Option<Difference>, ReplayError> {
        let Some(tick) = source.frame().map(|frame| frame.tick()) else { return Ok(None) };
        let sides = ["recorded", "simulated"].map(String::from);
        let (simulation, is_new) = match self.simulation.take() {
            Some(simulation) => (simulation, false),
            None => (self.start(source, tick)?, true),
        };
        let simulation = self.simulation.insert(simulation);
        let mut steps = 0;
        // A library user may record past the scenario's end, but a false tick number must not
        // set off a run without end.
        while simulation.tick() < Some(tick) && (steps == 0 || !simulation.is_finished()) {
            simulation.step()?;
            steps += 1;
        }
        let depth = match steps {
            0 => Depth::State,
            1 if !is_new => Depth::Changes,
            _ => Depth::Everything,
        };
        let difference = match (source.frame(), simulation.frame()) {
            (Some(recorded), Some(simulated)) if simulated.tick() == tick => {
                let depth =
                    if recorded.follows_gap() && steps > 0 { Depth::Everything } else { depth };
                between([recorded, simulated], depth, &sides)
            }
            _ => Some(missing(tick, 1, &sides)),
        };
        Ok(difference.map(|difference| {
            let is_in_sets = ["sees", "entered", "left"].contains(&difference.field);
            let remembers = is_in_sets && simulation.interest().needs_memories();
            let reader = source.reader().filter(|_| !self.is_reseeded);
            let cause =
                reader.and_then(|it| sight_flaw(it, remembers).or(crowd_flaw(it, &self.scenario)));
            Difference { cause, ..difference }
        }))
    }

    /// From the beginning for tick 0, and otherwise from the state in a keyframe: one before
    /// `tick` if there is one, so that `tick` itself is simulated too.
    fn start(&self, source: &mut FrameSource, tick: u64) -> Result<Simulation, ReplayError> {
        let builder = (self.configure)(Simulation::builder(&self.scenario)).hashing(true);
        let (Some(earlier), Some(reader)) = (tick.checked_sub(1), source.reader()) else {
            return Ok(builder.build()?);
        };
        let snapshot = match snapshot_before(reader, earlier)? {
            None => snapshot_before(reader, tick)?,
            found => found,
        };
        let file = reader.file().into();
        Ok(builder.restore(&snapshot.ok_or(ReplayError::NoScenario { file })?.1)?)
    }
}

/// Finds the first difference between two recordings, full or compact.
///
/// If one starts later, as a resumed run does, the comparison starts there. After that, a tick
/// that only one has is a difference, unless the other lost it to damage.
pub fn diff(first: Reader, second: Reader) -> Result<Comparison, ReplayError> {
    diff_sources(&mut [first, second].map(|reader| reader.trusting().into()), |_| {})
}

/// `progress` is told each tick that was found equal.
pub(crate) fn diff_sources(
    sources: &mut [FrameSource; 2],
    mut progress: impl FnMut(u64),
) -> Result<Comparison, ReplayError> {
    let sides = sources.each_ref().map(|source| source.file().to_string());
    let mut ticks = [sources[0].advance()?, sources[1].advance()?];
    let (mut frames, mut depth, mut unmatched) = (0, Depth::Everything, None);
    let difference = loop {
        let (behind, tick) = match ticks {
            [None, None] => break None,
            [Some(tick), Some(other)] if tick == other => {
                let [Some(a), Some(b)] = sources.each_ref().map(FrameSource::frame) else {
                    break None;
                };
                if a.follows_gap() || b.follows_gap() {
                    depth = Depth::Everything;
                }
                if let Some(difference) = between([a, b], depth, &sides) {
                    break Some(difference);
                }
                progress(tick);
                (frames, depth) = (frames + 1, Depth::Changes);
                ticks = [sources[0].advance()?, sources[1].advance()?];
                continue;
            }
            [Some(tick), other] if other.is_none_or(|other| tick < other) => (0, tick),
            [_, tick] => (1, tick.unwrap_or_default()),
        };
        let ahead = 1 - behind;
        let is_lost = sources[ahead].losses().iter().any(|loss| loss.covers(tick));
        if !is_lost && frames > 0 {
            break Some(missing(tick, ahead, &sides));
        } else if !is_lost && unmatched.is_none() {
            unmatched = Some(missing(tick, ahead, &sides));
        }
        if ticks[ahead].is_none() && (is_lost || frames == 0) {
            break None;
        }
        depth = Depth::Everything;
        ticks[behind] = sources[behind].advance()?;
    };
    // Two runs with no tick in common are not the same run.
    let difference = difference.or(unmatched.filter(|_| frames == 0));
    let losses = sources.iter().flat_map(FrameSource::losses).cloned().collect();
    Ok(Comparison { difference, frames, losses })
}

/// One side has no such tick.
fn missing(tick: u64, lacking: usize, sides: &[String; 2]) -> Difference {
    let values = [0, 1].map(|side| if side == lacking { Value::Null } else { tick.into() });
    Difference { tick, entity: None, field: "tick", values, sides: sides.clone(), cause: None }
}
