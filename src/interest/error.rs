//! Why an `Interest` refuses a request.

use super::handle::Name;
use super::{MAX_ENTITIES, MAX_LOOKAHEAD};
use crate::map::MapError;

/// A request that was refused, and that changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum InterestError {
    #[error("no entity has the id {0}")]
    UnknownId(u64),
    #[error("the handle names no living entity")]
    StaleHandle,
    #[error("an entity has the id {0} already")]
    DuplicateId(u64),
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("a lookahead of {0} is more than the limit of {MAX_LOOKAHEAD}")]
    Lookahead(u8),
    #[error("this would pass the limit of {MAX_ENTITIES} living entities")]
    TooManyEntities,
    #[error("this would pass the limit of {limit} pairs in one tick")]
    TooManyPairs { limit: u64 },
}

impl InterestError {
    #[cold]
    pub(super) fn missing(name: Name) -> Self {
        match name {
            Name::Id(id) => Self::UnknownId(id),
            Name::Handle(_) => Self::StaleHandle,
        }
    }
}
