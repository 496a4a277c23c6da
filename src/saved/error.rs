//! Why a saved map is refused.

use super::v1::VERSION;
use crate::map::MapError;

/// Why some bytes give no map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SavedMapError {
    #[error("this is not a saved map: it does not start as one")]
    Foreign,
    #[error("the saved map was copied as text, which changed its bytes")]
    CopiedAsText,
    #[error(
        "the map was saved by a newer layersim: it has format version {0}, and this one reads up \
         to version {VERSION}"
    )]
    Newer(u32),
    #[error("the saved map is cut short after {0} bytes")]
    Cut(u64),
    #[error("the saved map is damaged: {0}")]
    Damaged(&'static str),
    #[error("the saved map is not a possible one: {0}")]
    Impossible(MapError),
}

impl From<MapError> for SavedMapError {
    fn from(cause: MapError) -> Self {
        Self::Impossible(cause)
    }
}

pub(super) fn require(sound: bool, cause: &'static str) -> Result<(), SavedMapError> {
    if sound { Ok(()) } else { Err(SavedMapError::Damaged(cause)) }
}
