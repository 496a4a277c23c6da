//! `[[event]]` as it is written.

use schemars::JsonSchema;
use serde::Deserialize;

use super::action::{BroadcastTable, ShootTable};
use super::spawn::SetTable;
use crate::Pin;
use crate::import::{AreaValue, JoinTable, PosValue};
use crate::input::{OptionalKey, OrFalse, Spanned, Whole, named_value};
use crate::scenario::plan::Occupants;

/// One action, on a tick or again and again.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct EventTable {
    /// The tick on which it happens, or first does.
    pub tick: Spanned<Whole<u64>>,
    /// It repeats after this many ticks.
    pub every: OptionalKey<Whole<u64>>,
    /// It repeats up to this tick, inclusive. Default: to the end of the run.
    pub until: OptionalKey<Whole<u64>>,
    pub teleport: OptionalKey<TeleportTable>,
    /// Removes every living entity of this name.
    pub despawn: OptionalKey<String>,
    pub set: OptionalKey<SetTable>,
    pub pin: OptionalKey<PinTable>,
    /// Opens this door.
    pub open: OptionalKey<PosValue>,
    /// Closes this door.
    pub close: OptionalKey<PosValue>,
    pub shoot: OptionalKey<ShootTable>,
    pub broadcast: OptionalKey<BroadcastTable>,
    pub terrain: OptionalKey<TerrainTable>,
    pub link: OptionalKey<LinkEventTable>,
    /// Adds a ramp.
    pub ramp: OptionalKey<JoinTable>,
    /// Adds a portal.
    pub portal: OptionalKey<JoinTable>,
}

/// Moves every living entity of a name at once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct TeleportTable {
    /// Their name.
    pub who: Spanned<String>,
    /// The cell that they go to.
    pub to: OptionalKey<PosValue>,
    /// Each goes to a random walkable cell in here.
    pub area: OptionalKey<AreaValue>,
    /// Each goes to a random walkable cell of this layer.
    pub layer: OptionalKey<Whole<u8>>,
}

/// An exception for every living watcher and target of two names.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct PinTable {
    /// The name of those whose sets it changes.
    pub watcher: Spanned<String>,
    /// The name of those who are seen, or not.
    pub target: Spanned<String>,
    /// "always" or "never" in the set, "allow" to see it though it is concealed, or `false`.
    #[serde(rename = "as")]
    pub kind: OrFalse<PinValue>,
}

named_value!(
    PinValue(Pin),
    "kind of pin",
    [("always", Pin::Always), ("never", Pin::Never), ("allow", Pin::Allow)]
);

/// Rewrites cells.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct TerrainTable {
    /// What they become: a character of the legend, or a word such as "void" or "wall".
    pub cell: Spanned<String>,
    /// One cell, or where a spread starts.
    pub at: OptionalKey<PosValue>,
    /// A rectangle.
    pub area: OptionalKey<AreaValue>,
    /// The rectangle's layer. Default 1.
    pub layer: OptionalKey<Whole<u8>>,
    /// Also the cells within this many steps of `at`.
    pub radius: OptionalKey<Whole<u8>>,
    /// Each repetition reaches this many steps farther.
    pub spread: OptionalKey<Whole<u8>>,
    /// The floor of the new cells. Default: the one that each was drawn on.
    pub floor: Option<Whole<u16>>,
    /// Rewrites only the cells that are this.
    pub only: OptionalKey<String>,
    /// Those who lose their footing: "fall" (the default), "stay" or "despawn".
    pub occupants: Option<OccupantsValue>,
}

named_value!(
    OccupantsValue(Occupants),
    "fate",
    [("fall", Occupants::Fall), ("stay", Occupants::Stay), ("despawn", Occupants::Despawn)]
);

/// Overwrites a cell's links, each with the layer on which the step lands, or 0 for blocked.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct LinkEventTable {
    pub at: Spanned<PosValue>,
    pub north: OptionalKey<Whole<u8>>,
    pub east: OptionalKey<Whole<u8>>,
    pub south: OptionalKey<Whole<u8>>,
    pub west: OptionalKey<Whole<u8>>,
}
