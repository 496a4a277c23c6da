//! Running a [`Scenario`], one tick at a time.
//!
//! ```
//! use layersim::{Pos, scenario::Scenario, sim::Simulation};
//!
//! let text = r#"
//!     ticks = 3
//!     map.size = [8, 8]
//!     spawn = [{ name = "ant", at = [0, 0], behavior = { walk = "EES" } }]
//! "#;
//! let mut simulation = Simulation::new(&Scenario::parse(text, "ant.toml")?)?;
//! simulation.run()?;
//! let ant = simulation.members("ant")[0];
//! assert_eq!(simulation.interest().position(ant), Some(Pos::new(2, 1, 1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod act;
mod agenda;
mod behaviors;
mod broadcasts;
mod builder;
mod dice;
mod entity;
mod error;
mod events;
mod expectations;
mod flood;
mod grounds;
mod map_edits;
mod placing;
mod population;
mod projectiles;
mod quotas;
mod report;
mod senses;
mod snapshot;
mod state;
#[cfg(feature = "cli")]
pub(crate) mod suite;
mod tracks;
mod version;

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

pub use act::{Action, Behavior, Turn};
pub use builder::Builder;
pub use error::SimError;
use quotas::{Pile, Quotas};
use report::Phase;
pub use report::{Tally, Timings};
pub use state::Simulation;
pub(crate) use version::{BEHAVIOR_VERSION, runs_as_in};

use crate::interest::digest;
use crate::record::{Broadcast, Failure, Shot};
use crate::scenario::Scenario;
use crate::{Interest, InterestError, Key};

impl Simulation {
    /// A simulation before its first tick, with the default options.
    pub fn new(scenario: &Scenario) -> Result<Self, SimError> {
        Self::builder(scenario).build()
    }

    /// Chooses the pool, the vector instructions and custom behaviors.
    pub fn builder(scenario: &Scenario) -> Builder {
        Builder::new(scenario)
    }

    /// Runs the next tick; the first is tick 0. It can go on past the scenario's last tick, but
    /// not after an error.
    pub fn step(&mut self) -> Result<(), SimError> {
        if std::mem::replace(&mut self.stopped, true) {
            return Err(SimError::Stopped);
        }
        self.on_pool(Self::run_tick)?;
        self.stopped = false;
        Ok(())
    }

    /// Runs up to the scenario's last tick.
    pub fn run(&mut self) -> Result<(), SimError> {
        while !self.is_finished() {
            self.step()?;
        }
        Ok(())
    }

    fn on_pool<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> T + Send) -> T {
        match self.pool.clone() {
            Some(pool) => pool.install(|| work(self)),
            None => work(self),
        }
    }

    fn run_tick(&mut self) -> Result<(), SimError> {
        let mut clock = Instant::now();
        let tick = self.tick.map_or(0, |tick| tick.saturating_add(1));
        let plan = Arc::clone(self.scenario.plan());
        self.shots.clear();
        self.sides.clear();
        self.broadcasts.clear();
        self.failures.clear();
        self.warnings.clear();
        self.quotas = Quotas::default();
        self.quotas.admit(Pile::Projectiles, self.projectiles.len());

        self.spawn(&plan, tick)?;
        self.spawn_tracked(&plan, tick)?;
        self.timings.lap(Phase::Spawns, &mut clock);
        self.run_events(&plan, tick)?;
        self.timings.lap(Phase::Events, &mut clock);
        self.act(&plan, tick)?;
        self.move_tracked(&plan, tick)?;
        self.timings.lap(Phase::Behaviors, &mut clock);
        self.fly(&plan, tick)?;
        self.timings.lap(Phase::Projectiles, &mut clock);
        self.look(tick)?;
        self.timings.lap(Phase::Visibility, &mut clock);
        self.deliver(tick)?;
        self.timings.lap(Phase::Broadcasts, &mut clock);
        self.check(&plan, tick);
        self.previous_hash = self.hash;
        self.hash = self.hash.map(|hash| digest::chain(hash, tick, self.interest().digest()));
        self.timings.lap(Phase::Checks, &mut clock);
        self.tick = Some(tick);
        Ok(())
    }

    fn look(&mut self, tick: u64) -> Result<(), SimError> {
        self.people.interest.update().map_err(|error| match error {
            InterestError::TooManyPairs { limit, .. } => SimError::TooManyPairs { limit, tick },
            other => other.into(),
        })?;
        let totals = self.people.interest.totals();
        self.tally.pairs += totals.pairs;
        self.tally.enters += totals.enters;
        self.tally.leaves += totals.leaves;
        Ok(())
    }

    /// The last tick that ran.
    pub fn tick(&self) -> Option<u64> {
        self.tick
    }

    /// Whether the scenario's last tick has run.
    pub fn is_finished(&self) -> bool {
        self.tick >= Some(self.scenario.ticks())
    }

    /// What it runs.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The map, the positions and the sets, as the last tick left them.
    pub fn interest(&self) -> &Interest {
        &self.people.interest
    }

    /// The name of a living entity.
    pub fn name(&self, who: impl Key) -> Option<&str> {
        Some(self.scenario.groups()[self.group(who)?].name())
    }

    /// The index of a living entity's group in [`Scenario::groups`].
    pub fn group(&self, who: impl Key) -> Option<usize> {
        Some(self.people.members[self.interest().view(who)?.handle().index()].group as usize)
    }

    /// The ids of the living entities of a name, in ascending order.
    pub fn members(&self, name: &str) -> Vec<u64> {
        let bodies = self.scenario.plan().group(name).map(|group| self.people.bodies(group));
        bodies.into_iter().flatten().map(|body| body.id).collect()
    }

    /// Each projectile that flew or ended in the last tick, in the order of firing.
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// The broadcasts of the last tick: those of events, then those of behaviors by sender.
    pub fn broadcasts(&self) -> &[Broadcast] {
        &self.broadcasts
    }

    /// The expectations that failed on the last tick. None fails twice.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// What the last tick found amiss, such as a goal that cannot be reached. None is repeated.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The sums since tick 0.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// A hash of every position and set since tick 0, unless hashing is or was off.
    pub fn hash(&self) -> Option<u64> {
        self.hash
    }

    /// The hash before the last step.
    pub(crate) fn previous_hash(&self) -> Option<u64> {
        self.previous_hash
    }

    /// How long the phases of the last tick took.
    pub fn timings(&self) -> Timings {
        self.timings
    }

    /// The state after the last tick, as bytes for [`Simulation::restore`]. They hold neither the
    /// scenario nor the map.
    pub fn snapshot(&self) -> Result<Vec<u8>, SimError> {
        if self.stopped { Err(SimError::Stopped) } else { snapshot::write(self) }
    }

    /// Takes up a snapshot, with the default options. Every later tick is as it would have been.
    ///
    /// `scenario` is the one that ran, though it may have been given another seed, another last
    /// tick or further events. Until the next step, the positions and sets are those of the
    /// snapshot's tick, but what entered, left, flew or failed in that tick is not known.
    pub fn restore(scenario: &Scenario, snapshot: &[u8]) -> Result<Self, SimError> {
        Self::builder(scenario).restore(snapshot)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("tick", &self.tick)
            .field("entities", &self.people.world.len())
            .finish_non_exhaustive()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/scenarios.md")]
#[doc = include_str!("../../docs/behaviors.md")]
struct Manual;
