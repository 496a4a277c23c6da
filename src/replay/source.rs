//! One source of frames for recordings and scenarios alike.

#![cfg_attr(not(feature = "cli"), allow(dead_code))]

use std::ops::RangeInclusive;
use std::path::Path;

use super::error::ReplayError;
use super::live::info;
use super::recorded::{SIGHT_FLAW, scenario_of};
use crate::interest::Interest;
use crate::record::{Frame, Info, Loss, Reader, RecordError, is_recording};
use crate::scenario::Scenario;
use crate::sim::Simulation;

/// Gives the ticks of a recording or of a scenario. It steps over damage and keeps the losses.
pub(crate) struct FrameSource {
    feed: Feed,
    file: String,
    info: Info,
    from: u64,
    to: u64,
    /// The last tick given out.
    last: Option<u64>,
    losses: Vec<Loss>,
    /// The ticks on both sides of each gap that no damage explains.
    gaps: Vec<(u64, u64)>,
}

enum Feed {
    Recording(Box<Reader>),
    Scenario(Box<Simulation>),
}

impl From<Reader> for FrameSource {
    fn from(reader: Reader) -> Self {
        Self::new(reader.file().into(), Feed::Recording(Box::new(reader)))
    }
}

impl FrameSource {
    fn new(file: String, feed: Feed) -> Self {
        Self {
            info: match &feed {
                Feed::Recording(reader) => reader.info().clone(),
                Feed::Scenario(simulation) => info(simulation.scenario()),
            },
            feed,
            file,
            from: 0,
            to: u64::MAX,
            last: None,
            losses: Vec::new(),
            gaps: Vec::new(),
        }
    }

    /// Moves to the next frame, and returns its tick.
    pub(crate) fn advance(&mut self) -> Result<Option<u64>, ReplayError> {
        let mut was_damaged = false;
        while self.last.is_none_or(|last| last < self.to) {
            let advanced = match &mut self.feed {
                Feed::Recording(reader) => reader.advance(),
                Feed::Scenario(simulation) if simulation.is_finished() => Ok(false),
                Feed::Scenario(simulation) => simulation.step().map(|()| Ok(true))?,
            };
            let frame = match advanced {
                Ok(true) => self.frame(),
                Ok(false) => None,
                Err(RecordError::Lost(loss)) => {
                    was_damaged = true;
                    self.losses
                        .extend(loss.first_tick().is_none_or(|it| it <= self.to).then_some(loss));
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            let Some(Frame { tick, follows_gap, .. }) = frame else { break };
            if tick > self.to {
                self.to = self.last.unwrap_or(self.to);
                break;
            }
            if tick >= self.from {
                let before = self.last.replace(tick).filter(|_| follows_gap && !was_damaged);
                self.gaps.extend(before.map(|before| (before, tick)));
                return Ok(self.last);
            }
        }
        Ok(None)
    }

    /// The frame that `advance` has just arrived at.
    pub(crate) fn frame(&self) -> Option<Frame<'_>> {
        match &self.feed {
            Feed::Recording(reader) => reader.frame(),
            Feed::Scenario(simulation) => simulation.frame(),
        }
    }

    /// The damage met so far.
    pub(crate) fn losses(&self) -> &[Loss] {
        &self.losses
    }

    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn reader(&mut self) -> Option<&mut Reader> {
        match &mut self.feed {
            Feed::Recording(reader) => Some(reader),
            Feed::Scenario(_) => None,
        }
    }

    /// Opens a recording, or loads a scenario to simulate it.
    pub(crate) fn open(
        path: &Path,
        seed: Option<u64>,
        ticks: Option<u64>,
    ) -> Result<Self, ReplayError> {
        Self::open_with(path, seed, ticks, Ok)
    }

    /// As `open`, with a say in how a recording is read.
    pub(crate) fn open_with(
        path: &Path,
        seed: Option<u64>,
        ticks: Option<u64>,
        adjust: impl FnOnce(Reader) -> Result<Reader, RecordError>,
    ) -> Result<Self, ReplayError> {
        if !is_recording(path) {
            let simulation = Simulation::new(&load_scenario(path, seed, ticks)?)?;
            return Ok(Self::new(path.display().to_string(), Feed::Scenario(Box::new(simulation))));
        }
        let source = Self::from(adjust(Reader::open(path)?)?);
        if seed.is_some() {
            let refusal = format!("{} is a recording, which --seed cannot change", source.file);
            return Err(ReplayError::Request(refusal));
        }
        source.window(None, ticks)
    }

    /// Gives only the ticks from `from` to `to`, both included.
    pub(crate) fn window(
        mut self,
        from: Option<u64>,
        to: Option<u64>,
    ) -> Result<Self, ReplayError> {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from > to) {
            return Err(ReplayError::Request(format!("--from {from} is after --to {to}")));
        }
        // An unfinished file may have lost the ticks asked for, which reading them will say.
        let whole = self.extent().filter(|_| self.is_whole());
        let past_end = from.filter(|from| whole.as_ref().is_some_and(|it| from > it.end()));
        let too_early = to.filter(|to| whole.as_ref().is_some_and(|it| to < it.start()));
        if let Some(tick) = past_end.or(too_early) {
            return Err(self.no_such_tick(tick));
        }
        if let Some((tick, reader)) = from.zip(self.reader()) {
            reader.seek(tick)?;
        }
        (self.from, self.to) = (from.unwrap_or(self.from), self.to.min(to.unwrap_or(u64::MAX)));
        Ok(self)
    }

