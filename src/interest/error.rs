//! The limits of an `Interest`, and why it refuses a request.

use super::handle::Name;
use crate::map::MapError;

pub(crate) const MAX_ENTITIES: usize = 4_000_000;
pub(crate) const MAX_LOOKAHEAD: u8 = 3;
pub(crate) const MAX_SIZE: u8 = 3;
/// In hundredths.
pub(crate) const MAX_PROMINENCE: u16 = 10_000;
pub(crate) const MAX_PINS: u64 = 1 << 26;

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
    #[error("there are {entities} entities to move, but {positions} positions")]
    UnequalLists { entities: usize, positions: usize },
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("a lookahead of {0} is more than the limit of {MAX_LOOKAHEAD}")]
    Lookahead(u8),
    #[error("a size of {0} is more than the limit of {MAX_SIZE}")]
    Size(u8),
    #[error("a prominence counts hundredths, from 1 to {MAX_PROMINENCE}, which {0} is not")]
    Prominence(u16),
    #[error("a priority is from 1 to 255, which 0 is not")]
    PriorityZero,
    #[error("this would pass the limit of {MAX_PINS} pins")]
    TooManyPins,
    #[error("this would pass the limit of {MAX_ENTITIES} living entities")]
    TooManyEntities,
    #[error("this would pass the limit of {limit} pairs in one tick")]
    TooManyPairs { limit: u64 },
    #[error(
        "this would pass the limit of {} GiB of memory for one tick's sets: too many watchers are \
         near each other, or in one team with `linger` or `cap`", limit >> 30
    )]
    TooMuchMemory { limit: u64 },
}

impl InterestError {
    #[cold]
    pub(crate) fn missing(name: Name) -> Self {
        match name {
            Name::Id(id) => Self::UnknownId(id),
            Name::Handle(_) => Self::StaleHandle,
        }
    }
}
