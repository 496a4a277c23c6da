//! What a file holds, in the engine's types, whichever version stored it.

use std::sync::Arc;

// Slots, moves and lists are used as they are stored, since there are millions of them a tick.
pub(crate) use super::v1::values::{
    ARRIVAL, DEPARTED, DEPARTURE, EMPTY, FileSlot, JUMP, LIVING, ListPart, STILL,
};
use crate::interest::{Pin, Settings};
use crate::map::{Edit, Map, Pos};
use crate::record::counts::Counts;
use crate::record::events::{Broadcast, Failure, Shot};
use crate::record::info::Info;

pub(crate) struct Header {
    pub info: Info,
    pub sight_rules: u32,
    pub first_tick: u64,
    pub pair_limit: u64,
    /// A scenario's before any event, or a server's on the file's first tick.
    pub map: Map,
    pub scenario: Option<StoredScenario>,
}

pub(crate) struct StoredScenario {
    /// The version of the behaviors that ran it.
    pub behaviors: u32,
    pub bytes: Vec<u8>,
}

/// What keyframes and deltas have in common.
pub(crate) struct Tick {
    pub number: u64,
    pub hash: u64,
    pub counts: Counts,
    pub edits: Vec<Edit>,
    pub shots: Vec<Shot>,
    pub broadcasts: Vec<Broadcast>,
    pub failures: Vec<Failure>,
    /// Those whose lingers ended because `linger` was changed, if only to be changed back.
    pub relingered: Vec<FileSlot>,
    /// The ids of a watcher and a target whose pin was set, replaced or cleared.
    pub repinned: Vec<(u64, u64, Option<Pin>)>,
    pub slots: u32,
    /// Each watcher's enters and leaves.
    pub changes: Option<Vec<ListPart>>,
}

pub(crate) struct Keyframe {
    pub tick: Tick,
    pub previous_hash: u64,
    pub follows_gap: bool,
    pub totals: Counts,
    /// What turns the header's map into this tick's.
    pub terrain: Vec<Edit>,
    /// For each slot, `EMPTY`, `LIVING` or `DEPARTED`.
    pub states: Vec<u8>,
    pub living: Vec<Occupant>,
    pub departed: Vec<u64>,
    pub sets: Option<Vec<ListPart>>,
    /// Each watcher's id, with (id, ticks left) for all who linger in its set.
    pub lingering: Vec<(u64, Vec<(u64, u32)>)>,
    /// Every pin, by the ids of its watcher and its target.
    pub pins: Vec<(u64, u64, Pin)>,
    pub snapshot: Option<Vec<u8>>,
}

pub(crate) struct Delta {
    pub tick: Tick,
    /// Four bits a slot: `3 * (dy + 1) + (dx + 1)`, `JUMP`, `ARRIVAL` or `DEPARTURE`.
    pub moves: Vec<u8>,
    /// The change in x, the change in y, and the new layer.
    pub jumps: Vec<(i32, i32, u8)>,
    pub arrivals: Vec<Occupant>,
    pub resettled: Vec<(FileSlot, Settings)>,
}

/// The living entity in a slot. Lists of them are in slot order.
pub(crate) struct Occupant {
    pub id: u64,
    pub name: Arc<str>,
    pub position: Pos,
    pub settings: Settings,
}
