//! Version 2 of the snapshot: version 1 with no jams, and then a list of journeys in order of id.

use serde::{Deserialize, Serialize};

use super::v1;

#[derive(Serialize, Deserialize)]
pub(super) struct Journey {
    pub id: u64,
    pub rank: (u64, u32),
    pub goal: v1::Pos,
    pub tries: u32,
    pub way: Vec<v1::Pos>,
}
