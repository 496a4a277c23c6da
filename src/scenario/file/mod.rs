//! A scenario file as it is written. The doc comments here are the JSON Schema's descriptions.

mod behavior;
mod event;
mod expect;
mod values;

use schemars::JsonSchema;
use serde::Deserialize;

pub(super) use behavior::{BehaviorTable, BehaviorValue, WORDS, Word};
pub(super) use event::{BroadcastTable, EventTable, LinkTable, ShootTable, TerrainTable};
pub(super) use expect::ExpectTable;
pub(super) use values::{OneOrTwo, OrFalse, Thousandths};

use crate::import::{AreaValue, ChannelTables, MapTable, PosValue, SightTable, Spanned, Whole};

/// A key that may be left out, with its place in the file.
pub(super) type Key<T> = Option<Spanned<T>>;

/// A map, who is on it, what happens there, and what must hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "layersim scenario")]
pub(super) struct ScenarioFile {
    /// A title for reports.
    pub name: Option<String>,
    /// Decides every random choice. Default 0.
    pub seed: Option<Whole<u64>>,
    /// The last tick: ticks 0 to this one run. A scenario needs it; a map file does not.
    pub ticks: Option<Whole<u64>>,
    /// Ticks a second, for reports and playback. Default 20.
    pub tick_rate: Key<f64>,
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
pub(super) struct AdditionsFile {
    pub ticks: Key<Whole<u64>>,
    #[serde(default)]
    pub spawn: Vec<Spanned<SpawnTable>>,
    #[serde(default)]
    pub event: Vec<Spanned<EventTable>>,
    #[serde(default)]
    pub expect: Vec<Spanned<ExpectTable>>,
}

/// Declares a table with the keys that `[[spawn]]` and `set` share, since `flatten` loses spans.
macro_rules! with_traits {
    ($(#[$about:meta])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$about])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            $($fields)*
            /// How far it sees, in cells. 0 watches nothing. Default 16.
            range: Option<Whole<u8>>,
            /// Steps a tick, rounded to thousandths. Default 1.
            speed: Key<Thousandths>,
            /// What it does. Default "idle".
            #[serde(alias = "behaviour")]
            behavior: Key<BehaviorValue>,
            /// With range 0: how far it looks, and only when its behavior decides.
            sense_range: Key<OrFalse<Whole<u8>>>,
            /// Whoever was in its set last tick stays out to this range.
            keep_range: Option<OrFalse<Whole<u8>>>,
            /// An entity stays in its set for this many ticks after it was last seen.
            linger: Option<OrFalse<Whole<u32>>>,
            /// The members of a team see each other and share their sight.
            team: Option<OrFalse<String>>,
            /// Only team mates know of it.
            hidden: Option<bool>,
            /// It is in every set, unless hidden.
            always_visible: Option<bool>,
            /// It sees through walls.
            xray: Option<bool>,
            /// Only this many of the nearest stay in its set.
            cap: Option<OrFalse<Whole<u32>>>,
            /// It sees what a line from up to this many steps away would. At most 3.
            lookahead: Key<OrFalse<Whole<u8>>>,
        }

        impl $name {
            pub(super) fn traits(&self) -> TraitKeys<'_> {
                TraitKeys {
                    range: self.range,
                    speed: self.speed.as_ref(),
                    behavior: self.behavior.as_ref(),
                    sense_range: self.sense_range.as_ref(),
                    keep_range: self.keep_range,
                    linger: self.linger,
                    team: self.team.as_ref(),
                    hidden: self.hidden,
                    always_visible: self.always_visible,
                    xray: self.xray,
                    cap: self.cap,
                    lookahead: self.lookahead.as_ref(),
                }
            }
        }
    };
}

pub(super) struct TraitKeys<'a> {
    pub range: Option<Whole<u8>>,
    pub speed: Option<&'a Spanned<Thousandths>>,
    pub behavior: Option<&'a Spanned<BehaviorValue>>,
    pub sense_range: Option<&'a Spanned<OrFalse<Whole<u8>>>>,
    pub keep_range: Option<OrFalse<Whole<u8>>>,
    pub linger: Option<OrFalse<Whole<u32>>>,
    pub team: Option<&'a OrFalse<String>>,
    pub hidden: Option<bool>,
    pub always_visible: Option<bool>,
    pub xray: Option<bool>,
    pub cap: Option<OrFalse<Whole<u32>>>,
    pub lookahead: Option<&'a Spanned<OrFalse<Whole<u8>>>>,
}

with_traits! {
    /// An entity, or a group of them.
    struct SpawnTable {
        /// The name of the entity, or of each member of the group. Default "entity".
        pub name: Key<String>,
        /// How many. Default 1, or as many as `rate` gives.
        pub count: Key<Whole<u64>>,
        /// The cell on which they appear.
        pub at: Key<PosValue>,
        /// They appear on random walkable cells in here.
        pub area: Key<AreaValue>,
        /// They appear on random walkable cells of this layer.
        pub layer: Key<Whole<u8>>,
        /// The tick on which they appear, or begin to. Default 0.
        pub tick: Key<Whole<u64>>,
        /// They arrive from `tick` to this tick, inclusive.
        pub until: Key<Whole<u64>>,
        /// Arrivals a tick, or `[first, last]` for a ramp.
        pub rate: Key<OneOrTwo<Thousandths>>,
        /// Each despawns after this many ticks, or a random number in `[least, most]`.
        pub lifetime: Key<OneOrTwo<Whole<u32>>>,
        /// Whether load tests count traffic to this group. Default true.
        pub client: Key<bool>,
    }
}

with_traits! {
    /// Changes every living entity of a name. `false` clears a policy.
    struct SetTable {
        /// Their name.
        pub who: Spanned<String>,
    }
}

with_traits! {
    /// One setting, changed from outside the file.
    struct SettingTable {}
}

/// Limits that can be moved.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LimitsTable {
    /// The most pairs in one tick. Default 2^30.
    pub pairs: Option<Whole<u64>>,
    /// The memory for cached views, in MiB. It changes no result. Default 256.
    pub cache_mib: Option<Whole<u32>>,
}

/// The sizes, in bytes, from which load tests work out traffic.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TrafficTable {
    /// An entity enters a client's set. Default 32.
    pub enter: Option<Whole<u32>>,
    /// An entity in a client's set moves. Default 12.
    pub update: Option<Whole<u32>>,
    /// An entity leaves a client's set. Default 4.
    pub leave: Option<Whole<u32>>,
    /// The overhead of a packet. Default 40.
    pub packet: Option<Whole<u32>>,
}

/// Settings for `layersim bench`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BenchTable {
    /// Ticks that run before measuring begins.
    pub warmup: Option<Whole<u64>>,
    /// The time that a tick may take, such as "50ms".
    pub budget: Key<String>,
    /// Conditions that the result must meet.
    #[serde(default)]
    pub thresholds: Vec<Spanned<String>>,
}
