//! The map in a header.

use super::values::edits;
use crate::map::Map;
use crate::record::fault::{Fault, require};
use crate::record::format::v1::values as v1;
use crate::record::map_changes::apply;
use crate::saved;

const _: () = assert!(v1::BLOCK_SIDE == saved::v1::BLOCK_SIDE, "patterns pass as they are");
/// Version 1 came before heights and `ray`, and its files keep their meaning by these.
const V1_STOREY: u16 = 30;
const V1_EYE: u16 = 16;
const V1_RULES: u8 = 3;

/// How some version stores it.
pub(crate) trait StoredMap {
    fn load(self) -> Result<Map, Fault>;
}

impl StoredMap for v1::Bytes {
    fn load(self) -> Result<Map, Fault> {
        Ok(saved::read(&self.0)?)
    }
}

impl StoredMap for v1::Map {
    fn load(self) -> Result<Map, Fault> {
        let v1::Map { width, height, diagonal, channels, patterns, blocks, wiring } = self;
        require(channels.iter().all(|&(_, rule)| rule < V1_RULES), "a rule is unknown")?;
        let mut map = saved::load(saved::v1::Map {
            width,
            height,
            diagonal,
            channels: channels.into_iter().map(|(name, rule)| (name.0, rule)).collect(),
            storey: V1_STOREY,
            eye: V1_EYE,
            patterns,
            blocks,
            ..Default::default()
        })?;
        apply(&mut map, &edits(wiring.into_iter().map(Into::into).collect())?)?;
        Ok(map)
    }
}
