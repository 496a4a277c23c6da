//! Setting a simulation up.

use std::fmt;
use std::sync::Arc;

use rayon::ThreadPool;

use super::act::{Behavior, Registry};
use super::agenda::Agenda;
use super::error::SimError;
use super::grounds::Grounds;
use super::population::Population;
use super::state::Simulation;
use super::{map_edits, snapshot};
use crate::path::Router;
use crate::scenario::Scenario;
use crate::{Interest, Simd};

/// The options of a [`Simulation`]. Only a custom behavior can change a result.
#[derive(Clone)]
#[must_use]
pub struct Builder {
    scenario: Scenario,
    pool: Option<Arc<ThreadPool>>,
    simd: Option<Simd>,
    hashing: bool,
    registry: Registry,
}

impl Builder {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let (scenario, registry) = (scenario.clone(), Registry::default());
        Self { scenario, pool: None, simd: None, hashing: true, registry }
    }

    /// Runs on this pool, in place of rayon's current one.
    pub fn pool(self, pool: Arc<ThreadPool>) -> Self {
        Self { pool: Some(pool), ..self }
    }

    /// Uses vector instructions of at most this level.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// Whether to work out [`Simulation::hash`]. It is on by default; a load test turns it off.
    pub fn hashing(self, hashing: bool) -> Self {
        Self { hashing, ..self }
    }

    /// Registers a behavior for `{ custom = "name" }`.
    pub fn behavior<B: Behavior>(mut self, name: &str) -> Self {
        self.registry.add::<B>(name);
        self
    }

    /// A simulation before its first tick.
    pub fn build(self) -> Result<Simulation, SimError> {
        self.empty_after(None)
    }

    /// A simulation as it was at [`Simulation::snapshot`]. See [`Simulation::restore`].
    pub fn restore(self, snapshot: &[u8]) -> Result<Simulation, SimError> {
        let saved = snapshot::read(snapshot, &self.scenario)?;
        let mut simulation = self.empty_after(saved.tick())?;
        saved.fill(&mut simulation)?;
        Ok(simulation)
    }

    /// A simulation with nobody in it, and the map and agendas that it has after `tick`.
    fn empty_after(self, tick: Option<u64>) -> Result<Simulation, SimError> {
        let plan = Arc::clone(self.scenario.plan());
        self.registry.check(&plan)?;
        let mut map = self.scenario.map().clone();
        tick.into_iter().for_each(|tick| map_edits::catch_up(&mut map, &plan, tick));
        let (mut interest, mut router) = (Interest::new(map), Router::new());
        if let Some(pool) = &self.pool {
            interest = interest.with_pool(Arc::clone(pool));
        }
        if let Some(simd) = self.simd {
            interest = interest.with_simd(simd);
        }
        if let Some(pairs) = plan.pair_limit {
            interest = interest.with_pair_limit(pairs);
        }
        if let Some(bytes) = plan.cache_budget {
            (interest, router) =
                (interest.with_cache_budget(bytes), router.with_cache_budget(bytes));
        }
        let next = tick.map_or(0, |tick| tick.saturating_add(1));
        Ok(Simulation {
            tick,
            people: Population::new(&plan, interest),
            last_id: 0,
            lifetimes: Default::default(),
            projectiles: Vec::new(),
            progress: vec![Default::default(); plan.expectations.len()],
            unreachable: Default::default(),
            refused_events: Default::default(),
            tally: Default::default(),
            hash: self.hashing.then_some(0),
            spawns: Agenda::new(plan.spawns.iter().map(|spawn| spawn.arrivals.timing), next),
            events: Agenda::new(plan.events.iter().map(|event| event.timing), next),
            expectations: Agenda::new(plan.expectations.iter().map(|check| check.timing), next),
            grounds: Grounds::new(&plan),
            footing: Default::default(),
            router,
            aimed: Vec::new(),
            announced: Vec::new(),
            quotas: Default::default(),
            shots: Vec::new(),
            sides: Vec::new(),
            broadcasts: Vec::new(),
            failures: Vec::new(),
            warnings: Vec::new(),
            previous_hash: None,
            timings: Default::default(),
            stopped: false,
            scenario: self.scenario,
            registry: self.registry,
            pool: self.pool,
        })
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("simd", &self.simd)
            .field("hashing", &self.hashing)
            .finish_non_exhaustive()
    }
}
