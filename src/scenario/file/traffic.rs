//! `[traffic]` as it is written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::{OptionalKey, OrFalse, Spanned, Thousandths, Whole, named_value};

/// When the clients that have an entity are owed an update of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum UpdateWhen {
    #[default]
    CellChanges,
    UnderWay,
    Always,
}

named_value!(
    UpdateWhenValue(UpdateWhen),
    "rule for updates",
    [
        ("cell-changes", UpdateWhen::CellChanges),
        ("under-way", UpdateWhen::UnderWay),
        ("always", UpdateWhen::Always),
    ]
);

/// The protocol from which load tests work out traffic. Sizes are in bytes.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct TrafficTable {
    /// When an entity is updated: on a change of cell, on every tick in which it is under way, or
    /// on every tick. Default "cell-changes".
    pub update_when: Option<UpdateWhenValue>,
    /// For "under-way": the seconds that an entity takes to cross a cell. By default it follows
    /// from `speed`, and is 1 for a server's recording. A track's log says when it moves.
    pub crossing: OptionalKey<Thousandths>,
    /// Sends a second, at most `tick_rate`, which is the default.
    pub send_rate: OptionalKey<Thousandths>,
    /// An entity enters a client's set. Default 32.
    pub enter: Option<Whole<u32>>,
    /// An entity in a client's set is updated. Default 12.
    pub update: Option<Whole<u32>>,
    /// An entity leaves a client's set. Default 4.
    pub leave: Option<Whole<u32>>,
    /// The client's own state, in every send. Default 0, which is none.
    pub own: Option<Whole<u32>>,
    /// An entity in a client's set fires a projectile. Default 0, which is none.
    pub shot: Option<Whole<u32>>,
    /// A broadcast reaches a client. Default 0, which is none.
    pub broadcast: Option<Whole<u32>>,
    /// The overhead of a packet. Default 40.
    pub packet: Option<Whole<u32>>,
    /// The largest packet, with its overhead. A send that is larger is split.
    pub mtu: Option<OrFalse<Whole<u32>>>,
    /// The most that a client is sent on one tick. With it, load tests price what the send planner
    /// would send.
    pub bytes_per_tick: Option<OrFalse<Whole<u32>>>,
    /// Other sizes for the messages about the members of a group, by its name.
    #[serde(default)]
    pub groups: BTreeMap<String, Spanned<GroupSizesTable>>,
}

/// The sizes of the messages about one group's members, in bytes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct GroupSizesTable {
    /// One of them enters a client's set.
    pub enter: Option<Whole<u32>>,
    /// One of them is updated.
    pub update: Option<Whole<u32>>,
    /// One of them is sent its own state.
    pub own: Option<Whole<u32>>,
    /// One of them fires.
    pub shot: Option<Whole<u32>>,
    /// One of them broadcasts.
    pub broadcast: Option<Whole<u32>>,
}
