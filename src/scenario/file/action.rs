//! The actions that events and behaviors share, as they are written.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::import::PosValue;
use crate::input::{OptionalKey, Whole};

/// Fires a projectile.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct ShootTable {
    /// In an event: every living entity of this name shoots.
    pub who: OptionalKey<String>,
    /// Aims at the nearest visible entity of this name, and hits only that name.
    pub target: OptionalKey<String>,
    /// Aims at this cell.
    pub to: OptionalKey<PosValue>,
    /// Cells a tick. Default 8.
    pub speed: OptionalKey<Whole<u16>>,
    /// Whether a hit despawns the entity that is hit. Default false.
    #[serde(default)]
    pub despawn: bool,
}

/// Announces something to the sender's watchers, or to everyone within a radius.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct BroadcastTable {
    /// In an event: every living entity of this name sends it.
    pub who: OptionalKey<String>,
    /// What is said.
    #[serde(default)]
    pub message: String,
    /// It reaches everyone this near with a clear line, and not the watchers.
    pub radius: Option<Whole<u8>>,
    /// The channel of that line. Default "sound".
    pub channel: OptionalKey<String>,
}
