//! What verifying, resuming and explaining need from a reader besides its frames.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::block::{self, Opening, PREAMBLE_BYTES};
use super::wire::{self, Keyframe};
use super::{Reader, RecordError};
use crate::interest::Interest;
use crate::map::Map;

/// Whether the file starts as a recording does, or has a recording's extension.
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) fn is_recording(path: &Path) -> bool {
    let mut start = Vec::new();
    // Reading from a pipe would take away the bytes that its real reader needs.
    if path.is_file() {
        let _ =
            File::open(path).and_then(|it| it.take(PREAMBLE_BYTES as u64).read_to_end(&mut start));
    }
    block::opening(&start) != Opening::Foreign || path.extension().is_some_and(|it| it == "lsr")
}

impl Reader {
    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    /// The version of the behaviors, the scenario's bytes, and its map.
    pub(crate) fn scenario(&self) -> Option<(u32, &[u8], &Map)> {
        let scenario = self.header.scenario.as_ref()?;
        Some((scenario.behaviors, &scenario.bytes.0, &self.header.map))
    }

    /// Gives out frames that contradict their own hash too. A comparison can then name the entity
    /// that was altered, where the hash knows only the tick.
    pub(crate) fn trusting(mut self) -> Self {
        self.context.checks_hashes = false;
        self
    }

    /// The pass behind the current frame, in a reader that derives its sets.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn interest(&self) -> Option<&Interest> {
        self.cursor.state.as_ref()?.interest()
    }

    /// The simulation's state in the last sound keyframe at or before `tick`.
    pub(crate) fn snapshot_before(
        &mut self,
        mut tick: u64,
    ) -> Result<Option<Vec<u8>>, RecordError> {
        loop {
            let found = self.keyframe_before(tick).map_err(|error| self.unreadable(error))?;
            let Some(found) = found else { return Ok(None) };
            let contents = self.input.contents(found).map_err(|error| self.unreadable(error))?;
            let keyframe = contents.and_then(|it| wire::decode::<Keyframe>(&mut &it.values[..]));
            match (keyframe, found.head.first_tick.checked_sub(1)) {
                (Ok(keyframe), _) => return Ok(keyframe.snapshot.map(|bytes| bytes.0)),
                (Err(_), Some(earlier)) => tick = earlier,
                (Err(_), None) => return Ok(None),
            }
        }
    }
}
