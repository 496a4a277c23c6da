//! One run of a subject, whether it is simulated or played back.

use std::sync::Arc;
use std::time::Duration;

use super::playback::Playback;
use super::recording::shooters;
use super::replica::{Changes, Replica};
use super::variant::Subject;
use crate::sim::Simulation;
use crate::{Interest, Simd};

pub(crate) enum World {
    Simulated(Box<Simulation>),
    Played(Box<Playback>),
}

impl World {
    /// Before its first tick.
    pub(crate) fn new(
        subject: &Subject,
        simd: Option<Simd>,
        hashing: bool,
    ) -> anyhow::Result<Self> {
        let Some(recording) = &subject.recording else {
            let builder = Simulation::builder(&subject.scenario).hashing(hashing);
            let builder = simd.into_iter().fold(builder, |it, simd| it.simd(simd));
            return Ok(Self::Simulated(builder.build()?.into()));
        };
        let mut map = subject.scenario.map().clone();
        recording.terrain.iter().try_for_each(|&edit| map.edit_anywhere(edit))?;
        let interest = Interest::new(map).with_pair_limit(recording.pair_limit);
        let interest = simd.into_iter().fold(interest, Interest::with_simd);
        let cache = subject.scenario.plan().cache_budget;
        let interest = cache.into_iter().fold(interest, Interest::with_cache_budget);
        let what_ifs = subject.what_ifs.clone();
        let replica = Replica::new(interest, move |group, settings| {
            what_ifs.iter().fold(settings, |settings, what_if| what_if.applied_to(group, settings))
        });
        Ok(Self::Played(Playback::new(Arc::clone(recording), replica, hashing).into()))
    }

    /// Runs the next tick, and gives the time of each of its phases, by name.
    pub(crate) fn step(&mut self) -> anyhow::Result<Vec<(&'static str, Duration)>> {
        Ok(match self {
            Self::Simulated(it) => it.step().map(|()| it.timings().phases().collect())?,
            Self::Played(it) => it.step()?.into(),
        })
    }

    pub(crate) fn interest(&self) -> &Interest {
        match self {
            Self::Simulated(it) => it.interest(),
            Self::Played(it) => &it.replica.interest,
        }
    }

    /// Those of the last tick. A slot is the index of a handle.
    pub(crate) fn changes(&self) -> Changes {
        Changes::of_update(self.interest(), |handle| match self {
            Self::Simulated(it) => it.group(handle),
            Self::Played(it) => Some(it.replica.group(handle)),
        })
    }

    /// What [`Self::tracked`] needs: a recording's ticks have only cells, so the scenario in it
    /// plays its logs again. One with a program's own behaviors cannot.
    pub(crate) fn logs(subject: &Subject) -> Option<Simulation> {
        let is_needed = subject.recording.is_some() && !subject.scenario.plan().tracks.is_empty();
        is_needed.then(|| Simulation::builder(&subject.scenario).hashing(false).build().ok())?
    }

    /// The id of each tracked entity, and whether its logged point moved on the last tick.
    pub(crate) fn tracked(
        &self,
        logs: &mut Option<Simulation>,
    ) -> anyhow::Result<Vec<(u64, bool)>> {
        Ok(match (self, logs) {
            (Self::Simulated(it), _) => it.tracked(),
            (Self::Played(_), None) => Vec::new(),
            (Self::Played(it), Some(logs)) => {
                while logs.tick() < Some(it.last_tick().number) {
                    logs.step()?;
                }
                logs.tracked()
            }
        })
    }

    /// One for each projectile that the last tick fired.
    pub(crate) fn shooters(&self) -> Vec<u64> {
        match self {
            Self::Simulated(it) => shooters(it.shots(), it.tick().unwrap_or(0)).collect(),
            Self::Played(it) => it.shooters().into(),
        }
    }

    /// Tells `deliver` the sender and each recipient of the last tick's broadcasts.
    pub(crate) fn deliveries(&self, mut deliver: impl FnMut(u64, u64)) {
        match self {
            Self::Simulated(it) => it.broadcasts().iter().for_each(|broadcast| {
                broadcast.recipients.iter().for_each(|&to| deliver(broadcast.sender, to));
            }),
            Self::Played(it) => it.deliveries(deliver),
        }
    }

    /// Those of the last tick.
    pub(crate) fn warnings(&self) -> &[String] {
        match self {
            Self::Simulated(it) => it.warnings(),
            Self::Played(_) => &[],
        }
    }

    pub(crate) fn failed_expectations(&self) -> u64 {
        match self {
            Self::Simulated(it) => it.tally().failed(),
            Self::Played(it) => it.failed_expectations(),
        }
    }

    pub(crate) fn hash(&self) -> Option<u64> {
        match self {
            Self::Simulated(it) => it.hash(),
            Self::Played(it) => it.hash,
        }
    }
}
