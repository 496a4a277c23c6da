//! All that a simulation holds. Each phase of a tick works on it from a file of its own.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::act::Registry;
use super::agenda::Agenda;
use super::grounds::Grounds;
use super::population::Population;
use super::quotas::Quotas;
use super::report::{Tally, Timings};
use super::senses::AimedShot;
use crate::Pos;
use crate::path::Router;
use crate::record::{Broadcast, Failure, Shot};
use crate::scenario::{Announcement, Footing, GroupId, Scenario, ShootId};

/// A scenario in progress. The same scenario gives the same run on any machine and thread count.
pub struct Simulation {
    pub(super) scenario: Scenario,
    pub(super) registry: Registry,
    pub(super) pool: Option<Arc<rayon::ThreadPool>>,
    pub(super) stopped: bool,

    // What a snapshot holds.
    pub(super) tick: Option<u64>,
    pub(super) people: Population,
    pub(super) last_id: u64,
    /// The tick on which an entity despawns, and its id.
    pub(super) lifetimes: BinaryHeap<Reverse<(u64, u64)>>,
    pub(super) projectiles: Vec<Projectile>,
    pub(super) progress: Vec<Progress>,
    /// The goals and the events that have had their warning.
    pub(super) unreachable: FxHashSet<(GroupId, Pos)>,
    pub(super) refused_events: FxHashSet<usize>,
    pub(super) tally: Tally,
    pub(super) hash: Option<u64>,

    // What follows from the scenario, the tick and the map.
    pub(super) spawns: Agenda,
    pub(super) events: Agenda,
    pub(super) expectations: Agenda,
    pub(super) grounds: Grounds,
    pub(super) footing: Footing,
    pub(super) router: Router,

    // What lasts one tick.
    pub(super) aimed: Vec<AimedShot>,
    /// Each with its sender.
    pub(super) announced: Vec<(u64, Announcement)>,
    pub(super) quotas: Quotas,
    pub(super) shots: Vec<Shot>,
    /// One for each of `shots`.
    pub(super) sides: Vec<Sides>,
    pub(super) broadcasts: Vec<Broadcast>,
    pub(super) failures: Vec<Failure>,
    pub(super) warnings: Vec<String>,
    pub(super) previous_hash: Option<u64>,
    pub(super) timings: Timings,
}

#[derive(Clone, Copy)]
pub(super) struct Projectile {
    pub shot: Shot,
    pub shoot: ShootId,
    /// The shooter's, who may be dead before it lands.
    pub group: GroupId,
    /// Those that the shooter was in when it fired.
    pub phases: u64,
    /// The columns that it has entered.
    pub travelled: u32,
}

/// The groups of a shot's shooter and victim.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub by: GroupId,
    pub on: Option<GroupId>,
}

/// How far the check of one expectation has come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Progress {
    pub total: u64,
    pub settled: bool,
}
