//! Version 2 of the stored scenario: version 1, and amendments that let arrivals last longer.

use serde::{Deserialize, Serialize};

use super::v1;

pub(super) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Amendment {
    Ticks {
        ticks: u64,
    },
    Prolong {
        after: u64,
        ticks: u64,
    },
    #[serde(untagged)]
    V1(v1::Amendment),
}
