//! What ends the snapshot of a scenario with tracks. Others have none of it, and so are as before.

use serde::{Deserialize, Serialize};

/// They are stored in order of id.
#[derive(Serialize, Deserialize)]
pub(super) struct Tracked {
    pub id: u64,
    pub track: u32,
    pub life: u32,
    /// The log's tick, less the run's.
    pub lead: i64,
}
