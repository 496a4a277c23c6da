//! A scenario once it has been checked: plain values, with names turned into indices.

use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexSet;

use super::behavior::{Announcement, Behavior};
use super::ids::{BehaviorId, GroupId, RegionId, ShootId};
use super::origin::Origin;
use super::region::Region;
use super::timing::{ArrivalKeys, Arrivals, Timing};
use super::track::{Copies, Log};
use crate::import::{LegendCell, on_floor};
use crate::interest::settings::SettingsChange;
use crate::record::ShotOutcome;
use crate::{Cell, Edit, Heights, Map, Pin, Pos, Settings};

pub(crate) const MAX_LIVING: u64 = 4_000_000;
/// In thousandths of a step a tick.
pub(crate) const MAX_SPEED: u32 = 1_000_000;
/// The most cells that one event rewrites.
pub(crate) const MAX_PAINTED: usize = 1 << 20;
/// The most steps that a change of terrain spreads.
pub(crate) const MAX_SPREAD: u64 = 255;

/// Every list only grows when a "what if" file is added, so a snapshot's indices stay right.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub exclusive: bool,
    pub groups: Vec<Group>,
    pub teams: IndexSet<String>,
    pub parties: IndexSet<String>,
    /// By their bits. It is empty until some table names a phase.
    pub phases: IndexSet<String>,
    pub regions: IndexSet<Region>,
    pub behaviors: Vec<Behavior>,
    pub shots: Vec<Shoot>,
    pub spawns: Vec<Spawn>,
    pub tracks: Vec<Track>,
    pub events: Vec<Event>,
    pub expectations: Vec<Expectation>,
    pub pair_limit: Option<u64>,
    pub cache_budget: Option<usize>,
}

impl Plan {
    pub(crate) fn name(&self, group: GroupId) -> &str {
        &self.groups[group as usize].name
    }

    /// Whether logs move all of a group's members, so that speed and behavior mean nothing to it.
    pub(super) fn is_tracked(&self, group: GroupId) -> bool {
        let has_track = self.tracks.iter().any(|track| track.group == group);
        has_track && self.spawns.iter().all(|spawn| spawn.group != group)
    }

    pub(crate) fn group(&self, name: &str) -> Option<GroupId> {
        self.groups.iter().position(|group| group.name == name).map(|index| index as GroupId)
    }
}

/// The entities of one name, from however many `[[spawn]]` and `[[track]]` tables.
#[derive(Clone, Debug)]
pub struct Group {
    pub(super) name: String,
    pub(super) client: Option<bool>,
    pub(super) count: u64,
}

impl Group {
    /// The name that its members share.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether load tests count traffic to it: true unless it says `client = false`.
    pub fn is_client(&self) -> bool {
        self.client != Some(false)
    }

    /// How many entities it spawns in all. Of a track, it is the most that are alive at once.
    pub fn count(&self) -> u64 {
        self.count
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Site {
    Cell(Pos),
    Random(RegionId),
}

#[derive(Clone, Debug)]
pub(crate) struct Spawn {
    pub origin: Origin,
    pub group: GroupId,
    pub site: Site,
    pub arrival_keys: ArrivalKeys,
    pub arrivals: Arrivals,
    pub lifetime: Option<RangeInclusive<u32>>,
    pub traits: Traits,
}

#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub origin: Origin,
    /// The log's name, without its folder.
    pub file: String,
    pub group: GroupId,
    pub traits: Traits,
    pub log: Arc<Log>,
    pub copies: Copies,
    /// The most that are alive on one tick: of the log, or once it is scaled, of the run.
    pub at_once: u64,
}

/// What an entity is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Traits {
    pub settings: Settings,
    /// Thousandths of a step a tick.
    pub speed: u32,
    pub sense_range: u8,
    /// `None` is idle.
    pub behavior: Option<BehaviorId>,
}

impl Traits {
    pub(super) const DEFAULT: Self =
        Self { settings: Settings::new(16), speed: 1000, sense_range: 0, behavior: None };
}