    /// Gives ticks before the window too: a scenario's all, and a recording's from the one before.
    pub(crate) fn with_lead_in(mut self) -> Result<Self, ReplayError> {
        let before = std::mem::take(&mut self.from).saturating_sub(1);
        self.reader().map_or(Ok(()), |reader| reader.seek(before))?;
        Ok(self)
    }

    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame<'_>>, ReplayError> {
        Ok(self.advance()?.and_then(|_| self.frame()))
    }

    pub(crate) fn info(&self) -> &Info {
        &self.info
    }

    /// The ticks that the window should give.
    pub(crate) fn ticks(&self) -> Option<RangeInclusive<u64>> {
        let (first, last) = self.extent()?.into_inner();
        Some(first.max(self.from)..=last.min(self.to)).filter(|ticks| !ticks.is_empty())
    }

    /// What a person should know that is no fault: gaps, an early end, what `--ticks` cut off.
    pub(crate) fn notes(&self) -> Vec<String> {
        let Self { file, .. } = self;
        let gap = |(before, after)| format!("{file} has a gap between ticks {before} and {after}");
        let mut notes: Vec<String> = self.gaps.iter().copied().map(gap).collect();
        notes.extend(self.correction());
        match (&self.feed, self.extent().zip(self.info.planned_end)) {
            (Feed::Scenario(simulation), _) => notes.extend(simulation.scenario().notes()),
            _ if !self.losses.is_empty() => {}
            _ if !self.is_whole() => {
                notes.push(format!("{file} has no sound end mark, but these ticks are whole"));
            }
            (_, Some((ticks, planned))) if *ticks.end() < planned.min(self.to) => {
                notes.push(format!("{file} ends at tick {} of a planned {planned}", ticks.end()));
            }
            _ => {}
        }
        notes
    }

    /// A warning, if the sets that were given out are not those that were recorded.
    pub(super) fn correction(&self) -> Option<String> {
        let (Feed::Recording(reader), file) = (&self.feed, &self.file) else { return None };
        let tick = reader.first_corrected_tick()?;
        Some(format!("warning: the sets of {file} are corrected from tick {tick} on: {SIGHT_FLAW}"))
    }

    /// The pass behind the frame, for a scenario or a reader that derives its sets.
    pub(crate) fn interest(&self) -> Option<&Interest> {
        match &self.feed {
            Feed::Recording(reader) => reader.interest(),
            Feed::Scenario(simulation) => Some(simulation.interest()),
        }
    }

    /// The scenario that is being simulated.
    pub(crate) fn scenario(&self) -> Option<&Scenario> {
        match &self.feed {
            Feed::Recording(_) => None,
            Feed::Scenario(simulation) => Some(simulation.scenario()),
        }
    }

    /// The scenario that it runs or has recorded, if that is one which this release can read.
    fn any_scenario(&self) -> Option<Scenario> {
        match &self.feed {
            Feed::Recording(reader) => scenario_of(reader).ok(),
            Feed::Scenario(simulation) => Some(simulation.scenario().clone()),
        }
    }

    /// The names that its scenario spawns.
    pub(crate) fn names(&self) -> Option<Vec<String>> {
        Some(self.any_scenario()?.groups().iter().map(|group| group.name().into()).collect())
    }

    /// In the order of their bits. A server's phases have none.
    pub(crate) fn phase_names(&self) -> Vec<String> {
        self.any_scenario().map_or_else(Vec::new, |it| it.plan().phases.iter().cloned().collect())
    }

    pub(crate) fn no_such_tick(&self, tick: u64) -> ReplayError {
        ReplayError::NoSuchTick { file: self.file.clone(), tick, ticks: self.extent() }
    }

    fn extent(&self) -> Option<RangeInclusive<u64>> {
        match &self.feed {
            Feed::Recording(reader) => reader.ticks(),
            Feed::Scenario(simulation) => Some(0..=simulation.scenario().ticks()),
        }
    }

    fn is_whole(&self) -> bool {
        !matches!(&self.feed, Feed::Recording(reader) if !reader.is_finished())
    }
}

/// Loads a scenario with the overrides that every simulating command takes.
pub(crate) fn load_scenario(
    path: &Path,
    seed: Option<u64>,
    ticks: Option<u64>,
) -> Result<Scenario, ReplayError> {
    let scenario = seed.into_iter().fold(Scenario::load(path)?, Scenario::with_seed);
    Ok(ticks.into_iter().fold(scenario, Scenario::with_ticks))
}
