//! The keys and the small tables at the top of a file.

use schemars::JsonSchema;
use serde::Deserialize;

use super::event::EventTable;
use super::expect::ExpectTable;
use super::spawn::SpawnTable;
use super::track::TrackTable;
use super::traffic::TrafficTable;
use crate::import::{ChannelTables, MapTable, SightTable};
use crate::input::{OptionalKey, Spanned, Whole};

/// A map, who is on it, what happens there, and what must hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "layersim scenario")]
pub(in crate::scenario) struct ScenarioFile {
    /// A title for reports.
    pub name: Option<String>,
    /// Decides every random choice. Default 0.
    pub seed: Option<Whole<u64>>,
    /// The last tick: ticks 0 to this one run. A scenario needs it; a map file does not.
    pub ticks: Option<Whole<u64>>,
    /// Ticks a second, for reports and playback. Default 20.
    #[schemars(extend("minimum" = 0.001, "maximum" = 1e6))]
    pub tick_rate: OptionalKey<f64>,
    /// Allows one entity a cell. Default false.
    #[serde(default)]
    pub exclusive: bool,
    #[serde(default)]
    pub map: MapTable,
    #[serde(default)]
    pub sight: SightTable,
    #[serde(default)]
    pub channels: ChannelTables,
    /// Entities that appear.
    #[serde(default)]
    pub spawn: Vec<Spanned<SpawnTable>>,
    /// Logs of positions to play.
    #[serde(default)]
    pub track: Vec<Spanned<TrackTable>>,
    /// Things that happen, one action each.
    #[serde(default)]
    pub event: Vec<Spanned<EventTable>>,
    /// Things that must hold, one check each.
    #[serde(default)]
    pub expect: Vec<Spanned<ExpectTable>>,
    #[serde(default)]
    pub limits: LimitsTable,
    #[serde(default)]
    pub traffic: TrafficTable,
    #[serde(default)]
    pub bench: BenchTable,
}

/// A "what if" file: what is added to a scenario that has run for a while.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct AdditionsFile {
    pub ticks: OptionalKey<Whole<u64>>,
    #[serde(default)]
    pub spawn: Vec<Spanned<SpawnTable>>,
    #[serde(default)]
    pub event: Vec<Spanned<EventTable>>,
    #[serde(default)]
    pub expect: Vec<Spanned<ExpectTable>>,
}

/// Limits that can be moved.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct LimitsTable {
    /// The most pairs in one tick. Default 2^30.
    pub pairs: Option<Whole<u64>>,
    /// The memory for cached views, in MiB; routes get as much again. It changes no result.
    /// Default 256.
    pub cache_mib: Option<Whole<u32>>,
}

/// Settings for `layersim bench`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct BenchTable {
    /// Ticks that run before measuring begins.
    pub warmup: Option<Whole<u64>>,
    /// The time that a tick may take, such as "50ms".
    pub budget: OptionalKey<String>,
    /// Conditions that the result must meet.
    #[serde(default)]
    pub thresholds: Vec<Spanned<String>>,
}
