//! Numbers about a run.

use std::time::{Duration, Instant};

/// Sums over every tick so far, those before a snapshot included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub(super) pairs: u64,
    pub(super) enters: u64,
    pub(super) leaves: u64,
    pub(super) shots: u64,
    pub(super) hits: u64,
    pub(super) broadcasts: u64,
    pub(super) deliveries: u64,
    pub(super) passed: u64,
    pub(super) failed: u64,
}

impl Tally {
    /// The sizes of all sets.
    pub fn pairs(&self) -> u64 {
        self.pairs
    }

    /// Entities that entered a set.
    pub fn enters(&self) -> u64 {
        self.enters
    }

    /// Entities that left a set.
    pub fn leaves(&self) -> u64 {
        self.leaves
    }

    /// Projectiles fired.
    pub fn shots(&self) -> u64 {
        self.shots
    }

    /// Projectiles that hit someone.
    pub fn hits(&self) -> u64 {
        self.hits
    }

    /// Broadcasts sent.
    pub fn broadcasts(&self) -> u64 {
        self.broadcasts
    }

    /// The recipients of all broadcasts.
    pub fn deliveries(&self) -> u64 {
        self.deliveries
    }

    /// Expectations that have held.
    pub fn passed(&self) -> u64 {
        self.passed
    }

    /// Expectations that have failed.
    pub fn failed(&self) -> u64 {
        self.failed
    }
}

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Spawns,
    Events,
    Behaviors,
    Projectiles,
    Visibility,
    Broadcasts,
    Checks,
}

const PHASES: [&str; 7] =
    ["spawns", "events", "behaviors", "projectiles", "visibility", "broadcasts", "checks"];

/// How long each phase of one tick took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timings([Duration; PHASES.len()]);

impl Timings {
    /// Lifetimes that end, and spawns.
    pub fn spawns(&self) -> Duration {
        self.0[Phase::Spawns as usize]
    }

    /// Events.
    pub fn events(&self) -> Duration {
        self.0[Phase::Events as usize]
    }

    /// Decisions, routes and moves.
    pub fn behaviors(&self) -> Duration {
        self.0[Phase::Behaviors as usize]
    }

    /// Projectiles.
    pub fn projectiles(&self) -> Duration {
        self.0[Phase::Projectiles as usize]
    }

    /// The visibility pass.
    pub fn visibility(&self) -> Duration {
        self.0[Phase::Visibility as usize]
    }

    /// Delivering broadcasts.
    pub fn broadcasts(&self) -> Duration {
        self.0[Phase::Broadcasts as usize]
    }

    /// Expectations and the hash.
    pub fn checks(&self) -> Duration {
        self.0[Phase::Checks as usize]
    }

    /// The whole tick.
    pub fn total(&self) -> Duration {
        self.0.iter().sum()
    }

    /// Each phase with its name, in the order in which they run.
    pub fn phases(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        PHASES.into_iter().zip(self.0)
    }

    /// Gives `phase` the time since `clock`, and moves that to now.
    pub(super) fn lap(&mut self, phase: Phase, clock: &mut Instant) {
        let start = std::mem::replace(clock, Instant::now());
        self.0[phase as usize] = *clock - start;
    }
}