/// The traits that a table names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Change {
    pub settings: SettingsChange,
    pub speed: Option<u32>,
    pub sense_range: Option<u8>,
    pub behavior: Option<BehaviorId>,
}

impl Change {
    /// The refusal of a change that cannot act on the group.
    pub(super) fn unfit_for(&self, plan: &Plan, group: GroupId) -> Option<String> {
        let steers = self.speed.is_some() || self.behavior.is_some() || self.sense_range.is_some();
        (steers && plan.is_tracked(group)).then(|| {
            format!("`{}` is moved by its log, and has no speed or behavior", plan.name(group))
        })
    }

    pub(crate) fn applied_to(&self, traits: Traits) -> Traits {
        Traits {
            settings: self.settings.applied_to(traits.settings),
            speed: self.speed.unwrap_or(traits.speed),
            sense_range: self.sense_range.unwrap_or(traits.sense_range),
            behavior: self.behavior.or(traits.behavior),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub origin: Origin,
    pub timing: Timing,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Teleport(GroupId, Site),
    Despawn(GroupId),
    Set(GroupId, Change),
    /// For each watcher and each target.
    Pin(GroupId, GroupId, Option<Pin>),
    Shoot(GroupId, ShootId),
    Broadcast(GroupId, Announcement),
    /// Doors, links, ramps and portals.
    Edit(Vec<Edit>),
    Paint(Paint),
}

/// At least one of `target` and `to` is given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shoot {
    pub target: Option<GroupId>,
    pub to: Option<Pos>,
    pub speed: u16,
    pub despawn: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub shape: Shape,
    pub cell: Cell,
    pub heights: Heights,
    pub only: Option<LegendCell>,
    pub occupants: Occupants,
}

impl Paint {
    /// The heights that it gives to a cell, which keeps the floor that it was drawn on.
    pub(crate) fn heights_at(&self, map: &Map, at: Pos) -> Heights {
        on_floor(self.heights, map.heights(at).floor())
    }

    /// Whether `only` lets it change a cell. Heights that its character leaves out may be any.
    pub(crate) fn applies_at(&self, map: &Map, at: Pos) -> bool {
        self.only.is_none_or(|LegendCell { cell, heights: wanted }| {
            let found = map.heights(at);
            map.cell(at) == cell
                && (wanted.raise() == 0 || wanted.raise() == found.raise())
                && (wanted.depth().is_none() || wanted.depth() == found.depth())
                && (wanted.height().is_none() || wanted.height() == found.height())
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Rectangle { at: Pos, width: u16, height: u16 },
    Spread { from: Pos, radius: u8, growth: u8 },
}

/// What happens to those whose cell stops being one to stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occupants {
    Fall,
    Stay,
    Despawn,
}

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub origin: Origin,
    pub timing: Timing,
    pub check: Check,
}

#[derive(Clone, Debug)]
pub(crate) enum Check {
    /// Holds on every tick of the span.
    Always(Condition),
    /// Holds on some tick of the span.
    Once(Condition),
    /// The sum over the span is within the bounds.
    Total(Counted, RangeInclusive<u64>),
}

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Sees(GroupId, GroupId),
    NotSees(GroupId, GroupId),
    At(GroupId, Pos),
    Count {
        who: GroupId,
        region: Option<Region>,
        seen_by: Option<GroupId>,
        bounds: RangeInclusive<u64>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Counted {
    Hits { by: Option<GroupId>, on: Option<GroupId> },
    Shots { by: Option<GroupId>, ending: Option<ShotEnding>, at: Option<Pos> },
    Deliveries { from: Option<GroupId>, to: Option<GroupId>, message: Option<String> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShotEnding {
    Hit,
    Miss,
    Blocked,
}

impl ShotEnding {
    pub(crate) fn of(outcome: ShotOutcome) -> Option<Self> {
        match outcome {
            ShotOutcome::Flying => None,
            ShotOutcome::Hit(_) => Some(Self::Hit),
            ShotOutcome::Miss => Some(Self::Miss),
            ShotOutcome::Blocked => Some(Self::Blocked),
        }
    }
}
