//! `[[track]]` as it is written.

use schemars::JsonSchema;
use serde::Deserialize;

use super::setting::{PartyName, PhaseNames, Priority, Prominence, SettingValue, TeamName};
use super::spawn::{SettingKeys, with_settings};
use crate::input::{InputError, OptionalKey, OrFalse, Source, Spanned, Whole, named_value};
use crate::interest::settings::{SettingsChange, each_setting};
use crate::scenario::plan::Plan;

each_setting!(with_settings! {
    /// Plays a log of positions.
    struct TrackTable {
        /// The log: a table with a header row, as text or gzip.
        pub file: Spanned<String>,
        /// The name of each of its entities. Default "entity".
        pub name: OptionalKey<String>,
        /// Whether load tests count traffic to this group. Default true.
        pub client: OptionalKey<bool>,
        #[serde(default)]
        pub columns: ColumnsTable,
        /// What the times count. Default: what the header says, or else seconds or timestamps.
        pub time_unit: OptionalKey<TimeUnitValue>,
        /// The times are frames, at this many a second.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub frame_rate: OptionalKey<f64>,
        /// Rows that are more seconds apart end one entity and start another. Default 5.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub gap: OptionalKey<f64>,
        /// Plays only `[from, to]`, in seconds since the earliest row of all tracks.
        pub window: OptionalKey<[f64; 2]>,
        /// Says that 1,234 is a little over 1, where the log leaves that open.
        #[serde(default)]
        pub decimal_comma: bool,
        /// The log's `[x, y]` of the map's north-west corner. Default [0, 0].
        pub origin: OptionalKey<[f64; 2]>,
        /// The side of a cell, in the log's units. Default 1.
        #[schemars(extend("exclusiveMinimum" = 0))]
        pub cell_size: OptionalKey<f64>,
        /// Whether the log's y grows north. Default false.
        pub y_north: OptionalKey<bool>,
        /// Puts everyone on this layer, whatever the log says.
        pub layer: OptionalKey<Whole<u8>>,
        /// The z at which each layer begins, from layer 2 up.
        pub floors: OptionalKey<Vec<f64>>,
    }
});

/// The names in the log's header, where they are not these keys.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct ColumnsTable {
    pub time: OptionalKey<String>,
    pub id: OptionalKey<String>,
    pub x: OptionalKey<String>,
    pub y: OptionalKey<String>,
    pub z: OptionalKey<String>,
    pub layer: OptionalKey<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TimeUnit {
    /// So many microseconds.
    Fixed(f64),
    Frames,
    Timestamps,
}

named_value!(
    TimeUnitValue(TimeUnit),
    "unit of time",
    [
        ("seconds", TimeUnit::Fixed(1e6)),
        ("milliseconds", TimeUnit::Fixed(1e3)),
        ("microseconds", TimeUnit::Fixed(1.0)),
        ("nanoseconds", TimeUnit::Fixed(1e-3)),
        ("frames", TimeUnit::Frames),
        ("timestamps", TimeUnit::Timestamps),
    ]
);
