//! Version 3 of the stored scenario: version 2, and the logs of its tracks.

use serde::{Deserialize, Serialize};

use super::{v1, v2};

pub(super) const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
pub(super) struct Scenario {
    #[serde(flatten)]
    pub rest: v1::Scenario<Amendment>,
    /// One for each `[[track]]`: a [`Log`] in postcard's format, in base64.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs: Vec<String>,
}

/// Each life's waypoints, as what the tick, x and y add to those before, and the layer. x and y are
/// in hundred-thousandths of a cell.
pub(super) type Log = Vec<Vec<(u32, i32, i32, u8)>>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Amendment {
    /// `Entities`, with the last tick of the run for which the tracks were scaled.
    Copies { total: u64, groups: Vec<String>, ticks: u64 },
    #[serde(untagged)]
    V2(v2::Amendment),
}
