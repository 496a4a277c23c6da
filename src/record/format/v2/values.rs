//! The values in a block. The order of fields and variants is the format.

use serde::{Deserialize, Serialize};

use crate::record::format::v1::values as v1;
pub(crate) use crate::record::format::v1::values::{
    Broadcast, Bytes, FileSlot, ListPart, Outcome, Pos, Scenario, Shot, Text,
};

/// `M` is the bytes of a saved map, or the map of version 1.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header<M = Bytes> {
    pub writer: Text,
    pub sight_rules: u32,
    pub compact: bool,
    pub name: Option<Text>,
    pub tick_rate: f64,
    pub first_tick: u64,
    pub planned_end: Option<u64>,
    pub pair_limit: u64,
    pub map: M,
    pub scenario: Option<Scenario>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Edit {
    Cell(Pos, u16),
    Door(Pos, bool),
    Ramp(Pos, Pos, bool),
    Portal(Pos, Pos, bool),
    Link(Pos, u8, u8),
    Heights(Pos, Heights),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Heights {
    pub floor: Option<u16>,
    pub raise: u16,
    pub depth: Option<u16>,
    pub height: Option<u16>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    pub v1: v1::Settings,
    /// In hundredths.
    pub prominence: u16,
    pub size: u8,
    pub phases: u64,
    pub sees_phases: Option<u64>,
    pub priority: u8,
    pub party: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Pin {
    Always,
    Never,
    Allow,
}

/// What keyframes and deltas have in common.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tick {
    pub number: u64,
    pub hash: u64,
    pub counts: [u64; 3],
    pub edits: Vec<Edit>,
    pub shots: Vec<Shot>,
    pub broadcasts: Vec<Broadcast>,
    pub failures: Vec<(Text, Text)>,
    pub relingered: Vec<FileSlot>,
    /// The ids of a watcher and a target, and their new pin.
    pub repinned: Vec<(u64, u64, Option<Pin>)>,
    pub slots: u32,
    pub changes: Option<Vec<ListPart>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Keyframe {
    pub tick: Tick,
    pub previous_hash: u64,
    pub follows_gap: bool,
    pub totals: [u64; 8],
    pub terrain: Vec<Edit>,
    pub states: Bytes,
    pub living: EntityColumns,
    pub departed: Vec<u64>,
    pub sets: Option<Vec<ListPart>>,
    pub lingering: Vec<(u64, Vec<(u64, u32)>)>,
    pub pins: Vec<(u64, u64, Pin)>,
    pub snapshot: Option<Bytes>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Delta {
    pub tick: Tick,
    pub moves: Bytes,
    pub jumps: Vec<(i32, i32, u8)>,
    pub arrivals: EntityColumns,
    pub resettled: Vec<(FileSlot, Settings)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EntityColumns {
    pub names: Vec<Text>,
    pub settings: Vec<Settings>,
    pub id_steps: Vec<i64>,
    pub name_indices: Vec<u32>,
    pub settings_indices: Vec<u32>,
    pub positions: Vec<Pos>,
}
