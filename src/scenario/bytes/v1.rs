//! Version 1 of the stored scenario, as JSON. Released files depend on it, so it is frozen.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Scenario<A> {
    pub version: u32,
    pub file: String,
    pub text: String,
    pub seed: u64,
    pub ticks: u64,
    /// Name, x, y, layer, width and height. Some come from map files, which are not kept.
    pub places: Vec<(String, u16, u16, u8, u16, u16)>,
    pub amendments: Vec<A>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Amendment {
    Entities { total: u64, groups: Vec<String> },
    Setting { key: String, value: String, groups: Vec<String> },
    Additions { file: String, text: String, after: u64, ticks: u64 },
}
