//! What is wrong with some bytes of a recording.

use crate::interest::InterestError;
use crate::map::MapError;
use crate::saved::SavedMapError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The file ends before its end mark.
    Cut,
    Bad(&'static str),
}

pub(super) fn require(sound: bool, cause: &'static str) -> Result<(), Fault> {
    if sound { Ok(()) } else { Err(Fault::Bad(cause)) }
}

impl From<MapError> for Fault {
    fn from(_: MapError) -> Self {
        Self::Bad("it does not fit the map")
    }
}

impl From<SavedMapError> for Fault {
    fn from(error: SavedMapError) -> Self {
        match error {
            SavedMapError::Damaged(cause) => Self::Bad(cause),
            _ => Self::Bad("the map cannot be read"),
        }
    }
}

impl From<InterestError> for Fault {
    fn from(_: InterestError) -> Self {
        Self::Bad("the sets cannot be derived from it")
    }
}
