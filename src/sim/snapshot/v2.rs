//! Version 2 of the snapshot: version 1 with no jams, and then these additions.

use serde::{Deserialize, Serialize};

use super::v1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Additions {
    /// In order of id.
    pub journeys: Vec<Journey>,
    /// Runs of entities in the order in which they are stored, each with its length. Any after
    /// the last have the defaults.
    pub policies: Vec<(u32, Policies)>,
    /// In order of the ids of watcher and target.
    pub pins: Vec<(u64, u64, Pin)>,
    /// One for each projectile, in order.
    pub shot_phases: Vec<u64>,
}

/// The settings that version 1 has not.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Policies {
    pub prominence: u16,
    pub size: u8,
    pub phases: u64,
    pub sees_phases: Option<u64>,
    pub priority: u8,
    pub party: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Pin {
    Always,
    Never,
    Allow,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Journey {
    pub id: u64,
    pub rank: (u64, u32),
    pub goal: v1::Pos,
    pub tries: u32,
    pub way: Vec<v1::Pos>,
}
